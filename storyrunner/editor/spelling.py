"""Where a name stands in a file, to the character, and how to write another there."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from storyrunner.findings.finding import Edit
from storyrunner.model.mentions import Term
from storyrunner.support.places import Place
from storyrunner.syntax.yaml.nodes import Scalar
from storyrunner.syntax.yaml.scalar_writing import yaml_text

ANCHOR = re.compile(r"(?:&([^\s,\[\]{}]+)(?:\s|#.*)*+)?")
_LETTER = {
    # The first group is white space, however it is written.
    '"': re.compile(
        r"(\s|\\[\sntvfr_NLP]|\\(?:x|u00|U000000)(?:0[9a-dA-D]|20|85|[aA]0)|\\u(?:200[0-9aA]|202[89fF]|205[fF]|3000))"
        r"|\\u[dD][89abAB]\w\w\\u\w{4}|\\(?:x\w\w|u\w{4}|U\w{8}|.)|."
    ),
    "'": re.compile(r"(\s)|''|."),
    "": re.compile(r"(\s)|."),
}
_ENDS_PLAIN = re.compile(r": | #|[,\[\]{}]")


def inside(scalar: Scalar) -> tuple[int, int]:
    """Its span without its anchor, and its quotes or its `|` or `>` line."""
    text = scalar.source.text
    start = skip(ANCHOR, text, scalar.start, scalar.end)
    if scalar.style in ("|", ">"):
        return text.find("\n", start, scalar.end) + 1 or scalar.end, scalar.end
    return start + len(scalar.style), scalar.end - len(scalar.style)


def skip(pattern: re.Pattern[str], text: str, start: int, end: int | None = None) -> int:
    match = pattern.match(text, start, len(text) if end is None else end)
    return match.end() if match else start


def exact(place: Place) -> Place:
    """For a name or a part of an expression, the characters that spell it."""
    if isinstance(place, Scalar) and place.style not in ("|", ">"):
        return Place(place.source, *inside(place))
    if not isinstance(place, Scalar | Term):
        return place
    scalar, (start, end) = (place.scalar, place.span) if isinstance(place, Term) else (place, (0, len(place.text)))
    letters = _letters(scalar)
    spans = [letters[at] for at in range(start, end) if at in letters]
    return Place(place.source, spans[0][0], spans[-1][1]) if spans else place


@lru_cache(maxsize=1)
def _letters(scalar: Scalar) -> dict[int, tuple[int, int]]:
    """Folding changes only white space, so the other characters are in the file in the same order."""
    pattern = _LETTER.get(scalar.style, _LETTER[""])
    written = (match.span() for match in pattern.finditer(scalar.source.text, *inside(scalar)) if not match[1])
    return dict(zip((at for at, letter in enumerate(scalar.text) if not letter.isspace()), written, strict=False))


def escaped(text: str, style: str) -> str:
    if style == '"':
        return json.dumps(text, ensure_ascii=False)[1:-1]
    return text.replace("'", "''") if style == "'" else text


def as_scalar(name: str, style: str) -> str:
    """The name as the whole of a scalar, inside any quotes that it has."""
    return escaped(name, style) if style else yaml_text(name)


def as_term(name: str, style: str, quote: str = "") -> str:
    """The name in an expression, inside a scalar of that style. `quote` is the one that it had, if any."""
    if not quote and (name.isidentifier() or re.fullmatch(r"\w+", name)):
        return name
    quotes = [mark for mark in (quote, "'" if style == '"' else '"', "'", '"') if mark not in name]
    return name.join(quotes[:1] * 2) if quotes else name


def as_written(edit: Edit) -> Iterator[Edit]:
    """The changes to the file's own characters that an edit of a name or an expression comes to."""
    place, text, is_name = edit
    if isinstance(place, Term):
        scalar, first = place.scalar, place.scalar.text[place.span[0] : place.span[0] + 1]
        text = as_term(text, scalar.style, first if first in "'\"" else "") if is_name else text
        if not scalar.style and _ENDS_PLAIN.search(text):
            yield from _quoting(scalar, exact(place))
            yield Edit(exact(place), escaped(text, "'"))
        else:
            yield Edit(exact(place), escaped(text, scalar.style))
    elif is_name and isinstance(place, Scalar):
        yield Edit(exact(place), as_scalar(text, place.style))
    else:
        yield edit


def _quoting(plain: Scalar, changed: Place) -> Iterator[Edit]:
    start, end = inside(plain)
    for at in range(start, end + 1):
        is_apostrophe = at < end and plain.source.text[at] == "'" and not changed.start <= at < changed.end
        if marks := (at in (start, end)) + is_apostrophe:
            yield Edit(Place(plain.source, at, at), "'" * marks)


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """The edits of one file, each once however often aliases have led to it."""
    distinct = {(edit.place.start, edit.place.end, edit.text): edit for edit in edits}
    return sorted(distinct.values(), key=lambda edit: (edit.place.start, edit.place.end))


def edited(edits: list[Edit]) -> str:
    """The text of their file afterwards. They are in order."""
    text, pieces, done = edits[0].place.source.text, list[str](), 0
    for place, new, _ in edits:
        pieces += text[done : place.start], new
        done = place.end
    return "".join(pieces) + text[done:]
