"""A converted passage as a state, with its options and its ending if it has one."""

import re
from collections import Counter
from dataclasses import replace

from storyrunner.support.graphs import components
from storyrunner.twine.conversion import endings, queries
from storyrunner.twine.conversion.choices import Option, OptionLifter, keep_labels_in_sentences
from storyrunner.twine.conversion.constant_folding import negated
from storyrunner.twine.conversion.parsed_story import SPECIAL_TAGS
from storyrunner.twine.conversion.pipeline import Conversion, ConvertedPassage
from storyrunner.twine.conversion.queries import link_leaves
from storyrunner.twine.passages import Lost
from storyrunner.twine.terms import FALSE, joined
from storyrunner.twine.traversal import contains, find
from storyrunner.twine.tree import Goto, If, Link, Set
from storyrunner.twine.writing.comments import Commenter
from storyrunner.twine.writing.events import EventWriter, menu, row
from storyrunner.twine.writing.yaml_emitter import Item, Map, Prose

_CONDITIONAL = re.compile(r"\((if|else|unless)|<<(if|else|case|default)|\$\w+\Z", re.IGNORECASE)


class StateWriter:
    def __init__(self, story: Conversion, events: EventWriter, commenter: Commenter) -> None:
        self._story, self._events = story, events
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
            self.states[page.passage.name].comments += commenter.lines(queries.notes(page.body))
        if story.linked.isdisjoint(page.passage.name for page in self.endings + self.part_endings):
            # A page of notes that no reader sees would be the ending that every reader fails to reach.
            for state in self.states.values():
                state.entries.pop("ending", None)
            self.endings, self.part_endings = [], []

    def _write(self, page: ConvertedPassage) -> None:
        name, variables = page.passage.name, self._story.formulas.variables
        own = queries.own_links(page.body)
        way_out = endings.way_out(own)
        stops = not queries.always_leaves(own) and endings.may_hold(negated(way_out), variables) is not False
        body = keep_labels_in_sentences(page.body)
        is_ending = stops and not contains(body, Link) and (way_out == FALSE or queries.has_words(own))
        may_end = is_ending or (stops and (way_out == FALSE or endings.has_last_words(own, way_out, variables)))
        # A nested menu with nothing open in it takes the state's `to`, unless links from a header keep it open.
        may_nest = not stops or (may_end and not any(link.aside for link in find(body, Link)))
        lifter = OptionLifter(body, variables, page.number, may_end or name in self._revisited, may_nest)
        state = self.states[name] = self._events.block(lifter.body, events_key="events")
        self._add_tags(page, state)
        onward, options = state.entries.pop("to", None), _ask_on_the_way(lifter.options)
        written = [self._events.option(option) for option in options]
        if may_end:
            (self.endings if way_out == FALSE else self.part_endings).append(page)
            ending = state if is_ending else Map({"ignore": "unreachable"})
            ending.entries["ending"] = endings.kind_of_ending(*page.passage.tags) or "neutral"
            onward = onward if is_ending else self._add_ending(name, ending, options, written, lifter.nests)
        state.entries |= ({"options": menu(written)} if written else {}) | ({"to": onward} if onward else {})
        if rules := self._false_alarms(page, lifter):
            state.entries["ignore"] = row(rules)

    def _add_ending(self, name: str, ending: Map, options: list[Option], written: list[Map], nests: bool) -> str | None:
        """An ending has no options, so a passage that has some ends in a state of its own. Returns the state's `to`."""
        name += " (end)"
        while name in self._story.parsed.passages or name in self._story.broken_targets or name in self.states:
            name += "+"
        self.states[name] = ending
        if nests or all(link_leaves(option.link) and not option.link.aside for option in options):
            return name
        ways_on = [o for o in options if not o.link.aside and (not o.link.repeats or contains(o.link.body, Goto))]
        closed = [negated(joined("and", option.conditions)) for option in ways_on]
        if FALSE not in closed:
            test: dict[str, Item] = {"if": self._events.all_of(closed), "ignore": "never-offered"} if closed else {}
            written.append(Map({"text": Prose("The end"), **test, "to": name}))
        return None

    def _false_alarms(self, page: ConvertedPassage, lifter: OptionLifter) -> list[Item]:
        """A copied condition, or one of the importer's own, may never hold here through no fault of the original."""
        origins = [branch.origin for node in find(page.body, If) for branch in node.branches if branch.condition]
        is_own = all(o.passage is page.passage and _CONDITIONAL.match(o.source) for o in origins)
        is_copied = not is_own or len(set(origins)) < len(origins)
        if any(lost.is_logic for lost in find(page.body, Lost)) or queries.reads(page.body) & self._story.in_doubt:
            return ["dead-end"] if lifter.options and all(option.conditions for option in lifter.options) else []
        events = [*lifter.body, *(node for option in lifter.options for node in option.body)]
        tested = {"never-fires": contains(events, If)}
        tested["never-offered"] = any(option.conditions or option.inner for option in lifter.options)
        return [rule for rule in tested if is_copied and tested[rule]]

    def _add_tags(self, page: ConvertedPassage, state: Map) -> None:
        """The tag that the passage shares with most others is its chapter, unless the tag has another job."""
        tags = [tag for tag in page.passage.tags if tag not in SPECIAL_TAGS]
        taken = {tag for tag in tags if endings.kind_of_ending(tag) or tag in self._story.tested_tags}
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
    if not box.link.ask or onward.link.ask or box.conditions or not box.link.repeats:
        return options
    if not link_leaves(onward.link) or not all(isinstance(node, Set) for node in box.body):
        return options
    merged = replace(onward, link=replace(onward.link, ask=box.link.ask), body=[*box.body, *onward.body])
    return [merged, *(option for option in options if option.link.aside)]
