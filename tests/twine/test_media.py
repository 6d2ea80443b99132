import base64
import html

import pytest

import storyrunner
from storyrunner.publish.media import PICTURES, SOUNDS
from storyrunner.support import files
from storyrunner.support.problems import Problem
from storyrunner.twine import media
from storyrunner.twine.importer import convert
from storyrunner.twine.reading.story_files import read_story
from storyrunner.twine.report import lists

PICTURE = bytes(range(90))
ENCODED = base64.b64encode(PICTURE).decode()


@pytest.fixture
def folder(tmp_path):
    for name in ("in/art/Old map.png", "in/wind.mp3", "in/notes.txt", "in/bay.jfif", "private.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(PICTURE)
    (tmp_path / "out").mkdir()
    return tmp_path


def run(folder, source, story_format="SugarCube", force=False):
    twee = folder / "in" / "a.twee"
    twee.write_text(f':: StoryData\n{{"format": "{story_format}"}}\n:: Start\n{source}', encoding="utf-8")
    result = convert(read_story([twee]))
    result.story.parsed.media.save(str(folder / "out" / "a.yaml"), result.yaml, force)
    return result


def written(folder):
    return {path.relative_to(folder / "out").as_posix() for path in (folder / "out").rglob("*")}


@pytest.mark.parametrize(
    ("story_format", "source", "shown"),
    [
        ("Harlowe", '<img src="./ART/old%20map.png?v=2" alt="The *marsh*">', "The *marsh*"),
        ("SugarCube", "[img[art\\Old map.png]]", "old map"),
        ("SugarCube", '<<set $n to either("Old map")>><img @src="\'art/\' + $n + \'.png\'" alt="Map">', "Map"),
        ("SugarCube", f'<img src="data:image/png;base64,{ENCODED}">', "A picture"),
        ("SugarCube", f"[img[Seal|seal]]\n:: seal [Twine.image]\ndata:image/png;base64,{ENCODED}", "Seal"),
        ("Harlowe", '<audio autoplay><source src="wind.ogg"><source src="wind.mp3"></audio>', "wind"),
        ("Harlowe", '<img src="https://example.invalid/me/tale/art/Old%20map.png?raw=true">', "old map"),
        ("Harlowe", "<script>var a= document.createElement('audio');\na.src=\n'wind.mp3'; a.play();</script>", "wind"),
        ("SugarCube", '<<script>>const a = new Audio("wind.mp3"); a.loop = true; a.play()<</script>>', "wind"),
        ("Harlowe", '\n:: Music [script]\nlet a = new Audio("wind.mp3");\na.play();', "wind"),
        ("Harlowe", '<img src="bay.jfif" alt="The bay">', "The bay"),
        ("Harlowe", "(track: 'gale', 'play')\n:: hal.tracks\ngale: ./wind.mp3", "gale"),
        (
            "SugarCube",
            '<<audio gale loop play>><<audio gale stop>>\n:: StoryInit\n<<cacheaudio gale "wind.mp3">>',
            "gale",
        ),
    ],
)
def test_it_is_put_beside_the_story_and_shown(folder, story_format, source, shown):
    result = run(folder, source, story_format)
    [name] = result.story.parsed.media.files
    assert (result.losses, (folder / "out" / name).read_bytes()) == ([], PICTURE)
    assert [f for f in storyrunner.check(folder / "out" / "a.yaml").findings if f.rule == "bad-media"] == []
    [text] = storyrunner.Game(storyrunner.load(folder / "out" / "a.yaml")).turn.text
    assert shown in text


def test_every_kind_of_file_that_is_copied_can_be_published():
    kinds = {kind: {f".{suffix}" for suffix in suffixes} for kind, suffixes in media._SUFFIXES.items()}
    assert kinds == {"image": set(PICTURES), "sound": set(SOUNDS)}


def test_a_published_page_gives_up_its_embedded_pictures(folder):
    passage = html.escape(f'<img src="data:image/jpeg;base64,{ENCODED}">')
    (folder / "a.html").write_text(f"<tw-storydata><tw-passagedata>{passage}</tw-passagedata></tw-storydata>")
    assert list(convert(read_story([folder / "a.html"])).story.parsed.media.files.values()) == [PICTURE]


def test_a_web_address_is_listed_even_if_its_file_is_at_hand(folder):
    address = "https://example.invalid/sounds/wind.mp3"
    report = lists(run(folder, f'<audio src="{address}"></audio>'))
    assert f"  `wind.mp3` stands for a web address, which is never fetched: {address}" in report


def test_a_script_that_does_more_than_play_a_sound_is_listed(folder):
    source = '<script>var a = new Audio("wind.mp3"); a.play(); State.variables.x = 1</script>'
    assert run(folder, source).lacks_logic


def test_a_picture_that_is_a_link_is_shown_and_offered(folder):
    run(folder, "[img[Open the map|art/Old map.png][End]]\n:: End")
    turn = storyrunner.Game(storyrunner.load(folder / "out" / "a.yaml")).turn
    assert ([choice.text for choice in turn.choices], len(turn.text)) == (["Open the map"], 1)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("https://example.invalid/a.png", "never fetched"),
        ("//example.invalid/a.png", "never fetched"),
        ("https://example.invalid/../private.png", "never fetched"),
        ("https://example.invalid/%2e%2e/private.png", "never fetched"),
        ("https://example.invalid/link.png", "never fetched"),
        ("../private.png", "outside"),
        ("art/%2e%2e/../private.png", "outside"),
        ("{folder}/private.png", "outside"),
        ("file://{folder}/private.png", "outside"),
        ("link.png", "outside"),
        ("up/private.png", "outside"),
        ("notes.txt", "not a kind of image"),
        ("gone%00.png", "no such file"),
        ("data:image/png;base64,A", "damaged"),
    ],
)
def test_what_is_not_the_storys_own_is_listed_and_not_copied(folder, file, cause):
    (folder / "in" / "link.png").symlink_to(folder / "private.png")
    (folder / "in" / "up").symlink_to(folder)
    [lost] = run(folder, f'<img src="{file.format(folder=folder)}">').losses
    assert (cause in lost.detail, written(folder)) == (True, {"a.yaml"})


def test_another_file_in_the_way_needs_force_and_the_same_one_does_not(folder):
    source = '<audio src="wind.mp3"></audio>[img[art/Old map.png]]'
    (folder / "out" / "wind.mp3").write_text("mine")
    with pytest.raises(Problem, match="already exists"):
        run(folder, source)
    assert (written(folder), (folder / "out" / "wind.mp3").read_text()) == ({"wind.mp3"}, "mine")
    run(folder, source, force=True)
    (folder / "out" / "a.yaml").unlink()
    assert run(folder, source).losses == []


def test_nothing_is_written_through_a_link_that_leaves_the_folder(folder):
    (folder / "out" / "art").symlink_to(folder)
    with pytest.raises(Problem, match="through a link"):
        run(folder, "[img[art/Old map.png]]", force=True)


def test_a_failure_leaves_everything_as_it_was(folder, monkeypatch):
    def full_disk(path, content, write=files.write_atomically):
        if str(path).endswith(".yaml"):
            raise OSError("full")
        write(path, content)

    monkeypatch.setattr(files, "write_atomically", full_disk)
    (folder / "out" / "wind.mp3").write_text("mine")
    with pytest.raises(OSError, match="full"):
        run(folder, '<audio src="wind.mp3"></audio>[img[art/Old map.png]]', force=True)
    assert (written(folder), (folder / "out" / "wind.mp3").read_text()) == ({"wind.mp3"}, "mine")


@pytest.mark.parametrize(
    ("story_format", "source"),
    [
        ("Harlowe", '<style>tw-story {background: #000 url("art/Old map.png")}</style>'),
        ("Harlowe", '(enchant: ?page, (bg: "art/Old map.png"))'),
        ("Harlowe", '(bg: "art/Old map.png")[Reeds.]'),
        ("SugarCube", "<div style=\"background-image: url('art/Old map.png')\">Reeds.</div>"),
        ("SugarCube", "<style>#story {background: [img[art/Old map.png]]}</style>"),
    ],
)
def test_a_background_is_a_picture(folder, story_format, source):
    result = run(folder, source, story_format)
    assert written(folder) == {"a.yaml", "art", "art/Old map.png"}
    assert "{image: art/Old map.png, alt: old map}" in result.yaml


@pytest.mark.parametrize("selector", ['tw-story[tags~="marsh"]', "body.marsh", 'html[data-tags~="marsh"]'])
def test_a_style_sheet_gives_its_background_to_the_passages_with_that_tag(folder, selector):
    sheet = f"{selector} {{background: url(bay.jfif)}} body, a.marsh:hover {{background: url('art/Old map.png')}}"
    run(folder, f"Dry. [[Fen]]\n:: Fen [marsh]\nWet.\n:: Looks [stylesheet]\n{sheet}")
    game = storyrunner.Game(storyrunner.load(folder / "out" / "a.yaml"))
    assert (list(game.turn.text), "bay" in game.send("Fen").text[0]) == (["Dry."], True)
    assert written(folder) == {"a.yaml", "bay.jfif.jpg"}
