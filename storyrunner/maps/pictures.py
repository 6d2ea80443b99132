"""A picture of any diagram within a time limit: the best layout that can be had, and a word on which it is."""

import re
import struct
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import graphviz

from storyrunner.maps.diagram import Diagram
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


def best_layout(diagram: Diagram) -> Layout:
    if diagram.is_overview:
        is_crowded = len(diagram.nodes) > _MOST_PARTS_IN_RANKS or len(diagram.links) > 3 * len(diagram.nodes)
        return "grid" if is_crowded else "full"
    return "spread" if _is_tangled(diagram) else "full"


def _is_tangled(diagram: Diagram) -> bool:
    """Whether the links would each cross many rows of a top-down layout, which is what makes one slow."""
    onward = diagram.targets(with_worded=False)
    # Within a loop, `components` keeps the order of its depth-first search, which is how Graphviz ranks one.
    parts = list(components(diagram.nodes, onward.__getitem__))
    place = {node: number for number, node in enumerate(node for part in reversed(parts) for node in part)}
    pairs = sorted({tuple(sorted((place[node], place[target]))) for node in onward for target in onward[node]})
    rows = [0] * len(place)
    for upper, lower in pairs:
        rows[lower] = max(rows[lower], rows[upper] + (upper != lower))
    crossed = sum(rows[lower] - rows[upper] for upper, lower in pairs)
    return crossed > max(_MOST_ROWS_CROSSED, _MOST_ROWS_A_LINK * len(pairs))


def picture(
    diagram: Diagram,
    format: str,
    seconds: float = DEFAULT_SECONDS,
    progress: Callable[[str], None] = lambda doing: None,
    drawn: graphviz.Digraph | None = None,
) -> Picture:
    """`drawn` is the diagram in its best layout, if the caller has it. Raises LayoutError if nothing works."""
    deadline = time.monotonic() + seconds
    size, best = len(diagram.nodes) + len(diagram.links), best_layout(diagram)
    why = (
        f"{plural(diagram.state_count, 'state')} and {plural(len(diagram.links), 'link')} are too many to draw in full"
    )
    if size <= _MOST_FOR_FULL and best == "full":
        try:
            progress("Laying out the map")
            return _rendered(drawn or draw(diagram), format, seconds * _SHARE_FOR_FULL, [])
        except LayoutError as error:
            why = f"The full layout {error}"
    if size <= _MOST_FOR_QUICK and not diagram.is_overview:
        why = "The links are too tangled to run from top to bottom" if best == "spread" else why
        note = f"{why}, so this is a quick layout, in which lines and labels may overlap."
        try:
            progress("Trying a quick layout")
            quick = draw(_noted(diagram, note), "spread" if best == "spread" else "quick")
            return _rendered(quick, format, deadline - time.monotonic(), [note])
        except LayoutError as error:
            why = f"{why}, and a quick layout {error}"
    notes = []
    if not diagram.is_overview:
        notes = [f"{why}, so this is an overview."]
        diagram = _noted(overview(diagram), notes[0])
    progress("Drawing the overview")
    layout: Layout = best_layout(diagram) if notes else "grid"
    return _rendered(draw(diagram, layout), format, max(seconds, _SECONDS_FOR_GRID), notes)


def _noted(diagram: Diagram, note: str) -> Diagram:
    return replace(diagram, notes=[*diagram.notes, note])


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
