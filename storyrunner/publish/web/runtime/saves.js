// The terminal's own saves. docs/saves.md gives the format.

const FORMAT = 1;

class SaveError extends Error {}

/** JSON.stringify, but for whole numbers of any size. @param {any} value @returns {string} */
function toJson(value) {
  if (typeof value == "bigint") return `${value}`;
  if (!(value instanceof Map)) return JSON.stringify(value);
  return `{${[...value].flatMap(([name, each]) => (each === undefined ? [] : JSON.stringify(name) + ":" + toJson(each)))}}`;
}

/** @param {Mark} mark @param {boolean} spent */
const writeMark = ({ owner, id, label, prose, shape, within }, spent) => ({
  owner,
  id,
  label,
  prose,
  shape,
  within,
  spent,
});

/** From the state's own menu inwards. @param {number} number @returns {object[][] | undefined} */
function writeMenu(number) {
  const menu = story.menus[number - 1];
  if (!menu) return;
  const level = story.menus.filter((other) => other.state == menu.state && other.parent == menu.parent);
  return [...(writeMenu(menu.parent) ?? []), level.map((other) => writeMark(other.mark, other == menu))];
}

/** @param {number} place */
function writePlace(place) {
  const menu = place - 2 * story.states.length;
  const { id } = story.states[menu > 0 ? story.menus[menu - 1].state : (place - 1) >> 1];
  return { state: id, resume: menu > 0 || place % 2 > 0, menu: writeMenu(menu) };
}

/** @param {Thing} thing */
function writeThing(thing) {
  const place = story.places[values[thing.where]];
  return {
    carried: isCarried(thing) || undefined,
    ...(place && { [place[0]]: (place[0] == "room" ? story.states : story.things)[place[1]].id }),
    open: thing.opened && isOpen(thing),
  };
}

function writeSave() {
  const { seed, luck, moves } = game.clock,
    room = story.places[values[ROOM]];
  const owners = new Set(story.marks.filter((mark) => values[mark.slot]).map((mark) => `${mark.owner}`));
  const tallies = story.tallies.filter(([, slot]) => values[slot]);
  const save = {
    format: FORMAT,
    story: story.signature,
    state: present().id,
    remembered: STACK.map((slot) => values[slot])
      .filter(Boolean)
      .reverse()
      .map(writePlace),
    room: room ? story.states[room[1]].id : null,
    seen_dark: values[SEEN_DARK],
    seed: `${seed}`,
    luck: `${luck}`,
    moves: toWord(moves),
    values: new Map(story.variables.map(({ name, slot }) => [name, values[slot]])),
    visits: new Map(
      story.states.filter((state) => values[state.visits]).map((state) => [state.id, values[state.visits]]),
    ),
    things: new Map(story.things.map((thing) => [thing.id, writeThing(thing)])),
    once: story.marks.filter((mark) => owners.has(`${mark.owner}`)).map((mark) => writeMark(mark, values[mark.slot])),
    mends: story.mends.length ? story.mends.map((mend) => mend.id) : undefined,
    menu: writeMenu(values[MENU]),
    tallies: tallies.length ? new Map(tallies.map(([path, slot]) => [path, values[slot]])) : undefined,
  };
  return toJson(new Map(Object.entries(save))) + "\n";
}

/** @param {string} id @param {Record<string, Hole>} [holes] @returns {never} */
function refuseSave(id, holes) {
  throw new SaveError(message("save." + id, holes));
}

/** @param {string} text */
const code = (text) => "`" + shorten(text) + "`";

/**
 * Each string gets an `s` in front, and each whole number becomes a string with an `n`. So no number is rounded, 1.0
 * is not 1, keys keep their order, and none can be `__proto__`.
 * @param {string} text
 */
function parseSave(text) {
  if (text.length > 2 ** 26 || text.replace(/[^,[{]+/g, "").length > 5e6) refuseSave("too_large");
  try {
    JSON.parse((text = text.replace(/^\ufeff/, "")));
    return JSON.parse(
      text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[-\d][-+.\deE]*/g, (token) =>
        token[0] == '"' ? '"s' + token.slice(1) : /^-?\d{1,4300}$/.test(token) ? `"n${token}"` : token,
      ),
    );
  } catch {
    refuseSave("not_json");
  }
}

/** @param {any} value */
const untag = (value) => (typeof value != "string" ? value : value[0] == "s" ? value.slice(1) : BigInt(value.slice(1)));

/** @param {object} parent */
const keysOf = (parent) => Object.keys(parent).map((key) => key.slice(1));

/** @param {any} parent @param {string} name @param {Function} type @returns {any} */
function field(parent, name, type) {
  const value = untag(parent?.["s" + name]);
  return value?.constructor == type ? value : refuseSave("missing_field", { field: code(name) });
}

/** @type {typeof field} */
const optional = (parent, name, type) =>
  parent?.constructor == Object && parent["s" + name] == null ? null : field(parent, name, type);

/** A present id wins over another part's former one. @template {Named} T @param {T[]} parts */
function byAnyId(parts) {
  /** @type {Map<string, T>} */
  const found = new Map();
  for (const part of parts) part.was?.forEach((old) => found.set(old, part));
  for (const part of parts) found.set(part.id, part);
  return found;
}

/** @param {string} key */
const presentKey = (key) => lookUp(story.formerKeys, key) ?? key;

/** With no id, any of the title, the file's name and the states may have been edited, but not all. @param {any} saved @param {Map<string, State>} states */
function checkStory(saved, states) {
  const title = optional(saved, "title", String),
    sample = field(saved, "sample", Object),
    ids = keysOf(sample);
  const file = field(saved, "file", String),
    id = optional(saved, "id", String),
    own = story.signature;
  const unchanged = ids.filter((each) => sample["s" + each] == "n" + states.get(each)?.digest).length;
  const isNamesake = file == own.file,
    isKept = 2 * ids.filter((each) => states.has(each)).length > ids.length;
  const isSame =
    id && own.id
      ? id == own.id
      : title && own.title
        ? (title == own.title && (isNamesake || isKept || unchanged)) || 2 * unchanged > ids.length
        : (isNamesake && isKept) || 3 * unchanged >= ids.length;
  if (!isSame) refuseSave("other_story", { title: shorten(title || file) });
}

/** Throws SaveError, and changes nothing. @param {string} text */
function readSave(text) {
  const save = parseSave(text),
    version = field(save, "format", BigInt);
  /** @param {string} name */
  const wrong = (name) => refuseSave("wrong_field", { field: code(name) });
  if (version > FORMAT) refuseSave("newer");
  if (version < 1) wrong("format");
  const slots = startValues(),
    states = byAnyId(story.states),
    things = byAnyId(story.things);
  /** @type {Record<string, string[]>} */
  const changes = { dropped: [], reset: [] };
  let isMenuGone = false;

  /** @param {number} slot @param {any} value */
  function set(slot, value) {
    const { low, high } = boundsOf(slot);
    // Normalizing can make a text longer.
    if (typeof value == "string") value = cut(cut(value, MAX_TEXT).normalize(), MAX_TEXT);
    slots[slot] = typeof value == "bigint" ? clamp(narrow(value), exact(low), exact(high)) : value;
  }

  /** @param {any} place */
  function stateOf(place) {
    const id = field(place, "state", String);
    return story.states.indexOf(
      states.get(id) ?? refuseSave("state_gone", { state: code(id), was: code("was: " + id) }),
    );
  }

  /** @param {any} saved @param {number} slot @returns {Mark} */
  function readMark(saved, slot) {
    const owner = field(saved, "owner", Array).map(untag),
      [kind, id] = owner;
    if (owner.length != 2 || typeof kind != "string" || typeof id != "string") refuseSave("wrong_mark");
    const renamed =
      kind == "event"
        ? lookUp(story.renamedEvents, id)
        : (kind == "state" ? states : kind == "thing" ? things : null)?.get(id)?.id;
    const [label, prose, shape, within] = ["label", "prose", "shape", "within"].map((name) =>
      presentKey(field(saved, name, String)),
    );
    return { slot, owner: [kind, renamed ?? id], id: optional(saved, "id", String), label, prose, shape, within };
  }

  /** @param {number} state @param {any} place */
  function readMenu(state, place) {
    /** @type {any[][]} */
    const levels = optional(place, "menu", Array) ?? [];
    if (levels.length > 1000 || !levels.every(Array.isArray)) wrong("menu");
    const menu = followMenus(
      state,
      levels.map((level) => level.map((mark, at) => ({ ...readMark(mark, at), spent: field(mark, "spent", Boolean) }))),
    );
    isMenuGone ||= levels.length > 0 && !menu;
    return menu;
  }

  /** Nothing if the thing can no longer be there. @param {Thing} thing @param {any} entry */
  function placeOf(thing, entry) {
    const room = optional(entry, "room", String);
    if (room !== null) return states.get(room)?.room;
    const id = optional(entry, "holder", String),
      holder = things.get(id);
    if (id !== null) return !thing.isCharacter && (holder?.isCharacter || !thing.inside) ? holder?.inside : undefined;
    return optional(entry, "carried", Boolean) ? (thing.isCharacter ? undefined : CARRIED) : 0;
  }

  /** @param {string} name */
  function word(name) {
    const digits = field(save, name, String);
    return /^\d{1,20}$/.test(digits) ? toWord(BigInt(digits)) : wrong(name);
  }

  checkStory(field(save, "story", Object), states);
  slots[HERE] = stateOf(save);
  /** @type {any[]} */
  const stack = field(save, "remembered", Array);
  if (stack.length > STACK.length) refuseSave("too_deep");
  stack.reverse().forEach((place, at) => {
    const caller = stateOf(place),
      resumes = field(place, "resume", Boolean),
      menu = readMenu(caller, place);
    slots[STACK[at]] = menu ? 2 * story.states.length + menu : 2 * caller + 2 - resumes;
  });
  slots[MENU] = readMenu(slots[HERE], save);
  const room = states.get(optional(save, "room", String));
  slots[ROOM] = story.states[slots[HERE]].room ?? room?.room ?? 0;
  slots[SEEN_DARK] = field(save, "seen_dark", Boolean);

  const saved = field(save, "values", Object),
    unused = new Set(keysOf(saved));
  for (const { name, slot, was } of story.variables) {
    const found = [name, ...was].find((each) => "s" + each in saved);
    if (found === undefined) continue;
    unused.delete(found);
    const value = untag(saved["s" + found]),
      type = typeof value;
    if (type == "object" || type == "number") refuseSave("wrong_value", { name: code(found) });
    if (type == (typeof slots[slot]).replace("number", "bigint")) set(slot, value);
    else changes.reset.push(name);
  }
  changes.dropped = [...unused];

  const visits = field(save, "visits", Object);
  for (const id of keysOf(visits)) {
    const count = field(visits, id, BigInt),
      state = states.get(id);
    // Two states that have become one add their visits.
    if (!state) changes.dropped.push(id);
    else if (count > 0) set(state.visits, count + BigInt(slots[state.visits]));
  }

  const places = field(save, "things", Object);
  for (const id of keysOf(places)) {
    const thing = things.get(id),
      entry = places["s" + id];
    if (!thing) changes.dropped.push(id);
    else {
      const place = placeOf(thing, entry);
      if (place === undefined) changes.reset.push(thing.id);
      else slots[thing.where] = place;
      if (thing.opened) slots[thing.opened] = optional(entry, "open", Boolean) ?? slots[thing.opened];
    }
  }

  const marks = field(save, "once", Array);
  matchMarks(marks.map(readMark), story.marks).forEach(
    (slot, at) => (slots[slot] = field(marks[at], "spent", Boolean)),
  );
  const tallies = optional(save, "tallies", Object) ?? {};
  const counts = Object.fromEntries(keysOf(tallies).map((path) => ["s" + presentKey(path), tallies["s" + path]]));
  for (const [path, slot] of story.tallies) if ("s" + path in counts) set(slot, field(counts, path, BigInt));

  const notices = Object.entries(changes).flatMap(([id, names]) =>
    names.length
      ? message("save." + id, {
          names: names.slice(0, 13).map((name, at) => (at < 12 ? code(name) : message("save.more"))),
        })
      : [],
  );
  if (isMenuGone) notices.push(message("save.menu_gone"));
  const moves = BigInt(clamp(field(save, "moves", BigInt), 0, toWord(-1n)));
  /** @type {Clock} */
  const clock = { moves, seed: word("seed"), luck: word("luck") };
  const done = (optional(save, "mends", Array) ?? []).map(untag),
    mends = byAnyId(story.mends);
  const had = new Set(
    done.map((/** @type {unknown} */ id) => (typeof id == "string" ? mends.get(id) : wrong("mends"))),
  );
  return { slots, notices, clock, mends: story.mends.filter((mend) => !had.has(mend)) };
}
