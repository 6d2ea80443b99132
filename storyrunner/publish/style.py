"""The writer's own CSS, made safe to stand inside the page."""

import re
from pathlib import Path
from urllib.parse import unquote

from storyrunner.findings.finding import Log
from storyrunner.publish.media import FONTS, PICTURES, MediaFile, locate
from storyrunner.support.places import Place, Source
from storyrunner.support.words import code
from storyrunner.syntax.decoding import read_source

_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_TOKEN = re.compile(
    rf"""(?P<comment>/\*.*?(?:\*/|\Z))
    | (?P<fetch>@import(?:{_STRING}|url\([^)]*+|[^;])*+;? | (?:-webkit-)?image-set(?=\())
    | url\(\s*+(?P<address>{_STRING}|[^)]*+)\s*+\)?
    | {_STRING} | \\.""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
# A browser reads `u\72l(` and `ur\l(` as `url(`. An escaped digit has a use, at the start of a name.
_ESCAPE = re.compile(r"\\(?:([0-9a-f]{1,6})[ \t]?|(.))", re.IGNORECASE)


class Style:
    """Comments are dropped. A picture or a font is brought inside, and all else that asks for a file is left out."""

    def __init__(self, path: str) -> None:
        self._source = Source(path, _ESCAPE.sub(_unescaped, read_source(path, Log()).text))
        self._parts: list[str | MediaFile] = []
        self.warnings: list[str] = []
        text, start = self._source.text, 0
        for token in _TOKEN.finditer(text):
            self._parts += text[start : token.start()], self._replacement(token)
            start = token.end()
        self._parts.append(text[start:])
        self.files = [part for part in self._parts if isinstance(part, MediaFile)]

    def css(self) -> str:
        css = "".join(part if isinstance(part, str) else f'url("{part.data_url()}")' for part in self._parts)
        # Only `</style` could end the element, and to CSS the escaped slash is the same.
        return css.replace("</", "<\\/")

    def _replacement(self, token: re.Match[str]) -> str | MediaFile:
        if token["comment"]:
            return "/**/"
        if token["fetch"]:
            is_import = token[0].startswith("@")
            self._warn(token, f"`{'@import' if is_import else 'image-set'}` would ask for another file")
            return "" if is_import else "none"
        if token["address"] is None:
            return token[0]
        address = token["address"].strip().strip("\"'")
        if address.lower().startswith(("data:", "#")):
            return token[0]
        file = locate(Path(self._source.name).parent, unquote(re.split("[?#]", address)[0]))
        if file and file.suffix in PICTURES | FONTS:
            return file
        self._warn(token, f"{code(address)} is not a picture or a font in this file's folder, or below it")
        return 'url("")'

    def _warn(self, token: re.Match[str], cause: str) -> None:
        line = Place(self._source, *token.span()).line
        self.warnings.append(f"{self._source.name}:{line}: {cause}, so it is left out. The page makes no requests.")


def _unescaped(escape: re.Match[str]) -> str:
    letter = escape[2] or chr(min(int(escape[1], 16), 0x80))
    return letter if letter.isascii() and (letter.isalpha() or letter == "-") else escape[0]
