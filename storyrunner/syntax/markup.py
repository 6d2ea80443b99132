"""Reading story text: its paragraphs, inserts and emphasis."""

import re
from collections.abc import Callable

from storyrunner.core.expression import Expr
from storyrunner.core.text import Prose, Text
from storyrunner.support.words import nfc
from storyrunner.syntax import emphasis
from storyrunner.syntax.expressions import LanguageError, parse_expression

_MOST_ERRORS = 20
_PIECES = r"""\{\{|\}\}|\{(?:[^{}"']++|"[^"]{0,200}+"|'[^']{0,200}+'){0,50}+\}|\{[^{}]*+\}|[{}]|\*+|"""
_WRAPPED = re.compile(_PIECES + r"\n\s*")
_VERBATIM = re.compile(_PIECES + r"\n(?:[ \t]*+\n)+")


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
