"""The shape of the YAML, its endings, and the account of what stays behind."""

import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

import storyrunner
from storyrunner.story import model_of
from storyrunner.twine.conversion.formulas import clean
from storyrunner.twine.importer import convert
from storyrunner.twine.reading.story_files import read_text
from storyrunner.twine.report import lists
from storyrunner.twine.writing.yaml_emitter import Map, dump


def rules(story, tmp_path):
    (tmp_path / "story.yaml").write_text(story.yaml, encoding="utf-8")
    return [finding.rule for finding in storyrunner.check(tmp_path / "story.yaml").findings]


def test_it_reads_as_a_person_would_write_it(harlowe):
    story = harlowe("""
        The gate is shut, and the long road behind you has already begun to fill with the snow that fell all night.

        You have $coins coins. <!-- too few? -->
        (if: $coins > 1)[[[Pay->Yard]]]
        [[Wait->No]]
        :: Yard [town]
        You are in.(set: $coins to it - 2)(set: $paid to true)
        * [[Rest->No]]
        :: No [good-ending]
        Snow falls
        on snow.
        :: Setup [startup]
        (set: $coins to 2)""")
    assert story.yaml == textwrap.dedent("""\
        vars:
          coins: 2
          paid: false

        states:
          Start:
            # too few?
            text: >
              The gate is shut, and the long road behind you has already begun to fill with the snow that
              fell all night.

              You have {coins} coins.
            options:
              - text: Pay
                if: coins > 1
                to: Yard
              - text: Wait
                to: "No"

          Yard:
            chapter: town
            set: paid
            add: {coins: -2}
            text: You are in.
            options:
              Rest: "No"

          "No":
            # Tags: good-ending
            text: |
              Snow falls
              on snow.
            ending: win
        """)


def test_a_passage_that_is_shown_in_several_places_is_written_once(harlowe):
    story = harlowe('A.\n(display: "Toll")\n[[B]]\n:: B\nB.\n(display: "Toll")\n:: Toll\n(set: $n to it + 1)Toll $n.')
    assert (story.yaml.count("Toll {n}."), len(story.result.writer.states), story.text("B")) == (1, 2, "B.\n\nToll 2.")


def test_a_link_follows_its_condition_as_it_stood_at_that_point(harlowe):
    story = harlowe("(if: not $seen)[[[End]]](set: $seen to true)\n[[Start]]\n:: End")
    assert (story.menu(), story.menu("Start")) == (["End", "Start"], ["Start"])


def test_an_option_has_only_the_conditions_that_it_needs(harlowe):
    story = harlowe(
        "(set: $n to (random: 1, 3))(if: $n is 1)[[[A]]](else-if: $n > 2)[[[B]]](else:)[[[Start]]]\n:: A\n:: B"
    )
    assert re.findall("if: (.*)", story.yaml) == ["n == 1", "n > 2", "n != 1 and n <= 2"]


@given(st.text(min_size=1, max_size=300).map(clean) | st.text(":#-'\"\\ {[a1\t\x1b\n", min_size=1))
def test_any_text_survives_as_a_key_and_as_a_value(text):
    document = Map({text: text, "flow!": Map({text: text}, compact=True)})
    assert YAML(typ="base", pure=True).load(dump(document)) == {text: text, "flow!": {text: text}}


@given(st.lists(st.tuples(st.sampled_from(["", "i", "b"]), st.text('aé2字。 *.,)("-{}_', min_size=1)), max_size=6))
def test_every_star_and_all_emphasis_survive(pieces):
    source = "".join(f"<{tag or 'span'}><nowiki>{words}</nowiki></{tag or 'span'}>" for tag, words in pieces)
    result = convert(read_text(f':: StoryData\n{{"format": "SugarCube"}}\n:: Start\nA {source} z'))
    [paragraph] = model_of(storyrunner.loads(result.yaml)).states["Start"].text
    shown = [(c, style) for run, style in paragraph.runs for c in getattr(run, "value", run) if c != " "]
    assert shown[1:-1] == [(c, ["", "i", "b"].index(tag)) for tag, words in pieces for c in words if c != " "]


def test_ordinary_emphasis_is_written_plainly_and_a_variable_keeps_its_stars(sugarcube):
    story = sugarcube("""<<set $a to "f**k s**t">>(//so//) ''"No!"'' これは''大事''です un//believ//able $a""")
    assert '(*so*) **"No!"** これは**大事**です un{""}*believ*{""}able' in story.yaml
    assert story.text().endswith("unbelievable f**k s**t")


def test_a_passage_with_no_way_out_ends_once_all_is_revealed(harlowe):
    story = harlowe('Dawn. (link: "More")[Birds.]')
    assert (story.text(), story.text("More"), story.play("More").ending) == ("Dawn.", "Birds.", "neutral")


def test_a_case_with_last_words_and_no_link_is_an_ending(harlowe, tmp_path):
    story = harlowe("(set: $n to it + 1)(if: $n > 1)[You win.](else:)[[[Start]]]")
    assert story.play("Start").ending == "neutral"
    assert ([p.passage.name for p in story.result.writer.part_endings], rules(story, tmp_path)) == (["Start"], [])


def test_a_case_that_the_writer_forgot_is_left_for_check_to_find(harlowe, tmp_path):
    story = harlowe("(set: $n to (random: 1, 2))A door. (if: $n is 1)[[[End]]]\n:: End")
    assert rules(story, tmp_path) == ["dead-end"]


def test_conditions_that_cover_every_case_need_no_ending(harlowe):
    story = harlowe("(set: $n to (random: 1, 9))(if: $n > 4)[High. [[End]]](if: $n <= 4)[Low. [[End]]]\n:: End")
    assert (len(story.result.writer.states), story.result.writer.part_endings) == (2, [])


@pytest.mark.parametrize(
    ("story_format", "source", "reason"),
    [
        ("SugarCube", '<<audio "wind" play>>', "MEDIA"),
        ("SugarCube", "[img[map.png]]", "MEDIA"),
        ("SugarCube", "<<script>>shake(1)<</script>>", "SCRIPT"),
        ("SugarCube", "<<run $a.sort()>>", "SCRIPT"),
        ("SugarCube", "<<set $a to [odd(), 2]>>", "VALUE"),
        ("SugarCube", "<<sparkle 3>>", "MACRO"),
        ("SugarCube", '<<include "Nowhere">>', "MISSING"),
        ("SugarCube", "<<goto `where()`>>", "TARGET"),
        ("SugarCube", "<<set $a to $b / 2>>", "ROUNDED"),
        ("Harlowe", '(set: $a to (shuffled: "x", "y"))', "VALUE"),
        ("Harlowe", "(enchant: ?page, (bg: red))", "STYLE"),
        ("Harlowe", '<img src="a.png">', "MEDIA"),
        ("Harlowe", '(display: "Start")', "LIMIT"),
        ("Snowman", "<% s.a = 1 %>", "SCRIPT"),
        ("Chapbook", "{back link}", "MACRO"),
    ],
)
def test_what_is_not_converted_stays_as_a_comment_in_its_state(imported, story_format, source, reason):
    story = imported(story_format, f"Before.\n{source}\nAfter. [[End]]\n:: End")
    assert story.lost == [(reason, source)]
    assert (story.result.losses[0].origin.place, story.result.whole()) == ("story.twee:5", 1)
    assert f"#   {source}\n" in story.yaml.partition("  Start:")[2].partition("  End:")[0]
    assert (story.text().split(), story.menu()) == (["Before.", "After."], ["End"])


def test_under_an_unknown_condition_the_words_are_kept_and_every_way_is_offered(sugarcube):
    story = sugarcube('<<if lucky()>>Gold!<<goto "A">><</if>>Dust.\n:: A\n[[B]]\n:: B')
    assert story.lost == [("CONDITION", "<<if lucky()>>")]
    assert (story.text(), story.menu()) == ("Dust.", ["A"])
    assert "Gold!" in story.yaml


@pytest.mark.parametrize("condition", ["odd()", "!odd()", "$a or odd()"])
def test_a_condition_with_an_unknown_part_is_taken_as_false(sugarcube, condition):
    story = sugarcube(f"<<set $a to true>><<if {condition}>>Yes.<<else>>No.<</if>>")
    assert (story.text(), story.lost) == ("No.", [("CONDITION", f"<<if {condition}>>")])
    assert "Yes." in story.yaml
    assert "No." in story.yaml


@pytest.mark.parametrize(
    ("story_format", "source"),
    [
        ("Harlowe", "(set: $a to “x”)"),
        ("Harlowe", "(if: $a is „x“)[y]"),
        ("Harlowe", '(if: $a is "x”)[y]'),
        ("Harlowe", '(link-goto: "Go", ‘Start’)'),
        ("SugarCube", "<<switch $a>><<case «x»>>y<</switch>>"),
        ("SugarCube", "<<include “Start”>>"),
        ("SugarCube", "<<goto “Start”>>"),
        ("SugarCube", "[[Go|Start][$a to “x”]]"),
        ("SugarCube", "<a data-passage=”Start”>Go</a>"),
    ],
)
def test_curly_quotes_in_code_are_named(imported, story_format, source):
    assert "curly quotes" in "".join(lists(imported(story_format, source).result))


@pytest.mark.parametrize("source", ['<<say "a “b”">>', "[[“Hello”]]", "<<for $a range $b>>He said “no”.<</for>>"])
def test_curly_quotes_in_words_are_not_blamed(sugarcube, source):
    account = "".join(lists(sugarcube(source).result))
    assert source in account or "no passage `“Hello”`" in account
    assert "curly quotes" not in account


def test_a_broken_link_is_the_only_thing_that_does_not_load(harlowe):
    story = harlowe("[[Nowhere]]")
    assert [(name, origin.place) for name, origin in story.result.story.broken_links] == [("Nowhere", "story.twee:4")]
    with pytest.raises(storyrunner.StoryError) as caught:
        story.play()
    assert [finding.rule for finding in caught.value.findings if finding.severity == "error"] == ["unknown-name"]


@pytest.mark.parametrize(
    ("story_format", "source", "cause"),
    [
        ("Harlowe", "(set: $a to 1", "`(set:` is never closed"),
        ("Harlowe", "(if: $a)[words", "a `]` is missing"),
        ("SugarCube", "<<set $a to 1", "`<<set` is never closed"),
        ("SugarCube", "<<if true>>words", "`<</if>>` is missing"),
        ("SugarCube", "<<else>>", "stands outside"),
        ("SugarCube", "<<nobr>><<if true>><</nobr>>", "`<</if>>` is missing"),
    ],
)
def test_a_mistake_is_located_and_the_rest_is_kept(imported, story_format, source, cause):
    story = imported(story_format, f"Before. [[End]]\n{source}\n:: End")
    [mistake] = story.result.mistakes
    assert (mistake.origin.place, story.menu()) == ("story.twee:5", ["End"])
    assert cause in mistake.detail


@pytest.mark.parametrize(
    ("story_format", "source"),
    [
        ("Harlowe", "(if: $a)[" * 500),
        ("Harlowe", "(set: $a to (random: 1, 9))" + "(if: $a > 1)[x (set: $a to it + 1)" * 90 + "]" * 90),
        (
            "Harlowe",
            '(display: "0")' + "".join(f"\n:: {n}\n" + f'(display: "{n + 1}")' * 9 for n in range(12)) + "\n:: 12\nha",
        ),
        ("SugarCube", "<<if $a>>" * 500),
    ],
    ids=["hooks", "conditions", "includes", "macros"],
)
def test_what_passes_a_limit_is_listed_and_the_story_still_loads(imported, story_format, source):
    story = imported(story_format, source)
    assert "LIMIT" in dict(story.lost)
    assert story.play().state == "Start"


@pytest.mark.parametrize(
    ("story_format", "source", "text"),
    [
        ("SugarCube", 'Sign: <<textbox "$a" "}">>', "Sign:"),
        ("Harlowe", '(set: $a to "*}")(if: $a is "*}")[$a]', "*}"),
        ("Harlowe", "(set: $a to 2)(print: $a * $a * $a * $a)", "[…]"),
        ("Harlowe", "(if: (either: 7, 0.5))[](else:)[(set: $a to 1)]x", "x"),
        ("Harlowe", '(set: $a to $b + "x")(if: (either: $a, "y") is "")[z]x', "x"),
        ("Harlowe", "a\x1b[31mb", "a\ufffd[31mb"),
        ("SugarCube", 'x<<set $a to prompt("?")>><<if $b>><<goto A>><<set $b to 1>><</if>>\n:: A', "x"),
        ("SugarCube", '<<set $a to either([1], "")>>x', "x"),
        ("Harlowe", 'x(live: 1s)[(set: $b to (prompt: "?", ""))(if: $b is "a")[(stop:)]]', "x"),
        ("SugarCube", "<<set _a to $b>>_a\n:: StoryInit\n<<set _a to random(1)>><<set $b to _a * 0>>", "0"),
        (
            "Harlowe",
            "(set: $a to 70)" + "(if: $a is 0)[0]" + "".join(f"(else-if: $a < {n})[{n}]" for n in range(200)),
            "71",
        ),
    ],
)
def test_awkward_input_still_loads(imported, story_format, source, text):
    assert imported(story_format, source).text() == text


def test_a_rolled_text_that_cannot_be_taken_apart_is_listed(imported):
    story = imported("Harlowe", """(set: $a to ((either: "A", (passage:)'s name) or "B"))""")
    assert "VALUE" in dict(story.lost)
    assert story.play().state == "Start"


@pytest.mark.parametrize(
    ("change", "text"), [("+= 0.25", "2.75"), ("-= 3", "-0.5"), ("*= 2", "5"), ("-= 0.45", "2.05")]
)
def test_decimals_are_kept_and_shown_as_twine_shows_them(sugarcube, change, text):
    story = sugarcube(f"<<set $a {change}>>$a<<if $a > 2.8>>!<</if>>\n:: StoryInit\n<<set $a to 2.5>>")
    inexact = [("UNLIKE", "<<set $a -= 0.45>>")] * (text == "2.05")
    assert (story.text(), story.lost) == (text + "!" * (text == "5"), inexact)


def test_the_parts_of_a_record_keep_one_order(sugarcube):
    parts = [f"p{number}" for number in range(8)]
    record = ", ".join(f"{part}: 1" for part in parts)
    story = sugarcube(f"<<set $kit to {{{record}}}>>" + "".join(f"<<set $kit.{part}++>>" for part in parts))
    assert re.findall(r"kit_(p\d)", story.yaml)[:8] == parts
