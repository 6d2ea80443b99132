"""Dividing a large diagram into parts that each fit on a screen: its chapters, or else what its links suggest."""

import heapq
from collections import Counter
from typing import NamedTuple

from storyrunner.maps.diagram import Diagram, Link, Node
from storyrunner.support.words import shorten

LARGEST_CHAPTER = 80
LARGEST_PART = 40
_MOST_PARTS = 250


class Part(NamedTuple):
    title: str
    nodes: list[Node]


def divide(diagram: Diagram) -> list[Part]:
    """Every node is in exactly one part."""
    chapters = diagram.chapters()
    inner_links: dict[str | None, list[Link]] = {chapter: [] for chapter in chapters}
    for link in diagram.links:
        if link.source.chapter == link.target.chapter and not link.in_words:
            inner_links[link.source.chapter].append(link)
    parts = []
    for chapter, nodes in chapters.items():
        if len(nodes) <= LARGEST_CHAPTER:
            parts.append(Part(chapter or ("Outside the chapters" if len(chapters) > 1 else "All states"), nodes))
            continue
        for number, group in enumerate(_neighbourhoods(nodes, inner_links[chapter]), 1):
            name = f"Part {number}" if chapter is None else f"{chapter}, part {number}"
            parts.append(Part(f"{name}: from {shorten(group[0].title, 30)}", group))
    return parts if len(parts) <= _MOST_PARTS else _in_runs(parts)


def _in_runs(parts: list[Part]) -> list[Part]:
    """An overview of thousands of tiny chapters would be no overview, so neighbours share a part."""
    runs: list[list[Part]] = []
    size = LARGEST_CHAPTER
    for part in parts:
        size += len(part.nodes)
        if size > LARGEST_CHAPTER:
            runs.append([])
            size = len(part.nodes)
        runs[-1].append(part)
    return [
        Part(f"{run[0].title} to {run[-1].title}", [node for part in run for node in part.nodes]) if run[1:] else run[0]
        for run in runs
    ]


def _neighbourhoods(nodes: list[Node], links: list[Link]) -> list[list[Node]]:
    """Join the two groups that are most closely linked, again and again, while the result is small enough.

    Closeness is links between them over the product of all their links, so a hub does not swallow everything.
    """
    numbers = {node: number for number, node in enumerate(nodes)}
    members = {number: [number] for number in range(len(nodes))}
    between: dict[int, Counter[int]] = {number: Counter() for number in members}
    for link in links:
        if link.source is not link.target:
            between[numbers[link.source]][numbers[link.target]] += 1
            between[numbers[link.target]][numbers[link.source]] += 1
    degree = {number: neighbours.total() for number, neighbours in between.items()}

    def offer(first: int, second: int) -> tuple[float, int, int]:
        return degree[first] * degree[second] / between[first][second], first, second

    offers = [offer(first, second) for first in between for second in between[first] if first < second]
    heapq.heapify(offers)
    joined = len(nodes)
    while offers:
        _, first, second = heapq.heappop(offers)
        if first not in members or second not in members or len(members[first] + members[second]) > LARGEST_PART:
            continue
        members[joined] = members.pop(first) + members.pop(second)
        degree[joined] = degree[first] + degree[second]
        between[joined] = between.pop(first) + between.pop(second)
        del between[joined][first], between[joined][second]
        for other, count in between[joined].items():
            del between[other][first], between[other][second]
            between[other][joined] = count
            heapq.heappush(offers, offer(other, joined))
        joined += 1
    return [[nodes[number] for number in group] for group in _gather_leftovers(sorted(map(sorted, members.values())))]


def _gather_leftovers(groups: list[list[int]]) -> list[list[int]]:
    """Tiny groups, such as the spokes of one hub, share a part."""
    gathered: list[list[int]] = []
    leftovers: list[int] = []
    for group in groups:
        if len(group) > LARGEST_PART // 5:
            gathered.append(group)
        elif leftovers and len(leftovers) + len(group) <= LARGEST_PART:
            leftovers += group
        else:
            leftovers = group
            gathered.append(leftovers)
    return gathered
