"""Turning a web page that changes under the reader's clicks into links that are on offer or not."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from storyrunner.twine.conversion.dialogs import ask_questions
from storyrunner.twine.conversion.queries import jumps
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.passages import TwineError
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.terms import Const, Var, op
from storyrunner.twine.traversal import bodies, contains, find, plain_text, transform, walk, with_bodies
from storyrunner.twine.tree import Body, Group, Link, Node, Role, Set, Text

_MOST_MOVES = 200
_MOST_CLICKS = 1000


def settle_page(body: Body) -> Body:
    """The body with no groups, prompts or clicks on distant words left in it."""
    body = ask_questions(body)
    if not any(isinstance(node, Group) or (isinstance(node, Link) and node.anchor) for node in walk(body)):
        return body
    body = _wait_for_timers(_show_hidden(_move_clicks(body)))
    return _dissolve_regions(body)


def _groups(body: Body, *roles: Role) -> Iterator[Group]:
    return (group for group in find(body, Group) if group.role in roles)


def _move_clicks(body: Body) -> Body:
    """A click is on offer only where its words are shown, so it is moved to stand beside them."""
    regions = {f"?{group.name}": group for group in _groups(body, Role.REGION, Role.HIDDEN)}

    def labelled(node: Node) -> Body:
        if isinstance(node, Link) and node.anchor in regions:
            return [replace(node, label=[Text(plain_text(regions[node.anchor].body) or node.anchor[1:])])]
        return [node]

    body = transform(body, labelled)
    clicks = [node for node in body if isinstance(node, Link) and node.anchor]
    if len(clicks) > _MOST_CLICKS:
        message = f"This passage passes the limit of {_MOST_CLICKS:,} `(click:)` macros."
        raise TwineError(clicks[_MOST_CLICKS].origin.place, message, "Split it into several.")
    detail = f"From here on, each click is offered even if its words are not shown. Use at most {_MOST_MOVES}."
    body = [*body, *(Lost(Reason.LIMIT, click.origin, detail) for click in clicks[_MOST_MOVES:][:1])]
    for click in clicks[:_MOST_MOVES]:
        others = [node for node in body if node is not click]
        places = [n for n in walk(others) if _is_anchor(n, click.anchor)]
        if len(places) == 1 and not any(node is places[0] for node in others):
            body = _insert_after(others, places[0], click)
    return body


def _is_anchor(node: Node, anchor: str) -> bool:
    if isinstance(node, Group):
        return node.role in (Role.REGION, Role.HIDDEN) and f"?{node.name}" == anchor
    return isinstance(node, Text) and anchor in node.text


def _insert_after(body: Body, place: Node, click: Link) -> Body:
    nodes: list[Node] = []
    for node in body:
        if node is place:
            nodes += [replace(node, body=[*node.body, click])] if isinstance(node, Group) else [node, click]
        elif isinstance(node, Link) and any(inner is place for inner in walk(node.label)):
            nodes += [node, click]
        elif bodies(node) and any(inner is place for inner in walk([node])):
            nodes.append(with_bodies(node, lambda inner: _insert_after(inner, place, click)))
        else:
            nodes.append(node)
    return nodes


def _show_hidden(body: Body) -> Body:
    """A hidden hook's contents move to the macro that shows it."""
    hidden: dict[str, list[Group]] = {}
    for group in _groups(body, Role.HIDDEN):
        hidden.setdefault(group.name, []).append(group)
    shown = {group.name for group in _groups(body, Role.SHOW)}
    if not hidden and not shown:
        return body
    cleared = {group.name for group in _groups(body, Role.CLEAR)}
    room = 10 * _MOST_MOVES

    def reveal(nodes: Body, around: tuple[str, ...]) -> Body:
        def change(node: Node) -> Body:
            nonlocal room
            if not isinstance(node, Group) or node.role not in (Role.HIDDEN, Role.SHOW):
                return [node]
            if node.role is Role.HIDDEN:
                is_lost = node.body and node.name not in shown
                return [Lost(Reason.MACRO, node.origin, "Nothing shows this hook.")] if is_lost else ()
            if node.name in cleared and node.name not in hidden:
                return [Lost(Reason.UNLIKE, node.origin, "A hook that was hidden stays hidden.")]
            groups = [] if node.name in around else hidden.get(node.name, [])
            room -= sum(1 for _ in walk(groups))
            if room < 0 or len(around) > 8:
                return [Lost(Reason.LIMIT, node.origin)]
            inside = (*around, node.name)
            return [replace(g, role=Role.REGION, body=[PARAGRAPH, *reveal(g.body, inside)]) for g in groups]

        return transform(nodes, change)

    room += 2 * sum(1 for _ in walk(body))
    return reveal(body, ())


def _wait_for_timers(body: Body) -> Body:
    """A timer that leaves the passage competes with the links beside it, so waiting for it is one more choice."""
    if not any(_groups(body, Role.LATER)):
        return body
    timers = [group for group in _groups(body, Role.LATER) if jumps(group.body)]
    inside_timers = {id(node) for timer in timers for node in walk(timer.body)}
    has_rivals = any(not link.aside and id(link) not in inside_timers for link in find(body, Link))

    def change(nodes: Body) -> Body:
        changed: list[Node] = []
        for node in nodes:
            if not isinstance(node, Group) or node.role is not Role.LATER:
                changed.append(with_bodies(node, _wait_for_timers if isinstance(node, Link) else change))
            elif has_rivals and jumps(node.body):
                changed.append(Link([Text("Wait")], _wait_for_timers(node.body), node.origin, True, in_prose=False))
            else:
                if (has_rivals and contains(node.body, Set)) or (jumps(node.body) and node.origin != timers[0].origin):
                    changed.append(Lost(Reason.UNLIKE, node.origin, "Timers run at once, in the order written."))
                changed += change(node.body)
        return changed

    return change(body)


def _dissolve_regions(page: Body) -> Body:
    """A region with links in it gets a variable that says which of its contents is on the page."""
    cleared = {group.name for group in _groups(page, Role.CLEAR)}
    tracked = cleared & {group.name for group in _groups(page, Role.REGION, Role.CLEAR) if contains(group.body, Link)}
    versions = count(1)

    def dissolve(body: Body, showing: dict[str, int]) -> Body:
        nodes: list[Node] = []
        for node in body:
            if not isinstance(node, Group):
                if isinstance(node, Link) and showing:
                    tests = [op("==", _version(name), Const(number)) for name, number in showing.items()]
                    node = replace(node, gate=tests[0] if len(tests) == 1 else op("and", *tests[-2:]))
                nodes.append(with_bodies(node, lambda inner: dissolve(inner, showing)))
            elif node.name not in tracked:
                nodes += dissolve(node.body, showing)
            elif node.role is Role.CLEAR:
                version = next(versions)
                nodes.append(Set(_version(node.name), Const(version), node.origin))
                nodes += dissolve(node.body, {node.name: version})
            else:
                nodes += dissolve(node.body, {**showing, node.name: 0})
        return nodes

    return dissolve(page, {})


def _version(region: str) -> Var:
    return Var(f"_{region.lstrip('#').replace('.', '_')} version")
