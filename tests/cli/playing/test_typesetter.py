"""Paragraphs as lines of a page."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from storyrunner.cli.playing.typesetter import MEASURE, Typesetter
from storyrunner.core.text import EMPHASIS, STRONG
from storyrunner.rendering.paragraphs import Paragraph, say

PIECES = [
    "a",
    "word",
    " ",
    "  ",
    "-",
    "—",
    "é",
    "e\u0301",
    "漢",
    "字。",
    "「",
    "」",
    "한글",
    "😀",
    "👩\u200d🚀",
    "x" * 40,
]


def without_colour(line):
    return re.sub("\x1b\\[[0-9;]*m", "", line)


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.integers(30, 120), st.booleans(), st.booleans())
def test_no_line_is_wider_than_the_terminal_and_no_word_is_lost(pieces, width, plain, verbatim):
    setter = Typesetter(width, plain, colour=not plain)
    prose = Paragraph("prose", tuple((piece, number % 4) for number, piece in enumerate(pieces)), verbatim)
    shown = setter.paragraph(prose)
    assert without_colour("".join(shown)).replace(" ", "") == "".join(pieces).replace(" ", "")
    for kind in ("title", "chapter", "heading", "event"):
        shown += setter.paragraph(prose._replace(kind=kind, label=prose.text, health=-5))
    shown += setter.choice(7, 12, prose, prose) + setter.ending("win")
    assert max(wcswidth(without_colour(line)) for line in shown) < width


def test_prose_keeps_a_readable_measure_but_verbatim_text_has_the_whole_terminal():
    setter, words = Typesetter(200, plain=False), "word " * 30
    assert max(len(line.strip()) for line in setter.paragraph(say(words))) in range(MEASURE - 5, MEASURE + 1)
    assert setter.paragraph(say(f"  {words}\n\tend", verbatim=True)) == [f"    {words.strip()}", "      end"]


@pytest.mark.parametrize(
    ("setter", "line"),
    [
        (Typesetter(40, False, True), "a \x1b[3mb\x1b[0m \x1b[1mc\x1b[0m"),
        (Typesetter(40, False, False), "a *b* **c**"),
        (Typesetter(40, True, False), "a b c"),
    ],
)
def test_emphasis(setter, line):
    assert setter.paragraph(Paragraph("prose", (("a ", 0), ("b", EMPHASIS), (" ", 0), ("c", STRONG)))) == [line]


def test_an_event_is_set_apart_with_its_type_and_health():
    event = say("Ouch.", "event")._replace(label="combat", health=-50)
    assert Typesetter(40, plain=False).paragraph(event) == ["│ Ouch.", "│ combat · -50 health"]
    assert Typesetter(40, plain=False, encoding="ascii").paragraph(event) == ["| Ouch.", "| combat - -50 health"]
    assert Typesetter().paragraph(event) == ["Ouch. [combat, -50 health]"]
