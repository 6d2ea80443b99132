"""What can be wrong with a sentence that a writer or a translator gives."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from storyrunner.messages.catalogue import Entry
from storyrunner.messages.templates import PIECE, STYLES, form_in, parse
from storyrunner.support.words import closest, code, series

MAX_HOLES = 20
_BRACE = re.compile(rf"{PIECE.pattern}|(\{{[^{{}}]{{0,40}}\}}|[{{}}])")


class Flaw(NamedTuple):
    start: int
    end: int
    """Both within the sentence."""
    message: str
    help: str


def holes_of(entry: Entry) -> dict[str, bool]:
    """Each with whether it is filled with things, whose names have forms."""
    holes: dict[str, bool] = {}
    for name, styles, _ in parse(entry if isinstance(entry, str) else entry["other"])[1]:
        holes[name] = holes.get(name, False) or form_in(styles) is not None
    return holes


def flaws(original: Entry, sentence: str, forms: Collection[str] = ()) -> Iterator[Flaw]:
    """A sentence with none cannot make play fail. `forms` are those that the story's things give."""
    holes = holes_of(original)
    offered = series([f"`{{{name}}}`" for name in holes])
    for count, piece in enumerate(_BRACE.finditer(sentence)):
        name, styles = piece[1], (piece[2] or "").split()
        if count == MAX_HOLES:
            yield Flaw(*piece.span(), f"This sentence has more than {MAX_HOLES} holes and braces.", "Use fewer.")
            return
        if piece[3]:
            example = f"A hole is a name in braces, such as `{{{next(iter(holes))}}}`. " if holes else ""
            yield Flaw(
                *piece.span(), f"{code(piece[0])} is not a hole.", f"{example}For a brace, write `{{{{` or `}}}}`."
            )
        elif name and name not in holes:
            meant = closest(name, holes)
            help = f"Did you mean `{{{meant}}}`?" if meant else f"It has {offered}." if holes else "It has none."
            yield Flaw(*piece.span(), f"This sentence has no hole {code(name)}.", help)
        elif name:
            known = (*STYLES, *dict.fromkeys(("the", "a", *forms) if holes[name] else ()))
            for style in (style for style in styles if style not in known):
                meant = closest(style, known)
                help = f"Did you mean `{meant}`?" if meant else f"Write {series([*map(code, known)], 'or')}."
                if holes[name] and not meant:
                    help += f" For a form of a name, give the things `forms: {{{style}: …}}`."
                yield Flaw(*piece.span(), f"{code(style)} is no way to show `{{{name}}}`.", help)
