"""Each row is a story, the moves made in it, and the words and links that Twine then shows."""

import pytest

from storyrunner.twine.report import lists

H, S = "Harlowe", "SugarCube"
END = "\n:: End\n"

TIMERS = [
    (S, "<<timed 5s>><<goto A>><</timed>><<timed 2s>><<goto B>><</timed>>\n:: A\na\n:: B\nb", [], "b", []),
    (S, "<<set $a to 1>><<timed 1s>><<set $a *= 2>><</timed>><<set $a += 1>><<timed 2s>>$a<</timed>>", [], "4", []),
    (
        S,
        f"<<set $a to 0>>[[End]]<<timed 1s>><<set $a++>><<next>><<set $a++>><</timed>>{END}$a",
        ["Wait", "End"],
        "1",
        [],
    ),
    (S, f"<<set $a to 0>><<timed 1s>><<set $a++>><</timed>><<goto End>>{END}$a", [], "0", []),
    (H, f"[[End]](live: 1s)[(set: $n to it + 1)(if: $n is 2)[(goto: 'A')]]{END}:: A\nLate.", ["Wait"] * 2, "Late.", []),
    (H, f"(after: 1s)[[[End]]](after: 2s)[(goto: 'A')]{END}:: A", [], "", ["End", "Wait"]),
]
UNDOS = [
    (
        S,
        "<<set $n to 0>>[[A]]\n:: A\n<<set $n++>>$n\n[[B]]\n<<back>>\n:: B\n<<set $n += 5>><<back>>",
        ["A", "B", "Back"],
        "1",
        ["B", "Back"],
    ),
    (S, "<<= visited()>>\n[[A]]\n<<back>>\n:: A\n<<back>>", ["A", "Back"], "1", ["A"]),
    (
        H,
        "$w\n(link: 'Go')[(set: $w to 'b')(goto: 'A')]\n:: A\n(link-undo: 'No')\n:: S [startup]\n(set: $w to 'a')",
        ["Go", "No"],
        "a",
        ["Go"],
    ),
    (
        S,
        "[[A]]\n[[B]]\n:: A\n<<set $n to 1>>[[C]]\n:: B\n<<set $n to 2>>b [[C]]\n:: C\n<<back>>",
        ["B", "C", "Back"],
        "b C",
        ["C"],
    ),
]
LINKS = [
    (S, f'[["Who goes there?"|End]]{END}', [], "", ["Who goes there?"]),
    (S, f'<<set $n to 1>><<link `"Pay " + $n` End>><</link>><<set $n++>>{END}', [], "", ["Pay 1"]),
    (S, f'<<set $to to either("End")>>[[Go|$to][$to to "Start"]]{END}Out.', ["Go"], "Out.", []),
    (H, f'(for: each _x, 1, 2)[(link: (str: "Take", _x))[(set: $a to _x)(goto: "End")]]{END}$a', ["Take1"], "1", []),
    (S, f"<<set _a to 1>><<link Go End>><<set $b to _a>><</link>><<set _a to 2>>{END}$b", ["Go"], "2", []),
    (H, f'(link-rerun: "Pump")[(set: $n to it + 1)(if: $n is 1)[[[End]]]]{END}', ["Pump"] * 2, "", ["Pump"]),
    (
        H,
        f"(link: 'A')[(set: _z to 1)a](if: true)[(set: _z to 2)(link: 'B')[(set: $n to _z)]]\n[[End]]{END}$n",
        ["A", "B", "End"],
        "2",
        [],
    ),
    (S, f"""<button onclick="SugarCube.Engine.play('End')">Go</button>{END}Out.""", ["Go"], "Out.", []),
    (H, f'Fog. (click: "lamp")[Lit.]\n[[End]]{END}', [], "Fog.", ["End"]),
    (H, f'(if: $a is 1)[A lamp.](if: $a is 2)[One lamp.](click: "lamp")[Lit.]\n[[End]]{END}', [], "", ["End"]),
    (H, f'(css: "display: none")[Secret. [[Start]]]\n[[End]]{END}', [], "", ["End"]),
    (
        S,
        f'<p class="off">Secret. [[Start]]</p>[[End]]{END}:: Look [stylesheet]\n.off {{display: none}}',
        [],
        "",
        ["End"],
    ),
    (H, f'[[Start]]\n(link: "Burn")[(replace: ?passage)[Ash. [[End]]]]{END}', ["Burn"], "Ash.", ["End"]),
    (H, f'|a)[(set: $n to it + 1)](link-repeat: "See")[(show: ?a)]\n[[End]]{END}$n', ["See", "See", "End"], "1", []),
]
ANSWERS = [
    (H, f"(if: (confirm: 'Sure?'))[[[End]]](else:)[[[Start]]]{END}", ["Cancel"], "", ["Start"]),
    (H, f"[[End]]\n(set: $a to (prompt: 'Name?', ''))Hi.{END}", [], "", ["Name?"]),
    (
        H,
        "(set: $a to (lowercase: (prompt: 'Word?', '')))(if: $a is 'oak')[Yes.](else:)[No.]",
        ["Word?", "Oak"],
        "Yes.",
        [],
    ),
    (
        H,
        "(input: bind _a)(set: $key to 'oak')(link: 'Try')[(if: $key is _a)[Yes.](else:)[No.]]",
        ["1", "oak", "Try"],
        "Yes.",
        ["Enter a", "The end"],
    ),
    (
        S,
        f'<<set $key to either("oak")>><<textbox "$a" "">>[[End]]{END}<<if $a neq $key>>No.<<else>>Yes.<</if>>',
        ["End", "elm"],
        "No.",
        [],
    ),
    (S, f'<<numberbox "$n" 0>>[[End]]{END}<<set $n *= 1000>>$n', ["End", "50"], "50000", []),
    (S, f'<<textbox "$a" "">>[[End]]{END}<<set _b to $a.trim()>><<if _b is "x">>Yes.<</if>>', ["End", "x"], "Yes.", []),
]
UNSET = [
    (S, f"[[End][$a to ($a || 0) + 1]]{END}<<if $a is 1>>One.<</if>>", ["End"], "One.", []),
    (H, "(set: num-type $a to 2, str-type _b to 'x')$a _b", [], "2 x", []),
    (S, f"[[End]]\n[[Set|End][$a to false]]{END}<<if $a is false>>F.<<else>>U.<</if>>", ["End"], "U.", []),
    (S, f"[[End]]\n[[Set|End][$a to false]]{END}<<if $a is false>>F.<<else>>U.<</if>>", ["Set"], "F.", []),
    (S, f"[[End]]\n[[Set|End][$a to 3]]{END}<<if $a lt 5>>Low.<</if>> $a", ["End"], "$a", []),
    (H, f"[[End]](link: 'Set')[(set: $a to false)]{END}(if: $a is false)[F.](if: $a is 0)[U.]", ["End"], "U.", []),
]
LISTS = [
    (
        S,
        '<<set $b to ["a"]>><<run $b.push("a", "c")>><<run $b.deleteFirst("a")>>$b.length <<= $b.count("a")>>',
        [],
        "2 1",
        [],
    ),
    (S, '<<set $b to []>><<run $b.pushUnique("a")>><<run $b.pushUnique("a")>><<= $b.length>>', [], "1", []),
    (
        S,
        '<<set $b to [], $x to either("a")>><<run $b.push($x)>><<if $b.indexOf("a") gte 0>>Yes.<</if>>',
        [],
        "Yes.",
        [],
    ),
    (S, '<<set $b to ["a"]>><<run $b.push("c")>><<for _i to 0; _i < $b.length; _i++>>$b[_i].<</for>>', [], "a.c.", []),
    (
        H,
        '(set: $b to (a: "a"))(set: $b to it + (a: "c"))(for: each _x, ...$b)[_x.]'
        '(if: $b contains all of (a: "a", "c"))[!]',
        [],
        "a.c.!",
        [],
    ),
    (S, '<<set $s to {a: 1, b: 2}, $k to either("b")>><<set $s[$k] += 5>><<= $s[$k]>> $s.a', [], "7 1", []),
    (
        H,
        "(set: $a to (dm: \"hp\", 1))(set: $a's hp to 2)(set: $b to $a)(set: $a's hp to 3)(print: $b's hp)",
        [],
        "2",
        [],
    ),
    (
        S,
        "<<set $h to {hp: 2}>><<set $h.hp++>><<hit $h>>$h.hp"
        '\n:: W [widget]\n<<widget "hit">><<set _args[0].hp -= 1>><</widget>>',
        [],
        "2",
        [],
    ),
    (H, '(set: $w to (either: "oak"))(set: $w to "ash")(uppercase: $w)', [], "ASH", []),
]


@pytest.mark.parametrize(
    ("story_format", "source", "moves", "text", "menu"), TIMERS + UNDOS + LINKS + ANSWERS + UNSET + LISTS
)
def test_it_plays_as_in_twine(imported, story_format, source, moves, text, menu):
    story = imported(story_format, source)
    assert (" ".join(story.text(*moves).split()), story.menu(*moves)) == (text, menu), story.yaml
    assert not story.result.lacks_logic, story.yaml


@pytest.mark.parametrize(
    "source",
    [
        "<<set $a to {n: 1}>><<set $b to $a>><<set $a.n++>>$b.n",
        "<<set $p to [{n: 1}]>><<for _each range $p>><<set _each.n++>><</for>>$p[0].n",
        "<<set $a to {n: 1}>><<set $a.n++>><<if $a>>Yes.<</if>>",
        '<<set $b to []>><<run $b.push("a")>><<if $b[0] is "a">>Yes.<</if>>',
        '<<textbox "$to" "Start">><<link Go>><<goto $to>><</link>>',
        "<<set $n to 1>><<if $n>><<goto Start>><</if>><<if $n > 0>><<goto B>><</if>>\n:: B",
        '<<set $n to 0>>[[A]]\n:: A\n<<set $n++>><<link "More" "A">><</link>><<set $n to odd()>>',
    ],
)
def test_what_would_play_otherwise_is_listed(sugarcube, source):
    assert sugarcube(source).result.lacks_logic


@pytest.mark.parametrize(
    ("story_format", "source", "rules"),
    [
        (H, f"(link: 'Look')[(link: 'Closer')[Dust.]]\n[[End]]{END}", []),
        (H, f"(dialog: bind $a, 'Which?', 'L', 'R')(if: $a is 'L')[[[End]]](else:)[Lost.]{END}", []),
        (H, f"[[End]]{END}:: Top [header]\n(set: $n to it + 1)(if: $n > 1)[(set: $n to 0)[[Start]]]", []),
        (S, f'<<set $to to "End">>[[Go|$to]]{END}<<set $to to "Start">>', []),
        (
            S,
            f"<<run open()>><<if $key>>[[End]]<</if>><<script>>State.variables.key = 1<</script>>{END}:: Attic",
            ["undecided"],
        ),
        (H, f"(set: $a to 1)(if: $a is 2)[[[Start]]]\n[[End]]{END}", ["never-offered"]),
        (H, f"(set: $a to 1)[[End]]{END}", ["unused"]),
    ],
)
def test_check_reports_only_what_is_true_of_the_original(imported, story_format, source, rules):
    assert sorted(set(imported(story_format, source).findings())) == rules


@pytest.mark.parametrize(
    ("story_format", "source", "moves", "state"),
    [
        (S, '<<textbox "$a" "Ann">>[[End]]\n:: End\n<<if not $a>><<goto A>><</if>>', ["2", "End"], "A"),
        (H, "(set: $a to (prompt: 'Who?', ''))(if: $a is '')[(goto: 'A')]Hi.", ["Who? (leave empty)"], "A"),
        (H, "(set: $a to (prompt: 'Who?', ''))(if: $a is '')[(goto: 'A')][[B]]", ["1", "Ann", "B"], "B"),
    ],
)
def test_an_answer_can_be_left_empty_where_the_story_tests_for_that(imported, story_format, source, moves, state):
    story = imported(story_format, f"{source}\n:: A\n:: B")
    assert (story.play(*moves).state, story.lost) == (state, [])


@pytest.mark.parametrize(
    "recipe",
    [
        'predisplay.back = function () {\nif (! tags().includes("menu"))\n{State.variables.from = passage();}};',
        '$(document).on(":passagestart",function(e){e.passage.tags.includes("menu")'
        "||(State.variables.from=e.passage.title)})",
    ],
)
def test_each_form_of_the_recipe_for_a_way_back_is_read(sugarcube, recipe):
    story = sugarcube(f"[[A]]\n:: A\n[[Map]]\n:: Map [menu]\n[[Back|$from]]\n:: Code [script]\n{recipe}")
    assert story.play("A", "Map", "Back").state == "A"


@pytest.mark.parametrize(
    ("story_format", "link", "is_mended"),
    [
        (H, "[[Go -> Loft]]", True),
        (H, '(link-goto: "Go", "Yard [1]")', True),
        (H, "[[Go->*Deep* well]]", True),
        (S, "[[Go -> on->Loft]]", True),
        (H, "[[Go -> on->Loft]]", False),
        (H, "[[*Deep* well]]", False),
        (H, "[[(font:'x')[Run]]\n:: (font:'x')\\[Run", False),
        (S, "[[Go -> Loft]]", False),
        (S, "[[Go|Loft][$a to $b || 1]]", False),
    ],
)
def test_a_link_that_only_the_import_can_follow_is_reported(imported, story_format, link, is_mended):
    story = imported(story_format, f"{link}\n:: Loft\n:: Yard \\[1\\]\n:: *Deep* well")
    assert (story.play("1").state != "Start", story.lost) == (True, [])
    assert ("Twine cannot follow" in "".join(lists(story.result))) == is_mended


def test_the_report_says_how_typed_answers_are_taken(sugarcube):
    boxes = '<<textbox "$a" "">><<textbox "$b" "">><<numberbox "$n" 1>>[[End]]'
    report = lists(sugarcube(f'{boxes}{END}$b <<if $a is "Oak" and $n gt 2>>Yes.<</if>>').result)
    assert [line for line in report if "typed" in line] == [
        "What is typed for `a` is matched without regard to capitals and spaces, unlike in Twine.",
        "What is typed for `n` must be a whole number from -9,999 to 9,999, unlike in Twine.",
    ]


def test_a_conditional_phrase_stays_in_its_sentence(harlowe):
    story = harlowe(
        "(set: $n to 2)It is (if: $n is 1)[//one// {a}](else-if: $n is 2)[//two//](else:)[many],"
        " (either: 'a|b', 'a|b')."
    )
    assert "It is {if n == 1}*one* a{else if n == 2}*two*{else}many{end}," in story.yaml
    assert story.text() == "It is two, a|b."


def test_a_chain_of_reveals_needs_no_flags(harlowe):
    story = harlowe(f"(link: 'A')[a (link: 'B')[b [[End]]]]\n[[Start]]{END}")
    assert ("vars" in story.yaml, story.menu("A"), story.menu("A", "B")) == (False, ["B", "Start"], ["End", "Start"])


def test_a_passage_that_the_menu_always_offers_is_a_page(sugarcube):
    source = f"<<set $gold to 3>>[[End]]{END}:: StoryMenu\n[[Your purse|Purse]]\n:: Purse\nGold: $gold\n<<return>>"
    story = sugarcube(source)
    assert (story.menu(), story.lost, story.findings()) == (["End"], [], [])
    assert "Gold: 3" in story.text("Your purse")
    assert sugarcube(source.replace("to 3", "to random(3)")).lost == [("UNLIKE", "<<return>>")]
    assert sugarcube(source.replace("Gold:", "<<set $gold to 0>>")).menu() == ["End", "Your purse"]


def test_replacing_a_part_takes_away_the_links_that_were_put_into_a_part_of_it(sugarcube):
    story = sugarcube("""
        <<link "Open">><<replace "#gate">>[[Pond]]<</replace>><</link>>
        <span id="yard">A gate. <span id="gate">Shut.</span></span>
        <<link "Leave">><<replace "#yard">>Gone.<</replace>><</link>>
        :: Pond
        Ducks.""")
    assert ("Pond" in story.menu("Open"), "Pond" in story.menu("Open", "Leave")) == (True, False)


@pytest.mark.parametrize(("inside", "lost"), [("[[End]]", [("UNLIKE", '<span class="off">')]), ("Mist.", [])])
def test_a_class_that_takes_no_clicks_is_listed_only_around_links(sugarcube, inside, lost):
    story = sugarcube(f"""
        <span class="off">{inside}</span>
        :: Looks [stylesheet]
        .off {{pointer-events: none}}""")
    assert [each for each in story.lost if each[0] != "STYLE"] == lost


@pytest.mark.parametrize("test", ["(random: 1, 2) is 1 or 2", "(random: 1, 6) > 2 and < 5"])
def test_one_roll_is_not_made_twice_for_two_comparisons(harlowe, test):
    assert harlowe(f"(if: {test})[Luck.]").lost == [("CONDITION", f"(if: {test})")]


def test_a_countdown_that_always_jumps_is_no_ending(harlowe):
    story = harlowe("""
        [[Cellar]]
        :: Cellar
        (set: $left to 3)(live: 1s)[(set: $left to it - 1)(if: $left < 1)[(stop:)(goto: "Flood")]]
        :: Flood
        Water.""")
    ends = [page.passage.name for page in story.result.writer.endings + story.result.writer.part_endings]
    assert ("Flood" in ends, "Cellar" in ends) == (True, False)
