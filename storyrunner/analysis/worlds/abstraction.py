"""What the abstraction leaves vague: where a dropped thing lies, and what a clock shows.

These are guesses at what matters. A poor one makes the proof slower, and never wrong.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.core.expression import COMPARISONS, Expr
from storyrunner.core.program import CARRIED, NOWHERE

FEW_PLACES = 4
"""A thing that can be in no more unnamed places than this is followed exactly."""

Fact = tuple[int, int]
"""A variable, and a constant that it is given or compared with."""


class Mentions:
    """The constants that a CFG has for each variable."""

    def __init__(self, cfg: CFG) -> None:
        self._cfg = cfg
        self._compared = cache(self._comparisons)

    def _comparisons(self, expr: Expr) -> frozenset[Fact]:
        sides = {arg.op: arg.value for arg in expr.args}
        if expr.op in COMPARISONS and sides.keys() == {"slot", "const"}:
            return frozenset([(sides["slot"], sides["const"])])
        return frozenset[Fact]().union(*map(self._compared, expr.args))

    def _by_origin(self) -> Iterator[tuple[object, frozenset[Fact]]]:
        """For each copy of what the writer wrote."""
        nodes = self._cfg.nodes
        built_in = {
            first for node in nodes for offer, first in zip(node.offers, node.next, strict=False) if not offer.place
        }
        for number, node in enumerate(nodes):
            yield from ((index, self._compared(promise)) for index, promise in enumerate(node.promises))
            if node.kind is Kind.WAIT:
                tests = zip(node.offers, node.conditions, strict=True)
                yield from ((offer, self._compared(test)) for offer, test in tests if offer.place)
            elif number not in built_in or node.kind is not Kind.SET:
                read = (*node.conditions, *(expr for _, expr in node.writes))
                given = frozenset((var, expr.value) for var, expr in node.writes if expr.op == "const")
                yield node.origin, given.union(*map(self._compared, read))

    @cached_property
    def named_places(self) -> dict[int, list[int]]:
        """For each thing that can lie about, the places that are told apart. Anywhere else it is just away.

        A place that differs from one room's copy of a step to another's is only "here".
        """
        cfg, common = self._cfg, dict[object, frozenset[Fact]]()
        given: dict[int, set[int]] = defaultdict(set)
        for var, expr in {write for node in cfg.nodes for write in node.writes if cfg.vars[write[0]].kind == "place"}:
            low, high = cfg.range(expr)
            given[var].update(range(low, high + 1))
        for origin, facts in self._by_origin() if given else ():
            common[origin] = common.get(origin, facts) & facts
        named = frozenset[Fact]().union(*common.values())
        found = {}
        for var, places in sorted(given.items()):
            kept = {place for place in places if place in (NOWHERE, CARRIED) or (var, place) in named}
            if len(places - kept) > FEW_PLACES:
                found[var] = sorted(kept | {cfg.vars[var].start})
        return found

    def thresholds(self, var: int) -> list[int]:
        """The least value of each span of a number that no comparison with a constant divides."""
        tests = {test for node in self._cfg.nodes for test in node.conditions + node.promises}
        low, high = self._cfg.vars[var].low, self._cfg.vars[var].high
        edges = {value + up for test in tests for other, value in self._compared(test) if other == var for up in (0, 1)}
        return sorted({low} | {edge for edge in edges if low < edge <= high})


def counters(cfg: CFG) -> set[int]:
    """The numbers that are worked out from themselves."""
    writes = {write for node in cfg.nodes for write in node.writes if cfg.vars[write[0]].kind in ("number", "visits")}
    return {var for var, expr in writes if any(part.op == "slot" and part.value == var for part in expr.walk())}
