import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from storyrunner.cli.playing.transliteration import showable
from storyrunner.cli.playing.typesetter import MEASURE, Typesetter
from storyrunner.cli.wrapping import columns, wrap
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


def wrapped(line, width):
    return [line[start:end] for start, end in wrap(line, width)]


def without_colour(line):
    return re.sub("\x1b\\[[0-9;]*m", "", line)


@pytest.mark.parametrize(
    ("line", "width", "lines"),
    [
        ("one two three", 7, ["one two", "three"]),
        ("a well-worn path", 8, ["a well-", "worn", "path"]),
        ("lose -10 or 5-10", 7, ["lose", "-10 or", "5-10"]),
        ("abcdefghij", 4, ["abcd", "efgh", "ij"]),
        ("  two  spaces", 20, ["  two  spaces"]),
        ("Mr\xa0Gault is in", 9, ["Mr\xa0Gault", "is in"]),
        ("吾輩は猫である。名前は", 14, ["吾輩は猫であ", "る。名前は"]),
        ("彼は言う「はい」", 10, ["彼は言う", "「はい」"]),
        ("안녕 하세요", 8, ["안녕", "하세요"]),
        ("e\u0301" * 3, 2, ["e\u0301e\u0301", "e\u0301"]),
        ("", 5, [""]),
    ],
)
def test_where_lines_break(line, width, lines):
    assert wrapped(line, width) == lines


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f", "\u2009", " \xa0"])
def test_french_punctuation_stays_with_its_word(space):
    line = "Il dit~: «~Qui va là~? Toi~!~» puis *«~rien~»*~; à 50~% sûr~?".replace("~", space)
    for width in range(18, 60):
        lines = [each.strip() for each in wrapped(line, width)]
        assert [each for each in lines if each[0] in "?:!;»%" or each[-1] == "«"] == []


def test_german_quotes_do_not_bind_the_words_around_them():
    assert wrapped("Er sagte »Hallo« und ging", 9) == ["Er sagte", "»Hallo«", "und ging"]


def test_chinese_and_japanese_punctuation_stays_with_its_word():
    for width in range(8, 40):
        lines = wrapped("彼は「ちょっと待って！」と言った。他说：“好，走吧。”（完）", width)
        assert [each for each in lines if each[0] in "！」。：，”）ょっ" or each[-1] in "「“（"] == []


def test_the_letters_that_are_measured_without_wcwidth_are_one_column_wide():
    assert [code for code in range(0x20, 0x2700) if columns(chr(code)) != abs(wcswidth(chr(code)))] == []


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


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [
        ("utf-8", "“Zoe\u0308’s café…” — Łódź ß 猫"),
        ("cp1252", "“Zoë’s café…” — Lódz ß Mao"),
        ("ascii", '"Zoe\'s cafe..." - Lodz ss Mao'),
    ],
)
def test_letters_that_a_terminal_lacks_are_respelt(encoding, shown):
    assert showable("“Zoe\u0308’s café…” — Łódź ß 猫", encoding) == shown
