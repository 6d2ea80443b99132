"""Rewriting core expressions for a node at which the present state and the remembered places are known."""

from collections.abc import Hashable
from functools import cache

from storyrunner.analysis.cfg.graph import Var
from storyrunner.core.expression import FALSE, Expr, Value, all_of, any_of, build, const, fold, slot
from storyrunner.core.program import CONTROLS, Program

Context = tuple[int | None, ...]
"""The values of the slots that every story has, or None for one that is left to a variable.

A remembered place that is left to a variable is minus its level, which tells it from an empty one.
"""


class Specialiser:
    """Equal results are the same object, so that whatever is worked out from one is worked out once."""

    def __init__(self, program: Program, values: list[Value]) -> None:
        self.vars: list[Var] = []
        self._program = program
        self._values = values
        self._var_numbers: dict[int, int] = {}
        self.texts: dict[str, int] = {}
        self._reads = cache(self._slots_read)
        self._done: dict[Hashable, Expr] = {}
        self._shared: dict[Hashable, Expr] = {}

    def var(self, number: int) -> int:
        """The variable for a slot."""
        if number not in self._var_numbers:
            self._var_numbers[number] = len(self.vars)
            kind, name, _, low, high, _ = self._program.slots[number]
            start = fold(str(self._values[number])) if number in self._program.answers else self._values[number]
            self.vars.append(Var(number, name, kind, self.number(start), low, high))
        return self._var_numbers[number]

    def finish(self) -> list[Var]:
        for var in self.vars:
            if var.kind == "text":
                var.high = len(self.texts)
        return self.vars

    def number(self, value: Value) -> int:
        return self.texts.setdefault(value, len(self.texts)) if isinstance(value, str) else int(value)

    def rewrite(self, expr: Expr, context: Context, supposed: tuple[int, Expr] | None = None) -> Expr:
        read, controls = self._reads(expr)
        if supposed and supposed[0] not in read:
            supposed = None
        key = (expr, supposed, *[context[number] for number in controls]) if controls or supposed else expr
        done = self._done.get(key)
        if done is None:
            done = self._done[key] = self._share(self._rewrite(expr, context, supposed))
        return done

    def _rewrite(self, expr: Expr, context: Context, supposed: tuple[int, Expr] | None) -> Expr:
        op = expr.op
        if op == "const":
            return const(self.number(expr.value)) if isinstance(expr.value, str) else const(expr.value)
        if op == "slot":
            if supposed and supposed[0] == expr.value:
                return supposed[1]
            if expr.value in self._program.unchanging:
                return const(self._values[expr.value])
            known = context[expr.value] if expr.value < CONTROLS else None
            return slot(self.var(expr.value)) if known is None else const(known)
        if op == "fold":
            # The variable holds its text folded.
            return self.rewrite(expr.args[0], context)
        if op == "after":
            return self.rewrite(expr.args[0], context, (expr.value, self.rewrite(expr.args[1], context)))
        if op in ("and", "or"):
            # Lazily, since most of a world's conditions are settled by their first part.
            return (all_of if op == "and" else any_of)(self.rewrite(arg, context, supposed) for arg in expr.args)
        args = [self.rewrite(arg, context, supposed) for arg in expr.args]
        if op != "case":
            return build(op, *args)
        if args[0].op == "const":
            return self.rewrite(expr.value.get(args[0].value, FALSE), context, supposed)
        return any_of(
            all_of((self._share(build("==", args[0], self._share(const(key)))), self.rewrite(row, context, supposed)))
            for key, row in expr.value.items()
        )

    def _slots_read(self, expr: Expr) -> tuple[frozenset[int], tuple[int, ...]]:
        """All of them, and those that a context may know."""
        parts = (*expr.args, *expr.value.values()) if expr.op == "case" else expr.args
        read = frozenset([expr.value] if expr.op == "slot" else ()).union(*(self._reads(part)[0] for part in parts))
        return read, tuple(number for number in range(CONTROLS) if number in read)

    def _share(self, expr: Expr) -> Expr:
        if expr.op == "const" and isinstance(expr.value, bool):
            return expr
        return self._shared.setdefault((expr.op, expr.value, expr.args), expr)
