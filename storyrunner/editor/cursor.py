"""Where the cursor is among a file's keys. The file need not parse, so only the lines that it stands under are read."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import Literal, NamedTuple

from storyrunner.editor.spelling import skip
from storyrunner.model import keys
from storyrunner.support.words import nfc
from storyrunner.syntax.yaml.diagnosis.lines import QUOTED, Document, Line

Path = tuple[str | None, ...]
"""The keys from the top level down, with None for an entry of a list."""

_IN_BRACKETS = re.compile(r"(?:\s|#.*|---|%.*)*+(?=\{)")
_FLOW = re.compile(
    r"""(?P<mark>[\[\]{},:])|(?P<comment>\#.*)|&[^\s,\[\]{}]*+|(?P<scalar>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\n]|'')*+'?"""
    r"""|[^\s,\[\]{}:](?:[^\n,\[\]{}:\#]|:(?=[^\s,\[\]{}])|(?<!\s)\#)*+)"""
)
_CLOSED = re.compile(QUOTED)
_SECTION = re.compile(r"""^["']?(\w+)["']?:(?: +&\S+)?(?:\s|#.*)*+""", re.MULTILINE)
_TOP_LEVEL = re.compile(r"\n[^\s#\]}-]")


class Spot(NamedTuple):
    path: Path
    role: Literal["key", "value", "either"]
    start: int
    """Of what is being typed, after its quote."""
    style: str = ""
    siblings: frozenset[str] = frozenset()
    """The other keys of the mapping."""


def spot_at(text: str, offset: int) -> Spot | None:
    """None in a comment, or after a value that is finished."""
    if whole := _IN_BRACKETS.match(text):
        return _in_value(text, whole.end(), offset, ()) if offset > whole.end() else None
    lines, number = text.split("\n"), text.count("\n", 0, offset)
    lines[number] = lines[number][: offset - text.rfind("\n", 0, offset) - 1]
    document, path = Document(lines, keys.VOCABULARY), list[str | None]()
    here = document[number]
    above = [*document.around(here)][::-1]
    for line, inner in zip([*above, here], [*above[1:], here, None] if above else [None], strict=True):
        path += [None] * line.text.count("-", 0, line.start)
        if inner and line.key and inner.indent <= line.start - (inner.has_dash and not line.value):
            continue
        path += [unquoted(line.key)] if line.key else []
        start = offset - len("\n".join(lines[line.number : number + 1])) + line.value_start
        if not inner and not line.key and not line.value.startswith(("{", "[")):
            spot = _in_value(text, start, offset, tuple(path))
            siblings = _siblings(line)
            # A value may stand on the line below its key.
            return spot and spot._replace(role="key" if siblings and not line.has_dash else "either", siblings=siblings)
        if line.value or not inner:
            return _in_value(text, start, offset, tuple(path))
    return None


def unquoted(written: str) -> str:
    return nfc(written[1:].removesuffix(written[0]) if written[:1] in ("'", '"') else written.strip())


def _siblings(line: Line) -> frozenset[str]:
    found = []
    for other in () if line.has_dash else line.document.before(line.number):
        found.append(other)
        if other.indent < line.start:
            break
    below = takewhile(lambda other: other.indent >= line.start, line.document.after(line.number))
    return frozenset(unquoted(other.key) for other in chain(found, below) if other.key and other.start == line.start)


def _in_value(text: str, start: int, offset: int, path: Path) -> Spot | None:
    first = text[start : min(start + 1, offset)]
    if first in ("{", "["):
        return deque(flow_spots(text, start, offset, path), 1)[0][0]
    if first in ("|", ">"):
        body = text.find("\n", start, offset)
        return Spot(path, "value", body, first) if body > 0 else None
    if first in ("'", '"'):
        return None if _CLOSED.match(text, start, offset) else Spot(path, "value", start + 1, first)
    return None if re.search(r"(?:^|\s)#", text[start:offset]) else Spot(path, "value", start)


def flow_spots(text: str, start: int, end: int, path: Path) -> Iterator[tuple[Spot | None, str]]:
    """Each scalar from an opening bracket on, with its spot. Last comes the spot at the end, or at their close."""
    inner = list(path)
    levels: list[set[str] | None] = []
    """The keys so far of each open mapping, and None for a list."""
    is_key, latest = False, None

    def spot(at: int, style: str = "") -> Spot:
        return Spot(tuple(inner[:-1] if is_key else inner), "key" if is_key else "value", at + len(style), style)

    for token in _FLOW.finditer(text, start, end):
        written, latest = token[0], token
        if token.lastgroup == "scalar":
            yield spot(token.start(), written[0] if written[0] in "'\"" else ""), written
            if is_key:
                inner[-1] = unquoted(written)
        elif written in ("{", "["):
            levels.append(set() if (is_key := written == "{") else None)
            inner.append(None)
        elif written in ("}", "]"):
            del levels[-1], inner[-1]
            is_key = False
            if not levels:
                yield None, written
                return
        elif written in (",", ":") and (seen := levels[-1]) is not None:
            seen.add(inner[-1] or "")
            is_key = written == ","
    assert latest
    if latest.lastgroup == "mark" or latest.end() < end:
        last = spot(end) if latest[0] not in "]}" and not _CLOSED.fullmatch(latest[0]) else None
    elif latest.lastgroup == "scalar" and not _CLOSED.fullmatch(latest[0]):
        last = spot(latest.start(), latest[0][0] if latest[0][0] in "'\"" else "")
    else:
        last = None
    yield last and last._replace(siblings=frozenset(levels[-1] or ())), ""


def closing(text: str, opening: int) -> int:
    """The offset after the bracket that closes this one."""
    depth = 0
    for token in _FLOW.finditer(text, opening):
        if not (depth := depth + (token[0] in ("{", "[")) - (token[0] in ("}", "]"))):
            return token.end()
    return len(text)


def definitions_in(text: str) -> Iterator[tuple[str, str]]:
    """Each name that stands directly under a top-level key, after that key."""
    if whole := _IN_BRACKETS.match(text):
        yield from _defined_in_brackets(text, whole.end(), len(text), ())
        return
    for section in _SECTION.finditer(text):
        start, following = section.end(), _TOP_LEVEL.search(text, section.end(1))
        end, line = following.start() if following else len(text), text.rfind("\n", 0, start)
        if text.startswith(("{", "["), start):
            yield from _defined_in_brackets(text, start, max(end, start + 1), (section[1],))
        elif line < section.start():
            yield section[1], unquoted(text[start : skip(_FLOW, text, start)])
        else:
            entry = rf"""\n {{{start - line - 1}}}(?:- +\{{?)?({QUOTED}|[^\s#:][^\n#:]*+)"""
            yield from ((section[1], unquoted(name)) for name in re.compile(entry).findall(text, line, end))


def _defined_in_brackets(text: str, start: int, end: int, path: Path) -> Iterator[tuple[str, str]]:
    for spot, written in flow_spots(text, start, end, path):
        if spot and written and 0 < len(spot.path) < 3 and spot.path[0] and not any(spot.path[1:]):
            yield spot.path[0], unquoted(written)
