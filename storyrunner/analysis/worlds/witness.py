"""From the gains of a backward search to the moves that a reader makes."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.explicit.simulation import Footprint
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.worlds.encoding import WorldEncoding
from storyrunner.analysis.worlds.must import Gain
from storyrunner.analysis.worlds.relations import Move


def holds(encoding: WorldEncoding, found: Diagram, stop: Stop) -> bool:
    return stop[0] in encoding.stops and (found & encoding.situation(stop)).satisfiable()


def descend(encoding: WorldEncoding, step: Footprint, gains: Sequence[Gain], pause: Callable[[int], None]) -> Footprint:
    """From a stop in the last set to one in the first, always by the move that took it in."""
    while True:
        pause(100)
        situation = encoding.situation(step.stop)
        time = bisect_left(gains, True, key=lambda gain: (gain.found & situation).satisfiable())
        if not time:
            return step
        if move := gains[time].move:
            earlier = gains[time - 1].found
            step = next(after for after in outcomes(encoding, step, move) if holds(encoding, earlier, after.stop))
        else:
            step = descend(encoding, step, gains[time].errand, pause)


def outcomes(encoding: WorldEncoding, first: Footprint, move: Move) -> Iterator[Footprint]:
    """Where the move can lead, with any luck."""
    stepper, queue, seen = encoding.stepper, [first], set[Stop]()
    for step in queue:
        node, values = step.stop
        if step is not first and node in encoding.stops:
            yield step
            continue
        for choice in stepper.choices(node, values):
            is_allowed = step is not first or (node, choice if len(stepper.cfg.after(node)) > 1 else 0) in move.ways
            if is_allowed and (stop := stepper.take(node, values, choice)) not in seen:
                seen.add(stop)
                queue.append(Footprint(stop, step, choice, step.length + 1))
