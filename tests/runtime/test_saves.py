"""Saves outlive the writer's edits, and nothing in a damaged one gets through."""

import copy
import json

import pytest

from storyrunner import Game, SaveError
from storyrunner.story import read_draft
from tests.helpers import game, play, story


def carried_over(old, lines, new):
    playing = game(old)
    play(playing, *lines)
    return Game.restore(story(new), playing.save())


def with_vars(variables):
    return f"{{vars: {variables}, states: {{a: {{text: Here., options: [a]}}}}}}"


class TestValues:
    def test_an_unchanged_story_gives_no_notice(self):
        assert carried_over(with_vars("{n: 1}"), ["1"], with_vars("{n: 1}")).turn.text == ["Here."]

    def test_new_names_take_their_start_and_old_ones_keep_their_value(self):
        turn = carried_over(with_vars("{n: 1}"), [], with_vars("{new: 7, n: 2}")).turn
        assert (turn.values, turn.text) == ({"new": 7, "n": 1}, ["Here."])

    def test_a_name_that_is_gone_is_dropped_with_a_notice(self):
        turn = carried_over(with_vars("{n: 1, gold: 3}"), [], with_vars("{n: 1}")).turn
        assert turn.values == {"n": 1}
        assert "`gold`" in turn.text[0]

    def test_numbers_are_clamped_again(self):
        new = with_vars("{high: {start: 0, max: 5}, low: {start: 0, min: -5}}")
        assert carried_over(with_vars("{high: 50, low: -50}"), [], new).turn.values == {"high": 5, "low": -5}

    def test_a_name_whose_type_has_changed_starts_afresh_with_a_notice(self):
        turn = carried_over(with_vars("{x: 1, y: true}"), [], with_vars("{x: false, y: 4}")).turn
        assert turn.values == {"x": False, "y": 4}
        assert "`x` and `y`" in turn.text[0]

    def test_was_follows_a_rename(self):
        turn = carried_over(with_vars("{gold: 3}"), [], with_vars("{coins: {start: 0, was: [money, gold]}}")).turn
        assert (turn.values, turn.text) == ({"coins": 3}, ["Here."])


class TestStates:
    OLD = """
        states:
          hall: {options: [{text: Go, call: talk, to: yard}]}
          talk: {options: [{text: Back, return: true}]}
          yard: {ending: win}
    """

    def test_was_follows_the_present_state_the_remembered_ones_and_the_visits(self):
        new = """
            start: lobby
            states:
              garden: {was: yard, text: "{visits(lobby)} {visits(chat)}", ending: win}
              extra: {}
              chat: {was: talk, options: [{text: Back, return: true}]}
              lobby: {was: hall, options: [{text: Go, call: chat, to: garden}]}
        """
        playing = carried_over(self.OLD, ["Go"], new)
        assert playing.turn.state == "chat"
        assert (play(playing, "Back").state, playing.turn.text) == ("garden", ["1 1"])

    @pytest.mark.parametrize("gone", ["talk", "yard"])
    def test_the_load_is_refused_if_the_present_or_a_remembered_state_is_gone(self, gone):
        with pytest.raises(SaveError, match=f"`was: {gone}`"):
            carried_over(self.OLD, ["Go"], self.OLD.replace(gone, "other"))

    def test_a_state_that_no_longer_waits_goes_on(self):
        new = self.OLD.replace("{options: [{text: Back, return: true}]}", "{to: yard}")
        assert carried_over(self.OLD, ["Go"], new).turn.ending == "win"

    def test_an_ending_that_has_grown_options_waits(self):
        turn = carried_over(self.OLD, ["Go", "Back"], self.OLD.replace("ending: win", "options: [hall]")).turn
        assert (turn.ending, len(turn.choices)) == (None, 1)

    def test_a_story_that_now_faults_from_there_is_refused(self):
        new = self.OLD.replace("{options: [{text: Back, return: true}]}", "{to: loop}\n          loop: {call: loop}")
        with pytest.raises(SaveError, match="cannot go on"):
            carried_over(self.OLD, ["Go"], new)


class TestThings:
    OLD = """
        items: {key: {}, coin: {}, box: {closed: true, fixed: true, holds: [coin]}}
        states:
          hall: {items: [key, box], exits: {north: hall}}
    """

    def test_was_follows_things_and_new_ones_start_in_their_place(self):
        new = """
            items: {hat: {}, coin: {}, chest: {was: box, closed: true, fixed: true, holds: [coin]}, pass: {was: key}}
            states:
              hall: {items: [pass, chest, hat], exits: {north: hall}}
        """
        playing = carried_over(self.OLD, ["take key", "open box"], new)
        assert playing.turn.inventory == ["pass"]
        assert play(playing, "take coin", "take hat").inventory == ["hat", "coin", "pass"]

    def test_a_thing_whose_holder_is_gone_goes_back_to_its_start(self):
        new = "{items: {key: {}, coin: {}}, states: {hall: {items: [key, coin], exits: {north: hall}}}}"
        playing = carried_over(self.OLD, [], new)
        assert "`box`" in playing.turn.text[0]
        assert play(playing, "take coin").inventory == ["coin"]


def tale(file, title, *texts):
    states = {f"s{number}": {"text": text, "options": ["s0"]} for number, text in enumerate(texts)}
    return read_draft(file, json.dumps({"title": title, "states": states})).story()


class TestWhichStory:
    @pytest.mark.parametrize(
        ("old", "new"),
        [
            (("a.yaml", "Ferry", "x", "y"), ("b.yaml", "Ferry", "p", "q")),
            (("a.yaml", "Ferry", "x", "y"), ("b.yaml", "The Ferry", "x", "y")),
            (("a.yaml", None, "x", "y"), ("a.yaml", "Ferry", "p", "q")),
            (("a.yaml", None, "x", "y"), ("b.yaml", None, "x", "q")),
        ],
    )
    def test_the_title_the_file_and_the_text_may_each_be_edited(self, old, new):
        assert Game.restore(tale(*new), Game(tale(*old)).save()).turn.state == "s0"

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            (("a.yaml", "Ferry", "x", "y"), ("a.yaml", "Castle", "p", "q")),
            (("a.yaml", None, "x", "y"), ("b.yaml", None, "p", "q")),
        ],
    )
    def test_a_save_from_another_story_is_refused_though_the_ids_fit(self, old, new):
        with pytest.raises(SaveError, match="another story"):
            Game.restore(tale(*new), Game(tale(*old)).save())

    def test_untitled_stories_that_share_only_a_name_and_a_start_are_two_stories(self):
        saved = game("states: {start: {text: A quay., options: [deck]}, deck: {text: Spray.}}").save()
        with pytest.raises(SaveError, match="another story"):
            Game.restore(story("states: {start: {text: A gate., options: [keep]}, keep: {text: Dust.}}"), saved)


RICH = """
    title: Rich
    health: 9
    vars: {n: 1, name: Ada, lit: false}
    items: {key: {}, coin: {}, box: {holds: [coin]}}
    characters: {cook: {talk: {call: chat}}}
    states:
      hall: {items: [key, box], characters: [cook], options: [{text: Ring, once: true, id: ring}]}
      chat: {text: "{name} {n} {lit}", options: [{text: Bye, return: true}]}
"""
JUNK = [None, True, -1, 10**30, 1.5, "", "hall", "\x1b[2J\ud800", [], [[]], [{}], {}, {"x": {}}]


def rich_save():
    playing = game(RICH)
    play(playing, "Ring", "take key", "talk to cook")
    return playing.save()


def paths(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from paths(child, (*path, key))


class TestDamage:
    @pytest.mark.parametrize("text", ["", "[]", "null", "{}", "title: x", "\x00\x01", "[" * 100_000, "1" * 9999])
    def test_what_is_no_save_is_refused(self, text):
        with pytest.raises(SaveError, match="damaged, or is not a save"):
            Game.restore(story(RICH), text)

    def test_a_save_of_too_many_parts_is_refused(self):
        padded = rich_save().replace("{", '{"padding": [' + "0," * 5_000_000 + "0],", 1)
        with pytest.raises(SaveError, match="larger than any save"):
            Game.restore(story(RICH), padded)

    def test_a_save_cut_short_anywhere_is_refused(self):
        made, text = story(RICH), rich_save().rstrip()
        for length in range(len(text)):
            with pytest.raises(SaveError):
                Game.restore(made, text[:length])

    @pytest.mark.parametrize("moves", [-1, 2**64 - 1, 10**30])
    def test_a_game_with_an_absurd_count_of_moves_saves_and_loads_as_it_is(self, moves):
        made = story("states: {a: {text: Here., options: [a]}}")
        playing = Game.restore(made, json.dumps(json.loads(Game(made).save()) | {"moves": moves}))
        playing.send("1")
        assert Game.restore(made, playing.save()).save() == playing.save()

    def test_a_text_that_grows_when_normalized_is_still_held_to_the_limit(self):
        made = story(with_vars("{name: x}"))
        save = json.loads(Game(made).save()) | {"values": {"name": "\u0958" * 10_000}}
        assert Game.restore(made, json.dumps(save)).turn.values["name"] == "\u0915\u093c" * 5000

    def test_a_newer_format_asks_for_an_upgrade(self):
        with pytest.raises(SaveError, match="Upgrade"):
            Game.restore(story(RICH), '{"format": 2}')

    def test_any_field_made_junk_or_removed_is_refused_or_gives_a_game_that_plays(self):
        made, save = story(RICH), json.loads(rich_save())
        refused = played = 0
        for *parents, key in list(paths(save)):
            for junk in (*JUNK, ...):
                parent = damaged = copy.deepcopy(save)
                for step in parents:
                    parent = parent[step]
                parent[key] = junk
                if junk is ...:
                    del parent[key]
                try:
                    playing = Game.restore(made, json.dumps(damaged))
                except SaveError:
                    refused += 1
                    continue
                for line in ("1", "look", "1", "undo"):
                    playing.send(line)
                assert Game.restore(made, playing.save()).turn.values == playing.turn.values
                played += 1
        assert refused > 300
        assert played > 100
