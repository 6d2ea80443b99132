// Text as Python treats it: by code points, with its spaces, its letters and its case folding.

const MAX_TEXT = 10000;
const SPACE = /[\p{White_Space}\x1c-\x1f]+/u;

/** @param {string} text */
const split = (text) => text.split(SPACE).filter(Boolean);

/** @param {string} text @param {number} length */
const cut = (text, length) => (text.length > length ? [...text.slice(0, 2 * length)].slice(0, length).join("") : text);

/** @param {string} text */
const capital = (text) => text.replace(/^./u, (letter) => letter.toUpperCase());

/** @param {string} text */
const printable = (text) => text.replace(/[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/gu, "\ufffd");

/** One line of at most this many characters. @param {string} text */
function shorten(text, width = 60) {
  const start = cut(text, 4 * width),
    line = split(start).join(" ");
  return start == text && cut(line, width) == line ? line : cut(line, width - 1) + "…";
}

/** Cherokee folds to its capitals, and the dotless i to itself. @param {string} letter */
const foldLetter = (letter) =>
  /\p{sc=Cher}/u.test(letter) ? letter.toUpperCase() : letter.toLowerCase().toUpperCase().toLowerCase();

/** What an answer is compared as. @param {string} text */
const fold = (text) => split(text.normalize().replace(/[^ı]/gu, foldLetter).normalize()).join(" ");

/** Also without the shape of its quotes and dashes. @param {string} text */
const foldTyped = (text) =>
  printable(fold(text))
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .replace(/[–—]/g, "-");

/** A point inside a number and the sign of a number are part of it. @param {string} text */
const wordsOf = (text) =>
  split(
    foldTyped(text)
      .replaceAll("'", "")
      .replace(/([\p{L}\p{N}_])-|-(?!\p{Nd})/gu, "$1 ")
      .replace(/(\p{Nd}\.(?=\p{Nd}))|[.,;:!?"()[\]*_…¡¿。、，！？]/gu, (_, point) => point ?? " "),
  );

/** With no articles, and one spelling for each preposition. @param {string} text */
function plainWords(text) {
  const { articles, prepositions } = story.lexicon;
  const words = wordsOf(text).filter((word, at, all) => at == all.length - 1 || !articles.includes(word));
  return split(
    words
      .map((word) => lookUp(prepositions, word) ?? word)
      .join(" ")
      .replace(/ (out|off) of\b/g, " from"),
  );
}

/** As the story's language is typed, perhaps without accents. @param {string} text */
function spelling(text) {
  const { dropsAccents, respellings } = story.lexicon;
  text = foldTyped(text);
  if (dropsAccents)
    text = text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize();
  return respellings.reduce((spelt, [from, to]) => spelt.replaceAll(from, to), text);
}

/** @param {string} text */
const tokensOf = (text) =>
  wordsOf(
    spelling(text).replace(/(\p{L}+)'/gu, (whole, word) =>
      story.lexicon.elisions.includes(word) ? word + " " : whole,
    ),
  );

/** With the small words in English, of which one may be a phrase: `à propos de`. @param {string} text */
function typedWords(text) {
  let english = "";
  for (const words = tokensOf(text); words.length;) {
    /** @param {number} length */
    const meaning = (length) => lookUp(story.lexicon.smallWords, words.slice(0, length).join(" "));
    const length = [6, 5, 4, 3, 2].find(meaning) ?? 1;
    english += " " + (meaning(length) ?? words[0]);
    words.splice(0, length);
  }
  return plainWords(english).filter((word) => word != "please");
}

/** @param {string} text */
const phraseOf = (text) => typedWords(text).join(" ");

/** A reader may type `constructor`. @template T @param {Record<string, T>} table @param {string} key */
const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

/** Digits of any script, which Unicode lays out in runs from 0 to 9. @param {string} text */
const asciiDigits = (text) =>
  text.replace(/\p{Nd}/gu, (digit) => {
    let count = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint(Number(digit.codePointAt(0)) - count - 1))) count++;
    return `${count % 10}`;
  });
