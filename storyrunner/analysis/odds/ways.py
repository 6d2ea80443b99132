"""Lists of moves that lead to a goal, and the luck that they need."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from heapq import nlargest
from operator import itemgetter

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.listing import weights_of
from storyrunner.core.expression import all_of, any_of, negate
from storyrunner.core.steps import Offer

_OUTCOMES_FOLLOWED = 200
_DRAWS_FOLLOWED = 200


def with_usual_luck(cfg: CFG) -> CFG:
    """Dice roll their middle total, and a draw takes its likeliest open way. With no luck, it is the same object."""

    def usual(node: Node) -> Node:
        if node.kind is Kind.DICE:
            return replace(
                node, origin=replace(node.origin, count=node.origin.count * (node.origin.sides + 1) // 2, sides=1)
            )
        if node.kind is not Kind.DRAW:
            return node
        likelier = {
            weight: any_of(test for test, other in zip(node.conditions, node.weights, strict=True) if other > weight)
            for weight in set(node.weights)
        }
        ways = zip(node.conditions, node.weights, strict=True)
        return replace(node, conditions=tuple(all_of((test, negate(likelier[weight]))) for test, weight in ways))

    return CFG(list(map(usual, cfg.nodes)), cfg.vars, cfg.live) if cfg.of_kind(Kind.DRAW, Kind.DICE) else cfg


def starting_at(stepper: Stepper, stop: Stop) -> CFG:
    """Its nodes and stops are those of the stepper's CFG."""
    cfg, (node, values) = stepper.cfg, stop
    variables = [
        replace(var, start=stepper.value(values, number)) if cfg.live[node] >> number & 1 else var
        for number, var in enumerate(cfg.vars)
    ]
    return CFG([Node(Kind.MARK, None, [node]), *cfg.nodes[1:]], variables, [cfg.live[node], *cfg.live[1:]])


def chance_of_way(
    stepper: Stepper, start: Stop, goal: set[int], moves: Iterable[Offer], budget: Budget, least: float = 0
) -> Fraction:
    """A lower bound on the chance of a player who makes these moves in turn. It is 0 once it cannot be `least`."""
    stops, won = after_luck(stepper, {start: Fraction(1)}, budget), Fraction(0)
    for move in moves:
        taken: dict[Stop, Fraction] = defaultdict(Fraction)
        for stop, chance in stops.items():
            if stop[0] in goal:
                won += chance
            elif onward := after_move(stepper, stop, move):
                taken[onward] += chance
        if won + sum(taken.values()) < least:
            return Fraction(0)
        if not (stops := after_luck(stepper, taken, budget)):
            break
    return won + sum(chance for (node, _), chance in stops.items() if node in goal)


def after_move(stepper: Stepper, stop: Stop, move: Offer) -> Stop | None:
    """None if it is not open."""
    offers = stepper.cfg.nodes[stop[0]].offers
    if move in offers and stepper.is_open(*stop, way := offers.index(move)):
        return stepper.take(*stop, way)
    return None


def after_luck(stepper: Stepper, stops: dict[Stop, Fraction], budget: Budget) -> dict[Stop, Fraction]:
    """Only the likeliest outcomes are followed, and only for so many draws."""
    settled: dict[Stop, Fraction] = defaultdict(Fraction)
    for _ in range(_DRAWS_FOLLOWED):
        if not stops:
            break
        budget.spend("trying a way to an ending")
        drawn: dict[Stop, Fraction] = defaultdict(Fraction)
        for (node, values), chance in nlargest(_OUTCOMES_FOLLOWED, stops.items(), key=itemgetter(1)):
            if stepper.cfg.nodes[node].kind >= Kind.WAIT:
                settled[node, values] += chance
                continue
            choices = stepper.choices(node, values)
            weights = weights_of(stepper.cfg.nodes[node], choices)
            share = chance / sum(weights)
            for choice, weight in zip(choices, weights, strict=True):
                drawn[stepper.take(node, values, choice)] += share * weight
        stops = drawn
    return settled
