"""Markup that can never run, which is kept only as comments."""

from dataclasses import replace

from storyrunner.twine.conversion.queries import always_leaves, notes
from storyrunner.twine.notes import Lost, Remark
from storyrunner.twine.traversal import contains, plain_text, transform, with_bodies
from storyrunner.twine.tree import Body, Goto, Link, Node


def without_unreachable(body: Body) -> Body:
    """Nothing happens after a jump, and the links before one are never offered."""
    if not contains(body, Goto):
        return body
    nodes: list[Node] = []
    for index, node in enumerate(body):
        nodes.append(with_bodies(node, without_unreachable))
        if always_leaves(nodes[-1:]):
            return [*transform(nodes[:-1], _as_text), *never_shown(body[index + 1 :]), *transform(nodes[-1:], _as_text)]
    return nodes


def _as_text(node: Node) -> Body:
    if not isinstance(node, Link):
        return [node]
    remark = () if node.aside else [Remark(f"Never offered: {plain_text(node.label)}")]
    return [*remark, *never_shown(node.body), *(node.label if node.in_prose and not node.aside else ())]


def never_shown(body: Body) -> Body:
    """The comments that keep a record of markup which cannot run."""
    words = plain_text(body)
    kept = [replace(note, inert=True) if isinstance(note, Lost) else note for note in notes(body)]
    return [*kept, Remark(f"Never shown: {words}")] if words else kept
