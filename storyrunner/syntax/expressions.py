"""Reading an expression from text."""

import re
from typing import NamedTuple

from storyrunner.core.expression import COMPARISONS, Expr
from storyrunner.core.operators import INFIX, OPERATORS, PREFIX, QUERIES
from storyrunner.support.words import closest, code, nfc, series

MAX_DEPTH = 100
MAX_TERMS = 100_000
MAX_VALUE = 2**62

_CALLED = {op: ", ".join("abcd"[: len(each.takes)]) for op, each in OPERATORS.items() if each.form == "function"}
FUNCTIONS = {op: f"{op}({args})" for op, args in _CALLED.items()} | {op: each.example for op, each in QUERIES.items()}
"""Each with an example."""
_PRECEDENCE = {sign: OPERATORS[op].precedence for sign, op in INFIX.items()}
_KEYWORDS = frozenset(filter(str.isalpha, (*INFIX, *PREFIX, "else", "true", "false")))
_DICE = re.compile(r"([0-9]*)d([0-9]+)")
_GROUPS = re.compile(r"(?:[,.'’_\s][0-9]{3}(?![0-9])){1,6}")
_MEANT = {
    "=": "==",
    "===": "==",
    "is": "==",
    "!==": "!=",
    "<>": "!=",
    "≠": "!=",
    "=>": ">=",
    "≥": ">=",
    "=<": "<=",
    "≤": "<=",
    "&&": "and",
    "&": "and",
    "||": "or",
    "|": "or",
    "!": "not",
    "//": "/",
    "×": "*",
    "−": "-",
    "–": "-",
    "—": "-",
    "AND": "and",
    "OR": "or",
    "And": "and",
    "Or": "or",
}
_MARKS = r"!-/:-@\[-^`{-~“”‘’„«»−–—≤≥≠×"
# Other languages' signs are read whole too, so that a message can quote them.
_SIGNS = sorted((sign for sign in (*INFIX, *PREFIX, *_MEANT, "+=", "-=", "**") if not sign.isalpha()), key=len)
_LONG_SIGNS = "|".join(re.escape(sign) for sign in reversed(_SIGNS) if len(sign) > 1)
_TOKEN = re.compile(rf"""(?P<text>"[^"]*"|'[^']*')|(?P<sign>{_LONG_SIGNS}|[{_MARKS}])|(?P<word>[^\s{_MARKS}]+)""")


class LanguageError(Exception):
    """A mistake in an expression or a text, with its offsets there."""

    meant = ""
    """What to put between the offsets, where that is known."""

    def __init__(self, start: int, end: int, message: str, help: str, rule: str = "bad-expression") -> None:
        super().__init__(message)
        self.start = start
        self.end = end
        self.message = message
        self.help = help
        self.rule = rule

    def meaning(self, meant: str) -> "LanguageError":
        self.meant = meant
        return self


def is_name(word: str) -> bool:
    """Whether a flag or a variable can be called this. A function's name can: only brackets call it."""
    return (
        word.isidentifier()
        and word.lower() not in ("true", "false")
        and word not in _KEYWORDS
        and not _DICE.fullmatch(word)
    )


def parse_expression(text: str, start: int = 0, end: int | None = None) -> Expr:
    return _Parser(text, start, len(text) if end is None else end).whole()


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class _Parser:
    def __init__(self, text: str, start: int, end: int) -> None:
        found = _TOKEN.finditer(text, start, end)
        self._tokens = (_Token(match.lastgroup or "", match[0], *match.span()) for match in found)
        self._text = text
        self._end = _Token("end", "", max(start, end - 1), end)
        self._depth = -1
        self._brackets = 0
        self._terms = 0
        self._last = self._end
        self.token = next(self._tokens, self._end)

    def whole(self) -> Expr:
        tree = self._expression(0)
        if self.token.kind != "end":
            raise self._unexpected("an operator such as `and`, `==` or `+`")
        level = [tree]
        for _ in range(MAX_DEPTH + 1):
            level = [arg for part in level for arg in part.args]
            if not level:
                return tree
        raise self._too_deep(tree.start, tree.end)

    def _advance(self) -> _Token:
        self._last, self.token = self.token, next(self._tokens, self._end)
        return self._last

    def _expect(self, text: str) -> _Token:
        if self.token.text != text:
            raise self._unexpected(f"`{text}`")
        return self._advance()

    def _expression(self, weakest: int) -> Expr:
        self._depth += 1
        if self._depth > MAX_DEPTH or self._brackets > MAX_DEPTH:
            raise self._too_deep(self.token.start, self.token.end)
        left = self._term(weakest)
        while (precedence := _PRECEDENCE.get(self.token.text, 0)) > weakest:
            left = self._operation(left, precedence)
        self._depth -= 1
        return left

    def _operation(self, left: Expr, precedence: int) -> Expr:
        op = INFIX[self.token.text]
        form = OPERATORS[op].form
        if form == "choice":
            self._advance()
            condition = self._expression(precedence)
            self._expect("else")
            return Expr(op, (condition, left, self._expression(0)), None, left.start, self._last.end)
        args = [left]
        while INFIX.get(self.token.text) == op and (len(args) == 1 or form == "chain"):
            sign = self._advance()
            right = self._expression(precedence)
            args.append(Expr("neg", (right,), None, sign.start, right.end) if sign.text == "-" else right)
        if op in COMPARISONS and self.token.text in COMPARISONS:
            message = "Comparisons cannot be chained."
            raise LanguageError(self.token.start, self.token.end, message, "Write `1 < x and x < 5`.")
        return Expr(op, tuple(args), None, left.start, self._last.end)

    def _term(self, weakest: int) -> Expr:
        kind, text, start, end = self.token
        self._terms += 1
        if self._terms > MAX_TERMS:
            message = f"This expression has more than {MAX_TERMS:,} terms."
            raise LanguageError(start, end, message, "Keep a running total in a variable.", "limit")
        # A `+` in front is a sum of one term, and binds as `-` does.
        sign = PREFIX.get("-" if text == "+" else text)
        if sign and weakest <= OPERATORS[sign].precedence:
            self._advance()
            inner = self._expression(OPERATORS[sign].precedence)
            return Expr(PREFIX.get(text, text), (inner,), None, start, self._last.end)
        if text == "(":
            self._advance()
            # Brackets add nothing to the depth of the tree, so they are counted apart.
            self._depth, self._brackets = self._depth - 1, self._brackets + 1
            inner = self._expression(0)
            self._depth, self._brackets = self._depth + 1, self._brackets - 1
            self._expect(")")
            return inner
        if kind == "text":
            self._advance()
            return Expr("const", (), nfc(text[1:-1]), start, end)
        if text.lower() in ("true", "false"):
            self._advance()
            return Expr("const", (), text.lower() == "true", start, end)
        if kind != "word" or text in _KEYWORDS:
            raise self._unexpected("a name, a number or a text in quotes")
        self._advance()
        if text in ("NOT", "Not") and self.token.kind == "word":
            raise LanguageError(start, end, f"{code(text)} is not an operator in a story.", "Write `not`.").meaning(
                "not"
            )
        if text in FUNCTIONS and self.token.kind in ("word", "text") and self.token.text not in _KEYWORDS:
            call = f"{text}({self.token.text})"
            raise LanguageError(start, self.token.end, f"`{text}` needs brackets.", f"Write {code(call)}.").meaning(
                call
            )
        return self._call() if self.token.text == "(" else _word(text, start, end)

    def _call(self) -> Expr:
        _, name, start, end = self._last
        if name not in FUNCTIONS:
            meant = closest(name, FUNCTIONS)
            help = f"Did you mean `{FUNCTIONS[meant]}`?" if meant else f"There are {series([*map(code, FUNCTIONS)])}."
            if name in ("random", "rand", "roll"):
                help = "Roll dice instead, as in `2d6`."
            raise LanguageError(start, end, f"There is no function {code(name)}.", help).meaning(meant or "")
        self._advance()
        args: list[Expr] = []
        while self.token.text != ")" and (not args or self.token.text == ","):
            if args:
                self._advance()
            args.append(self._id(name) if name in QUERIES else self._expression(0))
        end = self._expect(")").end
        if len(args) not in (QUERIES[name].arity if name in QUERIES else (len(OPERATORS[name].takes),)):
            message = f"`{name}` has the wrong number of things in its brackets."
            raise LanguageError(start, end, message, f"Write it like `{FUNCTIONS[name]}`.")
        return Expr(name, tuple(args), None, start, end)

    def _id(self, function: str) -> Expr:
        kind, text, start, end = self._advance()
        if kind not in ("text", "word") or self.token.text not in (",", ")", ""):
            help = f'An id that is not one word goes in straight quotes: `{function}("Ready Room")`.'
            raise LanguageError(start, self.token.end, f"`{function}` needs an id here.", help)
        return Expr("id", (), nfc(text[1:-1] if kind == "text" else text), start, end)

    def _unexpected(self, wanted: str) -> LanguageError:
        kind, text, start, end = self.token
        message, help = f"{code(text)} does not fit here.", f"Put {wanted} here."
        if kind == "end":
            message, help = "This expression stops too soon.", f"End it with {wanted}."
            if self._last.text == "%":
                help = "`%` gives a remainder. For a percentage, multiply and divide, as in `gold * 10 / 100`."
        elif self._last.text.isdigit() and (grouped := _GROUPS.match(self._text, self._last.end)):
            digits = self._last.text + re.sub("[^0-9]", "", grouped[0])
            message, help = "A number has no marks or spaces between its digits.", f"Write {code(digits)}."
        elif text == "," and self._last.text.isdigit():
            message, help = "Numbers are whole.", "Count in a smaller unit. To join conditions, write `and` or `or`."
        elif text == ",":
            help = "Join conditions with `and` or `or`."
        elif text in _MEANT:
            message, meant = f"{code(text)} is not an operator in a story.", _MEANT[text]
            before = " " * (meant.isalpha() and start == self._last.end)
            after = " " * (meant.isalpha() and not self._text[end : end + 1].isspace())
            return LanguageError(start, end, message, f"Write `{meant}`.").meaning(before + meant + after)
        elif text in "“”‘’„«»":
            message, help = "This is a curly quote.", 'Use straight quotes in an expression, as in `"sword"`.'
        elif text in "\"'":
            message, help = "This quote is never closed.", f"End the text with another {text}."
        elif text in ("+=", "-="):
            help = "To change a number, write `add: {gold: 1}`."
        elif text == "." and self._last.text.isdigit():
            message, help = "Numbers are whole.", "Count in a smaller unit: pennies, not pounds."
        elif text in "{}$":
            help = "In an expression a name stands bare, as in `gold > 2`."
        elif text == "not":
            help = "Put `not` and what follows it in brackets, or use `!=`."
        elif kind == "word" and self._last.kind == "word":
            help = f"A name is one word, and text goes in quotes. Otherwise put {wanted} before it."
        return LanguageError(start, end, message, help)

    def _too_deep(self, start: int, end: int) -> LanguageError:
        message = f"This expression is nested more than {MAX_DEPTH} deep."
        return LanguageError(start, end, message, "Work it out in parts, with a variable for each.", "limit")


def _word(text: str, start: int, end: int) -> Expr:
    if text.isascii() and text.isdigit():
        return Expr("const", (), _number(text, start, end), start, end)
    if dice := _DICE.fullmatch(text):
        count, sides = _number(dice[1] or "1", start, end), _number(dice[2], start, end)
        if count > 100 or sides > 1000:
            raise LanguageError(start, end, "Dice can be at most 100d1000.", "Roll fewer or smaller dice.", "limit")
        if not count or not sides:
            raise LanguageError(start, end, "There is nothing to roll.", "Write dice like `d6` or `2d6`.")
        return Expr("dice", (), (count, sides), start, end)
    if not nfc(text).isidentifier():
        help = "A name starts with a letter, dice look like `2d6`, and text goes in quotes."
        if text.replace("_", "").isdecimal():
            help = f"Write {code(text.replace('_', ''))}." if "_" in text else "Write the digits 0 to 9."
        raise LanguageError(start, end, f"{code(text)} is not a name, a number or dice.", help)
    return Expr("name", (), nfc(text), start, end)


def _number(digits: str, start: int, end: int) -> int:
    digits = digits.lstrip("0") or "0"
    if len(digits) > 19 or int(digits) > MAX_VALUE:
        raise LanguageError(start, end, "This number is larger than 2⁶².", "Use a smaller number.", "limit")
    return int(digits)
