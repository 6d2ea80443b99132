"""Both stories as one CFG, in which to save the old game and load it in the new story is one more move.

A value that carries over as it is has one variable in both halves, and loading writes the rest. The graph is reduced
only when it is whole, so a value that the old story has done with is kept if the new one reads it.
"""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.cfg.growth import fast_growing
from storyrunner.analysis.cfg.inlining import TooManyStacks
from storyrunner.analysis.cfg.liveness import live_variables
from storyrunner.analysis.cfg.specialise import Context
from storyrunner.core.expression import FALSE, TRUE, Expr, any_of, negate
from storyrunner.core.program import MENU, ROOM, STACK
from storyrunner.core.steps import UNLINKED, Offer, State
from storyrunner.updates.correspondence import Correspondence
from storyrunner.updates.inliners import NewInliner, OldInliner, ShowingInliner
from storyrunner.updates.losses import Loss, Losses
from storyrunner.updates.variables import JointVariables, OldValues

Loader = TypeVar("Loader", bound=NewInliner)


@dataclass(eq=False)
class Save:
    """All the saves that are made at one node of the old story."""

    at: int
    known: Expr
    """What holds there."""
    losses: list[tuple[Expr, Loss]]
    loads: Expr = FALSE
    """When it is not refused."""
    load: int = 0
    """The first node of its loading."""
    home: int = 0
    """Where it stands in the new story, if loading changes nothing."""


class Joint:
    """Node 0 leads to both openings, and to every load, until `close` makes it the start of the old story."""

    def __init__(self, matching: Correspondence, losses: Losses, budget: Budget) -> None:
        self._matching, self._losses, self._budget = matching, losses, budget
        self._remembered = cache(matching.remembered)
        self.offer = Offer(TRUE, UNLINKED, (), matching.new.place, "")
        """The move that saves and loads."""
        try:
            self._join(stacks_known=True)
        except TooManyStacks:
            self._join(stacks_known=False)

    def _join(self, stacks_known: bool) -> None:
        matching, self._stacks_known = self._matching, stacks_known
        self._old = old = self._inline_old()
        self._stops = old.stops()
        known = {number: old.known_at(number, context) for number, context in self._stops.items()}
        self._values = OldValues(matching, old)
        new, entries = self._inline_new(NewInliner)
        self.variables = variables = JointVariables(self._values, new)
        lost = self._losses.values(old, new, self._values.places)
        needs = self._needs() if lost else {}
        self.loading = new.loading()
        self.nodes = nodes = new.nodes
        for node in nodes:
            variables.share(node)
        offset = len(nodes)
        self.answers = new.answers | {number + offset: stored for number, stored in old.answers.items()}
        for node in old.nodes:
            node.next = [other + offset for other in node.next]
            variables.translate(node)
        nodes += old.nodes
        self.old_opening, self.new_opening = offset, nodes[0].next[0]
        self.saves: list[Save] = []
        conditions = [(variables.is_lost(value), value) for value in lost]
        for number, context in self._stops.items():
            self._budget.spend("comparing the stories")
            save = Save(number + offset, variables.of_old(known[number]), self._refusals(number, context))
            self.saves.append(save)
            if number in entries:
                save.loads = negate(any_of(condition for condition, _ in save.losses))
                first, save.home = entries[number]
                save.load = len(nodes)
                self.loading.add(save.load)
                writes = variables.carried(nodes[save.home].origin.state, context[ROOM], context[STACK[0]] or 0)
                nodes.append(Node(Kind.SET, None, [first], writes=writes))
                is_over = nodes[save.home].kind is Kind.END
                save.losses += (
                    (condition, value.loss)
                    for condition, value in conditions
                    if (not is_over if value.new is None else value.new in needs[number])
                )
        firsts = (number for save in self.saves if save.load for number in (save.load, save.home))
        nodes[0].next += (self.old_opening, *firsts)

    def _inline_old(self) -> OldInliner:
        """It also follows what the old story never reads, if the new one does or might have."""
        matching, new = self._matching, self._matching.new
        old, watched = copy(matching.old), self._losses.watched
        counted = (source for number in new.counted for source in matching.visits.get(number, ()))
        old.counted = {*old.counted, *counted, *(number for number in watched if old.slots[number].kind == "visits")}
        asked = {offer.ask for offer in old.written if offer.ask is not None and old.slots[offer.ask].kind == "text"}
        old.answers = dict.fromkeys(asked & watched, ()) | old.answers
        for number, words in new.answers.items():
            if (source := matching.variables.get(number)) in asked:
                old.answers[source] = (*old.answers.get(source, ()), *words)
        inliner = OldInliner(old, self._budget, {}, self._stacks_known)
        inliner.fill()
        return inliner

    def _inline_new(self, kind: type[Loader]) -> tuple[Loader, dict[int, tuple[int, int]]]:
        """With what `load` gives for each old stop that can be loaded."""
        matching, new = self._matching, copy(self._matching.new)
        things = new.world.things
        new.unchanging = {each.where for each in things if each.where in new.unchanging and self._values.stays(each)}
        inliner = kind(new, self._budget, self._old.expressions.texts, self._stacks_known, matching.mends)
        for level, (_, places) in self._old.frames.items():
            _, numbered = inliner.frame(level)
            for place in map(self._remembered, places):
                if isinstance(place, int):
                    numbered.setdefault(place, len(numbered))
        entries, menu = {}, cache(matching.menu)
        for number, context in self._stops.items():
            state, stack = self._home(number), self._stack(context)
            kept = [place for place in stack if isinstance(place, int)]
            if state and len(kept) == len(stack):
                entries[number] = inliner.load(state, kept, menu(state, context[MENU] or 0))
        inliner.fill()
        return inliner, entries

    def _home(self, number: int) -> State | None:
        return self._matching.carrier.states.get(self._old.nodes[number].origin.state.id)

    def _stack(self, context: Context) -> list[int | str]:
        places = (context[number] or 0 for number in STACK)
        return [self._remembered(place) if place > 0 else place for place in places]

    def _needs(self) -> dict[int, set[int]]:
        """For each old stop, the new slots that may be read or shown, once it is loaded, before they are written."""
        inliner, entries = self._inline_new(ShowingInliner)
        inliner.nodes[0].next = [first for first, _ in entries.values()]
        variables = inliner.expressions.vars
        live = live_variables(CFG(inliner.nodes, variables))
        slots = cache(lambda mask: {var.slot for at, var in enumerate(variables) if mask >> at & 1})
        return {number: slots(live[first]) for number, (first, _) in entries.items()}

    def _refusals(self, number: int, context: Context) -> list[tuple[Expr, Loss]]:
        state = self._old.nodes[number].origin.state
        gone = [place for place in (self._home(number) or state.id, *self._stack(context)) if isinstance(place, str)]
        if gone:
            return [(TRUE, self._losses.state(gone[0]))]
        return [
            (self.variables.remembers(level, value), self._losses.state(id))
            for level in range(1, 1 - min(context[STACK[0]] or 0, 0))
            for value, id in enumerate(map(self._remembered, self._old.frames[level][1]))
            if isinstance(id, str)
        ]

    def liveness(self) -> list[int]:
        """A value also matters if it may make a number pass the product's limit."""
        cfg = CFG(self.nodes, self.variables.all)
        growing = fast_growing(cfg, self.variables.program())
        for node in self.nodes if growing else ():
            node.promises = tuple(expr for var, expr in node.writes if var in growing)
        return live_variables(cfg)

    def close(self, saves: Iterable[Save]) -> CFG:
        """Only these saves can be loaded. Each loss is a fault, to which a move of its own leads."""
        nodes, loaded = self.nodes, set(saves)
        faults: dict[Loss, int] = defaultdict(lambda: len(nodes))
        for save in self.saves:
            ways = [(save.loads, save.load)] if save in loaded else []
            for condition, loss in save.losses:
                if faults[loss] == len(nodes):
                    nodes.append(Node(Kind.FAULT, loss, [], ()))
                ways.append((condition, faults[loss]))
            node = nodes[save.at]
            for condition, onward in ways:
                if condition is not FALSE:
                    node.kind, node.next = Kind.WAIT, [*node.next, onward]
                    node.conditions, node.offers = (*node.conditions, condition), (*node.offers, self.offer)
        # The idle node makes the reduction number the graph afresh, without what can no longer be reached.
        nodes[0].next = [self.old_opening]
        nodes[self.old_opening] = replace(nodes[self.old_opening], kind=Kind.SET)
        return CFG(nodes, self.variables.all)
