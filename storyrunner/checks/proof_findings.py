"""The proof's answers as findings."""

from functools import cached_property, partial, reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.analysis.explicit.stepper import Stop
from storyrunner.analysis.proof.properties import Question
from storyrunner.analysis.proof.prover import Prover
from storyrunner.analysis.proof.space import Trace
from storyrunner.checks.rules import (
    broken_promise,
    cannot_win,
    dead_end,
    endless_loop,
    fault,
    huge_number,
    never_fires,
    never_offered,
    trap,
    unreachable,
    unwinnable,
)
from storyrunner.core.steps import Fail, Offer, Site, State
from storyrunner.findings.finding import Finding
from storyrunner.model.story import Model, Option, chain, every_event
from storyrunner.support.places import Place
from storyrunner.support.words import code, series

if TYPE_CHECKING:
    from storyrunner.checks.witnesses import Leg

_ROOMY = 256
_MOST_TANGLED = 6
_FEWER_NUMBERS = "Let numbers move in larger steps over a smaller range, and test fewer of them in one condition."
_FEWER_FLAGS = "Test fewer flags in one condition, or clear them when their chapter is over."
_FEWER_PLACES = "Give `keep: true` to items that the reader need not put down."
_TANGLED = {
    **dict.fromkeys(("number", "visits"), _FEWER_NUMBERS),
    **dict.fromkeys(("flag", "once", "text"), _FEWER_FLAGS),
    **dict.fromkeys(("place", "open"), _FEWER_PLACES),
}


class FindingBuilder:
    def __init__(self, prover: Prover, model: Model) -> None:
        self._model = model
        self.program = prover.subjects.program
        self.prover = prover
        self.cfg = prover.cfg
        self.reads = Reads()

    @cached_property
    def _hidden(self) -> set[Place]:
        """Where the options that have a `visible` stand."""
        return {event.place for event in chain(every_event(self._model)) if isinstance(event, Option) and event.visible}

    def finding(self, question: Question, trace: Trace | None) -> Finding:
        """With no witness, which takes far longer."""
        if trace is None:
            return self._unwitnessed(*question)
        finding = self._located(question, trace, [])
        if trace.too_long and question.rule == "fault" and question.subject.is_limit:
            return huge_number.finding(finding)
        if trace.too_long:
            finding.message += " The way there is too long to write down: it runs a number far up or down its range."
            finding.help += f" {self.bounds_advice()}".rstrip()
        return finding

    def witnessed(self, question: Question, trace: Trace) -> Finding:
        from storyrunner.checks.witnesses import legs_of, replay

        rule, subject = question
        legs = legs_of(trace, self.prover.stepper, partial(self._shows, question, trace))
        finding = self._located(question, trace, legs)
        last = self.cfg.nodes[trace.last[0]]
        # In a room nearly everything is tested by one built-in move or another, so only written ones count.
        tests = [test for offer, test in zip(last.offers, last.conditions, strict=False) if offer.place]
        if rule == "broken-promise":
            tests = [last.promises[self.program.promises.index(subject)]]
        tested = reduce(or_, map(self.reads.of, tests), 0)
        shown = self._slots(trace, legs[-1].values if rule in ("trap", "unwinnable") else None, tested)
        finding.witness = replay(self.program, legs, rule in ("fault", "endless-loop"), shown)
        return finding

    def _shows(self, question: Question, trace: Trace, stop: Stop) -> bool:
        """Whether the finding would be the same one if its way had ended at this stop."""
        if question in self.prover.subjects.sightings:
            return self.prover.shows(question, stop)
        if question.rule == "trap" and self.cfg.nodes[stop[0]].origin is not self.cfg.nodes[trace.last[0]].origin:
            return False
        return trace.shows(stop) if trace.shows else stop == trace.last

    def _located(self, question: Question, trace: Trace, legs: list["Leg"]) -> Finding:
        rule, subject = question
        last = self.cfg.nodes[trace.last[0]]
        if isinstance(subject, Fail):
            return fault.finding(subject)
        if rule == "endless-loop":
            return self._endless_loop(trace.last[0], [id for leg in legs for id in leg.through])
        state = last.origin.state
        if rule == "dead-end":
            return dead_end.finding(state.id, state.place, bool(last.origin.offers or self.program.options))
        if rule == "trap":
            return trap.finding(state.id, state.place)
        if rule == "unwinnable":
            return self._unwinnable(trace.last_move(self.cfg), bool(legs and legs[-1].is_unlucky), state)
        return broken_promise.finding(subject.kind, subject.written, subject.place, state.id)

    def _slots(self, trace: Trace, before: int | None, tested: int) -> list[int]:
        """The values that matter: those that the last move changed, then those that are tested where it ends."""
        stepper, live = self.prover.stepper, self.cfg.live[trace.last[0]]
        numbers = [n for n, var in enumerate(self.cfg.vars) if var.kind not in ("control", "dice") and live >> n & 1]
        changed = [
            n for n in numbers if before is not None and stepper.value(before, n) != stepper.value(trace.last[1], n)
        ]
        return [self.cfg.vars[n].slot for n in dict.fromkeys(changed + [n for n in numbers if tested >> n & 1])]

    def _endless_loop(self, node: int, entered: list[str]) -> Finding:
        names: list[Any] = self.prover.subjects.loop_names[node]
        first = names[0]
        if isinstance(first, Site):
            return endless_loop.chain_finding(first.name, first.place, entered[-1] if entered else first.state)
        return endless_loop.finding([state.id for state in names], first.place)

    def _unwinnable(self, move: Offer | None, needs_luck: bool, state: State) -> Finding:
        if move is None:
            return unwinnable.finding(None, True, state.place, state.id)
        label = never_offered.label_of(move)
        return unwinnable.finding(label, needs_luck, move.place or state.place, move.state or state.id)

    def _unwitnessed(self, rule: str, subject: Any) -> Finding:
        subjects = self.prover.subjects
        if rule == "cannot-win":
            wins = [state for state in self.program.states if state.ending == "win"]
            return cannot_win.finding([state.id for state in wins], wins[0].place)
        if rule == "unreachable":
            has_health = self.program.health is not None
            return unreachable.finding(subject.id, subject.place, bool(subjects.entries[subject]), has_health)
        if rule == "never-fires":
            return never_fires.finding(subject.name, subject.place, subject.state)
        if rule == "broken-promise":
            return broken_promise.finding(subject.kind, subject.written, subject.place, None)
        in_sight = None if subject.thing is None else self.program.world.things[subject.thing].in_sight
        return never_offered.offer_finding(subject, subject.open is in_sight, subject.place in self._hidden)

    def bounds_advice(self) -> str:
        roomy = [var for var in self.cfg.vars if var.kind in ("number", "visits") and var.high - var.low > _ROOMY]
        numbers = [code(var.name) for var in roomy if var.kind == "number"][:8]
        visits = [code(f"visits({var.name})") for var in roomy if var.kind == "visits"][:8]
        advice = [f"Give {series(numbers)} a smaller range, with `min` and `max` under `vars`."] if numbers else []
        return " ".join(advice + [f"Compare {series(visits)} only with plain numbers."] * bool(visits))

    def advice(self) -> str:
        """What kept the proof from finishing, and what to change."""
        tangled = [var for var in self.prover.entangled() if var.kind in _TANGLED][:_MOST_TANGLED]
        if not tangled:
            return self.bounds_advice()
        names = dict.fromkeys(f"visits({var.name})" if var.kind == "visits" else var.name for var in tangled)
        fixes = dict.fromkeys(_TANGLED[var.kind] for var in tangled)
        how = "together" if len(names) > 1 else "value by value"
        cause = f"The proof had to follow {series([*map(code, names)])} {how}."
        return " ".join([cause, *fixes, self.bounds_advice()]).rstrip()
