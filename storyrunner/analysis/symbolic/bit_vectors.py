"""Whole-number arithmetic on decision diagrams: a number is a diagram for each of its bits."""

from collections.abc import Callable
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction as Diagram

from storyrunner.core.ranges import Range, hull, range_of


class Number(NamedTuple):
    bits: list[Diagram]
    """Two's complement, lowest first. The last is the sign, and stands for all higher bits too."""
    range: Range

    def widened(self, width: int) -> list[Diagram]:
        return self.bits[:width] + self.bits[-1:] * (width - len(self.bits))


def width_of(range: Range) -> int:
    return max(range[1], ~range[0], 0).bit_length() + 1


def work_on(diagram: Diagram) -> int:
    """Roughly what an operation on it costs, where one on a tiny diagram costs 1."""
    return 1 + diagram.node_count() // 200


class BitVectors:
    def __init__(self, false: Diagram, pause: Callable[[int], None]) -> None:
        """`pause` is told of the work that has been done, and may raise."""
        self.false = false
        self.true = ~false
        self._pause = pause

    def constant(self, value: int) -> Number:
        width = width_of((value, value))
        return Number([self.true if value >> bit & 1 else self.false for bit in range(width)], (value, value))

    def unsigned(self, bits: list[Diagram]) -> Number:
        return Number([*bits, self.false], (0, (1 << len(bits)) - 1))

    def _sum(self, first: list[Diagram], second: list[Diagram], carry: Diagram) -> list[Diagram]:
        bits = []
        for one, other in zip(first, second, strict=True):
            differ = one ^ other
            bits.append(differ ^ carry)
            carry = differ.ite(carry, one)
            self._pause(work_on(carry))
        return bits

    def add(self, first: Number, second: Number) -> Number:
        result = range_of("+", (first.range, second.range))
        width = width_of(result)
        return Number(self._sum(first.widened(width), second.widened(width), self.false), result)

    def negate(self, number: Number) -> Number:
        result = range_of("neg", (number.range,))
        width = width_of(result)
        return Number(self._sum([~bit for bit in number.widened(width)], [self.false] * width, self.true), result)

    def multiply(self, first: Number, second: Number) -> Number:
        if first.range[0] == first.range[1]:
            first, second = second, first
        result = range_of("*", (first.range, second.range))
        width = width_of(result)
        total, addend = [self.false] * width, first.widened(width)
        for shift, bit in enumerate(second.widened(width)):
            if bit != self.false:
                total = self._sum(
                    total, [self.false] * shift + [part & bit for part in addend[: width - shift]], self.false
                )
        return Number(total, result)

    def divide(self, dividend: Number, divisor: Number) -> tuple[Number, Number]:
        """The quotient rounded down and the remainder with the divisor's sign. Both are 0 for a divisor of 0."""
        zero = self.constant(0)
        size = self._magnitude(divisor)
        width = len(size.bits) + 1
        rest, digits = [self.false] * width, []
        for bit in reversed(self._magnitude(dividend).bits):
            rest = [bit, *rest[:-1]]
            reduced = self._sum(rest, [~part for part in size.widened(width)], self.true)
            digits.append(~reduced[-1])
            rest = [reduced[-1].ite(kept, less) for kept, less in zip(rest, reduced, strict=True)]
        quotient, remainder = self.unsigned(digits[::-1]), self.unsigned(rest)
        signs_differ = dividend.bits[-1] ^ divisor.bits[-1]
        quotient = self.choose(signs_differ, self.negate(quotient), quotient)
        remainder = self.choose(dividend.bits[-1], self.negate(remainder), remainder)
        rounds = signs_differ & ~self.equal(remainder, zero)
        quotient = self.choose(rounds, self.add(quotient, self.constant(-1)), quotient)
        remainder = self.choose(rounds, self.add(remainder, divisor), remainder)
        by_zero, ranges = self.equal(divisor, zero), (dividend.range, divisor.range)
        return (
            self._known_within(self.choose(by_zero, zero, quotient), range_of("/", ranges)),
            self._known_within(self.choose(by_zero, zero, remainder), range_of("%", ranges)),
        )

    def _magnitude(self, number: Number) -> Number:
        size = self.choose(number.bits[-1], self.negate(number), number)
        return self._known_within(size, (0, max(-number.range[0], number.range[1])))

    def _known_within(self, number: Number, range: Range) -> Number:
        return Number(number.widened(width_of(range)), range)

    def choose(self, condition: Diagram, first: Number, second: Number) -> Number:
        result = hull(first.range, second.range)
        pairs = zip(first.widened(width_of(result)), second.widened(width_of(result)), strict=True)
        return Number([condition.ite(one, other) for one, other in pairs], result)

    def less(self, first: Number, second: Number) -> Diagram:
        width = max(len(first.bits), len(second.bits))
        *lower, (sign, other_sign) = zip(first.widened(width), second.widened(width), strict=True)
        less = self.false
        for one, other in lower:
            less = (one ^ other).ite(other, less)
        return (sign ^ other_sign).ite(sign, less)

    def equal(self, first: Number, second: Number) -> Diagram:
        width = max(len(first.bits), len(second.bits))
        same = self.true
        for one, other in zip(first.widened(width), second.widened(width), strict=True):
            same &= one.equiv(other)
        return same

    def least(self, first: Number, second: Number) -> Number:
        if first.range[1] <= second.range[0]:
            return first
        chosen = self.choose(self.less(first, second), first, second)
        return self._known_within(chosen, range_of("min", (first.range, second.range)))

    def most(self, first: Number, second: Number) -> Number:
        if first.range[0] >= second.range[1]:
            return first
        chosen = self.choose(self.less(first, second), second, first)
        return self._known_within(chosen, range_of("max", (first.range, second.range)))

    def clamp(self, number: Number, low: int, high: int) -> Number:
        return self.least(self.most(number, self.constant(low)), self.constant(high))


VECTOR_OPERATIONS: dict[str, Callable[..., Number]] = {
    "if": lambda vectors, test, yes, no: vectors.choose(test.bits[0], yes, no),
    "or": lambda vectors, *parts: vectors.unsigned([reduce(or_, (part.bits[0] for part in parts))]),
    "and": lambda vectors, *parts: vectors.unsigned([reduce(and_, (part.bits[0] for part in parts))]),
    "not": lambda vectors, a: vectors.unsigned([~a.bits[0]]),
    "==": lambda vectors, a, b: vectors.unsigned([vectors.equal(a, b)]),
    "!=": lambda vectors, a, b: vectors.unsigned([~vectors.equal(a, b)]),
    "<": lambda vectors, a, b: vectors.unsigned([vectors.less(a, b)]),
    ">=": lambda vectors, a, b: vectors.unsigned([~vectors.less(a, b)]),
    ">": lambda vectors, a, b: vectors.unsigned([vectors.less(b, a)]),
    "<=": lambda vectors, a, b: vectors.unsigned([~vectors.less(b, a)]),
    "+": lambda vectors, *terms: reduce(vectors.add, terms),
    "neg": BitVectors.negate,
    "*": BitVectors.multiply,
    "/": lambda vectors, a, b: vectors.divide(a, b)[0],
    "%": lambda vectors, a, b: vectors.divide(a, b)[1],
    "min": BitVectors.least,
    "max": BitVectors.most,
}
