"""Writing the checker's findings and the odds onto a diagram of the whole story."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise
from typing import TYPE_CHECKING

from storyrunner.analysis.odds.outcomes import percent_range
from storyrunner.findings.finding import Witness
from storyrunner.findings.text_format import summary
from storyrunner.maps import wording
from storyrunner.maps.diagram import TRAIL, Diagram, Line, Link, Node
from storyrunner.support.words import plural, shorten

if TYPE_CHECKING:
    from storyrunner.checks.check import Report
    from storyrunner.ending_odds import Odds, Range

_MOST_MOVES = 6
_PROOFS = {"incomplete": "is incomplete", "skipped": "was not run"}


def mark_problems(diagram: Diagram, report: Report) -> None:
    states = {node.state.id: node for node in diagram.nodes if node.state}
    elsewhere = Node("notice", "Problems in no one state")
    routes = _Routes(diagram)
    for finding in report.findings:
        node = elsewhere if finding.state is None else states.get(finding.state, elsewhere)
        head = f"{finding.severity}: {finding.rule}"
        details = [Line(finding.message, "finding", 1)]
        if witness := finding.witness:
            diagram.paths.append(finding)
            head += f" (path {len(diagram.paths)})"
            details.append(Line(_moves(witness), "finding", 1))
            entered = (id for step in (witness.opening, *witness.steps) for id in (*step.through, step.state))
            routes.mark([states[id] for id in entered], witness.moves, len(diagram.paths))
        node.findings.append(finding)
        node.lines += (Line(head, finding.severity), *details)
    if elsewhere.findings:
        diagram.nodes.append(elsewhere)
    found = f"{summary(report.findings).capitalize()} found"
    if report.proof == "complete":
        diagram.notes.append(f"{found}. The proof is complete.")
    else:
        doubt = f"The proof {_PROOFS[report.proof]}, so there may be problems that are not marked."
        diagram.notes.append(f"{doubt} {found} so far." if report.findings else doubt)


def _moves(witness: Witness) -> str:
    moves = [shorten(move, 40) for move in witness.moves]
    if len(moves) > _MOST_MOVES:
        moves[: 1 - _MOST_MOVES] = [plural(len(moves) + 1 - _MOST_MOVES, "earlier move")]
    return f"after: {' → '.join(moves)}" if moves else "before any move"


class _Routes:
    """Finds the links behind a list of the states entered."""

    def __init__(self, diagram: Diagram) -> None:
        self.links: dict[tuple[Node | None, Node], list[Link]] = defaultdict(list)
        """By source and target. Links that start from no one state have the source None."""
        for link in diagram.links:
            self.links[link.source if link.source.state else None, link.target].append(link)

    def mark(self, nodes: list[Node], moves: list[str], number: int) -> None:
        callers: list[Node] = []
        typed = set(moves)
        for before, node in pairwise(nodes):
            if before is node:
                continue
            links = self.links[before, node]
            if not links and callers:
                # A call has returned, either to its caller or to where that leads.
                caller = callers[-1]
                if caller is node or self.links[caller, node]:
                    callers.pop()
                    links = [] if caller is node else self.links[caller, node]
                    self._mark([link for link in links if link.kind == "return"] or links, number)
                    continue
            links = links or self.links[None, node]
            links = [link for link in links if link.lines and _is_picked(link.lines[0].text, typed)] or links
            self._mark(links, number)
            if any(link.kind == "call" for link in links):
                callers.append(before)

    @staticmethod
    def _mark(links: list[Link], number: int) -> None:
        for link in links:
            link.paths |= {number}


def _is_picked(label: str, typed: set[str]) -> bool:
    return label in typed or label.removesuffix(f"{TRAIL}…").rpartition(TRAIL)[2] in typed


def mark_odds(diagram: Diagram, odds: Odds) -> None:
    from storyrunner.ending_odds import as_it_stands

    state_ranges = odds.state_ranges or {}
    for node in diagram.nodes:
        if not node.state:
            continue
        if ending := odds.endings.get(node.state.id):
            node.reach = float(ending.random)
            best = _figure(float(ending.best or 0), ending.best_range if ending.best is None else None)
            figures = [f"at random {_figure(node.reach, ending.random_range)}", f"best play {best}"]
        else:
            node.reach = odds.states[node.state.id]
            figures = [f"reached {_figure(node.reach, state_ranges.get(node.state.id))}"]
        node.lines[:0] = [Line(figure, "odds") for figure in figures]
    diagram.is_sampled = odds.method == "sampled" or odds.tuning_runs > 0
    method = "Sampled odds" if diagram.is_sampled else "Exact odds"
    diagram.notes.append(f"{method}: the shading is the chance that a reader who picks at random ever gets there.")
    if odds.tuning_runs:
        diagram.notes.append(
            f"Each range holds with 99% confidence, from {plural(odds.tuning_runs, 'random reading')}."
        )
    if odds.unconverted:
        diagram.notes.append(as_it_stands(odds))
    if odds.unfinished or odds.runs:
        diagram.notes.append(f"No ending at all: {_figure(float(odds.unfinished), odds.unfinished_range)}.")


def _figure(chance: float, between: Range | None) -> str:
    return percent_range(*between) if between and between[0] < between[1] else wording.rounded_chance(chance)
