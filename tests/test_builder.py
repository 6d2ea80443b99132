from fractions import Fraction

import pytest

import storyrunner
from storyrunner import Builder, Game, Intent
from tests.helpers import play


def shore():
    return Builder("Shore", style="adventure").room("beach", "Sand.").room("sea", "Salt.")


@pytest.mark.parametrize(
    ("word", "keys", "back"),
    [("south", {}, "north"), ("NE", {}, "sw"), ("swim", {}, "swim"), ("dive", {"back": "surface"}, "surface")],
)
def test_a_path_goes_both_ways(word, keys, back):
    playing = Game(shore().path("beach", word, "sea", **keys).build())
    assert [play(playing, line).state for line in (word, back)] == ["sea", "beach"]


def test_a_path_may_go_one_way_or_to_a_later_room():
    built = shore().path("beach", "s", "sea", one_way=True).path("sea", "down", "reef").room("reef").build()
    playing = Game(built)
    assert play(playing, "s", "d", "u").state == "sea"
    assert not playing.send("n").ok


def test_things_go_where_they_are_put():
    builder = shore().item("weed").item("pail", at="beach").item("crab", at="pail").item("hat", at="player")
    playing = Game(builder.item("lost", at=None).character("gull", at="beach").build())
    assert playing.turn.text[-1] == "You see a pail and a gull. In the pail you see a crab."
    assert playing.turn.inventory == ["hat"]


@pytest.mark.parametrize("text", ["No", "null", "12:30", "a: b # c", "'Tis", "Ünï 🙂", "word " * 50 + "end"])
def test_the_yaml_reads_back(text):
    event = {"if_": "true", "chance": Fraction(3, 3), "text": text}
    builder = Builder().state("start", text, events=(event, event), ending="win")
    assert Game(storyrunner.loads(builder.to_yaml())).turn.text == [text] * 3


def test_mistakes_get_the_same_findings_as_in_a_file():
    builder = shore().path("beach", "south", "see").item("shell", fixd=True)
    with pytest.raises(storyrunner.StoryError) as raised:
        builder.build()
    assert {finding.rule for finding in raised.value.findings} == {"unknown-name", "unknown-key"}
    assert "fixd" in builder.to_yaml().splitlines()[raised.value.findings[0].line - 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: shore().room("sea"), "already defined"),
        (lambda: shore().item("shell", at="baech"), "Did you mean `beach`"),
        (lambda: shore().path("cliff", "down", "beach"), "no room `cliff`"),
        (lambda: shore().path("beach", "s", "sea").path("sea", "north", "sea").build(), "two exits called `north`"),
        (lambda: Builder().item("shell"), "no room yet"),
    ],
)
def test_misuse(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_only_data_is_taken():
    with pytest.raises(TypeError, match="not object"):
        Builder(intro=object())


def test_a_parser_of_ones_own():
    intents = {"Nimm": Intent("get", "the Shell"), "Süden": Intent("s"), "Nochmal": Intent("again")}
    built = shore().item("shell", at="beach").path("beach", "south", "sea").build()
    playing = Game(built, parser=intents.get)
    assert not playing.send("take shell").ok
    turn = play(playing, "Nimm then Süden")
    assert (turn.state, turn.inventory) == ("sea", ["shell"])
    assert "can't go south" in playing.send("Nochmal").text[0]
    assert play(playing, "undo").state == "beach"


def test_it_takes_nested_options_formulas_and_pages():
    inner = [{"text": "Smile", "fair": {"charm": 50}, "visible": "not liked"}]
    built = (
        Builder(
            id="fair-day",
            vars={"charm": {"start": 0, "min": 0, "max": 10}},
            formulas={"liked": "charm > 4"},
            pages={"stats": {"title": "You", "text": "{plural charm: point | points}"}},
            allow={"undo": False},
        )
        .state("stall", options=[{"text": "Talk", "options": inner, "to": "home"}])
        .state("home", "{if liked}Liked.{end}", ending="win", rank=2)
        .build()
    )
    game = Game(built)
    game.send("Talk")
    assert game.send("Smile").text[0] == "Liked."
