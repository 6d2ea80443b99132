"""Finding the files that a story includes."""

import glob
import os

from storyrunner.rules.finding import Log
from storyrunner.source.nodes import Scalar
from storyrunner.support.words import closest, code

WALKTHROUGH_SUFFIXES = (".walk.yaml", ".walk.yml")


def included_files(story: str | None, patterns: list[Scalar], log: Log) -> list[tuple[str, Scalar]]:
    """Each file once, with the pattern that first named it."""
    if story is None:
        for pattern in patterns:
            message = "A story that was given as text has no folder to include from."
            log.add("bad-value", pattern, message, "Save it as a file, and load that.")
        return []
    folder = os.path.dirname(story)
    found: dict[str, tuple[str, Scalar]] = {}
    itself = os.path.realpath(story)
    for pattern in patterns:
        for path in _matches(folder, pattern, log):
            real = os.path.realpath(path)
            if real != itself:
                found.setdefault(real, (path, pattern))
            elif not glob.has_magic(pattern.text):
                log.add("bad-value", pattern, "The story includes itself.", "Remove this file from `include`.")
    return list(found.values())


def _matches(folder: str, pattern: Scalar, log: Log) -> list[str]:
    written = pattern.text.replace("\\", "/")
    root = os.path.realpath(folder)

    def is_inside(name: str) -> bool:
        if "\x00" not in name and os.path.realpath(os.path.join(root, name)).startswith(os.path.join(root, "")):
            return True
        message = f"{code(name)} is outside the story's folder, or is a link to a place outside it."
        log.add("bad-value", pattern, message, "Put the file in the story's folder, or in a folder below it.")
        return False

    if not is_inside(written):
        return []
    if os.path.isfile(os.path.join(root, written)):
        return [os.path.join(folder, written)]
    names = sorted(name for name in _expand(root, written) if not name.endswith(WALKTHROUGH_SUFFIXES))
    if not names:
        meant = closest(written, _expand(root, os.path.join(glob.escape(os.path.dirname(written)), "*")))
        help = f"Did you mean {code(meant)}?" if meant else "Name a file, or files as in `chapters/*.yaml`."
        log.add("bad-value", pattern, f"No file in the story's folder matches {code(written)}.", help)
    return [os.path.join(folder, name) for name in names if is_inside(name)]


def _expand(root: str, pattern: str) -> list[str]:
    """The files that match. Unlike glob's, this `**` follows no links, which could loop."""
    before, deep, after = pattern.partition("**/")
    if deep:
        folders = [
            os.path.relpath(inner, root)
            for top in glob.glob(before + ".", root_dir=root)
            for inner, _, _ in os.walk(os.path.join(root, top))
        ]
        names = [name for inner in folders for name in glob.glob(f"{glob.escape(inner)}/{after}", root_dir=root)]
    else:
        names = glob.glob(pattern, root_dir=root)
    return [os.path.normpath(name).replace(os.sep, "/") for name in names if os.path.isfile(os.path.join(root, name))]
