"""Writing the core as JSON."""

import json
import os
from typing import Any, assert_never

from storyrunner.core.expression import Expr, Value
from storyrunner.core.program import Page, Program, Thing
from storyrunner.core.serialisation.shapes import (
    FORMAT,
    MOST_EXACT,
    TABLES,
    VERSION,
    Shape,
    fields_of,
    needs_tags,
    shape_of,
)
from storyrunner.core.steps import Show, State, Step, path_to
from storyrunner.core.text import Message, Paragraph, Prose, Text
from storyrunner.support.places import Source

_VALUE, _PARAGRAPH = shape_of(Value), shape_of(Paragraph)


def dumps(program: Program, bare: bool = False) -> str:
    """The same story always gives the same text, in ASCII.

    A `bare` core has the same course, but no places or paths, and no paragraph of a state's that is only words.
    """
    return json.dumps(_Writer(program, bare).write(), separators=(",", ":"))


class _Writer:
    def __init__(self, program: Program, bare: bool) -> None:
        self._program = program
        self._bare = bare
        self._rows: dict[type, dict[Any, int]] = {kind: {} for kind in TABLES}
        self._pending: list[tuple[type, Any]] = []
        self._sources: dict[Source, int] = {}
        self._texts: dict[str, Any] = {}
        self._expressions: list[list[Any]] = []
        self._by_object: dict[Expr, int] = {}
        self._by_form: dict[str, int] = {}
        self._cases: dict[int, int] = {}

    def write(self) -> dict[str, Any]:
        # Their positions are their numbers.
        for numbered in (*self._program.states, *self._program.world.things):
            self._row(type(numbered), numbered)
        story = self._record(self._program, "story")
        tables: dict[str, list[Any]] = {name: [] for name in TABLES.values()}
        # The list grows as it is read. Following the steps by recursion would overflow the stack.
        for kind, row in self._pending:
            head = {"step": type(row).__name__.lower()} if kind is Step else {}
            tables[TABLES[kind]].append(head | self._record(row, getattr(row, "path", "")))
        sources = [{"name": source.name, "lines": list(source.line_starts)} for source in self._sources]
        if self._bare:
            # Saves know a story by the name of its file.
            sources = [{"name": os.path.basename(self._program.place.source.name), "lines": [0]}]
        return {
            "format": FORMAT,
            "version": VERSION,
            "story": story,
            **tables,
            "expressions": self._expressions,
            "texts": dict(sorted(self._texts.items())),
            "sources": sources,
        }

    def _row(self, kind: type, row: Any) -> int:
        rows = self._rows[kind]
        if row not in rows:
            rows[row] = len(rows)
            self._pending.append((kind, row))
        return rows[row]

    def _record(self, record: Any, path: str) -> dict[str, Any]:
        written = {}
        is_named = isinstance(record, Thing) or (isinstance(record, State) and record.room)
        for _, key, shape, default in fields_of(record.__class__):
            value = getattr(record, key)
            if self._bare and key == "text" and isinstance(record, State):
                value = tuple(paragraph for paragraph in value if not _is_only_words(paragraph))
            if is_named and key in ("title", "article"):
                # English can do without these, but a translation may need them.
                written[key] = self._words(value, f"{path}/{key}")
            elif value != default:
                # An option's own label has the same path.
                name = "type" if isinstance(record, Show) and key == "label" else key
                written[key] = self._value(value, shape, path, name)
        return written

    def _value(self, value: Any, shape: Shape, path: str = "", key: str = "") -> Any:
        """A text that is found here has the id `path/key`. With no path it is written in place."""
        match shape.kind:
            case "plain" | "literal" | "slot" | "thing":
                return value
            case "int":
                return _exact(value)
            case "fraction":
                return [_exact(value.numerator), _exact(value.denominator)]
            case "place" if self._bare:
                return [0, 0, 0]
            case "place":
                return [self._sources.setdefault(value.source, len(self._sources)), value.start, value.end]
            case "words":
                return self._words(value, f"{path}/{key}")
            case "text":
                return self._text(value, path and f"{path}/{key}")
            case "expr":
                return self._insert(value) if value.written and value.op != "text" else self._expression(value)
            case "row":
                return self._row(shape.type, value)
            case "record":
                return self._record(value, path_to("pages", value.id) if isinstance(value, Page) else path)
            case "list":
                items = enumerate(sorted(value) if shape.type is set else value, 1)
                return [self._value(item, shape.parts[0], path, f"{key}/{position}") for position, item in items]
            case "tuple":
                return [self._value(item, part) for item, part in zip(value, shape.parts, strict=True)]
            case "dict":
                keys, values = shape.parts
                under = f"{key}/" if values.kind == "words" else ""
                return [
                    [self._value(name, keys), self._value(item, values, path, f"{under}{name}")]
                    for name, item in value.items()
                ]
            case "union":
                part = next(part for part in shape.parts if isinstance(value, part.type))
                written = self._value(value, part, path, key)
                return {part.tag: written} if part.tag and needs_tags(shape) else written
        assert_never(shape.kind)

    def _words(self, words: str | None, id: str) -> str:
        self._texts[id] = words
        return id

    def _text(self, text: Text, id: str) -> Any:
        if not id or all(isinstance(paragraph, Message) for paragraph in text):
            return list(map(self._paragraph, text))
        if id not in self._texts:
            self._texts[id] = self._text(text, "")
        return id

    def _paragraph(self, paragraph: Paragraph) -> Any:
        match paragraph:
            case Prose(((str(words), 0),), False):
                return words
        return self._value(paragraph, _PARAGRAPH)

    def _insert(self, expr: Expr) -> dict[str, Any]:
        return {"value": self._worded(expr), "written": expr.written}

    def _worded(self, expr: Expr) -> Any:
        """The words of `{"late" if night else "early"}` stay in their text, so that they are translated with it."""
        if expr.op == "if":
            return ["if", self._expression(expr.args[0]), *map(self._worded, expr.args[1:])]
        return ["const", expr.value] if expr.op == "const" and isinstance(expr.value, str) else self._expression(expr)

    def _expression(self, expr: Expr) -> int:
        if expr not in self._by_object:
            self._by_object[expr] = self._share([expr.op, *self._operand(expr), *map(self._expression, expr.args)])
        return self._by_object[expr]

    def _operand(self, expr: Expr) -> list[Any]:
        """What it has beside its arguments."""
        if expr.op == "text":
            return [self._text(expr.value, expr.written)]
        if expr.op == "case":
            # One table serves every thing that looks into it.
            if id(expr.value) not in self._cases:
                rows = ([key, self._expression(row)] for key, row in expr.value.items())
                self._cases[id(expr.value)] = self._share(["table", *rows])
            return [self._cases[id(expr.value)]]
        return [] if expr.value is None else [self._value(expr.value, _VALUE)]

    def _share(self, form: list[Any]) -> int:
        # By its repr, since True and 1 are equal.
        number = self._by_form.setdefault(repr(form), len(self._expressions))
        if number == len(self._expressions):
            self._expressions.append(form)
        return number


def _is_only_words(paragraph: Paragraph) -> bool:
    return isinstance(paragraph, Prose) and all(isinstance(piece, str) for piece, _ in paragraph.runs)


def _exact(number: int) -> Any:
    return number if abs(number) <= MOST_EXACT else {"big": str(number)}
