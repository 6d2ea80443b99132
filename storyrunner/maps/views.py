"""Smaller diagrams cut from a larger one. Each says what it leaves out."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from storyrunner.maps.diagram import Diagram, Line, Link, Node
from storyrunner.maps.partition import Part, divide
from storyrunner.support.words import closest, code, nfc, plural, series, shorten

DEFAULT_DEPTH = 2

_MOST_SHARED_STUBS = 16
_MOST_STUBS_EACH = 8
_ENDING_NOUNS = {"win": "win", "lose": "losing ending", "neutral": "other ending", "missing": "missing state"}


class ViewError(ValueError):
    """The story has no such state or chapter."""

    def __init__(self, message: str, help: str) -> None:
        super().__init__(f"{message} {help}")
        self.message = message
        self.help = help


def select(
    diagram: Diagram, around: str | None = None, depth: int | None = None, chapter: str | None = None
) -> Diagram:
    """The states that meet all that is asked. A depth alone is counted from the start."""
    if around is None and depth is None and chapter is None:
        return diagram
    kept, words = set(diagram.nodes), []
    if chapter is not None:
        kept = set(_chapter(diagram, nfc(chapter)))
        words.append(f"in the chapter “{shorten(chapter)}”")
    if around is not None or depth is not None:
        depth = DEFAULT_DEPTH if depth is None else depth
        centre = (
            next(node for node in diagram.nodes if node.is_start) if around is None else _state(diagram, nfc(around))
        )
        if centre not in kept:
            message = f"{code(centre.title)} is not in the chapter {code(chapter or '')}."
            raise ViewError(message, "Name a state of that chapter to draw around, or leave out the chapter.")
        kept &= _near(diagram, centre, depth)
        words.append(f"within {plural(depth, 'link')} of “{shorten(centre.title)}”")
    nodes = [node for node in diagram.nodes if node in kept or node.kind in ("anywhere", "notice")]
    view = _cut(diagram, nodes, diagram.links)
    view.notes.append(f"{view.state_count:,} of {plural(diagram.state_count, 'state')}: those {series(words)}.")
    return view


def _chapter(diagram: Diagram, name: str) -> list[Node]:
    chapters = {chapter: nodes for chapter, nodes in diagram.chapters().items() if chapter is not None}
    if name in chapters:
        return chapters[name]
    help = _suggestion(name, chapters, "chapters") if chapters else "Give its states a `chapter` first."
    raise ViewError(f"This story has no chapter {code(name)}.", help)


def _state(diagram: Diagram, id: str) -> Node:
    states = {node.state.id: node for node in diagram.nodes if node.state}
    states |= {node.title: node for node in diagram.nodes if node.kind == "missing"}
    if id in states:
        return states[id]
    titled = {node.title: known for known, node in reversed(states.items())}
    title = None if closest(id, states) else closest(id, titled)
    help = f"Did you mean {code(titled[title])}?" if title else _suggestion(id, states, "states")
    raise ViewError(f"This story has no state {code(id)}.", help)


def _suggestion(word: str, names: Iterable[str], kind: str) -> str:
    known = list(names)
    containing = (name for name in known if word and word.casefold() in name.casefold())
    if meant := closest(word, known) or next(containing, None):
        return f"Did you mean {code(meant)}?"
    listed = [code(name) for name in known[:8]] + [f"{len(known) - 8:,} more"] * (len(known) > 8)
    return f"Its {kind} are {series(listed)}."


def _near(diagram: Diagram, centre: Node, depth: int) -> set[Node]:
    neighbours = defaultdict(list)
    for link in diagram.links:
        if link.source.kind != "anywhere":
            neighbours[link.source].append(link.target)
            if not link.in_words or link.target is centre:
                neighbours[link.target].append(link.source)
    near, rim = {centre}, {centre}
    for _ in range(min(depth, len(diagram.nodes))):
        rim = {other for node in rim for other in neighbours[node]} - near
        near |= rim
    return near


def part_views(diagram: Diagram, parts: list[Part]) -> list[Diagram]:
    """A view of each part, in one pass over the links."""
    numbers = {node: number for number, part in enumerate(parts) for node in part.nodes}
    touching: list[list[Link]] = [[] for _ in parts]
    for link in diagram.links:
        for number in {numbers[link.source], numbers[link.target]}:
            touching[number].append(link)
    homes = {node: parts[number].title for node, number in numbers.items()}
    return [_cut(diagram, part.nodes, links, homes) for part, links in zip(parts, touching, strict=True)]


def _cut(diagram: Diagram, nodes: list[Node], links: list[Link], homes: dict[Node, str] | None = None) -> Diagram:
    """These nodes, with stubs for the links that enter and leave them. `homes` names where other nodes are."""
    inside = set(nodes)
    touching = [link for link in links if link.source in inside or link.target in inside]
    touching = [link for link in touching if not link.in_words or {link.source, link.target} <= inside]
    before = _stubs([(link.target, link.source) for link in touching if link.source not in inside], "from", homes)
    after = _stubs([(link.source, link.target) for link in touching if link.target not in inside], "to", homes)
    kept: list[Link] = []
    crowded: list[Link] = []
    for link in touching:
        source = before.get((link.target, link.source), link.source)
        target = after.get((link.source, link.target), link.target)
        is_crowded = len(source.members) > 1 or len(target.members) > 1
        (crowded if is_crowded else kept).append(replace(link, source=source, target=target))
    all_nodes = [*dict.fromkeys(before.values()), *nodes, *dict.fromkeys(after.values())]
    return replace(diagram, nodes=all_nodes, links=kept + _bundles(crowded), notes=[*diagram.notes])


def _stubs(
    pairs: list[tuple[Node, Node]], direction: str, homes: dict[Node, str] | None
) -> dict[tuple[Node, Node], Node]:
    """The stub for each pair of a node in the view and its neighbour outside.

    A few outside states get one each. Many would tangle the view if shared, so each node then gets its own.
    """

    def stub(near: Node, members: list[Node]) -> Node:
        title = members[0].title if len(members) == 1 else plural(len(members), "other state")
        places = {homes[member] if homes else member.chapter for member in members}
        if not homes and places == {near.chapter}:
            return Node("stub", f"{direction} {title}", chapter=near.chapter, members=tuple(members))
        lines = [Line(f"in {place}", "note") for place in places if place and len(places) == 1]
        return Node("stub", f"{direction} {title}", lines, members=tuple(members))

    outside = {far: near for near, far in pairs}
    if len(outside) <= _MOST_SHARED_STUBS:
        shared = {far: stub(near, [far]) for far, near in outside.items()}
        return {(near, far): shared[far] for near, far in pairs}
    neighbours = defaultdict(list)
    for near, far in dict.fromkeys(pairs):
        neighbours[near].append(far)
    stubs = {}
    for near, members in neighbours.items():
        for_all = stub(near, members) if len(members) > _MOST_STUBS_EACH else None
        stubs.update({(near, far): for_all or stub(near, [far]) for far in members})
    return stubs


def _bundles(links: Iterable[Link]) -> list[Link]:
    grouped = defaultdict(list)
    for link in links:
        grouped[link.source, link.target].append(link.paths)
    return [
        Link(source, target, "bundle", [Line(plural(len(paths), "link"), "note")], paths=frozenset().union(*paths))
        for (source, target), paths in grouped.items()
    ]


def overview(diagram: Diagram, parts: list[Part] | None = None) -> Diagram:
    """A node for each part, in their order, and an arrow wherever links lead from one to another."""
    nodes = [_summary(part) for part in parts or divide(diagram)]
    homes = {member: node for node in nodes for member in node.members}
    crossing = (link for link in diagram.links if homes[link.source] is not homes[link.target] and not link.in_words)
    links = _bundles(replace(link, source=homes[link.source], target=homes[link.target]) for link in crossing)
    note = f"Overview: {plural(diagram.state_count, 'state')} in {plural(len(nodes), 'part')}."
    return replace(diagram, nodes=nodes, links=links, notes=[*diagram.notes, note])


def _summary(part: Part) -> Node:
    lines = [Line(plural(sum(node.state is not None for node in part.nodes), "state"), "note")]
    kinds = Counter[str](node.kind for node in part.nodes)
    lines += (
        Line(plural(kinds[kind], noun), "error" if kind == "missing" else "option")
        for kind, noun in _ENDING_NOUNS.items()
        if kinds[kind]
    )
    severities = Counter(finding.severity for node in part.nodes for finding in node.findings)
    lines += (Line(plural(count, severity), severity) for severity, count in sorted(severities.items()))
    reach = max((node.reach for node in part.nodes if node.reach is not None), default=None)
    is_start = any(node.is_start for node in part.nodes)
    return Node("part", part.title, lines, is_start=is_start, reach=reach, members=tuple(part.nodes))


def abridge(diagram: Diagram) -> None:
    """Keep only the names of states and options, and the marks for problems and odds."""
    for node in diagram.nodes:
        if not node.members:
            node.lines = [line for line in node.lines if line.style in ("call", "odds", "error", "warning")]
    for link in diagram.links:
        if link.kind != "bundle" and link.source.kind != "anywhere":
            link.lines = [line for line in link.lines if line.style in ("option", "call")]
    diagram.notes.append("Brief map: conditions, effects, events, things and options that stay are left out.")
