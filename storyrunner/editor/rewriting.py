"""Making edits in files on the disk. All else in them stays byte for byte, and all are written or none."""

import codecs
import os
import re
from pathlib import Path

from storyrunner.editor.spelling import edited
from storyrunner.findings.finding import Edit, Log
from storyrunner.support.files import write_together
from storyrunner.support.places import Place
from storyrunner.support.problems import Problem
from storyrunner.syntax.decoding import decode, encoding_of

_LINE_END = re.compile(r"\r\n?|\n")


def rewrite(files: dict[str, list[Edit]]) -> None:
    """Raises Problem or OSError, with every file as it was."""
    write_together({path: _with_edits(path, edits) for path, edits in files.items()})


def _with_edits(path: str, edits: list[Edit]) -> bytes:
    data, source = Path(path).read_bytes(), edits[0].place.source
    if decode(path, data, Log()).text != source.text:
        raise Problem(f"`{source.name}` has changed meanwhile.", "Nothing was renamed. Try again.")
    # An administrator may write anything, but the mark is still the writer's wish.
    if not os.access(path, os.W_OK) or not os.stat(path).st_mode & 0o222:
        raise Problem(f"`{source.name}` is read-only.", "Nothing was renamed. Allow writing to it, and try again.")
    try:
        changed = _spliced(data, edits)
    except UnicodeEncodeError:
        changed = data
    # A few other letters can make an older encoding pass for another.
    if decode(path, changed, Log()).text != edited(edits):
        raise Problem(f"The encoding of `{source.name}` cannot hold the new name.", "Save it as UTF-8 first.", 1)
    return changed


def _spliced(data: bytes, edits: list[Edit]) -> bytes:
    """Decoding and encoding again could change bytes: some older encodings have two codes for one letter."""
    bare = data.removeprefix(codecs.BOM_UTF8)
    encoding = {"ascii": "utf-8", "utf-8-sig": "utf-8"}.get(found := encoding_of(bare) or "ascii", found)
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if bare.startswith(codecs.BOM_LE) else "-be"
    raw, source = bare.decode(encoding), edits[0].place.source
    ends = [*_LINE_END.finditer(raw)]
    starts = [len(raw) - len(raw.lstrip("\ufeff")), *(end.end() for end in ends)]
    pieces, letters, size, copied = list[bytes](), 0, len(data) - len(bare), 0

    def byte_at(offset: int) -> int:
        nonlocal letters, size
        point = Place(source, offset, offset)
        before, letters = letters, starts[point.line - 1] + point.column - 1
        size += len(raw[before:letters].encode(encoding))
        return size

    for place, text, _ in edits:
        newline = ends[min(place.line, len(ends)) - 1][0] if ends else "\n"
        pieces += data[copied : byte_at(place.start)], text.replace("\n", newline).encode(encoding)
        copied = byte_at(place.end)
    return b"".join(pieces) + data[copied:]
