"""The parts of a story that no walkthrough reaches."""

from collections.abc import Collection
from typing import Any, NamedTuple

from storyrunner.core.program import Program
from storyrunner.core.steps import Offer, Scene, Site
from storyrunner.model.story import Model, Option
from storyrunner.support.places import Place

Reached = Scene | Site | Offer


class Gap(NamedTuple):
    name: str
    state: str | None
    place: Place

    def to_json(self) -> dict[str, Any]:
        place = self.place
        where = {"file": place.source.name, "line": place.line, "column": place.column}
        return {"name": self.name, "state": self.state, **where}


class Tally(NamedTuple):
    total: int
    missed: list[Gap]


def coverage(model: Model, program: Program, reached: Collection[Reached]) -> dict[str, Tally]:
    """States entered, options picked, events fired and endings reached."""
    captions = {option.place: option.caption for option in _options(model)}
    scenes = [(scene, Gap(scene.id, scene.id, scene.place)) for scene in program.scenes]
    parts: dict[str, list[tuple[Reached, Gap]]] = {
        "states": [(scene, gap) for scene, gap in scenes if scene.written],
        "options": [
            (offer, Gap(captions.get(offer.place, offer.typed), offer.state, offer.place))
            for offer in program.written
            if offer.place and not offer.is_sign
        ],
        "events": [(site, Gap(site.name.removeprefix("the event "), site.state, site.place)) for site in program.sites],
        "endings": [(scene, gap) for scene, gap in scenes if scene.ending],
    }
    return {
        kind: Tally(len(listed), sorted((gap for part, gap in listed if part not in reached), key=_reading_order))
        for kind, listed in parts.items()
    }


def _options(model: Model) -> list[Option]:
    of_states = (option for state in model.states.values() for option in state.own_options)
    return [*of_states, *(option for thing in model.things.values() for option in thing.options), *model.options]


def _reading_order(gap: Gap) -> tuple[str, int]:
    return gap.place.source.name, gap.place.start
