"""A core that is damaged or forged gets a clear error."""

import json
import random

import pytest

from storyrunner.core.serialisation import CoreError, loads
from tests.core.round_trips import SAMPLE, story_from, transcript, with_core

TEXT = SAMPLE.with_suffix(".core.json").read_text()
JUNK = [None, True, -1, 0.5, 2**53, 10**6, "", "x\x1b", [], [[]], {}, {"big": "1e9"}, {"thing": 99}, ["const", "x"]]


def error_from(data):
    with pytest.raises(CoreError) as caught:
        loads(data if isinstance(data, str | bytes) else json.dumps(data))
    return str(caught.value)


@pytest.mark.parametrize("text", ["", TEXT[:-9], b"\xff\xfe\x00", "[" * 100_000, "1" * 9999], ids=range(5))
def test_what_is_not_json(text):
    assert "is not JSON" in error_from(text)


def test_another_kind_of_file_and_a_later_version():
    assert "not a compiled story" in error_from([])
    assert "not a compiled story" in error_from({"format": 1, "story": {}})
    assert "Upgrade" in error_from(json.loads(TEXT) | {"version": 2})


def first(data, kind):
    return next(step for step in data["steps"] if step["step"] == kind)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (
            lambda data: data["steps"][0].update(next=9999),
            "`steps/0/next`: it should be the position of one of the steps",
        ),
        (lambda data: data["steps"][0].update(step="exec"), "no such step"),
        (lambda data: data["steps"][0].pop("next"), "`next` is missing"),
        (lambda data: data["steps"][0].update(nxet=1), "no use for `nxet`"),
        (lambda data: data["texts"].pop("states/bank/text"), "no text `states/bank/text`"),
        (lambda data: data["texts"].update({"story/intro": 3}), "`texts/story/intro`: it should be a list"),
        (lambda data: data["texts"].update({"story/intro": [{"varying": {"texts": [], "salt": 1}}]}), "no texts"),
        (lambda data: data["expressions"].append(["not", len(data["expressions"])]), "earlier expressions"),
        (lambda data: data["expressions"].append(["**", 0, 0]), "not an expression"),
        (lambda data: data["expressions"].append(["+", 0, ["const", "x"]]), "`+` has the wrong arguments"),
        (lambda data: data["expressions"].append(["*", 0]), "`*` has the wrong arguments"),
        (lambda data: first(data, "chance").update(odds=[1, 0]), "denominator"),
        (lambda data: first(data, "chance").update(odds=[3, 2]), "between 0 and 1"),
        (lambda data: first(data, "roll").update(count=10**9), "100d1000"),
        (lambda data: first(data, "switch")["targets"].pop(), "a target is missing"),
        (lambda data: first(data, "fail")["cause"].update(id="done.take"), "the catalogue"),
        (lambda data: data["story"]["slots"][13].update(start="six"), "`start` does not fit"),
    ],
)
def test_the_error_says_where_and_why(damage, said):
    data = json.loads(TEXT)
    damage(data)
    assert said in error_from(data)


@pytest.mark.parametrize(("op", "width", "count"), [("+", 2, 60), ("*", 2, 20), ("neg", 1, 1000)])
def test_a_few_lines_cannot_stand_for_endless_work(op, width, count):
    data = json.loads(TEXT)
    data["expressions"].append(["slot", 14])
    for _ in range(count):
        data["expressions"].append([op, *[len(data["expressions"]) - 1] * width])
    assert "too large" in error_from(data)


def cells(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from cells(child)


def test_any_wrong_value_is_refused_or_can_be_played():
    luck, original, data = random.Random(1), story_from(SAMPLE), json.loads(TEXT)
    refused = 0
    for parent, key in luck.sample(list(cells(data)), 300):
        real, parent[key] = parent[key], luck.choice(JUNK)
        try:
            transcript(with_core(original, data), 30)
        except CoreError as error:
            assert str(error).isprintable()
            refused += 1
        parent[key] = real
    assert 200 < refused < 300
