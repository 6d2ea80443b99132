"""Checking one story."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, Literal

from storyrunner.checks.context import Context
from storyrunner.findings.finding import Finding, in_reading_order
from storyrunner.findings.rule import all_rules
from storyrunner.project.translations import translations_of
from storyrunner.story import Draft, Story, draft_of, read_draft
from storyrunner.support.memory import collector_paused, resident

if TYPE_CHECKING:
    from storyrunner.translation.progress import Progress

DEFAULT_SECONDS = 60.0
DEFAULT_MEGABYTES = 2048

_DOES_NOT_LOAD = "The proof was skipped: it needs a story that loads."
_QUICK = "The proof was skipped (--quick): only the text and the links were checked."


@dataclass
class Report:
    """What `check` found. `proof` is `complete` only if every question was settled."""

    path: str
    proof: Literal["complete", "incomplete", "skipped"]
    findings: list[Finding]
    coverage: str = ""
    """One sentence on what is proved and what is not."""
    translations: "Sequence[Progress]" = ()

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        translations = {"translations": [each._asdict() for each in self.translations]} if self.translations else {}
        return {"path": self.path, "proof": self.proof, "findings": findings, **translations}


def check(story: str | os.PathLike[str] | Story, *, quick: bool = False, budget: float = DEFAULT_SECONDS) -> Report:
    """Check a story or its file, and unless `quick`, prove it within `budget` seconds. Raises only OSError."""
    # The memory that the calling program holds is not the proof's.
    megabytes = DEFAULT_MEGABYTES + (resident() >> 20)
    if isinstance(story, Story):
        draft = draft_of(story)
        return check_draft(draft.model.files[0] if draft.model else "", draft, quick, budget, megabytes)
    return check_draft(os.fspath(story), read_draft(story), quick, budget, megabytes)


def check_draft(
    path: str,
    draft: Draft,
    quick: bool = False,
    seconds: float = DEFAULT_SECONDS,
    megabytes: int = DEFAULT_MEGABYTES,
    progress: Callable[[str], None] | None = None,
    keep: Callable[[Iterable[Finding]], object] = lambda findings: deque(findings, 0),
    spent: float = 0,
) -> Report:
    """`keep` is given the findings as they get their witnesses, so that writing those out counts against the budget."""
    model = draft.model
    if model is None:
        return Report(path, "skipped", draft.findings, _DOES_NOT_LOAD)
    with collector_paused():
        context, rules = Context(model, draft.findings), all_rules().values()
        found = draft.findings + context.run(rule for rule in rules if not rule.proof)
        if quick or draft.has_errors:
            # The gravest last: at one place, it follows from the others.
            found += context.run(rule for rule in reversed(rules) if rule.proof)
            report = Report(path, "skipped", [], _DOES_NOT_LOAD if draft.has_errors else _QUICK)
        else:
            from storyrunner.checks.proof_run import ProofRun

            proof = ProofRun(draft.story(), context, seconds, megabytes, progress)
            proved = proof.run(keep, spent)
            report = Report(path, "complete" if proof.is_complete else "incomplete", proved, proof.coverage)
        if not draft.has_errors and (files := translations_of(model)):
            from storyrunner.checks.translations import check_translations

            in_translations, report.translations = check_translations(model, files)
            found += in_translations
    report.findings = in_reading_order([*filterfalse(context.ignores.hides, found), *report.findings])
    return report
