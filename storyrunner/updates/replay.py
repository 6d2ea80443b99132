"""A way through the joint graph, played in the old story, saved, loaded and played on in the new one."""

from collections import Counter
from collections.abc import Container
from functools import cache, cached_property, partial, reduce
from operator import or_

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind, Var
from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.analysis.cfg.reduce import cfg_from
from storyrunner.analysis.proof import prover
from storyrunner.analysis.proof.properties import Question
from storyrunner.analysis.proof.search import Search
from storyrunner.analysis.proof.space import Trace
from storyrunner.checks.witnesses import Leg, legs_of, play_out
from storyrunner.core.expression import TRUE
from storyrunner.core.program import Program
from storyrunner.core.situation import Situation
from storyrunner.core.steps import Offer
from storyrunner.findings.finding import SavedGame, StoryError, Witness, WitnessStep
from storyrunner.runtime.luck import WrongLuck
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError
from storyrunner.updates.losses import Loss
from storyrunner.updates.troubles import Side, Trouble

_SEEDS = 2_000
_STOPS_A_NODE = 3
_MOST_LISTING = 60_000
_TOO_LONG = "the way to a save that may be harmed is too long to write down"
_DIFFERS = "a save that looked harmed did not show it when it was played"


class NotReplayed(Exception):
    """Its arguments are the rule that is left open, and the reason."""


def _legs(search: Search, question: Question, trace: Trace) -> list[Leg]:
    is_sighting = question in search.subjects.sightings
    return legs_of(trace, search.stepper, partial(search.shows, question) if is_sighting else trace.shows)


class BriefSearch(Search):
    """An update takes several searches, so none may spend long on finding that a witness could be shorter."""

    def _list_for_shortest_ways(self) -> None:
        if self.answers:
            self._list(_MOST_LISTING - self.explicit.work, prover.SHORTEST_UP_TO)


class Future:
    """What can follow a situation, or a new game, in one story alone. Its methods raise OutOfBudget."""

    def __init__(self, program: Program, situation: Situation | None, budget: Budget) -> None:
        self.search = BriefSearch(program, cfg_from(program, budget, situation), budget)
        self.side = Side(self.search, program, range(len(self.search.cfg.nodes)))
        self.can_end = cache(self._can_end)

    def way_to(self, troubles: list[Trouble]) -> tuple[Question, Trace] | None:
        self.search.ask(self.side.questions(trouble for trouble in troubles if trouble in self.side.troubles))
        return self.search.next_answer()

    def traps_beyond(self, trapped: Trace) -> set[Trouble]:
        """Some of those that a trapped reader can go on to, since no move frees them."""
        stepper, stops = self.search.stepper, [] if trapped.too_long else [trapped.last]
        seen = Counter[int]()
        for stop in stops:
            self.search.budget.spend("looking for ways through the story")
            for after in (stepper.take(*stop, choice) for choice in stepper.choices(*stop)):
                seen[after[0]] += 1
                stops += [after] * (seen[after[0]] <= _STOPS_A_NODE)
        return {trouble for trouble in self.side.at(seen) if trouble.rule == "trap"}

    def _can_end(self, is_win: bool) -> bool:
        if ends := self.side.wins if is_win else self.side.ends:
            self.search.ask({Question("cannot-win"): dict.fromkeys(ends, TRUE)})
        return self.search.next_answer() is not None

    def live(self, number: int, kinds: Container[str]) -> list[Var]:
        """The variables that bear on what can follow a node."""
        cfg = self.search.cfg
        return [var for at, var in enumerate(cfg.vars) if cfg.live[number] >> at & 1 and var.kind in kinds]

    def telling(self, number: int) -> list[int]:
        """The slots that the written moves at a node read, and then the numbers and flags that matter later."""
        cfg, reads = self.search.cfg, Reads()
        node = cfg.nodes[number]
        tests = (test for offer, test in zip(node.offers, node.conditions, strict=False) if offer.place)
        mask = reduce(or_, map(reads.of, tests), 0)
        read = (var for at, var in enumerate(cfg.vars) if mask >> at & 1 and var.kind not in ("control", "dice"))
        return [
            *dict.fromkeys(var.slot for var in (*read, *self.live(number, ["number"]), *self.live(number, ["flag"])))
        ]


class Replay:
    """Whatever does not go as the proof said raises NotReplayed."""

    def __init__(
        self, rule: str, old: Program, new: Program, saving: Offer, search: Search, question: Question, trace: Trace
    ) -> None:
        self._rule, self._old, self._new, self._budget = rule, old, new, search.budget
        if trace.too_long:
            raise NotReplayed(rule, _TOO_LONG)
        legs, nodes = _legs(search, question, trace), search.cfg.nodes
        position = next(at for at, leg in enumerate(legs) if leg.offer is saving)
        self._legs, self._loading = legs[:position], legs[position]
        self.node = [number for number, _ in trace.choices if nodes[number].kind is Kind.WAIT][position - 1]
        """Where it is saved."""
        try:
            self._play = Playthrough(old, 0, luck=legs[0].luck)
        except (StoryError, WrongLuck):
            raise NotReplayed(rule, _DIFFERS) from None
        self._way = self._need(play_out(self._play, self._legs, False, []))
        self.saved = self._play.situation
        self._text = self._save_with_its_luck()

    def _need(self, witness: Witness | None) -> Witness:
        if witness is None:
            raise NotReplayed(self._rule, _DIFFERS)
        return witness

    def _load(self, text: str, is_fixed: bool = True) -> Playthrough | None:
        try:
            return Playthrough(self._new, saved=text, luck=self._loading.luck if is_fixed else ())
        except SaveError:
            return None
        except WrongLuck:
            raise NotReplayed(self._rule, _DIFFERS) from None

    def _save_with_its_luck(self) -> str:
        """Every roll so far was fixed, so any seed makes this save. The best is one that draws its loading's luck."""

        def outcome(play: Playthrough | None) -> object:
            return play and play.situation.values

        first = self._play.save()
        wanted = outcome(self._load(first)) if self._loading.luck else None
        for seed in range(_SEEDS) if self._loading.luck else ():
            self._budget.spend("writing down the ways")
            self._play.seed = self._play.luck.state = seed
            if outcome(self._load(text := self._play.save(), is_fixed=False)) == wanted:
                return text
        return first

    @cached_property
    def loaded(self) -> Playthrough:
        if not (play := self._load(self._text)):
            raise NotReplayed(self._rule, _DIFFERS)
        return play

    def lost(self, loss: Loss) -> Witness:
        if not (play := self._load(self._text, is_fixed=False)):
            return self.refused()
        if not any(value.is_in(self.saved.values) for value in loss.values):
            raise NotReplayed(self._rule, _DIFFERS)
        opening = WitnessStep((), (), (), play.turn.state)
        return Witness(opening, [], save=SavedGame(self._way, self._text))

    def refused(self) -> Witness:
        if self._load(self._text, is_fixed=bool(self._loading.luck)):
            raise NotReplayed(self._rule, _DIFFERS)
        opening = WitnessStep((), tuple(self._loading.luck), tuple(self._loading.needs), self.saved.state.id)
        return Witness(opening, [], save=SavedGame(self._way, self._text, is_refused=True))

    def onward(self, future: Future, trouble: Trouble) -> Witness:
        """The way on is found afresh, from the game as it was really loaded."""
        found = future.way_to([trouble])
        if not found or found[1].too_long:
            raise NotReplayed(self._rule, _TOO_LONG if found else _DIFFERS)
        moves = _legs(future.search, *found)[1:]
        return self._played(moves, trouble.rule in ("fault", "endless-loop"), future.telling(found[1].last[0]))

    def hopeless(self, future: Future, is_win: bool) -> Witness:
        if future.can_end(is_win):
            raise NotReplayed(self._rule, _DIFFERS)
        return self._played([], False, future.telling(future.search.stepper.start()[0]))

    def _played(self, moves: list[Leg], faults: bool, shown: list[int]) -> Witness:
        witness = self._need(play_out(self.loaded, [self._loading, *moves], faults, shown))
        witness.save = SavedGame(self._way, self._text)
        return witness
