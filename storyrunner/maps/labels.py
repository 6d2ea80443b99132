"""What stands on each node and arrow of a drawn map, whichever format draws it."""

import math
import re
from collections.abc import Iterator

from wcwidth import wcwidth

from storyrunner.maps.diagram import Diagram, Line, Link, LinkKind, Node
from storyrunner.support.words import printable, series

NODE_WIDTH = 44
LINK_WIDTH = 26

TAGS = {
    "win": "WIN",
    "lose": "LOSS",
    "neutral": "ENDING",
    "missing": "MISSING STATE",
    "thing": "WHEREVER IT IS",
}
# A space beside an operator is a poor place to break `gold >= 2`.
_BINDING = re.compile(r"(?<=[<>=]) | (?=[<>=!]=? |[+−]\d|locked$)")
# XML has no way to write these two.
_NOT_CHARACTERS = re.compile("[\ufffe\uffff]")


def safe(text: str) -> str:
    return text if text.isprintable() and text.isascii() else _NOT_CHARACTERS.sub("\ufffd", printable(text))


def heading(node: Node) -> list[Line]:
    tags = ["START"] * node.is_start + ([TAGS[node.kind]] if node.kind in TAGS else [])
    lines = [Line(" · ".join(tags), "tag")] if tags else []
    lines.append(Line(node.title if node.title.strip() else f'"{node.title}"', "title"))
    if node.state and node.state.id.casefold() != node.title.casefold():
        lines.append(Line(node.state.id, "note"))
    return lines


def entries(lines: list[Line]) -> list[list[Line]]:
    """The lines in groups that belong together: each option, thing and finding starts one."""
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or (line.depth == 0 and line.style in ("option", "thing", "error", "warning")):
            groups.append([])
        groups[-1].append(line)
    return groups


def arrows(diagram: Diagram) -> list[Link]:
    """The links as they are drawn: those that run side by side are one arrow, and so is a two-way exit."""
    merged: dict[tuple[Node, Node, LinkKind], list[Link]] = {}
    # Graphviz draws two loops on one node over each other, so they are one arrow whatever their kinds.
    loops: dict[Node, LinkKind] = {}
    for link in diagram.links:
        if link.in_words:
            continue
        kind = loops.setdefault(link.source, link.kind) if link.source is link.target else link.kind
        merged.setdefault((link.source, link.target, kind), []).append(link)
    distance = _distances(diagram) if any(link.kind in ("exit", "bundle") for link in diagram.links) else {}
    drawn = []
    for key in list(merged):
        if key not in merged:
            continue
        source, target, kind = key
        onward = merged.pop(key)
        back = merged.pop((target, source, kind), []) if kind in ("exit", "bundle") else []
        if back and distance.get(target, math.inf) < distance.get(source, math.inf):
            # Layouts put an arrow's source above its target, so the room nearer to the start goes first.
            source, target, onward, back = target, source, back, onward
        labels = dict.fromkeys(
            tuple(_with_destination(link, link.source is target) if back else link.lines) for link in onward + back
        )
        lines = [line for label in labels for line in label]
        paths = frozenset[int]().union(*(link.paths for link in onward + back))
        if paths:
            lines.append(Line(path_names(paths), "error"))
        drawn.append(Link(source, target, kind, lines, bool(back), paths))
    return drawn


def _distances(diagram: Diagram) -> dict[Node, int]:
    onward = diagram.targets()
    queue = [next((node for node in diagram.nodes if node.is_start), diagram.nodes[0])]
    distance = {queue[0]: 0}
    for node in queue:
        for target in onward[node]:
            if target not in distance:
                distance[target] = distance[node] + 1
                queue.append(target)
    return distance


def path_names(paths: frozenset[int]) -> str:
    numbers = [str(number) for number in sorted(paths)]
    if len(numbers) > 5:
        numbers[4:] = [f"{len(numbers) - 4} more"]
    return f"path{'s' * (len(numbers) > 1)} {series(numbers)}"


def _with_destination(link: Link, is_back: bool) -> list[Line]:
    first, *rest = link.lines
    if link.kind == "bundle":
        return [first._replace(text=first.text + " back" * is_back)]
    return [first._replace(text=f"{first.text} → {link.target.title}"), *rest]


def wrapped(lines: list[Line], width: int) -> list[Line]:
    """Lines that are safe to show and no wider than this. A very long one becomes a block, not a ribbon."""
    return [
        Line(piece, line.style, line.depth + (number > 0 and (line.text[0] in "•»→◆◇" or line.style == "event")))
        for line in lines
        for number, piece in enumerate(_wrap(safe(line.text), max(width, math.isqrt(len(line.text) * 3))))
    ]


def _wrap(text: str, width: int) -> Iterator[str]:
    """Not `wcwidth.wrap`, whose time grows faster than the length of a text with no spaces."""
    for paragraph in filter(str.strip, text.split("\n")):
        if len(paragraph) * (1 if paragraph.isascii() else 2) <= width:
            yield paragraph
            continue
        start, space, used = 0, 0, 0
        for position, letter in enumerate(paragraph):
            if letter == " " and not _BINDING.match(paragraph, position):
                space = position
            used += _columns(letter)
            # A word may overrun a little, which is better than cutting an id in two.
            if used > (width if space > start else width * 3 // 2) and _columns(letter):
                end = space if space > start else position
                yield paragraph[start:end]
                start = end + (space > start)
                used = sum(map(_columns, paragraph[start : position + 1]))
        if paragraph[start:]:
            yield paragraph[start:]


def _columns(letter: str) -> int:
    return 1 if letter.isascii() else max(0, int(wcwidth(letter)))
