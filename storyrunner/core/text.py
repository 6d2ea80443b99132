"""Story text: paragraphs with emphasis, values, conditions and variations."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from storyrunner.core.expression import Expr
from storyrunner.core.printing import spelled
from storyrunner.messages import message
from storyrunner.support.words import nfc, shorten

if TYPE_CHECKING:
    from storyrunner.core.program import Thing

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


class Message(NamedTuple):
    """An entry of the catalogue, and what fills its holes. It is put into words only when it is shown."""

    id: str
    holes: dict[str, str | int | Thing | Text]
    """A text is quoted by its first few words."""

    def __str__(self) -> str:
        holes = {
            name: shorten(sketch(hole), 40) if isinstance(hole, tuple) else hole for name, hole in self.holes.items()
        }
        return message(self.id, **holes)


Paragraph = Prose | When | Varying | Message
Text = tuple[Paragraph, ...]


def plain(text: str) -> Text:
    """Text that is shown as it stands."""
    # Most text is, and calling the class takes twice as long.
    return (tuple.__new__(Prose, (((text if text.isascii() else nfc(text), 0),), False)),) if text else ()


def is_fixed(text: Text) -> bool:
    """Whether it is always the same."""
    for paragraph in text:
        if type(paragraph) is not Prose:
            return False
        for run, _ in paragraph.runs:
            if type(run) is not str:
                return False
    return True


def rewrite(text: Text, change: Callable[[Expr], Expr]) -> Text:
    """The text with each of its expressions changed."""
    return tuple(_rewrite(paragraph, change) for paragraph in text)


def _rewrite(paragraph: Paragraph, change: Callable[[Expr], Expr]) -> Paragraph:
    if isinstance(paragraph, Message):
        return paragraph
    if isinstance(paragraph, When):
        return When(change(paragraph.condition), rewrite(paragraph.text, change), rewrite(paragraph.otherwise, change))
    if isinstance(paragraph, Varying):
        return Varying(tuple(rewrite(text, change) for text in paragraph.texts), paragraph.salt)
    runs = tuple(
        (run if isinstance(run, str) else as_insert(change(run), spelled(run)), style) for run, style in paragraph.runs
    )
    return Prose(runs, paragraph.verbatim)


def as_insert(expr: Expr, written: str) -> Expr:
    """A copy, since the expression may be shared."""
    insert = Expr(expr.op, expr.args, expr.value)
    insert.written = written
    return insert


def expressions(text: Text) -> Iterator[Expr]:
    for paragraph in text:
        if isinstance(paragraph, Prose):
            yield from (run for run, _ in paragraph.runs if isinstance(run, Expr))
        elif isinstance(paragraph, When):
            yield paragraph.condition
            yield from expressions(paragraph.text + paragraph.otherwise)
        elif isinstance(paragraph, Varying):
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


def _spell(insert: Expr) -> str:
    """`{"*"}` is the way to write a star, and is shown as one."""
    if insert.op == "const" and isinstance(insert.value, str):
        return insert.value
    return f"{{{insert.written or spelled(insert)}}}"


def _blank(insert: Expr) -> str:
    return f"{{{insert.value if insert.op == 'name' else '…'}}}"


def sketch(text: Text, insert: Callable[[Expr], str] = _spell) -> str:
    """Any text as plain words, for messages and maps: a value shows as `{gold * 2}`, and variations as `a / b`."""
    if (words := literal(text)) is not None:
        return words
    return "\n\n".join(filter(None, (_sketch(paragraph, insert) for paragraph in text)))


def stored_sketch(text: Text) -> str:
    """The sketch by which saves know a text, so it can never change: only a bare name is spelt out."""
    return sketch(text, _blank)


def _sketch(paragraph: Paragraph, insert: Callable[[Expr], str]) -> str:
    if isinstance(paragraph, Prose):
        return "".join(run if isinstance(run, str) else insert(run) for run, _ in paragraph.runs)
    if isinstance(paragraph, Message):
        return str(paragraph)
    texts = (paragraph.text, paragraph.otherwise) if isinstance(paragraph, When) else paragraph.texts
    return " / ".join(filter(None, (sketch(text, insert) for text in texts)))
