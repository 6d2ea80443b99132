"""Play, prove, weigh and draw choose-your-own-adventure stories.

The names in `__all__` are the public interface. Each is imported when first used, so that playing a story
never waits for the libraries that proofs, odds and maps need.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storyrunner.builder import Builder
    from storyrunner.chances import odds
    from storyrunner.checker.check import check
    from storyrunner.engine.saves import SaveError
    from storyrunner.engine.turn import Turn
    from storyrunner.game import Game
    from storyrunner.maps.api import graph
    from storyrunner.parser.grammar import Intent
    from storyrunner.rules.finding import Finding, StoryError
    from storyrunner.story import Story, load, loads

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
    "Finding": "rules.finding",
    "Game": "game",
    "Intent": "parser.grammar",
    "SaveError": "engine.saves",
    "Story": "story",
    "StoryError": "rules.finding",
    "Turn": "engine.turn",
    "check": "checker.check",
    "graph": "maps.api",
    "load": "story",
    "loads": "story",
    "odds": "chances",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'storyrunner' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"storyrunner.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
