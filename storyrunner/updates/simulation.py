"""Showing, with no search of situations, that the new story can follow every move of the old one.

A pair of nodes holds if, whenever the two agree on each shared variable that the new story will read, the new one can
answer each step of the old so that they go on agreeing, as far as an ending that is a win if the old one's is. Only
the steps are compared, so where they differ this may fail though all is well.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind, Node
from storyrunner.core.expression import FALSE, TRUE, Expr, negate
from storyrunner.core.text import literal
from storyrunner.updates.constants import Constants, Known
from storyrunner.updates.implication import implies
from storyrunner.updates.joint import Joint, Save

_MOST_FORKS = 8
"""That the new story may pass while the old one stands still. With no limit it could put off an answer for ever."""
_MOST_GUESSES = 4
_PAIRS_A_NODE = 20
_NEVER = -1
"""Where a loop of idle nodes leads."""


Turn = Literal["", "both", "old", "new"]


class Pair(NamedTuple):
    old: int
    new: int
    forks: int = 0
    turn: Turn = ""
    """Which story has to step next. Where the two differ, one steps alone."""


Needs = list[Iterable[Pair]]
"""One of each must hold."""
_FAILS: Needs = [()]


def unlike_new_games(joint: Joint, live: list[int], budget: Budget) -> list[Save]:
    """The saves that load, but for those that are shown to become a new game's situation, and as well off."""
    variables, saves = joint.variables, [save for save in joint.saves if save.load]
    starts = frozenset((var, variables.new_starts[var]) for var in variables.new_only)
    exact = Simulation(joint, live, Constants(joint, live), lambda number: starts, budget, is_exact=True)
    pairs = zip(variables.all, variables.new_starts, strict=False)
    differing = sum(1 << number for number, (var, start) in enumerate(pairs) if var.start != start)
    if live[joint.new_opening] & differing or not exact.holds(joint.old_opening, joint.new_opening):
        return saves
    return [save for save in saves if not (exact.stays_at_home(save) and exact.holds(save.at, save.home))]


def unmatched(joint: Joint, live: list[int], saves: list[Save], budget: Budget) -> list[Save]:
    """Those of the saves that have to be searched. If none of them loses its way to an ending or a win, no other does.

    A game that has followed an old way as far as another of these saves stands where that save would load, if loading
    does nothing and the new story's own variables are known there. So only the move up to there is compared.
    """
    constants = Constants(joint, live)
    known = constants.after_loading()
    loose = Simulation(joint, live, constants, lambda number: known.get(number, Known()), budget, is_exact=False)

    def is_plain(save: Save) -> bool:
        unknown = live[save.home] & constants.new_only & ~sum(1 << var for var, _ in known.get(save.home, ()))
        return not unknown and loose.stays_at_home(save)

    plain = set(filter(is_plain, saves))
    loose.granted = {Pair(save.at, save.home) for save in plain}
    return [
        save
        for save in saves
        if not (loose.holds(save.at, save.home, "both") if save in plain else loose.holds(save.at, save.load))
    ]


class Simulation:
    """If `is_exact`, the new story's own variables must keep their start values. Otherwise it may write them freely."""

    def __init__(
        self,
        joint: Joint,
        live: list[int],
        constants: Constants,
        known: Callable[[int], Known],
        budget: Budget,
        is_exact: bool,
    ) -> None:
        self._joint, self._nodes, self._live, self._is_exact, self._budget = joint, joint.nodes, live, is_exact, budget
        self._constants, self._known, self._new_only = constants, known, constants.new_only
        self._saves = {save.at: save for save in joint.saves}
        self._homes = {save.home for save in joint.saves}
        self.granted: set[Pair] = set()
        """Those that are taken to hold when a move comes to them."""
        self._implies, self._writes = cache(implies), cache(self._written)
        self._old_landing, self._new_landing = cache(self._land_old), cache(self._land_new)
        self._failed: set[Pair] = set()
        self._seen: set[Pair] = set()
        self._leaning: dict[Pair, list[tuple[Pair, Iterator[Pair]]]] = defaultdict(list)
        """The pairs that count on each one, with what else would do."""

    def holds(self, old: int, new: int, turn: Turn = "") -> bool:
        """Every pair is taken to hold until something that it needs is seen to fail."""
        first, most = self._pair(old, new)._replace(turn=turn), _PAIRS_A_NODE * len(self._nodes)
        fresh, unmet = [first], list[tuple[Pair, Iterator[Pair]]]()
        while fresh or unmet:
            if not unmet:
                if (pair := fresh.pop()) not in self._seen:
                    self._seen.add(pair)
                    if len(self._seen) % 1_000 == 0:
                        self._budget.spend("comparing the stories")
                    needs = self._needs(pair) if len(self._seen) < most else _FAILS
                    unmet += ((pair, iter(choices)) for choices in needs)
                continue
            pair, choices = need = unmet.pop()
            if pair in self._failed:
                continue
            if other := next((other for other in choices if other not in self._failed), None):
                self._leaning[other].append(need)
                fresh.append(other)
            else:
                self._failed.add(pair)
                unmet += self._leaning.pop(pair, ())
        return first not in self._failed

    def _pair(self, old: int, new: int, forks: int = 0) -> Pair:
        return Pair(self._old_landing(old), self._new_landing(new), forks)

    def _land_old(self, number: int) -> int:
        passed = set()
        while (node := self._nodes[number]).kind in (Kind.MARK, Kind.SET) and not node.writes:
            if number in passed:
                return _NEVER
            passed.add(number)
            number = node.next[0]
        return number

    def _land_new(self, number: int) -> int:
        passed = set()
        while _goes_straight_on(self._nodes[number]) and not self._binding(number):
            if number in passed:
                return _NEVER
            passed.add(number)
            number = self._nodes[number].next[0]
        return number

    def _written(self, number: int) -> dict[int, Hashable]:
        """Two writes are equal if they can store the same values."""
        node = self._nodes[number]
        if node.rolled is not None:
            return {node.rolled: (node.origin.count, node.origin.sides)}
        if (answers := self._joint.answers.get(number)) is not None:
            return {node.writes[0][0]: answers if isinstance(answers, range) else frozenset(answers)}
        return dict(node.writes)

    def _binding(self, number: int) -> dict[int, Hashable]:
        """The writes of a new node that the old story has to make too."""
        live, starts = self._live[self._nodes[number].next[0]], self._joint.variables.new_starts

        def is_free(var: int, value: object) -> bool:
            is_start = isinstance(value, Expr) and value.op == "const" and value.value == starts[var]
            return bool(self._new_only >> var & 1) and (is_start or not self._is_exact)

        return {
            var: value for var, value in self._writes(number).items() if live >> var & 1 and not is_free(var, value)
        }

    def _ways(self, number: int) -> list[tuple[Expr, int]]:
        """Of a new node."""
        node, known = self._nodes[number], self._known(number)
        tests = (self._constants.put_in(test, known) for test in node.conditions)
        return [*zip(tests, node.next, strict=True)]

    def _needs(self, pair: Pair) -> Needs:
        if pair.old == _NEVER or self._nodes[pair.old].kind is Kind.FAULT or pair in self.granted:
            return []
        if pair.new == _NEVER:
            old = self._nodes[pair.old]
            return [[Pair(self._old_landing(old.next[0]), _NEVER)]] if _goes_straight_on(old) else _FAILS
        if pair.turn in ("old", "new"):
            return self._old_steps(pair) if pair.turn == "old" else self._new_steps(pair)
        together = None if pair.new in self._joint.loading else self._both_step(pair)
        if together is not None:
            return together
        # Most often the old story only writes what the new one has been seen not to need.
        turns: tuple[Turn, Turn] = ("old", "new") if _goes_straight_on(self._nodes[pair.old]) else ("new", "old")
        return _FAILS if pair.turn else [[pair._replace(turn=turn) for turn in turns]]

    def _both_step(self, pair: Pair) -> Needs | None:
        """None if the nodes are not alike."""
        old, new = self._nodes[pair.old], self._nodes[pair.new]
        if _goes_straight_on(old) and _goes_straight_on(new):
            live = self._live[new.next[0]]
            is_same = self._binding(pair.new) == {
                var: to for var, to in self._writes(pair.old).items() if live >> var & 1
            }
            # The old story may make the same write twice, of which the new one needs only the second.
            return [[self._pair(old.next[0], new.next[0]), pair._replace(turn="old")]] if is_same else None
        if old.kind is not new.kind or (old.kind is Kind.WAIT and self._saves[pair.old].home != pair.new):
            return None
        if old.kind is Kind.END:
            return _FAILS if old.origin.state.ending == "win" != new.origin.state.ending else []
        if old.kind is Kind.TEST:
            ways = [
                (onward, self._left_open(pair.new, test)) for test, onward in zip(old.conditions, old.next, strict=True)
            ]
            is_related = any(len(answers) < len(new.next) for _, answers in ways) or len(new.next) == 1
            return [[self._pair(onward, to)] for onward, answers in ways for to in answers] if is_related else None
        return self._answers(old, pair.new)

    def _left_open(self, number: int, known: Expr) -> list[int]:
        """The ways that a new test may take. Just one of its conditions holds."""
        ways = self._ways(number)
        if sure := [onward for condition, onward in ways if condition is known or condition is TRUE]:
            return sure[:1]
        if len(ways) > 2:
            return [onward for condition, onward in ways if condition is not FALSE]
        return [onward for condition, onward in ways if not self._implies(known, negate(condition))]

    def _answers(self, old: Node, number: int) -> Needs:
        """For each move or outcome, those of the new story that are sure to be open, the likeliest first."""
        new, ways = self._nodes[number], self._ways(number)
        by_label, by_test = defaultdict(list), defaultdict(list)
        for way, (test, onward) in enumerate(ways):
            by_test[test].append(onward)
            by_label[test, _label(new, way)].append(onward)

        def answers(way: int) -> Iterator[Pair]:
            test = old.conditions[way]
            in_place = [onward for other, onward in ways[way : way + 1] if other is test]
            looser = (onward for other, onward in ways if other is not test and self._implies(test, other))
            tried: set[int] = set()
            for onward in chain(
                by_label.get((test, _label(old, way)), [])[:1], in_place, by_test.get(test, ()), looser
            ):
                if onward not in tried:
                    yield self._pair(old.next[way], onward)
                    tried.add(onward)
                if len(tried) > _MOST_GUESSES:
                    break
            if old.kind is Kind.WAIT:
                # A move that changes nothing that the new story reads needs no answer.
                yield self._pair(old.next[way], number)

        return [answers(way) for way, test in enumerate(old.conditions) if test is not FALSE]

    def _old_steps(self, pair: Pair) -> Needs:
        old = self._nodes[pair.old]
        if old.kind >= Kind.WAIT or any(self._live[pair.new] >> var & 1 for var in self._writes(pair.old)):
            return _FAILS
        ways = zip(old.conditions, old.next, strict=True)
        return [[self._pair(onward, pair.new, pair.forks)] for test, onward in ways if test is not FALSE]

    def _new_steps(self, pair: Pair) -> Needs:
        new, save, is_loading = self._nodes[pair.new], self._saves.get(pair.old), pair.new in self._joint.loading
        forks = pair.forks + 1
        if forks > _MOST_FORKS or new.kind not in (Kind.TEST, Kind.DRAW, Kind.WAIT):
            return _FAILS
        if new.kind is Kind.TEST:
            onward = self._left_open(pair.new, save.known if save else TRUE)
        elif is_loading:
            # Whatever luck loading draws, the save has to live with.
            onward = [other for test, other in self._ways(pair.new) if test is not FALSE]
        elif pair.new in self._homes:
            return _FAILS
        else:
            return [[self._pair(pair.old, other, forks) for test, other in self._ways(pair.new) if test is TRUE]]
        pairs = (self._pair(pair.old, other, forks) for other in onward)
        return [[each._replace(forks=0) if each.new in self._homes else each] for each in pairs]

    def stays_at_home(self, save: Save) -> bool:
        """Whether loading does nothing at all."""
        passed, number = set(), self._new_landing(save.load)
        while number in self._joint.loading and number not in passed:
            node = self._nodes[number]
            onward = self._left_open(number, save.known) if node.kind is Kind.TEST else node.next
            if len(onward) != 1 or _goes_straight_on(node):
                return False
            passed.add(number)
            number = self._new_landing(onward[0])
        return number == save.home


def _goes_straight_on(node: Node) -> bool:
    return node.kind in (Kind.MARK, Kind.SET, Kind.DICE)


def _label(node: Node, way: int) -> str | None:
    return literal(node.offers[way].label) or node.offers[way].exit if node.offers else None
