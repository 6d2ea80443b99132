"""The table of keys agrees with the model and with the reference."""

import re

import pytest

from storyrunner.model import keys
from storyrunner.model.story import Event, Model, Option, PageDef, Room, StateDef, ThingDef
from storyrunner.story import model_of
from tests.helpers import ROOT, story

HEADINGS = {
    "The top level": [keys.STORY, keys.INCLUDED, keys.ALLOW],
    "States": [keys.STATE],
    "Options": [keys.OPTION],
    "Events": [keys.EVENT, keys.NAMED_EVENT, keys.DRAW],
    "Text": [keys.PARAGRAPH],
    "Flags, variables and health": [keys.FLAG, keys.VARIABLE, keys.HEALTH],
    "Pages": [keys.PAGE],
    "Promises": [keys.PROMISE],
    "The world": [keys.ITEM, keys.CHARACTER, keys.WANDERS],
}


def test_each_key_has_a_row_in_its_own_part_of_the_reference():
    parts = dict(re.findall(r"(?ms)^## (.*?)$(.*?)(?=^## |\Z)", (ROOT / "docs" / "format.md").read_text("utf-8")))
    assert sum(map(len, HEADINGS.values())) == len(keys.SECTIONS)
    for heading, sections in HEADINGS.items():
        documented = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|(.*?)\|", parts[heading]))))
        assert {name for section in sections for name in section.keys} - documented == set(), heading


@pytest.mark.parametrize(
    ("table", "filled"),
    [
        (keys.STORY.keys | keys.ALLOW.keys, Model),
        (keys.PAGE.keys, PageDef),
        (keys.STATE_ALONE, StateDef),
        (keys.ROOM, Room),
        (keys.NAMED_EVENT.keys | keys.DRAW.keys, Event),
        (keys.OPTION.keys, Option),
        (keys.ITEM.keys | keys.CHARACTER.keys, ThingDef),
    ],
)
def test_each_field_is_one_of_the_models(table, filled):
    assert {key.field for key in table.values() if key.field} <= filled.__dataclass_fields__.keys()


def test_a_row_of_the_table_is_all_that_a_plain_key_needs(monkeypatch):
    monkeypatch.setitem(keys.STORY.keys, "subtitle", keys.Key("line", "Shown under the title.", "subtitle"))
    assert model_of(story("subtitle: A tale\nstates: {a: {ending: win}}")).subtitle == "A tale"
