"""Whole worlds are won, and the guide's examples do what it says."""

import json
import re

import pytest

import storyrunner
from tests.helpers import CASES, ROOT, STORIES, play
from tools.generate_world import world

GUIDE = (ROOT / "docs" / "worlds.md").read_text(encoding="utf-8")
CELLAR = CASES / "stories" / "cellar.yaml"


def pick(playing, *labels):
    for label in labels:
        play(playing, str([choice.text for choice in playing.turn.choices].index(label) + 1))
    return playing.turn


def test_the_cellar_by_typing():
    playing = storyrunner.Game(storyrunner.load(CELLAR))
    assert play(playing, "get lamp. light it. d. open box. take key from box. u. s").ending == "win"


@pytest.mark.parametrize("style", ["adventure", "choices"])
def test_the_cellar_from_menus(style):
    playing = storyrunner.Game(storyrunner.loads(CELLAR.read_text(encoding="utf-8").replace("adventure", style)))
    play(playing, "menu")
    moves = ("Take the lamp", "Light lamp", "Go down", "Open the box", "Take the brass key", "Go up", "Go south")
    assert pick(playing, *moves).ending == "win"


def test_the_manor_from_menus():
    playing = storyrunner.Game(storyrunner.load(STORIES / "manor.yaml"))
    pick(playing, "Go west", "Open the larder", "Take the sardine", "Go east", "Go east", "Give sardine to cat")
    pick(playing, "Take the tiny key", "Open the writing desk", "Take the iron key")
    assert pick(playing, "Go west", "Go north", "Go north").ending == "win"


def test_the_lighthouse_from_menus():
    """Its walkthrough for this ending names only labels."""
    walk = (STORIES / "walkthroughs" / "lighthouse-on_trial.walk.yaml").read_text(encoding="utf-8")
    playing = storyrunner.Game(storyrunner.load(STORIES / "lighthouse.yaml"), seed=0)
    play(playing, "menu")
    for label in re.findall(r"^  - (?:do: )?([A-Z].*)", walk, re.MULTILINE):
        pick(playing, label)
        while label in [choice.text for choice in playing.turn.choices] and label.startswith("Attack"):
            pick(playing, label)
    assert playing.turn.ending == "win"


@pytest.mark.parametrize(("rooms", "things"), [(1, 1), (2, 25), (60, 40)])
def test_a_generated_world_can_be_won(rooms, things):
    data = world(rooms, things)
    assert (len(data["states"]) - 1, len(data["items"]) + len(data["characters"])) == (rooms, things)
    playing = storyrunner.Game(storyrunner.loads(json.dumps(data)), seed=0)
    play(playing, "take lamp. light lamp")

    def explore(here, seen):
        seen.add(here)
        playing.send("take all")
        for word, way in data["states"][here]["exits"].items():
            there = way if isinstance(way, str) else way["to"]
            if there not in seen and not playing.turn.ending and playing.send(word).ok and not playing.turn.ending:
                explore(there, seen)
                playing.send({"north": "s", "south": "n", "east": "w", "west": "e"}[word])

    for _ in range(things):
        if not playing.turn.ending:
            explore("r0", set())
    assert playing.turn.ending == "win"


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL), ids=["builder", "parser"])
def test_the_guides_programs(code):
    assert "assert" in code
    exec(code, {})


@pytest.mark.parametrize(
    ("source", "transcript"), re.findall(r"```yaml\n(.*?)```\s*```transcript\n(.*?)```", GUIDE, re.DOTALL), ids=[1, 2]
)
def test_the_guides_transcripts(source, transcript):
    playing = storyrunner.Game(storyrunner.loads(source), seed=0)
    for exchange in transcript.split("> ")[1:]:
        line, *shown = exchange.splitlines()
        assert playing.send(line).text == shown
