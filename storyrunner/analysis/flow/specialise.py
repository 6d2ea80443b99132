"""Rewriting core expressions for a point at which the present state and the remembered places are known."""

from collections.abc import Hashable

from storyrunner.analysis.flow.points import Var
from storyrunner.core.program import STACK, Program
from storyrunner.language.expression import FALSE, Expr, Value, all_of, any_of, build, const, slot

Context = tuple[int | None, ...]
"""The values of the slots that every story has, or None for one that is left to a variable."""

CONTROLS = STACK.stop


class Specialiser:
    """Equal results are the same object, so that whatever is worked out from one is worked out once."""

    def __init__(self, program: Program, values: list[Value]) -> None:
        self.vars: list[Var] = []
        self._program = program
        self._values = values
        self._var_numbers: dict[int, int] = {}
        self._texts: dict[str, int] = {}
        self._controls_read: dict[Hashable, tuple[int, ...]] = {}
        self._done: dict[Hashable, Expr] = {}
        self._shared: dict[Hashable, Expr] = {}

    def var(self, number: int) -> int:
        """The variable for a slot."""
        if number not in self._var_numbers:
            self._var_numbers[number] = len(self.vars)
            kind, name, _, low, high, _ = self._program.slots[number]
            self.vars.append(Var(number, name, kind, self._number(self._values[number]), low, high))
        return self._var_numbers[number]

    def finish(self) -> list[Var]:
        for var in self.vars:
            if var.kind == "text":
                var.high = len(self._texts)
        return self.vars

    def _number(self, value: Value) -> int:
        return self._texts.setdefault(value, len(self._texts)) if isinstance(value, str) else int(value)

    def rewrite(self, expr: Expr, context: Context, supposed: tuple[int, Expr] | None = None) -> Expr:
        if expr.op == "const":
            return expr if isinstance(expr.value, bool) else self._share(const(self._number(expr.value)))
        key = (expr, supposed, *[context[number] for number in self._controls(expr)])
        done = self._done.get(key)
        if done is None:
            done = self._done[key] = self._share(self._rewrite(expr, context, supposed))
        return done

    def _rewrite(self, expr: Expr, context: Context, supposed: tuple[int, Expr] | None) -> Expr:
        op = expr.op
        if op == "slot":
            if supposed and supposed[0] == expr.value:
                return supposed[1]
            known = context[expr.value] if expr.value < CONTROLS else None
            return slot(self.var(expr.value)) if known is None else const(known)
        if op == "after":
            return self.rewrite(expr.args[0], context, (expr.value, self.rewrite(expr.args[1], context)))
        args = [self.rewrite(arg, context, supposed) for arg in expr.args]
        if op != "case":
            return build(op, *args)
        if args[0].op == "const":
            return self.rewrite(expr.value.get(args[0].value, FALSE), context, supposed)
        return any_of(
            all_of((self._share(build("==", args[0], self._share(const(key)))), self.rewrite(row, context, supposed)))
            for key, row in expr.value.items()
        )

    def _controls(self, expr: Expr) -> tuple[int, ...]:
        read = self._controls_read.get(expr)
        if read is None:
            numbers = {number for arg in expr.args for number in self._controls(arg)}
            if expr.op == "slot" and expr.value < CONTROLS:
                numbers.add(expr.value)
            elif expr.op == "case":
                numbers.update(number for row in expr.value.values() for number in self._controls(row))
            read = self._controls_read[expr] = tuple(sorted(numbers))
        return read

    def _share(self, expr: Expr) -> Expr:
        if expr.op == "const" and isinstance(expr.value, bool):
            return expr
        return self._shared.setdefault((expr.op, expr.value, expr.args), expr)
