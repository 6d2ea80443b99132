// The diagram, and the look-ups that the other scripts share.

/** For what is always there, though its type cannot say so. @template T @param {T | null | undefined} value */
function sure(value) {
  if (value === null || value === undefined) throw new TypeError("The map lacks one of its parts.");
  return value;
}

/** @type {Diagram} */
const diagram = JSON.parse(sure(document.getElementById("diagram")).textContent);

// These are written out once, and the states that have them link to them.
const SHARED_KINDS = ["item", "character", "event"];

// An entry's address is its id, so that it outlives edits to the story.
/** @type {Map<string, number>} */
const numbersByAddress = new Map();
const addresses = diagram.entries.map(({ kind, id }, number) => {
  const byId = id && `#${SHARED_KINDS.includes(kind) ? kind : "state"}=${encodeURIComponent(id)}`;
  const address = kind === "story" ? "#story" : byId && !numbersByAddress.has(byId) ? byId : `#node=${number}`;
  numbersByAddress.set(address, number);
  return address;
});

/** The numbers of the entries that are of these kinds. @param {string[]} kinds */
function ofKinds(...kinds) {
  return [...diagram.entries.keys()].filter((number) => kinds.includes(diagram.entries[number].kind));
}

/** @param {number} number */
function rowNumbersOf(number) {
  return (diagram.entries[number].sections ?? []).flatMap(([, rows]) => rows);
}

/** For each thing and named event, the entries that link to it. @type {Set<number>[]} */
const users = [];
diagram.entries.forEach((_, number) => {
  for (const row of rowNumbersOf(number)) {
    const target = diagram.rows[row][4];
    if (target !== null && SHARED_KINDS.includes(diagram.entries[target].kind)) (users[target] ??= new Set()).add(number);
  }
});

/** These entries, and all that use one of them, however indirectly. @param {number[]} numbers */
function withUsers(numbers) {
  const all = new Set(numbers);
  for (const number of all) users[number]?.forEach((user) => all.add(user));
  return all;
}
