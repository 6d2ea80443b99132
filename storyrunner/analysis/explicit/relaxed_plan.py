"""Subgoals on the way to a target, found by supposing that nothing once achieved is ever undone.

This is the relaxed plan of classical planning. It only steers a search, so it may be wrong.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.distance import Atom, Condition, Distances
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.core.expression import TRUE, Expr

Targets = dict[int, Expr]
"""Nodes, any one of which will do, each with a condition on the values that are live there."""
Fact = int | Condition | frozenset[tuple[int, Expr]]
"""A node is reached, a condition holds, or one of some targets is met."""
Rule = tuple[Fact, Sequence[Fact], int]
"""A fact, those from which it follows, and what that step costs."""

# Costs, in moves. They choose the plan that asks least of the values.
_GUARDED = 3
_UNMET = 20
_TIDYING = 1_000
_UNPROMISING = 500
_MOST_REPEATS = 100
_MARGINS_A_GAP = 2
WHOLE = 1 << 64
"""The weight of a subgoal. It is large so that the least progress along the widest range is a whole number."""


@dataclass(eq=False)
class _Subgoal:
    atom: Atom
    first_gap: int
    weight: int
    needs: list["_Subgoal"] = field(default_factory=list)


@dataclass
class Plan:
    goals: list[_Subgoal] = field(default_factory=list)
    route: set[int] = field(default_factory=set)
    """The nodes on the way to the target and to each subgoal."""
    mask: int = 0
    """The bits that it reads."""
    size: int = 0
    gaps: frozenset[tuple[Condition, int]] = frozenset()
    """The subgoals that are unmet, and by how much."""
    writers: list[int] = field(default_factory=list)
    """The nodes that it counts on to close the gaps."""
    tidies: bool = False
    """Whether it drops, puts or closes anything."""

    def __or__(self, other: "Plan") -> "Plan":
        return replace(
            self, goals=self.goals + other.goals, route=self.route | other.route, mask=self.mask | other.mask
        )

    def estimate(self, values: int, margin: float) -> tuple[int, int]:
        """What is left to do, and the last part of the story in which all of that can still be done.

        What a subgoal needs counts only until there is progress on the subgoal itself. It aims past each
        threshold by a `margin` of the way there, since the story may take some of that back.
        """
        total, last_chance, pending, seen = 0, 0, list(self.goals), set(self.goals)
        for goal in pending:
            gap = goal.atom.gap(values)
            total += max(gap + int((goal.first_gap + 1) * margin), 0) * (goal.weight // _MARGINS_A_GAP)
            if gap <= 0:
                continue
            total += gap * goal.weight
            last_chance = max(last_chance, goal.atom.last_chance)
            if gap >= goal.first_gap:
                for need in goal.needs:
                    if need not in seen:
                        seen.add(need)
                        pending.append(need)
        return total, last_chance


class Relaxation:
    """The cheapest way to each fact from one stop, worked out only as far as each question needs (Dijkstra)."""

    def __init__(
        self,
        distances: Distances,
        stop: Stop,
        spend: Callable[[int], None],
        noise: Callable[[], float],
        doubts: Counter[object],
        is_strict: bool,
    ) -> None:
        self._distances, self._stepper, self._nodes = distances, distances.stepper, distances.stepper.cfg.nodes
        self._values, self._spend, self._noise = stop[1], spend, noise
        self._doubts = doubts
        """How often each step that writes was counted on in vain."""
        self._costs: dict[Fact, int] = {}
        self._causes: dict[Fact, Sequence[Fact]] = {}
        self._queue: list[tuple[int, int, Fact, Sequence[Fact]]] = [(0, 0, stop[0], ())]
        self._waiting: dict[Fact, list[Rule]] = {}
        self._rules = 0
        self._is_strict = is_strict
        """Whether to count only on writes that narrow a gap as the values stand."""
        self._writers: dict[int, dict[tuple[Expr, int], int]] = defaultdict(dict)
        """For each variable, the first node to write each thing to it, for each degree of doubt."""
        self._unmet: dict[tuple[int, int | None], list[Condition]] = defaultdict(list)
        self._tidying: set[int] = set()

    def plan(self, targets: Targets, is_useful: Callable[[int], bool] | None = None) -> Plan | None:
        """None if there seems to be no way. It does not go on from nodes that are not useful."""
        goal, queue, costs = frozenset(targets.items()), self._queue, self._costs
        for node, condition in targets.items():
            self._add((goal, (node, _plain(condition, True)), 0))
        counted = self._rules - len(targets)
        while queue and goal not in costs:
            cost, _, fact, causes = heappop(queue)
            if fact in costs:
                continue
            costs[fact], self._causes[fact] = cost, causes
            for rule in self._waiting.pop(fact, ()):
                self._add(rule)
            if type(fact) is int and fact < 0:
                self._leave(~fact, tidily=True)
            elif type(fact) is int and (is_useful is None or is_useful(fact)):
                self._leave(fact, tidily=False)
            if self._rules > counted + 200:
                counted, work = self._rules, self._rules - counted
                self._spend(work // 2)
        self._spend((self._rules - counted) // 2)
        return self._extract(goal) if goal in costs else None

    def _add(self, rule: Rule) -> None:
        fact, needs, cost = rule
        self._rules += 1
        dearest = 0
        for need in needs:
            known = self._costs.get(need)
            if known is None and need not in self._waiting:
                self._waiting[need] = []
                known = self._open(need) if type(need) is tuple else None
            if known is None:
                self._waiting[need].append(rule)
                return
            if known and type(need) is tuple:
                cost += _UNMET
            if known > dearest:
                dearest = known
        heappush(self._queue, (dearest + cost, self._rules, fact, needs))

    def _leave(self, number: int, tidily: bool) -> None:
        """Moves that only tidy things away are many and seldom needed, so they follow later, from the fact ~node."""
        node, costs = self._nodes[number], self._costs
        for var, expr in node.writes:
            if self._writers[var].setdefault((expr, self._doubts.get(node.origin, 0)), number) == number:
                self._offer(var, expr, number)
        is_move, postponed = node.kind is Kind.WAIT, False
        for way, (onward, test) in enumerate(zip(node.next, node.conditions, strict=False)):
            if is_move and node.offers[way].tidies != tidily:
                postponed = True
            elif onward not in costs:
                needs = (number,) if test is TRUE else (number, _plain(test, True))
                cost = is_move * (1 if test is TRUE else _GUARDED + int(self._noise() * _UNMET))
                self._add((onward, needs, cost + tidily * _TIDYING))
                if tidily:
                    self._tidying.add(onward)
        if postponed and not tidily:
            self._add((~number, (number,), _TIDYING))

    def _open(self, condition: Condition) -> int | None:
        """Set down the ways to make it hold. Gives its cost if it is seen to hold already."""
        expr, wanted = condition
        if expr.op in ("and", "or"):
            parts = [_plain(arg, wanted) for arg in expr.args]
            for needs in [parts] if (expr.op == "and") == wanted else ([part] for part in parts):
                self._add((condition, needs, 0))
            return None
        atom = self._distances.atom(*condition)
        if atom.gap(self._values) <= 0:
            self._costs[condition] = 0
            return 0
        for var in atom.reads:
            if self._stepper.cfg.vars[var].kind == "dice":
                self._add((condition, (), _UNPROMISING))
            self._unmet[var, atom.needs].append(condition)
            for (written, _), writer in self._writers[var].items():
                if atom.needs is None or written.op != "const" or written.value == atom.needs:
                    self._support(condition, var, written, writer)
        return None

    def _offer(self, var: int, written: Expr, writer: int) -> None:
        keys = [(var, None), (var, written.value)] if written.op == "const" else [k for k in self._unmet if k[0] == var]
        for key in keys:
            for condition in self._unmet.get(key, ()):
                if condition not in self._costs:
                    self._support(condition, var, written, writer)

    def _support(self, condition: Condition, var: int, written: Expr, writer: int) -> None:
        """A write supports an atom if it narrows the gap. One that does not may yet, once other values change."""
        stepper, values, atom = self._stepper, self._values, self._distances.atom(*condition)
        (mask, rolls), run, gap = self._distances.rolls(written), stepper.run(written), atom.gap(values)
        gain = gap - min([atom.gap(stepper.store(values, var, run(values & mask | roll))) for roll in rolls])
        self._rules += 1
        if gain > 0 or (not self._is_strict and (written.op != "const" or len(atom.reads) > 1)):
            cost = min(gap // gain, _MOST_REPEATS) if gain > 0 else _UNPROMISING
            cost += _UNPROMISING * self._doubts.get(self._nodes[writer].origin, 0)
            self._add((condition, (writer,), cost + int(self._noise() * _MOST_REPEATS)))

    def _extract(self, goal: Fact) -> Plan:
        plan, subgoals = Plan(), dict[Condition, _Subgoal]()
        pending = [(plan.goals, goal)]
        for needs, fact in pending:
            for condition in dict.fromkeys(self._atoms(self._conditions(fact, plan.route))):
                if condition not in subgoals:
                    atom = self._distances.atom(*condition)
                    gap = max(atom.gap(self._values), 0)
                    # To spoil what already holds costs less than a subgoal gains, since the plan may call for it.
                    subgoals[condition] = _Subgoal(atom, gap, WHOLE // (gap or 3) or 1)
                    pending += [(subgoals[condition].needs, condition)] * bool(gap)
                    for var in atom.reads:
                        plan.mask |= self._stepper.fields[var]
                needs.append(subgoals[condition])
        plan.size, plan.tidies = len(subgoals), not self._tidying.isdisjoint(plan.route)
        plan.gaps = frozenset((condition, goal.first_gap) for condition, goal in subgoals.items() if goal.first_gap)
        plan.writers = [node for condition, _ in plan.gaps for node in self._causes[condition] if type(node) is int]
        return plan

    def _conditions(self, fact: Fact, route: set[int]) -> Iterator[Fact]:
        """Those on the way to a fact. A test that is passed by chance long before is no part of the plan."""
        is_last_move, steps = True, 0
        while causes := self._causes[fact]:
            fact, steps = causes[0], steps + 1
            assert type(fact) is int
            route.add(fact)
            is_move = self._nodes[fact].kind is Kind.WAIT
            if len(causes) > 1 and (is_move or is_last_move or self._costs[causes[1]]):
                yield causes[1]
            is_last_move &= not is_move
        self._spend(steps // 8)

    def _atoms(self, conditions: Iterable[Fact]) -> Iterator[Condition]:
        for condition in conditions:
            assert type(condition) is tuple
            if condition[0].op in ("and", "or"):
                yield from self._atoms(self._causes[condition])
            else:
                yield condition


def _plain(expr: Expr, wanted: bool) -> Condition:
    return _plain(expr.args[0], not wanted) if expr.op == "not" else (expr, wanted)
