"""Terminals, file names and errors as other systems have them."""

import ctypes
import errno
import io
import json
import os
import sys
from types import SimpleNamespace

import pytest

import storyrunner
from storyrunner.cli import console
from storyrunner.support.files import write_atomically
from storyrunner.support.problems import file_problem

STUCK = "states:\n  日本: {options: {Gö — on: b, Win: c}}\n  b: {text: Stuck.}\n  c: {ending: win}\n"
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems keep names as Unicode.")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_output_for_programs_does_not_depend_on_the_terminal(cli, write, encoding):
    write({"łódź.yaml": STUCK})
    annotation, report = (
        cli("check", "łódź.yaml", "--format", form, env={"PYTHONIOENCODING": encoding}).stdout
        for form in ("github", "json")
    )
    assert annotation.startswith("::error file=łódź.yaml,")
    assert "1. Gö — on -> `b`" in annotation
    assert json.loads(report)["stories"][0]["findings"][0]["witness"]["moves"] == ["Gö — on"]


@pytest.mark.parametrize("env", [{"PYTHONIOENCODING": "cp1252"}, C_LOCALE])
def test_play_reads_a_pipe_as_utf_8_whatever_the_locale(cli, write, env):
    write({"a.yaml": STUCK})
    done = cli("play", "a.yaml", "--json", input="Gö — on\n", env=env)
    assert json.loads(done.stdout.splitlines()[-1])["state"] == "b"


def test_words_for_people_reach_a_pipe_as_utf_8_whatever_the_locale(cli, write):
    write({"a.yaml": STUCK, "b.yaml": "states: {a: {to: 日本}}"})
    assert "Gö — on" in cli("play", "a.yaml", env=C_LOCALE).stdout
    assert "Gö — on" in cli("check", "a.yaml", env=C_LOCALE).stdout
    assert "日本" in cli("graph", "b.yaml", env=C_LOCALE).stderr


def test_with_no_graphviz_at_all_only_pictures_are_missing(command, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    done = command("graph", "house", "-o", "map.svg")
    assert (done.status, os.listdir()) == (2, [])
    assert "needs the program Graphviz" in done.err
    assert "https://graphviz.org/download/" in done.err
    assert [command("graph", "house", "-o", f"map.{end}").status for end in ("html", "mmd", "txt", "dot")] == [0] * 4
    shown = storyrunner.graph(storyrunner.loads(STUCK))._repr_mimebundle_()
    assert "needs the program Graphviz" in shown["text/plain"]


@only_linux
@pytest.mark.parametrize(
    ("name", "written", "env"),
    [(b"caf\xe9 noir", "caf� noir", {}), ("café noir".encode(), "café noir", C_LOCALE)],
)
def test_a_witness_finds_a_story_whose_name_the_system_cannot_decode(cli, write, tmp_path, name, written, env):
    story = os.fsdecode(name + b"/" + name + b".yaml")
    write({story: STUCK})
    assert cli("check", story, "--witnesses", "out", env=env).returncode == 1
    (witness,) = (tmp_path / "out").iterdir()
    assert f"../{written}/{written}.yaml" in witness.read_text(encoding="utf-8")
    assert cli("test", "out", env=env).returncode == 0


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def fileno(self):
        return 1


@pytest.mark.parametrize("is_modern", [True, False])
def test_a_windows_console_gets_colour_only_if_it_agrees_to_obey_the_codes(monkeypatch, is_modern):
    modes = []

    def get_mode(handle, mode):
        mode._obj.value = 3
        return 1

    kernel = SimpleNamespace(GetConsoleMode=get_mode, SetConsoleMode=lambda _, mode: modes.append(mode) or is_modern)
    monkeypatch.setenv("TERM", "")
    monkeypatch.setenv("NO_COLOR", "")
    with monkeypatch.context() as patch:
        patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        patch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=lambda number: number))
        patch.setattr(sys, "platform", "win32")
        has_colour = console.wants_colour(Terminal())
    assert (has_colour, modes) == (is_modern, [7])


def test_a_pipe_that_closes_as_on_windows_is_no_error(command, tmp_path, monkeypatch):
    class ClosedPipe(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe(open(tmp_path / "pipe", "wb")) as pipe, monkeypatch.context() as patch:
        patch.setattr(console, "_output_closed", False)
        patch.setattr(sys, "stdout", pipe)
        assert command("explain") == (0, "", "")


@pytest.mark.parametrize(
    ("number", "name", "words"),
    [
        (errno.EINVAL, "who?.yaml", "no punctuation"),
        (errno.ENAMETOOLONG, "long.yaml", "shorter name"),
        (errno.ENOTDIR, "tale.yaml/map.svg", "is a file, where a folder should be"),
        (errno.EACCES, "map.pdf", "no other program has it open"),
        (errno.EISDIR, "", "Give the file a name"),
        (errno.ENOSPC, "map.pdf", "disk has room"),
    ],
)
def test_the_fix_for_a_file_fits_the_cause(number, name, words):
    assert words in file_problem(OSError(number, os.strerror(number), name)).help


def test_a_file_that_is_held_open_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals = [PermissionError(errno.EACCES, "Access is denied")] * 2

    def replace(draft, target, real=os.replace):
        if refusals:
            raise refusals.pop()
        real(draft, target)

    monkeypatch.setattr(os, "replace", replace)
    write_atomically(tmp_path / "save.json", "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("save.json", "new")]


@only_linux
def test_a_witness_is_named_as_it_must_be_typed(command, write):
    write({"a.yaml": STUCK})
    assert "`--replay 'my ways/a-1.walk.yaml'`" in command("check", "a.yaml", "--witnesses", "my ways").out
