"""Running the core's steps. Only the machine changes the state, and it calls back here to enter one."""

from collections.abc import Callable, Iterable
from typing import Any

from storyrunner.core import steps
from storyrunner.core.evaluate import evaluate
from storyrunner.core.expression import Expr, Value
from storyrunner.core.limits import MAX_WITHOUT_WAITING, overrun
from storyrunner.core.program import CARRIED, SEEN_DARK, Mend
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Offer, Site, State, Step
from storyrunner.core.text import literal
from storyrunner.findings.finding import Finding
from storyrunner.parser.help import choice_in_hand
from storyrunner.rendering.describe import contents, describe, gains
from storyrunner.rendering.paragraphs import Paragraph, render, say
from storyrunner.runtime.luck import Luck
from storyrunner.runtime.machine import StoryMachine

MAX_TEXT = 10_000
"""A variable that is filled from itself could double on every move."""

_LONG_RUN = 16

Journal = list[tuple[int, Value]]
"""The slots that were written, each with the value it had."""


class Fault(Exception):
    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


class Interpreter:
    def __init__(self, situation: Situation, luck: Luck, machine: StoryMachine) -> None:
        self.situation = situation
        self.luck = luck
        self.journal: Journal = []
        self.paragraphs: list[Paragraph] = []
        self.reached: set[State | Site | Offer] = set()
        """The states entered, the events fired and the offers taken."""
        self.written: set[int] = set()
        """Every slot that may differ from its start, so that a save need not look at the whole story."""
        self.chapter: str | None = None
        """The chapter that the reader is in."""
        self._machine = machine
        self._next: Any = None
        """The Enter, Wait or End that the steps have come to."""
        self._slots = situation.program.slots
        self._has_rooms = bool(situation.program.world.places)
        self._tells_gains = bool(situation.program.world.things) and not situation.is_typed
        self._health_change = 0
        self.effort = 0
        """The states entered and the events tried in the latest run."""
        self._opening = False
        self._described: State | None = None
        self._descriptions: dict[State, list[Paragraph]] = {}
        """Of the states that always read the same."""
        self._handlers: dict[type, Callable[[Any], Step]] = {
            steps.Assign: self._assign,
            steps.Branch: self._branch,
            steps.Switch: self._switch,
            steps.Chance: self._chance,
            steps.Roll: self._roll,
            steps.Pick: self._pick,
            steps.Show: self._show,
            steps.Describe: self._describe,
            steps.Note: self._note,
            steps.Fail: self._fail,
        }

    def run_restored(self, mends: Iterable[Mend]) -> None:
        """Mend a save, show where it stands, and go on if an edit has made that a state that does not wait."""
        self.chapter = self._described = None
        for mend in mends:
            if not self.situation.state.ending:
                self.run(mend.step)
        if self._described is not self.situation.state:
            self._describe_state()
        self.paragraphs += choice_in_hand(self.situation)
        self.run(self.situation.program.world.back)

    def run(self, step: Step, opening: bool = False) -> None:
        """Raises Fault, leaving the journal to undo it."""
        self._opening = opening
        situation, begun = self.situation, len(self.journal)
        self.effort = self._health_change = 0
        carried = situation.contents(CARRIED) if self._tells_gains else None
        self._next = step if type(step) is steps.Enter else self._run_from(step)
        if opening:
            self._machine.go(self._next.state, "back", self._open)
        # An entry only says where the story goes next. To fire that trigger itself would overflow the stack.
        while type(self._next) is steps.Enter:
            self._machine.go(self._next.state, "to", self._enter)
        if self._has_rooms and situation.state.room and situation.dark != situation.values[SEEN_DARK]:
            self._describe_state()
        if carried is not None and not situation.state.ending:
            self.paragraphs += gains(situation, carried)
        if len(self.journal) - begun > _LONG_RUN:
            # Undo needs only the oldest value of each slot, however long the story ran without waiting.
            self.journal[begun:] = dict(reversed(self.journal[begun:])).items()

    def _run_from(self, step: Step) -> Step:
        handlers = self._handlers
        while handler := handlers.get(type(step)):
            step = handler(step)
        return step

    def _open(self) -> None:
        program, self.chapter = self.situation.program, None
        if program.title:
            self.paragraphs.append(say(program.title, "title"))
        if program.author:
            self.paragraphs.append(say(program.catalogue.message("game.byline", author=program.author), "byline"))
        self.paragraphs += render(program.intro, self.situation)
        self._enter()

    def _enter(self) -> None:
        """The state's callback: its visit, effects, text and events."""
        step, state = self._next, self._next.state
        if not step.resumed:
            self._spend_effort()
            self.reached.add(state)
            values, slot = self.situation.values, state.visits
            # No thing is kept in this slot, so the path that every move takes can do without `write`.
            if (visits := values[slot]) < self._slots[slot].high:
                self.journal.append((slot, visits))
                self.written.add(slot)
                values[slot] = visits + 1
        self._next = self._run_from(step.next)

    def write(self, slot: int, value: Value) -> None:
        old = self.situation.values[slot]
        if value != old:
            self.journal.append((slot, old))
            self.written.add(slot)
            self.situation.write(slot, value)

    def _assign(self, step: steps.Assign) -> Step:
        values = self.situation.values
        changes = [(slot, expr, new) for slot, expr in step.writes if (new := self._value(expr)) != values[slot]]
        for slot, expr, value in changes:
            if type(value) is int and not self._slots[slot].low <= value <= self._slots[slot].high:
                value = self._clamp(slot, value)
            # Health that the opening rolls afresh is where the reader starts, and no gain or loss.
            if slot == self.situation.program.health and not (self._opening and not _reads(expr, slot)):
                self._health_change += value - values[slot]
            self.write(slot, value)
        return step.next

    def _clamp(self, slot: int, value: int) -> int:
        is_low = value < self._slots[slot].low
        overflow = self.situation.program.overflows.get(slot)
        if overflow and (overflow.below if is_low else overflow.above):
            self._fail(overflow.fail)
        return self._slots[slot].low if is_low else self._slots[slot].high

    def _value(self, expr: Expr) -> Any:
        if expr.op == "const":
            return expr.value
        if expr.op == "text":
            return "\n\n".join(paragraph.text for paragraph in render(expr.value, self.situation, "value"))[:MAX_TEXT]
        return evaluate(expr, self.situation.values)

    def _branch(self, step: steps.Branch) -> Step:
        return step.yes if evaluate(step.condition, self.situation.values) else step.no

    def _switch(self, step: steps.Switch) -> Step:
        return step.targets[self.situation.values[step.slot]]

    def _chance(self, step: steps.Chance) -> Step:
        return step.yes if self.luck.comes_up(step.odds) else step.no

    def _roll(self, step: steps.Roll) -> Step:
        self.write(step.slot, self.luck.roll(step.count, step.sides))
        return step.next

    def _pick(self, step: steps.Pick) -> Step:
        weights = {number: arm.weight for number, arm in enumerate(step.arms, 1) if self.situation.holds(arm.condition)}
        return step.arms[self.luck.pick(weights) - 1].next if weights else step.otherwise

    def _show(self, step: steps.Show) -> Step:
        paragraphs = render(step.text, self.situation, step.kind)
        if step.tally is not None:
            self.write(step.tally, self.situation.values[step.tally] + 1)
        if step.kind == "event" and (self._health_change or (step.label and paragraphs)):
            paragraphs = paragraphs or [Paragraph("event", ())]
            paragraphs[-1] = paragraphs[-1]._replace(label=step.label, health=self._health_change)
            self._health_change = 0
        self.paragraphs += paragraphs
        return step.next

    def _describe(self, step: steps.Describe) -> Step:
        if step.container is None:
            self._describe_state()
        else:
            self.paragraphs += contents(self.situation, self.situation.program.world.things[step.container])
        return step.next

    def _describe_state(self) -> None:
        state = self._described = self.situation.state
        if state.chapter and state.chapter != self.chapter:
            self.chapter = state.chapter
            self.paragraphs.append(say(state.chapter, "chapter"))
        if (shown := self._descriptions.get(state)) is None:
            shown = describe(self.situation)
            if not state.room and state is not self.situation.program.first and literal(state.text) is not None:
                self._descriptions[state] = shown
        self.paragraphs += shown
        if state.room:
            self.write(SEEN_DARK, self.situation.dark)

    def _note(self, step: steps.Note) -> Step:
        if step.fired:
            self.reached.add(step.site)
        else:
            self._spend_effort()
        return step.next

    def _spend_effort(self) -> None:
        self.effort += 1
        if self.effort >= MAX_WITHOUT_WAITING:
            self._fail(overrun(self.situation.state.place, None))

    def _fail(self, step: steps.Fail) -> Step:
        raise Fault(Finding(step.rule, step.place, step.message, step.help, self.situation.state.id))


def _reads(expr: Expr, slot: int) -> bool:
    return any(part.op == "slot" and part.value == slot for part in expr.walk())
