"""Worlds that are far too large to list."""

import json
import random

import pytest

from storyrunner.checks.check import check_draft
from storyrunner.story import read_draft
from tests.analysis.worlds import built_worlds
from tools import shapes


def findings(text):
    report = check_draft("story.yaml", read_draft("story.yaml", text), seconds=300)
    assert report.proof == "complete"
    return [(finding.rule, bool(finding.witness)) for finding in report.findings]


@pytest.mark.parametrize(("kind", "size", "seed"), [("puzzle", 30, 1), ("adventure", 15, 2)])
@pytest.mark.parametrize("has_slip", [False, True])
def test_the_proof_completes_and_finds_the_slip(kind, size, seed, has_slip):
    make, _, rule = shapes.KINDS[kind]
    text = "\n".join(shapes.to_yaml(make(size, random.Random(seed), has_slip)[0]))
    assert findings(text) == [(rule, True)] * has_slip


BUILT = {
    "one-way exits": (built_worlds.one_way_exits(15), []),
    "keys that must be held": (built_worlds.held_keys(10), []),
    "keys that can be shut in": (built_worlds.held_keys(10, way_out_is_free=True), [("trap", True)]),
    "a narrow passage": (built_worlds.narrow_passage(15), [("never-offered", False)]),
    "a lever": (built_worlds.lever(15), []),
    "a lamp that dies for good": (built_worlds.dying_lamp(10), [("unwinnable", True)]),
    "a bag and a thief": (built_worlds.bag_and_thief(15), []),
}


@pytest.mark.parametrize("name", BUILT)
def test_the_proof_completes_on_worlds_that_are_built_otherwise(name):
    story, expected = BUILT[name]
    assert findings(json.dumps(story)) == expected
