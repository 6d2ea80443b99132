from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyrunner.editor.completion import Known, suggestions
from storyrunner.editor.cursor import spot_at
from storyrunner.editor.grammar import BLANK, keys_at, looked_up
from storyrunner.editor.hover import key_meaning
from storyrunner.messages.catalogue import originals
from storyrunner.model import keys
from storyrunner.story import read_draft

STORY = """\
health: 5
flags: [lit]
vars:
  gold: 1
  hero: ""
formulas: {rich: gold > 3}
events:
  rain: {text: Wet.}
items:
  key: A key.
  box: {holds: []}
characters: {cat: Grey.}
states:
  "Ready Room":
    items: key
  cave:
    set: met
    text: Dark.
"""
STATES, THINGS = {"Ready Room", "cave", "hall", "death"}, {"key", "box", "cat"}
VARIABLES = {"health", "lit", "met", "gold", "hero"}
NAMES = VARIABLES | {"rich"}
MODEL = read_draft("story.yaml", STORY).model


def offered(marked, kind="story", model=MODEL):
    text = marked.replace("¦", "")
    return [*suggestions(text, marked.index("¦"), kind, Known([STORY, text], model))]


def in_hall(lines):
    return f"{STORY}  hall:\n" + "".join(f"    {line}\n" for line in lines.split("\n"))


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("to: ¦", STATES),
        ("to:¦", STATES),
        ("to:\n  ¦", STATES),
        ("events:\n  if:\n    ¦", NAMES),
        ("text: {go¦} coins", NAMES),
        ("set:\n  - ¦", VARIABLES),
        ("call: ca¦", STATES),
        ("options:\n- ¦", STATES),
        ("options:\n  - text: Go\n    to: '¦", STATES),
        ("options:\n  Go on: ¦", STATES),
        ("options: [cave, {text: 'a, b}', to: ¦", STATES),
        ("options: [\n  {text: Go,\n   else: {to: ¦}},\n]", STATES),
        ("exits: {north: ¦}", STATES),
        ("events: [¦]", {"rain"}),
        ("events:\n  - then:\n    - ¦", {"rain"}),
        ("give: ¦", {"key", "box"}),
        ("remove: [key, ¦", THINGS),
        ("characters: ¦", {"cat"}),
        ("move:\n  ¦", THINGS),
        ("move: {key: ¦}", {"Ready Room", "hall", "box", "cat", "player", "here"}),
        ("set: ¦", {"lit", "met"}),
        ("add: {gold: 1, ¦}", VARIABLES - {"gold"}),
        ("add: {gold: 2 * ¦}", NAMES),
        ("set:\n  gold: ¦", NAMES),
        ("set:\n  hero: A ¦", set()),
        ("set:\n  hero: A {¦", NAMES),
        ("options:\n  - ask: ¦", VARIABLES),
        ("events:\n  if: not lit and go¦", NAMES),
        ("events:\n  if: hero == 'a ¦", set()),
        ("events:\n  if: visited(¦", STATES),
        ("events:\n  if: has(¦)", {"key", "box"}),
        ("events:\n  if: at(¦", STATES | THINGS),
        ("events:\n  if: at(key, ¦", {"Ready Room", "hall", "box", "cat", "player", "here"}),
        ("events:\n  if: max(1, ¦", NAMES),
        ("text: It's {¦", NAMES),
        ('text: "😀 {if gold > 1 and ¦', NAMES),
        ("text: >\n  # One: two\n\n  - three: {cycle: a | {¦}}", NAMES),
        ("text:\n  - One.\n  - Two {visits(¦", STATES),
        ("text:\n  One\n  two {¦", NAMES),
        ("options:\n  Pay {¦", NAMES),
        ("text: Plain ¦", set()),
        ("text: Plain {{¦", set()),
        ("text: Plain {gold} ¦", set()),
        ("title: A {¦", set()),
        ("to: cave # ¦", set()),
        ("# ¦", set()),
    ],
)
def test_the_names_that_fit_are_offered(lines, names):
    assert sorted(each.label for each in offered(in_hall(lines)) if each.kind == "name") == sorted(names)


@pytest.mark.parametrize(
    ("marked", "section", "present"),
    [
        ("title: A\n¦\nstates:\n", keys.STORY, "title states"),
        ("states:\n  a:\n    text: 'open\n    opt¦\n    to: b\n  b:\n    ending: win", keys.STATE, "text to"),
        ("states:\n  a: {text: Hi, ¦}", keys.STATE, "text"),
        ("states:\n  a:\n    options:\n    - text: Go\n      ¦\n    - to: a", keys.OPTION, "text"),
        ("states:\n  a:\n    options:\n      - text: Go\n      - ¦", keys.OPTION, ""),
        ("states:\n  a:\n    options:\n      Go:\n        ¦", keys.OPTION, ""),
        ("states:\n  a:\n    options:\n      - text: Go\n    ¦", keys.STATE, "options"),
        ("events:\n  a:\n    one_of:\n      - ¦", keys.DRAW, ""),
        ("intro:\n  - ¦", keys.PARAGRAPH, ""),
        ("vars:\n  a:\n    ¦", keys.VARIABLE, ""),
        ("characters:\n  a: &cat\n    wanders: {¦", keys.WANDERS, ""),
        ('{"states": {"a": {"ending": "win"},\n"b": {"text": "x", "¦', keys.STATE, "text"),
    ],
)
def test_the_keys_that_fit_and_are_not_there_yet_are_offered(marked, section, present):
    found = {each.label: each.detail for each in offered(marked) if each.kind == "key"}
    assert found == {name: key.description for name, key in section.keys.items() if name not in present.split()}


def paths_of_keys():
    """The shortest way to each key, by its name and meaning. `x` is an id."""
    found, paths = {}, [()]
    for path in paths:
        for inner in ((*path, None), path, (*path, "x"), (*path, "x", None)):
            for key in keys_at("story", inner).items():
                if key not in found:
                    paths.append(found.setdefault(key, (*inner, key[0])))
    return found


def test_every_key_of_the_format_has_its_meaning_and_the_names_that_it_takes():
    paths = paths_of_keys()
    for name, key in {
        entry for each in keys.SECTIONS.values() if each is not keys.INCLUDED for entry in each.keys.items()
    }:
        path = paths[name, key.description]
        if value := {"expression": BLANK, "events": BLANK, "text": f"{{{BLANK}}}"}.get(key.shape):
            assert looked_up(path, value), path


def test_the_keys_of_languages_and_mends_are_offered():
    assert "fr" in {each.label for each in offered("language: ¦")}
    assert "the" in {each.label for each in offered("items:\n  a:\n    forms: {¦")}
    assert {each.label: each.detail for each in offered("messages:\n  done.t¦")}["done.take"] == originals()[
        "done.take"
    ]
    assert {each.label for each in offered("mends:\n  a:\n    give: ¦")} == {"key", "box"}


def test_fixed_words_are_offered():
    assert {each.label for each in offered(in_hall("ending: ¦"))} == {"win", "lose", "neutral", "true", "false"}
    assert "dead-end" in {each.label for each in offered(in_hall("ignore: [¦"))}


@pytest.mark.parametrize(
    ("lines", "label", "after"),
    [
        ("to:¦", "cave", "to: cave"),
        ("opt¦", "options", "options: "),
        ("to: Ready R¦", "Ready Room", "to: Ready Room"),
        ("dark: lit and at(Re¦", "Ready Room", 'dark: lit and at("Ready Room"'),
        ("dark: at('Re¦", "Ready Room", "dark: at('Ready Room'"),
        ('text: "{visits(¦', "Ready Room", "text: \"{visits('Ready Room'"),
        ("text: A {cy¦", "cycle", "text: A {cycle: "),
    ],
)
def test_a_suggestion_is_written_as_its_place_needs(lines, label, after):
    marked = in_hall(lines)
    chosen = next(each for each in offered(marked) if each.label == label)
    assert (marked[: chosen.start] + chosen.text).endswith(f"    {after}")


def test_names_are_found_in_a_file_that_has_never_loaded():
    found = offered(in_hall("text: [}\nevents: {if: ¦"), model=None)
    assert {each.label for each in found if each.kind == "name"} == NAMES


def test_a_walkthrough_has_its_own_keys_and_the_story_s_names():
    steps = "story: story.yaml\nsteps:\n  - do: Go\n    expect: "
    assert {"says", "state"} < {each.label for each in offered(steps + "{¦", "walkthrough")}
    assert {each.label for each in offered(steps + "{state: ¦", "walkthrough")} == STATES - {"hall"}
    assert {each.label for each in offered(steps + "\n      if:\n      - has(¦", "walkthrough")} == {"key", "box"}


def test_a_key_means_what_it_means_in_its_place():
    text = dedent("""\
        states:
          a:
            text: Hi
            options: [{"text": Go}]
        """)
    meanings = [key_meaning(text, text.index(word) + 2, "story") for word in ("text:", 'text"', "Hi")]
    assert [meaning and meaning[0] for meaning in meanings] == [
        f"text: {keys.STATE.keys['text'].description}",
        f"text: {keys.OPTION.keys['text'].description}",
        None,
    ]


PIECES = ["\n", "\n  ", "- ", "states:", "a: ", "text: ", "if: ", "has(", *"{}[],:'\"#|>&*\\ \t\u2028😀\ud83d\x00"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.data())
def test_any_text_has_suggestions_that_start_before_the_cursor(text, data):
    offset = data.draw(st.integers(0, len(text)))
    spot = spot_at(text, offset)
    assert not spot or spot.start <= offset
    assert all(0 <= each.start <= offset for each in suggestions(text, offset, "story", Known([text], None)))
