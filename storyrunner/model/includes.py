"""Finding the files that a story includes."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from storyrunner.findings.finding import Edit, Log, correction
from storyrunner.support.words import closest, code, nfc
from storyrunner.syntax.yaml.nodes import Scalar

WALKTHROUGH_SUFFIXES = (".walk.yaml", ".walk.yml")
_WILDCARD = re.compile(r"[*?\[]")
_MOST_PARTS = 100


def included_files(story: str | None, patterns: list[Scalar], log: Log) -> list[tuple[str, Scalar]]:
    """Each file once, with the pattern that first named it."""
    if story is None:
        message = "A story that was given as text has no folder to include from."
        log.add("bad-value", patterns[0], message, "Save it as a file, and load that.")
        return []
    folder = os.path.dirname(story)
    found: dict[str, tuple[str, Scalar]] = {}
    itself = os.path.realpath(story)
    for pattern in dict.fromkeys(patterns):
        for name in _Search(os.path.realpath(folder), pattern, log).files():
            path = os.path.join(folder, name)
            if (real := os.path.realpath(path)) != itself:
                found.setdefault(real, (path, pattern))
            elif not _WILDCARD.search(pattern.text):
                log.add("bad-value", pattern, "The story includes itself.", "Remove this file from `include`.")
    return list(found.values())


class _Search:
    """Unlike glob, it never lists a folder outside the story's, and links that loop cannot keep it going."""

    def __init__(self, root: str, pattern: Scalar, log: Log) -> None:
        self.root = root
        self.pattern = pattern
        self.log = log
        self.written = pattern.text.replace("\\", "/")

    def files(self) -> list[str]:
        errors = self.log.errors
        parts = self.written.split("/")
        if "\x00" in self.written or len(parts) > _MOST_PARTS:
            names = []
        elif not self._is_inside(self.written):
            return []
        elif os.path.isfile(os.path.join(self.root, self.written)):
            return [self.written]
        else:
            names = [name for name in self._expand(parts) if not name.endswith(WALKTHROUGH_SUFFIXES)]
        if not names and errors == self.log.errors:
            self._report_no_match(parts)
        return sorted(names)

    def _is_inside(self, name: str) -> bool:
        real = os.path.realpath(os.path.join(self.root, name))
        if os.path.join(real, "").startswith(os.path.join(self.root, "")):
            return True
        message = f"{code(name)} is outside the story's folder, or is a link to a place outside it."
        self.log.add("bad-value", self.pattern, message, "Put the file in the story's folder, or in one below it.")
        return False

    def _expand(self, parts: list[str]) -> list[str]:
        names = [""]
        for number, part in enumerate([*parts, "*"] if parts[-1] == "**" else parts, 1):
            is_last = number == len(parts) + (parts[-1] == "**")
            is_wanted = os.path.isfile if is_last else os.path.isdir
            distinct: dict[str, str] = {}
            for name in sorted({name for folder in names for name in self._step(folder, part)}):
                path = os.path.join(self.root, name)
                if is_wanted(path) and self._is_inside(name):
                    distinct.setdefault(os.path.realpath(path), name)
            names = list(distinct.values())
        return names

    def _step(self, folder: str, part: str) -> Iterator[str]:
        path, prefix = os.path.join(self.root, folder), folder and f"{folder}/"
        if part in ("", "."):
            yield folder
        elif part == "..":
            yield prefix + part
        elif part == "**":
            for inner, below, _ in os.walk(path):
                below[:] = [name for name in below if not name.startswith(".")]
                rest = os.path.relpath(inner, path).replace(os.sep, "/")
                yield folder if rest == "." else prefix + rest
        else:
            _, folders, files = next(os.walk(path), ("", [], []))
            for name in folders + files:
                # Some systems keep a file name's accents decomposed.
                if (part[0] == "." or name[0] != ".") and (name == part or fnmatchcase(nfc(name), nfc(part))):
                    yield prefix + name

    def _report_no_match(self, parts: list[str]) -> None:
        help = "Name a file, or files as in `chapters/*.yaml`."
        if "\x00" not in self.written and len(parts) <= _MOST_PARTS:
            near = _Search(self.root, self.pattern, Log())._expand([*parts[:-1], "*"])
            if os.path.isdir(os.path.join(self.root, self.written)):
                help = f"That is a folder. For the files in it, write {code(self.written.rstrip('/') + '/*.yaml')}."
            elif meant := closest(self.written, near) or closest(f"{self.written}.yaml", near):
                help = correction(f"Did you mean {code(meant)}?", Edit(self.pattern, meant, is_name=True))
        self.log.add("bad-value", self.pattern, f"No file in the story's folder matches {code(self.written)}.", help)
