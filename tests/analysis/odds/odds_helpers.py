"""Ways to put one story through each of the solvers."""

import json
import math
from contextlib import contextmanager
from unittest.mock import patch

import storyrunner
from storyrunner.analysis.odds import decision_process, listing, markov_chain, method, solver
from tests.oracle import generate
from tests.oracle import odds as oracle

METHODS = ["fractions", "listed", "sweeps", "factors"]


def _no_fractions(*arguments):
    raise solver.OutOfBudget


@contextmanager
def solved_by(name, or_fractions=True):
    """Small stories are solved in fractions, so the methods for large ones have to be forced on them."""
    patches = []
    if name != "fractions":
        patches.append(patch.object(solver, "_MOST_LINKS_IN_FRACTIONS", -1))
    if name in ("sweeps", "factors"):
        patches.append(patch.object(solver, "list_situations", _narrow_never))
    if name == "factors":
        patches += [
            patch.object(markov_chain, "_MOST_LAPS", 0),
            patch.object(decision_process, "_SWEEPS_BEFORE_POLICIES", 1),
        ]
    if not or_fractions:
        patches.append(patch.object(solver.Solver, "_fractions", _no_fractions))
    for each in patches:
        each.start()
    try:
        yield
    finally:
        for each in reversed(patches):
            each.stop()


def _narrow_never(*arguments, only_narrow=False, **options):
    if only_narrow:
        raise listing.TooWide
    return listing.list_situations(*arguments, **options)


def sampled(loaded, budget=60):
    with patch.object(method, "Solver", side_effect=solver.OutOfBudget), patch.object(method, "_RUNS", 10_000):
        found = storyrunner.odds(loaded, budget=budget)
    assert found.method == "sampled"
    return found


def generated(seed, limit=1500):
    """A generated story and the oracle's figures for it, which are None if it is too large."""
    data = generate.generate(seed)
    return storyrunner.loads(json.dumps(data)), oracle.odds(data, limit, states=True)


def close(found, expected):
    return math.isclose(found, expected, rel_tol=1e-11, abs_tol=1e-9)


def assert_agrees(found, expected):
    assert found.method == "exact"
    assert found.endings.keys() == expected["endings"].keys()
    pairs = [(found.win, expected["win"]), *((found.endings[id], e) for id, e in expected["endings"].items())]
    for chance, figures in pairs:
        assert close(chance.random, figures["random"]), (chance, figures)
        assert close(chance.best, figures["best"]), (chance, figures)
    assert close(found.unfinished, expected["unfinished"])
    assert (found.moves is None) == (expected["moves"] is None)
    assert found.moves is None or close(found.moves, expected["moves"])
    for id, chance in expected.get("states", {}).items():
        assert found.tuning_method == "solved"
        assert abs(found.states[id] - chance) < 1e-7, id
