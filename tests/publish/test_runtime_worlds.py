"""Worlds in the page's runtime, by touch and by typing."""

import json
import random

import pytest

import storyrunner
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from storyrunner.walkthrough.reading import read_walkthrough
from tests.helpers import CASES, STORIES, story
from tests.publish.comparison import differences, report
from tests.publish.node import node_fixture, said, text_of  # noqa: F401

WINS = {"manor": "manor-lane", "lighthouse": "lighthouse-appointed"}


def winning(node, name):
    """Opens the story, and gives the terminal's game and the lines of its walkthrough."""
    world = storyrunner.load(STORIES / f"{name}.yaml")
    walk = read_walkthrough(str(STORIES / "walkthroughs" / f"{WINS[name]}.walk.yaml"))
    node.open(world).start(walk.seed)
    return Playthrough(program_of(world), walk.seed), [step.line for step in walk.steps]


@pytest.mark.parametrize("name", WINS)
def test_a_bundled_world_is_won_by_typing_its_walkthrough(node, name):
    play, lines = winning(node, name)
    for line in lines:
        play.send(line)
        turn = node.send(line)
        assert differences(report(play), turn) == {}, line
    assert turn["ending"] == "win"


@pytest.mark.parametrize("name", WINS)
def test_a_bundled_world_is_won_by_touch(node, name):
    play, lines = winning(node, name)
    stepper, turn = Playthrough(play.program, play.seed), node.ask("game", "look")
    for line in lines:
        play.send(line)
        for offer in play.taken:
            stepper.send(stepper.line_for(offer))
            turn = touch_towards(node, turn, json.loads(stepper.save()))
    assert turn["ending"] == "win"


def touch_towards(node, turn, save):
    for how, buttons in (("choose", turn["choices"]), ("touch", turn["touches"])):
        for at in range(len(buttons)):
            if json.loads((after := node.ask(how, at))["save"]) == save:
                return after
            if after["change"]:
                node.ask("game", "undo")
    pytest.fail(f"None of {turn['touches']} leads to {save}")


CELLAR = story("""
    style: adventure
    items:
      lamp: {description: Dented., options: [{command: rub lamp, result: It gleams.}]}
      chest: {fixed: It is bolted down., holds: [coin], closed: true, key: key}
      key: {name: chest key, read: Chest.}
      coin: {}
      red: {name: red ball}
      blue: {name: blue ball}
    characters: {fox: {name: Mr. Fox, article: none, talk: Evening.}}
    states:
      cellar:
        items: [lamp, chest, key, red, blue]
        characters: [fox]
        options:
          - {command: say xyzzy, to: away}
          - {command: give coin to fox, if: has(coin), result: Thanks.}
          - {command: anything else, result: A rat watches.}
        exits: {up: yard, down: {to: away, if: "false"}, west: {to: away, if: "false", locked: Bricked up.}}
      yard: {exits: {down: cellar}}
      away: {ending: win}
    """)


def test_what_can_be_touched_leaves_out_secrets(node):
    touches = node.open(CELLAR).start()["touches"]
    assert [(label, reason) for under, label, reason in touches if under is None] == [
        ("up", None),
        ("west", "Bricked up."),
    ]
    assert [label for under, label, _ in touches if under == "lamp"] == [
        "Examine the lamp",
        "Rub lamp",
        "Take the lamp",
    ]
    assert ["chest", "Open the chest", "The chest is locked."] in touches
    assert "xyzzy" not in str(touches) and "coin" not in str(touches)
    assert node.send("Say XYZZY!")["ending"] == "win"


@pytest.mark.parametrize(
    "lines",
    [
        "take chest|take chest key|read it|unlock chest with key|take coin from chest|give him the coin",
        "pick the lamp up and go up, d. polish it; g",
        "take ball|blue|drop ball|get ball|x fox|talk to Mr. Fox|ask fox about coin",
        "take all but the red ball|i|open chest|put lamp in chest|shut chest|drop all|undo|score",
        "u|e|go to the cellar|w|kick the lamp|sing|go to yard|take lamp|drop lamp|open lamp",
        "take lamp and key|drop the lamp, and key|take red, blue ball and lamp|undo|take lamp and chest and key",
        "menu|1|5|u|1|menu|1",
        "take constructor|__proto__|toString lamp|7",
    ],
)
def test_common_lines_make_the_terminals_moves(node, lines):
    play = Playthrough(program_of(CELLAR), 1)
    node.open(CELLAR).start()
    for line in lines.split("|"):
        play.send(line)
        found = differences(report(play), node.send(line))
        # Where it refuses, the terminal has more to say.
        assert found.keys() <= (set() if play.turn.ok else {"paragraphs"}), (line, found)


@pytest.mark.parametrize("line", ["take all", "drop all", "bell", "use bell", "wait", "take coin and bell"])
def test_a_common_refusal_is_in_the_terminals_words(node, line):
    porch = story("""
        style: adventure
        items: {bell: {fixed: true}, coin: {}}
        states: {porch: {items: [bell], exits: {in: hall}}, hall: {items: [coin], exits: {out: porch}}}
        """)
    play = Playthrough(program_of(porch), 1)
    node.open(porch).start()
    assert said(node.send(line)) == play.send(line).text


FOREIGN = {
    "fr": "je prends l'epee s'il vous plaît|Prenez la LAMPE|allume-la|prends la cle|celle de fer|prends le thé"
    "|va au nord|parle au gardien du phare|demande au gardien à propos du coffre|annuler|sud puis descends|monte"
    "|/inventory",
    "es": "coge la lampara|enciéndela|coge todo|abre el cofre|saca el hueso del cofre y luego n|habla con ella"
    "|dale el hueso",
    "de": "heb die Lampe auf|leg sie ab|Lampe nehmen|zünde die Lampe an|zieh an dem Seil|nimm alles|oeffne die Kiste"
    "|nimm den Knochen aus der roten Kiste|mach die Kiste zu|geh nach Norden|mit dem Koch reden"
    "|gib dem Koch den Knochen",
    "ja": "ランプを取る|鍵を取る|北|／戻す|箱を開ける|１",
}


@pytest.mark.parametrize("language", FOREIGN)
def test_a_world_is_typed_in_its_own_language(node, language):
    world = storyrunner.load(CASES / "languages" / f"{language}.yaml")
    play = Playthrough(program_of(world), 1)
    node.open(world).start()
    for line in FOREIGN[language].split("|"):
        play.send(line)
        assert differences(report(play), node.send(line)) == {}, line
    assert play.moves >= 3


def test_a_storys_own_verb_is_typed_with_its_endings(node):
    text = "language: fr\nitems: {bol: {options: [{command: astiquer le bol, result: Il brille.}]}}\n"
    node.open(storyrunner.loads(text + "states: {a: {items: bol}}")).start()
    assert said(node.send("astiquez le bol")) == ["Il brille."]


@pytest.mark.parametrize(("name", "words"), [("Inés", "pan e Inés."), ("hierro", "pan y hierro.")])
def test_a_spanish_list_is_joined_by_its_sound(node, name, words):
    things = f"items: {{pan: {{article: none}}, {name}: {{article: none}}}}"
    turn = node.open(story(f"language: es\n{things}\nstates: {{a: {{items: [pan, {name}]}}}}")).start()
    assert said(turn)[0].endswith(words)


def test_a_question_does_not_outlive_a_touch(node):
    turn = node.open(CELLAR).start()
    assert said(node.send("take ball")) == ["Which do you mean, the red ball or the blue ball?"]
    node.ask("touch", turn["touches"].index([None, "up", None]))
    assert node.send("red")["inventory"] == []


@pytest.mark.parametrize("told", [CELLAR, story("states: {a: {options: [a]}}")], ids=["a world", "no world"])
def test_any_line_gets_an_answer(node, told):
    luck, turn = random.Random(0), node.open(told).start()
    words = ["\x00", *"take put in all but the ball it and then , . ; / go 1 with g undo ' 🔑 constructor".split()]
    words += "lamp say north up drop use wait".split()
    for line in (*(" ".join(luck.choices(words, k=luck.randrange(7))) for _ in range(150)), "put it in " * 10_000):
        turn = node.send(line)
        assert all(map(text_of, turn["paragraphs"])) and turn["paragraphs"], line
