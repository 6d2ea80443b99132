"""`storyrunner publish`: what it refuses, and what is in the files that it writes."""

import base64
import hashlib
import os
import re
import shutil
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import pytest

import storyrunner
from storyrunner.core.serialisation import dumps
from storyrunner.publish import media
from storyrunner.publish.page import page_script, page_style
from storyrunner.publish.stored_core import read_program
from storyrunner.story import program_of
from storyrunner.support.problems import Problem
from tests.publish.samples import HOSTILE, ILLUSTRATED, MEDIA, PICTURE, SOUND, hostile_story

TALE = "title: A Tale\nstates:\n  a: {text: It begins., options: [b]}\n  b: {text: It ends., ending: win}\n"
TRAP = TALE.replace("[b]", "[b, c]") + "  c: {text: Stuck., options: [c]}\n"
WITH_MEDIA = {"tale.yaml": ILLUSTRATED, **MEDIA}


class Document(HTMLParser):
    def __init__(self, name="tale.html"):
        super().__init__()
        self.tags, self.texts = [], {}
        self.feed(Path(name).read_text(encoding="utf-8"))
        self.meta = {
            each.get("name") or each.get("property") or each.get("http-equiv"): each.get("content")
            for tag, each in self.tags
            if tag == "meta"
        }

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.tags and data.strip():
            tag, attributes = self.tags[-1]
            self.texts[attributes.get("id", tag)] = data

    @property
    def editions(self):
        return base64.b64decode(self.texts["editions"]).decode()


def showing(file):
    return f"states: {{a: {{text: {{image: '{file}', alt: A map.}}, ending: win}}}}"


def test_the_page_is_named_after_the_story_and_the_proof_is_reported(command, write):
    write({"drafts/tale.yaml": TALE})
    done = command("publish", "drafts/tale.yaml")
    assert (done.status, done.out) == (0, "")
    assert "The proof is complete" in done.err
    assert "Wrote tale.html" in done.err
    assert Document().texts["title"] == "A Tale"


@pytest.mark.parametrize("force", [(), ("--force",)])
def test_a_story_that_does_not_load_is_refused(command, write, force):
    write({"tale.yaml": TALE.replace("[b]", "[nowhere]")})
    done = command("publish", "tale.yaml", *force)
    assert done.status == 1
    assert "tale.yaml:3" in done.err
    assert os.listdir() == ["tale.yaml"]


def test_errors_need_force_and_leave_the_last_page_whole(command, write):
    write({"tale.yaml": TALE})
    command("publish", "tale.yaml")
    before = Path("tale.html").read_bytes()
    write({"tale.yaml": TRAP})
    done = command("publish", "tale.yaml")
    assert (done.status, Path("tale.html").read_bytes()) == (1, before)
    assert "error[trap]" in done.err
    assert "--force" in done.err
    done = command("publish", "tale.yaml", "--force")
    assert done.status == 0
    assert "published with its errors" in done.err
    assert "Stuck." in Document().editions


def test_force_leaves_out_a_translation_that_cannot_be_read(command, write):
    write({"tale.yaml": TALE, "tale.fr.po": 'msgid "x'})
    command("translate", "tale.yaml", "es")
    assert command("publish", "tale.yaml").status == 1
    done = command("publish", "tale.yaml", "--force")
    assert done.status == 0
    assert "`fr` cannot be read, and is left out" in done.err
    assert [each["value"] for tag, each in Document().tags if tag == "option"] == ["en", "es"]


def test_a_proof_that_was_cut_short_is_not_a_pass(command):
    for force, status in (((), 1), (("--force",), 0)):
        done = command("publish", "barrow", "--budget", 0, *force)
        assert done.status == status
        assert "The proof is incomplete" in done.err
        assert not re.search("passed|is complete", done.err)


@pytest.mark.parametrize("name", ["tale.html", "tale.zip"])
def test_only_its_own_unedited_file_is_replaced(command, write, name):
    write({"tale.yaml": TALE})
    assert [command("publish", "tale.yaml", "-o", name).status for _ in range(2)] == [0, 0]
    command("graph", "tale.yaml", "-o", "map.html")
    own = Path(name).read_bytes()
    for foreign in (b"<p>Mine</p>", own.replace(b"html", b"HTML", 1), own + b"more", Path("map.html").read_bytes()):
        write({name: foreign})
        done = command("publish", "tale.yaml", "-o", name, "--force")
        assert (done.status, Path(name).read_bytes()) == (2, foreign)
        assert "--force" not in done.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("-o", "tale.yaml"), "End its name with .html"),
        (("-o", ""), "End its name with .html"),
        (("-o", "no/tale.html"), "does not exist"),
        (("-o", "folder.html"), "is a folder"),
        (("--style", "none.css"), "does not exist"),
        (("--style", "look.html", "-o", "look.html"), "never replaced"),
        (("--proofing", "-o", "tale.zip"), "one plain .html file"),
    ],
)
def test_wrong_usage(command, write, arguments, words):
    write({"tale.yaml": TALE, "folder.html/x": "", "look.html": ""})
    done = command("publish", "tale.yaml", *arguments)
    assert done.status == 2
    assert words in done.err


def test_a_proofing_copy_needs_no_proof_and_can_be_made_again(command, write):
    write({"tale.yaml": TRAP})
    assert [command("publish", "tale.yaml", "--proofing").status for _ in range(2)] == [0, 0]
    assert "Stuck." in Path("tale-proof.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["tale.html", "tale.zip"])
def test_the_bytes_depend_on_the_story_alone(cli, write, tmp_path, name):
    write({f"here/{file}": content for file, content in WITH_MEDIA.items()})
    shutil.copytree(tmp_path / "here", tmp_path / "elsewhere", copy_function=shutil.copy)
    cli("publish", "tale.yaml", "-o", name, cwd=tmp_path / "here", env={"PYTHONHASHSEED": "1"})
    cli("publish", tmp_path / "elsewhere/tale.yaml", "-o", name, env={"PYTHONHASHSEED": "2", "TZ": "UTC-9"})
    assert (tmp_path / name).read_bytes() == (tmp_path / "here" / name).read_bytes()


def test_nothing_private_is_in_the_page_and_no_secret_is_in_plain_sight(command, write, tmp_path):
    story = """
include: private_notes.yaml  # remark_of_mine
promises: [{possible: won() and 4242 > 0}]
states:
  a: {text: A door., options: [{command: xyzzy, to: b}, {text: Knock, to: b}]}
"""
    write({"tale.yaml": story, "private_notes.yaml": "states: {b: {text: The butler did it., ending: win}}"})
    write({"look.css": "/* remark_of_mine */ p {color: red}"})
    assert command("publish", tmp_path / "tale.yaml", "--style", tmp_path / "look.css").status == 0
    source = Path("tale.html").read_text(encoding="utf-8")
    assert not re.search("xyzzy|butler", source)
    core = dumps(read_program("tale.html"))
    assert "butler" in Document().editions
    assert not re.search(f"{tmp_path.name}|remark_of_mine|private_notes|4242 > 0", source + Document().editions + core)


@pytest.mark.parametrize(
    ("extra", "description"),
    [
        ("", "It begins."),
        ("description: A short one.", "A short one."),
        ("intro: '*Once*, {1 + 1} of them.'", "Once, 2 of them. It begins."),
        ("intro: " + "word " * 100, "word " * 39 + "word…"),
        ("intro: " + "語" * 300, "語" * 199 + "…"),
    ],
)
def test_link_previews(command, write, extra, description):
    write({"tale.yaml": f"{TALE}author: Me\n{extra}"})
    command("publish", "tale.yaml")
    meta = Document().meta
    assert (meta["og:title"], meta["author"]) == ("A Tale", "Me")
    assert meta["description"] == meta["og:description"] == description


def test_hostile_text_adds_no_element_and_the_policy_allows_only_the_pages_own_code(command, write):
    write(
        {"tale.yaml": TALE, "bad.yaml": hostile_story(), "bad.css": f"p::after {{content: '{HOSTILE}'}}\r\n</style><b>"}
    )
    command("publish", "tale.yaml")
    assert command("publish", "bad.yaml", "--style", "bad.css", "--force").status == 0
    plain, bad = Document(), Document("bad.html")
    assert [tag for tag, _ in bad.tags if tag != "meta"] == [tag for tag, _ in plain.tags if tag != "meta"]
    assert bad.texts["title"] == bad.meta["og:title"] == bad.meta["author"] == HOSTILE
    policy = bad.meta["Content-Security-Policy"]
    assert policy.startswith("default-src 'none';")
    assert not re.search(r"unsafe|\*|'self'", policy)
    for kind in ("script", "style"):
        digest = base64.b64encode(hashlib.sha256(bad.texts[kind].encode()).digest()).decode()
        assert f"{kind}-src 'sha256-{digest}';" in policy


@pytest.mark.parametrize(
    "css",
    [
        "@import 'far.css';",
        "@IMPORT url(https://far.invalid/a;b) screen;",
        "@\\69mport 'far.css';",
        "p {background: url( 'https://far.invalid/a.png' )}",
        "p {background: U\\52 L(//far.invalid/a.png)}",
        "p {background: ur\\l(far.png)}",
        "p {background: url(../far.png)}",
        "p {background: url(far.yaml)}",
        "p {background: image-set('near.png' 1x)}",
    ],
)
def test_a_style_that_would_make_a_request_loses_that_part(command, write, css):
    write(
        {
            "tale.yaml": TALE,
            "far.png": PICTURE,
            "look/far.yaml": "",
            "look/a.css": f"a {{top: 0}}\n{css} b {{top: 1px}}",
        }
    )
    done = command("publish", "tale.yaml", "--style", "look/a.css")
    assert "warning: look/a.css:2: " in done.err
    style = Document().texts["style"].removeprefix(page_style())
    assert not re.search("far|import|image-set", style, re.IGNORECASE)
    assert style.endswith("b {top: 1px}")


def test_a_style_keeps_its_strings_and_brings_its_files(command, write):
    kept = """p::after {content: "é /* url(x) @import"} @media (width < 9em) {#\\31 a {fill: url(#g)}}"""
    write(
        {
            "tale.yaml": TALE,
            "a b.woff2": b"font",
            "a.css": f"{kept} @font-face {{src: url(a%20b.woff2?v=1)}}".encode("utf-16"),
        }
    )
    assert "warning" not in command("publish", "tale.yaml", "--style", "a.css").err
    assert Document().texts["style"].endswith(kept + ' @font-face {src: url("data:font/woff2;base64,Zm9udA==")}')


def test_a_page_holds_each_file_once_and_a_zip_has_them_beside_it(command, write):
    write({**WITH_MEDIA, "unused.png": PICTURE})
    assert [command("publish", "tale.yaml", "-o", name).status for name in ("tale.html", "tale.ZIP")] == [0, 0]
    assert Path("tale.html").read_bytes().count(base64.b64encode(PICTURE)) == 1
    with zipfile.ZipFile("tale.ZIP") as archive:
        assert archive.namelist() == ["index.html", "art/the map #1.png", "bell.wav"]
        assert archive.read("bell.wav") == SOUND
        assert base64.b64encode(PICTURE) not in archive.read("index.html")


@pytest.mark.parametrize("file", ["../secret.png", "link.png", "out/secret.png", "ABSOLUTE", "notes.txt", "none.png"])
def test_no_file_is_taken_from_outside_the_folder_even_by_force(command, write, tmp_path, file):
    story = showing(file.replace("ABSOLUTE", str(tmp_path / "secret.png")))
    write({"secret.png": b"private" * 3, "story/notes.txt": b"private" * 3, "story/tale.yaml": story})
    Path("story/link.png").symlink_to(tmp_path / "secret.png")
    Path("story/out").symlink_to(tmp_path)
    done = command("publish", "story/tale.yaml")
    assert done.status == 1
    assert "error[bad-media]" in done.err
    assert "is left out" in command("publish", "story/tale.yaml", "--force").err
    assert base64.b64encode(b"private" * 3) not in Path("tale.html").read_bytes()


def test_an_accent_in_a_files_name_may_be_stored_either_way(command, write):
    write({"tale.yaml": showing("café.png"), "cafe\u0301.png": PICTURE})
    command("publish", "tale.yaml")
    assert base64.b64encode(PICTURE) in Path("tale.html").read_bytes()


@pytest.mark.parametrize(
    ("name", "size", "words"),
    [("a.html", media.MOST_IN_A_PAGE, "-o NAME.zip"), ("a.zip", media.MOST_IN_A_ZIP, "smaller")],
)
def test_too_much_media_is_refused_before_the_proof(command, write, name, size, words):
    write({"tale.yaml": showing("big.png"), "big.png": b""})
    os.truncate("big.png", size + 1)
    done = command("publish", "tale.yaml", "-o", name)
    assert done.status == 2
    assert words in done.err
    assert "`big.png`" in done.err
    assert "proof" not in done.err


def test_the_script_and_the_styles_are_under_60_kb():
    assert len((page_script() + page_style()).encode()) < 60_000


@pytest.mark.parametrize("name", ["tale.html", "tale.zip"])
def test_the_core_is_read_back_from_a_page(command, write, name):
    write({"tale.yaml": TALE})
    command("publish", "tale.yaml", "-o", name)
    assert dumps(read_program(name)) == dumps(program_of(storyrunner.load("tale.yaml")), bare=True)
    whole = Path(name).read_bytes()
    for damaged in (b"<p>Mine</p>", whole[:-300], whole[:-400] + b"A" * 50 + whole[-350:]):
        write({name: damaged})
        with pytest.raises(Problem, match=name):
            read_program(name)
