"""The values that each variable can have, for turning a computed name into a choice between fixed ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from storyrunner.twine.conversion.constant_folding import fold
from storyrunner.twine.conversion.queries import variables
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import Const, Op, Term, Var, is_op, op, parts, rewrite, substitute
from storyrunner.twine.traversal import walk
from storyrunner.twine.tree import Body, Branch, If, Link, Pick, Set, when

_MOST_CASES = 5000
Leaf = Callable[[Const], Body | None]


class Values:
    def __init__(self, story: Body, simplified: Callable[[Term], Term] = fold) -> None:
        self._sources: dict[str, list[Term]] = {}
        self._known: dict[str, tuple[list[Const], bool]] = {}
        for node in walk(story):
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


def case_split(
    whole: Term, candidates: Callable[[str], Sequence[Const]], leaf: Leaf, origin: Origin, more: int = 0
) -> Body | None:
    """The term as conditions and draws that end in constants. None if no constant has a leaf, or too many do."""
    budget = _MOST_CASES + more

    def split(term: Term, depth: int) -> Body | None:
        nonlocal budget
        budget -= 1
        if isinstance(term, Const):
            return leaf(term)
        if budget < 0 or not depth:
            return None
        if is_op(term, "if"):
            chosen, other = split(term.args[1], depth - 1), split(term.args[2], depth)
            if term.args[2] == Const(None) and other is None:  # What a table gives for a key that it lacks.
                return chosen
            return None if chosen is None or other is None else [when(term.args[0], chosen, origin, other)]
        if draw := next((part for part in parts(term) if _outcomes(part)), None):
            drawn = [split(fold(_once(term, draw, outcome)), depth - 1) for outcome in _outcomes(draw)]
            return None if None in drawn else [Pick(tuple(body or () for body in drawn))]
        branches = [
            Branch(op("==", Var(name), value), body, origin)
            for name in sorted(variables([term]))[:1]
            for value in candidates(name)
            if (body := split(fold(substitute(term, Var(name), value)), depth - 1)) is not None
        ]
        if len(branches) < 2:
            return branches[0].body if branches else None
        return [If((*branches[:-1], replace(branches[-1], condition=None)))]

    cases = split(whole, 4)
    return cases if budget >= 0 else None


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
