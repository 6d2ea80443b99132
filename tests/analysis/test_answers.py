"""The answer to an `ask` is the reader's choice: in the proof, its witnesses, the odds and the hints."""

from fractions import Fraction
from textwrap import dedent
from unittest.mock import patch

import pytest

import storyrunner
from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg import answers
from storyrunner.analysis.cfg.reduce import cfg_for_proof
from storyrunner.analysis.odds.hints import Adviser
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.analysis.explicit.test_walkthrough_seeds import endings, followed
from tests.analysis.odds.odds_helpers import METHODS, close, sampled, solved_by
from tests.analysis.proof import comparison
from tests.helpers import report, story


def safe(variable, test, inside="{ending: win}"):
    return f"""
        vars: {{code: {variable}}}
        states:
          door: {{options: [{{text: Try, ask: code, then: {{if: '{test}', to: inside}}, to: alarm}}]}}
          inside: {inside}
          alarm: {{ending: lose}}
        """


def number(low, high):
    return f"{{start: {low}, min: {low}, max: {high}}}"


def hint(text, *lines):
    program = program_of(story(text))
    play = Playthrough(program, 0)
    for line in lines:
        play.send(line)
    return Adviser(program, seconds=60).advise(play)


@pytest.mark.parametrize("method", ["listing", "diagrams", "diagrams alone, guessing every range"])
@pytest.mark.parametrize(
    ("variable", "test", "answer"),
    [
        (number(-3, 9), "code == -2", "-2"),
        (number(5, 5), "code == 5", "5"),
        (number(-40, 1234), "code * 2 == 2468", "1234"),
        (number(0, 10**12), "code == 314159265358", "314159265358"),
        ("nothing", 'code == "Open Sesame"', "Open Sesame"),
        ("Sam", 'code != "SAM" and code != "Sam I"', "Sam I I"),
    ],
)
def test_a_witness_gives_the_answer_that_matters(variable, test, answer, method):
    found = comparison.checked(dedent(safe(variable, test, "{text: Bare walls.}")), method)
    (dead_end,) = (finding for finding in found.findings if finding.rule == "dead-end")
    assert found.proof == "complete"
    assert [(step.lines[1:], step.luck) for step in dead_end.witness.steps] == [((answer,), ())]


@pytest.mark.parametrize("high", [9, 1234, 10**12 + 7])
def test_no_answer_is_past_the_range(high):
    found = report(safe(number(2, high), f"code > {high} or code < 2"))
    assert found.proof == "complete"
    assert {finding.rule for finding in found.findings} == {"unreachable", "cannot-win", "never-fires"}


@pytest.mark.parametrize(
    ("variable", "test", "answer"), [(number(-7, 10**6), "code == 90210", "90210"), ("x", 'code == "Oak"', "OAK")]
)
def test_a_walkthrough_is_followed_through_its_answer(variable, test, answer, tmp_path):
    (tmp_path / "safe.yaml").write_text(dedent(safe(variable, test)), encoding="utf-8")
    (tmp_path / "safe.walk.yaml").write_text(f"story: safe.yaml\nsteps: [Try, '{answer}']", encoding="utf-8")
    assert endings(followed(tmp_path / "safe.yaml")) == {"inside"}


def test_an_answer_that_is_only_shown_is_no_fork():
    def size(high):
        text = safe(number(0, high), "true", "{text: '{code}', ending: win}")
        return len(cfg_for_proof(program_of(story(text)), Budget(60)).nodes)

    assert size(10**9) == size(0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("variable", "test", "chance"),
    [
        (number(1, 4), "code > 1", Fraction(3, 4)),
        (number(1, 1234), "code > 1230", Fraction(4, 1234)),
        ("nothing", 'code == "oak" or code == "ASH"', Fraction(2, 3)),
    ],
)
def test_the_random_reader_answers_evenly_and_an_answer_is_no_move(variable, test, chance, method):
    with solved_by(method):
        odds = storyrunner.odds(story(safe(variable, test)))
    assert close(odds.win.random, chance)
    assert close(odds.moves, 1)
    assert odds.win.best == 1


def test_sampled_readers_answer_evenly():
    with patch.object(answers, "MOST_AT_ONCE", 2):
        odds = sampled(story(safe(number(1, 12), "code > 10")))
    low, high = odds.win.random_range
    assert low < 2 / 12 < high
    assert odds.moves == 1


@pytest.mark.parametrize(
    ("variable", "test", "answer"),
    [(number(0, 9), "code == 7", "7"), (number(-5, 4321), "code == 4319", "4319"), ("x", 'code == "Oak"', "Oak")],
)
def test_a_hint_gives_the_answer(variable, test, answer):
    assert hint(safe(variable, test))[1] == f"Then answer: {answer}"
    assert hint(safe(variable, test), "Try") == [f"Try: {answer}"]


def test_the_answer_in_a_hint_has_the_chance_that_it_states():
    text = """
        vars: {gold: {start: 150, min: 0, max: 300}, bet: {start: 1, min: 1, max: 300}}
        states:
          table:
            events: [{if: gold == 0, to: broke}, {if: gold == 300, to: rich}]
            options:
              - text: Bet
                ask: bet
                then:
                  if: bet <= gold and bet % 50 == 0
                  then: {chance: 40, add: {gold: bet}, else: {add: {gold: -bet}}}
                to: table
          broke: {ending: lose}
          rich: {ending: win}
        """
    assert hint(text)[1:] == ["Then answer: 150", "With the best play from here, your chance to win is 40.0%."]


def test_a_hint_knows_what_was_typed_a_move_ago():
    text = """
        vars: {word: nothing}
        states:
          door: {options: [{text: Wait}, {text: Speak, ask: word}, {text: Enter, if: word == "oak", to: hall}]}
          hall: {ending: win}
        """
    program = program_of(story(text))
    play, adviser = Playthrough(program, 0), Adviser(program, seconds=60)
    assert adviser.advise(play)[:2] == ["Try: Speak", "Then answer: oak"]
    play.send("Speak")
    play.send("OAK")
    assert adviser.advise(play)[0] == "Try: Enter"


def test_any_answer_will_do_where_none_matters():
    assert hint(safe(number(0, 9), "true"), "Try") == ["Any answer will do."]


@pytest.mark.parametrize("words", ["", "  ", "/quit"])
def test_an_answer_that_play_refuses_opens_nothing(words):
    text = safe('""', f'code == "{words}"')
    assert "cannot-win" in [finding.rule for finding in report(text).findings]
    assert storyrunner.odds(story(text)).win.best == 0
