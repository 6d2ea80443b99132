"""A diagram in Graphviz's language. Story text appears only inside labels, and only through `_escaped`."""

import html
from collections import Counter
from dataclasses import replace
from math import ceil, sqrt
from typing import Literal

import graphviz

from storyrunner.maps import theme
from storyrunner.maps.diagram import Diagram, Line, Link, Node
from storyrunner.maps.labels import LINK_WIDTH, NODE_WIDTH, arrows, entries, heading, wrapped
from storyrunner.maps.legend import legend

Layout = Literal["full", "quick", "spread", "grid"]
"""`full` and `quick` run from top to bottom, but only `full` makes room for every label. `spread` puts linked nodes
near each other, with no top or bottom. `grid` puts the nodes in rows, without any search."""

_FONT = "Arial"
_SHAPES = {
    "rounded": {"shape": "box"},
    "box": {"shape": "box"},
    "double": {"shape": "box", "peripheries": "2"},
    "rings": {"shape": "ellipse", "peripheries": "2", "margin": "0.06,0.02"},
    "octagon": {"shape": "octagon", "margin": "0.08,0.02"},
    "hexagon": {"shape": "hexagon", "margin": "0.04,0.02"},
    "note": {"shape": "note"},
    "folder": {"shape": "folder"},
}
_LAYOUTS: dict[Layout, dict[str, str]] = {
    "full": {"nodesep": "0.35", "ranksep": "0.45"},
    "quick": {"ranksep": "0.9", "splines": "line", "nslimit": "1", "nslimit1": "1", "mclimit": "0.1"},
    "spread": {
        "layout": "neato",
        "overlap": "vpsc",
        "sep": "+40",
        "maxiter": "200",
        "splines": "line",
        "outputorder": "edgesfirst",
    },
    "grid": {"layout": "neato", "splines": "line", "outputorder": "edgesfirst"},
}
_SAMPLES = {"solid": "———", "dashed": "– – –", "dotted": "· · · ·"}
# Past this many nodes and links, straightening the lines would take most of the time.
_MOST_FOR_POLISH = 500
_MOST_ARROWS_UNWIDENED = 8
_LEGEND_COLUMNS = 9
_INDENT, _DEEPEST_INDENT = "\xa0" * 3, 8
_GAP = '<TR><TD HEIGHT="4"></TD></TR>'
_TABLE = '<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="{padding}">{rows}</TABLE>'


def draw(diagram: Diagram, layout: Layout = "full", graph: graphviz.Digraph | None = None) -> graphviz.Digraph:
    """Fills `graph`, or a new one."""
    graph = graphviz.Digraph() if graph is None else graph
    graph.name = "story"
    graph.graph_attr.update(_LAYOUTS[layout], fontname=_FONT, label=_banner(diagram), labelloc="t", pad="0.25")
    # The bundled Graphviz has no default label, which a node added by the caller would need.
    graph.node_attr.update(label=r"\N", fontname=_FONT, margin="0.14,0.07", height="0.4")
    graph.edge_attr.update(fontname=_FONT, arrowsize="0.75")
    # Ids are made up, since Graphviz reads a colon in one as a port.
    names = {node: f"n{number}" for number, node in enumerate(diagram.nodes)}
    drawn = arrows(diagram)
    if layout == "grid":
        for node, position in zip(diagram.nodes, _grid(diagram.nodes), strict=True):
            graph.node(names[node], pos=position, **_node_attributes(node))
    elif layout == "spread":
        graph.edge_attr["len"] = "6"
        for node in diagram.nodes:
            # This layout draws no clusters.
            chapter = [Line(f"in {node.chapter}", "note")] if node.chapter else []
            graph.node(names[node], **_node_attributes(replace(node, lines=chapter + node.lines)))
    else:
        _add_nodes(graph, diagram, names, Counter(end for arrow in drawn for end in (arrow.source, arrow.target)))
    if layout == "full" and len(diagram.nodes) + len(diagram.links) > _MOST_FOR_POLISH:
        graph.graph_attr["nslimit"] = "2"
    elif layout == "full" and "newrank" in graph.graph_attr:
        # Lines inside clusters take longer to untangle.
        graph.graph_attr["mclimit"] = "6"
    for arrow in drawn:
        graph.edge(names[arrow.source], names[arrow.target], **_edge_attributes(arrow, layout))
    return graph


def _add_nodes(graph: graphviz.Digraph, diagram: Diagram, names: dict[Node, str], degrees: Counter[Node]) -> None:
    chapters = diagram.chapters()
    if len(chapters.keys() - {None}) == 1 and any(node.kind == "stub" for node in diagram.nodes):
        # A view within one chapter needs no frame, and Graphviz untangles it better without one.
        chapters = {None: diagram.nodes}
    if chapters.keys() != {None}:
        # The older ranking treats each cluster as one rigid block, and can fail on links between them.
        graph.graph_attr["newrank"] = "true"
    # Graphviz breaks loops in the order in which it meets the nodes, so this keeps the start at the top.
    graph.body += [f"\t{names[node]}\n" for node in diagram.nodes if node.is_start]
    for number, (chapter, nodes) in enumerate(chapters.items()):
        home = graph if chapter is None else graphviz.Digraph(f"cluster_{number}")
        for node in nodes:
            attributes = _node_attributes(node)
            if degrees[node] > _MOST_ARROWS_UNWIDENED and attributes["shape"] == "box":
                # A hub's arrows can be told apart only if they have room to meet it side by side.
                attributes["width"] = f"{min(degrees[node] * 0.45, 9):g}"
            home.node(names[node], **attributes)
        if chapter is not None:
            label = _label([_rows(wrapped([Line(chapter, "title")], 60), colour=theme.GREY)])
            home.attr(label=label, labeljust="l", style="rounded,filled", color="#cbd2d9", fillcolor="#f7f9fb")
            home.attr(margin="14")
            graph.subgraph(home)


def _grid(nodes: list[Node]) -> list[str]:
    """Rows that run back and forth, so that each node is beside the next. In inches."""
    labels = [wrapped(heading(node) + node.lines, NODE_WIDTH) for node in nodes]
    width = max(len(line.text) for label in labels for line in label) * 0.1 + 1.1
    height = max(map(len, labels)) * 0.2 + 0.8
    columns = ceil(sqrt(len(nodes) * 1.4 * height / width))
    cells = (divmod(number, columns) for number in range(len(nodes)))
    return [f"{(columns - 1 - cell if row % 2 else cell) * width:.2f},{-row * height:.2f}!" for row, cell in cells]


def _node_attributes(node: Node) -> dict[str, str]:
    look = theme.look(node)
    styles = ["filled"] + ["rounded"] * (look.shape == "rounded") + ["dashed"] * look.dashed
    is_boxy = look.shape not in ("rings", "octagon", "hexagon")
    width = NODE_WIDTH if is_boxy else LINK_WIDTH
    align = "LEFT" if is_boxy and not node.members else "CENTER"
    rows = [
        _rows(wrapped(heading(node), LINK_WIDTH)),
        *(_GAP + _rows(wrapped(entry, width), align) for entry in entries(node.lines)),
    ]
    return {
        "label": _label(rows),
        "style": ",".join(styles),
        "fillcolor": look.fill,
        "color": look.border,
        "penwidth": f"{look.width:g}",
        **_SHAPES[look.shape],
    }


def _edge_attributes(arrow: Link, layout: Layout) -> dict[str, str]:
    stroke = theme.STROKES[arrow.kind]
    attributes = {
        "color": theme.PROBLEM if arrow.paths else stroke.colour,
        "penwidth": f"{theme.PATH.width if arrow.paths else stroke.width:g}",
        "style": stroke.dash,
    }
    if arrow.kind == "call":
        attributes.update(dir="both", arrowtail="oinv")
    elif arrow.two_way or arrow.kind == "home":
        attributes["dir"] = "both" if arrow.two_way else "none"
    rows = _GAP.join(_rows(wrapped(entry, LINK_WIDTH), "LEFT") for entry in entries(arrow.lines))
    if rows and (layout != "grid" or arrow.kind != "bundle"):
        attributes["label" if layout == "full" else "xlabel"] = _label([rows], padding=4)
    return attributes


def _banner(diagram: Diagram) -> str:
    """The title, the notes and the legend. As the graph's own label, they take no part in the layout."""
    key = legend(diagram)
    nodes = [
        f'<TD BORDER="1" COLOR="{look.border}" BGCOLOR="{look.fill}" FIXEDSIZE="TRUE" WIDTH="{len(name) * 5 + 18}" '
        f'HEIGHT="18">{_span(name, theme.FACES["note"])}</TD>'
        for look, name in key.nodes
    ]
    links = [
        f"<TD>{_span(f'{_SAMPLES[stroke.dash]} {name}', theme.Face(stroke.colour, 9, stroke.width > 1.5))}</TD>"
        for stroke, name in key.links
    ]
    words = [f"<TD>{_span(name, theme.FACES[style]._replace(size=9))}</TD>" for style, name in key.words]
    rows = [_rows(wrapped([Line(diagram.title, "title")], 60), size=20)]
    rows.append(_rows(wrapped([Line(note, "note") for note in diagram.notes], 100), size=11))
    if cells := nodes + links + words:
        columns = ceil(len(cells) / ceil(len(cells) / _LEGEND_COLUMNS))
        grid = "".join(f"<TR>{''.join(cells[first : first + columns])}</TR>" for first in range(0, len(cells), columns))
        rows += (_GAP, f'<TR><TD><TABLE BORDER="0" CELLSPACING="4" CELLPADDING="2">{grid}</TABLE></TD></TR>')
    return _label([*rows, _GAP, _GAP])


def _label(rows: list[str], padding: int = 0) -> str:
    table = _TABLE.format(padding=0, rows="".join(rows) or "<TR><TD></TD></TR>")
    return f"<{_TABLE.format(padding=padding, rows=f'<TR><TD>{table}</TD></TR>') if padding else table}>"


def _rows(lines: list[Line], align: str = "CENTER", colour: str | None = None, size: int | None = None) -> str:
    """A row for each line: Graphviz spaces the lines within a cell badly."""
    rows = []
    for text, style, depth in lines:
        face = theme.FACES[style]
        face = face._replace(colour=colour or face.colour, size=size or face.size)
        rows.append(f'<TR><TD ALIGN="{align}">{_span(_INDENT * min(depth, _DEEPEST_INDENT) + text, face)}</TD></TR>')
    return "".join(rows)


def _span(text: str, face: theme.Face) -> str:
    marked = _escaped(text)
    marked = f"<B>{marked}</B>" if face.bold else f"<I>{marked}</I>" if face.italic else marked
    return f'<FONT POINT-SIZE="{face.size}" COLOR="{face.colour}">{marked}</FONT>'


def _escaped(text: str) -> str:
    """Graphviz reads entities, and then backslashes such as `\\N`, even in these labels."""
    return html.escape(text, quote=False).replace("\\", "\\\\")
