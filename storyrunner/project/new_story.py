"""Starting a story from the template."""

import json
import os
import re
from string import Template

from storyrunner.model.schema import story_schema
from storyrunner.project import starter
from storyrunner.support.files import write_all_or_none
from storyrunner.support.overwriting import check_output
from storyrunner.support.problems import Problem
from storyrunner.support.words import code, printable
from storyrunner.syntax.yaml.scalar_writing import yaml_text

SCHEMA_FILE = "storyrunner.schema.json"


def start_story(name: str, force: bool) -> list[str]:
    """Gives the paths written: the story, its walkthrough and, unless it was there, the schema."""
    folder, stem, suffix = _split(name)
    story, walk, schema = (os.path.join(folder, file) for file in (stem + suffix, f"{stem}.walk.yaml", SCHEMA_FILE))
    for path in (story, walk):
        check_output(path, force)
    title = " ".join(word[0].upper() + word[1:] for word in re.split(r"[-_\s]+", stem) if word) or stem
    files = {
        story: Template(starter.STORY).substitute(
            schema=f"./{SCHEMA_FILE}", title=yaml_text(title), id=_fresh_id(stem)
        ),
        walk: Template(starter.WALKTHROUGH).substitute(story=yaml_text(stem + suffix)),
    }
    if not os.path.lexists(schema):
        files[schema] = json.dumps(story_schema(), indent=2) + "\n"
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise Problem(f"`{folder}` is a file, not a folder.", "Choose another name.")
    write_all_or_none(files.items())  # So that a second try is not refused.
    return list(files)


def _fresh_id(stem: str) -> str:
    return "-".join((*(re.findall("[a-z]+", stem.lower())[:4] or ["story"]), os.urandom(6).hex()))


def _split(name: str) -> tuple[str, str, str]:
    folder, file = os.path.split(name.strip())
    stem, suffix = os.path.splitext(file)
    if suffix.lower() not in (".yaml", ".yml"):
        stem, suffix = file, ".yaml"
    is_odd = "\\" in stem or "\n" in name or printable(name) != name
    # `check` and `test` pass over hidden files, and take any `.walk.yaml` for a walkthrough.
    if not stem or stem.startswith(".") or stem.lower().endswith(".walk") or is_odd:
        raise Problem(f"{code(name)} cannot be the name of a story.", "Choose a name such as `night-train`.")
    return folder, stem, suffix
