import json

import pytest

from storyrunner.core.printing import spelled
from storyrunner.maps import wording
from storyrunner.story import model_of
from storyrunner.syntax.expressions import parse_expression
from tests.helpers import story
from tests.maps.samples import (
    facts,
)


def test_an_insert_shows_its_formula():
    assert facts("""
        vars: {gold: 1, name: x}
        states:
          a:
            set: {name: "{gold + 1} Street"}
            events: {chance: 50, text: 'You have {"a coin" if gold == 1 else "coins"} and more.'}
            options: {'Pay {gold * 2}{"*"}': a}
    """)["State: a (start)"] == [
        'name = "{gold + 1} Street"',
        '50%: “You have {"a coin" if gold == 1 else "coins"}…”',
        "Option to a: Pay {gold * 2}*",
    ]


@pytest.mark.parametrize(
    ("figure", "words"), [(0, "0%"), (1e-7, "under 0.1%"), (0.25, "25%"), (1 / 3, "33.3%"), (0.99999, "over 99.9%")]
)
def test_rounding_never_makes_a_chance_certain(figure, words):
    assert wording.rounded_chance(figure) == words


@pytest.mark.parametrize(
    "written",
    [
        "not (a or b) and c",
        "a - (b + 2) * -c >= max(1, d / (e * 2))",
        'at(key, "Ready Room") or name == "Ann" or dark()',
        "(a if b else c) == true",
    ],
)
def test_a_condition_in_a_text_is_spelled_as_it_was_written(written):
    assert spelled(parse_expression(written, 0, len(written))) == written


def test_effects_of_every_kind():
    story = {
        "vars": {"gold": 0, "name": "x"},
        "items": {"key": {"name": "brass key"}, "coin": None, "hat": None},
        "states": {
            "a": {
                "items": [],
                "add": {"gold": "d6 - 1"},
                "set": {"name": "Ann"},
                "give": "key",
                "remove": "coin",
                "move": {"hat": "a"},
            }
        },
    }
    assert facts(json.dumps(story))["Room: a (start)"] == [
        'gold +(d6 - 1), name = "Ann", give brass key, remove coin, move hat to a'
    ]


def test_a_text_with_many_wordings_is_known_by_its_first():
    told = story("vars: {n: 1}\nstates: {a: {text: '{cycle: Rain. | Hail, {n} inch deep. | Snow.} Ugh.', ending: win}}")
    assert wording.opening(model_of(told).states["a"].text) == "“Rain. Ugh.”"
