"""What happens a while after it is read: timers, and SugarCube's `<<goto>>`.

A story has no clock, so a timer that competes with links becomes the option to wait for it. A `<<goto>>` waits for the
rest of the passage: later changes still happen, and a later jump wins.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import implies, negated
from storyrunner.twine.conversion.questions import asks
from storyrunner.twine.passages import Lost, Reason
from storyrunner.twine.syntax.controls import STOPPED
from storyrunner.twine.terms import TRUE, Const, Term, Var, is_op, joined, op
from storyrunner.twine.traversal import bodies, concatenated, contains, find, on_the_spot, walk, with_bodies
from storyrunner.twine.tree import Again, Body, Branch, Goto, If, Link, Node, Pick, Print, Set, Shared, Text, when

_MOST_TIMERS = 50
_LEAVING_TIME = 41
_MOST_COMPARED = 100
_LEAVING = Var("_leaving by")


def run_timers(page: Body) -> Body:
    return _schedule(page, False, count(1)) if any(link.delay is not None for link in find(page, Link)) else page


def _acts(timer: Link) -> bool:
    """It matters whether the reader clicks first: it changes something, or decides which links to show."""
    steps = (node for node in on_the_spot(timer.body) if queries.written(node) != STOPPED.name)
    return any(isinstance(node, Goto | Set) or (isinstance(node, If) and contains([node], Link)) for node in steps)


def _schedule(body: Body, rivals: bool, numbers: Iterator[int]) -> Body:
    """`rivals` says that there are links outside this body which the reader could follow first."""
    nodes = list(on_the_spot(body))
    timers = [node for node in nodes if isinstance(node, Link) and node.delay is not None]
    links = sum(isinstance(node, Link) and node.delay is None and not node.aside for node in nodes)
    written = set(map(queries.written, nodes))
    acting = [timer for timer in timers if any(_acts(t) for t in find([timer], Link) if t.delay is not None)]
    entangled = acting + [timer for timer in timers if written & queries.reads(timer.body)]
    in_order = sorted(timers, key=lambda timer: timer.delay or 0)
    rest = nodes[nodes.index(timers[0]) :] if entangled else []
    in_place = in_order == timers and not any(isinstance(node, Set | Goto) for node in rest)
    if acting:
        after, leaves = [node for node in rest if node not in timers], contains(acting, Goto)
        is_seen = queries.writes(acting) & queries.reads(after) or (leaves and queries.has_words(after))
        in_place &= not (rivals or links or is_seen or contains(concatenated(t.body for t in timers[:-1]), Link))
        in_place |= len(timers) == 1 and bool(rivals or links)
    in_place |= not entangled or len(timers) > _MOST_TIMERS
    top = set(map(id, body))
    armed = {id(timer): Var(f"_timer {next(numbers)}") for timer in timers if not in_place and id(timer) not in top}

    def change(node: Node) -> Body:
        if not isinstance(node, Link):
            return [with_bodies(node, lambda inner: concatenated(map(change, inner)))]
        if node.delay is None:
            return [replace(node, body=_schedule(node.body, rivals or links > 1 or node.repeats, numbers))]
        if in_place:
            return _chain([node], {}, rivals or links > 0, numbers)
        return [Set(armed[id(node)], TRUE, node.origin)] if id(node) in armed else ()

    overlap = len(acting) > 1 and any(_ticks(t) or any(link.delay for link in find(t.body, Link)) for t in acting)
    jumping = [timer for timer in acting if timer.origin.source[:2] == "<<" and queries.jumps(timer.body)]
    overlap |= any(_due(body, timer.delay or 0) > 1 for timer in jumping[:_MOST_TIMERS])
    notes = [Lost(Reason.UNLIKE, timer.origin, "These timers do not overlap.") for timer in acting[:1]]
    later = () if in_place else [Text("\n\n"), *_chain(in_order, armed, rivals or links > 0, numbers)]
    return [*(notes if overlap or len(timers) > _MOST_TIMERS else ()), *concatenated(map(change, body)), *later]


def _due(body: Body, jump: int) -> int:
    """How many timers can act between a `<<goto>>` at this time and the moment when SugarCube leaves."""
    own = sum(isinstance(n, Link) and n.delay in range(jump, jump + _LEAVING_TIME) and _acts(n) for n in body)
    return own + sum(max((_due(b, jump) for b in bodies(n)), default=0) for n in body if not isinstance(n, Link))


def _chain(timers: list[Link], armed: dict[int, Var], rivals: bool, numbers: Iterator[int]) -> Body:
    """Each timer in turn. The reader may leave before any one of them."""
    if not timers:
        return ()
    timer, origin = timers[0], timers[0].origin
    body = _repeated(timer, rivals, numbers) if _ticks(timer) else _with_stop(timer.body, None)
    body = _schedule(body, rivals, numbers)
    body = [when(armed[id(timer)], body, origin)] if id(timer) in armed else body
    body = [*body, *_chain(timers[1:], armed, rivals or contains(body, Link), numbers)]
    if not rivals or not _acts(timer) or _ticks(timer):
        return body
    wait = Link([Text("Wait")], body, origin, in_prose=False)
    flags = [armed.get(id(each), TRUE) for each in timers]
    return [wait if TRUE in flags else when(joined("or", flags), [wait], origin)]


def _ticks(timer: Link) -> bool:
    """It runs again and again, and that can make a difference."""
    ends_at_once = any(isinstance(node, Goto) or queries.written(node) == STOPPED.name for node in timer.body)
    varies = contains(timer.body, Link) and contains(timer.body, If, Pick)
    return timer.repeats and not ends_at_once and (_acts(timer) or varies)


def _repeated(timer: Link, rivals: bool, numbers: Iterator[int]) -> Body:
    """With nothing to click before it stops, it is a loop. Otherwise the reader waits for each round."""
    stopped, origin = Var(f"_timer {next(numbers)} stopped"), timer.origin
    body, going = _with_stop(timer.body, stopped), op("not", stopped)
    ways = (inner for node in walk(body) for inner in bodies(node) if not queries.always_leaves(inner))
    stops = any(stopped.name in map(queries.written, inner) for inner in ways)
    moves_on = queries.writes(body) - {stopped.name} or any(map(queries.rolls, walk(body)))
    has_links = rivals or asks(body) or _links_while_running(body, stopped)
    if moves_on and (stops or queries.jumps(body)) and not has_links:
        return [Shared(f"{origin.passage.name} timer", [*body, when(going, [Again()], origin) if stops else Again()])]
    wait = replace(timer, label=[Text("Wait")], body=body, delay=None, gate=going if stops else None)
    watches = not queries.writes(body) & queries.reads(body) and not any(map(queries.rolls, walk(body)))
    return [Lost(Reason.UNLIKE, origin, "It acts only when the reader waits."), wait] if watches else [wait]


def _links_while_running(body: Body, stopped: Var) -> bool:
    inside = (isinstance(n, Link) or any(_links_while_running(inner, stopped) for inner in bodies(n)) for n in body)
    return stopped.name not in map(queries.written, body) and any(inside)


def _with_stop(body: Body, flag: Var | None) -> Body:
    """With this flag set, or nothing done, where the timer stops itself."""
    nodes: list[Node] = []
    for node in body:
        if isinstance(node, Set) and node.target == STOPPED:
            nodes += [replace(node, target=flag)] if flag else ()
        else:
            is_other = isinstance(node, Link) and node.delay is not None and node.repeats
            nodes.append(node if is_other else with_bodies(node, lambda inner: _with_stop(inner, flag)))
    return nodes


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
