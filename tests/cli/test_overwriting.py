"""No command replaces a file of the user's without `--force`."""

import json
import shutil
import subprocess
import zlib
from pathlib import Path

import pytest

from tests.maps.samples import svg_lines

# As version 1.0 wrote them, but for the page's script and style, which are cut.
VERSION_1 = Path(__file__).parent / "version1"
TEXT_FORMATS = ["svg", "html", "mmd", "dot", "txt"]
FORMATS = [*TEXT_FORMATS, "png", "pdf"]


@pytest.fixture
def draw(command):
    shutil.copy(VERSION_1 / "tale.yaml", ".")
    return lambda name, *flags: command("graph", "tale.yaml", "-o", name, *flags)


@pytest.mark.parametrize("format", FORMATS)
def test_a_map_is_replaced_until_it_is_edited(draw, format):
    path = Path(f"map.{format}")
    assert draw(path).status == 0
    first = path.read_bytes()
    assert draw(path, "--around", "home", "--depth", "0").status == 0
    assert path.read_bytes() != first
    for edited in (first + b"My notes.\n", b"My notes.\n" + first, first[:200] + b"!" + first[200:]):
        path.write_bytes(edited)
        done = draw(path)
        assert (done.status, path.read_bytes()) == (2, edited)
        assert "--force" in done.err
    assert (draw(path, "--force").status, draw(path).status) == (0, 0)


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_new_line_ends_are_no_edit(draw, format):
    draw(path := Path(f"map.{format}"))
    path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert draw(path).status == 0


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_a_map_of_version_1_is_replaced_unless_it_is_part_of_something_else(draw, format):
    old, path = (VERSION_1 / f"map.{format}").read_bytes(), Path(f"map.{format}")
    for content, status in ((old, 0), (old + b"\nMy notes.\n", 2), (b"# Notes\n```\n" + old + b"```\n", 2)):
        path.write_bytes(content)
        assert (draw(path).status, path.read_bytes() == content) == (status, bool(status))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", "Map of the castle\n\nRoom: Hall\n  The key is here.\n"),
        ("notes.txt", "Made by storyrunner, which may replace this file unless it is edited. Checksum: 12345678\n"),
        ("cover.svg", '<svg xmlns="http://www.w3.org/2000/svg"><text>Made with storyrunner</text></svg>'),
        ("twine.html", '<!DOCTYPE html>\n<html><body><tw-storydata name="storyrunner"></tw-storydata></body></html>'),
        ("plan.mmd", "flowchart TD\n  n0 --> n1\n"),
        ("plan.dot", "digraph story {\n\ta -> b\n}\n"),
        ("cover.png", b"\x89PNG\r\n\x1a\n\0\0\0\0IEND\xaeB`\x82"),
        ("book.pdf", "%PDF-1.5\nstartxref\n0\n%%EOF\n"),
    ],
)
def test_a_file_of_the_writers_is_not_a_map(draw, write, name, content):
    write({name: content})
    before = Path(name).read_bytes()
    assert (draw(name).status, Path(name).read_bytes()) == (2, before)


def test_an_empty_file_holds_nothing_to_lose(draw):
    Path("map.txt").touch()
    assert draw("map.txt").status == 0


def test_a_stamped_picture_is_still_well_formed(draw):
    for format in ("svg", "png", "pdf", "dot"):
        draw(f"map.{format}")
    assert "gate" in svg_lines(Path("map.svg").read_bytes())
    png, kinds = Path("map.png").read_bytes()[8:], []
    while png:
        end = 8 + int.from_bytes(png[:4])
        assert zlib.crc32(png[4:end]).to_bytes(4) == png[end : end + 4]
        kinds.append(png[4:8])
        png = png[end + 4 :]
    assert kinds[-2:] == [b"tEXt", b"IEND"]
    pdf = Path("map.pdf").read_bytes()
    keyword, offset, last = pdf.split()[-3:]
    assert (keyword, last) == (b"startxref", b"%%EOF")
    assert pdf[int(offset) :].startswith(b"xref") or b"/XRef" in pdf[int(offset) :][:100]
    if dot := shutil.which("dot"):
        assert b"gate" in subprocess.check_output([dot, "-Tsvg", "map.dot"])


def test_the_schema_is_written_as_utf_8_and_replaces_only_a_schema(command, write):
    printed = command("schema").out
    write({"old.json": printed.encode("utf-16"), "mine.json": '{"title": "A storyrunner story"}'})
    assert (command("schema", "-o", "old.json").status, Path("old.json").read_bytes()) == (0, printed.encode())
    assert command("schema", "--included", "-o", "old.json").status == 0
    assert (command("schema", "-o", "mine.json").status, len(json.loads(Path("mine.json").read_text()))) == (2, 1)
    assert (command("schema", "-o", "mine.json", "--force").status, Path("mine.json").read_text()) == (0, printed)


def test_new_replaces_a_story_only_by_force(command, write):
    write({"tale.yaml": "mine"})
    assert (command("new", "tale").status, Path("tale.yaml").read_text()) == (2, "mine")
    assert (command("new", "tale", "--force").status, command("test", ".").status) == (0, 0)


@pytest.mark.parametrize("is_of_version_1", [False, True])
def test_a_witness_is_replaced_until_it_is_edited(command, is_of_version_1):
    shutil.copy(VERSION_1 / "tale.yaml", ".")
    if is_of_version_1:
        shutil.copy(VERSION_1 / "tale-1.walk.yaml", ".")
    else:
        command("check", "tale.yaml", "--witnesses", ".")
    first, second = Path("tale-1.walk.yaml"), Path("tale-2.walk.yaml")
    edited = first.read_text().replace("{state: pit}", "{state: pit, says: Stuck}")
    command("check", "tale.yaml", "--witnesses", ".")
    assert not second.exists()
    first.write_text(edited)
    command("check", "tale.yaml", "--witnesses", ".")
    assert (first.read_text(), second.exists()) == (edited, True)
