"""What programs may rely on. Names may be added here, but none may go or change."""

import inspect
import subprocess
import sys

import pytest

import storyrunner
from tests.helpers import CASES

PARAMETERS = {
    "load": ["path"],
    "loads": ["text"],
    "check": ["story", "quick", "budget", "against"],
    "odds": ["story", "budget", "fractions", "progress"],
    "graph": ["story", "around", "depth", "chapter", "brief"],
    "Game": ["story", "seed", "parser"],
    "Intent": ["verb", "noun", "preposition", "noun2"],
    "Builder": ["title", "keys"],
}
MEMBERS = {
    "Game": {"turn", "machine", "send", "undo", "save", "restore"},
    "Story": {"title", "author", "language", "translations", "translated"},
    "Builder": {"state", "room", "item", "character", "path", "build", "to_yaml"},
}


def test_exported_names():
    assert set(storyrunner.__all__) == {*PARAMETERS, *MEMBERS, "Finding", "SaveError", "StoryError", "Turn"}
    assert all(getattr(storyrunner, name).__doc__ for name in storyrunner.__all__)


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters(name):
    assert list(inspect.signature(getattr(storyrunner, name)).parameters) == PARAMETERS[name]


@pytest.mark.parametrize("name", MEMBERS)
def test_members(name):
    assert {member for member in vars(getattr(storyrunner, name)) if not member.startswith("_")} == MEMBERS[name]


def test_the_example_from_end_to_end():
    path = CASES / "stories" / "ferry.yaml"
    story = storyrunner.load(path)
    game = storyrunner.Game(story, seed=7)
    assert game.send("Buy a ticket").values["ticket"] is True
    assert game.undo().state == "quay"
    assert storyrunner.Game.restore(story, game.save()).turn.choices == game.turn.choices
    assert storyrunner.check(path).findings == storyrunner.check(story).findings == []
    assert storyrunner.odds(story).endings["harbour"].random == pytest.approx(0.2)
    assert "Buy a ticket" in storyrunner.graph(story).source


def test_a_finding_has_the_fields_of_its_json():
    with pytest.raises(storyrunner.StoryError) as raised:
        storyrunner.loads("states:\n  hall: {to: hal}\n")
    (finding,) = raised.value.findings
    assert finding.to_json() == {
        "rule": "unknown-name",
        "severity": "error",
        "message": "There is no state `hal`.",
        "help": "Did you mean `hall`?",
        "file": "<story>",
        "line": 2,
        "column": 14,
        "state": "hall",
        "witness": None,
    }


def test_playing_imports_nothing_that_only_analysis_or_maps_need():
    program = (
        "import sys; from storyrunner.cli.main import run; run(['play', 'starship', '--json']);"
        "print([m for m in ('numpy', 'scipy', 'oxidd', 'graphviz', 'storyrunner.analysis') if m in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", program], input="1\n", capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[]"
