"""What can never run or be read. Markup is kept as comments, and temporary variables that nothing reads go."""

from dataclasses import replace

from storyrunner.support.graphs import reachable
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.variables import in_passage
from storyrunner.twine.passages import Lost, Origin, Remark
from storyrunner.twine.terms import Const, Term, Var, may_do_more
from storyrunner.twine.traversal import contains, plain_text, terms_read, transform, walk, with_bodies, with_terms
from storyrunner.twine.tree import Body, Goto, Link, Node, Set


def without_unreachable(body: Body) -> Body:
    """Nothing happens after a jump, and the links before one are never offered."""
    nodes: list[Node] = []
    for index, node in enumerate(body if contains(body, Goto) else ()):
        nodes.append(with_bodies(node, without_unreachable))
        if queries.always_leaves(nodes[-1:]):
            return [*transform(nodes[:-1], _as_text), *never_shown(body[index + 1 :]), *transform(nodes[-1:], _as_text)]
    return nodes or body


def _as_text(node: Node) -> Body:
    if not isinstance(node, Link):
        return [node]
    remark = () if node.aside else [Remark(f"Never offered: {plain_text(node.label)}")]
    return [*remark, *never_shown(node.body), *(node.label if node.in_prose and not node.aside else ())]


def never_shown(body: Body) -> Body:
    """The comments that keep a record of markup which cannot run."""
    words = plain_text(body)
    kept = [replace(note, inert=True) if isinstance(note, Lost) else note for note in queries.notes(body)]
    return [*kept, Remark(f"Never shown: {words}")] if words else kept


def with_own_temporaries(body: Body, number: int, origin: Origin) -> Body:
    """Those of the passage's temporary variables that are read get names of their own, and a fresh start."""
    if not queries.temporaries(body):
        return body
    sources: dict[str, set[str]] = {}
    for node in walk(body):
        name = queries.root(node.target) if isinstance(node, Set) else ""
        read = {variable.partition(".")[0] for variable in queries.variables(terms_read(node))}
        sources.setdefault(name if name.startswith("_") else "", set()).update(read)
    needed = reachable([""], lambda name: sources.get(name, ()))

    def own(term: Term) -> Term:
        return Var(in_passage(term.name, number)) if isinstance(term, Var) and term.name[0] == "_" else term

    def change(node: Node) -> Body:
        if isinstance(node, Set):
            name = queries.root(node.target)
            if name.startswith("_") and name not in needed and not may_do_more(node.value):
                return ()
            node = replace(node, target=own(node.target))
        return [with_terms(replace(node, ask=own(node.ask)) if isinstance(node, Link) and node.ask else node, own)]

    body, stale = transform(body, change), set[str]()
    for node in reversed(body):
        stale = stale - {queries.written(node) if isinstance(node, Set) else ""} | queries.reads([node])
    return [*(Set(Var(name), Const(None), origin) for name in sorted(stale & queries.temporaries(body))), *body]
