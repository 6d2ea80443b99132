from pathlib import Path

import pytest

from storyrunner.editor.actions import actions_for
from storyrunner.editor.index import Index
from storyrunner.editor.spelling import edited
from storyrunner.syntax.decoding import files_as
from tests.editor.marking import sides
from tests.helpers import CASES

HEAD = "health: 9\nvars: {gold: 1}\nflags: lit\nstates:\n  Ready Room: {items: []}\n  hall:\n    "


def read(text):
    path = str(Path("story.yaml").resolve())
    with files_as({path: text}):
        index = Index(path)
        return index, [action for finding in index.findings for action in actions_for(finding, index)]


@pytest.mark.parametrize(
    "marked",
    [
        'text: «She said: run→"She said: run"»',
        'text: «Room #3→"Room #3"»',
        'text:« #3→ "#3"»',
        'text: «{gold} coins→"{gold} coins"»',
        'text: «{cycle: a | b}→"{cycle: a | b}"» # note',
        'text: «[Well, then.]→"[Well, then.]"» # note',
        'text: "{if lit}a{«endif→end»}"',
        "text: >\n      One\n      {«glod→gold»} two",
        "«txet→text»: Hi",
        "text: Hi\n«\t→    »to: hall",
        "text: Hi\n    «//→#» note",
        "to: «Redy Room→Ready Room»",
        'dark: at(«ready_room→"Ready Room"»)\n    items: []',
        "ending: «wni→win»",
        "ignore: «unsued→unused»",
        "was: «a, b→[a, b]»",
        "health: «health - 5→-5»",
        "add: {gold: «1-6→d6»}",
        "events: «hall→{to: hall}»",
        "events: {if: gold «=→==» 1, text: Hi}",
        "events: {if: lit«&&→ and »lit, text: Hi}",
        "events: {if: «visted→visited»(hall), text: Hi}",
        "events:\n      if: «!→not »lit\n      text: Hi",
        "events: {chance: «50/50→50», text: Hi}",
        "events: {chance: «0.5→50», text: Hi}",
        "events:\n      - chance: 5\n      «-→ » text: Hi",
        "options: [{text: Go, to: hall}«]»",
    ],
)
def test_a_correction_is_made_as_it_was_advised(marked):
    before, after = sides(HEAD + marked + "\n")
    assert [edited(action.edits) for action in read(before)[1] if action.is_preferred] == [after]


@pytest.mark.parametrize(
    "lines", ["text: Hi\n    loose words", "text: *gone", "set: - lit", "text: Hi, to: hall", 'text: "a{else}b"']
)
def test_no_fix_loses_words_or_writes_a_mere_example(lines):
    index, actions = read(HEAD + lines + "\n")
    assert index.draft.has_errors
    assert not actions


@pytest.mark.parametrize(
    "name", "bang brace-first colon comma fraction hash one-equals speech star tab typo-key".split()
)
def test_a_fix_removes_its_finding(name):
    index, actions = read((CASES / "files" / f"{name}.yaml").read_text("utf-8"))
    assert len(read(edited(actions[0].edits))[0].draft.findings) < len(index.draft.findings)


@pytest.mark.parametrize(
    ("title", "marked"),
    [
        (
            "state `Far Side`",
            "states:\n    a:\n        to: Far Side\n        text: |\n            Hi.«\n\n"
            "    Far Side:\n        text: To be written.»\n\n    # Last\n    b: {to: a}\n",
        ),
        ("state `far`", "start: far\nstates:\n  a: {to: a}«\n  far:\n    text: To be written.»"),
        ("state `far`", '{"states": {"a": {"to": "far"}«, "far": {"text": "To be written."}»}}'),
        ("event `rain`", "title: A«\nevents:\n  rain:\n    text: To be written.»\nstates: {a: {events: rain}}"),
        ("variable `coins`", "vars:« {coins: 0}»\nstates: {a: {add: {coins: 1}}}"),
        ("flag `wet`", 'vars: {a: 1«, wet: false»}\nstates: {a: {text: "{if wet}Drip.{end}"}}'),
    ],
)
def test_what_is_missing_can_be_created(title, marked):
    before, after = sides(marked)
    assert {action.title: edited(action.edits) for action in read(before)[1]}[f"Create the {title}"] == after
    assert not read(after)[0].draft.has_errors
