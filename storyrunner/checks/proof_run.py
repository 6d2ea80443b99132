"""One run of the proof, with its findings and witnesses, held within its time and memory."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.reduce import cfg_for_limits, cfg_for_proof
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.proof.properties import Question
from storyrunner.analysis.proof.prover import SECONDS_TO_PRINT_A_FINDING, Prover
from storyrunner.analysis.proof.space import Trace
from storyrunner.checks.context import Context
from storyrunner.checks.coverage import coverage, rules_to_prove
from storyrunner.checks.mended import is_for_older_saves
from storyrunner.checks.proof_findings import FindingBuilder
from storyrunner.checks.rules import cannot_win, undecided, unreachable
from storyrunner.findings.finding import Finding
from storyrunner.story import Story, program_of
from storyrunner.support.memory import resident
from storyrunner.support.places import Place

# The command may take 2 seconds and a quarter more than its budget. Witnesses get some of that, and printing the rest.
_OVERTIME = 0.9
_SPARE_MEMORY = 0.1
_SECONDS_TO_PRINT_A_MOVE = 3e-6
_BYTES_TO_PRINT_A_MOVE = 200
_LEAST_BYTES = 16 << 20
_NO_WITNESS = " To see the way there, allow more with `--budget` or `--memory`."


def memory_for_proof(megabytes: int) -> tuple[int, int]:
    """The most bytes that the process may hold, and the megabytes of those that are the proof's."""
    # Python and the story count against the memory, but however large they are, the proof gets a little.
    held = resident()
    most = max(megabytes << 20, held + max(megabytes << 17, _LEAST_BYTES))
    return most, max(megabytes - (held >> 20), (megabytes + 3) // 4)


class ProofRun:
    def __init__(
        self, story: Story, context: Context, seconds: float, megabytes: int, progress: Callable[[str], None] | None
    ) -> None:
        self._story, self._context, self._ignores, self._progress = story, context, context.ignores, progress
        self._most_resident, own = memory_for_proof(megabytes)
        self._budget = Budget(seconds, own, progress)
        self._provers: list[Prover] = []
        """The proof of the story, and if it might meet one of the product's limits, a second for those alone."""
        self._findings: list[Finding] = []
        self._unwitnessed: dict[int, tuple[FindingBuilder, Question, Trace]] = {}
        """By position in the findings."""
        self.is_complete = False
        self.coverage = ""

    def run(self, keep: Callable[[Iterable[Finding]], object], spent: float = 0) -> list[Finding]:
        """None of the findings is ignored. Other work has `spent` so many of the seconds."""
        model, ignores, budget = self._context.model, self._ignores, self._budget
        budget.set_aside(spent)
        with suppress(OutOfBudget):
            budget.enforce(self._prove, self._most_resident)
        cause = "time" if budget.left <= 0 else "memory"
        builders = [FindingBuilder(prover, model) for prover in self._provers]
        if builders:
            self._note_answers(builders)
            questions = [question for prover in self._provers for question in prover.open_questions()]
            if len(builders) == 1 and builders[0].cfg.is_near_limits:
                questions += [Question(rule) for rule in ("fault", "endless-loop") if not ignores.covers(rule)]
        else:
            questions = [Question(rule) for rule in rules_to_prove(model) if not ignores.covers(rule)]
        if questions:
            questions = self._settle_by_links(questions)
        self.is_complete = not questions and not model.unconverted
        self.coverage = coverage(model, {question.rule for question in questions}, ignores)
        if self._unwitnessed:
            overtime = Budget(
                budget.left + _OVERTIME - len(self._findings) * SECONDS_TO_PRINT_A_FINDING, 0, self._progress
            )
            with suppress(OutOfBudget):
                overtime.enforce(lambda: keep(self._witnesses(overtime)), self._most_resident * (1 + _SPARE_MEMORY))
        findings = self._findings.copy()
        for position in self._unwitnessed.copy():
            findings[position].help += _NO_WITNESS
        if questions:
            more = f"more than {budget.seconds:g} seconds with `--budget`"
            more += "" if cause == "time" else ", and more memory with `--memory`"
            help = f"{builders[0].advice() if builders else ''} Allow {more}.".lstrip()
            findings += undecided.open_findings(questions, cause, help, model.states[model.start].place, ignores)
        return findings + undecided.unconverted_findings(model, ignores)

    def _prove(self) -> None:
        program = program_of(self._story)
        prover = Prover(program, cfg_for_proof(program, self._budget), self._budget, self._ignores.covers)
        self._provers.append(prover)
        prover.prove(seed=self._follow_walkthroughs)
        if prover.cfg.is_near_limits:
            endless = [trace.last[0] for trace in prover.answers.get(Question("endless-loop"), ()) if trace]
            cfg = cfg_for_limits(program, self._budget, {prover.cfg.nodes[node].origin for node in endless})
            faults = {cfg.nodes[node].origin for node in cfg.of_kind(Kind.FAULT)}
            limits = {(fail.rule, fail.place) for fail in faults if fail.is_limit}

            def is_ignored(rule: str, place: Place | None, state: str | None) -> bool:
                return (rule, place) not in limits or self._ignores.covers(rule, place, state)

            self._provers.append(Prover(program, cfg, self._budget, is_ignored))
            self._provers[-1].prove()

    def _follow_walkthroughs(self, simulator: Simulator) -> None:
        from storyrunner.checks.walkthrough_seeds import follow_walkthroughs

        for path in filter(os.path.isfile, self._context.model.files[:1]):
            follow_walkthroughs(path, program_of(self._story), simulator)

    def _note_answers(self, builders: list[FindingBuilder]) -> None:
        # Aliases and copies of one piece of the story have one cause. The first finding has the shortest way.
        distinct: dict[tuple[str, int, str, str], tuple[Finding, FindingBuilder, Question, Trace | None]] = {}
        for builder in builders:
            for question, answer in builder.prover.answers.items():
                for trace in answer:
                    found = builder.finding(question, trace)
                    key = (found.file, found.place.start, found.rule, found.message)
                    if found.rule == question.rule or not self._ignores.hides(found):
                        distinct.setdefault(key, (found, builder, question, trace))
        is_spared = is_for_older_saves(self._context.model, (found for found, *_ in distinct.values()))
        for key in sorted(distinct, key=lambda key: key[:2]):
            found, builder, question, trace = distinct[key]
            if is_spared(found):
                continue
            if trace and not trace.too_long:
                self._unwitnessed[len(self._findings)] = builder, question, trace
            self._findings.append(found)

    def _settle_by_links(self, questions: list[Question]) -> list[Question]:
        """Add what the links show for certain, where the proof did not get so far. Gives the questions still open."""
        known = {(finding.rule, finding.place) for finding in self._findings}
        settled, linked = set(), list[Finding]()
        with suppress(OutOfBudget):
            overtime = Budget(self._budget.left + _OVERTIME / 2, 0)
            overtime.enforce(lambda: linked.extend(self._context.run((unreachable.RULE, cannot_win.RULE))))
        for finding in linked:
            settled.add((finding.rule, finding.place if finding.rule == "unreachable" else None))
            if (finding.rule, finding.place) not in known and not self._ignores.hides(finding):
                self._findings.append(finding)
        return [question for question in questions if (question.rule, question.place) not in settled]

    def _witnesses(self, budget: Budget) -> Iterator[Finding]:
        """Puts each witnessed finding in place of its bare one, for as long as there will be room to print it."""
        moves, total = 0, len(self._unwitnessed)
        for number, (position, (builder, question, trace)) in enumerate(list(self._unwitnessed.items())):
            budget.spend(f"writing down the ways: {number:,} of {total:,}")
            is_full = moves * _BYTES_TO_PRINT_A_MOVE > self._most_resident * _SPARE_MEMORY
            if is_full or budget.left < moves * _SECONDS_TO_PRINT_A_MOVE:
                return
            trace = builder.prover.tidied(question, trace, budget.share(1 / (1 + (total - number) / 2)))
            finding = self._findings[position] = builder.witnessed(question, trace)
            del self._unwitnessed[position]
            moves += len(finding.witness.steps) if finding.witness else 0
            yield finding
