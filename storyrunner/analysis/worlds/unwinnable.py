"""Lost games, as the abstraction of a world finds them or proves that there are none."""

from functools import cached_property

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.simulation import Footprint
from storyrunner.analysis.proof.going_on import GoingOn
from storyrunner.analysis.proof.space import Gate, Trace, Undecided
from storyrunner.analysis.proof.unwinnable import ROUNDS, Circles
from storyrunner.analysis.worlds.encoding import Focus
from storyrunner.analysis.worlds.sampled_losses import admits_all, was_open
from storyrunner.analysis.worlds.space import Region, WorldSpace

_MOVES_LEFT = 40
"""With so many moves to go, a lost game is almost sure to show it."""


class LostWorlds:
    def __init__(self, circles: Circles, space: WorldSpace, wins: list[int]) -> None:
        self._circles, self._space, self._wins = circles, space, wins

    def ways(self, gates: list[Gate]) -> list[Trace]:
        """One at most."""
        space, circles, cfg, lost = self._space, self._circles, self._circles.cfg, self._lost
        round_about = space.at(circles.waits, space.lasting(lost, 2 * ROUNDS))
        suspects = space.either(round_about, space.at(circles.holds, lost))
        if not (circles.waits or circles.holds) or not (found := space.find(suspects)):
            return []
        if not admits_all(gates, cfg):
            return self._by_losing_move(gates)
        if not self._goes_on(*found):
            found = space.find(space.at([*circles.waits, *circles.holds], space.lasting(lost, _MOVES_LEFT)))
            if not found or not self._goes_on(*found):
                raise Undecided
        lost_waits, focus = space.at(cfg.of_kind(Kind.WAIT), lost), found[1]
        step = space.tidied(lost_waits, *found)
        # One of the detours may be what made it go on.
        step = step if self._goes_on(step, focus) else found[0]
        is_lost = space.has(lost_waits, focus)
        step = [earlier for earlier in step.history() if is_lost(earlier.stop)][-1]
        if not was_open(space.real(step), space.simulator, self._wins):
            step = space.earliest(lost_waits, step, focus)
        return [space.real(step).trace()]

    @cached_property
    def _lost(self) -> Region:
        space, ends = self._space, self._circles.cfg.of_kind(Kind.END)
        going_on = space.at(node for node in space.encoding.stops if space.cfg.after(node))
        return space.both(space.without(going_on, space.reaching(space.at(self._wins))), space.reaching(space.at(ends)))

    def _by_losing_move(self, gates: list[Gate]) -> list[Trace]:
        for found in filter(None, (self._space.entry(self._lost, gate, self._lost) for gate in gates)):
            if not self._goes_on(*found):
                raise Undecided
            return [self._space.real(found[0]).trace()]
        return []

    def _goes_on(self, step: Footprint, focus: Focus) -> bool:
        return GoingOn(self._circles, self._space.stepper).is_seen(step.stop, self._space.has(self._lost, focus))
