"""The least and greatest value of an operation, from those of its arguments."""

from collections.abc import Sequence

Range = tuple[int, int]
TRUTH: Range = (0, 1)


def range_of(op: str, args: Sequence[Range]) -> Range:
    """Never too narrow. A division by zero counts as giving 0."""
    if op == "+":
        return sum(low for low, _ in args), sum(high for _, high in args)
    if op == "neg":
        return -args[0][1], -args[0][0]
    if op == "min":
        return min(low for low, _ in args), min(high for _, high in args)
    if op == "max":
        return max(low for low, _ in args), max(high for _, high in args)
    if op == "if":
        return hull(args[1], args[2])
    if op == "*":
        products = [a * b for a in args[0] for b in args[1]]
        return min(products), max(products)
    if op == "/":
        low, high = args[1]
        divisors = [d for d in (low, high, -1, 0, 1) if low <= d <= high]
        quotients = [a // d if d else 0 for a in args[0] for d in divisors]
        return min(quotients), max(quotients)
    if op == "%":
        return min(args[1][0] + 1, 0), max(args[1][1] - 1, 0)
    return TRUTH


def hull(first: Range, second: Range) -> Range:
    return min(first[0], second[0]), max(first[1], second[1])
