"""Lists of moves that lead to a goal, and the luck that they need."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from heapq import nlargest
from itertools import accumulate, islice
from operator import itemgetter
from typing import NamedTuple

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.graph import CFG, Kind, Node
from storyrunner.analysis.explicit.stepper import Stepper, Stop
from storyrunner.analysis.odds.dice import weights_of
from storyrunner.analysis.proof.space import Trace
from storyrunner.core.expression import all_of, any_of, negate
from storyrunner.core.steps import Offer
from storyrunner.support.graphs import predecessors, reachable

Within = Callable[[Stop], bool]

_OUTCOMES_FOLLOWED = 200
_DRAWS_FOLLOWED = 200


class Way(NamedTuple):
    moves: list[Offer]
    """None are listed if the way is too long to write down."""
    last_values: dict[int, int]
    """Of each variable, where it last mattered."""


def way_of(stepper: Stepper, trace: Trace) -> Way:
    cfg, last, found = stepper.cfg, dict[int, int](), 0
    stops = accumulate(
        trace.choices, lambda stop, step: stepper.take(stop[0], stop[1], step[1]), initial=stepper.start()
    )
    for node, values in reversed(list(stops)):
        if cfg.nodes[node].kind is Kind.WAIT and (fresh := cfg.live[node] & ~found):
            last |= {var: stepper.value(values, var) for var in range(len(cfg.vars)) if fresh >> var & 1}
            found |= fresh
    return Way([cfg.nodes[node].offers[way] for node, way in trace.choices if cfg.nodes[node].offers], last)


def spares_the_reader(stepper: Stepper, goal: set[int]) -> Within:
    """Tells the stops whose luck is not seen to end the story elsewhere before the next move."""

    @cache
    def spares(stop: Stop) -> bool:
        stops = [stop]
        for node, values in islice(stops, _OUTCOMES_FOLLOWED):
            if (kind := stepper.cfg.nodes[node].kind) < Kind.WAIT:
                stops += {stepper.take(node, values, choice) for choice in stepper.choices(node, values)}
            elif kind > Kind.WAIT and node not in goal:
                return False
        return True

    return spares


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


def without_gambles(cfg: CFG, goal: set[int]) -> CFG:
    """Luck leads nowhere if, by the links, it may end the story elsewhere. With none such, it is the same object."""
    others = set(cfg.of_kind(Kind.END, Kind.FAULT)) - goal
    before = predecessors([node.next for node in cfg.nodes])
    risky = reachable(others, lambda node: [n for n in before[node] if cfg.nodes[n].kind is not Kind.WAIT])
    if not (gambles := risky.intersection(cfg.of_kind(Kind.DRAW, Kind.DICE))):
        return cfg
    stopped = Node(Kind.FAULT, None, [], ())
    return CFG([stopped if n in gambles else node for n, node in enumerate(cfg.nodes)], cfg.vars, cfg.live)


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
    """A lower bound on the chance of a player who makes these moves in turn. It stops once it cannot be `least`."""
    won = Fraction(0)
    with suppress(OutOfBudget):
        stops = after_luck(stepper, {start: Fraction(1)}, budget)
        for move in [*moves, None]:
            taken: dict[Stop, Fraction] = defaultdict(Fraction)
            for stop, chance in stops.items():
                if stop[0] in goal:
                    won += chance
                elif move and (onward := after_move(stepper, stop, move)):
                    taken[onward] += chance
            if not taken or won + sum(taken.values()) < least:
                break
            stops = after_luck(stepper, taken, budget)
    return won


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
