"""Where lines break."""

import pytest
from wcwidth import wcswidth

from storyrunner.cli.wrapping import columns, wrap


def wrapped(line, width):
    return [line[start:end] for start, end in wrap(line, width)]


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
