"""Moves that may run longer than play allows, and a counter that stops them just where play does."""

import random
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from math import prod

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.flow import bounds
from storyrunner.analysis.flow.liveness import live_variables
from storyrunner.analysis.flow.points import Flow, Kind, Point, Var
from storyrunner.analysis.flow.stepper import Stepper, Stop
from storyrunner.core import limits
from storyrunner.core.steps import Enter, Fail, Note, Step, Switch
from storyrunner.language.expression import build, const, slot
from storyrunner.support.graphs import components, reachable

_SHARE = 25
"""A loop is counted if it can take 1/25 of the limit. If luck leaves it sooner, an overrun is too rare to meet."""
_STOPS_A_POINT = 12
_TRIALS = 3


def _costs(point: Point) -> bool:
    """Whether play counts it. A state's visit is added by a second point with the same origin."""
    step = point.origin
    return not point.writes and ((type(step) is Enter and not step.resumed) or (type(step) is Note and not step.fired))


def _running(flow: Flow, number: int) -> list[int]:
    return flow.after(number) if flow.points[number].kind < Kind.WAIT else []


def long_runs(flow: Flow, budget: Budget, endless: Container[Step] = ()) -> list[list[int]]:
    """The loops and chains that may overrun, but for loops through a step that is known never to end."""
    enough, runs = limits.MAX_WITHOUT_WAITING // _SHARE, _long_chains(flow)
    if loops := [loop for loop in flow.loops if not any(flow.points[number].origin in endless for number in loop)]:
        narrowed = Flow(flow.points, [replace(var) for var in flow.vars])
        bounds.narrow_ranges(narrowed)
        bounds.cap_counters(narrowed)
        lucky = [loop for loop in loops if _has_luck(flow, loop)]
        runs += [loop for loop in loops if not _has_luck(flow, loop) and _most_effort(narrowed, loop) > enough]
        if lucky:
            trials = _Trials(narrowed, lucky, budget)
            runs += [loop for loop in lucky if trials.lasts(loop, enough)]
    return runs


def _has_luck(flow: Flow, loop: list[int]) -> bool:
    return any(flow.points[number].kind > Kind.SET for number in loop)


def _most_effort(flow: Flow, loop: list[int]) -> int:
    """With no luck, a loop that meets the same deciding values twice never ends, which is another question."""
    points = [flow.points[number] for number in loop]
    written: dict[int, set[int]] = {}
    for var, expr in (write for point in points for write in point.writes):
        written.setdefault(var, set()).update(part.value for part in expr.walk() if part.op == "slot")
    tested = {part.value for point in points for test in point.conditions for part in test.walk() if part.op == "slot"}
    deciding = reachable(tested, lambda var: written.get(var, ())) & written.keys()
    return sum(map(_costs, points)) * prod(flow.vars[var].high - flow.vars[var].low + 1 for var in deciding)


def _long_chains(flow: Flow) -> list[list[int]]:
    """The points from which the limit can be met with no loop at all."""
    most = limits.MAX_WITHOUT_WAITING // 2
    lengths = [0] * len(flow.points)
    for part in components(range(len(lengths)) if len(lengths) > most else (), lambda number: _running(flow, number)):
        onward = max((lengths[other] for number in part for other in _running(flow, number)), default=0)
        length = onward + sum(_costs(flow.points[number]) for number in part)
        for number in part:
            lengths[number] = length
    looping = {number for loop in flow.loops for number in loop}
    chain = [number for number, length in enumerate(lengths) if length > most and number not in looping]
    chain = [number for number in chain if _costs(flow.points[number])]
    return [sorted(chain, key=lengths.__getitem__, reverse=True)] if chain else []


class _Trials:
    """Plays loops with fair luck, from a few of the ways in. Every such loop can overrun, but few ever will."""

    def __init__(self, flow: Flow, loops: list[list[int]], budget: Budget) -> None:
        counted = {number for loop in loops for number in loop if _costs(flow.points[number])}
        self.points = [
            replace(point, kind=Kind.MARK if number in counted else Kind.SET if point.kind is Kind.MARK else point.kind)
            for number, point in enumerate(flow.points)
        ]
        marked = Flow(self.points, flow.vars)
        marked.live = live_variables(marked)
        self.stepper = Stepper(marked, stop_at_marks=True)
        self.budget = budget
        self.random = random.Random(0)
        self.stops = [self.stepper.start()]
        seen, counts = set(self.stops), Counter[tuple[int, int, int]]()
        for stop in self.stops:
            budget.spend("trying the story's loops")
            choices = self.stepper.choices(*stop)
            for choice in choices if flow.points[stop[0]].kind is not Kind.DICE else {choices[0], choices[-1]}:
                after = self.stepper.take(*stop, choice)
                # Each way into a point has its own share, so that one loop cannot crowd out the rest.
                way = (stop[0], choice, after[0])
                if after not in seen and counts[way] < _STOPS_A_POINT:
                    counts[way] += 1
                    seen.add(after)
                    self.stops.append(after)

    def lasts(self, loop: list[int], enough: int) -> bool:
        inside = set(loop)
        starts = [stop for stop in self.stops if stop[0] in inside]
        # The start's values stand in for a way in that was not found, unless a `return` would make no sense of them.
        if not starts and all(type(point.origin) is not Switch for point in self.points):
            starts = [self.stepper.advance(loop[0], self.stepper.first_values)]
        spread = starts[:: 1 + len(starts) // 50]
        return any(self._lasts(stop, inside, enough) for stop in spread for _ in range(_TRIALS))

    def _lasts(self, stop: Stop, inside: set[int], enough: int) -> bool:
        self.budget.spend("trying the story's loops")
        effort = 0
        while stop[0] in inside:
            effort += self.points[stop[0]].kind is Kind.MARK
            if effort > enough:
                return not self._is_closed(stop, inside, limits.MAX_WITHOUT_WAITING)
            stop = self.stepper.take(*stop, self._draw(stop))
        return False

    def _draw(self, stop: Stop) -> int:
        point, ways = self.points[stop[0]], self.stepper.choices(*stop)
        if point.kind is Kind.DICE:
            return sum(self.random.randint(1, point.origin.sides) for _ in range(point.origin.count))
        return self.random.choices(ways, [point.weights[way] for way in ways])[0] if point.weights else ways[0]

    def _is_closed(self, start: Stop, inside: set[int], most: int) -> bool:
        """Whether it is soon seen that no luck leads out."""
        seen, queue = {start}, [start]
        for stop in queue:
            if stop[0] not in inside or len(queue) > most:
                return False
            fresh = {self.stepper.take(*stop, choice) for choice in self.stepper.choices(*stop)} - seen
            seen |= fresh
            queue += fresh
        return True


def count_effort(flow: Flow, runs: list[list[int]]) -> None:
    """Add a variable that counts as play does, in every move that can come to one of the runs."""
    if not runs:
        return
    points, effort, most = flow.points, len(flow.vars), limits.MAX_WITHOUT_WAITING
    flow.vars.append(Var(-1, "effort", "control", 0, 0, most))
    before: list[list[int]] = [[] for _ in points]
    for number in range(len(points)):
        for other in _running(flow, number):
            before[other].append(number)
    faults: dict[int, Fail] = {}
    for run in runs:
        steps = [points[number].origin for number in run if _costs(points[number])]
        scenes = sorted((step.scene for step in steps if type(step) is Enter), key=lambda scene: scene.number)
        place, state = (scenes[0].place, scenes[0].id) if scenes else (steps[0].site.place, steps[0].site.state)
        fail = limits.overrun(place, state)
        after = reachable(run, lambda number: _running(flow, number))
        faults = {number: fail for number in after if _costs(points[number])} | faults | dict.fromkeys(run, fail)
    counted = reachable(faults, before.__getitem__)
    short = {number for loop in flow.loops for number in loop}.difference(*runs)
    for point in points[:]:
        for way, first in enumerate(point.next if point.kind is Kind.WAIT else ()):
            if first in counted:
                point.next[way] = len(points)
                points.append(Point(Kind.SET, None, [first], writes=((effort, const(0)),)))
    more, spent = ((effort, build("+", slot(effort), const(1))),), build(">=", slot(effort), const(most))
    for number in sorted(counted - short):
        if _costs(points[number]):
            points.append(Point(Kind.SET, None, points[number].next, writes=more))
            points[number].next = [len(points) - 1]
            if number in faults:
                points.append(Point(Kind.SET, None, points[-1].next))
                points[-2].next = [len(points) - 1]
                flow.fail_before(len(points) - 1, spent, faults[number])
