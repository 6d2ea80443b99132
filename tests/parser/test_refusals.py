"""What is said when a line comes to nothing."""

import pytest

from tests.helpers import game, play
from tests.parser.worlds import FORK, option, refused, room


def test_a_stray_letter_is_refused_where_there_are_only_options():
    assert "not one of the options" in refused(game("states: {a: {options: [a]}}"), "x")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("take xyzzy", 'This story does not know the word "xyzzy".'),
        ("take lmap", 'This story does not know the word "lmap". Did you mean "lamp"?'),
        ("tkae lamp", 'This story does not know the verb "tkae". Did you mean "take"?'),
        ("take sword", "You can't see any sword here."),
        ("take pearl", "You can't see any pearl here."),
        ("take peral", 'This story does not know the word "peral".'),
        ("take ladle", "Mrs. Gray has that, out of your reach."),
        ("take box", "It is nailed down."),
        ("take ring", "You already have the ring."),
        ("drop ring", "You had better keep the ring."),
        ("drop lamp", "You are not carrying the oil lamp."),
        ("x window", "You notice nothing more."),
        ("drop it", 'It is not clear what "it" means. Use a name.'),
        ("x", "What do you want to examine?"),
        ("take all swords", "You can't see any swords here."),
        ("upstairs", "You can't go up from here. Exits: north, down, swim, southeast, in and west."),
        ("eat lamp", "Nothing would come of that just now."),
        ("east", "You can't go east from here. Exits: north, down, swim, southeast, in and west."),
    ],
)
def test_refusals(house, line, reason):
    assert refused(house, line) == reason


def test_after_an_ending(house):
    assert play(house, "take brass. open box. take pearl. w").ending == "win"
    assert "undo" in refused(house, "e")
    assert play(house, "undo").state == "hall"


@pytest.mark.parametrize(("line", "word"), [("undo that", "undo"), ("please quit", "quit"), ("north quickly", "north")])
def test_a_word_that_stands_alone_is_not_called_unknown(fair, line, word):
    turn = fair.send(line)
    assert (turn.ok, turn.text) == (False, [f'Type "{word}" on its own.'])


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("go belwo", 'That is not one of the options. Did you mean 2, "Go below"?'),
        ("below", 'That is not one of the options. Did you mean 2, "Go below"?'),
        ("hied", 'That is not one of the options. Did you mean "hide"?'),
        ("xyzy", 'That is not one of the options. Type a number from 1 to 7, or "help".'),
        ("take lamp", 'That is not one of the options. Type a number from 1 to 7, or "help".'),
        ("north", 'That is not one of the options. Type a number from 1 to 7, or "help".'),
        ("8", 'There is no option "8". Type a number from 1 to 7, or "help".'),
        ("", 'Type a number from 1 to 7, or "help".'),
    ],
)
def test_a_slip_gets_a_kind_reply(line, reply):
    turn = game(FORK).send(line)
    assert (turn.ok, turn.text) == (False, [reply])


@pytest.mark.parametrize("line", ["east", "take coin", "take key", "open bag", "sing", "eat box"])
def test_anything_else_takes_what_would_be_refused(line):
    assert play(room(option("anything else")), line).text == ["Did anything else."]


@pytest.mark.parametrize(
    "line",
    ["xyzzy", "take xyzzy", "", "7", "take", "pray", "look", "help", "i", "x box", "undo", "save", "save box", "quit"],
)
def test_anything_else_leaves_the_rest(line):
    assert "Did anything else." not in room(option("anything else"), option("pray", locked="No.")).send(line).text
