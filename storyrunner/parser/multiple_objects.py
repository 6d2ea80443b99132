"""Commands about several things: `take both keys`, `drop all but the lamp`, `put the key and the coin in the box`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from storyrunner.core.program import CARRIED, Thing
from storyrunner.core.steps import Command
from storyrunner.messages.catalogue import OWN_COMMANDS
from storyrunner.parser.lexicon import EVERYTHING
from storyrunner.parser.outcomes import Answer, Move, Refusal, Reply
from storyrunner.parser.refusals import explain_failure, is_verb
from storyrunner.parser.resolution import read
from storyrunner.parser.scope import Scope

_ALL = re.compile(rf"(?:{'|'.join(EVERYTHING)})(?: of)?(?: |$)")
_EXCEPT = re.compile(r" (?:except for|except|but not|but|apart from|other than) ")


def clauses(scope: Scope, text: str, is_page: Callable[[str], object] | None = None) -> list[str]:
    """`take the lamp and go north` is two commands, and `take the lamp and the key` is one."""
    first, *others = _parts(scope, text)
    groups = [[first]]
    for part in others:
        command = scope.vocabulary.read(part)
        has_verb = command and (is_verb(scope, command.verb) or command.verb.removeprefix("/") in OWN_COMMANDS)
        if (has_verb or (is_page and is_page(part))) and not scope.sees(" ".join(scope.vocabulary.plain(part))):
            groups.append([])
        groups[-1].append(part)
    return [clause for parts in groups if (clause := " and ".join(parts).strip())]


def _parts(scope: Scope, text: str) -> list[str]:
    """Cut at each `and` that is not inside a name, as it is in `salt and pepper`."""
    first, *others = map(str.strip, scope.vocabulary.joins.and_.split(text))
    parts = [first]
    for part in others:
        before, after = scope.vocabulary.plain(parts[-1][-40:])[-1:], scope.vocabulary.plain(part)[:1]
        named = scope.vocabulary.names.among(" ".join((*before, "and", *after)))
        are_two = scope.seen.isdisjoint(named) and all(map(scope.sees, (*before, *after)))
        parts.append(f"{parts.pop()} and {part}" if named and not are_two else part)
    return parts


def listed(scope: Scope, typed: Command) -> list[Command]:
    """One command for each noun of a list, or each thing of a plural. None if it has neither."""
    if isinstance(typed.noun, int):
        return []
    nouns = _parts(scope, typed.noun)
    if len(nouns) > 1:
        return [typed._replace(noun=noun) for noun in nouns]
    kind = _ALL.sub("", typed.noun, 1) if _ALL.match(typed.noun) else typed.noun
    return [typed._replace(noun=thing) for thing in scope.several(kind)]


def things_named(scope: Scope, singles: list[Command]) -> tuple[int, ...]:
    return tuple(thing for single in singles for thing in _meant(scope, single.noun))


def _meant(scope: Scope, noun: int | str) -> list[int]:
    return scope.several(noun) or scope.named(noun)


class Sweep(NamedTuple):
    """A take, drop or put of whatever allows it."""

    command: Command
    kind: str
    """Empty for things of any kind."""
    spared: list[str]


def sweep(scope: Scope, typed: Command) -> Sweep | None:
    """The exception may stand on either side of the place: `all but the pear from the crate`."""
    if typed.verb not in ("take", "drop", "put") or isinstance(typed.noun, int):
        return None
    place = f"{typed.preposition} {typed.noun2}" if isinstance(typed.noun2, str) else ""
    words, *exceptions = _EXCEPT.split(f"{typed.noun} {place}".strip(), 1)
    spared = exceptions[0] if exceptions else ""
    if spared:
        # A name may hold a preposition, as `ship in a bottle` does.
        later = None if scope.sees(spared) else scope.vocabulary.read(f"{typed.verb} {spared}")
        if later and later.preposition and later.noun:
            words, spared = f"{words} {later.preposition} {later.noun2}", str(later.noun)
        typed = scope.vocabulary.read(f"{typed.verb} {words}") or typed
    noun = str(typed.noun)
    if not (every := _ALL.match(noun)) and not scope.several(noun):
        return None
    return Sweep(typed, noun[every.end() :] if every else noun, _parts(scope, spared) if spared else [])


def each(look: Callable[[], Scope], sweep: Sweep) -> Iterator[Answer]:
    """A move for each thing that allows it. `look` gives the scope as it is after each."""
    scope, (typed, kind, spared) = look(), sweep
    for noun in (kind, *spared, typed.noun2):
        if noun != "" and not scope.sees(noun) and not scope.several(noun):
            yield explain_failure(scope, Command(typed.verb, noun), "", ())
            return
    left_out = {number for noun in spared for number in _meant(scope, noun)}
    things = [thing.number for thing in _candidates(scope, typed)]
    if kind:
        # What is named is tried even if it is fixed or in a bag, so that the player hears why not.
        named = _meant(scope, kind)
        things = [thing for thing in things if thing in named] or named
    wait, moved = scope.wait, False
    refusals: list[Refusal] = []
    if things := [thing for thing in things if thing not in left_out]:
        scope.memory.them = tuple(things)
    for thing in things:
        scope = look()
        if scope.wait is not wait:
            break
        reading = read(scope, typed._replace(noun=thing))
        if reading and isinstance(reading.answer, Refusal):
            refusals.append(reading.answer)
        elif reading:
            moved = True
            yield reading.answer
            if not isinstance(reading.answer, Move):
                return
    if not moved:
        none_to_take = "take.all_in_the_dark" if scope.situation.dark else "take.nothing"
        refusal = refusals[0] if refusals else scope.no(none_to_take if typed.verb == "take" else "drop.nothing")
        yield explain_failure(scope, refusal, "", ())
    elif refusals and scope.wait is wait:
        yield Reply(list(dict.fromkeys(refusal.paragraph for refusal in refusals)))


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
