"""The proof's answers as findings."""

from collections import defaultdict
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.liveness import Reads
from storyrunner.analysis.flow.reduce import flow_for_proof
from storyrunner.analysis.proof.prover import Prover
from storyrunner.analysis.proof.questions import Question
from storyrunner.analysis.proof.space import Trace
from storyrunner.checker import wording
from storyrunner.core.program import Program
from storyrunner.core.steps import Enter, Note, Offer, Scene
from storyrunner.language.text import sketch
from storyrunner.model.story import DEATH
from storyrunner.rules.finding import Finding
from storyrunner.support.words import code, plural, series, shorten

if TYPE_CHECKING:
    from storyrunner.checker.witnesses import Leg

_ROOMY = 256
_OPEN_QUESTIONS = {
    "dead-end": "whether the reader can be left with no move",
    "fault": "whether a fault can happen",
    "endless-loop": "whether the story can run on for ever without waiting",
    "trap": "where the reader can be trapped, if anywhere",
    "cannot-win": "whether the story can be won",
    "unwinnable": "whether the reader can lose without knowing it",
    "unreachable": "whether this state can be reached",
    "never-offered": "whether this option is ever offered",
    "never-fires": "whether this event can fire",
    "broken-promise": "whether this promise holds",
}


def proof_findings(program: Program, budget: Budget) -> list[Finding]:
    try:
        prover = Prover(program, flow_for_proof(program, budget), budget)
    except OutOfBudget:
        message = "The budget ran out before the proof could begin, so nothing is proved."
        return [Finding("undecided", program.first.place, message, _more_budget(budget))]
    prover.prove()
    writer = _Writer(program, prover)
    findings = [writer.finding(question, trace) for question, answer in prover.answers.items() for trace in answer]
    # Aliases and copies of one piece of the story have one cause. The first finding has the shortest way.
    distinct = {(f.rule, f.place.source, f.place.start, f.message): f for f in reversed(findings)}
    return [*reversed(distinct.values()), *writer.undecided()]


def _more_budget(budget: Budget) -> str:
    return f"Allow more than {budget.seconds:g} seconds with `--budget`, or more memory with `--memory`."


def _label(offer: Offer) -> str:
    return sketch(offer.label) or offer.typed


class _Writer:
    def __init__(self, program: Program, prover: Prover) -> None:
        self.program = program
        self.prover = prover
        self.flow = prover.flow
        self.reads = Reads()

    def finding(self, question: Question, trace: Trace | None) -> Finding:
        if trace is None:
            return self._unwitnessed(*question)
        from storyrunner.checker.witnesses import legs_of, replay

        rule, subject = question
        legs = [] if trace.too_long else legs_of(trace, self.prover.stepper)
        finding = self._located(rule, subject, trace.last[0], legs)
        if trace.too_long:
            finding.message += " The way there is too long to write down: it runs a number far up or down its range."
            finding.help += f" {self._bounds_advice()}".rstrip()
            return finding
        last = self.flow.points[trace.last[0]]
        # In a room nearly everything is tested by one built-in move or another, so only written ones count.
        tests = [test for offer, test in zip(last.offers, last.conditions, strict=False) if offer.place]
        if rule == "broken-promise":
            tests = [last.promises[self.program.promises.index(subject)]]
        tested = reduce(or_, map(self.reads.of, tests), 0)
        shown = self._slots(trace, legs[-1].values if rule in ("trap", "unwinnable") else None, tested)
        finding.witness = replay(self.program, legs, rule in ("fault", "endless-loop"), shown)
        return finding

    def _located(self, rule: str, subject: Any, point: int, legs: list["Leg"]) -> Finding:
        last = self.flow.points[point]
        if rule == "fault":
            return Finding(rule, subject.place, subject.message, subject.help, subject.state)
        if rule == "endless-loop":
            return self._endless_loop(point, [self.program.first.id, *(id for leg in legs for id in leg.through)][-1])
        scene = last.origin.scene
        if rule == "dead-end":
            return wording.dead_end(scene.id, scene.place, bool(last.origin.offers or self.program.options))
        if rule == "trap":
            return wording.trap(scene.id, scene.place)
        if rule == "unwinnable":
            return self._unwinnable(legs, scene)
        return wording.broken_promise(subject.kind, subject.written, subject.place, scene.id)

    def _slots(self, trace: Trace, before: int | None, tested: int) -> list[int]:
        """The values that matter: those that the last move changed, then those that are tested where it ends."""
        stepper, live = self.prover.stepper, self.flow.live[trace.last[0]]
        numbers = [n for n, var in enumerate(self.flow.vars) if var.kind not in ("control", "dice") and live >> n & 1]
        changed = [
            n for n in numbers if before is not None and stepper.value(before, n) != stepper.value(trace.last[1], n)
        ]
        return [self.flow.vars[n].slot for n in dict.fromkeys(changed + [n for n in numbers if tested >> n & 1])]

    def _endless_loop(self, point: int, present: str) -> Finding:
        steps = [self.flow.points[member].origin for member in next(loop for loop in self.flow.loops if point in loop)]
        scenes = sorted({step.scene for step in steps if isinstance(step, Enter)}, key=lambda scene: scene.number)
        if scenes:
            return wording.endless_loop([scene.id for scene in scenes], scenes[0].place)
        site = min((step.site for step in steps if isinstance(step, Note)), key=lambda site: site.place.start)
        return wording.endless_chain(site.name, site.place, present)

    def _unwinnable(self, legs: list["Leg"], scene: Scene) -> Finding:
        move = legs[-1].offer if legs else None
        if move is None:
            return wording.unwinnable("bad luck at the very start" if legs else "some moves", scene.place, scene.id)
        cause = f'"{shorten(_label(move))}"' + (" and bad luck" if legs[-1].needs else "")
        return wording.unwinnable(cause, move.place or scene.place, move.state or scene.id)

    def _unwitnessed(self, rule: str, subject: Any) -> Finding:
        subjects = self.prover.subjects
        if rule == "cannot-win":
            wins = [scene for scene in self.program.scenes if scene.ending == "win"]
            return wording.cannot_win([scene.id for scene in wins], wins[0].place)
        if rule == "unreachable":
            is_death = subject.id == DEATH and self.program.health is not None
            return wording.unreachable(subject.id, subject.place, bool(subjects.entries[subject]), is_death)
        if rule == "never-fires":
            return wording.never_fires(subject.name, subject.place, subject.state)
        if rule == "broken-promise":
            return wording.broken_promise(subject.kind, subject.written, subject.place, None)
        return wording.never_offered(_label(subject), subject.place, subject.state, self._why_not_offered(subject))

    def _why_not_offered(self, offer: Offer) -> str:
        if offer.thing is not None and offer.open is self.program.world.props[offer.thing].in_sight:
            return "its thing is never in sight, or another option takes its command"
        if offer.open.op != "const" or not offer.open.value:
            return "its `if` never holds while the story waits there" + ", or another takes its command" * bool(
                offer.commands
            )
        return "another option always takes its command" if offer.commands else "the story never waits there"

    def undecided(self) -> list[Finding]:
        """One for each open question about the whole story, and one for the rest of each rule."""
        by_rule: dict[str | Question, list[Question]] = defaultdict(list)
        for question in self.prover.open_questions():
            by_rule[question if question.rule == "broken-promise" else question.rule].append(question)
        findings, help = [], f"{self._bounds_advice()} {_more_budget(self.prover.budget)}".lstrip()
        for (rule, subject), *others in by_rule.values():
            message = f"The budget ran out before the proof could settle {_OPEN_QUESTIONS[rule]}"
            message += f", here and in {plural(len(others), 'other place')}." if others else "."
            state = subject.id if isinstance(subject, Scene) else getattr(subject, "state", None)
            findings.append(Finding("undecided", (subject or self.program.first).place, message, help, state))
        return findings

    def _bounds_advice(self) -> str:
        roomy = [var for var in self.flow.vars if var.kind in ("number", "visits") and var.high - var.low > _ROOMY]
        numbers = [code(var.name) for var in roomy if var.kind == "number"][:8]
        visits = [code(f"visits({var.name})") for var in roomy if var.kind == "visits"][:8]
        advice = [f"Give {series(numbers)} a smaller range, with `min` and `max` under `vars`."] if numbers else []
        return " ".join(advice + [f"Compare {series(visits)} only with plain numbers."] * bool(visits))
