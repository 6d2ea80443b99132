"""The files of images and sounds, and their `alt`."""

import json

import pytest

import storyrunner
from tests.helpers import findings


@pytest.fixture
def found(tmp_path):
    folder = tmp_path / "story"
    (folder / "art").mkdir(parents=True)
    (folder / "art" / "map.png").touch()
    (tmp_path / "secret.png").touch()

    def check(paragraph):
        story = {"states": {"hall": {"text": paragraph, "ending": "win"}}}
        (folder / "story.yaml").write_text(json.dumps(story))
        return [f"{each.message} {each.help}" for each in storyrunner.check(folder / "story.yaml", quick=True).findings]

    return check


@pytest.mark.parametrize("name", ["art/map.png", "./art/map.png", "art/../art/map.png"])
def test_a_file_in_the_folder_passes(found, name):
    assert found({"image": name, "alt": "A map."}) == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("art/mapp.png", "Did you mean `art/map.png`?"),
        ("Art/map.png", "Did you mean `art/map.png`?"),
        ("art/map.jpg", "Did you mean `art/map.png`?"),
        ("bell.ogg", "has no file `bell.ogg`"),
        ("art", "is not a file"),
        ("a\x00b", "has no file"),
        ("art\\map.png", "Write `art/map.png`."),
        ("../secret.png", "leaves the story's folder"),
        ("../story/art/map.png", "leaves the story's folder"),
        ("art/../../secret.png", "leaves the story's folder"),
        ("/secret.png", "leaves the story's folder"),
        ("C:\\secret.png", "leaves the story's folder"),
        ("https://example.com/a.png", "is an address"),
    ],
)
def test_a_wrong_file(found, name, words):
    [finding] = found({"sound": name, "alt": "A bell."})
    assert words in finding


def test_a_link_must_stay_inside(found, tmp_path):
    try:
        (tmp_path / "story" / "inner.png").symlink_to("art/map.png")
    except OSError:
        pytest.skip("Links cannot be made here")
    (tmp_path / "story" / "outer.png").symlink_to(tmp_path / "secret.png")
    (tmp_path / "story" / "up").symlink_to(tmp_path)
    assert found({"image": "inner.png", "alt": "A map."}) == []
    for name in ("outer.png", "up/secret.png"):
        [finding] = found({"image": name, "alt": "A secret."})
        assert "through a link" in finding


@pytest.mark.parametrize("alt", [{}, {"alt": " "}])
def test_a_missing_alt(found, alt):
    [finding] = found({"image": "art/map.png", **alt})
    assert "has no `alt`" in finding


@pytest.mark.parametrize(
    ("paragraph", "message"),
    [
        ("{image: a.png, alt: A., text: B.}", "A paragraph has either `image` or `text`."),
        ("{image: a.png, sound: a.ogg, alt: A.}", "A paragraph has either `image` or `sound`."),
        ("{alt: A.}", "This `alt` has no `image` or `sound`."),
    ],
)
def test_keys_that_do_not_go_together(paragraph, message):
    assert [each.message for each in findings(f"states:\n  hall: {{text: {paragraph}, ending: win}}")] == [message]
