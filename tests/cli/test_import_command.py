import re
from pathlib import Path

import pytest

import storyrunner
from storyrunner.twine.importer import convert
from storyrunner.twine.reading.story_files import read_text

CASES = Path(__file__).parent.parent / "cases" / "twine"


def odds(path):
    return {name: ending.random for name, ending in storyrunner.odds(storyrunner.load(path)).endings.items()}


def test_the_harlowe_case(cli, tmp_path):
    done = cli("import", CASES / "harlowe.twee", "-o", "mill.yaml")
    assert (done.returncode, done.stderr) == (0, "")
    assert "harlowe.twee:24: `Loft`" in done.stdout
    assert "6 of 6 passages converted whole (100%)" in done.stdout
    assert storyrunner.Game(storyrunner.load(tmp_path / "mill.yaml")).turn.state == "Yard [1]"
    assert odds(tmp_path / "mill.yaml") == pytest.approx({"Loft": 0.5, "Road": 0.5})


def test_the_sugarcube_case(cli, tmp_path):
    done = cli("import", CASES / "sugarcube.twee", "-o", "ledge.yaml")
    assert 'sugarcube.twee:15: `Ledge`, line 4: <<audio "wind" play>>' in done.stdout
    assert "4 of 5 passages converted whole (80%)" in done.stdout
    assert "1 more lost no logic" in done.stdout
    assert "unconverted" not in done.stdout
    assert odds(tmp_path / "ledge.yaml")["Far side"] == pytest.approx(5 / 8)


def test_nothing_is_overwritten_without_force_and_the_source_never_is(cli, tmp_path):
    (tmp_path / "a.twee").write_text(":: Start\nHello.")
    (tmp_path / "a.yaml").write_text("mine")
    done = cli("import", "a.twee", "-o", "a.yaml")
    assert (done.returncode, (tmp_path / "a.yaml").read_text()) == (2, "mine")
    assert "--force" in done.stderr
    assert cli("import", "a.twee", "-o", "a.twee", "--force").returncode == 2
    assert cli("import", "a.twee", "-o", "a.yaml", "--force").returncode == 0
    assert "Hello." in (tmp_path / "a.yaml").read_text()


def test_a_source_inside_a_folder_is_never_overwritten(cli, tmp_path):
    (tmp_path / "a.twee").write_text(":: Start\nHello.")
    done = cli("import", ".", "-o", "a.twee", "--force")
    assert (done.returncode, (tmp_path / "a.twee").read_text()) == (2, ":: Start\nHello.")
    assert "one of the files to import" in done.stderr


def test_a_file_that_is_not_twine_writes_nothing(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Dear diary")
    done = cli("import", "a.txt", "-o", "a.yaml")
    assert (done.returncode, (tmp_path / "a.yaml").exists()) == (2, False)
    assert "a.txt:1: This is not a Twine story" in done.stderr


def test_a_mistake_in_the_markup_is_an_error_but_the_story_is_written(cli, tmp_path):
    (tmp_path / "a.twee").write_text(":: Start\n[[Ned]]\n<<if $a>>\x1b[2J\n:: End")
    done = cli("import", "a.twee", "-o", "a.yaml")
    assert (done.returncode, (tmp_path / "a.yaml").exists()) == (1, True)
    assert "a.twee:3: error: `Start`, line 2: The macro `<<if>>` is never closed" in done.stderr
    assert "a.twee:2: `Start`, line 1: there is no passage `Ned`. Did you mean `End`?" in done.stdout


def test_another_format_gets_a_warning(cli, tmp_path):
    (tmp_path / "a.twee").write_text(':: StoryData\n{"format": "Snowman"}\n:: Start\n[[Start]]')
    done = cli("import", "a.twee", "-o", "a.yaml")
    assert done.returncode == 0
    assert "warning: The story format `Snowman` is imported as links and text only" in done.stderr
    assert "the story has no ending" in done.stdout


def test_the_example_in_the_docs_is_what_the_importer_writes():
    page = (Path(__file__).parents[2] / "docs" / "twine.md").read_text(encoding="utf-8")
    twee, story = re.findall(r"```(?:text|yaml)\n(.*?)```", page, re.DOTALL)
    assert convert(read_text(twee)).yaml == story
