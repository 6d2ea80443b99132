"""Spotting the curly quotes that a word processor puts into code."""

import re

ADVICE = "It has curly quotes, where Twine needs straight ones."
_CURLY = re.compile(r"[“”„‘«»]|(?<!\w)’")
_END_OF_TAG = re.compile(r">>|\)\s*\[")
_LINK_WORDS = re.compile(r"\[\[.*?\][\]\[]")
_STRING = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""")


def has_curly_quotes(source: str) -> bool:
    """Whether the first macro or tag here uses them as quotes. Inside a string or a link, they are only words."""
    code = _END_OF_TAG.split(_LINK_WORDS.sub("", source[:1000]), maxsplit=1)[0]
    outside_strings = _STRING.sub("", code)
    # A straight quote that is left over may have a curly partner.
    return _CURLY.search(code if '"' in outside_strings else outside_strings) is not None
