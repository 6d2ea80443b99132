"""The proof of an update: what is asked of the joint graph, and what each answer comes to."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cache, partial
from typing import Any

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.answers import add_forks
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.cfg.reduce import reduce_with_limits
from storyrunner.analysis.proof.properties import Question
from storyrunner.analysis.proof.search import Search
from storyrunner.analysis.proof.space import Space, Trace
from storyrunner.checks.ignoring import Ignores
from storyrunner.checks.rules import lost_save, stranded_save
from storyrunner.core.expression import FALSE, TRUE, Expr, Value
from storyrunner.core.program import Program
from storyrunner.core.steps import State
from storyrunner.findings.finding import Finding
from storyrunner.model.story import Model
from storyrunner.runtime.saves import SaveError, check_story, story_field
from storyrunner.support.graphs import reachable
from storyrunner.updates.correspondence import Correspondence
from storyrunner.updates.halves import Halves
from storyrunner.updates.hopes import Hope
from storyrunner.updates.joint import Joint, Save
from storyrunner.updates.losses import Loss, Losses
from storyrunner.updates.replay import BriefSearch, Future, NotReplayed, Replay
from storyrunner.updates.simulation import unlike_new_games, unmatched
from storyrunner.updates.troubles import Side, Trouble

LOST, STRANDED = lost_save.RULE.id, stranded_save.RULE.id

Handler = Callable[[Question, Trace], None]


class UpdateProof:
    """It may be cut off at any moment, so each finding is recorded as soon as its witness has been replayed."""

    def __init__(self, old: Program, new: Program, model: Model, ignores: Ignores, budget: Budget) -> None:
        old, new = copy(old), copy(new)
        # They are about new games, and would keep values alive that bear on no ending.
        old.promises = new.promises = []
        self._old, self._new, self._model, self._ignores, self._budget = old, new, model, ignores, budget
        self.findings: list[Finding] = []
        self.doubts: dict[str, str] = {}
        """By rule, why it cannot be settled with any budget."""
        self.open_rules = {rule for rule in (LOST, STRANDED) if not ignores.covers(rule)}
        self.search: Search | None = None
        """None if comparing the steps was enough."""
        self._left_to_search: tuple[list[Save], list[Save]] | None = None
        self._latest: tuple[list[Value], Future] | None = None
        self._handlers: dict[Question, Handler] = {}
        self._are_endings_asked = False
        self._explained: set[str | None] = set()
        """The states in which a stranded save that was found loads, or meets its trouble."""
        self._new_game = cache(partial(Future, new, None, budget))

    def compare(self) -> None:
        """Settle all that needs no search. Raises OutOfBudget."""
        if not self.open_rules:
            return
        self._matching = matching = Correspondence(self._old, self._new)
        self._joint = joint = Joint(matching, Losses(matching, self._model), self._budget)
        try:
            check_story(matching.carrier, story_field(self._old))
        except SaveError:
            stranger = Loss(lost_save.other_story(self._old, self._new))
            for save in joint.saves:
                save.load, save.losses = 0, [(TRUE, stranger)]
        is_ignored = cache(lambda loss: self._ignores.hides(loss.finding))
        for save in joint.saves:
            save.losses = [(when, loss) for when, loss in save.losses if when is not FALSE and not is_ignored(loss)]
        live = joint.liveness()
        for var, reason in joint.variables.untold.items():
            if any(live[joint.nodes[save.load].next[0]] >> var & 1 for save in joint.saves if save.load):
                self.doubts[STRANDED] = reason
        loaded = unlike_new_games(joint, live, self._budget)
        if loaded or any(save.losses for save in joint.saves):
            asked = [save for save in loaded if self._is_asked(STRANDED, self._home(save))]
            self._left_to_search = loaded, unmatched(joint, live, asked, self._budget)
        else:
            self.open_rules = set()

    def look(self, is_sound: bool = False) -> None:
        """Settle the rest. `is_sound` says that no new game meets any trouble. Raises OutOfBudget."""
        if self._left_to_search:
            self._is_sound = is_sound
            self._look(*self._left_to_search)
            self.open_rules = set()

    def _home(self, save: Save) -> State:
        home: State = self._joint.nodes[save.home].origin.state
        return home

    def _is_asked(self, rule: str, subject: Trouble | State) -> bool:
        return not self._ignores.covers(rule, subject.place, Question(rule, subject).state)

    def _look(self, loaded: list[Save], doubtful: list[Save]) -> None:
        """The way to an ending is in doubt only for some of the saves that are loaded."""
        joint = self._joint
        homes = {joint.nodes[save.at]: self._home(save) for save in doubtful}
        cfg = add_forks(joint.close(loaded), joint.answers, Kind.DRAW)
        cfg = reduce_with_limits(cfg, joint.variables.program(), self._budget)
        self._search = self.search = BriefSearch(self._new, cfg, self._budget)
        self._halves = halves = Halves(self._search, self._old, self._new, joint.offer)
        self._homes = {number: homes[node] for number, node in enumerate(cfg.nodes) if node in homes}
        losses = (number for number in halves.loading_nodes if isinstance(cfg.nodes[number].origin, Loss))
        self._ask({Question("fault", cfg.nodes[number].origin): {number: TRUE} for number in losses}, self._report_loss)
        failures = (trouble for trouble in halves.loading.troubles if self._is_asked(LOST, trouble))
        self._ask(halves.loading.questions(failures), self._report_refusal)
        self._about_loading = set(self._handlers)
        self._left = dict.fromkeys(trouble for trouble in halves.new.troubles if self._is_asked(STRANDED, trouble))
        self._ask(halves.new.questions(self._left), self._weigh)
        if len(halves.new.wins) < len(halves.new.ends):
            self._ask_of(Hope(halves, set(self._homes), True, self._is_lost))
        if len(self._left) < len(halves.new.troubles) or not any(state.ending for state in self._new.states):
            self._ask_about_endings()
        self._answer()

    def _ask_about_endings(self) -> None:
        """A save that can no longer end meets some trouble, so this is needed only if a trouble is passed over."""
        if not self._are_endings_asked and not self._explained:
            self._are_endings_asked = True
            self._ask_of(Hope(self._halves, set(self._homes), False, self._is_lost))

    def _ask(self, questions: Mapping[Question, dict[int, Expr] | None], handler: Handler) -> None:
        self._search.ask(questions)
        self._handlers |= dict.fromkeys(questions, handler)

    def _answer(self) -> None:
        while found := self._next_answer():
            try:
                self._handlers[found[0]](*found)
            except NotReplayed as error:
                self.doubts.setdefault(*error.args)

    def _next_answer(self) -> tuple[Question, Trace] | None:
        try:
            return self._search.next_answer()
        except OutOfBudget:
            if self._about_loading.isdisjoint(self._search.unsettled()):
                self.open_rules.discard(LOST)
            raise

    def _replay(self, rule: str, question: Question, trace: Trace) -> Replay:
        return Replay(rule, self._old, self._new, self._joint.offer, self._search, question, trace)

    def _report_loss(self, question: Question, trace: Trace) -> None:
        finding = question.subject.finding
        finding.witness = self._replay(LOST, question, trace).lost(question.subject)
        self.findings.append(finding)

    def _report_refusal(self, question: Question, trace: Trace) -> None:
        trouble = self._halves.loading.found(question, trace.last[0])
        finding = lost_save.load_fails(trouble.cause, trouble.place, trouble.state)
        finding.witness = self._replay(LOST, question, trace).refused()
        self.findings.append(finding)

    def _weigh(self, question: Question, trace: Trace) -> None:
        """An old save can meet a trouble. That is a finding if no new game can, and the save could not before."""
        side = self._halves.new
        trouble = side.found(question, trace.last[0])
        done = {trouble}
        if not self._is_sound and (usual := self._new_game().way_to([trouble])):
            done |= self._new_game().traps_beyond(usual[1]) if trouble.rule == "trap" else set()
        else:
            replay = self._replay(STRANDED, question, trace)
            before = self._alike(trouble, self._halves.old) and Future(self._old, replay.saved, self._budget)
            if before and before.way_to(self._alike(trouble, before.side)):
                query = Search.query(partial(self._way_to_worse, trouble))
                self._ask({query: None}, lambda *found: self._report(trouble, self._replay(STRANDED, *found)))
            else:
                self._report(trouble, replay)
                # What lies beyond has the same cause.
                done = side.at(reachable([trace.last[0]], self._halves.cfg.after))
        self._ask_about_endings()
        # Once there is a finding, only a listing finds others cheaply.
        if callable(question.subject) and (self._search.explicit.is_whole or not self._explained):
            self._left = dict.fromkeys(other for other in self._left if other not in done or other.rule != trouble.rule)
            rest = side.questions(other for other in self._left if other.rule == trouble.rule)
            self._ask({query: None for query in rest if callable(query.subject)}, self._weigh)

    def _alike(self, trouble: Trouble, side: Side) -> list[Trouble]:
        """The old story's troubles that are the same one."""
        states = self._matching.carrier.states

        def is_same(old: Trouble) -> bool:
            if trouble.rule in ("dead-end", "trap"):
                return old.cause in states and states[old.cause].id == trouble.cause
            return trouble.rule == "endless-loop" or old.cause == trouble.cause

        return [old for old in side.troubles if old.rule == trouble.rule and is_same(old)]

    def _way_to_worse(self, trouble: Trouble, space: Space[Any]) -> Trace | None:
        halves = self._halves
        ahead = space.reaching(halves.new.region(space, [trouble]))
        before = space.reaching(halves.old.region(space, self._alike(trouble, halves.old)))
        return halves.way_by_loading(space, space.at(halves.new.waits, ahead), before)

    def _report(self, trouble: Trouble, replay: Replay) -> None:
        if trouble.rule == "trap" and trouble.state in self._explained:
            return
        future = self._future(replay)
        save = self._described(replay, future)
        finding = stranded_save.meets(trouble.rule, trouble.cause, trouble.place, trouble.state, save)
        finding.witness = replay.onward(future, trouble)
        self._explained |= {save.home.id, trouble.state}
        self.findings.append(finding)

    def _described(self, replay: Replay, future: Future) -> stranded_save.Loaded:
        matching, id = self._matching, replay.saved.state.id
        carried = matching.variables.keys() | matching.things.keys()
        lacks = [var.name for var in future.live(0, ("flag", "number", "place")) if var.slot not in carried]
        return stranded_save.Loaded(id, matching.carrier.states[id], lacks, [mend.id for mend in matching.mends])

    def _future(self, replay: Replay) -> Future:
        """The latest is kept, since a save that was tried as a sample is then reported."""
        situation = replay.loaded.situation
        if not self._latest or self._latest[0] != situation.values:
            self._latest = situation.values.copy(), Future(self._new, situation, self._budget)
        return self._latest[1]

    def _is_lost(self, trace: Trace, is_win: bool) -> bool:
        try:
            return not self._future(self._replay(STRANDED, Question("trap"), trace)).can_end(is_win)
        except NotReplayed:
            return False

    def _ask_of(self, hope: Hope) -> None:
        self._ask(dict.fromkeys(hope.questions()), partial(self._report_hope, hope))

    def _report_hope(self, hope: Hope, question: Question, trace: Trace) -> None:
        replay = self._replay(STRANDED, question, trace)
        home = self._homes[replay.node]
        if home.id not in self._explained:
            future = self._future(replay)
            was_over = bool(replay.saved.state.ending)
            finding = stranded_save.hopeless(hope.is_win, was_over, self._described(replay, future))
            finding.witness = replay.hopeless(future, hope.is_win)
            self._explained.add(home.id)
            self.findings.append(finding)
        # The saves that lie beyond are taken to have the same cause. Only a listing finds others cheaply.
        hope.saves -= self._halves.later_in_old(replay.node)
        if self._search.explicit.is_whole:
            self._ask_of(hope)
