"""How much of a story is translated."""

from typing import NamedTuple

from storyrunner.support.words import plural


class Progress(NamedTuple):
    language: str
    file: str
    lines: int
    translated: int
    fuzzy: int
    missing: int = 0
    """The lines that the file lacks, since the story has been edited."""

    def __str__(self) -> str:
        percent = 100 * self.translated // self.lines if self.lines else 100
        counts = f"{self.translated:,} of {plural(self.lines, 'line')}" + f", {self.fuzzy:,} fuzzy" * bool(self.fuzzy)
        missing = f" It lacks {self.missing:,}, which `storyrunner translate` adds." * bool(self.missing)
        return f"{self.file} is {percent}% translated: {counts}.{missing}"
