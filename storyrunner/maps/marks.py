"""Writing the checker's findings and the odds onto a chart of the whole story."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise
from typing import TYPE_CHECKING

from storyrunner.maps import wording
from storyrunner.maps.chart import Chart, Line, Link, Node
from storyrunner.rules.finding import Finding, Witness
from storyrunner.support.words import plural, series

if TYPE_CHECKING:
    from storyrunner.chances import Odds
    from storyrunner.checker.check import Report

_PROOFS = {
    "complete": "The proof is complete.",
    "incomplete": "The proof is incomplete, so there may be more.",
    "skipped": "The proof was not run, so there may be more.",
}


def mark_problems(chart: Chart, report: Report) -> None:
    states = {node.state.id: node for node in chart.nodes if node.state}
    elsewhere = Node("notice", "Problems in no one state")
    routes = _Routes(chart)
    for finding in report.findings:
        node = elsewhere if finding.state is None else states.get(finding.state, elsewhere)
        head = f"{finding.severity}: {finding.rule}"
        if finding.witness:
            chart.paths.append(finding)
            head += f" (path {len(chart.paths)})"
            routes.mark([states[id] for id in route(finding.witness) if id in states], len(chart.paths))
        node.findings.append(finding)
        node.lines += (Line(head, finding.severity), Line(finding.message, "finding", 1))
    if elsewhere.findings:
        chart.nodes.append(elsewhere)
    chart.notes.append(f"{_tally(report.findings)} {_PROOFS[report.proof]}")


def route(witness: Witness) -> list[str]:
    """The states that a witness passes through, in order."""
    return [id for step in (witness.opening, *witness.steps) for id in (*step.through, step.state)]


def _tally(findings: list[Finding]) -> str:
    errors = sum(finding.severity == "error" for finding in findings)
    counts = [plural(count, noun) for count, noun in ((errors, "error"), (len(findings) - errors, "warning")) if count]
    return f"{series(counts) or 'No problems'} found."


class _Routes:
    def __init__(self, chart: Chart) -> None:
        self.arriving: dict[Node, dict[Node, list[Link]]] = defaultdict(lambda: defaultdict(list))
        for link in chart.links:
            self.arriving[link.target][link.source].append(link)

    def mark(self, nodes: list[Node], number: int) -> None:
        passed: set[Node] = set()
        for before, node in pairwise(nodes):
            passed.add(before)
            if before is not node:
                for link in self._between(before, node, passed):
                    link.paths |= {number}

    def _between(self, before: Node, node: Node, passed: set[Node]) -> list[Link]:
        """With no direct link, the story has returned from a call, or taken a link that starts from no one state."""
        sources = self.arriving[node]
        if before in sources:
            return sources[before]
        links = [link for links in sources.values() for link in links]
        resumed = [link for link in links if link.kind == "return" and link.source in passed]
        return resumed or [link for link in links if link.source.state is None]


def mark_odds(chart: Chart, odds: Odds) -> None:
    exact = odds.method == "exact"
    for node in chart.nodes:
        if not node.state:
            continue
        ending = odds.endings.get(node.state.id)
        node.reach = float(ending.random if ending else odds.states.get(node.state.id, 0))
        figure = wording.share(node.reach)
        if not exact:
            figure = "in no sample" if not node.reach else f"about {figure}" if figure[0].isdigit() else figure
        lines = [Line(f"{'at random' if ending else 'reached'} {figure}", "odds")]
        if ending and ending.best is not None:
            lines.append(Line(f"best play {wording.share(float(ending.best))}", "odds"))
        node.lines[:0] = lines
    method = "Exact odds" if exact else "Sampled odds, not exact"
    chart.notes.append(f"{method}: the shading is the chance that a reader who picks at random ever gets there.")
