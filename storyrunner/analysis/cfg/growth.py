"""Which numbers may grow past the product's limit, and the tests that catch them doing so.

Any counter on a loop passes the limit in the end, but no reader lives that long. So a number is tested only if
it might get there within HORIZON changes. The rest stay out of the analyses' way.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import inf, prod
from typing import NamedTuple

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.core.expression import TRUE, Expr, any_of, build, const, slot
from storyrunner.core.limits import MAX_NUMBER
from storyrunner.core.program import Program
from storyrunner.core.ranges import Range, range_of
from storyrunner.support.graphs import components, predecessors, reachable

HORIZON = 100_000
_MOST_FORMS = 64


class _Affine(NamedTuple):
    """A weighted sum of variables, give or take `slack`."""

    weights: dict[int, Fraction]
    slack: float

    @property
    def gain(self) -> Fraction:
        return sum(map(abs, self.weights.values()), Fraction(0))

    def times(self, factor: Fraction, rounding: int = 0) -> "_Affine":
        weights = {var: weight * factor for var, weight in self.weights.items()}
        return _Affine(weights, self.slack * abs(factor) + rounding if factor else 0)

    def plus(self, other: "_Affine") -> "_Affine":
        weights = self.weights | {var: self.weights.get(var, 0) + weight for var, weight in other.weights.items()}
        return _Affine(weights, self.slack + other.slack)


Forms = dict[int, list[_Affine]]
"""What each node may write to a group of numbers."""
_WILD = [_Affine({}, inf)]


def fast_growing(cfg: CFG, program: Program) -> set[int]:
    """The variables that might pass the limit within the horizon."""
    writes: dict[int, dict[Expr, list[int]]] = {
        number: defaultdict(list) for number, var in enumerate(cfg.vars) if var.slot in program.overflows
    }
    for number, node in enumerate(cfg.nodes if writes else ()):
        for var, expr in node.writes:
            if var in writes:
                writes[var][expr].append(number)

    def sources(var: int) -> set[int]:
        return {part.value for expr in writes[var] for part in expr.walk() if part.op == "slot"} & writes.keys()

    ranges = [(var.low, var.high) for var in cfg.vars]
    found, bounds = set(), _Bounds(cfg, ranges)
    # Numbers that feed each other are bounded together, after all those that only feed them.
    for group in map(set, components(writes, sources)):
        forms: Forms = defaultdict(list)
        for expr, nodes in (write for var in group for write in writes[var].items()):
            enclosure = _enclose(expr, group, ranges)[0]
            for number in nodes:
                forms[number] += enclosure
        size = next((size for size in bounds.of(group, forms) if size <= MAX_NUMBER), None)
        if size is None:
            found |= group
            continue
        for var in group:
            ranges[var] = max(ranges[var][0], -int(size) - 1), min(ranges[var][1], int(size) + 1)
    return found


def check_overflows(cfg: CFG, program: Program, variables: set[int]) -> None:
    for number in range(len(cfg.nodes) if variables else 0):
        for var, expr in cfg.nodes[number].writes:
            if var in variables:
                overflow = program.overflows[cfg.vars[var].slot]
                sides = (("<", -MAX_NUMBER),) * overflow.below + ((">", MAX_NUMBER),) * overflow.above
                number = cfg.fail_before(
                    number, any_of(build(op, expr, const(end)) for op, end in sides), overflow.fail
                )


def _after_many(size: float, forms: list[_Affine]) -> float:
    """The greatest size that these writes can lead to, made in any order up to the horizon."""
    if any(form.gain > 1 for form in forms):
        return inf
    settled = max([size, *(form.slack / (1 - form.gain) for form in forms if form.gain < 1)])
    return settled + HORIZON * max((form.slack for form in forms if form.gain == 1), default=0)


class _Bounds:
    def __init__(self, cfg: CFG, ranges: list[Range]) -> None:
        self.cfg = cfg
        self.ranges = ranges

    def of(self, group: set[int], forms: Forms) -> Iterator[float]:
        """Sizes that no number of the group can pass, the cheapest to find first."""
        start = sum(abs(self.cfg.vars[var].start) for var in group)
        yield _after_many(start, [form for made in forms.values() for form in made])
        yield self._along_the_story(start, forms)
        yield self._as_transfers(start, group, forms)

    @cached_property
    def _before(self) -> list[list[int]]:
        return predecessors([node.next for node in self.cfg.nodes])

    def _straight_on(self, number: int) -> Iterator[int]:
        """The node, and those that always come next and have no other way in."""
        yield number
        while (node := self.cfg.nodes[number]).kind in (Kind.MARK, Kind.SET, Kind.DICE):
            if len(self._before[number := node.next[0]]) > 1:
                return
            yield number

    @cached_property
    def _once(self) -> dict[int, int]:
        """The nodes that are passed only as a flag is set for good, as with `once`; each with that flag."""
        nodes, found = self.cfg.nodes, {}
        cleared = {var for node in nodes for var, expr in node.writes if expr is not TRUE}
        for node in nodes:
            for test, first in zip(node.conditions, node.next, strict=False):
                negated = (part.args[0] for part in (test.args if test.op == "and" else (test,)) if part.op == "not")
                flags = {part.value for part in negated if part.op == "slot"} - cleared
                if flags and len(self._before[first]) == 1:
                    written = {var for number in self._straight_on(first) for var, _ in nodes[number].writes}
                    if spent := flags & written:
                        found[first] = min(spent)
        return found

    def _most_times(self, number: int) -> float:
        """How often a node that is on a loop can be passed."""
        once, nodes = self._once, self.cfg.nodes
        behind = reachable([number], lambda at: () if at in once or nodes[at].kind is Kind.WAIT else self._before[at])
        repeats = any(nodes[at].kind is Kind.WAIT for at in behind) or any(number in loop for loop in self.cfg.loops)
        return inf if repeats else len({once[at] for at in behind if at in once}) + (0 in behind)

    def _along_the_story(self, start: float, forms: Forms) -> float:
        """A write that is on no loop is made only once, and so is one that spends a flag."""
        sizes = defaultdict(float, {0: start})
        most = start
        for part in reversed(self.cfg.parts):
            size, steady = max(sizes[number] for number in part), []
            times = {}
            for number in (number for number in part if number in forms):
                if len(part) > 1 and all(form.gain <= 1 for form in forms[number]):
                    steady += forms[number]
                else:
                    times[number] = 1 if len(part) == 1 else self._most_times(number)
            if inf in times.values():
                return inf
            size = _after_many(size, steady)
            gain = prod(_most_gain(forms[number]) ** int(times[number]) for number in times)
            slack = sum(max(form.slack for form in forms[number]) * times[number] for number in times)
            if gain > MAX_NUMBER or (most := max(most, size := gain * (size + slack))) > MAX_NUMBER:
                return inf
            for other in (other for number in part for other in self.cfg.after(number)):
                sizes[other] = max(sizes[other], size)
        return most

    def _as_transfers(self, start: float, group: set[int], forms: Forms) -> float:
        """Where effects only move an amount from one number to another, as in a bank, their total grows slowly."""
        lines = [list(self._straight_on(number)) for number in forms]
        later = {number for line in lines for number in line[1:]}
        slack = 0.0
        for line in (line for line in lines if line[0] not in later):
            values = {var: slot(var) for var in group}
            for number in line:
                values |= {var: _with(expr, values) for var, expr in self.cfg.nodes[number].writes if var in group}
            results = [_enclose(expr, group, self.ranges)[0] for expr in values.values()]
            for var in group:
                if sum(max(abs(form.weights.get(var, Fraction(0))) for form in result) for result in results) > 1:
                    return inf
            slack = max(slack, sum(max(form.slack for form in result) for result in results))
        # On the way, an amount may stand in two numbers at once.
        return (start + HORIZON * slack) * _most_gain([form for made in forms.values() for form in made]) ** 2


def _most_gain(forms: list[_Affine]) -> Fraction:
    return max([Fraction(1), *(form.gain for form in forms)])


def _with(expr: Expr, values: dict[int, Expr]) -> Expr:
    if expr.op == "slot":
        return values.get(expr.value, expr)
    return Expr(expr.op, tuple(_with(arg, values) for arg in expr.args), expr.value)


def _enclose(expr: Expr, group: set[int], ranges: list[Range]) -> tuple[list[_Affine], Range]:
    """Forms over the group's variables, between which the value always lies; and its range."""
    op = expr.op
    if op == "slot" and expr.value in group:
        return [_Affine({expr.value: Fraction(1)}, 0)], ranges[expr.value]
    args = [_enclose(arg, group, ranges) for arg in expr.args]
    if op in ("const", "slot"):
        span = ranges[expr.value] if op == "slot" else (int(expr.value),) * 2
    else:
        span = range_of(op, [span for _, span in args])
    size = max(map(abs, span))
    if size * HORIZON <= MAX_NUMBER or not any(map(_varies, args)):
        return [_Affine({}, size)], span
    forms = _combine(op, args)
    return _WILD if len(forms) > _MOST_FORMS else forms, span


def _varies(enclosed: tuple[list[_Affine], Range]) -> bool:
    return any(form.weights or form.slack == inf for form in enclosed[0])


def _combine(op: str, args: list[tuple[list[_Affine], Range]]) -> list[_Affine]:
    forms = args[0][0]
    if op == "+":
        for others, _ in args[1:]:
            forms = [one.plus(other) for one, other in product(forms, others)]
            forms = _WILD if len(forms) > _MOST_FORMS else forms
        return forms
    if op == "neg":
        return [form.times(Fraction(-1)) for form in forms]
    if op in ("min", "max", "if"):
        return [form for forms, _ in args[op == "if" :] for form in forms]
    if op == "*" and not all(map(_varies, args)):
        (forms, _), (_, factors) = sorted(args, key=_varies, reverse=True)
        return [form.times(Fraction(factor)) for form in forms for factor in set(factors)]
    if op == "/":
        low, high = args[1][1]
        shares = {Fraction(1, by) if by else Fraction(0) for by in (low, high, -1, 0, 1) if low <= by <= high}
        return [form.times(share, 1) for form in forms for share in shares]
    if op == "%":
        return [_Affine({}, 0), *args[1][0]]
    # Right for any operator, since it says nothing. The rules above are only sharper.
    return _WILD
