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


def proven_space(
    simulator: Simulator, explicit: ExplicitSearch, nodes: int, pause: Callable[[int], None]
) -> SymbolicSpace:
    stepper, cfg = simulator.stepper, simulator.stepper.cfg
    wide = [number for number, var in enumerate(cfg.vars) if var.bits > WIDE and var.kind in ("number", "visits")]
    edges = [(number, side) for number in wide for side in "<>"]
    failures = dict.fromkeys(edges, 0)
    while True:
        ranges = [(var.low, var.high) for var in cfg.vars]
        for number in wide:
            ranges[number] = _guess(simulator, number, failures[number, "<"], failures[number, ">"])
        space = SymbolicSpace(partial(Encoding, stepper, ranges, nodes, pause), simulator, explicit, pause)
        # Up to the first write that leaves a range the guessed story is the real one, so that write is found.
        escapes = {edge: _escapes(stepper, ranges, *edge) for edge in edges}
        broken = next((edge for edge, where in escapes.items() if where and space.is_reached(space.where(where))), None)
        if broken is None:
            return space
        failures[broken] += 1
        space.forget()


def _guess(simulator: Simulator, number: int, low_failures: int, high_failures: int) -> Range:
    var, live = simulator.stepper.cfg.vars[number], simulator.stepper.cfg.live
    seen = [var.start]
    for node, footprints in simulator.footprints.items():
        if live[node] >> number & 1:
            seen += (simulator.stepper.value(footprint.stop[1], number) for footprint in footprints)
    spread = max(seen) - min(seen) + 8
    low = min(seen) - spread * _MARGINS[low_failures] if low_failures < len(_MARGINS) else var.low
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
