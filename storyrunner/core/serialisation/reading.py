"""Reading the core from JSON, which may be damaged or forged."""

import json
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, assert_never

from storyrunner.core.expression import Expr, Value, const
from storyrunner.core.operators import OPERATORS
from storyrunner.core.program import Program, Slot, Thing
from storyrunner.core.serialisation.shapes import (
    FORMAT,
    MOST_EXACT,
    REQUIRED,
    STEPS,
    TABLES,
    VERSION,
    Shape,
    fields_of,
    needs_tags,
    shape_of,
)
from storyrunner.core.serialisation.validation import Flaw, Validator, need
from storyrunner.core.steps import SlotNumber, Step
from storyrunner.core.text import Paragraph, Prose, Text, as_insert
from storyrunner.support.memory import collector_paused
from storyrunner.support.places import Place, Source
from storyrunner.support.words import code, printable

_VALUE, _PARAGRAPH, _SLOT, _INTS = map(shape_of, (Value, Paragraph, SlotNumber, tuple[int, ...]))
_NOUNS = {str: "text", bool: "true or false", int: "a whole number", list: "a list", dict: "an object"}
_AGAIN = "Compile the story again."


class CoreError(Exception):
    """A compiled story cannot be loaded. The message says where, why, and what to do."""


def loads(text: str | bytes) -> Program:
    with collector_paused():
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            raise CoreError(f"This compiled story is cut short, or is not JSON. {_AGAIN}") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise CoreError("This is not a compiled story. Check that it is the right file.")
        if type(data.get("version")) is int and data["version"] > VERSION:
            raise CoreError("This story was compiled by a newer storyrunner. Upgrade to load it.")
        reader = _Reader(data)
        try:
            return reader.read()
        except (Flaw, RecursionError) as error:
            cause = error if isinstance(error, Flaw) else "it is nested too deep"
            where = code("/".join(map(str, reader.trail)))
            raise CoreError(printable(f"This compiled story is damaged at {where}: {cause}. {_AGAIN}")) from None


def _expect(data: Any, kind: Any, length: int | None = None) -> Any:
    if type(data) is not kind:
        raise Flaw(f"it should be {_NOUNS[kind]}")
    if length is not None and len(data) != length:
        raise Flaw(f"it should be a list of {length}")
    return data


def _one_of(rows: list[Any], position: Any, noun: str) -> Any:
    if type(position) is not int or not 0 <= position < len(rows):
        raise Flaw(f"it should be the position of one of the {noun}")
    return rows[position]


class _Reader:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self.trail: list[str | int] = []
        """The keys that lead to what is being read."""
        self._records: list[tuple[list[str | int], Any]] = []
        self._expressions: list[Any] = []
        self._texts: dict[str, Text] = {}
        self._is_in_text = False

    def read(self) -> Program:
        data = self._data
        self._at(data, "version", lambda version: need(version in range(1, VERSION + 1), "it is not a version"))
        self._at(data, "texts", _expect, dict)
        self._slots = self._at(data, "story", self._at, "slots", _expect, list)
        self._sources = self._at(data, "sources", self._each, self._source)
        # Rows refer to each other, so all are made before any is filled.
        self._rows = {kind: self._at(data, name, self._each, self._blank, kind) for kind, name in TABLES.items()}
        self._at(data, "expressions", self._each, lambda form: self._expressions.append(self._form(form)))
        for kind, name in TABLES.items():
            self._at(data, name, self._each, lambda row, blanks: self._fill(row, next(blanks)), iter(self._rows[kind]))
        program: Program = self._at(data, "story", self._fill, object.__new__(Program))
        validator = Validator(program, self._rows)
        # The story and its slots first, since the other checks lean on theirs.
        for trail, record in sorted(self._records, key=lambda noted: not isinstance(noted[1], Program | Slot)):
            self.trail = trail
            validator.check(record)
        return program

    def _at(self, parent: Any, key: str, read: Callable[..., Any], *args: Any) -> Any:
        data = _expect(parent, dict).get(key)
        self.trail.append(key)
        found = read(data, *args)
        self.trail.pop()
        return found

    def _each(self, items: Any, read: Callable[..., Any], *args: Any) -> list[Any]:
        found = []
        for position, item in enumerate(_expect(items, list)):
            self.trail.append(position)
            found.append(read(item, *args))
            self.trail.pop()
        return found

    def _noted(self, record: Any) -> Any:
        """It is checked once all that it refers to has been read."""
        self._records.append((self.trail[:], record))
        return record

    def _source(self, data: Any) -> Source:
        source = Source(self._at(data, "name", _expect, str), "")
        source.line_starts = lines = self._at(data, "lines", self._value, _INTS)
        need(lines[:1] == (0,) and list(lines) == sorted(lines), "its `lines` should rise from 0")
        return source

    def _blank(self, data: Any, kind: type) -> Any:
        if kind is Step:
            need(self._at(data, "step", _expect, str) in STEPS, "there is no such step")
        return object.__new__(STEPS[data["step"]] if kind is Step else kind)

    def _fields(self, data: Any, record: type) -> dict[str, Any]:
        fields, values = fields_of(record), {}
        for key in _expect(data, dict).keys() - {field.key for field in fields} - {"step"}:
            raise Flaw(f"it has no use for {code(key)}")
        for attribute, key, shape, default in fields:
            if key not in data and default is REQUIRED:
                raise Flaw(f"its `{key}` is missing")
            values[attribute] = self._at(data, key, self._value, shape) if key in data else default
        return values

    def _fill(self, data: Any, record: Any) -> Any:
        for attribute, value in self._fields(data, type(record)).items():
            setattr(record, attribute, value)
        return self._noted(record)

    def _value(self, data: Any, shape: Shape) -> Any:
        match shape.kind:
            case "plain":
                return _expect(data, shape.type)
            case "literal":
                need(data in shape.parts, f"it should be one of {', '.join(shape.parts)}")
                return data
            case "slot" | "thing":
                _one_of(self._slots if shape.kind == "slot" else self._rows[Thing], data, f"{shape.kind}s")
                return data
            case "int":
                return _number(data)
            case "fraction":
                numerator, denominator = map(_number, _expect(data, list, 2))
                need(denominator > 0, "its denominator should be above 0")
                return Fraction(numerator, denominator)
            case "place":
                source, start, end = map(_number, _expect(data, list, 3))
                need(0 <= start <= end, "it should end after it starts")
                return Place(_one_of(self._sources, source, "sources"), start, end)
            case "words":
                return self._by_id(data, _expect, str)
            case "text":
                return self._text(data)
            case "expr":
                expr = self._expression(data)
                need(expr.op != "text" or self.trail[2:3] == ["writes"], "a `text` can only be written to a slot")
                return expr
            case "row":
                return _one_of(self._rows[shape.type], data, TABLES[shape.type])
            case "record":
                return self._noted(shape.type(**self._fields(data, shape.type)))
            case "list":
                return shape.type(self._each(data, self._value, shape.parts[0]))
            case "tuple":
                return tuple(map(self._value, _expect(data, list, len(shape.parts)), shape.parts))
            case "dict":
                return dict(self._each(data, self._value, Shape("tuple", tuple, shape.parts)))
            case "union":
                return self._member(data, shape)
        assert_never(shape.kind)

    def _member(self, data: Any, union: Shape) -> Any:
        if not needs_tags(union):
            (part,) = (part for part in union.parts if part.type is not type(None))
            if data is None or (part.kind == "words" and self._by_id(data, lambda words: words is None)):
                return None
            return self._value(data, part)
        tag = next(iter(data)) if type(data) is dict and len(data) == 1 else None
        for part in union.parts:
            if tag and tag == part.tag:
                return self._at(data, tag, self._value, part)
            if not part.tag and part.type is (int if tag == "big" else type(data)):
                return self._value(data, part)
        raise Flaw("it is of the wrong kind")

    def _by_id(self, id: Any, read: Callable[..., Any], *args: Any) -> Any:
        need(_expect(id, str) in self._data["texts"], f"there is no text {code(id)}")
        outer, self.trail = self.trail, ["texts"]
        found = self._at(self._data["texts"], id, read, *args)
        self.trail = outer
        return found

    def _text(self, data: Any) -> Text:
        # No text holds another by its id, or a few could stand for millions.
        if type(data) is not str or self._is_in_text:
            return self._paragraphs(data)
        if data not in self._texts:
            self._texts[data] = self._by_id(data, self._paragraphs)
        return self._texts[data]

    def _paragraphs(self, data: Any) -> Text:
        outer, self._is_in_text = self._is_in_text, True
        paragraphs = self._each(data, self._paragraph)
        self._is_in_text = outer
        return tuple(paragraphs)

    def _paragraph(self, data: Any) -> Any:
        return Prose(((data, 0),)) if type(data) is str else self._member(data, _PARAGRAPH)

    def _expression(self, data: Any) -> Expr:
        if type(data) is dict:
            insert = as_insert(self._at(data, "value", self._expression), self._at(data, "written", _expect, str))
            self._noted(insert)
            return insert
        expr = self._form(data) if type(data) is list else _one_of(self._expressions, data, "earlier expressions")
        if not isinstance(expr, Expr):
            raise Flaw("a table can stand only in a `case`")
        return expr

    def _form(self, form: Any) -> Expr | dict[int, Expr]:
        match form:
            case ["table", *rows]:
                return {_number(key): self._expression(row) for key, row in self._each(rows, _expect, list, 2)}
            case ["const", value]:
                expr = const(self._value(value, _VALUE))
            case ["slot", number]:
                expr = Expr("slot", value=self._value(number, _SLOT))
            case ["after", number, condition, supposed]:
                expr = Expr("after", tuple(map(self._expression, (condition, supposed))), self._value(number, _SLOT))
            case ["case", position, key, otherwise]:
                table = _expect(_one_of(self._expressions, position, "earlier expressions"), dict)
                expr = Expr("case", tuple(map(self._expression, (key, otherwise))), table)
            case ["fold", answer]:
                expr = Expr("fold", (self._expression(answer),))
            case ["text", str(id)]:
                expr = as_insert(Expr("text", value=self._text(id)), id)
            case [str(op), *args] if op in OPERATORS:
                expr = Expr(op, tuple(map(self._expression, args)))
            case _:
                raise Flaw("it is not an expression")
        self._noted(expr)
        return expr


def _number(data: Any) -> int:
    if type(data) is int and abs(data) <= MOST_EXACT:
        return data
    match data:
        case {"big": str(digits)} if re.fullmatch("-?[0-9]{1,4000}", digits):
            return int(digits)
    raise Flaw('it should be a whole number, written as {"big": "…"} from 2⁵³ on')
