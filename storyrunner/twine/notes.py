"""What becomes a comment: the writer's own remarks, and whatever cannot be converted."""

import re
from dataclasses import dataclass
from enum import Enum

from storyrunner.twine.passages import Origin

CURLY_QUOTES = "It has curly quotes, where Twine needs straight ones."
_CURLY = re.compile(r"[“”„‘«»]|(?<!\w)’")
_END_OF_TAG = re.compile(r">>|\)\s*\[")
_LINK_WORDS = re.compile(r"\[\[.*?\][\]\[]")
_STRING = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""")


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
    inert: bool = False
    """It never runs, or only shows a number."""

    @property
    def is_logic(self) -> bool:
        """It could change the course of the story."""
        return not self.inert and self.reason not in (Reason.STYLE, Reason.MEDIA)

    @property
    def explanation(self) -> str:
        is_code = self.reason in (Reason.VALUE, Reason.CONDITION, Reason.TARGET, Reason.MISSING, Reason.MACRO)
        if is_code and has_curly_quotes(self.origin.source):
            return f"{CURLY_QUOTES} {self.detail}".rstrip()
        return self.detail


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
