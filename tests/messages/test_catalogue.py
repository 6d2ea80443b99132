"""Entries and their holes."""

import json
from types import SimpleNamespace

import pytest

from storyrunner.messages import IN_ENGLISH, message
from storyrunner.messages.templates import parse
from storyrunner.rendering.paragraphs import Paragraph
from storyrunner.rendering.sentences import compose
from tests.helpers import game, play

CATALOGUE = IN_ENGLISH.entries
STYLES = {"the", "a", "capital", "or", "commas", "semicolons", "grouped"}
COINS, ROPE = (SimpleNamespace(name=name, article="some", forms=None, plural=None) for name in ("coins", "rope"))


def test_it_is_plain_data():
    assert json.loads(json.dumps(CATALOGUE)) == CATALOGUE


@pytest.mark.parametrize("id", CATALOGUE)
def test_an_entry_is_well_formed(id):
    entry = CATALOGUE[id]
    holes = []
    for form in [entry] if isinstance(entry, str) else [entry["one"], entry["other"]]:
        first, rest = parse(form)
        assert not {"{", "}"} & set(first + "".join(after for _, _, after in rest))
        assert {style for _, styles, _ in rest for style in styles} <= STYLES
        holes.append({name for name, _, _ in rest})
    if isinstance(entry, dict):
        assert entry.keys() == {"by", "language", "one", "other"} and holes[0] == holes[1] and entry["by"] in holes[0]


@pytest.mark.parametrize(
    ("template", "value", "filled"),
    [
        ("{x}", ROPE, "rope"),
        ("{x:a}", ROPE, "some rope"),
        ("{x:the capital}", ROPE, "The rope"),
        ("{x:the capital}", [ROPE, COINS], "The rope and the coins"),
        ("{x}", [], ""),
        ("{x:or}", ["a"], "a"),
        ("{x:or}", ["a", "b", "c"], "a, b or c"),
        ("{x:commas}", ["a", "b", "c"], "a, b, c"),
        ("{x:semicolons}", ["a", "b"], "a; b"),
        ("{x} {x:grouped}", 12345, "12345 12,345"),
    ],
)
def test_styles(monkeypatch, template, value, filled):
    monkeypatch.setitem(CATALOGUE, "trial", template)
    assert message("trial", x=value) == filled


@pytest.mark.parametrize(
    ("value", "form"),
    [(0, "other"), (1, "one"), (2, "other"), (["a"], "one"), (["a", "b"], "other"), (ROPE, "one"), (COINS, "other")],
)
def test_a_number_a_list_or_a_thing_picks_the_form(monkeypatch, value, form):
    monkeypatch.setitem(CATALOGUE, "trial", {"by": "x", "language": "en", "one": "one", "other": "other"})
    assert message("trial", x=value) == form


@pytest.mark.parametrize("text", ["{last}", "{0}", "{first:the}", "{", "%s", r"\1", "{first!r}"])
def test_what_fills_a_hole_is_never_a_template(text):
    assert message("list.and", first=text, last=text) == f"{text} and {text}"
    assert (
        message("take.fixed", thing=SimpleNamespace(name=text, article=None, forms=None))
        == f"You can't take the {text}."
    )
    turn = game("states: {hall: {options: [hall]}}").send(f"/{text}")
    assert turn.text[0].startswith(f'"/{text}" is not')


def test_a_reworded_entry_may_move_a_storys_text_and_keeps_its_emphasis(monkeypatch):
    monkeypatch.setitem(CATALOGUE, "details.examine", "{text} ({thing:the})")
    text = Paragraph("prose", (("Very ", 0), ("old", 1)))
    assert compose(IN_ENGLISH, "details.examine", thing=ROPE, text=text).runs[:2] == text.runs
    playing = game("items: {rope: {description: Old.}}\nstates: {hall: {items: [rope]}}")
    assert "Old. (the rope)" in play(playing, "take rope").text
