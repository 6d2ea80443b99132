"""Each operator of the table, through everything that has to know it. A new one is tested without a word here."""

import random
from functools import cache
from itertools import product

import numpy as np
import pytest
from oxidd.bcdd import BCDDManager

from storyrunner.analysis.odds.packing import ARRAY_OPERATIONS
from storyrunner.analysis.symbolic.bit_vectors import BitVectors
from storyrunner.analysis.symbolic.encoding import Encoding
from storyrunner.core.expression import Expr, const, show
from storyrunner.core.operators import OPERATORS, QUERIES
from storyrunner.core.printing import spelled
from storyrunner.core.ranges import range_of
from storyrunner.syntax.expressions import parse_expression
from tests.helpers import ROOT, findings, game, rules

VALUES = {"flag": (False, True), "number": (-3, -1, 0, 2, 5), None: (-1, 0, 2)}
every_operator = pytest.mark.parametrize("op", OPERATORS)


def cases(op):
    """Arguments, with what they come to. A chain is also tried with three."""
    operator = OPERATORS[op]
    return [(args, operator.apply(*args)) for n in (2, 3) for args in product(*map(VALUES.get, operator.wants(n)))]


def over_names(op):
    names = "abc"[: len(OPERATORS[op].takes)]
    return names, spelled(Expr(op, tuple(Expr("name", value=name) for name in names)))


@every_operator
def test_play(op):
    names, written = over_names(op)
    for args, result in dict(cases(op)).items():
        if len(args) == len(names) and not (OPERATORS[op].divides and args[-1] == 0):
            values = ", ".join(f"{name}: {show(arg)}" for name, arg in zip(names, args, strict=True))
            start = "false" if OPERATORS[op].gives == "flag" else "99"
            state = f"{{set: {{r: '{written}'}}, text: '{{r}}', ending: win}}"
            story = f"vars: {{r: {start}, {values}}}\nstates: {{s: {state}}}"
            assert game(story).turn.text == [show(result)], args


@every_operator
def test_arguments_of_the_wrong_type_are_refused(op):
    (first, *rest), written = over_names(op)
    values = "".join(
        f", {name}: {show(VALUES[kind][-1])}" for name, kind in zip(rest, OPERATORS[op].takes[1:], strict=True)
    )
    story = f"vars: {{{first}: words{values}}}\nstates: {{s: {{text: '{{{written}}}', ending: win}}}}"
    assert "bad-expression" in rules(story)


@every_operator
def test_ranges_hold_every_result(op):
    spans = {"flag": [(0, 0), (0, 1), (1, 1)], "number": [(-4, -2), (-3, 3), (0, 0), (0, 4), (2, 5)]}
    for ranges in product(*(spans[kind or "number"] for kind in OPERATORS[op].takes)):
        low, high = range_of(op, ranges)
        for args in product(*(range(least, most + 1) for least, most in ranges)):
            assert low <= OPERATORS[op].apply(*args) <= high, (ranges, args)


@every_operator
def test_arrays(op):
    for args, result in cases(op):
        assert ARRAY_OPERATIONS[op](*(np.array([arg]) for arg in args)).tolist() == [result], args


class ConstantsOnly(Encoding):
    def __init__(self):
        self.manager = BCDDManager(1 << 10, 1 << 8, 1)
        self.false, self.true = self.manager.false(), self.manager.true()
        self.vectors = BitVectors(self.false, lambda work: None)
        self.truth, self.number = cache(self._truth), cache(self._number)


@every_operator
def test_bit_vectors(op):
    encoding = ConstantsOnly()
    for args, result in cases(op):
        bits = [bit == encoding.true for bit in encoding.number(Expr(op, tuple(map(const, args)))).bits]
        assert sum(bit << place for place, bit in enumerate(bits)) - (bits[-1] << len(bits)) == result, args


@every_operator
def test_the_format_lists_it(op):
    assert f"`{op}`" in (ROOT / "docs" / "core.md").read_text("utf-8")


@pytest.mark.parametrize("method", [lambda: range_of("xor", [(0, 9), (0, 9)]), lambda: spelled(Expr("xor"))])
def test_an_unknown_operator_is_taken_for_no_other(method):
    with pytest.raises(KeyError):
        method()


def tree(luck, depth):
    if not depth or luck.random() < 0.2:
        return parse_expression(luck.choice(["a", "7", "2d6", "true", "'\"'", "has(key)", 'at(key, "Ready Room")']))
    op = luck.choice(list(OPERATORS))
    return Expr(op, tuple(tree(luck, depth - 1) for _ in OPERATORS[op].wants(luck.choice((2, 3)))))


def flattened(expr):
    """`(a + b) + c` is written as `a + b + c`, which is read as one chain."""
    args = [flattened(arg) for arg in expr.args]
    if expr.op in OPERATORS and OPERATORS[expr.op].form == "chain" and args[0][0] == expr.op:
        args[:1] = args[0][2]
    return expr.op, expr.value, args


def test_what_is_printed_reads_back_the_same():
    luck = random.Random(1)
    for _ in range(1500):
        expr = tree(luck, 4)
        assert flattened(parse_expression(spelled(expr))) == flattened(expr), spelled(expr)


@pytest.mark.parametrize("written", ["a - (b - c)", "-(a + b) * c", "not a == b", "(a if b else c) + 1", "a / b * c"])
def test_only_the_brackets_that_matter_are_printed(written):
    assert spelled(parse_expression(f"(({written}))")) == written


@pytest.mark.parametrize("name", QUERIES)
def test_every_query_is_compiled(name):
    for example in QUERIES[name].example.split("` or `"):
        condition = example + " >= 0" * (QUERIES[name].gives == "number")
        story = f"""
            items: {{key: {{}}, box: {{holds: []}}}}
            promises: [{{never: '{condition} or true'}}]
            states: {{cave: {{items: [key, box], exits: {{out: end}}}}, end: {{ending: win}}}}
        """
        assert "broken-promise" in [finding.rule for finding in findings(story, quick=False)]
