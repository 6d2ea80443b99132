"""Stories with the shapes that people write are proved whole, and their slips are found."""

import json
import random

import pytest

from tests.helpers import report
from tools import shapes

SIZES = {"stats": 40, "storylets": 30, "shop": 3, "gamebook": 100, "calls": 10}


def grave(data):
    checked = report("\n".join(shapes.to_yaml(data)), seconds=600)
    assert checked.proof == "complete"
    return [finding for finding in checked.findings if finding.severity == "error" or finding.rule == "unwinnable"]


@pytest.mark.parametrize("bug", [False, True])
@pytest.mark.parametrize("kind", SIZES)
def test_a_shape_is_sound_but_for_its_slip(kind, bug):
    make, _, rule = shapes.KINDS[kind]
    found = grave(make(SIZES[kind], random.Random(11), bug)[0])
    assert [(finding.rule, finding.witness is not None) for finding in found] == [(rule, True)] * bug


def test_a_shop_where_only_trade_makes_money():
    data, _ = shapes.shop(2, random.Random(1), False)
    data["events"]["road"]["one_of"].pop()
    assert grave(data) == []


def test_stocks_with_no_bounds_that_are_made_from_each_other():
    options = [
        {"text": "Chop", "add": {"wood": "d4"}},
        {"text": "Dig", "add": {"ore": 1}},
        {"text": "Saw", "if": "wood >= 3", "add": {"wood": -3, "plank": 1}},
        {"text": "Smelt", "if": "ore >= 2 and plank >= 1", "add": {"ore": -2, "plank": -1, "iron": 1}},
        {"text": "Sail", "if": "plank >= 50 and iron >= 20", "to": "sea"},
    ]
    stocks = dict.fromkeys(("wood", "ore", "plank", "iron"), 0)
    checked = report(json.dumps({"vars": stocks, "states": {"camp": {"options": options}, "sea": {"ending": "win"}}}))
    assert (checked.proof, checked.findings) == ("complete", [])


@pytest.mark.parametrize(("scene", "is_once", "expected"), [(16, True, []), (95, False, [("unwinnable", True)])])
def test_a_side_scene_in_a_long_story_of_stats(scene, is_once, expected):
    data, _ = shapes.stats(100, random.Random(2), False)
    for number in {16, scene}:
        detour = {"text": "Ask around", "to": f"inn{number}", "once": is_once}
        data["states"][f"scene{number}"]["options"].append(detour)
        data["states"][f"inn{number}"] = {"options": [{"text": "Go back", "to": f"scene{number}"}]}
    found = grave(data)
    assert [(finding.rule, finding.witness is not None) for finding in found] == expected
    assert not any(step.state.startswith("inn") for finding in found for step in finding.witness.steps)
