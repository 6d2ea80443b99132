// What is kept in the browser. Each story on a host has a shelf: the keys that start with its own prefix.
//
//   storyrunner/SHELF           its label
//   storyrunner/SHELF/game/ID   a game, written by one tab only
//   storyrunner/SHELF/recap/ID  the end of that game's story so far, which gives way when room is short
//   storyrunner/SHELF/save/NAME, /ending/ID, /language

const KEPT_GAMES = 50;
const KEPT_RECAPS = 3;
const RECAP_PASSAGES = 120;
const RECAP_CHARACTERS = 150000;

let shelf = "";
/** @type {ShelfLabel} */
let label;
/** Each visit writes a game under a new id, so that two tabs never write one key. */
let gameId = "";
/** The kept game that this one went on from, or last wrote. @type {[string, Kept] | undefined} */
let lastKept;
/** @type {Set<string>} */
const endingsMet = new Set();

/** @param {string} key @returns {any} */
const read = (key) => attempt(() => JSON.parse(localStorage[key]));

/** @param {string} key */
const forget = (key) => attempt(() => localStorage.removeItem(shelf + key));

/** What follows the prefix, in each key that has it. @param {string} prefix */
const keysUnder = (prefix) =>
  (attempt(() => Object.keys(localStorage)) ?? []).flatMap((key) =>
    key.startsWith(prefix) ? key.slice(prefix.length) : [],
  );

/** @param {string} key @param {unknown} value */
const write = (key, value) => !!attempt(() => (localStorage[key] = JSON.stringify(value)));

/** Whether it is kept. @param {string} key @param {unknown} value */
function keep(key, value) {
  const tryIt = () => (read(shelf) || write(shelf, label)) && write(shelf + key, value);
  if (tryIt()) return true;
  for (const id of keysUnder(shelf + "/recap/")) forget("/recap/" + id);
  return tryIt();
}

/** The latest first. @param {"/game/" | "/save/"} kind @returns {[string, Kept][]} */
const listed = (kind) =>
  keysUnder(shelf + kind)
    .map((id) => /** @type {[string, Kept]} */ ([id, read(shelf + kind + id)]))
    .filter(([, kept]) => typeof kept?.save == "string" && kept.moves >= 0)
    .sort(([, a], [, b]) => b.time - a.time);

/** Finds the story's shelf, though the story may have been revised or moved. @param {string | null} id */
function openShelf(id) {
  const { name, sample } = about;
  const path = location.pathname.replace(/index\.html$/, "");
  /** @param {ShelfLabel} other */
  const likeness = (other) => {
    if (id && other.id) return id == other.id ? 3 : 0;
    const isAlike = 3 * sample.filter((digest) => other.sample.includes(digest)).length > other.sample.length;
    const isNamesake = other.name == name;
    return other.path == path ? (isNamesake || isAlike ? 2 : 0) : +(isNamesake && isAlike);
  };
  label = { id, name, path, sample };
  shelf = "storyrunner/" + encodeURIComponent(id ?? path + about.edition) + ":";
  let best = 0;
  for (const key of keysUnder("storyrunner/")) {
    const score = (!key.includes("/") && attempt(() => likeness(read("storyrunner/" + key)))) || 0;
    if (score > best) [best, shelf] = [score, "storyrunner/" + key];
  }
  if (best) write(shelf, label);
}

/** This tab's own game, or else the latest. A game with a seed stays apart from the rest. @param {string} [seed] */
function gameToResume(seed) {
  const games = listed("/game/");
  const alike = games.filter(([, kept]) => kept.seed == seed);
  const own = attempt(() => sessionStorage[shelf + seed]);
  return alike.find(([id]) => id == own) ?? alike[0] ?? (seed ? undefined : games[0]);
}

/** @returns {Kept} */
const snapshot = () => ({ save: game.save(), time: Date.now(), moves: game.moves, place: game.turn.place ?? "" });

/** The game that was being played stays as it is, unless it had not begun. */
function leaveGame() {
  if (lastKept?.[1].moves) lastKept = undefined;
  gameId = "";
}

/** Whether another tab has gone on from where this one stands. */
const hasForked = () => !!lastKept && read(shelf + "/game/" + lastKept[0])?.time != lastKept[1].time;

/** Whether it is kept. @param {Kept} kept @param {Passage[]} passages */
function keepGame(kept, passages) {
  gameId ||= Math.random().toString(36).slice(2);
  if (!keep("/game/" + gameId, kept)) return false;
  if (lastKept?.[0] != gameId) {
    let count = 1;
    for (const [id, { save }] of listed("/game/")) {
      if (id == gameId) continue;
      // Its earlier copy goes, unless another tab has played on in that.
      const isDropped = save == kept.save || save == lastKept?.[1].save || ++count > KEPT_GAMES;
      if (isDropped) forget("/game/" + id);
      if (isDropped || count > KEPT_RECAPS) forget("/recap/" + id);
    }
    attempt(() => (sessionStorage[shelf + kept.seed] = gameId));
  }
  lastKept = [gameId, kept];
  keepRecap(passages);
  return true;
}

/** The saves in it may take half of its room. @param {Passage[]} passages */
function keepRecap(passages) {
  if (lastKept?.[0] != gameId) return;
  const latest = [];
  let size = 0;
  for (const { ...passage } of passages.slice(-RECAP_PASSAGES).reverse()) {
    if (size + (passage.save?.length ?? 0) > RECAP_CHARACTERS / 2) delete passage.save;
    size += JSON.stringify(passage).length;
    latest.unshift(passage);
    if (size > RECAP_CHARACTERS) break;
  }
  write(shelf + "/recap/" + gameId, { time: lastKept[1].time, passages: latest });
}

/** Those of this visit count even if they cannot be kept. */
const endingsFound = () => edition.endings([...endingsMet, ...keysUnder(shelf + "/ending/")]);
