"""The core to and from JSON. docs/core.md gives the format."""

from storyrunner.core.serialisation.reading import CoreError, loads
from storyrunner.core.serialisation.writing import dumps

__all__ = ["CoreError", "dumps", "loads"]
