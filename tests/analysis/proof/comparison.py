"""Holding the checker against the naive enumerator, with each method of proof forced in turn."""

import json
import random
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from unittest.mock import patch

from storyrunner.checks.check import check_draft
from storyrunner.findings.finding import Log
from storyrunner.findings.rule import all_rules
from storyrunner.story import read_draft
from storyrunner.syntax.decoding import text_source
from storyrunner.syntax.yaml.nodes import Mapping
from storyrunner.syntax.yaml.reader import Reader
from tests.oracle.generate import generate
from tests.oracle.judge import judge

PLAY_RULES = {id for id, rule in all_rules().items() if rule.about == "play"}
PROVER = "storyrunner.analysis.proof.prover"
NO_LISTING = {f"{PROVER}.FIRST_EXPLICIT_WORK": -(10**9), f"{PROVER}.SHORTEST_UP_TO": -1, f"{PROVER}.FIRST_SLICE": 10**9}
NO_WALKS = {"storyrunner.analysis.explicit.simulation.Simulator.explore": lambda *_: None}
# Replaying an endless loop to play's real limit takes a second or two.
SHORT_LOOPS = {"storyrunner.runtime.interpreter.MAX_WITHOUT_WAITING": 2_000}
BY_DIGITS = {"storyrunner.analysis.cfg.answers.MOST_AT_ONCE": 1, "storyrunner.analysis.cfg.answers.BASE": 2}
METHODS = {
    "listing": {},
    "diagrams": NO_LISTING | BY_DIGITS,
    "diagrams alone, guessing every range": NO_LISTING
    | BY_DIGITS
    | NO_WALKS
    | {"storyrunner.analysis.symbolic.invariant_inference.WIDE": 0},
    "diagrams, leaping at once": NO_LISTING
    | NO_WALKS
    | {
        "storyrunner.analysis.symbolic.encoding.MIRRORED": 1,
        "storyrunner.analysis.symbolic.regions.FIRST_ACCELERATION": 0,
    },
    "diagrams, on a few variables first": NO_LISTING
    | NO_WALKS
    | {
        "storyrunner.analysis.symbolic.backward_search.SymbolicSpace.abstracts": True,
        "storyrunner.analysis.cfg.cones.WIDEST": 1,
    },
    "diagrams, in thin slices": NO_LISTING
    | NO_WALKS
    | {f"{PROVER}.FIRST_SLICE": 1, f"{PROVER}._SLICE_FOR_A_LINK": 0, f"{PROVER}.Prover._list": lambda *_: False},
    "remembered places as variables": BY_DIGITS | {"storyrunner.analysis.cfg.inlining.SPARE_COPIES": -(10**9)},
    "diagrams, remembered places as variables": NO_LISTING
    | NO_WALKS
    | {"storyrunner.analysis.cfg.inlining.SPARE_COPIES": -(10**9)},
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


def checked(text, method, seconds=120):
    with ExitStack() as stack:
        for name, value in (SHORT_LOOPS | METHODS[method]).items():
            stack.enter_context(patch(name, value))
        return check_draft("story.json", read_draft("story.json", text), seconds=seconds)


def differences(data, verdict, method="listing", seconds=120):
    """What the checker gets wrong about a story: nothing, we hope."""
    text = json.dumps(data, indent=1)
    report = checked(text, method, seconds)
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

    if not verdict.is_clear:
        moves = min((len(finding.witness.steps) for finding in found["unwinnable"] if finding.witness), default=None)
        if found["unwinnable"] and verdict.perhaps_unwinnable is not None:
            fewest = max(moves or 0, verdict.perhaps_unwinnable)
            verdict = replace(
                verdict, unwinnable=fewest if verdict.unwinnable is None else min(fewest, verdict.unwinnable)
            )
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


def differences_when_ignoring(data, verdict, seed, method="listing", seconds=120):
    """Like `differences`, with `ignore`s on some of the places where the enumerator has findings."""
    rng, data = random.Random(seed), json.loads(json.dumps(data))
    rooms = {state for path, state in verdict.losing_moves if path is None}
    paths = {path for path, _ in verdict.losing_moves if path}
    # What the checker must report, and the part of the data that each finding points into.
    wanted = {
        "trap": {state: ("states", state) for state in verdict.first_trapped},
        "unwinnable": {state: ("states", state) for state in rooms} | {path: path for path in paths},
        "dead-end": {state: ("states", state) for state in verdict.dead_ends},
        "unreachable": {state: ("states", state) for state in verdict.unreachable},
        "never-offered": {path: path for path in verdict.never_offered},
        "never-fires": {path: path for path in verdict.never_fires},
    }
    for rule, parts in wanted.items():
        keys = sorted(parts, key=str)
        # Often all but one, so that no other finding can stand in for it.
        chosen = rng.sample(keys, rng.choice((len(keys) - 1, (len(keys) + 1) // 2))) if keys else []
        ignored = [parts[key] for key in chosen if _add_ignore(data, parts[key], rule)]
        wanted[rule] = {key for key in keys if not any(parts[key][: len(part)] == part for part in ignored)}
    text = json.dumps(data, indent=1)
    report = checked(text, method, seconds)
    if report.proof != "complete":
        return [UNFINISHED] if report.proof == "incomplete" else [*map(str, report.findings)]
    root, wrong = Reader(Log()).read(text_source("story.json", text)), []
    fewest = {
        "trap": [verdict.first_trapped[state] for state in wanted["trap"]],
        "unwinnable": [
            n for (path, state), n in verdict.losing_moves.items() if (path or state) in wanted["unwinnable"]
        ],
    }
    for rule, keys in wanted.items():
        if rule == "unwinnable" and not verdict.is_clear:
            continue
        found = [finding for finding in report.findings if finding.rule == rule]
        got = {finding.line for finding in found}
        lines = {_line(root, key if isinstance(key, tuple) else ("states", key)) for key in keys}
        # One trap or losing move may stand for others.
        if not (got <= lines and bool(got) == bool(lines) if rule in fewest else got == lines):
            wrong.append(f"ignoring {rule}: the checker has lines {sorted(got)}, the enumerator {sorted(lines)}")
        elif found and rule in fewest:
            moves = [len(finding.witness.steps) for finding in found if finding.witness]
            if len(moves) < len(found) or (method == "listing" and min(moves) != min(fewest[rule])):
                wrong.append(f"ignoring {rule}: the checker takes {moves} moves, the enumerator {min(fewest[rule])}")
    reported = {finding.rule for finding in report.findings} & PLAY_RULES
    if others := (reported ^ verdict.rules) - wanted.keys():
        wrong.append(f"ignoring: the checker and the enumerator differ on {others}")
    return wrong


def _add_ignore(data, path, rule):
    """Says whether the part is written in a form that can take one."""
    for step in path:
        data = data.get(step) if isinstance(data, dict) else data[step]
    if isinstance(data, dict):
        before = data.get("ignore") or []
        data["ignore"] = [rule, *([before] if isinstance(before, str) else before)]
    return isinstance(data, dict)


def _line(node, path):
    for step in path:
        node = node.entries[step][1] if isinstance(node, Mapping) else node.items[step]
    return node.line
