"""Cones of influence: the variables that bear on some others, nearest first."""

from collections import defaultdict
from collections.abc import Iterator

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.cfg.liveness import Reads

_WIDENINGS = 2
WIDEST = 0.8
"""A cone with a larger share of the variables saves too little."""


class Cones:
    def __init__(self, cfg: CFG) -> None:
        self._cfg = cfg
        self._reads = Reads()
        self._writers: dict[int, list[int]] = defaultdict(list)
        self._into: list[list[tuple[int, int]]] = [[] for _ in cfg.nodes]
        for number, node in enumerate(cfg.nodes):
            for var, _ in node.writes:
                self._writers[var].append(number)
            for way, other in enumerate(node.next):
                self._into[other].append((number, way))
        self._always = {number for number, var in enumerate(cfg.vars) if var.kind in ("control", "dice")}

    def around(self, variables: set[int]) -> Iterator[frozenset[int]]:
        """Ever wider sets that hold the variables, none of them near to all that there are."""
        cone = frozenset(variables | self._always)
        for _ in range(1 + _WIDENINGS):
            if len(cone) > WIDEST * len(self._cfg.vars):
                return
            yield cone
            if (wider := cone | self._deciding(cone)) == cone:
                return
            cone = wider

    def _deciding(self, variables: frozenset[int]) -> set[int]:
        """What is read in writing one of them, or is tested earlier in the same move."""
        nodes, read = self._cfg.nodes, 0
        queue = list({number for var in variables for number in self._writers[var]})
        seen = set(queue)
        for number in queue:
            for var, expr in nodes[number].writes:
                read |= self._reads.of(expr) if var in variables else 0
            for source, way in self._into[number]:
                read |= self._reads.of(nodes[source].conditions[way])
                if source not in seen and nodes[source].kind is not Kind.WAIT:
                    seen.add(source)
                    queue.append(source)
        return {var for var, bit in enumerate(reversed(f"{read:b}")) if bit == "1"}
