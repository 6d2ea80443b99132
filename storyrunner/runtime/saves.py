"""Saves, which go by ids and names so that they outlive the writer's edits. docs/saves.md gives the format."""

import json
import os
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from storyrunner.core.expression import Value
from storyrunner.core.program import HERE, MENU, ROOM, SEEN_DARK, STACK, Mend, OnceMark, Program, Thing
from storyrunner.core.situation import Situation
from storyrunner.core.steps import State
from storyrunner.core.text import Message
from storyrunner.messages import Catalogue
from storyrunner.runtime.carrying import Carrier, Whereabouts, fit, position, whereabouts
from storyrunner.runtime.menu_matching import Level, way_into
from storyrunner.runtime.once_matching import match_marks
from storyrunner.support.mixing import WORD
from storyrunner.support.words import code, shorten

FORMAT = 1
MAX_SAVE = 64 * 1024 * 1024
MAX_PARTS = 5_000_000
_SAMPLED_STATES = 24
_DEEPEST_MENU = 1000

Kind = TypeVar("Kind")


class SaveError(Exception):
    """A save cannot be loaded. The message says why, and what to do."""

    def words(self, catalogue: Catalogue) -> str:
        """For the reader. A program gets the same in English."""
        return self.args[0].words(catalogue) if isinstance(self.args[0], Message) else str(self)


class Saved(NamedTuple):
    state: State
    values: dict[int, Value]
    """Every slot but the present state's."""
    seed: int
    luck: int
    moves: int
    notices: list[str]
    mends: list[Mend]
    """Those that the save is from before."""


class SaveWriter:
    """Its work follows what a game has changed, not the size of the story."""

    def __init__(self, program: Program) -> None:
        self._story = story_field(program)
        self._visited = {state.visits: state.id for state in program.states}
        self._owners = {mark.slot: mark.owner for mark in program.marks}
        self._marks: dict[tuple[str, str], list[OnceMark]] = {}
        for mark in program.marks:
            self._marks.setdefault(mark.owner, []).append(mark)

    def write(self, situation: Situation, written: Iterable[int], seed: int, luck: int, moves: int) -> str:
        """`written` has every slot that may differ from its start."""
        program, values = situation.program, situation.values
        changed = sorted(slot for slot in written if values[slot])
        tallies = {program.slots[slot].name: values[slot] for slot in changed if program.slots[slot].kind == "tally"}
        owners = dict.fromkeys(self._owners[slot] for slot in changed if slot in self._owners)
        save = {
            "format": FORMAT,
            "story": self._story,
            "state": situation.state.id,
            "remembered": [_write_place(program, values[slot]) for slot in reversed(STACK) if values[slot]],
            "room": program.world.places[values[ROOM]].id if values[ROOM] else None,
            "seen_dark": values[SEEN_DARK],
            # As text, because many JSON readers round whole numbers this large.
            "seed": str(seed),
            "luck": str(luck),
            # A damaged save can start a game at the largest count. Text varies by this part of it alone.
            "moves": moves & WORD,
            "values": {name: values[slot] for name, slot in program.variables.items()},
            "visits": {self._visited[slot]: values[slot] for slot in changed if slot in self._visited},
            "things": {thing.id: _write_thing(situation, thing) for thing in program.world.things},
            "once": [_write_mark(mark, values[mark.slot]) for owner in owners for mark in self._marks[owner]],
        }
        if program.mends:
            # A new game needs none of them, and a loaded one has had those that it lacked.
            save["mends"] = [mend.id for mend in program.mends]
        save |= _write_menu(way_into(program, values[MENU]) if values[MENU] else [])
        return format_save(save | ({"tallies": tallies} if tallies else {}))


def format_save(save: dict[str, Any]) -> str:
    """A line for each field: with `indent`, the json module is many times slower."""
    return "{\n" + ",\n".join(f" {json.dumps(name)}: {json.dumps(value)}" for name, value in save.items()) + "\n}\n"


def _write_place(program: Program, place: int) -> dict[str, Any]:
    state, resume, menu = position(program, place)
    return {"state": state, "resume": resume, **_write_menu(menu)}


def _write_menu(levels: list[Level]) -> dict[str, Any]:
    return {"menu": [[_write_mark(*each) for each in level] for level in levels]} if levels else {}


def _write_thing(situation: Situation, thing: Thing) -> dict[str, Any]:
    place = whereabouts(situation.program, situation.values[thing.where])
    saved = {name: value for name, value in place._asdict().items() if value not in (None, False)}
    if thing.opened is not None:
        saved["open"] = situation.values[thing.opened]
    return saved


def _write_mark(mark: OnceMark, spent: bool) -> dict[str, Any]:
    return {name: value for name, value in mark._asdict().items() if name != "slot"} | {"spent": spent}


def story_field(program: Program) -> dict[str, Any]:
    """What a save says of its story."""
    program = program.original or program
    field = {"title": program.title, "file": file_name(program), "sample": _sample(program.states)}
    return {"id": program.id, **field} if program.id else field


def file_name(program: Program) -> str:
    return os.path.splitext(os.path.basename(program.place.source.name))[0]


def _sample(states: list[State]) -> dict[str, int]:
    """Some states from all through the story, by which it can be known under another title."""
    return {state.id: state.digest for state in states[:: 1 + len(states) // _SAMPLED_STATES]}


def is_save(text: str | bytes) -> bool:
    """Whether it is a save of any story, in any format."""
    try:
        return {"format", "story", "state", "luck"} <= parse_save(text).keys()
    except SaveError:
        return False


def read_save(program: Program, text: str) -> Saved:
    save = parse_save(text)
    version = _field(save, "format", int)
    if version > FORMAT:
        raise SaveError(Message("save.newer", {}))
    if version < 1:
        raise SaveError(Message("save.wrong_field", {"field": code("format")}))
    return _SaveReader(program, save).read()


def parse_save(text: str | bytes) -> dict[str, Any]:
    # Each comma or bracket can cost a hundred bytes once it is parsed.
    data = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
    if len(data) > MAX_SAVE or sum(map(data.count, b",[{")) > MAX_PARTS:
        raise SaveError(Message("save.too_large", {}))
    try:
        save = json.loads(data)
    except (ValueError, RecursionError):
        raise SaveError(Message("save.not_json", {})) from None
    return save if isinstance(save, dict) else {}


def _field(parent: Any, name: str, kind: type[Kind]) -> Kind:
    value = parent.get(name) if isinstance(parent, dict) else None
    if type(value) is not kind:
        raise SaveError(Message("save.missing_field", {"field": code(name)}))
    return value


def _optional(parent: Any, name: str, kind: type[Kind]) -> Kind | None:
    return None if isinstance(parent, dict) and parent.get(name) is None else _field(parent, name, kind)


def check_story(carrier: Carrier, story: dict[str, Any]) -> None:
    """Raises SaveError. With no id, any of the title, the file's name and the states may have changed, but not all."""
    program, states = carrier.program, carrier.states
    title, sample = _optional(story, "title", str), _field(story, "sample", dict)
    unchanged = sum(id in states and states[id].digest == text for id, text in sample.items())
    # A name alone proves little: many files are `story.yaml`, and all that `loads` reads have one name.
    namesake = _field(story, "file", str) == file_name(program)
    kept = 2 * sum(id in states for id in sample) > len(sample)
    if (story_id := _optional(story, "id", str)) and program.id:
        same = story_id == program.id
    elif title and program.title:
        same = (title == program.title and (namesake or kept or unchanged > 0)) or 2 * unchanged > len(sample)
    else:
        same = (namesake and kept) or 3 * unchanged >= len(sample)
    if not same:
        raise SaveError(Message("save.other_story", {"title": shorten(title or _field(story, "file", str))}))


class _SaveReader:
    def __init__(self, program: Program, save: dict[str, Any]) -> None:
        self.program = program
        self.save = save
        self.values = {number: slot.start for number, slot in enumerate(program.slots) if number != HERE}
        self.carrier = Carrier(program)
        self.states, self.things = self.carrier.states, self.carrier.things
        self.gone: list[str] = []
        self.reset: list[str] = []
        self.is_menu_gone = False

    def read(self) -> Saved:
        check_story(self.carrier, _field(self.save, "story", dict))
        state = self._needed_state(_field(self.save, "state", str))
        self._read_places(state)
        self._read_values(_field(self.save, "values", dict))
        self._read_visits(_field(self.save, "visits", dict))
        self._read_things(_field(self.save, "things", dict))
        self._read_marks(_field(self.save, "once", list))
        self._read_tallies(_optional(self.save, "tallies", dict) or {})
        message = self.program.catalogue.message
        notices = [message("save.dropped", names=_some(self.gone, message("save.more")))] if self.gone else []
        notices += [message("save.reset", names=_some(self.reset, message("save.more")))] if self.reset else []
        notices += [message("save.menu_gone")] if self.is_menu_gone else []
        moves = min(max(_field(self.save, "moves", int), 0), WORD)
        return Saved(state, self.values, self._word("seed"), self._word("luck"), moves, notices, self._mends())

    def _mends(self) -> list[Mend]:
        done = _optional(self.save, "mends", list) or []
        if not all(isinstance(id, str) for id in done):
            raise SaveError(Message("save.wrong_field", {"field": code("mends")}))
        return self.carrier.mends(done)

    def _word(self, name: str) -> int:
        digits = _field(self.save, name, str)
        if not (digits.isascii() and digits.isdigit() and len(digits) <= 20):
            raise SaveError(Message("save.wrong_field", {"field": code(name)}))
        return int(digits) & WORD

    def _needed_state(self, id: str) -> State:
        if id not in self.states:
            raise SaveError(Message("save.state_gone", {"state": code(id), "was": code(f"was: {id}")}))
        return self.states[id]

    def _read_places(self, state: State) -> None:
        stack = _field(self.save, "remembered", list)
        if len(stack) > len(STACK):
            raise SaveError(Message("save.too_deep", {}))
        for slot, place in zip(STACK, reversed(stack), strict=False):
            caller = self._needed_state(_field(place, "state", str))
            resume, menu = _field(place, "resume", bool), self._menu(caller, place)
            self.values[slot] = self.carrier.remembered(caller, resume, menu)
        self.values[MENU] = self._menu(state, self.save)
        self.values[ROOM] = self.carrier.room(state, _optional(self.save, "room", str))
        self.values[SEEN_DARK] = _field(self.save, "seen_dark", bool)

    def _menu(self, state: State, place: Any) -> int:
        levels = _optional(place, "menu", list) or []
        if len(levels) > _DEEPEST_MENU or not all(isinstance(level, list) for level in levels):
            raise SaveError(Message("save.wrong_field", {"field": code("menu")}))
        way = [[(_read_mark(*each), _field(each[1], "spent", bool)) for each in enumerate(level)] for level in levels]
        menu = self.carrier.menu(state, way)
        self.is_menu_gone |= bool(way) and not menu
        return menu

    def _read_tallies(self, saved: dict[str, Any]) -> None:
        saved = {self.carrier.keys.get(name, name): count for name, count in saved.items()}
        for number, slot in enumerate(self.program.slots if saved else ()):
            if slot.kind == "tally" and slot.name in saved:
                self.values[number] = fit(_field(saved, slot.name, int), slot) or 0

    def _read_values(self, saved: dict[str, Any]) -> None:
        used = set()
        for name, number in self.program.variables.items():
            found = self.carrier.source(name, saved)
            if found is None:
                continue
            used.add(found)
            if type(saved[found]) not in (int, bool, str):
                raise SaveError(Message("save.wrong_value", {"name": code(found)}))
            if (value := fit(saved[found], self.program.slots[number])) is None:
                self.reset.append(name)
            else:
                self.values[number] = value
        self.gone += (name for name in saved if name not in used)

    def _read_visits(self, saved: dict[str, Any]) -> None:
        for id in saved:
            visits = _field(saved, id, int)
            if state := self.states.get(id):
                # Two states that have become one add their visits.
                total = max(visits, 0) + int(self.values[state.visits])
                self.values[state.visits] = fit(total, self.program.slots[state.visits]) or 0
            else:
                self.gone.append(id)

    def _read_things(self, saved: dict[str, Any]) -> None:
        for id, entry in saved.items():
            if not (thing := self.things.get(id)):
                self.gone.append(id)
                continue
            place = self.carrier.place(thing, _read_whereabouts(entry))
            if place is None:
                self.reset.append(thing.id)
            else:
                self.values[thing.where] = place
            if thing.opened is not None and (opened := _optional(entry, "open", bool)) is not None:
                self.values[thing.opened] = opened

    def _read_marks(self, saved: list[Any]) -> None:
        marks = [self.carrier.mark(_read_mark(number, mark)) for number, mark in enumerate(saved)]
        for number, slot in match_marks(marks, self.program.marks).items():
            self.values[slot] = _field(saved[number], "spent", bool)


def _read_whereabouts(entry: Any) -> Whereabouts:
    if (room := _optional(entry, "room", str)) is not None:
        return Whereabouts(room=room)
    if (holder := _optional(entry, "holder", str)) is not None:
        return Whereabouts(holder=holder)
    return Whereabouts(carried=bool(_optional(entry, "carried", bool)))


def _read_mark(number: int, mark: Any) -> OnceMark:
    owner = _field(mark, "owner", list)
    if len(owner) != 2 or not all(isinstance(part, str) for part in owner):
        raise SaveError(Message("save.wrong_mark", {}))
    label, prose, shape, within = (_field(mark, name, str) for name in ("label", "prose", "shape", "within"))
    return OnceMark(number, (owner[0], owner[1]), _optional(mark, "id", str), label, prose, shape, within)


def _some(names: list[str], more: str) -> list[str]:
    return [*map(code, names[:12]), *([more] if len(names) > 12 else [])]
