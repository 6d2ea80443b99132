import json
import os
import re
import shlex
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

import storyrunner
from storyrunner.project import new_story
from storyrunner.support import files


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("night-train", "night-train.yaml", "Night Train"),
        ("tales/No.yml", "tales/No.yml", "No"),
        ("l'été #2 {$x}", "l'été #2 {$x}.yaml", "L'été #2 {$x}"),
    ],
)
def test_a_new_story_is_sound_and_the_advice_works(command, name, file, title):
    done = command("new", name)
    assert done.status == 0
    assert storyrunner.load(file).title == title
    checked = command("check", "--strict", ".")
    assert (checked.status, checked.out.count("\n")) == (0, 1)
    assert "proof is complete" in checked.out
    advice = [shlex.split(line, comments=True) for line in re.findall(r"storyrunner ((?:check|test) .*)", done.out)]
    assert [command(*words).status for words in advice] == [0, 0]


def test_the_editor_is_pointed_at_a_schema_that_accepts_the_story(command):
    command("new", "tale")
    text = Path("tale.yaml").read_text(encoding="utf-8")
    schema = json.loads(Path(re.match(r"# yaml-language-server: \$schema=(.*)", text)[1]).read_text(encoding="utf-8"))
    jsonschema.validate(YAML(typ="safe").load(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(YAML(typ="safe").load(text.replace("locked:", "lokced:")), schema)


@pytest.mark.parametrize("file", ["tale.yaml", "tale.walk.yaml"])
def test_nothing_is_replaced(command, write, file):
    write({file: "mine"})
    done = command("new", "tale")
    assert (done.status, os.listdir(), Path(file).read_text()) == (2, [file], "mine")
    assert file in done.err


def test_a_second_story_shares_the_schema(command, write):
    write({new_story.SCHEMA_FILE: "mine"})
    assert command("new", "tale").status == 0
    assert Path(new_story.SCHEMA_FILE).read_text() == "mine"


@pytest.mark.parametrize(
    "name", ["", ".", "..", "tales/", ".secret", "a.walk", "a.walk.yaml", "a\nb", "a\x1b", "x" * 999]
)
def test_a_name_that_will_not_do(command, name):
    assert (command("new", name).status, os.listdir()) == (2, [])


def test_a_full_disk_leaves_nothing_behind(command, monkeypatch):
    def write(path, text, real=files.write_atomically):
        if path == new_story.SCHEMA_FILE:
            raise OSError(28, "No space left on device", path)
        real(path, text)

    monkeypatch.setattr(files, "write_atomically", write)
    assert (command("new", "tale").status, os.listdir()) == (2, [])
