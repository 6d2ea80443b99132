"""Moves that may run longer than play allows, and a counter that stops them just where play does."""

import random
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from math import prod

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg import bounds
from storyrunner.analysis.cfg.graph import CFG, Kind, Node, Var
from storyrunner.analysis.cfg.liveness import live_variables
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.core import limits
from storyrunner.core.expression import build, const, slot
from storyrunner.core.steps import Enter, Fail, Note, Step
from storyrunner.support.graphs import components, predecessors, reachable

_SHARE = 25
"""A loop is counted if it can take 1/25 of the limit. If luck leaves it sooner, an overrun is too rare to meet."""
_STOPS_A_NODE = 12
_TRIALS = 3


def _costs(node: Node) -> bool:
    """Whether play counts it. A state's visit is added by a second node with the same origin."""
    step = node.origin
    return not node.writes and ((type(step) is Enter and not step.resumed) or (type(step) is Note and not step.fired))


def _running(cfg: CFG, number: int) -> list[int]:
    return cfg.after(number) if cfg.nodes[number].kind < Kind.WAIT else []


def long_runs(cfg: CFG, budget: Budget, endless: Container[Step] = ()) -> list[list[int]]:
    """The loops and chains that may overrun, but for loops through a step that is known never to end."""
    enough, runs = limits.MAX_WITHOUT_WAITING // _SHARE, _long_chains(cfg)
    if loops := [loop for loop in cfg.loops if not any(cfg.nodes[number].origin in endless for number in loop)]:
        narrowed = CFG(cfg.nodes, [replace(var) for var in cfg.vars])
        bounds.narrow_ranges(narrowed)
        bounds.cap_counters(narrowed)
        lucky = [loop for loop in loops if _has_luck(cfg, loop)]
        runs += [loop for loop in loops if not _has_luck(cfg, loop) and _most_effort(narrowed, loop) > enough]
        if lucky:
            trials = _Trials(narrowed, lucky, budget)
            runs += [loop for loop in lucky if trials.lasts(loop, enough)]
    return runs


def _has_luck(cfg: CFG, loop: list[int]) -> bool:
    return any(cfg.nodes[number].kind > Kind.SET for number in loop)


def _most_effort(cfg: CFG, loop: list[int]) -> int:
    """With no luck, a loop that meets the same deciding values twice never ends, which is another question."""
    nodes = [cfg.nodes[number] for number in loop]
    written: dict[int, set[int]] = {}
    for var, expr in (write for node in nodes for write in node.writes):
        written.setdefault(var, set()).update(part.value for part in expr.walk() if part.op == "slot")
    tested = {part.value for node in nodes for test in node.conditions for part in test.walk() if part.op == "slot"}
    deciding = reachable(tested, lambda var: written.get(var, ())) & written.keys()
    return sum(map(_costs, nodes)) * prod(cfg.vars[var].high - cfg.vars[var].low + 1 for var in deciding)


def _long_chains(cfg: CFG) -> list[list[int]]:
    """The nodes from which the limit can be met with no loop at all."""
    most = limits.MAX_WITHOUT_WAITING // 2
    lengths = [0] * len(cfg.nodes)
    for part in components(range(len(lengths)) if len(lengths) > most else (), lambda number: _running(cfg, number)):
        onward = max((lengths[other] for number in part for other in _running(cfg, number)), default=0)
        length = onward + sum(_costs(cfg.nodes[number]) for number in part)
        for number in part:
            lengths[number] = length
    looping = {number for loop in cfg.loops for number in loop}
    chain = [number for number, length in enumerate(lengths) if length > most and number not in looping]
    chain = [number for number in chain if _costs(cfg.nodes[number])]
    return [sorted(chain, key=lengths.__getitem__, reverse=True)] if chain else []


class _Trials:
    """Plays loops with fair luck, from a few of the ways in. Every such loop can overrun, but few ever will."""

    def __init__(self, cfg: CFG, loops: list[list[int]], budget: Budget) -> None:
        counted = {number for loop in loops for number in loop if _costs(cfg.nodes[number])}
        self.nodes = [
            replace(node, kind=Kind.MARK if number in counted else Kind.SET if node.kind is Kind.MARK else node.kind)
            for number, node in enumerate(cfg.nodes)
        ]
        marked = CFG(self.nodes, cfg.vars)
        marked.live = live_variables(marked)
        self.stepper = Stepper(marked, stop_at_marks=True)
        self.budget = budget
        self.random = random.Random(0)
        self.stops = [self.stepper.start()]
        seen, counts = set(self.stops), Counter[tuple[int, int, int]]()
        for stop in self.stops:
            budget.spend("trying the story's loops")
            choices = self.stepper.choices(*stop)
            for choice in choices if cfg.nodes[stop[0]].kind is not Kind.DICE else {choices[0], choices[-1]}:
                after = self.stepper.take(*stop, choice)
                # Each way into a node has its own share, so that one loop cannot crowd out the rest.
                way = (stop[0], choice, after[0])
                if after not in seen and counts[way] < _STOPS_A_NODE:
                    counts[way] += 1
                    seen.add(after)
                    self.stops.append(after)

    def lasts(self, loop: list[int], enough: int) -> bool:
        inside = set(loop)
        starts = [stop for stop in self.stops if stop[0] in inside]
        starts = starts or [self.stepper.advance(loop[0], self.stepper.first_values)]
        spread = starts[:: 1 + len(starts) // 50]
        return any(self._lasts(stop, inside, enough) for stop in spread for _ in range(_TRIALS))

    def _lasts(self, stop: Stop, inside: set[int], enough: int) -> bool:
        self.budget.spend("trying the story's loops")
        effort = 0
        while stop[0] in inside:
            effort += self.nodes[stop[0]].kind is Kind.MARK
            if effort > enough:
                return not self._is_closed(stop, inside, limits.MAX_WITHOUT_WAITING)
            stop = self.stepper.take(*stop, self._draw(stop))
        return False

    def _draw(self, stop: Stop) -> int:
        node, ways = self.nodes[stop[0]], self.stepper.choices(*stop)
        if node.kind is Kind.DICE:
            return sum(self.random.randint(1, node.origin.sides) for _ in range(node.origin.count))
        return self.random.choices(ways, [node.weights[way] for way in ways])[0] if node.weights else ways[0]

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


def count_effort(cfg: CFG, runs: list[list[int]]) -> None:
    """Add a variable that counts as play does, in every move that can come to one of the runs."""
    if not runs:
        return
    nodes, effort, most = cfg.nodes, len(cfg.vars), limits.MAX_WITHOUT_WAITING
    cfg.vars.append(Var(-1, "effort", "control", 0, 0, most))
    before = predecessors([_running(cfg, number) for number in range(len(nodes))])
    faults: dict[int, Fail] = {}
    for run in runs:
        steps = [nodes[number].origin for number in run if _costs(nodes[number])]
        states = sorted((step.state for step in steps if type(step) is Enter), key=lambda state: state.number)
        place, state_id = (states[0].place, states[0].id) if states else (steps[0].site.place, steps[0].site.state)
        fail = limits.overrun(place, state_id)
        after = reachable(run, lambda number: _running(cfg, number))
        faults = {number: fail for number in after if _costs(nodes[number])} | faults | dict.fromkeys(run, fail)
    counted = reachable(faults, before.__getitem__)
    short = {number for loop in cfg.loops for number in loop}.difference(*runs)
    for node in nodes[:]:
        for way, first in enumerate(node.next if node.kind is Kind.WAIT else ()):
            if first in counted:
                node.next[way] = len(nodes)
                nodes.append(Node(Kind.SET, None, [first], writes=((effort, const(0)),)))
    more, spent = ((effort, build("+", slot(effort), const(1))),), build(">=", slot(effort), const(most))
    for number in sorted(counted - short):
        if _costs(nodes[number]):
            nodes.append(Node(Kind.SET, None, nodes[number].next, writes=more))
            nodes[number].next = [len(nodes) - 1]
            if number in faults:
                nodes.append(Node(Kind.SET, None, nodes[-1].next))
                nodes[-2].next = [len(nodes) - 1]
                cfg.fail_before(len(nodes) - 1, spent, faults[number])
