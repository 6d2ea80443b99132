"""The library's two parsers. The one in C is fifty times as fast, but refuses some good YAML."""

import warnings
from collections.abc import Iterator
from typing import Any, Protocol

from ruamel.yaml import YAML
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import YAMLError


class Stream(Protocol):
    def read(self, size: int, /) -> str: ...


def fast_events(text: str | Stream) -> Iterator[Any]:
    return iter(CParser(text).get_event, None)


def exact_events(text: Stream) -> Iterator[Any]:
    yaml = YAML(typ="safe", pure=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield from yaml.parse(text)
    except (AssertionError, OverflowError, ValueError) as error:
        # It fails in these ways on `%YAML 1.9` and on an escape past the end of Unicode.
        failure: Any = YAMLError()
        failure.problem_mark = yaml.reader.get_mark()
        raise failure from error
