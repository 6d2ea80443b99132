"""Guessing narrow ranges for wide numbers, and proving the guesses.

A backward search over a number left at its default range can take a million passes. Most such numbers stay
small, so the proof tries a range a little wider than the walks saw, and first shows that no write can leave it.
"""

from collections.abc import Callable
from functools import partial

from storyrunner.analysis.flow.stepper import Stepper
from storyrunner.analysis.proof.encoding import Encoding
from storyrunner.analysis.proof.listing import Listing
from storyrunner.analysis.proof.symbolic import SymbolicSpace
from storyrunner.analysis.proof.walks import Walker
from storyrunner.language.expression import Expr, any_of, build, const
from storyrunner.language.ranges import Range

WIDE = 8
"""The bits from which a number is worth guessing at."""
_MARGINS = (1, 8)


def proven_space(walker: Walker, listing: Listing, nodes: int, pause: Callable[[int], None]) -> SymbolicSpace:
    stepper, flow = walker.stepper, walker.stepper.flow
    wide = [number for number, var in enumerate(flow.vars) if var.bits > WIDE and var.kind in ("number", "visits")]
    edges = [(number, side) for number in wide for side in "<>"]
    failures = dict.fromkeys(edges, 0)
    while True:
        ranges = [(var.low, var.high) for var in flow.vars]
        for number in wide:
            ranges[number] = _guess(walker, number, failures[number, "<"], failures[number, ">"])
        space = SymbolicSpace(partial(Encoding, stepper, ranges, nodes, pause), walker, listing, pause)
        # Up to the first write that leaves a range the guessed story is the real one, so that write is found.
        escapes = {edge: _escapes(stepper, ranges, *edge) for edge in edges}
        broken = next((edge for edge, where in escapes.items() if where and space.is_reached(space.where(where))), None)
        if broken is None:
            return space
        failures[broken] += 1
        space.forget()


def _guess(walker: Walker, number: int, low_failures: int, high_failures: int) -> Range:
    var, live = walker.stepper.flow.vars[number], walker.stepper.flow.live
    seen = [var.start]
    for point, footprints in walker.footprints.items():
        if live[point] >> number & 1:
            seen += (walker.stepper.value(footprint.stop[1], number) for footprint in footprints)
    spread = max(seen) - min(seen) + 8
    low = min(seen) - spread * _MARGINS[low_failures] if low_failures < len(_MARGINS) else var.low
    high = max(seen) + spread * _MARGINS[high_failures] if high_failures < len(_MARGINS) else var.high
    return max(low, var.low), min(high, var.high)


def _escapes(stepper: Stepper, ranges: list[Range], number: int, side: str) -> dict[int, Expr]:
    """Where a write can take the variable past one side of its guessed range."""
    var = stepper.flow.vars[number]
    edge = ranges[number][side == ">"]
    if edge == (var.high if side == ">" else var.low):
        return {}
    return {
        position: any_of(tests)
        for position, point in enumerate(stepper.flow.points)
        if (tests := [build(side, expr, const(edge)) for written, expr in point.writes if written == number])
    }
