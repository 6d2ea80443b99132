"""The proof's questions, put to the methods for worlds."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.restless import has_busy_turns
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.proof.properties import Answer, Examiner, Question, Subjects
from storyrunner.analysis.proof.space import Gate, Trace, Undecided
from storyrunner.analysis.worlds.abstraction import Mentions
from storyrunner.analysis.worlds.coarse_space import CoarseSpace
from storyrunner.analysis.worlds.encoding import VAGUE
from storyrunner.analysis.worlds.sampled_losses import SampledLosses
from storyrunner.analysis.worlds.space import WorldSpace
from storyrunner.analysis.worlds.unwinnable import LostWorlds
from storyrunner.core.expression import TRUE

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
        self._is_busy = bool(self._mentions.named_places) and has_busy_turns(subjects.cfg)
        self._times_asked = Counter[str]()
        self._lost_games_sampled = SampledLosses(simulator, dict.fromkeys(subjects.wins, TRUE), pause)
        cfg = subjects.cfg
        escapes = [*cfg.of_kind(Kind.END, Kind.FAULT), *(node for loop in cfg.loops for node in loop)]
        self._traps_sampled = SampledLosses(simulator, subjects.dead_ends | dict.fromkeys(escapes, TRUE), pause)
        self.loose_things = len(self._mentions.named_places)
        """How many can lie about. With none, these methods do not apply."""
        self.suspects: dict[int, None] = {}
        """The clocks, and the things that had to be brought into focus."""

    @property
    def is_tangled(self) -> bool:
        """Whether the diagrams are likely to be slow, if they fit at all."""
        return self._is_busy or not (self._tries or self._fine)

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
            question.rule == "endless-loop" or getattr(question.subject, "kind", "") == "always_possible"
        )
        if is_about_all_ways and self.space is self._coarse:
            raise Undecided
        return super().answer(question)

    def _is_worth_sampling(self, rule: str) -> bool:
        self._times_asked[rule] += 1
        return self._times_asked[rule] > 1 or self.is_tangled or self.space is self._coarse

    def _traps(self) -> Answer:
        asked, trap = self.subjects.waits_asked("trap"), self._traps_sampled.trap
        if self._is_worth_sampling("trap"):
            with suppress(Undecided):
                return list(self._one_for_each_cause(asked, lambda left: trap(left, self._coarse.anything)))
        if self.space is self._coarse:
            raise Undecided
        return super()._traps()

    def _losing_ways(self, gates: list[Gate]) -> list[Trace]:
        circles, wins = self.subjects.circles, self.subjects.wins
        if self._is_worth_sampling("unwinnable"):
            with suppress(Undecided):
                return [self._lost_games_sampled.lost_game(circles, gates, self._coarse.anything)]
        if self.space is self._coarse:
            raise Undecided
        return LostWorlds(circles, self.space, wins).ways(gates)
