"""A recording on disk, kept up to date at a cost that does not grow with its length."""

from __future__ import annotations

import errno
import os
import re
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from storyrunner.findings.finding import Roll
from storyrunner.support.files import write_atomically


class Entry(NamedTuple):
    """A move, or the opening, linked to the one before. Recordings that begin alike share their entries."""

    before: Entry | None
    text: bytes
    end: int
    """The size of the file up to and with this entry."""
    state: str
    moves: int = 0
    """How many moves the game had made afterwards."""
    lines: tuple[str, ...] = ()
    luck: Sequence[Roll] = ()
    is_empty: bool = True
    """No move has been made up to here."""


def parting(old: Entry | None, new: Entry | None) -> tuple[Entry | None, list[Entry]]:
    """The last entry that two recordings share, and those of the new one that follow it."""
    added = []
    while new and new is not old:
        if old and old.end > new.end:
            old = old.before
        else:
            added.append(new)
            new = new.before
    return new, added[::-1]


class RecordingFile:
    """What the file held is replaced only by a recording with a move in it, and comes back if all are undone."""

    def __init__(self, path: str) -> None:
        """Raises OSError, so that a file that cannot be written is known before the game is played."""
        self._open(path)
        if not path:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        if self._version or not os.path.exists(path):
            try:
                tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))).close()
            except OSError as error:
                raise OSError(error.errno, error.strerror, path) from error

    def _open(self, path: str) -> None:
        self.path, self._version = path, _version(path)
        self._older = Path(path).read_bytes() if self._version else None
        self._written: Entry | None = None

    def write(self, last: Entry) -> None:
        """Raises OSError. A file that someone else has changed is left to them, and `path` is then a new one."""
        wanted = None if last.is_empty else last
        if wanted is self._written:
            return
        version = _version(self.path)
        if version and version != self._version:
            names = (re.sub(r"(?i)(\.walk)?(\.\w+)?$", rf"-{number}\g<0>", self.path, count=1) for number in count(2))
            self._open(next(name for name in names if not os.path.lexists(name)))
        try:
            if wanted:
                self._update(*parting(self._written if version else None, wanted))
            elif self._older is not None:
                write_atomically(self.path, self._older)
            elif os.path.isfile(self.path):
                os.unlink(self.path)
            self._written = wanted
        finally:
            self._version = _version(self.path)

    def _update(self, shared: Entry | None, added: list[Entry]) -> None:
        text = b"".join(entry.text for entry in added)
        if shared is None:
            write_atomically(self.path, text)
            return
        # Cutting at the end of a step and adding whole steps both leave a walkthrough that can be read.
        with open(self.path, "r+b", buffering=0) as stream:
            stream.truncate(stream.seek(shared.end))
            self._written = shared
            if stream.write(text) < len(text):
                stream.truncate(shared.end)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), self.path)


def _version(path: str) -> tuple[int, int] | None:
    """None unless it is a plain file."""
    status = os.stat(path) if os.path.isfile(path) else None
    return status and (status.st_mtime_ns, status.st_size)
