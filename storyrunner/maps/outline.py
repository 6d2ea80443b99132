"""A diagram as plain text, for a screen reader or a diff: one fact on a line, with no drawing and no line numbers."""

from collections import defaultdict

from storyrunner.findings.text_format import witness_lines
from storyrunner.maps.diagram import Diagram, Line, Link, Node
from storyrunner.maps.labels import path_names, safe

_KINDS = {
    "state": "State",
    "room": "Room",
    "win": "Winning ending",
    "lose": "Losing ending",
    "neutral": "Ending",
    "missing": "Missing state",
    "thing": "Thing",
    "part": "Part",
}
_LINKS = {
    "option": "Option",
    "exit": "Exit",
    "onward": "Goes on",
    "event": "By luck or event",
    "call": "Call",
    "return": "Goes on",
    "bundle": "Leads",
}
_BULLETS = {
    "• ": "Option: ",
    "» ": "Option with a menu: ",
    "→ ": "Option that leaves: ",
    "◇ ": "Item: ",
    "◆ ": "Character: ",
}


def outline(diagram: Diagram) -> str:
    leaving: dict[Node, list[Link]] = defaultdict(list)
    for link in diagram.links:
        leaving[link.source].append(link)
    lines = [f"Map of {diagram.title}" if diagram.title else "Map", *diagram.notes]
    chapters = diagram.chapters()
    for chapter, nodes in chapters.items():
        if len(chapters) > 1 or chapter is not None:
            lines += ["", "Outside the chapters" if chapter is None else f"Chapter: {chapter}"]
        for node in nodes:
            if node.kind != "stub" or leaving[node]:
                lines += ["", _heading(node), *map(_fact, node.lines)]
                lines += (_link(link) for link in leaving[node] if link.kind != "home" and not link.in_words)
    for number, finding in enumerate(diagram.paths, 1):
        lines += ["", f"Path {number}, to {finding.rule}: {finding.message}"]
        lines += (f"  {line}" for line in (witness_lines(finding.witness, whole=True) if finding.witness else ()))
    return "".join(safe(line).replace("\n", " ") + "\n" for line in lines)


def _name(node: Node) -> str:
    if node.state and node.state.id != node.title:
        return f"{node.title} [{node.state.id}]"
    return node.title


def _heading(node: Node) -> str:
    if node.kind == "stub":
        return f"Outside this view, {node.title}"
    return (f"{_KINDS[node.kind]}: " if node.kind in _KINDS else "") + _name(node) + " (start)" * node.is_start


def _fact(line: Line) -> str:
    words = _BULLETS.get(line.text[:2]) if line.style in ("option", "thing") else None
    return "  " * (line.depth + 1) + (words + line.text[2:] if words else line.text)


def _link(link: Link) -> str:
    target = link.target
    if target.kind == "stub":
        destination = f"{target.title} (outside this view)"
    else:
        destination = f"to {_name(target)}" + " (missing)" * (target.kind == "missing")
    facts = [line.text for line in link.lines] + [path_names(link.paths)] * bool(link.paths)
    return f"  {_LINKS[link.kind]} {destination}" + (f": {'; '.join(facts)}" if facts else "")
