"""A short way to a goal, given the values that some way ended with: breadth first, by those nearest to them."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from math import inf
from operator import itemgetter

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.footprints import Footprint
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.ways import Way, Within

_NARROW = 6
"""The most bits of a number whose values are told apart."""


def short_way(
    stepper: Stepper, start: Stop, goal: set[int], like: Way, within: Within | None, budget: Budget
) -> Footprint:
    """A situation is followed only if it is the nearest yet to have one of its values at its node.

    If the goal is not found in time, it gives the situation that came nearest.
    """
    cfg, nodes, known = stepper.cfg, stepper.cfg.nodes, set(like.moves)
    distance = _distance(stepper, start, like.last_values)
    narrow = [n for n, var in enumerate(cfg.vars) if var.bits <= _NARROW or var.kind == "place"]
    fields = cache(lambda node: [0, *(stepper.fields[var] for var in narrow if cfg.live[node] >> var & 1)])
    useful = cache(lambda node: [n for n, move in enumerate(nodes[node].offers) if not move.tidies or move in known])
    records: dict[int, dict[int, float]] = defaultdict(dict)
    layer, seen = [Footprint(start)], {start}
    least, nearest = distance(start[1]), layer[0]
    while layer:
        arrivals = []
        for step in layer:
            if budget.left < 0:
                break
            node, values = step.stop
            is_move = nodes[node].kind is Kind.WAIT
            choices = [n for n in useful(node) if stepper.is_open(node, values, n)] if is_move else None
            for choice in stepper.choices(node, values) if choices is None else choices:
                if (stop := stepper.take(node, values, choice)) not in seen:
                    seen.add(stop)
                    onward = Footprint(stop, step, choice)
                    if nodes[stop[0]].kind is Kind.WAIT:
                        arrivals.append((distance(stop[1]), onward))
                    elif not within or within(stop):
                        if stop[0] in goal:
                            return onward
                        layer.append(onward)
        layer = []
        for left, step in sorted(arrivals, key=itemgetter(0)):
            node, values = step.stop
            best = records[node]
            bettered = [key for field in fields(node) if left < best.get(key := values & field or ~field, inf)]
            if bettered and (not within or within(step.stop)):
                best.update(dict.fromkeys(bettered, left))
                layer.append(step)
                if left < least:
                    least, nearest = left, step
    return nearest


def _distance(stepper: Stepper, start: Stop, aims: dict[int, int]) -> Callable[[int], float]:
    """Each variable that has to change counts 1 at the start, and a number counts less as it gets nearer."""
    cfg, others, numbers = stepper.cfg, [], []
    for var, aim in aims.items():
        field, wanted = stepper.fields[var], stepper.store(0, var, aim)
        if (gap := wanted - (start[1] & field)) and cfg.live[start[0]] >> var & 1:
            if cfg.vars[var].kind in ("number", "visits"):
                numbers.append((field, wanted, gap))
            else:
                others.append((field, wanted))
    return lambda values: (
        sum([values & field != wanted for field, wanted in others])
        + sum([max((wanted - (values & field)) / gap, 0) for field, wanted, gap in numbers])
    )
