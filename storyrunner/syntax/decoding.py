"""Bytes, as editors save them, to text."""

import codecs
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

import chardet

from storyrunner.findings.finding import Log
from storyrunner.support.places import Place, Source

MAX_BYTES = 64 * 1024 * 1024

# What editors save in. With more to choose from, a story in English with one accent is taken for a rare code page,
# and one with `+AGE-` or `~{` for UTF-7 or HZ.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_LEGACY = {
    **{f"cp{page}": f"Windows-{page}" for page in (874, *range(1250, 1259))},
    "cp932": "Shift-JIS",
    "euc_jis_2004": "EUC-JP",
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp949": "EUC-KR",
    "koi8-r": "KOI8-R",
    "iso8859-2": "ISO-8859-2",
    "mac-roman": "Mac Roman",
}
_LONG_ASCII = re.compile(rb"(?<![\t\n\r -~])[\t\n\r -~]{130,}+")
_SAVE_AS = "Save it as UTF-8, which is usually a choice in the editor's Save As window."
_UNSAVED: ContextVar[Mapping[str, str] | None] = ContextVar("unsaved", default=None)


@contextmanager
def files_as(texts: Mapping[str, str]) -> Iterator[None]:
    """Meanwhile these texts, by their real paths, are read in place of what is on the disk."""
    token = _UNSAVED.set({**(_UNSAVED.get() or {}), **texts})
    try:
        yield
    finally:
        _UNSAVED.reset(token)


def read_source(path: str | os.PathLike[str], log: Log, room: int = MAX_BYTES) -> Source:
    """Read a file of at most `room` bytes. Raises OSError if it cannot be read."""
    name = os.fspath(path)
    if (unsaved := _UNSAVED.get()) and (text := unsaved.get(os.path.realpath(name))) is not None:
        check_size(name, len(text), log, room)
        return text_source(name, text)
    with open(path, "rb") as stream:
        # Asking for all that is allowed would set that much memory aside. A pipe has no size, so more may follow.
        size = min(os.fstat(stream.fileno()).st_size, room)
        data = stream.read(size + 1)
        if len(data) > size:
            data += stream.read(room - size)
    check_size(name, len(data), log, room)
    return decode(name, data, log)


def check_size(name: str, size: int, log: Log, room: int = MAX_BYTES) -> None:
    if size > room:
        log.stop(
            "limit",
            Place(Source(name, ""), 0, 0),
            "This is more than the 64 MB that can be read.",
            "Check that it is the right file, and take out anything that is not the story, such as pictures.",
        )


def encoding_of(data: bytes) -> str | None:
    """None for text with many control characters."""
    # chardet tells code pages apart by the first 16 kB, whatever `max_bytes` is. In a Twine page that is script.
    sample = _LONG_ASCII.sub(lambda run: run[0][: 64 + len(run[0]) % 2] + run[0][-64:], data)
    found = chardet.detect(sample, max_bytes=MAX_BYTES, include_encodings=[*_UNICODE, *_LEGACY], compat_names=False)
    return found["encoding"]


def decode(name: str, data: bytes, log: Log) -> Source:
    data = data.removeprefix(codecs.BOM_UTF8)
    found = encoding_of(data)
    # The reader reports control characters one by one.
    encoding = found or "ascii"
    source = text_source(name, data.decode(encoding, "replace"))
    is_binary = "\x00" in source.text or not (found or data.isascii())
    if is_binary or source.text.startswith(("{\\rtf", "%PDF")):
        help = "Check the file's name. From a word processor, save the story as plain text in UTF-8."
        log.stop("syntax", Place(Source(name, ""), 0, 0), "This is not a plain text file.", help)
    if damage := "\ufffd" in source.text and _first_misfit(source, data, encoding, encoding):
        log.stop("syntax", damage, "This letter is damaged, or the file is cut short.", f"Type it afresh. {_SAVE_AS}")
    if encoding in _LEGACY and (place := _first_misfit(source, data, encoding, "utf-8")):
        log.add("encoding", place, f"This file is not Unicode, so it was read as {_LEGACY[encoding]}.", _SAVE_AS)
    return source


def _first_misfit(source: Source, data: bytes, read_as: str, encoding: str) -> Place | None:
    """Where the file stops being in that encoding."""
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        at = len(text_source(source.name, data[: error.start].decode(read_as, "ignore")).text)
        return Place(source, at, at + 1)
    return None


def text_source(name: str, text: str) -> Source:
    text = text.lstrip("\ufeff")
    return Source(name, text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)
