"""Plays the cases that README.md describes."""

import json
from pathlib import Path

import pytest

import storyrunner
from storyrunner.core import serialisation
from storyrunner.model.keys import SECTIONS
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of

CASES = {path.stem: json.loads(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("cases/*.json"))}
EMPTY = {"ending": None, "choices": [], "values": {}, "inventory": [], "status": None, "asking": None}


def check_game(program, game):
    if "save" in game:
        playing = Playthrough(program, saved=json.dumps(game["save"]))
    else:
        playing = Playthrough(program, int(game["seed"]))
    expected = EMPTY
    for number, turn in enumerate(game["turns"]):
        expected = expected | {"text": [], "ok": True, "fault": None} | turn
        if expected.pop("reload", False):
            playing = Playthrough(program, saved=playing.save())
        elif number:
            playing.bind()
            playing.send(expected.pop("send"))
        if saved := expected.pop("saved", None):
            assert json.loads(playing.save()) == saved
        actual = playing.turn.to_json() | (
            {"fault": playing.fault.rule, "text": []} if playing.fault else {"fault": None}
        )
        # As text, since to Python `true` is 1.
        assert json.dumps(actual, indent=1, sort_keys=True) == json.dumps(expected, indent=1, sort_keys=True), turn


@pytest.mark.parametrize("source", ["story", "core"])
@pytest.mark.parametrize("name", CASES)
def test_a_case_gives_its_turns(name, source, tmp_path):
    case = CASES[name]
    for file, data in {"story.json": case["story"], **case.get("files", {})}.items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(json.dumps(data), encoding="utf-8")
    program = program_of(storyrunner.load(tmp_path / "story.json"))
    if source == "core":
        program = serialisation.loads(serialisation.dumps(program))
    for game in case["games"]:
        check_game(program, game)
    for change in case.get("refused_saves", ()):
        with pytest.raises(storyrunner.SaveError):
            Playthrough(program, saved=json.dumps(case["games"][0]["save"] | change))


# The section that a mapping of each shape is read as: where it stands alone or in a list, and where it is under an id.
IN_PLACE = {
    "events": "event",
    "talk": "event",
    "draws": "draw",
    "options": "option",
    "promises": "promise",
    "text": "paragraph",
    "texts": "paragraph",
    "health": "health",
    "wanders": "wanders",
    "allow": "allow",
}
BY_ID = {
    "states by id": "state",
    "events by id": "named_event",
    "variables by name": "variable",
    "flags": "flag",
    "items by id": "item",
    "characters by id": "character",
    "pages by id": "page",
    "exits": "option",
    "options": "option",
}


def keys_in(section, mapping):
    for key, value in mapping.items():
        yield section, key
        shape = SECTIONS[section].keys[key].shape
        if isinstance(value, dict) and shape in BY_ID:
            inner, parts = BY_ID[shape], value.values()
        else:
            inner, parts = IN_PLACE.get(shape), value if isinstance(value, list) else [value]
        for part in parts:
            if inner and isinstance(part, dict):
                yield from keys_in(inner, part)


def test_every_key_of_the_format_is_in_a_case():
    used = set()
    for case in CASES.values():
        used.update(keys_in("story", case["story"]))
        used.update(key for file in case.get("files", {}).values() for key in keys_in("included", file))
    assert {(name, key) for name, section in SECTIONS.items() for key in section.keys} - used == set()
