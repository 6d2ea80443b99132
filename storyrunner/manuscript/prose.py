"""A story's text as HTML, with all of its cases and variations side by side."""

import html
from collections.abc import Iterator

from storyrunner.core.expression import Expr
from storyrunner.core.printing import spelled
from storyrunner.core.text import (
    EMPHASIS,
    STRONG,
    Cases,
    Formatted,
    Media,
    Piece,
    Plural,
    Prose,
    Text,
    Varying,
    When,
    sketch,
)
from storyrunner.support.words import printable

Line = tuple[list[str], str]
"""The notes for the margin, in plain words, and one paragraph in HTML."""


def escape(words: str) -> str:
    return html.escape(printable(words))


def lines(text: Text) -> Iterator[Line]:
    for paragraph in text:
        if isinstance(paragraph, Prose):
            yield [], f'<span class="verbatim">{_runs(paragraph)}</span>' if paragraph.verbatim else _runs(paragraph)
        elif isinstance(paragraph, When):
            condition = spelled(paragraph.condition)
            yield from _noted(f"if {condition}", paragraph.text)
            yield from _noted("otherwise" if paragraph.text else f"unless {condition}", paragraph.otherwise)
        elif isinstance(paragraph, Varying):
            for number, variation in enumerate(paragraph.texts, 1):
                yield from _noted(f"variation {number} of {len(paragraph.texts)}", variation)
        elif isinstance(paragraph, Media):
            for notes, words in list(lines(paragraph.alt)) or [([], "")]:
                yield [f"{paragraph.kind} {paragraph.file}", *notes], f'<span class="media">{words}</span>'


def _noted(note: str, text: Text) -> Iterator[Line]:
    for number, (notes, words) in enumerate(lines(text)):
        yield [f"{note}, continued" if number else note, *notes], words


def _runs(paragraph: Prose) -> str:
    runs = []
    for piece, style in paragraph.runs:
        words = f"<em>{_piece(piece)}</em>" if style & EMPHASIS else _piece(piece)
        runs.append(f"<strong>{words}</strong>" if style & STRONG else words)
    return "".join(runs)


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return escape(piece)
    if isinstance(piece, Expr) and piece.op == "const" and isinstance(piece.value, str):
        return escape(piece.value)
    if isinstance(piece, Expr) and piece.op == "if":
        return _fork([(f"if {spelled(piece.args[0])}", _piece(piece.args[1])), ("else", _piece(piece.args[2]))])
    if isinstance(piece, Expr | Formatted):
        return f"<var>{escape(sketch((Prose(((piece, 0),)),)))}</var>"
    texts = ['<span class="break"></span>'.join(words for _, words in lines(text)) for text in piece.texts]
    if isinstance(piece, Cases):
        tests = [f"{'else ' * bool(at)}if {spelled(condition)}" for at, condition in enumerate(piece.conditions)]
        return _fork(list(zip([*tests, "else"] if texts[-1] else tests, texts, strict=False)))
    head = f"plural {spelled(piece.number)}" if isinstance(piece, Plural) else piece.order
    return _fork([("" if at else head, text) for at, text in enumerate(texts)])


def _fork(branches: list[tuple[str, str]]) -> str:
    marked = (
        f"<small>{' | ' if at else '['}{escape(f'{note}: ' if note else '')}</small>{words}"
        for at, (note, words) in enumerate(branches)
    )
    return f"{''.join(marked)}<small>]</small>"
