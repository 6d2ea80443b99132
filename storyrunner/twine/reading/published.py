"""Twine 2 HTML: a published story, or an archive of several.

The elements are found by search and not by an HTML parser, since the page around them is the story
format's own program, which can be megabytes long and need not be valid.
"""

import html
import re

from storyrunner.support.words import code
from storyrunner.twine.passages import UNTITLED, Passage, TwineError, TwineStory, normalised

_ATTRIBUTES = r"""((?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?)*+)\s*+/?>"""
_ATTRIBUTE = re.compile(r"""(@?[\w:.-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+)))?""")
_STORY = re.compile(r"<tw-storydata" + _ATTRIBUTES + r"(?=\s*+(?:<|\Z))", re.IGNORECASE)
_PART = re.compile(r"<(tw-passagedata|script|style)" + _ATTRIBUTES + r"|</tw-storydata", re.IGNORECASE)
TWINE_1_STORE = re.compile(r"""<div\s[^<>]*?\b(?:tiddler=|id=["']?store-?area)""", re.IGNORECASE)
_CODE = {"script": ("Story JavaScript", "script"), "style": ("Story Stylesheet", "stylesheet")}


def attributes(text: str) -> dict[str, str]:
    """The attributes in the inside of an HTML tag."""
    return {match[1].lower(): unescape(match[2] or match[3] or match[4] or "") for match in _ATTRIBUTE.finditer(text)}


def unescape(text: str) -> str:
    try:
        return normalised(html.unescape(text))
    except ValueError:  # A character number with thousands of digits.
        return text


def read_stories(text: str, file: str) -> list[TwineStory]:
    stories, position, line = [], 0, 1

    def find(pattern: re.Pattern[str], element: str) -> re.Match[str]:
        nonlocal position, line
        if not (match := pattern.search(text, position)):
            message = f"The file is cut short: {code(f'<{element}>')} is never closed."
            raise TwineError(f"{file}:{line}", message, "Publish or download the story again.")
        position, line = match.end(), line + text.count("\n", position, match.end())
        return match

    while _STORY.search(text, position):
        about = attributes(find(_STORY, "")[1])
        stories.append(story := TwineStory(about.get("name", ""), f"{file}:{line}", [], about.get("format", "")))
        while (part := find(_PART, "tw-storydata"))[1]:
            element, details, first_line = part[1].lower(), attributes(part[2]), line
            content = text[part.end() : find(re.compile(f"</{element}", re.IGNORECASE), element).start()]
            if element in _CODE:
                name, tag = _CODE[element]
                story.passages += [Passage(name, content.rstrip(), (tag,), file, first_line)] if content.strip() else ()
                continue
            name, tags = details["name"] if details.get("name", "").strip() else UNTITLED, details.get("tags", "")
            story.passages.append(Passage(name, unescape(content).rstrip(), tuple(tags.split()), file, first_line))
            story.start = name if details.get("pid", "") == about.get("startnode") else story.start
    return stories
