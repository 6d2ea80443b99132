"""Checking a story together with what it does to the saves of an older version."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.checks.check import Report, check_draft
from storyrunner.checks.ignoring import Ignores
from storyrunner.checks.proof_findings import FindingBuilder
from storyrunner.checks.proof_run import memory_for_proof
from storyrunner.checks.rules import undecided
from storyrunner.findings.finding import Finding, OpenQuestion, in_reading_order
from storyrunner.model.story import Model
from storyrunner.story import Draft, model_of, program_of
from storyrunner.support.memory import collector_paused
from storyrunner.support.words import series
from storyrunner.updates.older import Older
from storyrunner.updates.proof import LOST, STRANDED, UpdateProof

_TROUBLES = {"dead-end", "trap", "fault", "endless-loop", "huge-number"}
_QUESTIONS = {LOST: "still loads", STRANDED: "is no worse off"}


def check_update(
    path: str,
    draft: Draft,
    older: Older,
    seconds: float,
    megabytes: int,
    progress: Callable[[str], None] | None = None,
    keep: Callable[[Iterable[Finding]], object] = lambda findings: deque(findings, 0),
) -> Report:
    """As `check_draft`, within the same time and memory."""
    if draft.model is None or draft.has_errors or older.program is None:
        report = check_draft(path, draft, False, seconds, megabytes, progress, keep)
        if report.proof != "skipped":
            report.coverage += f" It is new since {older.name}, which therefore has no saves of it."
        return report
    story, ignores = draft.story(), Ignores(draft.model)
    most_resident, own = memory_for_proof(megabytes)
    budget = Budget(seconds, own, progress)
    with collector_paused():
        proof = UpdateProof(older.program, program_of(story), model_of(story), ignores, budget)
        with suppress(OutOfBudget):
            budget.enforce(proof.compare, most_resident)
        # The story's own proof comes between, since it spares the search from asking what new games meet.
        share = budget.left / 2 if proof.open_rules else budget.left
        report = check_draft(path, draft, False, seconds, megabytes, progress, keep, seconds - share)
        with suppress(OutOfBudget):
            budget.enforce(partial(proof.look, _is_sound(report, draft.model)), most_resident)
        findings = proof.findings.copy()
        keep(findings)
        unsettled = sorted(proof.open_rules | {rule for rule in proof.doubts if not ignores.covers(rule)})
        coverage = _coverage(older.name, findings, unsettled, draft.model, ignores)
        if unsettled and not ignores.covers(undecided.RULE.id):
            findings.append(_undecided(proof, unsettled, older.name, draft.model, seconds, budget))
    report.findings = in_reading_order([*report.findings, *findings])
    report.proof = "incomplete" if unsettled else report.proof
    report.coverage += f" {coverage}"
    return report


def _is_sound(report: Report, model: Model) -> bool:
    is_ignored = any(not _TROUBLES.isdisjoint(silence.rules) for silence in model.silences)
    return report.proof == "complete" and not is_ignored and _TROUBLES.isdisjoint(f.rule for f in report.findings)


def _coverage(old: str, findings: list[Finding], unsettled: list[str], model: Model, ignores: Ignores) -> str:
    if unsettled:
        return f"It is not settled whether every save from {old} {_asked(unsettled)}."
    if findings:
        return f"Some saves from {old} are lost or stranded."
    proved = [rule for rule in _QUESTIONS if not ignores.covers(rule)]
    if not proved:
        return f"`ignore` leaves out the saves from {old}."
    is_partly = any(not silence.rules.isdisjoint(_QUESTIONS) for silence in model.silences)
    return f"Every save from {old} {_asked(proved)}{', but for what `ignore` leaves out' * is_partly}."


def _asked(rules: list[str]) -> str:
    return series([_QUESTIONS[rule] for rule in rules])


def _undecided(proof: UpdateProof, rules: list[str], old: str, model: Model, seconds: float, budget: Budget) -> Finding:
    place, whether = model.states[model.start].place, f"whether every save from {old} {_asked(rules)}"
    if proof.open_rules:
        is_late = budget.left <= 0
        message = f"The {'time' if is_late else 'memory'} ran out before the proof could settle {whether}."
        advice = FindingBuilder(proof.search, model).advice() if proof.search else ""
        more = "" if is_late else ", and more memory with `--memory`"
        help = f"{advice} Allow more than {seconds:g} seconds with `--budget`{more}.".lstrip()
    else:
        message = f"The proof cannot settle {whether}: {series([*dict.fromkeys(proof.doubts.values())])}."
        help = "Set such a text under `mends`, or give such numbers a `min` and a `max`."
    listed = tuple(OpenQuestion(rule, place.source.name, place.line, place.column, None) for rule in rules)
    return Finding(undecided.RULE.id, place, message, f"{help} {undecided.ACCEPT}", questions=listed)
