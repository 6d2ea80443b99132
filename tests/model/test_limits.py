"""Stories that would use up time or memory are refused."""

import pytest

import storyrunner
from storyrunner.model import reading
from storyrunner.syntax.yaml import reader, tree
from tests.helpers import findings, game, rules

END = "\nstates:\n  a: {ending: win}\n"


def multiplied(key, first, levels, times, shape="[%s]"):
    rows = [f"  - &a{n + 1} {shape % ', '.join([f'*a{n}'] * times)}" for n in range(levels)]
    return "\n".join([f"{key}:", f"  - &a0 {first}", *rows]) + END


def named(count, then):
    events = "".join(f"  e{n + 1}: {{then: [{', '.join([f'e{n}'] * then)}]}}\n" for n in range(count))
    return f"events:\n  e0: {{text: Deep.}}\n{events}states:\n  a: {{events: e{count}, ending: win}}"


TOO_MUCH = {
    "brackets": ("intro: " + "[" * 100_000, "100 deep"),
    "dashes": ("intro:\n" + "- " * 100_000, "100 deep"),
    "depth through aliases": (multiplied("intro", "[x]", 200, 1), "100 deep"),
    "alias bomb": (multiplied("intro", "[x, x, x]", 12, 9), "5,000,000"),
    "merge bomb": (multiplied("every_turn", "{text: x}", 12, 9, "{<<: [%s]}"), "5,000,000"),
    "repeated text": (multiplied("intro", "word " * 20_000, 4, 9), "64 MB"),
    "aliased events": (multiplied("every_turn", "{}", 7, 7, "{then: [%s]}"), "1,000,000 events"),
    "named events": (named(40, 2), "1,000,000 events"),
    "chain": (named(200, 1), "100 deep"),
    "parentheses": ("intro: x {" + "(" * 100_000 + "}" + END, "100 deep"),
    "nots": ("every_turn: {if: " + "not " * 100_000 + "true}" + END, "100 deep"),
    "long sum": ("every_turn: {health: " + "1+" * 100_000 + "1}" + END, "100,000 terms"),
    "many sums": (multiplied("every_turn", "{add: {x: " + "1+" * 9000 + "1}}", 1, 300), "2,000,000 operators"),
    "inserts": ("intro: x" + "{x}" * 2_000_001 + END, "2,000,000 operators"),
    "sums in inserts": ("intro: x" + "{1+1+1+1}" * 500_001 + END, "2,000,000 operators"),
    "stars": ("intro: x" + " *a*" * 1_000_001 + END, "2,000,000 operators"),
    "empty lines": ("title: a" + "\n" * 6_000_000 + "author: a: b" + END, "5,000,000 lines"),
    "a mistake in a long value": ("title: a" + "\n" * 600_000 + " author: b" + END, "500,000 characters"),
    "many dice": ("every_turn: {if: 101d6 > 1}" + END, "100d1000"),
    "large dice": ("every_turn: {if: d1001 > 1}" + END, "100d1000"),
    "digits": ("health: " + "9" * 100_000 + END, "2⁶²"),
    "digits in an expression": ("intro: x {" + "9" * 100_000 + "}" + END, "2⁶²"),
    "product": ("vars: {x: 1}\nintro: x {x * x * x * x}" + END, "2⁶²"),
    "sum on the way": (f"intro: x {{{2**62} + 1 - 1}}" + END, "2⁶²"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_limit(name):
    story, words = TOO_MUCH[name]
    [finding] = findings(story)
    assert finding.rule == "limit"
    assert words in finding.message


def test_dashes_in_prose_are_not_operators():
    assert not findings("intro: x" + "-" * 2_000_001 + END)


def test_reading_stops_after_too_many_mistakes(monkeypatch):
    monkeypatch.setattr(reading, "MAX_ERRORS", 5)
    assert rules(f"every_turn: [{', '.join('bcdefghij')}]" + END) == ["unknown-name"] * 6 + ["limit"]


def test_a_file_past_64_megabytes(tmp_path):
    with open(tmp_path / "large.yaml", "wb") as file:
        file.truncate(64 * 1024 * 1024 + 1)
    assert [finding.rule for finding in storyrunner.check(tmp_path / "large.yaml").findings] == ["limit"]


@pytest.fixture
def few_nodes(monkeypatch):
    for module in (reader, tree):
        monkeypatch.setattr(module, "MAX_NODES", 1000)


@pytest.mark.parametrize(
    ("story", "place"),
    [
        ("intro: [" + "a," * 2000 + "]", (1, 2003)),
        ("intro: [" + "a\xa0b," * 2000 + "]", (1, 3997)),
        ("intro: [" + "Who?," * 2000 + "]", (1, 4994)),
        ("intro:\n" + "  ?\n" * 2000, (501, 3)),
    ],
    ids=["plain", "no-break spaces", "refused by the C parser", "empty keys"],
)
def test_too_many_nodes_are_refused_before_any_is_built(few_nodes, monkeypatch, story, place):
    monkeypatch.setattr(tree.TreeBuilder, "feed", lambda *_: pytest.fail("nodes were built"))
    [finding] = findings(story + END)
    assert (finding.rule, (finding.line, finding.column)) == ("limit", place)


def test_a_file_that_may_be_too_large_is_read_up_to_its_first_mistake(few_nodes):
    mistakes = "title: a: b\nauthor: c: d\n"
    assert [finding.line for finding in findings(mistakes + "intro: [" + "a," * 2000 + "]" + END)] == [1]
    assert [finding.line for finding in findings(mistakes + "intro: [" + "a," * 900 + "]" + END)] == [1, 2]


def test_commas_in_prose_are_no_nodes(few_nodes):
    assert list(game("intro: " + "a," * 2000 + END).turn.text) == ["a," * 2000]


def test_just_inside_the_limits():
    assert list(game("intro: " + "[" * 99 + "Deep." + "]" * 99 + END).turn.text) == ["Deep."]
    assert list(game(named(99, 1)).turn.text) == ["Deep."]
    assert rules(f"every_turn: {{if: 100d1000 < {2**62}}}" + END) == []
    nested = "{then: " * 96 + "{text: '{" + "-(" * 99 + "1" + ")" * 99 + "}'}" + "}" * 96
    assert list(game(f"states: {{a: {{ending: win, events: {nested}}}}}").turn.text) == ["-1"]


def test_a_long_ring_of_events_is_no_chain():
    ring = "".join(f"  e{n}: {{chance: 50, then: e{(n + 1) % 1500}}}\n" for n in range(1500))
    assert game(f"events:\n{ring}states:\n  a: {{events: e0, ending: win}}").turn.ending == "win"
