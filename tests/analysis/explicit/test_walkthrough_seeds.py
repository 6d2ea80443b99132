"""Walkthroughs beside a story leave footprints for the search."""

import os

import pytest

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.reduce import cfg_for_proof
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.stepper import Stepper
from storyrunner.checks.walkthrough_seeds import follow_walkthroughs
from storyrunner.story import load, program_of
from tests.helpers import STORIES

TALE = """
states:
  a: {options: [{text: Dig, then: {if: d100 == 77, to: gold}}, {text: Rest, to: b}]}
  b: {options: [{text: Sleep, to: bed}]}
  gold: {ending: win}
  bed: {ending: neutral}
"""
WIN = "steps: [{do: Dig, luck: [77]}]"


def followed(path):
    program, budget = program_of(load(path)), Budget(600)
    simulator = Simulator(Stepper(cfg_for_proof(program, budget)), budget)
    follow_walkthroughs(str(path), program, simulator)
    return simulator


def endings(simulator):
    nodes = [simulator.stepper.cfg.nodes[node] for node in simulator.footprints]
    return {node.origin.state.id for node in nodes if node.kind is Kind.END}


def beside(folder, walk):
    (folder / "tale.yaml").write_text(TALE)
    (folder / "other.yaml").write_text(TALE)
    (folder / "a.walk.yaml").write_bytes(walk.encode("latin-1"))
    return folder / "tale.yaml"


@pytest.mark.parametrize("name", ["lighthouse", "barrow", "saltmarsh"])
def test_each_bundled_walkthrough_is_followed_to_its_ending_with_the_luck_of_its_seed(name):
    written = {path.name.split(".")[0].split("-")[1] for path in STORIES.glob(f"walkthroughs/{name}-*")}
    states = {state.id for state in program_of(load(STORIES / f"{name}.yaml")).states}
    assert endings(followed(STORIES / f"{name}.yaml")) >= written & states > {"death"}


@pytest.mark.parametrize("back", ["undo", "restart"])
def test_moves_that_are_taken_back(tmp_path, back):
    story = beside(tmp_path, f"story: tale.yaml\nsteps: [Rest, {back}, nonsense, {{do: Dig, luck: [77]}}]")
    assert endings(followed(story)) == {"gold"}


@pytest.mark.parametrize(
    "walk",
    [
        f"story: other.yaml\n{WIN}",
        f"story: missing.yaml\n{WIN}",
        f'story: "tale\\0"\n{WIN}',
        WIN,
        "story: tale.yaml\nsteps: [{do: Dig, luck: [yes, 1000]}]",
        "story: tale.yaml\nsteps: [{",
        "\0\xff\xfe",
        f"story: tale.yaml\n{WIN}\n" + "# filler\n" * 50_000,
    ],
    ids=range(8),
)
def test_one_that_is_unrelated_broken_or_huge_is_passed_over(tmp_path, walk):
    story = beside(tmp_path, walk)
    (tmp_path / "b.walk.yaml").write_text("story: tale.yaml\nsteps: [Rest, Sleep]")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "c.walk.yaml")
    assert endings(followed(story)) == {"bed"}
