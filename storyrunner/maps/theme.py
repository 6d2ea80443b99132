"""Colours and shapes. The hues follow Okabe and Ito's palette, and nothing is told by colour alone."""

from typing import NamedTuple

from storyrunner.maps.diagram import LinkKind, Node, NodeKind, Style

INK = "#1f2933"
GREY = "#5f6b77"
PROBLEM = "#b0003a"
WARNING = "#8a5a00"


class Look(NamedTuple):
    shape: str
    """`rounded`, `box`, `double`, `rings`, `octagon`, `hexagon`, `note` or `folder`."""
    fill: str
    border: str
    width: float = 1
    dashed: bool = False


class Stroke(NamedTuple):
    colour: str
    dash: str
    """`solid`, `dashed` or `dotted`."""
    width: float = 1


class Face(NamedTuple):
    colour: str
    size: int = 10
    bold: bool = False
    italic: bool = False


START = Look("double", "#dcedf9", "#0072b2", 1.5)
LOOKS: dict[NodeKind, Look] = {
    "state": Look("rounded", "#ffffff", "#7b8794"),
    "room": Look("box", "#fffaf0", "#7d6b4f", 1.2),
    "win": Look("rings", "#d3f2e6", "#007a59", 1.5),
    "lose": Look("octagon", "#fde0cc", "#c24e00", 1.5),
    "neutral": Look("hexagon", "#e9ebee", "#52606d", 1.5),
    "missing": Look("box", "#fff0f3", PROBLEM, 2, dashed=True),
    "anywhere": Look("rounded", "#f5f2fa", "#7a5ea8", dashed=True),
    "thing": Look("note", "#fffaf0", "#7d6b4f"),
    "notice": Look("note", "#ffffff", GREY),
    "stub": Look("rounded", "#f5f7fa", "#9aa5b1", dashed=True),
    "part": Look("folder", "#f5f7fa", "#52606d"),
}
STROKES: dict[LinkKind, Stroke] = {
    "option": Stroke("#52606d", "solid"),
    "exit": Stroke("#7d6b4f", "solid", 1.6),
    "onward": Stroke("#9aa5b1", "solid"),
    "event": Stroke("#b86e00", "dashed"),
    "call": Stroke("#7a5ea8", "dotted", 1.8),
    "return": Stroke("#7a5ea8", "solid"),
    "home": Stroke("#b5a78f", "dotted"),
    "bundle": Stroke("#9aa5b1", "solid"),
}
PATH = Stroke(PROBLEM, "solid", 2.5)
FACES: dict[Style, Face] = {
    "title": Face(INK, 13, bold=True),
    "tag": Face("#3e4c59", 8, bold=True),
    "note": Face(GREY, 9),
    "option": Face(INK, 11),
    "condition": Face("#005f96", italic=True),
    "effect": Face("#00664a"),
    "event": Face("#8f5400"),
    "call": Face("#64479a", bold=True),
    "thing": Face("#54452c", 11, bold=True),
    "odds": Face("#3b2a70", bold=True),
    "error": Face(PROBLEM, bold=True),
    "warning": Face(WARNING, bold=True),
    "finding": Face(INK, 9),
}
_NEVER, _ALWAYS = (255, 255, 255), (206, 198, 242)


def look(node: Node) -> Look:
    plain = LOOKS[node.kind]
    if node.is_start and node.kind in ("state", "room"):
        plain = START
    elif node.is_start and node.kind == "part":
        plain = plain._replace(fill=START.fill, border=START.border)
    if node.reach is not None:
        plain = plain._replace(fill=shade(node.reach))
    if node.kind != "stub" and (severity := node.severity):
        plain = plain._replace(border=PROBLEM if severity == "error" else WARNING, width=2.5)
    return plain


def shade(reach: float) -> str:
    """The power spreads out the small chances, which most states of a branching story have."""
    depth = min(1.0, max(0.0, reach)) ** 0.7
    return "#" + "".join(f"{round(low + (high - low) * depth):02x}" for low, high in zip(_NEVER, _ALWAYS, strict=True))
