"""What players type in a world."""

import pytest

import storyrunner
from storyrunner.parser import verbs
from storyrunner.parser.outcomes import Reply
from storyrunner.rendering.paragraphs import say
from tests.helpers import CASES, game, play, story

HOUSE = """
    style: adventure
    verbs: {take: [pinch], attack: [smite, lay into]}
    vars: {score: 3}
    status: "Score: {score}"
    inventory: [ring]
    items:
      brass: {name: brass key, description: Cold and heavy.}
      iron: {name: iron key}
      lamp: {name: oil lamp, aliases: [lantern], light: true}
      ship: {name: ship in a bottle}
      ring: {keep: true, read: For Ada.}
      box: {fixed: It is nailed down., closed: true, key: brass, holds: [pearl]}
      bag: {holds: []}
      pearl: {name: black pearl}
      sword:
      ladle:
    characters:
      cook: {name: Mrs. Gray, article: none, aliases: [cook], talk: Not now., holds: [ladle]}
      goblin:
        options: [{command: attack goblin with sword, if: has(sword), remove: goblin, result: It flees.}]
    states:
      hall:
        text: A window looks on the yard.
        items: [brass, iron, lamp, ship, box, bag]
        characters: [cook]
        exits:
          north: kitchen
          down: cellar
          swim: kitchen
          southeast: kitchen
          in: kitchen
          west: {to: lawn, if: has(pearl), locked: The door is stuck.}
      kitchen: {title: Old Kitchen, items: [sword], characters: [goblin], exits: {south: hall}}
      cellar: {dark: true, exits: {up: hall}}
      lawn: {ending: win}
"""
STORY = story(HOUSE)


@pytest.fixture
def house():
    return storyrunner.Game(STORY, seed=0)


def said(turn):
    return " ".join(turn.text)


def refused(playing, line):
    before = playing.save()
    turn = playing.send(line)
    assert not turn.ok and playing.save() == before, (line, turn.text)
    return said(turn)


@pytest.mark.parametrize(
    "line",
    [
        *("take lamp", "GET THE LAMP", "grab a lantern", "pick lamp", "pick up the oil lamp", "pick the lamp up"),
        *("pinch oil", "  take   lamp!", "please take the lamp.", "pick the lamp up from the floor", "lift lamp"),
    ],
)
def test_ways_to_take(house, line):
    assert play(house, line).inventory == ["lamp", "ring"]


@pytest.mark.parametrize(
    "line",
    [
        *("n", "North", "go north", "go n", "walk to the north", "run north", "se", "south-east", "go south east"),
        *("in", "go in", "enter", "swim", "go swim", "go to the kitchen", "go to old kitchen", "kitchen"),
        *("inside", "indoors", "go inside"),
    ],
)
def test_ways_to_move(house, line):
    assert play(house, line).state == "kitchen"


def test_going_back(house):
    assert play(house, "n", "go back").state == "hall"
    assert play(house, "back").state == "kitchen"


def test_only_a_room_next_door_can_be_named(house):
    play(house, "n")
    assert "can't get there" in refused(house, "go to the cellar")
    assert "already" in refused(house, "go to the kitchen")


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("l", "A window looks on the yard."),
        ("look around", "A window looks on the yard."),
        ("x brass", "Cold and heavy."),
        ("look at the brass key", "Cold and heavy."),
        ("x box", "The box is closed."),
        ("look in bag", "The bag is empty."),
        ("examine Mrs. Gray", "Mrs. Gray has a ladle."),
        ("x her", "Mrs. Gray has a ladle."),
        ("read ring", "For Ada."),
        ("i", "You are carrying a ring."),
        ("score", "Score: 3"),
        ("status", "Score: 3"),
    ],
)
def test_looking_is_not_a_move(house, line, shown):
    before = house.save()
    assert shown in said(play(house, line))
    assert house.save() == before


def test_containers(house):
    assert refused(house, "open box") == "The box is locked."
    play(house, "take iron key and brass key")
    assert refused(house, "unlock box with iron key") == "The iron key does not fit the box."
    assert "a black pearl" in said(play(house, "unlock the box with the key"))
    assert refused(house, "take pearl from bag") == "The black pearl is not in the bag."
    assert "pearl" in play(house, "take pearl out of box").inventory
    assert "pearl" not in play(house, "put it on the bag", "shut bag").inventory
    assert refused(house, "take pearl") == "You can't see any pearl here."
    assert "not fit" in refused(house, "put bag in box")


def test_a_name_may_hold_a_preposition(house):
    play(house, "take ship in a bottle", "put ship in a bottle in the bag")
    assert said(play(house, "x bag")) == "In the bag you see a ship in a bottle."


def test_a_tie_is_asked_about(house):
    assert refused(house, "take key") == "Which do you mean, the brass key or the iron key?"
    assert play(house, "iron").inventory == ["iron", "ring"]
    assert play(house, "take key").inventory == ["brass", "iron", "ring"]


@pytest.mark.parametrize("answer", ["the iron one", "iron key", "second", "Iron."])
def test_ways_to_answer(house, answer):
    refused(house, "take key")
    assert "iron" in play(house, answer).inventory


def test_a_new_command_is_obeyed_instead_of_an_answer(house):
    refused(house, "take key")
    assert play(house, "take lamp").inventory == ["lamp", "ring"]
    refused(house, "iron")


def test_a_missing_noun_is_asked_for(house):
    assert refused(house, "take") == "What do you want to take?"
    play(house, "the lamp", "n", "take sword")
    assert refused(house, "attack goblin") == "What do you want to attack the goblin with?"
    assert said(play(house, "with the sword")) == "It flees."


def test_things_with_one_name_need_no_question():
    coins = "items: {a: {name: coin}, b: {name: coin}, c: {name: coin}}\nstates: {hall: {items: [a, b, c]}}"
    assert play(game(coins), "take third coin", "take coin").inventory == ["a", "c"]


@pytest.mark.parametrize(
    "line", ["smite the goblin using my sword", "lay into goblin with sword", "hit him with it", "use sword on goblin"]
)
def test_an_option_with_two_objects(house, line):
    play(house, "n")
    refused(house, "attack goblin with sword")
    assert said(play(house, "take sword", line)) == "It flees."


def test_all(house):
    assert play(house, "take all but the ship").inventory == ["brass", "iron", "lamp", "ring", "bag"]
    assert play(house, "put all in bag").inventory == ["ring", "bag"]
    assert play(house, "take all from bag", "drop all").inventory == ["ring"]
    assert refused(house, "drop all") == "You have nothing to spare."
    assert house.undo().inventory == ["brass", "iron", "lamp", "ring", "bag"]


@pytest.mark.parametrize("line", ["take all keys", "take both of the keys", "get all the keys but the lamp"])
def test_all_of_a_kind(house, line):
    assert play(house, line).inventory == ["brass", "iron", "ring"]


def test_a_stray_letter_is_refused_where_there_are_only_options():
    assert "not one of the options" in refused(game("states: {a: {options: [a]}}"), "x")


@pytest.mark.parametrize("joint", [" then ", ". ", ".", ", then ", " and then ", " and ", ", ", "; "])
def test_joined_commands(house, joint):
    turn = play(house, joint.join(["take lamp", "n", "take sword"]))
    assert (turn.state, turn.inventory) == ("kitchen", ["lamp", "ring", "sword"])


def test_joined_commands_stop_at_a_refusal(house):
    turn = house.send("take lamp. w. n")
    assert (turn.ok, turn.state, turn.text) == (False, "hall", ["You take the oil lamp.", "The door is stuck."])


def test_two_directions_are_not_run_together(house):
    assert play(house, "n", "south. in").state == "kitchen"


def test_again(house):
    assert "nothing to repeat" in refused(house, "g")
    assert said(play(house, "talk to Mrs. Gray then g", "again")) == "Not now."
    refused(house, "tlak")
    assert said(play(house, "g")) == "Not now."


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("take xyzzy", 'This story does not know the word "xyzzy".'),
        ("take lmap", 'This story does not know the word "lmap". Did you mean "lamp"?'),
        ("tkae lamp", 'This story does not know the verb "tkae". Did you mean "take"?'),
        ("take sword", "You can't see any sword here."),
        ("take pearl", "You can't see any pearl here."),
        ("take peral", 'This story does not know the word "peral".'),
        ("take ladle", "Mrs. Gray has that, out of your reach."),
        ("take box", "It is nailed down."),
        ("take ring", "You already have the ring."),
        ("drop ring", "You had better keep the ring."),
        ("drop lamp", "You are not carrying the oil lamp."),
        ("x window", "You notice nothing more."),
        ("drop it", 'It is not clear what "it" means. Use a name.'),
        ("x", "What do you want to examine?"),
        ("take all swords", "You can't see any sword here."),
        ("upstairs", "You can't go up from here. Exits: north, down, swim, southeast, in and west."),
        ("eat lamp", "Nothing would come of that just now."),
        ("east", "You can't go east from here. Exits: north, down, swim, southeast, in and west."),
    ],
)
def test_refusals(house, line, reason):
    assert refused(house, line) == reason


def test_the_dark_hides_what_is_not_carried():
    cellar = storyrunner.Game(storyrunner.load(CASES / "stories" / "cellar.yaml"), seed=0)
    assert "box" not in said(play(cellar, "take lamp", "d"))
    assert refused(cellar, "open box") == refused(cellar, "take key") == "It is too dark to see that."
    assert "a box" in said(play(cellar, "light it"))


def test_nothing_is_put_away_in_the_dark(house):
    play(house, "take lamp and bag", "put lamp in bag", "d")
    assert refused(house, "close bag") == "That would leave you in the dark."
    play(house, "u", "close bag", "d")
    assert "dark" in refused(house, "drop bag")
    assert "It is too dark to see." not in play(house, "open bag").text


def test_a_new_verb_is_one_function_and_one_line(house, monkeypatch):
    def weigh(action):
        return Reply([say(f"Heavy {action.thing.name}.")])

    monkeypatch.setitem(verbs.VERBS, "weigh", verbs._about_a_thing(weigh))
    assert said(play(house, "x lamp", "weigh it")) == "Heavy oil lamp."
    assert refused(house, "weigh sword") == "You can't see any sword here."
    assert refused(house, "weigh") == "What do you want to weigh?"


def test_after_an_ending(house):
    assert play(house, "take brass. open box. take pearl. w").ending == "win"
    assert "undo" in refused(house, "e")
    assert play(house, "undo").state == "hall"
