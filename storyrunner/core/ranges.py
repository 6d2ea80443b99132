"""The least and greatest value of an operation, from those of its arguments."""

from collections.abc import Sequence

from storyrunner.core.operators import OPERATORS, TRUTH, Range, hull

__all__ = ["TRUTH", "Range", "hull", "range_of"]


def range_of(op: str, args: Sequence[Range]) -> Range:
    """Never too narrow. A division by zero counts as giving 0."""
    return OPERATORS[op].range(*args)
