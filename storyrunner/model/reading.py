"""Reading a whole story: first what it defines, so that any part can name any other, then the parts."""

import re
from collections import abc
from itertools import islice
from typing import cast

from storyrunner import messages
from storyrunner.core.text import plain
from storyrunner.findings.finding import Finding, Log, StoryError
from storyrunner.findings.rule import story_rules
from storyrunner.model import keys
from storyrunner.model.event_cycles import check_chains, check_menus
from storyrunner.model.events import EventReader
from storyrunner.model.fields import TRUTHS, Fields
from storyrunner.model.formulas import check_formulas, read_formulas
from storyrunner.model.includes import included_files
from storyrunner.model.language import MessageReader, read_language
from storyrunner.model.size_limits import SizeLimits
from storyrunner.model.story import (
    DEATH,
    HEALTH,
    Ending,
    Event,
    Model,
    PageDef,
    Promise,
    Room,
    StateDef,
    ThingDef,
    Unconverted,
)
from storyrunner.model.text_reading import TextReader
from storyrunner.model.variables import read_flags, read_health, read_vars, report_twice
from storyrunner.model.world import ROOM_DETAILS, ROOM_KEYS, WorldReader
from storyrunner.support.places import Place, Source
from storyrunner.support.words import closest, code
from storyrunner.syntax.decoding import MAX_BYTES, read_source
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, elements, is_null
from storyrunner.syntax.yaml.reader import Reader

FORMAT = 1
MAX_ERRORS = 10_000
_SMALLEST = "The smallest story is `states:`, and under it, indented, `start: {text: Hello., ending: win}`."


def read_model(source: Source, log: Log, is_file: bool) -> Model:
    """The story as far as it can be read, with its mistakes in the log. Raises StoryError if nothing can be."""
    try:
        return _StoryReader(source, log).read(is_file)
    except RecursionError:
        message = "Events, texts and expressions are nested too deeply inside each other."
        log.stop("limit", Place(source, 0, 0), message, "Move the inner parts to named events.")


class _ModelLog(Log):
    """Passes findings on, except where a syntax error was mended: what is read there is only a guess."""

    def __init__(self, outer: Log, yaml: Reader) -> None:
        super().__init__()
        self._outer = outer
        self._yaml = yaml

    def add(self, rule: str, place: Place, message: str, help: str) -> None:
        self.errors += story_rules()[rule].severity == "error"
        if rule == "limit" or not self._yaml.is_repaired(place):
            self._outer.state = self.state
            self._outer.add(rule, place, message, help)
            self._outer.state = None
        if self.errors > MAX_ERRORS:
            message = f"After {MAX_ERRORS:,} mistakes, the rest of the story was not read."
            self._outer.stop("limit", place, message, "Mend these, and check it again.")

    @property
    def findings(self) -> list[Finding]:
        return self._outer.findings


class _StoryReader:
    def __init__(self, source: Source, log: Log) -> None:
        self.source = source
        self.yaml = Reader(log, keys.VOCABULARY)
        self.log = _ModelLog(log, self.yaml)
        self.model = Model(Place(source, 0, 0), files=[source.name])
        self.reader = TextReader(self.model, self.log)
        self.yaml.lost = self.reader.lost
        self.events = EventReader(self.reader)
        self.world = WorldReader(self.events)
        self._states: list[tuple[StateDef, Node, Fields]] = []
        self._things: list[tuple[ThingDef, Fields]] = []
        self._limits = SizeLimits(log)
        self._with_strays: set[str] = set()
        self._named: list[tuple[Event, Node]] = []
        self._pages: list[tuple[str, Node]] = []
        self._formulas: list[tuple[str, tuple[Scalar, Node]]] = []

    def read(self, is_file: bool) -> Model:
        model, log = self.model, self.log
        top = self._top_level(self._tree(self.source))
        model.language = read_language(self.reader, top.get("language"))
        if "health" in top:
            read_health(self.reader, top["health"])
        self._define(top)
        first = next(iter(model.states), None)
        self._include(top.get("include"), is_file)
        if not model.states:
            if not any(finding.severity == "error" for finding in log.findings):
                self._report_no_states(top.get("states", model.place))
            raise StoryError(log.findings)
        if first is None and "start" not in top:
            message = "This file has no states to start in."
            log.add("bad-value", top["include"], message, "Name the first state with `start`.")
        if model.has_health and DEATH not in model.states:
            text, place = plain(messages.message("game.death")), model.variables[HEALTH].place
            model.states[DEATH] = StateDef(DEATH, place, text=text, ending="lose", written=False)
        start = self.events.link(top.get("start"))
        model.start = next(iter(model.states)) if start is None else start
        read_formulas(self.reader, self._formulas)
        self._fill_top_level(top)
        for id, node in self._pages:
            self.reader.owner = f"page {id}"
            self._fill_page(model.pages[id], node)
        for event, node in self._named:
            self.reader.owner = f"event {event.name}"
            self.events.fill(event, node, keys.NAMED_EVENT)
        for thing, fields in self._things:
            self.reader.owner = f"thing {thing.id}"
            self.world.fill_thing(thing, fields)
        for state, node, fields in self._states:
            log.state = state.id
            self._fill_state(state, node, fields)
        log.state = None
        if "messages" in top:
            MessageReader(self.reader).read(top["messages"])
        self.events.effects.settle_flags()
        check_formulas(self.reader)
        self.reader.check_types()
        self.reader.misread.finish(model)
        check_chains(model, log)
        check_menus(model, log)
        return model

    def _tree(self, source: Source) -> Node:
        root = self.yaml.read(source)
        self._limits.count(root, self.yaml.size)
        return root

    def _report_no_states(self, place: Place) -> None:
        help = _SMALLEST
        if indented := re.search(r"(?m)^ +(states):", self.source.text):
            place, help = Place(self.source, *indented.span(1)), "Do not indent `states:`."
        self.log.add("bad-value", place, "This story has no states.", help)

    def _top_level(self, root: Node) -> Fields:
        if not isinstance(root, Mapping) or not any(map(_is_near_top_level, islice(root.entries, MAX_ERRORS))):
            problem = "This file is empty." if is_null(root) else "This is not a story: it has no `states`."
            self.log.stop("bad-value", root, problem, _SMALLEST)
        self.reader.check_format(root, "story", FORMAT)
        return self.reader.fields(root, keys.STORY)

    def _include(self, node: Node | None, is_file: bool) -> None:
        patterns = self.reader.scalars(node, "the name of a file")
        if not patterns:
            return
        errors = self.log.errors
        files = included_files(self.source.name if is_file else None, patterns, self.log)
        whole = errors == self.log.errors
        room = MAX_BYTES - len(self.source.text.encode("utf-8", "replace"))
        for path, pattern in files:
            self.model.files.append(path)
            try:
                source = read_source(path, self.log, room)
                room -= len(source.text.encode("utf-8", "replace"))
                self._define(self.reader.fields(self._tree(source), keys.INCLUDED))
            except OSError as error:
                whole = False
                message = f"{code(path)} cannot be read: {error.strerror}."
                self.log.add("bad-value", pattern, message, "Check that you are allowed to open it.")
            except StoryError as error:
                whole = False
                if any(finding.rule == "limit" for finding in error.findings):
                    raise
        if not whole:
            # Whatever the lost file defines would be reported as unknown, wherever it is used.
            raise StoryError(self.log.findings)

    def _define(self, fields: Fields) -> None:
        model, reader = self.model, self.reader
        read_flags(reader, fields.get("flags"))
        read_vars(reader, fields.get("vars"))
        self._formulas += reader.entries(fields.get("formulas"), "total: gold + silver")
        for id, (key, node) in reader.entries(fields.get("pages"), "journal: {title: …, text: …}"):
            if id == "text":
                help = "Give the page an id, as in `journal:`, and indent its `title` and `text` under that."
                self.log.add("bad-value", key, "`text` is a key of a page, but here it would be a page's id.", help)
            elif self._is_new(id, key, node, model.pages):
                model.pages[id] = PageDef(key)
                self._pages.append((id, node))
        above, chapter = None, reader.line(fields.get("chapter"))
        for id, (key, node) in reader.entries(fields.get("states"), "hall: {text: …}"):
            if id in keys.STATE.keys and above and _is_value_of(id, node):
                self._report_stray_key(key, node, above, "state")
            elif self._is_new(id, key, node, model.states):
                self._define_state(above := id, key, node, chapter)
        for id, (key, node) in reader.entries(fields.get("events"), "rain: {chance: 20, text: …}"):
            if self._is_new(id, key, node, model.events):
                model.events[id] = Event(key, id)
                self._named.append((model.events[id], node))
        for section in ("items", "characters"):
            above = None
            for id, (key, node) in reader.entries(fields.get(section), "lamp: {description: …}"):
                if above and _is_key_of_a_thing(id, node):
                    self._report_stray_key(key, node, above, "thing")
                elif self._is_new(id, key, node, model.things):
                    above = id
                    thing = model.things[id] = ThingDef(id, key, section == "characters", id)
                    details = self.world.thing_fields(thing, node)
                    thing.holds = () if "holds" in details else None
                    self._things.append((thing, details))

    def _report_stray_key(self, key: Scalar, node: Node, owner: str, kind: str) -> None:
        self.reader.lost.append(node)
        if owner not in self._with_strays:
            self._with_strays.add(owner)
            message = f"`{key.text}` is a key of a {kind}, but it is lined up with the ids of the {kind}s."
            self.log.add("bad-value", key, message, f"Indent the keys of {code(owner)} further than its id.")

    def _is_new(
        self, id: str, key: Scalar, node: Node, known: abc.Mapping[str, StateDef | Event | ThingDef | PageDef]
    ) -> bool:
        if id in known:
            report_twice(self.reader, id, key, known[id].place)
            self.reader.lost.append(node)
        return id not in known

    def _define_state(self, id: str, key: Scalar, node: Node, chapter: str | None) -> None:
        self.log.state = id
        fields = self.reader.fields(node, keys.STATE)
        state = self.model.states[id] = StateDef(id, key, self.reader.line(fields.get("title")), chapter)
        if not ROOM_KEYS.isdisjoint(fields):
            state.room = Room()
        self._states.append((state, node, fields))
        self.log.state = None

    def _fill_top_level(self, top: Fields) -> None:
        model, reader, get = self.model, self.reader, top.get
        self.events.fill_fields(model, top, keys.STORY.keys)
        model.adventure = reader.word(get("style"), ("choices", "adventure")) == "adventure"
        model.inventory = self.world.contents(get("inventory"))
        model.carry = reader.whole(get("carry"), 0)
        if model.carry is not None and (held := len(model.inventory)) > model.carry:
            message = f"The player starts with more items than the {model.carry} that they can carry."
            self.log.add("bad-value", top["carry"], message, f"Write `carry: {held}`, or shorten the `inventory`.")
        if "allow" in top:
            self.events.fill_fields(model, reader.fields(top["allow"], keys.ALLOW), keys.ALLOW.keys)
        for verb, (_, words) in reader.entries(get("verbs"), "take: [pinch]"):
            model.verbs[verb] = reader.ids(words)
            if isinstance(words, Scalar):
                reader.misread.check_list(words)
        for id, (key, node) in reader.entries(get("mends"), "new_ticket: {if: at(jetty), set: ticket}"):
            model.mends[id] = self.events.fill(Event(key), node, keys.NAMED_EVENT)
        reader.silence(get("ignore"))
        self._note_unconverted(get("unconverted"), None)
        for element in elements(get("promises")):
            for kind, condition in reader.fields(element, keys.PROMISE).items():
                if formula := reader.formula(condition, "flag", "promise"):
                    model.promises.append(Promise(kind, formula))

    def _fill_page(self, page: PageDef, node: Node) -> None:
        fields: Fields = self.reader.fields(node, keys.PAGE) if isinstance(node, Mapping) else {"text": node}
        self.events.fill_fields(page, fields, keys.PAGE.keys)
        if not page.text and (not isinstance(node, Mapping) or node.entries.keys() <= {"title"}):
            self.log.add("bad-value", page.place, "This page has no text.", "Write what it shows after `text:`.")

    def _fill_state(self, state: StateDef, node: Node, fields: Fields) -> None:
        reader, events, get = self.reader, self.events, fields.get
        events.fill_fields(state, fields, keys.STATE_ALONE)
        state.effects = events.effects.read(fields)
        state.options = events.options(get("options"))
        if len(fields) == ("chapter" in fields) + ("text" in fields) + ("options" in fields):
            return
        state.events = events.events(get("events"))
        state.to = events.link(get("to"))
        state.ending = self._ending(get("ending"))
        state.rank = reader.whole(get("rank")) or 0
        reader.silence(get("ignore"), state.place, node)
        self._note_unconverted(get("unconverted"), state.id)
        if leaving := get("call") or get("return"):
            last = Event(leaving)
            events.call_or_return(last, fields)
            state.last = last if last.leaves else None
        if state.room:
            self.world.fill_room(state.room, fields)
        self._check_company(state, node, fields)

    def _note_unconverted(self, node: Node | None, state: str | None) -> None:
        for note in self.reader.scalars(node, "a few words on what was left out"):
            self.model.unconverted.append(Unconverted(note.text.strip(), note, state))

    def _ending(self, node: Node | None) -> Ending | None:
        if isinstance(node, Scalar) and node.text.lower() in TRUTHS:
            return "neutral" if TRUTHS[node.text.lower()] else None
        kind = self.reader.word(node, ("win", "lose", "neutral"))
        return cast(Ending, kind or "neutral") if node else None

    def _check_company(self, state: StateDef, node: Node, fields: Fields) -> None:
        """Report keys that cannot stand together."""
        returns = state.last is not None and state.last.returns

        def refuse(others: tuple[str, ...], reason: str, help: str) -> None:
            for key in others:
                if key in fields and (key != "return" or returns):
                    place = node.entries[key][0] if isinstance(node, Mapping) and key in node.entries else fields[key]
                    self.log.add("bad-value", place, f"{code(state.id)} {reason}, so it cannot have `{key}`.", help)
                    return

        if state.ending:
            refuse(("to", "call", "return", "options", "exits"), "is an ending", "Remove this, or remove `ending`.")
        elif returns:
            refuse(("to", "options"), "returns at once", "Move `return: true` into an option or an event.")
        elif state.room:
            refuse(("to",), "is a room", "Use an exit, or `events: {to: …}` to leave at once.")
        if not state.ending:
            refuse(("rank",), "is not an ending", "Add `ending: win`, `lose` or `neutral`, or remove this.")
        if not state.room:
            refuse(ROOM_DETAILS, "is not a room", "Give it `exits`, `items` or `characters` to make it one.")


def _is_value_of(key: str, node: Node) -> bool:
    """Whether this is the key's value, and not a state that happens to be called `ending` or `options`."""
    if isinstance(node, Mapping):
        return (
            key in ("options", "exits", "set", "add")
            and bool(node.entries)
            and keys.STATE.keys.keys().isdisjoint(node.entries)
        )
    return not is_null(node)


def _is_key_of_a_thing(id: str, node: Node) -> bool:
    """As against a thing called `key` or `light`, with its description."""
    if id in ("fixed", "keep", "closed", "light"):
        return isinstance(node, Scalar) and node.text.lower() in TRUTHS
    is_value = not isinstance(node, Mapping) and not is_null(node)
    return is_value and id in ("description", "aliases", "holds", "read", "talk")


def _is_near_top_level(key: str) -> bool:
    return key.lower() in ("scenes", "rooms", "passages") or closest(key, keys.STORY.keys) is not None
