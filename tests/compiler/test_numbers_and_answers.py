"""What `fair`, `formulas`, `ask` and `carry` are lowered to."""

import pytest

from storyrunner.core.serialisation import dumps, loads
from storyrunner.story import program_of
from tests.helpers import game, play, story


@pytest.mark.parametrize(
    ("start", "percent", "after"),
    [
        (50, 20, 60),
        (50, -20, 38),
        (99, 50, 99),
        (-9, -50, -9),
        (3, 33, 35),
        (3, -33, -1),
        (7, 250, 100),
        (7, -250, -10),
    ],
)
def test_fair_rounds_its_step_down(start, percent, after):
    playing = game(f"""
        vars: {{charm: {{start: {start}, min: -10, max: 100}}, share: {percent}}}
        states: {{a: {{fair: {{charm: share}}, ending: win}}}}
    """)
    assert playing.turn.values["charm"] == after


def test_fair_takes_health_towards_0():
    playing = game("health: {name: Nerve}\nstates: {a: {fair: {health: -25}, ending: win}}")
    assert playing.turn.values["health"] == 75


def test_a_formula_means_what_its_expression_would_in_brackets():
    written = """
        vars: {{a: 0, b: 2}}
        {formulas}
        states:
          s:
            text: "{{{total} * 2}}"
            options: [{{text: Roll, set: {{a: {roll} * 100 - {roll}, rich: {rich}}}}}]
    """
    named = "formulas: {total: a + b, roll: die + 6 / b, die: d6, big: b > 1}"
    games = [
        game(written.format(formulas=named, total="total", roll="roll", rich="big")),
        game(written.format(formulas="", total="(a + b)", roll="(d6 + 6 / b)", rich="b > 1")),
    ]
    first, second = ([each.turn, *(each.send(line) for line in ["Roll", "look"] * 5)] for each in games)
    assert first == second
    assert first[0].text[-1] == "4"


DOOR = """
    vars: {word: ""}
    formulas: {password: '"Straße Frei"'}
    states:
      door:
        options:
          - text: Speak
            ask: word
            then: [{if: password == word, to: inside}, {if: word != "STRASSE FREI" and word != "no", text: "{word}?"}]
      inside: {ending: win}
"""


@pytest.mark.parametrize(
    ("answer", "state"), [("STRASSE   frei", "inside"), ("straße frei", "inside"), ("Frei", "door")]
)
def test_an_answer_is_compared_whatever_its_capitals(answer, state):
    turn = play(game(DOOR), "Speak", answer)
    assert (turn.state, turn.values["word"].split()) == (state, answer.split())


def test_the_core_lists_the_answers_that_matter():
    program = loads(dumps(program_of(story(DOOR))))
    assert [sorted(word.casefold() for word in words) for words in program.answers.values()] == [["no", "strasse frei"]]


def test_carry_counts_what_is_held_directly():
    playing = game("""
        style: adventure
        carry: 2
        items: {bag: {holds: []}, cup: , pin: , hat: }
        states:
          hall: {items: [bag, cup, pin], options: [{text: Beg, give: hat}]}
    """)
    play(playing, "take bag", "take cup")
    assert not playing.send("take pin").ok
    play(playing, "put cup in bag", "take pin")
    assert not playing.send("take cup").ok
    assert "hat" in play(playing, "Beg").inventory


def test_plain_keys_reach_the_core_and_its_json():
    program = program_of(
        story("""
            id: tale
            title: A Tale
            health: {name: Nerve, start: 3}
            allow: {undo: false}
            pages: {map: North is up., stats: {title: You, text: Fine.}}
            states: {a: {ending: win, rank: -2}}
        """)
    )
    copy = loads(dumps(program))
    assert (copy.id, copy.title, copy.health_name, copy.states[0].rank) == ("tale", "A Tale", "Nerve", -2)
    assert (copy.allows_undo, copy.allows_hint) == (False, True)
    assert copy.pages == program.pages
    assert [page.title for page in copy.pages] == ["map", "You"]
