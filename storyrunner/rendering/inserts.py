"""Putting values into a paragraph, and closing the gap that an empty one leaves."""

import re
from typing import Any

from storyrunner.core.evaluate import evaluate
from storyrunner.core.expression import Expr, show
from storyrunner.core.text import Prose

_OPENING = re.compile(r"""(?:[(\[¿¡„（「『\xa0\u202f]|(?<![^\s(\[—–])["'“‘«»])\Z""")
_CLOSING = re.compile(r"""[.,;:!?…)\]"'”’“«»]++(?!\w)|[,)\]。、，！？：；）」』]""")
_SPACED_IN_FRENCH = (*"?!:;»",)
# Enough of the text on each side of an insert to tell what stands there.
_CONTEXT = 12


def filled(paragraph: Prose, values: list[Any], is_shown: bool) -> tuple[tuple[str, int], ...]:
    """Its runs. A text that is only stored keeps the spaces at its ends, since it may be joined to another."""
    runs: list[tuple[str, int]] = []
    gap: Expr | None = None
    after_insert = False
    for run, style in paragraph.runs:
        is_insert = not isinstance(run, str)
        words = run if isinstance(run, str) else show(evaluate(run, values))
        if not words and not isinstance(run, str):
            gap = run
            continue
        if not paragraph.verbatim and (runs or is_shown):
            if gap:
                words = _close_gap(runs, words, gap)
            elif (is_insert or after_insert) and words[0] == " " and runs and runs[-1][0][-1] == " ":
                words = words[1:]
        if words:
            runs.append((words, style))
            gap, after_insert = None, is_insert
    if gap and is_shown and not paragraph.verbatim:
        _drop_last_spaces(runs)
    return tuple(runs)


def _close_gap(runs: list[tuple[str, int]], words: str, insert: Expr) -> str:
    """The words that follow an empty insert. The spaces before it may go from `runs`."""
    if not runs or _OPENING.search("".join(run[-_CONTEXT:] for run, _ in runs[-2:])):
        return words.lstrip(" ")
    if words[0].isspace() or (
        _CLOSING.match(words) and not (words.startswith(_SPACED_IN_FRENCH) and _brings_its_space(insert))
    ):
        _drop_last_spaces(runs)
    return words


def _brings_its_space(insert: Expr) -> bool:
    """As in `Tu viens {"aussi " if late else ""}?`, where the space before it is meant for the `?`."""
    return any(isinstance(part.value, str) and part.value[-1:].isspace() for part in (insert, *insert.args))


def _drop_last_spaces(runs: list[tuple[str, int]]) -> None:
    while runs and runs[-1][0][-1] == " ":
        words, style = runs.pop()
        if words := words.rstrip(" "):
            runs.append((words, style))
