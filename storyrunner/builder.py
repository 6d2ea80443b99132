"""Writing a story from Python."""

from __future__ import annotations

import io
from collections import ChainMap
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from ruamel.yaml import YAML

from storyrunner.model.story import HERE, PLAYER
from storyrunner.parser.lexicon import WAYS
from storyrunner.story import Story, read_draft
from storyrunner.support.words import closest, code

_Data = dict[str, Any]
_PAIRS = (("north", "south"), ("east", "west"), ("northeast", "southwest"), ("northwest", "southeast"))
_OPPOSITES = {way: back for pair in (*_PAIRS, ("up", "down"), ("in", "out")) for way, back in (pair, pair[::-1])}
_KEYWORDS = {"if_": "if", "else_": "else", "return_": "return"}


class Builder:
    """A story made by chained calls, and checked exactly as a file is.

    Every keyword that is not named in a signature is a key of the story format. Write `if_`, `else_` and
    `return_` for the three that Python keeps for itself. Defining an id or an exit twice raises ValueError.
    """

    def __init__(self, title: str | None = None, **keys: object) -> None:
        self._top = _data({"title": title, **keys})
        self._sections: dict[str, _Data] = {name: self._top.pop(name, {}) for name in ("items", "characters", "states")}
        self._latest_room: str | None = None
        self._ways_back: list[tuple[str, str, str]] = []

    def state(self, id: str, text: object = None, **keys: object) -> Builder:
        """Add a state that is not a room, such as an ending or a part of a dialogue."""
        self._define("states", id, {"text": text, **keys})
        return self

    def room(self, id: str, text: object = None, **keys: object) -> Builder:
        """Add a room. The story starts in the first state or room."""
        self._define("states", id, {"text": text, **keys}).setdefault("exits", {})
        self._latest_room = id
        return self

    def item(self, id: str, description: object = None, *, at: str | None = HERE, **keys: object) -> Builder:
        """Add an item to the latest room. `at` may name another room, a holder or `player`, or be None for nowhere."""
        return self._thing("items", id, at, {"description": description, **keys})

    def character(self, id: str, description: object = None, *, at: str | None = HERE, **keys: object) -> Builder:
        """Add a character to the latest room. `at` may name another room, or be None for nowhere."""
        return self._thing("characters", id, at, {"description": description, **keys})

    def path(
        self, start: str, word: str, end: str, *, back: str | None = None, one_way: bool = False, **keys: object
    ) -> Builder:
        """Add an exit from the room `start`, and one back if `end` is, or turns out to be, a room.

        The way back is `back`, or else the opposite direction, or else the same word. Keys such as `if_` and
        `locked` apply to the way out only.
        """
        _add_exit(self._room(start), start, word, _data({"to": end, **keys}) if keys else end)
        if not one_way:
            self._ways_back.append((end, back or _OPPOSITES.get(WAYS.get(word.lower(), ""), word), start))
        return self

    def build(self) -> Story:
        """Raises StoryError if the story has errors. Their lines are those of `to_yaml`."""
        return read_draft("<builder>", self.to_yaml()).story()

    def to_yaml(self) -> str:
        """The text of a story file."""
        story = _value(self._top | {name: section for name, section in self._sections.items() if section})
        for start, word, end in self._ways_back:
            room = story["states"].get(start)
            if _is_room(room) and room.get("exits", {}).get(word) != end:
                _add_exit(room, start, word, end)
        yaml, text = YAML(typ="safe", pure=True), io.StringIO()
        yaml.default_flow_style, yaml.width = False, 10**9
        yaml.representer.sort_base_mapping_type_on_output = False
        yaml.indent(mapping=2, sequence=4, offset=2)
        yaml.dump(story, text)
        return text.getvalue()

    def _define(self, section: str, id: str, keys: Mapping[str, object]) -> _Data:
        if id in self._sections[section]:
            raise ValueError(f"{code(id)} is already defined. Give the second one another id.")
        entry = self._sections[section][id] = _data(keys)
        return entry

    def _room(self, id: str) -> _Data:
        states = self._sections["states"]
        if not _is_room(states.get(id)):
            near = closest(id, (name for name, state in states.items() if _is_room(state)))
            advice = f"Did you mean {code(near)}?" if near else "Add it with `room` first."
            raise ValueError(f"There is no room {code(id)}. {advice}")
        room: _Data = states[id]
        return room

    def _thing(self, section: str, id: str, at: str | None, keys: Mapping[str, object]) -> Builder:
        holders = ChainMap(self._sections["items"], self._sections["characters"])
        if at == HERE and (at := self._latest_room) is None:
            raise ValueError(f"There is no room yet for {code(id)}. Add one first, or say where it is with `at`.")
        place: _Data
        if at is None:
            place, key = {}, section
        elif at == PLAYER and section == "items":
            place, key = self._top, "inventory"
        elif section == "items" and at in holders and not _is_room(self._sections["states"].get(at)):
            place, key = holders[at], "holds"
        else:
            place, key = self._room(at), section
        self._define(section, id, keys)
        there = place.get(key, [])
        place[key] = [*there, id] if isinstance(there, list) else [there, id]
        return self


def _is_room(state: Any) -> bool:
    return isinstance(state, dict) and any(key in state for key in ("exits", "items", "characters"))


def _add_exit(room: _Data, id: str, word: str, way: object) -> None:
    exits = room.setdefault("exits", {})
    if word in exits:
        advice = "Give one of the paths another word, another `back`, or `one_way=True`."
        raise ValueError(f"The room {code(id)} has two exits called {code(word)}. {advice}")
    exits[word] = way


def _data(keys: Mapping[str, object]) -> _Data:
    return {_KEYWORDS.get(key, key): _value(value) for key, value in keys.items() if value is not None}


def _value(value: object) -> Any:
    """A copy that YAML can hold, with no tags and no aliases."""
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, Fraction):
        # A bare 1 would be a chance of 1%.
        return f"{value.numerator}/{value.denominator}"
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {_KEYWORDS.get(key, _value(key)): _value(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_value(each) for each in (sorted(value) if isinstance(value, set | frozenset) else value)]
    raise TypeError(f"A story holds only text, numbers, truth values, lists and dicts, not {type(value).__name__}.")
