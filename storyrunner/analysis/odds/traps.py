"""Telling a random reading that will never end from one that is only long."""

from collections import defaultdict
from collections.abc import Iterable

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.support.graphs import reachable

_MOST_REMEMBERED = 200_000


class Traps:
    def __init__(self, cfg: CFG, budget: Budget) -> None:
        self.cfg = cfg
        self.stepper = Stepper(cfg)
        self._budget = budget
        before = defaultdict(list)
        for number, node in enumerate(cfg.nodes):
            for other in node.next:
                before[other].append(number)
        self._can_end = reachable(cfg.of_kind(Kind.END), before.__getitem__)
        self._hopeless: set[int] = set()
        self._trapped: set[Stop] = set()
        self.inside: set[int] = set()
        """The nodes that a run may yet pass in any of the traps found."""

    def is_hopeless(self, node: int) -> bool:
        """No link leads from here to an ending."""
        if node in self._can_end:
            return False
        if node not in self._hopeless:
            found = reachable([node], lambda node: () if node in self._hopeless else self.cfg.after(node))
            self._hopeless |= found
            self.inside |= found
        return True

    def holds(self, stop: Stop, effort: int) -> bool:
        """Whether about this many steps show that nothing that can follow the situation is an ending."""
        if stop in self._trapped or self.is_hopeless(stop[0]):
            return True
        stepper, seen, pending = self.stepper, {stop}, [stop]
        stepper.passed[:] = bytes(len(stepper.passed))
        for node, values in pending:
            choices = stepper.choices(node, values)
            effort -= len(choices) + 1
            if effort < 0 or self._budget.left < 0 or self.cfg.nodes[node].kind is Kind.END:
                return False
            fresh = {stepper.take(node, values, choice) for choice in choices} - seen
            seen |= fresh
            pending += fresh
        if len(self._trapped) < _MOST_REMEMBERED:
            self._trapped |= seen
        self.inside.update(marks_passed(stepper))
        return True


def marks_passed(stepper: Stepper) -> Iterable[int]:
    mark = -1
    while (mark := stepper.passed.find(1, mark + 1)) >= 0:
        yield mark
