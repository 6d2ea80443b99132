"""The questions that the proof settles, written once for every method."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Generic, NamedTuple

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.explicit.footprints import Tracker
from storyrunner.analysis.proof.late_losses import LateLosses
from storyrunner.analysis.proof.space import Gate, Region, Space, Trace
from storyrunner.analysis.proof.unwinnable import Circles, LostGames
from storyrunner.core.expression import FALSE, TRUE, Expr, any_of, negate
from storyrunner.core.program import Program
from storyrunner.core.steps import Enter, Fail, Note, Offer, Site, State
from storyrunner.support.graphs import reachable
from storyrunner.support.places import Place


class Question(NamedTuple):
    rule: str
    subject: Any = None
    """The State, Offer, Site, Fail or Promise that it is about, if not the whole story. See also `Search.query`."""

    @property
    def place(self) -> Place | None:
        return getattr(self.subject, "place", None)

    @property
    def state(self) -> str | None:
        return self.subject.id if isinstance(self.subject, State) else getattr(self.subject, "state", None)


IsIgnored = Callable[[str, Place | None, str | None], bool]
"""Whether a rule is ignored at a place in a state, or with no place, in the whole story."""

Answer = Iterable[Trace | None]
"""One entry for each finding, with its witness if it has one. Empty if the story is sound in this respect."""


class Subjects:
    """Where each state, option, event and fault is in a CFG, and which of them are asked about."""

    def __init__(self, program: Program, cfg: CFG, is_ignored: IsIgnored) -> None:
        self.program = program
        self._is_ignored = is_ignored
        self.cfg = cfg
        self.entries: dict[State, list[int]] = defaultdict(list)
        self.tries: dict[Site, list[int]] = defaultdict(list)
        self.firings: dict[Site, list[int]] = defaultdict(list)
        self.faults: dict[Fail, list[int]] = defaultdict(list)
        self.stuck: dict[State, dict[int, Expr]] = defaultdict(dict)
        self.waits, self.ends = cfg.of_kind(Kind.WAIT), cfg.of_kind(Kind.END)
        self.wins = [node for node in self.ends if cfg.nodes[node].origin.state.ending == "win"]
        first_faults: dict[tuple[Any, int, str], Fail] = {}
        for number, node in enumerate(cfg.nodes):
            step = node.origin
            if node.enters:
                self.entries[step.state].append(number)
            elif node.kind is Kind.MARK and type(step) is Note:
                (self.firings if step.fired else self.tries)[step.site].append(number)
            elif node.kind is Kind.FAULT and self.asks(step.rule, step):
                key = (step.place.source, step.place.start, step.message)
                self.faults[first_faults.setdefault(key, step)].append(number)
            elif node.kind is Kind.WAIT and TRUE not in node.conditions:
                self.stuck[step.state][number] = negate(any_of(node.conditions))

    def asks(self, rule: str, subject: Any = None) -> bool:
        """Whether a finding that points at the subject would be reported."""
        question = Question(rule, subject)
        return not self._is_ignored(rule, question.place, question.state)

    @cached_property
    def loop_names(self) -> dict[int, list[State] | list[Site]]:
        """For each node on a loop, the loop's states, or if it enters none, its events."""
        names: dict[int, list[State] | list[Site]] = {}
        for loop in self.cfg.loops:
            steps = [self.cfg.nodes[node].origin for node in loop]
            states = sorted({step.state for step in steps if type(step) is Enter}, key=lambda state: state.number)
            sites = sorted((step.site for step in steps if type(step) is Note), key=lambda site: site.place.start)
            names.update(dict.fromkeys(loop, states or sites))
        return names

    @cached_property
    def openings(self) -> dict[Offer, list[tuple[int, int]]]:
        """The node and position of each offer that somebody wrote."""
        found = defaultdict(list)
        for number in self.waits:
            for way, offer in enumerate(self.cfg.nodes[number].offers):
                if offer.place:
                    found[offer].append((number, way))
        return found

    @property
    def dead_ends(self) -> dict[int, Expr]:
        """In all states together."""
        return {node: condition for conditions in self.stuck.values() for node, condition in conditions.items()}

    def promised(self, index: int) -> dict[int, Expr]:
        conditions = {node: self.cfg.nodes[node].promises[index] for node in self.waits + self.ends}
        return {node: condition for node, condition in conditions.items() if condition is not FALSE}

    @cached_property
    def sightings(self) -> dict[Question, dict[int, Expr]]:
        """The questions that one stop can answer, so that even a search that is cut short may."""
        found = {Question("dead-end", state): conditions for state, conditions in self.stuck.items()}
        found |= {Question(fault.rule, fault): dict.fromkeys(nodes, TRUE) for fault, nodes in self.faults.items()}
        for index, promise in enumerate(self.program.promises):
            if promise.kind == "never":
                found[Question("broken-promise", promise)] = self.promised(index)
        return {question: conditions for question, conditions in found.items() if self.asks(*question)}

    def unseen(self, passed: bytearray, offered: set[Offer]) -> list[Question]:
        """The states, events and options that no run has yet reached, from the start of the story on."""
        program = self.program
        states = [s for s in program.states if s.written and not any(passed[node] for node in self.entries[s])]
        sites = [site for site in self.tries if not any(passed[node] for node in self.firings[site])]
        offers = [offer for offer in program.written if offer not in offered and not offer.is_sign]
        unseen: dict[str, list[Any]] = {"unreachable": states, "never-offered": offers, "never-fires": sites}
        return [Question(rule, one) for rule, subjects in unseen.items() for one in subjects if self.asks(rule, one)]

    @cached_property
    def whole_story(self) -> list[Question]:
        program = self.program
        wins = [state for state in program.states if state.ending == "win"]
        applies = {
            "endless-loop": bool(self.cfg.loops),
            "trap": any(state.ending for state in program.states) or program.health is not None,
            "cannot-win": bool(wins) and self.asks("cannot-win", wins[0]),
            "unwinnable": bool(wins) and len(self.wins) < len(self.ends) and self._may_drift,
        }
        questions = [Question(rule) for rule in applies if applies[rule]]
        questions += [Question("broken-promise", promise) for promise in program.promises if promise.kind != "never"]
        return [question for question in questions if self.asks(*question)]

    @cached_property
    def circles(self) -> Circles:
        return Circles(self.program, self.cfg)

    @property
    def _may_drift(self) -> bool:
        return self.asks("unwinnable") and bool(self.circles.loops or self.circles.holds)

    def waits_asked(self, rule: str) -> set[int]:
        return {node for node in self.waits if self.asks(rule, self.cfg.nodes[node].origin.state)}


class Examiner(Generic[Region]):
    def __init__(
        self, subjects: Subjects, space: Space[Region], offered: set[Offer], tracker: Tracker | None = None
    ) -> None:
        """With a `tracker`, its footprints are tried for lost games first."""
        self._tracker = tracker
        self.subjects = subjects
        self.cfg = subjects.cfg
        self.space = space
        self._offered = offered
        self._sightings = subjects.sightings
        self._states = {state.id: state for state in subjects.program.states}

    def forget(self) -> None:
        """Give up all regions, to make room."""
        vars(self).pop("_doomed", None)
        self.space.forget()

    def answer(self, question: Question) -> Answer:
        if question in self._sightings:
            trace = self.space.way_to(self.space.where(self._sightings[question]))
            return [trace] if trace else []
        if callable(question.subject):
            return filter(None, [question.subject(self.space)])
        methods: dict[str, Callable[[Any], Answer]] = {
            "endless-loop": lambda _: self._endless_loops(),
            "trap": lambda _: self._traps(),
            "cannot-win": lambda _: [] if self._can_win else [None],
            "unwinnable": lambda _: self._lost_games(),
            "broken-promise": self._promise,
            "unreachable": lambda state: [] if self.space.can_pass(self.subjects.entries[state]) else [None],
            "never-offered": self._never_offered,
            "never-fires": self._never_fires,
        }
        return methods[question.rule](question.subject)

    def _never_fires(self, site: Site) -> Answer:
        return (
            [None]
            if self.space.can_pass(self.subjects.tries[site]) and not self.space.can_pass(self.subjects.firings[site])
            else []
        )

    def _never_offered(self, offer: Offer) -> Answer:
        subjects, nodes = self.subjects, self.cfg.nodes
        openings = subjects.openings[offer]
        if offer in self._offered:
            return []
        if offer.around:
            # If the option around it is never offered, that is the finding.
            around = {node: nodes[node].conditions[way] for node, way in subjects.openings[offer.around]}
            if offer.around not in self._offered and not self.space.is_reached(self.space.where(around)):
                return []
        if offer.state is not None:
            occasions = subjects.entries[self._states[offer.state]]
        else:
            occasions = [node for node in subjects.waits if offer.thing is None or nodes[node].origin.in_room]
        if not self.space.can_pass(occasions):
            return []
        conditions = {node: nodes[node].conditions[way] for node, way in openings}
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
        space, cfg = self.space, self.cfg
        if not cfg.loops:
            return space.at(())
        resting = space.reaching(space.at(cfg.of_kind(Kind.WAIT, Kind.END, Kind.FAULT)))
        stops = set(cfg.loop_heads)
        # Whatever is doomed goes on to a stop on a loop, so those stand for it.
        stops.update(node for loop in cfg.loops for node in loop if cfg.nodes[node].kind > Kind.SET)
        return space.without(space.at(sorted(stops)), resting)

    def _endless_loops(self) -> Answer:
        space, subjects = self.space, self.subjects
        asked = {node for node, names in subjects.loop_names.items() if subjects.asks("endless-loop", names[0])}
        return self._one_for_each_cause(asked, lambda left: space.way_to(space.at(left, self._doomed)))

    def _traps(self) -> Answer:
        space, subjects = self.space, self.subjects
        worse = space.either(space.where(subjects.dead_ends), space.at(self.cfg.of_kind(Kind.FAULT)), self._doomed)
        # One search for both, since from nearly everywhere one or the other can be reached, and that is a small set.
        trapped = space.without(space.at(subjects.waits), space.reaching(space.either(space.at(subjects.ends), worse)))
        asked = subjects.waits_asked("trap")
        if len(asked) == len(subjects.waits):
            return self._one_for_each_cause(asked, lambda left: space.way_to(space.at(left, trapped)))
        # What lies beyond an ignored trap is part of it, unless it also has a way in of its own.
        return self._one_for_each_cause(
            asked, lambda left: next(space.ways_into(trapped, Gate(left, lambda move: True), trapped), None)
        )

    def _lost_games(self) -> Answer:
        subjects = self.subjects
        if not self._can_win:
            return []
        waits, asked = set(subjects.waits), subjects.waits_asked("unwinnable")

        def is_unwritten(move: Offer | None) -> bool:
            return move is None or move.place is None

        def is_asked(move: Offer | None) -> bool:
            return not is_unwritten(move) and subjects.asks("unwinnable", move)

        # The finding points at the losing move, or if nobody wrote that, at the state where it leaves the reader.
        if asked == waits:
            return self._losing_ways([Gate(waits, lambda move: is_unwritten(move) or is_asked(move))])
        return self._losing_ways([Gate(waits, is_asked), Gate(asked, is_unwritten)])

    def _losing_ways(self, gates: list[Gate]) -> list[Trace]:
        circles, wins = self.subjects.circles, self.subjects.wins
        if self._tracker and (trace := LateLosses(circles, self._tracker, wins).way(gates)):
            return [trace]
        return LostGames(circles, self.space, wins).ways(gates)

    def _one_for_each_cause(self, left: set[int], way_to: Callable[[set[int]], Trace | None]) -> Iterator[Trace]:
        """Ways to the nodes that are `left`. What lies beyond one has the same cause, and is left no more."""
        copies: dict[object, list[int]] = defaultdict(list)
        passed: set[int] = set()
        while trace := way_to(left):
            yield trace
            if not copies:
                for number, node in enumerate(self.cfg.nodes):
                    copies[node.origin].append(number)
            beyond = reachable([trace.last[0]], lambda node: () if node in passed else self.cfg.after(node))
            passed.update(beyond)
            for origin in {self.cfg.nodes[node].origin for node in beyond}:
                left.difference_update(copies[origin])
