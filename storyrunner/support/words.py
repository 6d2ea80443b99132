"""Wording shared by messages: safe text, lists, plurals and near spellings."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# Control characters but the line feed, lone surrogates, and the marks that reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSEEN = "\t\xa0\xad\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"
_NO_DIFFERENCE = str.maketrans("", "", f" _-{_UNSEEN}")


def printable(text: str) -> str:
    """The text with nothing left in it that a terminal would obey. Its length is unchanged."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0] == "\t" else "\ufffd", text)


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def shorten(text: str, width: int = 60) -> str:
    """One line of at most this many characters."""
    line = " ".join(text[: width * 4].split())
    return line if len(line) <= width and len(text) <= width * 4 else line[: width - 1] + "…"


def code(text: str) -> str:
    """A name or a piece of a story, as messages quote it."""
    return f"`{shorten(text)}`"


def series(parts: Sequence[str], last: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is most likely a slip for, if any is near enough."""
    wanted = _bare(word)
    if len(wanted) > 100:
        return None
    best, allowed = None, 0 if len(wanted) < 2 else 1 if len(wanted) < 6 else 2
    letters = set(wanted)
    for candidate in known:
        bare = _bare(candidate)
        if abs(len(bare) - len(wanted)) > allowed or len(letters.difference(bare)) > allowed:
            continue
        distance = _slips(wanted, bare)
        if distance <= allowed:
            best, allowed = candidate, distance - 1
            if allowed < 0:
                break
    return best


def did_you_mean(written: str, meant: str) -> str:
    """Where the two look alike, this also says how they differ."""
    question = f"Did you mean {code(meant)}?"
    for character in _UNSEEN:
        if surplus := written.count(character) - meant.count(character):
            name = unicodedata.name(character, "tab").lower()
            where = "here" if surplus > 0 else "where that is defined"
            return (
                f"{question} There is an invisible character {where}: {name}, U+{ord(character):04X}. Type it afresh."
            )
    return question


def _bare(word: str) -> str:
    return word.casefold().translate(_NO_DIFFERENCE)


def _slips(first: str, second: str) -> int:
    """Letters added, dropped, changed or swapped: difflib ranks a swap in a short word too low."""
    older: list[int] = []
    above = list(range(len(second) + 1))
    for i, letter in enumerate(first, 1):
        row = [i]
        for j, other in enumerate(second, 1):
            cost = min(above[j] + 1, row[-1] + 1, above[j - 1] + (letter != other))
            if i > 1 and j > 1 and letter == second[j - 2] and first[i - 2] == other:
                cost = min(cost, older[j - 2] + 1)
            row.append(cost)
        older, above = above, row
    return above[-1]
