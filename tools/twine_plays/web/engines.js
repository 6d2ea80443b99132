/**
 * What is on the page of each story format.
 * @typedef {object} Engine
 * @property {() => any} state Has the present `passage` and its `variables`.
 * @property {string} passage Selects the element that is made anew at each turn.
 * @property {string} parts Selects what the story writes to.
 * @property {string} furniture Selects what the engine adds there.
 * @property {string} dialog Selects an open dialog box.
 * @property {string} links
 * @property {string} cycles Selects the links that only step through values.
 * @property {string} undo
 * @property {string} errors
 */

const globals = /** @type {any} */ (window);

/** @type {Record<string, Engine>} */
const ENGINES = {
  harlowe: {
    state: () => globals.harloweState,
    passage: "tw-passage",
    parts: "tw-story",
    furniture: "tw-icon, .transition-out",
    dialog: "tw-dialog",
    links:
      "tw-link, .enchantment-link, .enchantment-button:not(:has(tw-link)), [class*=enchantment-mouse], .enchantment-clickblock",
    cycles: "tw-expression:is([name^=cycling], [name^=seq]) *",
    undo: "[undo]",
    errors: "tw-error, tw-broken-link, .harlowe-crash",
  },
  sugarcube: {
    state: () => globals.SugarCube.State,
    passage: ".passage",
    parts: "#passages, [data-passage]:not(a, button, img, area, #passages *), #story-caption, #menu-story",
    furniture: ".passage-out, .error-toggle",
    dialog: "#ui-dialog.open #ui-dialog-body",
    links: "a:not([href]), button, :is(a, area, .passage *)[data-passage]:not(.macro-include, .macro-display), [onclick]",
    cycles: ".macro-cycle",
    undo: ".macro-back",
    errors: ".error-view, .link-broken",
  },
};

const TEXT_BOXES = "textarea, input:not([type]), input[type=text], input[type=number]";

class StoryPage {
  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
  }

  /** Those that can be seen. @param {string} selector @param {ParentNode} within */
  all(selector, within = document) {
    const found = /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
    const isSeen = (/** @type {Element} */ element) =>
      element.localName === "area" || element.checkVisibility({ visibilityProperty: true });
    return found.filter((element) => !element.closest(this.engine.furniture) && isSeen(element));
  }

  get dialog() {
    return this.all(this.engine.dialog).at(-1);
  }

  get turn() {
    return [...document.querySelectorAll(this.engine.passage)].at(-1);
  }

  /** Those within the reader's reach: a dialog box covers the rest. @param {string} selector */
  #usable(selector) {
    const dialog = this.dialog;
    const isInReach = (/** @type {Element} */ element) =>
      dialog ? dialog.contains(element) : element.closest(this.engine.parts) || element.querySelector("tw-story");
    return this.all(selector).filter((element) => isInReach(element) && !element.matches(":disabled, [aria-disabled=true]"));
  }

  get links() {
    return this.#usable(this.engine.links).filter((link) => !link.matches(this.engine.cycles));
  }

  get boxes() {
    return /** @type {HTMLInputElement[]} */ (this.#usable(TEXT_BOXES));
  }

  get switches() {
    const cycles = `:is(${this.engine.links}):is(${this.engine.cycles})`;
    return this.#usable(`select, input[type=checkbox], input[type=radio], ${cycles}`);
  }

  get text() {
    const parts = this.all(`${this.engine.parts}, ${this.engine.dialog}`);
    const outermost = parts.filter((part) => !parts.some((other) => other !== part && other.contains(part)));
    return outermost.map((part) => part.innerText).join("\n");
  }

  /** The text without these links. @param {HTMLElement[]} links */
  prose(links) {
    return links.map(this.label).reduce((rest, label) => (label ? rest.replace(label, " ") : rest), this.text);
  }

  /** A link that is a picture or a whole block has no label. @param {HTMLElement} link */
  label(link) {
    return link.matches(".enchantment-clickblock") ? "" : link.innerText.trim();
  }

  get errors() {
    return [...document.querySelectorAll(this.engine.errors)].map((error) => (error.textContent ?? "").slice(0, 200));
  }

  /** Maps become objects and sets arrays. Whatever is too deep or is no plain data becomes null. */
  get variables() {
    /** @param {any} value @param {number} depth @returns {unknown} */
    const plain = (value, depth) => {
      if (["number", "string", "boolean"].includes(typeof value)) return value;
      if (!value || typeof value !== "object" || depth > 4) return null;
      if (Array.isArray(value) || value instanceof Set) return [...value].map((each) => plain(each, depth + 1));
      const entries = value instanceof Map ? [...value] : Object.entries(value);
      const own = entries.filter(([name]) => !String(name).startsWith("TwineScript_"));
      return Object.fromEntries(own.map(([name, each]) => [name, plain(each, depth + 1)]));
    };
    return plain(this.engine.state().variables, 0);
  }
}
