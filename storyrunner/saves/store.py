"""A story's saves, by name."""

import errno
import os
import re
import time
from contextlib import suppress
from functools import cached_property
from urllib.parse import quote, unquote

from storyrunner.core.program import Program
from storyrunner.core.text import Message
from storyrunner.runtime.saves import MAX_SAVE, SaveError, format_save, is_save, parse_save
from storyrunner.saves.folder import SaveFolder
from storyrunner.support.files import write_atomically
from storyrunner.support.words import closest, code, nfc

QUICKSAVE = "quicksave"
_OWN_NAMES = (QUICKSAVE, "autosave")
_SUFFIX = ".json"
_LONGEST_FILE_NAME = 200
_LONGEST_WRITE = 60
"""In seconds. An older lock was left by a game that was killed."""
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$")
_FILE_PROBLEMS: dict[int | None, str] = {
    errno.ENOENT: "store.missing",
    errno.EISDIR: "store.folder",
    errno.ENOTDIR: "store.inside_a_file",
    **dict.fromkeys((errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ), "store.odd_name"),
    # Windows says this of a folder too, and of a file that is open elsewhere.
    **dict.fromkeys((errno.EACCES, errno.EPERM), "store.forbidden"),
}


class SaveStore:
    """The saves of one story. Every failure is a SaveError that a player can read."""

    def __init__(self, story_path: str, program: Program) -> None:
        self._story_path, self.program = story_path, program
        # The story is noted now, even if nothing is saved or loaded, since it may be moved before the next game.
        with suppress(SaveError):
            self._folder  # noqa: B018

    @cached_property
    def _folder(self) -> SaveFolder:
        return SaveFolder(os.path.join(_home(), "saves"), self._story_path, self.program)

    def follow(self, program: Program, is_same_story: bool) -> None:
        """The story's file has been edited. Unless a game has gone on in it, it may hold another story."""
        if program is not self.program:
            self.program = program
            with suppress(SaveError):
                if not is_same_story:
                    vars(self).pop("_folder", None)
                self._folder.follow(program)

    def shown(self, name: str) -> str:
        """A save that storyrunner named, as the story's language calls it."""
        stem, dash, number = name.partition("-")
        is_own = stem in _OWN_NAMES and (not dash or number.isdecimal())
        return self.program.catalogue.message(f"store.{stem}") + dash + number if is_own else name

    def meant(self, typed: str) -> str:
        """The other way round. A save that the player made under that name in another language comes first."""
        _, dash, number = typed.partition("-")
        names = (stem + dash + number for stem in _OWN_NAMES)
        own = next(
            (name for name in names if name != self.shown(name) and self.shown(name).casefold() == typed.casefold()),
            None,
        )
        return own if own and not self.has(typed) else typed

    def path(self, name: str) -> str:
        if is_path(name):
            return os.path.expanduser(name)
        return os.path.join(self._folder.path, _file_name(name) + _SUFFIX)

    def names(self) -> list[str]:
        """The newest first."""
        try:
            with os.scandir(self._folder.path) as entries:
                saves = [entry for entry in entries if entry.name.endswith(_SUFFIX) and entry.is_file()]
            files = [(entry.stat().st_mtime_ns, entry.name) for entry in saves]
        except (OSError, SaveError):
            return []
        return [unquote(file.removesuffix(_SUFFIX)) for _, file in sorted(files, reverse=True)]

    def has(self, name: str) -> bool:
        with suppress(SaveError):
            return os.path.exists(self.path(name))
        return False

    def read(self, name: str) -> str:
        path = self.path(name)
        if not is_path(name) and not os.path.exists(path):
            if not os.path.isfile(name):
                raise SaveError(self._unknown(name))
            path = name
        save = parse_save(_read(path))
        try:
            with suppress(SaveError):
                self._folder.vouch_for(save)
            return format_save(save)
        except RecursionError:
            return "{}"

    def peek(self, name: str) -> str | None:
        """None if there is no such save, and empty if it is damaged."""
        try:
            return self.read(name) if self.has(name) else None
        except SaveError:
            return ""

    def holds(self, name: str, text: str | None) -> bool:
        with suppress(SaveError):
            if text and _read(self.path(name)) == text.encode():
                return True
        return self.peek(name) == text

    def write(self, name: str, text: str) -> None:
        path = self.path(name)
        if is_path(name) and os.path.exists(path) and (old := _read(path)) and not is_save(old):
            raise SaveError(Message("store.not_a_save", {"name": code(name)}))
        try:
            if not is_path(name):
                self._folder.make()
            write_atomically(path, text)
        except (OSError, ValueError) as error:
            raise _unusable(path, error) from None

    def swap(self, name: str, old: str | None, text: str) -> bool:
        """Write a save only if it holds what is expected, and no other game is writing it. It never waits."""
        lock = f"{self.path(name)}.lock"
        try:
            self._folder.make()
            with suppress(OSError):
                if time.time() - os.path.getmtime(lock) > _LONGEST_WRITE:
                    os.rmdir(lock)
            os.mkdir(lock)
        except (OSError, ValueError) as error:
            if isinstance(error, FileExistsError) and error.filename == lock:
                return False
            raise _unusable(self.path(name), error) from None
        try:
            if is_expected := self.holds(name, old):
                self.write(name, text)
            return is_expected
        finally:
            with suppress(OSError):
                os.rmdir(lock)

    def read_note(self, file: str) -> bytes:
        """Another file of the story's folder."""
        return _read(os.path.join(self._folder.path, file))

    def write_note(self, file: str, text: str) -> None:
        try:
            self._folder.make()
            write_atomically(self._folder.path / file, text)
        except (OSError, ValueError) as error:
            raise _unusable(file, error) from None

    def _unknown(self, name: str) -> str:
        message = self.program.catalogue.message
        names = [*map(self.shown, sorted(self.names(), key=lambda name: name.startswith("autosave")))]
        name = self.shown(name)
        if not names:
            other = self._folder.passed_over
            return message("store.passed_over", folder=str(other)) if other else message("store.none")
        saves = [*map(code, names[:20]), *([message("store.older")] if names[20:] else [])]
        if near := closest(name, names):
            return message("store.misspelt", name=code(name), near=code(near), saves=saves)
        return message("store.unknown", name=code(name), saves=saves)


def is_path(name: str) -> bool:
    return "/" in name or os.sep in name


def _read(path: str) -> bytes:
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe could keep the game waiting for ever.
            raise SaveError(Message("store.folder" if os.path.isdir(path) else "store.not_a_file", {"path": path}))
        with open(path, "rb") as stream:
            return stream.read(min(os.fstat(stream.fileno()).st_size, MAX_SAVE) + 1)
    except (OSError, ValueError) as error:
        raise _unusable(path, error) from None


def _unusable(path: str, error: OSError | ValueError) -> SaveError:
    if isinstance(error, ValueError):
        return SaveError(Message("store.bad_name", {"path": code(path)}))
    path = os.fsdecode(error.filename or path)
    if id := _FILE_PROBLEMS.get(error.errno):
        return SaveError(Message(id, {"path": path}))
    return SaveError(Message("store.unusable", {"path": path, "reason": error.strerror or str(error)}))


def _home() -> str:
    if home := os.environ.get("STORYRUNNER_HOME"):
        return home
    from platformdirs import user_data_dir

    try:
        return user_data_dir("storyrunner", appauthor=False)
    except RuntimeError:
        raise SaveError(Message("store.no_home", {})) from None


def _file_name(name: str) -> str:
    """The same on every system, whatever it makes of letter case, dots, colons or `NUL`."""
    words = nfc(" ".join(name.casefold().split()))
    safe = quote(words, safe=" ", errors="replace").replace(".", "%2E")
    if len(safe) > _LONGEST_FILE_NAME:
        raise SaveError(Message("store.long_name", {}))
    return f"%{ord(safe[0]):02X}{safe[1:]}" if _WINDOWS_DEVICE.match(safe) else safe
