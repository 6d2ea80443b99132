"""Death, `call` and `return`, `every_turn` and faults."""

import pytest

import storyrunner
from tests.helpers import game, play


class TestDeath:
    STORY = """
        health: 10
        states:
          a:
            options:
              - {text: Stay, health: -10}
              - {text: Walk, health: -10, to: b}
              - {text: Win, health: -10, to: won}
              - {text: Revive, health: -15, then: {health: 6}}
              - {text: Overkill, health: -500, then: {health: 11}}
              - {text: Heal, health: 5}
              - {text: Call, call: routine}
          b: {text: Never seen., health: 10, options: [a]}
          routine: {health: -10, return: true}
          won: {ending: win}
    """

    @pytest.mark.parametrize("line", ["Stay", "Walk", "Call"])
    def test_it_comes_before_waiting_entering_or_resuming(self, line):
        turn = play(game(self.STORY), line)
        assert (turn.state, turn.ending) == ("death", "lose")
        assert "Never seen." not in turn.text

    def test_an_ending_is_entered_even_by_the_dead(self):
        assert play(game(self.STORY), "Win").ending == "win"

    @pytest.mark.parametrize(("line", "health"), [("Revive", 1), ("Overkill", 1), ("Heal", 10)])
    def test_health_may_dip_below_zero_and_stays_within_its_maximum(self, line, health):
        turn = play(game(self.STORY), line)
        assert (turn.state, turn.values["health"]) == ("a", health)

    def test_a_death_state_may_wait_and_has_forgotten_the_calls(self):
        playing = game("""
            health: 1
            states:
              a: {options: [{text: Call, call: pit}]}
              pit: {health: -1, options: [{text: Back, return: true}]}
              death:
                options: [{text: Back, return: true}, {text: Crawl, to: a}, {text: Rise, health: 1, to: a}]
        """)
        assert (play(playing, "Call").state, playing.turn.ending) == ("death", None)
        assert not playing.send("Back").ok
        assert play(playing, "Crawl").state == "death"
        assert play(playing, "Rise").state == "a"


class TestCalls:
    STORY = """
        states:
          a:
            text: A.
            options:
              - {text: Resume, call: routine}
              - {text: Onward, call: routine, to: b}
              - {text: Again, call: routine, to: a}
          b: {text: B., call: quick, to: c}
          c: {ending: win}
          quick: {text: Quick., return: true}
          routine:
            options:
              - {text: Back, return: true}
              - {text: Away, return: true, to: lost}
              - {text: Deeper, call: routine}
          lost: {options: [{text: Back, return: true}]}
    """

    def test_a_state_that_called_is_resumed_and_not_entered(self):
        turn = play(game(self.STORY), "Resume", "Back")
        assert (turn.state, turn.text) == ("a", [])

    def test_a_remembered_to_is_entered(self):
        assert play(game(self.STORY), "Again", "Back").text == ["A."]
        turn = play(game(self.STORY), "Onward", "Back")
        assert (turn.state, turn.text) == ("c", ["B.", "Quick."])

    def test_return_with_to_forgets_the_place(self):
        playing = game(self.STORY)
        play(playing, "Resume", "Away")
        assert not playing.send("Back").ok

    def test_eight_places_are_remembered_and_a_ninth_is_a_fault(self):
        playing = game(self.STORY)
        play(playing, "Resume", *["Deeper"] * 7)
        assert "ninth" in playing.send("Deeper").text[0]
        assert play(playing, *["Back"] * 7).state == "routine"
        assert play(playing, "Back").state == "a"


class TestEveryTurn:
    STORY = """
        health: 5
        vars: {turns: 0}
        every_turn:
          - add: {turns: 1}
          - {if: at(trapdoor), to: cellar}
          - {if: at(gas), health: -5}
          - {if: at(closing), set: shut}
        states:
          a:
            options:
              - {text: Wait}
              - {text: Far, to: corridor}
              - {text: Fall, to: trapdoor}
              - {text: Gas, to: gas}
              - {text: Close, to: closing}
              - {text: Die, health: -5}
              - {text: End, to: end}
              - {text: Shut, locked: Shut.}
          corridor: {to: cellar}
          trapdoor: {options: [a]}
          cellar: {options: [a]}
          gas: {options: [a]}
          closing: {options: [{text: Stay, if: not shut}], to: cellar}
          end: {ending: win}
    """

    @pytest.mark.parametrize(
        ("line", "state", "turns"),
        [
            ("Wait", "a", 1),
            ("Far", "cellar", 1),
            ("Fall", "cellar", 1),
            ("Gas", "death", 1),
            ("Close", "cellar", 1),
            ("Die", "death", 0),
            ("End", "end", 0),
            ("Shut", "a", 0),
            ("look", "a", 0),
            ("nonsense", "a", 0),
        ],
    )
    def test_it_is_tried_once_where_a_move_would_first_wait(self, line, state, turns):
        turn = game(self.STORY).send(line)
        assert (turn.state, turn.values["turns"]) == (state, turns)

    @pytest.mark.parametrize("line", ["undo", "restart"])
    def test_the_move_that_ended_the_story_leaves_no_turn_owing(self, line):
        assert play(game(self.STORY), "End", line).values["turns"] == 0

    def test_it_is_not_tried_on_loading(self):
        playing = game(self.STORY)
        play(playing, "Wait")
        assert storyrunner.Game.restore(storyrunner.loads(self.STORY), playing.save()).turn.values["turns"] == 1


class TestFaults:
    STORY = """\
        vars: {n: 0, roll: 0}
        events: {spin: {add: {roll: 1}, then: spin}}
        states:
          a:
            options:
              - {text: Divide, once: true, result: Unseen., set: {roll: d100}, to: b}
              - {text: Return, set: {roll: d100}, return: true}
              - {text: Circle, to: c}
              - {text: Spin, then: spin}
          b: {set: {roll: 1 / n}, options: [a]}
          c: {to: d}
          d: {to: c}
    """

    @pytest.mark.parametrize(
        ("line", "place", "cause"),
        [
            ("Divide", ":10:", "divides by zero"),
            ("Return", ":7:", "no place to go back to"),
            ("Circle", ":1", "100,000 times"),
            ("Spin", ":4:", "100,000 times"),
        ],
    )
    def test_a_fault_is_located_and_leaves_the_game_as_it_was(self, line, place, cause):
        playing = game(self.STORY)
        before, choices = playing.save(), playing.turn.choices
        turn = playing.send(line)
        [message] = turn.text
        assert f"<story>{place}" in message
        assert cause in message
        assert (turn.ok, turn.choices, playing.save(), playing.machine.state) == (False, choices, before, "a")
        assert not playing.undo().ok

    def test_a_fault_in_the_opening_is_a_story_error(self):
        with pytest.raises(storyrunner.StoryError) as raised:
            game("states: {a: {return: true}}")
        assert [finding.rule for finding in raised.value.findings] == ["fault"]
