"""What can go wrong in one story's part of a graph, as questions for a search."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.proof.properties import Question
from storyrunner.analysis.proof.search import Search
from storyrunner.analysis.proof.space import Region, Space, Trace
from storyrunner.core.expression import TRUE, Expr, any_of, negate
from storyrunner.core.program import Program
from storyrunner.core.steps import End, Fail, Offer, Wait
from storyrunner.support.places import Place


@dataclass(frozen=True)
class Trouble:
    """A dead end or a trap in one state, a fault at one place, or one endless loop. It is equal in every graph."""

    rule: str
    place: Place
    cause: str
    """The state's id, or the fault's message."""
    state: str | None = field(compare=False)


class Side:
    def __init__(self, search: Search, program: Program, numbers: Collection[int], saving: Offer | None = None) -> None:
        """`saving` is no move of the story's."""
        self._cfg = search.cfg
        self.waits: list[int] = []
        self.ends: list[int] = []
        self._sights: dict[Trouble, dict[int, Expr]] = defaultdict(dict)
        """Those that show at one stop."""
        self._suspects: dict[int, Trouble] = {}
        """The traps and loops, which depend on all that lies ahead."""
        has_ending = any(state.ending for state in program.states)
        loops = search.subjects.loop_names
        for number in sorted(numbers):
            node = self._cfg.nodes[number]
            step = node.origin
            if type(step) is End:
                self.ends.append(number)
            elif type(step) is Fail:
                self._sights[Trouble(step.rule, step.place, step.message, step.state)][number] = TRUE
            elif type(step) is Wait:
                self.waits.append(number)
                where = step.state.place, step.state.id, step.state.id
                moves = [test for test, offer in zip(node.conditions, node.offers, strict=True) if offer is not saving]
                if TRUE not in moves:
                    self._sights[Trouble("dead-end", *where)][number] = negate(any_of(moves))
                if has_ending:
                    self._suspects[number] = Trouble("trap", *where)
            elif number in loops and (number in self._cfg.loop_heads or node.kind > Kind.SET):
                # Whatever never waits goes on to a stop on a loop, so those stand for it.
                first = Question("endless-loop", name := loops[number][0])
                self._suspects[number] = Trouble(first.rule, name.place, "", first.state)
        self.stops = self.waits + self.ends
        self.wins = [number for number in self.ends if self._cfg.nodes[number].origin.state.ending == "win"]
        self.troubles = [*self._sights, *dict.fromkeys(self._suspects.values())]

    def questions(self, troubles: Iterable[Trouble]) -> dict[Question, dict[int, Expr] | None]:
        """For `Search.ask`. The traps share one question, and so do the loops."""
        wanted = dict.fromkeys(troubles)
        questions: dict[Question, Any] = {
            Question(trouble.rule, trouble): self._sights[trouble] for trouble in wanted if trouble in self._sights
        }
        for rule in ("endless-loop", "trap"):
            if some := {trouble for trouble in wanted if trouble.rule == rule and trouble not in self._sights}:
                questions[Search.query(partial(self._way_to, some))] = None
        return questions

    def _way_to(self, troubles: set[Trouble], space: Space[Any]) -> Trace | None:
        return space.way_to(self.region(space, troubles))

    def found(self, question: Question, node: int) -> Trouble:
        """What the answer to one of those has come to."""
        return question.subject if isinstance(question.subject, Trouble) else self._suspects[node]

    def at(self, numbers: Iterable[int]) -> set[Trouble]:
        """The traps and loops at these nodes."""
        return {self._suspects[number] for number in numbers if number in self._suspects}

    def region(self, space: Space[Region], troubles: Collection[Trouble]) -> Region:
        regions = [space.where(self._sights[trouble]) for trouble in troubles if trouble in self._sights]
        for rule, stops in (("endless-loop", self._doomed), ("trap", self._trapped)):
            if some := [at for at, trouble in self._suspects.items() if trouble.rule == rule and trouble in troubles]:
                regions.append(space.at(some, stops(space)))
        return space.either(space.at(()), *regions)

    def _doomed(self, space: Space[Region]) -> Region:
        if not (loops := [number for number, trouble in self._suspects.items() if trouble.rule == "endless-loop"]):
            return space.at(())
        resting = space.at(self._cfg.of_kind(Kind.WAIT, Kind.END, Kind.FAULT))
        return space.without(space.at(loops), space.reaching(resting))

    def _trapped(self, space: Space[Region]) -> Region:
        sights = {number: test for conditions in self._sights.values() for number, test in conditions.items()}
        ways_out = space.either(space.at(self.ends), space.where(sights), self._doomed(space))
        return space.without(space.at(self.waits), space.reaching(ways_out))
