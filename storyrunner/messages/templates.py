"""The holes in a sentence."""

import re
from functools import lru_cache

STYLES = ("capital", "or", "commas", "semicolons", "grouped")
"""Any other word after a hole's colon names a form of a thing's name."""
PIECE = re.compile(r"\{\{|\}\}|\{ *(\w+) *(?::([\w ]+))?\}")

Template = tuple[str, list[tuple[str, list[str], str]]]


@lru_cache(maxsize=4096)
def parse(template: str) -> Template:
    """The words before the first hole, and then each hole's name, its styles and the words after it."""
    words, holes, done = [""], [], 0
    for piece in PIECE.finditer(template):
        words[-1] += template[done : piece.start()]
        done = piece.end()
        if piece[1]:
            holes.append((piece[1], (piece[2] or "").split()))
            words.append("")
        else:
            words[-1] += piece[0][0]
    words[-1] += template[done:]
    return words[0], [(*hole, after) for hole, after in zip(holes, words[1:], strict=True)]


def form_in(styles: list[str]) -> str | None:
    for style in styles:
        if style not in STYLES:
            return style
    return None
