"""SugarCube's expressions: JavaScript, with words such as `to` and `gte` for operators."""

import re
from collections.abc import Callable
from functools import partial

from storyrunner.twine.syntax.controls import UNDO
from storyrunner.twine.syntax.expression_parser import END, STRING, Parser, Unreadable, by_level, string_value
from storyrunner.twine.terms import FALSE, TRUE, UNKNOWN, Const, Op, Term, Var, is_op, joined, may_do_more, op

_TOKEN = re.compile(
    rf"""\s+|/\*.*?(?:\*/|\Z)|//[^\n]*
    |(?P<number>[0-9]+\.?[0-9]*|\.[0-9]+)
    |(?P<string>{STRING})
    |(?P<template>`[^`]*`)
    |(?P<word>is\s+not\b|[$\w]+)
    |(?P<sign>[=!]==?|[<>+\-*/%]=|&&|\|\||\?\?|\+\+|--|\*\*|[-+*/%<>=!?:.,;()\[\]{{}}])""",
    re.VERBOSE | re.DOTALL,
)
_BINARY = by_level(
    {"||": "or", "or": "or", "??": "default"},
    {"&&": "and", "and": "and"},
    dict.fromkeys(("==", "===", "is", "eq"), "==") | dict.fromkeys(("!=", "!==", "isnot", "is not", "neq"), "!="),
    {"<": "<", "lt": "<", "<=": "<=", "lte": "<=", ">": ">", "gt": ">", ">=": ">=", "gte": ">="},
    {"+": "+", "-": "-"},
    {"*": "*", "/": "/", "%": "%"},
)
_PREFIXES: dict[str, Callable[[Term], Term]] = {
    **dict.fromkeys(("!", "not"), partial(op, "not")),
    "-": partial(op, "negative"),
    "+": partial(op, "number"),
    "++": lambda term: op("=", term, op("+", term, Const(1))),
    "--": lambda term: op("=", term, op("-", term, Const(1))),
    "def": partial(op, "defined"),
    "ndef": lambda term: op("not", op("defined", term)),
    "typeof": partial(op, "typeof"),
}
_WORDS: dict[str, Term] = {"true": TRUE, "false": FALSE, "setup": Var("$setup"), "settings": Var("$settings")}
_WORDS |= dict.fromkeys(("null", "undefined"), Const(None))
_SAME_FUNCTIONS = {"either", "previous", "passage", "turns", "prompt", "confirm", "clone", "alert"}
_SAME_METHODS = {"floor", "ceil", "round", "trunc", "abs", "min", "max", "clamp"}
_METHODS = {name: name for name in ("contains", "trim", "join", "count", "clamp")}
_METHODS |= {"includes": "contains", "random": "either", "indexOf": "index", "concat": "+"}
_METHODS |= {"toUpperCase": "upper", "toLowerCase": "lower", "toUpperFirst": "capital", "toString": "text"}
_COMMANDS = {"Engine.backward": UNDO, "UI.saves": Op("save"), "Engine.show": op("play", Op("passage"))}
_COMMANDS |= dict.fromkeys(("Engine.restart", "UI.restart"), Op("restart"))
_COMMANDS |= dict.fromkeys(("console.log", "UI.update", "Dialog.setup", "Dialog.create", "Dialog.open"), Op("unseen"))
_COMMANDS |= dict.fromkeys(("Dialog.close", "UIBar.stow", "UIBar.unstow", "UIBar.show"), Op("unseen"))
_LIST_CHANGES = dict.fromkeys(("push", "unshift"), "+") | dict.fromkeys(("delete", "deleteAll"), "-")
_LIST_CHANGES |= {"pushUnique": "with", "deleteFirst": "less one"}


def expression(source: str) -> Term:
    return found[0] if len(found := statements(source)) == 1 else UNKNOWN


def statements(source: str) -> list[Term]:
    """The parts between commas and semicolons. An assignment is the operation `=`."""
    try:
        parser, found = _SugarCubeParser(source), []
        while parser.ahead is not END:
            if not parser.skip(";") and not parser.skip(","):
                found.append(parser.expression())
    except Unreadable:
        return [UNKNOWN]
    return found


class _SugarCubeParser(Parser):
    TOKEN, BINARY, PREFIXES = _TOKEN, _BINARY, _PREFIXES

    def expression(self) -> Term:
        term = self.binary(0)
        if self.skip("?"):
            return op("if", term, self.nested(self.expression, ":"), self.nested(self.expression))
        if self.skip("=") or self.skip("to"):
            return op("=", term, self.nested(self.expression))
        if self.ahead.text in ("+=", "-=", "*=", "/=", "%="):
            return op("=", term, op(self.take().text[0], term, self.nested(self.expression)))
        return term

    def postfix(self, term: Term) -> Term:
        term = super().postfix(term)
        return _PREFIXES[self.take().text](term) if self.sign in ("++", "--") else term

    def member(self, owner: Term, name: str, args: list[Term] | None) -> Term:
        return _property(owner, name) if args is None else _method(owner, name, args)

    def atom(self, kind: str, text: str) -> Term:
        if kind == "template":
            pieces = enumerate(re.split(r"\$\{([^{}]*)\}", text[1:-1]))
            return joined("+", [op("text", expression(p)) if i % 2 else Const(p) for i, p in pieces])
        if kind == "word":
            if self.skip("("):
                return _function(text, self.listed(self.expression, ")"))
            return Var(text) if text[0] in "$_" and text[1:] else _WORDS.get(text, op("global", Const(text)))
        if text == "[":
            return op("list", *self.listed(self.expression, "]"))
        if text == "{":
            return op("record", *(part for entry in self.listed(self._entry, "}") for part in entry))
        raise Unreadable

    def _entry(self) -> tuple[Term, Term]:
        kind, key = self.nested(self.take, ":")
        return Const(string_value(key) if kind == "string" else key), self.expression()


def _function(name: str, args: list[Term]) -> Term:
    if name == "random" and len(args) in (1, 2):
        return op("random", *[Const(0), *args][-2:])
    if name == "visited":
        counts = [op("visits", passage) for passage in args or [Op("passage")]]
        return op("min", *counts) if len(counts) > 1 else counts[0]
    if name == "hasVisited":
        return joined("and", [op(">", op("visits", passage), Const(0)) for passage in args])
    if name == "visitedTags" and len(args) == 1:
        return op("visits", op("each", op("contains", op("get", Op("it"), Const("tags")), *args)))
    if name == "tags":
        return op("tags", *(args or [Op("passage")]))
    if name in ("Number", "parseInt", "parseFloat", "String") and args:
        return op("text" if name == "String" else "number", args[0])
    return op(name, *args) if name in _SAME_FUNCTIONS else op("call", Const(name), *args)


def _property(owner: Term, name: str) -> Term:
    if owner == op("global", Const("State")) and name in ("passage", "turns"):
        return Op(name)
    if owner in (op("get", op("global", Const("State")), Const("variables")), op("call", Const("variables"))):
        return Var(f"${name}")
    if name == "raw" and owner in (Var("_args"), Var("$args")):
        return op("join", owner, Const(" "))
    return op("length", owner) if name == "length" else op("get", owner, Const(name))


def _method(owner: Term, name: str, args: list[Term]) -> Term:
    match owner, name:
        case Op("global", (Const("Math"),)), "random":
            return Op("fraction")
        case Op("global", (Const("Math"),)), _ if name in _SAME_METHODS:
            return op(name, *args)
        case (Op("global", (Const("Engine"),)), "play") | (Op("global", (Const("UI" | "window"),)), "alert") if args:
            return op(name, args[0])
        case Op("global", (Const(api),)), _ if f"{api}.{name}" in _COMMANDS and not any(map(may_do_more, args)):
            return _COMMANDS[f"{api}.{name}"]
        case Op("global", (Const("Dialog"),)), "wiki" if args and is_op(args[0], "source"):
            return op("dialog", *args[0].args)
        case Op("method", (Op("global", (Const("Story"),)), Const("get"), passage)), "processText":
            return op("source", passage)
        case Op("global", (Const("State"),)), "hasPlayed" if args:
            return _function("hasVisited", args[:1])
        case _, "includesAll" | "includesAny":
            return op("contains", owner, op("all" if name == "includesAll" else "some", *args))
        case _ if name in _LIST_CHANGES:
            return op("=", owner, op(_LIST_CHANGES[name], owner, op("list", *args)))
        case _ if name in _METHODS:
            return op(_METHODS[name], owner, *args)
    return op("method", owner, Const(name), *args)
