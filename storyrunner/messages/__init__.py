"""Every sentence that a reader sees. `en.toml` holds the English ones, and says how an entry is written."""

from storyrunner.messages.catalogue import Catalogue, Hole, catalogue_for
from storyrunner.messages.english import Noun, capital
from storyrunner.messages.languages import ENGLISH

IN_ENGLISH = catalogue_for(ENGLISH, ())
"""For the writer, and for a reader who has no story yet. Each story has its own, `Program.catalogue`."""
message = IN_ENGLISH.message

__all__ = [
    "ENGLISH",
    "IN_ENGLISH",
    "Catalogue",
    "Hole",
    "Noun",
    "capital",
    "catalogue_for",
    "message",
]
