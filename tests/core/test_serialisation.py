"""The core goes to JSON and back without loss."""

import json
import os
import re
import subprocess
import sys

import pytest

import storyrunner
from storyrunner.core.program import Program
from storyrunner.core.serialisation import dumps, loads, reading
from storyrunner.core.serialisation.shapes import MOST_EXACT, STEPS, fields_of, shape_of
from storyrunner.story import program_of
from tests.core.round_trips import BUNDLED, GENERATED, SAMPLE, as_data, story_from, transcript, with_core
from tests.helpers import ROOT, STORIES, story

STORED = SAMPLE.with_suffix(".core.json")
SMALL = [SAMPLE, STORIES / "house.yaml", STORIES / "manor.yaml", STORIES / "starship.yaml"]


def name(source):
    return getattr(source, "stem", None)


@pytest.mark.parametrize("source", [SAMPLE, *BUNDLED, *GENERATED], ids=name)
def test_it_plays_the_same_and_is_written_the_same(source):
    original = story_from(source)
    written = dumps(program_of(original))
    copy = with_core(original, json.loads(written))
    moves = 40 if isinstance(source, int) else 150
    assert transcript(copy, moves) == transcript(original, moves)
    # After play, too, when some `put` moves have been made.
    assert dumps(program_of(copy)) == dumps(program_of(original)) == written


@pytest.mark.parametrize("source", [*SMALL[1:], *GENERATED[:10]], ids=name)
def test_it_has_the_same_findings_and_odds(source, monkeypatch):
    original = story_from(source)
    # An `ignore` is the model's, and knows the places that it covers by their file.
    monkeypatch.setattr(reading, "Source", lambda name, text: program_of(original).place.source)
    copy = with_core(original, as_data(original))
    assert storyrunner.check(copy).to_json() == storyrunner.check(original).to_json()
    assert odds_of(copy) == odds_of(original)


def odds_of(story):
    try:
        found = storyrunner.odds(story)
    except storyrunner.StoryError as error:
        return [finding.to_json() for finding in error.findings]
    figures = {id: [f"{ending.random:.9g}", f"{ending.best:.9g}"] for id, ending in found.endings.items()}
    return found.method, figures, [(death.cause, f"{death.chance:.9g}", death.line) for death in found.deaths]


def test_it_is_written_the_same_in_any_process():
    script = f"from tests.core.round_trips import *; print(dumps(program_of(story_from(Path({str(SAMPLE)!r})))))"
    for seed in "12":
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        written = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment, text=True)
        assert written.strip() == dumps(program_of(story_from(SAMPLE)))


def test_a_core_of_version_1_plays_as_its_story_does():
    original, stored = story_from(SAMPLE), json.loads(STORED.read_text())
    assert {step["step"] for step in stored["steps"]} == set(STEPS)
    turns = transcript(with_core(original, stored), 600)
    assert json.dumps(turns) == json.dumps(transcript(original, 600)).replace(
        json.dumps(str(SAMPLE))[1:-1], SAMPLE.name
    )
    assert {"bank", "shed", "haggle"} <= {turn["state"] for turn in turns[:-1]}


def test_version_1_is_what_is_written():
    """A change to a field's name or form needs a new version, with a migration from this one."""
    assert dumps(loads(STORED.read_bytes())) == STORED.read_text().strip()


def test_the_format_lists_every_field():
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "core.md").read_text("utf-8")))
    pending, seen, keys = [shape_of(kind) for kind in (Program, *STEPS.values())], set(), set(STEPS)
    while pending:
        if (shape := pending.pop()) not in seen:
            seen.add(shape)
            if shape.kind in ("record", "row") and shape.type.__name__ != "Step":
                keys.update(field.key for field in fields_of(shape.type))
                pending += (field.shape for field in fields_of(shape.type))
            pending += shape.parts if shape.kind != "literal" else ()
    assert len(keys) > 80
    assert keys - documented == set()


def test_it_holds_none_of_the_products_sentences_and_no_comments():
    written = dumps(program_of(story_from(SAMPLE)))
    for words in ("You take", "take the", "You have died", "comes in", "the event", "divides by", "Never edit"):
        assert words not in written


def test_numbers_are_exact_in_javascript():
    def exact(digits):
        assert abs(int(digits)) <= MOST_EXACT
        return int(digits)

    original = story(f"""
        vars: {{n: {{start: 1, min: 0, max: 5}}}}
        states:
          s:
            text: "{{{2**62 - 9} + n}} {{n - {2**53 + 1}}}"
            events: [{{chance: 1/{2**53 + 1}, text: Never.}}]
            ending: win
    """)
    data = json.loads(dumps(program_of(original)), parse_int=exact, parse_float=pytest.fail)
    assert [1, {"big": str(2**53 + 1)}] in [step.get("odds") for step in data["steps"]]
    assert storyrunner.Game(with_core(original, data)).turn.text == [f"{2**62 - 8} {-(2**53)}"]


def crowded_world(size):
    """Any item can go in any box, and whether each is in sight depends on every lamp."""
    items = {f"lamp{n}": {"light": True} for n in range(size)} | {f"box{n}": {"holds": []} for n in range(size)}
    rooms = {
        f"room{n}": {"dark": True, "items": [f"lamp{n}", f"box{n}"], "exits": {"north": f"room{(n + 1) % size}"}}
        for n in range(size)
    }
    return storyrunner.loads(json.dumps({"style": "adventure", "items": items, "states": rooms}))


def test_its_size_is_linear_in_the_story():
    small, large = (len(dumps(program_of(crowded_world(size)))) for size in (40, 160))
    assert large < 4.4 * small


def test_a_long_run_of_steps_needs_no_recursion():
    states = {f"s{n}": {"to": f"s{n + 1}"} for n in range(2000)} | {"s2000": {"ending": "win"}}
    original = storyrunner.loads(json.dumps({"states": states}))
    assert storyrunner.Game(with_core(original, as_data(original))).turn.state == "s2000"


def test_the_deepest_expression_that_a_story_can_have():
    deep = "not " * 98
    original = story(f"""
        items: {{lamp: {{light: {deep} lit}}}}
        states: {{s: {{dark: true, items: [lamp], set: lit, options: [{{text: Go, if: {deep} dark()}}]}}}}
    """)
    assert transcript(with_core(original, as_data(original)), 5) == transcript(original, 5)
