"""Which stars are emphasis."""

import pytest

from storyrunner.syntax.markup import parse_text
from tests.rendering.worlds import shown

MARKS = ["{}", "<{}>", "[{}]", "<[{}]>"]


def styled(written, verbatim=False):
    """With <emphasis> and [strong]."""
    [paragraph] = parse_text(written, verbatim, pytest.fail)
    marked = "".join(MARKS[style].format(run if isinstance(run, str) else "@") for run, style in paragraph.runs)
    return marked.replace("><", "").replace("][", "")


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
