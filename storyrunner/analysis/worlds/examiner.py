"""The proof's questions, put to the methods for worlds."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.proof.properties import Answer, Examiner, Question, Subjects
from storyrunner.analysis.proof.space import Gate, Trace, Undecided
from storyrunner.analysis.worlds.abstraction import Mentions
from storyrunner.analysis.worlds.encoding import VAGUE
from storyrunner.analysis.worlds.sampled_losses import SampledLosses
from storyrunner.analysis.worlds.space import WorldSpace
from storyrunner.analysis.worlds.unwinnable import LostWorlds
from storyrunner.analysis.worlds.value_sets import CoarseSpace

_TRIES = 2
"""How often the diagrams may fill up before the abstraction is given up."""


class WorldExaminer(Examiner[Any]):
    """It answers what it can from value sets until the abstraction is ready, which may be never."""

    space: Any

    def __init__(self, subjects: Subjects, simulator: Simulator, nodes: int, pause: Callable[[int], None]) -> None:
        self._coarse = CoarseSpace(simulator, pause)
        super().__init__(subjects, cast(Any, self._coarse), simulator.offered)
        self._simulator, self._nodes, self._pause = simulator, nodes, pause
        self._mentions, self._tries = Mentions(subjects.cfg), _TRIES
        self._fine: WorldSpace | None = None
        self._losses_asked = 0
        self.applies = bool(self._mentions.named_places)
        """Whether there are things that can lie about."""
        self.suspects: dict[int, None] = {}
        """The clocks, and the things that had to be brought into focus."""

    def prepare(self) -> None:
        if self._tries and not self._fine:
            # If the moves alone do not fit, they never will.
            tries, self._tries = self._tries, 0
            self._fine = WorldSpace(self._simulator, self._mentions, self._nodes, self._pause, self.suspects)
            self._tries = tries
        if self._fine:
            self._fine.may.invariant(VAGUE)
            self.space = self._fine

    def forget(self) -> None:
        vars(self).pop("_doomed", None)
        self.space, self._fine, self._tries = self._coarse, None, max(self._tries - 1, 0)

    def answer(self, question: Question) -> Answer:
        is_about_all_ways = (
            question.rule in ("trap", "endless-loop") or getattr(question.subject, "kind", "") == "always_possible"
        )
        if is_about_all_ways and self.space is self._coarse:
            raise Undecided
        return super().answer(question)

    def _losing_ways(self, gates: list[Gate]) -> list[Trace]:
        circles, wins = self.subjects.circles, self.subjects.wins
        self._losses_asked += 1
        if self._losses_asked > 1 or self.space is self._coarse:
            with suppress(Undecided):
                return SampledLosses(circles, self._simulator, wins, self._pause).ways(gates, self._coarse.anything)
        if self.space is self._coarse:
            raise Undecided
        return LostWorlds(circles, self.space, wins).ways(gates)
