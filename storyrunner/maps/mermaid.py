"""A diagram as a Mermaid flowchart, which GitHub and many editors draw inside Markdown."""

import re

from storyrunner.maps import theme
from storyrunner.maps.diagram import Diagram, Line, Link, Node
from storyrunner.maps.labels import LINK_WIDTH, NODE_WIDTH, arrows, heading, wrapped

# Mermaid's own defaults, which a page cannot raise.
_MOST_ARROWS = 500
_MOST_CHARACTERS = 50_000

_BRACKETS = {
    "rounded": ("(", ")"),
    "box": ("[", "]"),
    "double": ("[[", "]]"),
    "rings": ("([", "])"),
    "octagon": ("[/", "\\]"),
    "hexagon": ("{{", "}}"),
    "note": (">", "]"),
    "folder": ("[", "]"),
}
_SPECIAL = re.compile(
    r"""
    ["#$&*;<>@\[\\\]^`{|}~]         # always mean something to Mermaid, Markdown or HTML
    | (?<=direction)\s              # `direction TB` is obeyed anywhere in a line
    | %(?=%) | :(?!\s)              # a comment; a web address or a style
    | (?<![^\W_])_ | _(?![^\W_])    # emphasis
    | ^[ +=-] | (?<=\d)[.)](?=[ ])  # a list or a heading
    """,
    re.VERBOSE,
)
# Mermaid reads these even when they are escaped, unless an invisible character parts them: `\n`, `$$`, an icon such
# as `fa:fa-car`, and its own inner marks for the escapes.
_STILL_SPECIAL = re.compile(r"(?<=\\)(?=n)|(?<=\$)(?=\$)|(?<=:)(?=fa-)|(?<=\ufb02)(?=°)|(?<=¶)(?=ß)")
# Without this, Mermaid wraps the labels again, much narrower.
_SETTINGS = ("---", "config: {flowchart: {wrappingWidth: 400}}", "---")


def mermaid(diagram: Diagram) -> str:
    names = {node: f"n{number}" for number, node in enumerate(diagram.nodes)}
    lines = [*_SETTINGS, "flowchart TD"]
    banner = [Line(diagram.title, "title"), *(Line(note, "note") for note in diagram.notes)]
    if diagram.notes:
        lines += [f'  notes["{_label(banner, 60)}"]', "  style notes fill:none,stroke:none"]
    for number, (chapter, nodes) in enumerate(diagram.chapters().items()):
        declared = [f"  {names[node]}{_node(node)}" for node in nodes]
        if chapter is None:
            lines += declared
        else:
            title = _label([Line(chapter, "note")], 60)
            lines += [f'  subgraph c{number}["{title}"]', *(f"  {line}" for line in declared), "  end"]
            lines.append(f"  style c{number} fill:#f7f9fb,stroke:#cbd2d9,color:{theme.INK}")
    drawn = arrows(diagram)
    lines += (f"  {names[arrow.source]} {_arrow(arrow)} {names[arrow.target]}" for arrow in drawn)
    if on_paths := [str(number) for number, arrow in enumerate(drawn) if arrow.paths]:
        lines.append(f"  linkStyle {','.join(on_paths)} stroke:{theme.PROBLEM},stroke-width:3px")
    looks: dict[theme.Look, list[str]] = {}
    for node in diagram.nodes:
        looks.setdefault(theme.look(node), []).append(names[node])
    for number, (look, members) in enumerate(looks.items()):
        style = f"fill:{look.fill},stroke:{look.border},stroke-width:{look.width:g}px,color:{theme.INK}"
        lines.append(f"  classDef look{number} {style}" + ",stroke-dasharray:5 3" * look.dashed)
        lines.append(f"  class {','.join(members)} look{number}")
    return "\n".join(lines) + "\n"


def fits(diagram: Diagram, text: str) -> bool:
    return len(text) <= _MOST_CHARACTERS and len(arrows(diagram)) <= _MOST_ARROWS


def _node(node: Node) -> str:
    opening, closing = _BRACKETS[theme.look(node).shape]
    return f'{opening}"{_label(heading(node) + node.lines, NODE_WIDTH)}"{closing}'


def _arrow(arrow: Link) -> str:
    shaft = "<-->" if arrow.two_way else {"event": "-.->", "call": "-.->", "home": "-.-"}.get(arrow.kind, "-->")
    lines = [*arrow.lines, Line("(call)", "note")] if arrow.kind == "call" else arrow.lines
    return f'{shaft}|"{_label(lines, LINK_WIDTH)}"|' if lines else shaft


def _label(lines: list[Line], width: int) -> str:
    pieces = []
    for line in wrapped(lines, width):
        text = _SPECIAL.sub(lambda match: f"#{ord(match[0])};", _STILL_SPECIAL.sub("\u2060", line.text))
        face = theme.FACES[line.style]
        pieces.append(f"<b>{text}</b>" if face.bold else f"<i>{text}</i>" if face.italic else text)
    return "<br>".join(pieces) or " "
