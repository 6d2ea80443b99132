"""What may happen in a world, if each thing that is away may be anywhere and each clock may show anything in its span.

Every set here is only ever too large.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from itertools import cycle, pairwise

from oxidd.bcdd import BCDDFunction as Diagram
from oxidd.util import BooleanOperator

from storyrunner.analysis.symbolic.bit_vectors import work_on
from storyrunner.analysis.worlds.abstraction import Mentions, counters
from storyrunner.analysis.worlds.encoding import VAGUE, Focus, WorldEncoding
from storyrunner.analysis.worlds.relations import Move, Relations

Image = Callable[[Move, Diagram], Diagram]

EXACT_BITS = 4
"""A number that fits in so many is never a clock."""
_MOST_VALUES = 200
"""A number that is seen to have more is treated as a clock."""


class MayModel:
    def __init__(
        self, encoding: WorldEncoding, relations: Relations, mentions: Mentions, pause: Callable[[int], None]
    ) -> None:
        self.encoding, self.walk, self._mentions, self._pause = encoding, relations.walk, mentions, pause
        self.moves = relations.moves
        """Once the invariant is known, in the order in which a reader comes to them."""
        self.start = encoding.situation(encoding.stepper.start())
        self._counters = counters(encoding.cfg) & set(encoding.lasting)
        ticks = Counter(var for effect in self.walk.ways.values() for var in effect.written)
        self._restless = {var for var in ticks if ticks[var] * 2 > len(self.walk.ways)}
        self.clocks = {var for var in self._counters & self._restless if encoding.cfg.vars[var].bits > EXACT_BITS}
        self._invariants: dict[Focus, Diagram] = {}
        self._unfinished: dict[object, Diagram] = {}
        self._useful: dict[Move, None] = {}
        self._loosened, self._spans = cache(self._loosen), cache(self._find_spans)
        self.whereabouts = cache(self._whereabouts)

    def spread(self, found: Diagram, within: Diagram, image: Image, move: Move) -> Iterator[tuple[Diagram, Move]]:
        """The set as it grows by one move, and then by all walking, so that it does not come to depend on distances."""
        fresh = found
        while True:
            self._pause(10 * work_on(fresh))
            fresh = found.imp_strict(image(move, fresh)) & within
            if not fresh.satisfiable():
                return
            found |= fresh
            yield found, move
            move = self.walk

    def grow(
        self, found: Diagram, within: Diagram, image: Image, moves: Sequence[Move]
    ) -> Iterator[tuple[Diagram, Move]]:
        """By each move in turn, until none adds anything."""
        idle = 0
        for move in cycle(moves):
            idle += 1
            for found, by in self.spread(found, within, image, move):  # noqa: B020
                idle = 0
                yield found, by
            if idle == len(moves):
                return

    def grow_back(
        self, found: Diagram, within: Diagram, image: Image, moves: Sequence[Move]
    ) -> Iterator[tuple[Diagram, Move]]:
        """The same for a backward image, leaving out each move that changes nothing on which the set depends."""
        before = None
        while found != before:
            before, needs = found, self.support(found, within)
            for move in moves:
                for found, by in self.spread(found, within, image, move) if move.changes & needs else ():  # noqa: B020
                    needs |= by.read
                    yield found, by

    def support(self, found: Diagram, within: Diagram) -> int:
        """As bits, all but some variables that can change together without leading from `within` into the set."""
        encoding, needs, outside = self.encoding, -1, found.imp_strict(within)
        groups = [sorted(encoding.lasting, key=lambda var: encoding.levels[var])]
        for group in groups:
            self._pause(10 * work_on(found))
            wider = found.exists(encoding.cube(level for var in group for level in encoding.all_levels(var)))
            if not (wider & outside).satisfiable():
                found, needs = wider, needs & ~sum(1 << var for var in group)
            elif len(group) > 1:
                groups += group[: len(group) // 2], group[len(group) // 2 :]
        return needs

    def _closure(
        self, key: object, found: Diagram, within: Diagram, image: Image, moves: Sequence[Move], is_back: bool = False
    ) -> Diagram:
        """If it is cut short, it goes on from there when it is next asked for."""
        self._unfinished[key] = self._unfinished.get(key, found) | found
        grow = self.grow_back if is_back else self.grow
        for number, (grown, move) in enumerate(grow(self._unfinished[key], within, image, moves), 1):
            self._unfinished[key] = grown
            self._useful.setdefault(move)
            if number % _MOST_VALUES == 0 and not self._invariants:
                self.clocks.update(var for var in self._counters if self._values(var, grown) > _MOST_VALUES)
        return self._unfinished.pop(key)

    def _values(self, var: int, found: Diagram) -> int:
        levels, count = self.encoding.levels[var], self.encoding.manager.num_vars()
        return found.exists(self.encoding.cube(set(range(count)) - set(levels))).sat_count(count) >> count - len(levels)

    def invariant(self, focus: Focus) -> Diagram:
        """It holds every situation that can be reached. What one focus rules out stays out of the vague invariant."""
        if focus not in self._invariants:
            within = self.invariant(VAGUE) if focus else self.encoding.true
            start = self._first(focus) & within
            found = self._invariants[focus] = self._onward(focus, start, within, focus)
            self._invariants[VAGUE] = self.vague(found) & within
            self.moves = list(dict.fromkeys([*self._useful, *self.moves]))
        return self._invariants[focus]

    def _first(self, focus: Focus) -> Diagram:
        return self._blurred(self.encoding.project(self.start, focus, False), self.clocks - focus)

    def vague(self, found: Diagram) -> Diagram:
        return self._blurred(self.encoding.project(found, VAGUE, False), self.clocks)

    def _whereabouts(self, var: int, focus: Focus) -> Diagram:
        """Where one more thing may lie while it is away. This is far quicker than an invariant with it in focus."""
        away, reached, image = self.encoding.away(var), self.invariant(focus), self._forward(focus | {var})
        left = (image(move, away.imp_strict(reached)) for move in self.moves if var in move.written)
        found = reduce(Diagram.__or__, left, self._first(focus | {var})) & away & reached
        return self._onward((var, focus), found, away & reached, focus | {var})

    def _onward(self, key: object, found: Diagram, within: Diagram, focus: Focus) -> Diagram:
        """Where a set may lead. To follow a few things, it forgets what has no bearing on where a reader can go."""
        encoding, forward, moves = self.encoding, self._forward(focus), self.moves
        if not focus or focus >= encoding.named.keys() | self.clocks:
            return self._closure(key, found, within, forward, moves)
        places = {var for var in encoding.lasting if encoding.cfg.vars[var].kind == "place"}
        aside = {var for var in places | self._counters if not self.walk.read >> var & 1} | places & self._restless
        aside -= focus
        bits = encoding.cube(level for var in aside for level in encoding.levels[var])
        moves = [move for move in moves if move.travels or not move.written <= aside]
        found = self._closure(
            key, found.exists(bits), within.exists(bits), lambda *step: forward(*step).exists(bits), moves
        )
        # The moves that were left out may still end the story.
        return encoding.waiting.imp(found) & within

    def reaching(self, target: Diagram, focus: Focus) -> Diagram:
        within = self.invariant(focus)
        return self._closure((target, focus), target & within, within, self.backward(focus), self.moves[::-1], True)

    def backward(self, focus: Focus) -> Image:
        return lambda move, found: move.before(self._loose(move, focus), found)

    def _forward(self, focus: Focus) -> Image:
        encoding = self.encoding

        def image(move: Move, found: Diagram) -> Diagram:
            found = move.after(self._loose(move, focus), found)
            # A thing's exact place is of no account unless it is away.
            for var in focus & move.written & encoding.spots.keys():
                found = encoding.away(var).ite(found, found.exists(encoding.cube(encoding.spots[var])))
            return found

        return image

    def _loose(self, move: Move, focus: Focus) -> Diagram:
        touched = (var for var in (*self.encoding.named, *self.clocks) if move.read >> var & 1 or var in move.written)
        return self._loosened(move, frozenset(touched) - focus)

    def _loosen(self, move: Move, vague: frozenset[int]) -> Diagram:
        encoding = self.encoding
        spots = encoding.cube(level + late for var in vague for level in encoding.spots.get(var, ()) for late in (0, 1))
        relation = self._blurred(move.exact.exists(spots), self.clocks & vague)
        return self._blurred(relation, self.clocks & vague & move.written, 1)

    def _blurred(self, diagram: Diagram, clocks: set[int], late: int = 0) -> Diagram:
        """With each clock anywhere in its span: before the move, or if `late` is 1, after it."""
        for var in sorted(clocks):
            bits = self.encoding.cube(level + late for level in self.encoding.levels[var])
            spans = (diagram.apply_exists(BooleanOperator.AND, span, bits) & span for span in self._spans(var, late))
            diagram = reduce(Diagram.__or__, spans)
        return diagram

    def _find_spans(self, var: int, late: int) -> list[Diagram]:
        encoding, vectors = self.encoding, self.encoding.vectors
        stored = vectors.unsigned([encoding.manager.var(level + late) for level in encoding.levels[var]])
        low, high = encoding.ranges[var]
        edges = (*self._mentions.thresholds(var), high + 1)
        below = (vectors.less(stored, vectors.constant(edge - low)) for edge in edges)
        return [upper & ~lower for lower, upper in pairwise(below)]
