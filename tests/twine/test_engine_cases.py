"""Small stories, each with what Harlowe 3.3.9 or SugarCube 2.37.3 did with it in a browser."""

import json
from pathlib import Path

import pytest

import storyrunner
from storyrunner.twine.importer import convert
from storyrunner.twine.reading.story_files import read_story

CASES = Path(__file__).parents[1] / "cases" / "twine"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
LISTED = {"object-alias.twee", "two-gotos.twee", "condition-not-converted.twee"}
TRUE_FINDINGS = {
    "condition-not-converted.twee": ["undecided"],
    "link-hidden-by-style.twee": ["unreachable"],
    "two-timed-gotos.twee": ["unreachable"],
    "unlinked-notes.twee": ["no-ending", "unreachable"],
}


def pages(story, case):
    """Each turn of the play. A timer with no link to compete with has run out already."""
    game = storyrunner.Game(story, seed=0)
    yield game.turn
    if "types" in case and [choice.text for choice in game.turn.choices][:1] != case["clicks"][:1]:
        yield game.send("1")
        yield game.send(case["types"])
    for label in case["clicks"]:
        if label != "Wait" or label in [choice.text for choice in game.turn.choices]:
            turn = game.send(label)
            assert turn.ok, label
            yield game.send(case["types"]) if turn.asking else turn


@pytest.mark.parametrize("name", EXPECTED)
def test_it_plays_as_in_the_engine_or_is_listed(name, tmp_path):
    case, result = EXPECTED[name], convert(read_story([CASES / name]))
    assert result.lacks_logic == (name in LISTED)
    if name in LISTED and case.get("may_list"):
        return
    turns = list(pages(storyrunner.loads(result.yaml), case))
    labels = {choice.text for choice in turns[-1].choices}
    assert case["says"] in " ".join(" ".join(turns[-1].text).split())
    assert labels >= set(case.get("offers", ())) and labels.isdisjoint(case.get("hides", ()))
    assert not any(case.get("never", "\0") in paragraph for turn in turns for paragraph in turn.text)
    (tmp_path / "story.yaml").write_text(result.yaml, encoding="utf-8")
    report = storyrunner.check(tmp_path / "story.yaml")
    assert report.proof == ("incomplete" if name in LISTED else "complete")
    assert {finding.rule for finding in report.findings} <= set(TRUE_FINDINGS.get(name, ()))
