import pytest


@pytest.mark.parametrize(
    ("source", "label", "target"),
    [
        ("[[End]]", "End", "End"),
        ("[[Go->End]]", "Go", "End"),
        ("[[End<-Go]]", "Go", "End"),
        ("[[Go|End]]", "Go", "End"),
        ("[[a->b->End]]", "a->b", "End"),
        ("[[ Go -> End ]]", "Go", "End"),
        ("[[Go->Yard [1]]]", "Go", "Yard [1]"),
        ('(link-goto: "Go", "End")', "Go", "End"),
        ('(Link_GoTo: "End")', "End", "End"),
        ('(link: "Go")[(goto: "End")]', "Go", "End"),
        ('(link-reveal-goto: "Go", "End")[(set: $a to 1)]', "Go", "End"),
        ('A door. (click-goto: "door", "End")', "door", "End"),
        ("(if: true)[[Go->End]]", "Go", "End"),
        ("(t8n-arrive: 'dissolve')[[//Go//->End]]", "Go", "End"),
        ('(set: $to to "End")[[Go->$to]]', "Go", "End"),
        ('(set: $n to 1)(link-goto: "Go", "Yard [" + (str: $n) + "]")', "Go", "Yard [1]"),
        ('(print: "[[Go->End]]")', "Go", "End"),
    ],
)
def test_links(harlowe, source, label, target):
    story = harlowe(f"{source}\n:: End\n:: Yard \\[1\\]")
    assert (story.menu(), story.play(label).state, story.lost) == ([label], target, [])


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("(set: $a to 2)(set: $b to $a * 3)(put: it + 1 into $b)$a $b", "2 7"),
        ("(set: $a to 1)$a(set: $a += 1)\n$a", "1\n\n2"),
        ("$unset coins", "0 coins"),
        ('(set: $a to "x")(set: $b to $a + "y")(print: $b + "!")', "xy!"),
        ("(set: $a to 2)(if: $a is 1)[one](else-if: $a is 2)[two](else:)[many]", "two"),
        ("(set: $a to 2)(unless: $a is 2)[no]\n(else:)[yes]", "yes"),
        ("(set: $a to true)(if: $a)[(set: $a to false)One.] Two. (else:)[Three.]", "One.\n\nTwo."),
        ("(set: $a to 2)(if: $a is 1 or 2)[a](if: $a > 1 and < 2)[b](if: $a > 0 and it is not 3)[c]", "ac"),
        ("(set: $lit to true)A $lit[bright](else:)[dark] room.", "A bright room."),
        ("(set: $red to (color: red) + (font: 'x'))$red[Stop] (text-style: 'bold')[now]", "Stop now"),
        ("(set: $a to 7)(print: (floor: $a / 2)) (round: $a / 2) (ceil: $a / 3) (if: $a / 2 > 3)[more]", "3 4 3 more"),
        ("(set: $a to 2.5)(set: $a to it - 0.75)$a", "1.75"),
        ('(set: $me to (dm: "hp", 3))(set: $me\'s hp to it + 1)(print: hp of $me)', "4"),
        ('(set: $days to (a: "Mon", "Tue"), $n to 2)(print: $days\'s ($n))', "Tue"),
        ('(for: each _x, "a", "b")[_x.]', "a.b."),
        ("{a\n   b}\nc\\\nd", "a b\ncd"),
        ("`(set: [[x]]) {*a*}` &lt;3", "(set: [[x]]) {*a*} <3"),
        (
            "Mind (note: the step) at http://a.invalid/x_y for $5.",
            "Mind (note: the step) at http://a.invalid/x_y for $5.",
        ),
        ("# Title\n* a\n* b\n---\n<p>c<br>d</p>", "Title\n\n- a\n- b\n\nc\nd"),
        ("(if: visits is 1)[First.] (print: (passage:)'s name)", "First. Start"),
        ('(if: (history:) contains "Start")[Back.](else:)[New.]', "New."),
    ],
)
def test_text(harlowe, source, text):
    story = harlowe(source)
    assert (story.text(), story.lost) == (text, [])


def test_emphasis(harlowe):
    assert "text: A **b** *c* **d** *e* **f g**" in harlowe("A ''b'' //c// **d** <i>e </i><b>f //g//</b>").yaml


def test_a_reveal_is_offered_once_at_each_visit(harlowe):
    story = harlowe('(link: "Look")[A [[hole->Start]].]\n[[End]]\n:: End')
    assert story.menu() == ["Look", "End"]
    assert (story.text("Look"), story.menu("Look")) == ("A hole.", ["hole", "End"])
    assert story.menu("Look", "hole") == ["Look", "End"]


def test_a_click_is_offered_only_where_its_words_are_shown(harlowe):
    story = harlowe("(if: visits > 1)[A [coin]<c|.](click: ?c)[Yours.]\n[[Start]]")
    assert story.menu() == ["Start"]
    assert story.text("Start", "coin") == "Yours."


def test_showing_and_replacing_hooks(harlowe):
    story = harlowe('|way>[[[End]]] |tip)[Psst.] (link: "Ask")[(show: ?tip)(replace: ?way)[[[Flee->End]]]]\n:: End')
    assert (story.text(), story.menu()) == ("", ["End", "Ask"])
    assert (story.text("Ask"), story.menu("Ask")) == ("Psst.", ["Flee"])


def test_a_prompt_holds_up_the_rest_of_the_passage(harlowe):
    story = harlowe('(set: $name to (prompt: "Name?", "Al"))Hello, $name. [[End]]\n:: End')
    assert story.menu() == ["Name?"]
    assert (story.text("Name?", "Bo"), story.menu("Name?", "Bo")) == ("Hello, Bo.", ["End"])


def test_a_password_is_typed_and_not_listed(harlowe):
    story = harlowe(
        '(set: $w to (prompt: "Word?", ""))(if: $w is "moon")[(goto: "In")](else:)[(goto: "Out")]\n:: In\n:: Out'
    )
    assert story.menu() == ["Word?"]
    assert (story.play("Word?", "moon").state, story.play("Word?", "sun").state) == ("In", "Out")


@pytest.mark.parametrize(
    ("source", "share"),
    [
        ('(goto: (either: "A", "B", "B"))', 1 / 3),
        ('(if: (random: 1, 10) > 7)[(goto: "A")](else:)[(goto: "B")]', 0.3),
        ("(if: (random: 0, 3) is 0)[[[A]]](else:)[[[B]]]", 0.25),
        ('(set: $n to (random: 1, 2) + (random: 1, 2))(if: $n is 2)[(goto: "A")](goto: "B")', 0.25),
        ('(set: $to to (either: "A", "B"))[[Go->$to]]', 0.5),
        ('(either: "[[A]]", "[[B]]")', 0.5),
    ],
)
def test_luck(harlowe, source, share):
    assert harlowe(f"{source}\n:: A\n:: B").odds() == pytest.approx({"A": share, "B": 1 - share})


def test_luck_in_text(harlowe):
    story = harlowe('It is (either: "hot", "cold"), at (random: 1, 2) sharp.')
    expected = {f"It is {word}, at {hour} sharp." for word in ("hot", "cold") for hour in (1, 2)}
    assert {story.text(seed=seed) for seed in range(40)} == expected


def test_a_timer_leaves_at_once_unless_links_compete_with_it(harlowe):
    assert harlowe('(live: 2s)[(stop:)(goto: "A")]\n:: A').play().state == "A"
    assert harlowe('[[B]] (after: 2s)[(goto: "A")]\n:: A\n:: B').menu() == ["B", "Wait"]


def test_an_array_of_things_becomes_flags(harlowe):
    story = harlowe("""
        (if: $bag contains "key")[[[Open]]]
        (if: $bag's length is 0)[Empty.](else:)[(print: $bag.join(", "))]
        (link: "Take")[(set: $bag to it + (a: "key", "map"))(goto: "Start")]
        (link: "Drop")[(set: $bag to it - (a: "key"))(goto: "Start")]
        :: Open
        :: Setup [startup]
        (set: $bag to (a:))""")
    assert [story.text(), story.text("Take"), story.text("Take", "Drop")] == ["Empty.", "key, map", "map"]
    assert story.menu("Take") == ["Open", "Take", "Drop"]


def test_start_up_runs_once(harlowe):
    story = harlowe("$a $b [[Start]]\n:: S [startup]\n(set: $a to 5)(set: $b to $b + $a)")
    assert story.text("Start") == "5 5 Start"
    assert "  a: 5\n" in story.yaml


def test_a_link_back_leads_to_where_the_reader_was(harlowe):
    story = harlowe("[[Map]] [[Hall]]\n:: Hall\n[[Map]]\n:: Map\n(link-goto: 'Back', (history:)'s last)")
    assert (story.play("Map", "Back").state, story.play("Hall", "Map", "Back").state) == ("Start", "Hall")


def test_headers_run_in_every_passage_and_the_reader_may_end_beside_their_links(harlowe):
    story = harlowe("[[End]]\n:: End\nStep $n.\n:: Help\n(undo:)\n:: Top [header]\n(set: $n to it + 1)[[Help]]")
    assert story.menu() == ["Help", "End"]
    assert (story.text("End"), story.menu("End")) == ("Step 2.", ["Help", "The end"])
    assert story.play("End", "The end").ending == "neutral"


def test_a_second_click_on_the_same_words_is_listed(harlowe):
    story = harlowe('A door. (click: "door")[Locked.](click: "door")[It gives.]')
    assert {reason for reason, _ in story.lost} == {"UNLIKE"}
