"""Play, prove, weigh and draw choose-your-own-adventure stories.

The names in `__all__` are the public interface. Each is imported when first used, so that playing a story
never waits for the libraries that proofs, odds and maps need.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storyrunner.builder import Builder
    from storyrunner.ending_odds import odds
    from storyrunner.findings.finding import Finding, StoryError
    from storyrunner.game import Game
    from storyrunner.maps.api import graph
    from storyrunner.parser.grammar import Intent
    from storyrunner.runtime.saves import SaveError
    from storyrunner.runtime.turn import Turn
    from storyrunner.story import Story, load, loads
    from storyrunner.updates.api import check

__version__ = "1.0.0"

__all__ = [
    "Builder",
    "Finding",
    "Game",
    "Intent",
    "SaveError",
    "Story",
    "StoryError",
    "Turn",
    "check",
    "graph",
    "load",
    "loads",
    "odds",
]

_HOMES = {
    "Builder": "builder",
    "Finding": "findings.finding",
    "Game": "game",
    "Intent": "parser.grammar",
    "SaveError": "runtime.saves",
    "Story": "story",
    "StoryError": "findings.finding",
    "Turn": "runtime.turn",
    "check": "updates.api",
    "graph": "maps.api",
    "load": "story",
    "loads": "story",
    "odds": "ending_odds",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'storyrunner' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"storyrunner.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
