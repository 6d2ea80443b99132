import json
import os
import signal
import subprocess
import sys
import time

import pytest

import storyrunner
from tests.helpers import CASES
from tests.maps.samples import svg_lines

FERRY = CASES / "stories" / "ferry.yaml"


def test_dot_goes_to_standard_output_as_utf_8(cli):
    done = cli("graph", FERRY, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == storyrunner.graph(storyrunner.load(FERRY)).source


@pytest.mark.parametrize(
    ("name", "sign"),
    [("m.SVG", b"<svg"), ("m.gv", b"digraph"), ("m.mmd", b"flowchart"), ("m.txt", b"Map of"), ("m.html", b"<!DOCTYPE")],
)
def test_the_extension_picks_the_format(cli, tmp_path, name, sign):
    done = cli("graph", "starship", "-o", name, env={"PATH": ""})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", f"Wrote {name}.\n")
    assert sign in (tmp_path / name).read_bytes()


def test_a_story_with_broken_links_gets_its_map_and_status_1(cli, tmp_path):
    (tmp_path / "s.yaml").write_text("states: {hall: {options: {Down: celar}}, cellar: {ending: win}}")
    done = cli("graph", "s.yaml", "-o", "m.svg", "--odds")
    assert done.returncode == 1
    assert "unknown-name" in done.stderr
    assert "no odds" in done.stderr
    assert {"MISSING STATE", "celar"} <= set(svg_lines((tmp_path / "m.svg").read_bytes()))


def test_a_story_that_cannot_be_read_leaves_the_older_map(cli, tmp_path):
    (tmp_path / "s.yaml").write_text("states: [")
    (tmp_path / "m.svg").write_text("older")
    assert cli("graph", "s.yaml", "-o", "m.svg", "--force").returncode == 1
    assert (tmp_path / "m.svg").read_text() == "older"


@pytest.mark.parametrize(
    ("arguments", "help"),
    [
        (["-o", "m.svgg"], "Did you mean `m.svg`?"),
        (["-o", "m.jpg"], "Did you mean `m.png`?"),
        (["-o", "map"], "has no extension"),
        (["-o", "."], "is a folder"),
        (["-o", "nowhere/m.svg"], "does not exist"),
        (["--around", "dek"], "Did you mean `deck`?"),
        (["--chapter", "One"], "Give its states a `chapter`"),
        (["--budget", "nan"], "in seconds"),
    ],
)
def test_wrong_usage_gets_a_fix_and_status_2(cli, tmp_path, arguments, help):
    done = cli("graph", FERRY, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert help in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_story_is_never_written_over(cli, tmp_path):
    (tmp_path / "s.txt").write_bytes(FERRY.read_bytes())
    assert cli("graph", "s.txt", "-o", "./s.txt", "--force").returncode == 2
    assert (tmp_path / "s.txt").read_bytes() == FERRY.read_bytes()


def test_problems_give_status_1_when_they_are_errors(cli):
    done = cli("graph", CASES / "stories" / "well.yaml", "--problems")
    assert done.returncode == 1
    assert "error: trap (path 1)" in done.stdout


@pytest.mark.skipif(os.name != "posix", reason="uses signals and a shell script")
def test_ctrl_c_stops_the_layout_and_leaves_the_older_map(tmp_path):
    started = tmp_path / "pid"
    sleeper = f"import os, time; open({json.dumps(str(started))}, 'w').write(str(os.getpid())); time.sleep(60)"
    (tmp_path / "slow.py").write_text(sleeper)
    (tmp_path / "dot").write_text(f'#!/bin/sh\nexec "{sys.executable}" slow.py\n')
    (tmp_path / "dot").chmod(0o755)
    (tmp_path / "m.svg").write_text("older")
    with subprocess.Popen(
        [sys.executable, "-m", "storyrunner", "graph", FERRY, "-o", "m.svg", "--force"],
        cwd=tmp_path,
        env=os.environ | {"PATH": str(tmp_path)},
        # A test run in the background inherits SIGINT as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (started.exists() and started.read_text()):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.read_text()), 0)
    assert (tmp_path / "m.svg").read_text() == "older"
