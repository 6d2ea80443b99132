"""Every sentence that a reader sees. `en.toml` holds them, and says how an entry is written."""

from storyrunner.messages.catalogue import CATALOGUE, Hole, definite, message, sentences
from storyrunner.messages.english import Noun, capital

__all__ = ["CATALOGUE", "Hole", "Noun", "capital", "definite", "message", "sentences"]
