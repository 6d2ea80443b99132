"""The proof of an update: what is asked of the joint graph, and what each answer comes to."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.answers import add_forks
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.cfg.liveness import live_variables
from storyrunner.analysis.cfg.reduce import reduce_with_limits
from storyrunner.analysis.proof.properties import Question
from storyrunner.analysis.proof.search import Search
from storyrunner.analysis.proof.space import Gate, Space, Trace
from storyrunner.checks.ignoring import Ignores
from storyrunner.checks.rules import lost_save, stranded_save
from storyrunner.core.expression import FALSE, TRUE
from storyrunner.core.program import Program
from storyrunner.findings.finding import Finding
from storyrunner.model.story import Model
from storyrunner.runtime.saves import SaveError, check_story, story_field
from storyrunner.support.graphs import reachable
from storyrunner.updates.correspondence import Correspondence
from storyrunner.updates.joint import Joint, Save
from storyrunner.updates.losses import Loss, Losses
from storyrunner.updates.replay import Future, NotReplayed, Replay
from storyrunner.updates.simulation import Simulation
from storyrunner.updates.troubles import Side, Trouble

LOST, STRANDED = lost_save.RULE.id, stranded_save.RULE.id


class UpdateProof:
    """It may be cut off at any moment, so each finding is recorded as soon as its witness has been replayed."""

    def __init__(self, old: Program, new: Program, model: Model, ignores: Ignores, budget: Budget) -> None:
        self._old, self._new, self._model, self._ignores, self._budget = old, new, model, ignores, budget
        self.findings: list[Finding] = []
        self.doubts: dict[str, str] = {}
        """By rule, why it cannot be settled with any budget."""
        self.open_rules = {rule for rule in (LOST, STRANDED) if not ignores.covers(rule)}
        self.search: Search | None = None
        """None if comparing the steps was enough."""
        self._handlers: dict[Question, Callable[[Question, Trace], None]] = {}
        self._is_troubled = False
        """Whether a save may meet a trouble that is no finding."""
        self._explained: set[str | None] = set()
        """The states where saves load for which there is a finding, and those where they meet it."""
        self._new_game = cache(partial(Future, new, None, budget))

    def prove(self) -> None:
        if not self.open_rules:
            return
        self._matching = matching = Correspondence(self._old, self._new)
        try:
            check_story(matching.carrier, story_field(self._old))
            stranger = None
        except SaveError:
            stranger = Loss(lost_save.other_story(self._old, self._new))
        self._joint = joint = Joint(matching, Losses(matching, self._model), self._budget)
        for save in joint.saves:
            if stranger:
                save.load, save.losses = 0, [(TRUE, stranger)]
            save.losses = [
                way for way in save.losses if way[0] is not FALSE and not self._ignores.hides(way[1].finding)
            ]
        loaded, hopeful = self._compare()
        if loaded or any(save.losses for save in joint.saves):
            self._search(loaded, hopeful)
        self.open_rules = set()

    def _compare(self) -> tuple[list[Save], list[Save]]:
        """The saves that may not be a new game's, and those of them whose way to an ending may be gone."""
        joint, variables = self._joint, self._joint.variables
        saves = [save for save in joint.saves if save.load]
        live = live_variables(CFG(joint.nodes, variables.all))
        for var, reason in variables.untold.items():
            if any(live[joint.nodes[save.load].next[0]] >> var & 1 for save in saves):
                self.doubts[STRANDED] = reason
        exact = Simulation(joint, live, True, self._budget)
        starts = zip(variables.all, variables.new_starts, strict=False)
        differing = sum(1 << number for number, (var, start) in enumerate(starts) if var.start != start)
        if not live[joint.new_opening] & differing and exact.holds(joint.old_opening, joint.new_opening):
            saves = [save for save in saves if not (exact.stays_at_home(save) and exact.holds(save.at, save.home))]
        loose = Simulation(joint, live, False, self._budget)
        return saves, [save for save in saves if not loose.holds(save.at, save.load)]

    def _search(self, loaded: list[Save], hopeful: list[Save]) -> None:
        joint = self._joint
        homes = {joint.nodes[save.at]: joint.nodes[save.home].origin.state for save in hopeful}
        cfg = add_forks(joint.close(loaded), joint.answers, Kind.DRAW)
        cfg = self._cfg = reduce_with_limits(cfg, joint.variables.program(), self._budget)
        search = self.search = Search(self._new, cfg, self._budget)
        old = reachable([0], lambda number: self._onward(number, saves=False))
        loading = self._until_loaded(old)
        self._hopeful = {number: homes[cfg.nodes[number]] for number in old if cfg.nodes[number] in homes}
        self._old_side = Side(search, self._old, old, joint.offer)
        self._new_side = Side(
            search, self._new, {*range(len(cfg.nodes))} - old - {n for n in loading if not self._rests(n)}
        )
        losses = {Question("fault", cfg.nodes[at].origin): {at: TRUE} for at in sorted(loading) if self._is_loss(at)}
        self._ask(losses, self._report_loss)
        side = Side(search, self._new, [number for number in loading if not self._rests(number)])
        self._ask_of_load(side, [trouble for trouble in side.troubles if self._is_asked(LOST, trouble)])
        if STRANDED in self.open_rules:
            self._ask_about_stranding()
        self._answer()
        # A save that can no longer end must meet some trouble, unless the story has no ending.
        if STRANDED in self.open_rules and self._is_troubled and not self._explained:
            self._ask_of_hope(is_win=False)
            self._answer()

    def _onward(self, number: int, saves: bool) -> list[int]:
        node = self._cfg.nodes[number]
        if not node.offers:
            return [] if saves else node.next
        return [to for offer, to in zip(node.offers, node.next, strict=True) if (offer is self._joint.offer) == saves]

    def _until_loaded(self, saves: Iterable[int]) -> set[int]:
        """The nodes of loading what is saved at these, with the waits that it leads to."""
        firsts = (first for number in saves for first in self._onward(number, saves=True))
        return reachable(firsts, lambda number: () if self._rests(number) else self._cfg.after(number))

    def _rests(self, number: int) -> bool:
        return self._cfg.nodes[number].kind is Kind.WAIT

    def _is_loss(self, number: int) -> bool:
        return isinstance(self._cfg.nodes[number].origin, Loss)

    def _is_asked(self, rule: str, trouble: Trouble) -> bool:
        return not self._ignores.covers(rule, trouble.place, trouble.state)

    def _ask(self, questions: dict[Question, Any], handler: Callable[[Question, Trace], None]) -> None:
        assert self.search
        self.search.ask(questions)
        self._handlers |= dict.fromkeys(questions, handler)

    def _answer(self) -> None:
        assert self.search
        while found := self.search.next_answer():
            try:
                self._handlers[found[0]](*found)
            except NotReplayed as error:
                self.doubts.setdefault(*error.args)

    def _replay(self, rule: str, question: Question, trace: Trace) -> Replay:
        assert self.search
        return Replay(rule, self._old, self._new, self._joint.offer, self.search, question, trace)

    def _report_loss(self, question: Question, trace: Trace) -> None:
        finding = question.subject.finding
        finding.witness = self._replay(LOST, question, trace).lost()
        self.findings.append(finding)

    def _ask_of_load(self, side: Side, troubles: list[Trouble]) -> None:
        def report(question: Question, trace: Trace) -> None:
            trouble = side.found(question, trace.last[0])
            finding = lost_save.load_fails(trouble.cause, trouble.place, trouble.state)
            finding.witness = self._replay(LOST, question, trace).refused()
            self.findings.append(finding)

        self._ask(side.questions(troubles), report)

    def _ask_about_stranding(self) -> None:
        side = self._new_side
        asked = [trouble for trouble in side.troubles if self._is_asked(STRANDED, trouble)]
        self._is_troubled = len(asked) < len(side.troubles) or not any(state.ending for state in self._new.states)
        self._left = {trouble for trouble in asked if trouble.rule in ("trap", "endless-loop")}
        self._ask(side.questions(asked), self._weigh)
        if len(side.wins) < len(side.ends):
            self._ask_of_hope(is_win=True)

    def _weigh(self, question: Question, trace: Trace) -> None:
        """An old save can meet a trouble. That is a finding if no new game can, and the save could not before."""
        trouble = self._new_side.found(question, trace.last[0])
        self._is_troubled = True
        done = {trouble}
        try:
            if self._new_game().way_to([trouble]):
                return
            replay = self._replay(STRANDED, question, trace)
            alike = partial(self._alike, trouble)
            if alike(self._old_side) and (before := Future(self._old, replay.saved, self._budget)).way_to(
                alike(before.side)
            ):
                query = Search.query(partial(self._way_to_worse, trouble))
                self._ask({query: None}, lambda *found: self._report(trouble, self._replay(STRANDED, *found)))
                return
            self._report(trouble, replay)
            # What lies beyond has the same cause.
            done = self._new_side.at(reachable([trace.last[0]], self._cfg.after))
        finally:
            if callable(question.subject):
                self._left -= done
                rest = [
                    other for other in self._new_side.troubles if other in self._left and other.rule == trouble.rule
                ]
                self._ask(
                    {each: None for each in self._new_side.questions(rest) if callable(each.subject)}, self._weigh
                )

    def _alike(self, trouble: Trouble, side: Side) -> list[Trouble]:
        """The old story's troubles that are the same one."""
        states = self._matching.carrier.states

        def is_same(old: Trouble) -> bool:
            if trouble.rule in ("dead-end", "trap"):
                return old.cause in states and states[old.cause].id == trouble.cause
            return trouble.rule == "endless-loop" or old.cause == trouble.cause

        return [old for old in side.troubles if old.rule == trouble.rule and is_same(old)]

    def _way_to_worse(self, trouble: Trouble, space: Space[Any]) -> Trace | None:
        ahead = space.reaching(self._new_side.region(space, [trouble]))
        before = space.reaching(self._old_side.region(space, self._alike(trouble, self._old_side)))
        return self._way_by_loading(space, space.at(self._new_side.waits, ahead), before)

    def _way_by_loading(self, space: Space[Any], region: Any, but_from: Any) -> Trace | None:
        side = self._new_side
        gate = Gate({*filter(self._rests, side.waits + side.ends)}, lambda move: move is self._joint.offer)
        return next(space.ways_into(region, gate, space.either(region, but_from)), None)

    def _report(self, trouble: Trouble, replay: Replay) -> None:
        future = Future(self._new, replay.loaded.situation, self._budget)
        finding = stranded_save.meets(
            trouble.rule, trouble.cause, trouble.place, trouble.state, *self._facts(replay, future)
        )
        self._explained |= {replay.loaded.turn.state, trouble.state}
        finding.witness = replay.onward(future, trouble)
        self.findings.append(finding)

    def _facts(self, replay: Replay, future: Future) -> tuple[str, str, list[str]]:
        """Where it was saved, where it loads, and the new variables and things that it may lack."""
        matching, cfg = self._matching, future.search.cfg
        carried = matching.variables.keys() | matching.things.keys()
        read = (var for at, var in enumerate(cfg.vars) if cfg.live[0] >> at & 1 and var.slot not in carried)
        home = matching.carrier.states[replay.saved.state.id]
        return replay.saved.state.id, home.id, [var.name for var in read if var.kind in ("flag", "number", "place")]

    def _ask_of_hope(self, is_win: bool) -> None:
        """Whether a save could reach a win, or any ending, and no longer can."""
        old_targets, targets = (side.wins if is_win else side.ends for side in (self._old_side, self._new_side))
        before: dict[int, list[int]] = {number: [] for number in range(len(self._cfg.nodes))}
        for number, node in enumerate(self._cfg.nodes):
            for other in node.next:
                before[other].append(number)
        could = reachable(old_targets, before.__getitem__)
        asked = {
            number
            for number, home in self._hopeful.items()
            if number in could and not self._ignores.covers(STRANDED, home.place, home.id)
        }

        def way(space: Space[Any]) -> Trace | None:
            arrivals = space.at(filter(self._rests, self._until_loaded(asked)))
            lost = space.without(arrivals, space.reaching(space.at(targets)))
            if not space.is_reached(lost):
                return None
            stops = space.at(self._old_side.waits + self._old_side.ends)
            return self._way_by_loading(
                space, lost, space.without(stops, space.at(asked, space.reaching(space.at(old_targets))))
            )

        def report(question: Question, trace: Trace) -> None:
            replay = self._replay(STRANDED, question, trace)
            home = self._hopeful[replay.node]
            if home.id not in self._explained:
                future = Future(self._new, replay.loaded.situation, self._budget)
                finding = stranded_save.hopeless(is_win, home.place, *self._facts(replay, future))
                finding.witness = replay.hopeless(future, is_win)
                self.findings.append(finding)
            # The saves that lie beyond are taken to have the same cause. Only a listing finds others cheaply.
            asked.difference_update(reachable([replay.node], partial(self._onward, saves=False)))
            self._explained.add(home.id)
            if asked and self.search and self.search.explicit.is_whole:
                self._ask({Search.query(partial(way)): None}, report)

        if asked:
            self._ask({Search.query(way): None}, report)
