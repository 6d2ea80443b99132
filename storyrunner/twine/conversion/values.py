"""The values that each variable can have, for turning a computed name into a choice between fixed ones."""

from collections.abc import Callable, Iterable, Sequence

from storyrunner.twine.conversion.facts import variables
from storyrunner.twine.conversion.folding import fold
from storyrunner.twine.passages import Origin
from storyrunner.twine.syntax.terms import Const, Op, Term, Var, op, parts, rewrite, substitute
from storyrunner.twine.syntax.tree import Body, Branch, If, Link, Pick, Set, walk, when

_MOST_CASES = 5000
Leaf = Callable[[Const], Body | None]


class Values:
    def __init__(self, trees: Iterable[Body], simplified: Callable[[Term], Term] = fold) -> None:
        self._sources: dict[str, list[Term]] = {}
        self._known: dict[str, tuple[list[Const], bool]] = {}
        for node in (node for tree in trees for node in walk(tree)):
            if isinstance(node, Set):
                self._note(fold(node.target), simplified(node.value))
            elif isinstance(node, Link) and node.ask:
                self._note(fold(node.ask), Op("typed"))

    def _note(self, target: Term, value: Term) -> None:
        if isinstance(target, Var):
            self._sources.setdefault(target.name, []).append(value)

    def of(self, name: str) -> list[Const]:
        """The constants that the variable is ever given, directly or through other variables."""
        return self._trace(name)[0]

    def are_all_known(self, name: str) -> bool:
        return self._trace(name)[1]

    def _trace(self, name: str) -> tuple[list[Const], bool]:
        if name not in self._known:
            found: dict[Const, None] = {}
            complete, seen = True, {name}
            pending = list(reversed(self._sources.get(name, [])))
            while pending:
                term = pending.pop()
                if isinstance(term, Const):
                    found[term] = None
                elif isinstance(term, Var):
                    if term.name not in seen and len(seen) < 100:
                        seen.add(term.name)
                        pending += reversed(self._sources.get(term.name, []))
                    complete &= term.name in seen
                elif term.name == "if":
                    pending += term.args[:0:-1]
                elif outcomes := _outcomes(term):
                    pending += reversed(outcomes)
                else:
                    complete = False
            self._known[name] = list(found), complete
        return self._known[name]


class Cases:
    """Spells out a term as conditions and draws that end in constants."""

    def __init__(self, candidates: Callable[[str], Sequence[Const]], leaf: Leaf, origin: Origin) -> None:
        self._candidates = candidates
        self._leaf = leaf
        self._origin = origin
        self._budget = _MOST_CASES

    def spell_out(self, term: Term) -> Body | None:
        """None if the term has no case for which the leaf gives a body, or too many cases."""
        body = self._body(term, 4)
        return body if self._budget >= 0 else None

    def _body(self, term: Term, depth: int) -> Body | None:
        self._budget -= 1
        if isinstance(term, Const):
            return self._leaf(term)
        if self._budget < 0 or not depth:
            return None
        if isinstance(term, Op) and term.name == "if":
            chosen, other = self._body(term.args[1], depth - 1), self._body(term.args[2], depth)
            if chosen is None or other is None:
                return None
            return [when(term.args[0], chosen, self._origin, other)]
        if draw := next((part for part in parts(term) if _outcomes(part)), None):
            drawn = [self._body(fold(_once(term, draw, outcome)), depth - 1) for outcome in _outcomes(draw)]
            return None if None in drawn else [Pick(tuple(body or () for body in drawn))]
        names = sorted(variables([term]))
        return self._by_value(term, Var(names[0]), depth) if names else None

    def _by_value(self, term: Term, variable: Var, depth: int) -> Body | None:
        cases = [
            (value, body)
            for value in self._candidates(variable.name)
            if (body := self._body(fold(substitute(term, variable, value)), depth - 1)) is not None
        ]
        if len(cases) < 2:
            return cases[0][1] if cases else None
        branches = [Branch(op("==", variable, value), body, self._origin) for value, body in cases[:-1]]
        return [If((*branches, Branch(None, cases[-1][1], self._origin)))]


def _outcomes(term: Term) -> Sequence[Term]:
    match term:
        case Op("either", outcomes) if len(outcomes) > 1:
            return outcomes
        case Op("random", (Const(int(low)), Const(int(high)))) if 0 < high - low < 200:
            return [Const(number) for number in range(low, high + 1)]
    return ()


def _once(term: Term, old: Term, new: Term) -> Term:
    """Two draws that are written alike are still two draws, so only the first is replaced."""
    replacements = [new]
    return rewrite(term, lambda part: replacements.pop() if replacements and part == old else part)
