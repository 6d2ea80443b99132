"""Part of a diagram as a condition, so that the guided search can aim at it."""

from bisect import bisect_left

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.analysis.symbolic.encoding import Encoding
from storyrunner.core.expression import Expr, all_of, any_of, build, const, slot

_MOST_BOXES = 3
_MOST_VARIABLES = 6


def condition_within(encoding: Encoding, diagram: Diagram) -> Expr:
    """A few boxes, each a range for each variable, that lie inside the set."""
    variables, boxes, left = list(encoding.census(diagram)), list[Expr](), diagram
    while left != encoding.false and len(boxes) < _MOST_BOXES and len(variables) <= _MOST_VARIABLES:
        box: dict[int, tuple[int, int]] = {}
        for var in variables:
            value = _least(encoding, var, box, left)
            box[var] = value, value
        for var in variables:
            box[var] = _widest(encoding, var, box, diagram)
        boxes.append(_condition(encoding, box))
        left &= ~encoding.truth(boxes[-1])
    return any_of(boxes)


def _least(encoding: Encoding, var: int, box: dict[int, tuple[int, int]], diagram: Diagram) -> int:
    low, high = encoding.ranges[var]

    def meets(top: int) -> bool:
        return (encoding.truth(_condition(encoding, box | {var: (low, top)})) & diagram).satisfiable()

    return low + bisect_left(range(low, high), True, key=meets)


def _widest(encoding: Encoding, var: int, box: dict[int, tuple[int, int]], diagram: Diagram) -> tuple[int, int]:
    (low, high), (value, _) = encoding.ranges[var], box[var]

    def fits(least: int, most: int) -> bool:
        return encoding.truth(_condition(encoding, box | {var: (least, most)})).imp(diagram).valid()

    least = low + bisect_left(range(low, value), True, key=lambda bottom: fits(bottom, value))
    return least, value + bisect_left(range(value + 1, high + 1), True, key=lambda top: not fits(least, top))


def _condition(encoding: Encoding, box: dict[int, tuple[int, int]]) -> Expr:
    return all_of(
        build(op, slot(var), const(bound))
        for var, bounds in box.items()
        for op, bound, end in zip((">=", "<="), bounds, encoding.ranges[var], strict=True)
        if bound != end
    )
