"""Where a story's saves are kept. docs/saves.md describes the folder."""

import os
import re
import zlib
from functools import cached_property
from urllib.parse import quote, unquote

from storyrunner.cli.console import file_problem
from storyrunner.cli.stories import bundled_stories
from storyrunner.engine.saves import MAX_SAVE, SaveError, is_save
from storyrunner.support.files import write_atomically
from storyrunner.support.words import closest, code, nfc, series

QUICKSAVE = "quicksave"
AUTOSAVES = ("autosave", *(f"autosave-{number}" for number in range(2, 10)))
_SUFFIX = ".json"
_LONGEST_FILE_NAME = 200
_UNSAFE = re.compile(r"[^\w -]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$")


class Shelf:
    """The saves of one story. Every failure is a SaveError that a player can read."""

    def __init__(self, story_path: str) -> None:
        self._folder_name = _folder_name(story_path)

    @cached_property
    def folder(self) -> str:
        return os.path.join(_home(), "saves", self._folder_name)

    def path(self, name: str) -> str:
        if is_path(name):
            return os.path.expanduser(name)
        return os.path.join(self.folder, _file_name(name) + _SUFFIX)

    def names(self) -> list[str]:
        """The newest first."""
        try:
            with os.scandir(self.folder) as entries:
                saves = [entry for entry in entries if entry.name.endswith(_SUFFIX) and entry.is_file()]
            files = [(entry.stat().st_mtime_ns, entry.name) for entry in saves]
        except (OSError, SaveError):
            return []
        return [unquote(file.removesuffix(_SUFFIX)) for _, file in sorted(files, reverse=True)]

    def read(self, name: str) -> str:
        path = self.path(name)
        if not is_path(name) and not os.path.exists(path):
            if not os.path.isfile(name):
                raise SaveError(self._unknown(name))
            path = name
        return _read(path)

    def write(self, name: str, text: str) -> None:
        path = self.path(name)
        if is_path(name) and os.path.exists(path) and (old := _read(path)) and not is_save(old):
            raise SaveError(f"{code(name)} is not a save, so it is left as it is. Choose another name.")
        try:
            if not is_path(name):
                os.makedirs(self.folder, exist_ok=True)
            write_atomically(path, text)
        except (OSError, ValueError) as error:
            raise _unusable(path, error) from None

    def _unknown(self, name: str) -> str:
        names = self.names()
        if not names:
            return "There are no saves of this story yet. Type save to make one."
        guess = f" Did you mean {code(meant)}?" if (meant := closest(name, names)) else ""
        listed = series([*map(code, names[:20]), *(["older ones"] if names[20:] else [])])
        return f"There is no save {code(name)}.{guess} You have {listed}."


def is_path(name: str) -> bool:
    return "/" in name or os.sep in name


def _read(path: str) -> str:
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe could keep the game waiting for ever.
            raise SaveError(f"`{path}` is {'a folder' if os.path.isdir(path) else 'not a file'}. Name a save's file.")
        with open(path, "rb") as stream:
            data = stream.read(min(os.path.getsize(path), MAX_SAVE) + 1)
    except (OSError, ValueError) as error:
        raise _unusable(path, error) from None
    return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8", "replace")


def _unusable(path: str, error: OSError | ValueError) -> SaveError:
    if isinstance(error, ValueError):
        return SaveError(f"{code(path)} cannot be the name of a file. Choose another name.")
    problem = file_problem(error)
    return SaveError(f"{problem.message} {problem.help}")


def _home() -> str:
    if home := os.environ.get("STORYRUNNER_HOME"):
        return home
    from platformdirs import user_data_dir

    try:
        return user_data_dir("storyrunner", appauthor=False)
    except RuntimeError:
        raise SaveError("You have no home folder to keep saves in. Set STORYRUNNER_HOME to a folder.") from None


def _folder_name(story_path: str) -> str:
    """Two stories called story.yaml do not share saves, and a bundled story keeps its own wherever it is installed."""
    real = os.path.realpath(story_path)
    stem = os.path.splitext(os.path.basename(real))[0]
    if stem in (bundled := bundled_stories()) and os.path.realpath(bundled[stem]) == real:
        return stem
    return f"{_UNSAFE.sub('_', stem)[:40]}-{zlib.crc32(os.fsencode(os.path.normcase(real))):08x}"


def _file_name(name: str) -> str:
    """The same on every system, whatever it makes of letter case, dots, colons or `NUL`."""
    words = nfc(" ".join(name.casefold().split()))
    safe = quote(words, safe=" ", errors="replace").replace(".", "%2E")
    if len(safe) > _LONGEST_FILE_NAME:
        raise SaveError("That name is too long for a save. Choose a shorter one.")
    return f"%{ord(safe[0]):02X}{safe[1:]}" if _WINDOWS_DEVICE.match(safe) else safe
