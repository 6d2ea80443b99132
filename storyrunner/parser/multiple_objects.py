"""Commands about several things: `take both keys`, `drop all but the lamp`, `put the key and the coin in the box`."""

import re
from collections.abc import Callable, Iterator

from storyrunner.core.program import CARRIED, Thing
from storyrunner.core.steps import Command
from storyrunner.parser.grammar import plain_words
from storyrunner.parser.lexicon import EVERYTHING, OWN_COMMANDS
from storyrunner.parser.outcomes import Answer, Move, Refusal, Reply, no
from storyrunner.parser.refusals import explain_failure, is_verb
from storyrunner.parser.resolution import read
from storyrunner.parser.scope import Scope

_ALL = re.compile(
    rf"(?:{'|'.join(EVERYTHING)})(?: (?!but |except )(?:of )?(?P<kind>.+?))?(?: (?:but|except) (?P<spared>.+))?"
)
_AND = re.compile(r"(?<!\S)and(?!\S)", re.IGNORECASE)


def clauses(scope: Scope, text: str) -> list[str]:
    """`take the lamp and go north` is two commands, and `take the lamp and the key` is one."""
    first, *others = _AND.split(text)
    groups = [[first]]
    for part in others:
        command = scope.vocabulary.read(part)
        has_verb = command and (is_verb(scope, command.verb) or command.verb.removeprefix("/") in OWN_COMMANDS)
        if has_verb and not scope.sees(" ".join(plain_words(part))):
            groups.append([])
        groups[-1].append(part)
    return [clause for parts in groups if (clause := "and".join(parts).strip())]


def listed(typed: Command) -> list[Command]:
    """One command for each noun of a list, or none if it has no list."""
    nouns = typed.noun.split(" and ") if isinstance(typed.noun, str) else []
    return [typed._replace(noun=noun) for noun in nouns] if len(nouns) > 1 else []


def is_about_all(typed: Command) -> bool:
    return typed.verb in ("take", "drop", "put") and _ALL.fullmatch(str(typed.noun)) is not None


def each(look: Callable[[], Scope], typed: Command) -> Iterator[Answer]:
    """A move for each thing that allows it. `look` gives the scope as it is after each."""
    scope = look()
    match = _ALL.fullmatch(str(typed.noun))
    spared = match["spared"].split(" and ") if match and match["spared"] else []
    kind = _singular(scope, match["kind"]) if match and match["kind"] else ""
    for noun in (kind, *spared, typed.noun2):
        if noun != "" and not scope.sees(noun):
            yield explain_failure(scope, Command(typed.verb, noun), "", ())
            return
    left_out = {number for noun in spared for number in scope.named(noun)}
    wait, moved = scope.wait, False
    refusals: list[Refusal] = []
    wanted = set(scope.named(kind)) if kind else None
    for thing in _candidates(scope, typed):
        if wanted is not None and thing.number not in wanted:
            continue
        scope = look()
        if scope.wait is not wait:
            break
        reading = None if thing.number in left_out else read(scope, typed._replace(noun=thing.number))
        if reading and isinstance(reading.answer, Refusal):
            refusals.append(reading.answer)
        elif reading:
            moved = True
            yield reading.answer
            if not isinstance(reading.answer, Move):
                return
    if not moved:
        none_to_take = "take.all_in_the_dark" if scope.situation.dark else "take.nothing"
        refusal = refusals[0] if refusals else no(none_to_take if typed.verb == "take" else "drop.nothing")
        yield explain_failure(scope, refusal, "", ())
    elif refusals and scope.wait is wait:
        yield Reply(list(dict.fromkeys(refusal.paragraph for refusal in refusals)))


def _singular(scope: Scope, phrase: str) -> str:
    """`key` for `keys`, if that is what names things in this story."""
    forms = (phrase, phrase.removesuffix("s"), phrase.removesuffix("es"), re.sub("ies$", "y", phrase))
    return next((form for form in forms if scope.vocabulary.names.among(form)), phrase)


def _candidates(scope: Scope, typed: Command) -> list[Thing]:
    situation = scope.situation
    named = scope.named(typed.noun2)
    if typed.verb != "take":
        return [thing for thing in situation.contents(CARRIED) if not thing.keep and thing.number not in named]
    places = {scope.things[number].inside for number in named} - {0}
    own = {CARRIED, *(thing.inside for thing in situation.contents(CARRIED))}
    loose = [thing for thing in scope.in_sight if not thing.is_character and thing.fixed is None]
    if places:
        return [thing for thing in loose if situation.values[thing.where] in places]
    # What is in a bag comes along with the bag.
    own.update(thing.inside for thing in loose)
    return [thing for thing in loose if situation.values[thing.where] not in own]
