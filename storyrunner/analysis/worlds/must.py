"""What a reader can surely do in a world, wherever the things that are away may lie.

Every set here is only ever too small, among the situations that can be reached. What it holds of others means nothing.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.worlds.encoding import Focus
from storyrunner.analysis.worlds.may import Image, MayModel
from storyrunner.analysis.worlds.relations import Deed, Move
from storyrunner.core.program import CARRIED

_THOROUGH_TRIES = 3


class Gain(NamedTuple):
    """A set as it grew, by one move or by the gains of an errand."""

    found: Diagram
    move: Move | None = None
    errand: Sequence["Gain"] = ()


def _reads(gain: Gain) -> int:
    return reduce(int.__or__, map(_reads, gain.errand), gain.move.read if gain.move else 0)


class MustModel:
    def __init__(self, may: MayModel) -> None:
        self._may, self._encoding = may, may.encoding

    def backward(self, focus: Focus) -> Image:
        return lambda move, found: self._encoding.project(move.before(move.exact, found), focus, True)

    def reaching(self, found: Diagram, focus: Focus) -> Iterator[Gain]:
        """A move counts if it works wherever the things lie, and so does an errand to fetch one of them."""
        within = self._may.invariant(focus) & self._encoding.waiting
        for gain in self._gains(found, focus) if found.imp_strict(within).satisfiable() else ():
            yield gain
            if not gain.found.imp_strict(within).satisfiable():
                return

    def _gains(self, found: Diagram, focus: Focus) -> Iterator[Gain]:
        may, image = self._may, self.backward(focus)
        within, moves = may.invariant(focus), may.moves[::-1]
        # One easy ending, such as giving up, may spare the search for the hard ones.
        ended = self._encoding.waiting.imp_strict(found)
        for move in [move for move in moves if image(move, ended).satisfiable()]:
            for found, by in may.spread(found, within, image, move):  # noqa: B020
                yield Gain(found, by)
        before = None
        while found != before:
            before, needs = found, may.support(found, within)
            for move in moves:
                for gain in self._with_chores(found, move, focus) if move.changes & needs else ():
                    found, needs = gain.found, needs | _reads(gain)
                    yield gain
            # An errand with every move is slow, and seldom needed.
            things = self._encoding.likeliest(found.imp_strict(within), within, focus) if found == before else []
            if errand := next(
                filter(None, (self._fetch(var, found, focus, moves) for var in things[:_THOROUGH_TRIES])), None
            ):
                found = errand.found
                yield errand

    def _with_chores(self, found: Diagram, first: Move, focus: Focus) -> Iterator[Gain]:
        """One move, and then all that gets a reader ready for it. The set then ceases to depend on any of that."""
        may, pending = self._may, {first}
        within, image = may.invariant(focus), self.backward(focus)
        while pending:
            move, before = next((chore for chore in self._chores if chore in pending), first), found
            pending.remove(move)
            for found, by in may.spread(found, within, image, move):  # noqa: B020
                yield Gain(found, by)
            for var, place in move.deeds if move is not may.walk else ():
                is_taken = place == CARRIED and var in self._encoding.named and var not in focus
                if is_taken and (errand := self._fetch(var, found, focus, [move, may.walk])):
                    found = errand.found
                    yield errand
            if found != before:
                needs = move.read | may.walk.read
                pending.update(
                    chore for chore, written in self._chores.items() if written & needs and chore is not move
                )

    @cached_property
    def _chores(self) -> dict[Move, int]:
        """The moves that seem to be undone by others, each with what it writes. Those that most depend on are first."""
        encoding, moves, values = self._encoding, self._may.moves, defaultdict(set)
        for var, value in (deed for move in moves for deed in move.deeds):
            values[var].add(value)

        def is_chore(deed: Deed) -> bool:
            var, value = deed
            if encoding.cfg.vars[var].kind == "place":
                return value in (None, CARRIED) and len(values[var]) > 1
            return len(values[var]) > 1 or value is None or var in self._may.clocks

        chores = {
            move: sum({1 << var for var, _ in move.deeds})
            for move in reversed(moves)
            if move is not self._may.walk and all(map(is_chore, move.deeds))
        }

        def need(chore: Move) -> tuple[bool, int]:
            return not chores[chore] & self._may.walk.read, -sum(bool(chores[chore] & move.read) for move in moves)

        return {chore: chores[chore] for chore in sorted(chores, key=need)}

    def _fetch(self, var: int, found: Diagram, focus: Focus, moves: list[Move]) -> Gain | None:
        """Adds the situations from which these moves lead into the set, at every place where one thing may lie."""
        encoding, may, image = self._encoding, self._may, self.backward(focus | {var})
        wanted = found.imp_strict(encoding.away(var) & may.invariant(focus))
        if not wanted.satisfiable() or not any((image(move, found) & wanted).satisfiable() for move in moves):
            return None
        places = may.whereabouts(var, focus) & wanted
        grow = may.grow_back if len(moves) > 2 else may.grow
        gains = [Gain(found), *(Gain(*gain) for gain in grow(found, places, image, moves))]
        failing = encoding.project(gains[-1].found.imp_strict(places), focus, False)
        fetched = failing.imp_strict(wanted)
        return Gain(found | fetched, errand=gains) if fetched.satisfiable() else None
