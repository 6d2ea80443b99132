"""Maps of generated stories, which use the whole format."""

import json
import random

import pytest

import storyrunner
from storyrunner.checks.check import check_draft
from storyrunner.maps.annotations import mark_problems
from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.maps.dot import draw
from storyrunner.maps.html_page import page
from storyrunner.maps.mermaid import mermaid
from storyrunner.maps.outline import outline
from storyrunner.maps.views import select
from storyrunner.story import read_draft
from storyrunner.support.graphs import reachable
from tests.oracle.generate import generate


def states_seen_in_play(story, seed):
    luck = random.Random(seed)
    try:
        game = storyrunner.Game(story, seed=seed)
    except storyrunner.StoryError:
        return set()
    seen = {game.turn.state}
    for _ in range(40):
        open_numbers = [number for number, choice in enumerate(game.turn.choices, 1) if choice.locked is None]
        if not open_numbers or not game.send(str(luck.choice(open_numbers))).ok:
            break
        seen.add(game.turn.state)
    return seen


@pytest.mark.parametrize("seed", range(40))
def test_the_map_has_a_way_to_wherever_play_goes(seed):
    draft = read_draft("story.json", json.dumps(generate(seed)))
    diagram = build_diagram(draft.model)
    roots = [node for node in diagram.nodes if node.is_start or not node.state]
    on_the_map = reachable(roots, lambda node: [link.target for link in diagram.links if link.source is node])
    assert states_seen_in_play(draft.story(), seed) <= {node.state.id for node in on_the_map if node.state}

    mark_problems(diagram, check_draft("story.json", draft, quick=seed >= 10))
    for view in (diagram, select(diagram, depth=1)):
        for text in (draw(view).source, mermaid(view), outline(view), page(view)):
            assert all(finding.rule in text for node in view.nodes for finding in node.findings)
