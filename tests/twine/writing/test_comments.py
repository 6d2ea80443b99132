"""A story says where it lacks logic, and says so for nothing else."""

from pathlib import Path

import pytest

from storyrunner.story import model_of

CASES = Path(__file__).parents[2] / "cases" / "twine"
H, S = "Harlowe", "SugarCube"


def marked(story):
    """The states that have the key, with None for the top of the file."""
    places = [note.state for note in model_of(story.story).unconverted]
    assert story.result.lacks_logic == bool(places)
    return places


@pytest.mark.parametrize(
    ("story_format", "source"),
    [
        (S, "<<if lucky()>>[[End]]<</if>>"),
        (S, "<<if lucky()>>Only words.<</if>>"),
        (S, "<<set $a to [odd(), 2]>>"),
        (S, "<<set $a to $b / 2>>"),
        (S, "<<print links()>>"),
        (S, "<<sparkle>>"),
        (S, "<<script>>go()<</script>>"),
        (S, "<<goto `where()`>>"),
        (S, '<<link "Ring">><<run ring()>><</link>>'),
        (S, "<<if true>>never closed"),
        (S, '<img src="a.png" onclick="go()">'),
        (S, '<a href="javascript:go()">Go</a>'),
        (S, '<span id="way" style="display: none">[[End]]</span><<addclass "#way" "shown">>'),
        (S, "<<set $n += 1>>"),
        (S, "<<back [[Undo|End]]>>"),
        (S, '<<goto "Start">><<goto "End">>'),
        (S, "<<set $a to 0>><<repeat 1s>><<set $a++>><</repeat>><<timed 8s>><<set $a to 0>><</timed>>"),
        (H, '(enchant: ?way, (link: "Go"))'),
        ("Snowman", "<% s.a = 1 %>"),
        ("Chapbook", "[if key]"),
    ],
)
def test_missing_logic_is_named_on_its_state(imported, story_format, source):
    assert marked(imported(story_format, f"[[End]]\n{source}\n:: End\nBye.")) == ["Start"]


@pytest.mark.parametrize(
    ("story_format", "source"),
    [
        (S, '<<audio "wind" play>>[img[map.png]]<<addclass "body" "dark">>'),
        (S, "<<set $a to 3>><<print $a / 2>>"),
        (S, "<<if false>><<sparkle>><</if>>"),
        (S, ':: W [widget]\n<<widget "unused">><<run ring()>><</widget>>'),
        (S, ":: Style [stylesheet]\nbody {color: red}"),
        (S, '[[Map]]\n:: Map\nRoads. <<back "Back">>'),
        (H, "(enchant: ?link, (bg: red))[[A]]\n:: A\n(live: 1s)[(set: $a to 1)(stop:)]"),
        ("Snowman", "Only words."),
    ],
)
def test_what_cannot_change_the_course_is_not(imported, story_format, source):
    assert marked(imported(story_format, f"[[End]]\n{source}\n:: End\nBye.")) == []


@pytest.mark.parametrize(
    ("story_format", "source", "places"),
    [
        (S, ":: Code [script]\ngo();", [None]),
        (S, ":: StoryInit\n<<run prepare()>>", [None]),
        (S, ":: PassageHeader\n<<set $a to roll()>>", [None]),
        (S, ":: StoryCaption\n<<menu>>", [None]),
        (S, '<<include "Toll">>[[A]]\n:: A\n<<include "Toll">>\n:: Toll\n<<pay>>', ["Start", "A"]),
        ("Paloma", "", [None]),
    ],
)
def test_where_the_key_stands(imported, story_format, source, places):
    assert marked(imported(story_format, f"[[End]]\n{source}\n:: End\nBye.")) == places


def test_the_key_says_what_is_missing_and_the_comment_holds_the_source(cli, tmp_path):
    done = cli("import", CASES / "condition-not-converted.twee", "-o", "ferry.yaml")
    story = (tmp_path / "ferry.yaml").read_text(encoding="utf-8")
    assert "`unconverted` key stands: mend what each names, then remove it" in done.stdout
    assert (story.count("cannot be worked out"), story.count("getFullYear")) == (1, 1)
    checked = cli("check", "ferry.yaml").stdout
    assert "the proof is complete" not in checked.lower()
    assert "line 2 of “Start”" in checked
