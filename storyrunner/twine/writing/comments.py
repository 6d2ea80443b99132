"""The comments that keep, in the story, whatever was not converted."""

import textwrap
from collections.abc import Iterable

from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax.tree import Lost, Reason, Remark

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
            if isinstance(note, Remark):
                if id(note) not in self._remarks:
                    self._remarks[id(note)] = note
                    lines += _excerpt(note.text)
            elif (note.origin, note.reason) not in self.losses:
                self.losses[note.origin, note.reason] = note
                lines += _describe(note)
        return lines


def _describe(lost: Lost) -> list[str]:
    origin = lost.origin
    name = " ".join(origin.passage.name.split())
    head = f"Not converted ({lost.reason.value}), from line {origin.line} of “{name}”."
    advice = " ".join(lost.explanation.split())
    return [head, *filter(None, [advice]), *(f"  {line}" for line in _excerpt(origin.source))]


def _excerpt(text: str) -> list[str]:
    first, *rest = text.strip("\n").split("\n", _MOST_LINES)
    lines = [first, *textwrap.dedent("\n".join(rest[: _MOST_LINES - 1])).split("\n")] if rest else [first]
    lines = [line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…" for line in lines]
    return [*lines, "… and more, which is in the Twine file."] if len(rest) == _MOST_LINES else lines
