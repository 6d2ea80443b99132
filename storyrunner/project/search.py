"""The PATH arguments of `check` and `test`: which stories or walkthroughs they mean."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from storyrunner.model.includes import WALKTHROUGH_SUFFIXES
from storyrunner.project.file_kinds import (
    could_be_included,
    has_walkthrough_name,
    includes_of,
    looks_like_a_story,
    text_of,
)
from storyrunner.project.stories import STORY_SUFFIXES, find_story
from storyrunner.project.translations import stories_of
from storyrunner.support.files import files_under, names_in
from storyrunner.support.problems import Problem, file_problem
from storyrunner.support.words import closest

_FOLDERS_ABOVE = 4
"""How far above an included file its story is looked for."""


class Target(NamedTuple):
    name: str
    """What the report calls it."""
    path: str


class _Search:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._found: dict[str, Target] = {}

    @property
    def targets(self) -> list[Target]:
        return list(self._found.values())

    def _add(self, path: str, name: str | None = None) -> None:
        self._found.setdefault(os.path.realpath(path), Target(name or path, path))

    def _files_in(self, folder: str, suffixes: tuple[str, ...]) -> Iterator[str]:
        paths = files_under(folder, lambda error: self.problems.append(file_problem(error)))
        return (path.removeprefix(os.curdir + os.sep) for path in paths if path.lower().endswith(suffixes))


class WalkthroughSearch(_Search):
    def __init__(self, paths: Iterable[str]) -> None:
        super().__init__()
        for path in paths:
            if os.path.isdir(path):
                self._add_folder(path)
            elif os.path.exists(path):
                self._add(path)
            else:
                self._miss(path)

    def _add_folder(self, folder: str) -> None:
        files = list(self._files_in(folder, WALKTHROUGH_SUFFIXES))
        for file in files:
            self._add(file)
        if not files:
            help = "Their names end in `.walk.yaml`. To make one, play the story with `--record NAME.walk.yaml`."
            self.problems.append(Problem(f"There is no walkthrough in the folder `{folder}`.", help))

    def _miss(self, path: str) -> None:
        folder, file = os.path.split(path)
        near = [os.path.basename(other) for other in _files_directly_in(folder) if has_walkthrough_name(other)]
        meant = closest(file, near) or closest(file + WALKTHROUGH_SUFFIXES[0], near)
        help = f"Did you mean `{os.path.join(folder, meant)}`?" if meant else "Check the spelling of the path."
        self.problems.append(Problem(f"There is no file or folder `{path}`.", help))


class StorySearch(_Search):
    """A folder means its stories, and an included file means the stories that include it."""

    def __init__(self, paths: Iterable[str], changed: bool = False) -> None:
        """With `changed`, a file that is no part of a story is passed over in silence."""
        super().__init__()
        self.notes: list[str] = []
        self._changed = changed
        self._includers: dict[str, dict[str, list[str]]] = {}
        for path in paths:
            try:
                if os.path.isdir(path):
                    self._add_folder(path)
                else:
                    self._add_file(path)
            except Problem as problem:
                self.problems.append(problem)
            except OSError as error:
                self.problems.append(file_problem(error))
        if not (self._found or self.problems or changed):
            self.problems.append(Problem("There is no story to check.", "Name a story's file, or a folder."))

    def _add_file(self, name: str) -> None:
        path = find_story(name)
        if path.lower().endswith(".po"):
            if not (stories := stories_of(path)) and not self._changed:
                help = "A translation stands beside its story, and has its name and a language: `story.es.po`."
                raise Problem(f"`{name}` translates no story.", help)
            self._add_owners(f"`{name}` is", stories)
            return
        if has_walkthrough_name(path):
            if not self._changed:
                self.notes.append(f"`{name}` is a walkthrough, which `storyrunner test` runs.")
            return
        text = text_of(path)
        owners = self._owners(path) if text is not None and (self._changed or could_be_included(text)) else []
        if owners and not includes_of(path, text or ""):
            self._add_owners(f"`{name}` is", owners)
        elif not self._changed or looks_like_a_story(text or ""):
            self._add(path, name)

    def _add_folder(self, folder: str) -> None:
        stories: list[str] = []
        owners: list[str] = []
        for path in self._files_in(folder, STORY_SUFFIXES):
            try:
                text = None if has_walkthrough_name(path) else text_of(path)
            except OSError as error:
                self.problems.append(file_problem(error))
                continue
            if text is not None and looks_like_a_story(text):
                # Two stories that include each other must not both be passed over.
                its_owners = [] if includes_of(path, text) else self._owners(path)
                owners += its_owners
                stories += [] if its_owners else [path]
        for path in stories:
            self._add(path)
        self._add_owners(f"`{folder}` holds", owners)
        if not (stories or owners or self._changed):
            help = "A story is a `.yaml`, `.yml` or `.json` file with `states`. `storyrunner new NAME` starts one."
            raise Problem(f"There is no story in the folder `{folder}`.", help)

    def _add_owners(self, subject: str, owners: list[str]) -> None:
        for owner in dict.fromkeys(owners):
            if os.path.realpath(owner) not in self._found and not self._changed:
                self.notes.append(f"{subject} part of `{owner}`, so that story is checked.")
            self._add(owner)

    def _owners(self, path: str) -> list[str]:
        """A story includes only from its own folder and below, so it is beside the file or above it."""
        real = os.path.realpath(path)
        return [owner for folder in folders_above(path) for owner in self._included_from(folder).get(real, ())]

    def _included_from(self, folder: str) -> dict[str, list[str]]:
        """The stories directly in a folder, by the real path of each file that they include."""
        if folder not in self._includers:
            found = self._includers[folder] = {}
            for path in _files_directly_in(folder):
                with suppress(OSError):
                    text = text_of(path) or ""
                    if "include" in text and looks_like_a_story(text):
                        for part in includes_of(path, text):
                            found.setdefault(os.path.realpath(part), []).append(path)
        return self._includers[folder]


def folders_above(path: str) -> Iterator[str]:
    """The file's own, and a few around it, up to the top of its repository."""
    folder = os.path.normpath(os.path.dirname(path))
    for _ in range(_FOLDERS_ABOVE + 1):
        yield folder
        if os.path.exists(os.path.join(folder, ".git")):
            break
        folder = os.path.normpath(os.path.join(folder, os.pardir))


def _files_directly_in(folder: str) -> list[str]:
    names = [name for name in names_in(folder) if name.lower().endswith(STORY_SUFFIXES) and not name.startswith(".")]
    return [os.path.normpath(os.path.join(folder, name)) for name in names]
