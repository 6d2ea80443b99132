"""Stories whose import is easily unlike the original, each held against what the real engine did."""

import pytest

from storyrunner.twine.reading.story_files import read_story
from tests.twine_plays.recorded import HERE, recorded
from tools.twine_plays.verdict import Comparison, Verdict


def verdicts(path):
    judged = Comparison(read_story([path])).judge(recorded(path))
    return {each.verdict: str(each) if each.difference else "" for each in judged}


@pytest.mark.parametrize("path", sorted(HERE.glob("cases/*.twee")), ids=lambda path: path.stem)
def test_the_import_plays_as_the_engine_did(path):
    assert verdicts(path) == {Verdict.SAME: ""}


@pytest.mark.parametrize("path", sorted(HERE.glob("listed/*.twee")), ids=lambda path: path.stem)
def test_what_the_import_does_otherwise_is_listed(path):
    assert verdicts(path).keys().isdisjoint({Verdict.SILENT, Verdict.ERROR})
