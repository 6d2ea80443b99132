"""Writing a story's expression back, with no more brackets than it needs."""

from typing import assert_never

from storyrunner.core.expression import Expr, show
from storyrunner.core.operators import OPERATORS, QUERIES, Precedence


def spelled(expr: Expr, weakest: int = 0) -> str:
    op, args, value = expr.op, expr.args, expr.value
    if op == "name" or (op == "id" and (value.isidentifier() or value.isdigit())):
        return str(value)
    if op in ("const", "id"):
        return (f"'{value}'" if '"' in value else f'"{value}"') if isinstance(value, str) else show(value)
    if op == "dice":
        return f"{value[0]}d{value[1]}"
    if op in QUERIES:
        return _call(op, args)
    return f"({_operation(expr)})" if OPERATORS[op].precedence < weakest else _operation(expr)


def _call(name: str, args: tuple[Expr, ...]) -> str:
    return f"{name}({', '.join(map(spelled, args))})"


def _operation(expr: Expr) -> str:
    operator, args = OPERATORS[expr.op], expr.args
    sign, level = operator.spelling, operator.precedence
    match operator.form:
        case "function":
            return _call(sign, args)
        case "prefix":
            return sign + " " * sign.isalpha() + spelled(args[0], level)
        case "choice":
            return f"{spelled(args[1], level + 1)} {sign} {spelled(args[0], level + 1)} else {spelled(args[2])}"
        case "infix" | "chain":
            terms = [spelled(args[0], level + (level == Precedence.COMPARISON))]
            for term in args[1:]:
                subtracts = expr.op == "+" and term.op == "neg"
                terms += ("-", spelled(term.args[0], level + 1)) if subtracts else (sign, spelled(term, level + 1))
            return " ".join(terms)
    assert_never(operator.form)
