"""SugarCube can ask whether a variable has been set yet. Each one that is asked about gets a flag."""

from collections.abc import Iterable

from storyrunner.twine.conversion import facts
from storyrunner.twine.syntax.terms import Const, Op, Term, Var, parts, rewrite
from storyrunner.twine.syntax.tree import Body, Node, Set, terms_read, transform, walk, with_terms


class Definitions:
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
        if isinstance(node, Set) and isinstance(node.target, Var) and not facts.is_self_update(node):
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
