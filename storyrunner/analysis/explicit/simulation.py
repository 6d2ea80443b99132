"""Ways through a story, found by random walks and by guided search. Whatever they reach needs no proof."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import chain, count, filterfalse
from math import inf

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.restless import has_busy_turns
from storyrunner.analysis.explicit.distance import Distances
from storyrunner.analysis.explicit.footprints import Footprint as Footprint
from storyrunner.analysis.explicit.footprints import Tracker
from storyrunner.analysis.explicit.guided_search import GuidedSearch
from storyrunner.analysis.explicit.means_ends import MeansEnds
from storyrunner.analysis.explicit.relaxed_plan import Targets
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.proof.space import Trace
from storyrunner.core.expression import TRUE
from storyrunner.core.steps import Enter, Note, Offer

_ROUND = 2_000
_STEPS_A_DISCOVERY = 50
_RETRIES = 40
_TIDYING = 0.003
_WALK_ON = 30
_ATTEMPT = 20_000
_ATTEMPT_A_NODE = 50
_PATIENCE_A_NODE = 20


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

    def shows(stop: Stop) -> bool:
        return stepper.cfg.nodes[stop[0]].kind is Kind.WAIT and is_hopeful(stop)

    return Trace(lambda: trace.choices + step.trace().choices, step.stop, trace.is_shortest, shows=shows)


class Simulator(Tracker):
    """Work is counted in steps, so the same calls always find the same ways."""

    def __init__(self, stepper: Stepper, budget: Budget) -> None:
        super().__init__(stepper, budget)
        self._uses: Counter[tuple[int, int]] = Counter()
        self._wanted: list[Targets] = []
        self._exploring = self._explore()
        self._overspent = 0

    @cached_property
    def _search(self) -> GuidedSearch:
        return GuidedSearch(self, self._distances)

    @cached_property
    def _distances(self) -> Distances:
        return Distances(self.stepper)

    @cached_property
    def _means_ends(self) -> MeansEnds:
        return MeansEnds(self, self._distances)

    @cached_property
    def _first_turn_by_needs(self) -> float:
        """Means-ends analysis is for worlds. It goes first where a relaxed plan would overlook most obstacles."""
        cfg = self.stepper.cfg
        return inf if all(var.kind != "place" for var in cfg.vars) else 0 if has_busy_turns(cfg) else 1

    def pursue(
        self, targets: Targets, work: int, start: Footprint | None = None, within: Callable[[Stop], bool] | None = None
    ) -> Footprint | None:
        """A way by stops that are `within`, up to the first stop at or after a target. None proves nothing."""
        start, until, width = start or self.origin, self.work + work, 1
        if self.stepper.meets(targets, *start.stop):
            return start
        while self.work < until and width <= work and (plan := self._search.plan(targets, start.stop, width)):
            by_needs = not within and width == 1 + self._first_turn_by_needs
            if by_needs and (found := self._means_ends.attempt(targets, start, until - self.work, 1, may_jump=False)):
                return found
            share = min(until - self.work, max(self._allowance(width), work // 2))
            if found := self._search.attempt(targets, start, plan, width, share, within):
                return found
            width *= 2
        return None

    def explore(self, work: int, wanted: Iterable[Targets] = ()) -> None:
        """Pursue each of `wanted`, and every ending, written offer and mark that is unseen. Another call goes on.

        It stops early once it has long found nothing. An attempt is never cut short, so what one call overspends is
        taken from the next.
        """
        self._wanted = list(wanted)
        until, known = self.work + work - self._overspent, self._known()
        patience = _ROUND * 2 + _PATIENCE_A_NODE * len(self.stepper.cfg.nodes) + 2 * self.work
        deadline = self.work + patience
        while self.work < min(until, deadline) and next(self._exploring, False):
            if self._known() > known:
                known, deadline = self._known(), self.work + patience
        self._overspent = max(self.work - until, 0)

    def _allowance(self, width: int) -> int:
        return width * (_ATTEMPT + _ATTEMPT_A_NODE * len(self.stepper.cfg.nodes))

    def _explore(self) -> Iterator[bool]:
        """In ever wider rounds: walks for as long as they pay, then an attempt at each target."""
        size = len(self.stepper.cfg.nodes)
        for turn in count():
            known, before = -_ROUND, self.work
            while (self._known() - known) * _STEPS_A_DISCOVERY >= self.work - before:
                known, before = self._known(), self.work
                while self.work < before + max(_ROUND, size // 4):
                    self.walk(self.origin, max(_ROUND, size) // 4)
                yield True
            known = self._known()
            width = int(max(turn + 1 - self._first_turn_by_needs, 0))
            for targets in self._unmet() if width else ():
                if found := self._means_ends.attempt(
                    targets, self.origin, self._allowance(width), width, width % 2 == 1
                ):
                    self._arrive(found, targets)
                yield True
            if self._known() > known:
                continue
            is_hopeful = False
            for targets in self._unmet():
                is_hopeful |= self._attempt(targets, 1 << turn // 2, is_afresh=turn % 2 == 1)
                yield True
            if not is_hopeful:
                return

    def _unmet(self) -> Iterator[Targets]:
        return filterfalse(self._is_met, chain(self._wanted, self._unseen()))

    def _known(self) -> int:
        return self.stepper.passed.count(1) + len(self.offered)

    @cached_property
    def _sights(self) -> dict[Hashable, Targets]:
        """Where each ending, written offer and mark is, however many copies it has. The endings come first."""
        nodes, sights = self.stepper.cfg.nodes, defaultdict[Hashable, Targets](dict)
        for number in self.stepper.cfg.of_kind(Kind.END):
            sights[nodes[number].origin.state][number] = TRUE
        for number, node in enumerate(nodes):
            step = node.origin
            if node.kind is Kind.MARK and (node.enters or type(step) is Note):
                sights[step.state if type(step) is Enter else (step.site, step.fired)][number] = TRUE
            for offer, condition in zip(node.offers, node.conditions, strict=False):
                if offer.place:
                    sights[offer][number] = condition
        return sights

    def _unseen(self) -> Iterator[Targets]:
        passed = self.stepper.passed
        for sight, targets in self._sights.items():
            is_passed = (passed[node] or node in self.footprints for node in targets)
            if not (sight in self.offered if isinstance(sight, Offer) else any(is_passed)):
                yield targets

    def _is_met(self, targets: Targets) -> bool:
        near = (step for node in targets for step in self.footprints.get(node, ()))
        if met := next((step for step in near if self.stepper.meets(targets, *step.stop)), None):
            self.pin(met)
            self.choices(met.stop)
        return met is not None

    def _attempt(self, targets: Targets, width: int, is_afresh: bool) -> bool:
        """From the start, or from the most promising footprint. Says whether another attempt might do better."""
        search = self._search
        if not (plan := search.plan(targets, self.origin.stop, width)):
            return False
        start = self.origin if is_afresh else search.most_promising(plan)
        if found := search.attempt(targets, start, plan, width, self._allowance(width)):
            self._arrive(found, targets)
        return not found

    def _arrive(self, step: Footprint, targets: Targets) -> None:
        """What is behind a door that was hard to open is best seen at once."""
        self.pin(step)
        node = self.stepper.cfg.nodes[step.stop[0]]
        for choice in self.choices(step.stop) if node.offers else ():
            if node.conditions[choice] is targets.get(step.stop[0]) is not TRUE:
                self.walk(self.step(step, choice), _WALK_ON)
        self.walk(step, _WALK_ON)

    def walk(self, step: Footprint, work: int) -> None:
        """Go on at random from a footprint, with a taste for what is new, backing away from endings."""
        uses, chance, retries, until = self._uses, self.random.random, 0, self.work + work
        while self.work < until:
            node = step.stop[0]
            choices = self.choices(step.stop, chance() < _TIDYING) or self.choices(step.stop)
            if not choices:
                retries += 1
                self.spend(1)
                if retries > _RETRIES + work // 20:
                    return
                for _ in range(2 + int(chance() * min(retries, _RETRIES) * 2)):
                    step = step.previous or step
                continue
            choice = choices[int(chance() * len(choices))]
            if len(choices) > 1:
                rival = choices[int(chance() * len(choices))]
                if uses[node, rival] < uses[node, choice]:
                    choice = rival
                uses[node, choice] += 1
            step = self.step(step, choice)
