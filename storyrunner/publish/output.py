"""The files that `publish` writes, and knowing one of them again."""

import errno
import io
import os
import zipfile
from collections.abc import Iterable

from storyrunner.publish.media import MediaFile
from storyrunner.support.overwriting import check_output, is_replaceable
from storyrunner.support.problems import Problem
from storyrunner.support.stamps import WORDS, is_stamped, stamped

# A map has a stamp too, but not this before it.
_MARK = b"A published story. "


def is_zip(path: str) -> bool:
    """Raises Problem if it is not a page either."""
    if not path.lower().endswith((".html", ".htm", ".zip")):
        raise Problem(f"`{path}` does not say what to write.", "End its name with .html, or with .zip for itch.io.")
    return path.lower().endswith(".zip")


def check_destination(path: str, inputs: Iterable[str]) -> None:
    """`--force` is for a story's errors, so it does not reach this guard."""
    check_output(path, True, inputs, verb="publish")
    if not is_replaceable(path, lambda content: _MARK + WORDS in content[-200:] and is_stamped(content)):
        message = f"`{path}` already exists and is not as `publish` wrote it, so it is left as it is."
        raise Problem(message, "Choose another name, or delete that file first.")
    if not os.path.isdir(os.path.dirname(path) or os.curdir):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)


def as_html(page: str) -> bytes:
    return stamped(page.encode("utf-8", "replace") + b"<!-- " + _MARK) + b" -->\n"


def as_zip(page: str, files: Iterable[MediaFile]) -> bytes:
    """The stamp is the archive's comment. No date, owner or system is recorded, so one story gives one zip."""
    stream, stamp_size = io.BytesIO(), len(stamped(b""))
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_entry("index.html"), as_html(page), zipfile.ZIP_DEFLATED)
        for file in sorted(set(files), key=lambda file: file.name):
            archive.writestr(_entry(file.name), file.path.read_bytes())
        archive.comment = _MARK + b" " * stamp_size
    stream.truncate(stream.tell() - stamp_size)
    return stamped(stream.getvalue())


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.create_system, entry.external_attr = 3, 0o100644 << 16
    return entry
