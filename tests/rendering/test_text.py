"""Stars, inserts and variations, as a program that plays a story gets them."""

import json

import pytest

import storyrunner
from storyrunner.syntax.markup import parse_text

MARKS = ["{}", "<{}>", "[{}]", "<[{}]>"]


def styled(written, verbatim=False):
    """With <emphasis> and [strong]."""
    [paragraph] = parse_text(written, verbatim, pytest.fail)
    marked = "".join(MARKS[style].format(run if isinstance(run, str) else "@") for run, style in paragraph.runs)
    return marked.replace("><", "").replace("][", "")


def turn(state, top="", seed=0):
    story = storyrunner.loads(f'flags: [wet]\nvars: {{name: ""}}\n{top}\nstates:\n  hall: {state}')
    return storyrunner.Game(story, seed=seed).turn


def shown(text):
    return turn(json.dumps({"text": text, "ending": "win"}, ensure_ascii=False)).text


@pytest.mark.parametrize("verbatim", [False, True])
@pytest.mark.parametrize(
    "written",
    [
        "f**k this s**t, and 2*3*4 is 24",
        "f*ck*ng sh*t, f*** it, a**h***, f*c* s***",
        "width*height*depth, 2*(3+4)*5 and (a+b)*(c+d)*(e+f)",
        "б**дь, с**а",
        "答案是2*3*4。",
        "Free*, or nearly*.",
        "a 5* hotel and a 4* inn",
        'Press "*" and then "*", or (*) and (*).',
        "del *.* and *_* and *.txt or *.md",
        "* * *",
        "*** THE END ***",
        "*--o--*",
        r"\*/ o \*/",
        "****a****",
    ],
)
def test_stars_that_are_not_emphasis_stay(written, verbatim):
    assert styled(written, verbatim) == written


@pytest.mark.parametrize(
    "drawing", ["Tonight:\n  *.*   .*.*.\n *-*-*  **.**", " *.  N\n   .*", "*---Mill---*\n|          |\n*----------*"]
)
def test_drawings_keep_their_stars(drawing):
    assert styled(drawing, verbatim=True) == drawing


@pytest.mark.parametrize("verbatim", [False, True])
@pytest.mark.parametrize(
    ("written", "result"),
    [
        ('"How *brave*," (*she*) said—*twice*.', '"How <brave>," (<she>) said—<twice>.'),
        ('*"No!"* *...and so...* *wait--* *?* *I*', '<"No!"> <...and so...> <wait--> <?> <I>'),
        ("l'*amour*, *« Ah ! »*, the *Intent*'s", "l'<amour>, <« Ah ! »>, the <Intent>'s"),
        ("**Note:**this, **=== SHOP ===**", "[Note:]this, [=== SHOP ===]"),
        ("*a **b** c* ***d** e*", "<a [b] c> <[d] e>"),
        ("*{name}* and **{gold}**g", "<@> and [@]g"),
        ("{a}*{b}*{c}", "@*@*@"),
        ("*un*done and *all*", "<un>done and <all>"),
        ("abso*lutely*!", "abso<lutely>!"),
        ('un{""}*believ*{""}able', "un@<believ>@able"),
        ('**a**{""}*b c*', "[a]@<b c>"),
        ("*what the f*ck* and *oh f*** no*", "<what the f*ck> and <oh f*** no>"),
        ("**>** look **♥♥** *😀*", "[>] look [♥♥] <😀>"),
        ("2*3 is *six*", "2*3 is <six>"),
        ("これは*大事*です。**「本当」**だ。", "これは<大事>です。[「本当」]だ。"),
        ("他说**“不行。”**然后*走了*，ABC*重要*DEF", "他说[“不行。”]然后<走了>，ABC<重要>DEF"),
        ("これは*ABC*です、*人*人*人*", "これは<ABC>です、<人>人<人>"),
        ("나는*정말*로 ภาษา*ไทย*ดี", "나는<정말>로 ภาษา<ไทย>ดี"),
    ],
)
def test_emphasis(written, result, verbatim):
    assert styled(written, verbatim) == result


def test_emphasis_can_span_lines_of_verse():
    assert styled("*Snow falls,\n  on snow.*", verbatim=True) == "<Snow falls,\n  on snow.>"


def test_a_star_in_braces_is_always_a_star():
    assert shown('{"*"}sigh{"*"} and *a {"**"} b*') == ["*sigh* and a ** b"]


@pytest.mark.parametrize(
    ("written", "result"),
    [
        ('your {"wet" if wet else ""} coat {"again" if wet else ""}.', "your coat."),
        ("{name} a {name} {name} b {name}{name}, c {name}", "a b, c"),
        ("a *{name}* b **c {name}**!", "a b c!"),
        ('({name} a {name}) "{name} b {name}" “{name} c {name}”', '(a) "b" “c”'),
        ('He said {name}"Go" {name} to {name}.5 of "us"{name} all', 'He said "Go" to .5 of "us" all'),
        ("Tu viens {name} ? « {name} Oui {name} » {name}\xa0!", "Tu viens ? « Oui »\xa0!"),
        ("«\xa0{name} Oui\u202f{name}!", "«\xa0Oui\u202f!"),
        ('Tu viens {"aussi " if wet else ""}?', "Tu viens ?"),
        ("Coming {name}?", "Coming?"),
        ("好 {name}。", "好。"),
        ('a {" b " if not wet else ""} c', "a b c"),
        ("Two.  Spaces {1} .", "Two.  Spaces 1 ."),
    ],
)
def test_an_empty_insert_leaves_no_gap(written, result):
    assert shown(written) == [result]


def test_a_paragraph_of_empty_inserts_is_not_shown():
    assert shown(["{name} {name}", "a"]) == ["a"]


def test_labels_reasons_and_the_status_have_no_gap():
    options = "[{text: 'Go {name} on {name}.', to: hall}, {text: B, if: wet, locked: 'Not {name} yet', to: hall}]"
    first = turn(f"{{options: {options}}}", "status: '{name} Dry {name}, warm'")
    assert [(choice.text, choice.locked) for choice in first.choices] == [("Go on.", None), ("B", "Not yet")]
    assert first.status == "Dry, warm"


def test_verbatim_text_keeps_its_spaces():
    assert turn("\n    text: |\n      | {name} |  {name}.\n    ending: win").text == ["|  |  ."]


def picks(text, top=""):
    return [tuple(turn(f"{{text: {text}, ending: win}}", top, seed).text) for seed in range(40)]


@pytest.mark.parametrize("text", ["[{one_of: [a, b]}, {one_of: [a, b]}]", "[&x {one_of: [a, b]}, *x]"])
def test_like_variations_fall_independently(text):
    assert set(picks(text)) == {("a", "a"), ("a", "b"), ("b", "a"), ("b", "b")}


def test_a_variation_falls_alike_in_any_wording_and_whatever_else_is_added():
    english = picks("[Hello., {one_of: [a, b, c]}]")
    french = picks("[Bien le bonjour., {one_of: [A, B, C]}]", "events: {rain: {text: {one_of: [x, y]}}}")
    assert [text[1].upper() for text in english] == [text[1] for text in french]


def test_a_stored_text_keeps_the_space_that_will_join_it_to_another():
    assert turn("{set: {name: '{name} apple'}, text: ['Bag:{name}', 'An {name}'], ending: win}").text == [
        "Bag: apple",
        "An apple",
    ]
