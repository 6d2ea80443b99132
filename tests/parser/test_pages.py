"""Pages, a renamed health, and the limit on what is carried."""

import pytest

from tests.helpers import game, play

CAMP = """
style: adventure
carry: 2
health: {name: Stamina, start: 9}
vars: {turns: 0}
every_turn: {add: {turns: 1}}
items: {axe: , rope: , pan: , journal: {read: Mud.}}
pages:
  stats: {title: Now and then, text: "Turns: {turns}."}
  journal: {text: Dear diary.}
  inventory: {text: Odds and ends.}
  north: {text: A cold page.}
  rest: {text: A quiet page.}
  hum: {text: A tuneful page.}
states:
  camp:
    items: [axe, rope, pan, journal]
    exits: {north: peak}
    options: [{text: Rest, result: You rest.}, {command: hum, result: You hum.}, {command: anything else, result: Eh?}]
  peak: {text: The top., ending: win}
"""


@pytest.mark.parametrize("line", ["stats", "/Stats", "now and then", "read the stats", "stats.", "journal. stats"])
def test_a_page_is_no_move(line):
    camp = game(CAMP)
    before = camp.save()
    assert (play(camp, line).text[-1], camp.save(), camp.undo().ok) == ("Turns: 0.", before, False)
    assert play(camp, "n", line).text[-1] == "Turns: 0."


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("rest", "You rest."),
        ("hum", "You hum."),
        ("north", "The top."),
        ("read journal", "Mud."),
        ("journal", "Dear diary."),
        ("inventory", "Odds and ends."),
        ("/rest", "A quiet page."),
        ("stamina", "Stamina: 9"),
    ],
)
def test_a_page_gives_way_to_the_story(line, text):
    assert play(game(CAMP), line).text == [text]


@pytest.mark.parametrize(
    "line", ["take axe and stats", "take axe, stats", "take axe and /stats", "stats and take axe and read stats"]
)
def test_a_page_joins_other_commands(line):
    turn = play(game(CAMP), line)
    assert (turn.inventory, turn.text[-1]) == (["axe"], "Turns: 1.")


def test_a_thing_in_a_list_is_not_taken_for_its_page():
    assert play(game(CAMP), "take axe and journal").inventory == ["axe", "journal"]


def test_help_lists_the_pages_and_the_limit():
    help = " ".join(play(game(CAMP), "help").text)
    assert "stats (Now and then), journal, inventory" in help
    assert "carry 2 things" in help


def test_the_limit_is_named_when_it_refuses():
    camp = game(CAMP.replace(", {command: anything else, result: Eh?}", ""))
    turn = play(camp, "take all")
    assert (turn.inventory, turn.text[2:]) == (
        ["axe", "rope"],
        ["You can't carry more than 2 things. Drop something first."],
    )
    assert not camp.send("take pan").ok
    assert play(camp, "drop axe", "take pan").inventory == ["rope", "pan"]
