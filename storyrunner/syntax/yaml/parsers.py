"""The library's two parsers. The one in C is fifty times as fast, but refuses some good YAML, and may be missing."""

import warnings
from collections.abc import Iterator
from typing import Any, Protocol

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.main import CParser  # type: ignore[attr-defined]
from ruamel.yaml.reader import Reader

HAS_C_PARSER = CParser is not None


class Stream(Protocol):
    def read(self, size: int, /) -> str: ...


class _TabsAsSpaces(Reader):
    """The exact parser refuses tabs between words and at the end of a line, which YAML and the C parser allow."""

    def peek(self, index: int = 0) -> str:
        character = super().peek(index)
        if character != "\t":
            return character
        at = self.pointer + index
        _, line_feed, before = self.buffer[max(0, at - 200) : at].rpartition("\n")
        is_indentation = not before.strip(" \t-") and (line_feed or len(before) == self.column + index)
        return "\t" if is_indentation or before.endswith("\\") else " "


def fast_events(text: str | Stream) -> Iterator[Any]:
    return iter(CParser(text).get_event, None) if HAS_C_PARSER else exact_events(text)


def exact_events(text: str | Stream) -> Iterator[Any]:
    yaml = YAML(typ="safe", pure=True)
    if not HAS_C_PARSER:
        yaml.Reader = _TabsAsSpaces
    try:
        with warnings.catch_warnings(action="ignore"):
            yield from yaml.parse(text)
    except (AssertionError, OverflowError, ValueError) as error:
        # It fails in these ways on `%YAML 1.9` and on an escape past the end of Unicode.
        failure: Any = YAMLError()
        failure.problem_mark = yaml.reader.get_mark()
        raise failure from error
