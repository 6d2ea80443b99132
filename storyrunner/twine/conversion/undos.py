"""A link that undoes a turn: it puts back the values with which the passage before began, and enters that again."""

from dataclasses import replace
from functools import partial

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.queries import assuming
from storyrunner.twine.notes import Lost, Reason
from storyrunner.twine.syntax.controls import UNDO
from storyrunner.twine.terms import Const, Var, op
from storyrunner.twine.traversal import concatenated, transform, walk
from storyrunner.twine.tree import Body, Branch, Goto, If, Node, Set


def write_out_undos(
    pages: dict[str, Body], came_from: dict[str, list[str]], previous: Var, room: int
) -> dict[str, Body]:
    """`came_from` has each passage with an undo, and those that lead to it."""
    involved = {*came_from, *(source for sources in came_from.values() for source in sources)}
    pages = _with_own_counts(pages, involved)
    changed = {name: queries.writes(pages[name]) - queries.temporaries(pages[name]) for name in involved}
    looking_back = {name for name in involved if name in came_from or previous.name in queries.reads(pages[name])}
    kept: dict[str, dict[Set, None]] = {name: {} for name in involved}

    def undo(name: str, node: Node) -> Body:
        nonlocal room
        if not isinstance(node, Goto) or node.target != UNDO:
            return [node]
        ways, origin = [], node.origin
        for source in came_from[name] if room > 0 else ():
            names = sorted(changed[source] | changed[name])
            names = [each for each in names if each != previous.name or source in looking_back]
            # One undo can follow another, so a passage that has one keeps copies of its own.
            copies = [
                Var(f"{each} before {source * (source in came_from)}".replace(".", " ").strip()) for each in names
            ]
            pairs = list(zip(map(Var, names), copies, strict=True))
            kept[source].update((Set(copy, variable, origin), None) for variable, copy in pairs)
            back: Body = [*(Set(variable, copy, origin) for variable, copy in pairs), Goto(Const(source), origin)]
            ways.append(Branch(op("==", previous, Const(source)), back, origin))
            room -= len(back)
        if room <= 0:
            return [Lost(Reason.LIMIT, origin, "Too many links undo too much. Leave that to play's `undo`.")]
        return [If((*ways[:-1], replace(ways[-1], condition=None)))] if ways else ()

    pages = pages | {name: transform(pages[name], partial(undo, name)) for name in came_from}
    return pages | {name: [*{s.target: s for s in copies}.values(), *pages[name]] for name, copies in kept.items()}


def _with_own_counts(pages: dict[str, Body], names: set[str]) -> dict[str, Body]:
    """A visit that is undone does not count, so `visits` will not do for these passages."""
    counts = {op("visits", Const(name)): name for name in names}
    tested = {
        t: Var(f"${counts[t]} visits".replace(".", " "))
        for t in queries.operations(concatenated(pages.values()), "visits")
        if t in counts
    }
    pages = {name: assuming(body, dict(tested.items())) for name, body in pages.items()} if tested else dict(pages)
    for term, counter in tested.items():
        origin = next(node.origin for node in walk(pages[counts[term]]) if isinstance(node, Goto))
        pages[counts[term]] = [Set(counter, op("+", counter, Const(1)), origin), *pages[counts[term]]]
    return pages
