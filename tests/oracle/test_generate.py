"""The generated stories use the whole format, and give every rule something to find."""

import json
from collections import Counter, defaultdict

import pytest

from tests.oracle.explore import Exploration
from tests.oracle.expressions import nodes, parse
from tests.oracle.generate import EXTRAS_FROM, generate, in_two_files
from tests.oracle.judge import judge
from tests.oracle.odds import odds
from tests.oracle.situation import TooBig
from tests.oracle.story import listed

EFFECTS = "set clear add health give remove move"
FIRING = f"{EFFECTS} if once text one_of then to call return type id ignore"
KEYS = {
    "story": "states start title author intro format health flags vars status events every_turn "
    "options promises ignore style items characters inventory verbs",
    "health": "start max",
    "var": "start min max type was",
    "state": f"{EFFECTS} text events call return options to ending title chapter was ignore "
    "exits items characters article dark dark_text",
    "event": f"{FIRING} chance else was",
    "arm": f"{FIRING} weight",
    "option": f"{FIRING} chance else result locked command ask",
    "item": "name article aliases description options holds fixed keep read light closed key was",
    "character": "name article aliases description options holds talk wanders",
    "wanders": "chance among",
    "paragraph": "if text else one_of",
    "promise": "never possible always_possible",
}
STORY_EXTRAS = ("story.formulas", "story.pages", "story.carry")
# For each kind of mapping: the keys that hold more of them, and the kind of those.
WITHIN_EVENTS = {"then": "event", "else": "event", "one_of": "arm", "text": "paragraph"}
WITHIN = {
    "story": {
        "health": "health",
        "vars": "var",
        "states": "state",
        "events": "event",
        "every_turn": "event",
        "options": "option",
        "items": "item",
        "characters": "character",
        "promises": "promise",
    },
    "state": {"events": "event", "options": "option", "exits": "option", "text": "paragraph"},
    "event": WITHIN_EVENTS,
    "arm": WITHIN_EVENTS,
    "option": WITHIN_EVENTS | {"result": "paragraph", "options": "option"},
    "item": {"options": "option"},
    "character": {"options": "option", "talk": "event", "wanders": "wanders"},
}
FORMS = (
    "if or and not == != < <= > >= + - * / % sign+ sign- min max name dice int bool str "
    "visited visits at has opened dark won ended at-place"
)


def mappings(data, kind="story"):
    yield kind, data
    for key, inner in WITHIN.get(kind, {}).items():
        value = data.get(key)
        by_name = key in ("options", "exits") or (kind == "story" and key not in ("health", "every_turn", "promises"))
        for part in value.values() if by_name and isinstance(value, dict) else listed(value):
            if isinstance(part, dict):
                yield from mappings(part, inner)


@pytest.fixture(scope="module")
def written():
    return [found for seed in range(800) for found in mappings(generate(seed))]


def test_every_key_is_used_and_no_other(written):
    used = defaultdict(set)
    for kind, data in written:
        used[kind].update(data)
    assert used == {kind: set(keys.split()) for kind, keys in KEYS.items()}


def test_later_seeds_add_the_other_keys():
    stories = [generate(seed) for seed in range(EXTRAS_FROM, EXTRAS_FROM + 100)]
    used = {(kind, key) for story in stories for kind, data in mappings(story) for key in data}
    added = {f"{kind}.{key}" for kind, key in used if key not in KEYS[kind].split()}
    assert added == {"option.options", "option.visible", "option.fair", "state.rank", *STORY_EXTRAS}


def test_every_form_of_expression_is_used(written):
    forms = set()
    for kind, data in written:
        sources = data.values() if kind == "promise" else [data.get("if"), *data.get("add", {}).values()]
        for node in (node for source in sources if isinstance(source, str) for node in nodes(parse(source))):
            form = type(node[1]).__name__ if node[0] == "literal" else node[0]
            forms.add("at-place" if form == "at" and len(node) == 3 else form)
    assert forms == set(FORMS.split())


def test_two_files_hold_the_same_story():
    story = generate(8)
    main, part = in_two_files(story).values()
    assert main.pop("include")
    assert json.dumps(main["states"] | part["states"]) == json.dumps(story["states"])
    assert main | part | {"states": story["states"]} == story


def test_a_seed_gives_one_story():
    assert generate(5) == generate(5) != generate(17)


def test_every_rule_fires_and_many_stories_are_sound():
    verdicts = [verdict for seed in range(120) if (verdict := judge(generate(seed), limit=200))]
    fired = Counter(rule for verdict in verdicts for rule in verdict.rules)
    assert len(verdicts) > 70
    assert len(fired) == 10
    assert sum(verdict.sound for verdict in verdicts) > len(verdicts) / 4


@pytest.mark.parametrize("seed", [*range(24), *range(EXTRAS_FROM, EXTRAS_FROM + 8)])
def test_chances_add_up_and_lines_differ(seed):
    try:
        seen = Exploration(generate(seed), limit=200)
    except TooBig:
        assert odds(generate(seed), limit=200) is None
        return
    for moves in [[seen.start], *seen.moves.values()]:
        assert len({(move.line, move.answer) for move in moves}) == len(moves)
        assert all(sum(move.outcomes.values()) == 1 for move in moves)
    figures = odds(generate(seed))
    endings = figures["endings"].values()
    assert figures["unfinished"] + sum(ending["random"] for ending in endings) == pytest.approx(1, abs=1e-12)
    assert all(ending["random"] <= ending["best"] + 1e-12 for ending in endings)
