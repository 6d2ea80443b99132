// Matching a typed command against the present moves. This is the common part of the terminal's parser.

/** A refusal that is not the writer's. @param {string} id @param {Record<string, Hole>} [holes] @returns {Answer} */
const no = (id, holes, advice = "") => ({
  reason: say(sentences(message(id, holes), advice), "refusal"),
  isWeak: true,
});

/**
 * Every typed move comes from here, which keeps play and the proof in step. An option that has one of the commands of
 * an exit or a built-in move replaces it.
 * @param {Offer} [offer] @returns {Answer | undefined}
 */
function attempt(offer) {
  if (offer?.builtIn && isShown(offer))
    offer = offer.commands?.map(claimant).find((rival) => rival && !rival.builtIn) ?? offer;
  if (offer && (isMove(offer) || evaluate(offer.locked))) return { offer, reason: reasonFor(offer) };
}

/** By the option or exit that has a command. @param {string} key */
function claimed(key) {
  const answers = [claimant(key), ...claimants(key), ...claimants("~" + key)].map(attempt);
  return answers[0] ?? answers.find((answer) => answer && !answer.reason) ?? answers.find(Boolean);
}

/** @param {string} verb @param {Thing} thing @returns {Answer | undefined} */
function builtInVerb(verb, thing) {
  const made = waiting().room && attempt(story.offers[thing.moves[verb] ?? -1]),
    read = render(thing.read);
  if (made) return made;
  if (verb == "examine") return { reply: examine(thing) };
  if (verb == "read" && read.length) return { reply: read };
  if (verb == "take" && !isCarried(thing) && thing.fixed)
    return { reason: renderLine(thing.fixed, "refusal"), isWeak: true };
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
  const phrase = words.join(" "),
    { roles, prepositions } = story.lexicon,
    role = lookUp(roles, phrase);
  if (role == "it" || role == "her") {
    const meant = seen.filter((thing) => thing.number == game.memory[role]);
    return meant.length || role == "it" ? meant : seen.filter((thing) => thing.isCharacter);
  }
  const found = story.things.filter(
    ({ words: [name, id, all] }) =>
      phrase == name ||
      phrase == id ||
      (words.some((word) => !lookUp(prepositions, word)) && words.every((word) => all.includes(word))),
  );
  const whole = found.filter(
    ({ words: [name, id, , nouns] }) => phrase == name || phrase == id || words.some((word) => nouns.includes(word)),
  );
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
    if (preposition && preposition != "of" && !lookUp(story.lexicon.prepositions, preposition)) return;
    const phrases = [words.slice(0, at), words.slice(at + 1)],
      seconds = meanings(phrases[1]);
    for (const first of meanings(phrases[0])) {
      for (const second of seconds) {
        const nouns = [first, second],
          [a, b] = nouns.map((noun) => (typeof noun == "string" ? noun : noun.number));
        const isHidden = nouns.some((noun) => typeof noun != "string" && !seen.includes(noun));
        let answer = claimed(preposition ? command(verb, a, preposition, b) : a === "" ? verb : command(verb, a));
        const isBuiltIn = !answer;
        if (isBuiltIn && !isHidden && typeof first != "string") {
          const other = typeof second == "string" ? null : second;
          // `take key from box` is `take key`, and `unlock box with key` is `open box` if that is its key.
          const isPlain =
            !preposition ||
            (verb == "open"
              ? first.key === b
              : verb == "talk"
                ? preposition == "about"
                : verb == "take" && (other?.inside || preposition == "from"));
          if (isPlain) answer = claimed(command(verb, a)) ?? builtInVerb(verb, first);
          else if (other && verb == "put" && preposition == "in" && waiting().room) answer = attempt(put(first, other));
        }
        // The writer's very words come first, then what can be done, then a whole name before a part of one.
        const inexact = nouns.map((noun, which) =>
          typeof noun == "string" ? noun && !isBuiltIn && -20 : +(noun.words[0] != phrases[which].join(" ")),
        );
        if (answer)
          readings.push({
            answer,
            nouns,
            rank: +inexact[0] + +inexact[1] + (answer.isWeak ? 16 : 8 * +isHidden + 4 * +!!answer.reason),
          });
      }
    }
  });
  const [best] = readings.sort((a, b) => a.rank - b.rank),
    tied = readings.filter(({ rank }) => rank == best.rank);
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
  for (const which of best.answer.reason ||
  tied.every(({ answer }) => answer.offer && answer.offer == best.answer.offer)
    ? []
    : [0, 1]) {
    const things = seen.filter((thing) => tied.some(({ nouns }) => nouns[which] == thing));
    if (things.some((thing) => thing.words[0] != things[0].words[0])) {
      game.memory.question = (line) => {
        const meant = named(typedWords(line), things).filter((thing) => things.includes(thing));
        return tied.filter(({ nouns }) => meant.length == 1 && nouns[which] == meant[0]).map(settle)[0];
      };
      return { ...no("ask.which", { things }), isWeak: false };
    }
  }
  return settle(best);
}

/** By a direction, or by part of an exit's word or of the place that it leads to. @param {string[]} words */
function go(words) {
  const { ways, nearWays } = story.lexicon,
    phrase = words.join(" "),
    way = lookUp(ways, phrase) ?? lookUp(nearWays, phrase);
  if (way)
    return (
      claimed(command("go", way)) ??
      claimed("any direction") ??
      no("go.no_exit", { way: message("toward." + way) }, exitSentence())
    );
  const fitting = (waiting().room && phrase ? shownExits() : []).filter(({ names }) =>
    names?.some((name) => words.every((word) => split(name).includes(word))),
  );
  const whole = fitting.filter(({ names }) => names?.includes(phrase)),
    exits = whole.length ? whole : fitting;
  if (exits.length) return exits[1] ? no("go.which", { exits: exits.map(exitName) }) : attempt(exits[0]);
}

/**
 * The ways to cut a verb from the other words, longest first. Its particle may come last, as in `pick key up`, and in
 * some languages so may the verb.
 * @param {string[]} words @returns {{ verb: string, rest: string[] }[]}
 */
function verbsIn(words, verbLast = story.lexicon.verbLast) {
  const { verbs = {} } = story.lexicon,
    last = words.slice(-1);
  const cuts = words.slice(0, 6).map((_, at) => [words.slice(0, at + 1), words.slice(at + 1)]);
  cuts.splice(1, 0, [[words[0], ...last], words.slice(1, -1)]);
  const found = cuts
    .reverse()
    .flatMap(([phrase, rest]) => lookUp(verbs, phrase.join(" "))?.map((verb) => ({ verb, rest })) ?? []);
  return verbLast ? [...found, ...verbsIn([...last, ...words.slice(0, -1)], false)] : found;
}

/** A built-in verb that takes no noun. @param {string} verb @returns {Answer | undefined} */
function bareVerb(verb) {
  const things = contents(CARRIED);
  if (verb == "look") return { reply: describe() };
  if (verb == "score") return { reply: [statusLine() ?? tell("line.no_score", {}, "notice")] };
  if (verb == "inventory" && story.things.length)
    return { reply: [listing(things.length ? "things.carried" : "things.none_carried", things)] };
}

/** @param {string} text */
const wayOf = (text) => lookUp(story.lexicon.ways, tokensOf(text).join(" "));

/** @param {string} text */
const byExitWord = (text) => claimed(command("exit word", spelling(text)));

/** What one command comes to, if anything here has a use for it. @param {string} text @returns {Answer | undefined} */
function interpret(text) {
  if (present().ending) return;
  const words = typedWords(text),
    way = wayOf(text),
    byExit = byExitWord(text);
  if (byExit || way) return byExit ?? go([way ?? ""]);
  let weak;
  for (const { verb, rest } of verbsIn(words)) {
    const answer =
      resolve(verb, rest) ?? (verb == "go" ? go(rest.length ? rest : words) : rest.length ? undefined : bareVerb(verb));
    if (answer && !answer.isWeak) return answer;
    weak ??= answer;
    // `give the dog the bone`, and in German the other way round.
    for (let at = 1; at < rest.length && rest.length < 7; at++) {
      const first = rest.slice(0, at),
        second = rest.slice(at);
      const given = resolve(verb, [...second, "to", ...first]) ?? resolve(verb, [...first, "to", ...second]);
      if (given?.offer) return given;
    }
  }
  const exactly = claimed(words.length ? "=" + words.join(" ") : spelling(text));
  return exactly ?? byLabel(text, waiting().room ? fullMenu() : [], [phraseOf]) ?? weak ?? go(words);
}

/**
 * The closest likeness wins, so that `Yes!` and `Yes?` can both be picked.
 * @param {string} line @param {Entry[]} entries @param {((text: string) => string)[]} likenesses
 */
function byLabel(line, entries, likenesses = [(text) => text.trim(), foldTyped, (text) => tokensOf(text).join(" ")]) {
  for (const likeness of likenesses) {
    const wanted = likeness(line),
      alike = entries.filter(({ label }) => wanted && likeness(label.text) == wanted);
    if (alike.length) return alike.find((entry) => !entry.reason) ?? alike[0];
  }
}

/**
 * One command for each thing of `take lamp and key`, `take all` or `drop all but the lamp`.
 * @param {string} text @returns {(() => (Answer & { isNamed?: boolean }) | undefined)[]}
 */
function sweep(text) {
  const [{ verb = "", rest = [] } = {}] = verbsIn(typedWords(text)),
    [all = "", but = "", ...spared] = rest;
  if (!waiting().room || (verb != "take" && verb != "drop")) return [];
  const { roles } = story.lexicon,
    seen = atHand(),
    kept = but ? named(spared, seen) : [];
  if (lookUp(roles, all) != "all") {
    const [listed] = verbsIn(typedWords(text.replaceAll(",", " and "))),
      names = (listed?.rest ?? []).map((word) => (lookUp(roles, word) == "and" ? "," : word));
    const nouns = names.join(" ").split(",").filter((noun) => noun.trim());
    /** @param {string} noun */
    const single = (noun) => () => {
      const answer = resolve(verb, split(noun));
      return { ...(answer && !answer.isWeak ? answer : explain(verb + " " + noun, answer)), isNamed: true };
    };
    return nouns[1] ? nouns.map(single) : [];
  }
  if (but && (lookUp(roles, but) != "but" || !spared.length || !kept.length)) return [];
  // What is in a bag comes along with the bag.
  const loose = seen.filter((thing) => !thing.isCharacter && (isCarried(thing) || thing.fixed === undefined));
  const singles = loose
    .filter((thing) =>
      verb == "drop"
        ? isCarried(thing) && !thing.keep
        : !isCarried(thing) && !loose.some((bag) => bag.inside == values[thing.where]),
    )
    .filter((thing) => !kept.includes(thing))
    .map((thing) => () => claimed(command(verb, thing.number)) ?? builtInVerb(verb, thing));
  return singles[0] ? singles : [() => no(verb == "take" && isDark() ? "take.all_in_the_dark" : verb + ".nothing")];
}

/** Why a command came to nothing, in words that give away nothing out of sight. @param {string} text @param {Answer} [cause] */
function explain(text, cause) {
  const count = menuNow().length,
    words = typedWords(text),
    [typed] = verbsIn(words),
    seen = inSight();
  const advice = message("advice." + (["no_options", "one_option", "two_options"][count] ?? "many_options"), { count });
  if (present().ending || isStuck()) {
    return no(
      present().ending ? "help.story_over" : "help.stuck",
      {},
      message(story.allowsUndo ? "help.ways_on" : "help.ways_on_for_good"),
    );
  }
  if (!text) return { reason: say(advice, "refusal") };
  if (/^\d+$/.test(text)) return no("line.no_such_number", { typed: shorten(text, 40) }, advice);
  const texts = [...describe(), ...seen.flatMap(examine)].flatMap((paragraph) => typedWords(paragraph.text));
  const unknown = typed?.rest.find((word) => !texts.includes(word) && !story.lexicon.known.includes(word));
  // Only a command that is understood is `anything else`.
  const otherwise = (cause || (typed && !unknown)) && claimed("anything else");
  if (otherwise) return otherwise;
  if (!waiting().room) return no("line.not_an_option", {}, advice);
  if (cause) return cause;
  // The parser's words may be English, or have lost their accents.
  const asTyped = (/** @type {string} */ phrase) => ({
    typed: shorten(
      split(text)
        .filter((word) => split(phrase).includes(typedWords(word).at(-1) ?? ""))
        .join(" ") || text,
      40,
    ),
  });
  if (!typed) {
    const thing = named(words, seen).find((each) => seen.includes(each));
    return thing ? no("line.no_verb", { thing }) : no("line.unknown_verb", asTyped(words[0] ?? ""), message("advice.help"));
  }
  if (typed.verb == "use" || typed.verb == "wait") return no(typed.verb == "use" ? "no_use.use" : "no_use.waiting");
  if (typed.verb == "go") return no("go.too_far", {}, exitSentence());
  if (unknown) return no("line.unknown_word", asTyped(unknown));
  if (!typed.rest.length && story.messages["command." + typed.verb]) {
    game.memory.question = (line) => resolve(typed.verb, typedWords(line));
    return no("ask.object_of_that");
  }
  const things = typed.rest.length ? named(typed.rest, seen) : [];
  if (!things.length || things.some((thing) => seen.includes(thing))) return no("no_use.doing");
  const holder = seen.find((each) => each.isCharacter && things.some((thing) => values[thing.where] == each.inside));
  return isDark()
    ? no("unseen.dark")
    : holder
      ? no("unseen.held", { holder })
      : no("unseen.any", asTyped(typed.rest.join(" ")));
}
