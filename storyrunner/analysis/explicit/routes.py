"""The cheapest route to a goal, if closed ways may be forced at a price.

Situations are told apart only by a few kept variables, so a search is about as large as the story's map. A condition on
those cannot be forced.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.analysis.explicit.distance import Condition, Distances
from storyrunner.analysis.explicit.footprints import Tracker
from storyrunner.analysis.explicit.relaxed_plan import Targets
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.core.expression import TRUE, Expr

# Costs, in quarters of a move.
_MOVE = 4
_SIDE_EFFECT = 2
_FORCED = 48
_SPOILT = 160
_LEAST_SEEN, _SEEN_A_NODE = 10_000, 4
_ARRIVED = -1
_TEST, _SET, _DICE, _WAIT = Kind.TEST, Kind.SET, Kind.DICE, Kind.WAIT


class Need(NamedTuple):
    """A condition with no `and` or `or` at its top, and a gap: the most that will do, or on a route, that found."""

    condition: Condition
    gap: int


class Route(NamedTuple):
    choices: list[int]
    """At each stop."""
    needs: list[Need]
    """What it forced, in order."""


class Rules(NamedTuple):
    possible: set[int]
    """The nodes that are not known to be out of reach."""
    kept: int
    """As bits."""
    juggled: int
    """The things that may be dropped anywhere on the way."""
    guarded: tuple[Need, ...]
    """What should stay as it is."""
    price: Callable[[Condition], int | None]
    """What is added for forcing it, or None if that is hopeless."""
    width: int


class Router:
    def __init__(self, tracker: Tracker, distances: Distances) -> None:
        self._tracker, self._stepper, self._distances = tracker, tracker.stepper, distances
        self._cfg = cfg = tracker.stepper.cfg
        self.reads = Reads().of
        self._written = [sum(1 << var for var, _ in node.writes) for node in cfg.nodes]
        self._always_kept = sum(1 << number for number, var in enumerate(cfg.vars) if var.kind in ("dice", "control"))
        self._mask = cache(self._stepper.mask_of)
        self._live = list(map(self._mask, cfg.live))
        self._landings = lru_cache(2)(cfg.past_marks)

    def gap(self, condition: Condition, values: int) -> int:
        return int(self._distances.atom(*condition).gap(values))

    def is_met(self, need: Need, stop: Stop) -> bool:
        """A value that has ceased to matter meets nothing."""
        reads = self.reads(need.condition[0])
        return bool(self._cfg.live[stop[0]] & reads) and self.gap(need.condition, stop[1]) <= need.gap

    def route(self, start: Stop, goal: Targets | Need, rules: Rules) -> Route | None:
        """To one of the targets, or to a wait at which the need is met."""
        stepper, nodes, live, loop_heads = self._stepper, self._cfg.nodes, self._live, self._cfg.loop_heads
        need, targets = (goal, {}) if isinstance(goal, Need) else (None, goal)
        kept = rules.kept | self._always_kept | (self.reads(need.condition[0]) if need else 0)
        mask, landings, seen = self._mask(kept), self._landings(frozenset(targets)), set[Stop]()
        ways_at = cache(partial(self._ways_worth_trying, need=need, rules=rules))
        forcing = cache(lambda test, values: self._forcing((test, True), values, kept, rules))
        queue: list[tuple[int, int, int, int, Any]] = [(0, 0, *start, None)]
        order = count(1)

        def push(cost: int, node: int, values: int, trail: Any, test: Expr = TRUE) -> None:
            if node != _ARRIVED and (node := landings[node]) not in rules.possible:
                return
            if test is TRUE:
                heappush(queue, (cost, next(order), node, values, trail))
            elif forced := forcing(test, values & self._mask(self.reads(test))):
                heappush(queue, (cost + forced[0], next(order), node, values, (trail, forced[1])))

        while queue and len(seen) < rules.width * (_LEAST_SEEN + _SEEN_A_NODE * len(nodes)):
            cost, _, node, values, trail = heappop(queue)
            if node == _ARRIVED:
                return _unwound(trail)
            while (key := (node, values & mask & live[node])) not in seen:
                seen.add(key)
                here = nodes[node]
                kind = here.kind
                self._tracker.spend(1)
                if node in targets:
                    push(cost, _ARRIVED, values, trail, targets[node])
                if kind <= _SET and node in loop_heads:
                    trail = trail, stepper.choices(node, values)[0]
                if kind <= _SET:
                    way = stepper.action(node)(values) if kind is _TEST else 0
                    for other, onward in enumerate(here.next):
                        if other != way:
                            push(cost, onward, values, trail, here.conditions[other])
                    before, values = values, stepper.action(node)(values) if kind is _SET else values
                    if before != values and (harm := self._harm(node, before, values, kept, rules.guarded)):
                        push(cost + harm, here.next[0], values, trail)
                        break
                    node = landings[here.next[way]]
                    continue
                if kind is _DICE:
                    for total in stepper.choices(node, values):
                        rolled = values if here.rolled is None else stepper.store(values, here.rolled, total)
                        push(cost, here.next[0], rolled, (trail, total))
                elif kind is _WAIT and need and self.is_met(need, (node, values)):
                    return _unwound(trail)
                else:
                    for way, must_help in ways_at(node):
                        if not (must_help and need) or self._helps(here.next[way], values, need):
                            onward, test = here.next[way], here.conditions[way]
                            push(cost + _MOVE * (kind is _WAIT), onward, values, (trail, way), test)
                break
        return None

    def _ways_worth_trying(self, node: int, need: Need | None, rules: Rules) -> list[tuple[int, bool]]:
        """Each with whether it must help with the need. Things that were moved to no purpose would multiply places."""
        here, ways = self._cfg.nodes[node], []
        needed = self.reads(need.condition[0]) if need else 0
        for way, first in enumerate(here.next):
            if first not in rules.possible:
                continue
            offer, written = here.offers[way] if here.offers else None, self._written[first]
            if (
                not (offer and offer.built_in and offer.exit is None and written)
                or written & (rules.juggled if offer.tidies else rules.kept)
                or (written == needed and not offer.tidies)
            ):
                ways.append((way, False))
            elif written & needed:
                ways.append((way, True))
        return ways

    def _helps(self, node: int, values: int, need: Need) -> bool:
        return self.gap(need.condition, self._stepper.action(node)(values)) < self.gap(need.condition, values)

    def _harm(self, node: int, before: int, after: int, kept: int, guarded: tuple[Need, ...]) -> int:
        written = self._written[node]
        harm = _SIDE_EFFECT * bool(not self._cfg.nodes[node].in_turn and written & ~kept)
        for condition, most in guarded:
            if self.reads(condition[0]) & written and self.gap(condition, before) <= most < self.gap(condition, after):
                harm += _SPOILT
        return harm

    def _forcing(self, condition: Condition, values: int, kept: int, rules: Rules) -> tuple[int, list[Need]] | None:
        """The cheapest way to make it hold, and its cost. None if there is none."""
        expr, wanted = condition
        if bool(self._stepper.run(expr)(values)) == wanted:
            return 0, []
        if not self.reads(expr) & ~kept:
            return None
        if expr.op == "not":
            return self._forcing((expr.args[0], not wanted), values, kept, rules)
        if expr.op not in ("and", "or"):
            gap, price = self.gap(condition, values), rules.price(condition)
            return (_FORCED + price, [Need(condition, gap)]) if gap > 0 and price is not None else None
        parts = (self._forcing((arg, wanted), values, kept, rules) for arg in expr.args)
        if (expr.op == "and") != wanted:
            return min(filter(None, parts), key=lambda part: part[0], default=None)
        cost, needs = 0, list[Need]()
        for part in parts:
            if not part:
                return None
            cost, needs = cost + part[0], needs + part[1]
        return cost, needs


def _unwound(trail: Any) -> Route:
    route = Route([], [])
    while trail:
        trail, last = trail
        if isinstance(last, list):
            route.needs[:0] = last
        else:
            route.choices.append(last)
    route.choices.reverse()
    return route
