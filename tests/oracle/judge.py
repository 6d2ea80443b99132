"""The proved rules of `check`, decided by looking at every situation."""

from dataclasses import dataclass

from tests.oracle.drifting import drifting
from tests.oracle.explore import Exploration
from tests.oracle.situation import FAULT, NEVER_WAITS, TooBig


@dataclass
class Verdict:
    """A number is the fewest moves that show the finding, and None means that there is none."""

    situations: int
    dead_ends: dict  # state id -> fewest moves
    fault: int | None
    endless_loop: int | None
    trap: int | None
    unwinnable: int | None
    cannot_win: bool
    unreachable: set  # state ids
    never_offered: set  # paths in the story's data
    never_fires: set
    broken_promises: dict  # index -> fewest moves, or None for `possible`
    first_trapped: dict  # state id -> fewest moves to be trapped there, having not been trapped before
    losing_moves: dict  # (the option's path, or None if nobody wrote the move; the state it leads to) -> fewest moves
    perhaps_unwinnable: int | None  # if no luck is that of a fight, where `unwinnable` takes all of it to be
    is_clear: bool  # whether that makes no difference

    @property
    def rules(self):
        """The ids of the rules that `check` must report."""
        found = {
            "dead-end": self.dead_ends,
            "fault": self.fault is not None,
            "endless-loop": self.endless_loop is not None,
            "trap": self.trap is not None,
            "unwinnable": self.unwinnable is not None,
            "cannot-win": self.cannot_win,
            "unreachable": self.unreachable,
            "never-offered": self.never_offered,
            "never-fires": self.never_fires,
            "broken-promise": self.broken_promises,
        }
        return {rule for rule, finding in found.items() if finding}

    @property
    def sound(self):
        """No errors, though there may be warnings."""
        return self.rules <= {"unwinnable", "unreachable", "never-offered", "never-fires"}


def judge(data, limit=3000):
    """The verdict on a story, or None if it has more than `limit` situations."""
    try:
        seen = Exploration(data, limit)
    except TooBig:
        return None
    kinds = {state.ending for state in seen.story.states.values()} - {None}
    waiting = {situation for situation in seen.moves if not situation.ending}
    ended = seen.moves.keys() - waiting
    wins = {situation for situation in ended if situation.ending == "win"}
    stuck = {situation for situation in waiting if not seen.moves[situation]}
    trapped = waiting - seen.reaching([*ended, *stuck, FAULT, NEVER_WAITS])
    lost = (waiting & seen.reaching(ended)) - seen.reaching(wins)
    moves = [seen.start, *(move for moves in seen.moves.values() for move in moves)]
    entered = {state for move in moves for result in move.results for state in result.entered}
    offered = {move.option for move in moves}
    trapped = trapped if kinds or seen.story.has_health else set()
    wandering, perhaps = (drifting(seen, lost if wins else set(), surely) for surely in (True, False))
    return Verdict(
        situations=len(seen.moves),
        dead_ends={
            state: seen.fewest_moves(situation for situation in stuck if situation.state == state)
            for state in {situation.state for situation in stuck}
        },
        fault=seen.fewest_moves([FAULT]),
        endless_loop=seen.fewest_moves([NEVER_WAITS]),
        trap=seen.fewest_moves(trapped),
        unwinnable=seen.fewest_moves(wandering),
        cannot_win="win" in kinds and not wins,
        unreachable=set(seen.story.written_states) - entered,
        never_offered={
            option.path
            for option in _options_due(seen.story, entered, waiting, offered)
            if option not in offered and not option.always_locked
        },
        never_fires=seen.interpreter.tried - seen.interpreter.fired,
        broken_promises=_broken_promises(seen, waiting),
        first_trapped={state: moves for (_, state), moves in reversed(_ways_in(seen, trapped).items())},
        losing_moves=_ways_in(seen, wandering),
        perhaps_unwinnable=seen.fewest_moves(perhaps),
        is_clear=wandering == perhaps,
    )


def _ways_in(seen, region):
    """Each move from outside the region into it, with the state where it arrives, nearest first."""
    outside = [(seen.depth[one] + 1, moves) for one, moves in seen.moves.items() if one not in region]
    ways = {}
    for depth, moves in [(0, [seen.start]), *outside]:
        for move in moves:
            for result in move.results:
                if result.outcome in region:
                    ways.setdefault((move.option and move.option.path, result.outcome.state), depth)
    return ways


def _options_due(story, entered, waiting, offered):
    """The options that had their chance to be offered."""
    for option in filter(None, offered):
        yield from option.options
    for id in entered:
        yield from story.states[id].options
        yield from story.states[id].exits.values()
    if waiting:
        yield from story.options
    if any(story.states[situation.state].is_room and not situation.menu for situation in waiting):
        for thing in story.things.values():
            yield from thing.options


def _broken_promises(seen, waiting):
    broken = {}
    for index, (kind, condition) in enumerate(seen.story.promises):
        holding = [situation for situation in seen.moves if seen.interpreter.holds(condition, situation)]
        if kind == "never" and holding:
            broken[index] = seen.fewest_moves(holding)
        elif kind == "possible" and not holding:
            broken[index] = None
        elif kind == "always_possible" and (cut_off := waiting - seen.reaching(holding)):
            broken[index] = seen.fewest_moves(cut_off)
    return broken
