"""The story's variables: the one type that each is given, and a name that a story may use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from storyrunner.core.expression import COMPARISONS
from storyrunner.core.operators import Type
from storyrunner.support.words import nfc
from storyrunner.syntax.expressions import is_name
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.queries import root, variables
from storyrunner.twine.conversion.values import Values
from storyrunner.twine.terms import UNKNOWN, Const, Op, Term, Var, is_op, parts
from storyrunner.twine.traversal import terms_read, walk
from storyrunner.twine.tree import Body, If, Link, Node, Print, Set

_NUMERIC = {"-", "*", "/", "%", "negative", "random", "min", "max", "abs", "floor", "ceil", "round", "trunc", "visits"}
_RANK: tuple[Type, ...] = ("text", "number", "flag")
_ROUNDS = 20


@dataclass
class Variable:
    kind: Type
    free: bool = False
    """Text that is built from values. It can be shown, but not compared."""
    asked: bool = False
    """The reader types it. As text, it can be compared only with fixed words."""
    bound: int = 0
    """How far from 0 a typed number may be."""
    largest: int = 0
    """The largest size of any number that it is set to, and so of its start value."""
    name: str = ""


class Variables:
    def __init__(self, story: Body, touched_by_lost_code: set[str], bounds: dict[str, int]) -> None:
        self._bounds = bounds
        self.all: dict[str, Variable] = {}
        self.values = Values(story)
        self.compared: set[str] = set()
        self.shown: set[str] = set()
        self._named: dict[object, Variable] = {}
        self._taken: set[str] = {"health"}
        nodes = list(walk(story))
        self._type_assigned(nodes)
        self._out_of_sight = touched_by_lost_code | self.assigned | {"$setup", "$settings"}
        self._out_of_sight |= {queries.wholes(name)[0] for name in self.assigned}
        self._wholes = {whole for name in self.assigned for whole in queries.wholes(name)}
        for node in nodes:
            self._note_uses(node)
        self._assume(map(Var, sorted(self.shown)), "number")
        self._find_free(nodes)

    def _type_assigned(self, nodes: list[Node]) -> None:
        sources: dict[str, list[Term]] = {}
        for node in nodes:
            if isinstance(node, Set):
                name = queries.written(node)
                sources.setdefault(name or root(node.target), []).append(node.value if name else UNKNOWN)
            elif isinstance(node, Link) and isinstance(node.ask, Var):
                sources.setdefault(node.ask.name, []).append(
                    Const(1 if temporary_name(node.ask.name) in self._bounds else "?")
                )
        self.assigned = set(sources)
        for _ in range(_ROUNDS):
            before = {name: variable.kind for name, variable in self.all.items()}
            for name, terms in sources.items():
                if kind := self._common_kind(terms):
                    self.all.setdefault(name, Variable(kind)).kind = kind
            if before == {name: variable.kind for name, variable in self.all.items()}:
                break
        self.assigned -= {name for name, terms in sources.items() if set(terms) == {Const(None)}}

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
            case Op("or", (_, Const(str() | int()) as fallback)):
                return self.kind_of(fallback)
            case Op(name) if name in (*COMPARISONS, "and", "or", "not"):
                return "flag"
        return "number" if is_op(term, "number", *_NUMERIC) else None

    def _note_uses(self, node: Node) -> None:
        if isinstance(node, Print) or (isinstance(node, Set) and self.kind_of(node.target) == "text"):
            self.shown |= variables([node.value])
        for term in terms_read(node):
            if isinstance(node, If):
                self.compared |= variables([term])
                self._assume([term], "flag")
            for part in parts(term):
                if isinstance(part, Op):
                    self._note_operation(part)
        match node:
            case Set(Var(name), Const(int(number))) if name in self.all:
                self.all[name].largest = max(self.all[name].largest, abs(number))

    def _note_operation(self, term: Op) -> None:
        if term.name in ("==", "!="):
            self.compared |= variables([term])
            self._assume(term.args, self.kind_of(term.args[0]) or self.kind_of(term.args[1]) or "flag")
        elif term.name in ("and", "or", "not", *_NUMERIC, *COMPARISONS):
            self._assume(term.args, "flag" if term.name in ("and", "or", "not") else "number")

    def _assume(self, terms: Iterable[Term], kind: Type) -> None:
        """A variable that is never set keeps its start value, unless code that stays behind may set it."""
        for term in terms:
            if isinstance(term, Var) and term.name not in self.all and self.is_never_set(term.name):
                self.all[term.name] = Variable(kind)

    def is_never_set(self, name: str) -> bool:
        return name not in self._wholes and self._out_of_sight.isdisjoint(queries.wholes(name))

    def _find_free(self, nodes: list[Node]) -> None:
        for node in nodes:
            if isinstance(node, Link) and isinstance(node.ask, Var):
                variable = self.all[node.ask.name]
                variable.asked, variable.bound = True, self._bounds.get(temporary_name(node.ask.name), 0)
            elif isinstance(node, Set) and isinstance(node.target, Var) and self.kind_of(node.target) == "text":
                name = node.target.name
                if self.kind_of(node.value) and not is_choice_of_constants(node.value):
                    listable = all(map(self.values.are_all_known, variables([node.value])))
                    self.all[name].free |= name not in self.compared or not listable

    def name(self, name: str) -> str:
        """What the story calls it. Temporary variables of one name and type share a variable."""
        variable = self.all[name]
        if not variable.name:
            written = temporary_name(name)
            key = (written, variable.kind, variable.free, variable.asked) if name.startswith("_") else name
            variable.name = self._named.setdefault(key, variable).name or self._unused(written)
        return variable.name

    def _unused(self, written: str) -> str:
        letters = "".join(c if f"a{c}".isidentifier() else " " for c in nfc(written))
        stem = nfc("_".join(letters.lstrip("_").split())[:60]) or "value"
        stem = stem if stem.isidentifier() else f"v_{stem}"
        if stem == "health" or not is_name(stem) or stem.lower() in ("yes", "no", "on", "off", "null"):
            stem += "_value"
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name)
        return name

    def used(self) -> list[Variable]:
        """Those that have been given a name, in the order in which the story first sets them."""
        named = {id(variable) for variable in self._named.values()}
        return [variable for variable in self.all.values() if id(variable) in named]


def in_passage(name: str, number: int) -> str:
    """A temporary variable's name, made different for each passage."""
    head, dot, rest = name.partition(".")
    return f"{head}@{number}{dot}{rest}"


def temporary_name(name: str) -> str:
    return re.sub(r"@[0-9]+", "", name) if name.startswith("_") else name


def is_choice_of_constants(term: Term) -> bool:
    match term:
        case Op("if", (_, *outcomes)) | Op("either", (*outcomes,)):
            return all(map(is_choice_of_constants, outcomes))
    return isinstance(term, Const)
