"""Bytes to text, for stories, walkthroughs and Twine files."""

import subprocess
import sys

import pytest

from storyrunner.findings.finding import Log, StoryError
from storyrunner.syntax.decoding import decode
from tests.helpers import ROOT

STORY = (
    "states:\n  well:\n    text: {}\n    options:\n      Go on: home\n  home: {{text: You are home., ending: win}}\n"
)
ENGLISH = "# The lamps are lit along the quay, and the last boat has gone.\n"
LEGACY = [
    ("cp1252", "Windows-1252", "Zoë"),
    ("cp1252", "Windows-1252", "£5"),
    ("cp1252", "Windows-1252", "“Run,” she said. “Don’t stop.”"),
    ("cp1252", "Windows-1252", "Vous êtes près du vieux puits. L’été s’achève."),
    ("cp1252", "Windows-1252", "¿Qué pasa, señor?"),
    ("cp1250", "Windows-1250", "Stoisz przy starej studni. Z głębi ciągnie chłodem."),
    ("cp1250", "Windows-1250", "Egy öreg kút mellett állsz. Hűvös szellő fúj."),
    ("cp1251", "Windows-1251", "Вы стоите у старого колодца."),
    ("koi8-r", "KOI8-R", "Вы стоите у старого колодца."),
    ("cp1253", "Windows-1253", "Στέκεσαι δίπλα σε ένα παλιό πηγάδι."),
    ("cp1254", "Windows-1254", "Eski bir kuyunun yanındasın. Soğuk bir rüzgâr esiyor, üşüyorsun."),
    ("cp1255", "Windows-1255", "אתה עומד ליד באר ישנה."),
    ("cp1256", "Windows-1256", "أنت تقف بجانب بئر قديمة."),
    ("cp1257", "Windows-1257", "Tu stāvi pie vecas akas. No dzīlēm nāk vēsums."),
    ("cp874", "Windows-874", "คุณยืนอยู่ข้างบ่อน้ำเก่า"),
    ("gbk", "GBK", "你站在一口古井旁边。"),
    ("big5", "Big5", "你站在一口古井旁邊。"),
    ("cp932", "Shift-JIS", "①古い井戸のそばに立っている～。\\ ~"),
    ("euc_jp", "EUC-JP", "古い井戸のそばに立っている。"),
    ("euc_kr", "EUC-KR", "당신은 오래된 우물 옆에 서 있습니다."),
]
UNICODE = [
    "é",
    "😀",
    "Ã©",
    "\ufffd",
    "啊" * 99 + "，好",
    "Add +AGE- to +ADw-it+AD4-",
    "~{<:Ky2;S{#,NpJ)l6HK!#~}",
    "\x1b$B$3$s\x1b(B",
    "\x1b[1mLoud\x1b[0m" * 9,
    '<meta charset="windows-1251"> é',
]


def read(data):
    log = Log()
    return decode("file", data, log).text, log.findings


@pytest.mark.parametrize("lines_before", [0, 5000])
@pytest.mark.parametrize(("encoding", "name", "words"), LEGACY)
def test_a_legacy_encoding_is_read_and_named(encoding, name, words, lines_before):
    text = ENGLISH * lines_before + STORY.format(words)
    found, [warning] = read(text.encode(encoding))
    assert found == text
    assert (warning.rule, warning.line) == ("encoding", lines_before + 3)
    assert warning.message.endswith(f"read as {name}.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
@pytest.mark.parametrize("words", UNICODE, ids=lambda words: ascii(words[:9]))
def test_unicode_is_never_taken_for_anything_else(words, encoding):
    for text in (STORY.format(words), ENGLISH * 5000 + STORY.format(words)):
        assert read(text.encode(encoding)) == (text, [])


@pytest.mark.parametrize("text", ["", "a", "é", "a: é", "# coding: cp1251\na: é"])
def test_the_shortest_files(text):
    assert read(text.encode()) == (text, [])


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_line_ends(encoding, line_end):
    assert read(f"a: Café{line_end}b: ☕".encode(encoding)) == ("a: Café\nb: ☕", [])


def test_the_warning_points_at_the_letter_that_is_not_utf8():
    _, [warning] = read(b"\xef\xbb\xbf# caf\xc3\xa9\n" + STORY.format("Zoë").encode("cp1252"))
    assert (warning.line, warning.column) == (4, 13)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_inside_a_letter_is_refused(encoding):
    with pytest.raises(StoryError) as raised:
        read("a: Café\nb: Zoë".encode(encoding)[:-1])
    [error] = raised.value.findings
    assert (error.line, error.column, "cut short" in error.message) == (2, 6, True)


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\x00\x00\x00", bytes(range(1, 256)), b"{\\rtf1\\ansi states:}"])
def test_a_file_that_is_not_text(data):
    with pytest.raises(StoryError) as raised:
        read(data)
    assert [finding.message for finding in raised.value.findings] == ["This is not a plain text file."]


@pytest.mark.parametrize(("encoding", "words"), [("cp1251", "Вы стоите у колодца."), ("cp932", "古い井戸の表を見る。")])
def test_a_twine_page_is_imported_whole(encoding, words, tmp_path):
    script = "function next(a){return a+1};" * 10_000
    paragraph = f'<tw-passagedata pid="1" name="Start">{words}</tw-passagedata>'
    page = f'<meta charset="utf-8"><script>{script}</script><tw-storydata startnode="1">{paragraph}</tw-storydata>'
    (tmp_path / "well.html").write_bytes(page.encode(encoding))
    command = [sys.executable, "-m", "storyrunner", "import", tmp_path / "well.html", "-o", tmp_path / "well.yaml"]
    subprocess.run(command, cwd=ROOT, capture_output=True, check=True, timeout=60)
    assert f"text: {words}\n" in (tmp_path / "well.yaml").read_text("utf-8")
