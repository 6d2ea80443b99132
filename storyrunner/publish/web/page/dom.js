// Making the page's parts. A story's words reach the document only as text nodes and attributes' values.

const root = document.documentElement;

/** Every element is typed as a field, which has all that is used of the others. @param {string} id */
const $ = (id) => /** @type {HTMLInputElement & HTMLDialogElement} */ (document.getElementById(id));

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @type {About} */
const about = JSON.parse($("about").textContent);
const media = new Map(about.media);

/** The story in the language that is being read. @type {Story.Edition} */
let edition;
/** @type {Story.Game} */
let game;

/** @param {string} name @param {Story.Holes} [holes] */
const say = (name, holes) => edition.message(name.includes(".") ? name : "page." + name, holes);

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Element} parent @param {Child[]} children */
const fill = (parent, ...children) => parent.replaceChildren(.../** @type {Node[]} */ (children.filter(Boolean)));

/** @param {string} id @param {Child[]} children */
const put = (id, ...children) => fill($(id), ...children);

/** @param {string} kind A tag and its classes, as in `p.event`. @param {Child[]} children */
function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  if (classes[0]) element.className = classes.join(" ");
  fill(element, ...children);
  return element;
}

/** @template {Element} E @param {E} element @param {Record<string, unknown>} attributes */
function set(element, attributes) {
  for (const name in attributes) element.setAttribute(name, `${attributes[name]}`);
  return element;
}

/** @param {(event: PointerEvent) => unknown} onclick @param {Child[]} label */
const button = (onclick, ...label) => Object.assign(make("button", ...label), { onclick });

/** @param {string} id @param {() => unknown} run */
const onPress = (id, run) => ($(id).onclick = run);

/** A frame that is sandboxed submits no form. @param {string} field @param {string} submit @param {() => void} run */
function onSubmit(field, submit, run) {
  onPress(submit, run);
  $(field).onkeydown = (event) => {
    if (event.key == "Enter" && !event.isComposing) {
      event.preventDefault();
      run();
    }
  };
}

/** Undefined if it throws, as storage and what is read from it may. @template T @param {() => T} run */
function attempt(run) {
  try {
    return run();
  } catch {}
}

/** A meter is drawn as a bar, and read out as a percentage. Its cells stay, to keep its width. @param {string} cells */
function bar(cells) {
  const percent = cells.replaceAll("░", "").length * 10 + "%";
  const element = set(make("span.meter", cells), { role: "img", "aria-label": percent });
  element.style.setProperty("--full", percent);
  return element;
}

/** @param {Story.Paragraph} paragraph */
const runsOf = (paragraph) =>
  paragraph.runs.flatMap(([text, style]) => {
    const words = text
      .replace(/(?![\t\n])\p{Cc}/gu, "\ufffd")
      .split(/([█░]+)/)
      .map((part) => (/^(?=.{10}$)█*░*$/.test(part) ? bar(part) : part));
    const inner = style & 1 ? [make("em", ...words)] : words;
    return style & 2 ? make("strong", ...inner) : inner;
  });

/**
 * A line that is not translated keeps its own direction, and one that is may start with a foreign name.
 * @param {HTMLElement} element
 */
const directed = (element) =>
  set(element, { dir: root.dir == "rtl" && /[\u0590-\u08ff]/.test(element.textContent) ? "rtl" : "auto" });

/** @param {string} text @param {Story.Paragraph["kind"]} kind @returns {Story.Paragraph} */
const notice = (text, kind = "notice") => ({ kind, text, runs: [[text, 0]] });

/** For a screen reader, where the focus stays put. @param {string} text */
const speak = (text) => put("spoken", make("p", text));
