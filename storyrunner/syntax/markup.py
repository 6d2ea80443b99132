"""Reading story text: its paragraphs, inserts, forks and emphasis."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import cast

from storyrunner.core.expression import Expr
from storyrunner.core.text import Alternatives, Cases, Formatted, Order, Piece, Plural, Prose, Text, plain
from storyrunner.messages import ENGLISH
from storyrunner.messages.plurals import plural_rule
from storyrunner.support.words import nfc
from storyrunner.syntax import emphasis
from storyrunner.syntax import markup_slips as slips
from storyrunner.syntax.expressions import LanguageError, parse_expression
from storyrunner.syntax.markup_slips import ORDERS, Slip, Tag

MAX_NESTING = 20
_MOST_ERRORS = 20
_QUOTED = r""""[^"]{0,200}+"|'[^']{0,200}+'"""
# No insert has a colon outside its quotes, so a variable may share its name with any word that opens a list.
_HEAD = rf"""\{{(?:[^{{}}:"']++|{_QUOTED}){{1,50}}+:"""
_PIECES = rf"""\{{\{{|\}}\}}|{_HEAD}|\{{(?:[^{{}}"']++|{_QUOTED}){{0,50}}+\}}|\{{[^{{}}]*+\}}|[{{}}]|\*+|"""
_BREAKS = {False: r"\n\s*", True: r"\n(?:[ \t]*+\n)+"}
_IF = re.compile(r"\{\s*+(?:(if|else\s++if)\b|(else|end)\s*+\}\Z)")
_PLURAL = re.compile(r"\{\s*+plural\b(?!\s*:)")
_FORMAT = re.compile(r"\{\s*+(capital|meter)\s*+(\(.*\))\s*+\}", re.DOTALL)
_BLANKS = re.compile(r"\s*+")
_REST_OF_LINE = re.compile(r"[ \t]*+\n(?![ \t]*+\n)")
# To the stars beside it, a fork is an insert that is not part of their word.
_FORK = '{""}'

MakeAlternatives = Callable[[Order, tuple[Text, ...]], Alternatives]


def is_plain(text: str) -> bool:
    """Whether it is one paragraph with nothing in it to parse."""
    return not ("{" in text or "}" in text or "*" in text or "\n" in text)


def parse_text(
    text: str,
    verbatim: bool,
    on_error: Callable[[LanguageError], None],
    alternatives: MakeAlternatives = lambda order, texts: Alternatives(order, texts, 0, "visits"),
    language: str = ENGLISH,
) -> Text:
    try:
        paragraphs, _ = _Parser(text, verbatim, on_error, alternatives, language).read(None, 0)
    except LanguageError as error:
        # After this one, it is not known which of the other braces belong together.
        on_error(error)
        return plain(text)
    return tuple([paragraph for paragraph in paragraphs if paragraph.runs])


@cache
def _tags(verbatim: bool, in_list: bool) -> re.Pattern[str]:
    return re.compile(_PIECES + _BREAKS[verbatim] + r"|\|" * in_list)


class _Parser:
    def __init__(
        self,
        text: str,
        verbatim: bool,
        on_error: Callable[[LanguageError], None],
        alternatives: MakeAlternatives,
        language: str,
    ) -> None:
        self.language = language
        self.text, self.verbatim, self.on_error, self.alternatives = text, verbatim, on_error, alternatives
        self.done = self.errors = self.open_lists = 0

    def read(self, opener: Tag | None, depth: int) -> tuple[tuple[Prose, ...], Tag | None]:
        """The whole text, or one branch of the fork that `opener` began, with the tag that ends the branch."""
        if opener and depth > MAX_NESTING:
            message = f"This text is nested more than {MAX_NESTING} deep."
            raise LanguageError(
                *opener.span(), message, "Use `{else if …}`, or give the cases a paragraph each.", "limit"
            )
        text, in_list = self.text, opener is not None and opener[0][-1] == ":"
        search = _tags(self.verbatim, in_list).search
        if in_list:
            self.done += len(cast(Tag, _BLANKS.match(text, self.done))[0])
        paragraphs, braces = [_Paragraph()], 0
        while tag := search(text, self.done):
            piece, paragraph = tag[0], paragraphs[-1]
            keyword = _IF.match(piece) if piece[-1] == "}" else None
            words, self.done = text[self.done : tag.start()], tag.end()
            if keyword and self.verbatim and (opener or keyword[1] == "if"):
                words = self._without_its_line(words, tag)
            if words:
                paragraph.add(words)
            if piece[0] == "\n":
                paragraphs.append(_Paragraph())
            elif piece[0] == "*":
                paragraph.stars.append(len(paragraph.pieces))
                paragraph.add(piece)
            elif piece == "{{" or (piece == "}}" and (braces or not self.open_lists)):
                braces = max(0, braces + (1 if piece == "{{" else -1))
                paragraph.add(piece[0], piece)
            elif opener and self.open_lists and piece[0] in "|}":
                self.done = tag.start() + 1
                break
            elif piece[-1] == ":":
                paragraph.add(self._list(tag, depth + 1), _FORK)
            elif keyword and keyword[1] == "if":
                paragraph.add(self._cases(tag, depth + 1), _FORK)
            elif keyword and opener and (keyword[2] != "end" or not in_list):
                break
            elif keyword and keyword[2] != "end":
                raise slips.stray_else(tag)
            else:
                paragraph.add(self._insert(tag, in_if=opener is not None and not in_list), piece)
        else:
            paragraphs[-1].add(text[self.done :])
        while in_list and len(paragraphs) > 1 and not "".join(paragraphs[-1].written).strip():
            paragraphs.pop()
        # The spaces at the ends of an `if` are meant, and those beside a `|` are not.
        trims, last = opener is None or in_list, len(paragraphs) - 1
        finished = [
            each.finish(self.verbatim, trims or at > 0, trims or at < last) for at, each in enumerate(paragraphs)
        ]
        return tuple(finished), tag

    def _without_its_line(self, before: str, tag: Tag) -> str:
        """Where lines are kept, one that has only an `{if}`, `{else}` or `{end}` is not shown."""
        kept = before.rstrip(" \t")
        start = tag.start() - len(before) + len(kept)
        if (not start or self.text[start - 1] == "\n") and (rest := _REST_OF_LINE.match(self.text, self.done)):
            self.done = rest.end()
            return kept
        return before

    def _cases(self, opener: Tag, depth: int) -> Cases:
        conditions, texts = [self._condition(opener)], list[Text]()
        while True:
            text, tag = self.read(opener, depth)
            texts.append(text)
            keyword = _IF.match(tag[0]) if tag else None
            if not tag or not keyword:
                raise slips.missing_end(opener, tag)
            if keyword[2] == "end":
                return Cases(tuple(conditions), (*texts, ())[: len(conditions) + 1])
            if len(texts) > len(conditions):
                raise slips.after_else(tag)
            if keyword[1]:
                conditions.append(self._condition(tag))

    def _condition(self, tag: Tag) -> Expr:
        start = tag.start() + tag[0].index("if") + 2
        if not self.text[start : tag.end() - 1].strip():
            raise slips.no_condition(tag)
        return parse_expression(self.text, start, tag.end() - 1)

    def _list(self, opener: Tag, depth: int) -> Alternatives | Plural:
        head, plural = opener[0][1:-1].strip(), _PLURAL.match(opener[0])
        if head not in ORDERS and not plural:
            raise slips.wrong_head(opener) or _as_text(LanguageError(*opener.span(), *slips.COLON))
        number = parse_expression(self.text, opener.start() + plural.end(), opener.end() - 1) if plural else None
        texts: list[Text] = []
        self.open_lists += 1
        while True:
            text, tag = self.read(opener, depth)
            texts.append(text)
            if not tag or tag[0][0] not in "|}":
                raise slips.unclosed(opener, tag)
            if tag[0] != "|":
                break
        self.open_lists -= 1
        if not number:
            if len(texts) < 2:
                raise slips.wrong_count(opener, self.done)
            return self.alternatives(cast(Order, head), tuple(texts))
        if not plural_rule(self.language).fits(len(texts)):
            raise slips.wrong_count(opener, self.done, self.language)
        return Plural(number, tuple(texts), self.language)

    def _insert(self, tag: Tag, in_if: bool) -> Piece:
        start, end = tag.span()
        if in_if and (slip := slips.wrong_keyword(tag)):
            raise slip
        try:
            if not self.text[start + 1 : end - 1].strip():
                problem = "There is nothing in these braces." if end - start > 1 else f"This `{tag[0]}` has no partner."
                help = "Braces show a value, as in `{gold}`. For a brace itself, write `{{` or `}}`."
                raise LanguageError(start, end, problem, help)
            return self._value(tag)
        except LanguageError as error:
            self.errors += 1
            if self.errors == _MOST_ERRORS or end - start == 1 or isinstance(error, Slip):
                raise
            self.on_error(error)
            return ""

    def _value(self, tag: Tag) -> Expr | Formatted:
        try:
            if not (call := _FORMAT.fullmatch(tag[0])):
                return parse_expression(self.text, tag.start() + 1, tag.end() - 1)
            value = parse_expression(self.text, tag.start() + call.start(2) + 1, tag.start() + call.end(2) - 1)
        except LanguageError as error:
            raise slips.wrong_insert(tag) or _as_text(error) from None
        if call[1] == "meter" and value.op != "name":
            help = "Name a number that has a `min` and a `max`, as in `{meter(charm)}`."
            raise LanguageError(value.start, value.end, "A meter draws one variable.", help)
        return Formatted("meter" if call[1] == "meter" else "capital", value)


def _as_text(error: LanguageError) -> LanguageError:
    error.help += " For braces that are only text, write `{{` and `}}`."
    return error


class _Paragraph:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.written: list[str] = []
        """Each piece as the stars see it."""
        self.stars: list[int] = []
        """Which pieces are runs of stars."""

    def add(self, piece: Piece, written: str = "") -> None:
        self.pieces.append(piece)
        self.written.append(written or str(piece))

    def finish(self, verbatim: bool, trim_start: bool, trim_end: bool) -> Prose:
        switches: dict[int, int] = {}
        if self.stars:
            offsets = [0, *accumulate(map(len, self.written))]
            stars = {(offsets[index], offsets[index + 1]): index for index in self.stars}
            for span, style in emphasis.marks("".join(self.written), stars):
                switches[stars[span]] = switches.get(stars[span], 0) | style
        runs: list[tuple[Piece, int]] = []
        style = 0
        for index, piece in enumerate(self.pieces):
            if switch := switches.get(index):
                # A style's number is also its number of stars.
                piece, style = str(piece)[switch:], style ^ switch
            if piece != "":
                runs.append((nfc(piece) if isinstance(piece, str) else piece, style))
        if trim_start and runs and isinstance(first := runs[0][0], str):
            runs[0] = first.lstrip("\n" if verbatim else None), runs[0][1]
        if trim_end and runs and isinstance(last := runs[-1][0], str):
            runs[-1] = last.rstrip(), runs[-1][1]
        return Prose(tuple([run for run in runs if run[0] != ""]), verbatim)
