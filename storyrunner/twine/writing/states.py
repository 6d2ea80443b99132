"""A converted passage as a state, with its options and its ending if it has one."""

from collections import Counter
from dataclasses import replace

from storyrunner.model import keys
from storyrunner.support.graphs import components
from storyrunner.twine.conversion import endings, queries
from storyrunner.twine.conversion.choices import Option, OptionLifter, keep_labels_in_sentences
from storyrunner.twine.conversion.constant_folding import negated
from storyrunner.twine.conversion.parsed_story import SPECIAL_TAGS
from storyrunner.twine.conversion.pipeline import Conversion, ConvertedPassage
from storyrunner.twine.terms import FALSE, joined
from storyrunner.twine.traversal import contains
from storyrunner.twine.tree import Goto
from storyrunner.twine.writing.events import STATE, EventWriter
from storyrunner.twine.writing.yaml_emitter import Item, Map, Prose, comments_in


class StateWriter:
    def __init__(self, story: Conversion, events: EventWriter) -> None:
        self._story = story
        self._events = events
        self.states: dict[str, Map] = {}
        self.endings: list[ConvertedPassage] = []
        self.part_endings: list[ConvertedPassage] = []
        """Passages that have a way out only sometimes, and end the story otherwise."""
        loops = (part for part in components(story.pages, story.onward.__getitem__) if len(part) > 1)
        self._revisited = {name for part in loops for name in part}
        self._revisited.update(name for name, targets in story.onward.items() if name in targets)
        self._tag_counts = Counter(tag for page in story.pages.values() for tag in set(page.passage.tags))
        for page in story.pages.values():
            self._write(page)

    def _write(self, page: ConvertedPassage) -> None:
        name, variables = page.passage.name, self._story.formulas.variables
        own = queries.own_links(page.body)
        way_out = endings.way_out(own)
        stops = not queries.always_leaves(own) and endings.may_hold(negated(way_out), variables) is not False
        is_ending = stops and endings.can_be_read_through(own) and (way_out == FALSE or queries.has_words(own))
        body = endings.read_through(keep_labels_in_sentences(own)) if is_ending else keep_labels_in_sentences(page.body)
        lifter = OptionLifter(body, variables, page.number, name in self._revisited)
        state = self.states[name] = self._events.block(lifter.body, STATE)
        self._add_tags(page, state)
        options = _ask_on_the_way(lifter.options)
        written = [self._events.option(option) for option in options]
        if is_ending:
            state.entries["ending"] = endings.kind_of_ending(page.passage.tags)
        elif stops and options and (way_out == FALSE or endings.has_last_words(own, way_out, variables)):
            self._add_ending(page, state, options, written)
            is_ending = True
        if is_ending:
            (self.endings if way_out == FALSE else self.part_endings).append(page)
        if written:
            onward = state.entries.pop("to", None)
            state.entries["options"] = _menu(written)
            if onward:
                state.entries["to"] = onward

    def _add_ending(self, page: ConvertedPassage, state: Map, options: list[Option], written: list[Map]) -> None:
        """An ending has no options, so a passage that has some ends in a state of its own."""
        name = f"{page.passage.name} (end)"
        while name in self._story.parsed.passages or name in self._story.broken_targets or name in self.states:
            name += "+"
        ending = Map({"ending": endings.kind_of_ending(page.passage.tags)})
        if "chapter" in state.entries:
            ending.entries["chapter"] = state.entries["chapter"]
        self.states[name] = ending
        if all("to" in option.entries for option in written) and not any(option.link.aside for option in options):
            state.entries["to"] = name
            return
        exits = [o for o in options if not o.link.aside and contains(o.link.body, Goto)]
        closed = [negated(joined("and", option.conditions)) for option in exits]
        if FALSE not in closed:
            test: dict[str, Item] = {"if": self._events.all_of(closed)} if closed else {}
            written.append(Map({"text": Prose("The end"), **test, "to": name}))
        if closed:
            ending.entries["ignore"] = "unreachable"

    def _add_tags(self, page: ConvertedPassage, state: Map) -> None:
        """The tag that the passage shares with most others is its chapter, unless the tag has another job."""
        tags = [tag for tag in page.passage.tags if tag not in SPECIAL_TAGS]
        taken = {tag for tag in tags if endings.kind_of_tag(tag) or tag in self._story.tested_tags}
        fit = [tag for tag in tags if tag not in taken and self._tag_counts[tag] < len(self._story.pages)]
        chapter = max(fit, key=self._tag_counts.__getitem__, default=None)
        if chapter:
            state.entries = {"chapter": chapter, **state.entries}
        if others := [tag for tag in tags if tag != chapter]:
            state.comments.insert(0, f"Tags: {' '.join(others)}")


def _ask_on_the_way(options: list[Option]) -> list[Option]:
    """A text box above a single link is that link asking for the text."""
    own = [option for option in options if not option.link.aside]
    if len(own) != 2:
        return options
    box, onward = own
    if not box.link.ask or box.body or onward.link.ask or box.conditions or not queries.always_leaves(onward.body):
        return options
    return [replace(onward, link=replace(onward.link, ask=box.link.ask)), *(o for o in options if o.link.aside)]


def _menu(options: list[Map]) -> Item:
    """Links that are alike are offered once. Plain ones are written as `label: state`."""
    distinct: dict[str, Map] = {}
    for option in options:
        first = distinct.setdefault(repr(option.entries), option)
        if first is not option:
            first.comments += comments_in(option)
    menu = list(distinct.values())
    labels = [option.entries.get("text") for option in menu]
    plain = {
        str(label): option.entries["to"]
        for label, option in zip(labels, menu, strict=True)
        if [*option.entries] == ["text", "to"] and not option.comments and isinstance(label, str) and _can_be_key(label)
    }
    return Map(plain) if len(plain) == len(menu) else list(menu)


def _can_be_key(label: str) -> bool:
    return len(label) <= 70 and label.removeprefix("-") not in keys.OPTION.keys and "{" not in label
