"""Worlds that are far too large to list."""

import random

import pytest

from storyrunner.checks.check import check_draft
from storyrunner.story import read_draft
from tools import shapes


def checked(story):
    text = "\n".join(shapes.to_yaml(story))
    return check_draft("story.yaml", read_draft("story.yaml", text), seconds=300)


@pytest.mark.parametrize(("kind", "size", "seed"), [("puzzle", 30, 1), ("adventure", 15, 2)])
@pytest.mark.parametrize("has_slip", [False, True])
def test_the_proof_completes_and_finds_the_slip(kind, size, seed, has_slip):
    make, _, rule = shapes.KINDS[kind]
    report = checked(make(size, random.Random(seed), has_slip)[0])
    assert report.proof == "complete"
    assert [(finding.rule, bool(finding.witness)) for finding in report.findings] == [(rule, True)] * has_slip
