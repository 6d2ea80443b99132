"""Putting values into a paragraph, and closing the gap that an empty one leaves."""

import re

from storyrunner.core.evaluate import evaluate
from storyrunner.core.expression import Expr, show
from storyrunner.core.situation import Situation
from storyrunner.core.text import Fork, Formatted, Piece, Prose, sketch
from storyrunner.rendering.forks import choose

_OPENING = re.compile(r"""(?:[(\[¿¡„（「『\xa0\u202f]|(?<![^\s(\[—–])["'“‘«»])\Z""")
_CLOSING = re.compile(r"""[.,;:!?…)\]"'”’“«»]++(?!\w)|[,)\]。、，！？：；）」』]""")
_SPACED_IN_FRENCH = (*"?!:;»",)
# Enough of the text on each side of an insert to tell what stands there.
_CONTEXT = 12
_FIRST_LETTER = re.compile(r"[^\W_]")
METER_CELLS = 10
FULL, EMPTY = "█", "░"

Runs = tuple[tuple[str, int], ...]


def filled(paragraph: Prose, situation: Situation, is_shown: bool) -> list[Runs]:
    """The runs of each paragraph that it comes to: a fork can hold several, or leave none."""
    filler = _Filler(situation, paragraph.verbatim, is_shown)
    filler.add(paragraph, 0, None)
    filler.end_paragraph()
    return filler.paragraphs


class _Filler:
    """A text that is only stored keeps the spaces at its ends, since it may be joined to another."""

    __slots__ = ("after_insert", "forked", "gap", "is_shown", "paragraphs", "runs", "situation", "verbatim")

    def __init__(self, situation: Situation, verbatim: bool, is_shown: bool) -> None:
        self.situation, self.verbatim, self.is_shown = situation, verbatim, is_shown
        self.paragraphs: list[Runs] = []
        self.runs: list[tuple[str, int]] = []
        self.gap: Piece | None = None
        """What has just come out empty."""
        self.after_insert = self.forked = False

    def add(self, paragraph: Prose, outer_style: int, turn: int | None) -> None:
        for piece, style in paragraph.runs:
            if isinstance(piece, str):
                self._put(piece, style | outer_style, False)
            elif not isinstance(piece, (Expr, Formatted)):
                self._fork(piece, style | outer_style, turn)
            elif words := _value(piece, self.situation):
                self._put(words, style | outer_style, True)
            else:
                self.gap = piece

    def _fork(self, fork: Fork, style: int, turn: int | None) -> None:
        text, turn = choose(fork, self.situation, turn)
        self.after_insert = self.forked = True
        before = len(self.paragraphs), self.runs[-1:], len(self.runs)
        for number, paragraph in enumerate(text):
            if number:
                self.end_paragraph()
            if isinstance(paragraph, Prose):
                self.add(paragraph, style, turn)
        self.after_insert = True
        if before == (len(self.paragraphs), self.runs[-1:], len(self.runs)):
            self.gap = fork

    def _put(self, words: str, style: int, is_insert: bool) -> None:
        runs = self.runs
        if self.verbatim:
            # A fork that is alone on its line, and empty, takes the line with it.
            if self.gap and isinstance(self.gap, Fork) and (not runs or runs[-1][0][-1] == "\n"):
                words = words.removeprefix("\n")
        elif runs or self.is_shown:
            if self.gap:
                words = _close_gap(runs, words, self.gap)
            elif self.forked and not runs:
                words = words.lstrip(" ")
            elif (is_insert or self.after_insert) and words[:1] == " " and runs and runs[-1][0][-1] == " ":
                words = words[1:]
        if words:
            runs.append((words, style))
            self.gap, self.after_insert = None, is_insert

    def end_paragraph(self) -> None:
        if self.is_shown and (self.forked or (self.gap and not self.verbatim)):
            _drop_last(self.runs, " \n" if self.forked else " ")
        if self.runs:
            self.paragraphs.append(tuple(self.runs))
        self.runs, self.gap = [], None


def _value(insert: Expr | Formatted, situation: Situation) -> str:
    if isinstance(insert, Expr):
        return show(evaluate(insert, situation.values))
    value = evaluate(insert.value, situation.values)
    if insert.format == "capital":
        return _FIRST_LETTER.sub(lambda letter: letter[0].title(), show(value), 1)
    slot = situation.program.slots[insert.value.value]
    return meter(int(value), 0 if insert.value.value == situation.program.health else slot.low, slot.high)


def meter(value: int, low: int, high: int) -> str:
    """To the nearest cell, but empty only at `low` and full only at `high`."""
    if low < value < high:
        nearest = (2 * METER_CELLS * (value - low) + high - low) // (2 * (high - low))
        cells = min(max(nearest, 1), METER_CELLS - 1)
    else:
        cells = METER_CELLS * (value >= high)
    return FULL * cells + EMPTY * (METER_CELLS - cells)


def _close_gap(runs: list[tuple[str, int]], words: str, insert: Piece) -> str:
    """The words that follow an empty insert. The spaces before it may go from `runs`."""
    if not runs or _OPENING.search("".join(run[-_CONTEXT:] for run, _ in runs[-2:])):
        return words.lstrip(" ")
    if words[:1].isspace() or (
        _CLOSING.match(words) and not (words.startswith(_SPACED_IN_FRENCH) and brings_its_space(insert))
    ):
        _drop_last(runs, " ")
    return words


def brings_its_space(insert: Piece) -> bool:
    """As in `Tu viens {"aussi " if late else ""}?`, where the space before it is meant for the `?`."""
    if isinstance(insert, Expr):
        return any(isinstance(part.value, str) and part.value[-1:].isspace() for part in (insert, *insert.args))
    return isinstance(insert, Fork) and any(sketch(text)[-1:].isspace() for text in insert.texts)


def _drop_last(runs: list[tuple[str, int]], blanks: str) -> None:
    while runs and runs[-1][0][-1] in blanks:
        words, style = runs.pop()
        if words := words.rstrip(blanks):
            runs.append((words, style))
