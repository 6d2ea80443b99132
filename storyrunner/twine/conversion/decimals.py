"""A story's numbers are whole, so a variable that holds decimals counts in tenths or hundredths."""

from fractions import Fraction

from storyrunner.twine.conversion.constant_folding import fold_step, is_number
from storyrunner.twine.terms import Const, Op, Term, Var, op, rewrite
from storyrunner.twine.traversal import find, transform, with_terms
from storyrunner.twine.tree import Body, Node, Print, Set, Text, when

_UNITS = {10: "tenths", 100: "hundredths", 1000: "thousandths"}


class Decimals:
    def __init__(self, story: Body) -> None:
        self._scales: dict[str, int] = {}
        for node in find(story, Set):
            if isinstance(node.target, Var):
                for value in _summed_fractions(node.value):
                    scale = next((scale for scale in _UNITS if scale % value.denominator == 0), max(_UNITS))
                    self._scales[node.target.name] = max(scale, self._scales.get(node.target.name, 0))

    def convert(self, body: Body) -> Body:
        return transform(body, self._node) if self._scales else body

    def _counter(self, name: str) -> Var:
        return Var(f"{name} {_UNITS[self._scales[name]]}")

    def _node(self, node: Node) -> Body:
        match node:
            case Set(Var(name), value, origin) if name in self._scales:
                return [Set(self._counter(name), self._scaled(value, self._scales[name]), origin)]
            case Print(Var(name)) if name in self._scales:
                return _with_point(node, self._counter(name), self._scales[name])
        return [with_terms(node, self._in_units)]

    def _in_units(self, term: Term) -> Term:
        if isinstance(term, Var) and term.name in self._scales:
            return op("/", self._counter(term.name), Const(self._scales[term.name]))
        return term

    def _scaled(self, term: Term, scale: int) -> Term:
        match term:
            case Var(name) if self._scales.get(name) == scale:
                return self._counter(name)
            case Op("+" | "-" | "min" | "max" as name, sides):
                return op(name, *(self._scaled(side, scale) for side in sides))
            case Const() if not is_number(term):
                return term
        return fold_step(op("*", rewrite(term, self._in_units), Const(scale)))


def _summed_fractions(term: Term) -> list[Fraction]:
    match term:
        case Const(Fraction() as value):
            return [value]
        case Op("+" | "-", sides):
            return [value for side in sides for value in _summed_fractions(side)]
    return []


def _with_point(node: Print, counter: Var, scale: int) -> Body:
    """The number with a decimal point and all its places."""
    size, origin, style = op("abs", counter), node.origin, node.style
    places = [10**power for power in reversed(range(len(str(scale)) - 1))]
    digits = (op("%", op("floor", op("/", size, Const(place))), Const(10)) for place in places)
    return [
        when(op("<", counter, Const(0)), [Text("-", style)], origin),
        Print(op("floor", op("/", size, Const(scale))), origin, style),
        Text(".", style),
        *(Print(digit, origin, style) for digit in digits),
    ]
