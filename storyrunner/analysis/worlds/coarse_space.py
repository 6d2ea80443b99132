"""As much of a Space as value sets give: that a target is out of reach. Anything else is Undecided."""

from collections.abc import Callable
from functools import cache, cached_property

from storyrunner.analysis.cfg.restless import restless, self_contained
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.value_sets import Unproved, ValueSets
from storyrunner.analysis.proof.space import Undecided
from storyrunner.core.expression import TRUE, Expr

_OBSTACLES_TRIED = 4


class CoarseSpace:
    def __init__(self, simulator: Simulator, pause: Callable[[int], None]) -> None:
        self._simulator, self._stepper, self._pause = simulator, simulator.stepper, pause
        self._keeping = cache(self._value_sets)

    @cached_property
    def anything(self) -> ValueSets:
        return ValueSets(self._stepper, (0, self._stepper.first_values), self._pause)

    @cached_property
    def _restless(self) -> int:
        return restless(self._stepper.cfg)

    def _value_sets(self, kept: int) -> ValueSets:
        try:
            kept = self_contained(self._stepper.cfg, kept)
            return (
                ValueSets(self._stepper, (0, self._stepper.first_values), self._pause, kept) if kept else self.anything
            )
        except Unproved:
            return self.anything

    def where(self, conditions: dict[int, Expr]) -> dict[int, Expr]:
        return conditions

    def way_to(self, conditions: dict[int, Expr]) -> None:
        """What has stopped the guided search is likely to be the reason."""
        obstacles = [kept for kept, _ in self._simulator.obstacles.most_common(_OBSTACLES_TRIED)]
        if all(self._keeping(kept).may_meet(conditions) for kept in (0, self._restless, *obstacles)):
            raise Undecided

    def is_reached(self, conditions: dict[int, Expr]) -> bool:
        self.way_to(conditions)
        return False

    def can_pass(self, nodes: list[int]) -> bool:
        is_seen = any(self._stepper.passed[node] or node in self._simulator.footprints for node in nodes)
        return is_seen or self.is_reached(dict.fromkeys(nodes, TRUE))
