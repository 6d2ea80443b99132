"""Which method to try when. Each settles what it can, and leaves the rest to the next."""

from collections import Counter
from contextlib import suppress
from typing import Any

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.points import Flow, Kind
from storyrunner.analysis.flow.stepper import Stepper
from storyrunner.analysis.proof.detours import without_detours
from storyrunner.analysis.proof.listing import Listing
from storyrunner.analysis.proof.questions import Answer, Examiner, Question, Subjects
from storyrunner.analysis.proof.walks import Walker
from storyrunner.core.program import Program
from storyrunner.core.steps import Offer
from storyrunner.language.expression import TRUE, Expr

SHORTEST_UP_TO = 100_000
"""Up to this many situations, a witness has the fewest moves possible."""

FIRST_LISTING = 5_000
_ALL = 1 << 62
_FIRST_SEARCH = 400_000
_BYTES_A_NODE = 80
# One operation on diagrams cannot be interrupted, but it fails when they are full.
_NODES_A_SECOND = 600_000
_FEWEST_NODES = 1 << 16


class Prover:
    def __init__(self, program: Program, flow: Flow, budget: Budget) -> None:
        self.budget = budget
        self.flow = flow
        self.subjects = Subjects(program, flow)
        self.stepper = Stepper(flow)
        self.listing = Listing(self.stepper, budget)
        self.walker = Walker(self.stepper, budget)
        self.answers: dict[Question, Answer] = {}
        self._wrong_guesses: Counter[tuple[int, str]] = Counter()
        self._doing = ""
        self._work_left = 0

    def prove(self) -> None:
        """Limits are counted in work, not time, so that a proof that completes gives the same findings each run."""
        size = len(self.flow.points)
        with suppress(OutOfBudget):
            if self._list(FIRST_LISTING + size):
                return
            self.walker.wander()
            self._search(_FIRST_SEARCH + 300 * size, self.budget.left / 3)
            if self.open_questions():
                self._list_until(self.budget.left / 2)
            if self.open_questions():
                self._search(_ALL, self.budget.left)
            if not self.listing.is_whole and any(any(answer) for answer in self.answers.values()):
                self._list(_ALL, SHORTEST_UP_TO)
        if not self.listing.is_whole:
            self._note_sightings()

    def open_questions(self) -> list[Question]:
        subjects = self.subjects
        questions = [question for question, _ in subjects.sightings()] + subjects.whole_story()
        questions += subjects.unseen(self.stepper.passed, self._offered())
        return [question for question in questions if question not in self.answers]

    def _offered(self) -> set[Offer]:
        points = self.flow.points
        offered = {points[point].offers[way] for point, way in self.walker.offered}
        for point in {point for point, _ in self.listing.stops if points[point].kind is Kind.WAIT}:
            here = points[point]
            offered.update(offer for offer, test in zip(here.offers, here.conditions, strict=True) if test is TRUE)
        return offered

    def _list(self, most_stops: int, most_situations: int | None = None) -> bool:
        if not self.listing.grow(most_stops, most_situations):
            return False
        examiner = Examiner(self.subjects, self.listing.space(), lambda point, way: False)
        self.answers = {}
        for question in self.open_questions():
            self.answers[question] = examiner.answer(question)
        return True

    def _list_until(self, seconds: float) -> None:
        until = self.budget.left - seconds
        listed = -1
        while self.budget.left > until and len(self.listing.stops) > listed and not self.listing.is_whole:
            listed = len(self.listing.stops)
            self._list(listed + 20_000)

    def _search(self, work: int, seconds: float) -> None:
        from oxidd.util import DDMemoryError

        from storyrunner.analysis.proof.guesses import proven_space

        until = self.budget.left - seconds
        self._work_left = work

        def pause() -> None:
            self._work_left -= 1
            if self._work_left % 8 == 0:
                self.budget.spend(self._doing)
                if self._work_left < 0 or self.budget.left < until:
                    raise OutOfBudget

        nodes = max(_FEWEST_NODES, min(self.budget.bytes // 2 // _BYTES_A_NODE, int(seconds * _NODES_A_SECOND)))
        self._doing = "proving the ranges of numbers"
        with suppress(OutOfBudget, DDMemoryError):
            examiner: Examiner[Any] = Examiner(
                self.subjects,
                proven_space(self.walker, self.listing, self._wrong_guesses, nodes, pause),
                lambda *move: move in self.walker.offered,
            )
            questions = self.open_questions()
            for number, question in enumerate(questions, 1):
                self._doing = f"proving: question {number:,} of {len(questions):,}"
                with suppress(DDMemoryError):
                    self.answers[question] = examiner.answer(question)

    def _note_sightings(self) -> None:
        """Faults that the walks or the unfinished listing came upon. The listing's ways to them are the shortest."""
        listed = self.listing.space()
        for question, conditions in self.subjects.sightings():
            if self.answers.get(question) == []:
                continue
            if trace := listed.way_to(listed.where(conditions)):
                self.answers[question] = [trace]
            elif question not in self.answers:
                self._note_footprints(question, conditions)

    def _note_footprints(self, question: Question, conditions: dict[int, Expr]) -> None:
        def arrived(stop: tuple[int, int]) -> bool:
            return stop[0] in conditions and bool(self.stepper.run(conditions[stop[0]])(stop[1]))

        for point in conditions:
            for footprint in self.walker.footprints.get(point, ()):
                if arrived(footprint.stop):
                    self.answers[question] = [without_detours(footprint.trace(), self.stepper, arrived, self.budget)]
                    return
