"""Questions about a tree: what it reads and writes, and whether it leaves."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from storyrunner.twine import traversal
from storyrunner.twine.conversion.constant_folding import LUCK, fold_step
from storyrunner.twine.passages import Lost, Remark
from storyrunner.twine.terms import MEDIA, Const, Op, Term, Var, is_op, parts, shown, uses
from storyrunner.twine.traversal import all_terms, bodies, find, terms_read, transform, walk, with_bodies
from storyrunner.twine.tree import Again, Body, Goto, If, Link, Node, Pick, Print, Set, Shared, Text


def variables(terms: Iterable[Term]) -> set[str]:
    return {part.name for term in terms for part in parts(term) if isinstance(part, Var)}


def reads(body: Body) -> set[str]:
    return variables(all_terms(body))


def operations(body: Body, *names: str) -> Iterator[Op]:
    return (part for term in all_terms(body) for part in parts(term) if isinstance(part, Op) and part.name in names)


def written(node: Node) -> str | None:
    """The variable that this very node changes."""
    target = node.target if isinstance(node, Set) else node.ask if isinstance(node, Link) else None
    return target.name if isinstance(target, Var) else None


def writes(body: Body) -> set[str]:
    return {name for node in walk(body) if (name := written(node))}


def temporaries(body: Body) -> set[str]:
    return {name for name in writes(body) if name.startswith("_")}


def assuming(body: Body, values: dict[Term, Term]) -> Body:
    """The body as it is with these values in place of these terms."""
    return transform(body, lambda node: [traversal.with_terms(node, lambda term: values.get(term) or fold_step(term))])


def root(term: Term) -> str:
    """`$hero`, for `$hero.gold` and `$hero[$key]`. Empty if the term is no part of a variable."""
    while is_op(term, "get", "nth"):
        term = term.args[0]
    return term.name.partition(".")[0] if isinstance(term, Var) else ""


def wholes(name: str) -> list[str]:
    """`$hero.bag` and `$hero`, for `$hero.bag` and for each thing in it."""
    path = name.partition(" has ")[0]
    return [path.rsplit(".", cuts)[0] for cuts in range(path.count(".") + 1)]


def is_rolled(term: Term) -> bool:
    """It rolls dice or may divide by zero, so only an effect or an event's `if` can hold it."""
    divides = any(is_op(part, "/", "%") and not isinstance(part.args[1], Const) for part in parts(term))
    return divides or uses(term, *LUCK)


def rolls(node: Node) -> bool:
    """One of the node's own expressions is rolled."""
    return any(map(is_rolled, terms_read(node)))


def notes(body: Body) -> list[Lost | Remark]:
    """All in the body that becomes a comment."""
    return [node for node in walk(body) if isinstance(node, Lost | Remark)]


def has_words(body: Body) -> bool:
    return any(isinstance(n, Print) or (isinstance(n, Text) and any(map(str.isalnum, n.text))) for n in walk(body))


def has_media(body: Body) -> bool:
    return any(isinstance(node, Print) and is_op(node.value, *MEDIA) for node in walk(body))


def has_markup(term: Term) -> bool:
    return isinstance(term, Const) and bool(re.search(r"\[\[|<|''|\*\*|\(\w+:|\$[A-Za-z]", shown(term.value)))


def own_jump(link: Link) -> list[Goto]:
    """The jump that the link itself names, as against one in the markup that it runs."""
    return [last for last in link.body[-1:] if isinstance(last, Goto) and last.origin == link.origin]


def own_links(body: Body) -> Body:
    """The body, with the links that every passage has made to do nothing."""
    return transform(body, lambda n: [replace(n, body=(), ask=None) if isinstance(n, Link) and n.aside else n])


def always_leaves(body: Body) -> bool:
    return any(isinstance(n, Goto | Again) or (is_total(n) and all(map(always_leaves, bodies(n)))) for n in body)


def link_leaves(link: Link) -> bool:
    return always_leaves(link.body)


def jumps(body: Body) -> bool:
    """It can leave the passage without a click."""
    return any(isinstance(node, Goto) for node in traversal.on_the_spot(body))


def only(body: Body, *kinds: type) -> Body:
    """Just the nodes of these kinds and the conditions around them, leaving out what links do."""
    kept = (with_bodies(node, lambda inner: only(inner, *kinds)) for node in body if not isinstance(node, Link | Text))
    return [node for node in kept if isinstance(node, (*kinds, Again)) or any(bodies(node))]


def destinations(body: Body) -> list[str]:
    return [shown(goto.target.value) for goto in find(body, Goto) if isinstance(goto.target, Const)]


def is_total(node: Node) -> bool:
    """It is a choice between bodies, one of which always happens."""
    return isinstance(node, Pick | Shared) or (isinstance(node, If) and node.branches[-1].condition is None)


def line_goes_on(body: Body, start: int = 0) -> bool | None:
    """Whether words come before the next line break. None if the body ends with neither."""
    for node in body[start : start + 50]:
        if isinstance(node, Text):
            line, line_break, _ = node.text.partition("\n")
            if any(map(str.isalnum, line)) or line_break:
                return any(map(str.isalnum, line))
        elif isinstance(node, Print):
            return not is_op(node.value, *MEDIA)
        elif isinstance(node, If | Pick | Shared):
            answers = [line_goes_on(inner) for inner in bodies(node)]
            if True in answers or None not in answers:
                return True in answers
    return None


def ends_mid_sentence(body: Body, was_open: bool = False) -> bool:
    for node in body:
        if isinstance(node, Text):
            _, line_break, line = node.text.rpartition("\n")
            is_closed = line.rstrip(" \xa0\"'”’»)]").endswith((*".!?:…。！？：",))
            was_open = not is_closed and (any(map(str.isalpha, line)) or (was_open and not line_break))
        elif isinstance(node, If | Pick | Shared):
            skippable = was_open and not is_total(node)
            was_open = skippable or any(ends_mid_sentence(inner, was_open) for inner in bodies(node))
        elif isinstance(node, Print):
            was_open = not is_op(node.value, *MEDIA)
    return was_open
