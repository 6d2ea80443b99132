"""A Twine story as its files hold it, places in its passages, and notes on what stands there."""

import re
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path

from storyrunner.support.places import Place, Source
from storyrunner.support.problems import Problem
from storyrunner.support.words import nfc

UNTITLED = "Untitled Passage"
# A large text is normalised in blocks to save memory. Each ends before ASCII, so no accent is parted from its letter.
_BLOCK = re.compile(r".{1,100000}[^\x00-\x7f]*", re.DOTALL)
_UNSEEN = str.maketrans("\xa0\u2007\u202f", "   ", "\ufeff")
CURLY_QUOTES = "It has curly quotes, where Twine needs straight ones."
STOPS = "Twine may stop this with an error, but the import does what was meant: "
SHOWN_AGAIN = "It shows the passage again, which here counts as another visit."
_CURLY = re.compile(r"[“”„‘«»]|(?<!\w)’")
_END_OF_TAG = re.compile(r">>|\)\s*\[")
_LINK_WORDS = re.compile(r"\[\[.*?\][\]\[]")
_STRING = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""")


class TwineError(Problem):
    """The input cannot be imported at all."""

    def __init__(self, place: str, message: str, help: str) -> None:
        super().__init__(f"{place}: {message}", help)


@dataclass(frozen=True)
class Notice:
    """Something that the writer should know about the import."""

    place: str
    message: str


@dataclass(eq=False)
class Passage:
    name: str
    text: str
    tags: tuple[str, ...]
    file: str
    first_line: int  # The line of the file on which the text starts.
    copy_of: str = ""  # Its name in the file, if a later passage has the same one.
    departures: "dict[Origin, str]" = field(default_factory=dict, repr=False)
    """Where the import does otherwise than Twine though it leaves nothing out, and how."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.first_line}"

    @property
    def whole(self) -> "Origin":
        return Origin(self, 0, len(self.text))

    @cached_property
    def source(self) -> Source:
        return Source(self.name, self.text)


@dataclass(frozen=True)
class Origin:
    """A run of characters in a passage."""

    passage: Passage
    start: int
    end: int

    @property
    def line(self) -> int:
        """Counted from the top of the passage, as Twine's editor shows it."""
        return Place(self.passage.source, self.start, self.end).line

    @property
    def place(self) -> str:
        return f"{self.passage.file}:{self.passage.first_line + self.line - 1}"

    @property
    def source(self) -> str:
        return self.passage.text[self.start : self.end]

    def departs(self, how: str) -> None:
        self.passage.departures.setdefault(self, how)


@dataclass
class TwineStory:
    title: str
    place: str
    passages: list[Passage]
    format: str = ""
    start: str = ""
    notices: list[Notice] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # Every file that was read in finding it.
    folders: list[Path] = field(default_factory=list)  # Where its pictures and sounds may be.
    embedded: dict[str, str] = field(default_factory=dict)  # Base64, by the mark that stands for it in the passages.


def normalised(text: str) -> str:
    """The text without the differences that a writer cannot see, so that names which look alike are alike."""
    return text if text.isascii() else _BLOCK.sub(lambda block: nfc(block[0].translate(_UNSEEN)), text)


class Reason(Enum):
    """Why something stays behind as a comment."""

    STYLE = "styling"
    MEDIA = "picture or sound"
    SCRIPT = "JavaScript"
    MACRO = "macro with no counterpart"
    VALUE = "value that cannot be worked out"
    CONDITION = "condition that cannot be worked out"
    TARGET = "passage name that cannot be worked out"
    UNLIKE = "behaviour that differs from Twine's"
    ROUNDED = "fraction, now rounded down"
    MISSING = "passage that does not exist"
    LIMIT = "too deeply nested or too large"
    SYNTAX = "mistake in the markup"


@dataclass(frozen=True, slots=True)
class Lost:
    reason: Reason
    origin: Origin
    detail: str = ""
    inert: bool = False  # It never runs, or only shows a number.

    @property
    def is_logic(self) -> bool:
        """It could change the course of the story."""
        return not self.inert and self.reason not in (Reason.STYLE, Reason.MEDIA)

    @property
    def explanation(self) -> str:
        is_code = self.reason in (Reason.VALUE, Reason.CONDITION, Reason.TARGET, Reason.MISSING, Reason.MACRO)
        return f"{CURLY_QUOTES * (is_code and has_curly_quotes(self.origin.source))} {self.detail}".strip()


@dataclass(frozen=True, slots=True)
class Remark:
    """A comment of the writer's own."""

    text: str


def has_curly_quotes(source: str) -> bool:
    """Whether the first macro or tag here uses them as quotes. Inside a string or a link, they are only words."""
    code = _END_OF_TAG.split(_LINK_WORDS.sub("", source[:1000]), maxsplit=1)[0]
    outside_strings = _STRING.sub("", code)
    # A straight quote that is left over may have a curly partner.
    return _CURLY.search(code if '"' in outside_strings else outside_strings) is not None
