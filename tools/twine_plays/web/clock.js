/** Stands in for the page's timers, so that minutes pass at once and it is known whether any timer is left. */
class Clock {
  static FRAME = 20;

  /** @type {Map<number, {due: number, run: Function, every?: number}>} */
  #timers = new Map();
  #made = 0;
  now = 0;

  /** @param {number} epoch The date at which the page opens. Harlowe seeds its luck with it. */
  constructor(epoch) {
    const cancel = (/** @type {number} */ id) => this.#timers.delete(id);
    /** @param {boolean} repeats @returns {(run: Function, delay: unknown, ...values: unknown[]) => number} */
    const timer = (repeats) => (run, delay, ...values) => {
      const wait = Math.max(Number(delay) || 0, repeats ? 4 : 1);
      return this.#add(() => run(...values), wait, repeats ? wait : undefined);
    };
    Object.assign(window, {
      setTimeout: timer(false),
      setInterval: timer(true),
      requestAnimationFrame: (/** @type {Function} */ run) => this.#add(() => run(this.now), Clock.FRAME),
      clearTimeout: cancel,
      clearInterval: cancel,
      cancelAnimationFrame: cancel,
    });
    Date.now = () => epoch + this.now;
    performance.now = () => this.now;
  }

  /** @param {Function} run @param {number} wait @param {number} [every] */
  #add(run, wait, every) {
    this.#timers.set(++this.#made, { due: this.now + wait, run, every });
    return this.#made;
  }

  get isIdle() {
    return this.#timers.size === 0;
  }

  /** @param {number} milliseconds */
  async advance(milliseconds) {
    const end = this.now + milliseconds;
    for (;;) {
      for (let turns = 0; turns < 8; turns++) await null; // Lets the page's promises settle.
      const [next] = [...this.#timers].sort(([, a], [, b]) => a.due - b.due);
      if (!next || next[1].due > end) break;
      const [id, timer] = next;
      this.now = timer.due;
      if (timer.every) timer.due += timer.every;
      else this.#timers.delete(id);
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
    }
    this.now = end;
  }
}
