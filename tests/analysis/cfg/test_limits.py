"""Play, the proof and the odds agree about the size of numbers and the length of a move."""

import json

import pytest

import storyrunner
from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.reduce import cfg_for_proof
from storyrunner.story import program_of
from tests.analysis.proof.comparison import differences
from tests.helpers import CASES, game, play, report, story
from tests.oracle.judge import judge

WORK = {"text": "Work", "add": {"gold": 1}}
DOUBLE = {"text": "Double", "set": {"gold": "gold * 2"}}


def town(*options, gold=1):
    retire = {"text": "Retire", "if": "gold != 0", "to": "home"}
    states = {"town": {"text": "{gold} {bank}", "options": [*options, retire]}, "home": {"ending": "win"}}
    return {"vars": {"gold": gold, "bank": 0}, "states": states}


def rules(data):
    found = report(json.dumps(data) if isinstance(data, dict) else data)
    assert found.proof == "complete"
    return [finding.rule for finding in found.findings]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_number_with_no_bounds_is_exact_to_the_limit_and_then_faults(sign):
    playing = game(json.dumps(town({"text": "Earn", "add": {"gold": sign * 5 * 10**14}}, gold=0)))
    assert play(playing, "Earn", "Earn") and playing.turn.values["gold"] == sign * 10**15
    turn = playing.send("Earn")
    assert not turn.ok and "`gold` passes ±1,000,000,000,000,000" in turn.text[0]
    assert playing.turn.values["gold"] == sign * 10**15


def test_a_bound_that_the_writer_gave_still_clamps_even_at_the_limit():
    data = town(DOUBLE, gold={"start": 10**15, "max": 10**15})
    playing = game(json.dumps(data))
    play(playing, "Double")
    assert playing.turn.values["gold"] == 10**15 and rules(data) == []


def test_health_with_no_max_has_no_ceiling():
    playing = game("health: {start: 900000}\nstates: {a: {options: {Drink: {health: 500000}}}}")
    assert play(playing, "Drink").status == "Health: 1400000"


def test_a_product_of_three_open_numbers_loads_and_is_exact():
    text = (
        "vars: {a: 3000000, b: 0, c: 0}\nstates: {s: {set: {b: 4000000, c: 5000000}, text: '{b * c * b}', ending: win}}"
    )
    assert game(text).turn.text == [str(4_000_000**2 * 5_000_000)]


@pytest.mark.parametrize(
    "data",
    [
        town(DOUBLE),
        town(DOUBLE, gold=-1),
        town(DOUBLE, gold={"start": 1, "min": 0}),
        town(DOUBLE, gold={"start": 1, "max": 99}),
        town({"text": "Square", "set": {"gold": "gold * gold"}}, gold=3),
        town({"text": "Swap", "add": {"bank": "gold"}, "then": {"add": {"gold": "bank"}}}),
        town({"text": "Heap", "add": {"bank": 10**13}}),
        town(DOUBLE | {"if": "gold < 1000"}),
        town(DOUBLE | {"once": True}, gold=6 * 10**14),
        town(DOUBLE | {"once": True}, DOUBLE | {"once": True, "text": "Again"}, gold=3 * 10**14),
        town(WORK | {"once": True}, gold=10**15),
    ],
)
def test_the_proof_finds_an_overflow_just_where_the_enumerator_does(data):
    verdict = judge(data)
    assert [wrong for wrong in differences(data, verdict) if "unused" not in wrong] == []
    assert (verdict.fault is not None) == ("fault" in rules(data))


@pytest.mark.parametrize(
    "options",
    [
        [],
        [{"text": "Tax", "set": {"gold": "gold - gold / 4"}}],
        [{"text": "Fair", "set": {"gold": "gold + (100 - gold) * 20 / 100"}}],
        [{"text": "Record", "set": {"bank": "max(bank, gold)"}}],
        [{"text": "Wage", "add": {"bank": "gold * d6"}}],
        [DOUBLE | {"once": True}],
        [{"text": "Invest", "if": "not invested", "set": {"invested": True, "gold": "gold * 3"}}],
        [
            {"text": "Pay in", "add": {"bank": "gold"}, "then": {"set": {"gold": 0}}},
            {"text": "Draw", "add": {"gold": "bank"}, "then": {"set": {"bank": 0}}},
        ],
    ],
)
def test_a_number_that_no_reader_can_take_to_the_limit_costs_no_second_proof(options):
    assert not cfg_for_proof(program_of(story(json.dumps(town(WORK, *options)))), Budget(60)).is_near_limits


def counting(rounds):
    return (CASES / "verdicts" / "long-loop.yaml").read_text("utf-8").replace("60000", str(rounds))


@pytest.fixture
def low_limit(monkeypatch):
    for module in ("runtime.interpreter", "core.limits"):
        monkeypatch.setattr(f"storyrunner.{module}.MAX_WITHOUT_WAITING", 1_000)


@pytest.mark.parametrize(("rounds", "ends"), [(3, True), (499, True), (500, False), (600, False)])
def test_all_three_stop_a_long_loop_at_the_same_step(low_limit, rounds, ends):
    assert game(counting(rounds)).send("Count the harvest").ok == ends
    assert rules(counting(rounds)) == ["endless-loop"] * (not ends)
    assert storyrunner.odds(story(counting(rounds))).win.random == ends


def test_the_real_limit_is_found_with_a_witness():
    [finding] = report(counting(60_000)).findings
    assert (finding.rule, finding.state, finding.witness.moves) == ("endless-loop", "counting", ["Count the harvest"])


@pytest.mark.parametrize(("chance", "found"), [("1/2", []), ("1/5000", ["endless-loop"])])
def test_a_loop_that_luck_leaves_too_seldom_is_reported(low_limit, chance, found):
    text = (
        f"states: {{a: {{options: {{Go: b}}}}, b: {{events: {{chance: {chance}, to: c}}, to: b}}, c: {{ending: win}}}}"
    )
    assert rules(text) == found
    assert storyrunner.odds(story(text)).win.random == pytest.approx(1 - (1 - 1 / int(chance[2:])) ** 499)


def test_a_chain_with_no_loop_can_be_too_long(low_limit):
    events = {f"e{n}": {"then": [f"e{n + 1}"] * 2} for n in range(9)} | {"e9": {"text": "Drip."}}
    data = {"events": events, "states": {"a": {"options": {"Go": "b"}}, "b": {"events": "e0", "ending": "win"}}}
    assert not game(json.dumps(data)).send("Go").ok
    assert rules(data) == ["endless-loop"]
