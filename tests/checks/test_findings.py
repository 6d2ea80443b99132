"""What the proof says about stories whose answers are known."""

import json
from collections import Counter

import pytest

import storyrunner
from storyrunner.analysis.budget import OutOfBudget
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.symbolic.backward_search import SymbolicSpace
from tests.analysis.proof.comparison import PLAY_RULES
from tests.helpers import CASES, report
from tools.generate import generate

EXPECTED = json.loads((CASES / "stories" / "expected.json").read_text(encoding="utf-8"))


def proved(text, **options):
    checked = report(text, **options)
    assert checked.proof == "complete", checked.findings
    return [finding for finding in checked.findings if finding.rule in PLAY_RULES]


@pytest.mark.parametrize("name", EXPECTED)
def test_known_answers(name):
    checked = storyrunner.check(CASES / "stories" / name)
    found = [finding for finding in checked.findings if finding.rule in PLAY_RULES - {"never-fires"}]
    expected = EXPECTED[name]["findings"]
    assert checked.proof == "complete"
    assert {finding.rule for finding in found} == set(expected)
    for rule, answer in expected.items():
        ones = [finding for finding in found if finding.rule == rule]
        if isinstance(answer, dict):
            assert {finding.state: len(finding.witness.moves) for finding in ones} == answer
        elif isinstance(answer, list):
            assert [finding.state for finding in ones] == answer
        else:
            assert len(ones) == answer


@pytest.mark.parametrize("name", EXPECTED)
def test_the_links_show_nothing_that_the_proof_does_not(name):
    def seen(**options):
        return {(f.rule, f.line) for f in storyrunner.check(CASES / "stories" / name, **options).findings}

    assert seen(quick=True) <= seen()


def test_a_witness_gives_the_moves_the_luck_and_the_values():
    (trap,) = storyrunner.check(CASES / "stories" / "well.yaml").findings
    assert trap.witness.moves == ["Take the rope", "Climb down"]
    assert trap.witness.steps[1].luck == (True,)
    assert trap.witness.steps[1].needs == ('the event "The rope snaps." happens, 1%',)
    assert trap.witness.values == {"rope": False}


def test_dice_that_change_nothing_keep_the_luck_in_step():
    (stuck,) = proved("""
        vars: {shown: 0}
        states:
          a: {set: {shown: 3d6}, text: "{shown}", events: {if: d20 == 13, to: b}, ending: win}
          b:
        """)
    assert stuck.witness.opening.luck == (3, 13)
    assert stuck.witness.opening.needs == ("d20 comes to 13",)


@pytest.mark.parametrize("quick", [True, False])
def test_a_death_that_cannot_come_is_put_down_to_health(quick):
    (finding,) = report("{health: 5, states: {a: {ending: win}, death: {ending: lose}}}", quick=quick).findings
    assert (finding.rule, finding.state) == ("unreachable", "death")
    assert "Health never falls to 0" in finding.help


INN = """
    states:
      inn:
        options:
          - {text: Gamble, once: true, set: broke%s}
          - {text: Drink, once: true, set: broke}
          - {text: Pay, if: not broke, to: city}
          - {text: Pace, to: inn}
          - {text: Give up, to: farm}
      city: {ending: win}
      farm: {ending: lose}
    """


def test_each_losing_move_is_named_and_can_be_ignored_alone():
    assert [finding.witness.moves for finding in proved(INN % "")] == [["Gamble"], ["Drink"]]
    assert [finding.witness.moves for finding in proved(INN % ", ignore: unwinnable")] == [["Drink"]]


def test_separate_traps_are_reported_apart_and_what_lies_beyond_one_is_not():
    found = proved("""
        states:
          yard: {options: [well, pit, home]}
          well: {options: [deeper]}
          deeper: {options: [deeper]}
          pit: {options: [pit]}
          home: {ending: win}
        """)
    assert [(finding.rule, finding.state) for finding in found] == [("trap", "well"), ("trap", "pit")]


def test_a_chain_that_repeats_for_ever_is_named():
    (loop,) = proved("""
        events: {drip: {then: drip}}
        states:
          a: {options: [b, c]}
          b: {events: drip, ending: lose}
          c: {ending: win}
        ignore: unreachable
        """)
    assert (loop.rule, loop.line, loop.witness.moves) == ("endless-loop", 2, ["b"])
    assert "`drip`" in loop.message


def test_a_number_that_moves_both_ways_over_its_default_range():
    found = proved("""
        vars: {trust: 0}
        states:
          hall:
            options:
              - {text: Be kind, add: {trust: 1}}
              - {text: Be cruel, add: {trust: -1}}
              - {text: Ask, if: trust == 5000, to: yes}
              - {text: Riddle, if: trust > 5000 and trust < 3, to: yes}
          yes: {ending: win}
        """)
    assert [(finding.rule, finding.line) for finding in found] == [("never-offered", 9)]


@pytest.mark.usefixtures("short_crawls")
def test_a_fault_too_far_away_to_write_down_is_still_reported():
    found = proved("""
        vars: {debt: 0}
        states:
          bank:
            options:
              - {text: Borrow, add: {debt: 1}}
              - {text: Repay, if: debt < 900000, add: {debt: -1}}
              - {text: Leave, if: debt < 900000, to: out}
          out: {ending: win}
        """)
    assert [(finding.rule, finding.witness) for finding in found] == [("trap", None)]
    assert "`debt`" in found[0].help


def test_many_ways_to_stack_calls():
    calls = "".join(f"      - {{text: Call {n}, call: hub, to: s{n}}}\n" for n in range(6))
    backs = "".join(f"  s{n}: {{to: hub}}\n" for n in range(6))
    rest = "      - {text: Back, return: true}\n      - {text: Leave, to: out}\n  out: {ending: win}\n"
    found = proved(f"states:\n  hub:\n    options:\n{calls}{rest}{backs}", seconds=120)
    assert Counter((finding.rule, len(finding.witness.moves)) for finding in found) == {
        ("fault", 9): 6,
        ("fault", 1): 1,
    }


HARD = """
    vars: {a: 1, b: 1}
    states:
      desk:
        options:
          - {text: Stir, set: {a: (a * a + b) % 999983}}
          - {text: Shake, set: {b: (b * a + 7) % 999979}}
          - {text: Drink, if: a * b == 123456789, to: done}
          - {text: Doze, to: stuck}
      stuck:
      attic: {ending: lose}
      done: {ending: win}
    """


@pytest.mark.parametrize("budget", [{"seconds": 1.5}, {"megabytes": 4}], ids=["time", "memory"])
def test_out_of_budget_is_undecided_and_keeps_what_was_found(budget):
    checked = report(HARD, **budget)
    by_rule = {finding.rule: finding for finding in checked.findings}
    assert checked.proof == "incomplete"
    assert by_rule.keys() == {"undecided", "dead-end", "unreachable"}
    assert by_rule["dead-end"].witness.moves == ["Doze"]
    assert by_rule["unreachable"].state == "attic"
    assert "`a` and `b`" in by_rule["undecided"].help


def test_a_trap_is_reported_even_if_the_budget_runs_out_in_the_search_for_more(monkeypatch):
    way_to = SymbolicSpace.way_to
    traces = []

    def only_once(space, region):
        if traces:
            raise OutOfBudget
        traces.extend(filter(None, [way_to(space, region)]))
        return traces[0] if traces else None

    monkeypatch.setattr(SymbolicSpace, "way_to", only_once)
    monkeypatch.setattr(ExplicitSearch, "grow", lambda *arguments, **limits: False)
    checked = report("states: {yard: {options: [well, home]}, well: {options: [well]}, home: {ending: win}}")
    assert checked.proof == "incomplete"
    assert {finding.rule for finding in checked.findings} == {"trap", "undecided"}


def test_ignoring_undecided_does_not_make_a_proof_complete():
    checked = report(HARD + "ignore: undecided\n", seconds=0.01)
    assert checked.proof == "incomplete"
    assert "undecided" not in [finding.rule for finding in checked.findings]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_needle_that_random_play_misses_is_found_with_no_detours(seed):
    found = proved(json.dumps(generate("saga", 200, seed, needle=True)))
    (trap,) = [finding for finding in found if finding.severity == "error"]
    assert (trap.rule, trap.state, trap.witness.moves[-1]) == ("trap", "oubliette", "Speak the runes")
    # Each shrine is entered only to take its rune.
    assert "Leave it" not in trap.witness.moves


def test_a_story_with_health_and_no_ending_at_all_is_a_trap():
    """It gets no `no-ending`, which is the only thing that keeps `trap` quiet."""
    found = proved("{health: 5, states: {a: {options: {Fall: {health: -5}}}, death: {set: {health: 5}, to: a}}}")
    assert [finding.rule for finding in found] == ["trap"]
