"""A CFG with a mark wherever a state is entered, and wherever something is to blame for a death."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import CFG, Kind, Node, Var
from storyrunner.analysis.cfg.liveness import live_variables
from storyrunner.analysis.cfg.reduce import cfg_for_odds
from storyrunner.core import steps
from storyrunner.core.expression import Expr, build, const, equals, slot
from storyrunner.core.program import Program
from storyrunner.core.steps import Offer, Site, Step
from storyrunner.core.text import Message
from storyrunner.support.words import code

DEATH = "death"


class Marked(NamedTuple):
    cfg: CFG
    labels: dict[int, Hashable]
    """For each mark, the State that is entered or the Site that is to blame."""


def marked_cfg(program: Program, budget: Budget) -> Marked:
    culprits = _Culprits(program)
    cfg = cfg_for_odds(program, budget, culprits.keeps)
    labels: dict[int, Hashable] = {n: node.origin.state for n, node in enumerate(cfg.nodes) if node.enters}
    deaths = [node for node in cfg.nodes if node.enters and node.origin.state.id == DEATH]
    if not deaths:
        return Marked(cfg, labels)
    nodes, blame = cfg.nodes, slot(len(cfg.vars))
    sites = [Site(Message("site.other", {}), deaths[0].origin.state.place, DEATH), *culprits.write_blame(cfg, blame)]
    for death in deaths:
        onward, death.next = death.next, [len(nodes)]
        marks = range(len(nodes) + 1, len(nodes) + 1 + len(sites))
        nodes.append(Node(Kind.TEST, None, list(marks), tuple(equals(blame, n) for n in range(len(sites)))))
        nodes += (Node(Kind.MARK, None, [marks.stop]) for _ in sites)
        nodes.append(Node(Kind.SET, None, onward, writes=((blame.value, const(0)),)))
        labels.update(zip(marks, sites, strict=True))
    cfg = CFG(nodes, [*cfg.vars, Var(-1, "blame", "control", 0, 0, len(sites) - 1)])
    cfg.live = live_variables(cfg)
    return Marked(cfg, labels)


class _Culprits:
    """To blame is what took the health to 0 and was not undone, or what led straight to `death`."""

    def __init__(self, program: Program) -> None:
        self._health = program.health
        self._blows: dict[Step, Site] = {}
        self._senders: dict[Step | Offer, Site] = {}
        for state in program.states:
            self._trace(state.opening, Site(Message("site.state", {"state": code(state.id)}), state.place, state.id))
        for offer in program.written:
            name = Message("site.the_option", {"label": offer.label or offer.typed})
            site = Site(name, offer.place or program.place, offer.state)
            self._trace(offer.next, site)
            if _leads_to_death(offer.next):
                self._senders[offer] = site

    def keeps(self, mark: steps.Enter | steps.Note) -> bool:
        if isinstance(mark, steps.Note) and mark.fired:
            self._trace(mark.next, mark.site)
            if _leads_to_death(mark.next):
                self._senders[mark] = mark.site
        return isinstance(mark, steps.Enter) or mark in self._senders

    def _trace(self, first: Step, site: Site) -> None:
        self._blows.update(dict.fromkeys(_effects(first), site))

    def write_blame(self, cfg: CFG, blame: Expr) -> list[Site]:
        """Make the CFG keep the number of the site to blame, counting from 1, in this variable."""
        numbers: dict[Site, Expr] = {}

        def number(site: Site) -> Expr:
            return numbers.setdefault(site, const(len(numbers) + 1))

        for node in cfg.nodes[:]:
            if node.kind is Kind.MARK and node.origin in self._senders:
                node.kind, node.writes = Kind.SET, ((blame.value, number(self._senders[node.origin])),)
                continue
            for way, offer in enumerate(node.offers):
                if offer in self._senders:
                    writes = ((blame.value, number(self._senders[offer])),)
                    cfg.nodes.append(Node(Kind.SET, None, [node.next[way]], writes=writes))
                    node.next[way] = len(cfg.nodes) - 1
            for var, health in node.writes:
                if cfg.vars[var].slot == self._health and node.origin in self._blows:
                    first = build("if", equals(blame, 0), number(self._blows[node.origin]), blame)
                    node.writes += ((blame.value, build("if", build("<=", health, const(0)), first, const(0))),)
        return list(numbers)


def _effects(first: Step) -> Iterator[Step]:
    """The assignments that an event, an option or a state makes itself, before it shows or tries anything."""
    pending, seen = [first], set()
    while pending:
        step = pending.pop()
        if step in seen:
            continue
        seen.add(step)
        if isinstance(step, steps.Assign):
            yield step
        if isinstance(step, steps.Assign | steps.Roll):
            pending.append(step.next)
        elif isinstance(step, steps.Branch | steps.Chance):
            pending += (step.yes, step.no)


def _leads_to_death(step: Step) -> bool:
    while isinstance(step, steps.Assign | steps.Roll | steps.Show):
        step = step.next
    return isinstance(step, steps.Enter) and step.state.id == DEATH
