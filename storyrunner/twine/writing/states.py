"""A converted passage as a state, with its options and any ending. Twine has none: a passage just has no way out."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from storyrunner.support.graphs import components
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.choices import Option, OptionLifter, keep_labels_in_sentences
from storyrunner.twine.conversion.constant_folding import both, fold_step, negated
from storyrunner.twine.conversion.formulas import Untranslatable, as_kind
from storyrunner.twine.conversion.parsed_story import SPECIAL_TAGS
from storyrunner.twine.conversion.pipeline import Conversion, ConvertedPassage
from storyrunner.twine.conversion.variables import Variables
from storyrunner.twine.passages import Lost
from storyrunner.twine.terms import FALSE, TRUE, Const, Op, Term, Var, is_op, joined, op, parts, rewrite
from storyrunner.twine.traversal import bodies, contains, find
from storyrunner.twine.tree import Body, Goto, If, Link, Node, Pick, Print, Set, Shared, Text
from storyrunner.twine.writing.comments import Commenter
from storyrunner.twine.writing.events import EventWriter, menu, row
from storyrunner.twine.writing.yaml_emitter import Item, Map, Prose

_CONDITIONAL = re.compile(r"\((if|else|unless)|<<(if|else|case|default)|\$\w+\Z", re.IGNORECASE)
_MOST_EFFORT = 3000
_KINDS = {
    "win": re.compile(r"(win|won|victory|success|good|happy|true)([-_]?end(ing)?)?|end(ing)?[-_]?(good|win)"),
    "lose": re.compile(r"(los[est]|death|dead|fail(ure)?|bad|game[-_]?over)([-_]?end(ing)?)?|end(ing)?[-_]?bad"),
    "neutral": re.compile(r"(the[-_]?)?end(ings?)?|final"),
}


class StateWriter:
    def __init__(self, story: Conversion, events: EventWriter, commenter: Commenter) -> None:
        self._story, self._events = story, events
        self.states: dict[str, Map] = {}
        self.endings: list[ConvertedPassage] = []
        self.part_endings: list[ConvertedPassage] = []  # They have a way out only sometimes.
        loops = components(story.pages, story.onward.__getitem__)
        self._revisited = {name for part in loops for name in part if part[1:] or name in story.onward[name]}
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
        way_out = _when(own := queries.own_links(page.body), _leads_out)
        stops = not queries.always_leaves(own) and _may_hold(negated(way_out), variables) is not False
        body = keep_labels_in_sentences(page.body)
        is_ending = stops and not contains(body, Link) and (way_out == FALSE or queries.has_words(own))
        may_end = is_ending or (stops and (way_out == FALSE or _has_last_words(own, way_out, variables)))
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
            ending.entries["ending"] = _kind_of_ending(*page.passage.tags) or "neutral"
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
        if nests or all(queries.link_leaves(option.link) and not option.link.aside for option in options):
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
        if any(lost.is_logic for lost in find(page.body, Lost)) or queries.reads(page.body) & self._story.maybe_changed:
            return ["dead-end"] if lifter.options and all(option.conditions for option in lifter.options) else []
        events = [*lifter.body, *(node for option in lifter.options for node in option.body)]
        tested = {"never-fires": contains(events, If)}
        tested["never-offered"] = any(option.conditions or option.inner for option in lifter.options)
        return [rule for rule in tested if is_copied and tested[rule]]

    def _add_tags(self, page: ConvertedPassage, state: Map) -> None:
        """The tag that the passage shares with most others is its chapter, unless the tag has another job."""
        tags = [tag for tag in page.passage.tags if tag not in SPECIAL_TAGS]
        taken = {tag for tag in tags if _kind_of_ending(tag) or tag in self._story.tested_tags}
        fit = [tag for tag in tags if tag not in taken and self._tag_counts[tag] < len(self._story.pages)]
        if chapter := max(fit, key=self._tag_counts.__getitem__, default=None):
            state.entries = {"chapter": chapter, **state.entries}
        if others := [tag for tag in tags if tag != chapter]:
            state.comments.insert(0, f"Tags: {' '.join(others)}")


def _ask_on_the_way(options: list[Option]) -> list[Option]:
    """A text box above a single link is that link asking for the text."""
    match [option for option in options if not option.link.aside]:
        case [Option(Link(ask=ask, repeats=True) as box, [], typing), Option(Link(ask=None) as link) as onward] if ask:
            if queries.link_leaves(link) and all(isinstance(node, Set) for node in typing):
                link = replace(link, ask=ask, label=box.label if box.origin == link.origin else link.label)
                return [replace(onward, link=link, body=[*typing, *onward.body]), *(o for o in options if o.link.aside)]
    return options


def _kind_of_ending(*tags: str) -> str | None:
    """`win`, `lose` or `neutral`, if one of the tags marks an ending."""
    return next((kind for kind, words in _KINDS.items() if any(words.fullmatch(tag.lower()) for tag in tags)), None)


def _leads_out(node: Node) -> bool:
    return isinstance(node, Goto) or (isinstance(node, Link) and node.repeats and contains([node], Goto))


def _has_last_words(body: Body, way_out: Term, variables: Variables) -> bool:
    """There are words for a case that has no way out. Without them it is a slip, for `check` to find."""
    cases = [node for node in body if isinstance(node, If | Pick) or (isinstance(node, Link) and not node.aside)]
    speaks = _when(cases, lambda node: isinstance(node, Text | Print) and queries.has_words([node]))
    return _may_hold(both(speaks, negated(way_out)), variables) is True


def _when(body: Body, wanted: Callable[[Node], bool]) -> Term:
    cases, answers = list[Term](), list[Term]()
    for node in body:
        if wanted(node):
            return TRUE
        if isinstance(node, Link):
            (answers if node.is_answer else cases).append(_when(node.body, wanted))
        if not isinstance(node, If | Pick | Shared):
            continue
        outcomes = [_when(inner, wanted) for inner in bodies(node)]
        if queries.is_total(node) and set(outcomes) == {TRUE}:
            return TRUE
        if not isinstance(node, If):
            cases.append(outcomes[0] if len(set(outcomes)) == 1 else op("either", *outcomes))
            continue
        missed: Term = TRUE
        for branch, outcome in zip(node.branches, outcomes, strict=True):
            cases += [both(both(missed, branch.condition or TRUE), outcome)] if outcome != FALSE else ()
            missed = both(missed, negated(branch.condition or TRUE))
    cases += answers[:1] if len(set(answers)) < 2 else [op("either", *answers)]
    cases = [case for case in cases if case != FALSE]
    return TRUE if TRUE in cases else joined("or", cases)


def _may_hold(condition: Term, variables: Variables) -> bool | None:
    """Whether some values of what it reads make it true. None if there are too many to try."""
    effort, pending = 0, [condition]
    while pending:
        term = pending.pop()
        if isinstance(term, Const) and not term.value:
            continue
        unknown = next((part for part in parts(term) if isinstance(part, Var) or is_op(part, "visits", "random")), None)
        if unknown is None:
            return True
        values = _trial_values(unknown, term, variables)
        effort += len(values) * (term.size if isinstance(term, Op) else 1)
        if effort > _MOST_EFFORT:
            return None
        pending += [rewrite(term, partial(_assuming, unknown, value)) for value in values]
    return False


def _assuming(unknown: Term, value: Const, term: Term) -> Term:
    match term:
        case Op("and", (_, Const(False) as decisive)) | Op("or", (_, Const(True) as decisive)):
            return decisive
    return value if term == unknown else fold_step(term)


def _trial_values(unknown: Term, condition: Term, variables: Variables) -> list[Const]:
    """The values that it is ever given, or else those on each side of what it is compared with."""
    if (kind := variables.kind_of(unknown)) == "flag":
        return [FALSE, TRUE]
    if isinstance(unknown, Var) and kind and variables.values.are_all_known(unknown.name):
        with suppress(Untranslatable):
            if known := dict.fromkeys(Const(as_kind(v.value, kind)) for v in variables.values.of(unknown.name)):
                return list(known)
    tests = (part for part in parts(condition) if isinstance(part, Op) and unknown in part.args)
    marks = dict.fromkeys(side.value for test in tests for side in test.args if isinstance(side, Const))
    if kind == "text":
        return [*(Const(mark) for mark in marks if isinstance(mark, str)), Const("\0")]
    numbers = {mark + step for mark in marks if type(mark) is int for step in (-1, 0, 1)} | {0, 1}
    match unknown:
        case Op("random", (Const(int(low)), Const(int(high)))):
            return [Const(number) for number in sorted({low, high, *numbers}) if low <= number <= high]
    return [Const(number) for number in sorted(numbers) if number >= 0 or isinstance(unknown, Var)]
