"""Findings, the log that collects them, and the error that carries them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from storyrunner.findings.rule import Severity, all_rules
from storyrunner.support.places import Place
from storyrunner.support.words import printable

Roll = bool | int
"""One piece of fixed luck: whether a chance comes up, the total of some dice, or which of a `one_of`."""


class WitnessStep(NamedTuple):
    lines: tuple[str, ...]
    """What to type: the move, and the answer if it asks for one. The story's opening has none."""
    luck: tuple[Roll, ...]
    needs: tuple[str, ...]
    """The luck in words."""
    state: str
    """Where the story is afterwards."""
    through: tuple[str, ...] = ()
    """The states entered on the way, in order."""
    place: Place | None = None
    """Where the move is written, unless it is a built-in one."""


@dataclass
class Witness:
    """A way to a finding, which has been replayed through a real game."""

    opening: WitnessStep
    steps: list[WitnessStep]
    values: dict[str, int | str] = field(default_factory=dict)
    """The values that matter, as they are at the end."""
    faults: bool = False
    """The last step ends in a fault or an endless loop."""
    file: str | None = None
    save: SavedGame | None = None
    """What the way begins with, if not a new game. Its `opening` is then the load."""

    @property
    def moves(self) -> list[str]:
        return [line for step in self.steps for line in step.lines]

    def to_json(self) -> dict[str, Any]:
        save = self.save
        saved = {"old_moves": save.way.moves, "save": save.text, "save_file": save.file} if save else {}
        return {"moves": self.moves, "file": self.file, **saved}


class SavedGame(NamedTuple):
    """A save that an older version of the story has made."""

    way: Witness
    """The moves in that version."""
    text: str
    is_refused: bool = False
    file: str | None = None


class OpenQuestion(NamedTuple):
    """One of the things that an `undecided` finding stands for."""

    rule: str
    """The rule that was not settled, or `unconverted`."""
    file: str
    line: int
    column: int
    state: str | None


class Edit(NamedTuple):
    place: Place
    text: str
    is_name: bool = False
    """The text is an id or a name, which is to be quoted as its place needs."""


class Correction(str):
    """A help that an editor can carry out."""

    edits: tuple[Edit, ...] = ()


def correction(help: str, *edits: Edit) -> str:
    corrected = Correction(help)
    corrected.edits = edits
    return corrected


@dataclass
class Finding:
    """One thing that is wrong with a story: its place, its cause and its fix."""

    rule: str
    place: Place = field(repr=False)
    message: str
    help: str
    state: str | None = None
    witness: Witness | None = None
    questions: tuple[OpenQuestion, ...] = field(default=(), repr=False)
    """What an `undecided` finding stands for. They all have one severity, which is the finding's."""

    @property
    def severity(self) -> Severity:
        rule = self.questions[0].rule if self.questions else self.rule
        return all_rules()[rule].severity if rule in all_rules() else "error"

    @property
    def fix(self) -> tuple[Edit, ...]:
        return self.help.edits if isinstance(self.help, Correction) else ()

    @property
    def file(self) -> str:
        return self.place.source.name

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def column(self) -> int:
        return self.place.column

    def to_json(self) -> dict[str, Any]:
        names = ("rule", "severity", "message", "help", "file", "line", "column", "state")
        witness = self.witness and self.witness.to_json()
        questions = {"questions": [question._asdict() for question in self.questions]} if self.questions else {}
        return {**{name: getattr(self, name) for name in names}, "witness": witness, **questions}

    def __str__(self) -> str:
        return printable(f"{self.place}: {self.severity}[{self.rule}]: {self.message}\n  help: {self.help}")


def in_reading_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (finding.file, finding.place.start))


class StoryError(Exception):
    """The story cannot be used. `findings` says why."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


class Log:
    """Collects the findings of one run, once per cause, however often aliases repeat a place."""

    def __init__(self) -> None:
        self._findings: dict[tuple[str, str, int, str], Finding] = {}
        self.errors = 0
        self.state: str | None = None
        """The state being read, to which new findings belong."""

    def add(self, rule: str, place: Place, message: str, help: str) -> None:
        finding = Finding(rule, place, message, help, self.state)
        self._findings.setdefault((rule, place.source.name, place.start, message), finding)
        self.errors += finding.severity == "error"

    def stop(self, rule: str, place: Place, message: str, help: str) -> NoReturn:
        """Report a mistake after which nothing more can be read."""
        self.add(rule, place, message, help)
        raise StoryError(self.findings)

    @property
    def findings(self) -> list[Finding]:
        return in_reading_order(self._findings.values())
