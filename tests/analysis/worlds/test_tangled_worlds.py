"""Means-ends analysis and value sets, which stand in for the diagrams where `every_turn` does too much."""

import json
from pathlib import Path

import storyrunner
from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.reduce import cfg_for_proof
from storyrunner.analysis.cfg.restless import restless, self_contained
from storyrunner.analysis.explicit.distance import Distances
from storyrunner.analysis.explicit.footprints import Tracker
from storyrunner.analysis.explicit.means_ends import MeansEnds
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.explicit.value_sets import ValueSets
from storyrunner.analysis.proof import prover
from storyrunner.analysis.worlds import examiner
from storyrunner.core.expression import TRUE
from storyrunner.story import program_of
from storyrunner.support.graphs import reachable
from tests.analysis.worlds.small_worlds import small_world

MINE = Path(__file__).with_name("flooded_mine.yaml")


def listed(data):
    budget = Budget(60)
    listing = ExplicitSearch(Stepper(cfg_for_proof(program_of(storyrunner.loads(json.dumps(data))), budget)), budget)
    assert listing.grow()
    return listing


def test_the_mine_is_proved_without_diagrams_for_its_moves(monkeypatch):
    monkeypatch.setattr(examiner, "_TRIES", 0)
    monkeypatch.setattr(prover, "_MOST_WORK_FOR_SHORTEST", 0)
    report = storyrunner.check(MINE, budget=300)
    assert report.proof == "complete"
    [trap] = report.findings
    assert (trap.rule, trap.state, trap.witness.steps[-1].lines) == ("trap", "yard", ("burn crate",))


def test_means_ends_analysis_wins_the_mine_with_little_work():
    budget = Budget(60)
    stepper = Stepper(cfg := cfg_for_proof(program_of(storyrunner.load(MINE)), budget))
    tracker, ends = Tracker(stepper, budget), dict.fromkeys(cfg.of_kind(Kind.END), TRUE)
    assert MeansEnds(tracker, Distances(stepper)).attempt(ends, tracker.origin, 100_000, 1, False).stop[0] in ends


def test_means_ends_analysis_passes_the_marks_that_it_claims_and_misses_few():
    found = possible = 0
    for listing in (listed(small_world(seed)) for seed in range(20)):
        cfg = listing.stepper.cfg
        tracker = Tracker(Stepper(cfg), Budget(60))
        planner = MeansEnds(tracker, Distances(tracker.stepper))
        for mark in [mark for mark in cfg.of_kind(Kind.MARK) if not tracker.stepper.passed[mark]][::2]:
            tracker.stepper.passed[mark] = False
            step = planner.attempt({mark: TRUE}, tracker.origin, 20_000, 1, False)
            assert not step or tracker.stepper.passed[mark]
            found, possible = found + bool(step), possible + listing.stepper.passed[mark]
    assert possible * 0.85 < found <= possible


def overlooked(data):
    """The stops that can follow a sampled one, and that its value sets leave out."""
    listing = listed(data)
    stepper, stops = listing.stepper, listing.stops
    choices = {0, restless(stepper.cfg), *(1 << var for var in range(len(stepper.cfg.vars)))}
    for first in range(0, len(stops), 1 + len(stops) // 2):
        onward = list(reachable([first], listing.after.__getitem__))
        for kept in choices:
            sets = ValueSets(stepper, stops[first], int, self_contained(stepper.cfg, kept))
            yield from (stops[number] for number in onward if not sets.holds(stops[number]))


def test_value_sets_hold_all_that_can_follow_whatever_is_kept():
    for seed in range(15):
        assert list(overlooked(small_world(seed))) == [], seed


def test_a_kept_variable_must_be_worked_out_from_no_other(monkeypatch):
    ticking = {"every_turn": [{"set": {"echo": "tide"}}], "vars": {"echo": 0, "tide": {"start": 0, "max": 2}}}
    options = [{"text": "Wait", "add": {"tide": 1}}, {"text": "Sail", "if": "echo == 2", "to": "sea"}]
    data = ticking | {"states": {"quay": {"options": options}, "sea": {"ending": "win"}}}
    assert list(overlooked(data)) == []
    monkeypatch.setitem(globals(), "self_contained", lambda cfg, kept: kept)
    assert list(overlooked(data))
