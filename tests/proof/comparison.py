"""Holding the checker against the naive enumerator, with each method of proof forced in turn."""

import json
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

from storyrunner.checker.check import check_draft
from storyrunner.rules.definitions import PLAY_RULES
from storyrunner.rules.finding import Log
from storyrunner.source.decode import text_source
from storyrunner.source.nodes import Mapping
from storyrunner.source.reader import Reader
from storyrunner.story import read_draft
from tests.oracle.generate import generate
from tests.oracle.judge import judge

PROVER = "storyrunner.analysis.proof.prover"
NO_LISTING = {f"{PROVER}.FIRST_LISTING": -(10**9), f"{PROVER}.SHORTEST_UP_TO": -1, f"{PROVER}.SEARCH_TURN": 10**9}
NO_WALKS = {"storyrunner.analysis.proof.walks.Walker.wander": lambda walker: None}
# Replaying an endless loop to play's real limit takes a second or two.
SHORT_LOOPS = {"storyrunner.engine.runner.MAX_WITHOUT_WAITING": 2_000}
METHODS = {
    "listing": {},
    "diagrams": NO_LISTING,
    "diagrams alone, guessing every range": NO_LISTING | NO_WALKS | {"storyrunner.analysis.proof.guesses.WIDE": 0},
    "diagrams, leaping at once": NO_LISTING
    | NO_WALKS
    | {"storyrunner.analysis.proof.encoding.MIRRORED": 1, "storyrunner.analysis.proof.symbolic.FIRST_LEAP": 0},
    "remembered places as variables": {"storyrunner.analysis.flow.unfold.SPARE_COPIES": -(10**9)},
    "diagrams, remembered places as variables": NO_LISTING
    | NO_WALKS
    | {"storyrunner.analysis.flow.unfold.SPARE_COPIES": -(10**9)},
}
UNFINISHED = "the proof is incomplete"
WITNESSED = ("fault", "endless-loop", "trap", "unwinnable")


def methods_for(seed):
    """The one that a small story gets, and two of the others in turn."""
    usual, *others = METHODS
    return usual, others[seed % len(others)], others[(seed + 2) % len(others)]


@cache
def judged(seed, limit):
    data = generate(seed)
    return data, judge(data, limit)


def differences(data, verdict, method="listing", seconds=120):
    """What the checker gets wrong about a story: nothing, we hope."""
    text = json.dumps(data, indent=1)
    with ExitStack() as stack:
        for name, value in (SHORT_LOOPS | METHODS[method]).items():
            stack.enter_context(patch(name, value))
        report = check_draft("story.json", read_draft("story.json", text), seconds=seconds)
    if report.proof != "complete":
        return [UNFINISHED] if report.proof == "incomplete" else [*map(str, report.findings)]
    found = {rule: [finding for finding in report.findings if finding.rule == rule] for rule in PLAY_RULES}
    root = Reader(Log()).read(text_source("story.json", text))
    wrong = []

    def expect(what, got, wanted):
        if got != wanted:
            wrong.append(f"{what}: the checker says {got}, the enumerator {wanted}")

    def expect_way(what, findings, fewest):
        if not all(finding.witness for finding in findings):
            wrong.append(f"{what}: no witness")
        elif findings and fewest is not None:
            moves = min(len(finding.witness.steps) for finding in findings)
            is_shortest = PROVER + ".SHORTEST_UP_TO" not in METHODS[method]
            expect(f"{what}, moves", moves if is_shortest else min(moves, fewest), fewest)

    expect("rules", {rule for rule in found if found[rule]}, verdict.rules)
    expect("unreachable", {finding.state for finding in found["unreachable"]}, verdict.unreachable)
    expect("dead ends", sorted(finding.state for finding in found["dead-end"]), sorted(verdict.dead_ends))
    for finding in found["dead-end"]:
        expect_way("dead end", [finding], verdict.dead_ends.get(finding.state))
    for rule in WITNESSED:
        expect_way(rule, found[rule], getattr(verdict, rule.replace("-", "_")))
    for rule, paths in (("never-offered", verdict.never_offered), ("never-fires", verdict.never_fires)):
        expect(rule, sorted(finding.line for finding in found[rule]), sorted(_line(root, path) for path in paths))
    promises = data.get("promises", [])
    broken = {
        _line(root, ("promises", *([index] if isinstance(promises, list) else []))) + 1: moves
        for index, moves in verdict.broken_promises.items()
    }
    expect("promises", {finding.line for finding in found["broken-promise"]}, set(broken))
    for finding in found["broken-promise"]:
        if broken.get(finding.line) is not None:
            expect_way("promise", [finding], broken[finding.line])
    return wrong


def _line(node, path):
    for step in path:
        node = node.entries[step][1] if isinstance(node, Mapping) else node.items[step]
    return node.line
