// Matching a typed command against the present moves. This is the common part of the terminal's parser.

/** A refusal that is not the writer's. @param {string} id @param {Record<string, Hole>} [holes] @returns {Answer} */
const no = (id, holes, advice = "") => ({ reason: say(sentences(message(id, holes), advice), "refusal"), isWeak: true });

/**
 * Every typed move comes from here, which keeps play and the proof in step. An option that has one of the commands of
 * an exit or a built-in move replaces it.
 * @param {Offer} [offer] @returns {Answer | undefined}
 */
function attempt(offer) {
  if (offer?.builtIn && isShown(offer)) offer = offer.commands?.map(claimant).find((rival) => rival && !rival.builtIn) ?? offer;
  if (offer && (isMove(offer) || evaluate(offer.locked))) return { offer, reason: reasonFor(offer) };
}

/** By the option or exit that has a command. @param {string} key */
const claimed = (key) => attempt(claimant(key) ?? claimants(key).find(isShown));

/** @param {string} verb @param {Thing} thing @returns {Answer | undefined} */
function builtInVerb(verb, thing) {
  const made = waiting().room && attempt(story.offers[thing.moves[verb] ?? -1]), read = render(thing.read);
  if (made) return made;
  if (verb == "examine") return { reply: examine(thing) };
  if (verb == "read" && read.length) return { reply: read };
  if (verb == "take" && !isCarried(thing) && thing.fixed) return { reason: renderLine(thing.fixed, "refusal"), isWeak: true };
  const id = lookUp(
    {
      read: "things.unreadable",
      talk: "talk.silent",
      take: isCarried(thing) ? "take.carried" : thing.isCharacter ? "take.character" : "take.fixed",
      open: !thing.opened ? "open.no_container" : isOpen(thing) ? "open.already" : "open.locked",
      close: !thing.opened ? "close.no_container" : isOpen(thing) ? "close.no_need" : "close.already",
      drop: isCarried(thing) ? "drop.keep" : "drop.not_carried",
    },
    verb,
  );
  if (id) return no(id, { thing });
}

/** The things that some words can mean. `chest` is not the chest key while the chest is in sight. @param {string[]} words @param {Thing[]} seen */
function named(words, seen) {
  const phrase = words.join(" "), { roles, prepositions } = story.lexicon, role = lookUp(roles, phrase);
  if (role == "it" || role == "her") {
    const meant = seen.filter((thing) => thing.number == game.memory[role]);
    return meant.length || role == "it" ? meant : seen.filter((thing) => thing.isCharacter);
  }
  const found = story.things.filter(
    ({ words: [name, id, all] }) =>
      phrase == name || phrase == id || (words.some((word) => !lookUp(prepositions, word)) && words.every((word) => all.includes(word))),
  );
  const whole = found.filter(({ words: [name, id, , nouns] }) => phrase == name || phrase == id || words.some((word) => nouns.includes(word)));
  return whole.some((thing) => seen.includes(thing)) ? whole : found;
}

/** The likeliest meaning of a verb with the words after it. Only a tie is asked about. @param {string} verb @param {string[]} words */
function resolve(verb, words) {
  const seen = inSight();
  /** @param {string[]} noun @returns {(Thing | string)[]} */
  const meanings = (noun) => [...(noun.length ? named(noun, seen) : []), noun.join(" ")];
  /** @type {{ answer: Answer, rank: number, nouns: (Thing | string)[] }[]} */
  const readings = [];
  [...words, ""].forEach((preposition, at) => {
    if (preposition && !lookUp(story.lexicon.prepositions, preposition)) return;
    const phrases = [words.slice(0, at), words.slice(at + 1)], seconds = meanings(phrases[1]);
    for (const first of meanings(phrases[0])) {
      for (const second of seconds) {
        const nouns = [first, second], [a, b] = nouns.map((noun) => (typeof noun == "string" ? noun : noun.number));
        const isHidden = nouns.some((noun) => typeof noun != "string" && !seen.includes(noun));
        let answer = claimed(preposition ? command(verb, a, preposition, b) : a === "" ? verb : command(verb, a));
        if (!answer && !isHidden && typeof first != "string") {
          const other = typeof second == "string" ? null : second;
          // `take key from box` is `take key`, and `unlock box with key` is `open box` if that is its key.
          const isPlain = !preposition || (other && (verb == "open" ? first.key === b : verb == "take" && other.inside == values[first.where]));
          if (isPlain) answer = claimed(command(verb, a)) ?? builtInVerb(verb, first);
          else if (other && verb == "put" && preposition == "in" && waiting().room) answer = attempt(put(first, other));
        }
        // The writer's very words come first, then what can be done, then a whole name before a part of one.
        const inexact = nouns.map((noun, which) => (typeof noun == "string" ? noun && -20 : +(noun.words[0] != phrases[which].join(" "))));
        if (answer) readings.push({ answer, nouns, rank: +inexact[0] + +inexact[1] + (answer.isWeak ? 16 : 8 * +isHidden + 4 * +!!answer.reason) });
      }
    }
  });
  const [best] = readings.sort((a, b) => a.rank - b.rank), tied = readings.filter(({ rank }) => rank == best.rank);
  /** @param {typeof best} reading */
  function settle({ answer, nouns }) {
    for (const thing of [nouns[1], nouns[0]]) {
      if (typeof thing != "string" && seen.includes(thing)) {
        game.memory.it = thing.number;
        if (thing.isCharacter) game.memory.her = thing.number;
      }
    }
    return answer;
  }
  if (!best) return;
  for (const which of best.answer.reason || tied.every(({ answer }) => answer.offer && answer.offer == best.answer.offer) ? [] : [0, 1]) {
    const things = seen.filter((thing) => tied.some(({ nouns }) => nouns[which] == thing));
    if (things.some((thing) => thing.words[0] != things[0].words[0])) {
      game.memory.question = (line) => {
        const meant = named(plainWords(line), things).filter((thing) => things.includes(thing));
        return tied.filter(({ nouns }) => meant.length == 1 && nouns[which] == meant[0]).map(settle)[0];
      };
      return { ...no("ask.which", { things }), isWeak: false };
    }
  }
  return settle(best);
}

/** By a direction, or by part of an exit's word or of the place that it leads to. @param {string[]} words */
function go(words) {
  const { ways, nearWays } = story.lexicon, phrase = words.join(" "), way = lookUp(ways, phrase) ?? lookUp(nearWays, phrase);
  if (way) return claimed(command("go", way)) ?? claimed("any direction") ?? no("go.no_exit", { way: message("toward." + way) }, exitSentence());
  const fitting = (waiting().room && phrase ? shownExits() : []).filter(({ names }) =>
    names?.some((name) => words.every((word) => split(name).includes(word))),
  );
  const whole = fitting.filter(({ names }) => names?.includes(phrase)), exits = whole.length ? whole : fitting;
  if (exits.length) return exits[1] ? no("go.which", { exits: exits.map(exitName) }) : attempt(exits[0]);
}

/** The verbs that a command may have, and the words that are left. A particle may come last: `pick key up`. @param {string[]} words */
function verbOf(words) {
  const { verbs = {} } = story.lexicon;
  /** @type {[string[], string[]][]} */
  const cuts = words.slice(0, 6).map((_, at) => [words.slice(0, at + 1), words.slice(at + 1)]);
  if (words.length > 2) cuts.splice(1, 0, [[words[0], ...words.slice(-1)], words.slice(1, -1)]);
  for (const [phrase, rest] of cuts.reverse()) {
    const meanings = lookUp(verbs, phrase.join(" "));
    if (meanings) return { meanings, rest };
  }
}

/** What one command comes to, if anything here has a use for it. @param {string} text @returns {Answer | undefined} */
function interpret(text) {
  const words = plainWords(text), letters = foldTyped(text), typed = verbOf(words), phrase = wordsOf(text).join(" ");
  if (present().ending) return;
  const byExit = claimed(command("exit word", letters));
  if (byExit || lookUp(story.lexicon.ways, phrase)) return byExit ?? go([phrase]);
  let weak;
  for (const verb of typed?.meanings ?? [letters]) {
    const rest = typed?.rest ?? [], carried = contents(CARRIED);
    const answer =
      (verb == "go" && lookUp(story.lexicon.ways, rest.join(" ")) ? null : resolve(verb, rest)) ??
      (verb == "go"
        ? go(rest.length ? rest : words)
        : rest.length
          ? null
          : verb == "look"
            ? { reply: describe() }
            : verb == "score"
              ? { reply: [statusLine() ?? tell("line.no_score", {}, "notice")] }
              : verb == "inventory" && story.things.length > 0 && { reply: [listing(carried.length ? "things.carried" : "things.none_carried", carried)] });
    if (answer && !answer.isWeak) return answer;
    weak ||= answer;
  }
  return byLabel(text, waiting().room ? roomMenu() : [], [(label) => plainWords(label).join(" ")]) ?? (weak || go(words));
}

/**
 * The closest likeness wins, so that `Yes!` and `Yes?` can both be picked.
 * @param {string} line @param {Entry[]} entries @param {((text: string) => string)[]} likenesses
 */
function byLabel(line, entries, likenesses = [(text) => text.trim(), foldTyped, (text) => wordsOf(text).join(" ")]) {
  for (const likeness of likenesses) {
    const wanted = likeness(line), alike = entries.filter(({ label }) => wanted && likeness(label.text) == wanted);
    if (alike.length) return alike.find((entry) => !entry.reason) ?? alike[0];
  }
}

/** One command for each thing, if the text is `take all` or `drop all but the lamp`. @param {string} text */
function sweep(text) {
  const { meanings: [verb] = [], rest: [all = "", but = "", ...spared] = [] } = verbOf(plainWords(text)) ?? {};
  const { roles } = story.lexicon, seen = atHand(), kept = but ? named(spared, seen) : [];
  if (lookUp(roles, all) != "all" || (but && (lookUp(roles, but) != "but" || !spared.length || !kept.length))) return [];
  // What is in a bag comes along with the bag.
  const loose = seen.filter((thing) => !thing.isCharacter && (isCarried(thing) || thing.fixed === undefined));
  return loose
    .filter((thing) =>
      verb == "drop" ? isCarried(thing) && !thing.keep : verb == "take" && !isCarried(thing) && !loose.some((bag) => bag.inside == values[thing.where]),
    )
    .filter((thing) => !kept.includes(thing))
    .map((thing) => () => claimed(command(verb, thing.number)) ?? builtInVerb(verb, thing));
}

/** Why a command came to nothing, in words that give away nothing out of sight. @param {string} text @param {Answer} [cause] */
function explain(text, cause) {
  const count = menuNow().length, words = plainWords(text), typed = verbOf(words), seen = inSight();
  const advice = message("advice." + (["no_options", "one_option", "two_options"][count] ?? "many_options"), { count });
  if (present().ending || isStuck()) {
    return no(present().ending ? "help.story_over" : "help.stuck", {}, message(story.allowsUndo ? "help.ways_on" : "help.ways_on_for_good"));
  }
  if (!text) return { reason: say(advice, "refusal") };
  if (/^\d+$/.test(text)) return no("line.no_such_number", { typed: shorten(text, 40) }, advice);
  const texts = [...describe(), ...seen.flatMap(examine)].flatMap((paragraph) => plainWords(paragraph.text));
  const unknown = typed?.rest.find((word) => !texts.includes(word) && !story.lexicon.known.includes(word));
  // Only a command that is understood is `anything else`.
  const otherwise = (cause || (typed && !unknown)) && claimed("anything else");
  if (otherwise) return otherwise;
  if (!waiting().room) return no("line.not_an_option", {}, advice);
  if (cause) return cause;
  if (!typed) return no("line.unknown_verb", { typed: shorten(words[0] ?? text, 40) }, message("advice.help"));
  if (typed.meanings[0] == "go") return no("go.too_far", {}, exitSentence());
  if (unknown) return no("line.unknown_word", { typed: shorten(unknown, 40) });
  const things = typed.rest.length ? named(typed.rest, seen) : [];
  if (!things.length || things.some((thing) => seen.includes(thing))) return no("no_use.doing");
  const holder = seen.find((each) => each.isCharacter && things.some((thing) => values[thing.where] == each.inside));
  return isDark() ? no("unseen.dark") : holder ? no("unseen.held", { holder }) : no("unseen.any", { typed: shorten(typed.rest.join(" "), 40) });
}
