"""A picture of any chart within a time limit: the best layout that can be had, and a word on which it is."""

import re
import struct
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import graphviz

from storyrunner.maps.chart import Chart, Node
from storyrunner.maps.dot import Layout, draw
from storyrunner.maps.graphviz_process import LayoutError, render
from storyrunner.maps.views import overview
from storyrunner.support.graphs import components
from storyrunner.support.words import plural

DEFAULT_SECONDS = 30.0

# Nodes and links together, past which a layout would take minutes and its picture could not be read.
_MOST_FOR_FULL = 2_500
_MOST_FOR_QUICK = 3_200
_MOST_ROWS_CROSSED, _MOST_ROWS_A_LINK = 4_000, 15
_SHARE_FOR_FULL = 0.7
_MOST_PARTS_IN_RANKS = 16
# The last resort does no search, so it gets this long however small the limit was.
_SECONDS_FOR_GRID = 30.0
_DOTS_PER_INCH, _MOST_INCHES = 120, 100


class Picture(NamedTuple):
    content: bytes
    notes: list[str]
    """How it falls short of what was asked for."""


def best_layout(chart: Chart) -> Layout:
    if chart.is_overview:
        is_crowded = len(chart.nodes) > _MOST_PARTS_IN_RANKS or len(chart.links) > 3 * len(chart.nodes)
        return "grid" if is_crowded else "full"
    return "spread" if _is_tangled(chart) else "full"


def _is_tangled(chart: Chart) -> bool:
    """Whether the links would each cross many rows of a top-down layout, which is what makes one slow."""
    onward: dict[Node, list[Node]] = {node: [] for node in chart.nodes}
    for link in chart.links:
        if not link.in_words:
            onward[link.source].append(link.target)
    # Within a loop, `components` keeps the order of its depth-first search, which is how Graphviz ranks one.
    parts = list(components(chart.nodes, onward.__getitem__))
    place = {node: number for number, node in enumerate(node for part in reversed(parts) for node in part)}
    pairs = sorted({tuple(sorted((place[node], place[target]))) for node in onward for target in onward[node]})
    rows = [0] * len(place)
    for upper, lower in pairs:
        rows[lower] = max(rows[lower], rows[upper] + (upper != lower))
    crossed = sum(rows[lower] - rows[upper] for upper, lower in pairs)
    return crossed > max(_MOST_ROWS_CROSSED, _MOST_ROWS_A_LINK * len(pairs))


def picture(
    chart: Chart,
    format: str,
    seconds: float = DEFAULT_SECONDS,
    progress: Callable[[str], None] = lambda doing: None,
    drawn: graphviz.Digraph | None = None,
) -> Picture:
    """`drawn` is the chart in its best layout, if the caller has that already. Raises LayoutError if nothing works."""
    deadline = time.monotonic() + seconds
    size, best = len(chart.nodes) + len(chart.links), best_layout(chart)
    why = f"{plural(chart.state_count, 'state')} and {plural(len(chart.links), 'link')} are too many to draw in full"
    if size <= _MOST_FOR_FULL and best == "full":
        try:
            progress("Laying out the map")
            return _rendered(drawn or draw(chart), format, seconds * _SHARE_FOR_FULL, [])
        except LayoutError as error:
            why = f"The full layout {error}"
    if size <= _MOST_FOR_QUICK and not chart.is_overview:
        why = "The links are too tangled to run from top to bottom" if best == "spread" else why
        note = f"{why}, so this is a quick layout, in which lines and labels may overlap."
        try:
            progress("Trying a quick layout")
            quick = draw(_noted(chart, note), "spread" if best == "spread" else "quick")
            return _rendered(quick, format, deadline - time.monotonic(), [note])
        except LayoutError as error:
            why = f"{why}, and a quick layout {error}"
    notes = []
    if not chart.is_overview:
        notes = [f"{why}, so this is an overview."]
        chart = _noted(overview(chart), notes[0])
    progress("Drawing the overview")
    layout: Layout = best_layout(chart) if notes else "grid"
    return _rendered(draw(chart, layout), format, max(seconds, _SECONDS_FOR_GRID), notes)


def _noted(chart: Chart, note: str) -> Chart:
    return replace(chart, notes=[*chart.notes, note])


def _rendered(graph: graphviz.Digraph, format: str, seconds: float, notes: list[str]) -> Picture:
    if format == "png":
        graph.graph_attr.update(dpi=str(_DOTS_PER_INCH), size=f"{_MOST_INCHES},{_MOST_INCHES}")
    content = render(graph.source, format, seconds)
    if format == "png" and max(struct.unpack(">II", content[16:24])) >= _DOTS_PER_INCH * _MOST_INCHES - 1:
        notes = [*notes, "The picture was scaled down to fit a PNG. SVG and PDF stay sharp at any size."]
    elif format == "svg":
        # These hold the made-up ids, which a browser would show as tooltips.
        content = re.sub(rb"<title>[^<]*</title>\r?\n|<!-- n\d[^>]*-->\r?\n", b"", content)
    return Picture(content, notes)
