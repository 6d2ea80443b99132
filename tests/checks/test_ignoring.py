"""`ignore` hides its own finding and no other, whichever method settles the rule."""

import json
from textwrap import dedent

import pytest

from tests.analysis.proof.comparison import checked
from tests.helpers import CASES, report


@pytest.fixture(params=["listing", "diagrams", "diagrams alone, guessing every range"])
def found(request):
    def found(text):
        result = checked(dedent(text), request.param)
        assert result.proof == "complete"
        return [(f.rule, f.state, f.witness and f.witness.moves) for f in result.findings]

    return found


MAZE = (CASES / "verdicts" / "ignored-trap.yaml").read_text(encoding="utf-8")
ONLY_BY_THE_MAZE = MAZE.replace("Climb into the cistern: cistern, ", "")


def test_a_trap_beyond_an_ignored_one_is_reported_if_it_has_its_own_way_in(found):
    assert found(MAZE) == [("trap", "cistern", ["Climb into the cistern"])]
    assert found(ONLY_BY_THE_MAZE) == []


@pytest.mark.parametrize(
    ("text", "states"),
    [
        (MAZE, ["cistern"]),
        (ONLY_BY_THE_MAZE, []),
        (MAZE.replace("    ignore: trap\n", "").replace("  cistern:\n", "  cistern:\n    ignore: trap\n"), ["maze"]),
        (MAZE.replace("Shout: cistern", "Swim back: maze"), ["cistern"]),
    ],
)
def test_the_links_alone_hide_no_other_trap(text, states):
    assert [finding.state for finding in report(text, quick=True).findings] == states


def test_a_losing_move_is_found_behind_an_ignored_one_in_a_story_too_large_to_list():
    (finding,) = report((CASES / "verdicts" / "ignored-unwinnable.yaml").read_text(encoding="utf-8")).findings
    assert (finding.rule, finding.witness.moves) == ("unwinnable", ["Go to the market", "Sell the oar"])


def test_ignored_losing_moves_do_not_count_towards_the_limit(found):
    meant = [{"text": f"Waste {n}", "set": "broke", "ignore": "unwinnable"} for n in range(25)]
    rest = [{"text": "Drink", "set": "broke"}, {"text": "Pay", "if": "not broke", "to": "city"}, "inn", "farm"]
    states = {"inn": {"options": meant + rest}, "city": {"ending": "win"}, "farm": {"ending": "lose"}}
    assert found(json.dumps({"states": states})) == [("unwinnable", "inn", ["Drink"])]


def test_a_loop_beyond_an_ignored_one(found):
    assert found("""
        states:
          hall: {options: {Spin: top, Whirl: {set: dizzy, to: top}, Leave: out}}
          top: {ignore: endless-loop, events: {if: dizzy, to: wheel}, to: top}
          wheel: {to: wheel}
          out: {ending: win}
        """) == [("endless-loop", "wheel", ["Whirl"])]


@pytest.mark.parametrize(("first", "second", "state"), [("ignore: RULE, ", "", "b"), ("", "ignore: RULE, ", "a")])
@pytest.mark.parametrize(("rule", "keys"), [("fault", "return: true"), ("never-offered", "if: n > 1")])
def test_a_state_does_not_ignore_for_another_that_shares_its_option(found, rule, keys, first, second, state):
    text = f"""
        vars: {{n: 0}}
        status: "{{n}}"
        states:
          a: {{{first}options: [b, &shared {{text: Try, {keys}}}]}}
          b: {{{second}options: [out, *shared]}}
          out: {{ending: win}}
        """
    assert [finding[:2] for finding in found(text.replace("RULE", rule))] == [(rule, state)]


@pytest.mark.parametrize(("meant", "other"), [("pit", "well"), ("well", "pit")])
@pytest.mark.usefixtures("short_crawls")
def test_a_trap_too_far_away_to_write_down_beside_an_ignored_one(meant, other):
    text = f"""
        vars: {{debt: {{start: 0, min: 0, max: 1000000}}}}
        states:
          bank:
            options:
              - {{text: Borrow, add: {{debt: 1}}}}
              - {{text: Flee, if: debt > 900000, one_of: [{{to: pit}}, {{to: well}}]}}
              - out
          {meant}: {{ignore: trap, options: [pit, well]}}
          {other}: {{options: [pit, well]}}
          out: {{ending: win}}
        """
    assert [(f.rule, f.state, f.witness) for f in report(text).findings] == [("trap", other, None)]
