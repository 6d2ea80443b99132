"""Effects, events and options, as a player meets them."""

import pytest

from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import game, play, story


def opening(events, top=""):
    """The first turn of a story whose first state tries these events."""
    others = "b: {text: in b, options: [a]}, c: {text: in c, options: [a]}"
    return game(f"{top}\nstates: {{a: {{events: {events}, options: [a]}}, {others}}}").turn


def test_entering_counts_the_visit_then_applies_effects_then_shows_text_then_tries_events():
    playing = game("""
        vars: {n: 0}
        states:
          a:
            events: {text: "event {n}", add: {n: 10}}
            text: "visit {visits(a)}, n {n}"
            add: {n: 1}
            options: [a]
    """)
    assert playing.turn.text == ["visit 1, n 1", "event 11"]
    assert play(playing, "1").text == ["visit 2, n 12", "event 22"]


def test_a_firing_event_goes_effects_text_one_of_then_and_leaves_last():
    events = '{to: b, then: {text: then}, one_of: [{text: drawn}], text: "n {n}", add: {n: 1}}'
    assert opening(events, "vars: {n: 0}").text == ["n 1", "drawn", "then", "in b"]


def test_leaving_stops_every_event_around_it():
    turn = opening("[{to: c, then: [{to: b}, {text: sibling}]}, {text: next}]")
    assert (turn.state, turn.text) == ("b", ["in b"])


@pytest.mark.parametrize("reason", ["if: false", "chance: 0"])
def test_else_is_tried_when_an_event_does_not_fire(reason):
    assert opening(f"{{{reason}, text: fired, then: {{text: chained}}, else: {{text: missed}}}}").text == ["missed"]


def test_else_is_tried_when_an_event_is_spent():
    playing = game("states: {a: {events: {once: true, text: first, else: {text: later}}, options: [a]}}")
    assert [playing.turn.text, play(playing, "1").text, play(playing, "1").text] == [["first"], ["later"], ["later"]]


def test_once_is_spent_only_by_firing():
    playing = game("states: {a: {events: {once: true, if: visits(a) >= 2, text: now}, options: [a]}}")
    assert [playing.turn.text, play(playing, "1").text, play(playing, "1").text] == [[], ["now"], []]


def test_a_named_event_is_spent_everywhere_but_each_alias_has_its_own_mark():
    playing = game("""
        events: {named: {once: true, text: named}}
        states:
          a: {events: [named, &copy {once: true, text: copy}], options: [b]}
          b: {events: [named, *copy], options: [a]}
    """)
    assert [playing.turn.text, play(playing, "1").text, play(playing, "1").text] == [["named", "copy"], ["copy"], []]


def test_one_of_draws_only_from_those_that_can_fire_and_may_draw_nothing():
    playing = game("""
        states:
          a:
            events: {one_of: [{once: true, text: x}, {once: true, text: y}, {if: false, text: z}], then: {text: after}}
            options: [a]
    """)
    first, second, third = playing.turn.text, play(playing, "1").text, play(playing, "1").text
    assert sorted([first, second]) == [["x", "after"], ["y", "after"]]
    assert third == ["after"]


def test_an_event_may_chain_into_itself():
    turn = opening("count", "vars: {n: 0}\nevents: {count: {if: n < 5000, add: {n: 1}, then: count}}")
    assert turn.values == {"n": 5000}


@pytest.mark.parametrize(
    ("expression", "value"),
    [("-7 / 2", -4), ("7 / -2", -4), ("-7 % 3", 2), ("7 % -3", -2), ("500 * 500", 50), ("-500 * 500", -50)],
)
def test_arithmetic_rounds_down_and_writes_are_clamped(expression, value):
    turn = opening(f'{{set: {{n: "{expression}"}}}}', "vars: {n: {start: 0, min: -50, max: 50}}")
    assert turn.values == {"n": value}


@pytest.mark.parametrize(
    "condition", ["n == 0 or 1 / n > 0", "not (n != 0 and 1 / n > 0)", "(1 / n if n > 0 else 1) > 0"]
)
def test_a_division_that_is_not_needed_is_not_made(condition):
    assert opening(f'{{if: "{condition}", text: fired}}', "vars: {n: {start: 0, max: 3}}").text == ["fired"]


def test_a_text_variable_takes_the_values_of_the_moment_and_is_never_read_as_markup():
    playing = game("""
        vars: {n: 1, note: none, name: nobody}
        states:
          a:
            text: "{note}; {name}"
            options: [{text: Write, ask: name, set: {note: "n was {n}"}, then: {add: {n: 1}}, to: a}]
    """)
    assert play(playing, "Write", "*{n}*").text == ["n was 1; *{n}*"]


class TestOptions:
    STORY = """
        vars: {n: 0}
        options: [{text: Rest, result: You rest.}]
        states:
          a:
            text: Hall.
            options:
              - {text: Count, add: {n: 1}, result: "{n}."}
              - {text: Door, if: n > 0, locked: It is shut., to: b}
              - {text: Secret, if: n > 1, to: b}
              - {text: Sign, locked: Never.}
              - {text: Peek, once: true, chance: 0, else: {text: Nothing.}}
              - {command: xyzzy, to: b}
          b: {ending: win}
    """

    def test_the_menu_lists_open_and_locked_options_then_the_top_level(self):
        assert [(choice.text, choice.locked) for choice in game(self.STORY).turn.choices] == [
            ("Count", None),
            ("Door", "It is shut."),
            ("Sign", "Never."),
            ("Peek", None),
            ("Rest", None),
        ]

    def test_a_move_that_does_not_leave_does_not_enter_again(self):
        assert play(game(self.STORY), "count").text == ["1."]

    def test_a_locked_option_gives_its_reason_and_is_no_move(self):
        playing = game(self.STORY)
        turn = playing.send("Door")
        assert (turn.ok, turn.text) == (False, ["It is shut."])
        assert not playing.undo().ok

    def test_once_is_spent_by_picking_even_if_the_chance_fails(self):
        turn = play(game(self.STORY), "Peek")
        assert turn.text == ["Nothing."]
        assert "Peek" not in [choice.text for choice in turn.choices]

    def test_an_ending_offers_nothing_and_takes_no_move(self):
        playing = game(self.STORY)
        turn = play(playing, "xyzzy")
        assert (turn.ending, turn.choices) == ("win", [])
        assert not playing.send("Rest").ok

    def test_a_program_cannot_change_the_menu_through_a_turn(self):
        playing = game("states: {a: {options: [a]}}")
        for _ in range(3):
            assert playing.turn.choices == [{"text": "a", "locked": None}]
            playing.turn.choices[0]["text"] = "changed"
            playing.turn.choices.clear()
            play(playing, "1")


class TestTheStatesOwnTo:
    STORY = """
        options: [{text: Rest}]
        states:
          a:
            to: b
            options:
              - {text: Plain}
              - {text: Fail, chance: 0, to: c}
              - {text: Flee, chance: 0, else: {to: c}}
          b: {to: d, options: [{text: Shut, locked: Shut.}]}
          c: {ending: lose}
          d: {ending: win}
    """

    @pytest.mark.parametrize(("line", "state"), [("Plain", "d"), ("Fail", "d"), ("Flee", "c"), ("Rest", "a")])
    def test_it_serves_the_states_options_and_is_taken_when_none_is_open(self, line, state):
        assert play(game(self.STORY), line).state == state


class TestAsk:
    STORY = """
        vars: {name: nobody}
        states:
          a: {options: [{text: Sign, ask: name, result: "Hello, {name}.", to: b}]}
          b: {options: [a]}
    """

    def test_the_next_line_is_the_answer_whatever_it_says(self):
        playing = game(self.STORY)
        turn = play(playing, "Sign")
        assert (turn.asking, turn.choices, turn.state) == ("name", [], "a")
        turn = play(playing, "  undo   it ")
        assert (turn.asking, turn.text, turn.state) == (None, ["Hello, undo it."], "b")

    def test_the_question_stays_open_after_an_empty_line_or_a_look(self):
        playing = game(self.STORY)
        play(playing, "Sign")
        assert not playing.send(" ").ok
        assert play(playing, "/look").asking == "name"
        assert play(playing, "Ada").values == {"name": "Ada"}

    def test_undo_takes_back_the_question_or_both_lines(self):
        playing = game(self.STORY)
        assert play(playing, "Sign", "/undo").asking is None
        assert play(playing, "Sign", "Ada", "undo").values == {"name": "nobody"}
        assert not playing.undo().ok

    def test_an_answer_holds_no_control_characters(self):
        assert play(game(self.STORY), "Sign", "A\x1b[2J").values == {"name": "A\ufffd[2J"}


class TestText:
    def test_title_author_and_intro_are_shown_once(self):
        playing = game("{title: T, author: A, intro: Before., states: {a: {text: Here., options: [a]}}}")
        assert playing.turn.text == ["T", "by A", "Before.", "Here."]
        assert play(playing, "1").text == ["Here."]

    def test_paragraphs_conditions_braces_and_markup(self):
        playing = game("""
            states:
              a:
                text:
                  - "*One* {{two}}\\n\\n**three**"
                  - {if: visited(a), text: seen, else: unseen}
                  - {if: not at(a), text: away}
                  - |
                    kept  as
                      written
                ending: true
        """)
        assert playing.turn.text == ["One {two}", "three", "seen", "kept  as\n  written"]

    def test_variations_all_come_up_and_hold_still_between_moves(self):
        playing = game("states: {a: {text: [{one_of: [x, y, z]}], options: [a]}}")
        seen = set()
        for _ in range(40):
            text = play(playing, "1").text
            assert play(playing, "look").text == text
            seen.update(text)
        assert seen == {"x", "y", "z"}

    @pytest.mark.parametrize(
        ("top", "status"), [("", None), ("health: 9", "Health: 9/9"), ('health: 9\nstatus: "HP {health}"', "HP 9")]
    )
    def test_the_status(self, top, status):
        assert opening("[]", top).status == status


def test_the_intro_is_at_the_start_wherever_that_is_in_the_file():
    playing = game("""
        start: b
        intro: "{at(a)} {at(b)}"
        states: {a: {ending: win}, b: {options: [a]}}
    """)
    assert playing.turn.text == play(playing, "1", "restart").text == ["false true"]


def test_an_event_carries_its_type_and_the_health_that_really_changed():
    playing = Playthrough(
        program_of(
            story("""
                health: 10
                states:
                  a:
                    set: {health: 8}
                    events: [{type: combat, text: Ow., health: -3}, {health: 50}, {text: Full., health: 1}]
            """)
        )
    )
    shown = [(paragraph.text, paragraph.label, paragraph.health) for paragraph in playing.paragraphs]
    assert shown == [("Ow.", "combat", -3), ("", None, 5), ("Full.", None, 0)]
