"""Story text: paragraphs with emphasis, values, conditions and variations."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from storyrunner.core.expression import Expr
from storyrunner.core.printing import spelled
from storyrunner.messages import ENGLISH, IN_ENGLISH, Catalogue
from storyrunner.support.words import nfc, shorten

if TYPE_CHECKING:
    from storyrunner.core.program import Thing

EMPHASIS, STRONG = 1, 2
Order = Literal["sequence", "cycle", "shuffle", "random"]


class Prose(NamedTuple):
    """One paragraph: runs of words, inserts and forks, each with its sum of EMPHASIS and STRONG."""

    runs: tuple[tuple[Piece, int], ...]
    verbatim: bool = False
    """Its line breaks and spaces are kept."""


class Cases(NamedTuple):
    """`{if}`: the text of the first condition that holds, or else the last text."""

    conditions: tuple[Expr, ...]
    texts: tuple[Text, ...]


class Alternatives(NamedTuple):
    order: Order
    texts: tuple[Text, ...]
    salt: int
    """As for Varying."""
    clock: Literal["visits", "moves"] | Annotated[int, "slot"]
    """What moves it on: the present state's visits, the game's moves, or the firings that a slot tallies."""


class Plural(NamedTuple):
    number: Expr
    texts: tuple[Text, ...]
    """One for each of the language's plural forms, in CLDR's order."""
    language: str = ENGLISH
    """That of its own words. In a translation, a line that is left as it was keeps its rule."""


class Formatted(NamedTuple):
    format: Literal["capital", "meter"]
    value: Expr


Fork = Cases | Alternatives | Plural
"""Shows one of its texts inside a paragraph. A text's first and last paragraphs join the words around the fork."""
Piece = str | Expr | Formatted | Fork


class Media(NamedTuple):
    kind: Literal["image", "sound"]
    file: str
    """From the story's folder. It is as the writer gave it, so whoever opens it must check that it stays inside."""
    alt: Text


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
        """For the writer."""
        return self.words(IN_ENGLISH)

    def words(self, catalogue: Catalogue) -> str:
        holes = {
            name: shorten(sketch(hole), 40) if isinstance(hole, tuple) else hole for name, hole in self.holes.items()
        }
        return catalogue.message(self.id, **holes)


Paragraph = Prose | When | Varying | Media | Message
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


def rewrite(text: Text, change: Callable[[Expr], Expr], tally: int | None = None) -> Text:
    """The text with each of its expressions changed. Its alternatives go by the slot `tally`, if there is one."""
    return tuple([_rewrite(paragraph, change, tally) for paragraph in text])


def _rewrite(part: Any, change: Callable[[Expr], Expr], tally: int | None) -> Any:
    """A paragraph or a piece."""
    if isinstance(part, Expr):
        return as_insert(change(part), spelled(part))
    if isinstance(part, Prose):
        runs = [(run if type(run) is str else _rewrite(run, change, tally), style) for run, style in part.runs]
        return Prose(tuple(runs), part.verbatim)
    texts = tuple(rewrite(text, change, tally) for text in _texts_in(part))
    match part:
        case When(condition):
            return When(change(condition), *texts)
        case Varying(_, salt):
            return Varying(texts, salt)
        case Media(kind, file):
            return Media(kind, file, *texts)
        case Formatted(format, value):
            return Formatted(format, _rewrite(value, change, tally))
        case Cases(conditions):
            return Cases(tuple(_rewrite(condition, change, tally) for condition in conditions), texts)
        case Plural(number, _, language):
            return Plural(_rewrite(number, change, tally), texts, language)
        case Alternatives(order, _, salt, clock):
            return Alternatives(order, texts, salt, tally or clock)
    return part


def as_insert(expr: Expr, written: str) -> Expr:
    """A copy, since the expression may be shared."""
    insert = Expr(expr.op, expr.args, expr.value)
    insert.written = written
    return insert


def parts(text: Text) -> Iterator[Piece | Paragraph]:
    """All that is in it but words, at any depth, in the order of writing."""
    for paragraph in text:
        for part, _ in paragraph.runs if isinstance(paragraph, Prose) else [(paragraph, 0)]:
            if isinstance(part, Expr):
                yield part
            elif not isinstance(part, str):
                yield part
                for inner in _texts_in(part):
                    yield from parts(inner)


def _texts_in(part: Piece | Paragraph) -> tuple[Text, ...]:
    if isinstance(part, When):
        return part.text, part.otherwise
    return part.texts if isinstance(part, Fork | Varying) else (part.alt,) if isinstance(part, Media) else ()


def expressions(text: Text) -> Iterator[Expr]:
    for part in parts(text):
        match part:
            case (Expr() as expr) | When(expr) | Plural(expr) | Formatted(_, expr):
                yield expr
            case Cases(conditions):
                yield from conditions


def is_counted(text: Text) -> bool:
    """Whether it has alternatives, which need a count to go by."""
    return any(isinstance(part, Alternatives) for part in parts(text))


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


def sketch(text: Text, insert: Callable[[Expr], str] = _spell) -> str:
    """Any text as plain words, for messages and maps: a value shows as `{gold * 2}`, and variations as `a / b`."""
    if (words := literal(text)) is not None:
        return words
    return "\n\n".join(filter(None, (_sketch(paragraph, insert) for paragraph in text)))


def stored_sketch(text: Text, name: Callable[[str], object] = str) -> str:
    """The sketch by which saves know a text, so it can never change: only a bare name is spelt out."""
    return sketch(text, lambda insert: f"{{{name(insert.value) if insert.op == 'name' else '…'}}}")


def _sketch(paragraph: Paragraph, insert: Callable[[Expr], str]) -> str:
    if isinstance(paragraph, Prose):
        return "".join(run if isinstance(run, str) else _markup(run, insert) for run, _ in paragraph.runs)
    if isinstance(paragraph, Message):
        return str(paragraph)
    return " / ".join(filter(None, (sketch(text, insert) for text in _texts_in(paragraph))))


def _markup(piece: Expr | Formatted | Fork, insert: Callable[[Expr], str]) -> str:
    if isinstance(piece, Expr):
        return insert(piece)
    if isinstance(piece, Formatted):
        return f"{{{piece.format}({insert(piece.value).strip('{}')})}}"
    texts = ["\n\n".join(_sketch(paragraph, insert) for paragraph in text) for text in piece.texts]
    if isinstance(piece, Cases):
        tests = (f"if {insert(test)[1:]}{text}" for test, text in zip(piece.conditions, texts, strict=False))
        return "{" + "{else ".join(tests) + (texts[-1] and f"{{else}}{texts[-1]}") + "{end}"
    head = f"plural {insert(piece.number)[1:-1]}" if isinstance(piece, Plural) else piece.order
    return f"{{{head}: {' | '.join(texts)}}}"
