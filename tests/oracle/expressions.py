"""Expressions, as nested tuples of an operator and its operands."""

import itertools
import math
import operator
import re
from collections import Counter
from fractions import Fraction
from functools import cache

TOKEN = re.compile(r""""[^"]*"|'[^']*'|[<>=!]=|[-+*/%(),<>]|[^-+*/%(),<>=!"'\s]+""")
DICE = re.compile(r"([0-9]*)d([0-9]+)")
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Python's // and % already round down and take the divisor's sign.
BINARY = COMPARISONS | {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
}


def parse(source):
    parser = _Parser(source)
    tree = parser.conditional()
    if parser.tokens:
        raise ValueError(f"left over in {source!r}: {parser.tokens}")
    return tree


def parse_template(text):
    """Text with `{expression}` in it, as one expression."""
    parts = []
    for piece in re.findall(r"\{\{|\}\}|\{[^}]*\}|[^{}]+", text):
        if piece in ("{{", "}}"):
            parts.append(("literal", piece[0]))
        else:
            parts.append(parse(piece[1:-1]) if piece[0] == "{" else ("literal", piece))
    return ("join", *parts)


class _Parser:
    """One method for each level of precedence, loosest first."""

    def __init__(self, source):
        self.tokens = TOKEN.findall(source)

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def expect(self, wanted):
        if not self.take(wanted):
            raise ValueError(f"expected {wanted!r} before {self.tokens}")

    def chain(self, operand, *operators):
        tree = operand()
        while found := self.take(*operators):
            tree = (found, tree, operand())
        return tree

    def conditional(self):
        tree = self.chain(self.conjunction, "or")
        if not self.take("if"):
            return tree
        condition = self.chain(self.conjunction, "or")
        self.expect("else")
        return ("if", condition, tree, self.conditional())

    def conjunction(self):
        return self.chain(self.negation, "and")

    def negation(self):
        return ("not", self.negation()) if self.take("not") else self.chain(self.sum, *COMPARISONS)

    def sum(self):
        return self.chain(self.product, "+", "-")

    def product(self):
        return self.chain(self.signed, "*", "/", "%")

    def signed(self):
        sign = self.take("+", "-")
        return ("sign" + sign, self.signed()) if sign else self.term()

    def term(self):
        token = self.tokens.pop(0)
        if token == "(":
            tree = self.conditional()
            self.expect(")")
            return tree
        if token[0] in "\"'":
            return ("literal", token[1:-1])
        if token in ("true", "false"):
            return ("literal", token == "true")
        if token.isdigit():
            return ("literal", int(token))
        if dice := DICE.fullmatch(token):
            # The last part tells apart two dice that are written alike.
            return ("dice", int(dice[1] or 1), int(dice[2]), len(self.tokens))
        if not self.take("("):
            return ("name", token)
        arguments = []
        while not self.take(")"):
            arguments.append(self.conditional() if token in ("min", "max") else self.id())
            self.take(",")
        return (token, *arguments)

    def id(self):
        token = self.tokens.pop(0)
        return token[1:-1] if token[0] in "\"'" else token


def nodes(tree):
    yield tree
    for part in tree[1:]:
        if isinstance(part, tuple):
            yield from nodes(part)


def evaluate(tree, lookup):
    """The value of `tree`. `lookup` answers for names, dice and questions such as `has(key)`."""
    kind = tree[0]
    if kind == "literal":
        return tree[1]
    if kind in BINARY:
        return BINARY[kind](evaluate(tree[1], lookup), evaluate(tree[2], lookup))
    if kind == "and":
        return evaluate(tree[1], lookup) and evaluate(tree[2], lookup)
    if kind == "or":
        return evaluate(tree[1], lookup) or evaluate(tree[2], lookup)
    if kind == "not":
        return not evaluate(tree[1], lookup)
    if kind == "if":
        return evaluate(tree[2] if evaluate(tree[1], lookup) else tree[3], lookup)
    if kind == "sign+":
        return evaluate(tree[1], lookup)
    if kind == "sign-":
        return -evaluate(tree[1], lookup)
    if kind == "join":
        values = [evaluate(part, lookup) for part in tree[1:]]
        return "".join(str(value).lower() if isinstance(value, bool) else str(value) for value in values)
    return lookup(tree)


def distribution(tree, lookup):
    """Value -> chance, with None standing for a division by zero.

    Every die is rolled beforehand: one that is then not looked at changes no chance.
    """
    counts = {}
    for rolled, ways in _rolls(tree):
        try:
            value = evaluate(tree, lambda node, rolled=rolled: rolled.get(node) or lookup(node))
        except ZeroDivisionError:
            value = None
        counts[value] = counts.get(value, 0) + ways
    total = sum(counts.values())
    return {value: 1 if ways == total else Fraction(ways, total) for value, ways in counts.items()}


@cache
def _rolls(tree):
    """Each set of totals that the dice in `tree` can show, and in how many ways."""
    dice = [node for node in nodes(tree) if node[0] == "dice"]
    return [
        ({die: total for die, (total, _) in zip(dice, fall, strict=True)}, math.prod(n for _, n in fall))
        for fall in itertools.product(*(_totals(count, sides).items() for _, count, sides, _ in dice))
    ]


def _totals(count, sides):
    totals = {0: 1}
    for _ in range(count):
        before, totals = totals, Counter()
        for (total, ways), face in itertools.product(before.items(), range(1, sides + 1)):
            totals[total + face] += ways
    return totals
