"""Writing a term in the story's own expression language, whose types are strict and whose numbers are whole."""

import re
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from storyrunner.core.expression import COMPARISONS
from storyrunner.core.operators import INFIX, OPERATORS, Precedence, Type
from storyrunner.model.story import DEFAULT_BOUND
from storyrunner.support.words import nfc, printable
from storyrunner.syntax.emphasis import marks
from storyrunner.syntax.expressions import MAX_VALUE
from storyrunner.twine.conversion.constant_folding import fold_step, negated
from storyrunner.twine.conversion.queries import is_rolled
from storyrunner.twine.conversion.variables import Variable, Variables, is_choice_of_constants
from storyrunner.twine.terms import Const, Op, Term, Value, Var, is_op, op, shown

_MOST_SIDES = 1000
_MOST_OUTCOMES = 20


class Untranslatable(Exception):
    """The term has no counterpart in a story."""


class Code(NamedTuple):
    text: str
    strength: int = Precedence.ATOM
    size: int = 1  # No value that it can take is larger.

    def at_least(self, strength: int) -> str:
        return self.text if self.strength >= strength else f"({self.text})"


def as_kind(value: Value, kind: Type) -> bool | int | str:
    """The value that a constant has in a variable of this type."""
    if kind == "text":
        text = clean(shown(value or "").replace("\n", " ")).strip()  # A story's variable keeps no outer spaces.
        # A value that escaped its stars could not be compared, so those that would be read as emphasis get a lookalike.
        return text.replace("*", "∗") if any(marks(text, map(re.Match.span, re.finditer(r"\*+", text)))) else text
    if kind == "number" and isinstance(value, str | Fraction) and value:
        raise Untranslatable
    return bool(value) if kind == "flag" else int(value or 0)


def clean(text: str) -> str:
    """Text that YAML can hold and that a terminal will not obey."""
    return nfc(printable(text)).replace("\ufeff", "").replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def quoted(text: str) -> str:
    if "\n" in text or ('"' in text and "'" in text):
        raise Untranslatable
    return f"'{text}'" if '"' in text else f'"{text}"'


class Formulas:
    def __init__(self, variables: Variables, states: set[str]) -> None:
        self.variables, self._states = variables, states
        self.rounded = False  # A fraction has been rounded down since this was last cleared.
        self.read: set[str] = set()
        self.naming = False  # Off while terms are only tried, so that one that is left out declares no variable.

    def condition(self, term: Term, strength: int = 0) -> str:
        return self._flag(term).at_least(strength)

    def write(self, term: Term, kind: Type, scale: int = 1) -> str:
        return (self._scaled(term, scale) if scale > 1 else self._code(term, kind)).text

    def _scaled(self, term: Term, scale: int) -> Code:
        numerator, denominator = self._ratio(term)
        self.rounded |= denominator > (common := gcd(scale, denominator))
        return _divided(_times(numerator, scale // common), denominator // common)

    def _code(self, term: Term, kind: Type = "number") -> Code:
        match term:
            case Const(value):
                return _literal(as_kind(value, kind))
            case Op("if", (test, chosen, other)):
                return _choice(self._flag(test), self._code(chosen, kind), self._code(other, kind))
            case Op("either", outcomes):
                return self._either(outcomes, kind)
            case Op("or", (first, fallback)) if kind != "flag":
                return self._code(op("if", first, first, fallback), kind)
        if kind != "text":
            return self._flag(term) if kind == "flag" else self._scaled(term, 1)
        if isinstance(term, Var) and self._variable(term).kind == "text":
            return self._name(term)
        if is_op(term, "capital") and len(term.args) == 1 and isinstance(term.args[0], Var):
            return Code(f"capital({self._code(term.args[0], 'text').text})")
        raise Untranslatable

    def _variable(self, term: Var) -> Variable:
        if term.name not in self.variables.all:
            raise Untranslatable
        return self.variables.all[term.name]

    def _name(self, term: Var) -> Code:
        self.read.update([self.variables.name(term.name)] if self.naming else ())
        size = max(DEFAULT_BOUND, self._variable(term).largest * self._variable(term).scale)
        return Code(self.variables.name(term.name) if self.naming else "name", Precedence.ATOM, size)

    def _either(self, outcomes: tuple[Term, ...], kind: Type) -> Code:
        numbers = sorted(o.value for o in outcomes if isinstance(o, Const) and type(o.value) is int)
        if kind == "number" and numbers and numbers == list(range(numbers[0], numbers[0] + len(outcomes))):
            return _dice(numbers[0], numbers[-1])
        if not 1 < len(outcomes) <= _MOST_OUTCOMES:
            raise Untranslatable
        code = self._code(outcomes[-1], kind)
        for count, outcome in enumerate(reversed(outcomes[:-1]), 2):
            code = _choice(Code(f"d{count} == 1", Precedence.COMPARISON), self._code(outcome, kind), code)
        return code

    def _flag(self, term: Term) -> Code:
        match term:
            case Const() | Op("if" | "either"):
                return self._code(term, "flag")
            case Op("and" | "or" as name, (left, right)):
                strength = OPERATORS[INFIX[name]].precedence
                sides = (self._flag(side).at_least(strength) for side in (left, right))
                return Code(f" {name} ".join(sides), strength)
            case Op("not", (Var() as inner,)) if (kind := self.variables.kind_of(inner)) in ("number", "text"):
                return self._compare("==", inner, Const(0 if kind == "number" else ""))
            case Op("not", (inner,)):
                code = self._flag(inner)
                if code.text.startswith("not ") and code.strength == Precedence.NOT:
                    return Code(code.text[4:], Precedence.NOT)
                return Code(f"not {code.at_least(Precedence.SUM)}", Precedence.NOT)
            case Op(name, (left, right)) if name in COMPARISONS:
                return self._compare(name, left, right)
            case Var() if self._variable(term).kind == "flag":
                return self._name(term)
        if (kind := self.variables.kind_of(term)) not in ("number", "text"):
            raise Untranslatable
        return self._compare("!=", term, Const(0 if kind == "number" else ""))

    def _compare(self, sign: str, left: Term, right: Term) -> Code:
        if isinstance(left, Const) and not isinstance(right, Const):
            return self._compare({"<": ">", ">": "<", "<=": ">=", ">=": "<="}.get(sign, sign), right, left)
        match left, sign, right:
            case (Op("visits", (state,)), ">" | "!=", Const(0)) | (Op("visits", (state,)), ">=", Const(1)):
                return self._visits("visited", state)
            case (Op("visits", (state,)), "==" | "<=", Const(0)) | (Op("visits", (state,)), "<", Const(1)):
                return Code(f"not {self._visits('visited', state).text}", Precedence.NOT)
        kind = self.variables.kind_of(left) if sign in ("==", "!=") else "number"
        if kind == "flag" and isinstance(right, Const) and right.value in (None, "", 0, 1):
            return self._flag(left if bool(right.value) == (sign == "==") else op("not", left))
        if kind == "number" and self.variables.kind_of(right) != "text":
            (a, a_parts), (b, b_parts) = self._ratio(left), self._ratio(right)
            scale = lcm(a_parts, b_parts)
            first, second = _times(a, scale // a_parts), _times(b, scale // b_parts)
        elif kind and (kind == self.variables.kind_of(right) or isinstance(right, Const)):
            if kind == "text" and not (self._is_comparable(left, right) and self._is_comparable(right, left)):
                raise Untranslatable
            if kind == "flag" and isinstance(right, Const):
                return _literal(sign == "!=")
            first, second = self._code(left, kind), self._code(right, kind)
        else:
            raise Untranslatable
        return Code(f"{first.at_least(Precedence.SUM)} {sign} {second.at_least(Precedence.SUM)}", Precedence.COMPARISON)

    def _is_comparable(self, text: Term, other: Term) -> bool:
        if not isinstance(text, Var):
            return is_choice_of_constants(text)
        return not self._variable(text).free and (isinstance(other, Const) or not self._variable(text).asked)

    def _visits(self, function: str, state: Term) -> Code:
        if not isinstance(state, Const):
            raise Untranslatable
        if (name := shown(state.value)) not in self._states:
            return _literal(False if function == "visited" else 0)
        return Code(f"{function}({name if name.isidentifier() else quoted(name)})", Precedence.ATOM, DEFAULT_BOUND)

    def _ratio(self, term: Term) -> tuple[Code, int]:
        """A number as a whole numerator over a fixed denominator, so that it is rounded only once."""
        match term:
            case Const(Fraction() as value):
                return _literal(value.numerator), value.denominator
            case Const() | Op("if" | "either" | "or"):
                return self._code(term), 1
            case Var() if self._variable(term).kind == "number":
                return self._name(term), self._variable(term).scale
            case Op("units", (Var() as number,)):
                return self._name(number), 1
            case Op("+" | "-" | "min" | "max" as name, (left, right)) if self.variables.kind_of(term) == "number":
                (a, a_parts), (b, b_parts) = self._ratio(left), self._ratio(right)
                scale = lcm(a_parts, b_parts)
                return _binary(name, _times(a, scale // a_parts), _times(b, scale // b_parts)), scale
            case Op("/", (left, Const(int() | Fraction() as divisor))) if divisor:
                return self._ratio(op("*", left, Const(1 / Fraction(divisor))))
            case Op("*", (left, right)):
                (a, a_parts), (b, b_parts) = self._ratio(left), self._ratio(right)
                return (a if b.text == "1" else b if a.text == "1" else _binary("*", a, b)), a_parts * b_parts
            case Op("%", (left, right)) if self.variables.may_be_negative(left):  # Twine keeps its sign.
                size = op("%", op("abs", left), right)
                return self._ratio(op("if", op("<", left, Const(0)), op("negative", size), size))
            case Op("/" | "%" as name, (left, right)) if not isinstance(right, Const) or right.value:
                self.rounded |= name == "/"
                return _binary(name, self._code(left), self._code(right)), 1
            case Op("number", (inner,)):
                return self._ratio(inner)
            case Op("negative", (inner,)):
                code, denominator = self._ratio(inner)
                return Code(f"-{code.at_least(Precedence.ATOM)}", Precedence.SIGN, code.size), denominator
            case Op("abs", (inner,)) if not is_rolled(inner):
                return self._ratio(op("max", inner, op("negative", inner)))
            case Op("floor" | "ceil" | "round" | "trunc" as name, (inner,)):
                return self._rounding(name, inner), 1
            case Op("random", (Const(int(low)), Const(int(high)))):
                return _dice(low, high), 1
            case Op("visits", (state,)):
                return self._visits("visits", state), 1
        if self.variables.kind_of(term) == "flag":
            return _choice(self._flag(term), _literal(1), _literal(0)), 1
        raise Untranslatable

    def _rounding(self, name: str, term: Term) -> Code:
        if name == "floor" and is_op(term, "/") and not isinstance(term.args[1], Const):
            return _binary("/", self._code(term.args[0]), self._code(term.args[1]))
        numerator, denominator = self._ratio(term)
        if name == "trunc" and denominator > 1 and not is_rolled(term):
            return self._code(op("if", negated(op("<", term, Const(0))), op("floor", term), op("ceil", term)))
        self.rounded |= name == "trunc" and denominator > 1
        nudge = {"ceil": denominator - 1, "round": denominator // 2}.get(name, 0)
        return _divided(_binary("+", numerator, _literal(nudge)) if nudge else numerator, denominator)


def _literal(value: bool | int | str) -> Code:
    if isinstance(value, str | bool):
        return Code(quoted(value) if isinstance(value, str) else shown(value))
    return _checked(Code(str(value), Precedence.SIGN if value < 0 else Precedence.ATOM, abs(value)))


def _checked(code: Code) -> Code:
    if code.size > MAX_VALUE or len(code.text) > 20_000:
        raise Untranslatable
    return code


def _choice(test: Code, chosen: Code, other: Code) -> Code:
    text = f"{chosen.at_least(Precedence.OR)} if {test.at_least(Precedence.OR)} else {other.text}"
    return _checked(Code(text, Precedence.IF, max(chosen.size, other.size)))


def _binary(name: str, left: Code, right: Code) -> Code:
    if name in ("min", "max"):
        return _checked(Code(f"{name}({left.text}, {right.text})", Precedence.ATOM, max(left.size, right.size)))
    strength, total = OPERATORS[INFIX[name]].precedence, left.size + right.size
    size = {"+": total, "-": total, "*": left.size * right.size, "/": left.size, "%": right.size}[name]
    return _checked(Code(f"{left.at_least(strength)} {name} {right.at_least(strength + 1)}", strength, size))


def _times(code: Code, factor: int) -> Code:
    if code.text.lstrip("-").isdecimal() and code.strength >= Precedence.SIGN:
        return _literal(int(code.text) * factor)
    return code if factor == 1 else _binary("*", code, _literal(factor))


def _divided(code: Code, divisor: int) -> Code:
    return code if divisor == 1 else _binary("/", code, _literal(divisor))


def _dice(low: int, high: int) -> Code:
    sides = high - low + 1
    if sides > _MOST_SIDES and (factor := next((n for n in range(_MOST_SIDES, 1, -1) if sides % n == 0), None)):
        return _binary("+", _times(_dice(0, sides // factor - 1), factor), _dice(low, low + factor - 1))
    if not 1 <= sides <= _MOST_SIDES:
        raise Untranslatable
    die = Code(f"d{sides}", Precedence.ATOM, sides)
    return die if low == 1 else _binary("+" if low > 1 else "-", die, _literal(abs(low - 1)))


def chance(condition: Term) -> str | None:
    """The condition as a `chance`, if it is nothing but a roll."""
    match condition:
        case Op(sign, (Op("random", (Const(int(low)), Const(int(high)))), Const() as mark)) if high - low < _MOST_SIDES:
            outcomes = [fold_step(op(sign, Const(number), mark)) for number in range(low, high + 1)]
        case Op(sign, (Op("either", drawn), Const() as mark)):
            outcomes = [fold_step(op(sign, outcome, mark)) for outcome in drawn]
        case Op("either", drawn):
            outcomes = list(drawn)
        case _:
            return None
    if not outcomes or not all(isinstance(outcome, Const) and outcome.kind is bool for outcome in outcomes):
        return None
    share = Fraction(outcomes.count(Const(True)), len(outcomes))
    return str(share * 100 if (share * 100).denominator == 1 else share)
