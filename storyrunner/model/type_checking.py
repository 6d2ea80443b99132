"""Checking an expression's names, types and range, once everything in the story is known."""

from itertools import accumulate
from typing import NamedTuple

from storyrunner.core.expression import COMPARISONS, Expr
from storyrunner.core.operators import OPERATORS, QUERIES, TRUTH, Operator, Range, Type
from storyrunner.model.fields import TRUTHS
from storyrunner.model.names import Names
from storyrunner.model.size_limits import MAX_OPERATORS
from storyrunner.model.story import DEFAULT_BOUND, NamedFormula
from storyrunner.support.places import Place
from storyrunner.support.words import code
from storyrunner.syntax.expressions import FUNCTIONS, MAX_DEPTH, MAX_TERMS, MAX_VALUE
from storyrunner.syntax.yaml.nodes import Scalar

NOUNS = {"number": "a number", "flag": "a truth value", "text": "text"}
TRUTH_OPERATORS = frozenset(op for table in (OPERATORS, QUERIES) for op in table if table[op].gives == "flag")


class Use(NamedTuple):
    """An expression, and what its place asks of it."""

    expr: Expr
    node: Scalar
    wanted: Type | None
    context: str
    """`rolled` may roll and fail, `promise` may ask about endings, `light` may not ask about the dark.

    A `formula` may do all of it, and is judged where it is used.
    """
    state: str | None


class _Known(NamedTuple):
    type: Type | None
    """None after a mistake, so that it is reported once."""
    range: Range = TRUTH
    free: str | None = None
    """The variable that makes this text impossible to compare."""


def check_expansion(names: Names, expr: Expr, place: Place) -> tuple[int, int]:
    """Its terms and depth with its formulas written out. They are counted, since a few lines can stand for billions."""
    formulas = names.model.formulas

    def size(part: Expr) -> tuple[int, int]:
        if part.op == "name" and (named := formulas.get(part.value)):
            names.expanded += named.terms
            return named.terms, named.depth + 1
        sizes = [size(arg) for arg in part.args]
        return sum(terms for terms, _ in sizes) or 1, max((depth + 1 for _, depth in sizes), default=0)

    terms, depth = size(expr)
    for excess, problem in (
        (terms > MAX_TERMS, f"this has more than {MAX_TERMS:,} terms"),
        (depth > MAX_DEPTH, f"this is nested more than {MAX_DEPTH} deep"),
        (names.expanded > MAX_OPERATORS, f"the story has more than {MAX_OPERATORS:,} terms"),
    ):
        if excess:
            help = "Work a part of it out with `set`, and keep that in a variable."
            names.log.stop("limit", place, f"With its formulas written out, {problem}.", help)
    return terms, depth


class TypeChecker:
    def __init__(self, names: Names, use: Use) -> None:
        self.names = names
        self.use = use
        self._restricted: dict[str, str] = {}

    def check(self) -> None:
        if self.names.model.formulas:
            check_expansion(self.names, self.use.expr, self._place(self.use.expr))
        self._expect(self.use.expr, self.use.wanted)

    def define(self, named: NamedFormula) -> None:
        named.type, named.range, named.free = self._infer(self.use.expr)
        named.restricted = self._restricted

    def _restrict(self, kind: str, expr: Expr, within: str | None = None) -> None:
        """Report a part that this place does not allow. `within` is the part, if it lies in the formula `expr`."""
        context, part = self.use.context, within or self._written(expr)
        if context == "formula":
            self._restricted.setdefault(kind, part)
            return
        if kind == "dice" and context != "rolled":
            message = "Dice cannot be rolled here: a menu or a text must be the same each time."
            help = "Roll them in an effect, as in `set: {roll: 2d6}`, or in the `if` of an event under `then`."
        elif kind == "divisor" and context != "rolled":
            message = "This divisor could be 0, and a menu or a text must never fail."
            help = f"Give it a `min` of 1, or divide by {code(f'max(1, {part})')}."
        elif kind in ("won", "ended") and context != "promise":
            message, help = f"`{kind}()` can be used only in a promise.", "Use `at(…)` or `visited(…)` here."
        elif kind == "dark" and context == "light":
            message, help = "`dark()` depends on this very condition.", "Use a flag here instead."
        else:
            return
        self._report(expr, f"The formula {code(expr.value)} uses {code(part)}. {message}" if within else message, help)

    def _place(self, expr: Expr) -> Place:
        return self.names.term(self.use.node, expr.start, expr.end)

    def _written(self, expr: Expr) -> str:
        return self.use.node.text[expr.start : expr.end]

    def _report(self, expr: Expr, message: str, help: str) -> None:
        self.names.log.add("bad-expression", self._place(expr), message, help)

    def _expect(self, expr: Expr, wanted: Type | None) -> _Known:
        known = self._infer(expr)
        if not wanted or not known.type or known.type == wanted:
            return known
        written = self._written(expr)
        if wanted == "flag":
            test = " > 0" if known.type == "number" else ' == "…"'
            help = f"Compare it with something, as in {code(written + test)}."
            variable = self.names.model.variables.get(expr.value) if expr.op == "name" else None
            if variable and (start := TRUTHS.get(str(variable.start).lower())) is not None:
                help = f"Under `vars`, only `true` and `false` start a flag: write `{written}: {str(start).lower()}`."
            elif expr.op == "const" and known.type == "text":
                help = "Leave out the quotes: a name in a condition stands bare."
        elif wanted == "number" and known.type == "flag":
            help = f"To count it, write {code(f'(1 if {written} else 0)')}."
        else:
            help = f"Use {NOUNS[wanted]} here: values are never converted."
        self._report(expr, f"{code(written)} is {NOUNS[known.type]}, but {NOUNS[wanted]} is needed here.", help)
        return _Known(None)

    def _infer(self, expr: Expr) -> _Known:
        op = expr.op
        if op == "const":
            if isinstance(expr.value, str):
                return _Known("text")
            return _Known("flag") if isinstance(expr.value, bool) else _Known("number", (expr.value, expr.value))
        if op == "name":
            return self._name(expr)
        if op == "dice":
            self._restrict("dice", expr)
            return _Known("number", (expr.value[0], expr.value[0] * expr.value[1]))
        if op in QUERIES:
            return self._query(expr)
        operator = OPERATORS[op]
        if operator.form == "choice":
            self._expect(expr.args[0], operator.takes[0])
            first = self._infer(expr.args[1])
            second = self._expect(expr.args[2], first.type)
            return _Known(second.type, operator.range(TRUTH, first.range, second.range), first.free or second.free)
        return self._equality(expr) if operator.takes == (None, None) else self._operation(expr, operator)

    def _name(self, expr: Expr, help: str | None = None) -> _Known:
        model = self.names.model
        if self.names.mentions is not None:
            self.names.note("flag or variable", expr.value, self._place(expr))
        if variable := model.variables.get(expr.value):
            variable.read = True
            return _Known(
                variable.type, variable.nominal_range, variable.name if variable.free or variable.asked else None
            )
        if named := model.formulas.get(expr.value):
            named.read = True
            for kind, part in named.restricted.items():
                self._restrict(kind, expr, part)
            return _Known(named.type, named.range, named.free)
        if expr.value in model.things:
            help = f"To ask whether the player has it, write `has({expr.value})`."
        elif expr.value in model.states:
            help = f"To ask whether the player has been there, write `visited({expr.value})`."
        elif expr.value in FUNCTIONS:
            help = f"It needs brackets, as in `{FUNCTIONS[expr.value]}`."
        elif expr.value.lower() in ("yes", "no", "on", "off"):
            help = "Inside an expression, write `true` or `false`."
        self.names.variable(expr.value, self._place(expr), "flag or variable", help)
        return _Known(None)

    def _equality(self, expr: Expr) -> _Known:
        left, right = expr.args
        first, model = self._infer(left), self.names.model
        if (
            first.type == "text"
            and right.op == "name"
            and right.value not in model.variables
            and right.value not in model.formulas
        ):
            second = self._name(right, f'If it is text, put it in quotes: `"{right.value}"`.')
        else:
            second = self._expect(right, first.type)
        free = first.free or second.free
        if free and model.variables[free].free:
            message = f"{code(free)} can be shown but not compared: it is filled from other values."
            self._report(expr, message, "Offer the answers as options, and set a flag for each.")
        elif free and second.type and {model.meaning(side).op for side in expr.args} != {"name", "const"}:
            message = f"{code(free)} is filled by `ask`, so it can be compared only with fixed words."
            self._report(expr, message, f'Put the words in quotes, as in `{free} == "open sesame"`.')
        return _Known("flag")

    def _operation(self, expr: Expr, operator: Operator) -> _Known:
        args = []
        for arg, wanted in zip(expr.args, operator.wants(len(expr.args)), strict=True):
            args.append(self._expect(arg, wanted))
            if expr.op in COMPARISONS and not args[-1].type:
                break
        if operator.gives == "flag" and not operator.divides:
            return _Known("flag")
        if not all(arg.type for arg in args):
            return _Known(None)
        if operator.divides and args[-1].range[0] <= 0 <= args[-1].range[1]:
            self._restrict("divisor", expr.args[-1])
        ranges = [arg.range for arg in args]
        # A chain is worked out from the left, so it can pass the limit on the way and come back.
        steps = [*accumulate(ranges, operator.range)] if operator.form == "chain" else [operator.range(*ranges)]
        if any(max(-least, most) > MAX_VALUE for least, most in steps):
            help = "Give its variables a smaller `min` and `max`."
            self.names.log.stop("limit", self._place(expr), "This value could pass ±2⁶².", help)
        return _Known(operator.gives, steps[-1])

    def _query(self, expr: Expr) -> _Known:
        op, names, context = expr.op, self.names, self.use.context
        ids = [(arg.value, self._place(arg)) for arg in expr.args]
        if op in ("won", "ended", "dark"):
            self._restrict(op, expr)
        elif op == "has":
            names.thing(*ids[0], "item")
        elif op == "opened" and (thing := names.thing(*ids[0], "item")) and not thing.is_container:
            self._report(expr, f"{code(thing.id)} is not a container.", "Give it `holds: []`, or use a flag.")
        elif len(ids) == 2:
            names.thing(*ids[0])
            names.place(*ids[1])
        elif op in ("at", "visited", "visits") and names.state(*ids[0]) and op == "at" and context == "promise":
            state = names.model.states[ids[0][0]]
            if (state.last and state.last.returns) or (state.to is not None and not state.options):
                message = f"The story never waits or ends in {code(state.id)}, so a promise never finds it there."
                self._report(expr, message, f"Write `visited({self._written(expr.args[0])})`.")
        gives = QUERIES[op].gives
        return _Known(gives, TRUTH if gives == "flag" else (0, DEFAULT_BOUND))
