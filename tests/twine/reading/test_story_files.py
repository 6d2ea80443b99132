import codecs
import unicodedata

import pytest

from storyrunner.twine.passages import TwineError
from storyrunner.twine.reading import story_files
from storyrunner.twine.reading.story_files import read_story, read_text

TWEE = """:: StoryTitle
Café

:: StoryData
{"format": "Harlowe", "start": "Entrée"}

:: Entrée [a b]
Voilà.
[[Fin]]

:: Fin
Été.
"""


def page(title, *passages, start=1):
    inside = "\n".join(f'<tw-passagedata pid="{p}" name="{n}" tags="">{t}</tw-passagedata>' for p, n, t in passages)
    return f'<tw-storydata name="{title}" startnode="{start}" format="Harlowe" hidden>\n{inside}</tw-storydata>\n'


def contents(story):
    return story.title, story.format, story.start, [(p.name, p.tags, p.text, p.first_line) for p in story.passages]


def refusal(*arguments):
    with pytest.raises(TwineError) as caught:
        read_story(*arguments)
    return f"{caught.value} {caught.value.help}"


@pytest.mark.parametrize(
    ("header", "name", "tags"),
    [
        ("::Plain", "Plain", ()),
        (r":: Yard \[1\] [out\]side b]", "Yard [1]", ("out]side", "b")),
        (r':: A\\B \{x\} \q {"position": "1,[2]"}', r"A\B {x} q", ()),
        (':: Both[t]{"size":"1,1"}  ', "Both", ("t",)),
        (":: Older [t] <10,20>", "Older", ("t",)),
        (r":: \ Both\ \  [t]", " Both  ", ("t",)),
        (":: End\\ ", "End ", ()),
        (r":: Slash\\ {}", "Slash\\", ()),
        (r":: A [b\ c]", "A", ("b", "c")),
        ("::\xa0Spaced\xa0", "Spaced", ()),
    ],
)
def test_headers(header, name, tags):
    story = read_text(f"{header}\ntext\n\n")
    assert [(p.name, p.tags, p.text) for p in story.passages] == [(name, tags, "text")]
    assert story.notices == []


def test_spaces_at_the_ends_of_a_name_tell_passages_apart(harlowe):
    story = harlowe("[[a->Door ]] [[b->Door]] [[c-> Door  ]] [[d->Loft]]\n:: Door\\ \n1\n:: Door\n2\n:: \\ Loft\n3")
    assert [story.text(label) for label in "abd"] == ["1", "2", "3"]
    assert (story.text("c"), story.result.twine.notices) == ("2", [])


def test_a_twee_3_name_may_end_like_a_twee2_position():
    assert read_text(":: StoryData\n{}\n:: Cell <1,2>").passages[0].name == "Cell <1,2>"


@pytest.mark.parametrize("kind", ["twee", "html"])
@pytest.mark.parametrize(
    ("encoding", "named", "words"),
    [
        ("cp1250", "Windows-1250", "Stoisz przed zamkniętą bramą. Żółty księżyc świeci nad łąką, a wieża śpi."),
        ("cp1251", "Windows-1251", "Вы стоите перед закрытыми воротами. Над лугом светит жёлтая луна."),
        ("gbk", "GBK", "你站在紧闭的大门前。黄色的月亮照着草地，远处传来钟声。"),
        ("shift_jis", "Shift-JIS", "あなたは閉じた門の前に立っている。黄色い月が草原を照らしている。"),
    ],
)
def test_a_file_that_is_not_unicode_is_read_right_with_a_warning(tmp_path, kind, encoding, named, words):
    script = f"<script>{'var a = 1;' * 30_000}</script>"
    path = tmp_path / f"a.{kind}"
    path.write_bytes((f":: Start\n{words}" if kind == "twee" else script + page("T", (1, "A", words))).encode(encoding))
    story = read_story([path])
    assert story.passages[0].text == words
    assert f"read as {named}." in story.notices[0].message


def test_a_damaged_letter_is_refused_with_its_line(tmp_path):
    (tmp_path / "a.twee").write_bytes(":: Start\nÉté à Paris, déjà, très près.\nCafé".encode("utf-16")[:-1])
    assert "a.twee:3: This letter is damaged" in refusal([tmp_path / "a.twee"])


def test_an_escaped_header_is_text():
    assert read_text(":: A\n\\:: not one").passages[0].text == ":: not one"


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (":: A\n\n:: B {oops\n", "story.twee:3", "JSON metadata"),
        (":: StoryData\n{“format”: 1}\n:: A\n", "story.twee:2", "not valid JSON"),
        ("A note.\n:: A\n", "story.twee:1", "belongs to no passage"),
        (":: A\n:: StorySettings\nundo: on", "story.twee:3", "Twine 1"),
    ],
)
def test_what_is_ignored_gets_a_located_warning(text, place, cause):
    [notice] = read_text(text).notices
    assert notice.place == place
    assert cause in notice.message


def test_duplicates_are_all_kept_and_links_lead_to_the_last():
    story = read_text(":: A\none\n:: A\ntwo\n:: A\nthree")
    assert [(p.name, p.text) for p in story.passages] == [
        ("A (duplicate)", "one"),
        ("A (duplicate 2)", "two"),
        ("A", "three"),
    ]
    assert [notice.place for notice in story.notices] == ["story.twee:2", "story.twee:4"]


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + TWEE.encode(),
        TWEE.replace("\n", "\r\n").encode(),
        TWEE.replace("\n", "\r").encode(),
        TWEE.encode("utf-16"),
        TWEE.encode("utf-16-le"),
        TWEE.encode("cp1252"),
        unicodedata.normalize("NFD", TWEE).encode(),
        TWEE.replace('"start"', '"Start"').replace("[a b]", "[a b]  ").replace(': "', ':\xa0"').encode(),
    ],
    ids=["bom", "crlf", "cr", "utf-16", "utf-16 unmarked", "windows-1252", "decomposed", "typed"],
)
def test_files_as_people_save_them(tmp_path, data):
    path = tmp_path / "моя story.twee"
    path.write_bytes(data)
    assert contents(read_story([path])) == contents(read_text(TWEE))


@pytest.mark.parametrize("space", ["\xa0", "\u202f"])
def test_a_no_break_space_is_a_space_in_names_and_in_code(sugarcube, space):
    source = '<<set $a to "x~y">><<if $b>><<else if~$a is "x y">>[[The~end]]<</if>>\n:: The end\n'
    source += '<<if visited("The~end")>>Seen.<</if>>'
    story = sugarcube(source.replace("~", space))
    assert story.yaml == sugarcube(source.replace("~", " ")).yaml
    assert story.text("The end") == "Seen."


def test_a_page_may_spell_a_no_break_space_as_an_entity():
    [passage] = read_text(page("T", (1, "The&nbsp;end", "[[The&#160;end]]")), "a.html").passages
    assert (passage.name, passage.text) == ("The end", "[[The end]]")


def test_files_that_were_joined_with_their_byte_order_marks():
    assert [p.name for p in read_text("\ufeff:: A\none\n\ufeff:: B\ntwo").passages] == ["A", "B"]


def test_a_published_page():
    program = """<html><script>var a = '<tw-storydata name="' + x + '">';</script>\n"""
    story = page("R &amp; J", (1, "Other", "x"), (7, "It&#39;s", "&lt;b&gt;a&amp;amp;b"), start=7)
    story = story.replace("\n", '<script type="text/twine-javascript">if (a < b) go("</b>")</script>\n', 1)
    assert contents(read_text(program + story, "story.html")) == (
        "R & J",
        "Harlowe",
        "It's",
        [
            ("Story JavaScript", ("script",), 'if (a < b) go("</b>")', 2),
            ("Other", (), "x", 3),
            ("It's", (), "<b>a&amp;b", 4),
        ],
    )


def test_embedded_pictures_are_cut_short():
    text = page("T", (1, "A", f"&lt;img src=&quot;data:image/png;base64,{'QUJD' * 10_000}&quot;&gt;"))
    assert read_text(text, "a.html").passages[0].text == '<img src="data:image/png;base64,…1">'


def test_an_archive_asks_for_a_story_by_name(tmp_path):
    path = tmp_path / "archive.html"
    path.write_text(page("Moon", (1, "A", "m")) + page("Tides", (1, "B", "t")))
    assert "2 stories here: `Moon` and `Tides`" in refusal([path])
    assert "Did you mean `Tides`?" in refusal([path], "Tidse")
    assert read_story([path], "tides").start == "B"


def test_a_folder_is_its_twee_files_and_scripts(tmp_path):
    for name in ("b.tw", "a/x.twee", ".git/y.tw", "node_modules/z.tw", "notes.txt", "code.js"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f":: {name}\n")
    assert [p.name for p in read_story([tmp_path, tmp_path / "b.tw"]).passages] == ["b.tw", "code.js", "a/x.twee"]


def test_a_folder_of_several_stories_is_parted_by_title(tmp_path):
    for title in ("Moon", "Tides"):
        (tmp_path / title).mkdir()
        (tmp_path / title / "head.tw").write_text(f":: StoryTitle\n{title}")
        (tmp_path / title / "body.tw").write_text(f":: In {title}")
    assert "2 stories" in refusal([tmp_path])
    assert [p.name for p in read_story([tmp_path], "Tides").passages] == ["In Tides"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.twee", b"Dear diary", "a.twee:1: This is not a Twine story: no line starts with `::`"),
        ("a.twee", b"", "the file is empty"),
        ("a.html", b"<html><p>Hello</p>", "no `<tw-storydata>`"),
        ("a.png", b"\x89PNG\r\n\x00\x00\x00", "not a text file"),
        ("a.html", b'<html>\n<div id="storeArea"><div tiddler="Start">', "a.html:2: This is a Twine 1 story"),
        ("a.tws", b"(dp0", "Twine 1 project"),
        ("a.html", page("T", (1, "A", "x"))[:-25].encode(), "a.html:2: The file is cut short"),
    ],
)
def test_what_is_not_a_story_is_refused_with_its_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    assert message in refusal([tmp_path / name])


def test_the_limit_on_size_counts_all_files(tmp_path, monkeypatch):
    monkeypatch.setattr(story_files, "MAX_BYTES", 10)
    for name in "ab":
        (tmp_path / f"{name}.tw").write_text(":: A\nxx")
    assert "b.tw: The files to import pass the limit" in refusal([tmp_path])
