/**
 * @typedef {object} Plan
 * @property {string} engine
 * @property {number} seed
 * @property {number} clicks The most to make.
 * @property {string[]} answers What the reader may type.
 * @property {string[]} tried The passages and labels of the links that earlier plays clicked.
 */

const GLANCE = 900; // Longer than the engines' transitions, and shorter than a story's usual pause.
const PATIENCE = 120_000;

/** Plays a story at random, and notes what each click shows. The fields are those of `Step` in steps.py. */
class Reader {
  /** It must be made before the engine loads. @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    this.tried = new Set(plan.tried);
    this.random = seeded(plan.seed);
    this.clock = new Clock(1_700_000_000_000 + plan.seed * 7919);
    this.page = new StoryPage(ENGINES[plan.engine]);
    this.step = blankStep();
    Math.random = seeded(plan.seed + 0x10000);
    Object.assign(window, {
      alert: (/** @type {unknown} */ words) => this.see(String(words)),
      prompt: (/** @type {unknown} */ words) => (this.see(String(words)), this.type()),
      confirm: (/** @type {unknown} */ words) => (this.see(String(words)), this.confirm()),
      open: () => null,
    });
    addEventListener("error", (event) => this.step.errors.push(event.message));
    globals.navigation.addEventListener("navigate", (/** @type {Event} */ event) => {
      event.preventDefault();
      this.step.command = "restart";
    });
  }

  /** @template T @param {ArrayLike<T>} things */
  pick(things) {
    return things[Math.floor(this.random() * things.length)];
  }

  type() {
    const answer = this.pick(this.plan.answers);
    this.step.typed.push(answer);
    return answer;
  }

  confirm() {
    const button = this.pick(["OK", "Cancel"]);
    this.step.buttons.push(button);
    return button === "OK";
  }

  /** @param {string} text */
  see(text) {
    this.step.glimpsed = [...new Set([...this.step.glimpsed, ...text.split("\n")])];
  }

  async play() {
    const steps = [];
    for (let turn; ; ) {
      await this.watch();
      steps.push(this.noted(turn));
      if (steps.length > this.plan.clicks || this.step.command === "restart") return steps;
      turn = this.page.turn;
      this.step = blankStep();
      await this.fillIn();
      if (!this.click()) return steps;
    }
  }

  /** Lets time pass: mostly until the timers run out, and sometimes for no longer than a glance. */
  async watch() {
    const { clock, page, step } = this;
    const isHasty = this.random() < 0.25;
    let [arrived, changed, turn, looks, prose] = [clock.now, clock.now, page.turn, "", ""];
    for (const began = clock.now; clock.now < began + PATIENCE; ) {
      await clock.advance(clock.now < arrived + GLANCE ? 100 : 500);
      if (turn !== page.turn) {
        if (prose && clock.now > arrived + GLANCE && !step.timed_out.includes(prose)) step.timed_out.push(prose);
        [arrived, turn] = [clock.now, page.turn];
      }
      const now = JSON.stringify([document.body.querySelector(page.engine.parts)?.textContent, page.variables]);
      if (now !== looks || clock.isIdle || arrived === clock.now) {
        [changed, looks] = [clock.now, now];
        for (const animation of document.getAnimations()) animation.cancel();
        for (const folded of document.querySelectorAll("details")) folded.open = true;
        this.see(page.text);
        prose = page.prose(page.links);
        step.passed = [...new Set([...step.passed, page.engine.state().passage])];
      }
      if (this.dismiss()) arrived = clock.now;
      else if (clock.isIdle || (isHasty && clock.now >= arrived + GLANCE && page.links.length)) break;
    }
    step.restless = !clock.isIdle && clock.now < changed + PATIENCE / 2;
  }

  /** Answers a dialog box that leaves no choice between links. */
  dismiss() {
    const { dialog, links, boxes } = this.page;
    if (!dialog || this.step.buttons.length > 20) return false;
    this.see(this.page.text);
    if (globals.SugarCube) {
      if (dialog.matches(".saves, .settings, .restart")) this.step.command = "menu";
      else if (links.some((link) => !link.matches(".ui-close"))) return false;
      globals.SugarCube.Dialog.close();
    } else {
      if (links.length > 1 && !boxes.length) return false;
      for (const box of boxes) box.value = this.type();
      this.step.buttons.push(this.page.label(links[0]));
      links[0].click();
    }
    return true;
  }

  async fillIn() {
    const { boxes, switches } = this.page;
    this.step.controls = boxes.length + switches.length;
    for (const box of boxes) {
      if (box.value && this.random() < 0.2) this.step.typed.push(box.value);
      else changeTo(box, this.type());
    }
    for (const control of switches) {
      if (control instanceof HTMLSelectElement) changeTo(control, this.pick(control.options).value);
      else if (this.random() < 0.6) control.click();
    }
    if (this.step.controls) await this.clock.advance(100);
  }

  /** Prefers a link that no play has tried. False if there is nothing to click. */
  click() {
    const { page, step } = this;
    const name = (/** @type {HTMLElement} */ link) => `${page.engine.state().passage}\n${page.label(link)}`;
    const links = page.links;
    const untried = links.filter((link) => !this.tried.has(name(link)));
    const link = this.pick(untried.length && this.random() < 0.8 ? untried : links);
    if (!link) {
      const box = page.boxes.at(-1);
      box?.dispatchEvent(new KeyboardEvent("keypress", { key: "Enter", keyCode: 13, charCode: 13, bubbles: true }));
      return Boolean(box);
    }
    this.tried.add(name(link));
    step.click = page.label(link);
    if (link.matches(page.engine.undo)) step.command = "undo";
    const hover = /enchantment-(mouse\w+)/.exec(link.className)?.[1];
    const target = link.querySelector(page.engine.passage) ?? link; // The whole page may be a link.
    target.dispatchEvent(new MouseEvent(hover ?? "click", { bubbles: true, cancelable: true }));
    return true;
  }

  /** @param {Element | undefined} turn The one before this step. */
  noted(turn) {
    const { page, step } = this;
    const links = page.links;
    const text = page.dialog?.innerText ?? page.text; // What a dialog box covers counts once it has gone.
    return {
      ...step,
      passage: page.engine.state().passage,
      arrived: turn !== page.turn,
      timers: !this.clock.isIdle,
      text,
      glimpsed: step.glimpsed.filter((line) => !text.includes(line)),
      links: links.map(page.label),
      fields: page.boxes.length + page.switches.length,
      variables: page.variables,
      errors: [...step.errors, ...page.errors],
    };
  }
}

function blankStep() {
  const list = () => /** @type {string[]} */ ([]);
  const lists = { typed: list(), buttons: list(), passed: list(), glimpsed: list(), timed_out: list(), errors: list() };
  return { click: "", command: "", controls: 0, restless: false, ...lists };
}

/** @param {HTMLInputElement | HTMLSelectElement} control @param {string} value */
function changeTo(control, value) {
  control.value = value;
  for (const kind of ["input", "change"]) control.dispatchEvent(new Event(kind, { bubbles: true }));
}

/** A Weyl sequence with an integer hash. @param {number} seed */
function seeded(seed) {
  let state = Math.imul(seed + 1, 0x632be5ab);
  return () => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    for (const factor of [0x85ebca6b, 0xc2b2ae35]) bits = Math.imul(bits ^ (bits >>> 15), factor);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** The steps go to the console, which can be waited for with a timeout even if the story never yields. @param {Plan} plan */
function playOnLoad(plan) {
  for (const storage of [localStorage, sessionStorage]) storage.clear(); // The engines would take up the last play.
  const [reader, report] = [new Reader(plan), console.debug];
  const send = (/** @type {unknown} */ result) => report(`played ${JSON.stringify(result)}`);
  addEventListener("load", () => reader.play().then(send, (error) => send(String(error.stack))));
}
