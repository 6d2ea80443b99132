"""Reading events and options."""

from collections.abc import Callable

from storyrunner.core.text import Text, plain
from storyrunner.findings.finding import Edit, correction
from storyrunner.model import keys
from storyrunner.model.effects import EffectReader
from storyrunner.model.fields import Fields
from storyrunner.model.keys import Section
from storyrunner.model.story import Event, Option
from storyrunner.model.text_reading import TextReader
from storyrunner.model.variables import bounds_help
from storyrunner.support.words import closest, code, nfc
from storyrunner.syntax.yaml.nodes import NULLS, Mapping, Node, Scalar, elements, is_null
from storyrunner.syntax.yaml.scalar_writing import yaml_text


class EventReader:
    def __init__(self, reader: TextReader) -> None:
        self.reader = reader
        self.model = reader.model
        self.log = reader.log
        self.effects = EffectReader(reader)
        self._plain_links = self.model.states if reader.names.mentions is None else {}
        """The links that need no looking up."""
        self._by_shape: dict[str, Callable[[Node], object]] = {
            **{shape: getattr(reader, shape) for shape in ("line", "text", "id", "ids", "whole", "truth", "chance")},
            "lines": reader.ids,
            "events": self.events,
            "options": self.options,
        }

    def fill_fields(self, target: object, fields: Fields, table: dict[str, keys.Key]) -> None:
        """Read each key for which the table names a field. A key that is not written leaves the field's default."""
        if "was" in fields:
            self.reader.vary_as_before(fields["was"])
        for name, key in table.items():
            if name in fields and key.field:
                if key.shape == "expression":
                    setattr(target, key.field, self.reader.formula(fields[name], "flag", key.context))
                else:
                    setattr(target, key.field, self._by_shape[key.shape](fields[name]))

    def link(self, node: Node | None) -> str | None:
        if type(node) is Scalar and node.text in self._plain_links and node.text not in NULLS:
            return node.text
        id = self.reader.id(node)
        if node and id is not None:
            self.reader.names.state(id, node)
        return id

    def events(self, node: Node | None) -> tuple[Event, ...]:
        events = []
        for element in elements(node):
            if isinstance(element, Mapping):
                events.append(self.fill(Event(element), element, keys.EVENT))
            elif (id := self.reader.id(element)) is not None and (named := self._named(id, element)):
                events.append(named)
        return tuple(events)

    def _named(self, id: str, node: Node) -> Event | None:
        self.reader.names.note("event", id, node)
        if id not in self.model.events:
            help = None
            if id in self.model.states:
                link = f"{{to: {yaml_text(id)}}}"
                help = correction(f"To go to that state, write {code(f'{{to: {id}}}')}.", Edit(node, link))
            self.model.unknown_events.add(id)
            self.reader.names.unknown("event", id, node, () if help else self.model.events, help)
        return self.model.events.get(id)

    def fill(self, event: Event, node: Node, section: Section) -> Event:
        fields = self.reader.fields(node, section)
        if "was" in fields:
            self.reader.vary_as_before(fields["was"])
        event.text = self.reader.text(fields.get("text"))
        event.weight = self.reader.whole(fields.get("weight"), 1) or 1
        self._shared(event, node, fields, section)
        return event

    def _shared(self, event: Event, node: Node, fields: Fields, section: Section) -> None:
        reader, get = self.reader, fields.get
        self.fill_fields(event, fields, section.keys)
        event.effects = self.effects.read(fields)
        event.one_of = tuple(self._draw(element) for element in elements(get("one_of")))
        event.then = self.events(get("then"))
        event.otherwise = self.events(get("else"))
        event.type = reader.line(get("type"), is_prose=False)
        event.to = self.link(get("to"))
        self.call_or_return(event, fields)
        reader.silence(get("ignore"), event.place, node)

    def call_or_return(self, event: Event, fields: Fields) -> None:
        event.call = self.link(fields.get("call"))
        back = fields.get("return")
        is_link = isinstance(back, Scalar) and back.text in self.model.states
        event.returns = self.reader.truth(back, " To go to that state, write `to` in place of `return`." * is_link)
        if event.call is None:
            return
        if event.returns:
            help = "Put the `call` in an event of its own, before the `return`."
            self.log.add("bad-value", fields["return"], "`call` and `return` cannot stand together.", help)
        if event.call in self.model.states and self.model.states[event.call].room:
            message = f"{code(event.call)} is a room, and a room cannot be called."
            self.log.add("bad-value", fields["call"], message, "Use `to` instead.")

    def _draw(self, node: Node) -> Event:
        if isinstance(node, Scalar):
            key = "then" if node.text in self.model.events else "to" if node.text in self.model.states else "text"
            help = correction(
                f"Write {code(f'- {key}: {node.text}')}.", Edit(node, f"{{{key}: {yaml_text(node.text)}}}")
            )
            self.reader.wrong(node, "an event written in place", help)
            return Event(node)
        return self.fill(Event(node), node, keys.DRAW)

    def options(self, node: Node | None) -> tuple[Option, ...]:
        if not isinstance(node, Mapping):
            return tuple([self._listed(element) for element in elements(node)])
        for name, (key, _) in node.entries.items():
            if name.startswith("-") and name[1:] in keys.NOT_LABELS:
                help = correction(f"Write `- {name[1:]}:`.", Edit(key, f"- {name[1:]}"))
                self.log.add("syntax", key, "A dash needs a space after it.", help)
                self.reader.lost.append(node)
                return ()
        if misplaced := next((key for name, (key, _) in node.entries.items() if name in keys.NOT_LABELS), None):
            message = f"{code(misplaced.text)} is a key of an option, but here it would be a label."
            help = "Start each option with a dash, as in `- text: Go north`. For a label, use a capital letter."
            self.log.add("bad-value", misplaced, message, help)
            self.reader.lost.append(node)
            return ()
        return tuple(self._labelled(key, value) for key, value in node.entries.values())

    def exits(self, node: Node | None) -> tuple[Option, ...]:
        exits = []
        for word, (key, value) in self.reader.entries(node, "north: garden"):
            if is_null(value) or not word.strip():
                message = f"The exit {code(word)} leads nowhere." if word.strip() else "This exit has no word."
                self.log.add("bad-value", key, message, "Write a word and the state it leads to: `north: garden`.")
            exits.append(self._option(Option(key, exit=word.strip()), value))
        return tuple(exits)

    def _labelled(self, key: Scalar, value: Node) -> Option:
        option = self._option(Option(key), value)
        if option.label and isinstance(value, Mapping):
            help = "For what is shown after the reader picks it, write `result`."
            self.log.add("bad-value", value, f"This option already has the label {code(key.text)}.", help)
        option.label = self.reader.prose(key)
        if not key.text.strip():
            self.log.add("bad-value", key, "This option has no label.", "Write what the menu should show.")
        return option

    def _listed(self, node: Node) -> Option:
        if type(node) is Mapping and len(entries := node.entries) == 2 and "text" in entries and "to" in entries:
            # Most options of a long book are just this, so it is worth a short cut.
            to, label = entries["to"][1], self.reader.text(entries["text"][1])
            if label and type(to) is Scalar and to.text in self._plain_links and to.text not in NULLS:
                link = Option(node)
                link.to, link.label = to.text, label
                return link
        if isinstance(node, Mapping) and len(node.entries) == 1:
            name, (key, value) = next(iter(node.entries.items()))
            if self._is_label(name, value):
                help = "Write the options as `label: state`, with no dashes, or start this one with `- text:`."
                self.log.add("unknown-key", key, f"{code(name)} is not a key of an option.", help)
                return self._labelled(key, value)
        errors = self.log.errors
        option = self._option(Option(node), node)
        if not option.label and not option.commands:
            option.label = self._title(option.call if option.call is not None else option.to)
            if not option.label and errors == self.log.errors:
                help = "Give it a `text`, or a `command` to type."
                self.log.add("bad-value", node, "This option has no label.", help)
        return option

    def _is_label(self, name: str, value: Node) -> bool:
        """Whether an entry of a list of options is `- Go north: cellar`, and not a misspelt key."""
        if name in keys.OPTION.keys or (name.islower() and closest(name, keys.NOT_LABELS)):
            return False
        return isinstance(value, Mapping) or (isinstance(value, Scalar) and nfc(value.text) in self.model.states)

    def _title(self, id: str | None) -> Text:
        return () if id is None else plain(self.model.states[id].heading if id in self.model.states else id)

    def _option(self, option: Option, node: Node) -> Option:
        reader = self.reader
        if type(node) is Scalar:
            option.to = None if is_null(node) else self.link(node)
            return option
        fields = reader.fields(node, keys.OPTION)
        option.label = reader.text(fields.get("text"))
        option.text = reader.text(fields.get("result"))
        option.locked = reader.text(fields["locked"]) if "locked" in fields else None
        option.commands = tuple(map(self._command, reader.scalars(fields.get("command"), "a command")))
        option.ask = self._ask(fields.get("ask"))
        self._shared(option, node, fields, keys.OPTION)
        if option.options:
            self.model.menus.append(option)
            if option.returns:
                message = "This option returns at once, so its `options` would never be offered."
                self.log.add("bad-value", fields["return"], message, "Move `return: true` into the options inside it.")
        if "else" in fields and "chance" not in fields:
            help = "Add a `chance`. To branch on a condition, write `then: {if: …, to: …, else: {to: …}}`."
            self.log.add("bad-value", fields["else"], "An option's `else` is for when its `chance` fails.", help)
        return option

    def _command(self, node: Scalar) -> str:
        if not node.text.strip():
            self.log.add("bad-value", node, "This command is empty.", "Write what the player types: `ring bell`.")
        return nfc(node.text.strip())

    def _ask(self, node: Node | None) -> str | None:
        if isinstance(node, Mapping) and (meant := next(iter(node.entries), "")) in self.model.variables:
            self.reader.wrong(node, "a variable", f"Write `ask: {meant}`, and put the question in the option's `text`.")
            return None
        name = self.reader.id(node)
        if not node or name is None:
            return None
        variable = self.reader.names.variable(name, node, help=f'Add it under `vars`, as in `{name}: ""`.')
        if variable and variable.type == "flag":
            message = f"`ask` fills in text or a number, but {code(name)} is a flag."
            self.log.add("bad-value", node, message, f'Start it as text under `vars`: `{name}: ""`.')
        elif variable and any(variable.open_sides):
            message = f"`ask` needs to know which numbers to take, but {code(name)} lacks a `min` or a `max`."
            self.log.add("bad-value", node, message, bounds_help(variable))
        elif variable:
            variable.asked = variable.type == "text"
        return name
