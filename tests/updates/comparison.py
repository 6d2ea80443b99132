"""Holding the proof of an update against the naive enumerator."""

import json
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.checks.ignoring import Ignores
from storyrunner.story import model_of, program_of, read_draft
from storyrunner.updates.proof import LOST, STRANDED, UpdateProof
from tests.analysis.proof.comparison import METHODS as PROOF_METHODS
from tests.analysis.proof.comparison import NO_LISTING, SHORT_LOOPS
from tests.analysis.worlds import small_worlds
from tests.oracle.generate import generate
from tests.oracle.invent_edits import edited_pair
from tests.oracle.updates import judge_update

NO_COMPARING = {"storyrunner.updates.simulation.Simulation.holds": lambda *_: False}
METHODS = PROOF_METHODS | {
    "listing, without comparing the steps": NO_COMPARING,
    "diagrams, without comparing the steps": NO_COMPARING | PROOF_METHODS["diagrams"],
}
OF_WORLDS = small_worlds.METHODS | {
    "worlds, without comparing the steps": NO_COMPARING | small_worlds.FORCED,
    "worlds, with walks to sample saves from": NO_COMPARING | NO_LISTING | small_worlds.EVERY_THING,
}
UNFINISHED = "the proof is incomplete"
WORLDS_FROM = 2_000_000
"""From this seed on, the stories are small worlds."""


def methods_for(seed):
    usual, *others = METHODS
    others = list(OF_WORLDS) if seed >= WORLDS_FROM else others
    return usual, others[seed % len(others)]


@cache
def judged(seed, limit=300):
    """The two stories and the enumerator's verdict, or None if one does not load or is too large."""
    old, new, _ = edited_pair(seed, small_worlds.small_world if seed >= WORLDS_FROM else generate)
    drafts = [read_draft("story.json", json.dumps(data, indent=1)) for data in (old, new)]
    if any(draft.has_errors for draft in drafts) or not (verdict := judge_update(old, new, limit)):
        return None
    return drafts[0].story(), drafts[1].story(), verdict


def proved(old, new, seconds=60):
    proof = UpdateProof(program_of(old), program_of(new), model_of(new), Ignores(model_of(new)), Budget(seconds))
    proof.compare()
    proof.look()
    return proof


def differences(old, new, verdict, method="listing", seconds=60):
    with ExitStack() as stack:
        for name, value in (SHORT_LOOPS | (METHODS | OF_WORLDS)[method]).items():
            stack.enter_context(patch(name, value))
        try:
            proof = proved(old, new, seconds)
        except OutOfBudget:
            return [UNFINISHED]
    if proof.doubts:
        is_documented = all("compares it" in reason or "too long" in reason for reason in proof.doubts.values())
        return [UNFINISHED] if is_documented else [f"undecided: {proof.doubts}"]
    lost, stranded = ([finding for finding in proof.findings if finding.rule == rule] for rule in (LOST, STRANDED))
    is_stranded = verdict.hopeless or bool(verdict.troubles)
    stuck = {finding.state for finding in stranded if "be stuck in" in finding.message}
    checks = {
        "a save is refused": any(finding.witness.save.is_refused for finding in lost) == verdict.refused,
        "a value is lost": not lost or verdict.refused or verdict.drops_a_value,
        "a save is stranded": bool(stranded) == is_stranded or (bool(stranded) and verdict.may_fault),
        "dead ends": stuck == {trouble[1] for trouble in verdict.troubles if trouble[0] == "dead-end"},
    }
    said = [finding.message for finding in proof.findings]
    return [
        f"{what}: the checker says {said}, the enumerator {verdict}" for what, agrees in checks.items() if not agrees
    ]
