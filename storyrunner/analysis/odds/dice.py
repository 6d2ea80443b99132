"""The chances of dice and draws."""

from collections.abc import Sequence
from functools import lru_cache

from storyrunner.analysis.cfg.graph import Kind, Node
from storyrunner.analysis.odds.outcomes import ALMOST_ZERO


@lru_cache(maxsize=32)
def ways_to_roll(count: int, sides: int) -> tuple[int, ...]:
    """For each total from `count` up, the number of ways to roll it.

    These are the coefficients of f = ((1 - x^sides) / (1 - x))^count. Differentiating gives
    f'(1 - x)(1 - x^sides) = count * f * (1 - sides * x^(sides-1) + (sides - 1) * x^sides),
    so each follows from three earlier ones, and even 100d1000 takes only a moment.
    """
    ways = [0] * sides + [1]
    for n in range(count * (sides - 1)):
        ways.append(
            (
                (n + count) * ways[-1]
                + (n + 1 - sides - count * sides) * ways[-sides]
                + (count * (sides - 1) + sides - n) * ways[-sides - 1]
            )
            // (n + 1)
        )
    return tuple(ways[sides:])


def shares(weights: Sequence[int]) -> list[float]:
    """Each weight over their sum. Only a weight of 0 gets 0."""
    total = sum(weights)
    return [weight and max(weight / total, ALMOST_ZERO) for weight in weights]


def weights_of(here: Node, choices: Sequence[int]) -> Sequence[int]:
    """For each of the choices at a node, as luck or the random reader takes them."""
    if here.rolled is not None:
        return ways_to_roll(here.origin.count, here.origin.sides)
    return [here.weights[choice] for choice in choices] if here.kind is Kind.DRAW else [1] * len(choices)
