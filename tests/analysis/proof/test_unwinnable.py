"""A lost reader who can go round or is held is a finding. A branch that goes forward to a sad ending is not."""

import json

import pytest

from tests.analysis.proof.comparison import checked
from tests.helpers import CASES

METHODS = ["listing", "diagrams", "diagrams, remembered places as variables"]
GIVE_UP = {"options": {"Give up": "sad"}}
CLOCK = {
    "vars": {"oil": {"start": 30, "min": 0}},
    "every_turn": [{"add": {"oil": -1}}, {"if": "oil == 0", "to": "sad"}],
}
FOE = {"health": 20, "vars": {"foe": {"start": 40, "min": 0}}}
BLOW = {"chance": 50, "add": {"foe": -2}, "else": {"health": -1}}
SLAIN = {"if": "foe == 0", "to": "wake"}
TALK = {"options": {"Nod": None, "Ask": {"options": {"Listen": None}}}}
WAKE = {"wake": {"options": {"Mourn": "sad"}}}


def lost_in(states, **top):
    """A story whose first move can lead to the first of these states, and no win."""
    fork = {"fork": {"options": {"Left": "won", "Right": next(iter(states))}}}
    return json.dumps(top | {"states": fork | states | {"won": {"ending": "win"}, "sad": {"ending": "lose"}}})


def tick(to):
    return {"text": "Walk", "add": {"oil": -1}, "then": {"if": "oil == 0", "to": "sad"}, "to": to}


REPORTED = {
    "two rooms and a way to give up": lost_in({"a": {"options": ["b", "sad"]}, "b": {"options": ["a"]}}),
    "a maze that is entered again": lost_in({"a": {"options": ["a", "sad"]}}),
    "a pit with no move of its own": lost_in({"a": {"options": {"Climb": {"if": "false", "to": "won"}}}}, **GIVE_UP),
    "one room and a clock": lost_in({"a": {"options": {"Search": None}}}, **CLOCK),
    "two rooms and a clock": lost_in({"a": {"options": ["b"]}, "b": {"options": ["a"]}}, **CLOCK),
    "a clock in each move": lost_in({"a": {"options": [tick("b")]}, "b": {"options": [tick("a")]}}, vars=CLOCK["vars"]),
    "caves that may hurt": lost_in(
        {here: {"events": {"chance": 30, "health": -1}, "options": [there]} for here, there in ("ab", "ba")}, health=9
    ),
    "a clock and nothing but talk": lost_in({"a": {"options": {"Talk": TALK}}}, **CLOCK),
    "two rooms joined by talk": lost_in(
        {here: {"options": {"Talk": TALK | {"to": there}}} for here, there in ("ab", "ba")}, **CLOCK
    ),
    "poison": lost_in({"a": {"options": {"Shout": None}}}, health=50, every_turn={"health": -1}),
}
SILENT = {
    "a view on the road": lost_in({"a": {"options": {"Look": None, "On": "wake"}}} | WAKE, **GIVE_UP),
    "talk on the road": lost_in({"a": {"options": {"Talk": TALK, "On": "wake"}}} | WAKE, **CLOCK),
    "a way on inside a menu": lost_in(
        {"a": {"options": {"Talk": {"options": {"Nod": None, "On": "wake"}}}}} | WAKE, **GIVE_UP
    ),
    "a road and a clock": lost_in({"a": {"options": {"Look": None, "On": "wake"}}} | WAKE, **CLOCK),
    "a fight in one state": lost_in({"a": {"options": {"Hit": {"then": [BLOW, SLAIN]}}}} | WAKE, **FOE, **GIVE_UP),
    "a fight that is entered again": lost_in(
        {"a": {"events": SLAIN, "options": {"Hit": BLOW}, "to": "a"}} | WAKE, **FOE
    ),
    "a fight with no luck": lost_in(
        {"a": {"events": SLAIN, "options": {"Hit": {"add": {"foe": -2}, "to": "a"}}}} | WAKE, **FOE
    ),
    "a fight in two states": lost_in(
        {"a": {"events": SLAIN, "options": {"Hit": "b"}}, "b": {"events": BLOW, "options": {"Again": "a"}}} | WAKE,
        **FOE,
    ),
    "a lock to try again": lost_in({"a": {"options": {"Pick": {"chance": 30, "to": "wake"}}, "to": "a"}} | WAKE),
    "a talk with many topics": lost_in(
        {"a": {"options": [{"text": t, "if": f"not visited({t})", "to": t} for t in "bcdefg"], "to": "sad"}}
        | {topic: {"options": {"Back": "a"}} for topic in "bcdefg"}
    ),
    "one scene called from all along the road": lost_in(
        {here: {"call": "camp", "options": [there]} for here, there in zip("abcdefg", [*"bcdefg", "sad"], strict=True)}
        | {"camp": {"options": {"Sleep": {"return": True}}}}
    ),
    "a page that can be called anywhere": lost_in(
        {"a": {"options": ["wake"]}, "page": {"options": {"Back": {"return": True}}}} | WAKE,
        options={"Stats": {"if": "not at(page)", "call": "page"}},
    ),
}


def lost_games(text, method):
    report = checked(text, method)
    assert report.proof == "complete"
    return [finding for finding in report.findings if finding.rule == "unwinnable"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", REPORTED)
def test_a_reader_who_is_left_to_find_out_is_reported(name, method):
    assert [finding.witness.moves for finding in lost_games(REPORTED[name], method)] == [["Right"]]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", SILENT)
def test_a_sad_story_is_not(name, method):
    assert lost_games(SILENT[name], method) == []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("name", "moves"),
    [("timer", [["Toss the key in the air"]]), ("give-up", [["Jump into the well"]]), ("tragedy", [])],
)
def test_known_verdicts(name, moves, method):
    text = (CASES / "verdicts" / f"{name}.yaml").read_text("utf-8")
    assert [finding.witness.moves for finding in lost_games(text, method)] == moves
