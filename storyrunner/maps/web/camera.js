// Panning and zooming, by mouse, touch and program.

const MOST_ZOOM = 3;
const READABLE_ZOOM = 0.9;
// Below this, small print cannot be read, and drawing it only slows the map down.
const FAR_ZOOM = 0.3;
const MARGIN = 30;
// How far a press may stray, in pixels, and still be a click or a tap.
const MOUSE_SLOP = 5;
const FINGER_SLOP = 12;

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  bounds = new DOMRect();
  wasDragged = false;
  /** Where each was when it last moved the map, or when it went down. @type {Map<number, PointerEvent>} */
  pointers = new Map();

  /** @param {SVGElement} frame @param {SVGGraphicsElement} scene */
  constructor(frame, scene) {
    this.frame = frame;
    this.scene = scene;
    frame.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.press(event));
    frame.addEventListener("pointermove", (event) => this.drag(event));
    window.addEventListener("pointerup", (event) => this.pointers.delete(event.pointerId));
    window.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
  }

  get size() {
    return this.frame.getBoundingClientRect();
  }

  get view() {
    const { x, y, scale, bounds } = this;
    return { x, y, scale, bounds };
  }

  set view({ x, y, scale, bounds }) {
    Object.assign(this, { scale, bounds });
    this.moveTo(x, y);
  }

  /**
   * Shows the whole of a new scene if it can then be read, and otherwise the part with this box.
   * @param {Box} box
   * @param {boolean} whole
   */
  open(box, whole) {
    this.bounds = this.scene.getBBox();
    this.fit();
    if (this.scale >= (whole ? FAR_ZOOM : READABLE_ZOOM * 0.65)) return;
    const { width, height } = this.size;
    const { bounds } = this;
    this.scale = READABLE_ZOOM;
    /** @type {(centre: number, room: number, start: number, length: number) => number} */
    const within = (centre, room, start, length) => {
      const spare = room - length * this.scale;
      const offset = -start * this.scale;
      if (spare >= 0) return offset + spare / 2;
      return Math.min(offset + MARGIN, Math.max(offset + spare - MARGIN, room / 2 - centre * this.scale));
    };
    this.moveTo(within(box.x, width, bounds.x, bounds.width), within(this.topOf(box).y, height, bounds.y, bounds.height));
  }

  get scaleToFit() {
    const { width, height } = this.size;
    const margins = Math.min(2 * MARGIN, width / 8, height / 8);
    const scale = Math.min((width - margins) / this.bounds.width, (height - margins) / this.bounds.height);
    return Math.max(0.001, Math.min(1.15, scale));
  }

  fit() {
    const { x, y, width, height } = this.bounds;
    this.scale = this.scaleToFit;
    this.centre(x + width / 2, y + height / 2);
  }

  /** @param {number} x @param {number} y */
  centre(x, y) {
    this.moveTo(this.size.width / 2 - x * this.scale, this.size.height / 2 - y * this.scale);
  }

  /** As much of a box as can be in sight, from its title down. @param {Box} box */
  topOf(box) {
    const room = Math.max(MARGIN, this.size.height - MARGIN) / this.scale;
    const height = Math.min(box.height, room);
    return { x: box.x, y: box.y - (box.height - height) / 2, width: box.width, height };
  }

  /** Moves only if the box is out of sight. @param {Box} whole */
  reveal(whole) {
    const box = this.topOf(whole);
    const { width, height } = this.size;
    const across = Math.abs(box.x * this.scale + this.x - width / 2) + (box.width * this.scale) / 2;
    const down = Math.abs(box.y * this.scale + this.y - height / 2) + (box.height * this.scale) / 2;
    if (across > width / 2 || down > height / 2) this.centre(box.x, box.y);
  }

  /** @param {number} across @param {number} down */
  pan(across, down) {
    this.moveTo(this.x + across, this.y + down);
  }

  /** @param {number} factor */
  zoom(factor, x = this.size.width / 2, y = this.size.height / 2) {
    // The limit moves with the window's size, and must not pull the map with it.
    const least = Math.min(this.scale, this.scaleToFit / 2);
    const scale = Math.min(MOST_ZOOM, Math.max(least, this.scale * factor));
    const change = scale / this.scale;
    this.scale = scale;
    this.moveTo(x - (x - this.x) * change, y - (y - this.y) * change);
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    Object.assign(this, { x, y });
    this.scene.setAttribute("transform", `translate(${x},${y}) scale(${this.scale})`);
    this.frame.classList.toggle("far", this.scale < FAR_ZOOM);
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1);
    // A pinch on a touchpad arrives as a small turn of the wheel with Ctrl held.
    const factor = Math.exp(-Math.max(-40, Math.min(40, pixels * (event.ctrlKey ? 2 : 0.4))) / 200);
    this.zoom(factor, event.clientX - this.size.left, event.clientY - this.size.top);
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button) return;
    // A finger whose lifting was never reported would turn the next drag into a pinch.
    if (event.isPrimary) this.pointers.clear();
    this.wasDragged = this.pointers.size > 0;
    this.pointers.set(event.pointerId, event);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== before);
    /** @param {PointerEvent} a @param {PointerEvent} b */
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.wasDragged ||= apart(event, before) > (event.pointerType === "mouse" ? MOUSE_SLOP : FINGER_SLOP);
    if (!this.wasDragged) return;
    this.pointers.set(event.pointerId, event);
    // Capturing sooner would take clicks away from the states.
    this.frame.setPointerCapture(event.pointerId);
    if (other) {
      const factor = apart(event, other) / (apart(before, other) || 1);
      this.zoom(factor, other.clientX - this.size.left, other.clientY - this.size.top);
    } else {
      this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
    }
  }
}
