"""The abstraction of worlds, forced on stories that are small enough to list."""

import json
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

import pytest

import storyrunner
from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.reduce import cfg_for_proof
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.explicit.value_sets import ValueSets
from storyrunner.analysis.proof.explicit_space import ExplicitSpace
from storyrunner.analysis.proof.going_on import GoingOn
from storyrunner.analysis.proof.prover import Prover
from storyrunner.analysis.worlds.abstraction import Mentions
from storyrunner.analysis.worlds.encoding import VAGUE, WorldEncoding
from storyrunner.analysis.worlds.examiner import WorldExaminer
from storyrunner.analysis.worlds.may import MayModel
from storyrunner.analysis.worlds.must import MustModel
from storyrunner.analysis.worlds.relations import Relations
from storyrunner.analysis.worlds.sampled_losses import SampledLosses
from storyrunner.analysis.worlds.space import WorldSpace
from storyrunner.analysis.worlds.witness import holds
from storyrunner.story import program_of
from tests.analysis.proof import comparison
from tests.analysis.worlds.small_worlds import METHODS, TANGLED, small_world
from tests.oracle.generate import profile
from tests.oracle.judge import judge


@pytest.fixture(autouse=True)
def methods():
    with patch.dict(comparison.METHODS, METHODS | TANGLED):
        yield


@cache
def judged(seed):
    return small_world(seed), judge(small_world(seed), 1_000)


def _cases(seeds):
    """Each in one of the methods, by turns."""
    cases = ((seed, *judged(seed), list(METHODS)[seed % len(METHODS)]) for seed in seeds)
    return (case for case in cases if case[2])


def test_small_worlds_get_the_enumerators_findings(monkeypatch):
    ask, settled = Prover._ask, []

    def noting(prover, examiner, question):
        ask(prover, examiner, question)
        if isinstance(examiner, WorldExaminer):
            settled.append((question.rule, bool(prover.answers.get(question))))
        else:
            # Only whether a lost game goes on can be left to the other methods.
            assert question.rule == "unwinnable"

    monkeypatch.setattr(Prover, "_ask", noting)
    for seed, data, verdict, method in _cases(range(30)):
        assert comparison.differences(data, verdict, method) == [], seed
        assert comparison.differences_when_ignoring(data, verdict, seed, method) == [], seed
    rules = ("trap", "unwinnable", "dead-end", "cannot-win", "broken-promise", "never-offered", "unreachable")
    assert {(rule, is_found) for rule in rules for is_found in (False, True)} <= set(settled)


def test_value_sets_get_the_enumerators_findings(monkeypatch):
    found = set()
    for name in ("lost_game", "trap"):
        _spoil(SampledLosses, name, lambda sound, *given: (way := sound(*given)) and (found.add(sound) or way))(
            monkeypatch
        )
    cases = list(_cases(range(70)))
    for seed, data, verdict, _ in cases[:15] + [case for case in cases[15:] if case[2].unwinnable]:
        assert comparison.differences(data, verdict, *TANGLED) == [], seed
    assert len(found) == 2


def test_worlds_that_use_every_key_get_the_enumerators_findings():
    seeds = [seed for seed in range(60) if "world" in profile(seed) or "adventure" in profile(seed)]
    cases = [(seed, *comparison.judged(seed, 200)) for seed in seeds]
    assert sum(bool(verdict) for _, _, verdict in cases) >= 8
    for seed, data, verdict in cases:
        assert not verdict or comparison.differences(data, verdict, list(METHODS)[seed % 2]) == [], seed


def test_the_way_to_a_lost_game_keeps_the_detour_that_makes_it_go_on():
    ledge = {"events": [{"chance": 25, "set": "sealed"}], "exits": {"down": "ditch"}}
    ledge["exits"] |= {"north": {"to": "home", "if": "not sealed"}, "up": {"to": "cave", "if": "has(rope)"}}
    states = {"yard": {"exits": {"up": "ledge", "in": "shed"}}, "shed": {"items": ["rope"], "exits": {"up": "ledge"}}}
    states |= {"ledge": ledge, "cave": {"exits": {"down": "ledge"}}, "home": {"ending": "win"}}
    data = {"flags": ["sealed"], "items": {"rope": {}}, "states": states | {"ditch": {"ending": "lose"}}}
    report = comparison.checked(json.dumps(data), "worlds")
    [witness] = [finding.witness for finding in report.findings if finding.rule == "unwinnable"]
    assert [step.state for step in witness.steps] == ["shed", "shed", "ledge"]


@pytest.mark.parametrize("seed", [162, 309])
def test_a_finding_is_where_the_game_is_first_lost_though_a_later_place_is_easier_to_prove(seed):
    assert comparison.differences_when_ignoring(small_world(seed), judge(small_world(seed)), seed, "worlds") == []


def misjudged(data, method):
    """The situations that a set has wrong, with any one thing in focus or none. A later focus could hide these."""
    budget = Budget(60)
    simulator = Simulator(Stepper(cfg_for_proof(program_of(storyrunner.loads(json.dumps(data))), budget)), budget)
    with ExitStack() as stack:
        for name, value in METHODS[method].items():
            stack.enter_context(patch(name, value))
        space = WorldSpace(simulator, Mentions(simulator.stepper.cfg), 1 << 20, lambda work: None, {})
    listing = ExplicitSearch(space.stepper, budget)
    assert listing.grow()
    listed, encoding = ExplicitSpace(listing), space.encoding
    wins = [node for node in space.cfg.of_kind(Kind.END) if space.cfg.nodes[node].origin.state.ending == "win"]
    can_win, region = listed.reaching(listed.at(wins)), space.reaching(space.at(wins))
    wrong = []
    for focus in (VAGUE, *(frozenset([var]) for var in encoding.named)):
        sure, possible, reached = region(focus, True), region(focus, False), space.may.invariant(focus)
        for number, stop in enumerate(listing.stops):
            if stop[0] in encoding.stops:
                is_right = holds(encoding, sure, stop) <= (number in can_win) <= holds(encoding, possible, stop)
                wrong += [stop] * (not is_right or not holds(encoding, reached, stop))
    return wrong


def test_the_truth_lies_between_what_is_sure_and_what_may_be():
    for seed, data, _, method in _cases(range(30)):
        assert misjudged(data, method) == [], seed


def _spoil(owner, name, faulty):
    """`faulty` gets the sound method, then its arguments."""

    def plant(monkeypatch):
        sound = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: faulty(sound, *arguments))

    return plant


def _one_place(sound, may, var, focus):
    return sound(may, var, focus).pick_cube_dd()


def _stopped_clock(sound, may, move, vague):
    ticking = vague & may.clocks & move.written
    return sound(may, move, vague) & (may._spans(min(ticking), 1)[-1] if ticking else may.encoding.true)


PLANTED = {
    "a move that works for some place is taken to work for all": _spoil(
        MustModel, "backward", lambda sound, must, focus: must._may.backward(focus)
    ),
    "a thing is fetched from only one of its places": _spoil(MayModel, "_whereabouts", _one_place),
    "a thing that is away is never here": _spoil(
        MayModel,
        "_loosen",
        lambda sound, may, move, vague: (
            sound(may, move, vague) & ~may.encoding.away(min(vague & may.encoding.named.keys(), default=0))
        ),
    ),
    "a clock never runs down": _spoil(MayModel, "_loosen", _stopped_clock),
    "too many moves are left out of following one thing": _spoil(
        MayModel,
        "_closure",
        lambda sound, may, key, found, within, image, moves, *rest: sound(
            may, key, found, within, image, moves if len(moves) == len(may.moves) else moves[:1], *rest
        ),
    ),
    "a set is taken to depend on no variable": _spoil(MayModel, "support", lambda _, may, *sets: -1 << 1000),
    "what one way leaves alone may change": _spoil(Relations, "_frame", lambda _, self, kept: self._encoding.true),
    "a condition that may hold is taken for sure": _spoil(
        WorldEncoding, "project", lambda sound, self, exact, focus, is_sure: sound(self, exact, focus, False)
    ),
    "any lost game goes on": _spoil(GoingOn, "is_seen", lambda *_: True),
}


@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_is_caught(fault, monkeypatch):
    PLANTED[fault](monkeypatch)
    assert any(_gives_a_wrong_answer(*case) for case in _cases(range(200)))


PLANTED_IN_SAMPLES = {
    "a new value opens no way": _spoil(ValueSets, "_write", lambda sound, *write: sound(*write) and False),
    "every sample is lost": _spoil(
        SampledLosses, "_without_goals", lambda _, self, stop, *rest: ValueSets(self._stepper, stop, int)
    ),
}


@pytest.mark.parametrize("fault", PLANTED_IN_SAMPLES)
def test_a_planted_fault_in_value_sets_is_caught(fault, monkeypatch):
    PLANTED_IN_SAMPLES[fault](monkeypatch)
    assert any(_gives_a_wrong_answer(seed, data, verdict, *TANGLED) for seed, data, verdict, _ in _cases(range(200)))


def _gives_a_wrong_answer(seed, data, verdict, method):
    """A crash does not count: the comparison itself must see the fault."""
    try:
        return any("the enumerator" in line for line in comparison.differences(data, verdict, method, 5))
    except (IndexError, RuntimeError, StopIteration):
        return False
