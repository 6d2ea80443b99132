"""The comparison can fail: an edited story is imported, and held against the engine's plays of the original."""

from collections import Counter

import pytest

from storyrunner.twine.reading.story_files import read_text
from tests.twine_plays.recorded import HERE, recorded
from tools.twine_plays.generate import generate
from tools.twine_plays.verdict import Comparison, Verdict
from tools.twine_plays.words import lacking, list_marks, words

FERRY = HERE / "ferry.twee"
LOST = "<<set $coins to new Date().getDay()>>"


def judged(*edits):
    source = FERRY.read_text("utf-8")
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return Comparison(read_text(source)).judge(recorded(FERRY))


def differences(*edits):
    return {(each.verdict, each.difference.kind) for each in judged(*edits) if each.difference}


def test_a_true_import_agrees_at_every_step():
    assert [(each.verdict, each.steps) for each in judged()] == [(Verdict.SAME, len(play)) for play in recorded(FERRY)]


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("Go below|Cabin", "Go below|Hold", "passage"),
        ('<<goto "Shore">>', '<<goto "Hold">>', "passage"),
        ("Go below|", "Go under|", "links"),
        ("[[Go below|Cabin]]", "", "links"),
        ("[[Go below|Cabin]]", "[[Go below|Cabin]] [[Hold]]", "links"),
        ("You land with $coins coins.", "You land with $coins coins. [[Start]]", "links"),
        ("$coins -= 1", "$coins -= 2", "variables"),
        ("random(1, 6)", "random(7, 12)", "variables"),
        (
            '$bag.push("ticket")>>',
            '$bag.push("ticket")>><<run $bag.push("oar")>><<if $bag.includes("oar")>>.<</if>>',
            "variables",
        ),
        ("Eels.", "Weed.", "words"),
        ("Eels.", "Eels and weed.", "words"),
        ("aboard, $name.", "aboard.", "words"),
        ("have $coins coins", "have 3 coins", "words"),
        ("$hero.luck gt 3", "$hero.luck lte 3", "words"),
    ],
)
def test_a_planted_difference_is_silent(old, new, kind):
    assert differences((old, new)) == {(Verdict.SILENT, kind)}


@pytest.mark.parametrize(
    ("place", "verdict"),
    [
        ("The ferryman", Verdict.LISTED),
        ("Welcome", Verdict.LISTED),
        ("You land", Verdict.SILENT),
        ("Nobody", Verdict.SILENT),
    ],
)
def test_only_a_listed_part_that_the_play_has_passed_excuses_it(place, verdict):
    assert differences(("Go below|", "Go under|"), (place, LOST + place)) == {(verdict, "links")}


def test_a_script_is_not_counted_as_a_listed_part_of_the_play():
    script = (":: Hold", ":: Code [script]\nsetInterval(tick, 9);\n\n:: Hold")
    assert differences(script, ("Go below|", "Go under|")) == {(Verdict.SCRIPT, "links")}


def test_a_lost_picture_excuses_no_link():
    picture = ("Welcome", '<img src="https://example.invalid/deck.png">Welcome')
    assert differences(picture, ("Go below|", "Go under|")) == {(Verdict.SILENT, "links")}


def test_a_difference_in_words_does_not_hide_a_later_one():
    edits = ("wants a name", "wants a title"), ("Go below|", "Go under|")
    assert differences(*edits) == {(Verdict.SILENT, "links")}


@pytest.mark.parametrize(
    ("wanted", "found", "lacks"),
    [
        ("Mind the STEP!", "step, the mind", []),
        ("gateOpen", "gate Open", []),
        ("gate Open", "gateOpen", []),
        ("win", "window", ["win"]),
        ("3 and 3", "3 and 33", ["3"]),
        ("-3", "3", ["-3"]),
    ],
)
def test_words_are_compared_whatever_their_layout(wanted, found, lacks):
    assert lacking(words(wanted), words(found)) == lacks


def test_only_the_mark_of_a_line_that_is_all_link_may_be_left_out():
    assert list_marks("A. Go left\n2) Go right now\nB. Stay", ["Go left", "Go right"]) == ["A"]


def test_generated_stories_are_of_both_formats_and_import_without_a_mistake():
    stories = [read_text(generate(seed)) for seed in range(8)]
    assert Counter(story.format for story in stories) == {"Harlowe": 4, "SugarCube": 4}
    for story in stories:
        assert "mistake in the markup" not in Comparison(story).yaml
