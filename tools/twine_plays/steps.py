"""The record of a play in a real engine."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from storyrunner.twine.passages import TwineStory


@dataclass
class Step:
    """What the reader did, and the page once it had come to rest. The first step of a play is the opening."""

    passage: str
    click: str = ""
    """The link's label. A picture has none, and nor has the Enter key."""
    command: str = ""
    """`undo`, `restart` or `menu`, if the click did what play has a command for."""
    controls: int = 0
    """How many text boxes and switches the reader could set before the click."""
    typed: list[str] = field(default_factory=list)
    buttons: list[str] = field(default_factory=list)
    """Those that closed dialog boxes."""
    passed: list[str] = field(default_factory=list)
    """The passages on the way."""
    arrived: bool = False
    """The page was drawn anew."""
    timers: bool = False
    """Some are running."""
    restless: bool = False
    """The reader went on while timers could still change the page."""
    text: str = ""
    glimpsed: list[str] = field(default_factory=list)
    """Lines that were shown on the way, and are gone."""
    timed_out: list[str] = field(default_factory=list)
    """The prose of each page that could be read before a timer left it."""
    links: list[str] = field(default_factory=list)
    fields: int = 0
    """How many text boxes and switches the page has."""
    variables: dict[str, Any] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)


Play = list[Step]


def file_name(name: str, story: TwineStory) -> str:
    """For the story's plays. It changes with the story, so that stale ones are never read."""
    source = repr([(passage.name, passage.tags, passage.text) for passage in story.passages])
    return f"{Path(name).stem}.{hashlib.sha256(source.encode()).hexdigest()[:8]}.jsonl"


def write_plays(path: Path, plays: list[Play]) -> None:
    """A step to a line, and a blank line between plays."""

    def line(step: Step) -> str:
        return json.dumps({key: value for key, value in asdict(step).items() if value}, ensure_ascii=False) + "\n"

    path.write_text("\n".join("".join(map(line, play)) for play in plays), "utf-8", "replace")


def read_plays(path: Path) -> list[Play]:
    plays = path.read_text("utf-8").strip().split("\n\n")
    return [[Step(**{"passage": "", **json.loads(line)}) for line in play.split("\n")] for play in plays]
