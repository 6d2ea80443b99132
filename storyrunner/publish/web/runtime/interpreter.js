// Running the core's steps, and taking them back.

const MAX_WITHOUT_WAITING = 100000;

/** The paragraphs of the turn that is being made. @type {Story.Paragraph[]} */
let shown = [];

class Fault extends Error {
  rule = "";
}

/** @param {number} slot @param {Value} value */
function write(slot, value) {
  if (value != values[slot]) {
    const { old } = game.history[game.history.length - 1];
    if (!old.has(slot)) old.set(slot, values[slot]);
    values[slot] = value;
    claims = null;
  }
}

/** Makes a change that can be undone. After an exception the game is as it was. @param {() => void} change */
function undoably(change, isJoined = false) {
  const count = shown.length;
  game.history.push({ clock: { ...game.clock }, old: new Map(), isJoined });
  try {
    change();
  } catch (error) {
    stepBack();
    shown.length = count;
    throw error;
  }
}

/** Whether there is more of the same line to take back. */
function stepBack() {
  const { clock, old, isJoined } = /** @type {Checkpoint} */ (game.history.pop());
  old.forEach((value, slot) => (values[slot] = value));
  game.clock = clock;
  claims = null;
  return isJoined;
}

function describeState() {
  const { chapter, room } = (game.clock.described = present());
  if (chapter && chapter != game.clock.chapter) shown.push(say((game.clock.chapter = chapter), "chapter"));
  shown.push(...describe());
  if (room) write(SEEN_DARK, isDark());
}

/** Throws Fault. @param {number | Step} next */
function run(next, isOpening = false) {
  const carried = story.isTyped ? null : contents(CARRIED);
  let effort = 0,
    health = 0;
  const spend = () => ++effort >= MAX_WITHOUT_WAITING && perform(story.overrun);

  /** @param {number} slot @param {any} value @returns {Value} */
  function fitted(slot, value) {
    if (typeof value == "string" || typeof value == "boolean") return value;
    const bounds = boundsOf(slot),
      fit = clamp(value, exact(bounds.low), exact(bounds.high));
    const overflow = fit != value && (value < fit ? bounds.below : bounds.above);
    if (overflow) perform(overflow);
    return fit;
  }

  /** Gives the next step. @param {Step} step @returns {number | Step} */
  function perform(step) {
    switch (step[0]) {
      case "assign": {
        const results = step[2].map(([slot, value]) => fitted(slot, evaluate(value)));
        step[2].forEach(([slot, , readsItself], at) => {
          // Health that the opening rolls afresh is where the reader starts, and no gain or loss.
          if (slot == story.health && (readsItself || !isOpening))
            health += Number(plus(/** @type {Whole} */ (results[at]), -values[slot]));
          write(slot, results[at]);
        });
        break;
      }
      case "branch":
        return step[evaluate(step[3]) ? 2 : 1];
      case "switch":
        return step[1][values[step[2]]];
      case "chance":
        return step[below(exact(step[4])) < exact(step[3]) ? 2 : 1];
      case "roll": {
        /** @type {Whole} */
        let sum = step[3];
        for (let die = 0; die < step[3]; die++) sum = plus(sum, below(exact(step[4])));
        write(step[2], sum);
        break;
      }
      case "pick": {
        const arms = step[2].filter((arm) => evaluate(arm[0]));
        let drawn = arms.length > 1 ? below(arms.map((arm) => exact(arm[1])).reduce(plus)) : 0;
        return arms.find((arm) => (drawn = plus(drawn, -exact(arm[1]))) < 0)?.[2] ?? step[1];
      }
      case "show": {
        const [, , text, kind, label, tally] = step,
          paragraphs = render(text, kind);
        if (tally) write(tally, values[tally] + 1);
        if (kind == "event" && (health || (label && paragraphs.length))) {
          paragraphs.push({ ...(paragraphs.pop() ?? paragraphOf([], kind)), label, health });
          health = 0;
        }
        shown.push(...paragraphs);
        break;
      }
      case "describe":
        if (step[2] === undefined) describeState();
        else shown.push(...reveal(story.things[step[2]]));
        break;
      case "try":
        spend();
        break;
      case "enter": {
        write(HERE, step[2]);
        const { visits } = present();
        if (!step[3]) {
          spend();
          write(visits, fitted(visits, values[visits] + 1));
        }
        break;
      }
      case "fail":
        throw Object.assign(new Fault(step[2]), { rule: step[1] });
    }
    return step[1];
  }

  while (next !== -1) next = perform(typeof next == "number" ? story.steps[next] : next);
  if (present().room && isDark() != values[SEEN_DARK]) describeState();
  // A reader who only picks from menus never types `examine` or `read`.
  if (carried && !present().ending)
    for (const thing of contents(CARRIED)) if (!carried.includes(thing)) shown.push(...details(thing));
}

/** @param {Value[]} others @param {Clock} clock */
function replaceGame(others, clock) {
  others.forEach((value, slot) => write(slot, value));
  game.clock = clock;
}

function begin() {
  const seed = toWord(BigInt(game.givenSeed ?? Math.floor(Math.random() * 2 ** 32)));
  replaceGame(startValues(), { seed, luck: seed, moves: 0n });
  if (story.title) shown.push(say(story.title, "title"));
  if (story.author) shown.push(tell("game.byline", { author: story.author }, "byline"));
  shown.push(...render(story.intro));
  run(story.start, true);
}
