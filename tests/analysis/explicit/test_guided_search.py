"""Ways that random play does not find, within a set amount of work."""

import random

import pytest

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.reduce import cfg_for_limits, cfg_for_proof
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.proof.properties import Subjects
from storyrunner.checks.witnesses import legs_of, replay
from storyrunner.core.expression import TRUE
from storyrunner.story import load, program_of
from tests.helpers import STORIES, story
from tools.shapes import KINDS, to_yaml


def prepared(loaded, with_limits=False):
    program, budget = program_of(loaded), Budget(600)
    cfg = cfg_for_limits(program, budget, ()) if with_limits else cfg_for_proof(program, budget)
    return Simulator(Stepper(cfg), budget), Subjects(program, cfg, lambda *_: False)


def shape(kind, size, bug=False):
    return story("\n".join(to_yaml(KINDS[kind][0](size, random.Random(1), bug)[0])))


def witness(simulator, subjects, trace, faults=False):
    return replay(subjects.program, legs_of(trace, simulator.stepper, lambda stop: False), faults, [])


@pytest.mark.parametrize(
    ("kind", "size"), [("storylets", 60), ("shop", 5), ("puzzle", 60), ("calls", 10), ("adventure", 30)]
)
def test_exploring_leaves_nothing_unseen(kind, size):
    simulator, subjects = prepared(shape(kind, size))
    simulator.explore(200_000)
    assert subjects.unseen(simulator.stepper.passed, simulator.offered) == []


@pytest.mark.parametrize(("kind", "size"), [("stats", 100), ("gamebook", 400), ("calls", 10)])
def test_a_planted_slip_is_reached_by_a_way_that_replays(kind, size):
    simulator, subjects = prepared(shape(kind, size, bug=True))
    rule = KINDS[kind][2]
    found = (simulator.pursue(targets, 200_000) for ask, targets in subjects.sightings.items() if ask.rule == rule)
    assert witness(simulator, subjects, next(filter(None, found)).trace(), faults=rule == "fault")


def test_a_trader_gets_rich_by_buying_before_selling():
    simulator, subjects = prepared(
        story("""
        vars: {gold: 20, salt: {start: 0, min: 0, max: 5}}
        states:
          port:
            options:
              - {text: Buy, if: gold >= 10 and salt < 5, add: {gold: -10, salt: 1}}
              - {text: Sell, if: salt > 0, add: {gold: 9, salt: -1}}
              - {text: Travel, to: road}
              - {text: Retire, if: gold >= 3000, to: rich}
          road: {options: [{text: Back, to: port}, {text: Onward, if: gold > 0, add: {gold: -1}, to: town}]}
          town: {options: [{text: Sell, if: salt > 0, add: {gold: 14, salt: -1}}, {text: Travel, to: road}]}
          rich: {ending: win}
        """)
    )
    assert simulator.pursue(dict.fromkeys(subjects.wins, TRUE), 100_000)


def test_a_lamp_that_ran_out_is_kept_filled_the_next_time():
    data = KINDS["adventure"][0](30, random.Random(3), False)[0]
    data["events"]["stumble"]["chance"] = 100
    simulator, subjects = prepared(story("\n".join(to_yaml(data))))
    assert simulator.pursue(dict.fromkeys(subjects.wins, TRUE), 200_000)


def test_interest_overflows_once_there_is_enough_to_earn_it():
    simulator, subjects = prepared(
        story("""
        vars: {gold: 0}
        states:
          bank: {options: [{text: Work, add: {gold: 1}}, {text: Wait, add: {gold: gold / 10}}, {text: Go, to: out}]}
          out: {ending: win}
        """),
        with_limits=True,
    )
    found = simulator.pursue(dict.fromkeys(subjects.cfg.of_kind(Kind.FAULT), TRUE), 20_000)
    assert len(witness(simulator, subjects, found.trace(), faults=True).moves) < 450


@pytest.mark.parametrize("roll", ["d6", "7 - d6"])
def test_a_long_loop_overruns_by_low_rolls(roll):
    simulator, subjects = prepared(
        story(f"""
        vars: {{n: 0}}
        states:
          count: {{add: {{n: {roll}}}, events: {{if: n >= 500000, to: out}}, to: count}}
          out: {{ending: win}}
        """),
        with_limits=True,
    )
    assert simulator.pursue(dict.fromkeys(subjects.cfg.of_kind(Kind.FAULT), TRUE), 600_000)


def test_a_target_need_not_be_a_stop_and_a_way_keeps_within_bounds():
    simulator, subjects = prepared(
        story("""
        states:
          a: {options: [{text: Short, to: cliff}, {text: Long, to: b}]}
          b: {options: [{text: Onward, to: c}]}
          c: {options: [{text: Onward, to: gate}]}
          cliff: {options: [{text: Onward, to: gate}]}
          gate: {to: end}
          end: {ending: win}
        """)
    )
    (gate,) = (dict.fromkeys(nodes, TRUE) for state, nodes in subjects.entries.items() if state.id == "gate")
    assert simulator.pursue(gate, 1_000).length == 2
    safe = simulator.pursue(gate, 1_000, within=lambda stop: subjects.cfg.nodes[stop[0]].origin.state.id != "cliff")
    assert safe.length == 3


def test_a_huge_menu_counts_as_work():
    options = "".join(f"      - {{text: Door {n}, if: coins > {n % 7}, add: {{coins: 1}}}}\n" for n in range(4_000))
    simulator, _ = prepared(story(f"vars: {{coins: 1}}\nstates:\n  hub:\n    options:\n{options}"))
    simulator.walk(simulator.origin, 10_000)
    assert max(step.length for steps in simulator.footprints.values() for step in steps) < 30


def test_a_shortened_win_is_near_the_shortest_known():
    simulator, subjects = prepared(load(STORIES / "lighthouse.yaml"))
    found = simulator.pursue(dict.fromkeys(subjects.wins, TRUE), 100_000)
    trace = without_detours(found.trace(), simulator.stepper, lambda stop: stop[0] in subjects.wins, Budget(600))
    assert len(witness(simulator, subjects, trace).moves) <= 44
