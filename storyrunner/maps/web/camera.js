// Panning and zooming, by mouse, touch and program.

const MOST_ZOOM = 3;
const READABLE_ZOOM = 0.9;
// Below this, small print cannot be read, and drawing it only slows the map down.
const FAR_ZOOM = 0.3;
const MARGIN = 30;
const DRAG_THRESHOLD = 4;

class Camera {
  constructor(frame, scene) {
    Object.assign(this, { frame, scene, x: 0, y: 0, scale: 1, pointers: new Map(), travelled: 0 });
    frame.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.press(event));
    frame.addEventListener("pointermove", (event) => this.drag(event));
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, (event) => this.pointers.delete(event.pointerId));
    }
  }

  get size() {
    return this.frame.getBoundingClientRect();
  }

  get wasDragged() {
    return this.travelled > DRAG_THRESHOLD;
  }

  // Shows the whole of a new scene if it can then be read, and otherwise the part with this box.
  open(box, whole) {
    this.bounds = this.scene.getBBox();
    this.fit();
    if (this.scale >= (whole ? FAR_ZOOM : READABLE_ZOOM * 0.65)) return;
    const { width, height } = this.size;
    const { bounds } = this;
    this.scale = READABLE_ZOOM;
    const within = (centre, room, start, length) => {
      const spare = room - length * this.scale;
      const offset = -start * this.scale;
      if (spare >= 0) return offset + spare / 2;
      return Math.min(offset + MARGIN, Math.max(offset + spare - MARGIN, room / 2 - centre * this.scale));
    };
    this.moveTo(within(box.x, width, bounds.x, bounds.width), within(box.y, height, bounds.y, bounds.height));
  }

  get scaleToFit() {
    const { width, height } = this.size;
    const scale = Math.min((width - 2 * MARGIN) / this.bounds.width, (height - 2 * MARGIN) / this.bounds.height);
    return Math.max(0.001, Math.min(1.15, scale));
  }

  fit() {
    const { x, y, width, height } = this.bounds;
    this.scale = this.scaleToFit;
    this.centre(x + width / 2, y + height / 2);
  }

  centre(x, y) {
    this.moveTo(this.size.width / 2 - x * this.scale, this.size.height / 2 - y * this.scale);
  }

  // Moves only if the box is out of sight.
  reveal(box) {
    const { width, height } = this.size;
    const across = Math.abs(box.x * this.scale + this.x - width / 2) + (box.width * this.scale) / 2;
    const down = Math.abs(box.y * this.scale + this.y - height / 2) + (box.height * this.scale) / 2;
    if (across > width / 2 || down > height / 2) this.centre(box.x, box.y);
  }

  pan(across, down) {
    this.moveTo(this.x + across, this.y + down);
  }

  zoom(factor, x = this.size.width / 2, y = this.size.height / 2) {
    const scale = Math.min(MOST_ZOOM, Math.max(this.scaleToFit / 2, this.scale * factor));
    const change = scale / this.scale;
    this.scale = scale;
    this.moveTo(x - (x - this.x) * change, y - (y - this.y) * change);
  }

  moveTo(x, y) {
    Object.assign(this, { x, y });
    this.scene.setAttribute("transform", `translate(${x},${y}) scale(${this.scale})`);
    this.frame.classList.toggle("far", this.scale < FAR_ZOOM);
  }

  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1);
    // A pinch on a touchpad arrives as a small turn of the wheel with Ctrl held.
    const factor = Math.exp(-Math.max(-40, Math.min(40, pixels * (event.ctrlKey ? 2 : 0.4))) / 200);
    this.zoom(factor, event.clientX - this.size.left, event.clientY - this.size.top);
  }

  press(event) {
    if (event.button) return;
    if (!this.pointers.size) this.travelled = 0;
    this.pointers.set(event.pointerId, event);
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== before);
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.pointers.set(event.pointerId, event);
    this.travelled += apart(event, before);
    // Capturing sooner would take clicks away from the states.
    if (this.wasDragged) this.frame.setPointerCapture(event.pointerId);
    if (other) {
      const factor = apart(event, other) / (apart(before, other) || 1);
      this.zoom(factor, other.clientX - this.size.left, other.clientY - this.size.top);
    } else {
      this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
    }
  }
}
