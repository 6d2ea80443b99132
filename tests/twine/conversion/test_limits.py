"""What passes a limit is listed with its cause, and the rest of the story is kept."""

import pytest

from storyrunner.twine.conversion import inlining, routes
from storyrunner.twine.passages import TwineError
from storyrunner.twine.reading.story_files import read_story
from storyrunner.twine.syntax import markup


def causes(story):
    return " ".join(lost.explanation for lost in story.result.losses)


@pytest.mark.parametrize(
    ("story_format", "opener", "closer"), [("Harlowe", "(if: true)[", "]"), ("SugarCube", "<<if true>>", "<</if>>")]
)
def test_deep_macros_that_are_all_closed_are_no_mistake(imported, story_format, opener, closer):
    story = imported(story_format, f"Kept. {opener * 150}x{closer * 150}")
    assert (story.text(), story.result.mistakes) == ("Kept.", [])
    assert "nested 100 deep" in causes(story)


@pytest.mark.parametrize(
    ("limit", "source", "text", "rest", "cause"),
    [
        ("_MOST_PIECES", "a&amp;b&amp;cd&amp;e", "a&b&cd", "&amp;e", "2 pieces of markup"),
        ("_MOST_CHARACTERS", "abcde", "ab", "cde", "2 characters of text"),
    ],
)
def test_the_rest_of_an_overlong_passage_is_listed(harlowe, monkeypatch, limit, source, text, rest, cause):
    monkeypatch.setattr(markup, limit, 2)
    story = harlowe(source)
    assert (story.text(), story.lost) == (text, [("LIMIT", rest)])
    assert cause in causes(story)


def test_too_many_clicks_are_listed(harlowe):
    clicks = [f'a{number}. (click: "a{number}.")[b]' for number in range(201)]
    assert harlowe("".join(clicks[:200])).lost == []
    assert "Use at most 200" in causes(harlowe("".join(clicks)))


def test_a_long_choice_of_passages_is_written_once(sugarcube):
    story = sugarcube("[[P0]]" + "".join(f'\n:: P{n}\n<<set $a to "P{(n + 1) % 20}">>[[Go|$a]]' for n in range(20)))
    assert (story.yaml.count("to: P7"), story.lost, story.play("P0", "Go", "Go").state) == (1, [], "P2")


def test_links_to_a_computed_name_stop_multiplying(sugarcube, monkeypatch):
    monkeypatch.setattr(routes, "_MOST_TARGETS", 0)
    story = sugarcube("[[P0]]" + "".join(f"\n:: P{n}\n<<set _b to random(19)>><<goto `'P' + _b`>>" for n in range(20)))
    assert "Too many links" in causes(story)


def test_a_large_number_gets_no_bounds_that_would_clamp_it(harlowe):
    story = harlowe("(set: $a to it * 5000)$a\n:: Setup [startup]\n(set: $a to 900000)")
    assert story.text() == "4500000000"


def test_a_loop_may_have_200_rounds(sugarcube):
    loop = "<<for _i to 0; _i < {}; _i++>>x<</for>>"
    assert sugarcube(loop.format(200)).text() == "x" * 200
    assert causes(sugarcube(loop.format(201))) == "A loop can have at most 200 rounds."


@pytest.mark.parametrize("body", ["word " * 1000, "(if: (a: ...(range: 1, 50)) contains $a)[x]"], ids=["text", "sum"])
def test_a_loop_is_charged_for_the_size_of_what_it_repeats(harlowe, monkeypatch, body):
    monkeypatch.setattr(inlining, "_PASSAGE_GROWTH", 200)
    assert harlowe("(for: each _i, ...(range: 1, 20))[x]").lost == []
    story = harlowe(f"(for: each _i, ...(range: 1, 20))[{body}]")
    assert "add too much" in causes(story)


def test_a_macro_with_too_many_words_is_listed(harlowe):
    story = harlowe(f"(set: {'$a to 1, ' * 30_000})Kept.")
    assert (story.text(), [reason for reason, _ in story.lost]) == ("Kept.", ["VALUE"])


@pytest.mark.parametrize(
    ("story_format", "macro", "reason"), [("Harlowe", '(print: "{}")', "VALUE"), ("SugarCube", "<<say {}>>", "LIMIT")]
)
def test_a_macro_with_too_many_characters_is_listed(imported, story_format, macro, reason):
    story = imported(story_format, macro.format("a" * 1_000_001) + "Kept.")
    assert (story.text().endswith("Kept."), [reason for reason, _ in story.lost]) == (True, [reason])


@pytest.mark.parametrize(("count", "is_listed"), [(12, False), (13, True)])
def test_an_answer_is_compared_with_a_variable_that_has_few_values(sugarcube, count, is_listed):
    words = ", ".join(f'"w{n}"' for n in range(count))
    story = sugarcube(f'<<set $key to either({words})>><<textbox "$a" "">>[[B]]\n:: B\n<<if $a is $key>>Yes.<</if>>')
    assert story.result.lacks_logic == is_listed


def test_passwords_within_passwords_do_not_multiply(harlowe):
    riddle = '(link: "Try")[(set: $w to (prompt: "Word?"))(if: $w is "a")[Aye.](if: $w is "b")[2](if: $w is "c")[3]'
    story = harlowe(riddle * 20 + "]" * 20)
    assert (story.yaml.count("Aye."), story.lost, story.text("Try", "a")) == (20, [], "Aye.")


@pytest.mark.parametrize(
    ("name", "opening", "passage"),
    [("a.twee", "", ":: A\n"), ("a.html", "<tw-storydata>", "<tw-passagedata></tw-passagedata>")],
)
def test_too_many_passages_are_refused(tmp_path, name, opening, passage):
    (tmp_path / name).write_text(opening + passage * 100_001)
    with pytest.raises(TwineError, match="100,000 passages"):
        read_story([tmp_path / name])
