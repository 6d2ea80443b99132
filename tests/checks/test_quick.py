"""What `--quick` reports from the links alone."""

import json

import pytest

from tests.analysis.proof.comparison import judged
from tests.helpers import findings
from tests.oracle.generate import EXTRAS_FROM


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ("{a: {options: [b, c]}, b: {text: Hm.}, c: {ending: win}}", [("dead-end", "b")]),
        ("{a: {options: [b, c]}, b: {to: b}, c: {ending: win}}", [("endless-loop", "b")]),
        ("{a: {options: [b, c]}, b: {options: [d]}, c: {ending: win}, d: {options: [d]}}", [("trap", "d")]),
        ("{a: {options: [b, c]}, b: {return: true}, c: {ending: win}}", [("fault", "b")]),
        ("{a: {ending: lose}, b: {ending: win}}", [("unreachable", "b"), ("cannot-win", "b")]),
        ("{a: {events: {chance: 0, text: Hm.}, ending: win}}", [("never-fires", "a")]),
        ("{a: {options: [b, {text: X, if: false}]}, b: {ending: win}}", [("never-offered", "a")]),
        ("{a: {call: b, to: c}, b: {options: {Back: {return: true}}}, c: {ending: win}}", []),
        ("{a: {events: {chance: 50, to: b}}, b: {ending: win}}", []),
    ],
)
def test_rules(states, expected):
    assert [(finding.rule, finding.state) for finding in findings(f"states: {states}")] == expected


def test_a_slip_in_a_link_is_one_finding_and_hides_no_other():
    found = findings("""
        states:
          hall: {options: [celar, attic]}
          cellar: {ending: win}
          attic: {text: Dust.}
        """)
    assert [finding.rule for finding in found] == ["unknown-name", "dead-end"]


def test_what_the_links_call_unreachable_is():
    claims = 0
    for data, verdict in (judged(seed, 200) for seed in [*range(60), *range(EXTRAS_FROM, EXTRAS_FROM + 20)]):
        for finding in findings(json.dumps(data)) if verdict else ():
            claims += finding.rule == "unreachable"
            assert finding.rule != "unreachable" or finding.state in verdict.unreachable
            assert finding.rule != "cannot-win" or verdict.cannot_win
            assert finding.rule != "dead-end" or finding.state in verdict.dead_ends.keys() | verdict.unreachable
    assert claims
