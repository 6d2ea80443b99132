"""From a compiled story to the smallest CFG that behaves as it does."""

from collections.abc import Container

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg import bounds, liveness
from storyrunner.analysis.cfg.graph import ALWAYS, CFG, Kind, Node
from storyrunner.analysis.cfg.growth import check_overflows, fast_growing
from storyrunner.analysis.cfg.inlining import Keep, inline
from storyrunner.analysis.cfg.long_runs import count_effort, long_runs
from storyrunner.core.expression import Value
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Enter, Note, Step


def cfg_for_proof(program: Program, budget: Budget) -> CFG:
    """It keeps every mark, the promises, and all luck, so that a way through it can be replayed in a game.

    It knows nothing of the product's limits, which would slow every question.
    """
    cfg = _inline_all(program, budget)
    is_near_limits = bool(fast_growing(cfg, program) or long_runs(cfg, budget))
    cfg = _reduce(cfg, True, budget)
    cfg.is_near_limits = is_near_limits
    return cfg


def cfg_for_limits(program: Program, budget: Budget, endless: Container[Step]) -> CFG:
    """The same, with a fault wherever play would meet a limit, except on the loops that are known to be endless."""
    return _reduce(_with_limits(_inline_all(program, budget), program, budget, endless), True, budget)


def cfg_from(program: Program, budget: Budget, situation: Situation | None) -> CFG:
    """For a proof about what can follow a situation, or else a new game, with the limits in it."""
    return reduce_with_limits(_inline_all(program, budget, situation), program, budget)


def reduce_with_limits(cfg: CFG, program: Program, budget: Budget) -> CFG:
    return _reduce(_with_limits(_without_idle_nodes(cfg), program, budget), True, budget)


def _inline_all(program: Program, budget: Budget, situation: Situation | None = None) -> CFG:
    return inline(program, *_start(program, situation), lambda mark: True, True, budget)


def _start(program: Program, situation: Situation | None) -> tuple[Step, list[Value]]:
    return (situation.step, situation.values) if situation else (program.start, [slot.start for slot in program.slots])


def _with_limits(cfg: CFG, program: Program, budget: Budget, endless: Container[Step] = ()) -> CFG:
    growing = fast_growing(cfg, program)
    count_effort(cfg, long_runs(cfg, budget, endless))
    check_overflows(cfg, program, growing)
    return CFG(cfg.nodes, cfg.vars)


def cfg_for_odds(program: Program, budget: Budget, keep: Keep, situation: Situation | None = None) -> CFG:
    """It keeps only the marks asked for, and no luck that changes nothing. It starts at the situation, if given."""
    start, values = _start(program, situation)

    def is_kept(mark: Enter | Note) -> bool:
        return not (isinstance(mark, Enter) and mark.resumed) and keep(mark)

    return _reduce(_with_limits(inline(program, start, values, is_kept, False, budget), program, budget), False, budget)


def _reduce(cfg: CFG, keeps_luck: bool, budget: Budget) -> CFG:
    cfg = _without_idle_nodes(cfg)
    while True:
        budget.spend("simplifying the story")
        cfg.live = liveness.live_variables(cfg)
        changed = [_simplify(node, cfg.live, keeps_luck) for node in cfg.nodes] if cfg.vars or not keeps_luck else []
        if not any(changed):
            break
        cfg = _without_idle_nodes(cfg)
    if cfg.vars:
        bounds.narrow_ranges(cfg)
        bounds.cap_counters(cfg)
    return cfg


def _simplify(node: Node, live: list[int], keeps_luck: bool) -> bool:
    """Drop writes that nothing will read, and forks whose ways are all one. Says whether that made it idle."""
    kind = node.kind
    if kind is Kind.SET and node.writes:
        node.writes = tuple(write for write in node.writes if live[node.next[0]] >> write[0] & 1)
        return not node.writes
    if kind is Kind.DICE and node.rolled is not None and not live[node.next[0]] >> node.rolled & 1:
        node.rolled = None
    is_idle_luck = not keeps_luck and (kind is Kind.DRAW or (kind is Kind.DICE and node.rolled is None))
    if (kind is Kind.TEST or is_idle_luck) and len(set(node.next)) == 1:
        node.kind, node.next, node.conditions, node.weights = Kind.SET, node.next[:1], ALWAYS, ()
        return True
    return False


def _without_idle_nodes(cfg: CFG) -> CFG:
    """Skip each SET that writes nothing, but for one in each loop of them, and number the rest afresh."""
    old = cfg.nodes
    landing = {number: -1 for number, node in enumerate(old) if node.kind is Kind.SET and not node.writes}
    if not landing:
        return cfg

    def land(number: int) -> int:
        skipped: dict[int, None] = {}
        while landing.get(number) == -1 and number not in skipped:
            skipped[number] = None
            number = old[number].next[0]
        if landing.get(number, -1) != -1:
            number = landing[number]
        landing.update(dict.fromkeys(skipped, number))
        return number

    landed = [[land(other) for other in node.next] for node in old]
    numbers, order = {0: 0}, [0]
    for number in order:
        for target in landed[number]:
            if target not in numbers:
                numbers[target] = len(order)
                order.append(target)
        old[number].next = [numbers[target] for target in landed[number]]
    return CFG([old[number] for number in order], cfg.vars)
