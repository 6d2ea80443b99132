"""Saying why a command came to nothing, in words that give away nothing out of sight."""

from collections.abc import Iterable, Sequence

from storyrunner.core.moves import DIRECTIONS
from storyrunner.core.program import Thing
from storyrunner.core.steps import ANYTHING_ELSE, Command
from storyrunner.parser.commands import splits
from storyrunner.parser.exits import with_exits
from storyrunner.parser.grammar import plain_words
from storyrunner.parser.help import AFTER_THE_END, NO_WAY_ON, is_stuck
from storyrunner.parser.lexicon import (
    EVERYTHING,
    GROUND,
    KIN,
    NEEDS_NO_OBJECT,
    OWN_COMMANDS,
    PREPOSITIONS,
    PRONOUNS,
    SELF,
)
from storyrunner.parser.names import Fit
from storyrunner.parser.scope import Scope, ordinal
from storyrunner.parser.tokens import quote, words_of
from storyrunner.parser.verb_results import Answer, Question, Refusal, Why, is_settled, no, unclear
from storyrunner.parser.verbs import VERBS
from storyrunner.rendering.english import definite, subject
from storyrunner.rendering.menu import Entry, names_things
from storyrunner.support.words import closest, series, shorten

_SMALL_WORDS = frozenset(("of", "and", "one", "thing", "room", *PREPOSITIONS, *DIRECTIONS, *GROUND, *SELF, *PRONOUNS))
_QUOTES = '"“”'
_SENSES = ("examine", "look", "read", "search", "listen", "smell", "sniff", "touch", "feel")


def is_verb(scope: Scope, verb: str) -> bool:
    head = verb.split()[0] if verb else verb
    vocabulary = scope.vocabulary
    return any(verb in known or head in known for known in (VERBS, KIN, vocabulary.grammar.verbs, vocabulary.verbs))


def explain_failure(scope: Scope, cause: Answer | Command | None, text: str, menu: Sequence[Entry]) -> Answer:
    """`cause` is a verb's refusal, a command that nothing has a use for, or None for a line that is no command."""
    if not scope.wait:
        return unclear(AFTER_THE_END)
    if text.startswith("/"):
        return unclear(f"{quote(text)} is not one of your own commands: {series(OWN_COMMANDS, 'or')}.")
    if not menu and not scope.in_room and is_stuck(scope.situation):
        return unclear(NO_WAY_ON)
    if text.isdecimal():
        return unclear(f"There is no option {quote(text)}. {_how_to_choose(menu)}")
    if cause is not None:
        answer = _explain(scope, cause, menu) if isinstance(cause, Command) else cause
        if isinstance(answer, Refusal) and answer.why is Why.IMPOSSIBLE:
            answer = scope.try_command(ANYTHING_ELSE) or answer
        if scope.in_room or is_settled(answer):
            return answer
    elif not text:
        return unclear(_how_to_choose(menu))
    elif scope.in_room:
        return unclear(f"This story does not understand {quote(text)}. {_how_to_choose(menu)}")
    return unclear(_not_an_option(scope, text, menu))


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
        return no(f"You can't see {definite(scope.things[missing])} now.")
    return _not_here(scope, typed, missing)


def _missing(scope: Scope, typed: Command) -> list[int | str]:
    nouns = (typed.noun, typed.noun2)
    return [noun for noun in nouns if noun != "" and (not scope.sees(noun) or scope.means_another(noun))]


def _unknown_verb(scope: Scope, typed: Command, menu: Sequence[Entry]) -> Refusal:
    words = " ".join(str(part) for part in typed if part != "")
    if words and (things := [thing for thing in scope.named(words) if thing in scope.seen]):
        name = definite(scope.things[things[0]])
        return unclear(f'What do you want to do with {name}? Start with a verb, as in "examine {name}".')
    word = (typed.verb.split() or [""])[0]
    if label := _near_label(words, menu):
        return unclear(f"This story does not know {quote(words)}. Did you mean {label}?")
    shown = [offer.exit or "" for offer in scope.shown_exits()]
    in_view = sorted(command.verb for command in scope.claims if names_things(command, scope.seen))
    near = closest(word, [*shown, *VERBS, *in_view, *DIRECTIONS, *OWN_COMMANDS, "get", "pick", "unlock"])
    if near and words_of(near) == (word,):
        return unclear(f"Type {quote(near)} on its own.")
    advice = f"Did you mean {quote(near)}?" if near else 'Type "help" to see what it understands.'
    return unclear(f"This story does not know the verb {quote(word)}. {advice}")


def _no_such_way(scope: Scope, typed: Command) -> Refusal:
    situation = scope.situation
    if isinstance(typed.noun, int) or (typed.noun and scope.sees(typed.noun)):
        return no("That is right here.")
    words = typed.noun.split()
    if words and set(words) <= {*plain_words(situation.state.heading), *plain_words(situation.state.id)}:
        return no("You are there already.")
    shown = [offer.exit or "" for offer in scope.shown_exits()]
    if near := closest(typed.noun, [*shown, *DIRECTIONS]):
        return unclear(f"You can't go that way. Did you mean {quote(near)}?")
    refusal = no if all(_is_known(scope, word) for word in words) else unclear
    return refusal(with_exits(scope, "You can't get there from here."))


def _is_known(scope: Scope, word: str) -> bool:
    vocabulary = scope.vocabulary
    if word in _SMALL_WORDS or word in vocabulary.names.by_word or word in vocabulary.other_words:
        return True
    return ordinal(word) is not None


def _not_here(scope: Scope, typed: Command, phrase: str) -> Refusal:
    if phrase in PRONOUNS:
        meant = scope.memory.it if phrase in ("it", "them") else scope.memory.character
        if meant is None:
            return unclear(f"It is not clear what {quote(phrase)} means. Use a name.")
        return no(f"You can't see {definite(scope.things[meant])} now.")
    if phrase in EVERYTHING:
        return unclear(f"{quote(phrase)} works only with take, drop and put. Name one thing.")
    scenery, words = scope.scenery(), phrase.split()
    named = scope.vocabulary.names.among(phrase)
    unknown = [] if named else [word for word in words if word not in scenery and not _is_known(scope, word)]
    if unknown:
        visible = [word for thing in scope.in_sight for name in (thing.name, *thing.aliases) for word in words_of(name)]
        near = closest(unknown[0], visible)
        advice = f" Did you mean {quote(near)}?" if near else ""
        return unclear(f"This story does not know the word {quote(unknown[0])}.{advice}")
    if phrase in SELF or phrase in GROUND or phrase in DIRECTIONS:
        return _idle(typed)
    if "go" in KIN.get(typed.verb, ()) and not named and not scenery.issuperset(words):
        return no(with_exits(scope, "You can't get there from here."))
    if scope.in_room and scope.situation.dark:
        return no("It is too dark to see that.")
    if holder := _holder(scope, named):
        return no(f"{subject(holder, 'has')} that, out of your reach.")
    if scenery.issuperset(words):
        if typed.verb in ("open", "unlock") and scope.situation.state.exits:
            return no(with_exits(scope, "If that is a way out, just go that way."))
        # The tower in the text is not the tower key.
        if all(scope.vocabulary.names.fit(phrase, thing_id) is Fit.PART for thing_id in named):
            return _idle(typed)
    what = f"any {shorten(phrase, 40)}" if named or len(words) == 1 else "any such thing"
    return no(f"You can't see {what} here.")


def _idle(typed: Command) -> Refusal:
    is_sensing = typed.verb.partition(" ")[0] in _SENSES
    return no("You notice nothing more." if is_sensing else "Nothing would come of that just now.")


def _holder(scope: Scope, things: Iterable[int]) -> Thing | None:
    """The character in sight who holds one of them, as `examine` would tell."""
    holders = {thing.inside: thing for thing in scope.in_sight if thing.is_character}
    places = (scope.situation.values[scope.things[thing_id].where] for thing_id in things)
    return next((holders[place] for place in places if place in holders), None)


def _no_use(scope: Scope, typed: Command) -> Refusal | Question:
    """All that it names is in sight."""
    verb, noun, preposition, noun2 = typed
    # Written back, `turn on` would read `turn in`.
    doing = verb if " " not in verb else "do that to"
    verbs = (verb, *KIN.get(verb, ()))
    if noun == "" and not preposition:
        wanted = any(command.verb in verbs and isinstance(command.noun, int) for command in scope.claims)
        stands_alone = verb in NEEDS_NO_OBJECT or typed in scope.vocabulary.written
        if scope.in_room and (wanted or ((verb in VERBS or verb in KIN) and not stands_alone)):
            return Question(f"What do you want to {doing}?", typed)
        return no("Time passes only when you act.") if verb in ("wait", "z") else _idle(typed)
    things = [noun] if isinstance(noun, int) else scope.named(noun) if noun else []
    for command in sorted(scope.claims, key=str):
        if command.verb not in verbs or command.noun not in things or not scope.try_command(command):
            continue
        name = definite(scope.things[int(command.noun)])
        if command.noun in scope.seen and command.noun2 != "" and noun2 == "":
            question = f"What do you want to {doing} {name} {command.preposition}?"
            return Question(question, command._replace(noun2=""), second=True)
        if command.noun in scope.seen and command.noun2 == "" and preposition and " " not in verb:
            return no(f'Not like that. Try just "{verb} {name}".')
    if verb == "use":
        return no('Say how you want to use it, with a verb such as "open", "light" or "give".')
    return _idle(typed)


def _not_an_option(scope: Scope, line: str, menu: Sequence[Entry]) -> str:
    """For a state that is not a room, where there are no things or exits to speak of."""
    words = " ".join(words_of(line))
    if label := _near_label(words, menu):
        return f"That is not one of the options. Did you mean {label}?"
    # A command is no secret if the text has its words.
    shown = scope.scenery()
    spoken = [offer.typed for offer in (scope.wait.offers if scope.wait else ()) if scope.situation.is_shown(offer)]
    spoken = [typed for typed in spoken if typed and shown.issuperset(plain_words(typed))]
    if words and (near := closest(words, [*spoken, *OWN_COMMANDS])) and near != words:
        return f"That is not one of the options. Did you mean {quote(near)}?"
    return f"That is not one of the options. {_how_to_choose(menu)}"


def _how_to_choose(menu: Sequence[Entry]) -> str:
    if not menu:
        return 'Type what you want to do, in a word or two, or "help".'
    numbers = "1" if len(menu) == 1 else "1 or 2" if len(menu) == 2 else f"a number from 1 to {len(menu)}"
    return f'Type {numbers}, or "help".'


def _near_label(words: str, menu: Sequence[Entry]) -> str | None:
    """The option that these words misspell, or are part of."""
    labels = [" ".join(words_of(entry.label.text)) for entry in menu]
    wanted = set(plain_words(words))
    near = closest(words, labels)
    holding = [label for label in labels if wanted and all(closest(word, label.split()) for word in wanted)]
    if near is None and len(holding) != 1:
        return None
    number = labels.index(holding[0] if near is None else near)
    return f"{number + 1}, {quote(menu[number].label.text.strip(_QUOTES))}"
