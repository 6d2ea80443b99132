"""Reading rooms, items and characters, and where each thing starts."""

from storyrunner.model import keys
from storyrunner.model.events import EventReader
from storyrunner.model.fields import TRUTHS, Fields
from storyrunner.model.story import Event, Room, ThingDef, Wandering
from storyrunner.support.places import Place
from storyrunner.support.words import code, nfc
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, elements, is_null

ROOM_KEYS = frozenset(("exits", "items", "characters"))
ROOM_DETAILS = ("dark", "dark_text", "article", "forms")


class WorldReader:
    def __init__(self, events: EventReader) -> None:
        self.events = events
        self.reader = events.reader
        self.log = events.log
        self._listed: dict[str, Place] = {}

    def thing_fields(self, thing: ThingDef, node: Node) -> Fields:
        if isinstance(node, Mapping):
            return self.reader.fields(node, _section(thing))
        self.reader.misread.check_switch("description", node)
        return {} if is_null(node) else {"description": self.reader.misread.text(node)}

    def contents(self, node: Node | None, kind: str = "item", holder: ThingDef | None = None) -> tuple[str, ...]:
        """The things that start in one place."""
        found = []
        for id in self.reader.scalars(node, "the id of a thing"):
            thing = self.reader.names.thing(nfc(id.text), id, kind)
            if not thing:
                continue
            if thing.id in self._listed:
                message = f"{code(thing.id)} already starts somewhere else, at {self._listed[thing.id]}."
                self.log.add("bad-value", id, message, "List each thing in one place. For two, define a second one.")
            elif holder and holder.is_container and thing.is_container:
                message = f"{code(thing.id)} is a container, and cannot be inside another."
                self.log.add("bad-value", id, message, "Put it in a room, or take away its `holds`.")
            else:
                self._listed[thing.id] = id
                found.append(thing.id)
        return tuple(found)

    def fill_room(self, room: Room, fields: Fields) -> None:
        room.exits = self.events.exits(fields.get("exits"))
        room.things = self.contents(fields.get("items")) + self.contents(fields.get("characters"), "character")
        room.article, room.forms = self._article(fields.get("article")), self._forms(fields.get("forms"), "to")
        self.events.fill_fields(room, fields, keys.ROOM)

    def fill_thing(self, thing: ThingDef, fields: Fields) -> None:
        reader, get = self.reader, fields.get
        thing.name = reader.line(get("name")) or thing.id
        thing.article, thing.forms = self._article(get("article")), self._forms(get("forms"), "the")
        self.events.fill_fields(thing, fields, _section(thing).keys)
        if thing.holds is not None:
            thing.holds = self.contents(get("holds"), holder=thing)
        elif needs_container := get("closed") if thing.closed else get("key"):
            help = "Give it `holds: []` to make it one. For a door, put an `if` and `locked` on the exit."
            self.log.add("bad-value", needs_container, f"{code(thing.id)} is not a container.", help)
        if (key := reader.id(get("key"))) is not None and reader.names.thing(key, fields["key"], "item"):
            thing.key = key
        if fixed := get("fixed"):
            truth = TRUTHS.get(fixed.text.lower()) if isinstance(fixed, Scalar) else None
            thing.fixed = reader.text(fixed) if truth is None else () if truth else None
        if talk := get("talk"):
            thing.talk = Event(talk)
            if isinstance(talk, Mapping) and not _is_paragraph(talk, self.reader.model.events):
                self.events.fill(thing.talk, talk, keys.EVENT)
            else:
                thing.talk.text = reader.text(talk)
        if wanders := get("wanders"):
            thing.wanders = self._wandering(wanders)

    def _wandering(self, node: Node) -> Wandering:
        errors = self.log.errors
        fields = self.reader.fields(node, keys.WANDERS)
        rooms = self.reader.scalars(fields.get("among"), "the id of a room")
        if not rooms and errors == self.log.errors:
            help = "List the rooms, as in `among: [hall, cellar]`."
            self.log.add("bad-value", node, "There are no rooms to wander among.", help)
        among = [nfc(room.text) for room in rooms if self.reader.names.room(nfc(room.text), room)]
        return Wandering(self.reader.chance(fields.get("chance")), tuple(dict.fromkeys(among)))

    def _forms(self, node: Node | None, usual: str) -> dict[str, str] | None:
        entries = self.reader.entries(node, f"{usual}: …")
        return {form: words for form, (_, value) in entries if (words := self.reader.line(value))} or None

    def _article(self, node: Node | None) -> str | None:
        article = self.reader.line(node, is_prose=False)
        return "" if article and article.lower() == "none" else article


def _section(thing: ThingDef) -> keys.Section:
    return keys.CHARACTER if thing.is_character else keys.ITEM


def _is_paragraph(talk: Mapping, named: dict[str, Event]) -> bool:
    """Whether a `talk` that could be an event is text: `one_of` some words, or an `else` of words."""
    if not talk.entries.keys() <= keys.PARAGRAPH.keys.keys():
        return False
    if "image" in talk.entries or "sound" in talk.entries:
        return True
    values = [talk.entries[key][1] for key in ("one_of", "else") if key in talk.entries]
    return any(
        isinstance(element, Scalar) and element.text not in named for value in values for element in elements(value)
    )
