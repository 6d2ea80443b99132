"""What a good story means: its variables, texts, expressions and options."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyrunner.core.expression import OPERATIONS
from storyrunner.core.ranges import range_of
from storyrunner.core.text import EMPHASIS, STRONG
from storyrunner.story import model_of
from storyrunner.syntax.markup import parse_text
from tests.helpers import game, story


def model(text):
    return model_of(story(text))


def shown(text):
    return list(game(f"vars: {{gold: 7, név: Ada}}\nstates:\n  a:\n    ending: win\n    text: {text}").turn.text)


@pytest.mark.parametrize(
    ("written", "kind", "start"),
    [
        ("010", "number", 10),
        ("'-5'", "number", -5),
        ("TRUE", "flag", True),
        ("yes", "text", "yes"),
        ("12:30", "text", "12:30"),
        ('""', "text", ""),
        ("{start: 1.5, type: text}", "text", "1.5"),
        ("{start: On, type: flag}", "flag", True),
        ("{min: 3}", "number", 3),
    ],
)
def test_start_value_decides_the_type(written, kind, start):
    variable = model(f"vars:\n  x: {written}\nstates: {{a: }}").variables["x"]
    assert (variable.type, variable.start) == (kind, start)


@pytest.mark.parametrize(("written", "start", "most"), [("100", 100, 100), ("{start: 5}", 5, 10**15)])
def test_health(written, start, most):
    loaded = model(f"health: {written}\nstates: {{a: }}")
    health = loaded.variables["health"]
    assert (health.start, health.low, health.high, loaded.states["death"].ending) == (start, -most, most, "lose")


@pytest.mark.parametrize(
    ("written", "chance"),
    [("20", Fraction(1, 5)), ("20%", Fraction(1, 5)), ("12.5", Fraction(1, 8)), ("1/6", Fraction(1, 6)), ("0", 0)],
)
def test_chances_are_exact(written, chance):
    assert model(f"states: {{a: {{events: {{chance: {written}}}}}}}").states["a"].events[0].chance == chance


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - 4 - 1", "2"),
        ("-gold / 2", "-4"),
        ("-gold % 3", "2"),
        ("gold % -3", "-2"),
        ("100 / 5 / 2", "10"),
        ("not gold == 1 and false or true", "true"),
        ("1 if false else 2 if gold > 1 else 3", "2"),
        ("min(gold, 3) + max(-1, +2)", "5"),
        ("név == 'Ada'", "true"),
        ('"a}b" if visited(a) else név', "a}b"),
        ("visits('a')", "1"),
        ("(1 + " * 99 + "1" + ")" * 99, "100"),
    ],
)
def test_expression(expression, value):
    assert shown(f"= {{{expression}}}") == [f"= {value}"]


@pytest.mark.parametrize(
    ("written", "paragraphs"),
    [
        ("one\n      two\n\n      three", ["one two", "three"]),
        (">\n      one\n      two\n\n      three\n", ["one two", "three"]),
        ("|\n      one\n        two\n\n      three\n", ["one\n  two", "three"]),
        ("[one, {if: gold > 9, text: two, else: [three, four]}, {one_of: five}]", ["one", "three", "four", "five"]),
        ("x {{gold}} {{{gold}}}", ["x {gold} {7}"]),
        ("Cafe\u0301", ["Café"]),
        ("'null'", ["null"]),
        ("~", []),
    ],
)
def test_text_reads_as_it_does_in_the_file(written, paragraphs):
    assert shown(written) == paragraphs


def test_an_indented_line_of_folded_text_starts_no_paragraph():
    paragraphs = shown(">\n      one\n        two\n      three\n\n      four")
    assert [paragraph.split() for paragraph in paragraphs] == [["one", "two", "three"], ["four"]]


@pytest.mark.parametrize(
    ("written", "runs"),
    [
        ("a *b* **c**", [("a ", 0), ("b", EMPHASIS), (" ", 0), ("c", STRONG)]),
        ("***b***", [("b", EMPHASIS + STRONG)]),
    ],
)
def test_markup(written, runs):
    assert list(parse_text(written, False, pytest.fail)[0].runs) == runs


@pytest.mark.parametrize("written", ["2 * 3 * 4", "a *b", "f***", "_a_ <b>"])
def test_what_is_not_markup(written):
    assert shown(f"'{written}'") == [written]


def test_forms_of_options():
    loaded = model("""
        states:
          a: {options: [010, {text: Stay}, {command: wait}]}
          010: {title: The Vault, options: {yes: a, Wait: , Leave: {to: a, once: on}}}
    """)
    options = [option for state in loaded.states.values() for option in state.options]
    assert [(option.caption, option.to, option.once) for option in options] == [
        ("The Vault", "010", False),
        ("Stay", None, False),
        ("wait", None, False),
        ("yes", "a", False),
        ("Wait", None, False),
        ("Leave", "a", True),
    ]


def test_ids_match_after_nfc():
    assert model("states: {a: {to: café}, cafe\u0301: }").states.keys() == {"a", "café"}


def test_a_named_event_is_shared_but_each_alias_is_its_own():
    first, second, third, fourth = (
        model("events: {e: {once: true}}\nstates: {a: {events: [e, e, &x {once: true}, *x]}}").states["a"].events
    )
    assert first is second
    assert third is not fourth


RANGES = st.tuples(st.integers(-6, 6), st.integers(-6, 6)).map(sorted)


@given(st.sampled_from(["+", "*", "/", "%", "min", "max"]), RANGES, RANGES)
def test_a_range_holds_every_value(op, left, right):
    low, high = range_of(op, [left, right])
    for a in range(left[0], left[1] + 1):
        assert all(low <= OPERATIONS[op](a, b) <= high for b in range(right[0], right[1] + 1))
