"""Variables that last for one passage, and those that the conversion has to keep for itself."""

from collections.abc import Iterable
from dataclasses import replace

from storyrunner.twine.conversion import facts
from storyrunner.twine.conversion.variables import in_passage
from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax.terms import Const, Op, Term, Var, parts, rewrite
from storyrunner.twine.syntax.tree import Body, Link, Node, Set, terms_read, transform, walk, with_terms


def localise(body: Body, number: int, origin: Origin) -> Body:
    """Give the passage's temporary variables names of their own, and a fresh start at each visit."""
    if not any(name.startswith("_") for name in facts.writes(body)):
        return body
    read = facts.variables(term for node in walk(body) for term in terms_read(node) if not _is_counting_up(node))
    roots = {name.partition(".")[0] for name in read}

    def own(term: Term) -> Term:
        return Var(in_passage(term.name, number)) if isinstance(term, Var) and term.temporary else term

    def change(node: Node) -> Body:
        if isinstance(node, Set):
            name = facts.root(node.target)
            if name.startswith("_") and name not in roots and not _is_lost(node.value):
                return ()
            node = replace(node, target=own(node.target))
        elif isinstance(node, Link) and node.ask:
            node = replace(node, ask=own(node.ask))
        return [with_terms(node, lambda term: rewrite(term, own))]

    body = transform(body, change)
    stale = sorted(name for name in _read_before_set(body) & facts.writes(body) if name.startswith("_"))
    return [*(Set(Var(name), Const(None), origin) for name in stale), *body]


def _is_counting_up(node: Node) -> bool:
    return isinstance(node, Set) and facts.variables([node.value]) == {facts.written(node)}


def _is_lost(value: Term) -> bool:
    """It may do more than give a value, so it is worth a comment even if nothing reads it."""
    return any(isinstance(p, Op) and p.name in ("unknown", "call", "method", "macro") for p in parts(value))


def _read_before_set(body: Body) -> set[str]:
    settled: set[str] = set()
    stale: set[str] = set()
    for node in body:
        stale |= facts.reads([node]) - settled
        if isinstance(node, Set) and isinstance(node.target, Var):
            settled.add(node.target.name)
    return stale


class Definitions:
    """SugarCube can ask whether a variable has been set yet. Each one that is asked about gets a flag."""

    def __init__(self, trees: Iterable[Body]) -> None:
        self._asked = {
            part.args[0].name
            for tree in trees
            for node in walk(tree)
            for term in terms_read(node)
            for part in parts(term)
            if isinstance(part, Op) and part.name == "defined" and isinstance(part.args[0], Var)
        }

    def convert(self, body: Body) -> Body:
        return transform(body, self._node) if self._asked else body

    def _node(self, node: Node) -> Body:
        node = with_terms(node, lambda term: rewrite(term, _as_flag))
        if isinstance(node, Set) and isinstance(node.target, Var) and not _is_counting_up(node):
            names = sorted({node.target.name, facts.root(node.target)} & self._asked)
            return [node, *(Set(_flag(name), Const(node.value != Const(None)), node.origin) for name in names)]
        return [node]


def _flag(name: str) -> Var:
    return Var(f"{name.replace('.', ' ')} is set")


def _as_flag(term: Term) -> Term:
    match term:
        case Op("defined", (Var(name),)):
            return _flag(name)
    return term
