// Describing the present state, and in a room its things and exits.

function describe() {
  const state = present();
  const paragraphs = state.room ? describeRoom(state) : render(state.text);
  if (state.heading) paragraphs.unshift(say(state.heading, "heading"));
  // From menus nobody can ask for `inventory` or `examine`, so what the reader starts with is told once.
  if (values[HERE] == boundsOf(HERE).start && !story.isTyped && values[state.visits] == 1) {
    const things = contents(CARRIED).filter((thing) => boundsOf(thing.where).start == CARRIED);
    if (things.length) paragraphs.push(tell("things.carried", { things }), ...things.flatMap(details));
  }
  return paragraphs;
}

/** @param {State} state */
function describeRoom(state) {
  const dark = isDark(),
    paragraphs = render(dark ? state.darkText : state.text),
    ways = exitSentence();
  if (dark) {
    if (!paragraphs.length) paragraphs.push(tell("things.dark"));
  } else {
    const things = contents(state.room).sort((a, b) => +!b.isCharacter - +!a.isCharacter);
    if (things.length) paragraphs.push(listing("things.here", things));
    paragraphs.push(...sceneryDetails(inSight().filter((thing) => !isCarried(thing))));
  }
  return ways ? [...paragraphs, say(ways)] : paragraphs;
}

/** With what is in the open ones. @param {string} id @param {Thing[]} things */
const listing = (id, things) =>
  say(
    sentences(
      message(id, { things }),
      ...things.map((thing) => isOpen(thing) && contents(thing.inside).length > 0 && holding(thing)),
    ),
  );

/** What can be taken is described when it is. @param {Thing[]} things */
const sceneryDetails = (things) =>
  story.isTyped ? [] : things.filter((thing) => thing.moves.take === undefined).flatMap(details);

const shownExits = () => offersAt(present().offers).filter((offer) => offer.exit !== undefined && isShown(offer));

/** A room is named only once the player has been there. @param {Offer} offer */
const exitName = ({ open, signpost, exit = "" }) =>
  signpost && values[signpost[0]] && evaluate(open) ? signpost[1] : exit;

function exitSentence() {
  const exits = [...new Map(shownExits().map((offer) => [offer.exit, exitName(offer)])).values()];
  return exits.length ? message("exit.all", { exits }) : "";
}

/** For a container that has just been opened. @param {Thing} container */
function reveal(container) {
  const things = contents(container.inside);
  return [tell(things.length ? "things.revealed" : "things.none_revealed", { things }), ...sceneryDetails(things)];
}

/** @param {Thing} thing */
function holding(thing) {
  const things = contents(thing.inside),
    some = things.length > 0;
  const id = thing.opened ? (isOpen(thing) ? (some ? "inside" : "empty") : "closed") : some && "held";
  return id && message("things." + id, { thing, things });
}

/** @param {Thing} thing */
function examine(thing) {
  const paragraphs = render(thing.description);
  const told = sentences(holding(thing), !paragraphs.length && !!thing.read && message("things.readable", { thing }));
  if (told || !paragraphs.length) paragraphs.push(told ? say(told) : tell("things.nothing_special", { thing }));
  return paragraphs;
}

/** What `examine` and `read` would show, under the thing's name, unless an option has replaced them. @param {Thing} thing */
function details(thing) {
  const options = offersWith(present(), inSight()).filter((offer) => !offer.builtIn && isShown(offer));
  const paragraphs = Object.entries({ examine: thing.description, read: thing.read }).flatMap(([verb, text]) => {
    const [first, ...rest] = render(text),
      id = "details." + verb;
    if (!first || options.some((offer) => offer.commands?.includes(command(verb, thing.number)))) return [];
    if (first.verbatim) return [tell(id + "_below", { thing }), first, ...rest];
    // The text keeps its emphasis, so its place in the sentence is held by a character that is no text.
    const runs = message(id, { thing, text: "\uffff" })
      .split("\uffff")
      .flatMap((words, at) => [...(at ? first.runs : []), /** @type {Story.Run} */ ([words, 0])]);
    return [
      paragraphOf(
        runs.filter((run) => run[0]),
        "prose",
      ),
      ...rest,
    ];
  });
  const held = thing.isCharacter && holding(thing);
  return held ? [...paragraphs, say(held)] : paragraphs;
}

/** The state's text alone would not explain a nested menu. */
function choiceInHand() {
  const menu = story.menus[values[MENU] - 1],
    real = values;
  if (!menu) return [];
  const chosen = tell("game.chosen", { label: renderLine(menu.label).text || menu.typed }, "notice");
  // Its lists moved on when it was shown.
  if (menu.tally && real[menu.tally]) (values = [...real])[menu.tally]--;
  const result = render(menu.result);
  values = real;
  return [chosen, ...result];
}

const lookAround = () => [...describe(), ...choiceInHand()];
