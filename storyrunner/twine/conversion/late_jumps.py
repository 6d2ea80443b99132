"""SugarCube's `<<goto>>` waits for the rest of the passage: later changes still happen, and a later jump wins."""

from collections import deque
from dataclasses import replace
from functools import partial
from itertools import islice

from storyrunner.twine.conversion import queries
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.terms import Const, Var, op
from storyrunner.twine.traversal import contains, walk, with_bodies
from storyrunner.twine.tree import Body, Branch, Goto, If, Link, Node, Print, Set, Text, when

_MOST_COPIED = 40
_LEAVING = Var("_leaving by")


class _TooLong(Exception):
    """There is too much after a jump to copy it."""


def finish_before_leaving(body: Body) -> Body:
    """The body with its jumps made to come last."""
    skipped = [node.origin for node in body if isinstance(node, Goto)][:-1]
    notes = [Lost(Reason.UNLIKE, origin, "A later jump wins, so its passage is not run.") for origin in skipped]
    body = [*notes, *_inside_links(body)]
    try:
        return _copied_forward(body, ())
    except _TooLong:
        return _put_off(body)


def _copied_forward(body: Body, tail: Body) -> Body:
    """All that follows each jump, and then `tail`, is copied in front of it."""
    if not queries.jumps(body):
        return body
    done: list[Body] = []
    later: deque[Node] = deque(tail)
    for run in reversed(_runs(body)):
        if queries.jumps(run) and any(islice(walk(later), _MOST_COPIED, None)):
            raise _TooLong
        done.append([new for node in run for new in _finished(node, later)])
        later.extendleft(reversed(queries.only(done[-1], Set, Goto)))
    return [node for run in reversed(done) for node in run]


def _finished(node: Node, later: Body) -> Body:
    if isinstance(node, Goto):
        return list(later) if queries.always_leaves(later) else [*later, node]
    return [node if isinstance(node, Link) else with_bodies(node, partial(_copied_forward, tail=later))]


def _put_off(body: Body) -> Body:
    """Each jump only notes its number, and the one that was noted last is taken at the end."""
    jumps: list[Branch] = []

    def noted(nodes: Body) -> Body:
        done: list[Node] = []
        for node in nodes:
            if isinstance(node, Goto):
                done.append(note(node))
            elif jumps and isinstance(node, Text | Print) and queries.has_words([node]):
                done.append(when(op("==", _LEAVING, Const(0)), [node], jumps[0].origin))
            else:
                done.append(node if isinstance(node, Link) else with_bodies(node, noted))
        return done

    def note(jump: Goto) -> Set:
        number = Const(len(jumps) + 1)
        jumps.append(Branch(op("==", _LEAVING, number), [jump], jump.origin))
        return Set(_LEAVING, number, jump.origin)

    rest = noted(body)
    return [Set(_LEAVING, Const(0), jumps[0].origin), *rest, If(tuple(jumps))]


def _inside_links(body: Body) -> Body:
    return [_finished_link(node) if isinstance(node, Link) else with_bodies(node, _inside_links) for node in body]


def _finished_link(node: Link) -> Link:
    # The link's own target is followed at once, so any jump inside the link comes later and wins.
    own = [last for last in node.body[-1:] if isinstance(last, Goto) and last.origin == node.origin]
    return replace(node, body=[*finish_before_leaving(node.body[: len(node.body) - len(own)]), *own])


def _runs(body: Body) -> list[list[Node]]:
    """Each node alone, except that a row of bare jumps is one run, turned round so that the last is tried first."""
    runs: list[list[Node]] = []
    in_row = False
    for node in body:
        is_bare_jump = queries.jumps([node]) and not contains([node], Set, Link) and not queries.has_words([node])
        if in_row and (is_bare_jump or (isinstance(node, Text) and not node.text.strip())):
            runs[-1].append(node)
        else:
            runs.append([node])
            in_row = is_bare_jump
    return [run[::-1] for run in runs]
