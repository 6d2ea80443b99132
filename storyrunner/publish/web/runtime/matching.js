// Finding a save's `once` marks and nested menu again, in a story that may have been edited.

/** From the surest likeness to the least sure. The last three may be shared by chance. @type {((mark: Mark) => unknown)[]} */
const TRAITS = [
  ({ owner, id }) => id && [owner, id],
  ({ id }) => id,
  ({ owner, label, within, prose, shape }) => [owner, label, within, prose, shape],
  ({ owner, label, prose, shape }) => [owner, label, prose, shape],
  ({ owner, label, shape }) => label && [owner, label, shape],
  ({ owner, label, within, shape }) => (label || within == "itself") && [owner, label, within, shape[0]],
  ({ owner, prose, shape }) => [owner, prose, shape],
  ({ owner, prose, shape }) => prose && [owner, prose, shape[0]],
  ({ owner, shape }) => [owner, shape],
];

/** @param {Mark[]} marks @param {(mark: Mark) => unknown} trait */
function groupBy(marks, trait) {
  /** @type {Map<string, Mark[]>} */
  const groups = new Map();
  for (const mark of marks) if (trait(mark)) addTo(groups, JSON.stringify(trait(mark)), mark);
  return groups;
}

/** All but its label. An event's text is its label. @param {Mark} mark */
const essence = ({ owner, shape, prose }) => [owner, shape, shape[0] == "o" && prose];

/** The new slot for each old one that is still there. In doubt a mark counts as new. @param {Mark[]} olds @param {Mark[]} news */
function matchMarks(olds, news) {
  /** @type {Map<number, number>} */
  const matched = new Map();
  const taken = new Set(),
    uses = [olds, news].map((marks) => groupBy(marks, essence));
  /** @param {Mark} old @param {Mark} mark */
  function isReworded(old, mark) {
    const [before, after] = uses.map((groups) => groups.get(JSON.stringify(essence(old))) ?? []);
    return (
      (before.length == 1 && after.length == 1 && after[0] == mark && mark.isTelling) || isAlike(old.label, mark.label)
    );
  }
  TRAITS.forEach((trait, rank) => {
    olds = olds.filter((old) => !matched.has(old.slot));
    const candidates = groupBy(olds.length ? news.filter((mark) => !taken.has(mark.slot)) : [], trait);
    groupBy(olds, trait).forEach((before, key) => {
      const after = candidates.get(key) ?? [],
        isMany = before.length > 50 || after.length > 50;
      const pairs = before
        .flatMap((old, at) => (isMany ? after.slice(at, at + 1) : after).map((mark) => ({ old, mark, score: 0 })))
        .filter(({ old, mark }) => (!old.id || !mark.id || old.id == mark.id) && (rank < 6 || isReworded(old, mark)));
      if (pairs.length > 1 && !isMany)
        for (const pair of pairs) pair.score = similarity(cut(pair.old.label, 200), pair.mark.label);
      for (const { old, mark } of pairs.sort((a, b) => b.score - a.score)) {
        if (!matched.has(old.slot) && !taken.has(mark.slot)) {
          matched.set(old.slot, mark.slot);
          taken.add(mark.slot);
        }
      }
    });
  });
  return matched;
}

/** Words were only added, cut or respelt, or most of a long text is kept. @param {string[]} labels */
function isAlike(...labels) {
  const [fewer, more] = labels
    .map((label) => plainWords(cut(label, 200).replaceAll("*", "")))
    .sort((a, b) => a.length - b.length);
  const kept = fewer.filter((word) =>
    more.some((other) => other == word || ([...word].length > 4 && similarity(other, word) >= 0.7)),
  ).length;
  return (kept == fewer.length && 2 * kept >= more.length) || (kept >= 5 && 3 * kept >= 2 * more.length);
}

/** The share of the letters that lie in common runs, longest first, as Python's difflib counts it. @param {string[]} texts */
function similarity(...texts) {
  const [a, b] = texts.map((text) => [...text]);
  // In a long text, a run cannot start from a letter that is common.
  const rare = b.map((letter) => b.length < 200 || b.filter((other) => other == letter).length <= 1 + b.length / 100);
  /** @param {number} aLow @param {number} aHigh @param {number} bLow @param {number} bHigh @returns {number} */
  function common(aLow, aHigh, bLow, bHigh) {
    let aAt = aLow,
      bAt = bLow,
      size = 0;
    for (let i = aLow; i < aHigh; i++) {
      for (let j = bLow; j < bHigh; j++) {
        let length = 0;
        while (i + length < aHigh && j + length < bHigh && rare[j + length] && a[i + length] == b[j + length]) length++;
        if (length > size) [aAt, bAt, size] = [i, j, length];
      }
    }
    for (; aAt > aLow && bAt > bLow && a[aAt - 1] == b[bAt - 1]; size++) (aAt--, bAt--);
    while (aAt + size < aHigh && bAt + size < bHigh && a[aAt + size] == b[bAt + size]) size++;
    return size && size + common(aLow, aAt, bLow, bAt) + common(aAt + size, aHigh, bAt + size, bHigh);
  }
  return a.length + b.length ? (2 * common(0, a.length, 0, b.length)) / (a.length + b.length) : 1;
}

/**
 * The number of a nested menu, or 0 if it is gone. An option with an `id` is found at any depth.
 * @param {number} state @param {(Mark & { spent: boolean })[][]} levels
 */
function followMenus(state, levels) {
  const menus = story.menus.filter((menu) => menu.state == state);
  return levels.reduce((found, level, depth) => {
    const ids = level.map((mark) => mark.id);
    const near = menus.filter(
      ({ mark, parent }) => (mark.id && ids.includes(mark.id)) || (parent == found && (found || !depth)),
    );
    return (
      matchMarks(
        level,
        near.map((menu) => menu.mark),
      ).get(level.findIndex((mark) => mark.spent)) ?? 0
    );
  }, 0);
}
