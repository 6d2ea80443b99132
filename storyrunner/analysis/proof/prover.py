"""Which method to try when. Each settles what it can, and leaves the rest to the other."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind, Var
from storyrunner.analysis.explicit.simulation import Simulator
from storyrunner.analysis.explicit.state_search import ExplicitSearch
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.explicit.trace_shortening import without_detours
from storyrunner.analysis.proof.explicit_space import ExplicitSpace
from storyrunner.analysis.proof.properties import Answer, Examiner, IsIgnored, Question, Subjects
from storyrunner.analysis.proof.space import Trace, Undecided
from storyrunner.core.expression import TRUE, Expr
from storyrunner.core.limits import MAX_WITHOUT_WAITING
from storyrunner.core.program import Program
from storyrunner.core.steps import Offer

if TYPE_CHECKING:
    from storyrunner.analysis.symbolic.invariant_inference import RangeInference
    from storyrunner.analysis.worlds.examiner import WorldExaminer

SHORTEST_UP_TO = 100_000
"""Up to this many situations, a witness has the fewest moves possible."""

FIRST_EXPLICIT_WORK = 10_000
"""The work of listing before any search, beyond that of following each link once."""

# Turns are counted in work, not time, so that a proof that completes gives the same findings on each run.
FIRST_SLICE = 20_000
"""The work that each question gets in the first round, beyond that of following each link a few times."""
_SLICE_FOR_A_LINK = 8
_DEAR = 3_000
_SLICE_GROWTH = 3
_WHOLE_STORY_SLICES = 4
_WORLD_SLICES = 15
_TRIES = 2
"""How often a question may fill the diagrams. A second try starts with empty ones, and a third would gain nothing."""
_EXPLICIT_TURN = 25_000
_MOST_WORK_FOR_SHORTEST = 2_000_000
_TOO_MANY_THINGS = 10
"""With so many that can lie about, only a short way is worth listing for."""
_LEEWAY = 2
_NODES_A_SECOND = 300_000
_TIDIED_AT_ONCE = 20
_PRINTED_IN_NO_TIME = 5_000
SECONDS_TO_PRINT_A_FINDING = 100e-6
_GRAVITY = ("cannot-win", "dead-end", "fault", "endless-loop", "trap", "broken-promise", "unwinnable", "unreachable")
_COVERAGE = ("unreachable", "never-offered", "never-fires")
_FOUND_BY_SEARCH = ("cannot-win", *_COVERAGE)


class _SliceOver(Exception):
    """A question has had its share of this round."""


class Prover:
    """It may be cut off at any moment, so each answer is recorded as soon as it is known."""

    def __init__(self, program: Program, cfg: CFG, budget: Budget, is_ignored: IsIgnored) -> None:
        self.budget = budget
        self.cfg = cfg
        self.subjects = Subjects(program, cfg, is_ignored)
        self.stepper = Stepper(cfg)
        self.explicit = ExplicitSearch(self.stepper, budget)
        self.simulator = Simulator(self.stepper, budget)
        self.answers: dict[Question, list[Trace | None]] = {}
        """What was found, even for a question that is still open: one trap may be known, but not whether it is all."""
        self._settled: set[Question] = set()
        self._watched: dict[int, list[tuple[Question, Expr]]] = defaultdict(list)
        self._watch(self.subjects.sightings)
        self._nodes_listed: set[int] = set()
        self._listed: set[Question] = set()
        """The sightings that the listing has come upon, by the shortest way."""
        self._untidy: set[Question] = set()
        self._size = sum(len(node.next) for node in cfg.nodes)
        self._doing = "proving the ranges of numbers"
        self._slice_left = 0
        self._inference: RangeInference | None = None
        self._world: WorldExaminer | None = None

    def _watch(self, sightings: dict[Question, dict[int, Expr]]) -> None:
        for question, conditions in sightings.items():
            for node, condition in conditions.items():
                self._watched[node].append((question, condition))
        self._stops_watched = 0

    def prove(self, seed: Callable[[Simulator], None] = lambda simulator: None) -> None:
        """`seed` leaves footprints to start from."""
        with suppress(OutOfBudget):
            if not self._list(FIRST_EXPLICIT_WORK + self._size):
                seed(self.simulator)
                self._explore(FIRST_SLICE + self._size)
                self._outlast_loops()
                try:
                    self._search()
                finally:
                    self._free_diagrams()
                self._list_for_shortest_ways()
        if not self.explicit.is_whole:
            self._note_listed()
            self._note_footprints()
            return
        examiner = Examiner(self.subjects, ExplicitSpace(self.explicit), self.simulator.offered)
        self._settled.update(self.subjects.sightings)
        # The search's answers stand until the listing has its own, whose ways are the shortest.
        for question in dict.fromkeys([*self.open_questions(), *self.answers]):
            if question not in self._settled:
                self._settle(question, examiner.answer(question))
            elif question not in self._listed and any(self.answers[question]):
                self.answers[question] = list(examiner.answer(question))

    def open_questions(self) -> list[Question]:
        subjects = self.subjects
        questions = [*subjects.sightings, *subjects.whole_story, *subjects.unseen(self.stepper.passed, self._offered())]
        return [question for question in questions if question not in self._settled]

    def tidied(self, question: Question, trace: Trace, budget: Budget) -> Trace:
        """The trace, without its detours if a walk found it and they have not yet been cut out."""
        if question not in self._untidy or trace.is_shortest:
            return trace
        return without_detours(trace, self.stepper, lambda stop: self.shows(question, stop), budget)

    def _settle(self, question: Question, answer: Answer) -> None:
        found: list[Trace | None] = []
        for trace in answer:
            found.append(trace)
            if len(self.answers) > _PRINTED_IN_NO_TIME and question not in self.answers:
                self.budget.set_aside(SECONDS_TO_PRINT_A_FINDING)
            # The listing may have found the shortest way while the search was looking for any.
            if question not in self._listed:
                self.answers[question] = found
        self._settled.add(question)

    def _list(self, work: float = inf, most_situations: float = inf) -> bool:
        explicit = self.explicit
        until, before = explicit.work + work, -1
        while before < explicit.work and not explicit.is_whole:
            before = explicit.work
            explicit.grow(min(until - before, _EXPLICIT_TURN), most_situations)
            self._note_listed()
        return explicit.is_whole

    def _list_for_shortest_ways(self) -> None:
        """For as long as it looks as if the story has few enough situations."""
        traces = [trace for answer in self.answers.values() for trace in answer if trace and not trace.is_shortest]
        traces = [trace for trace in traces if trace.too_long or trace.last_move(self.cfg)]
        explicit, before = self.explicit, -1
        depth = max((inf if trace.too_long else self._moves(trace) for trace in traces[:_TIDIED_AT_ONCE]), default=0)
        is_vast = self._world and self._world.loose_things >= _TOO_MANY_THINGS
        while traces and before < explicit.work < _MOST_WORK_FOR_SHORTEST // (10 if is_vast else 1):
            # There are at least as many layers as the way has moves, but for its detours.
            layers = 1 + self._moves(explicit.trace(len(explicit.stops) - 1))
            if (
                len(explicit.stops) * max(1, depth / layers) > SHORTEST_UP_TO * _LEEWAY
                and explicit.work > _EXPLICIT_TURN
            ):
                return
            before = explicit.work
            self._list(_EXPLICIT_TURN, SHORTEST_UP_TO)

    def _moves(self, trace: Trace) -> int:
        return sum(self.cfg.nodes[node].kind is Kind.WAIT for node, _ in trace.choices)

    def _offered(self) -> set[Offer]:
        nodes, offered = self.cfg.nodes, set(self.simulator.offered)
        for here in (nodes[node] for node in self._nodes_listed if nodes[node].kind is Kind.WAIT):
            offered.update(offer for offer, test in zip(here.offers, here.conditions, strict=True) if test is TRUE)
        return offered

    def _explore(self, work: int) -> None:
        sightings = self.subjects.sightings
        self.simulator.explore(work, [sightings[question] for question in sightings if question not in self._settled])
        self._note_footprints()

    def _outlast_loops(self) -> None:
        """Where play's limit is in question. A search backward would go round a long loop once for each pass."""
        if any(question.rule == "endless-loop" and question.subject for question in self.open_questions()):
            for loop in self.cfg.loops:
                for footprint in [step for node in loop for step in self.simulator.footprints.get(node, ())][:1]:
                    self.simulator.walk(footprint, MAX_WITHOUT_WAITING)
            self._note_footprints()
            if self.open_questions():
                self._list(3 * MAX_WITHOUT_WAITING)

    def _free_diagrams(self) -> None:
        """Each manager holds tens of megabytes, of which Python's collector knows nothing."""
        for holder in (self._inference, self._inference and self._inference.space, self._world):
            if holder:
                holder.forget()

    def _search(self) -> None:
        """In rounds of growing slices, so that one hard question cannot starve the others."""
        if not self.open_questions() or self.explicit.is_whole:
            return
        from storyrunner.analysis.symbolic.encoding import room_for_nodes
        from storyrunner.analysis.symbolic.invariant_inference import RangeInference
        from storyrunner.analysis.worlds.examiner import WorldExaminer

        nodes = room_for_nodes(self.budget, _NODES_A_SECOND)
        inference = self._inference = RangeInference(self.simulator, self.explicit, nodes, self._pause)
        examiner: Examiner[Any] | None = None
        world = self._world = WorldExaminer(self.subjects, self.simulator, nodes // 2, self._pause)
        overflows, world_overflows = Counter[Question](), Counter[Question]()
        work = FIRST_SLICE + _SLICE_FOR_A_LINK * self._size
        world_work = work + _WORLD_SLICES * FIRST_SLICE
        while True:
            world_spent = 0
            if world.loose_things:
                self._doing = "working out where things can lie"
                self._in_slice(world.prepare, 2 * world_work, world.forget)
                if world.is_tangled and any(q.rule in _FOUND_BY_SEARCH for q in self.open_questions()):
                    # The diagrams will be slow to show that anything can be reached.
                    self._explore(_WHOLE_STORY_SLICES * (world_work - work))
                world_spent = self._ask_each(world, world_work, world_overflows, 2 * _WHOLE_STORY_SLICES * world_work)
            if not self.open_questions():
                return
            self._doing = "proving the ranges of numbers"
            self._in_slice(inference.prove, work, inference.forget)
            if not examiner or examiner.space is not inference.space:
                examiner = Examiner(self.subjects, inference.space, self.simulator.offered, self.simulator)
            # While the world's own method is still at work, the plain one is seldom the quicker.
            share = world_work // _WORLD_SLICES**2 if world_spent > world_work else work
            spent = self._ask_each(examiner, share, overflows) + world_spent // 2
            if world_spent < work and all(overflows[question] >= _TRIES for question in self.open_questions()):
                self._list(inf if self.open_questions() else 0)
                return
            if self.open_questions():
                self._explore(max(work, spent // 2))
            if not self.open_questions() or self._list(max(work, spent // 4)):
                return
            inference.space.abstracts = True
            work, world_work = work * _SLICE_GROWTH, world_work * _SLICE_GROWTH

    def _ask_each(self, examiner: Examiner[Any], work: int, overflows: Counter[Question], patience: float = inf) -> int:
        """One round, the gravest questions first. It stops once it has spent its `patience` in vain. Gives its work."""
        questions, spent = sorted((q for q in self.open_questions() if overflows[q] < _TRIES), key=_gravity), 0
        for number, question in enumerate(questions, 1):
            self._doing = f"proving: question {number:,} of {len(questions):,}"
            if question not in self._settled and patience > 0:
                share = work * (1 if question.place else _WHOLE_STORY_SLICES)
                overflows[question] += self._in_slice(partial(self._ask, examiner, question), share, examiner.forget)
                spent += share - self._slice_left
                patience -= (share - self._slice_left) * (question not in self._settled)
                # It was dear to find, and could be reached after all: the guided search had stopped too soon.
                is_reached = question.rule in _COVERAGE and question in self._settled and question not in self.answers
                if is_reached and share - self._slice_left > _DEAR:
                    self.simulator.explore(share - self._slice_left)
        return spent

    def _ask(self, examiner: Examiner[Any], question: Question) -> None:
        self._settle(question, examiner.answer(question))

    def _in_slice(self, job: Callable[[], None], work: int, forget: Callable[[], None]) -> bool:
        """Says whether the job filled the memory."""
        from oxidd.util import DDMemoryError

        self._slice_left, is_full = work, False
        try:
            job()
        except (_SliceOver, Undecided):
            pass
        except DDMemoryError:
            is_full = True
        # Not while the error is being handled: its traceback holds on to diagrams.
        if is_full:
            forget()
        return is_full

    def _pause(self, work: int) -> None:
        self.budget.spend(self._doing)
        self._slice_left -= work
        if self._slice_left < 0:
            raise _SliceOver

    def entangled(self) -> list[Var]:
        """The variables that made the diagrams large, the worst first."""
        counted = [var for var, _ in self._inference.space.entangled.most_common()] if self._inference else []
        return [self.cfg.vars[var] for var in dict.fromkeys([*(self._world.suspects if self._world else ()), *counted])]

    def _note_listed(self) -> None:
        stops, run = self.explicit.stops, self.stepper.run
        for number in range(self._stops_watched, len(stops)):
            node, values = stops[number]
            self._nodes_listed.add(node)
            for question, condition in self._watched.get(node, ()):
                if run(condition)(values) and question not in self._listed:
                    self._settle(question, [self.explicit.trace(number)])
                    self._listed.add(question)
        self._stops_watched = len(stops)

    def _note_footprints(self) -> None:
        if not self.simulator.footprints.keys().isdisjoint(self.subjects.wins):
            self._settled.add(Question("cannot-win"))
        for question, conditions in self.subjects.sightings.items():
            if question in self._settled:
                continue
            near = (footprint for node in conditions for footprint in self.simulator.footprints.get(node, ()))
            if found := [footprint for footprint in near if self.shows(question, footprint.stop)]:
                trace = min(found, key=lambda footprint: footprint.length).trace()
                self._untidy.add(question)
                self._settle(question, [trace])
                # Tidying a great many ways would leave no time for the other questions.
                if len(self.answers) <= _TIDIED_AT_ONCE:
                    self._settle(question, [self.tidied(question, trace, self.budget)])
                    self._untidy.remove(question)

    def shows(self, question: Question, stop: Stop) -> bool:
        condition = self.subjects.sightings[question].get(stop[0])
        return condition is not None and bool(self.stepper.run(condition)(stop[1]))


def _gravity(question: Question) -> int:
    return _GRAVITY.index(question.rule) if question.rule in _GRAVITY else len(_GRAVITY)
