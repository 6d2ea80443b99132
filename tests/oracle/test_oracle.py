"""The oracle gives the known answers, and those worked out from the format."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.oracle.expressions import distribution, parse
from tests.oracle.interpreter import Interpreter
from tests.oracle.judge import judge
from tests.oracle.odds import odds
from tests.oracle.situation import FAULT, NEVER_WAITS

CASES = Path(__file__).parents[1] / "cases" / "stories"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def read(text):
    return YAML(typ="base").load(text)


def case(name):
    return read((CASES / name).read_text(encoding="utf-8"))


def flattened(figures, path=()):
    if not isinstance(figures, dict):
        return {path: figures}
    return {at: x for key, part in figures.items() for at, x in flattened(part, (*path, key)).items()}


@pytest.mark.parametrize("name", EXPECTED)
def test_known_findings(name):
    verdict = judge(case(name))
    details = {
        "dead-end": verdict.dead_ends,
        "unreachable": sorted(verdict.unreachable),
        "never-offered": len(verdict.never_offered),
        "broken-promise": len(verdict.broken_promises),
    }
    found = {rule: details.get(rule, True) for rule in verdict.rules - {"never-fires"}}
    assert found == EXPECTED[name]["findings"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "odds" in EXPECTED[name]])
def test_known_odds(name):
    assert flattened(odds(case(name))) == pytest.approx(flattened(EXPECTED[name]["odds"]), abs=1e-11)


def play(text, *lines):
    """The interpreter and the situation after these lines, in a story without luck."""
    interpreter = Interpreter(read(text))
    [now] = interpreter.start().outcomes
    for line in lines:
        [move] = [move for move in interpreter.moves(now) if move.line == line]
        [now] = move.outcomes
    return interpreter, now


def lines_after(text, *lines):
    interpreter, now = play(text, *lines)
    return {move.line for move in interpreter.moves(now)}


@pytest.mark.parametrize(
    ("source", "chances"),
    [
        ("-7 / 2", {-4: 1}),
        ("7 % -2", {-1: 1}),
        ("10 - 3 - 2 * 2", {3: 1}),
        ("not 1 == 2 and false or true", {True: 1}),
        ("1 if false else 2 if false else 3", {3: 1}),
        ("true or 1 / 0 == 1", {True: 1}),
        ("d2 - d2", {-1: Fraction(1, 4), 0: Fraction(1, 2), 1: Fraction(1, 4)}),
        ("max(2d2, 3) / (d2 - 1)", {None: Fraction(1, 2), 3: Fraction(3, 8), 4: Fraction(1, 8)}),
    ],
)
def test_expressions(source, chances):
    assert distribution(parse(source), lookup=None) == chances


def test_a_chain_into_itself_is_solved_exactly():
    story = """
    vars: {n: {start: 0, min: 0, max: 1}}
    events: {flip: {chance: 1/2, set: {n: 1 - n}, then: flip}}
    states: {a: {events: flip}}
    """
    outcomes = Interpreter(read(story)).start().outcomes
    assert {now.values["n"]: chance for now, chance in outcomes.items()} == {
        0: Fraction(2, 3),
        1: Fraction(1, 3),
    }


def test_a_loop_has_its_share_of_the_chance():
    story = "states: {a: {events: [{chance: 50, to: a}, {chance: 25, to: b}], return: true}, b: {to: b}}"
    assert Interpreter(read(story)).start().outcomes == {NEVER_WAITS: Fraction(1, 4), FAULT: Fraction(3, 4)}


def test_the_ninth_call_is_the_fault():
    assert judge(read("states: {a: {options: [{text: Again, call: a}]}}")).fault == 9


def test_every_turn_follows_a_move_once_and_death_comes_first():
    story = """
    health: 2
    vars: {turns: 0}
    every_turn: {add: {turns: 1}, to: a}
    states: {a: {options: {Wait: {result: Time passes.}, Fall: {health: -2}}}}
    """
    _, now = play(story, "Wait", "Wait", "Fall")
    assert (now.state, now.ending, now.values) == ("death", "lose", {"health": 0, "turns": 2})


def test_only_a_loop_that_enters_states_is_unwinnable():
    story = """
    states:
      a: {options: [win, b]}
      b: {options: [lose, {text: Linger, %s}]}
      win: {ending: win}
      lose: {ending: lose}
    """
    assert judge(read(story % "to: b")).unwinnable == 1
    assert judge(read(story % "result: Time passes.")).unwinnable is None


def test_darkness_containers_and_refusals():
    cellar = (CASES / "cellar.yaml").read_text(encoding="utf-8").replace("chance: 30", "chance: 0")
    assert lines_after(cellar) == {"light lamp", "go down", "take lamp", "talk to cook"}
    assert lines_after(cellar, "take lamp", "go down") == {"light lamp", "go up"}
    opened = ["take lamp", "go down", "light lamp", "open box"]
    always = {"light lamp", "go up", "drop lamp"}
    assert lines_after(cellar, *opened) == always | {"take brass key", "close box", "put lamp in box"}
    assert "close box" not in lines_after(cellar, *opened, "put lamp in box")
    assert play(cellar, *opened, "take brass key", "go up", "go south")[1].inventory == ["key", "lamp"]


def test_options_replace_and_shadow_by_meaning():
    story = """
    verbs: {take: nab}
    inventory: coin
    style: adventure
    items: {coin: {aliases: money}, box: {holds: []}}
    options: [{command: put coin in box}, {command: [put the coin in box, pray]}]
    states:
      hall:
        items: box
        exits: {north: hall}
        options:
          - {command: nab the box, locked: Too heavy.}
          - {command: put money on box}
          - {command: north}
    """
    assert lines_after(story) == {"put money on box", "north", "pray", "drop coin", "close box"}
    assert judge(read(story)).never_offered == {("options", 0), ("states", "hall", "exits", "north")}


def test_visits_are_counted_as_far_as_they_are_read():
    story = "states: {a: {options: [a, {text: Out, if: '%s', to: b}]}, b: {ending: win}}"
    assert odds(read(story % "visits(a) == 3"))["win"] == pytest.approx({"random": 0.5, "best": 1})
    assert judge(read(story % "visits(a) % 2 == 0"), limit=100) is None


def test_the_chance_of_entering_each_state():
    entered = odds(case("interview.yaml"), states=True)["states"]
    assert entered == pytest.approx({"hub": 1, "aside": 1, "verdict": 1, "cell": 0.5, "free": 0.5})


def test_the_oracle_never_imports_the_product():
    for file in Path(__file__).parent.glob("*.py"):
        assert not re.search(r"^\s*(from|import) storyrunner", file.read_text(encoding="utf-8"), re.MULTILINE)
