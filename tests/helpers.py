"""Short ways to say what most tests need."""

from pathlib import Path
from textwrap import dedent

import storyrunner
from storyrunner.checks.check import check_draft
from storyrunner.story import read_draft

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
STORIES = ROOT / "stories"


def story(text):
    return storyrunner.loads(dedent(text))


def game(text, seed=0):
    return storyrunner.Game(story(text), seed=seed)


def play(playing, *lines):
    """Send lines that must all be accepted, and give the last turn."""
    for line in lines:
        turn = playing.send(line)
        assert turn.ok, (line, turn.text)
    return playing.turn


def report(text, **options):
    return check_draft("story.yaml", read_draft("story.yaml", dedent(text)), **options)


def findings(text, **options):
    return report(text, **{"quick": True, **options}).findings


def rules(text, **options):
    return [finding.rule for finding in findings(text, **options)]
