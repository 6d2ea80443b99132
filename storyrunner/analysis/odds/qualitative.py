"""What the methods of the proof can tell about a goal, in a story that is too large to solve."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import TypeVar

from oxidd.util import DDMemoryError

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.odds.ways import with_usual_luck
from storyrunner.analysis.odds.without_drops import without_tidying
from storyrunner.analysis.proof.space import Trace
from storyrunner.analysis.symbolic.acceleration import Region
from storyrunner.analysis.symbolic.backward_search import SymbolicSpace
from storyrunner.analysis.symbolic.encoding import room_for_nodes
from storyrunner.analysis.symbolic.invariant_inference import proven_space
from storyrunner.core.expression import TRUE
from storyrunner.core.steps import Offer
from storyrunner.support.graphs import finishing_order

Answer = TypeVar("Answer")
IsSure = Callable[[Stop], bool]

_LISTED = 3_000
_FIRST_LOOK = 20_000
_WORK_A_SECOND = 200_000
_NODES_A_SECOND = 600_000
_MOST_NODES = 1 << 22


def find_way(cfg: CFG, goal: set[int], budget: Budget, within: IsSure | None = None) -> list[Offer] | None:
    """Moves that reach the goal with the usual luck, or else with some. None is a proof that there are none.

    The list is empty if the way needs no move, or is too long to write down. Raises OutOfBudget.
    """
    explicit, untidy = ExplicitSearch(Stepper(cfg), budget), without_tidying(cfg)
    if not within and explicit.grow(_LISTED):
        return _moves(cfg, explicit.nearest(lambda stop: stop[0] in goal))
    for simpler in dict.fromkeys((with_usual_luck(untidy), untidy, cfg)):
        with suppress(OutOfBudget):
            time, stepper = budget.share(0.5), Stepper(simpler)
            work = int(time.left * _WORK_A_SECOND)
            if found := Simulator(stepper, time).pursue(dict.fromkeys(goal, TRUE), work, within=within):
                trace = without_detours(found.trace(), stepper, lambda stop: stop[0] in goal, budget.share(0.3))
                is_safe = not within or all(map(within, _stops(stepper, trace)))
                return _moves(simpler, trace if is_safe else found.trace())
    if within:
        raise OutOfBudget
    return Searcher(cfg).way(goal, budget)


def _moves(cfg: CFG, trace: Trace | None) -> list[Offer] | None:
    return trace and [cfg.nodes[node].offers[way] for node, way in trace.choices if cfg.nodes[node].kind is Kind.WAIT]


def _stops(stepper: Stepper, trace: Trace) -> Iterator[Stop]:
    return accumulate(trace.choices, lambda stop, step: stepper.take(*stop, step[1]), initial=stepper.start())


class Searcher:
    """The backward search. A goal is a set of nodes. Each question may raise OutOfBudget."""

    _budget: Budget

    def __init__(self, cfg: CFG) -> None:
        self.cfg = cfg
        self._stepper = Stepper(cfg)

    @cached_property
    def _diagrams(self) -> SymbolicSpace:
        simulator = Simulator(self._stepper, self._budget)
        simulator.explore(_FIRST_LOOK)
        nodes = min(room_for_nodes(self._budget, _NODES_A_SECOND), _MOST_NODES)
        return proven_space(simulator, ExplicitSearch(self._stepper, self._budget), nodes, lambda work: self._pause())

    def _pause(self) -> None:
        self._budget.spend("searching for ways to the endings")

    def _ask(self, question: Callable[[], Answer], budget: Budget) -> Answer:
        self._budget, answers = budget, list[Answer]()
        self._pause()
        if "_diagrams" in vars(self):
            self._diagrams.simulator.budget = budget

        def job() -> None:
            with suppress(OutOfBudget):
                with suppress(DDMemoryError):
                    answers.append(question())
                # Dead nodes would make every later question fail too.
                if not answers and "_diagrams" in vars(self):
                    self._diagrams.forget()

        try:
            budget.enforce(job)
        except OutOfBudget:
            # A question that was cut off may have left them half changed.
            vars(self).pop("_diagrams", None)
        if not answers:
            raise OutOfBudget
        return answers[0]

    def way(self, goal: set[int], budget: Budget) -> list[Offer] | None:
        return _moves(self.cfg, self._ask(lambda: self._diagrams.way_to(self._diagrams.at(goal)), budget))

    def certainty(self, goal: set[int], budget: Budget) -> IsSure:
        """Tells the stops from which the best play is certain to reach the goal.

        They are the largest region that can reach it without risking any luck that leads out.
        """
        return self._ask(lambda: self._certainty(goal), budget)

    def _certainty(self, goal: set[int]) -> IsSure:
        space = self._diagrams
        target = space.at(node for part in self.cfg.parts for node in part if node in goal)
        region, holds = space.reaching(target), space.encoding.holds
        while (safe := self._without_risks(region)) != region:
            region = space.reaching(target, safe)
        return lambda stop: stop[0] in region and holds(region[stop[0]], stop[1])

    def _without_risks(self, region: Region) -> Region:
        """From the endings back, so that one pass carries a risk through all the nodes that lead to it."""
        encoding, safe = self._diagrams.encoding, dict(region)
        for number in (number for number in finishing_order(0, self.cfg.after) if number in region):
            self._pause()
            node, onward, risky = self.cfg.nodes[number], encoding.false, encoding.false
            for way, target in enumerate(node.next):
                backward = encoding.backward(number, way) or (lambda values: values)
                after = safe.get(target, encoding.false)
                onward |= backward(after)
                if node.kind in (Kind.DRAW, Kind.DICE):
                    risky |= backward(~after)
            if node.next:
                safe[number] &= onward & ~risky
        return {number: values for number, values in safe.items() if values != encoding.false}
