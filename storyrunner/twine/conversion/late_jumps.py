"""SugarCube's `<<goto>>` waits for the rest of the passage: later changes still happen, and a later jump wins."""

from dataclasses import replace
from functools import partial

from storyrunner.twine.conversion import facts
from storyrunner.twine.syntax.tree import Body, Goto, Link, Node, Set, Text, walk, with_bodies

_MOST_COPIED = 200


def finish_before_leaving(body: Body, tail: Body = ()) -> Body:
    """The body with all that follows each jump, and `tail`, copied in front of it."""
    if not facts.jumps(body):
        return [_inside_links(node) for node in body]
    done: list[Body] = []
    later = list(tail)
    for run in reversed(_runs(body)):
        done.append([new for node in run for new in _finished(node, later)])
        grown = [*facts.only(done[-1], Set, Goto), *later]
        if _size(grown) > _MOST_COPIED:
            grown = [*facts.only(run, Set), *later]
        later = grown if _size(grown) <= _MOST_COPIED else later
    return [node for run in reversed(done) for node in run]


def _size(body: Body) -> int:
    return sum(1 for _ in walk(body))


def _finished(node: Node, later: Body) -> Body:
    if isinstance(node, Goto):
        return later if facts.always_leaves(later) else [*later, node]
    if isinstance(node, Link):
        return [_inside_links(node)]
    return [with_bodies(node, partial(finish_before_leaving, tail=later))]


def _inside_links(node: Node) -> Node:
    if not isinstance(node, Link):
        return node if isinstance(node, Text) else with_bodies(node, lambda body: [_inside_links(n) for n in body])
    # The link's own target is followed at once, so any jump inside the link comes later and wins.
    own = [last for last in node.body[-1:] if isinstance(last, Goto) and last.origin == node.origin]
    return replace(node, body=[*finish_before_leaving(node.body[: len(node.body) - len(own)]), *own])


def _runs(body: Body) -> list[list[Node]]:
    """Each node alone, except that a row of bare jumps is one run, turned round so that the last is tried first."""
    runs: list[list[Node]] = []
    in_row = False
    for node in body:
        is_bare_jump = facts.jumps([node]) and not facts.contains([node], Set, Link) and not facts.has_words([node])
        if in_row and (is_bare_jump or (isinstance(node, Text) and not node.text.strip())):
            runs[-1].append(node)
        else:
            runs.append([node])
            in_row = is_bare_jump
    return [run[::-1] for run in runs]
