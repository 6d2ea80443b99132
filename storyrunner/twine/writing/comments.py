"""Whatever was not converted: `unconverted` says what logic is missing, and comments keep the source."""

import textwrap
from collections.abc import Iterable

from storyrunner.twine.conversion.formulas import clean
from storyrunner.twine.passages import Lost, Origin, Reason, Remark
from storyrunner.twine.tree import Node

_MOST_LINES = 400
_LONGEST_LINE = 2000


class Commenter:
    def __init__(self) -> None:
        self.losses: dict[tuple[Origin, Reason], Lost] = {}
        self._remarks: dict[int, Remark] = {}

    def lines(self, notes: Iterable[Lost | Remark]) -> list[str]:
        """What is written out in many passages, such as a header, has its comment in the first."""
        lines: list[str] = []
        for note in notes:
            if isinstance(note, Remark) and id(note) not in self._remarks:
                self._remarks[id(note)] = note
                lines += _excerpt(note.text)
            elif isinstance(note, Lost) and (note.origin, note.reason) not in self.losses:
                self.losses[note.origin, note.reason] = note
                kind, advice = ("", "") if note.is_logic else (f" ({note.reason.value})", note.explanation)
                lines.append(_said(f"Not converted{kind}, from {_place(note)}. {advice}"))
                lines += (f"  {line}" for line in _excerpt(note.origin.source))
        return lines


def unconverted(nodes: Iterable[Node]) -> list[str]:
    losses = (node for node in nodes if isinstance(node, Lost) and node.is_logic)
    notes = (_said(f"From {_place(lost)}: {lost.reason.value}. {lost.explanation}") for lost in losses)
    return list(dict.fromkeys(notes))


def _place(lost: Lost) -> str:
    return f"line {lost.origin.line} of “{lost.origin.passage.name}”"


def _said(words: str) -> str:
    return clean(" ".join(words.split()))


def _excerpt(text: str) -> list[str]:
    first, *rest = text.strip("\n").split("\n", _MOST_LINES)
    lines = [first, *textwrap.dedent("\n".join(rest[: _MOST_LINES - 1])).split("\n")] if rest else [first]
    lines = [line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…" for line in lines]
    return [*lines, "… and more, which is in the Twine file."] if len(rest) == _MOST_LINES else lines
