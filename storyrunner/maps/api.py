"""Maps for Python programs and notebooks."""

from collections.abc import Collection
from typing import Any

import graphviz

from storyrunner.maps.diagram import Diagram
from storyrunner.maps.diagram_builder import build_diagram
from storyrunner.maps.dot import draw
from storyrunner.maps.graphviz_process import HOW_TO_INSTALL, NoGraphviz
from storyrunner.maps.pictures import best_layout, picture
from storyrunner.maps.views import abridge, select
from storyrunner.story import Story, model_of

_SVG = "image/svg+xml"


class _Map(graphviz.Digraph):  # type: ignore[misc]
    """Shows itself in a notebook within a time limit, with the bundled Graphviz if need be."""

    diagram: Diagram

    def copy(self) -> "_Map":
        twin: _Map = super().copy()
        twin.diagram = self.diagram
        return twin

    def _repr_mimebundle_(
        self, include: Collection[str] | None = None, exclude: Collection[str] | None = None, **_: Any
    ) -> dict[str, str]:
        if (include is not None and _SVG not in include) or _SVG in (exclude or ()):
            return {}
        try:
            return {_SVG: picture(self.diagram, "svg", drawn=self).content.decode("utf-8")}
        except NoGraphviz as error:
            return {"text/plain": f"{error} {HOW_TO_INSTALL}"}


def graph(
    story: Story,
    *,
    around: str | None = None,
    depth: int | None = None,
    chapter: str | None = None,
    brief: bool = False,
) -> graphviz.Digraph:
    """The map of a story, or of the states within `depth` links of the state `around`, or of one chapter.

    `brief` leaves out conditions, effects and events. Raises ValueError for an unknown state or chapter.
    """
    drawn = _Map()
    drawn.diagram = select(build_diagram(model_of(story)), around, depth, chapter)
    if brief:
        abridge(drawn.diagram)
    return draw(drawn.diagram, best_layout(drawn.diagram), drawn)
