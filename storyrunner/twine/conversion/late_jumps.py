"""SugarCube's `<<goto>>` waits for the rest of the passage: later changes still happen, and a later jump wins."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import implies, negated
from storyrunner.twine.passages import Lost, Reason
from storyrunner.twine.terms import TRUE, Const, Term, Var, is_op, op
from storyrunner.twine.traversal import bodies, contains, find, on_the_spot, with_bodies
from storyrunner.twine.tree import Body, Branch, Goto, If, Link, Node, Print, Set, Text, when

_MOST_COMPARED = 100
_LEAVING = Var("_leaving by")


def finish_before_leaving(body: Body, has_effects: Callable[[Term], bool], own: Body = ()) -> Body:
    """`has_effects` says whether passing through a passage leaves a mark. `own` is a link's target, followed first."""

    def finished(node: Node) -> Node:
        if not isinstance(node, Link):
            return with_bodies(node, lambda inner: [*map(finished, inner)])
        jump = queries.own_jump(node)
        return replace(node, body=finish_before_leaving(node.body[: len(node.body) - len(jump)], has_effects, jump))

    if not contains(body, Goto):
        return [*body, *own]
    steps = list(_steps([*own, *(body := [*map(finished, body)])], []))
    done = [link for link in find(body, Link) if link.origin.source.startswith("<<done") and contains(link.body, Set)]
    notes = [Lost(Reason.UNLIKE, link.origin, "A jump cancels it.") for link in done if queries.jumps(body)]
    is_last = True
    for place, (jump, tests) in enumerate(steps):
        if isinstance(jump, Goto):
            later = steps[place + 1 : place + 1 + _MOST_COMPARED]
            following = [node for node, others in later if not _exclusive(tests, others)]
            is_last &= jump in own or not (following or len(later) == _MOST_COMPARED)
            if following and "Engine.play" in jump.origin.source and has_effects(jump.target):
                notes.append(Lost(Reason.UNLIKE, jump.origin, "What follows it happens before its passage, not after."))
            elif contains(following, Goto) and has_effects(jump.target):
                notes.append(Lost(Reason.UNLIKE, jump.origin, "A later jump wins, so its passage is not run."))
    return [*notes, *(body if is_last else _put_off(body)), *own]


def _steps(body: Body, tests: list[Term]) -> Iterator[tuple[Node, list[Term]]]:
    """Each jump and change, with what holds when it is made."""
    for node in body:
        if isinstance(node, Goto) or (isinstance(node, Set) and not queries.root(node.target).startswith("_")):
            yield node, tests
        for place, inner in enumerate(() if isinstance(node, Link) else bodies(node)):
            test = (node.branches[place].condition if isinstance(node, If) else None) or TRUE
            way = op("==", Var(str(id(node))), Const(place))
            yield from _steps(inner, [*tests, way, *(test.args if is_op(test, "and") else [test])])


def _exclusive(first: list[Term], second: list[Term]) -> bool:
    return any(a == negated(b) or b == negated(a) or implies(a, negated(b)) for a in first for b in second)


def _put_off(body: Body) -> Body:
    """Each jump only notes its number, and the one that was noted last is taken at the end."""
    ways: list[Branch] = []

    def noted(nodes: Body) -> Iterator[Node]:
        for node in nodes:
            if isinstance(node, Goto):
                ways.append(Branch(op("==", _LEAVING, Const(len(ways) + 1)), [node], node.origin))
                yield Set(_LEAVING, Const(len(ways)), node.origin)
            elif ways and isinstance(node, Text | Print) and queries.has_words([node]):
                yield when(op("==", _LEAVING, Const(0)), [node], ways[0].origin)
            else:
                yield node if isinstance(node, Link) else with_bodies(node, lambda inner: list(noted(inner)))

    jumps = [node for node in on_the_spot(body) if isinstance(node, Goto)]
    if len(jumps) == 1 and jumps[0] in body:
        place = body.index(jumps[0])
        return [*body[:place], *queries.only(body[place:], Set, Lost), *jumps]
    rest = list(noted(body))
    ways[0] = replace(ways[0], condition=None) if queries.always_leaves(body) else ways[0]
    return [Set(_LEAVING, Const(0), ways[0].origin), *rest, If(tuple(reversed(ways)))]
