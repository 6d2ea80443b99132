"""ruamel.yaml.clib has no wheel for some systems."""

import subprocess
import sys

import pytest

import storyrunner
from storyrunner.syntax.yaml import parsers, reader
from tests.helpers import CASES, ROOT, STORIES

WITHOUT = "import sys; sys.modules['_ruamel_yaml'] = None; from storyrunner.cli.main import main; main()"


def outcome(path):
    report = storyrunner.check(path, quick=True)
    has_errors = any(finding.severity == "error" for finding in report.findings)
    return [*map(str, report.findings)], has_errors or storyrunner.Game(storyrunner.load(path), seed=0).turn.text


@pytest.mark.parametrize(
    "path", sorted({*(CASES / "files").iterdir()} - {CASES / "files" / "expected.json"}), ids=lambda path: path.stem
)
def test_a_file_is_read_alike(path, monkeypatch):
    expected = outcome(path)
    monkeypatch.setattr(parsers, "HAS_C_PARSER", False)
    assert outcome(path) == expected


def test_tabs_between_words_and_at_the_ends_of_lines(monkeypatch):
    monkeypatch.setattr(parsers, "HAS_C_PARSER", False)
    story = storyrunner.loads("states:\t\n  a:\t# first\n    text:\tOne\ttwo.\t\n    ending: 'win'\t\n")
    assert storyrunner.Game(story).turn.text[0].split() == ["One", "two."]


def test_the_command_runs():
    command = [sys.executable, "-c", WITHOUT, "check", "--quick", STORIES / "starship.yaml"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("has_c_parser", "notes"), [(True, 0), (False, 1)])
def test_a_large_story_says_what_is_missing(has_c_parser, notes, monkeypatch, caplog):
    monkeypatch.setattr(reader, "HAS_C_PARSER", has_c_parser)
    storyrunner.loads("intro: " + "word " * 100_000 + "\nstates: {a: {ending: win}}")
    assert caplog.text.count("pip install ruamel.yaml.clib") == notes
