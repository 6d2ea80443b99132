"""The story's variables: the one type that each is given, and a name that a story may use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from storyrunner.core.expression import COMPARISONS
from storyrunner.core.operators import Type
from storyrunner.support.words import nfc
from storyrunner.syntax.expressions import is_name
from storyrunner.twine.conversion.queries import root, variables
from storyrunner.twine.conversion.values import Values
from storyrunner.twine.terms import Const, Op, Term, Var, parts
from storyrunner.twine.traversal import terms_read, walk
from storyrunner.twine.tree import Body, If, Link, Node, Print, Set

_NUMERIC = {"-", "*", "/", "%", "negative", "random", "min", "max", "abs", "floor", "ceil", "round", "trunc", "visits"}
_RANK: tuple[Type, ...] = ("text", "number", "flag")
_ROUNDS = 20


@dataclass
class Variable:
    kind: Type
    free: bool = False
    """Text that the reader types or that is built from values. It can be shown, but not compared."""
    largest: int = 0
    """The largest size of any number that it is set to, and so of its start value."""
    name: str = ""


class Variables:
    def __init__(self, story: Body, touched_by_lost_code: set[str]) -> None:
        self.all: dict[str, Variable] = {}
        self.values = Values(story)
        self.assigned: set[str] = set()
        self.compared: set[str] = set()
        self.shown: set[str] = set()
        self._named: dict[tuple[str, Type, bool] | str, Variable] = {}
        self._taken: set[str] = {"health"}
        nodes = list(walk(story))
        self._type_assigned(nodes)
        self._out_of_sight = touched_by_lost_code | self.assigned | {"$setup", "$settings"}
        for node in nodes:
            self._note_uses(node)
        for name in self.shown - self.all.keys():
            self._assume(name, "number")
        self._find_free(nodes)

    def _type_assigned(self, nodes: list[Node]) -> None:
        sources: dict[str, list[Term]] = {}
        for node in nodes:
            if isinstance(node, Set):
                name = node.target.name if isinstance(node.target, Var) else root(node.target)
                sources.setdefault(name, []).append(node.value)
            elif isinstance(node, Link) and isinstance(node.ask, Var):
                sources.setdefault(node.ask.name, []).append(Const(""))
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
            case Const(str()) | Op("text" | "upper" | "lower" | "trim"):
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
        return "number" if isinstance(term, Op) and term.name in _NUMERIC else None

    def _note_uses(self, node: Node) -> None:
        if isinstance(node, Print) or (isinstance(node, Set) and self.kind_of(node.target) == "text"):
            self.shown |= variables([node.value])
        for term in terms_read(node):
            if isinstance(node, If):
                self.compared |= variables([term])
                self._assume_all([term], "flag")
            for part in parts(term):
                if isinstance(part, Op):
                    self._note_operation(part)
        match node:
            case Set(Var(name), Const(int(number))) if name in self.all:
                self.all[name].largest = max(self.all[name].largest, abs(number))

    def _note_operation(self, term: Op) -> None:
        if term.name in ("==", "!="):
            self.compared |= variables([term])
            self._assume_all(term.args, self.kind_of(term.args[0]) or self.kind_of(term.args[1]) or "flag")
        elif term.name in ("and", "or", "not"):
            self._assume_all(term.args, "flag")
        elif term.name in _NUMERIC or term.name in COMPARISONS:
            self._assume_all(term.args, "number")

    def _assume_all(self, terms: Iterable[Term], kind: Type) -> None:
        for term in terms:
            if isinstance(term, Var):
                self._assume(term.name, kind)

    def _assume(self, name: str, kind: Type) -> None:
        """A variable that is never set keeps its start value, unless code that stays behind may set it."""
        if name not in self.all and self.is_never_set(name):
            self.all[name] = Variable(kind)

    def is_never_set(self, name: str) -> bool:
        return name not in self._out_of_sight and name.partition(".")[0] not in self._out_of_sight

    def _find_free(self, nodes: list[Node]) -> None:
        for node in nodes:
            if isinstance(node, Link) and isinstance(node.ask, Var):
                variable = self.all[node.ask.name]
                variable.free |= variable.kind == "text" and not self.is_password(node.ask.name)
            elif isinstance(node, Set) and isinstance(node.target, Var) and self.kind_of(node.target) == "text":
                name = node.target.name
                if self.kind_of(node.value) and not is_choice_of_constants(node.value):
                    listable = all(map(self.values.are_all_known, variables([node.value])))
                    self.all[name].free |= name not in self.compared or not listable

    def is_password(self, name: str) -> bool:
        """Typed text that is only ever compared. Its right answers can be commands."""
        return name in self.compared and name not in self.shown

    def declare_flag(self, name: str) -> Var:
        self.all.setdefault(name, Variable("flag"))
        return Var(name)

    def name(self, name: str) -> str:
        """What the story calls it. Temporary variables of one name and type share a variable."""
        variable = self.all[name]
        if not variable.name:
            written = temporary_name(name)
            key = (written, variable.kind, variable.free) if name.startswith("_") else name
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
