// Lines and touches in, turns out.

const SLASH = /^[/／]/;

/** What the turn that is being made has come to. @type {Pick<Story.Turn, "change" | "fault" | "request">} */
let outcome;

/** @param {string} text */
function refuse(text) {
  shown.push(say(text, "refusal"));
  return false;
}

/** Whether the change could be made. @param {NonNullable<Story.Turn["change"]>} name @param {() => void} change */
function carryOut(name, change) {
  try {
    undoably(change, name == "move" && outcome.change == name);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    outcome.fault = { rule: error.rule, text: error.message };
    return refuse(error.message);
  }
  if (name != "move") forget();
  outcome.change = name;
  return true;
}

function forget() {
  game.memory = {};
  game.asked = undefined;
}

/** @param {Offer} offer @param {Value} [answer] */
const move = (offer, answer = "") =>
  carryOut("move", () => {
    game.clock.moves++;
    if (offer.ask) write(offer.ask, answer);
    run(offer.next);
  });

/** @param {Answer} answer */
function obey({ offer, reply, reason }) {
  shown.push(...(reason ? [reason] : (reply ?? [])));
  if (reason || !offer) return !reason;
  game.asked = offer.ask ? offer : undefined;
  return !!offer.ask || move(offer);
}

/** A button that has outlived its turn, as in a double tap, must not make a move that is gone. @param {Entry} entry */
function choose(entry) {
  if (entry.offer && entry.madeAfter != game.history.at(-1)) return refuse(message("line.not_an_option"));
  game.memory.question = undefined;
  return obey(entry);
}

/** The reader's own commands that need nothing from the page. @type {Record<string, () => boolean>} */
const OWN_COMMANDS = {
  undo() {
    if (!game.asked) {
      if (!story.allowsUndo) return refuse(message("game.no_undo"));
      if (!game.history.length) return refuse(message("game.nothing_to_undo"));
      while (stepBack());
      outcome.change = "undo";
    }
    forget();
    return OWN_COMMANDS.look();
  },
  restart: () => carryOut("restart", begin),
  look: () => obey({ reply: lookAround() }),
  menu() {
    game.listsEverything = !game.listsEverything;
    return true;
  },
};

/** @param {string} text */
function load(text) {
  const { slots, clock, notices, mends } = readSave(text);
  const isLoaded = carryOut("load", () => {
    shown.push(...notices.map((notice) => say(notice, "notice")));
    replaceGame(slots, clock);
    for (const mend of mends) if (!present().ending) run(mend.step);
    if (clock.described != present()) describeState();
    shown.push(...choiceInHand());
    // An edit may have made this a state that does not wait.
    run(story.back);
  });
  if (!isLoaded) refuseSave("faults", { fault: outcome.fault?.text ?? "" });
  if (isStuck()) shown.push(tell("save.no_move", {}, "notice"));
  return true;
}

/** @param {number} slot */
const isNumber = (slot) => typeof values[slot] != "string";

/** @param {number} slot */
function promptFor(slot, ending = "") {
  const { low, high } = boundsOf(slot);
  return message((isNumber(slot) ? "game.number" : "game.answer") + ending, { low: exact(low), high: exact(high) });
}

/** Nothing if it will not do. @param {string} line @param {number} slot */
function readAnswer(line, slot) {
  const words = cut(printable(split(line).join(" ")).normalize(), MAX_TEXT),
    { low, high } = boundsOf(slot);
  if (!isNumber(slot)) return words || undefined;
  // `1,500` is no whole number where the comma is the decimal mark.
  const mark = split(message("list.thousands")).join(" ") || " ";
  const digits = asciiDigits(words)
    .replace(/\.$/, "")
    .replace(/\D/gu, (sign) => (mark.includes(sign) ? "," : sign == "−" ? "-" : sign == "," ? "?" : sign));
  const number = /^[-+]?(\d{1,20}|\d{1,3}(,\d{3}){1,6})$/.test(digits)
    ? narrow(BigInt(digits.replaceAll(",", "")))
    : NaN;
  if (exact(low) <= number && number <= exact(high)) return number;
}

/** A page of the story, or one of the reader's own commands. Nothing if it is neither. @param {string} text */
function ownCommand(text) {
  const bare = text.replace(SLASH, ""),
    [word = "", ...rest] = split(bare),
    argument = rest.join(" ");
  const name = lookUp(story.lexicon.own, phraseOf(word));
  if (name && (!argument || name == "save" || name == "load")) {
    if (name == "hint" && !story.allowsHint) return refuse(message("game.no_hints"));
    if (name in OWN_COMMANDS) return OWN_COMMANDS[name]();
    outcome.request = /** @type {Story.Turn["request"]} */ ({ name, argument });
    return false;
  }
  const page = story.pages.find(({ names }) => names.includes(phraseOf(bare)));
  return page && obey({ reply: [say(page.title, "heading"), ...render(page.text)] });
}

/** The story's words win over the reader's own, which always work after a `/`. @param {string} text @returns {boolean} */
function playCommand(text, mayBeSeveral = true) {
  const { memory } = game,
    { question, last } = memory,
    entries = menuNow();
  memory.question = undefined;
  const own = SLASH.test(text) ? ownCommand(text) : undefined;
  if (own !== undefined) return own;
  const listed = /^\p{Nd}+$/u.test(text) && entries[+asciiDigits(text) - 1],
    labelled = listed || byLabel(text, entries);
  const pieces = mayBeSeveral ? commandsIn(text) : [text];
  let answer = labelled && (listed || !labelled.reason) ? labelled : question?.(text);
  answer ??= interpret(text.replace(SLASH, ""));
  // `Mr. Fox` is one name, but `north. east` is two commands.
  if (pieces.length > 1 && !labelled && (answer?.offer?.exit || wayOf(text))) answer = byExitWord(text);
  // A locked option's label may also be the command of one that is open.
  if (labelled && (!answer?.offer || answer.reason)) answer = labelled;
  if (!answer?.offer && !labelled) {
    if (pieces.length > 1 && (!answer || answer.isWeak))
      return pieces.every((piece) => playCommand(piece, false) && !game.asked) || !!game.asked;
    if (/^(again|g)$/.test(lookUp(story.lexicon.verbs ?? {}, phraseOf(text))?.[0] ?? fold(text)))
      return last ? playCommand(last, false) : refuse(message("line.nothing_to_repeat"));
    const done = ownCommand(text);
    if (done !== undefined) return done;
  }
  memory.last = listed ? listed.label.text : text;
  if (answer && !answer.isWeak) return obey(answer);
  const wait = waiting(),
    singles = sweep(text);
  if (!singles.length) return obey(explain(text, answer));
  for (const single of singles) {
    const each = waiting() == wait && !game.asked && !outcome.fault && single();
    // `take all` goes on past what is refused, and a list of names does not.
    if (each && !obey(each) && each.isNamed) return false;
  }
  return !outcome.fault && (!!game.asked || !!outcome.change);
}

/** Cut at each full stop, semicolon and `then`, and at an `and` or a comma that a command follows. @param {string} line */
const commandsIn = (line) =>
  line
    .replace(/[^\s,]+|,/g, (word, at) => {
      const role = word == "," ? "and" : lookUp(story.lexicon.roles, phraseOf(word)),
        rest = cut(line.slice(at + word.length), 60);
      const [next = ""] = typedWords(rest);
      return role == "then" ||
        (role == "and" && (lookUp(story.lexicon.roles, next) == "then" || wayOf(next) || verbsIn(typedWords(rest))[0]))
        ? ";"
        : word;
    })
    .split(/;|\.(?!\d)/)
    .map((piece) => piece.trim())
    .filter(Boolean);

/** @param {string} line */
function send(line) {
  const { asked } = game,
    text = line.trim();
  if (!asked?.ask) return playCommand(cut(text, 2000));
  const answer = text[0] == "/" ? undefined : readAnswer(line, asked.ask);
  if (answer === undefined) return ownCommand(text) ?? refuse(promptFor(asked.ask, "_or_undo"));
  game.asked = undefined;
  return move(asked, answer);
}

/** @param {Playthrough} playthrough */
function takeUp(playthrough) {
  ({ story, values } = game = playthrough);
  claims = null;
}

/** @param {Playthrough} playthrough @param {() => boolean} act @returns {Story.Turn} */
function turnOf(playthrough, act) {
  takeUp(playthrough);
  shown = [];
  outcome = { change: null, fault: null, request: null };
  const ok = act(),
    slot = game.asked?.ask,
    { id, heading = null, ending = null } = present();
  const asking = story.variables.find((variable) => variable.slot === slot);
  const prompt = slot ? promptFor(slot) : "";
  if (slot && (!shown.length || (ok && isNumber(slot)))) shown.push(say(prompt, "notice"));
  return Object.assign(new LazyTurn(playthrough), outcome, {
    state: id,
    place: heading,
    paragraphs: shown,
    ok,
    ending,
    choices: slot ? [] : menuNow(),
    status: statusLine(),
    asking: asking ? { variable: asking.name, isNumber: isNumber(asking.slot), prompt } : null,
  });
}

/** The parts of a turn that take as long as the story has variables or things. */
class LazyTurn {
  #playthrough;
  /** @param {Playthrough} playthrough */
  constructor(playthrough) {
    this.#playthrough = playthrough;
  }
  get isStuck() {
    takeUp(this.#playthrough);
    return isStuck();
  }
  get scene() {
    takeUp(this.#playthrough);
    return isWorld() && !present().ending && !game.asked && !values[MENU] ? sceneNow() : null;
  }
  get values() {
    takeUp(this.#playthrough);
    return Object.fromEntries(story.variables.map(({ name, slot }) => [name, values[slot]]));
  }
  get inventory() {
    takeUp(this.#playthrough);
    return contents(CARRIED).map((thing) => thing.id);
  }
}

const isWorld = () => story.things.length + Object.keys(story.places).length > 0;
