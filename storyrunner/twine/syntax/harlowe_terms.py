"""Harlowe's expressions: what stands between a macro's colon and its closing bracket."""

import re

from storyrunner.core.expression import COMPARISONS
from storyrunner.twine.syntax.terms import UNKNOWN, Const, Op, Term, Var, op, substitute
from storyrunner.twine.syntax.tokens import END, STRING, Tokens, Unreadable, number, string_value

POSSESSIVE = r"(?<=[\w)\]\"'])['’]s(?=[\s(])"
_TOKEN = re.compile(
    rf"""\s+|<!--.*?(?:-->|\Z)
    |(?P<possessive>{POSSESSIVE})
    |(?P<string>{STRING})
    |(?P<macro>\([\w-]++:)
    |(?P<number>(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?![^\W\d]))
    |(?P<phrase>(?:is\s+not\s+in|is\s+not|is\s+in|does\s+not\s+contain)\b)
    |(?P<word>[$?\#]?\w+)
    |(?P<sign>\.\.\.|[=!]==?|[<>+\-*/]=|&&|\|\||[-+*/%<>=!.,()\[\]])""",
    re.VERBOSE | re.DOTALL,
)
_COMPARING = 3
_LEVELS: list[dict[str, str]] = [
    {"to": "=", "=": "=", "into": "into", "+=": "+=", "-=": "-=", "*=": "*=", "/=": "/="},
    {"where": "where", "via": "where"},
    {"and": "and", "&&": "and", "or": "or", "||": "or"},
    {"is": "==", "==": "==", "===": "==", "is not": "!=", "!=": "!=", "!==": "!="}
    | {name: name for name in ("contains", "is in", "is not in", "does not contain", "<", "<=", ">", ">=")},
    {"+": "+", "-": "-"},
    {"*": "*", "/": "/", "%": "%"},
]
_BINARY = {text: (level, name) for level, names in enumerate(_LEVELS) for text, name in names.items()}
_IT = Op("it")
_VISITS = op("visits", Op("passage"))
_WORDS: dict[str, Term] = {
    "true": Const(True),
    "false": Const(False),
    "it": _IT,
    "visit": _VISITS,
    "visits": _VISITS,
    "turn": Op("turns"),
    "turns": Op("turns"),
}
_FUNCTIONS = (
    {name: name for name in ("either", "min", "max", "floor", "ceil", "round", "trunc", "abs", "history")}
    | dict.fromkeys(("a", "array", "ds", "dataset"), "list")
    | dict.fromkeys(("dm", "datamap"), "record")
    | dict.fromkeys(("str", "string", "text", "print"), "text")
    | {"uppercase": "upper", "lowercase": "lower", "trimmed": "trim", "range": "range", "count": "count"}
    | {"prompt": "prompt", "confirm": "confirm"}
)
_ORDINAL = re.compile(r"([0-9]{1,6})(?:st|nd|rd|th)(last)?", re.IGNORECASE)


def macro_name(written: str) -> str:
    """Harlowe ignores letter case, dashes and underscores in a macro's name."""
    return written.lower().replace("-", "").replace("_", "")


def arguments(source: str) -> list[Term]:
    """An assignment is the operation `=`, and a macro with no plain value is the operation `macro`."""
    try:
        parser = _Parser(source + ")")
        found = parser.arguments()
    except Unreadable:
        return [UNKNOWN]
    return found if parser.tokens.ahead is END else [UNKNOWN]


class _Parser:
    def __init__(self, source: str) -> None:
        self.tokens = Tokens(_TOKEN, source)

    def arguments(self) -> list[Term]:
        return self.tokens.listed(self._binary, ")")

    def _operator(self) -> tuple[int, str] | None:
        return _BINARY.get(" ".join(self.tokens.ahead.text.lower().split()))

    def _binary(self, lowest: int = 0) -> Term:
        # `$a > 1 and < 5` leaves out the left side of a comparison.
        opening = self._operator()
        term = _IT if opening and opening[0] == _COMPARING else self._unary()
        while (found := self._operator()) and found[0] >= lowest:
            self.tokens.take()
            level, name = found
            following = self._operator()
            if name in ("==", "!=") and following and following[1] in ("<", "<=", ">", ">="):
                self.tokens.take()
                compared = op(following[1], term, self._above(level))
                term = compared if name == "==" else op("not", compared)
            else:
                term = _combine(name, term, self._above(level))
        return term

    def _above(self, level: int) -> Term:
        return self.tokens.nested(lambda: self._binary(level + 1))

    def _unary(self) -> Term:
        sign = self.tokens.ahead.text.lower()
        if sign not in ("not", "!", "-", "+", "...", "bind", "2bind", "each"):
            return self._postfix(self._primary())
        self.tokens.take()
        term = self.tokens.nested(self._unary)
        name = {"!": "not", "-": "negative", "...": "spread", "2bind": "bind"}.get(sign, sign)
        return term if sign == "+" else op(name, term)

    def _postfix(self, term: Term) -> Term:
        while True:
            if self.tokens.ahead.kind == "possessive":
                self.tokens.take()
                term = _part(term, self._primary())
            elif self.tokens.skip("of"):
                return _part(self._above(len(_LEVELS)), term)
            elif self.tokens.skip("["):
                term = op("get", term, self.tokens.nested(self._binary, "]"))
            elif self.tokens.skip("."):
                name = self.tokens.take().text
                if self.tokens.skip("("):
                    term = op("join" if name == "join" else "method", term, *self.arguments())
                else:
                    term = _part(term, op("word", Const(name)))
            else:
                return term

    def _primary(self) -> Term:
        kind, text = self.tokens.take()
        if kind == "number":
            return number(text)
        if kind == "string":
            return Const(string_value(text))
        if kind == "macro":
            return call(macro_name(text[1:-1]), self.arguments())
        if text == "(":
            return self.tokens.nested(self._binary, ")")
        if kind != "word":
            raise Unreadable
        if text == "its":
            return _part(_IT, self.tokens.nested(self._primary))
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
    if name in ("num", "number") and len(args) == 1:
        return args[0]
    if name == "cond" and len(args) % 2:
        term = args[-1]
        for index in range(len(args) - 3, -1, -2):
            term = op("if", args[index], args[index + 1], term)
        return term
    return op(_FUNCTIONS[name], *args) if name in _FUNCTIONS else op("macro", Const(name), *args)


def _part(owner: Term, key: Term) -> Term:
    """`owner's key`."""
    match owner, key:
        case Op("page", (name, *_)), Op("word", (Const("name" | "tags" as wanted),)):
            return name if wanted == "name" else op("tags", name)
        case _, Op("word", (Const("length"),)):
            return op("length", owner)
        case _, Op("word", (Const("random"),)):
            return op("either", owner)
        case _, Op("word", (Const("last"),)):
            return op("nth", owner, Const(-1))
        case _, Op("word", (Const(str(word)),)):
            place = _ORDINAL.fullmatch(word)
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
        return op(name, left, _completed(right, left))
    if name in ("is in", "is not in"):
        left, right = right, left
    if name in ("is not in", "does not contain"):
        return op("not", op("contains", left, right))
    return op("contains" if name == "is in" else name, left, right)


def _completed(right: Term, left: Term) -> Term:
    """What `it`, or the bare `2` in `$a is 1 or 2`, stands for."""
    while isinstance(left, Op) and left.name in ("and", "or"):
        left = left.args[1]
    if not isinstance(left, Op) or left.name not in (*COMPARISONS, "contains"):
        return right
    if isinstance(right, Const) and right.kind is not bool:
        return op(left.name, left.args[0], right)
    return substitute(right, _IT, left.args[0])
