import os
import shutil

import pytest

import storyrunner
from storyrunner.maps import pictures
from storyrunner.maps.dot import draw
from storyrunner.maps.graphviz_process import LayoutError, render
from storyrunner.maps.pictures import best_layout, picture
from storyrunner.maps.views import overview
from tests.helpers import CASES, ROOT, STORIES
from tests.maps.samples import AWKWARD, LONG_WORD, LONG_WORDS, diagram_of, named, squeezed, svg_lines, tangle
from tools.generate import generate

FERRY = CASES / "stories" / "ferry.yaml"


@pytest.fixture(params=["installed", "bundled"])
def either_graphviz(request, monkeypatch):
    if request.param == "bundled":
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    else:
        # So that the bundled copy cannot step in and hide a failure.
        monkeypatch.setattr("storyrunner.maps.graphviz_process._BUNDLED", "missing.py")


@pytest.mark.parametrize(("format", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_each_format(either_graphviz, format, start):
    content, notes = picture(diagram_of(FERRY.read_text()), format)
    assert (content[:4], notes) == (start, [])


def test_any_text_appears_as_itself_in_svg(either_graphviz):
    lines = svg_lines(picture(diagram_of(named([*AWKWARD, "bell\x07\uffff", LONG_WORDS, LONG_WORD])), "svg").content)
    for name in [*AWKWARD[1:], "bell\ufffd\ufffd"]:
        assert lines.count(name) == 3, name
    for name in (LONG_WORDS, LONG_WORD):
        assert squeezed("".join(lines)).count(squeezed(name)) == 3


def test_a_tangled_story_gets_a_quick_layout_of_every_state(either_graphviz):
    content, notes = picture(diagram_of(tangle(120)), "svg", seconds=120)
    assert "too tangled" in notes[0]
    assert {f"s{number}" for number in range(120)} <= set(svg_lines(content))


@pytest.mark.parametrize("story", [generate("book", 500), generate("saga", 300)])
def test_an_ordinary_long_story_is_not_tangled(story):
    assert best_layout(diagram_of(story)) == "full"


def test_with_no_time_the_picture_is_an_overview_and_says_so(either_graphviz):
    content, notes = picture(diagram_of(generate("book", 120)), "svg", seconds=0.001)
    assert notes == ["The full layout ran out of time, and a quick layout ran out of time, so this is an overview."]
    assert {notes[0], "Chapter 3"} <= set(svg_lines(content))


def test_a_failed_layout_gives_way_to_a_quick_one(monkeypatch):
    def only_quick(source, format, seconds):
        if "xlabel" not in source:
            raise LayoutError("ran out of time")
        return render(source, format, seconds)

    monkeypatch.setattr(pictures, "render", only_quick)
    content, notes = picture(diagram_of(FERRY.read_text()), "svg")
    assert "this is a quick layout" in notes[0]
    assert "Buy a ticket" in svg_lines(content)


def test_a_large_story_is_never_handed_to_graphviz(monkeypatch):
    sources = []
    monkeypatch.setattr(pictures, "render", lambda source, format, seconds: sources.append(source) or b"")
    notes = picture(diagram_of(generate("book", 1000)), "svg").notes
    assert notes == ["1,000 states and 2,997 links are too many to draw in full, so this is an overview."]
    assert [source.count("->") for source in sources] == [20]


def test_a_crowded_overview_is_drawn_in_rows(either_graphviz):
    diagram = overview(diagram_of(tangle(300)))
    assert best_layout(diagram) == "grid"
    assert {node.title for node in diagram.nodes} <= set(svg_lines(picture(diagram, "svg").content))


def test_a_slow_layout_is_stopped(either_graphviz):
    with pytest.raises(LayoutError, match="ran out of time"):
        render(draw(diagram_of(tangle(300))).source, "svg", 0.5)


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for dot is a shell script")
def test_the_bundled_graphviz_takes_over_from_a_broken_one(tmp_path, monkeypatch):
    (tmp_path / "dot").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "dot").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert svg_lines(render("digraph { a }", "svg", 60)) == ["a"]


def test_the_map_in_the_docs_is_up_to_date():
    drawn = storyrunner.graph(storyrunner.load(STORIES / "starship.yaml"))
    kept = (ROOT / "docs" / "images" / "starship.svg").read_bytes()
    assert sorted(svg_lines(kept)) == sorted(svg_lines(render(drawn.source, "svg", 60))), (
        "Run `storyrunner graph starship -o docs/images/starship.svg`."
    )
