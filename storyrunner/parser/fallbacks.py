"""What else a player may mean by a command that does nothing as it stands."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from storyrunner.core.steps import Command
from storyrunner.parser.lexicon import GIVING, KIN, WAYS_OF_VERBS
from storyrunner.parser.scope import Scope
from storyrunner.parser.verbs import VERBS

IDLE_PARTICLES = ("in", "at", "to", "up", "with", "through")
"""Those that seldom change a verb's meaning: `climb up tree`, `knock on door`."""


def other_verbs(scope: Scope, typed: Command) -> Iterator[Command]:
    """The same nouns with a verb of like meaning, likeliest first."""
    head = typed.verb.partition(" ")[0]
    # A bare `x` lacks its noun, and is not `look`.
    if typed == Command("examine"):
        return
    if (name := scope.situation.program.health_name) and scope.vocabulary.read(name) == typed:
        yield Command("score")
    # In Spanish, `no` is also short for northwest.
    if typed == Command(typed.verb) and (way := scope.vocabulary.glossary.ways.get(typed.verb)):
        yield Command("go", way)
    if written := scope.vocabulary.inflections.get(typed.verb):
        yield typed._replace(verb=written)
    for verb in _like(scope, typed.verb):
        if verb == "go":
            yield typed._replace(verb=verb, noun=WAYS_OF_VERBS.get(typed.verb, "") if typed.noun == "" else typed.noun)
        # `take` is no guess at `take in`.
        elif verb in scope.vocabulary.written_verbs or (
            verb in VERBS and (verb != head or verb in KIN.get(typed.verb, ()))
        ):
            yield typed._replace(verb=verb)


def _like(scope: Scope, verb: str) -> Sequence[str]:
    own = scope.vocabulary.grammar.own
    return [own.get(other, other) for other in kindred_verbs(verb)] if own else kindred_verbs(verb)


@lru_cache(maxsize=256)
def kindred_verbs(verb: str) -> tuple[str, ...]:
    head, _, particle = verb.partition(" ")
    verbs = [*KIN.get(verb, ())]
    if particle in IDLE_PARTICLES:
        verbs += (head,) if verb in KIN else (head, *KIN.get(head, ()))
    verbs += [f"{other} {idle}" for other in (verb, *verbs) for idle in IDLE_PARTICLES]
    return tuple(dict.fromkeys(verbs))


def other_shapes(scope: Scope, typed: Command) -> Iterator[Command]:
    """The same things in a command of another shape."""
    verb, noun, preposition, noun2 = typed
    if noun == "":
        return
    if verb == "use" and noun2 != "":
        yield from _using(scope, noun, noun2)
    if preposition:
        return
    if verb.endswith((" up", " down")) and verb in WAYS_OF_VERBS:
        yield Command("go", WAYS_OF_VERBS[verb])
    if verb in ("ask about", "ask for", "tell about", "talk about"):
        head, link = verb.split()
        yield from (Command(head, thing.number, link, noun) for thing in scope.in_sight if thing.is_character)
    if verb in GIVING and isinstance(noun, str):
        yield from _giving(scope, verb, noun.split())
    # `pet the cat`, where the cat has an option whose command is just `pet`.
    offer = scope.claimant(Command(verb))
    if offer and offer.thing in scope.named(noun):
        yield Command(verb)


def _using(scope: Scope, tool: int | str, target: int | str) -> Iterator[Command]:
    """`use key on box` is whichever command here has those two nouns."""
    yield Command("open", target, "with", tool)
    for verb, preposition in sorted({(command.verb, command.preposition) for command in scope.claims}):
        if preposition:
            yield Command(verb, tool, preposition, target)
            yield Command(verb, target, preposition, tool)


def _giving(scope: Scope, verb: str, words: list[str]) -> Iterator[Command]:
    """`give dog bone` is `give bone to dog`."""
    for other in sorted({command.verb for command in scope.claims}.intersection((verb, *_like(scope, verb)))):
        yield from scope.vocabulary.gifts(other, words)
