"""The proof keeps to its time and memory, and keeps what it found."""

import json
import subprocess
import sys
import threading
from textwrap import dedent

import pytest

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.proof.prover import Prover
from storyrunner.checks.proof_findings import FindingBuilder
from storyrunner.support.memory import resident
from tests.analysis.proof.comparison import METHODS, checked
from tests.checks.test_findings import HARD
from tests.helpers import CASES, ROOT, report

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux measures and limits memory in this way.")


@pytest.fixture
def blocked():
    """Stands for an operation on diagrams: nothing can interrupt it before the test is over."""
    over = threading.Event()
    yield lambda *arguments: over.wait()
    over.set()


def test_a_search_that_cannot_be_interrupted_is_left_behind(monkeypatch, blocked):
    monkeypatch.setattr(Prover, "_search", blocked)
    result = report(HARD, seconds=1)
    assert result.proof == "incomplete"
    assert "dead-end" in [finding.rule for finding in result.findings]


def test_findings_are_kept_when_there_is_no_time_for_their_witnesses(monkeypatch, blocked):
    monkeypatch.setattr(FindingBuilder, "witnessed", blocked)
    result = report("states: {a: {options: [b, c, d]}, b: {}, c: {}, d: {ending: win}}", seconds=0.5)
    assert result.proof == "complete"
    assert [(finding.state, finding.witness) for finding in result.findings] == [("b", None), ("c", None)]
    assert "--budget" in result.findings[0].help


@on_linux
def test_a_job_that_outgrows_the_memory_is_stopped():
    held, stopped = [], threading.Event()

    def grow():
        try:
            while not stopped.wait(0.001):
                held.append(b"x" * 100_000)
        finally:
            stopped.set()

    with pytest.raises(OutOfBudget):
        Budget(600).enforce(grow, resident() + (10 << 20))
    assert stopped.wait(60)


def test_a_jobs_own_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        Budget(600).enforce(lambda: 1 / 0)


def test_a_question_that_fills_the_diagrams_spoils_no_other(monkeypatch):
    monkeypatch.setattr("storyrunner.analysis.symbolic.encoding.room_for_nodes", lambda *arguments: 20_000)
    monkeypatch.setitem(
        METHODS, "search", {"storyrunner.analysis.explicit.state_search.ExplicitSearch.grow": lambda *_: False}
    )
    text = """
        vars: {a: {start: 1, max: 9999, min: 0}, b: {start: 1, max: 9999, min: 0}, c: {start: 0, max: 99, min: 0}}
        ignore: [trap, dead-end]
        states:
          desk:
            options:
              - {text: Stir, one_of: [{set: {a: 9999 - a}}, {set: {b: 9999 - b}}, {add: {a: 2, b: 2, c: 2}}]}
              - {text: Hard, if: a * b == 1234567, to: out}
              - {text: Easy, if: c == 7}
              - out
          out: {ending: win}
        """
    undecided, easy = checked(dedent(text), "search").findings
    assert [(question.rule, question.line) for question in undecided.questions] == [("never-offered", 8)]
    assert (easy.rule, easy.line) == ("never-offered", 9)


def run(*arguments, before="pass"):
    """The command's results, and the most megabytes that it held."""
    program = f"""if True:
        import resource, sys
        from storyrunner.cli.main import run
        {before}
        run(sys.argv[1:])
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)"""
    command = [sys.executable, "-c", program, "check", "--format=json", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True, timeout=300)
    return json.loads(done.stdout)["stories"][0], int(done.stderr) >> 10


@on_linux
@pytest.mark.parametrize(
    ("options", "before"),
    [
        (["--memory", 10**9, "--budget", 10**9], "pass"),
        ([], "resource.setrlimit(resource.RLIMIT_AS, (600 << 20,) * 2)"),
    ],
    ids=["more than the machine has", "ulimit -v"],
)
def test_the_proof_makes_do_with_the_memory_that_there_is(options, before):
    story, _ = run(CASES / "verdicts" / "ignored-unwinnable.yaml", *options, before=before)
    assert (story["proof"], len(story["findings"])) == ("complete", 1)


@on_linux
def test_a_thousand_dead_ends_and_their_witnesses_fit_in_the_memory(tmp_path):
    states = {f"s{n}": {"options": [f"s{n + 1}", f"d{n}"]} for n in range(1000)} | {"s1000": {"ending": "win"}}
    (tmp_path / "a.json").write_text(json.dumps({"states": states | {f"d{n}": {} for n in range(1000)}}))
    story, megabytes = run(tmp_path / "a.json", "--budget=3", "--memory=100", "--witnesses", tmp_path / "out")
    assert (story["proof"], len(story["findings"])) == ("complete", 1000)
    assert megabytes <= 125
    assert story["findings"][0]["witness"]["file"] == str(tmp_path / "out" / "a-1.walk.yaml")
