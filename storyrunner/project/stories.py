"""Finding a story by its path, or by the name of a bundled one."""

import os

from storyrunner.support.files import names_in
from storyrunner.support.problems import Problem
from storyrunner.support.words import closest, series

STORY_SUFFIXES = (".yaml", ".yml", ".json")
_SHOWCASE = "saltmarsh"


def bundled_stories() -> dict[str, str]:
    """Their paths by name, in the order in which a bare `play` offers them."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    # A wheel has them inside the package, and a checkout beside it.
    homes = (os.path.join(home, "stories") for home in (package, os.path.dirname(package)))
    folder = next(filter(os.path.isdir, homes), None)
    if folder is None:
        return {}
    names = [file.removesuffix(".yaml") for file in os.listdir(folder) if file.endswith(".yaml")]
    names.sort(key=lambda name: (name != _SHOWCASE, name))
    return {name: os.path.join(folder, f"{name}.yaml") for name in names if not name.endswith(".walk")}


def find_story(name: str) -> str:
    """A file wins over a bundled story of the same name."""
    bundled = bundled_stories()
    if os.path.exists(name) and not os.path.isdir(name):
        return name
    for suffix in STORY_SUFFIXES:
        if os.path.isfile(name + suffix):
            return name + suffix
    if name in bundled:
        return bundled[name]
    if os.path.isdir(name):
        inside = [os.path.join(name, file) for file in story_files(name)]
        help = f"Name a story in it, such as `{inside[0]}`." if inside else "Name a story's file."
        raise Problem(f"`{name}` is a folder, not a story.", help)
    folder, file = os.path.split(name)
    near = closest(file, story_files(folder))
    meant = os.path.join(folder, near) if near else closest(name, bundled)
    names = series([*bundled], "or")
    help = f"Did you mean `{meant}`?" if meant else f"Check the path, or name a bundled story: {names}."
    raise Problem(f"There is no file or bundled story `{name}`.", help)


def story_files(folder: str) -> list[str]:
    return [file for file in names_in(folder) if file.endswith(STORY_SUFFIXES) and ".walk." not in file]
