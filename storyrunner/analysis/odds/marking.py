"""A flow with a mark wherever a state is entered, and wherever something is to blame for a death."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.flow.liveness import live_variables
from storyrunner.analysis.flow.points import Flow, Kind, Point, Var
from storyrunner.analysis.flow.reduce import flow_for_odds
from storyrunner.core import steps
from storyrunner.core.program import Program
from storyrunner.core.steps import Offer, Site, Step
from storyrunner.language.expression import Expr, build, const, equals, slot
from storyrunner.language.text import sketch
from storyrunner.support.words import code, shorten

DEATH = "death"


class Marked(NamedTuple):
    flow: Flow
    labels: dict[int, Hashable]
    """For each mark, the Scene that is entered or the Site that is to blame."""


def marked_flow(program: Program, budget: Budget) -> Marked:
    culprits = _Culprits(program)
    flow = flow_for_odds(program, budget, culprits.keeps)
    labels: dict[int, Hashable] = {n: point.origin.scene for n, point in enumerate(flow.points) if point.enters}
    deaths = [point for point in flow.points if point.enters and point.origin.scene.id == DEATH]
    if not deaths:
        return Marked(flow, labels)
    points, blame = flow.points, slot(len(flow.vars))
    sites = [Site("any other way", deaths[0].origin.scene.place, DEATH), *culprits.write_blame(flow, blame)]
    for death in deaths:
        onward, death.next = death.next, [len(points)]
        marks = range(len(points) + 1, len(points) + 1 + len(sites))
        points.append(Point(Kind.TEST, None, list(marks), tuple(equals(blame, n) for n in range(len(sites)))))
        points += (Point(Kind.MARK, None, [marks.stop]) for _ in sites)
        points.append(Point(Kind.SET, None, onward, writes=((blame.value, const(0)),)))
        labels.update(zip(marks, sites, strict=True))
    flow = Flow(points, [*flow.vars, Var(-1, "blame", "control", 0, 0, len(sites) - 1)])
    flow.live = live_variables(flow)
    return Marked(flow, labels)


class _Culprits:
    """To blame is what took the health to 0 and was not undone, or what led straight to `death`."""

    def __init__(self, program: Program) -> None:
        self._health = program.health
        self._blows: dict[Step, Site] = {}
        self._senders: dict[Step | Offer, Site] = {}
        for scene in program.scenes:
            self._trace(scene.opening, Site(f"the state {code(scene.id)}", scene.place, scene.id))
        for offer in program.written:
            caption = sketch(offer.label) or offer.typed
            site = Site(f'the option "{shorten(caption, 40)}"', offer.place or program.place, offer.state)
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

    def write_blame(self, flow: Flow, blame: Expr) -> list[Site]:
        """Make the flow keep the number of the site to blame, counting from 1, in this variable."""
        numbers: dict[Site, Expr] = {}

        def number(site: Site) -> Expr:
            return numbers.setdefault(site, const(len(numbers) + 1))

        for point in flow.points[:]:
            if point.kind is Kind.MARK and point.origin in self._senders:
                point.kind, point.writes = Kind.SET, ((blame.value, number(self._senders[point.origin])),)
                continue
            for way, offer in enumerate(point.offers):
                if offer in self._senders:
                    writes = ((blame.value, number(self._senders[offer])),)
                    flow.points.append(Point(Kind.SET, None, [point.next[way]], writes=writes))
                    point.next[way] = len(flow.points) - 1
            for var, health in point.writes:
                if flow.vars[var].slot == self._health and point.origin in self._blows:
                    first = build("if", equals(blame, 0), number(self._blows[point.origin]), blame)
                    point.writes += ((blame.value, build("if", build("<=", health, const(0)), first, const(0))),)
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
    return isinstance(step, steps.Enter) and step.scene.id == DEATH
