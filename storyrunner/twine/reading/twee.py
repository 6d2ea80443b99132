"""Twee 3: passages under `:: Name [tags] {metadata}` headers."""

import json
import re
from collections.abc import Sequence

from storyrunner.support.words import code
from storyrunner.twine.passages import UNTITLED, Notice, Passage, TwineStory, normalised

HEADER = re.compile(r"^::(.*)\n?", re.MULTILINE)
_HEADER_PARTS = re.compile(r"((?:[^\\\[{]++|\\.?)*+)(?:\[((?:[^\\\]]++|\\.)*+)\])?(.*)", re.DOTALL)
_TWEE2_POSITION = re.compile(r"<-?[\d.]+, ?-?[\d.]+>\s*$")
# A name runs to its last character that is not a bare space.
_NAME = re.compile(r"\A(?:\s*+(?:\\.|\S))*+")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED_HEADER = re.compile(r"^\\(\\*::)", re.MULTILINE)


def read_passages(text: str, file: str, notices: list[Notice]) -> list[Passage]:
    preamble, *rest = HEADER.split(text)
    if preamble.strip().strip("-."):
        message = "The text before the first `::` header belongs to no passage, and is left out."
        notices.append(Notice(f"{file}:1", message))
    passages, line = [], preamble.count("\n") + 1
    is_twee_3 = any(header.strip() == "StoryData" for header in rest[::2])
    for header, body in zip(rest[::2], rest[1::2], strict=True):
        name, tags = _read_header(header if is_twee_3 else _TWEE2_POSITION.sub("", header), f"{file}:{line}", notices)
        passages.append(Passage(name, _ESCAPED_HEADER.sub(r"\1", body).rstrip(), tags, file, line + 1))
        line += body.count("\n") + 1
    return passages


def _read_header(header: str, place: str, notices: list[Notice]) -> tuple[str, tuple[str, ...]]:
    parts = _HEADER_PARTS.match(header)
    assert parts, "every part of a header is optional"
    name = _ESCAPE.sub(r"\1", "".join(_NAME.findall(parts[1].lstrip())))
    if parts[3].strip() and _json_object(parts[3]) is None:
        message = f"{code(parts[3])} after the passage name is neither `[tags]` nor JSON metadata, and is ignored. "
        message += "If it is part of the name, put a backslash before each bracket or brace."
        notices.append(Notice(place, message))
    if not name.strip():
        name = UNTITLED
        notices.append(Notice(place, f"This passage has no name, so it is called {code(name)}."))
    return name, tuple(_ESCAPE.sub(r"\1", parts[2] or "").split())


def _json_object(text: str) -> dict[str, object] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else None


def assemble(passages: Sequence[Passage], notices: list[Notice]) -> TwineStory:
    """The story that these passages make, with the special ones read and taken out."""
    story = TwineStory("", f"{passages[0].file}:1", [], notices=list(notices))
    for passage in passages:
        if passage.name == "StoryTitle":
            story.title = passage.text.strip()
        elif passage.name == "StoryData":
            _read_story_data(passage, story)
        elif passage.name in ("StorySettings", "StoryIncludes"):
            message = f"{code(passage.name)} belongs to Twine 1, and is ignored. "
            message += "Twine 1 macros are read as SugarCube's, which mostly match them."
            story.notices.append(Notice(passage.place, message))
        else:
            story.passages.append(passage)
    return story


def _read_story_data(passage: Passage, story: TwineStory) -> None:
    if (data := _json_object(passage.text)) is None:
        message = "`StoryData` is not valid JSON, so the story format and the first passage are guessed."
        story.notices.append(Notice(passage.place, message))
        return
    format_name, start = data.get("format"), data.get("start")
    story.format = format_name if isinstance(format_name, str) else ""
    story.start = normalised(start) if isinstance(start, str) else ""
    story.place = passage.place
