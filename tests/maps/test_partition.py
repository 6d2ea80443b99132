import pytest

from storyrunner.maps.partition import LARGEST_CHAPTER, divide
from storyrunner.maps.views import part_views
from tests.maps.samples import diagram_of, tangle
from tools.generate import generate

STAR = {"states": {"hub": {"options": [f"s{n}" for n in range(300)]}} | {f"s{n}": {"to": "hub"} for n in range(300)}}


TINY_CHAPTERS = {"states": {f"s{n}": {"chapter": f"c{n}", "to": f"s{(n + 1) % 300}"} for n in range(300)}}


@pytest.mark.parametrize("story", [generate("book", 300), generate("saga", 300), tangle(300), STAR, TINY_CHAPTERS])
def test_parts_are_few_and_small_and_drop_nothing(story):
    diagram = diagram_of(story)
    parts = divide(diagram)
    assert sorted(id(node) for part in parts for node in part.nodes) == sorted(map(id, diagram.nodes))
    assert len(parts) <= 15
    assert max(len(part.nodes) for part in parts) <= LARGEST_CHAPTER
    for part, view in zip(parts, part_views(diagram, parts), strict=True):
        inside = set(part.nodes)
        drawn = {
            (link.source, target)
            for link in view.links
            for target in link.target.members or [link.target]
            if link.source in inside
        }
        assert drawn == {(link.source, link.target) for link in diagram.links if link.source in inside}


def test_parts_follow_the_links_and_not_the_order_of_the_file():
    states = {f"s{n}": {"options": [f"s{(n + step) % 90}" for step in (3, 6, 9)]} for n in range(90)}
    parts = divide(diagram_of({"states": states}))
    assert [{int(node.title[1:]) % 3 for node in part.nodes} for part in parts] == [{0}, {1}, {2}]
