"""`check --against`: where the older version comes from, and what is written."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.helpers import CASES, ROOT

OLD, TICKET, RENAMED = (
    (CASES / "edits" / f"{name}.yaml").read_text("utf-8") for name in ("old", "new-ticket", "renamed")
)
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(*arguments):
    settings = "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"
    subprocess.run(["git", *settings, *arguments], check=True, capture_output=True)


@pytest.fixture
def release(command, write):
    def commit(files):
        write(files)
        git("init")
        git("add", ".")
        git("commit", "-m", "First")
        git("tag", "v1.0")

    return commit


def split(text):
    """The same story, with its states in a file that it includes."""
    head, states = text.split("states:\n")
    return {
        "tales/ferry.yaml": f"{head}start: lane\ninclude: parts/*.yaml\n",
        "tales/parts/é 1.yaml": f"states:\n{states}",
    }


def everything():
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path().rglob("*") if path.is_file()}


def test_every_format_has_the_old_moves(command, write):
    write({"old.yaml": OLD, "new.yaml": TICKET})
    for form in ("text", "github", "sarif"):
        done = command("check", "new.yaml", "--against", "old.yaml", "--format", form)
        assert done.status == 1 and "stranded-save" in done.out and "1. Slide down the bank" in done.out
    (report,) = json.loads(command("check", "new.yaml", "--against=old.yaml", "--format=json").out)["stories"]
    witness = report["findings"][0]["witness"]
    assert (witness["old_moves"], json.loads(witness["save"])["state"]) == (["Slide down the bank"], "jetty")


@pytest.mark.parametrize("new", [TICKET, RENAMED], ids=["stranded", "refused"])
def test_a_witness_is_a_save_and_a_walkthrough_that_passes_until_it_is_mended(command, write, new):
    write({"old.yaml": OLD, "new.yaml": new})
    for _ in range(2):
        command("check", "new.yaml", "--against=old.yaml", "--witnesses=w")
    assert sorted(path.name for path in Path("w").iterdir()) == ["new-save-1.save.json", "new-save-1.walk.yaml"]
    assert command("test", "w").status == 0
    write({"new.yaml": OLD + "mends: {m: {to: lane}}"})
    assert command("test", "w").status == 1


def test_a_save_that_the_writer_has_changed_is_not_replaced(command, write):
    write({"old.yaml": OLD, "new.yaml": TICKET})
    command("check", "new.yaml", "--against=old.yaml", "--witnesses=w")
    write({"w/new-save-1.save.json": "{}"})
    assert "new-save-2.save.json" in command("check", "new.yaml", "--against=old.yaml", "--witnesses=w").out
    assert Path("w/new-save-1.save.json").read_text() == "{}"


@pytest.mark.parametrize(("save", "words"), [("none.json", "There is no save"), ("new.yaml", "is not JSON")])
def test_a_walkthrough_whose_save_cannot_be_read(command, write, save, words):
    write({"new.yaml": OLD, "a.walk.yaml": f"story: new.yaml\nsave: {save}\nsteps: [Buy a pie]"})
    done = command("test", "a.walk.yaml")
    assert done.status == 1 and words in done.out


@pytest.mark.parametrize("page", ["ferry.html", "ferry.zip"])
def test_a_published_page(command, write, page):
    write({"ferry.yaml": OLD})
    assert command("publish", "ferry.yaml", "-o", page).status == 0
    assert command("check", "ferry.yaml", "--against", page).status == 0
    write({"ferry.yaml": TICKET})
    assert "stranded-save" in command("check", "ferry.yaml", "--against", page).out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--against=bad.yaml"], "does not load: it has 1 error. The first is at bad.yaml:1"),
        (["--against=missing.yaml"], "`missing.yaml` cannot be opened"),
        (["--against=other.html"], "other.html"),
        (["--against=old.yaml", "--quick"], "cannot go with --quick"),
        (["--against=old.yaml", "old.yaml"], "is one story"),
        (["--against="], "no such revision"),
        (["--against=."], "is a folder"),
        (["--against=--output=x"], "no such revision"),
    ],
)
def test_an_older_version_that_will_not_do(command, write, arguments, words):
    write({"old.yaml": OLD, "new.yaml": OLD, "bad.yaml": "states: {a: {to: b}}", "other.html": "<p>Hello"})
    done = command("check", "new.yaml", *arguments)
    assert done.status == 2 and words in done.err and "passed" not in done.out


def test_no_git(command, write, monkeypatch):
    write({"new.yaml": OLD})
    monkeypatch.setenv("PATH", "")
    done = command("check", "new.yaml", "--against=v1.0")
    assert done.status == 2 and "Install git" in done.err


@needs_git
class TestRevisions:
    def test_outside_a_repository(self, command, write, monkeypatch, tmp_path):
        write({"new.yaml": OLD})
        monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
        done = command("check", "new.yaml", "--against=v1.0")
        assert done.status == 2 and "in a git repository" in done.err

    def test_included_files_in_a_subfolder_and_nothing_is_touched(self, command, write, release, monkeypatch):
        release(split(OLD))
        assert command("check", "tales", "--against=v1.0").status == 0
        write(split(TICKET))
        before = everything()
        monkeypatch.setenv("GIT_DIR", ".git")
        assert "stranded-save" in command("check", "tales/ferry.yaml", "--against=v1.0").out
        assert everything() == before

    def test_an_unknown_revision_or_path(self, command, release):
        release({"ferry.yaml": OLD})
        assert "no such revision" in command("check", "ferry.yaml", "--against=v9").err
        assert "has no file `boat.yaml`" in command("check", "ferry.yaml", "--against=v1.0:boat.yaml").err

    def test_a_story_that_has_moved_and_one_that_is_new(self, command, write, release):
        release({"ferry.yaml": OLD, "settings.json": "{}"})
        Path("ferry.yaml").unlink()
        Path("settings.json").unlink()
        write({"tales/boat.yaml": TICKET, "tales/well.yaml": "states: {well: {ending: win}}"})
        out = command("check", "tales", "--against=v1.0", "--jobs=1").out
        assert "Some saves from `v1.0:ferry.yaml` are lost or stranded" in out
        assert re.search("passed tales.well.yaml.*It is new since `v1.0`", out)
        assert command("check", "tales/boat.yaml", "--against=v1.0:ferry.yaml").status == 1

    def test_a_copy_that_keeps_the_id(self, command, write, release):
        release({"tales/ferry.yaml": f"id: ferry\n{OLD}"})
        write({"new/second.yaml": f"id: ferry\n{TICKET}", "new/sequel.yaml": f"id: ferr\n{TICKET}"})
        assert "from `v1.0:tales/ferry.yaml` are lost" in command("check", "new/second.yaml", "--against=v1.0").out
        assert "It is new since" in command("check", "new/sequel.yaml", "--against=v1.0").out

    def test_the_page_in_the_docs_shows_what_is_printed(self, command, write, release):
        release({"ferry.yaml": OLD})
        write({"ferry.yaml": TICKET})
        printed = command("check", "ferry.yaml", "--against", "v1.0").out.partition("\n\n")[0]
        assert f"$ storyrunner check ferry.yaml --against v1.0\n{printed}\n" in (ROOT / "docs/updating.md").read_text(
            "utf-8"
        )
