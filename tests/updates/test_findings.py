"""What `check --against` says of each kind of edit."""

import json
from contextlib import ExitStack
from itertools import product
from unittest.mock import patch

import pytest

import storyrunner
from storyrunner import Game, SaveError
from storyrunner.analysis.budget import Budget
from storyrunner.core.evaluate import evaluate
from storyrunner.core.situation import Situation
from storyrunner.runtime.saves import SaveWriter, read_save
from storyrunner.story import model_of, program_of
from storyrunner.updates.api import check
from storyrunner.updates.constants import Constants
from storyrunner.updates.correspondence import Correspondence
from storyrunner.updates.joint import Joint
from storyrunner.updates.losses import Losses
from tests.analysis.proof.comparison import NO_LISTING
from tests.analysis.worlds.small_worlds import EVERY_THING
from tests.helpers import CASES, STORIES, story
from tests.updates.comparison import proved

FERRY = (CASES / "edits" / "old.yaml").read_text("utf-8")
TICKET = (CASES / "edits" / "new-ticket.yaml").read_text("utf-8")
MANOR = (STORIES / "manor.yaml").read_text("utf-8")
CELLAR = """
id: cellar
style: adventure
items:
  lamp: {description: Brass.}
  box: {holds: [], fixed: true}
states:
  hall: {items: [lamp, box], exits: {down: cellar}}
  cellar: {exits: {up: hall, out: {if: has(lamp), to: free}}}
  free: {ending: win}
"""


def edited(text, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def found(old, *changes, new=None):
    report = check(story(new or edited(old, *changes)), against=story(old))
    return [finding for finding in report.findings if finding.rule in ("lost-save", "stranded-save", "undecided")]


def only(findings, rule, *words):
    assert [finding.rule for finding in findings] == [rule]
    assert all(word in f"{findings[0].message} {findings[0].help}" for word in words), findings[0]
    return findings[0]


@pytest.mark.parametrize("path", sorted((CASES / "edits").glob("[!o]*.yaml")), ids=lambda path: path.stem)
def test_the_known_edits(path):
    expected = path.read_text("utf-8").partition("\n")[0].removeprefix("# expect: ")
    report = check(path, against=CASES / "edits" / "old.yaml")
    assert report.proof == "complete"
    assert [finding.rule for finding in report.findings] == [expected] * (expected != "sound")


class TestWithNoSearch:
    @pytest.mark.parametrize(
        "changes",
        [
            ("cart track", "muddy path", "Buy a pie", "Buy a hot pie", "Watch the water", "Count ducks"),
            ("jetty", "landing", "  landing:\n", "  landing:\n    was: jetty\n"),
            ("coins", "pence", "max: 9", "max: 9, was: coins"),
            ("coins >= 1", "coins >= 0"),
            ("      - {text: Watch the water}\n", ""),
            ("{text: Watch the water}", "{text: Fish, once: true, set: fed}\n      - {text: Watch the water}"),
            ("to: across", "to: boat", "  across:", "  boat: {options: {Row: across, Drift: boat}}\n  across:"),
        ],
    )
    def test_edits_that_keep_every_move(self, changes):
        proof = proved(story(FERRY), story(edited(FERRY, *changes)))
        assert (proof.search, proof.findings, proof.doubts) == (None, [], {})

    @pytest.mark.parametrize("name", ["saltmarsh", "lighthouse"])
    def test_a_bundled_story_against_itself(self, name):
        proof = proved(*(storyrunner.load(STORIES / f"{name}.yaml") for _ in range(2)))
        assert (proof.search, proof.findings) == (None, [])


class TestLost:
    def test_a_renamed_variable(self):
        finding = only(found(FERRY, "coins", "pence"), "lost-save", "`was: coins`", "`pence`")
        assert finding.witness.save.way.moves == ["Buy a pie"] and finding.line == 3

    def test_not_if_a_mend_sets_it(self):
        assert not found(FERRY, "coins", "pence", "states:", "mends: {m: {set: {pence: 2}}}\nstates:")

    def test_not_if_the_new_name_plays_another_part(self):
        changes = "coins: {", "gloom: {", ", add: {coins: -1}", "", "if: coins >= 1, ", ""
        assert not found(FERRY, *changes, "The far side at last.", "'{gloom}'")

    def test_not_if_it_is_always_set_before_it_is_read(self):
        old = "{id: a, vars: {roll: 0}, states: {a: {options: [{text: Go, set: {roll: d6}, result: '{roll}'}, b]}, b: {ending: win}}}"  # fmt: skip  # noqa: E501
        assert not found(old, "roll", "throw")

    def test_a_name_that_is_only_shown(self):
        old = """
            id: a
            vars: {name: ""}
            states:
              door: {options: [{text: Sign, ask: name, to: hall}]}
              hall: {options: [out]}
              out: {text: "Bye, {name}.", ending: win}
            """
        only(found(old, "name", "guest"), "lost-save", "`was: name`")

    def test_another_type(self):
        changes = "{start: 2, min: 0, max: 9}", "true", "add: {coins: -1}", "set: coins", "coins >= 1", "coins"
        only(found(FERRY, *changes), "lost-save", "was a number and is now a flag")

    def test_a_renamed_thing(self):
        only(found(CELLAR, "lamp", "lantern"), "lost-save", "`was: lamp`")
        assert not found(CELLAR, "lamp", "lantern", "Brass.", "Brass., was: lamp")

    @pytest.mark.parametrize(
        "changes",
        [
            ("sardine", "kipper", "The last of its tin", "Smoked"),
            ("gate_key", "latchkey", "iron key", "latchkey", "As long as your hand", "Small"),
            ("  desk:", "  bureau:", "[desk]", "[bureau]", "writing desk", "bureau", "Walnut", "Oak"),
        ],
        ids=lambda changes: changes[1].strip(" :"),
    )
    def test_a_thing_that_keeps_only_its_part(self, changes):
        only(found(MANOR, *changes), "lost-save", f"`was: {changes[0].strip(' :')}`")

    def test_not_another_thing_in_the_same_room(self):
        old = edited(CELLAR, "  box:", "  vase: Chipped.\n  box:", "[lamp,", "[lamp, vase,")
        assert not found(old, "vase", "broom", "Chipped", "Worn")

    def test_a_number_that_is_renamed_as_its_scenes_are_moved(self):
        new = """
            title: The Ferry House
            vars: {purse: {start: 2, min: 0, max: 9}}
            states:
              lane: {options: [shop, jetty]}
              shop: {options: [{text: Buy a pie, once: true, add: {purse: -1}}, lane]}
              jetty: {options: [boat]}
              boat: {options: [{text: Pay the fare, if: purse >= 1, to: across}]}
              across: {ending: win}
            """
        only(found(FERRY, new=new), "lost-save", "`was: coins`")

    def test_the_line_that_it_gives_for_a_flag_mends_it(self):
        line = "flags: {content: {was: fed}}"
        only(found(MANOR, "fed", "content"), "lost-save", f"`{line}`")
        assert not found(MANOR, new=edited(MANOR, "fed", "content") + line)

    def test_states_that_keep_only_their_places(self):
        old = "{id: a, states: {one: {options: [two]}, two: {options: [end]}, end: {ending: win}}}"
        findings = found(old, "one", "lane", "two", "pier", "[end]", "{Go: end}")
        assert [(finding.state, "`was: " in finding.help) for finding in findings] == [("lane", True), ("pier", True)]

    def test_a_place_that_is_gone(self):
        finding = only(found(CELLAR, "holds: [], ", ""), "lost-save", "`lamp`", "in `box`")
        assert finding.witness.save.way.moves == ["take the lamp", "put the lamp in the box"]

    def test_a_renamed_event(self):
        old = edited(FERRY, "states:", "events: {bell: {once: true, text: Ding.}}\nevery_turn: bell\nstates:")
        only(found(old, "bell", "gong"), "lost-save", "`was: bell`")

    def test_the_visits_of_a_renamed_state_where_no_save_is_made(self):
        old = "{id: a, states: {a: {options: [well, b]}, well: {text: Deep., to: a}, b: {options: [{to: c, if: visited(well)}, a]}, c: {ending: win}}}"  # fmt: skip  # noqa: E501
        only(found(old, "well", "shaft"), "lost-save", "`was: well`")

    def test_a_remembered_state(self):
        old = "{id: a, states: {a: {call: b, to: c}, b: {options: [{text: Go, return: true}]}, c: {ending: win}}}"
        finding = only(found(old, "{a: {", "{start: {"), "lost-save", "`was: a`")
        with pytest.raises(SaveError):
            Game.restore(story(edited(old, "{a: {", "{start: {")), finding.witness.save.text)

    def test_another_id(self):
        only(found(CELLAR, "id: cellar", "id: attic"), "lost-save", "`id: cellar`")

    def test_a_mend_that_faults(self):
        finding = only(found(FERRY, new=FERRY + "mends: {m: {set: {coins: 2 / (coins - 1)}}}"), "lost-save", "divi")
        assert finding.witness.save.is_refused and finding.witness.save.way.moves == ["Buy a pie"]


class TestStranded:
    def test_a_mend_puts_it_right_only_if_it_is_sure_to(self):
        assert not found(FERRY, new=TICKET + "mends: {m: {if: at(jetty), set: ticket}}")
        only(found(FERRY, new=TICKET + "mends: {m: {if: coins == 2, set: ticket}}"), "stranded-save", "tries `m`")

    def test_the_save_draws_the_bad_luck_of_its_mend(self):
        new = TICKET + "mends: {m: {chance: 95, set: ticket}}"
        witness = only(found(FERRY, new=new), "stranded-save").witness
        assert witness.opening.luck == (False,)
        assert Game.restore(story(new), witness.save.text).turn.values["ticket"] is False

    def test_a_mend_that_the_old_story_had_is_not_tried(self):
        mend = "mends: {m: {set: ticket}}\n"
        only(found(FERRY + mend, new=TICKET + mend), "stranded-save")

    def test_a_value_that_the_old_story_never_read(self):
        old = edited(FERRY, "once: true,", "once: true, set: fed,")
        finding = only(
            found(old, ", set: fed", "", "coins >= 1", "not fed", "vars:", "vars:\n  fed: false"), "stranded-save"
        )
        assert finding.witness.save.way.moves == ["Buy a pie"]

    def test_a_word_that_only_the_new_story_knows(self):
        old = "{id: a, vars: {w: ''}, states: {a: {options: [{text: Say, ask: w, to: b}]}, b: {options: [c]}, c: {ending: win}}}"  # fmt: skip  # noqa: E501
        changes = "to: b}", "then: {if: w == 'Boo', to: a}, to: b}", "[c]", "[{to: c, if: w != 'Boo'}]"
        assert only(found(old, *changes), "stranded-save", "stuck").witness.save.way.moves == ["Say", "Boo"]

    def test_an_answer_that_only_the_new_story_asks_for_is_not_taken_for_known(self):
        old = """
            id: a
            states:
              a: {options: [{text: Go, to: b}]}
              b: {options: [c]}
              c: {ending: win}
            """
        new = """
            id: a
            vars: {n: {start: 0, min: 0, max: 3}}
            states:
              a: {options: [{text: Go, ask: n, to: b}]}
              b: {options: [{to: c, if: n == 0}], to: d}
              c: {ending: win}
              d: {ending: lose}
            """
        matching = Correspondence(program_of(story(old)), program_of(story(new)))
        joint = Joint(matching, Losses(matching, model_of(story(new))), Budget(60))
        known = Constants(joint, joint.liveness()).after_loading()
        (asking,) = joint.answers
        assert known[joint.nodes[asking].next[0]] == frozenset()

    def test_a_way_that_diagrams_find_is_shortened_by_the_listing(self, monkeypatch):
        new = edited(TICKET, "{text: Watch the water}", "{text: Swim, to: sunk}") + "  sunk: {ending: lose}\n"
        monkeypatch.setattr("storyrunner.analysis.proof.prover.FIRST_EXPLICIT_WORK", -(10**9))
        monkeypatch.setattr("storyrunner.analysis.explicit.state_search.ExplicitSearch.nearest", lambda *_: None)
        assert only(found(FERRY, new=new), "stranded-save").witness.save.way.moves == ["Slide down the bank"]

    def test_in_a_world_one_save_is_tried_before_all_are_searched(self):
        old = edited(CELLAR, "up: hall", "up: hall, in: pit") + "  pit: {ending: lose}\n"
        new = edited(old, "has(lamp)", "has(lamp) and blessed", "states:", "states:\n  porch: {set: blessed, to: hall}")
        with ExitStack() as stack:
            for name, value in (
                NO_LISTING | EVERY_THING | {"storyrunner.updates.halves.Halves.way_by_loading": None}
            ).items():
                stack.enter_context(patch(name, value))
            (finding,) = proved(story(old), story(new)).findings
        assert "could be won" in finding.message and finding.witness.save.way.moves == ["take the lamp", "down"]

    def test_a_win_that_is_gone_though_the_story_still_ends(self):
        new = edited(TICKET, "{text: Watch the water}", "{text: Swim, to: sunk}") + "  sunk: {ending: lose}\n"
        assert only(found(FERRY, new=new), "stranded-save", "could be won").state == "jetty"

    def test_in_a_story_with_promises(self):
        promises = "promises: [{never: coins > 2}, {possible: won()}]"
        only(found(FERRY + promises, new=TICKET + promises), "stranded-save")

    def test_it_shows_a_number_that_matters_only_later(self):
        assert only(found(FERRY, "start: 2", "start: 4", ">= 1", ">= 3"), "stranded-save").witness.values["coins"] == 2

    def test_no_mend_is_advised_for_a_game_that_has_ended(self):
        finding = only(found(FERRY, "ending: win", "ending: neutral"), "stranded-save", "had been won")
        assert "mends:" not in finding.help

    def test_the_moves_in_the_new_story(self):
        new = edited(FERRY, "to: across", "to: boat", "to: jetty", "set: oars, to: jetty")
        new += "  boat: {options: [{text: Row, if: oars, to: across}]}\n"
        witness = next(finding for finding in found(FERRY, new=new) if finding.state == "boat").witness
        assert (witness.save.way.moves, witness.moves) == (["Slide down the bank"], ["Pay the fare"])

    def test_one_that_was_stuck_before_is_no_worse_off(self):
        old = edited(FERRY, "start: 2", "start: 1")
        assert not found(old, "start: 1", "start: 2")
        only(found(old, "start: 1", "start: 3", "coins >= 1", "coins >= 2"), "stranded-save")

    def test_what_a_new_game_meets_too_is_reported_once(self):
        new = edited(FERRY, "{text: Watch the water}", "{text: Wade, to: mud}") + "  mud: {text: Stuck.}\n"
        assert [finding.rule for finding in check(story(new), against=story(FERRY)).findings] == ["dead-end"]
        assert not found(FERRY, new=edited(new, "Stuck.", "Stuck., ignore: dead-end"))

    def test_a_number_that_only_an_old_save_can_overflow(self):
        old = "{id: a, vars: {n: 0}, states: {a: {options: [{text: Go, set: {n: 999999999}, to: b}]}, b: {options: [c]}, c: {ending: win}}}"  # fmt: skip  # noqa: E501
        changes = "999999999", "1", "[c]", "[c, {text: Sq, set: {n: n * n}, result: '{n}'}]"
        only(found(old, *changes), "stranded-save", "fault")

    def test_a_state_that_has_become_a_room_while_it_was_remembered(self):
        old = (
            "{id: a, states: {a: {call: b, options: [c]}, b: {options: [{text: Go, return: true}]}, c: {ending: win}}}"
        )
        new = edited(old, "states:", "items: {key: }, states:", "[c]", "[{to: c, if: has(key)}], items: key")
        assert not found(old, new=new)
        playing = Game.restore(story(new), Game(story(old)).save())
        assert [playing.send(line).ok for line in ("Go", "take key", "c")] == [True] * 3


class TestIgnoring:
    def test_on_the_state(self):
        report = check(
            story(edited(TICKET, "  jetty:\n", "  jetty:\n    ignore: stranded-save\n")), against=story(FERRY)
        )
        assert not report.findings and "but for what `ignore` leaves out" in report.coverage

    def test_on_another_state(self):
        only(found(FERRY, new=edited(TICKET, "  lane:\n", "  lane:\n    ignore: stranded-save\n")), "stranded-save")

    def test_an_earlier_save_is_still_asked_about(self):
        old = "{id: a, states: {a: {options: [b]}, b: {options: [c]}, c: {ending: win}, d: {ending: lose}}}"
        assert only(found(old, "options: [c]", "options: [d], ignore: stranded-save"), "stranded-save").state == "a"

    def test_one_rule_leaves_the_other(self):
        only(found(FERRY, new=edited(TICKET, "vars:", "ignore: lost-save\nvars:")), "stranded-save")


class TestUndecided:
    def test_no_time(self):
        report = check(story(TICKET), against=story(FERRY), budget=0)
        assert report.proof == "incomplete" and "Every save" not in report.coverage
        asked = {(each.rule, finding.severity) for finding in report.findings for each in finding.questions}
        assert {("lost-save", "error"), ("stranded-save", "error")} <= asked

    def test_a_text_that_cannot_be_followed(self):
        old = "{id: a, vars: {t: x, n: 1}, states: {a: {set: {t: '{n}'}, options: [b]}, b: {text: '{t}', ending: win}}}"
        changes = "'{n}'", "y", "[b]", "[{to: b, if: t != '1'}]"
        only(found(old, *changes), "undecided", "builds `t`")
        assert not found(old, *changes, "id: a", "id: a, mends: {m: {set: {t: y}}}")


def test_marks_that_compete_are_carried_over_as_loading_does():
    def version(states):
        return program_of(story(json.dumps({"id": "a", "states": states})))

    ask, again = {"text": "Ask", "once": True}, {"text": "Beg", "once": True, "id": "plea"}
    old = version({"a": {"options": [ask, "b"]}, "b": {"options": [ask, again, "c"]}, "c": {"options": [again, "a"]}})
    new = version({"a": {"was": "b", "options": [ask, "c"]}, "c": {"options": ["d"]}, "d": {"options": [again]}})
    marks, slots, results = Correspondence(old, new).marks, [mark.slot for mark in old.marks], set()
    for spent in product((False, True), repeat=len(slots)):
        situation = Situation(old)
        for slot, value in zip(slots, spent, strict=True):
            situation.write(slot, value)
        loaded = read_save(new, SaveWriter(old).write(situation, slots, 0, 0, 0)).values
        carried = {slot: bool(evaluate(condition, situation.values)) for slot, condition in marks.items()}
        assert carried == {mark.slot: loaded[mark.slot] for mark in new.marks}
        results.add(tuple(carried.values()))
    assert len(results) == 4


def test_the_python_function_refuses_what_it_cannot_do(tmp_path):
    (tmp_path / "bad.yaml").write_text("states: {a: {to: b}}")
    for options, words in (
        ({"against": tmp_path / "bad.yaml"}, "does not load"),
        ({"against": "x", "quick": True}, "quick"),
        ({"against": "HEAD"}, "has no file"),
    ):
        with pytest.raises(ValueError, match=words):
            check(story(FERRY), **options)
