import pytest


@pytest.mark.parametrize(
    "source",
    [
        "[[Go|End][$a to 2]]",
        "[[Go->End][$a = 1; $a++]]",
        '<<link "Go" "End">><<set $a to 2>>unseen<</link>>',
        "<<set $a to 0>><<button [[Go|End]]>><<set $a += 2>><</button>>",
        '<<link "Go">><<goto "End">><<set $a to 2>><</link>>',
        '<a data-passage="End" data-setter="$a to 2">Go</a>',
        '<<set $to to "End">>[[Go|$to][$a to 2]]',
        '<<set $a to 2>><<link "Go" `"E" + "nd"`>><</link>>',
        '<<set $to to "End", $a to 2>><<print "[[Go|" + $to + "]]">>',
    ],
)
def test_links_and_their_setters(sugarcube, source):
    story = sugarcube(f"{source}\n:: End\nIt is $a.")
    assert (story.menu(), story.text("Go"), story.lost) == (["Go"], "It is 2.", [])


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<<set $a to 2, $b = $a * 3>><<set $b -= 1; $a++>>$a <<print $b>> <<= $a + $b>>", "3 5 8"),
        ("<<set $a to 2>><<if $a lt 2>>a<<elseif $a gte 2 and $a isnot 3>>b<<else>>c<</if>>", "b"),
        ("<<set $a to 3>><<if $a > 2 && !$b>>yes<<else if $a>>no<<endif>>", "yes"),
        ('<<set $a to "x">><<switch $a>><<case "w" "x">>hit<<default>>miss<</switch>>', "hit"),
        ('<<set $a to 0>><<set $a to "sword">><<if $a>>A $a.<</if>>', "A sword."),
        ('<<set $a to 1>><<= $a is 1 ? "one" : "many">> <<= `${$a} left`>>', "one 1 left"),
        ("<<set $me to {hp: 3, name: 'Al'}>><<set $me.hp -= 1>>$me.name has $me.hp.", "Al has 2."),
        ("<<set $a to 9>><<= Math.clamp($a, 0, 5)>> <<= Math.min($a, 7, 8)>> <<= Math.abs(-$a)>>", "5 7 9"),
        ("<<if ndef $a>><<set $a to 4>><</if>><<set $a to $a ?? 9>><<set $b to $b || 6>>$a $b", "4 6"),
        ("<<set $a to 5000000>><<set $a *= 3>>$a", "15000000"),
        ("<<set $health to 1, $d6 to 2, $or to 3>>$health $d6 $or", "1 2 3"),
        ("<<for _i to 1; _i <= 3; _i++>>_i <</for>><<for _x range ['a', 'b']>>_x<</for>>", "1 2 3 ab"),
        ("<<silently>>no <<set $a to 1>><</silently>><<nobr>>a\nb<</nobr>> /* no */$a", "a b 1"),
        ('$$a $typo """[[x]] $a""" @@color:red;red@@ {b}', "$a $typo [[x]] $a red {b}"),
        ("!Title\n*a\n<ul><li>b</li><li>c</li></ul>", "Title\n\n- a\n\n- b\n- c"),
        (
            "[[Site|https://a.invalid]] <a href='https://b.invalid'>B</a>",
            "Site (https://a.invalid) B (https://b.invalid)",
        ),
        ("<<= visited()>> <<= turns()>> <<= passage()>><<if hasVisited('Nowhere')>>!<</if>>", "1 1 Start"),
        ("<<set $a to '<b>bold</b>'>>$a", "bold"),
    ],
)
def test_text(sugarcube, source, text):
    story = sugarcube(source)
    assert (story.text(), story.lost) == (text, [])


def test_a_temporary_variable_starts_afresh_at_each_visit(sugarcube):
    story = sugarcube("<<if visited() is 1>><<set _new to true>><</if>><<if _new>>New.<<else>>Old.<</if>>\n[[Start]]")
    assert (story.text(), story.text("Start")) == ("New.", "Old.")


def test_a_goto_waits_for_the_rest_of_the_passage(sugarcube):
    story = sugarcube(
        "<<set $a to 5>><<if $a > 1>><<goto A>><</if>><<if $a > 4>><<goto B>><</if>><<set $a++>>\n:: A\n:: B\n$a"
    )
    assert (story.play().state, story.text()) == ("B", "6")


def test_of_many_gotos_the_last_wins(sugarcube):
    tests = "".join(f"<<if $a > {n}>>Past {n}.<<set $b++>><<goto {'AB'[n % 2]}>><</if>>" for n in range(12))
    story = sugarcube(f"<<set $a to 4>>{tests}Stay.\n:: A\n:: B\n$b")
    assert (story.play().state, story.text()) == ("B", "Past 0.\n\n4")


def test_widgets_are_written_out(sugarcube):
    story = sugarcube("""
        <<set $spent to 0>><<offer `[{to: "A", cost: 1}, {to: "B", cost: 2}]`>><<say "Al">>Hi<</say>>
        :: A
        :: B
        Spent $spent.
        :: Widgets [widget nobr]
        <<widget "offer">><<for _way range _args[0]>><<capture _way>>
        <<link _way.to _way.to>><<set $spent += _way.cost>><</link>><br>
        <</capture>><</for>><</widget>>
        <<widget "say" container>>_args[0]: _contents<</widget>>""")
    assert (story.text(), story.menu(), story.text("B"), story.lost) == ("Al: Hi", ["A", "B"], "Spent 2.", [])


def test_an_include_may_be_named_by_a_variable(sugarcube):
    story = sugarcube('<<set $w to either("Sun", "Rain")>><<include $w>>\n:: Sun\nHot.\n:: Rain\nWet.')
    assert {story.text(seed=seed) for seed in range(20)} == {"Hot.", "Wet."}
    assert len(story.result.writer.states) == 1


@pytest.mark.parametrize(
    ("test", "share"),
    [("random(3) is 0", 0.25), ("Math.random() < 0.3", 0.3), ("Math.floor(Math.random() * 6) + 1 > 4", 1 / 3)],
)
def test_luck(sugarcube, test, share):
    story = sugarcube(f"<<if {test}>><<goto A>><<else>><<goto B>><</if>>\n:: A\n:: B")
    assert story.odds()["A"] == pytest.approx(share)


def test_a_text_box_above_one_link_is_asked_on_the_way(sugarcube):
    story = sugarcube('<<textbox "$name" "Al">>\n[[On]]\n:: On\nHi, $name.')
    assert (story.menu(), story.text("On", "Bo")) == (["On"], "Hi, Bo.")


def test_form_controls(sugarcube):
    story = sugarcube("""
        <<checkbox "$tea" false true>> Tea
        <<listbox "$size">><<option "Small" 1>><<option "Large" 2>><</listbox>>
        [[Order]]
        :: Order
        $tea $size""")
    assert story.menu("[ ] Tea") == ["[x] Tea", "(x) Small", "( ) Large", "Order"]
    assert (story.text("Order"), story.text("1", "3", "Order")) == ("false 1", "true 2")


def test_replacing_a_part_of_the_page_takes_its_links_away(sugarcube):
    story = sugarcube('<p id="a"><<link "Knock">><<replace "#a">>It opens. [[In]]<</replace>><</link>></p>\n:: In')
    assert (story.menu(), story.text("Knock"), story.menu("Knock")) == (["Knock"], "It opens.", ["In"])


def test_the_caption_becomes_the_status_line(sugarcube):
    story = sugarcube(
        "[[Start]]\n:: StoryInit\n<<set $gold to 3>>\n:: StoryCaption\nGold: $gold\n:: StoryAuthor\nby Me"
    )
    assert story.play().status == "Gold: 3"
    assert "author: Me\n" in story.yaml


def test_restart_and_an_undo_beside_it_are_left_to_play(sugarcube):
    story = sugarcube(
        "[[Note]] [[End]] <<back>>\n:: Note\n<<back>>\n:: End\n<<back>><<link Again>><<run Engine.restart()>><</link>>"
    )
    assert story.play("Note", "Back", "End").ending == "neutral"
    assert story.result.story.left_to_play == {"restart", "undo"}


def test_what_a_script_plainly_states_is_read(sugarcube):
    story = sugarcube("""
        $gold of <<= setup.most>>.<<script>>setTimeout(() => Engine.play("Hall"), 9)<</script>>
        :: Hall
        [[Menu]]
        :: Menu [noreturn]
        <<link "Close" $back>><</link>>
        :: Code [script]
        Config.passages.nobr = true;
        setup.most = 9;
        State.variables.gold = 4;
        $(document).on(":passagestart", (ev) => {
          if (!ev.passage.tags.includes("noreturn")) { State.variables.back = ev.passage.title; }
        });""")
    assert story.text() == "4 of 9."
    assert story.play("Hall", "Menu", "Close").state == "Hall"
    assert {reason for reason, _ in story.lost} == {"SCRIPT"}


def test_a_passage_that_a_script_opens_in_a_dialog_is_shown(sugarcube):
    script = 'Dialog.setup("Hint"); Dialog.wiki(Story.get("Hint").processText()); Dialog.open();'
    story = sugarcube(f'<<link "Help">><<script>>{script}<</script>><</link>> [[End]]\n:: Hint\nLook up.\n:: End\nBye.')
    assert (story.text("Help"), story.lost) == ("Look up.", [])


def test_a_log_that_does_more_than_read_is_listed(sugarcube):
    assert sugarcube("<<run console.log(reset())>>").lost == [("SCRIPT", "<<run console.log(reset())>>")]


ADD_ONS = '\n:: Code [script]\nMacro.add(["dialog", "notify", "say", "message", "fadein"], {});'


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('<<dialog "Note">>Wet paint.<</dialog>>', "Note\nWet paint."),
        ("<<notify 3s>>Saved.<</notify>>", "Saved."),
        ('<<say "Ferryman">>Two coins.<</say>>', "Ferryman\nTwo coins."),
        ("<<fadein 2s>>Dawn.<</fadein>>", "Dawn."),
    ],
)
def test_a_common_add_on_is_converted_if_the_story_has_it(sugarcube, source, text):
    story = sugarcube(source + ADD_ONS)
    assert (story.text(), [reason for reason, _ in story.lost]) == (text, ["SCRIPT"])
    assert [reason for reason, _ in sugarcube(source).lost] == ["MACRO"]


def test_a_message_opens_on_a_click_unless_a_widget_has_its_name(sugarcube):
    source = '<<message "Hint">>Look up.<</message>>' + ADD_ONS
    assert sugarcube(source).text("Hint") == "Look up."
    widget = '\n:: Widgets [widget]\n<<widget "message" container>>Own.<</widget>>'
    assert sugarcube(source + widget).text() == "Own."
