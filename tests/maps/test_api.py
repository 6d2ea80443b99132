import graphviz
import pytest

import storyrunner
from tests.helpers import CASES
from tests.maps.samples import svg_lines

FERRY = CASES / "stories" / "ferry.yaml"


def test_graph_is_a_digraph_that_shows_itself_without_dot(monkeypatch):
    monkeypatch.setenv("PATH", "")
    drawn = storyrunner.graph(storyrunner.load(FERRY))
    assert isinstance(drawn, graphviz.Digraph)
    changed = drawn.copy()
    changed.node("mine")
    assert {"Buy a ticket", "mine"} <= set(svg_lines(changed._repr_mimebundle_()["image/svg+xml"].encode()))
    assert drawn._repr_mimebundle_(include=["text/plain"]) == {}


def test_graph_takes_a_view():
    story = storyrunner.load(FERRY)
    assert "Buy a ticket" not in storyrunner.graph(story, around="island", depth=0).source
    assert "coins" not in storyrunner.graph(story, brief=True).source
    with pytest.raises(ValueError, match="Did you mean `island`"):
        storyrunner.graph(story, around="iland")
