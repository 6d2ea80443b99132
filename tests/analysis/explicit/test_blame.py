"""A witness names only the luck that matters."""

import pytest

from storyrunner.analysis.explicit import blame
from storyrunner.analysis.proof import prover
from tests.helpers import report


@pytest.fixture(autouse=True, params=["listed", "searched"])
def _method(request, monkeypatch):
    if request.param == "searched":
        monkeypatch.setattr(prover.Prover, "_list", lambda *_: False)


def found(rule, text):
    (finding,) = [finding for finding in report(text).findings if finding.rule == rule]
    return finding


def needs(finding):
    return [need for step in (finding.witness.opening, *finding.witness.steps) for need in step.needs]


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("roll >= 5", "5 or more"),
        ("roll < 3", "2 or less"),
        ("roll > 1 and roll < 5", "between 2 and 4"),
        ("roll % 2 == 1", "1, 3 or 5"),
        ("roll != 4", "anything but 4"),
        ("roll == 6", "6"),
    ],
)
def test_dice_give_the_range_that_works_though_it_is_tested_later(test, words):
    stuck = found(
        "dead-end",
        f"""
        vars: {{roll: 0}}
        states:
          a: {{options: [{{text: Roll, set: {{roll: d6}}, to: b}}]}}
          b: {{options: [{{text: Go, if: not ({test}), to: c}}]}}
          c: {{ending: win}}
        """,
    )
    assert needs(stuck) == [f"d6 comes to {words}"]


@pytest.mark.parametrize(("rule", "pit"), [("dead-end", "{}"), ("trap", "{options: [{text: Shout}]}")])
def test_rolls_that_change_other_things_are_fixed_but_not_shown(rule, pit):
    finding = found(
        rule,
        f"""
        vars: {{gold: {{start: 0, min: 0, max: 30}}}}
        states:
          a: {{options: [{{text: Beg, then: {{chance: 50, add: {{gold: d6}}}}, to: b}}]}}
          b:
            options:
              - {{text: Buy, if: gold > 3, to: c}}
              - {{text: Jump, then: {{chance: 10, text: You slip., to: pit}}, to: c}}
          pit: {pit}
          c: {{ending: win}}
        """,
    )
    assert needs(finding) == ['the event "You slip." happens, 10%']
    assert finding.witness.steps[0].luck


def test_rolls_that_there_is_no_work_left_to_try_are_all_shown(monkeypatch):
    tale = "states: {a: {events: {chance: 50, set: wet}, options: [{text: Go, to: b}]}, b: {text: '{wet}'}}"
    assert needs(found("dead-end", tale)) == []
    monkeypatch.setattr(blame, "_WORK", -1)
    assert len(needs(found("dead-end", tale))) == 1


def test_one_of_two_rolls_matters_when_either_would_do():
    stuck = found(
        "dead-end",
        """
        states:
          a: {events: [{chance: 50, set: wet}, {chance: 50, set: wet}], options: [{text: Go, if: not wet, to: b}]}
          b: {ending: win}
        """,
    )
    assert len(needs(stuck)) == 1


@pytest.mark.parametrize(
    ("effects", "is_bad_luck"),
    [
        ("then: {chance: 50, clear: key}", True),
        ("clear: key, then: {chance: 50, set: wet}", False),
        ("clear: key, then: {chance: 50, to: out}", False),
    ],
)
def test_bad_luck_is_blamed_only_if_other_luck_would_save_the_game(effects, is_bad_luck):
    lost = found(
        "unwinnable",
        f"""
        vars: {{key: true}}
        flags: [wet]
        states:
          hall:
            options:
              - {{text: Swim, {effects}, to: yard}}
              - {{text: Unlock, if: key, to: home}}
              - {{text: Leave, to: out}}
          yard: {{options: [{{text: Back, to: hall}}, {{text: Dry off, if: wet, clear: wet}}]}}
          home: {{ending: win}}
          out: {{ending: lose}}
        """,
    )
    assert ("bad luck" in lost.message) == is_bad_luck
