"""A save finds its `once` marks again in an edited story."""

import json
import random

import pytest

from storyrunner import Game
from tests.helpers import game, play, story


def carried_over(old, lines, new):
    playing = game(old)
    play(playing, *lines)
    return Game.restore(story(new), playing.save())


def hub(options):
    return json.dumps({"vars": {"n": 0}, "states": {"hub": {"options": [*options, {"text": "Wait"}]}}})


def once(text, **keys):
    return {"text": text, "once": True, **keys}


def open_after(old, picked, new):
    return [choice.text for choice in carried_over(hub(old), picked, hub(new)).turn.choices[:-1]]


A, B, C = once("Ask about the letter"), once("Ask about the knife", result="It is hers."), once("Accuse her")
BLADE = B | {"text": "Mention the blade"}


class TestOnceMarks:
    @pytest.mark.parametrize(
        ("new", "still_open"),
        [
            pytest.param([once("New"), A, B, C], ["New", A["text"], C["text"]], id="added"),
            pytest.param([B, C, A], [C["text"], A["text"]], id="reordered"),
            pytest.param([A, BLADE, C], [A["text"], C["text"]], id="the spent one reworded"),
            pytest.param(
                [once("Ask about the knives"), B, C], ["Ask about the knives", C["text"]], id="another reworded"
            ),
            pytest.param([C, BLADE, A], [C["text"], A["text"]], id="reworded and reordered"),
            pytest.param(
                [once("Sing"), A, once("Ask about a knife"), C], ["Sing", A["text"], C["text"]], id="and added"
            ),
            pytest.param([A, B | {"add": {"n": 1}, "result": "Oh."}, C], [A["text"], C["text"]], id="new effects"),
            pytest.param([A, C], [A["text"], C["text"]], id="removed"),
            pytest.param([A, once("Fight", add={"n": 1}), C], [A["text"], "Fight", C["text"]], id="replaced"),
        ],
    )
    def test_a_mark_stays_with_its_option(self, new, still_open):
        assert open_after([A, B, C], [B["text"]], new) == still_open

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            (once("Ask about the knife"), once("Sing a song")),
            (once("Ask about the knife"), once("Ask about the weather")),
            (once("Ask about Tom", to="hub"), once("Ask about Tim", to="hub")),
            (once("Ask about the knife", result="Hers."), once("Ask about the key", result="Lost.")),
            (once("Beg", add={"n": 1}, result="A coin."), once("Sell your hat", add={"n": 1}, result="Sold.")),
            (once("Beg", add={"n": 1}, result="Done."), once("Pay", add={"n": -1}, result="Done.")),
        ],
    )
    def test_another_option_in_the_place_of_a_spent_one_is_offered(self, old, new):
        assert open_after([old], [old["text"]], [new]) == [new["text"]]

    def test_an_effect_that_many_options_have_identifies_none(self):
        beg, busk, sell = (once(text, add={"n": 1}) for text in ("Beg", "Busk", "Sell your hat"))
        assert open_after([beg, busk], ["Beg"], [sell, busk]) == ["Sell your hat", "Busk"]

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            (once("Ask about the knife"), once("Ask her about the knives")),
            (once("Ask abuot the knife", result="Hers."), once("Ask about the knife", result="It is hers.")),
            (once("Beg", add={"n": 1}), once("Hold out your hat", add={"n": 1})),
            (once("询问那把刀的事"), once("询问一下那把刀的事")),
        ],
    )
    def test_a_reworded_option_stays_spent(self, old, new):
        assert open_after([old], [old["text"]], [new]) == []

    def test_another_event_in_the_place_of_a_spent_one_happens(self):
        tale = "states: {a: {events: {once: true, text: A bell rings.}, options: [a]}}"
        assert play(carried_over(tale, [], tale.replace("bell rings", "dog barks")), "1").text == ["A dog barks."]

    def test_a_save_left_with_no_move_says_so_and_can_restart(self):
        old = hub([A])
        playing = carried_over(old, [A["text"]], old.replace(', {"text": "Wait"}', ""))
        assert ("no move" in playing.turn.text[-1], "Type restart" in playing.turn.text[-1]) == (True, True)
        assert all('"restart"' in playing.send(line).text[0] for line in ("1", "go on", "help"))
        assert len(play(playing, "restart").choices) == 1

    def test_options_with_one_label_are_told_apart_by_what_they_do(self):
        first, second = once("Search", add={"n": 1}), once("Search", add={"n": 10})
        playing = carried_over(hub([first, second]), ["1"], hub([second, first]))
        assert play(playing, "Search").values == {"n": 11}

    def test_an_id_keeps_the_mark_whatever_else_is_edited(self):
        old = [once("One", id="x"), once("Two", id="y")]
        assert open_after(old, ["One"], [once("One", id="y"), once("Three", id="x", add={"n": 1})]) == ["One"]

    @pytest.mark.parametrize("seed", range(30))
    def test_marks_survive_any_series_of_single_edits(self, seed):
        chooser = random.Random(seed)
        options = [once(f"Topic {number}", result=f"Answer {number}") for number in range(5)]
        spent = chooser.sample(options, 2)
        playing = game(hub(options))
        play(playing, *(option["text"] for option in spent))
        for number in range(6):
            edit = chooser.choice(["add", "reorder", "reword"])
            if edit == "add":
                options.insert(chooser.randrange(len(options)), once(f"Added {number}"))
            elif edit == "reorder":
                chooser.shuffle(options)
            else:
                chooser.choice(options)["text"] = f"Reworded {number}"
            playing = Game.restore(story(hub(options)), playing.save())
            expected = [option["text"] for option in options if option not in spent]
            assert [choice.text for choice in playing.turn.choices[:-1]] == expected

    def test_marks_of_events_follow_renames_and_rewording(self):
        old = """
            events: {bell: {once: true, text: Ding.}}
            every_turn: {once: true, text: Tick.}
            states: {a: {events: [bell, {once: true, text: Hello.}], options: [a]}}
        """
        new = """
            events: {gong: {was: bell, once: true, text: Bong.}}
            every_turn: {once: true, text: Tick tock.}
            states:
              b: {was: a, events: [{once: true, if: true, text: New.}, {once: true, text: Hullo.}, gong], options: [b]}
        """
        assert play(carried_over(old, ["1"], new), "1").text == ["New."]
