"""The legend of a map: only the signs that this map uses."""

from typing import NamedTuple

from storyrunner.maps import theme
from storyrunner.maps.diagram import Diagram, LinkKind, NodeKind, Style

_NODES: dict[NodeKind, str] = {
    "room": "room",
    "win": "win",
    "lose": "loss",
    "neutral": "other ending",
    "missing": "missing",
    "stub": "outside this view",
}
_LINKS: dict[LinkKind, str] = {
    "option": "option",
    "exit": "exit",
    "onward": "goes on",
    "event": "luck or event",
    "call": "call, and back",
    "return": "after a call",
    "bundle": "links",
}
_WORDS: dict[Style, str] = {"condition": "condition", "effect": "effect", "event": "chance, event"}
_BULLETS = {
    "•": "option that stays",
    "»": "opens a menu",
    "→": "option that leaves",
    "◇": "item",
    "◆": "character",
}


class Legend(NamedTuple):
    nodes: list[tuple[theme.Look, str]]
    links: list[tuple[theme.Stroke, str]]
    words: list[tuple[Style, str]]


def legend(diagram: Diagram) -> Legend:
    node_kinds = {node.kind for node in diagram.nodes}
    nodes = [(theme.START, "start")] if any(node.is_start for node in diagram.nodes) else []
    nodes += ((theme.LOOKS[kind], name) for kind, name in _NODES.items() if kind in node_kinds)
    if any(node.reach is not None for node in diagram.nodes):
        plain, reached = theme.LOOKS["state"], "reached about" if diagram.is_sampled else "reached"
        nodes = [(look._replace(fill=plain.fill), name) for look, name in nodes]
        nodes += ((plain._replace(fill=theme.shade(reach)), f"{reached} {reach:.0%}") for reach in (0.1, 0.5, 1))

    link_kinds = {link.kind for link in diagram.links if not link.in_words}
    links = [(theme.STROKES[kind], name) for kind, name in _LINKS.items() if kind in link_kinds]
    if any(link.paths for link in diagram.links):
        links.append((theme.PATH, "path to a problem"))

    in_nodes = [line for node in diagram.nodes for line in node.lines]
    styles = {line.style for line in in_nodes} | {line.style for link in diagram.links for line in link.lines}
    bullets = {line.text[:1] for line in in_nodes}
    words: list[tuple[Style, str]] = [(style, name) for style, name in _WORDS.items() if style in styles]
    words += (("option", f"{bullet} {name}") for bullet, name in _BULLETS.items() if bullet in bullets)
    words += [("odds", "sampled odds, with their range")] * diagram.is_sampled
    return Legend(nodes, links, words)
