"""Turning a web page that changes under the reader's clicks into links that are on offer or not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.dead_code import never_shown
from storyrunner.twine.passages import Lost, Reason
from storyrunner.twine.syntax import controls
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.syntax.style_sheets import ONE_NAME
from storyrunner.twine.terms import FALSE, TRUE, Const, Term, Var, joined, op
from storyrunner.twine.traversal import bodies, contains, find, on_the_spot, plain_text, transform, walk, with_bodies
from storyrunner.twine.tree import Body, Goto, Group, If, Link, Node, Print, Role, Set, Text, gated, when

_MOST_MOVES = 200
_ALWAYS_OFFERED = "It is offered even when its words are not shown. Put the `(click:)` beside them."
_WHOLE_PAGE = ("page", "passage", "#passages", ".passage")


def settle_page(body: Body) -> Body:
    """The body with no groups or clicks on distant words left in it."""
    if not any(isinstance(node, Group) or (isinstance(node, Link) and node.anchor) for node in walk(body)):
        return body
    if clear := next((clear for clear in _groups(body, Role.CLEAR) if clear.name in _WHOLE_PAGE), None):
        body = [Group(Role.REGION, _move_clicks(body), clear.origin, clear.name)]
    return [*_doubts(body), *_dissolve_regions(_show_hidden(_move_clicks(body)))]


def _doubts(page: Body) -> Iterator[Lost]:
    """Harlowe runs a change once for each hook that it finds, and finds only those that are drawn already."""
    drawn = Counter(group.name for group in _groups(page, Role.REGION, Role.HIDDEN))
    order = [node for node in on_the_spot(page) if isinstance(node, Group)]
    last = {group.name: place for place, group in enumerate(order) if group.role in (Role.REGION, Role.HIDDEN)}
    is_before = {id(group): place < last.get(group.name, 0) for place, group in enumerate(order)}
    optional = (inner for node in walk(page) if isinstance(node, If | Link) for inner in bodies(node))
    homes = {group.name: inner for inner in optional for group in _groups(inner, Role.REGION, Role.HIDDEN)}
    cleared, links, words = _names(page, Role.CLEAR), list(find(page, Link)), plain_text(page)
    labels = "\n".join(plain_text(link.label) for link in links if link.in_prose)
    rivals = Counter(node.anchor for node in page if isinstance(node, Link))
    empty = {f"?{group.name}" for group in _groups(page, Role.REGION) if not group.body}
    for at, click in [(link.anchor, link) for link in links if link.anchor][:_MOST_MOVES]:
        repeats = "replace" in click.origin.source and contains(click.body, Set) and words.count(at) > 2
        if repeats or at in empty or at == "?link" or at in labels or drawn[at.removeprefix("?")] > 1 or rivals[at] > 1:
            yield Lost(Reason.UNLIKE, click.origin, "It takes no account of where else its words or its hook stand.")
    for change in _groups(page, Role.SHOW, Role.HIDE, Role.CLEAR, Role.UPDATE):
        name, acts = change.name, contains(change.body, Set, Link, Goto)
        if name[:1] == '"':
            is_odd = name[1:] in labels or name[1:] in rivals or (acts and words.count(name[1:]) != 1)
        else:
            may_lack = name in homes and not any(node is change for node in walk(homes[name]))
            is_unsure = is_before.get(id(change)) or (may_lack and (acts or change.role is Role.SHOW))
            is_odd = (is_unsure and drawn[name] > 0) or (acts and drawn[name] != 1)
        if not change.origin.source.startswith("("):  # SugarCube finds nothing until the passage is on the page.
            is_early = drawn[name] and id(change) in is_before and change.origin.passage.name != "PassageDone"
            is_odd = is_early or (not drawn[name] and (contains(change.body, Link) or not ONE_NAME.fullmatch(name)))
        is_odd = (is_odd or name == "link") and name not in _WHOLE_PAGE
        if is_odd or (change.role is Role.UPDATE and name in cleared and contains(change.body, Link)):
            yield Lost(Reason.UNLIKE, change.origin, "It takes no account of which parts are on the page by then.")


def _groups(body: Body, *roles: Role) -> Iterator[Group]:
    return (group for group in find(body, Group) if group.role in roles)


def _names(body: Body, role: Role) -> set[str]:
    return {group.name for group in _groups(body, role)}


def _move_clicks(body: Body) -> Body:
    """A click is on offer only where its words are shown, so it is moved to stand beside them."""
    hooks = {f"?{group.name}": plain_text(group.body) for group in _groups(body, Role.REGION, Role.HIDDEN)}
    words = {anchor: [Text(text)] for anchor, text in hooks.items() if text}
    body = transform(body, lambda n: [replace(n, label=words.get(n.anchor, n.label)) if isinstance(n, Link) else n])
    clicks = [node for node in body if isinstance(node, Link) and node.anchor]
    for inner in (inner for node in walk(body) for inner in bodies(node)):
        near = "\n".join(n.text if isinstance(n, Text) else f"?{n.name}" for n in inner if isinstance(n, Text | Group))
        clicks += [node for node in inner if isinstance(node, Link) and node.anchor not in near]
    detail = f"From here on, each click is offered even if its words are not shown. Use at most {_MOST_MOVES}."
    body = [*body, *(Lost(Reason.LIMIT, click.origin, detail) for click in clicks[_MOST_MOVES:][:1])]
    varies = any(not queries.has_media([n]) for n in find(body, Print)) or any(n.is_logic for n in find(body, Lost))
    for click in clicks[:_MOST_MOVES]:
        others = [node for node in body if node is not click]
        labels = {id(text) for link in find(others, Link) if link.anchor for text in link.label}
        places: list[Node] = [t for t in find(others, Text) if click.anchor in t.text and id(t) not in labels]
        places += [hook for hook in _groups(others, Role.REGION, Role.HIDDEN) if f"?{hook.name}" == click.anchor]
        if any(type(n) is Text and n is place for place in places for n in others) or click.anchor[1:] in _WHOLE_PAGE:
            continue
        if len(places) == 1 and len(others) < len(body):
            body = _insert_after(others, places[0], click)
        elif places:
            seen = Set(Var(f"_{controls.described(Const(click.anchor))} shown"), TRUE, click.origin)
            for place in places[:_MOST_MOVES]:
                body = _insert_after(body, place, seen)
            body = transform(body, partial(_with_gate, seen))
        elif click.anchor in plain_text(others) or varies:
            is_shown = click.anchor in plain_text([node for node in others if isinstance(node, Text)])
            body = body if is_shown else [*body, Lost(Reason.UNLIKE, click.origin, _ALWAYS_OFFERED)]
        elif click.anchor != "?link" and len(others) < len(body):
            body = [*others, *never_shown([click])]
    return body


def _with_gate(seen: Set, node: Node) -> Body:
    return [replace(node, gate=seen.target) if isinstance(node, Link) and node.origin == seen.origin else node]


def _insert_after(body: Body, place: Node, click: Node) -> Body:
    nodes: list[Node] = []
    for node in body:
        if node is place or (isinstance(node, Link) and any(inner is place for inner in walk(node.label))):
            nodes += [replace(node, body=[*node.body, click])] if isinstance(node, Group) else [node, click]
        elif bodies(node) and any(inner is place for inner in walk([node])):
            nodes.append(with_bodies(node, lambda inner: _insert_after(inner, place, click)))
        else:
            nodes.append(node)
    return nodes


def _show_hidden(body: Body) -> Body:
    """A hidden hook's contents move to the macro that shows it."""
    hidden = list(_groups(body, Role.HIDDEN))
    shown = Counter(group.name for group in _groups(body, Role.SHOW))
    shown.update(group.name for link in find(body, Link) if link.repeats for group in _groups(link.body, Role.SHOW))
    room = 10 * _MOST_MOVES + 2 * sum(1 for _ in walk(body))

    def reveal(nodes: Body, around: tuple[str, ...]) -> Body:
        def change(node: Node) -> Body:
            nonlocal room
            if not isinstance(node, Group) or node.role not in (Role.HIDDEN, Role.SHOW):
                return [node]
            if node.role is Role.HIDDEN:
                return () if node.name in shown else never_shown(node.body)
            groups = [group for group in hidden if group.name == node.name and node.name not in around]
            room -= sum(1 for _ in walk(groups))
            if room < 0 or len(around) > 8:
                return [Lost(Reason.LIMIT, node.origin)]
            inside = (*around, node.name)
            first: Body = [replace(g, role=Role.REGION, body=[PARAGRAPH, *reveal(g.body, inside)]) for g in groups]
            if first and shown[node.name] > 1:  # Only the first showing runs the hook.
                ran = _state_of(node.name, "shown")
                first = [when(op("not", ran), [Set(ran, TRUE, node.origin), *first], node.origin)]
            return [node, *first]

        return transform(nodes, change)

    return reveal(body, ()) if hidden else body


def _dissolve_regions(page: Body) -> Body:
    """A region with links in it gets variables that say which of its contents it has, and whether it is hidden."""
    linked = {group.name for group in _groups(page, Role.REGION, Role.CLEAR) if contains(group.body, Link)}
    linked |= {outer.name for outer in _groups(page, Role.REGION) if linked & _names(outer.body, Role.REGION)}
    cleared, hidden = (_names(page, role) & linked for role in (Role.CLEAR, Role.HIDE))
    versions = {id(g): n for n, g in enumerate((g for g in _groups(page, Role.CLEAR) if g.name in cleared), 1)}
    homes: dict[str, dict[Term, Term]] = {}  # What holds while the place of each region is on the page.

    def dissolve(body: Body, showing: dict[Term, Term]) -> Body:
        nodes: list[Node] = []
        for node in body:
            if not isinstance(node, Group):
                if isinstance(node, Link) and showing and node.delay is None:
                    node = gated(node, joined("and", [op("==", *test) for test in showing.items()]))
                around = {} if isinstance(node, Link) and node.anchor else showing  # A click's hook stands elsewhere.
                nodes.append(with_bodies(node, partial(dissolve, showing=around)))
                continue
            version, is_hidden = _state_of(node.name, "version"), _state_of(node.name, "hidden")
            homes.update({node.name: showing} if node.role is Role.REGION else {})
            inside = dict(homes.get(node.name, {}) if node.role in (Role.CLEAR, Role.UPDATE) else showing)
            inside |= {is_hidden: FALSE} if node.name in hidden else {}
            if node.role in (Role.SHOW, Role.HIDE) and node.name in hidden:
                nodes.append(Set(is_hidden, Const(node.role is Role.HIDE), node.origin))
            elif node.role in (Role.REGION, Role.CLEAR) and node.name in cleared:
                inside[version] = Const(versions.get(id(node), 0))
                nodes += [Set(version, inside[version], node.origin)] if node.role is Role.CLEAR else ()
            nodes += dissolve(node.body, inside)
        return nodes

    dissolve(page, {})  # A region may stand below the link that changes it.
    return dissolve(page, {})


def _state_of(region: str, aspect: str) -> Var:
    return Var(f"_{region.lstrip('#.').replace('.', '_')} {aspect}")


def fix_when_drawn(page: Body) -> Body:
    """Twine works out a link's words and target when it draws the link. What may change afterwards is copied then."""
    if not any(map(_drawn, find(page, Link))):
        return page
    by_clicks = queries.writes([link for link in find(page, Link) if not queries.link_leaves(link)])
    last_change = {queries.written(node): place for place, node in enumerate(on_the_spot(page))}
    places = {id(node): place for place, node in enumerate(on_the_spot(page))}
    numbers = count(1)

    def fixed(body: Body, known: dict[str, Term]) -> Body:
        done: list[Node] = []
        for node in body:
            new = with_bodies(node, lambda inner: fixed(inner, {}))
            for name in sorted(_drawn(node)) if isinstance(node, Link) else ():
                assert isinstance(new, Link)
                jump = queries.own_jump(new)
                is_own = name in queries.writes(new.body) & queries.reads(jump)
                if is_own or name in by_clicks or last_change.get(name, -1) > places.get(id(node), len(places)):
                    copy = known.get(name) or Var(f"_{name[1:].replace('.', ' ')} as drawn {next(numbers)}")
                    done += () if name in known else [Set(copy, Var(name), new.origin)]
                    effects = [*new.body[: len(new.body) - len(jump)], *queries.assuming(jump, {Var(name): copy})]
                    new = replace(new, label=queries.assuming(new.label, {Var(name): copy}), body=effects)
            for name in () if isinstance(node, Link) else queries.writes([node]):
                known.pop(name, None)
                known |= {name: node.value} if isinstance(node, Set) and isinstance(node.value, Const) else {}
            done.append(new)
        return done

    return fixed(page, {})


def _drawn(link: Link) -> set[str]:
    is_control = link.repeats and not link.in_prose  # A checkbox shows its present value.
    return queries.reads([*(() if is_control else link.label), *queries.own_jump(link)])
