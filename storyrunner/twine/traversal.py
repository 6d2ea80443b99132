"""Walking and rebuilding a tree."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from storyrunner.twine import tree
from storyrunner.twine.passages import Lost, Origin, Remark
from storyrunner.twine.terms import TRUE, Term, rewrite
from storyrunner.twine.tree import Body, Goto, Group, If, Link, Loop, Node, Pick, Print, Set, Shared, Text

_Kind = TypeVar("_Kind")
_LEAVES = frozenset((Text, Print, Set, Goto, tree.Again, Lost, Remark))


def bodies(node: Node) -> Sequence[Body]:
    if type(node) in _LEAVES:
        return ()
    if isinstance(node, If):
        return [branch.body for branch in node.branches]
    if isinstance(node, Pick):
        return node.bodies
    if isinstance(node, Link):
        return node.label, node.body
    return (node.body,) if isinstance(node, Loop | Group | Shared | tree.Include) else ()


def walk(body: Body) -> Iterator[Node]:
    """Every node, in reading order."""
    pending = list(reversed(body))
    while pending:
        node = pending.pop()
        yield node
        if type(node) not in _LEAVES:
            for inner in reversed(bodies(node)):
                pending.extend(reversed(inner))


def on_the_spot(body: Body) -> Iterator[Node]:
    """Every node but those that wait for a click."""
    for node in body:
        yield node
        for inner in () if isinstance(node, Link) else bodies(node):
            yield from on_the_spot(inner)


def find(body: Body, kind: type[_Kind]) -> Iterator[_Kind]:
    return (node for node in walk(body) if isinstance(node, kind))


def concatenated(many: Iterable[Body]) -> list[Node]:
    return [node for body in many for node in body]


def contains(body: Body, *kinds: type) -> bool:
    return not set(kinds).isdisjoint(map(type, walk(body)))


def with_bodies(node: Node, change: Callable[[Body], Body]) -> Node:
    if isinstance(node, If):
        return If(tuple(tree.Branch(b.condition, change(b.body), b.origin) for b in node.branches))
    if isinstance(node, Pick):
        return Pick(tuple(map(change, node.bodies)))
    if isinstance(node, Link):
        label, body = change(node.label), change(node.body)
        return node if (label, body) == (node.label, node.body) else replace(node, label=label, body=body)
    return replace(node, body=change(node.body)) if isinstance(node, Loop | Group | Shared) else node


def transform(body: Body, change: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The body with each node replaced by what the change makes of it, from the inside out."""
    inside = partial(transform, change=change)
    return [new for node in body for new in change(node if type(node) in _LEAVES else with_bodies(node, inside))]


def terms_read(node: Node) -> Sequence[Term]:
    """The expressions that the node itself works out."""
    if isinstance(node, (Print, Set)):
        return (node.value,)
    if isinstance(node, If):
        return [branch.condition for branch in node.branches if branch.condition]
    return (node.target,) if isinstance(node, Goto) else (node.gate,) if isinstance(node, Link) and node.gate else ()


def placed_terms(node: Node) -> list[tuple[Term, Origin]]:
    """The same, each with its place. An `else` counts as true."""
    if isinstance(node, If):
        return [(branch.condition or TRUE, branch.origin) for branch in node.branches]
    return [(term, node.origin) for term in terms_read(node)] if isinstance(node, Print | Set | Goto) else []


def all_terms(body: Body) -> Iterator[Term]:
    return (term for node in walk(body) for term in terms_read(node))


def with_terms(node: Node, change: Callable[[Term], Term]) -> Node:
    """The node with the change made to each part of its `terms_read`, from the inside out."""
    if isinstance(node, Print | Set):
        return replace(node, value=rewrite(node.value, change))
    if isinstance(node, If):
        return If(tuple(replace(b, condition=b.condition and rewrite(b.condition, change)) for b in node.branches))
    if isinstance(node, Link) and node.gate:
        return replace(node, gate=rewrite(node.gate, change))
    return Goto(rewrite(node.target, change), node.origin) if isinstance(node, Goto) else node


def unshared(body: Body) -> list[Node]:
    return transform(body, lambda node: node.body if isinstance(node, Shared) and not is_loop(node) else [node])


def is_loop(node: Node) -> bool:
    return isinstance(node, Shared) and contains(node.body[-1:], tree.Again)


def raw_text(body: Body) -> str:
    return "".join(node.text for node in find(body, Text))


def plain_text(body: Body) -> str:
    return " ".join(raw_text(body).split())
