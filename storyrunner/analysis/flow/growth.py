"""Which numbers may grow past the product's limit, and the tests that catch them doing so.

Any counter on a loop passes the limit in the end, but no reader lives that long. So a number is tested only if
it might get there within HORIZON changes. The rest stay out of the analyses' way.
"""

from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import inf
from typing import NamedTuple

from storyrunner.analysis.flow.points import Flow
from storyrunner.core.limits import MAX_NUMBER
from storyrunner.core.program import Program
from storyrunner.language.expression import Expr, any_of, build, const
from storyrunner.language.ranges import Range, range_of
from storyrunner.support.graphs import components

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


_WILD = [_Affine({}, inf)]


def fast_growing(flow: Flow, program: Program) -> set[int]:
    """The variables that might pass the limit within the horizon."""
    writes: dict[int, dict[Expr, list[int]]] = {
        number: defaultdict(list) for number, var in enumerate(flow.vars) if var.slot in program.overflows
    }
    for number, point in enumerate(flow.points if writes else ()):
        for var, expr in point.writes:
            if var in writes:
                writes[var][expr].append(number)

    def sources(var: int) -> set[int]:
        return {part.value for expr in writes[var] for part in expr.walk() if part.op == "slot"} & writes.keys()

    ranges = [(var.low, var.high) for var in flow.vars]
    found = set()
    # Numbers that feed each other are bounded together, after all those that only feed them.
    for group in map(set, components(writes, sources)):
        forms: dict[int, list[_Affine]] = defaultdict(list)
        for expr, points in (write for var in group for write in writes[var].items()):
            enclosure = _enclose(expr, group, ranges)[0]
            for number in points:
                forms[number] += enclosure
        start = max(abs(flow.vars[var].start) for var in group)
        size = _after_many(start, [form for enclosure in forms.values() for form in enclosure])
        if size > MAX_NUMBER and (size := _along_the_story(flow, start, forms)) > MAX_NUMBER:
            found |= group
            continue
        for var in group:
            ranges[var] = max(ranges[var][0], -int(size) - 1), min(ranges[var][1], int(size) + 1)
    return {var for var in found if writes[var]}


def check_overflows(flow: Flow, program: Program, variables: set[int]) -> None:
    for number in range(len(flow.points) if variables else 0):
        for var, expr in flow.points[number].writes:
            if var in variables:
                overflow = program.overflows[flow.vars[var].slot]
                sides = (("<", -MAX_NUMBER),) * overflow.below + ((">", MAX_NUMBER),) * overflow.above
                number = flow.fail_before(
                    number, any_of(build(op, expr, const(end)) for op, end in sides), overflow.fail
                )


def _after_many(size: float, forms: list[_Affine]) -> float:
    """The greatest size that these writes can lead to, made in any order up to the horizon."""
    if any(form.gain > 1 for form in forms):
        return inf
    settled = max([size, *(form.slack / (1 - form.gain) for form in forms if form.gain < 1)])
    return settled + HORIZON * max((form.slack for form in forms if form.gain == 1), default=0)


def _along_the_story(flow: Flow, start: float, forms: dict[int, list[_Affine]]) -> float:
    """Closer than `_after_many`, since a write that is on no loop is made only once."""
    sizes = defaultdict(float, {0: start})
    most = start
    for part in reversed(flow.parts):
        size = max(sizes[number] for number in part)
        made = [form for number in part for form in forms.get(number, ())]
        if len(part) > 1:
            size = _after_many(size, made)
        else:
            size = max([size, *(form.gain * size + form.slack for form in made)])
        if (most := max(most, size)) > MAX_NUMBER:
            break
        for other in (other for number in part for other in flow.after(number)):
            sizes[other] = max(sizes[other], size)
    return most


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
    return _WILD
