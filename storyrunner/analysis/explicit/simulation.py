"""Quick walks through a story. Whatever they reach needs no proof, and a search can stop where they have been."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Choices, Trace
from storyrunner.core.expression import Expr
from storyrunner.core.steps import Offer

_KEPT_AT_A_NODE = 6
_ROUND = 2_000
_STEPS_A_SEARCH = 50
_STEPS_A_WORLD_SEARCH = 3_000
_RETRIES = 40
_LONGEST = 30_000
_TIDYING = 0.003


class Footprint(NamedTuple):
    """A stop that was reached, and how."""

    stop: Stop
    previous: "Footprint | None" = None
    choice: int = 0
    length: int = 0

    def trace(self) -> Trace:
        return Trace(self._choices, self.stop)

    def _choices(self) -> Choices:
        choices, step = [], self
        while step.previous:
            choices.append((step.previous.stop[0], step.choice))
            step = step.previous
        return choices[::-1]


def onward_by_luck(trace: Trace, move: int | None, stepper: Stepper, is_hopeful: Callable[[Stop], bool]) -> Trace:
    """The trace, then the move if there is one, then luck through hopeful stops to a wait. There must be such luck."""
    start = Footprint(trace.last)
    queue = [start if move is None else Footprint(stepper.take(*trace.last, move), start, move)]
    seen = set()
    for step in queue:
        if stepper.cfg.nodes[step.stop[0]].kind is Kind.WAIT:
            break
        for choice in stepper.choices(*step.stop):
            if (stop := stepper.take(*step.stop, choice)) not in seen and is_hopeful(stop):
                seen.add(stop)
                queue.append(Footprint(stop, step, choice))
    return Trace(lambda: trace.choices + step.trace().choices, step.stop, trace.is_shortest)


class Simulator:
    def __init__(self, stepper: Stepper, budget: Budget) -> None:
        self.stepper = stepper
        self.budget = budget
        self.origin = Footprint(stepper.start())
        self.footprints: dict[int, list[Footprint]] = {self.origin.stop[0]: [self.origin]}
        """A few for each node, of which the first is the nearest to the start."""
        self.offered: set[Offer] = set()
        """Those that have been seen open."""
        self._purposeful = {
            number: [way for way, offer in enumerate(node.offers) if not offer.tidies]
            for number, node in enumerate(stepper.cfg.nodes)
            if any(offer.tidies for offer in node.offers)
        }
        self._discoveries = [self.origin]
        self._is_world = any(not offer.place for node in stepper.cfg.nodes for offer in node.offers)
        self._uses: Counter[tuple[int, int]] = Counter()
        self._random = random.Random(0)

    def pursue(self, targets: dict[int, Expr], work: int, start: Footprint | None = None) -> Footprint | None:
        """The first stop of some way that comes to one of the nodes while its condition holds. None proves nothing."""
        stepper, queue = self.stepper, [start or self.origin]
        if stepper.meets(targets, *queue[0].stop):
            return queue[0]
        seen = {queue[0].stop}
        for step in queue:
            self.budget.spend("looking for a way")
            work -= len(stepper.cfg.nodes[step.stop[0]].next)
            for choice in stepper.choices(*step.stop) if work > 0 else ():
                if stepper.passes(targets, *step.stop, choice):
                    return self.step(step, choice)
                if (after := self.step(step, choice)).stop not in seen:
                    seen.add(after.stop)
                    queue.append(after)
        return None

    def explore(self, work: int, wanted: Iterable[dict[int, Expr]] = ()) -> None:
        """Pursue each of `wanted`, and every mark, written offer and ending that is still unseen."""
        self.wander()
        for targets in wanted:
            self.pursue(targets, work // 20)

    def wander(self) -> None:
        """Walk for as long as that keeps finding more than a search would in the same time."""
        size = len(self.stepper.cfg.nodes)
        steps = max(_ROUND, min(size * 3, _LONGEST) if self._is_world else size // 4)
        while True:
            known = self._known()
            self.roam(steps)
            if (self._known() - known) * (_STEPS_A_WORLD_SEARCH if self._is_world else _STEPS_A_SEARCH) < steps:
                return

    def roam(self, steps: int) -> None:
        """In a world, each puzzle needs the last one solved, so walks go on from where others got to."""
        while steps > 0:
            if self._is_world:
                steps -= self.walk(self._promising(), _ROUND // 2)
            else:
                steps -= self.walk(self.origin, max(_ROUND, len(self.stepper.cfg.nodes)) // 4)

    def _promising(self) -> Footprint:
        """Mostly one of the latest places at which a new move came to be open."""
        return self._discoveries[-1 - int(self._random.random() ** 3 * len(self._discoveries))]

    def _known(self) -> int:
        return self.stepper.passed.count(1) + len(self.offered)

    def walk(self, step: Footprint, most: int) -> int:
        """Go on from a footprint, backing away from endings. Gives the number of steps taken."""
        stepper, nodes, uses, chance = self.stepper, self.stepper.cfg.nodes, self._uses, self._random.random
        retries = 0
        for taken in range(1, most):
            node, values = step.stop
            if taken % 500 == 1:
                self.budget.spend("walking through the story")
            choices: Sequence[int] = ()
            if node in self._purposeful and chance() > _TIDYING:
                choices = [way for way in self._purposeful[node] if stepper.is_open(node, values, way)]
            choices = choices or stepper.choices(node, values)
            if not choices:
                retries += 1
                if retries > _RETRIES + most // 20:
                    return taken
                for _ in range(2 + int(chance() * min(retries, _RETRIES) * 2)):
                    step = step.previous or step
                continue
            if nodes[node].kind is Kind.WAIT:
                known = len(self.offered)
                self.offered.update([nodes[node].offers[choice] for choice in choices])
                if len(self.offered) > known:
                    self._discoveries.append(step)
            choice = choices[int(chance() * len(choices))]
            if len(choices) > 1:
                rival = choices[int(chance() * len(choices))]
                if uses[node, rival] < uses[node, choice]:
                    choice = rival
                uses[node, choice] += 1
            step = self.step(step, choice)
        return most

    def finds_loop(self, start: Stop, is_inside: Callable[[Stop], bool]) -> bool:
        """Whether a short walk that stays inside comes round to a wait again, having entered a state."""
        stepper, stop = self.stepper, start
        entries, entries_by_wait = 0, dict[Stop, int]()
        for _ in range(_ROUND):
            if stepper.cfg.nodes[stop[0]].kind is Kind.WAIT and entries_by_wait.setdefault(stop, entries) < entries:
                return True
            choices = [way for way in stepper.choices(*stop) if way in self._purposeful.get(stop[0], (way,))]
            if not choices:
                return False
            before = stepper.entries
            onward = stepper.take(*stop, self._random.choice(choices))
            if is_inside(onward) and stepper.choices(*onward):
                stop, entries = onward, entries + stepper.entries - before
        return False

    def step(self, step: Footprint, choice: int) -> Footprint:
        step = Footprint(self.stepper.take(*step.stop, choice), step, choice, step.length + 1)
        kept = self.footprints.setdefault(step.stop[0], [])
        if len(kept) < _KEPT_AT_A_NODE:
            kept.append(step)
        else:
            kept[1 + int(self._random.random() * (_KEPT_AT_A_NODE - 1))] = step
        if step.length < kept[0].length:
            kept[0] = step
        return step
