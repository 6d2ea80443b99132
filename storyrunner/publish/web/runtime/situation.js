// The values of the game in hand, what the player can see, and which offers are moves.

const HERE = 0,
  MOVED = 1,
  ROOM = 2,
  SEEN_DARK = 3,
  STACK = [4, 5, 6, 7, 8, 9, 10, 11],
  MENU = 12;
const CARRIED = 1;

/** Each call from a page sets these first. @type {Playthrough} */
let game;
/** @type {Data} */
let story;
/** @type {any[]} */
let values;
/** The options and exits that are here, by command, until a slot is written. @type {Map<string, Offer[]> | null} */
let claims;

/** @type {Record<string, (a: any, b: any) => Value>} */
const OPERATIONS = {
  "==": (a, b) => a == b,
  "!=": (a, b) => a != b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "*": times,
  "/": divide,
  "%": (a, b) => b && plus(a, -times(b, divide(a, b))),
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  neg: (a) => -a,
  not: (a) => !a,
  fold,
};

/** A condition that is left out is false. @param {Expr} [expr] @returns {any} */
function evaluate(expr = 0) {
  const row = typeof expr == "number" ? story.expressions[expr] : expr,
    a = row[1],
    b = row[2];
  switch (row[0]) {
    case "const":
      return exact(a);
    case "slot":
      return values[a];
    case "if":
      return evaluate(evaluate(a) ? b : row[3]);
    case "and":
      return a.every(evaluate);
    case "or":
      return a.some(evaluate);
    case "+":
      return a.map(evaluate).reduce(plus);
    case "case":
      return evaluate(story.expressions[a][1][evaluate(b)] ?? row[3]);
    case "after": {
      const real = values[a];
      values[a] = evaluate(row[3]);
      const result = evaluate(b);
      values[a] = real;
      return result;
    }
    case "text":
      return cut(
        render(a, "value")
          .map((paragraph) => paragraph.text)
          .join("\n\n"),
        MAX_TEXT,
      );
  }
  return OPERATIONS[row[0]](evaluate(a), evaluate(b));
}

/** @param {number} slot */
const boundsOf = (slot) => story.ranges[story.slots[slot]];
const startValues = () => story.slots.map((row) => exact(story.ranges[row].start));
const present = () => story.states[values[HERE]];
/** @returns {Wait} */
const waiting = () => story.menus[values[MENU] - 1] ?? present();
const isDark = () => evaluate(story.dark);

/** What is directly in a place. @param {number} [place] */
const contents = (place) => story.things.filter((thing) => values[thing.where] == place);
/** @param {Thing} thing */
const isCarried = (thing) => values[thing.where] == CARRIED;
/** @param {Thing} thing @returns {boolean} */
const isOpen = (thing) => !!thing.opened && values[thing.opened];

function inSight() {
  const near = [...contents(CARRIED), ...(values[ROOM] && !isDark() ? contents(values[ROOM]) : [])];
  return [...near, ...near.filter(isOpen).flatMap((thing) => contents(thing.inside))].sort(
    (a, b) => a.number - b.number,
  );
}

/** @param {number[]} [rows] */
const offersAt = (rows = []) => rows.map((row) => story.offers[row]);

/** In menu order. @param {Wait} wait @param {Thing[]} things @param {Offer[]} moves */
const offersWith = (wait, things, moves = []) => [
  ...offersAt(wait.offers),
  ...things.flatMap((thing) => offersAt(thing.options)),
  ...moves,
  ...offersAt(story.options),
];

/** The things that offer their moves. */
const atHand = () => (waiting().room ? inSight() : []);

function allOffers() {
  const things = atHand();
  const moves = things.flatMap((thing) => [
    ...offersAt(/** @type {number[]} */ (Object.values(thing.moves))),
    ...things.flatMap((container) => put(thing, container) ?? []),
  ]);
  return offersWith(waiting(), things, moves);
}

/** A noun is a thing's number, or words that name no thing. @param {(string | number)[]} parts */
const command = (...parts) => parts.map((part) => (typeof part == "number" ? "\t" + part : part)).join("|");

/**
 * It is not stored, since there is one for each item and container. Both must be in sight.
 * @param {Thing} thing @param {Thing} container @returns {Offer | undefined}
 */
function put(thing, container) {
  if (thing.moves.drop === undefined || thing.inside || !isCarried(thing) || !isOpen(container)) return;
  const inside = /** @type {Expr} */ (["const", container.inside]),
    holes = { thing, container };
  return {
    open: ["not", ["after", thing.where, story.dark, inside]],
    next: [
      "assign",
      ["show", story.back, [message("done.put", holes)], "prose"],
      [
        [MOVED, +story.countsMoves],
        [thing.where, inside],
      ],
    ],
    commands: [command("put", thing.number, "in", container.number)],
    builtIn: true,
    about: [thing.number, container.number],
    usual: capital(message("command.put", holes)),
  };
}

/** The options and exits that have a command, in menu order. @param {string} key */
function claimants(key) {
  if (!claims) {
    claims = new Map();
    for (const offer of offersWith(waiting(), atHand())) {
      for (const each of offer.commands ?? []) addTo(claims, each, offer);
      // What is only typed for an offer takes no command from another.
      for (const each of offer.aliases ?? []) addTo(claims, "~" + each, offer);
    }
  }
  return claims.get(key) ?? [];
}

/** @template K, V @param {Map<K, V[]>} groups @param {K} key @param {V} member */
const addTo = (groups, key, member) => groups.get(key)?.push(member) ?? groups.set(key, [member]);

/** It is open, or locked with a reason. @param {Offer} offer @returns {boolean} */
const isShown = (offer) => evaluate(offer.open) || evaluate(offer.locked);

/** Whether other offers have taken its commands. @param {Offer} offer */
function isDisplaced({ commands, builtIn, rank = 0 }) {
  /** @param {string} key */
  const isTaken = (key) =>
    claimants(key).some((rival) =>
      rival.builtIn == builtIn ? Number(rival.rank) < rank && evaluate(rival.open) : builtIn && isShown(rival),
    ) ||
    (key == "any direction" &&
      Object.values(story.lexicon.ways).every((way) => claimants(command("go", way)).some(isShown)));
  return builtIn ? commands?.some(isTaken) : commands?.every(isTaken);
}

/** @param {Offer} offer @returns {boolean} */
const isMove = (offer) => evaluate(offer.open) && !isDisplaced(offer);

/** The option or exit that takes a command: the move if there is one, or else a locked one. @param {string} key */
function claimant(key) {
  for (const builtIn of [undefined, true]) {
    const rivals = claimants(key).filter((rival) => rival.builtIn == builtIn);
    const found =
      rivals.find((rival) => (builtIn ? isMove(rival) : evaluate(rival.open))) ??
      rivals.find((rival) => evaluate(rival.locked));
    if (found) return found;
  }
}

const isStuck = () => !present().ending && !allOffers().some(isMove);
