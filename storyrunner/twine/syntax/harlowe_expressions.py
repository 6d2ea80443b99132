"""Harlowe's expressions: what stands between a macro's colon and its closing bracket."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.syntax.expression_parser import END, STRING, Parser, Unreadable, by_level
from storyrunner.twine.terms import UNKNOWN, Const, Op, Term, Var, is_op, op, parts, rewrite, substitute, uses

POSSESSIVE = r"(?<=[\w)\]\"'])['’]s(?=[\s(])"
CODE_HOOK = r"""(?<=[:,\s])\[(?!["'\d\s]*+[],"'])[^\[\]]{1,10000}+\]"""
_TOKEN = re.compile(
    rf"""\s+|<!--.*?(?:-->|\Z)|(?:num|number|str|string|bool|boolean|array|dm|datamap)-type(?=\s+[$_])
    |(?P<possessive>{POSSESSIVE})
    |(?P<string>{STRING})
    |(?P<hook>{CODE_HOOK})
    |(?P<macro>\([\w-]++:)
    |(?P<number>(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?![^\W\d]))
    |(?P<time>[0-9]{{0,9}}\.?[0-9]{{1,9}}m?s\b)
    |(?P<phrase>(?:is\s+not\s+in|is\s+not|is\s+in|does\s+not\s+contain)\b)
    |(?P<word>[$?\#]?\w+)
    |(?P<sign>\.\.\.|[=!]==?|[<>+\-*/]=|&&|\|\||[-+*/%<>=!.,()\[\]])""",
    re.VERBOSE | re.DOTALL,
)
_COMPARING, _TIGHTEST = 3, 5
_HOLDING = ("contains", "is in", "is not in", "does not contain")
_TESTS = (*COMPARISONS, *_HOLDING)
_BINARY = by_level(
    {"to": "=", "=": "=", "into": "into", "+=": "+=", "-=": "-=", "*=": "*=", "/=": "/="},
    {"where": "where", "via": "where"},
    {"and": "and", "&&": "and", "or": "or", "||": "or"},
    {"is": "==", "==": "==", "===": "==", "is not": "!=", "!=": "!=", "!==": "!="}
    | {name: name for name in (*_HOLDING, "<", "<=", ">", ">=")},
    {"+": "+", "-": "-"},
    {"*": "*", "/": "/", "%": "%"},
)
_PREFIXES: dict[str, Callable[[Term], Term]] = {name: partial(op, name) for name in ("not", "bind", "2bind", "each")}
_PREFIXES |= {"+": lambda term: term, "-": partial(op, "negative"), "!": _PREFIXES["not"], "...": partial(op, "spread")}
_IT, BARE = Op("it"), Op("bare")
_WORDS: dict[str, Term] = {"true": Const(True), "false": Const(False), "it": _IT}
_WORDS |= dict.fromkeys(("visit", "visits"), op("visits", Op("passage")))
_WORDS |= dict.fromkeys(("turn", "turns"), Op("turns"))
_FUNCTIONS = {name: name for name in ("either", "min", "max", "floor", "ceil", "round", "trunc", "abs", "history")}
_FUNCTIONS |= dict.fromkeys(("a", "array", "ds", "dataset"), "list") | dict.fromkeys(("dm", "datamap"), "record")
_FUNCTIONS |= dict.fromkeys(("str", "string", "text", "print"), "text") | dict.fromkeys(("num", "number"), "number")
_FUNCTIONS |= {"uppercase": "upper", "lowercase": "lower", "upperfirst": "capital", "trimmed": "trim"}
_FUNCTIONS |= {name: name for name in ("range", "count", "prompt", "confirm")}
_PROPERTIES = {"length": "length", "all": "all", "some": "some", "any": "some", "random": "either"}
_ORDINAL = re.compile(r"([0-9]{1,6})(?:st|nd|rd|th)(last)?", re.IGNORECASE)


def macro_name(written: str) -> str:
    """Harlowe ignores letter case, dashes and underscores in a macro's name."""
    return written.lower().replace("-", "").replace("_", "")


def arguments(source: str) -> list[Term]:
    """An assignment is the operation `=`, and a macro with no plain value is the operation `macro`."""
    try:
        parser = _HarloweParser(source + ")")
        found = parser.listed(parser.expression, ")")
    except Unreadable:
        return [UNKNOWN]
    return [rewrite(term, _as_contains) for term in found] if parser.ahead is END else [UNKNOWN]


class _HarloweParser(Parser):
    TOKEN, BINARY, PREFIXES = _TOKEN, _BINARY, _PREFIXES

    @property
    def sign(self) -> str:
        return super().sign.lower()

    def binary(self, lowest: int, left: Term | None = None) -> Term:
        # `$a > 1 and < 5` leaves out the left side of a comparison.
        is_elided = self.sign in _BINARY and _BINARY[self.sign][0] == _COMPARING
        return super().binary(lowest, _IT if is_elided else left)

    def infix(self, left: Term, level: int, name: str) -> Term:
        if name in ("==", "!=") and self.sign in ("<", "<=", ">", ">="):
            compared = op(self.take().text, left, self._above(level))
            return compared if name == "==" else op("not", compared)
        return _combine(name, left, self._above(level))

    def _above(self, level: int) -> Term:
        return self.nested(lambda: self.binary(level + 1))

    def postfix(self, term: Term) -> Term:
        term = super().postfix(term)
        while self.ahead.kind == "possessive":
            self.take()
            term = super().postfix(_part(term, self.primary()))
        return _part(self._above(_TIGHTEST), term) if self.skip("of") else term

    def member(self, owner: Term, name: str, args: list[Term] | None) -> Term:
        if args is None:
            return _part(owner, op("word", Const(name)))
        return op("join" if name == "join" else "method", owner, *args)

    def atom(self, kind: str, text: str) -> Term:
        if kind == "macro":
            return call(macro_name(text[1:-1]), self.listed(self.expression, ")"))
        if kind == "hook":
            return Const(text[1:-1])
        if kind == "time":
            return Const(Fraction(text.rstrip("ms")) * (1 if text.endswith("ms") else 1000))
        if text in ("when", "where"):
            return op("each", self.nested(self.expression))
        if kind != "word":
            raise Unreadable
        if text == "its":
            return _part(_IT, self.nested(self.primary))
        if text[0] == "?":
            return op("region", Const(macro_name(text[1:])))
        return Var(text) if text[0] in "$_" else _WORDS.get(text.lower(), op("word", Const(text)))


def call(name: str, args: list[Term]) -> Term:
    """The value of a macro."""
    if name == "random" and len(args) in (1, 2):
        return op("random", *[Const(0), *args][-2:])
    if name == "visited" and len(args) == 1:
        return op(">", op("visits", args[0]), Const(0))
    if name == "passage":
        return op("page", *(args or [Op("passage")]))
    if name == "joined" and args:
        is_whole = len(args) == 2 and is_op(args[1], "spread")
        return op("join", list(parts(args[1]))[1] if is_whole else op("list", *args[1:]), args[0])
    if name == "nth" and args[1:] and not is_op(args[1], "spread"):
        return op("get", op("list", *args[1:]), op("%", op("+", args[0], Const(len(args) - 2)), Const(len(args) - 1)))
    if name == "cond" and len(args) % 2:
        return reduce(lambda rest, at: op("if", *args[at : at + 2], rest), range(len(args) - 3, -1, -2), args[-1])
    return op(_FUNCTIONS[name], *args) if name in _FUNCTIONS else op("macro", Const(name), *args)


def _part(owner: Term, key: Term) -> Term:
    """`owner's key`."""
    match owner, key:
        case Op("page", (name, *_)), Op("word", (Const("name" | "tags" as wanted),)):
            return name if wanted == "name" else op("tags", name)
        case _, Op("word", (Const(str(word)),)) if word in _PROPERTIES:
            return op(_PROPERTIES[word], owner)
        case _, Op("word", (Const(str(word)),)):
            place = _ORDINAL.fullmatch("1stlast" if word == "last" else word)
            return op("nth", owner, Const(int(place[1]) * (-1 if place[2] else 1) if place else word))
    return op("nth", owner, key)


def _combine(name: str, left: Term, right: Term) -> Term:
    if name == "into":
        name, left, right = "=", right, left
    if name == "=":
        return op("=", left, substitute(right, _IT, left))
    if name in ("+=", "-=", "*=", "/="):
        return op("=", left, op(name[0], left, right))
    if name in ("and", "or"):
        return op(name, _completed(left, right, 0), _completed(right, left, 1))
    return op(name, left, right)


def _completed(side: Term, other: Term, place: int) -> Term:
    """What `it` stands for, and the test that a bare value shares, as in `$a is 1 or 2` and `1 and 2 is in $a`."""
    while is_op(other, "and", "or", "elided"):
        other = other.args[place or other.name == "elided"]
    if is_op(side, "and", "or") and not place:
        return op(side.name, *(_completed(each, other, place) for each in side.args))
    if not is_op(other, *_TESTS) or (is_op(side, *_TESTS, "not", "and", "or", "elided") and _IT not in parts(side)):
        return side
    shared = UNKNOWN if uses(other.args[1 - place], "random", "either") else other.args[1 - place]  # One roll, not two.
    test = op(other.name, *((shared, BARE) if place else (BARE, shared)))
    return substitute(side, _IT, shared) if place and _IT in parts(side) else op("elided", side, test)


def _as_contains(term: Term) -> Term:
    if not is_op(term, *_HOLDING):
        return term
    holds = op("contains", *(reversed(term.args) if term.name.endswith(" in") else term.args))
    return op("not", holds) if " not " in term.name else holds
