"""The HTML map: one file that holds the diagram as data, and the scripts in web/ that draw it.

A large diagram is divided into sheets. The browser lays out only the sheet on show, so writing the page takes time in
proportion to the story, and needs no Graphviz.
"""

import base64
import hashlib
import html
import json
import os
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import Any

from storyrunner.findings.finding import Finding, Witness
from storyrunner.findings.text_format import witness_lines
from storyrunner.maps import theme
from storyrunner.maps.diagram import Diagram, Line, Link, Node
from storyrunner.maps.labels import LINK_WIDTH, NODE_WIDTH, arrows, entries, heading, safe, wrapped
from storyrunner.maps.legend import legend
from storyrunner.maps.panel import Panel, Row, Sections, Subject
from storyrunner.maps.partition import LARGEST_CHAPTER, divide
from storyrunner.maps.views import overview, part_views
from storyrunner.model.story import StateDef, ThingDef
from storyrunner.support.memory import collector_paused
from storyrunner.support.places import Place

_SCRIPTS = ("diagram.js", "layout.js", "drawing.js", "camera.js", "search.js", "panel.js", "map.js")


def page(diagram: Diagram, as_overview: bool = False) -> str:
    with collector_paused():
        data = json.dumps(_PageData(diagram).all(as_overview), ensure_ascii=False, separators=(",", ":"))
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    style = _asset("map.css")
    return Template(_asset("page.html")).substitute(
        title=html.escape(safe(diagram.title) or "Map"),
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


class _PageData:
    """Entries, rows, labels and looks are listed once, and referred to by number. web/types.d.ts has the shapes."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.numbers = {node: number for number, node in enumerate(diagram.nodes)}
        self.looks: dict[theme.Look, int] = {}
        self.labels: dict[tuple[Line, ...], int] = {}
        self.rows: dict[Row, int] = {}
        self.subjects: dict[Subject, int] = {}
        self.unlisted: list[Subject] = []
        """The things and named events that have no box, and whose entries follow those of the boxes."""
        self.panel = Panel(diagram.model, self._number_of)
        self.path_numbers = {id(finding): number for number, finding in enumerate(diagram.paths, 1)}

    def all(self, as_overview: bool) -> dict[str, Any]:
        diagram = self.diagram
        parts = divide(diagram) if as_overview or len(diagram.nodes) > LARGEST_CHAPTER else []
        if len(parts) > 1:
            summary = overview(diagram, parts)
            sheets = [self._sheet("Overview", summary)]
            sheets += (
                self._sheet(part.title, view) for part, view in zip(parts, part_views(diagram, parts), strict=True)
            )
        else:
            summary, sheets = diagram, [self._sheet("All states", diagram)]
        key = legend(diagram)
        listed = self._entries()
        return {
            "notes": [safe(note) for note in summary.notes],
            "entries": listed,
            "rows": [(safe(text), *rest) for text, *rest in self.rows],
            "waysIn": [*dict.fromkeys(map(self._way_in, diagram.links))],
            "sheets": sheets,
            "labels": [_groups(list(lines), LINK_WIDTH) for lines in self.labels],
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

    def _entries(self) -> list[dict[str, Any]]:
        model = self.diagram.model
        for node, number in self.numbers.items():
            if subject := node.state or node.thing:
                self.subjects[subject] = number
        if self.diagram.state_count == len(model.states):
            shared: list[Subject] = [*model.things.values(), *model.events.values()]
            for each in shared:
                self._number_of(each)
        listed = [self._node(node) for node in self.numbers]
        # Writing one of these out can add more.
        listed += (self._subject(subject) for subject in self.unlisted)
        story = {"kind": "story", "title": safe(self.diagram.title) or "The story"}
        return [*listed, story | {"sections": self._sections(self.panel.story())}]

    def _number_of(self, subject: Subject) -> int | None:
        """None for a state outside this view."""
        if subject not in self.subjects and not isinstance(subject, StateDef):
            self.subjects[subject] = len(self.numbers) + len(self.unlisted)
            self.unlisted.append(subject)
        return self.subjects.get(subject)

    def _subject(self, subject: Subject) -> dict[str, Any]:
        if isinstance(subject, StateDef):
            kind, id, title = "state", subject.id, subject.heading
        elif isinstance(subject, ThingDef):
            kind, id, title = "character" if subject.is_character else "item", subject.id, subject.name
        else:
            kind, id, title = "event", subject.name or "", subject.name or ""
        sections = self._sections(self.panel.of(subject))
        return {
            "kind": kind,
            "id": safe(id),
            "title": safe(title),
            "place": _place(subject.place),
            "sections": sections,
        }

    def _sections(self, sections: Sections) -> list[tuple[str, list[int]]]:
        known = self.rows
        numbered = [
            (title, [known.setdefault(row, len(known)) for row in rows]) for title, rows in sections.items() if rows
        ]
        return [section for section in numbered if section[1]]

    def _way_in(self, link: Link) -> tuple[int, int, str]:
        return self.numbers[link.source], self.numbers[link.target], safe(link.lines[0].text) if link.lines else ""

    def _sheet(self, title: str, diagram: Diagram) -> dict[str, Any]:
        numbers = [self.numbers.setdefault(node, len(self.numbers)) for node in diagram.nodes]
        return {"title": safe(title), "nodes": numbers, "arrows": [self._link(arrow) for arrow in arrows(diagram)]}

    def _link(self, link: Link) -> tuple[int, int, str, int, int, list[int]]:
        label = self.labels.setdefault(tuple(link.lines), len(self.labels))
        source, target = self.numbers[link.source], self.numbers[link.target]
        return source, target, link.kind, label, int(link.two_way), sorted(link.paths)

    def _node(self, node: Node) -> dict[str, Any]:
        subject = node.state or node.thing
        fields: dict[str, Any] = self._subject(subject) if subject else {"title": safe(node.title)}
        if node.kind == "anywhere":
            fields["sections"] = self._sections(self.panel.anywhere())
        optional = {
            "kind": not node.thing and node.kind,
            "start": node.is_start,
            "chapter": node.chapter and safe(node.chapter),
            "odds": [line.text for line in node.lines if line.style == "odds"],
            "findings": [self._finding(finding) for finding in node.findings],
            "members": [self.numbers[member] for member in node.members if member in self.numbers],
        }
        look = self.looks.setdefault(theme.look(node), len(self.looks))
        fields["box"] = look, wrapped(heading(node), LINK_WIDTH), _groups(node.lines, NODE_WIDTH)
        return fields | {name: value for name, value in optional.items() if value}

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
            fields["way"] = _way(witness)
        return fields


def _way(witness: Witness) -> list[str]:
    """As `check` prints it, but for the browser to wrap."""
    runs = groupby(map(safe, witness_lines(witness, whole=True)), lambda line: line.startswith(" "))
    return [line for are_steps, lines in runs for line in (lines if are_steps else [" ".join(lines)])]


def _groups(lines: list[Line], width: int) -> list[list[Line]]:
    return [wrapped(entry, width) for entry in entries(lines)]


def _place(place: Place) -> str:
    """A map is made to be passed on, so it does not tell where on the writer's computer the story is."""
    path = place.source.name
    if os.path.isabs(path):
        inside = os.path.join(os.getcwd(), "")
        path = path.removeprefix(inside) if path.startswith(inside) else os.path.basename(path)
    return safe(f"{path.replace(os.sep, '/')}:{place.line}:{place.column}")
