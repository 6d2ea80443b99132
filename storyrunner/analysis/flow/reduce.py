"""From a compiled story to the smallest flow that behaves as it does."""

from collections.abc import Container

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.flow import bounds, liveness
from storyrunner.analysis.flow.growth import check_overflows, fast_growing
from storyrunner.analysis.flow.long_runs import count_effort, long_runs
from storyrunner.analysis.flow.points import ALWAYS, Flow, Kind, Point
from storyrunner.analysis.flow.unfold import Keep, unfold
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Enter, Note, Step


def flow_for_proof(program: Program, budget: Budget) -> Flow:
    """It keeps every mark, the promises, and all luck, so that a way through it can be replayed in a game.

    It knows nothing of the product's limits, which would slow every question.
    """
    flow = _unfold_all(program, budget)
    is_near_limits = bool(fast_growing(flow, program) or long_runs(flow, budget))
    flow = _reduce(flow, True, budget)
    flow.is_near_limits = is_near_limits
    return flow


def flow_for_limits(program: Program, budget: Budget, endless: Container[Step]) -> Flow:
    """The same, with a fault wherever play would meet a limit, except on the loops that are known to be endless."""
    return _reduce(_with_limits(_unfold_all(program, budget), program, budget, endless), True, budget)


def _unfold_all(program: Program, budget: Budget) -> Flow:
    return unfold(program, program.start, [slot.start for slot in program.slots], lambda mark: True, True, budget)


def _with_limits(flow: Flow, program: Program, budget: Budget, endless: Container[Step] = ()) -> Flow:
    growing = fast_growing(flow, program)
    count_effort(flow, long_runs(flow, budget, endless))
    check_overflows(flow, program, growing)
    return Flow(flow.points, flow.vars)


def flow_for_odds(program: Program, budget: Budget, keep: Keep, situation: Situation | None = None) -> Flow:
    """It keeps only the marks asked for, and no luck that changes nothing. It starts at the situation, if given."""
    start = situation.step if situation else program.start
    values = situation.values if situation else [slot.start for slot in program.slots]

    def is_kept(mark: Enter | Note) -> bool:
        return not (isinstance(mark, Enter) and mark.resumed) and keep(mark)

    return _reduce(_with_limits(unfold(program, start, values, is_kept, False, budget), program, budget), False, budget)


def _reduce(flow: Flow, keeps_luck: bool, budget: Budget) -> Flow:
    flow = _without_idle_points(flow)
    while True:
        budget.spend("simplifying the story")
        flow.live = liveness.live_variables(flow)
        changed = (
            [_simplify(point, flow.live, keeps_luck) for point in flow.points] if flow.vars or not keeps_luck else []
        )
        if not any(changed):
            break
        flow = _without_idle_points(flow)
    if flow.vars:
        bounds.narrow_ranges(flow)
        bounds.cap_counters(flow)
    return flow


def _simplify(point: Point, live: list[int], keeps_luck: bool) -> bool:
    """Drop writes that nothing will read, and forks whose ways are all one. Says whether that made it idle."""
    kind = point.kind
    if kind is Kind.SET and point.writes:
        point.writes = tuple(write for write in point.writes if live[point.next[0]] >> write[0] & 1)
        return not point.writes
    if kind is Kind.DICE and point.rolled is not None and not live[point.next[0]] >> point.rolled & 1:
        point.rolled = None
    is_idle_luck = not keeps_luck and (kind is Kind.DRAW or (kind is Kind.DICE and point.rolled is None))
    if (kind is Kind.TEST or is_idle_luck) and len(set(point.next)) == 1:
        point.kind, point.next, point.conditions, point.weights = Kind.SET, point.next[:1], ALWAYS, ()
        return True
    return False


def _without_idle_points(flow: Flow) -> Flow:
    """Skip each SET that writes nothing, but for one in each loop of them, and number the rest afresh."""
    old = flow.points
    landing = {number: -1 for number, point in enumerate(old) if point.kind is Kind.SET and not point.writes}
    if not landing:
        return flow

    def land(number: int) -> int:
        skipped: dict[int, None] = {}
        while landing.get(number) == -1 and number not in skipped:
            skipped[number] = None
            number = old[number].next[0]
        if landing.get(number, -1) != -1:
            number = landing[number]
        landing.update(dict.fromkeys(skipped, number))
        return number

    landed = [[land(other) for other in point.next] for point in old]
    numbers, order = {0: 0}, [0]
    for number in order:
        for target in landed[number]:
            if target not in numbers:
                numbers[target] = len(order)
                order.append(target)
        old[number].next = [numbers[target] for target in landed[number]]
    return Flow([old[number] for number in order], flow.vars)
