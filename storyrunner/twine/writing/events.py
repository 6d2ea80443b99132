"""A body as the effects, text and events of a state, an option or an event."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from storyrunner.core.operators import Precedence
from storyrunner.model.keys import OPTION as OPTION_KEYS
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.choices import Option
from storyrunner.twine.conversion.constant_folding import fold_step, negated
from storyrunner.twine.conversion.formulas import Formulas, Untranslatable, as_kind, chance, clean
from storyrunner.twine.conversion.validation import UNDECIDED
from storyrunner.twine.terms import Const, Op, Term, Var, op, parts, shown
from storyrunner.twine.traversal import contains, is_loop
from storyrunner.twine.tree import Again, Body, Branch, Goto, If, Node, Pick, Set, Shared
from storyrunner.twine.writing.prose import ProseWriter, escaped
from storyrunner.twine.writing.step_order import Speech, StepSorter, go_together
from storyrunner.twine.writing.yaml_emitter import Formula, Item, Map, Prose, Row


class EventWriter:
    def __init__(self, formulas: Formulas) -> None:
        self._formulas, self._variables = formulas, formulas.variables
        self.prose = ProseWriter(formulas)
        self.named: dict[str, Item] = {}
        self._names: dict[tuple[str, str], str] = {}
        self._versions: Counter[str] = Counter()
        self._loop = ""

    def block(self, body: Body, text_key: str = "text", events_key: str = "then") -> Map:
        steps, block = StepSorter(body).steps, Map()
        last = steps.pop() if steps and isinstance(steps[-1], Goto) else None
        if events := self._events(steps[self._open(block, steps, 0, text_key) :]):
            is_draw = events_key == "then" and [list(event.entries) for event in events] == [["one_of"]]
            block.entries |= events[0].entries if is_draw else {events_key: _tidied(events)}
        block.entries |= {"to": _target(last)} if last else {}
        return block

    def option(self, option: Option) -> Map:
        link, block = option.link, self.block(option.body, "result")
        fallback = Prose(escaped(clean(str(block.entries.get("to", "Continue")))))
        entries: dict[str, Item | None] = {
            "text": self.prose.label(link.label) or fallback,
            "if": self.all_of(option.conditions) if option.conditions else None,
            "once": Formula("true") if option.once else None,
            "ask": self._variables.name(link.ask.name) if isinstance(link.ask, Var) else None,
            **block.entries,
            "options": menu([self.option(inner) for inner in option.inner]) if option.inner else None,
        }
        return Map({key: value for key, value in entries.items() if value is not None})

    def all_of(self, conditions: list[Term]) -> Formula:
        strength = Precedence.AND if conditions[1:] else 0
        return Formula(" and ".join(dict.fromkeys(self._formulas.condition(test, strength) for test in conditions)))

    def _open(self, block: Map, steps: list[Speech | Node], start: int, text_key: str) -> int:
        """Give the block the changes and the text that come next. Returns the index of the step after them."""
        changes: list[Speech | Node] = []
        while start < len(steps) and isinstance(step := steps[start], Set) and go_together(changes, step):
            changes, start = [*changes, step], start + 1
        block.entries |= self._effects([change for change in changes if isinstance(change, Set)])
        if start < len(steps) and isinstance(speech := steps[start], Speech):
            block.entries |= {text_key: text} if (text := self.prose.text(speech)) else {}
            return start + 1
        return start

    def _events(self, steps: list[Speech | Node]) -> list[Map]:
        events, start = list[Map](), 0
        while start < len(steps):
            if isinstance(step := steps[start], Set | Speech):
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
            elif events and {*events[-1].entries} <= {"text", "set", "add", "clear"}:
                events[-1].entries["to"] = _target(step)
            else:
                events.append(Map({"to": _target(step)}))
        return [event for event in events if event.entries]

    def _by_name(self, shared: Shared) -> Map:
        """An event that calls the named one. Where a passage comes out differently, that is another."""
        if is_loop(shared):
            outer, self._loop = self._loop, self._name(shared.name, Map())
            name, self.named[self._loop], self._loop = self._loop, self.block(shared.body), outer
            return Map({"then": name})
        match event := self.block(shared.body):
            case Map({"then": [Map() as only], **others}) if not others:
                event = only
        if event.entries and (key := (shared.name, repr(event))) not in self._names:
            name = self._names[key] = self._name(shared.name, event)
            for version in (event, self.named[shared.name]) * (name != shared.name and contains(shared.body, If)):
                assert isinstance(version, Map)
                version.entries["ignore"] = "never-fires"  # What never happens in one may in another.
        return Map({"then": self._names[key]}) if event.entries else event

    def _name(self, stem: str, event: Map) -> str:
        name = stem
        while name in self.named:
            self._versions[stem] += 1
            name = f"{stem} ({self._versions[stem] + 1})"
        self.named[name] = event
        return name

    def _draw(self, pick: Pick) -> list[Item]:
        events = [self.block(body) for body in pick.bodies]
        weights = Counter(map(repr, events))
        weighed = [(event.entries, weights[key]) for key, event in {repr(event): event for event in events}.items()]
        return [Map(e if e and n == 1 else {"weight": Formula(n), **e}, compact=not e) for e, n in weighed]

    def _conditional(self, branches: list[Branch]) -> list[Map]:
        events: list[Map] = []
        for index, branch in enumerate(branches):
            if (condition := branch.condition) is None:
                return events + self._events(StepSorter(branch.body).steps)
            event = self.block(branch.body)
            if queries.always_leaves(branch.body) or condition == UNDECIDED:
                events += [self._tested(condition, event)] if event.entries else ()
                continue
            otherwise = self._conditional(branches[index + 1 :])
            if not event.entries and otherwise:
                is_one = len(otherwise) == 1 and not {"if", "chance"} & otherwise[0].entries.keys()
                only = otherwise[0] if is_one else Map({"then": [*otherwise]})
                return [*events, self._tested(negated(condition), only)]
            tidied = _tidied(otherwise)
            event.entries |= {"else": tidied[0] if len(tidied) == 1 else tidied} if tidied else {}
            return [*events, self._tested(condition, event)] if event.entries else events
        return events

    def _tested(self, condition: Term, event: Map) -> Map:
        test = {"chance": Formula(odds)} if (odds := chance(condition)) else {"if": self.all_of([condition])}
        return Map({**test, **event.entries})

    def _effects(self, changes: list[Set]) -> dict[str, Item]:
        values, cleared, added = dict[str, Item](), list[Item](), dict[str, Item]()
        for change in changes:
            assert isinstance(change.target, Var)
            variable, name = self._variables.all[change.target.name], self._variables.name(change.target.name)
            kind, value = variable.kind, change.value
            if kind == "text" and isinstance(value, Const):
                values[name] = str(as_kind(value.value, "text")).replace("{", "{{").replace("}", "}}")
            elif kind == "text":
                values[name] = self.prose.template(value.args if isinstance(value, Op) else (value,))
            elif kind == "flag" and isinstance(value, Const) and not value.value:
                cleared.append(name)
            elif kind == "number" and (amount := self._added(change.target, value, variable.scale)):
                added[name] = amount
            else:
                values[name] = Formula(self._formulas.write(value, kind, variable.scale))
        only_flags = all(isinstance(value, Formula) and value == "true" for value in values.values())
        sets = row(list(values)) if only_flags else Map(values, compact=True)
        effects = {"set": values and sets, "clear": row(cleared), "add": added and Map(added, compact=True)}
        return {key: value for key, value in effects.items() if value and not isinstance(value, dict)}

    def _added(self, variable: Var, value: Term, scale: int) -> Formula | None:
        """What the assignment adds, if that is all it does, and that part can be written by itself."""
        match value:
            case Op("+" | "-" as sign, (left, right)) if left == variable and variable not in parts(right):
                amount = right if sign == "+" else fold_step(op("negative", right))
                with suppress(Untranslatable):
                    return Formula(self._formulas.write(amount, "number", scale))
        return None


def menu(options: list[Map]) -> Item:
    """Links that are alike are offered once. Plain ones are written as `label: state`."""
    distinct = list({id(o) if "once" in o.entries else repr(o): o for o in options}.values())
    plain = {str(o.entries["text"]): o.entries["to"] for o in distinct if [*o.entries] == ["text", "to"]}
    fits = all(len(key) <= 70 and key.removeprefix("-") not in OPTION_KEYS.keys and "{" not in key for key in plain)
    return Map(plain) if fits and len(plain) == len(distinct) else list(distinct)


def row(names: list[Item]) -> Item:
    return names[0] if len(names) == 1 else Row(names)


def _tidied(events: Sequence[Item]) -> list[Item]:
    """An event that only calls another is just its name, and one that is a conditional text takes its `if`."""
    tidied: list[Item] = []
    for event in events:
        match event:
            case Map({"then": str(name), **others}) if not others:
                tidied.append(name)
            case Map({"text": [Map(paragraph)], **others}) if not others and [*paragraph] == ["if", "text"]:
                tidied.append(Map(paragraph))
            case _:
                tidied.append(event)
    return Row(tidied) if all(isinstance(event, str) for event in tidied) else tidied


def _target(goto: Speech | Node) -> str:
    assert isinstance(goto, Goto) and isinstance(goto.target, Const)
    return shown(goto.target.value)
