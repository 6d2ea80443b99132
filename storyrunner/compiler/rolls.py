"""Taking dice and risky divisions out of expressions, and making steps of them."""

from collections import Counter
from collections.abc import Callable

from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.expression import Expr, all_of, build, const, equals, negate, slot
from storyrunner.core.operators import OPERATORS
from storyrunner.core.program import Slot
from storyrunner.core.steps import Assign, Branch, Fail, Roll, Site, Step
from storyrunner.core.text import Message
from storyrunner.model.story import Formula

Link = Callable[[Step], Step]
DiceSlots = dict[tuple[int, int, int], int]

_DIVISIONS = {op for op, operator in OPERATORS.items() if operator.divides}
_RISKS = {"dice", *_DIVISIONS}


class Prelude:
    """The steps that must run before some formulas can be worked out without luck or failure."""

    def __init__(self, layout: Layout, dice_slots: DiceSlots, site: Site) -> None:
        self._layout = layout
        self._dice_slots = dice_slots
        self._site = site
        self._links: list[Link] = []
        self._rolled: list[int] = []
        self._uses: Counter[tuple[int, int]] = Counter()

    def lower(self, formula: Formula) -> Expr:
        return self._hoist(formula.expr, formula)

    def before(self, step: Step) -> Step:
        return _join(self._links, step)

    def _hoist(self, expr: Expr, formula: Formula) -> Expr:
        if risky := self._layout.risky:
            expr = self._layout.model.meaning(expr)
        if not any(part.op in _RISKS or (part.op == "name" and part.value in risky) for part in expr.walk()):
            return self._layout.lower(expr)
        if expr.op == "dice":
            return self._roll(*expr.value)
        args = [self._hoist(expr.args[0], formula)]
        for position, arg in enumerate(expr.args[1:], 1):
            if expr.op == "if":
                args.append(self._only_if(args[0] if position == 1 else negate(args[0]), arg, formula))
            elif expr.op in ("and", "or"):
                args.append(self._only_if(all_of(args if expr.op == "and" else map(negate, args)), arg, formula))
            else:
                args.append(self._hoist(arg, formula))
        if expr.op in _DIVISIONS and not (args[-1].op == "const" and args[-1].value):
            fail = Fail(formula.place, Message("fault.zero_divisor", {}), self._site.state)
            self._links.append(lambda next: Branch(equals(args[-1], 0), fail, next))
        return build(expr.op, *args)

    def _roll(self, count: int, sides: int) -> Expr:
        self._uses[count, sides] += 1
        key = (count, sides, self._uses[count, sides])
        if key not in self._dice_slots:
            self._dice_slots[key] = self._layout.add_slot(Slot("dice", f"{count}d{sides}", count, count, count * sides))
        number = self._dice_slots[key]
        self._rolled.append(number)
        self._links.append(lambda next: Roll(number, count, sides, next, self._site))
        return slot(number)

    def _only_if(self, needed: Expr, expr: Expr, formula: Formula) -> Expr:
        outer, rolled = self._links, len(self._rolled)
        inner = self._links = []
        lowered = self._hoist(expr, formula)
        self._links = outer
        # Dice that are skipped are blanked, or the analyses would have to remember their last roll.
        blanks = tuple((number, const(0)) for number in self._rolled[rolled:])
        if inner:
            outer.append(lambda next: Branch(needed, _join(inner, next), Assign(blanks, next) if blanks else next))
        return lowered


def _join(links: list[Link], step: Step) -> Step:
    for link in reversed(links):
        step = link(step)
    return step
