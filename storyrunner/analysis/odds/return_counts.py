"""How often a run comes back to each node, for all the nodes at once."""

from collections import defaultdict
from heapq import heapify, heappop, heappush

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.odds.graph import Links
from storyrunner.analysis.odds.outcomes import Unsolved

_EFFORT_A_LINK = 10
Row = dict[int, float]


def visits_from_itself(links: Links, budget: Budget) -> Row:
    """For each node with links, the mean visits to it of a run that starts there. Every run must stop.

    This is the diagonal of an inverse, by Takahashi's equations: after eliminating the nodes, the entries for the
    links that this made follow from one another. Raises Unsolved if it makes too many.
    """
    ahead: dict[int, Row] = defaultdict(dict)
    behind: dict[int, set[int]] = defaultdict(set)
    for source, target, chance in zip(*(array.tolist() for array in links), strict=True):
        ahead[source][target] = ahead[source].get(target, 0) + chance
        behind[target].add(source)
    queue = [(len(behind[node]) * len(row), node) for node, row in ahead.items()]
    heapify(queue)
    effort, inner = _EFFORT_A_LINK * len(links.sources), set(ahead)
    eliminated: list[tuple[int, float, Row, Row]] = []
    while queue:
        cost, node = heappop(queue)
        if (cost_now := len(behind[node]) * len(ahead[node])) > cost:
            heappush(queue, (cost_now, node))
            continue
        budget.spend("finding how often each state is reached")
        row = ahead.pop(node)
        row.pop(node, None)
        leaving = sum(row.values())
        if (effort := effort - cost_now) < 0 or leaving < 1e-100:
            raise Unsolved
        inward = {source: ahead[source].pop(node) / leaving for source in behind.pop(node) - {node}}
        for target, chance in row.items():
            behind[target].discard(node)
            behind[target].update(inward)
            for source, share in inward.items():
                ahead[source][target] = ahead[source].get(target, 0) + share * chance
        outward = {target: chance / leaving for target, chance in row.items() if target in inner}
        eliminated.append((node, leaving, inward, outward))
    visits: dict[int, Row] = defaultdict(dict)
    for node, leaving, inward, outward in reversed(eliminated):
        for source in inward:
            visits[node][source] = sum(share * visits[target][source] for target, share in outward.items())
        for target in outward:
            visits[target][node] = sum(share * visits[target][source] for source, share in inward.items())
        visits[node][node] = 1 / leaving + sum(share * visits[target][node] for target, share in outward.items())
    return {node: visits[node][node] for node in inner}
