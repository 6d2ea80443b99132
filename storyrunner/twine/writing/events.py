"""A body as the effects, text and events of a state, an option or an event."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from storyrunner.model.keys import OPTION as OPTION_KEYS
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.choices import Option
from storyrunner.twine.conversion.constant_folding import fold_step, negated
from storyrunner.twine.conversion.formulas import Formulas, Untranslatable, as_kind, chance, clean
from storyrunner.twine.conversion.validation import UNDECIDED
from storyrunner.twine.terms import Const, Op, Term, Var, op, shown
from storyrunner.twine.traversal import contains, is_loop
from storyrunner.twine.tree import Again, Body, Branch, Goto, If, Node, Pick, Set, Shared
from storyrunner.twine.writing.comments import Commenter
from storyrunner.twine.writing.prose import ProseWriter, escaped
from storyrunner.twine.writing.step_order import MOST_SIDE_BY_SIDE, Speech, StepSorter, go_together
from storyrunner.twine.writing.yaml_emitter import Formula, Item, Map, Prose, Row, comments_in


class Keys(NamedTuple):
    text: str
    events: str


STATE, OPTION, EVENT = Keys("text", "events"), Keys("result", "then"), Keys("text", "then")


class EventWriter:
    def __init__(self, formulas: Formulas, commenter: Commenter) -> None:
        self._formulas = formulas
        self._variables = formulas.variables
        self._commenter = commenter
        self.prose = ProseWriter(formulas)
        self.named: dict[str, Item] = {}
        self._names: dict[tuple[str, str], str] = {}
        self._versions: Counter[str] = Counter()
        self._loop = ""

    def block(self, body: Body, keys: Keys) -> Map:
        sorter = StepSorter(body)
        steps = sorter.steps
        block = Map(comments=self._commenter.lines(sorter.notes))
        last = steps.pop() if steps and isinstance(steps[-1], Goto) else None
        start = self._open(block, steps, 0, keys.text)
        if events := self._events(steps, start, block.comments):
            if keys is not STATE and [list(event.entries) for event in events] == [["one_of"]]:
                block.entries |= events[0].entries
            else:
                block.entries[keys.events] = _tidied(events)
        if isinstance(last, Goto):
            block.entries["to"] = _target(last)
        return block

    def option(self, option: Option) -> Map:
        link, block = option.link, self.block(option.body, OPTION)
        notes = queries.notes(link.label)
        entries: dict[str, Item] = {}
        fallback = block.entries.get("to", "Continue")
        entries["text"] = self.prose.label(link.label) or Prose(escaped(clean(str(fallback))))
        if option.conditions:
            entries["if"] = self.all_of(option.conditions)
        if option.once:
            entries["once"] = Formula("true")
        if isinstance(link.ask, Var):
            entries["ask"] = self._variables.name(link.ask.name)
        if option.inner:
            block.entries["options"] = menu([self.option(inner) for inner in option.inner])
        return Map(entries | block.entries, self._commenter.lines(notes) + block.comments)

    def all_of(self, conditions: list[Term]) -> Formula:
        if len(conditions) == 1:
            return Formula(self._formulas.condition(conditions[0]))
        return Formula(" and ".join(dict.fromkeys(map(self._formulas.conjunct, conditions))))

    def _open(self, block: Map, steps: list[Speech | Node], start: int, text_key: str) -> int:
        """Give the block the changes and the text that come next. Returns the index of the step after them."""
        changes: list[Set] = []
        for step in steps[start : start + MOST_SIDE_BY_SIDE]:
            if not isinstance(step, Set) or not go_together(changes, step):
                break
            changes.append(step)
        block.entries |= self._effects(changes)
        start += len(changes)
        if start < len(steps) and isinstance(speech := steps[start], Speech):
            if text := self.prose.text(speech.nodes):
                block.entries[text_key] = text
            start += 1
        return start

    def _events(self, steps: list[Speech | Node], start: int, comments: list[str]) -> list[Map]:
        """Comments that have no event to stand above are added to `comments`."""
        events: list[Map] = []
        while start < len(steps):
            step = steps[start]
            if isinstance(step, Set | Speech):
                events.append(Map())
                start = self._open(events[-1], steps, start, "text")
                continue
            start += 1
            if isinstance(step, If):
                events += self._conditional(list(step.branches))
            elif isinstance(step, Shared):
                events.append(self._by_name(step))
            elif isinstance(step, Again):
                events.append(Map({"then": self._loop}))
            elif isinstance(step, Pick):
                events.append(Map({"one_of": self._draw(step)}))
            elif events and _can_lead_on(events[-1]):
                events[-1].entries["to"] = _target(step)
            else:
                events.append(Map({"to": _target(step)}))
        comments += [line for event in events if not event.entries for line in event.comments]
        return [event for event in events if event.entries]

    def _by_name(self, shared: Shared) -> Map:
        """An event that calls the named one. Where a passage comes out differently, that is another."""
        if is_loop(shared):
            outer, name = self._loop, self._unused_name(shared.name)
            self._loop, self.named[name] = name, ""
            self.named[name], self._loop = self.block(shared.body, EVENT), outer
            return Map({"then": name})
        event = self.block(shared.body, EVENT)
        if not event.entries:
            return event
        match event.entries:
            case {"then": [Map() as only], **others} if not others:
                event = Map(only.entries, event.comments + only.comments)
        key = shared.name, repr(event)
        if key in self._names:
            return Map({"then": self._names[key]}, comments_in(event))
        name = self._names[key] = self._unused_name(shared.name)
        self.named[name] = event
        for version in (event, self.named[shared.name]) if name != shared.name and contains(shared.body, If) else ():
            assert isinstance(version, Map)
            version.entries["ignore"] = "never-fires"  # What never happens in one may in another.
        return Map({"then": name})

    def _unused_name(self, stem: str) -> str:
        name = stem
        while name in self.named:
            self._versions[stem] += 1
            name = f"{stem} ({self._versions[stem] + 1})"
        return name

    def _draw(self, pick: Pick) -> list[Item]:
        outcomes: dict[str, tuple[Map, int]] = {}
        for body in pick.bodies:
            event = self.block(body, EVENT)
            first, count = outcomes.get(repr(event), (event, 0))
            first.comments += comments_in(event) if count else ()
            outcomes[repr(event)] = first, count + 1
        for event, count in outcomes.values():
            if count > 1 or not event.entries:
                event.entries = {"weight": Formula(count), **event.entries}
        return [event for event, _ in outcomes.values()]

    def _conditional(self, branches: list[Branch]) -> list[Map]:
        events: list[Map] = []
        for index, branch in enumerate(branches):
            condition = branch.condition
            if condition is None:
                return events + self._flat(branch.body)
            event = self.block(branch.body, EVENT)
            rest = branches[index + 1 :]
            if queries.always_leaves(branch.body) or (condition == UNDECIDED and event.entries):
                events.append(self._tested(condition, event))
                continue
            otherwise = self._conditional(rest)
            event.comments += [line for other in otherwise if not other.entries for line in other.comments]
            otherwise = [other for other in otherwise if other.entries]
            if condition == UNDECIDED or not (event.entries or otherwise):
                return [*events, event, *otherwise]
            if event.entries:
                event = self._tested(condition, event)
                if otherwise:
                    event.entries["else"] = _one_or_all(otherwise)
            else:
                is_simple = len(otherwise) == 1 and _is_certain(otherwise[0])
                only = otherwise[0] if is_simple else Map({"then": [*otherwise]})
                event = self._tested(negated(condition), Map(only.entries, event.comments + only.comments))
            return [*events, event]
        return events

    def _flat(self, body: Body) -> list[Map]:
        sorter = StepSorter(body)
        comments = self._commenter.lines(sorter.notes)
        events = self._events(sorter.steps, 0, comments) or [Map()]
        events[0].comments[:0] = comments
        return events

    def _tested(self, condition: Term, event: Map) -> Map:
        odds = chance(condition)
        test: dict[str, Item] = {"chance": Formula(odds)} if odds else {"if": self.all_of([condition])}
        return Map(test | event.entries, event.comments)

    def _text_value(self, value: Term) -> str:
        if isinstance(value, Const):
            return str(as_kind(value.value, "text")).replace("{", "{{").replace("}", "}}")
        return self.prose.template(value.args if isinstance(value, Op) else (value,))

    def _effects(self, changes: list[Set]) -> dict[str, Item]:
        values: dict[str, Item] = {}
        cleared: list[Item] = []
        added: dict[str, Item] = {}
        for change in changes:
            assert isinstance(change.target, Var)
            kind, name = self._variables.all[change.target.name].kind, self._variables.name(change.target.name)
            value = change.value
            if kind == "text":
                values[name] = self._text_value(value)
            elif kind == "flag" and isinstance(value, Const) and not value.value:
                cleared.append(name)
            elif kind == "number" and (amount := self._added(change.target, value)):
                added[name] = amount
            else:
                values[name] = Formula(self._formulas.write(value, kind))
        effects: dict[str, Item] = {}
        if values:
            only_flags = all(isinstance(value, Formula) and value == "true" for value in values.values())
            effects["set"] = _names(list(values)) if only_flags else Map(values, compact=True)
        if cleared:
            effects["clear"] = _names(cleared)
        if added:
            effects["add"] = Map(added, compact=True)
        return effects

    def _added(self, variable: Var, value: Term) -> Formula | None:
        """What the assignment adds, if that is all it does, and that part can be written by itself."""
        match value:
            case Op("+" | "-" as sign, (left, right)) if left == variable:
                amount = right if sign == "+" else fold_step(op("negative", right))
                with suppress(Untranslatable):
                    return Formula(self._formulas.write(amount, "number"))
        return None


def menu(options: list[Map]) -> Item:
    """Links that are alike are offered once. Plain ones are written as `label: state`."""
    distinct: dict[str, Map] = {}
    for option in options:
        first = distinct.setdefault(repr(option.entries), option)
        if first is not option:
            first.comments += comments_in(option)
    plain = {
        label: option.entries["to"]
        for option in distinct.values()
        if [*option.entries] == ["text", "to"]
        and not option.comments
        and _can_be_key(label := str(option.entries["text"]))
    }
    return Map(plain) if len(plain) == len(distinct) else list(distinct.values())


def _can_be_key(label: str) -> bool:
    return len(label) <= 70 and label.removeprefix("-") not in OPTION_KEYS.keys and "{" not in label


def _names(names: list[Item]) -> Item:
    return names[0] if len(names) == 1 else Row(names)


def _tidied(events: Sequence[Item]) -> list[Item]:
    """An event that only calls another is just its name, and one that is a conditional text takes its `if`."""
    tidied: list[Item] = []
    for event in events:
        match event:
            case Map({"then": str(name), **others}, []) if not others:
                tidied.append(name)
            case Map({"text": [Map() as paragraph], **others}) if (
                not others and [*paragraph.entries] == ["if", "text"] and paragraph.entries["if"] != "false"
            ):
                tidied.append(Map(paragraph.entries, event.comments))
            case _:
                tidied.append(event)
    return Row(tidied) if all(isinstance(event, str) for event in tidied) else tidied


def _one_or_all(events: list[Map]) -> Item:
    tidied = _tidied(events)
    return tidied[0] if len(tidied) == 1 else tidied


def _is_certain(event: Map) -> bool:
    return "if" not in event.entries and "chance" not in event.entries


def _can_lead_on(event: Map) -> bool:
    return _is_certain(event) and next(reversed(event.entries), None) in ("text", "set", "add", "clear")


def _target(goto: Speech | Node) -> str:
    assert isinstance(goto, Goto) and isinstance(goto.target, Const)
    return shown(goto.target.value)
