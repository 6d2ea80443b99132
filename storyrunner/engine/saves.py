"""Saves, which go by ids and names so that they outlive the writer's edits. docs/saves.md gives the format."""

import json
import os
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from storyrunner.core.program import (
    CARRIED,
    HERE,
    NOWHERE,
    ROOM,
    STACK,
    OnceMark,
    Program,
    Prop,
    Slot,
    remembered,
)
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Scene
from storyrunner.engine.once import match_marks
from storyrunner.language.expression import Value
from storyrunner.language.text import literal
from storyrunner.support.mixing import WORD
from storyrunner.support.words import code, series, shorten

FORMAT = 1
MAX_SAVE = 64 * 1024 * 1024
_SAMPLED_STATES = 24
_TYPES = {"number": int, "flag": bool, "text": str}

Named = TypeVar("Named", Scene, Prop)
Kind = TypeVar("Kind")


class SaveError(Exception):
    """A save cannot be loaded. The message says why, and what to do."""


class Saved(NamedTuple):
    values: list[Value]
    seed: int
    luck: int
    moves: int
    notices: list[str]


def write_save(situation: Situation, seed: int, luck: int, moves: int) -> str:
    program, values = situation.program, situation.values
    scenes, world = program.scenes, program.world
    stack = [divmod(values[slot] - 1, 2) for slot in reversed(STACK) if values[slot]]
    owners = {mark.owner for mark in program.marks if values[mark.slot]}
    save = {
        "format": FORMAT,
        "story": {"title": program.title, "file": _file_name(program), "sample": _sample(scenes)},
        "state": situation.scene.id,
        "remembered": [{"state": scenes[number].id, "resume": not enter} for number, enter in stack],
        "room": world.places[values[ROOM]].id if values[ROOM] else None,
        # As text, because many JSON readers round whole numbers this large.
        "seed": str(seed),
        "luck": str(luck),
        "moves": moves,
        "values": {name: values[slot] for name, slot in program.variables.items()},
        "visits": {scene.id: values[scene.visits] for scene in scenes if values[scene.visits]},
        "things": {prop.id: _write_thing(situation, prop) for prop in world.props},
        "once": [_write_mark(mark, values[mark.slot]) for mark in program.marks if mark.owner in owners],
    }
    return json.dumps(save, indent=1) + "\n"


def _write_thing(situation: Situation, prop: Prop) -> dict[str, Any]:
    number = situation.values[prop.where]
    place = situation.program.world.places.get(number)
    thing: dict[str, Any] = {"carried": True} if number == CARRIED else {}
    if place:
        thing["room" if isinstance(place, Scene) else "holder"] = place.id
    if prop.opened is not None:
        thing["open"] = situation.values[prop.opened]
    return thing


def _write_mark(mark: OnceMark, spent: bool) -> dict[str, Any]:
    return {name: value for name, value in mark._asdict().items() if name != "slot"} | {"spent": spent}


def _file_name(program: Program) -> str:
    return os.path.splitext(os.path.basename(program.place.source.name))[0]


def _sample(scenes: list[Scene]) -> dict[str, int]:
    """Some states from all through the story, by which it can be known under another title."""
    return {scene.id: _text_digest(scene) for scene in scenes[:: 1 + len(scenes) // _SAMPLED_STATES]}


def _text_digest(scene: Scene) -> int:
    return zlib.crc32((literal(scene.text) or "").encode("utf-8", "replace"))


def read_save(program: Program, text: str) -> Saved:
    if len(text) > MAX_SAVE:
        raise SaveError("This file is larger than any save can be. Check that it is the right one.")
    try:
        save = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        raise _damaged("it is cut short, or is not JSON") from None
    version = _field(save, "format", int)
    if version > FORMAT:
        raise SaveError("This save was made by a newer storyrunner. Upgrade to load it.")
    if version < 1:
        raise _damaged("its `format` is wrong")
    return _SaveReader(program, save).read()


def _damaged(how: str) -> SaveError:
    return SaveError(f"This save is damaged, or is not a save: {how}. Load another, or start again.")


def _field(parent: Any, name: str, kind: type[Kind]) -> Kind:
    value = parent.get(name) if isinstance(parent, dict) else None
    if type(value) is not kind:
        raise _damaged(f"its {code(name)} is missing or wrong")
    return value


def _optional(parent: Any, name: str, kind: type[Kind]) -> Kind | None:
    return None if isinstance(parent, dict) and parent.get(name) is None else _field(parent, name, kind)


def _by_any_id(parts: Iterable[Named]) -> dict[str, Named]:
    """A present id wins over another part's former one."""
    return {old: part for part in parts for old in part.was} | {part.id: part for part in parts}


class _SaveReader:
    def __init__(self, program: Program, save: dict[str, Any]) -> None:
        self.program = program
        self.save = save
        self.values = [slot.start for slot in program.slots]
        self.scenes = _by_any_id(program.scenes)
        self.props = _by_any_id(program.world.props)
        self.gone: list[str] = []
        self.reset: list[str] = []

    def read(self) -> Saved:
        self._check_story(_field(self.save, "story", dict))
        self._read_places()
        self._read_values(_field(self.save, "values", dict))
        self._read_visits(_field(self.save, "visits", dict))
        self._read_things(_field(self.save, "things", dict))
        self._read_marks(_field(self.save, "once", list))
        notices = [
            f"The story has changed since this save. {lead}: {_some(names)}."
            for lead, names in (
                ("Dropped, as no longer in it", self.gone),
                ("Put back as at the start", self.reset),
            )
            if names
        ]
        moves = min(max(_field(self.save, "moves", int), 0), WORD)
        return Saved(self.values, self._word("seed"), self._word("luck"), moves, notices)

    def _word(self, name: str) -> int:
        digits = _field(self.save, name, str)
        if not (digits.isascii() and digits.isdigit() and len(digits) <= 20):
            raise _damaged(f"its `{name}` is wrong")
        return int(digits) & WORD

    def _check_story(self, story: dict[str, Any]) -> None:
        """Any one of the title, the file's name and the states may have been edited, but not all."""
        title, sample = _optional(story, "title", str), _field(story, "sample", dict)
        kept = [(self.scenes[id], digest) for id, digest in sample.items() if id in self.scenes]
        if title and self.program.title:
            unchanged = sum(_text_digest(scene) == digest for scene, digest in kept)
            same = title == self.program.title or 2 * unchanged > len(sample)
        else:
            same = 3 * len(kept) >= len(sample) or _field(story, "file", str) == _file_name(self.program)
        if not same:
            name = shorten(title or _field(story, "file", str))
            raise SaveError(f'This save is from another story, "{name}". Play that story to load it.')

    def _needed_scene(self, id: str) -> Scene:
        if id not in self.scenes:
            raise SaveError(
                f"This save needs the state {code(id)}, which the story no longer has. "
                f"If it was renamed, add {code(f'was: {id}')} to it."
            )
        return self.scenes[id]

    def _read_places(self) -> None:
        scene = self._needed_scene(_field(self.save, "state", str))
        self.values[HERE] = scene.number
        stack = _field(self.save, "remembered", list)
        if len(stack) > len(STACK):
            raise _damaged("it remembers too many places")
        for slot, place in zip(STACK, reversed(stack), strict=False):
            self.values[slot] = remembered(
                self._needed_scene(_field(place, "state", str)), _field(place, "resume", bool)
            )
        room = self.scenes.get(_optional(self.save, "room", str) or "")
        self.values[ROOM] = scene.room or (room.room if room else NOWHERE)

    def _read_values(self, saved: dict[str, Any]) -> None:
        used = set()
        for name, number in self.program.variables.items():
            slot = self.program.slots[number]
            former = [old for old in slot.was if old not in self.program.variables]
            found = next((known for known in (name, *former) if known in saved), None)
            if found is None:
                continue
            used.add(found)
            if type(saved[found]) not in _TYPES.values():
                raise _damaged(f"the value of {code(found)} is wrong")
            if type(saved[found]) is _TYPES[slot.kind]:
                self.values[number] = _clamp(saved[found], slot) if slot.kind == "number" else saved[found]
            else:
                self.reset.append(name)
        self.gone += (name for name in saved if name not in used)

    def _read_visits(self, saved: dict[str, Any]) -> None:
        for id in saved:
            visits = _field(saved, id, int)
            if scene := self.scenes.get(id):
                self.values[scene.visits] = _clamp(
                    visits + int(self.values[scene.visits]), self.program.slots[scene.visits]
                )

    def _read_things(self, saved: dict[str, Any]) -> None:
        for id, thing in saved.items():
            if not (prop := self.props.get(id)):
                self.gone.append(id)
                continue
            place = self._place(prop, thing)
            if place is None:
                self.reset.append(prop.id)
            else:
                self.values[prop.where] = place
            if prop.opened is not None and (opened := _optional(thing, "open", bool)) is not None:
                self.values[prop.opened] = opened

    def _place(self, prop: Prop, thing: Any) -> int | None:
        """None if the thing can no longer be there."""
        if (room := _optional(thing, "room", str)) is not None:
            return (self.scenes[room].room or None) if room in self.scenes else None
        if (id := _optional(thing, "holder", str)) is not None:
            holder = self.props.get(id)
            fits = holder and not prop.is_character and (holder.is_character or not prop.inside)
            return (holder.inside or None) if holder and fits else None
        if _optional(thing, "carried", bool):
            return None if prop.is_character else CARRIED
        return NOWHERE

    def _read_marks(self, saved: list[Any]) -> None:
        marks = [self._mark(number, mark) for number, mark in enumerate(saved)]
        for number, slot in match_marks(marks, self.program.marks).items():
            self.values[slot] = _field(saved[number], "spent", bool)

    def _mark(self, number: int, mark: Any) -> OnceMark:
        owner = _field(mark, "owner", list)
        if len(owner) != 2 or not all(isinstance(part, str) for part in owner):
            raise _damaged("a `once` mark is wrong")
        kind, id = owner
        if kind == "event":
            id = self.program.renamed_events.get(id, id)
        elif part := self.scenes.get(id) if kind == "state" else self.props.get(id) if kind == "thing" else None:
            id = part.id
        label, prose, shape, within = (_field(mark, name, str) for name in ("label", "prose", "shape", "within"))
        return OnceMark(number, (kind, id), _optional(mark, "id", str), label, prose, shape, within)


def _clamp(value: int, slot: Slot) -> int:
    return min(max(value, slot.low), slot.high)


def _some(names: list[str]) -> str:
    return series([*map(code, names[:12]), *(["more"] if len(names) > 12 else [])])
