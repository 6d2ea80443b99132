"""The proof's questions, put to the abstraction of a world."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.proof.properties import Answer, Examiner, Question, Subjects
from storyrunner.analysis.proof.space import Gate, Trace
from storyrunner.analysis.worlds.abstraction import Mentions
from storyrunner.analysis.worlds.space import WorldSpace
from storyrunner.analysis.worlds.unwinnable import LostWorlds


class _Examiner(Examiner[Any]):
    space: Any

    def _losing_ways(self, gates: list[Gate]) -> list[Trace]:
        return LostWorlds(self.subjects.circles, self.space, self.subjects.wins).ways(gates)


class WorldExaminer:
    """It builds its diagrams when it is first asked, and again after it has forgotten them."""

    def __init__(self, subjects: Subjects, simulator: Simulator, nodes: int, pause: Callable[[int], None]) -> None:
        self._subjects, self._simulator, self._nodes, self._pause = subjects, simulator, nodes, pause
        self._mentions = Mentions(subjects.cfg)
        self.applies = bool(self._mentions.named_places)
        """Whether there are things that can lie about."""
        self.suspects: dict[int, None] = {}
        """The clocks, and the things that had to be brought into focus."""

    @cached_property
    def _examiner(self) -> _Examiner:
        space: Any = WorldSpace(self._simulator, self._mentions, self._nodes, self._pause, self.suspects)
        return _Examiner(self._subjects, space, self._simulator.offered)

    def answer(self, question: Question) -> Answer:
        return self._examiner.answer(question)

    def forget(self) -> None:
        vars(self).pop("_examiner", None)
