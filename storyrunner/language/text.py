"""Story text: paragraphs with emphasis, values, conditions and variations."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from storyrunner.language import emphasis
from storyrunner.language.expression import Expr
from storyrunner.language.syntax import LanguageError, parse_expression
from storyrunner.support.words import nfc

EMPHASIS, STRONG = emphasis.EMPHASIS, emphasis.STRONG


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

_MOST_ERRORS = 20
_PIECES = r"""\{\{|\}\}|\{(?:[^{}"']++|"[^"]{0,200}+"|'[^']{0,200}+'){0,50}+\}|\{[^{}]*+\}|[{}]|\*+|"""
_WRAPPED = re.compile(_PIECES + r"\n\s*")
_VERBATIM = re.compile(_PIECES + r"\n(?:[ \t]*+\n)+")


def plain(text: str) -> Text:
    """Text that is shown as it stands."""
    # Most text is, and calling the class takes twice as long.
    return (tuple.__new__(Prose, (((text if text.isascii() else nfc(text), 0),), False)),) if text else ()


def is_plain(text: str) -> bool:
    """Whether it is one paragraph with nothing in it to parse."""
    return not ("{" in text or "}" in text or "*" in text or "\n" in text)


def parse_text(text: str, verbatim: bool, on_error: Callable[[LanguageError], None]) -> Text:
    paragraphs = [_Paragraph()]
    done = errors = 0
    for match in (_VERBATIM if verbatim else _WRAPPED).finditer(text):
        piece, (start, end), paragraph = match[0], match.span(), paragraphs[-1]
        paragraph.pieces.append(text[done:start])
        done = end
        if piece[0] == "\n":
            paragraphs.append(_Paragraph())
        elif piece[0] == "*":
            paragraph.stars[start, end] = len(paragraph.pieces)
            paragraph.pieces.append(piece)
        elif piece in ("{{", "}}"):
            paragraph.pieces.append(piece[0])
        else:
            try:
                paragraph.pieces.append(_value(text, start, end))
            except LanguageError as error:
                on_error(error)
                errors += 1
                if errors == _MOST_ERRORS or len(piece) == 1:
                    # After a lone brace, it is not known which of the others belong together.
                    break
    paragraphs[-1].pieces.append(text[done:])
    return tuple(prose for paragraph in paragraphs if (prose := paragraph.finish(text, verbatim)).runs)


def _value(text: str, start: int, end: int) -> Expr:
    if not text[start + 1 : end - 1].strip():
        problem = "There is nothing in these braces." if end - start > 1 else f"This `{text[start]}` has no partner."
        help = "Braces show a value, as in `{gold}`. For a brace itself, write `{{` or `}}`."
        raise LanguageError(start, end, problem, help)
    try:
        return parse_expression(text, start + 1, end - 1)
    except LanguageError as error:
        error.help += " For braces that are only text, write `{{` and `}}`."
        raise


class _Paragraph:
    def __init__(self) -> None:
        self.pieces: list[str | Expr] = []
        self.stars: dict[tuple[int, int], int] = {}
        """Which piece each run of stars is, by its span in the text."""

    def finish(self, text: str, verbatim: bool) -> Prose:
        switches: dict[int, int] = {}
        for span, style in emphasis.marks(text, self.stars):
            switches[self.stars[span]] = switches.get(self.stars[span], 0) | style
        runs: list[tuple[str | Expr, int]] = []
        style = 0
        for index, piece in enumerate(self.pieces):
            if switch := switches.get(index):
                # A style's number is also its number of stars.
                piece, style = str(piece)[switch:], style ^ switch
            if piece != "":
                runs.append((nfc(piece) if isinstance(piece, str) else piece, style))
        if runs and isinstance(first := runs[0][0], str):
            runs[0] = first.lstrip("\n" if verbatim else None), runs[0][1]
        if runs and isinstance(last := runs[-1][0], str):
            runs[-1] = last.rstrip(), runs[-1][1]
        return Prose(tuple(run for run in runs if run[0] != ""), verbatim)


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
