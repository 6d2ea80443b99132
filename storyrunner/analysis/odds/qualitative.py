"""Whether a goal is possible, and whether it is certain, by the proof's methods. A goal is a set of nodes.

Each question may raise OutOfBudget.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from oxidd.util import DDMemoryError

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.odds.ways import Way, Within, spares_the_reader, way_of, with_usual_luck, without_gambles
from storyrunner.analysis.symbolic.acceleration import Region
from storyrunner.analysis.symbolic.backward_search import SymbolicSpace
from storyrunner.analysis.symbolic.encoding import Encoding, room_for_nodes
from storyrunner.analysis.symbolic.invariant_inference import proven_space
from storyrunner.core.expression import TRUE
from storyrunner.support.graphs import finishing_order

Answer = TypeVar("Answer")

_DOING = "searching for ways to the endings"
_LISTED = 3_000
_FIRST_LOOK = 5_000
_WORK_A_SECOND = 200_000
_NODES_A_SECOND = 600_000
_MOST_NODES = 1 << 22


def find_way(cfg: CFG, goal: set[int], budget: Budget, within: Within | None = None) -> Way | None:
    """One with no gamble, or with only the usual luck, or else any. None is a proof that there is none."""
    real, usual = Stepper(cfg), Stepper(with_usual_luck(cfg))
    explicit = ExplicitSearch(real, budget)
    if not within and explicit.grow(_LISTED):
        trace = explicit.nearest(lambda stop: stop[0] in goal)
        return trace and way_of(real, trace)
    way = None if within else cautious_way(usual.cfg, goal, budget.share(0.5))
    if usual.cfg is not cfg:
        way = way or _pursue(usual, goal, budget.share(0.2), within or spares_the_reader(real, goal))
    if way := way or _pursue(real, goal, budget.share(0.9 if within else 0.6), within):
        return way
    if within:
        raise OutOfBudget
    trace = _ask_diagrams(real, lambda space: space.way_to(space.at(goal)), budget)
    return trace and way_of(real, trace)


def cautious_way(cfg: CFG, goal: set[int], budget: Budget) -> Way | None:
    """One with no gamble on it, if the story has any. None proves nothing."""
    cautious = without_gambles(cfg, goal)
    return None if cautious is cfg else _pursue(Stepper(cautious), goal, budget, None)


def _pursue(stepper: Stepper, goal: set[int], budget: Budget, within: Within | None) -> Way | None:
    with suppress(OutOfBudget):
        work = int(budget.left * _WORK_A_SECOND)
        if found := Simulator(stepper, budget).pursue(dict.fromkeys(goal, TRUE), work, within=within):
            return way_of(
                stepper, without_detours(found.trace(), stepper, lambda stop: stop[0] in goal, budget, within)
            )
    return None


def certainty(cfg: CFG, goal: set[int], budget: Budget) -> Within:
    """Tells the stops from which the best play is certain to reach the goal.

    They are the largest region that can reach it without risking any luck that leads out.
    """

    def ask(space: SymbolicSpace) -> Within:
        target = space.at(node for part in cfg.parts for node in part if node in goal)
        region, encoding = space.reaching(target), space.encoding
        while (safe := _without_risks(encoding, region, budget)) != region:
            region = space.reaching(target, safe)
        return lambda stop: stop[0] in region and encoding.holds(region[stop[0]], stop[1])

    return _ask_diagrams(Stepper(cfg), ask, budget)


def _ask_diagrams(stepper: Stepper, question: Callable[[SymbolicSpace], Answer], budget: Budget) -> Answer:
    answers: list[Answer] = []

    def job() -> None:
        simulator = Simulator(stepper, budget)
        simulator.explore(_FIRST_LOOK)
        nodes = min(room_for_nodes(budget, _NODES_A_SECOND), _MOST_NODES)
        with suppress(DDMemoryError):
            space = proven_space(simulator, ExplicitSearch(stepper, budget), nodes, lambda work: budget.spend(_DOING))
            try:
                answers.append(question(space))
            finally:
                if not answers:
                    space.forget()

    budget.enforce(job)
    if not answers:
        raise OutOfBudget
    return answers[0]


def _without_risks(encoding: Encoding, region: Region, budget: Budget) -> Region:
    """From the endings back, so that one pass carries a risk through all the nodes that lead to it."""
    cfg, safe = encoding.cfg, dict(region)
    for number in (number for number in finishing_order(0, cfg.after) if number in region):
        budget.spend(_DOING)
        node, onward, risky = cfg.nodes[number], encoding.false, encoding.false
        for way, target in enumerate(node.next):
            backward = encoding.backward(number, way) or (lambda values: values)
            after = safe.get(target, encoding.false)
            onward |= backward(after)
            if node.kind in (Kind.DRAW, Kind.DICE):
                risky |= backward(~after)
        if node.next:
            safe[number] &= onward & ~risky
    return {number: values for number, values in safe.items() if values != encoding.false}
