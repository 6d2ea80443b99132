"""Matching a line to the menu."""

import re
from collections.abc import Callable, Sequence

from storyrunner.parser.glossary import Glossary
from storyrunner.parser.grammar import Grammar
from storyrunner.parser.tokens import fold, words_of
from storyrunner.rendering.menu import Entry

_COPIED = re.compile(r"([0-9]{1,9})[.):]?\s*(.*)", re.DOTALL)
_LIKENESSES: tuple[Callable[[str], object], ...] = (str.strip, fold, words_of)


def by_number(line: str, menu: Sequence[Entry]) -> Entry | None:
    if line.isdecimal() and len(line) < 10 and 0 < int(line) <= len(menu):
        return menu[int(line) - 1]
    return None


def by_label(line: str, menu: Sequence[Entry], glossary: Glossary) -> Entry | None:
    """The closest likeness wins, so that `Yes!` and `Yes?` can both be picked."""
    for exact in menu:
        if exact.label.text == line and line and not exact.reason:
            return exact
    for likeness in (*_LIKENESSES, glossary.tokens) if glossary.is_foreign else _LIKENESSES:
        if (wanted := likeness(line)) and (entry := _first([e for e in menu if likeness(e.label.text) == wanted])):
            return entry
    # A line of the menu may be copied whole: `2. Go below`.
    copied = _COPIED.fullmatch(line)
    entry = copied and by_number(copied[1], menu)
    return entry if copied and entry and words_of(copied[2]) in ((), words_of(entry.label.text)) else None


def by_gist(line: str, menu: Sequence[Entry], grammar: Grammar) -> Entry | None:
    """`ring bell` for `Ring the bell`."""
    wanted = grammar.gist(line)
    return _first([entry for entry in menu if wanted and grammar.gist(entry.label.text) == wanted])


def _first(entries: list[Entry]) -> Entry | None:
    return min(entries, key=lambda entry: entry.reason is not None, default=None)
