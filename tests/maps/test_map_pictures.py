"""DOT, Mermaid and the pictures that Graphviz makes."""

import os
import re
import shutil
import subprocess
import sys

import graphviz
import pytest

import storyrunner
from storyrunner.maps import pictures
from storyrunner.maps.annotations import mark_odds
from storyrunner.maps.charting import survey
from storyrunner.maps.dot import draw
from storyrunner.maps.graphviz_process import LayoutError, render
from storyrunner.maps.mermaid import fits, mermaid
from storyrunner.maps.outline import outline
from storyrunner.maps.page import page
from storyrunner.maps.pictures import best_layout, picture
from storyrunner.maps.views import abridge, overview
from storyrunner.story import model_of
from tests.analysis.odds.odds_helpers import sampled
from tests.helpers import CASES, ROOT, STORIES
from tests.maps.samples import AWKWARD, LONG_WORD, LONG_WORDS, chart_of, named, squeezed, svg_lines, tangle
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
    content, notes = picture(chart_of(FERRY.read_text()), format)
    assert (content[:4], notes) == (start, [])


def test_any_text_appears_as_itself_in_svg(either_graphviz):
    lines = svg_lines(picture(chart_of(named([*AWKWARD, "bell\x07\uffff", LONG_WORDS, LONG_WORD])), "svg").content)
    for name in [*AWKWARD[1:], "bell\ufffd\ufffd"]:
        assert lines.count(name) == 3, name
    for name in (LONG_WORDS, LONG_WORD):
        assert squeezed("".join(lines)).count(squeezed(name)) == 3


def test_any_text_appears_as_itself_in_the_outline():
    text = outline(chart_of(named([*AWKWARD, LONG_WORDS, "red\x1b[31m"])))
    for name in [*AWKWARD, LONG_WORDS, "red\ufffd[31m"]:
        assert f"\nChapter: {name}\n\nWinning ending: {name}\n" in text
        assert f"  Option to {name}: {name}\n" in text


def test_any_text_appears_as_itself_in_mermaid():
    labels = re.findall(r'-->\|"([^"|<>`\\&]*)"\|', mermaid(chart_of(named(AWKWARD))))
    decoded = [re.sub(r"#(\d+);", lambda match: chr(int(match[1])), label).replace("\u2060", "") for label in labels]
    assert decoded == AWKWARD


@pytest.mark.parametrize(
    ("words", "obeyed"),
    [
        ("a redirection\xa0 LR", r"direction\s+LR"),
        ("direction TB", r"direction\s+TB"),
        ("a style:\n#1", r"style.*:\S*#.*;"),
        ("fab:fa-car", r"(:|#58;)fa-"),
        ("\ufb02° ¶ß", r"(\ufb02|#64258;)(°|#176;)|(¶|#182;)(ß|#223;)"),
    ],
)
def test_mermaid_finds_nothing_to_obey_in_a_text(words, obeyed):
    """Its own patterns, which pay no heed to quotes."""
    chart = chart_of(named([words]))
    chart.notes.append(words)
    assert not re.search(obeyed, mermaid(chart))


def test_mermaid_has_shapes_chapters_and_two_way_exits():
    text = mermaid(
        chart_of("""
            states:
              hall: {chapter: House, exits: {down: cellar, out: lawn}}
              cellar: {exits: {up: hall}}
              lawn: {ending: win}
        """)
    )
    assert '  subgraph c0["House"]\n    n0[["<b>START</b><br><b>hall</b>"]]\n  end\n' in text
    assert '  n2(["<b>WIN</b><br><b>lawn</b>"])\n' in text
    assert '  n0 <-->|"down → cellar<br>up → hall"| n1\n' in text


@pytest.mark.parametrize(("size", "expected"), [(50, True), (300, False)])
def test_too_much_for_mermaid_is_noticed(size, expected):
    chart = chart_of(generate("book", size))
    assert fits(chart, mermaid(chart)) == expected


def test_every_format_shows_the_ranges_of_sampled_odds():
    story = storyrunner.load(FERRY)
    chart = survey(model_of(story))
    mark_odds(chart, sampled(story))
    abridge(chart)
    ranges = [line.text for node in chart.nodes for line in node.lines if "% to " in line.text]
    assert len(ranges) >= 4
    with_legends = ["".join(svg_lines(picture(chart, "svg").content)), page(chart)]
    for written in (*with_legends, outline(chart), mermaid(chart)):
        assert [text for text in (*ranges, "Sampled odds") if squeezed(text) not in squeezed(written)] == []
    assert all("sampled odds, with their range" in written for written in with_legends)


def test_chapters_are_clusters():
    assert draw(chart_of(generate("book", 120))).source.count("subgraph cluster_") == 3


def test_a_tangled_story_gets_a_quick_layout_of_every_state(either_graphviz):
    content, notes = picture(chart_of(tangle(120)), "svg", seconds=120)
    assert "too tangled" in notes[0]
    assert {f"s{number}" for number in range(120)} <= set(svg_lines(content))


@pytest.mark.parametrize("story", [generate("book", 500), generate("saga", 300)])
def test_an_ordinary_long_story_is_not_tangled(story):
    assert best_layout(chart_of(story)) == "full"


def test_with_no_time_the_picture_is_an_overview_and_says_so(either_graphviz):
    content, notes = picture(chart_of(generate("book", 120)), "svg", seconds=0.001)
    assert notes == ["The full layout ran out of time, and a quick layout ran out of time, so this is an overview."]
    assert {notes[0], "Chapter 3"} <= set(svg_lines(content))


def test_a_failed_layout_gives_way_to_a_quick_one(monkeypatch):
    def only_quick(source, format, seconds):
        if "xlabel" not in source:
            raise LayoutError("ran out of time")
        return render(source, format, seconds)

    monkeypatch.setattr(pictures, "render", only_quick)
    content, notes = picture(chart_of(FERRY.read_text()), "svg")
    assert "this is a quick layout" in notes[0]
    assert "Buy a ticket" in svg_lines(content)


def test_a_large_story_is_never_handed_to_graphviz(monkeypatch):
    sources = []
    monkeypatch.setattr(pictures, "render", lambda source, format, seconds: sources.append(source) or b"")
    notes = picture(chart_of(generate("book", 1000)), "svg").notes
    assert notes == ["1,000 states and 2,997 links are too many to draw in full, so this is an overview."]
    assert [source.count("->") for source in sources] == [20]


def test_a_crowded_overview_is_drawn_in_rows(either_graphviz):
    chart = overview(chart_of(tangle(300)))
    assert best_layout(chart) == "grid"
    assert {node.title for node in chart.nodes} <= set(svg_lines(picture(chart, "svg").content))


def test_a_slow_layout_is_stopped(either_graphviz):
    with pytest.raises(LayoutError, match="ran out of time"):
        render(draw(chart_of(tangle(300))).source, "svg", 0.5)


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for dot is a shell script")
def test_the_bundled_graphviz_takes_over_from_a_broken_one(tmp_path, monkeypatch):
    (tmp_path / "dot").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "dot").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert svg_lines(render("digraph { a }", "svg", 60)) == ["a"]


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


def test_the_same_story_gives_the_same_dot():
    script = (
        "import storyrunner, sys; print(ascii([storyrunner.graph(storyrunner.load(p)).source for p in sys.argv[1:]]))"
    )
    command = [sys.executable, "-c", script, *sorted(STORIES.glob("*.yaml"))]
    runs = [subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"]
    assert runs[0] == runs[1]


def test_the_map_in_the_docs_is_up_to_date():
    drawn = storyrunner.graph(storyrunner.load(STORIES / "starship.yaml"))
    kept = (ROOT / "docs" / "images" / "starship.svg").read_bytes()
    assert sorted(svg_lines(kept)) == sorted(svg_lines(render(drawn.source, "svg", 60))), (
        "Run `storyrunner graph starship -o docs/images/starship.svg`."
    )
