"""What needs a real terminal, or a writer who edits while the game waits."""

import os
import select
import subprocess
import sys
import time

import pytest

pytest_plugins = ["tests.playing"]
pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

# The new process takes the terminal as its own, so that Ctrl-C reaches it.
LAUNCH = """
import fcntl, signal, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.argv.pop(1) == "no readline":
    sys.modules["readline"] = None
from storyrunner.cli.main import main
main()
"""


class Terminal:
    def __init__(self, arguments, columns, env, editor):
        self.screen, keyboard = pty.openpty()
        termios.tcsetwinsize(keyboard, (24, columns))
        environment = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1", "NO_COLOR": ""} | env
        command = [sys.executable, "-c", LAUNCH, editor, "play", *arguments]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), keyboard)
        self.process = subprocess.Popen(command, env=environment, start_new_session=True, **streams)
        os.close(keyboard)

    def until(self, words=""):
        """What is shown up to the first prompt after these words."""
        shown, deadline = b"", time.monotonic() + 60
        while not (words.encode() in shown and shown.endswith(b"> ")):
            assert time.monotonic() < deadline, shown
            if select.select([self.screen], [], [], 1)[0]:
                shown += os.read(self.screen, 4096)
        return shown.decode().replace("\r", "")

    def type(self, keys, words=""):
        os.write(self.screen, keys.encode())
        return self.until(words)

    def leave(self, key):
        # Readline shows its prompt a moment before it listens for signals.
        time.sleep(0.1)
        os.write(self.screen, key.encode())
        return self.process.wait(60)


@pytest.fixture
def terminal(ferry):
    opened = []

    def start(*flags, columns=80, env=None, editor="readline"):
        opened.append(Terminal(["ferry.yaml", *flags], columns, env or {}, editor))
        return opened[-1]

    yield start
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.screen)


def test_colour_history_and_ctrl_c_then_the_autosave_is_offered(terminal):
    game = terminal("--seed", "1")
    assert "\x1b[3mlast\x1b[0m" in game.until()
    game.type("Roll\r", "You roll")
    game.type("\x1b[A\r", "You roll")
    game.type("oard\x01B\r", "Spray")
    assert game.leave("\x03") == 130
    game = terminal()
    assert "deck, after 3 moves" in game.until("Continue it?")
    game.type("\r", "Spray")
    assert game.leave("\x04") == 0


def test_no_color_a_narrow_terminal_no_readline_and_a_declined_autosave(terminal, sit):
    sit("Board")
    game = terminal(columns=30, env={"NO_COLOR": "1"}, editor="no readline")
    shown = game.until() + game.type("what\r", "yes") + game.type("n\r", "*last*") + game.type("2\r", "You roll")
    assert "\x1b" not in shown
    assert max(map(len, shown.splitlines())) < 30
    game.type("load autosave\r", "Spray")


def test_plain_is_words_alone(terminal):
    game = terminal("--plain")
    shown = game.until() + game.type("1\r", "wave") + game.type("1\r", "The End")
    assert shown.isascii()
    assert "\x1b[0m" not in shown


def test_watch_keeps_the_place_through_edits_mistakes_and_undo(terminal, ferry):
    def edit(old, new, file=ferry):
        file.write_text(file.read_text().replace(old, new))

    chapter = ferry.parent / "more.yaml"
    chapter.write_text("states: {cabin: {text: It is snug., options: [deck]}}")
    game = terminal("--watch", "--plain")
    game.until()
    edit("The *last* ferry", "The first ferry")
    game.until("The first ferry")
    game.type("Board\r", "Spray")
    edit("[island, quay]", "[island, cabn]\ninclude: more.yaml\n#")
    assert "ferry.yaml:" in game.until("as it was")
    edit("cabn]\ninclude: more.yaml\n#", "cabin]")
    edit("health: 10", "health: 10\ninclude: more.yaml")
    assert "Health: 4/10" in game.until("2. cabin")
    game.type("2\r", "snug")
    edit("snug", "cramped", chapter)
    game.until("cramped")
    edit("cabin", "berth")
    edit("cabin", "berth", chapter)
    game.until("Your place cannot be kept")
    game.type("undo\r", "2. berth")
    assert "Health: 10/10" in game.type("undo\r", "The first ferry")
    game.type("undo\r", "nothing to undo")
    assert game.leave("\x04") == 0


def test_watch_undoes_a_restart_past_a_reload_and_the_saves_follow_a_rewrite(terminal, ferry, sit, saves):
    game = terminal("--watch", "--plain")
    game.until()
    game.type("Board and save\r", "Saved")
    game.type("restart then Roll\r", "You roll")
    ferry.write_text(ferry.read_text().replace("The Ferry", "The Packet").replace("Spray", "Sleet"))
    game.until("reloaded")
    assert "Sleet" in game.type("undo then undo\r", "the game that you left")
    game.type("2\r", "casting off")
    assert game.leave("\x04") == 0
    turn = sit("load autosave", flags=["--json"]).turns[-1]
    assert (turn["state"], turn["values"]["health"]) == ("quay", 4)
    assert sit("load", flags=["--json"]).turns[-1]["state"] == "deck"


def test_a_game_that_is_slow_to_write_is_written_while_the_reader_thinks(terminal, ferry, saves):
    variables = ", ".join(f"note{number}: {'x' * 5000}" for number in range(300))
    ferry.write_text(ferry.read_text().replace("vars: {", f"vars: {{{variables}, "))
    game = terminal("--plain")
    game.until()
    for _ in range(5):
        game.type("Roll\r", "You roll")
    deadline = time.monotonic() + 30
    while '"moves": 5' not in saves()["autosave.json"].read_text():
        assert time.monotonic() < deadline
        time.sleep(0.05)
