"""The form that each type of the core takes in JSON. It follows from the annotations, so a new field needs no code."""

import dataclasses
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from storyrunner.core import steps
from storyrunner.core.expression import Expr
from storyrunner.core.program import Thing
from storyrunner.core.steps import UNLINKED, Offer, Site, State, Step, Wait
from storyrunner.core.text import Text
from storyrunner.support.places import Place

FORMAT = "storyrunner core"
VERSION = 1
MOST_EXACT = 2**53 - 1
"""The largest whole number that JavaScript tells from its neighbours."""

TABLES: dict[type, str] = {State: "states", Thing: "things", Offer: "offers", Site: "sites", Step: "steps"}
"""What is shared, or can lead back to itself, stands once in a table and is referred to by its position."""
STEPS = {name.lower(): kind for name, kind in vars(steps).items() if Step in getattr(kind, "__bases__", ())}
REQUIRED = object()

Kind = Literal["plain", "int", "slot", "thing", "words", "literal", "fraction", "place", "expr", "text", "row"]
_LEAVES: dict[Any, Kind] = {
    **dict.fromkeys((str, bool, NoneType), "plain"),
    int: "int",
    Fraction: "fraction",
    Place: "place",
    Expr: "expr",
    Text: "text",
    **dict.fromkeys(TABLES, "row"),
}


class Shape(NamedTuple):
    kind: Kind | Literal["record", "list", "tuple", "dict", "union"]
    type: Any
    """The class of its values."""
    parts: tuple[Any, ...] = ()
    """The shapes of its members, or the values of a literal."""

    @property
    def tag(self) -> str | None:
        """What marks it in a union, unless JSON's own types are enough."""
        if self.type in (str, int, bool, NoneType):
            return None
        return self.type.__name__.lower() if self.kind in ("row", "record") else self.kind


@cache
def shape_of(hint: Any) -> Shape:
    origin, args = get_origin(hint), get_args(hint)
    if hint in _LEAVES:
        return Shape(_LEAVES[hint], origin or hint)
    if hint is Wait:
        return shape_of(Step)
    if origin is None:
        return Shape("record", hint)
    if origin is Annotated:
        return Shape(args[1], args[0])
    if origin is Literal:
        return Shape("literal", str, args)
    if origin in (Union, UnionType):
        # A bool is an int too, so an int has to be tried last.
        members = (*args, bool) if int in args else args
        return Shape("union", object, tuple(sorted(map(shape_of, members), key=lambda part: part.type is int)))
    if origin in (list, set) or args[-1] is ...:
        return Shape("list", origin, (shape_of(args[0]),))
    return Shape("dict" if origin is dict else "tuple", origin, tuple(map(shape_of, args)))


def needs_tags(union: Shape) -> bool:
    return sum(part.type is not NoneType for part in union.parts) > 1


class Field(NamedTuple):
    attribute: str
    key: str
    """A private attribute is written from the property of this name."""
    shape: Shape
    default: Any
    """With this value it is left out."""


@cache
def fields_of(record: Any) -> list[Field]:
    if dataclasses.is_dataclass(record):
        stored = [each for each in dataclasses.fields(record) if each.metadata.get("stored", True)]
        defaults = {each.name: each.default for each in stored}
    else:
        defaults = dict.fromkeys(record._fields, dataclasses.MISSING) | record._field_defaults
    hints = get_type_hints(record, localns={"Thing": Thing}, include_extras=True)
    fields = []
    for name, default in defaults.items():
        if default is dataclasses.MISSING or default is UNLINKED:
            default = None if NoneType in get_args(hints[name]) else REQUIRED
        fields.append(Field(name, name.lstrip("_"), shape_of(hints[name]), default))
    return fields
