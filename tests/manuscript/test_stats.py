import json
import re
from textwrap import dedent

import pytest

from storyrunner.cli.main import run
from storyrunner.manuscript import readings
from storyrunner.manuscript.words import count_words
from tests.helpers import ROOT

FORK = """
    title: Two Roads
    states:
      fork:
        chapter: Out
        text: "The road {cycle: forks | splits} here."
        options: {Go left: short, Go right: long}
      short: {chapter: Home, text: Done., ending: lose}
      long: {text: One two three four five six seven eight nine ten eleven., ending: win}
"""


@pytest.fixture
def stats(tmp_path, capsys):
    def of(text, *flags):
        (tmp_path / "story.yaml").write_text(dedent(text), encoding="utf-8")
        assert run(["stats", str(tmp_path / "story.yaml"), *flags]) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in flags else out

    return of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's a well-known fact.", 4),
        ("Wait—no… yes -- or--maybe * * *", 5),
        ("« Viens ! » dit-il à 4.10", 4),
        ("猫がいる。「コーヒー」", 8),
        ("你好，世界！OK 了", 6),
        ("안녕하세요 세계", 2),
        ("नमस्ते दुनिया", 2),
        ("", 0),
    ],
)
def test_words_are_counted_as_a_writer_would(text, words):
    assert count_words(text) == words


def test_counts_by_chapter_and_in_all(stats):
    found = stats(FORK, "--json")
    assert found["chapters"] == [
        {"chapter": "Out", "words": 10, "states": 1, "options": 2, "endings": 0},
        {"chapter": "Home", "words": 2, "states": 1, "options": 0, "endings": 1},
        {"chapter": None, "words": 13, "states": 1, "options": 0, "endings": 1},
    ]
    assert [found[name] for name in ("words", "states", "options", "endings")] == [25, 3, 2, 2]


def test_a_named_event_counts_once_and_a_value_only_if_it_is_shown(stats):
    text = """
        vars: {mood: very calm, plan: three secret words}
        events: {bell: {text: A bell rings., set: {mood: cross, plan: none at all}}}
        states:
          a: {events: [bell, bell], text: "{mood}", ending: win}
    """
    assert stats(text, "--json")["words"] == 3 + 1 + 3


def test_the_typical_reading_is_a_seeded_sample(stats):
    typical = stats(FORK, "--json")["typical_reading"]
    assert (typical["short"], typical["long"], typical["won"], typical["moves"]) == (13, 22, 22, 1)
    assert typical["words"] in (17, 18)
    assert (typical["method"], typical["readings"], typical["unfinished"]) == ("sampled", 200, 0)
    assert "200 sampled readings" in stats(FORK)
    dice = "states: {a: {text: Again., options: [{text: Roll, chance: 10, to: b}]}, b: {ending: win}}"
    assert stats(dice) == stats(dice) != stats(dice, "--seed", "1")


@pytest.mark.parametrize(
    "states",
    [
        "{a: {options: [b]}, b: {options: [a]}}",
        "{a: {to: b}, b: {to: a}}",
        "{a: {text: Stuck.}}",
        "{a: {return: true}}",
        "{a: {exits: {north: b}}, b: {exits: {south: a}}}",
    ],
)
def test_a_story_that_never_ends_has_no_typical_reading(stats, states, monkeypatch):
    monkeypatch.setattr(readings, "_MOST_WORK", 1000)
    monkeypatch.setattr("storyrunner.runtime.interpreter.MAX_WITHOUT_WAITING", 500)
    assert "none came to an ending" in stats(f"states: {states}")
    assert stats(f"states: {states}", "--json")["typical_reading"]["words"] is None


def test_unfinished_readings_are_said_to_be_left_out(stats):
    assert re.search(r"Left out: \d+ of them", stats("states: {a: {options: [b, c]}, b: , c: {ending: win}}"))


def test_readings_of_one_length_give_no_range(stats):
    assert "most of which have 1 word." in stats("states: {a: {text: Over., ending: win}}")


def test_the_docs_show_what_it_prints(capsys):
    run(["stats", "saltmarsh"])
    assert f"$ storyrunner stats saltmarsh\n{capsys.readouterr().out}```" in (ROOT / "docs/proofing.md").read_text(
        "utf-8"
    )
