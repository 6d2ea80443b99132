"""The chance that the random reader ever passes each mark. These figures guide a writer, and carry no guarantee."""

from collections import defaultdict
from collections.abc import Callable, Hashable

import numpy as np

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.odds.death_causes import Marked
from storyrunner.analysis.odds.graph import Graph, Links
from storyrunner.analysis.odds.linear_solver import Chain, closed_loops, next_towards
from storyrunner.analysis.odds.outcomes import ALMOST_ZERO, Unsolved
from storyrunner.analysis.odds.packing import Array
from storyrunner.support.graphs import reachable

_MOST_NODES = 4_000_000
"""Summed over all the equations that are solved. Past this, sampling is quicker."""
_MOST_NODES_RESOLVED = 40_000_000
"""The same, for equations that are already factored."""


def chances_of_passing(marked: Marked, graph: Graph, budget: Budget) -> dict[Hashable, float]:
    """A mark that no run passes twice has its mean number of arrivals for its chance. For a mark with one situation,
    that is divided by the visits of a run that starts there. Others need equations each.
    """
    vertices: dict[Hashable, list[slice]] = defaultdict(list)
    nodes: dict[Hashable, list[int]] = defaultdict(list)
    spans: dict[Hashable, slice] = {}
    for part in graph.parts:
        for block in part.blocks:
            if label := marked.labels.get(block.node):
                vertices[label].append(block.nodes)
                nodes[label].append(block.node)
                spans[label] = slice(spans.get(label, part.nodes).start, part.nodes.stop)
    looping = set[int]().union(*marked.cfg.cycles_among(*Kind))
    spans = {label: span for label, span in spans.items() if _may_repeat(marked.cfg, nodes[label], looping, budget)}
    if graph.size > _MOST_NODES:
        raise Unsolved
    links, starts = graph.whole.links(), np.zeros(graph.size)
    starts[graph.start] = 1
    stops = closed_loops(graph.size, links.sources, links.targets)
    lone = {
        label: marks[0].start for label in spans if len(marks := vertices[label]) == 1 == marks[0].stop - marks[0].start
    }
    lone = {label: node for label, node in lone.items() if not stops[node]}
    lone = lone if len(lone) * graph.size < _MOST_NODES_RESOLVED else {}
    spans = {label: span for label, span in spans.items() if label not in lone}
    if graph.size + sum(span.stop - span.start + 2_000 for span in spans.values()) > _MOST_NODES:
        raise Unsolved
    arrivals_from = _arrivals(links, stops, budget)
    arrivals, chances = arrivals_from(starts), {}
    for label, marks in vertices.items():
        counted = _first_arrivals(links, spans[label], marks, starts, arrivals, budget) if label in spans else arrivals
        chance = sum(float(counted[mark].sum()) for mark in marks)
        if label in lone:
            budget.spend("finding how often each state is reached")
            chance /= float(arrivals_from(np.eye(1, graph.size, lone[label])[0])[lone[label]])
        chances[label] = 1.0 if chance > 1 - 1e-10 else max(chance, ALMOST_ZERO)
    return chances


def _may_repeat(cfg: CFG, nodes: list[int], looping: set[int], budget: Budget) -> bool:
    if not looping.isdisjoint(nodes):
        return True
    if len(nodes) == 1:
        return False
    budget.spend("finding how often each state is reached")
    return not reachable((other for node in nodes for other in cfg.after(node)), cfg.after).isdisjoint(nodes)


def _first_arrivals(
    links: Links, span: slice, marks: list[slice], starts: Array, visits: Array, budget: Budget
) -> Array:
    """Only the span of nodes from the first mark's part to the last one's has to be solved again."""
    size = span.stop
    first, last = links.sources.searchsorted((span.start, span.stop))
    sources, targets, chances = (array[last:] for array in links)
    entering = targets < size
    starts = starts[:size] + np.bincount(targets[entering], (visits[sources] * chances)[entering], size)
    inside, is_mark = Links(*(array[first:last] for array in links)), np.zeros(size, bool)
    for mark in marks:
        is_mark[mark] = True
    return _arrivals(inside, is_mark | (next_towards(is_mark, inside.sources, inside.targets) < 0), budget)(starts)


def _arrivals(links: Links, stops: Array, budget: Budget) -> Callable[[Array], Array]:
    """From the chances of starting at each node."""
    going = ~stops[links.sources]
    return Chain(Links(*(array[going] for array in links)), len(stops), budget).arrivals if going.any() else np.copy
