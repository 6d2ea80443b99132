"""Comparing Twine's variables with the import's, by the names that docs/twine.md gives them."""

import re
from collections.abc import Collection, Iterator, Mapping
from math import isclose
from typing import Any

from tools.twine_plays.words import words

_UNITS = {"": 1, "_value": 1, "_tenths": 10, "_hundredths": 100, "_thousandths": 1000}
_LONGEST_NAME = 59
_MARKUP = re.compile(r"[<\[($&^@]|''|//")


def unequal(twine: Mapping[str, Any], story: Mapping[str, int | str], typed: Collection[str]) -> list[str]:
    """A variable that only one side has is passed over, and so is typed text, which a story may keep as a flag."""
    found = []
    for name, value in _flattened("", twine):
        if isinstance(value, list):
            held = {f"{name}_has_{_identifier(str(thing))}".lower()[:_LONGEST_NAME] for thing in value}
            flags = [flag for flag in story if flag.startswith(f"{name}_has_") and "_before" not in flag]
            found += [
                f"${name} is {value!r}, but {flag} is {story[flag]!r}"
                for flag in flags
                if bool(story[flag]) != (flag.lower()[:_LONGEST_NAME] in held)
            ]
        elif value is not None and value not in typed:
            # Of two variables that would have one name, either may get the number.
            units = {name + suffix: unit for suffix, unit in {**_UNITS, "_2": 1}.items() if name + suffix in story}
            if units and not any(_is_same(value, story[each], unit) for each, unit in units.items()):
                kept = next(iter(units))
                found.append(f"${name} is {value!r}, but {kept} is {story[kept]!r}")
    return found


def _flattened(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(f"{prefix}{_identifier(key)}_", value)
        else:
            yield prefix + _identifier(key), value


def _identifier(text: str) -> str:
    return "_".join(re.findall(r"\w+", text))


def _is_same(twine: float | str, story: int | str, unit: int) -> bool:
    if not twine and not story:
        return True
    if isinstance(twine, str) or isinstance(story, str):
        return bool(_MARKUP.search(str(twine))) or words(str(twine)) == words(str(story))
    return isclose(twine * unit, story)
