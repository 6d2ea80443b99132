"""The prover's methods, for questions that a caller brings, one answer at a time."""

from collections.abc import Callable, Mapping
from typing import Any

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG
from storyrunner.analysis.proof.properties import Question
from storyrunner.analysis.proof.prover import Prover
from storyrunner.analysis.proof.space import Space, Trace
from storyrunner.core.expression import Expr
from storyrunner.core.program import Program


class Search(Prover):
    def __init__(self, program: Program, cfg: CFG, budget: Budget) -> None:
        super().__init__(program, cfg, budget, lambda *subject: True)
        self.asked: list[Question] = []

    @staticmethod
    def query(way: Callable[[Space[Any]], Trace | None]) -> Question:
        """A question that any space can answer. Like one about traps, it may be about all ways onward."""
        return Question("trap", way)

    def ask(self, questions: Mapping[Question, dict[int, Expr] | None]) -> None:
        """Each is a query, or else comes with the stops that answer it."""
        self.asked += questions
        self._settled.difference_update(questions)
        self._listed.difference_update(questions)
        if sightings := {question: stops for question, stops in questions.items() if stops is not None}:
            self.subjects.sightings.update(sightings)
            self._watch(sightings)
            self._note_listed()

    def unsettled(self) -> list[Question]:
        return [question for question in self.asked if question not in self._settled or question in self.answers]

    def open_questions(self) -> list[Question]:
        """None while an answer waits, so that the prover stops to give it."""
        return [] if self.answers else self.unsettled()

    def next_answer(self) -> tuple[Question, Trace] | None:
        """None is a proof that no question has any more. Raises OutOfBudget."""
        if self.open_questions():
            self.prove()
        if question := next((question for question in self.asked if question in self.answers), None):
            (trace,) = filter(None, self.answers[question])
            trace = self.tidied(question, trace, self.budget)
            del self.answers[question]
            self.asked.remove(question)
            self._listed.add(question)
            return question, trace
        if self.unsettled():
            raise OutOfBudget
        return None
