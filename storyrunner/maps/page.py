"""The HTML map: one file that holds the chart as data, and the scripts in web/ that draw it.

A large chart is divided into sheets. The browser lays out only the sheet on show, so writing the page takes time in
proportion to the story, and needs no Graphviz.
"""

import base64
import hashlib
import html
import json
import os
from importlib.resources import files
from string import Template
from typing import Any

from storyrunner.language.text import Prose, Text, When, sketch
from storyrunner.maps import theme
from storyrunner.maps.chart import Chart, Line, Link, Node
from storyrunner.maps.labels import LINK_WIDTH, NODE_WIDTH, arrows, entries, heading, safe, wrapped
from storyrunner.maps.legend import legend
from storyrunner.maps.parts import LARGEST_CHAPTER, divide
from storyrunner.maps.views import cut_all, overview
from storyrunner.maps.wording import spelled
from storyrunner.rules.finding import Finding
from storyrunner.support.memory import collector_paused
from storyrunner.support.places import Place

_SCRIPTS = ("layout.js", "drawing.js", "camera.js", "panel.js", "map.js")


def page(chart: Chart, as_overview: bool = False) -> str:
    with collector_paused():
        data = json.dumps(_Data(chart).all(as_overview), ensure_ascii=False, separators=(",", ":"))
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    style = _asset("map.css")
    return Template(_asset("page.html")).substitute(
        title=html.escape(safe(chart.title) or "Map"),
        # With no `<` in it, no story can end the element that holds it.
        data=data.replace("<", "\\u003c"),
        script=script,
        script_hash=_hash(script),
        style=style,
        style_hash=_hash(style),
    )


def _asset(name: str) -> str:
    return (files("storyrunner.maps") / "web" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


class _Data:
    """Nodes, labels and looks are listed once, and referred to by number."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.numbers = {node: number for number, node in enumerate(chart.nodes)}
        self.looks: dict[theme.Look, int] = {}
        self.labels: dict[tuple[Line, ...], int] = {}
        self.path_numbers = {id(finding): number for number, finding in enumerate(chart.paths, 1)}

    def all(self, as_overview: bool) -> dict[str, Any]:
        chart = self.chart
        parts = divide(chart) if as_overview or len(chart.nodes) > LARGEST_CHAPTER else []
        if len(parts) > 1:
            summary = overview(chart, parts)
            sheets = [self._sheet("Overview", summary)]
            sheets += (self._sheet(part.title, view) for part, view in zip(parts, cut_all(chart, parts), strict=True))
        else:
            summary, sheets = chart, [self._sheet("All states", chart)]
        key = legend(chart)
        nodes = [self._node(node) for node in self.numbers]
        return {
            "notes": [safe(note) for note in summary.notes],
            "ownNodes": len(chart.nodes),
            "nodes": nodes,
            "links": [self._link(link) for link in chart.links],
            "sheets": sheets,
            "labels": [{"lines": _lines(lines), "drawn": _groups(list(lines), LINK_WIDTH)} for lines in self.labels],
            "looks": [look._asdict() for look in self.looks],
            "strokes": {kind: stroke._asdict() for kind, stroke in theme.STROKES.items()},
            "pathStroke": theme.PATH._asdict(),
            "faces": {style: face._asdict() for style, face in theme.FACES.items()},
            "legend": {
                "nodes": [(look._asdict(), name) for look, name in key.nodes],
                "links": [(stroke._asdict(), name) for stroke, name in key.links],
                "words": key.words,
            },
        }

    def _sheet(self, title: str, chart: Chart) -> dict[str, Any]:
        numbers = [self.numbers.setdefault(node, len(self.numbers)) for node in chart.nodes]
        return {"title": safe(title), "nodes": numbers, "arrows": [self._link(arrow) for arrow in arrows(chart)]}

    def _link(self, link: Link) -> tuple[int, int, str, int, int, list[int]]:
        label = self.labels.setdefault(tuple(link.lines), len(self.labels))
        source, target = self.numbers[link.source], self.numbers[link.target]
        return source, target, link.kind, label, int(link.two_way), sorted(link.paths)

    def _node(self, node: Node) -> dict[str, Any]:
        state = node.state
        fields = {
            "kind": node.kind,
            "title": safe(node.title),
            "start": node.is_start,
            "chapter": node.chapter and safe(node.chapter),
            "head": wrapped(heading(node), LINK_WIDTH),
            "body": _groups(node.lines, NODE_WIDTH),
            "lines": _lines([line for line in node.lines if line.style not in ("error", "warning", "finding")]),
            "findings": [self._finding(finding) for finding in node.findings],
            "members": [self.numbers[member] for member in node.members if member in self.numbers],
            "id": state and safe(state.id),
            "text": state and _paragraphs(state.text),
            "place": state and _place(state.place),
        }
        look = self.looks.setdefault(theme.look(node), len(self.looks))
        return {"look": look, **{name: value for name, value in fields.items() if value or name == "title"}}

    def _finding(self, finding: Finding) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "severity": finding.severity,
            "rule": finding.rule,
            "message": safe(finding.message),
            "help": safe(finding.help),
            "place": _place(finding.place),
        }
        if witness := finding.witness:
            fields["path"] = self.path_numbers[id(finding)]
            fields["moves"] = [safe(move) for move in witness.moves]
        return fields


def _lines(lines: list[Line] | tuple[Line, ...]) -> list[Line]:
    return [line._replace(text=safe(line.text)) for line in lines]


def _groups(lines: list[Line], width: int) -> list[list[Line]]:
    return [wrapped(entry, width) for entry in entries(lines)]


def _place(place: Place) -> str:
    """A map is made to be passed on, so it does not tell where on the writer's computer the story is."""
    path = place.source.name
    if os.path.isabs(path):
        inside = os.path.join(os.getcwd(), "")
        path = path.removeprefix(inside) if path.startswith(inside) else os.path.basename(path)
    return safe(f"{path.replace(os.sep, '/')}:{place.line}:{place.column}")


def _paragraphs(text: Text, lead: str = "") -> list[tuple[str, str]]:
    """Each paragraph, after a word on when it is shown."""
    found = []
    for paragraph in text:
        if isinstance(paragraph, Prose):
            found.append((lead, safe(sketch((paragraph,)))))
        elif isinstance(paragraph, When):
            found += _paragraphs(paragraph.text, safe(f"{lead} if {spelled(paragraph.condition)}").lstrip())
            found += _paragraphs(paragraph.otherwise, f"{lead} otherwise".lstrip())
        else:
            for number, variation in enumerate(paragraph.texts):
                found += _paragraphs(variation, "or" if number else f"{lead} either".lstrip())
    return found
