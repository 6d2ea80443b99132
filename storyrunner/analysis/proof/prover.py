"""Which method to try when. Each settles what it can, and leaves the rest to the other."""

from contextlib import suppress

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.flow.points import Flow, Kind
from storyrunner.analysis.flow.stepper import Stepper, Stop
from storyrunner.analysis.proof.detours import without_detours
from storyrunner.analysis.proof.listing import Listing
from storyrunner.analysis.proof.questions import Answer, Examiner, Question, Subjects
from storyrunner.analysis.proof.space import Trace
from storyrunner.analysis.proof.walks import Walker
from storyrunner.core.program import Program
from storyrunner.core.steps import Offer
from storyrunner.language.expression import TRUE, Expr

SHORTEST_UP_TO = 100_000
"""Up to this many situations, a witness has the fewest moves possible."""

FIRST_LISTING = 10_000
"""The work of listing before any search, beyond that of following each link once."""

# Turns are counted in work, not time, so that a proof that completes gives the same findings on each run.
SEARCH_TURN = 50_000
_LISTING_TURN = 25_000
_WALKING_TURN = 4_000
_NODES_A_SECOND = 300_000


class Prover:
    def __init__(self, program: Program, flow: Flow, budget: Budget) -> None:
        self.budget = budget
        self.flow = flow
        self.subjects = Subjects(program, flow)
        self.stepper = Stepper(flow)
        self.listing = Listing(self.stepper, budget)
        self.walker = Walker(self.stepper, budget)
        self.answers: dict[Question, list[Trace | None]] = {}
        """What was found, even for a question that is still open: one trap may be known, but not whether it is all."""
        self._settled: set[Question] = set()
        self._size = sum(len(point.next) for point in flow.points)
        self._doing = "proving the ranges of numbers"
        self._turn_left = SEARCH_TURN + 30 * self._size

    def prove(self) -> None:
        with suppress(OutOfBudget):
            if not self.listing.grow(FIRST_LISTING + self._size):
                self.walker.wander()
                self._search()
                if self.open_questions():
                    self.listing.grow()
                elif any(trace and not trace.is_shortest for answer in self.answers.values() for trace in answer):
                    self.listing.grow(most_situations=SHORTEST_UP_TO)
        if self.listing.is_whole:
            examiner = Examiner(self.subjects, self.listing.space(), self.walker.offered)
            self.answers, self._settled = {}, set()
            for question in self.open_questions():
                self._settle(question, examiner.answer(question))
        else:
            self._note_sightings()

    def open_questions(self) -> list[Question]:
        subjects = self.subjects
        questions = [question for question, _ in subjects.sightings()] + subjects.whole_story()
        questions += subjects.unseen(self.stepper.passed, self._offered())
        return [question for question in questions if question not in self._settled]

    def _settle(self, question: Question, answer: Answer) -> None:
        found = self.answers[question] = []
        for trace in answer:
            found.append(trace)
        self._settled.add(question)

    def _offered(self) -> set[Offer]:
        points, offered = self.flow.points, set(self.walker.offered)
        for point in {point for point, _ in self.listing.stops if points[point].kind is Kind.WAIT}:
            here = points[point]
            offered.update(offer for offer, test in zip(here.offers, here.conditions, strict=True) if test is TRUE)
        return offered

    def _search(self) -> None:
        from oxidd.util import DDMemoryError

        from storyrunner.analysis.proof.encoding import room_for_nodes
        from storyrunner.analysis.proof.guesses import proven_space

        nodes = room_for_nodes(self.budget, _NODES_A_SECOND)
        with suppress(OutOfBudget, DDMemoryError):
            space = proven_space(self.walker, self.listing, nodes, self._pause)
            examiner = Examiner(self.subjects, space, self.walker.offered)
            questions = self.open_questions()
            for number, question in enumerate(questions, 1):
                self._doing = f"proving: question {number:,} of {len(questions):,}"
                with suppress(DDMemoryError):
                    self._settle(question, examiner.answer(question))

    def _pause(self, work: int) -> None:
        """Called by the search. Now and then the walks and the listing have a turn, which may get there first."""
        self.budget.spend(self._doing)
        self._turn_left -= work
        if self._turn_left < 0:
            self._turn_left = SEARCH_TURN
            self.walker.roam(_WALKING_TURN)
            if self.listing.grow(_LISTING_TURN):
                raise OutOfBudget

    def _note_sightings(self) -> None:
        """Faults that the walks or the unfinished listing came upon. The listing's ways to them are the shortest."""
        unsettled = [sighting for sighting in self.subjects.sightings() if self.answers.get(sighting[0]) != []]
        if not unsettled:
            return
        listed = self.listing.space()
        for question, conditions in unsettled:
            if trace := listed.way_to(listed.where(conditions)):
                self._settle(question, [trace])
            elif question not in self._settled:
                self._note_footprints(question, conditions)

    def _note_footprints(self, question: Question, conditions: dict[int, Expr]) -> None:
        def arrived(stop: Stop) -> bool:
            return stop[0] in conditions and bool(self.stepper.run(conditions[stop[0]])(stop[1]))

        for point in conditions:
            for footprint in self.walker.footprints.get(point, ()):
                if arrived(footprint.stop):
                    self._settle(question, [without_detours(footprint.trace(), self.stepper, arrived, self.budget)])
                    return
