// The story so far. Only its end is in the document, so that a long game costs no more than a short one.

const SHOWN_PASSAGES = 60;

/** @type {Passage[]} */
let passages = [];
/** @type {WeakMap<Passage, HTMLElement>} */
const elements = new WeakMap();
let shownCount = SHOWN_PASSAGES;
/** The passage that stays in view until the reader stirs. @type {HTMLElement | null} */
let pinned = null;

/** @param {Story.Paragraph} paragraph */
function typeset(paragraph) {
  const { kind, text, health = 0, media: file } = paragraph;
  const runs = runsOf(paragraph);
  const address = file && media.get(file.file);
  if (address && file.kind == "sound") return make("p", soundButton(file.file, runs));
  if (address) return make("figure", set(make("img"), { alt: text, src: address }));
  const tag = kind == "chapter" || kind == "heading" ? "h2" : "p";
  const element = make(`${tag}.${kind}`, ...(file ? ["[", ...runs, "]"] : runs));
  if (paragraph.verbatim) {
    // A table or a drawing needs letters of one width, and a poem does not.
    if (/[^\s.] {2,}\S|[\\|\u2500-\u257f]/.test(text)) {
      const columns = text.split("\n").reduce((most, line) => Math.max(most, line.length), 0);
      set(element, { tabindex: 0 }).classList.add("drawing");
      element.style.setProperty("--columns", `${columns}`);
    }
    element.classList.add("verbatim");
  } else if (/^[*~#⁂ ]+$/.test(text)) element.classList.add("break");
  if (kind == "event") {
    const change = `\u2066${health > 0 ? "+" : "−"}${Math.abs(health).toLocaleString(edition.language)}\u2069`;
    const name = edition.healthName == say("menu.health_name") ? say("health") : edition.healthName;
    const facts = [paragraph.label, health && say("health_change", { change, name })];
    if (health) element.classList.add(health > 0 ? "gain" : "loss");
    if (facts.some(Boolean)) element.append(" ", make("small", facts.filter(Boolean).join(" · ")));
  }
  return directed(element);
}

/** The title stands above the story. A state with nothing to say, which passes straight on, is not seen. */
const worthShowing = (/** @type {Story.Paragraph[]} */ paragraphs) =>
  paragraphs.filter(
    ({ kind }, index) =>
      kind != "title" &&
      kind != "byline" &&
      !(kind == "heading" && /heading|chapter/.test(paragraphs[index + 1]?.kind)),
  );

/** @param {Passage} passage */
function elementOf(passage) {
  const said = passage.said && directed(make("p.said", passage.said));
  const element =
    elements.get(passage) ??
    set(make("div.passage", said, ...passage.paragraphs.map(typeset)), { tabindex: -1, lang: passage.language });
  elements.set(passage, element);
  return element;
}

/** Gives the first element on show. Those that stay are not touched, so the view does not jump. */
function showPassages() {
  let start = passages.length - 1;
  while (start && !passages[start].isFirst && passages.length - start < shownCount) start--;
  const wanted = passages.slice(start).map(elementOf);
  const story = $("story");
  for (const child of [...story.children]) if (!wanted.includes(/** @type {any} */ (child))) child.remove();
  let next = story.firstChild;
  for (const element of wanted) {
    if (element == next) next = next.nextSibling;
    else story.insertBefore(element, next);
  }
  $("earlier").hidden = !start || !!passages[start].isFirst;
  return wanted[0];
}

/** Brings the latest passage into view. @param {boolean} keepsFocus For a reader who is typing. */
function turnPage(keepsFocus) {
  const passage = passages[passages.length - 1];
  const element = elementOf(passage);
  shownCount = SHOWN_PASSAGES;
  showPassages();
  if (keepsFocus) speak(passage.paragraphs.map((each) => each.text).join("\n"));
  else element.focus({ preventScroll: true });
  pinned = passage.isFirst ? null : element;
  if (pinned) scrollToPinned("auto");
  else scrollTo({ top: 0, behavior: "instant" });
}

/** scrollIntoView would also scroll the page of a site that frames this one. @param {ScrollBehavior} behavior */
function scrollToPinned(behavior) {
  if (pinned) scrollBy({ top: pinned.getBoundingClientRect().top - $("bar").offsetHeight - 12, behavior });
}

// A picture has no height until it has loaded, and then it pushes the text along.
$("story").addEventListener(
  "load",
  ({ target }) => scrollToPinned(pinned?.contains(/** @type {Node} */ (target)) ? "auto" : "instant"),
  true,
);
for (const type of ["wheel", "pointerdown", "click", "keydown"]) addEventListener(type, () => (pinned = null), true);

onPress("earlier", () => {
  shownCount += SHOWN_PASSAGES;
  showPassages().focus();
});
