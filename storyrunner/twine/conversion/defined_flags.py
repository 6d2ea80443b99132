"""SugarCube can ask whether a variable has been set yet. Each one that is asked about gets a flag."""

from storyrunner.twine.conversion import queries
from storyrunner.twine.terms import Const, Op, Term, Var
from storyrunner.twine.traversal import transform, with_terms
from storyrunner.twine.tree import Body, Node, Set


class DefinedFlags:
    def __init__(self, story: Body) -> None:
        self._asked = queries.subjects_of("defined", story)

    def convert(self, body: Body) -> Body:
        return transform(body, self._node) if self._asked else body

    def _node(self, node: Node) -> Body:
        node = with_terms(node, _as_flag)
        if isinstance(node, Set) and isinstance(node.target, Var) and not queries.is_self_update(node):
            names = sorted({node.target.name, queries.root(node.target)} & self._asked)
            return [node, *(Set(_flag(name), Const(node.value != Const(None)), node.origin) for name in names)]
        return [node]


def _flag(name: str) -> Var:
    return Var(f"{name.replace('.', ' ')} is set")


def _as_flag(term: Term) -> Term:
    match term:
        case Op("defined", (Var(name),)):
            return _flag(name)
    return term
