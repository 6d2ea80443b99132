"""Searches over a graph given as a function from a node to the nodes after it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(starts: Iterable[Node], after: Callable[[Node], Iterable[Node]]) -> set[Node]:
    seen = set(starts)
    pending = list(seen)
    while pending:
        for node in after(pending.pop()):
            if node not in seen:
                seen.add(node)
                pending.append(node)
    return seen


def predecessors(successors: Sequence[Iterable[int]]) -> list[list[int]]:
    """For numbered nodes, the same links the other way round."""
    before: list[list[int]] = [[] for _ in successors]
    for node, onward in enumerate(successors):
        for other in onward:
            before[other].append(node)
    return before


def components(starts: Iterable[Node], after: Callable[[Node], Iterable[Node]]) -> Iterator[list[Node]]:
    """Strongly connected parts, each one before any part that leads to it (Tarjan, without recursion)."""
    finished = 1 << 62
    low: dict[Node, int] = {}
    open_nodes: list[Node] = []
    for start in starts:
        if start in low:
            continue
        low[start] = 0
        open_nodes.append(start)
        path = [(start, 0, iter(after(start)))]
        while path:
            node, position, rest = path[-1]
            for other in rest:
                seen = low.get(other)
                if seen is None:
                    low[other] = len(open_nodes)
                    path.append((other, len(open_nodes), iter(after(other))))
                    open_nodes.append(other)
                    break
                if seen < low[node]:
                    low[node] = seen
            else:
                path.pop()
                if low[node] == position:
                    part = open_nodes[position:]
                    del open_nodes[position:]
                    for member in part:
                        low[member] = finished
                    yield part
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]


def finishing_order(start: Node, after: Callable[[Node], Iterable[Node]]) -> Iterator[Node]:
    """Depth first, each node after all that it leads to, except by the links that close a loop."""
    seen = {start}
    path = [(start, iter(after(start)))]
    while path:
        for node in path[-1][1]:
            if node not in seen:
                seen.add(node)
                path.append((node, iter(after(node))))
                break
        else:
            yield path.pop()[0]
