"""Bytes, as editors save them, to text."""

import codecs
import os
import re

from storyrunner.rules.finding import Log
from storyrunner.support.places import Place, Source

MAX_BYTES = 64 * 1024 * 1024

_CONTROL = re.compile("[\x01-\x08\x0e-\x1f]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_source(path: str | os.PathLike[str], log: Log, room: int = MAX_BYTES) -> Source:
    """Read a file of at most `room` bytes. Raises OSError if it cannot be read."""
    name = os.fspath(path)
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


def decode(name: str, data: bytes, log: Log) -> Source:
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        source = text_source(name, data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"))
        _refuse_binary(source, log, len(_CONTROL.findall(source.text, 0, 4096)) > 4)
        at = len(text_source(name, data[: error.start].decode("cp1252", "replace")).text)
        log.add(
            "encoding",
            Place(source, at, at + 1),
            "This file is not Unicode, so it was read as Windows-1252.",
            "Save it as UTF-8, which is usually a choice in the editor's Save As window.",
        )
        return source
    source = text_source(name, text)
    _refuse_binary(source, log)
    return source


def text_source(name: str, text: str) -> Source:
    text = text.lstrip("\ufeff")
    return Source(name, text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark shows in its first letter, which is ASCII in any story.
    if len(data) >= 4 and bool(data[0]) != bool(data[1]):
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def _refuse_binary(source: Source, log: Log, looks_binary: bool = False) -> None:
    if looks_binary or "\x00" in source.text or source.text.startswith(("{\\rtf", "%PDF")):
        log.stop(
            "syntax",
            Place(Source(source.name, ""), 0, 0),
            "This is not a plain text file.",
            "Check the file's name. From a word processor, save the story as plain text in UTF-8.",
        )
