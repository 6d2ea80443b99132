"""The questions that the proof settles, written once for every method."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Generic, NamedTuple

from storyrunner.analysis.flow.points import Flow, Kind
from storyrunner.analysis.proof.space import Region, Space, Trace
from storyrunner.core.program import Program
from storyrunner.core.steps import Fail, Note, Offer, Scene, Site
from storyrunner.language.expression import FALSE, TRUE, Expr, any_of, negate
from storyrunner.support.graphs import reachable


class Question(NamedTuple):
    rule: str
    subject: Any = None
    """The Scene, Offer, Site, Fail or Promise that it is about, if not the whole story."""


Answer = Iterable[Trace | None]
"""One entry for each finding, with its witness if it has one. Empty if the story is sound in this respect."""


class Subjects:
    """Where each state, option, event and fault is in a flow."""

    def __init__(self, program: Program, flow: Flow) -> None:
        self.program = program
        self.flow = flow
        self.entries: dict[Scene, list[int]] = defaultdict(list)
        self.tries: dict[Site, list[int]] = defaultdict(list)
        self.firings: dict[Site, list[int]] = defaultdict(list)
        self.faults: dict[Fail, list[int]] = defaultdict(list)
        self.stuck: dict[Scene, dict[int, Expr]] = defaultdict(dict)
        self.waits, self.ends = flow.of_kind(Kind.WAIT), flow.of_kind(Kind.END)
        self.wins = [point for point in self.ends if flow.points[point].origin.scene.ending == "win"]
        first_faults: dict[tuple[Any, int, str], Fail] = {}
        for number, point in enumerate(flow.points):
            step = point.origin
            if point.enters:
                self.entries[step.scene].append(number)
            elif point.kind is Kind.MARK and type(step) is Note:
                (self.firings if step.fired else self.tries)[step.site].append(number)
            elif point.kind is Kind.FAULT:
                key = (step.place.source, step.place.start, step.message)
                self.faults[first_faults.setdefault(key, step)].append(number)
            elif point.kind is Kind.WAIT and TRUE not in point.conditions:
                self.stuck[step.scene][number] = negate(any_of(point.conditions))

    @cached_property
    def openings(self) -> dict[Offer, list[tuple[int, int]]]:
        """The point and position of each offer that somebody wrote."""
        found = defaultdict(list)
        for number in self.waits:
            for way, offer in enumerate(self.flow.points[number].offers):
                if offer.place:
                    found[offer].append((number, way))
        return found

    def promised(self, index: int) -> dict[int, Expr]:
        conditions = {point: self.flow.points[point].promises[index] for point in self.waits + self.ends}
        return {point: condition for point, condition in conditions.items() if condition is not FALSE}

    def sightings(self) -> Iterator[tuple[Question, dict[int, Expr]]]:
        """The questions that one stop can answer, so that even a search that is cut short may."""
        for scene, conditions in self.stuck.items():
            yield Question("dead-end", scene), conditions
        for fault, points in self.faults.items():
            yield Question("fault", fault), dict.fromkeys(points, TRUE)
        for index, promise in enumerate(self.program.promises):
            if promise.kind == "never":
                yield Question("broken-promise", promise), self.promised(index)

    def unseen(self, passed: bytearray, offered: set[Offer]) -> list[Question]:
        """The states, events and options that no run has yet reached, from the start of the story on."""
        program = self.program
        scenes = [s for s in program.scenes if s.written and not any(passed[point] for point in self.entries[s])]
        sites = [site for site in self.tries if not any(passed[point] for point in self.firings[site])]
        offers = [offer for offer in program.written if offer not in offered and not offer.is_sign]
        return [
            *(Question("unreachable", scene) for scene in scenes),
            *(Question("never-offered", offer) for offer in offers),
            *(Question("never-fires", site) for site in sites),
        ]

    def whole_story(self) -> list[Question]:
        program = self.program
        questions = [Question("endless-loop")]
        if any(scene.ending for scene in program.scenes) or program.health is not None:
            questions.append(Question("trap"))
        if any(scene.ending == "win" for scene in program.scenes):
            questions += [Question("cannot-win"), Question("unwinnable")]
        return questions + [Question("broken-promise", p) for p in program.promises if p.kind != "never"]


class Examiner(Generic[Region]):
    def __init__(self, subjects: Subjects, space: Space[Region], offered: set[Offer]) -> None:
        self.subjects = subjects
        self.flow = subjects.flow
        self.space = space
        self._offered = offered
        self._sightings = dict(subjects.sightings())
        self._scenes = {scene.id: scene for scene in subjects.program.scenes}
        self._methods: dict[str, Callable[[Any], Answer]] = {
            "endless-loop": lambda _: self._ways_into(self._doomed),
            "trap": lambda _: self._traps(),
            "cannot-win": lambda _: [] if self._can_win else [None],
            "unwinnable": lambda _: self._lost_games(),
            "broken-promise": self._promise,
            "unreachable": lambda scene: [] if self.space.can_pass(subjects.entries[scene]) else [None],
            "never-offered": self._never_offered,
            "never-fires": self._never_fires,
        }

    def answer(self, question: Question) -> Answer:
        if question in self._sightings:
            trace = self.space.way_to(self.space.where(self._sightings[question]))
            return [trace] if trace else []
        return self._methods[question.rule](question.subject)

    def _never_fires(self, site: Site) -> Answer:
        return (
            [None]
            if self.space.can_pass(self.subjects.tries[site]) and not self.space.can_pass(self.subjects.firings[site])
            else []
        )

    def _never_offered(self, offer: Offer) -> Answer:
        subjects, points = self.subjects, self.flow.points
        openings = subjects.openings[offer]
        if offer in self._offered:
            return []
        if offer.state is not None:
            occasions = subjects.entries[self._scenes[offer.state]]
        else:
            occasions = [point for point in subjects.waits if offer.thing is None or points[point].origin.scene.room]
        if not self.space.can_pass(occasions):
            return []
        conditions = {point: points[point].conditions[way] for point, way in openings}
        return [] if self.space.is_reached(self.space.where(conditions)) else [None]

    def _promise(self, promise: Any) -> Answer:
        space, subjects = self.space, self.subjects
        conditions = subjects.promised(subjects.program.promises.index(promise))
        if promise.kind == "possible":
            return [] if space.is_reached(space.where(conditions)) else [None]
        trace = space.way_to(space.without(space.at(subjects.waits), space.reaching(space.where(conditions))))
        return [trace] if trace else []

    @cached_property
    def _can_win(self) -> bool:
        return self.space.can_pass(self.subjects.wins)

    @cached_property
    def _doomed(self) -> Region:
        """The stops from which the story never waits, ends or faults."""
        space, flow = self.space, self.flow
        if not flow.loops:
            return space.at(())
        resting = space.reaching(space.at(flow.of_kind(Kind.WAIT, Kind.END, Kind.FAULT)))
        stops = {point for loop in flow.cycles_among(Kind.MARK, Kind.TEST, Kind.SET) for point in loop}
        # Whatever is doomed goes on to a stop on a loop, so those stand for it.
        stops.update(point for loop in flow.loops for point in loop if flow.points[point].kind > Kind.SET)
        return space.without(space.at(sorted(stops)), resting)

    @cached_property
    def _ending(self) -> Region:
        return self.space.reaching(self.space.at(self.subjects.ends))

    def _traps(self) -> Answer:
        space, subjects = self.space, self.subjects
        stuck = {point: condition for conditions in subjects.stuck.values() for point, condition in conditions.items()}
        worse = space.either(space.where(stuck), space.at(self.flow.of_kind(Kind.FAULT)), self._doomed)
        endless = space.without(space.at(subjects.waits), self._ending)
        return self._ways_into(space.without(endless, space.reaching(worse)) if endless else endless)

    def _lost_games(self) -> Answer:
        space, subjects = self.space, self.subjects
        if len(subjects.wins) == len(subjects.ends) or not self._can_win:
            return []
        lost = space.without(self._ending, space.reaching(space.at(subjects.wins)))
        return space.ways_to_drift(lost)

    def _ways_into(self, region: Region) -> Iterator[Trace]:
        """One for each part of the story where the reader can first get there. What lies beyond has the same cause."""
        points = self.flow.points
        while trace := self.space.way_to(region):
            yield trace
            beyond = {points[point].origin for point in reachable([trace.last[0]], self.flow.after)}
            copies = [number for number, point in enumerate(points) if point.origin in beyond]
            region = self.space.without(region, self.space.at(copies))
