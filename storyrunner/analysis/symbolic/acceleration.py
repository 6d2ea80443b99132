"""Leaping over a counter's range, where a search would otherwise gain one value on each pass round a loop.

If every stop in a set can reach either the target or a stop in the set whose counter is higher, then all of
them can reach the target, because a counter cannot rise for ever. The same goes for lower. A mirror of the
counter, which no step changes, remembers the value to beat.
"""

from collections.abc import Callable
from functools import reduce

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.symbolic.encoding import Encoding

Region = dict[int, Diagram]

_TRIES = 6


def accelerate(
    encoding: Encoding, var: int, upward: bool, target: Region, reaching: Callable[[Region], Region], within: Region
) -> Region:
    """More stops that can reach the target, or none. `reaching` may give too few stops, but never too many."""
    manager, vectors, false = encoding.manager, encoding.vectors, encoding.false
    levels = encoding.levels[var]
    counter, mirror = [manager.var(level) for level in levels], [manager.var(level + 1) for level in levels]
    to_mirror = Diagram.make_substitution(zip(levels, mirror, strict=True))
    from_mirror = Diagram.make_substitution(zip((level + 1 for level in levels), counter, strict=True))
    now, remembered = vectors.unsigned(counter), vectors.unsigned(mirror)
    behind, ahead = vectors.less(now, remembered), vectors.less(remembered, now)
    if not upward:
        behind, ahead = ahead, behind
    whole_mirror = reduce(Diagram.__and__, mirror)
    hopeful = {
        node: values | within[node] & (values.substitute(to_mirror) & behind).exists(whole_mirror)
        for node, values in target.items()
    }
    for _ in range(_TRIES):
        if hopeful == target:
            break
        gaining = reaching({node: target[node] | values & ahead for node, values in hopeful.items()})
        kept = {node: values & gaining.get(node, false).substitute(from_mirror) for node, values in hopeful.items()}
        if kept == hopeful:
            return kept
        hopeful = kept
    return {}
