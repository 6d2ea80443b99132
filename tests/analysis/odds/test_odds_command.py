import json
import re
import subprocess
import sys
from fractions import Fraction
from unittest.mock import patch

import pytest

import storyrunner
from storyrunner.analysis.budget import OutOfBudget
from storyrunner.analysis.odds import method
from storyrunner.analysis.odds.outcomes import percent, percent_range
from storyrunner.cli.odds_report import Look, as_json, as_table
from storyrunner.maps.annotations import mark_odds
from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.story import model_of
from tests.analysis.odds.odds_helpers import sampled
from tests.helpers import CASES, story

FERRY = CASES / "stories" / "ferry.yaml"
PLAIN = Look(80, has_colour=False, has_blocks=False)


def test_json(cli):
    done = cli("odds", CASES / "stories" / "craps.yaml", "--json", "--fractions")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == {
        "method": "exact",
        "moves": "392/165",
        "unfinished": "0",
        "win": {"random": "244/495", "best": "244/495"},
        "endings": {
            "paid": {"kind": "win", "random": "244/495", "best": "244/495"},
            "broke": {"kind": "lose", "random": "251/495", "best": "251/495"},
        },
    }


def test_the_table(cli):
    lines = [" ".join(line.split()) for line in cli("odds", FERRY).stdout.splitlines()]
    assert lines[0] == "The Ferry: exact odds"
    assert "harbour lose 20.0% ████ 40.0% ████████" in lines
    assert "1.8% ▏ the event `wave` (ferry.yaml:7)" in lines


def test_a_story_with_errors_gets_findings_and_no_figures(cli, tmp_path):
    (tmp_path / "bad.yaml").write_text("states: {a: {to: nowhere}}")
    done = cli("odds", "bad.yaml")
    assert (done.returncode, done.stdout) == (1, "")
    assert "unknown-name" in done.stderr


def test_sampled_reports_say_so_and_have_ranges():
    found = sampled(storyrunner.load(FERRY))
    report = json.loads(as_json(found, with_states=True))
    assert (report["method"], report["runs"], report["tuning_method"]) == ("sampled", 10_000, "sampled")
    assert report["win"].keys() == {"random", "best", "random_range", "best_range"}
    assert report["deaths"][0]["cause"] == "the event `wave`"
    assert report["moves_range"][0] < report["moves"] < report["moves_range"][1]
    assert report["unfinished_range"][0] == report["unfinished"] == 0 < report["unfinished_range"][1]
    assert report["state_ranges"]["deck"][0] < 0.8 < report["state_ranges"]["deck"][1]
    assert report["deaths"][0]["chance_range"] == list(found.deaths[0].chance_range)
    table = " ".join(as_table(found, "Ferry", False, PLAIN).split())
    assert "10,000 random readings" in table
    assert "0% to 0.06% of random readings never end" in table
    assert re.search(r"takes 2\.\d to 2\.\d moves", table)
    assert re.search(r"\d% to [\d.]+% \S+ the event `wave`.*\d% to [\d.]+% #+ deck", table)


def test_every_sampled_figure_on_a_map_is_a_range():
    loaded = storyrunner.load(FERRY)
    chart = build_diagram(model_of(loaded))
    mark_odds(chart, sampled(loaded))
    figures = [line.text for node in chart.nodes for line in node.lines if line.style == "odds"]
    assert figures[0] == "reached 100%"
    assert [bool(re.search(r"\d% to \d", text)) for text in figures[1:] if "best play" not in text] == [True] * 4
    assert chart.notes[0].startswith("Sampled odds")
    assert chart.notes[-1] == "No ending at all: 0% to 0.06%."


def test_figures_without_logic_that_was_left_out_say_so():
    loaded = story("states: {a: {unconverted: a lock, options: [won]}, won: {ending: win}}")
    found, chart = storyrunner.odds(loaded), build_diagram(model_of(loaded))
    mark_odds(chart, found)
    assert "for the story as it stands" in as_table(found, "Lock", False, PLAIN)
    assert "for the story as it stands" in chart.notes[-1]
    assert json.loads(as_json(found, False))["unconverted"] == ["a lock"]


@pytest.mark.parametrize("name", ["won.walk.yaml", "won.yaml"])
def test_a_walkthrough_is_named_as_one(cli, tmp_path, name):
    (tmp_path / name).write_text("story: house\nsteps: [look]")
    done = cli("odds", name)
    assert (done.returncode, done.stdout) == (1, "")
    assert "is a walkthrough, not a story" in done.stderr


@pytest.mark.parametrize(
    ("between", "shown"),
    [((0.49291, 0.49299), "49.2% to 49.3%"), ((0, 5e-6), "0% to 0.01%"), ((0.99999, 1), "99.99% to 100%")],
)
def test_a_range_is_rounded_outward(between, shown):
    assert percent_range(*between) == shown


def test_the_odds_are_still_given_if_there_is_no_time_for_the_lists():
    found = storyrunner.odds(storyrunner.load(FERRY))
    with patch.object(method, "marked_cfg", side_effect=OutOfBudget):
        table = " ".join(as_table(found, "Ferry", False, PLAIN).split())
        with pytest.raises(ValueError, match="too large to find how often each state is reached"):
            as_json(found, with_states=True)
    assert "harbour lose 20.0%" in table
    assert "is reached within the budget. Allow more time with `--budget`." in table


@pytest.mark.parametrize("columns", [50, 80, 120])
def test_the_table_fits_and_keeps_the_story_s_text_as_text(columns):
    found = storyrunner.odds(story(f'states: {{a: {{to: &e "\\e[2J{"x" * 200}"}}, *e : {{ending: win}}}}'))
    table = as_table(found, "\x1b]0;title", True, PLAIN._replace(columns=columns))
    assert "\x1b" not in table
    assert max(map(len, table.splitlines())) <= columns


@pytest.mark.parametrize(
    ("chance", "shown"),
    [(0, "0%"), (1e-300, "<0.01%"), (0.004, "0.40%"), (Fraction(1, 3), "33.3%"), (1 - 1e-12, ">99.99%"), (1.0, "100%")],
)
def test_nothing_is_rounded_to_a_certainty(chance, shown):
    assert percent(chance) == shown


@pytest.mark.skipif(sys.platform != "linux", reason="the limit on address space")
@pytest.mark.parametrize("megabytes", [150, 300, 450])
def test_little_memory_gives_an_answer_and_no_abort(megabytes):
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_AS, ({megabytes} << 20,) * 2)"
    run = [sys.executable, "-c", f"{limit}; from storyrunner.cli.main import main; main()"]
    done = subprocess.run([*run, "odds", FERRY], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    assert "78.2%" in done.stdout
    assert "too little memory" in done.stdout or "the event `wave`" in done.stdout
