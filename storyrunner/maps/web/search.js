// Finding words in the entries, however they were typed.

const EXCERPT_LENGTH = 90;
const EXCERPT_LEAD = 30;
// Unicode does not take these apart into a letter and an accent.
/** @type {Record<string, string>} */
const PLAIN_LETTERS = { æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ς: "σ", ß: "ss" };

/** Leaves no difference of case, accent, quote, dash or spacing. @param {string} text */
function fold(text) {
  return text
    .replace(/[«‹]\s*|\s*[»›]|[\p{Pi}\p{Pf}"`´ʼʻ′″‚„「」『』]/gu, "'")
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\p{Cf}]/gu, "")
    .replace(/[æœøłđðþħςß]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/[\p{Pd}−]+/gu, "-")
    .replace(/\s+/g, " ")
    .replace(/ ?([-+*/%<>=!?:;]) ?/g, "$1");
}

/** @type {string[]} */
let foldedRows = [];
/** @type {{ number: number, names: string[], rest: string, rows: number[] }[]} */
let searchable = [];

/** What can be found of an entry, besides its names and its rows. @param {Entry} entry */
function remarksOf({ findings = [], chapter = "" }) {
  return [...findings.flatMap(({ rule, message, help }) => [`${rule}: ${message}`, help]), chapter];
}

function buildIndex() {
  // A link's words are the title of another entry, and are found there.
  foldedRows = diagram.rows.map(([text, , , , target]) => (target === null ? fold(text) : ""));
  searchable = diagram.entries.flatMap((entry, number) => {
    if (entry.kind === "stub" || entry.kind === "part") return [];
    const names = [entry.title, entry.id ?? ""].map(fold);
    return [{ number, names, rest: remarksOf(entry).map(fold).join("\n"), rows: rowNumbersOf(number) }];
  });
}

/**
 * The entries that have every word: first those that have them in their names, then those that have them together.
 * @param {string} query
 * @returns {Match[]}
 */
function search(query) {
  if (!searchable.length) buildIndex();
  const phrase = fold(query).trim();
  const words = query.split(/\s+/).map(fold).filter(Boolean);
  /** @param {string} wanted */
  const holding = (wanted) => {
    const inRow = foldedRows.map((row) => row.includes(wanted));
    return (/** @type {(typeof searchable)[0]} */ { names, rest, rows }) =>
      names.some((name) => name.includes(wanted)) || rest.includes(wanted) || rows.some((row) => inRow[row]);
  };
  const [hasPhrase, ...hasWords] = [phrase, ...words].map(holding);
  return searchable
    .filter((entry) => phrase && (hasPhrase(entry) || hasWords.every((has) => has(entry))))
    .map((entry) => {
      const { number, names } = entry;
      const named = names.some((name) => name.includes(phrase));
      const rank = names.includes(phrase) ? 0 : named ? 1 : hasPhrase(entry) ? 2 : 3;
      return { number, rank, wanted: rank < 3 ? phrase : words[0] };
    })
    .sort((a, b) => a.rank - b.rank);
}

/** How much of the text folds to this length. @param {string} text @param {number} length */
function unfoldedLength(text, length) {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (fold(text.slice(0, middle)).length <= length) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The text before what is wanted, that, and the text after it. Null if it is not there. */
function around(/** @type {string} */ text, /** @type {string} */ wanted) {
  const at = wanted ? fold(text).indexOf(wanted) : -1;
  if (at < 0) return null;
  const [start, end] = [at, at + wanted.length].map((length) => unfoldedLength(text, length));
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

/** @param {Match} match */
function excerpt({ number, wanted }) {
  const rows = rowNumbersOf(number);
  const row = rows.find((each) => foldedRows[each].includes(wanted));
  const pieces = row === undefined ? remarksOf(diagram.entries[number]) : [diagram.rows[row][0]];
  const parts = pieces.map((piece) => around(piece, wanted)).find(Boolean);
  const [before, words, after] = (parts ?? ["", "", diagram.rows[rows[0]]?.[0] ?? ""]).map((part) => [...part]);
  const room = Math.max(0, EXCERPT_LENGTH - Math.min(before.length, EXCERPT_LEAD) - words.length);
  return [
    (before.length > EXCERPT_LEAD ? "…" : "") + before.slice(-EXCERPT_LEAD).join(""),
    words.join(""),
    after.slice(0, room).join("") + (after.length > room ? "…" : ""),
  ];
}
