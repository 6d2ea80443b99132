"""Looking up an entry by its id, and filling its holes."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from storyrunner.messages.english import Noun, capital, is_plural, with_article

Hole = str | int | Noun | Sequence[str | Noun]

with open(os.path.join(os.path.dirname(__file__), "en.toml"), "rb") as _file:
    CATALOGUE: dict[str, str | dict[str, str]] = {
        f"{section}.{name}": entry
        for section, entries in tomllib.load(_file).items()
        for name, entry in entries.items()
    }

_HOLE = re.compile(r"\{(\w+)(?::([\w ]+))?\}")


def message(id: str, /, **holes: Hole) -> str:
    """Only the entry is read as a template: what fills a hole stays as it is, braces and all."""
    words, rest = parse(template(id, holes))
    for name, styles, after in rest:
        value = holes[name]
        words += (value if type(value) is str and not styles else fill(value, styles)) + after
    return words


def sentences(*parts: str) -> str:
    """Whole sentences, one after another. Empty ones are left out."""
    return parts[0] if len(parts) == 1 else message("list.between_sentences").join(filter(None, parts))


def template(id: str, holes: Mapping[str, Any]) -> str:
    entry = CATALOGUE[id]
    if isinstance(entry, str):
        return entry
    by = holes[entry["by"]]
    is_one = by == 1 if isinstance(by, int) else len(by) == 1 if isinstance(by, list | tuple) else not is_plural(by)
    return entry["one" if is_one else "other"]


@cache
def parse(template: str) -> tuple[str, list[tuple[str, list[str], str]]]:
    """The words before the first hole, and then each hole's name, its styles and the words after it."""
    first, *rest = _HOLE.split(template)
    return first, [(rest[at], (rest[at + 1] or "").split(), rest[at + 2]) for at in range(0, len(rest), 3)]


def fill(value: Any, styles: list[str]) -> str:
    if type(value) is int:
        return f"{value:,}" if "grouped" in styles else str(value)
    if isinstance(value, (list, tuple)):
        words = _join([_name(each, styles) for each in value], styles)
    else:
        words = _name(value, styles)
    return capital(words) if "capital" in styles else words


def _name(value: str | Noun, styles: list[str]) -> str:
    if isinstance(value, str):
        return value
    if "the" not in styles and "a" not in styles:
        return value.name
    id, name = with_article(value.name, value.article, "the" in styles)
    return message(id, article=value.article or "", name=name) if id else name


def _join(parts: list[str], styles: list[str]) -> str:
    if len(parts) < 2:
        return "".join(parts)
    if "commas" in styles or "semicolons" in styles:
        return message("list.comma" if "commas" in styles else "list.semicolon").join(parts)
    first = parts[0] if len(parts) == 2 else message("list.comma").join(parts[:-1])
    return message("list.or" if "or" in styles else "list.and", first=first, last=parts[-1])


def definite(noun: Noun) -> str:
    return _name(noun, ["the"])
