"""Where Twine stops a macro with an error, the report says so. Each case here was tried in the real engine."""

import pytest

from storyrunner.twine.report import lists

HARLOWE = '(set: $n to 2, $m to 2, $lit to true, $word to "oak", $row to (a: 1, 2))'
SUGARCUBE = '<<set $n to 2, $word to "oak", $bag to ["rope"]>>'


def report(imported, source):
    story_format, start = ("SugarCube", SUGARCUBE) if source.startswith("<<") else ("Harlowe", HARLOWE)
    story = imported(story_format, f"{start}\n{source}\n:: Loft\nThe loft.")
    assert story.lost == []
    return "\n".join(lists(story.result))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("(set: $n -= 1)", "JavaScript's signs"),
        ("(if: $n == 2)[a]", "JavaScript's signs"),
        ("(if: !$lit)[a]", "JavaScript's signs"),
        ("(if: $lit && $lit)[a]", "JavaScript's signs"),
        ("(print: $row.length)", "JavaScript's signs"),
        ("(put: $n to 1)", "needs `into`"),
        ("(if: false)[a](else: $n is 2)[b]", "takes no condition"),
        ("(if: $lit)(set: $n to 5)", "needs a hook"),
        ("(if: $n)[a]", "wrong kind"),
        ("(if: $lit and $never)[a]", "wrong kind"),
        ("(set: $word to $word + $n)", "wrong kind"),
        ("(if: _never is 1)[a]", "missing"),
        ("(link: $n)[a]", "wrong kind"),
        ('(set: $name to (prompt: "Who?"))', "wrong kind"),
        ("(if: $key)[a](set: $key to true)", "`$key` may not be set yet"),
        ("(set: $hero's gold to 1)", "`$hero` is never given"),
        ("<<if $n is 1>>a<<else if $n is 2>>b<</if>>", "takes no condition"),
        ("<<if $n is 1>>a<<else>>b<<else>>c<</if>>", "must come last"),
        ('<<if $bag.contains("rope")>>a<</if>>', "another name"),
        ('<<display "Loft">>', "another name"),
        ("<<timed 2>>a<</timed>>", "needs a unit"),
        ('<<textbox $word "">>', "needs quotes"),
        ("<<set $n to 1 $m to 2>>", "commas"),
        ('<<if $box.includes("pin")>>a<</if>><<set $box to ["pin"]>>', "`$box` may not be set yet"),
        ('<<goto "Loft ">>', "cannot follow"),
        ("(if: $n is not 1 and 5)[a]", "its own `is not`"),
        ('(text-style: "shiny")[a]', "does not know this value"),
        ("(colour: reddish)[a]", "does not know this value"),
        ('(align: "centre")[a]', "does not know this value"),
        ('(text-size: "2")[a]', "does not know this value"),
        ("(print: $row's ($n))", "may lack"),
        ('<<cycle "$word" autosselect>><<option "a">><</cycle>>', "no such word"),
        ("<<set $n to 1>>[[Up|Loft][$n to 1][$m to 2]]", "one setter"),
    ],
)
def test_a_macro_that_twine_stops_is_named(imported, source, cause):
    heading, place, explanation = report(imported, source).split("\n")[:3]
    assert (heading, "`Start`, line 2" in place) == ("Converted, but not as Twine plays it (1)", True)
    assert cause in explanation


@pytest.mark.parametrize(
    "source",
    [
        "(set: $n = 1)(put: 1 into $n)",
        '(if: $word is "a != b!")[a]',
        "(if: $n is 1 or $m)[a](if: $n > 1 and < 5)[b]",
        "(if: $key is true)[a](set: $key to true)(if: $key)[b]",
        "(for: each _n, 1, 2)[(if: _n is 1)[a]]",
        "(set: $count to it + 1)",
        '(if: $lit)[[Loft]] (if: $lit)(display: "Loft") (t8n-depart: "fade-left")[[Loft]]',
        '(text-style: "Wavy-Underline")+(colour: grey)+(align: "=><=")+(bg: #fff)+(font: "Arial")+(size: 2)[a]',
        "(print: $row's 2nd) <!-- (set: $n is 1) -->",
        '<<if $word is "it is not 08">>It is not 08.<</if>>',
        "<<if $n is 1>>a<<elseif $n == 2>>b<<else>>c<</if>>",
        '<<set $n to 1, $m to 2>><<if $bag.includes("rope") && !$never>>a<</if>>',
    ],
)
def test_a_macro_that_twine_runs_is_not(imported, source):
    assert "not as Twine plays it" not in report(imported, source)


def test_an_array_that_may_hold_a_thing_twice_is_named_where_it_is_shown(imported):
    assert "shown once" in report(imported, '<<run $bag.push("rope")>>$bag')
    assert "shown once" not in report(imported, '<<run $bag.pushUnique("rope")>>$bag')
