"""The formats of maps, and writing a diagram in one of them."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from storyrunner.support.problems import Problem
from storyrunner.support.words import closest, code, series

if TYPE_CHECKING:
    from storyrunner.maps.diagram import Diagram

FORMATS = {
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
    ".html": "html",
    ".mmd": "mermaid",
    ".txt": "outline",
    ".dot": "dot",
    ".gv": "dot",
}
_LIKELY_MEANT = {".jpg": ".png", ".jpeg": ".png", ".gif": ".png", ".md": ".mmd", ".mermaid": ".mmd", ".text": ".txt"}
_SMALLER_MAPS = "For every state in detail, write a `.html` map, or draw less with `--chapter` or `--around`."


def format_of(output: str) -> str:
    stem, extension = os.path.splitext(output)
    if extension.lower() in FORMATS:
        return FORMATS[extension.lower()]
    if os.path.isdir(output):
        raise Problem(f"`{output}` is a folder.", f"Name a file in it, such as `{os.path.join(output, 'map.svg')}`.")
    meant = _LIKELY_MEANT.get(extension.lower()) or closest(extension, FORMATS)
    guess = f"Did you mean `{stem}{meant}`? " if meant else ""
    problem = f"{code(extension)} is not a format for maps." if extension else f"`{output}` has no extension."
    raise Problem(problem, f"{guess}End the name with {series([*FORMATS], 'or')}.")


def render(
    diagram: Diagram, format: str, as_overview: bool, seconds: float, progress: Callable[[str], None]
) -> tuple[bytes, list[str]]:
    """The map, and how it falls short."""
    from storyrunner.maps import dot, graphviz_process, mermaid, outline, pictures, views

    if format == "html":
        from storyrunner.maps.html_page import page

        return page(diagram, as_overview).encode(), []
    if as_overview:
        diagram = views.overview(diagram)
    if format == "outline":
        return outline.outline(diagram).encode(), []
    if format == "dot":
        return dot.draw(diagram, pictures.best_layout(diagram)).source.encode(), []
    if format == "mermaid":
        text = mermaid.mermaid(diagram)
        too_large = "This is more than Mermaid draws by default. Try `--brief`, `--chapter` or `--overview`."
        return text.encode(), [] if mermaid.fits(diagram, text) else [too_large]
    try:
        content, notes = pictures.picture(diagram, format, seconds, progress)
    except graphviz_process.NoGraphviz as error:
        raise Problem(
            str(error), f"{graphviz_process.HOW_TO_INSTALL} Or write a `.html` map, which needs none."
        ) from None
    except graphviz_process.LayoutError as error:
        raise Problem(f"The layout {error}.", "Write a `.html` map, which needs no Graphviz.") from None
    return content, [*notes, _SMALLER_MAPS] if notes else []
