"""SugarCube's expressions: JavaScript, with words such as `to` and `gte` for operators."""

import re

from storyrunner.twine.syntax.controls import UNDO
from storyrunner.twine.syntax.terms import UNKNOWN, Const, Op, Term, Var, joined, op
from storyrunner.twine.syntax.tokens import END, STRING, Tokens, Unreadable, number, string_value

_TOKEN = re.compile(
    rf"""\s+|/\*.*?(?:\*/|\Z)|//[^\n]*
    |(?P<number>[0-9]+\.?[0-9]*|\.[0-9]+)
    |(?P<string>{STRING})
    |(?P<template>`[^`]*`)
    |(?P<word>is\s+not\b|[$\w]+)
    |(?P<sign>[=!]==?|[<>+\-*/%]=|&&|\|\||\?\?|\+\+|--|\*\*|[-+*/%<>=!?:.,;()\[\]{{}}])""",
    re.VERBOSE | re.DOTALL,
)
_LEVELS: list[dict[str, str]] = [
    {"||": "or", "or": "or", "??": "default"},
    {"&&": "and", "and": "and"},
    dict.fromkeys(("==", "===", "is", "eq"), "==") | dict.fromkeys(("!=", "!==", "isnot", "is not", "neq"), "!="),
    {"<": "<", "lt": "<", "<=": "<=", "lte": "<=", ">": ">", "gt": ">", ">=": ">=", "gte": ">="},
    {"+": "+", "-": "-"},
    {"*": "*", "/": "/", "%": "%"},
]
_BINARY = {text: (level, name) for level, names in enumerate(_LEVELS) for text, name in names.items()}
_WORDS: dict[str, Term] = {
    "true": Const(True),
    "false": Const(False),
    "null": Const(None),
    "undefined": Const(None),
    "setup": Var("$setup"),
    "settings": Var("$settings"),
}
_SAME_FUNCTIONS = {"either", "previous", "passage", "turns", "prompt"}
_SAME_METHODS = {"floor", "ceil", "round", "trunc", "abs", "min", "max", "clamp"}
_METHODS = {
    "includes": "contains",
    "contains": "contains",
    "random": "either",
    "toUpperCase": "upper",
    "toLowerCase": "lower",
    "trim": "trim",
    "toString": "text",
    "join": "join",
}
_LIST_CHANGES = {"push": "+", "pushUnique": "+", "unshift": "+", "delete": "-", "deleteAll": "-"}


def expression(source: str) -> Term:
    found = statements(source)
    return found[0] if len(found) == 1 else UNKNOWN


def statements(source: str) -> list[Term]:
    """The parts between commas and semicolons. An assignment is the operation `=`."""
    try:
        parser = _Parser(source)
        found = []
        while parser.tokens.ahead is not END:
            if not parser.tokens.skip(";") and not parser.tokens.skip(","):
                found.append(parser.assignment())
    except Unreadable:
        return [UNKNOWN]
    return found


class _Parser:
    def __init__(self, source: str) -> None:
        self.tokens = Tokens(_TOKEN, source)

    def assignment(self) -> Term:
        term = self._binary(0)
        if self.tokens.skip("?"):
            return op("if", term, self._inner(":"), self._inner())
        if self.tokens.skip("=") or self.tokens.skip("to"):
            return op("=", term, self._inner())
        if self.tokens.ahead.text in ("+=", "-=", "*=", "/=", "%="):
            return op("=", term, op(self.tokens.take().text[0], term, self._inner()))
        return term

    def _inner(self, closer: str = "") -> Term:
        return self.tokens.nested(self.assignment, closer)

    def _binary(self, lowest: int) -> Term:
        term = self._unary()
        while (found := _BINARY.get(" ".join(self.tokens.ahead.text.split()))) and found[0] >= lowest:
            self.tokens.take()
            term = op(found[1], term, self._binary(found[0] + 1))
        return term

    def _unary(self) -> Term:
        sign = self.tokens.ahead.text
        if sign not in ("!", "not", "-", "+", "def", "ndef", "++", "--", "typeof"):
            return self._postfix(self._primary())
        self.tokens.take()
        term = self.tokens.nested(self._unary)
        if sign in ("++", "--"):
            return op("=", term, op(sign[0], term, Const(1)))
        if sign in ("def", "ndef", "typeof"):
            defined = op("defined", term)
            return {"def": defined, "ndef": op("not", defined), "typeof": op("typeof", term)}[sign]
        return term if sign == "+" else op("negative" if sign == "-" else "not", term)

    def _postfix(self, term: Term) -> Term:
        while True:
            if self.tokens.skip("."):
                name = self.tokens.take().text
                called = self.tokens.skip("(")
                term = _method(term, name, self._list(")")) if called else _property(term, name)
            elif self.tokens.skip("["):
                term = op("get", term, self._inner("]"))
            elif self.tokens.ahead.text in ("++", "--"):
                return op("=", term, op(self.tokens.take().text[0], term, Const(1)))
            else:
                return term

    def _primary(self) -> Term:
        kind, text = self.tokens.take()
        if kind == "number":
            return number(text)
        if kind == "string":
            return Const(string_value(text))
        if kind == "template":
            pieces = enumerate(re.split(r"\$\{([^{}]*)\}", text[1:-1]))
            return joined("+", [op("text", expression(p)) if i % 2 else Const(p) for i, p in pieces])
        if kind == "word":
            if self.tokens.skip("("):
                return _function(text, self._list(")"))
            return Var(text) if text[0] in "$_" and text[1:] else _WORDS.get(text, op("global", Const(text)))
        if text == "(":
            return self._inner(")")
        if text == "[":
            return op("list", *self._list("]"))
        if text == "{":
            return op("record", *(part for entry in self.tokens.listed(self._entry, "}") for part in entry))
        raise Unreadable

    def _list(self, closer: str) -> list[Term]:
        return self.tokens.listed(self.assignment, closer)

    def _entry(self) -> tuple[Term, Term]:
        kind, key = self.tokens.take()
        self.tokens.expect(":")
        return Const(string_value(key) if kind == "string" else key), self.assignment()


def _function(name: str, args: list[Term]) -> Term:
    if name == "random" and len(args) in (1, 2):
        return op("random", *[Const(0), *args][-2:])
    if name == "visited":
        counts = [op("visits", passage) for passage in args or [Op("passage")]]
        return op("min", *counts) if len(counts) > 1 else counts[0]
    if name == "hasVisited":
        return joined("and", [op(">", op("visits", passage), Const(0)) for passage in args])
    if name == "tags":
        return op("tags", *(args or [Op("passage")]))
    if name in ("Number", "parseInt", "clone") and args:
        return args[0]
    return op(name, *args) if name in _SAME_FUNCTIONS else op("call", Const(name), *args)


def _property(owner: Term, name: str) -> Term:
    if owner == op("global", Const("State")) and name in ("passage", "turns"):
        return Op(name)
    if owner in (op("get", op("global", Const("State")), Const("variables")), op("call", Const("variables"))):
        return Var(f"${name}")
    return op("length", owner) if name == "length" else op("get", owner, Const(name))


def _method(owner: Term, name: str, args: list[Term]) -> Term:
    match owner, name:
        case Op("global", (Const("Math"),)), "random":
            return Op("fraction")
        case Op("global", (Const("Math"),)), _ if name in _SAME_METHODS:
            return op(name, *args)
        case Op("global", (Const("Engine"),)), "play" if args:
            return op("play", args[0])
        case Op("global", (Const("Engine" | "UI"),)), "restart":
            return Op("restart")
        case Op("global", (Const("UI"),)), "saves":
            return Op("save")
        case Op("global", (Const("Engine"),)), "backward":
            return UNDO
        case Op("global", (Const("State"),)), "hasPlayed" if args:
            return _function("hasVisited", args[:1])
        case _, "clamp":
            return op("clamp", owner, *args)
        case _, "includesAll" | "includesAny":
            return op("contains", owner, op("all" if name == "includesAll" else "some", *args))
        case _ if name in _LIST_CHANGES:
            return op("=", owner, op(_LIST_CHANGES[name], owner, op("list", *args)))
        case _ if name in _METHODS:
            return op(_METHODS[name], owner, *args)
    return op("method", owner, Const(name), *args)
