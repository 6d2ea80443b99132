// Filling the holes of the catalogue's entries. Each name's forms come with it, so there is no grammar here.

/** The position of `other` among CLDR's plural categories. */
const OTHER = 5;

/** @param {Whole} whole @param {string} language */
function category(whole, language) {
  const number = whole < 0 ? -whole : whole,
    rest = Number(BigInt(number) % 1000000n);
  return +(
    story.plurals[language][number < 100 ? rest : rest % 1000 ? 100 + (rest % 100) : 200 + rest / 1000] ?? OTHER
  );
}

/** @param {string} id @param {Record<string, any>} holes Each is a Hole. @returns {string} */
function message(id, holes = {}) {
  let entry = story.messages[id];
  if (!Array.isArray(entry)) {
    const by = holes[entry.by];
    entry = entry.variants[by.agrees ?? category(by.length ?? by, entry.language)] ?? entry.variants[OTHER];
  }
  return entry.map((part) => (typeof part == "string" ? part : fillHole(holes[part[0]], part))).join("");
}

/** @param {Hole} value @param {string[]} hole */
function fillHole(value, [, form, ...styles]) {
  /** @param {string} style */
  const has = (style) => styles.includes(style);
  const names = [value].flat().map((each) => (typeof each == "object" ? each.forms[form] : `${each}`));
  let words = names[0] ?? "";
  if (names.length > 1) {
    const last = has("commas") || has("semicolons") ? undefined : names.pop();
    const first = (words = names.join(message(has("semicolons") ? "list.semicolon" : "list.comma")));
    if (last !== undefined) {
      words = message(has("or") ? "list.or" : "list.and", { first, last });
      for (const [word, other, sound] of story.euphony)
        if (words == first + word + last && RegExp("^" + sound, "i").test(last)) words = first + other + last;
    }
  }
  if (has("grouped")) words = words.replace(/\B(?=(\d{3})+$)/g, () => message("list.thousands"));
  return has("capital") ? capital(words) : words;
}

/** Whole sentences, one after another. Empty ones are left out. @param {(string | false | undefined)[]} parts */
const sentences = (...parts) => parts.filter(Boolean).join(message("list.between_sentences"));

/** @param {Story.Run[]} runs @param {Story.Paragraph["kind"]} kind @returns {Story.Paragraph} */
const paragraphOf = (runs, kind, verbatim = false) => ({
  kind,
  runs,
  text: runs.map((run) => run[0]).join(""),
  verbatim,
});

/** @param {string} text @param {Story.Paragraph["kind"]} kind @returns {Story.Paragraph} */
const say = (text, kind = "prose") => ({ kind, runs: [[text, 0]], text, verbatim: false });

/** @param {string} id @param {Record<string, Hole>} [holes] @param {Story.Paragraph["kind"]} [kind] */
const tell = (id, holes, kind) => say(message(id, holes), kind);
