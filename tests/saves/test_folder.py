"""A story keeps its saves wherever it goes, and no other story gets them."""

import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from storyrunner.cli.main import run
from tests.helpers import ROOT

pytest_plugins = ["tests.playing"]

VERSION_1 = ROOT / "tests" / "runtime" / "version1"


MILL = """\
states:
  start: {text: The mill wheel turns in the dark., options: [{text: Go on, to: middle}]}
  middle: {text: Flour hangs in the air like fog., options: [{text: Go on, to: end}]}
  end: {text: The miller pays you what he owes., ending: win}
"""
MOON = """\
states:
  start: {text: Your lander settles in grey dust., options: [{text: Go on, to: middle}]}
  middle: {text: Earth rises over the crater rim., options: [{text: Go on, to: end}]}
  end: {text: You plant a small and silly flag., ending: win}
"""


titles = pytest.mark.parametrize("title", ["", "title: A Tale\n"], ids=["untitled", "titled"])


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


@pytest.fixture(params=["recorded", "as version 1 kept them"])
def keep(request, sit):
    """Make one move and save it under a name."""

    def keep(path, name="mine"):
        assert sit("1", f"save {name}", arguments=[path], flags=["--json"]).turns[-1]["ok"]
        if request.param != "recorded":
            for record in Path(os.environ["STORYRUNNER_HOME"]).rglob(".story"):
                record.unlink()

    return keep


@pytest.fixture
def has(sit):
    return lambda path, name="mine": sit(f"load {name}", arguments=[path], flags=["--json"]).turns[-1]["ok"]


@titles
@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("goal", ["a/mill.yaml", "b/story.yaml", "far/far/away/other.yml"])
def test_they_follow_a_move_and_the_move_back(keep, has, title, goal, is_edited):
    write("a/story.yaml", title + MILL)
    keep("a/story.yaml")
    os.renames("a/story.yaml", goal)
    if is_edited:
        edit(goal, "Flour hangs in the air like fog.", "It is very dusty.")
    assert has(goal)
    assert os.listdir(os.path.dirname(goal)) == [os.path.basename(goal)]
    os.renames(goal, "a/story.yaml")
    assert has("a/story.yaml")


def test_saves_made_since_a_move_come_back_with_the_story(sit, has):
    write("a.yaml", MILL)
    for source, goal in ("ab", "bc", "ca"):
        sit(f"save in {source}", arguments=[f"{source}.yaml"])
        shutil.copy(f"{source}.yaml", f"{goal}.yaml")
        os.unlink(f"{source}.yaml")
    assert [has("a.yaml", f"in {name}") for name in "abc"] == [True] * 3


def test_they_follow_a_new_name_and_title(keep, has):
    write("a.yaml", "title: Draft\n" + MILL)
    keep("a.yaml")
    os.rename("a.yaml", "mill.yaml")
    edit("mill.yaml", "Draft", "The Mill")
    assert has("mill.yaml")


def test_they_follow_a_folder_with_includes_but_not_another_story_that_includes_the_same(keep, has):
    write("a/parts/mill.yaml", MILL)
    for name, text in (("one", "A letter calls you home at last."), ("two", "Thieves have made off with the cart.")):
        write(f"a/{name}.yaml", f"include: parts/*.yaml\nstates: {{gate: {{text: {text}, options: [start]}}}}")
    keep("a/one.yaml")
    os.rename("a", "b")
    edit("b/one.yaml", "at last", "again")
    edit("b/parts/mill.yaml", "like fog", "like mist")
    assert (has("b/two.yaml"), has("b/one.yaml")) == (False, True)


def test_they_outlast_many_small_edits_that_leave_nothing_as_it_was(keep, has):
    write("a.yaml", "title: Mill\n" + MILL)
    keep("a.yaml")
    for old, new in zip(["title: Mill", *MILL.splitlines()[1:]], ["title: Moon", *MOON.splitlines()[1:]], strict=True):
        edit("a.yaml", old, new)
        assert has("a.yaml")


@titles
def test_a_copy_has_none_while_the_original_is_there(keep, has, title):
    write("a/story.yaml", title + MILL)
    keep("a/story.yaml")
    shutil.copytree("a", "b")
    shutil.copy("a/story.yaml", "a/second.yaml")
    assert [has(path) for path in ("b/story.yaml", "a/second.yaml", "a/story.yaml")] == [False, False, True]
    keep("b/story.yaml", "theirs")
    shutil.rmtree("b")
    edit("a/story.yaml", "like fog", "like mist")
    assert (has("a/story.yaml"), has("a/story.yaml", "theirs")) == (True, False)


def test_a_copy_has_none_after_the_original_has_moved(keep, has):
    write("a.yaml", MILL)
    keep("a.yaml")
    os.rename("a.yaml", "b.yaml")
    edit("b.yaml", "like fog", "like mist")
    assert has("b.yaml")
    shutil.copy("b.yaml", "c.yaml")
    assert (has("c.yaml"), has("b.yaml")) == (False, True)


def test_an_original_that_was_out_of_reach_keeps_its_own(keep, has, sit):
    write("stick/story.yaml", MILL)
    keep("stick/story.yaml")
    shutil.copytree("stick", "desk")
    os.renames("stick", "x/y/z/stick")
    sit("save mine", arguments=["desk/story.yaml"])
    os.rename("x/y/z/stick", "stick")
    assert sit("load mine", arguments=["stick/story.yaml"], flags=["--json"]).turns[-1]["state"] == "middle"


@pytest.mark.parametrize("heads", [("title: Mill\n", "title: Moon\n"), ("", ""), ("title: Tale\n", "title: Tale\n")])
def test_another_story_at_the_old_path_has_none_and_takes_none(keep, has, sit, heads):
    write("story.yaml", heads[0] + MILL)
    keep("story.yaml")
    os.rename("story.yaml", "mill.yaml")
    write("story.yaml", heads[1] + MOON.replace("middle", "rim").replace("end}", "flag}").replace("end:", "flag:"))
    assert not has("story.yaml")
    sit("save mine", "save theirs", arguments=["story.yaml"])
    assert sit("load mine", arguments=["mill.yaml"], flags=["--json"]).turns[-1]["state"] == "middle"
    assert (has("mill.yaml", "theirs"), has("story.yaml", "theirs")) == (False, True)


@titles
def test_another_story_with_the_same_name_title_and_ids_has_none(keep, has, title):
    write("a/story.yaml", title + MILL)
    keep("a/story.yaml")
    shutil.rmtree("a")
    write("b/story.yaml", title + MOON)
    assert not has("b/story.yaml")


def test_another_story_with_the_same_path_and_ids_has_none(sit, has):
    write("story.yaml", MILL)
    sit("1", "save mine", arguments=["story.yaml"])
    write("story.yaml", MOON)
    assert "different story that was in this file" in sit("load mine", arguments=["story.yaml"]).out
    write("story.yaml", MILL)
    assert has("story.yaml")


@titles
def test_two_stories_that_swap_names_keep_their_own(keep, has, title):
    for name, text in (("mill", MILL), ("moon", MOON)):
        write(f"{name}.yaml", title + text)
        keep(f"{name}.yaml", name)
    for source, goal in (("mill", "spare"), ("moon", "mill"), ("spare", "moon")):
        os.rename(f"{source}.yaml", f"{goal}.yaml")
    assert [has(f"{file}.yaml", name) for file in ("mill", "moon") for name in ("mill", "moon")] == [0, 1, 1, 0]


def test_stories_begun_from_the_starter_are_not_one_story(keep, has, capsys):
    for name in ("a/first", "a/second", "b/first"):
        run(["new", name])
    capsys.readouterr()
    keep("a/first.yaml")
    assert not has("b/first.yaml")
    os.renames("a/first.yaml", "x/y/z/moved.yaml")
    assert (has("a/second.yaml"), has("x/y/z/moved.yaml")) == (False, True)


def test_twins_keep_their_own_when_their_parent_folder_is_renamed(sit, has):
    for name in "abc":
        write(f"old/{name}/story.yaml", MILL)
    for name in "ab":
        sit(f"save {name}", arguments=[f"old/{name}/story.yaml"])
    os.rename("old", "new")
    found = [(folder, name) for folder in "cba" for name in "ab" if has(f"new/{folder}/story.yaml", name)]
    assert found == [("b", "b"), ("a", "a")]


@pytest.mark.parametrize("moves", ["never", "before it is played", "after it is played"])
def test_a_folder_of_version_1_is_found(has, moves):
    shutil.copy(VERSION_1 / "tollgate.yaml", "tollgate.yaml")
    checksum = zlib.crc32(os.fsencode(os.path.normcase(os.path.realpath("tollgate.yaml"))))
    saved = (VERSION_1 / "tollgate.save.json").read_text(encoding="utf-8")
    write(file := Path(os.environ["STORYRUNNER_HOME"], "saves", f"tollgate-{checksum:08x}", "mine.json"), saved)
    assert moves == "before it is played" or has("tollgate.yaml")
    os.renames("tollgate.yaml", goal := "tollgate.yaml" if moves == "never" else "elsewhere/gate.yaml")
    assert has(goal)
    assert file.read_text(encoding="utf-8") == saved


@pytest.mark.parametrize("junk", ["", "[]", '{"path": 1}', '{"path": "\\u0000", "sample": {"title": []}}', "[" * 9999])
def test_a_damaged_record_loses_nothing(sit, has, junk):
    sit("save mine")
    [record] = Path(os.environ["STORYRUNNER_HOME"]).rglob(".story")
    record.write_text(junk)
    assert has("ferry.yaml")


@pytest.mark.parametrize("second_moves_first", [False, True])
def test_two_games_that_go_on_from_one_autosave_are_both_kept_and_offered(sit, second_moves_first):
    sit("Roll")
    command = [sys.executable, "-m", "storyrunner", "play", "ferry.yaml", "--load", "autosave"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:

        def until(words):
            assert any(words in line for line in first.stdout)

        until("1. Board")
        if second_moves_first:
            sit("load autosave", "Sign", "Ada")
        print("Board", file=first.stdin, flush=True)
        until("Spray")
        if not second_moves_first:
            sit("load autosave", "2")
        first.communicate()
    offered = sit().err
    assert "deck, after 2 moves" in offered
    assert f"The Quay, after {2 if second_moves_first else 3} moves" in offered
