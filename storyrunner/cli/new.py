"""`storyrunner new`."""

import json
import os
import re
from string import Template

import click

from storyrunner.cli import console
from storyrunner.cli.options import force_option
from storyrunner.model.schema import story_schema
from storyrunner.project import starter
from storyrunner.support.files import for_shell, write_atomically
from storyrunner.support.overwriting import check_output
from storyrunner.support.problems import Problem
from storyrunner.support.words import code, printable
from storyrunner.walkthrough.writing import yaml_text

SCHEMA_FILE = "storyrunner.schema.json"


@click.command()
@click.argument("name")
@force_option("a story or walkthrough of that name")
def command(name: str, force: bool) -> int:
    """Start a story of your own.

    Writes NAME.yaml, a small story with notes on how it works, NAME.walk.yaml, which tests it, and the
    schema that lets an editor complete its keys. NAME may start with a folder. A schema that is there is
    kept: `storyrunner schema -o storyrunner.schema.json` brings it up to date.
    """
    folder, stem, suffix = _split(name)
    story, walk, schema = (os.path.join(folder, file) for file in (stem + suffix, f"{stem}.walk.yaml", SCHEMA_FILE))
    for path in (story, walk):
        check_output(path, force)
    title = " ".join(word[0].upper() + word[1:] for word in re.split(r"[-_\s]+", stem) if word) or stem
    files = {
        story: Template(starter.STORY).substitute(schema=f"./{SCHEMA_FILE}", title=yaml_text(title)),
        walk: Template(starter.WALKTHROUGH).substitute(story=yaml_text(stem + suffix)),
    }
    if not os.path.lexists(schema):
        files[schema] = json.dumps(story_schema(), indent=2) + "\n"
    _write_all(folder, files)
    purposes = {story: "your story", walk: "a walkthrough that tests it", schema: "lets your editor complete keys"}
    commands = {
        f"play {for_shell(story)} --watch": "read it, and see each change as you save",
        f"check {for_shell(story)}": "find mistakes, and prove that no reader gets stuck",
        f"test {for_shell(walk)}": "run the walkthrough",
        f"graph {for_shell(story)} -o map.svg": "draw its map",
    }
    lines = ["Wrote", *_columns({path: purposes[path] for path in files}), "", f"Open {story} in an editor. Then"]
    lines += _columns({f"storyrunner {words}": f"# {purpose}" for words, purpose in commands.items()})
    console.out(printable("\n".join(lines)))
    return 0


def _split(name: str) -> tuple[str, str, str]:
    folder, file = os.path.split(name.strip())
    stem, suffix = os.path.splitext(file)
    if suffix.lower() not in (".yaml", ".yml"):
        stem, suffix = file, ".yaml"
    # `check` and `test` pass over hidden files, and take any `.walk.yaml` for a walkthrough.
    if not stem or stem.startswith(".") or stem.lower().endswith(".walk") or "\\" in stem or _has_controls(name):
        raise Problem(f"{code(name)} cannot be the name of a story.", "Choose a name such as `night-train`.")
    return folder, stem, suffix


def _has_controls(name: str) -> bool:
    return "\n" in name or printable(name) != name


def _write_all(folder: str, files: dict[str, str]) -> None:
    """All or none, so that a second try is not refused."""
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise Problem(f"`{folder}` is a file, not a folder.", "Choose another name.")
    os.makedirs(folder or os.curdir, exist_ok=True)
    added = []
    try:
        for path, text in files.items():
            is_new = not os.path.lexists(path)
            write_atomically(path, text)
            added += [path] * is_new
    except BaseException:
        for path in added:
            os.unlink(path)
        raise


def _columns(rows: dict[str, str]) -> list[str]:
    width = max(map(len, rows))
    return [f"  {first:<{width}}  {second}" for first, second in rows.items()]
