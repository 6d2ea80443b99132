// The numbered menu, the status line, and what can be touched.

/** @returns {Entry[]} */
function menuNow() {
  const wait = waiting();
  if (present().ending) return [];
  if (story.byMenu || (wait.room && (game.listsEverything || !story.isTyped))) return fullMenu();
  const labelled = offersWith(wait, atHand()).filter((offer) => offer.label);
  return wait.room ? fullMenu(labelled) : labelled.map((offer) => entryFor(offer)).filter((entry) => !!entry);
}

/** @param {Offer} offer */
const reasonFor = (offer) => (evaluate(offer.open) ? null : renderLine(offer.reason, "refusal"));

/** @param {Offer} offer @returns {Entry | undefined} */
function entryFor(offer, label = "") {
  if (!isShown(offer)) return;
  const reason = reasonFor(offer);
  // A locked option with a label of its own is shown even when another has its command.
  if ((!reason || offer.builtIn || !offer.label) && isDisplaced(offer)) return;
  return { offer, label: offer.label ? renderLine(offer.label) : say(label), reason, madeAfter: game.history.at(-1) };
}

function fullMenu(offers = allOffers()) {
  const seen = atHand().map((thing) => thing.number);
  // An option with no label of its own takes the label and the position of the move that it replaces.
  const standIns = offers.map(
    (offer) =>
      offer.builtIn &&
      isShown(offer) &&
      offer.commands?.map(claimant).find((rival) => rival && !rival.builtIn && !rival.label),
  );
  /** @type {Map<Offer | undefined, Entry>} */
  const entries = new Map();
  offers.forEach((offer, at) => {
    const { label, builtIn, listedWith, worded } = offer;
    // A command about things in sight is listed, so that no typing is needed. Any other stays a secret.
    const isListed = () =>
      listedWith?.[+evaluate(offer.open)].some((things) => things.every((thing) => seen.includes(thing)));
    if (!label && !builtIn && (standIns.includes(offer) || !isListed())) return;
    const words = label ? renderLine(label).text : worded && seen.includes(worded[0]) ? worded[1] : offer.usual;
    const entry = entryFor(standIns[at] || offer, words);
    if (entry && !entries.has(entry.offer)) entries.set(entry.offer, { ...entry, usual: offer });
  });
  return [...entries.values()];
}

function statusLine() {
  if (story.status !== null) {
    const line = renderLine(story.status);
    return line.text ? line : null;
  }
  if (story.health === null) return null;
  const most = exact(boundsOf(story.health).high);
  return tell(most < 1e6 ? "menu.health_of" : "menu.health", {
    name: story.healthName,
    health: clamp(values[story.health], 0, most),
    most,
  });
}

/** The full menu, sorted under the exits and the things that it is about. @returns {Story.Scene} */
function sceneNow() {
  const entries = waiting().room ? fullMenu() : [],
    listed = menuNow().map((entry) => entry.offer);
  /** @param {Thing} thing */
  function sight(thing) {
    /** @type {Entry[]} */
    const actions = entries.filter(({ usual }) => usual?.exit === undefined && usual?.about?.includes(thing.number));
    // These are no moves, but they tell the reader what typing would.
    const verbs = { open: thing.opened && !isOpen(thing), read: thing.read, examine: true };
    for (const [verb, applies] of Object.entries(verbs)) {
      const answer = applies && !claimant(command(verb, thing.number)) && builtInVerb(verb, thing);
      if (answer && !answer.offer)
        actions[answer.reply ? "unshift" : "push"]({
          reason: null,
          ...answer,
          label: say(capital(message("command." + verb, { thing }))),
        });
    }
    return { id: thing.id, name: thing.forms[""], actions };
  }
  // Outside a room, what was left in the last one is not to hand.
  const things = waiting().room ? inSight() : contents(CARRIED);
  return {
    exits: entries.flatMap((entry) =>
      entry.usual?.exit === undefined
        ? []
        : { ...entry, label: say(exitName(entry.usual)), listed: listed.includes(entry.offer) },
    ),
    here: things.filter((thing) => !isCarried(thing)).map(sight),
    carried: things.filter(isCarried).map(sight),
  };
}
