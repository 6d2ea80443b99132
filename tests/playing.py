"""Fixtures for tests that run `storyrunner play`. They assert nothing, so PYTEST_DONT_REWRITE."""

import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from storyrunner.cli.main import run

JSON = ("--json",)
FERRY = """\
title: The Ferry
health: 10
vars: {roll: 0, zero: 0, name: nobody}
states:
  quay:
    title: The Quay
    text: The *last* ferry is casting off.
    options:
      - {text: Board, to: deck}
      - {text: Roll, set: {roll: 1d1000}, result: "You roll {roll}."}
      - {text: Sign, ask: name, result: "Welcome, {name}."}
      - {text: Bribe, locked: You have no coins.}
      - {text: Divide, set: {roll: 1 / zero}}
  deck:
    text: Spray stings your face.
    events: {type: storm, text: A wave hits you., health: -6}
    options: [island, quay]
  island: {text: You made it., ending: win}
"""


@pytest.fixture
def ferry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)
    path = tmp_path / "ferry.yaml"
    path.write_text(FERRY, encoding="utf-8")
    return path


def is_save(path):
    return path.is_file() and path.name not in (".story", ".copied", ".endings")


@pytest.fixture
def saves():
    """Gives the files that play has kept, by name."""
    return lambda: {path.name: path for path in Path(os.environ["STORYRUNNER_HOME"]).rglob("*") if is_save(path)}


@pytest.fixture
def sit(ferry, tmp_path_factory, monkeypatch, capsys):
    """Run `play` in this process, with these lines as a script."""

    def run_play(*lines, arguments=("ferry.yaml",), flags=()):
        script = tmp_path_factory.mktemp("script") / "lines"
        script.write_bytes("".join(f"{line}\n" for line in lines).encode())
        with script.open(encoding="utf-8") as stream, monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", stream)
            status = run(["play", *arguments, *flags])
        out, err = capsys.readouterr()
        turns = [json.loads(line) for line in out.splitlines()] if "--json" in flags else None
        return SimpleNamespace(status=status, out=out, err=err, turns=turns)

    return run_play


def last(sit, *lines, flags=()):
    return sit(*lines, flags=(*JSON, *flags)).turns[-1]
