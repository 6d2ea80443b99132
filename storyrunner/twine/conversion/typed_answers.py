"""What the reader types: a number where the story uses it as one, and otherwise words to show or compare."""

from dataclasses import replace

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import fold_step
from storyrunner.twine.terms import Const, Op, Term, Var, is_op, op, uses
from storyrunner.twine.traversal import find, transform, with_terms
from storyrunner.twine.tree import Body, Branch, If, Link, Node, Print, Set

_TIDYING = ("trim", "lower", "upper")
_ARITHMETIC = ("number", "-", "*", "/", "%", "<", "<=", ">", ">=")
_USUAL_BOUND = 9999


class TypedAnswers:
    def __init__(self, story: Body) -> None:
        self._asked = {link.ask.name for link in find(story, Link) if isinstance(link.ask, Var)}
        self.bounds: dict[str, int] = {}
        """How far from 0 each typed number may be."""
        if not self._asked:
            return
        self._shown = queries.variables(node.value for node in find(story, Print))
        self._marks: dict[str, dict[Const, None]] = {}
        for test in queries.operations(story, *COMPARISONS):
            for name in queries.variables([test]):
                self._marks.setdefault(name, {}).update((side, None) for side in test.args if isinstance(side, Const))
        sums = {
            side.name for term in queries.operations(story, *_ARITHMETIC) for side in term.args if isinstance(side, Var)
        }
        changes = [node for node in find(story, Set) if queries.written(node) in self._asked]
        self._changed = {
            queries.written(n) for n in changes if _bare(n.value) != n.target and not isinstance(n.value, Const)
        }
        for name in self._asked & sums:
            marks = [*self._marks.get(name, ()), *(node.value for node in changes if queries.written(node) == name)]
            sizes = [10 * abs(n.value) for n in map(_as_number, marks) if isinstance(n, Const) and type(n.value) is int]
            self.bounds[name] = self.bounds[f"{name} typed"] = min(max([_USUAL_BOUND, *sizes]), 10**15)

    def convert(self, body: Body) -> Body:
        return transform(body, self._node) if self._asked else body

    def _node(self, node: Node) -> Body:
        name = queries.written(node) or ""
        match node := with_terms(node, self._comparison):
            case Link(ask=Var() as number) if name in self.bounds and name in self._changed:
                # Bounds would clamp what the story goes on to work out, so they are on another variable.
                typed = Var(f"{name} typed")
                return [replace(node, ask=typed, body=[Set(number, typed, node.origin), *node.body])]
            case Set(target, value) if name in self._asked and _bare(value) == target:
                return [node] if name in self._shown and uses(value, "lower", "upper") else ()
            case Set(_, Const() as value) if name in self.bounds:
                return [replace(node, value=_as_number(value))]
            case Set(target, value, origin) if name in self._marks and name not in self._shown:
                if isinstance(source := _bare(value), Var) and source.name in self._asked - self.bounds.keys():
                    # A copy of typed words cannot be compared, so it is given whichever of the tested ones they are.
                    ways = [Branch(op("==", source, m), [Set(target, m, origin)], origin) for m in self._marks[name]]
                    return [If((*ways, Branch(None, [Set(target, Const("?"), origin)], origin)))]
        return [node]

    def _comparison(self, term: Term) -> Term:
        match term:
            case Op("==" | "!=" as sign, (left, Const() as mark) | (Const() as mark, left)):
                if isinstance(answer := _bare(left), Var) and answer.name in self._asked:
                    return op(sign, answer, _as_number(mark) if answer.name in self.bounds else mark)
        return term


def _bare(term: Term) -> Term:
    """Typed words are compared without regard to capitals and spaces in any case."""
    return _bare(term.args[0]) if is_op(term, "number", *_TIDYING) and term.args else term


def _as_number(term: Term) -> Term:
    return number if isinstance(number := fold_step(op("number", term)), Const) else term
