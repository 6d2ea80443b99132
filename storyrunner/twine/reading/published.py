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


class PublishedFile:
    def __init__(self, text: str, file: str) -> None:
        self._text, self._file = text, file
        self._position, self._line = 0, 1

    def stories(self) -> list[TwineStory]:
        found = []
        while match := _STORY.search(self._text, self._position):
            self._advance(match.end())
            found.append(self._story(attributes(match[1])))
        return found

    def _advance(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _story(self, about: dict[str, str]) -> TwineStory:
        story = TwineStory(about.get("name", ""), f"{self._file}:{self._line}", [], about.get("format", ""))
        while (part := _PART.search(self._text, self._position)) and part[1]:
            self._advance(part.end())
            element, details, line = part[1].lower(), attributes(part[2]), self._line
            content = self._content(element)
            if element in _CODE:
                name, tag = _CODE[element]
                if content.strip():
                    story.passages.append(Passage(name, content.rstrip(), (tag,), self._file, line))
                continue
            name = details["name"] if details.get("name", "").strip() else UNTITLED
            tags = tuple(details.get("tags", "").split())
            story.passages.append(Passage(name, unescape(content).rstrip(), tags, self._file, line))
            if details.get("pid", "") == about.get("startnode"):
                story.start = name
        if not part:
            raise self._cut_short("tw-storydata")
        self._advance(part.end())
        return story

    def _content(self, element: str) -> str:
        if not (closer := re.compile(f"</{element}", re.IGNORECASE).search(self._text, self._position)):
            raise self._cut_short(element)
        content = self._text[self._position : closer.start()]
        self._advance(closer.end())
        return content

    def _cut_short(self, element: str) -> TwineError:
        message = f"The file is cut short: {code(f'<{element}>')} is never closed."
        return TwineError(f"{self._file}:{self._line}", message, "Publish or download the story again.")
