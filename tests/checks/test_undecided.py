"""What is said when the proof cannot be finished."""

from textwrap import dedent

import pytest

from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.proof.prover import Prover
from tests.helpers import report

STORY = dedent("""
    vars: {a: {start: 0, min: 0, max: 100000}}
    states:
      desk:
        %(desk)s
        options:
          - {text: Count, if: a < 100000, add: {a: 1}}
          - {text: Left, if: a == 99999, to: left}
          - {text: Right, if: a == 99998, to: right}
          - {text: Quit, to: quit}
      left:
        %(left)s
        ending: win
      right: {ending: win}
      quit: {ending: lose}
    %(top)s
    """)


@pytest.fixture
def cut_short(monkeypatch):
    """With only the walks, which settle what they reach."""
    monkeypatch.setattr(Prover, "_search", lambda prover: None)
    monkeypatch.setattr(ExplicitSearch, "grow", lambda *arguments: False)
    return lambda **ignores: report(STORY % {key: ignores.get(key, "") for key in ("desk", "left", "top")})


def asked(checked):
    return {f.severity: sorted((q.rule, q.state or "") for q in f.questions) for f in checked.findings}


def test_open_questions_are_one_finding_for_each_severity(cut_short):
    checked = cut_short()
    assert [(f.rule, f.severity) for f in checked.findings] == [("undecided", "error"), ("undecided", "warning")]
    assert asked(checked)["error"] == [("cannot-win", ""), ("trap", "")]
    assert "- whether a reader can enter `left` or `right`" in checked.findings[1].message
    assert checked.coverage == (
        "The proof is incomplete: it settled dead ends, faults, endless loops, losing unawares and idle events, "
        "but not traps, winning, unreachable states or idle options."
    )


def test_an_ignored_rule_is_not_asked(cut_short):
    assert asked(cut_short(top="ignore: [trap, cannot-win]")).keys() == {"warning"}
    assert ("unreachable", "left") not in asked(cut_short(left="ignore: unreachable"))["warning"]
    checked = cut_short(top="ignore: [trap, cannot-win, unwinnable, unreachable, never-offered]")
    assert (checked.proof, checked.findings) == ("complete", [])


def test_ignoring_undecided_on_a_part_accepts_only_the_questions_about_that_part(cut_short):
    assert asked(cut_short(desk="ignore: [undecided, trap]", left="ignore: undecided")) == {
        "error": [("cannot-win", ""), ("trap", "")],
        "warning": [("unreachable", "right")],
    }


def test_unconverted_logic_is_one_error_for_each_cause():
    checked = report("""
        unconverted: the story's script
        states:
          a: {unconverted: a dice macro, ignore: undecided, to: b}
          b: {unconverted: [a dice macro, a timer], to: c}
          c: {unconverted: a dice macro, ending: win}
        """)
    assert checked.proof == "incomplete"
    assert {(f.rule, f.severity) for f in checked.findings} == {("undecided", "error")}
    assert [(f.line, f.message.partition("left out of ")[2]) for f in checked.findings] == [
        (2, "the top level: the story's script"),
        (5, "`b` and `c`: a dice macro"),
        (5, "`b`: a timer"),
    ]
    assert "remove the key" in checked.findings[0].help


def test_much_unconverted_logic_does_not_fill_pages():
    checked = report(f"states: {{a: {{ending: win, unconverted: {[f'macro {n}' for n in range(50)]}}}}}")
    assert [len(finding.questions) for finding in checked.findings] == [1] * 4 + [46]
