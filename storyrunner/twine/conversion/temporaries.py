"""Variables that last for one passage."""

from dataclasses import replace

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.variables import in_passage
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import Const, Term, Var
from storyrunner.twine.traversal import terms_read, transform, walk, with_terms
from storyrunner.twine.tree import Body, Link, Node, Set


def localise(body: Body, number: int, origin: Origin) -> Body:
    """Give the passage's temporary variables names of their own, and a fresh start at each visit."""
    if not any(name.startswith("_") for name in queries.writes(body)):
        return body
    read = queries.variables(
        term for node in walk(body) for term in terms_read(node) if not queries.is_self_update(node)
    )
    roots = {name.partition(".")[0] for name in read}

    def own(term: Term) -> Term:
        return Var(in_passage(term.name, number)) if isinstance(term, Var) and term.temporary else term

    def change(node: Node) -> Body:
        if isinstance(node, Set):
            name = queries.root(node.target)
            if name.startswith("_") and name not in roots and not queries.may_do_more(node.value):
                return ()
            node = replace(node, target=own(node.target))
        elif isinstance(node, Link) and node.ask:
            node = replace(node, ask=own(node.ask))
        return [with_terms(node, own)]

    body = transform(body, change)
    stale = sorted(name for name in _read_before_set(body) & queries.writes(body) if name.startswith("_"))
    return [*(Set(Var(name), Const(None), origin) for name in stale), *body]


def _read_before_set(body: Body) -> set[str]:
    settled: set[str] = set()
    stale: set[str] = set()
    for node in body:
        stale |= queries.reads([node]) - settled
        if isinstance(node, Set) and isinstance(node.target, Var):
            settled.add(node.target.name)
    return stale
