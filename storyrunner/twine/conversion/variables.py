"""The story's variables: the values that each can have, its one type, and a name that a story may use."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, groupby

from storyrunner.core.expression import COMPARISONS
from storyrunner.core.operators import Type
from storyrunner.support.words import nfc
from storyrunner.syntax.expressions import is_name
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.constant_folding import entries_of, fold
from storyrunner.twine.passages import Origin
from storyrunner.twine.terms import UNKNOWN, Const, Op, Term, Var, is_op, op, parts, shown, substitute
from storyrunner.twine.traversal import terms_read, walk
from storyrunner.twine.tree import Body, Branch, If, Link, Node, Pick, Print, Set, when

_MOST_CASES = 5000
Candidates = Callable[[str], Sequence[Const]]
Leaf = Callable[[Const], Body | None]
_NUMERIC = {"-", "*", "/", "%", "negative", "random", "min", "max", "abs", "floor", "ceil", "round", "trunc", "visits"}
_RANK: tuple[Type, ...] = ("text", "number", "flag")
_ROUNDS = 20
_UNITS = {1: "", 10: " tenths", 100: " hundredths", 1000: " thousandths"}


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
        for key, part in entries_of(value, 0) if is_op(value, "record") else ():
            self._note(fold(op("get", target, key)), part)
        if isinstance(target, Var):
            self._sources.setdefault(target.name, []).append(value)

    def of(self, name: str) -> list[Const]:
        """The constants that the variable is ever given, directly or through other variables."""
        return self._trace(name)[0]

    def spellings(self, name: str) -> dict[str, set[str]]:
        """Its texts, by what is left of each without the spaces around it."""
        texts = sorted((v.value for v in self.of(name) if isinstance(v.value, str)), key=str.strip)
        return defaultdict(set, {core: set(alike) for core, alike in groupby(texts, str.strip)})

    def are_all_known(self, *names: str) -> bool:
        return all(self._trace(name)[1] for name in names)

    def _trace(self, name: str) -> tuple[list[Const], bool]:
        match self._sources.get(name):
            case [Var(original)] if len(self._sources.get(original, ())) > 1:  # Many may be copies of one.
                name = original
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


def case_split(whole: Term, candidates: Candidates, leaf: Leaf, origin: Origin, more: int = 0) -> Body | None:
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
            drawn = [split(fold(substitute(term, draw, outcome, 1)), depth - 1) for outcome in _outcomes(draw)]
            return None if None in drawn else [Pick(tuple(body or () for body in drawn))]
        tests = [(Var(name), value) for name in sorted(queries.variables([term]))[:1] for value in candidates(name)]
        ways = ((op("==", *test), split(fold(substitute(term, *test)), depth - 1)) for test in tests)
        branches = [Branch(test, body, origin) for test, body in ways if body is not None]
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


@dataclass
class Variable:
    kind: Type
    free: bool = False  # Text that is built from values. It can be shown, but not compared.
    asked: bool = False  # The reader types it. As text, it can be compared only with fixed words.
    scale: int = 1  # A story's numbers are whole, so one with decimals counts in tenths, hundredths or thousandths.
    bound: int = 0  # How far from 0 a typed number may be.
    largest: int = 0  # The largest size of any number that it is set to, and so of its start value.
    name: str = ""


class Variables:
    def __init__(self, story: Body, touched_by_lost_code: set[str], bounds: dict[str, int]) -> None:
        self._bounds = bounds
        self.all: dict[str, Variable] = {}
        self.values = Values(story)
        self.compared: set[str] = set()
        self.shown: set[str] = set()
        self._named: dict[object, Variable] = {}
        self._taken: set[str] = set()
        nodes = list(walk(story))
        self._type_assigned(nodes)
        self._out_of_sight = touched_by_lost_code | self.assigned | {"$setup", "$settings"}
        self._out_of_sight |= {queries.wholes(name)[0] for name in self.assigned}
        self._wholes = {whole for name in self.assigned for whole in queries.wholes(name)}
        for node in nodes:
            self._note_uses(node)
        for node in nodes * 3 if any(variable.scale > 1 for variable in self.all.values()) else ():
            self._note_uses(node)  # Decimals pass from one variable to the next.
        self._assume(map(Var, sorted(self.shown)), "number")
        self._find_free(nodes)

    def _type_assigned(self, nodes: list[Node]) -> None:
        sources: dict[str, list[Term]] = {}
        for node in nodes:
            if isinstance(node, Set):
                name = queries.written(node)
                sources.setdefault(name or queries.root(node.target), []).append(node.value if name else UNKNOWN)
            elif isinstance(node, Link) and isinstance(node.ask, Var):
                is_number = temporary_name(node.ask.name) in self._bounds
                sources.setdefault(node.ask.name, []).append(Const(1 if is_number else "?"))
        self.assigned, self._signed = set(sources), set(self._bounds)
        for _ in range(_ROUNDS):
            before = len(self._signed), [variable.kind for variable in self.all.values()]
            for name, terms in sources.items():
                self._signed.update([name] if any(map(self.may_be_negative, terms)) else ())
                if kind := self._common_kind(terms):
                    self.all.setdefault(name, Variable(kind)).kind = kind
            if before == (len(self._signed), [variable.kind for variable in self.all.values()]):
                break
        self.assigned -= {name for name, terms in sources.items() if set(terms) == {Const(None)}}

    def may_be_negative(self, term: Term) -> bool:
        if isinstance(term, Op):
            return term.name in ("-", "negative") or (term.name != "abs" and any(map(self.may_be_negative, term.args)))
        return term.name in self._signed if isinstance(term, Var) else shown(term.value).startswith("-")

    def _common_kind(self, terms: Iterable[Term]) -> Type | None:
        """Twine's variables start at 0, so writers also use 0 for `false`, and "" for nothing at all."""
        kinds = {term: self.kind_of(term) for term in terms}
        telling = {kind for term, kind in kinds.items() if term not in (Const(0), Const(""))} - {None}
        return next((kind for kind in _RANK if kind in (telling or set(kinds.values()))), None)

    def kind_of(self, term: Term) -> Type | None:
        match term:
            case Const(bool()):
                return "flag"
            case Const(str()) | Op("text" | "upper" | "lower" | "trim" | "capital"):
                return "text"
            case Const(value):
                return None if value is None else "number"
            case Var(name):
                return self.all[name].kind if name in self.all else None
            case Op("if", (_, *outcomes)) | Op("either", (*outcomes,)):
                return self._common_kind(outcomes)
            case Op("+", sides):
                kinds = set(map(self.kind_of, sides))
                return "text" if "text" in kinds else "number" if kinds != {None} else None
            case Op("or" | "and" as name, sides):  # In JavaScript, each gives one of its sides.
                return self._common_kind(sides[name == "and" :]) or "flag"
            case Op(name) if name in (*COMPARISONS, "not"):
                return "flag"
        return "number" if is_op(term, "number", "units", *_NUMERIC) else None

    def _note_uses(self, node: Node) -> None:
        if isinstance(node, Print) or (isinstance(node, Set) and self.kind_of(node.target) == "text"):
            self.shown |= queries.variables([node.value])
        for term in terms_read(node):
            if isinstance(node, If):
                self.compared |= queries.variables([term])
                self._assume([term], "flag")
            for part in parts(term):
                if isinstance(part, Op):
                    self._note_operation(part)
        if isinstance(node, Set) and (variable := self.all.get(queries.written(node) or "")):
            for number in self.summands(node.value) if variable.kind == "number" else ():
                scale = next((scale for scale in _UNITS if scale % number.denominator == 0), 1)
                variable.scale, variable.largest = max(variable.scale, scale), max(variable.largest, abs(int(number)))

    def summands(self, term: Term) -> list[int | Fraction]:
        """The numbers in a sum. A variable stands for its smallest step."""
        if isinstance(term, Var) and term.name in self.all:
            return [Fraction(1, self.all[term.name].scale)] * (self.all[term.name].scale > 1)
        inner = [number for side in term.args for number in self.summands(side)] if is_op(term, "+", "-") else []
        return [term.value] if isinstance(term, Const) and isinstance(term.value, int | Fraction) else inner

    def _note_operation(self, term: Op) -> None:
        if term.name in ("==", "!="):
            self.compared |= queries.variables([term])
            self._assume(term.args, self.kind_of(term.args[0]) or self.kind_of(term.args[1]) or "flag")
        elif term.name in ("and", "or", "not", *_NUMERIC, *COMPARISONS) or self.kind_of(term) == "number":
            self._assume(term.args, "flag" if term.name in ("and", "or", "not") else "number")

    def _assume(self, terms: Iterable[Term], kind: Type) -> None:
        """A variable that is never set keeps its start value, unless code that stays behind may set it."""
        for term in terms:
            if isinstance(term, Var) and term.name not in self.all and self.is_never_set(term.name):
                self.all[term.name] = Variable(kind)

    def is_never_set(self, name: str) -> bool:
        return name not in self._wholes and self._out_of_sight.isdisjoint(queries.wholes(name))

    def _find_free(self, nodes: list[Node]) -> None:
        copies = [(queries.written(n), n.value.name) for n in nodes if isinstance(n, Set) and isinstance(n.value, Var)]
        tested = self.compared | {original for copy, original in copies if copy in self.compared}
        for node in nodes:
            if isinstance(node, Link) and isinstance(node.ask, Var):
                variable = self.all[node.ask.name]
                variable.asked, variable.bound = True, self._bounds.get(temporary_name(node.ask.name), 0)
            elif isinstance(node, Set) and isinstance(node.target, Var) and self.kind_of(node.target) == "text":
                name = node.target.name
                if self.kind_of(node.value) and not is_choice_of_constants(node.value):
                    listable = self.values.are_all_known(*queries.reads([node]))
                    self.all[name].free |= name not in tested or not listable

    def name(self, name: str) -> str:
        """What the story calls it. Temporary variables of one name and type share a variable."""
        variable = self.all[name]
        if not variable.name:
            written = temporary_name(name) + _UNITS[variable.scale]
            key = (written, variable.kind, variable.free, variable.asked, "@0" in name) if name[0] == "_" else name
            variable.name = self._named.setdefault(key, variable).name or self._unused(written)
        return variable.name

    def _unused(self, written: str) -> str:
        letters = "".join(c if f"a{c}".isidentifier() else " " for c in nfc(written))
        stem = nfc("_".join(letters.lstrip("_").split())[:60]) or "value"
        stem = stem if stem.isidentifier() else f"v_{stem}"
        if stem == "health" or not is_name(stem) or stem.lower() in ("yes", "no", "on", "off", "null"):
            stem += "_value"
        name = next(name for name in (f"{stem}_{n}" if n > 1 else stem for n in count(1)) if name not in self._taken)
        self._taken.add(name)
        return name


def in_passage(name: str, number: int) -> str:
    """A temporary variable's name, made different for each passage."""
    head, dot, rest = name.partition(".")
    return f"{head}@{number}{dot}{rest}"


def temporary_name(name: str) -> str:
    return re.sub(r"@[0-9]+", "", name) if name.startswith("_") else name


def is_choice_of_constants(term: Term) -> bool:
    if is_op(term, "if", "either"):
        return all(map(is_choice_of_constants, term.args[term.name == "if" :]))
    return isinstance(term, Const)
