"""Story text: paragraphs with emphasis, values, conditions and variations."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from storyrunner.core.expression import Expr
from storyrunner.support.words import nfc

EMPHASIS, STRONG = 1, 2


class Prose(NamedTuple):
    """One paragraph: runs of text or expressions, each with its sum of EMPHASIS and STRONG."""

    runs: tuple[tuple[str | Expr, int], ...]
    verbatim: bool = False
    """Its line breaks and spaces are kept."""


class When(NamedTuple):
    condition: Expr
    text: Text
    otherwise: Text


class Varying(NamedTuple):
    texts: tuple[Text, ...]
    salt: int
    """Stands for its owner and its position there, so that it falls by itself, and alike in any wording."""


Text = tuple[Prose | When | Varying, ...]


def plain(text: str) -> Text:
    """Text that is shown as it stands."""
    # Most text is, and calling the class takes twice as long.
    return (tuple.__new__(Prose, (((text if text.isascii() else nfc(text), 0),), False)),) if text else ()


def rewrite(text: Text, change: Callable[[Expr], Expr]) -> Text:
    """The text with each of its expressions changed."""
    if literal(text) is not None:
        return text
    return tuple(_rewrite(paragraph, change) for paragraph in text)


def _rewrite(paragraph: Prose | When | Varying, change: Callable[[Expr], Expr]) -> Prose | When | Varying:
    if isinstance(paragraph, When):
        return When(change(paragraph.condition), rewrite(paragraph.text, change), rewrite(paragraph.otherwise, change))
    if isinstance(paragraph, Varying):
        return Varying(tuple(rewrite(text, change) for text in paragraph.texts), paragraph.salt)
    runs = tuple((run if isinstance(run, str) else change(run), style) for run, style in paragraph.runs)
    return Prose(runs, paragraph.verbatim)


def expressions(text: Text) -> Iterator[Expr]:
    for paragraph in text:
        if isinstance(paragraph, Prose):
            yield from (run for run, _ in paragraph.runs if isinstance(run, Expr))
        elif isinstance(paragraph, When):
            yield paragraph.condition
            yield from expressions(paragraph.text + paragraph.otherwise)
        else:
            for variation in paragraph.texts:
                yield from expressions(variation)


def literal(text: Text) -> str | None:
    """The words of a text that is always the same, without markup. None if it can vary."""
    words = ""
    for paragraph in text:
        if not isinstance(paragraph, Prose):
            return None
        if words:
            words += "\n\n"
        for run, _ in paragraph.runs:
            if not isinstance(run, str):
                return None
            words += run
    return words


def sketch(text: Text) -> str:
    """Any text as plain words, for messages and maps: a value shows as `{gold}`, and variations as `a / b`."""
    return "\n\n".join(filter(None, map(_sketch, text)))


def _sketch(paragraph: Prose | When | Varying) -> str:
    if isinstance(paragraph, Prose):
        return "".join(
            run if isinstance(run, str) else f"{{{run.value if run.op == 'name' else '…'}}}"
            for run, _ in paragraph.runs
        )
    texts = (paragraph.text, paragraph.otherwise) if isinstance(paragraph, When) else paragraph.texts
    return " / ".join(filter(None, map(sketch, texts)))
