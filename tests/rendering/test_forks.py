"""Conditions, lists, plurals, capitals, meters and media in a text."""

import json
from itertools import pairwise

import pytest

import storyrunner
from storyrunner.cli.playing.typesetter import Typesetter
from storyrunner.core.serialisation import dumps, loads
from storyrunner.rendering.inserts import meter
from storyrunner.rendering.paragraphs import say
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from storyrunner.syntax.markup import MAX_NESTING
from tests.helpers import game, play, report, story
from tests.rendering.worlds import shown, turn


def paragraphs(text, top=""):
    written = f"flags: [wet]\n{top}\nstates:\n  hall:\n    ending: win\n    text: {text}"
    return Playthrough(program_of(storyrunner.loads(written)), 0).paragraphs


@pytest.mark.parametrize(
    ("written", "result"),
    [
        ("a {if wet}wet{else if 1 > 2}odd{else if 2 > 1}dry{else}no{end} coat", ["a dry coat"]),
        ("a {if wet}wet{end} coat {if wet}again{end}.", ["a coat."]),
        ("a {if not wet} dry {end} coat{if not wet}, {if wet}x{else}{1 + 1}{end}{end}.", ["a dry coat, 2."]),
        ("Tu viens {if wet}aussi {end}?", ["Tu viens ?"]),
        ("{if wet}a{end}", []),
        ("a\n{if wet} b\nc {end}\nd", ["a", "d"]),
        ("a\n{if not wet} b\nc {end}\nd", ["a", "b", "c", "d"]),
        ("a{if not wet}\nb{end} c", ["a", "b c"]),
        ("{sequence: it's | that's} {cycle:a|b}", ["it's a"]),
        ("a {sequence: | b}.", ["a."]),
        ("{cycle: {cycle: {1}|b}|c}", ["1"]),
        ('{cycle: {{a}} {"|"} {if not wet}b | c{end} | d}}}', ["{a} | b | c}"]),
        ("{plural 0: a | b}{plural 1: a | b}{plural -1: a | b}{plural 1 + 1: a | b}", ["baab"]),
        ('{capital("élan vital")} {capital("“mcCoy”")} {capital("2nd")} {capital(name)}!', ["Élan vital “McCoy” 2nd!"]),
        ("{if wet}a" + "{else if wet}b" * 2000 + "{else}c{end}", ["c"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_is_shown(written, result):
    assert shown(written) == result


def test_the_words_of_the_syntax_are_still_names():
    names = "vars: {end: 1, cycle: 2, plural: 3, capital: 4, meter: 5, endif: 6, iffy: 7}"
    text = """'{end}{cycle}{plural}{capital}{meter}{endif}{iffy} a | b {plural if wet else 8}{"a: b"}'"""
    assert paragraphs(text, names)[0].text == "1234567 a | b 8a: b"
    assert paragraphs("'{if end == 1}{(end)}{end}{cycle: {end} | b}'", names)[0].text == "11"


def test_emphasis_inside_and_around_a_fork():
    [paragraph] = paragraphs("'{if not wet}*very* dry{end}*so to say* **{cycle: a *b* | c}**'")
    assert paragraph.runs == (("very", 1), (" dry", 0), ("so to say", 1), (" ", 0), ("a ", 2), ("b", 3))


@pytest.mark.parametrize(("wet", "result"), [("wet", "a\n  b\nc\nd"), ("not wet", "a\n  x\nd")])
def test_a_kept_line_with_nothing_but_a_fork_leaves_no_blank(wet, result):
    lines = ["a", f"{{if not ({wet})}}", "  b", "{else}", "  x", "{end}", f"{{if not ({wet})}}c{{end}}", "d"]
    assert paragraphs("|" + "".join(f"\n      {line}" for line in lines))[0].text == result


def looping(text, seed=0):
    return game(f'states:\n  hall: {{text: "{text}", options: [{{text: Again, to: hall}}, {{text: Stay}}]}}', seed)


def visits(text, count, seed=0):
    playing = looping(text, seed)
    return "".join([playing.turn.text[0], *(play(playing, "Again").text[0] for _ in range(count - 1))])


def test_a_sequence_stays_and_a_cycle_goes_round():
    assert visits("{sequence: a | b | c}", 5) == "abccc"
    assert visits("{cycle: a | b | c}", 5) == "abcab"


def test_an_inner_list_moves_on_when_its_text_comes_up():
    assert visits("{cycle: {cycle: a | b} | c}", 6) == "acbcac"
    assert visits("{sequence: a | {cycle: b | c}}", 4) == "abcb"


@pytest.mark.parametrize("letters", ["ab", "abc", "abcde"])
def test_a_shuffle_deals_all_before_any_again_and_none_twice_running(letters):
    size = len(letters)
    deals = {visits(f"{{shuffle: {'|'.join(letters)}}}", size * 8, seed) for seed in range(8)}
    assert len(deals) > 1
    for deal in deals:
        assert all(sorted(deal[at : at + size]) == list(letters) for at in range(0, len(deal), size))
        assert all(a != b for a, b in pairwise(deal))


def test_random_goes_by_the_seed_and_the_position_but_not_the_words():
    drawn = visits("{random: a | b}", 60)
    assert 15 < drawn.count("a") < 45
    assert drawn == visits("{random: A | B}", 60).lower() != visits("{random: a | b}", 60, seed=1)
    both = visits("{random: a | b}{random: a | b}", 60)
    assert both[::2] == drawn != both[1::2]


@pytest.mark.parametrize("order", ["sequence", "cycle", "shuffle", "random"])
def test_looking_and_staying_change_nothing(order):
    playing = looping(f"{{{order}: {'|'.join('abcdefghij')}}}")
    before = play(playing, "Again").text
    assert play(playing, "look").text == play(playing, "Stay", "Stay", "look").text == before


DOOR = """
    vars: {mood: "", roll: 0}
    status: "{cycle: tick | tock} {mood} {roll}"
    events:
      drip: {text: "{shuffle: a | b | c | d | e}"}
    states:
      door:
        options:
          - text: "{sequence: Knock | Knock again | Hammer}"
            result: "{sequence: Nothing. | Steps. | A bolt.}"
            then: drip
          - {text: "{cycle: Sit | Stand}", set: {mood: "{cycle: low | high}", roll: d1000}}
          - {text: "{sequence: Leave | Leave again}", to: door}
          - {text: Go in, to: inside}
          - {text: Climb, locked: "{sequence: Too high. | Still too high.}"}
      inside: {ending: win}
"""


def test_an_option_moves_on_when_it_is_picked():
    playing = game(DOOR)
    assert play(playing, "Knock").text[0] == "Nothing."
    now = play(playing, "Sit", "Leave")
    assert [choice.text for choice in now.choices[:3]] == ["Knock again", "Stand", "Leave again"]
    assert (now.choices[4].locked, now.status.split()[:2]) == ("Still too high.", ["tock", "low"])
    assert play(playing, "Knock again").text[0] == "Steps."


def test_undo_saves_and_restart_keep_the_lists():
    playing = game(DOOR, seed=5)
    first = play(playing, "1")
    saved, onward = playing.save(), [play(playing, "1") for _ in range(6)]
    play(playing, *["undo"] * 6)
    assert [play(playing, "1") for _ in range(6)] == onward
    other = Playthrough(loads(dumps(program_of(story(DOOR)))), 99, saved=saved)
    assert [other.send("1") for _ in range(6)] == onward
    assert play(playing, "restart", "1") == first


def test_lists_use_no_luck_and_leave_the_proof_whole():
    assert play(game(DOOR), "1", "1", "2").values["roll"] == play(game(DOOR), "2").values["roll"]
    proved = report(DOOR)
    assert (proved.proof, proved.findings) == ("complete", [])


def test_the_deepest_text_survives_json():
    text = "{if not wet}{cycle: *{capital(name)}* {plural 1: a | b}" * 9 + "|c}{end}" * 9
    text = "{if not wet}" * (MAX_NESTING - 19) + text + "{end}" * (MAX_NESTING - 19)
    media = {"image": "a.png", "alt": "{meter(health)}", "if": "not wet"}
    top = {"flags": ["wet"], "health": 3, "vars": {"name": "x"}}
    program = program_of(story(json.dumps({**top, "states": {"a": {"text": [text, media], "ending": "win"}}})))
    copy = loads(dumps(program))
    assert dumps(copy) == dumps(program)
    assert Playthrough(copy, 0).paragraphs == Playthrough(program, 0).paragraphs


@pytest.mark.parametrize(("value", "cells"), [(-5, 0), (0, 0), (1, 1), (44, 4), (45, 5), (99, 9), (100, 10)])
def test_a_meter_is_empty_and_full_only_at_its_bounds(value, cells):
    assert meter(value, 0, 100) == "█" * cells + "░" * (10 - cells)


def test_a_meter_runs_between_the_bounds_and_health_from_nothing():
    top = "health: {start: 2, max: 10}\nvars: {mood: {start: 0, min: -5, max: 5}}"
    assert paragraphs("'{meter(mood)} {meter(health)}'", top)[0].text == "█████░░░░░ ██░░░░░░░░"
    assert Typesetter(encoding="ascii").paragraph(say(meter(3, 0, 10))) == ["###-------"]


def test_an_image_or_a_sound_is_shown_by_its_alt():
    text = "[{image: a.png, alt: A *map*.}, {sound: b.ogg, alt: A bell., if: wet}, {image: c.png}]"
    [image] = paragraphs(text)
    assert (image.text, image.media) == ("A map.", ("image", "a.png"))
    assert Typesetter().paragraph(image) == ["[A map.]"]
    assert turn("{text: {sound: b.ogg, alt: A bell., if: wet, else: Silence.}, ending: win}").text == ["Silence."]
