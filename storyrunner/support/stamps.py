"""The stamp at the end of a file that shows that storyrunner made it, and that nobody has edited it since."""

import re
import zlib

WORDS = b"Made by storyrunner, which may replace this file unless it is edited. Checksum: "

# After the checksum comes only the end of a comment, of a PDF or of a PNG.
_REST = re.compile(rb"([0-9a-f]{8})(?:\s*+(?:-->\s*|startxref\s+\d+\s+%%EOF\s*)?|.{8}IEND.{4})", re.DOTALL)


def stamped(content: bytes) -> bytes:
    return content + WORDS + _checksum(content)


def is_stamped(content: bytes) -> bool:
    before, words, rest = content.rpartition(WORDS)
    found = _REST.fullmatch(rest)
    return bool(words and found and found[1] == _checksum(before))


def _checksum(content: bytes) -> bytes:
    # Git and editors change line ends and trailing spaces unasked.
    return b"%08x" % zlib.crc32(content.translate(None, b" \t\r\n"))
