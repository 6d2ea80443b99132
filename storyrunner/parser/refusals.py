"""Saying why a command came to nothing, in words that give away nothing out of sight."""

from collections.abc import Iterable, Sequence

from storyrunner.core.moves import DIRECTIONS
from storyrunner.core.program import Thing
from storyrunner.core.steps import ANYTHING_ELSE, Command
from storyrunner.parser.glossary import MEANINGS
from storyrunner.parser.grammar import plain_words
from storyrunner.parser.help import is_stuck, own_commands, ways_on
from storyrunner.parser.lexicon import (
    EVERYTHING,
    GROUND,
    KIN,
    NEEDS_NO_OBJECT,
    PREPOSITIONS,
    PRONOUNS,
    SELF,
)
from storyrunner.parser.names import Fit, names_of
from storyrunner.parser.outcomes import Answer, Question, Refusal, Why, is_settled
from storyrunner.parser.scope import Scope, ordinal
from storyrunner.parser.tokens import excerpt, words_of
from storyrunner.parser.verbs import VERBS
from storyrunner.parser.vocabulary import splits
from storyrunner.rendering.describe import exit_word, exits
from storyrunner.rendering.menu import Entry, names_things
from storyrunner.rendering.paragraphs import say
from storyrunner.support.words import closest, shorten

SMALL_WORDS = frozenset(("of", "and", "one", "thing", "room", *PREPOSITIONS, *DIRECTIONS, *GROUND, *SELF, *PRONOUNS))
_QUOTES = '"“”'
_SENSES = ("examine", "look", "read", "search", "listen", "smell", "sniff", "touch", "feel")


def is_verb(scope: Scope, verb: str) -> bool:
    head = verb.split()[0] if verb else verb
    vocabulary = scope.vocabulary
    tables = VERBS, KIN, vocabulary.grammar.verbs, vocabulary.verbs, vocabulary.inflections
    return any(verb in known or head in known for known in tables)


def explain_failure(scope: Scope, cause: Answer | Command | None, text: str, menu: Sequence[Entry]) -> Answer:
    """`cause` is a verb's refusal, a command that nothing has a use for, or None for a line that is no command."""
    if not scope.wait:
        return scope.unclear("help.story_over", ways_on(scope.situation))
    if text.startswith("/"):
        return scope.unclear("line.not_your_command", typed=excerpt(text), commands=_always(scope))
    if not menu and not scope.in_room and is_stuck(scope.situation):
        return scope.unclear("help.stuck", ways_on(scope.situation))
    if text.isdecimal():
        return scope.unclear("line.no_such_number", _how_to_choose(scope, menu), typed=excerpt(text))
    if cause is not None:
        answer = _explain(scope, cause, menu) if isinstance(cause, Command) else cause
        if isinstance(answer, Refusal) and answer.why is Why.IMPOSSIBLE:
            answer = scope.try_command(ANYTHING_ELSE) or answer
        if scope.in_room or is_settled(answer):
            return answer
    elif not text:
        return Refusal(say(_how_to_choose(scope, menu), "refusal"), Why.UNCLEAR)
    elif scope.in_room:
        return scope.unclear("line.not_understood", _how_to_choose(scope, menu), typed=excerpt(text))
    return scope.unclear("line.not_an_option", _near_option(scope, text, menu))


def _always(scope: Scope) -> list[str]:
    """What can be typed at any time."""
    program = scope.situation.program
    return [*own_commands(scope.situation), *(page.title if program.written_in else page.id for page in program.pages)]


def _explain(scope: Scope, typed: Command, menu: Sequence[Entry]) -> Refusal | Question:
    if not is_verb(scope, typed.verb):
        return _unknown_verb(scope, typed, menu)
    if typed.verb == "go":
        return _no_such_way(scope, typed)
    for split in splits(typed):
        if not _missing(scope, split):
            return _no_use(scope, split)
    missing = _missing(scope, typed)[0]
    if isinstance(missing, int):
        return scope.no("unseen.out_of_sight", thing=scope.things[missing])
    return _not_here(scope, typed, missing)


def _missing(scope: Scope, typed: Command) -> list[int | str]:
    nouns = (typed.noun, typed.noun2)
    return [noun for noun in nouns if noun != "" and (not scope.sees(noun) or scope.means_another(noun))]


def _unknown_verb(scope: Scope, typed: Command, menu: Sequence[Entry]) -> Refusal:
    words = " ".join(str(part) for part in typed if part != "")
    if words and (things := [thing for thing in scope.named(words) if thing in scope.seen]):
        return scope.unclear("line.no_verb", thing=scope.things[things[0]])
    word, words = scope.as_typed((typed.verb.split() or [""])[0]), scope.as_typed(words)
    if label := _near_label(scope, words, menu):
        return scope.unclear("line.unknown_words", label, typed=excerpt(words))
    in_view = sorted(command.verb for command in scope.claims if names_things(command, scope.seen))
    verbs = [
        *_spellings(scope, *VERBS, *in_view, *DIRECTIONS),
        *_always(scope),
        *_spellings(scope, "get", "pick", "unlock"),
    ]
    near = closest(word, [*_exit_words(scope), *verbs])
    if near and words_of(near) == words_of(word):
        return scope.unclear("line.stands_alone", word=excerpt(near))
    return scope.unclear(
        "line.unknown_verb", _did_you_mean(scope, near) or scope.message("advice.help"), typed=excerpt(word)
    )


def _no_such_way(scope: Scope, typed: Command) -> Refusal:
    situation = scope.situation
    if isinstance(typed.noun, int) or scope.sees(typed.noun):
        return scope.no("go.right_here")
    words = typed.noun.split()
    if words and set(words) <= {
        *scope.vocabulary.plain(situation.state.heading),
        *scope.vocabulary.plain(situation.state.id),
    }:
        return scope.no("go.already")
    if near := closest(scope.as_typed(typed.noun), [*_exit_words(scope), *_spellings(scope, *DIRECTIONS)]):
        return scope.unclear("go.misspelt", _did_you_mean(scope, near))
    refusal = scope.no if all(is_known(scope, word) for word in words) else scope.unclear
    return refusal("go.too_far", exits(situation))


def _exit_words(scope: Scope) -> list[str]:
    return [exit_word(scope.situation.program, offer) for offer in scope.shown_exits()]


def _spellings(scope: Scope, *meanings: str) -> list[str]:
    """A language that has its own words is never advised an English one."""
    glossary = scope.vocabulary.glossary
    known = (each for each in meanings if each in glossary.spellings or not (glossary.is_shipped and each in MEANINGS))
    return [word for meaning in known for word in glossary.spellings.get(meaning, (meaning,))]


def is_known(scope: Scope, word: str) -> bool:
    vocabulary = scope.vocabulary
    if word in SMALL_WORDS or word in vocabulary.names.by_word or word in vocabulary.other_words:
        return True
    return ordinal(word) is not None or bool(vocabulary.names.each_of(word) or vocabulary.names.owned(word))


def _not_here(scope: Scope, typed: Command, phrase: str) -> Refusal:
    if phrase == "them" and scope.memory.them and not scope.several(phrase):
        return scope.no("unseen.them")
    if scope.several(phrase):
        return scope.unclear("unseen.one_at_a_time")
    if phrase in PRONOUNS:
        if (meant := scope.memory.meant_by(phrase)) is None:
            return scope.unclear("unseen.pronoun", typed=scope.as_typed(phrase))
        return scope.no("unseen.out_of_sight", thing=scope.things[meant])
    if phrase in EVERYTHING:
        return scope.unclear("unseen.everything", typed=scope.as_typed(phrase))
    scenery, words = scope.scenery(), phrase.split()
    named = scope.vocabulary.names.among(phrase)
    unknown = [] if named else [word for word in words if word not in scenery and not is_known(scope, word)]
    if unknown:
        glossary, names = scope.vocabulary.glossary, [name for thing in scope.in_sight for name in names_of(thing)]
        near = closest(unknown[0], (word for name in names for word in glossary.tokens(name)))
        advice = _did_you_mean(scope, near and scope.vocabulary.grammar.spell(near, *names))
        return scope.unclear("line.unknown_word", advice, typed=excerpt(scope.as_typed(unknown[0])))
    if phrase in SELF or phrase in GROUND or phrase in DIRECTIONS:
        return _idle(scope, typed)
    if "go" in KIN.get(typed.verb, ()) and not named and not scenery.issuperset(words):
        return scope.no("go.too_far", exits(scope.situation))
    if scope.in_room and scope.situation.dark:
        return scope.no("unseen.dark")
    if holder := _holder(scope, named):
        return scope.no("unseen.held", holder=holder)
    if scenery.issuperset(words):
        if typed.verb in ("open", "unlock") and scope.situation.state.exits:
            return scope.no("open.way_out", exits(scope.situation))
        # The tower in the text is not the tower key.
        if all(scope.vocabulary.names.fit(phrase, number) is Fit.PART for number in named):
            return _idle(scope, typed)
    return scope.no(
        "unseen.any" if named or len(words) == 1 else "unseen.any_such", typed=shorten(scope.as_typed(phrase), 40)
    )


def _idle(scope: Scope, typed: Command) -> Refusal:
    is_sensing = typed.verb.partition(" ")[0] in _SENSES
    return scope.no("no_use.sensing" if is_sensing else "no_use.doing")


def _holder(scope: Scope, things: Iterable[int]) -> Thing | None:
    """The character in sight who holds one of them, as `examine` would tell."""
    holders = {thing.inside: thing for thing in scope.in_sight if thing.is_character}
    places = (scope.situation.values[scope.things[number].where] for number in things)
    return next((holders[place] for place in places if place in holders), None)


def _no_use(scope: Scope, typed: Command) -> Refusal | Question:
    """All that it names is in sight."""
    verb, noun, preposition, noun2 = typed
    verb = scope.vocabulary.inflections.get(verb, verb)
    # Written back, `turn on` would read `turn in`.
    is_one_word = " " not in verb or verb in scope.vocabulary.glossary.spellings
    # A sentence needs the form that the story or the language lists first, and not the one that was typed.
    shown = scope.vocabulary.grammar.spell(verb, *(() if verb in MEANINGS else (scope.memory.line,)))
    verbs = (verb, *KIN.get(verb, ()))
    if noun == "" and not preposition:
        wanted = any(command.verb in verbs and isinstance(command.noun, int) for command in scope.claims)
        stands_alone = verb in NEEDS_NO_OBJECT or typed in scope.vocabulary.written
        if scope.in_room and (wanted or ((verb in VERBS or verb in KIN) and not stands_alone)):
            return Question(scope.message("ask.object" if is_one_word else "ask.object_of_that", verb=shown), typed)
        return scope.no("no_use.waiting") if verb in ("wait", "z") else _idle(scope, typed)
    things = scope.named(noun)
    for command in sorted(scope.claims, key=str):
        if command.verb not in verbs or command.noun not in things or not scope.try_command(command):
            continue
        if command.noun not in scope.seen:
            continue
        thing = scope.things[int(command.noun)]
        if command.noun2 != "" and noun2 == "":
            id = "ask.second" if is_one_word else "ask.second_of_that"
            question = scope.message(
                id, verb=shown, thing=thing, preposition=scope.vocabulary.grammar.spell(command.preposition)
            )
            return Question(question, command._replace(noun2=""), second=True)
        if command.noun2 == "" and preposition and is_one_word:
            return scope.no("no_use.too_much", verb=shown, thing=thing)
    return scope.no("no_use.use") if verb == "use" else _idle(scope, typed)


def _near_option(scope: Scope, line: str, menu: Sequence[Entry]) -> str:
    """For a state that is not a room, where there are no things or exits to speak of."""
    words = " ".join(words_of(line))
    if label := _near_label(scope, words, menu):
        return label
    # A command is no secret if the text has its words.
    shown = scope.scenery()
    spoken = [
        offer.typed_in(scope.situation.catalogue)
        for offer in filter(scope.situation.is_shown, scope.wait.offers if scope.wait else ())
    ]
    spoken = [typed for typed in spoken if typed and shown.issuperset(scope.vocabulary.plain(typed))]
    near = closest(words, [*spoken, *_always(scope)])
    return _did_you_mean(scope, near) if words and near and near != words else _how_to_choose(scope, menu)


def _how_to_choose(scope: Scope, menu: Sequence[Entry]) -> str:
    few = {0: "advice.no_options", 1: "advice.one_option", 2: "advice.two_options"}
    return scope.message(few.get(len(menu), "advice.many_options"), count=len(menu))


def _did_you_mean(scope: Scope, word: str | None) -> str:
    return scope.message("advice.word", word=excerpt(word)) if word else ""


def _near_label(scope: Scope, words: str, menu: Sequence[Entry]) -> str | None:
    """Asks about the option that these words misspell, or are part of."""
    labels = [" ".join(words_of(entry.label.text)) for entry in menu]
    wanted = set(plain_words(words))
    near = closest(words, labels)
    holding = [label for label in labels if wanted and all(closest(word, label.split()) for word in wanted)]
    if near is None and len(holding) != 1:
        return None
    number = labels.index(holding[0] if near is None else near)
    return scope.message("advice.option", number=number + 1, label=excerpt(menu[number].label.text.strip(_QUOTES)))
