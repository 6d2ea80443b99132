"""Whole moves as relations between situations, each for all rooms at once."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, reduce
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction as Diagram
from oxidd.util import BooleanOperator

from storyrunner.analysis.cfg.graph import CFG, Kind
from storyrunner.analysis.cfg.liveness import Reads
from storyrunner.analysis.worlds.encoding import WorldEncoding
from storyrunner.core.expression import Expr, const
from storyrunner.support.graphs import components, predecessors, reachable

Way = tuple[int, int]
"""A stop's node, and the position of a link there."""
Deed = tuple[int, int | None]
"""A variable that a move writes before its turn is over, and the value if that is a constant that is told apart."""

_SMALL = 10_000


class Effect(NamedTuple):
    """From the values at a node, to the next stop and the values there."""

    relation: Diagram
    written: frozenset[int] = frozenset()
    """The rest stay as they are."""
    read: int = 0
    """As bits."""
    goes_to: frozenset[int] = frozenset()
    deeds: frozenset[Deed] = frozenset()


def _travels(cfg: CFG, way: Way, effect: Effect) -> bool:
    return any(cfg.after(node) and node != way[0] for node in effect.goes_to)


class Move:
    """All the ways that do the same, or all those that lead from one room to another."""

    def __init__(self, encoding: WorldEncoding, effect: Effect, ways: dict[Way, Effect]) -> None:
        self.ways, self.effect = ways, effect
        self.travels = any(_travels(encoding.cfg, *pair) for pair in ways.items())
        stays = all(effect.goes_to <= {way[0]} for way, effect in ways.items())
        self.changes = sum(1 << var for var in effect.written) if stays else -1
        """As bits. One that may leave its node counts as changing everything."""
        self.exact, self.written, self.read, _, self.deeds = effect
        levels = encoding.node_levels + [level for var in effect.written for level in encoding.all_levels(var)]
        self._now, self._next = encoding.cube(levels), encoding.cube(level + 1 for level in levels)
        self._to_next = Diagram.make_substitution((level, encoding.manager.var(level + 1)) for level in levels)
        self._to_now = Diagram.make_substitution((level + 1, encoding.manager.var(level)) for level in levels)

    def after(self, relation: Diagram, found: Diagram) -> Diagram:
        return found.apply_exists(BooleanOperator.AND, relation, self._now).substitute(self._to_now)

    def before(self, relation: Diagram, found: Diagram) -> Diagram:
        return found.substitute(self._to_next).apply_exists(BooleanOperator.AND, relation, self._next)


class Relations:
    """They are exact: nothing is left vague until they are used."""

    def __init__(self, encoding: WorldEncoding, pause: Callable[[int], None]) -> None:
        self._encoding, self._cfg, self.pause = encoding, encoding.cfg, pause
        self._reads, self._lasting = Reads(), frozenset(encoding.lasting)
        self._unchanged, self._assigned = cache(self._frame), cache(self._assign)
        self._into = predecessors([node.next for node in self._cfg.nodes])
        later = [level + 1 for level in encoding.node_levels]
        arrivals = {
            node: Effect(encoding.spells(later, number), goes_to=frozenset([node]))
            for node, number in encoding.stops.items()
        }
        walks, *groups = self._grouped(self._effects(arrivals, range(len(self._cfg.nodes))))
        self.walk, others = self.move(walks), []
        for move in map(self.move, groups):
            if (
                move.travels
                and (merged := self._either([self.walk.effect, move.effect])).relation.node_count() < _SMALL
            ):
                self.walk = Move(encoding, merged, self.walk.ways | move.ways)
            else:
                others.append(move)
        self.moves = [self.walk, *others]

    def _grouped(self, effects: dict[Way, Effect]) -> list[dict[Way, Effect]]:
        """The rooms' own ways out, then the rest. Ways that look for different things make a huge diagram together."""
        nodes, things = self._cfg.nodes, sum(1 << var for var in self._encoding.named)
        groups: dict[object, dict[Way, Effect]] = defaultdict(dict, {None: {}})
        looks_for = defaultdict[object, int](int)
        offers = {(node, way): nodes[node].offers[way : way + 1] for node, way in effects}
        for way, effect in effects.items():
            looks_for[offers[way]] |= effect.read & things
        for way, effect in effects.items():
            travels = _travels(self._cfg, way, effect)
            is_walk = travels and all(offer.state is not None for offer in offers[way])
            groups[None if is_walk else (travels, effect.deeds, looks_for[offers[way]])][way] = effect
        return list(groups.values())

    def move(self, ways: dict[Way, Effect]) -> Move:
        by_node = defaultdict(list)
        for (node, _), effect in ways.items():
            by_node[node].append(effect)
        self.pause(len(ways))
        joined = ((self._encoding.at(node), self._either(effects)) for node, effects in by_node.items())
        whole = self._either([Effect(at & effect.relation, *effect[1:]) for at, effect in joined])
        return Move(self._encoding, whole, ways)

    def passing(self, nodes: list[int]) -> Move:
        """A move that goes anywhere from those situations whose next move can come to a node that is no stop."""
        encoding = self._encoding
        before = reachable(nodes, lambda node: () if node in encoding.stops else self._into[node])
        known = dict.fromkeys(encoding.stops, Effect(encoding.false)) | dict.fromkeys(nodes, Effect(encoding.true))
        return self.move(self._effects(known, before))

    def _effects(self, known: dict[int, Effect], among: Collection[int]) -> dict[Way, Effect]:
        """Of each way out of a stop, as far as a node that is known. What leaves `among` first counts for nothing."""
        stops, effects = [stop for stop in self._encoding.stops if stop in among], dict(known)

        def unknown(node: int) -> list[int]:
            return [other for other in self._cfg.after(node) if other in among and other not in known]

        def of_ways(node: int) -> dict[Way, Effect]:
            self.pause(len(onward := self._cfg.after(node)))
            return {(node, way): self._back(node, way, effects[to]) for way, to in enumerate(onward) if to in effects}

        # Every loop has a stop on it, so each part is one node.
        for (node,) in components((other for stop in stops for other in unknown(stop)), unknown):
            effects[node] = self._either(list(of_ways(node).values()))
        return {way: effect for stop in stops for way, effect in of_ways(stop).items()}

    def _back(self, number: int, way: int, effect: Effect) -> Effect:
        node = self._cfg.nodes[number]
        if node.kind is Kind.DICE and node.rolled is not None:
            totals = range(node.origin.count, node.origin.count * node.origin.sides + 1)
            return self._either([self._before(((node.rolled, const(total)),), effect, False) for total in totals])
        if node.writes:
            return self._before(node.writes, effect, not node.in_turn)
        test = node.conditions[way]
        relation, written, read, goes_to, deeds = effect
        return Effect(self._encoding.truth(test) & relation, written, read | self._reads.of(test), goes_to, deeds)

    def _before(self, writes: tuple[tuple[int, Expr], ...], effect: Effect, is_deed: bool) -> Effect:
        relation, written, read, goes_to, deeds = effect
        if pairs := [pair for write in writes if read >> write[0] & 1 for pair in self._encoding.stored(*write)]:
            self.pause(1)
            relation = relation.substitute(Diagram.make_substitution(pairs))
        for var, expr in writes:
            read |= self._reads.of(expr)
            if var in self._lasting and var not in written:
                relation, written = relation & self._assigned(var, expr), written | {var}
            if var in self._lasting and is_deed:
                is_told_apart = expr.op == "const" and expr.value in self._encoding.named.get(var, [expr.value])
                deeds |= {(var, expr.value if is_told_apart else None)}
        return Effect(relation, written, read, goes_to, deeds)

    def _assign(self, var: int, expr: Expr) -> Diagram:
        bits = (self._encoding.manager.var(level + 1).equiv(bit) for level, bit in self._encoding.stored(var, expr))
        return reduce(Diagram.__and__, bits, self._encoding.true)

    def _frame(self, kept: frozenset[int]) -> Diagram:
        bit, levels = self._encoding.manager.var, [n for var in kept for n in self._encoding.all_levels(var)]
        return reduce(Diagram.__and__, (bit(n).equiv(bit(n + 1)) for n in sorted(levels)[::-1]), self._encoding.true)

    def _either(self, effects: list[Effect]) -> Effect:
        if len(effects) == 1:
            return effects[0]
        relation, written, read, goes_to, deeds = Effect(self._encoding.false)
        written = written.union(*(effect.written for effect in effects))
        for effect in effects:
            kept = written - effect.written
            relation |= effect.relation & self._unchanged(kept) if kept else effect.relation
            read |= effect.read | sum(1 << var for var in kept)
            goes_to, deeds = goes_to | effect.goes_to, deeds | effect.deeds
        return Effect(relation, written, read, goes_to, deeds)
