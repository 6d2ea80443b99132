"""What a map says, apart from how any one format draws it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from storyrunner.findings.finding import Finding
from storyrunner.model.story import Model, StateDef, ThingDef

Style = Literal[
    "title",
    "tag",
    "note",
    "option",
    "condition",
    "effect",
    "event",
    "call",
    "thing",
    "odds",
    "error",
    "warning",
    "finding",
]
NodeKind = Literal["state", "room", "win", "lose", "neutral", "missing", "anywhere", "thing", "notice", "stub", "part"]
LinkKind = Literal["option", "exit", "onward", "event", "call", "return", "home", "bundle"]
TRAIL = " › "
"""Stands between an option and one inside it."""


class Line(NamedTuple):
    """A line of a label, before it is wrapped. `depth` indents it under the line that it belongs to."""

    text: str
    style: Style
    depth: int = 0


@dataclass(slots=True, eq=False)
class Node:
    kind: NodeKind
    title: str
    lines: list[Line] = field(default_factory=list)
    chapter: str | None = None
    state: StateDef | None = None
    is_start: bool = False
    findings: list[Finding] = field(default_factory=list)
    reach: float | None = None
    """The chance that the random reader ever gets here."""
    members: tuple[Node, ...] = ()
    """What a stub or a part stands for."""
    thing: ThingDef | None = None

    @property
    def severity(self) -> str | None:
        severities = {finding.severity for node in (self, *self.members) for finding in node.findings}
        return "error" if "error" in severities else "warning" if severities else None


@dataclass(slots=True, eq=False)
class Link:
    source: Node
    target: Node
    kind: LinkKind
    lines: list[Line] = field(default_factory=list)
    two_way: bool = False
    paths: frozenset[int] = frozenset()
    """The numbers of the witnesses that pass this way."""
    in_words: bool = False
    """It has no arrow, since a label tells of it."""


@dataclass(eq=False)
class Diagram:
    title: str
    nodes: list[Node]
    links: list[Link]
    model: Model
    notes: list[str] = field(default_factory=list)
    """What the reader of this map must know: what it leaves out, and how sure its figures are."""
    paths: list[Finding] = field(default_factory=list)
    """The findings that have a witness. The first is path 1."""
    is_sampled: bool = False
    """Some of its odds come from sample games."""

    @property
    def state_count(self) -> int:
        return sum(node.state is not None for node in self.nodes)

    @property
    def is_overview(self) -> bool:
        return any(node.kind == "part" for node in self.nodes)

    def targets(self, with_worded: bool = True) -> dict[Node, list[Node]]:
        onward: dict[Node, list[Node]] = {node: [] for node in self.nodes}
        for link in self.links:
            if with_worded or not link.in_words:
                onward[link.source].append(link.target)
        return onward

    def chapters(self) -> dict[str | None, list[Node]]:
        grouped: dict[str | None, list[Node]] = {}
        for node in self.nodes:
            grouped.setdefault(node.chapter, []).append(node)
        return grouped
