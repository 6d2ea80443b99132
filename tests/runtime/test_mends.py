"""Events that are tried when a save from before them is loaded. tests/conformance has the plain cases."""

import json
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

import storyrunner
from storyrunner import Game, SaveError
from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.saves.store import SaveStore
from storyrunner.session.reloading import ReloadingSession
from storyrunner.story import model_of, program_of
from tests.helpers import findings, game, play, story

VERSION_1 = Path(__file__).parent / "version1"
YARD = """
id: farm
health: 5
vars: {eggs: 0, turns: 0}
status: "{eggs} {turns}"
every_turn: {add: {turns: 1}}
states:
  yard: {text: Hens., options: [{text: Talk, options: [{text: Nod}]}, {text: Go, to: gate}]}
  gate: {ending: win}
"""
LETTER = "  letter: {text: A letter., options: [{text: Fold it, return: true}]}\n"


def mended(mends, lines=(), more=""):
    playing = game(YARD)
    play(playing, *lines)
    return Game.restore(story(f"{YARD}{more}mends: {mends}"), playing.save())


def test_a_released_save_is_from_before_every_mend():
    text = (VERSION_1 / "tollgate.yaml").read_text("utf-8") + "\nmends: {gift: {text: A gift.}}\n"
    restored = Game.restore(storyrunner.loads(text), (VERSION_1 / "tollgate.save.json").read_text("utf-8"))
    assert restored.turn.text == ["A gift.", '"Well, Zoë?"']


def test_one_that_did_not_fire_is_done_too():
    late = "{late: {if: turns > 0, add: {eggs: 1}}}"
    playing = mended(late)
    play(playing, "Talk")
    assert Game.restore(story(f"{YARD}mends: {late}"), playing.save()).turn.values["eggs"] == 0


def test_it_is_no_move_and_its_luck_is_the_saves():
    first, second = (mended("{gift: {set: {eggs: d1000}}}").turn.values for _ in range(2))
    assert first == second and first["eggs"] > 0 and first["turns"] == 0


def test_a_call_comes_back_to_the_nested_menu():
    playing = mended("{post: {call: letter}}", ["Talk"], LETTER)
    assert playing.turn.text == ["A letter."]
    assert [choice.text for choice in play(playing, "Fold it").choices] == ["Nod"]


def test_death_waits_for_the_later_mends():
    assert mended("{hurt: {health: -9}}").turn.state == "death"
    assert mended("{hurt: {health: -9}, heal: {set: {health: 1}}}").turn.state == "yard"
    assert mended("{hurt: {health: -9, to: yard}, heal: {set: {health: 1}}}").turn.values["health"] < 0


def test_a_once_inside_is_kept_in_saves():
    saved = json.loads(mended("{gift: {once: true, text: Eggs.}}").save())
    assert saved["mends"] == ["gift"] and [mark["spent"] for mark in saved["once"]] == [True]


def test_a_fault_refuses_the_load():
    with pytest.raises(SaveError, match="return"):
        mended("{back: {return: true}}")


def test_undo_takes_back_the_load_and_its_mends():
    playing = Playthrough(program_of(story(YARD + "mends: {gift: {add: {eggs: 2}}}")), 1)
    assert playing.load(game(YARD).save()).values["eggs"] == 2
    assert playing.undo().values["eggs"] == 0


def test_watching_tries_a_new_mend_once(tmp_path):
    front_end = SimpleNamespace(has_reader=True, warn=pytest.fail, thinking=nullcontext)
    program = program_of(story(YARD))
    session = ReloadingSession(front_end, SaveStore(str(tmp_path / "farm.yaml"), program))
    session.take_on(Playthrough(program, 1))
    session.send("Talk")
    for _ in range(2):
        assert session.reload(program_of(story(YARD + "mends: {gift: {add: {eggs: 2}}}")))
        assert session.play.turn.values["eggs"] == 2


def test_a_fixed_thing_that_only_a_mend_moves_is_not_taken_for_a_constant():
    program = program_of(
        story("{items: {rock: {fixed: true}}, mends: {m: {remove: rock}}, states: {a: {items: rock}}}")
    )
    assert not program.unchanging


@pytest.mark.parametrize("quick", [True, False])
def test_a_state_that_only_a_mend_leads_to_is_not_unreachable(quick):
    text = f"{YARD}{LETTER}  attic: {{ending: lose}}\nmends: {{post: {{call: letter}}}}"
    assert [finding.state for finding in findings(text, quick=quick) if finding.rule == "unreachable"] == ["attic"]


def test_nor_is_what_waits_for_a_value_that_only_a_mend_changes():
    found = findings(
        """
        vars: {coins: 0}
        formulas: {is_owed: owed}
        mends: {sorry: {set: owed, add: {coins: 1}}}
        states:
          desk:
            options:
              - {text: Claim, if: is_owed, to: office}
              - {text: Bribe, if: coins < 0, to: cell}
              - {text: Leave, add: {coins: 1}, to: out}
          office: {to: out}
          cell: {ending: lose}
          out: {ending: win}
        """,
        quick=False,
    )
    assert [(finding.rule, finding.state) for finding in found] == [("never-offered", "desk"), ("unreachable", "cell")]
    assert "Bribe" in found[0].message


def test_the_map_draws_where_a_mend_leads():
    diagram = build_diagram(model_of(story(f"{YARD}{LETTER}mends: {{post: {{call: letter}}}}")))
    [link] = [link for link in diagram.links if link.target.title == "letter"]
    assert link.source.title == "Anywhere" and link.lines[0].text == "to mend an older save"


def test_the_odds_are_those_of_a_new_game():
    odds = storyrunner.odds(story(YARD + "mends: {hurt: {health: -9}}"))
    assert (odds.win.random, odds.win.best) == (1, 1)
