"""Which offers there are while the story waits, and when each is a move."""

from collections.abc import Iterable, Iterator

from storyrunner.core.expression import FALSE, TRUE, Expr, all_of, any_of, negate
from storyrunner.core.program import Program, Thing
from storyrunner.core.steps import ANY_DIRECTION, Command, Offer, Wait

DIRECTIONS = (
    *("north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest"),
    *("up", "down", "in", "out"),
)


def offers(program: Program, wait: Wait, things: Iterable[Thing] | None = None) -> Iterator[Offer]:
    """In menu order. Play passes the things in sight, since no other thing can offer anything."""
    yield from wait.offers
    if wait.in_room:
        near = program.world.things if things is None else list(things)
        for thing in near:
            yield from thing.options
        containers = [thing for thing in near if thing.opened is not None] if program.adventure else []
        for thing in near:
            yield from thing.moves.values()
            yield from filter(None, (program.world.put(thing, container) for container in containers))
    yield from program.options


def claimants(program: Program, wait: Wait, command: Command) -> list[Offer]:
    """The options and exits that have this command, in menu order."""
    of_things = program.world.claims.get(command, ()) if wait.in_room else ()
    return [*wait.claims.get(command, ()), *of_things, *program.claims.get(command, ())]


def is_contested(program: Program, wait: Wait, offer: Offer) -> bool:
    """Whether anything else may take one of its commands. Few are, so play seldom has to build a condition."""
    for command in offer.commands:
        rivals = claimants(program, wait, command)
        if command == ANY_DIRECTION or len(rivals) > 1 or (rivals and rivals[0] is not offer):
            return True
    return False


def is_move(program: Program, wait: Wait, offer: Offer) -> Expr:
    """It is open, and no other offer has taken its command."""
    if not offer.commands:
        return offer.open
    return all_of((offer.open, keeps_command(program, wait, offer)))


def keeps_command(program: Program, wait: Wait, offer: Offer) -> Expr:
    free = (negate(_taken(program, wait, offer, command)) for command in offer.commands)
    return all_of(free) if offer.built_in else any_of(free) if offer.commands else TRUE


def _taken(program: Program, wait: Wait, offer: Offer, command: Command) -> Expr:
    takers = [_takes(rival, offer) for rival in claimants(program, wait, command)]
    if command == ANY_DIRECTION:
        takers.append(all_of(_claimed(program, wait, Command("go", way)) for way in DIRECTIONS))
    return any_of(takers)


def _takes(rival: Offer, offer: Offer) -> Expr:
    if rival.built_in == offer.built_in:
        return rival.open if rival.rank < offer.rank else FALSE
    return any_of((rival.open, rival.locked)) if offer.built_in else FALSE


def _claimed(program: Program, wait: Wait, command: Command) -> Expr:
    return any_of(state for rival in claimants(program, wait, command) for state in (rival.open, rival.locked))
