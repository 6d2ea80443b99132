"""The player's own commands."""

import pytest

from storyrunner.parser.outcomes import Request
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import game, play, story
from tests.parser.worlds import FAIR, FORK


@pytest.mark.parametrize(
    ("line", "request_"),
    [
        ("n. /hint", Request("hint")),
        ("n and hint", Request("hint")),
        ("take key, /quit", Request("quit")),
        ("n then /save ./a.b.json", Request("save", "./a.b.json")),
        ("/save ./a.b.json", Request("save", "./a.b.json")),
    ],
)
def test_the_players_own_command_may_end_a_line(line, request_):
    playing = Playthrough(program_of(FAIR), 0)
    playing.send(line)
    assert playing.request == request_


@pytest.mark.parametrize(
    ("line", "request_"),
    [
        ("/quit", Request("quit")),
        ("0", Request("quit")),
        ("Hint.", Request("hint")),
        ("SAVE", Request("save")),
        ("save My Game", Request("save", "My Game")),
        ("/save princess", Request("save", "princess")),
        ("load ../Saves/one.v2.json", Request("load", "../Saves/one.v2.json")),
        ("1 then save ./a, b.json", Request("save", "./a, b.json")),
    ],
)
def test_the_players_own_commands(line, request_):
    playing = Playthrough(program_of(story(FORK)), 0)
    playing.send(line)
    assert playing.request == request_


def test_look_and_help():
    playing = game(FORK)
    assert play(playing, "look").text == ["You could hide."]
    help = " ".join(play(playing, "help").text)
    assert "undo" in help
    assert not any(word in help for word in ("xyzzy", "princess", "take", "exit"))
