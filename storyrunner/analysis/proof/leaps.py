"""Leaping over a counter's range, where a search would otherwise gain one value on each pass round a loop.

If every stop in a set can reach either the target or a stop in the set whose counter is higher, then all of
them can reach the target, because a counter cannot rise for ever. The same goes for lower. A mirror of the
counter, which no step changes, remembers the value to beat.
"""

from collections.abc import Callable
from functools import reduce

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.proof.encoding import Encoding

Region = dict[int, Diagram]

_TRIES = 6


def leap(
    encoding: Encoding, var: int, upward: bool, target: Region, reaching: Callable[[Region], Region], within: Region
) -> Region:
    """More stops that can reach the target, or none. `reaching` may give too few stops, but never too many."""
    manager, circuits, false = encoding.manager, encoding.circuits, encoding.false
    levels = encoding.levels[var]
    counter, mirror = [manager.var(level) for level in levels], [manager.var(level + 1) for level in levels]
    to_mirror = Diagram.make_substitution(zip(levels, mirror, strict=True))
    from_mirror = Diagram.make_substitution(zip((level + 1 for level in levels), counter, strict=True))
    now, remembered = circuits.unsigned(counter), circuits.unsigned(mirror)
    behind, ahead = circuits.less(now, remembered), circuits.less(remembered, now)
    if not upward:
        behind, ahead = ahead, behind
    whole_mirror = reduce(Diagram.__and__, mirror)
    hopeful = {
        point: values | within[point] & (values.substitute(to_mirror) & behind).exists(whole_mirror)
        for point, values in target.items()
    }
    for _ in range(_TRIES):
        if hopeful == target:
            break
        gaining = reaching({point: target[point] | values & ahead for point, values in hopeful.items()})
        kept = {point: values & gaining.get(point, false).substitute(from_mirror) for point, values in hopeful.items()}
        if kept == hopeful:
            return kept
        hopeful = kept
    return {}
