"""Guessing narrow ranges for wide numbers, and proving the guesses.

A backward search over a number left at its default range can take a million passes. Most such numbers stay
small, so the proof tries a range a little wider than the walks saw, and first shows that no write can leave it.
"""

from collections.abc import Callable
from functools import partial

from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.symbolic.backward_search import SymbolicSpace
from storyrunner.analysis.symbolic.encoding import Encoding
from storyrunner.core.expression import Expr, any_of, build, const
from storyrunner.core.ranges import Range

WIDE = 8
"""The bits from which a number is worth guessing at."""
_MARGINS = (1, 8)
_PURSUIT = 2_000


class RangeInference:
    """`space` is sound at all times: it has the stated ranges until narrower ones are proved."""

    def __init__(
        self, simulator: Simulator, explicit: ExplicitSearch, nodes: int, pause: Callable[[int], None]
    ) -> None:
        self._simulator, self._stepper, variables = simulator, simulator.stepper, simulator.stepper.cfg.vars
        self._explicit, self._nodes, self._pause = explicit, nodes, pause
        self._stated = [(var.low, var.high) for var in variables]
        self.space = self._space_for(self._stated)
        self._wide = [n for n, var in enumerate(variables) if var.bits > WIDE and var.kind in ("number", "visits")]
        self._failures = {(number, side): 0 for number in self._wide for side in "<>"}
        self._trial: SymbolicSpace | None = None
        self._proving: tuple[int, str] | None = None

    def _space_for(self, ranges: list[Range]) -> SymbolicSpace:
        encode = partial(Encoding, self._stepper, ranges, self._nodes, self._pause)
        return SymbolicSpace(encode, self._simulator, self._explicit, self._pause)

    def prove(self) -> None:
        """If this is cut off, a later call takes it up again, and gives up the guess that held it up."""
        if self._proving:
            self._failures[self._proving] = len(_MARGINS)
            self.forget()
        while self._wide:
            ranges = self._unrefuted_guess()
            space = self._trial = self._space_for(ranges)
            space.abstracts = True
            # Up to the first write that leaves a range the guessed story is the real one, so that write is found.
            for edge in self._failures:
                self._proving = edge
                if (where := _escapes(self._stepper, ranges, *edge)) and space.is_reached(space.where(where)):
                    self._failures[edge] += 1
                    self.forget()
                    break
            else:
                self.space.forget()
                self.space, self._wide, self._trial, self._proving = space, [], None, None

    def _unrefuted_guess(self) -> list[Range]:
        """The guided search shows a guess to be wrong far sooner than diagrams do."""
        ranges = self._stated.copy()
        for number, side in self._failures:
            while True:
                ranges[number] = _guess(self._simulator, number, *(self._failures[number, end] for end in "<>"))
                where = _escapes(self._stepper, ranges, number, side)
                if not where or not self._simulator.pursue(where, _PURSUIT):
                    break
                self._failures[number, side] += 1
        return ranges

    def forget(self) -> None:
        if self._trial:
            self._trial.forget()
        self._trial = self._proving = None


def proven_space(
    simulator: Simulator, explicit: ExplicitSearch, nodes: int, pause: Callable[[int], None]
) -> SymbolicSpace:
    inference = RangeInference(simulator, explicit, nodes, pause)
    inference.prove()
    return inference.space


def _guess(simulator: Simulator, number: int, low_failures: int, high_failures: int) -> Range:
    var, live = simulator.stepper.cfg.vars[number], simulator.stepper.cfg.live
    seen = [var.start]
    for node, footprints in simulator.footprints.items():
        if live[node] >> number & 1:
            seen += (simulator.stepper.value(footprint.stop[1], number) for footprint in footprints)
    spread = max(seen) - min(seen) + 8
    low = min(seen) - spread * _MARGINS[low_failures] if low_failures < len(_MARGINS) else var.low
    if not low_failures and min(seen) >= 0:
        # Few stories let a stock run into debt, and a search would have to climb out of every depth of it.
        low = max(low, 0)
    high = max(seen) + spread * _MARGINS[high_failures] if high_failures < len(_MARGINS) else var.high
    return max(low, var.low), min(high, var.high)


def _escapes(stepper: Stepper, ranges: list[Range], number: int, side: str) -> dict[int, Expr]:
    """Where a write can take the variable past one side of its guessed range."""
    var = stepper.cfg.vars[number]
    edge = ranges[number][side == ">"]
    if edge == (var.high if side == ">" else var.low):
        return {}
    return {
        position: any_of(tests)
        for position, node in enumerate(stepper.cfg.nodes)
        if (tests := [build(side, expr, const(edge)) for written, expr in node.writes if written == number])
    }
