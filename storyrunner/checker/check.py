"""Checking one story."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from storyrunner.checker.links import link_findings
from storyrunner.checker.tidiness import tidiness_findings
from storyrunner.model.story import Model
from storyrunner.rules.definitions import PLAY_RULES
from storyrunner.rules.finding import Finding, in_reading_order
from storyrunner.story import Draft, Story, draft_of, program_of, read_draft
from storyrunner.support.memory import collector_paused

DEFAULT_SECONDS = 60.0
DEFAULT_MEGABYTES = 2048


@dataclass
class Report:
    """What `check` found. `proof` is `complete` only if every question was settled."""

    path: str
    proof: Literal["complete", "incomplete", "skipped"]
    findings: list[Finding]

    def to_json(self) -> dict[str, Any]:
        return {"path": self.path, "proof": self.proof, "findings": [finding.to_json() for finding in self.findings]}


def check(story: str | os.PathLike[str] | Story, *, quick: bool = False, budget: float = DEFAULT_SECONDS) -> Report:
    """Check a story or its file, and unless `quick`, prove it within `budget` seconds. Raises only OSError."""
    if isinstance(story, Story):
        draft = draft_of(story)
        return check_draft(draft.model.files[0] if draft.model else "", draft, quick, budget)
    return check_draft(os.fspath(story), read_draft(story), quick, budget)


def check_draft(
    path: str,
    draft: Draft,
    quick: bool = False,
    seconds: float = DEFAULT_SECONDS,
    megabytes: int = DEFAULT_MEGABYTES,
    progress: Callable[[str], None] | None = None,
) -> Report:
    model = draft.model
    if model is None:
        return Report(path, "skipped", draft.findings)
    report = Report(path, "skipped", [])
    with collector_paused():
        found = draft.findings + tidiness_findings(model, draft.findings)
        if quick or draft.has_errors:
            found += link_findings(model, draft.findings)
        else:
            from storyrunner.analysis.budget import Budget
            from storyrunner.checker.proof import proof_findings

            proved = proof_findings(program_of(draft.story()), Budget(seconds, megabytes, progress))
            report.proof = "incomplete" if any(finding.rule == "undecided" for finding in proved) else "complete"
            if report.proof == "incomplete":
                proved += _not_yet_in(proved, link_findings(model, []))
            found += proved
    report.findings = in_reading_order(finding for finding in found if not _is_ignored(finding, model))
    return report


def _not_yet_in(proved: list[Finding], linked: list[Finding]) -> list[Finding]:
    """What the links show for certain, where the proof did not get so far."""
    known = {(finding.rule, finding.place) for finding in proved}
    certain = [finding for finding in linked if finding.rule in ("unreachable", "cannot-win")]
    return [finding for finding in certain if (finding.rule, finding.place) not in known]


def _is_ignored(finding: Finding, model: Model) -> bool:
    """A story that cannot be read cannot be played, so those errors are never ignored."""
    if finding.severity == "error" and finding.rule not in PLAY_RULES:
        return False
    return any(silence.covers(finding) for silence in model.silences)
