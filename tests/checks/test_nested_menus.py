"""Findings inside nested menus, and about `visible`, formulas and what is only shown."""

import pytest

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.reduce import cfg_for_proof
from storyrunner.story import program_of
from tests.helpers import findings, story


def talk(inner, outer="", top=""):
    return f"""
        {top}
        states:
          hall:
            options:
              - {{text: Leave, to: out}}
              - {{text: Talk, {outer} options: {inner}}}
          out: {{ending: win}}
        """


def ways(text):
    found = findings(text, quick=False)
    return [(one.rule, one.state, one.witness and [step.lines[0] for step in one.witness.steps]) for one in found]


def test_a_menu_that_always_comes_back_open_is_no_dead_end():
    assert ways(talk("[{text: Ask, once: true}]")) == []


def test_a_reader_can_be_stuck_after_a_nested_choice():
    text = talk("[{text: Nod}, {text: Insult, set: barred}]", "once: true,").replace("Leave,", "Leave, if: not barred,")
    assert ways(text) == [("dead-end", "hall", ["Talk", "Insult"])]


def test_a_reader_is_trapped_as_soon_as_the_menu_opens():
    text = talk("[{text: Nod}, {text: Bow}]", "to: cell,") + "  cell: {options: {Pace: cell}}"
    assert ways(text) == [("trap", "hall", ["Talk"])]


def test_a_promise_holds_inside_a_menu_too():
    text = talk("[{text: Stop, clear: talking}]", "set: talking,", "promises: {never: talking}")
    assert ways(text) == [("broken-promise", "hall", ["Talk"])]


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize(
    ("outer", "label", "key"), [("", "Whisper", "`visible`"), ("if: false,", "Talk", "`if`")], ids=["inner", "outer"]
)
def test_only_the_outermost_option_that_is_never_offered_is_reported(outer, label, key, quick):
    (found,) = findings(talk("[{text: Nod}, {text: Whisper, visible: false}]", outer), quick=quick)
    assert found.message.startswith(f'The option "{label}" is never offered: its {key}')


def test_an_unused_formula():
    (found,) = findings(talk("[{text: Nod, if: two > 1}]", top="formulas: {one: 1, two: one + 1, spare: 3}"))
    assert (found.rule, found.message) == ("unused", "The formula `spare` is never used.")


def test_live_text_and_pages_cost_the_proof_nothing():
    def graph(words, top):
        text = f"""
            vars: {{gold: {{start: 1, min: 0, max: 5}}, name: Ash}}
            {top}
            states:
              hall:
                text: "{words}"
                events: {{chance: 50, text: "{words}", add: {{gold: 1}}}}
                options:
                  - {{text: "Talk {words}", result: "{words}", options: [{{text: Nod, result: "{words}", to: hall}}]}}
                  - {{text: Leave, if: gold > 2, to: out}}
              out: {{ending: win}}
            """
        cfg = cfg_for_proof(program_of(story(text)), Budget(60))
        variables = [(var.name, var.low, var.high) for var in cfg.vars if var.bits]
        return variables, [(node.kind, node.next, len(node.writes)) for node in cfg.nodes]

    live = "{sequence: a | b} {cycle: c | d} {shuffle: e | f} {random: g | h} {if visits(hall) > 9}{capital(name)}{end}"
    assert graph(live, "pages: {sheet: 'You have {gold}, {name}. {visits(out)}'}") == graph("Plain.", "")
