"""Looking up an entry by its id, and filling its holes."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from storyrunner.messages.english import Noun, capital, is_plural, with_article

Hole = str | int | Noun | Sequence[str | Noun]

CATALOGUE: dict[str, str | dict[str, str]] = {
    f"{section}.{name}": entry
    for section, entries in tomllib.loads(Path(__file__).with_name("en.toml").read_text("utf-8")).items()
    for name, entry in entries.items()
}

_HOLE = re.compile(r"\{(\w+)(?::([\w ]+))?\}")


def message(id: str, /, **holes: Hole) -> str:
    """Only the entry is read as a template: what fills a hole stays as it is, braces and all."""
    words, rest = parse(template(id, holes))
    for name, styles, after in rest:
        words += fill(holes[name], styles) + after
    return words


def sentences(*parts: str) -> str:
    """Whole sentences, one after another. Empty ones are left out."""
    return message("list.between_sentences").join(filter(None, parts))


def definite(noun: Noun) -> str:
    return _name(noun, ["the"])


def template(id: str, holes: Mapping[str, Hole]) -> str:
    entry = CATALOGUE[id]
    return entry if isinstance(entry, str) else entry["one" if _is_one(holes[entry["by"]]) else "other"]


@cache
def parse(template: str) -> tuple[str, list[tuple[str, list[str], str]]]:
    """The words before the first hole, and then each hole's name, its styles and the words after it."""
    first, *rest = _HOLE.split(template)
    return first, [(rest[at], (rest[at + 1] or "").split(), rest[at + 2]) for at in range(0, len(rest), 3)]


def _is_one(value: Hole) -> bool:
    if isinstance(value, int):
        return value == 1
    return len(value) == 1 if isinstance(value, Sequence) else not is_plural(value)


def fill(value: Hole, styles: list[str]) -> str:
    if isinstance(value, int):
        return f"{value:,}" if "grouped" in styles else str(value)
    if isinstance(value, str) or not isinstance(value, Sequence):
        words = _name(value, styles)
    else:
        words = _join([_name(each, styles) for each in value], styles)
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
    first = message("list.comma").join(parts[:-1])
    return message("list.or" if "or" in styles else "list.and", first=first, last=parts[-1])
