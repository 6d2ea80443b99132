"""A quick sample of the comparison that tools/compare_proof.py runs at length."""

import json
import random

import pytest

import storyrunner
from storyrunner.analysis.cfg import bounds, inlining, liveness, reduce, specialise
from storyrunner.analysis.cfg.graph import Kind
from storyrunner.analysis.proof import unwinnable
from storyrunner.analysis.proof.late_losses import LateLosses
from storyrunner.analysis.proof.unwinnable import LostGames
from storyrunner.analysis.symbolic import backward_search, bit_vectors, encoding, invariant_inference, regions, worklist
from storyrunner.core.expression import FALSE
from tests.analysis.proof.comparison import SHORT_LOOPS, differences, differences_when_ignoring, judged, methods_for
from tests.oracle.generate import EXTRAS_FROM, generate
from tests.oracle.interpreter import Interpreter
from tests.oracle.judge import judge
from tests.oracle.situation import FAULT, NEVER_WAITS, TooBig

LIMIT = 200
SEEDS = range(60)
WITH_EXTRAS = range(EXTRAS_FROM, EXTRAS_FROM + 48)


@pytest.mark.parametrize("seeds", [*(SEEDS[part::6] for part in range(6)), WITH_EXTRAS[:24], WITH_EXTRAS[24:]], ids=str)
def test_every_method_agrees(seeds):
    cases = [(seed, *judged(seed, LIMIT)) for seed in seeds]
    cases = [case for case in cases if case[2]]
    assert len(cases) >= 4
    for seed, data, verdict in cases:
        for method in methods_for(seed):
            assert differences(data, verdict, method) == [], (seed, method)


def _maze(seed):
    """Few generated stories have several traps or losing moves. Most of these do."""
    rng, rooms = random.Random(seed), [f"r{number}" for number in range(6)]

    def option(number, targets):
        flag = rng.choice("abc")
        keys = rng.choice(({}, {}, {"set": flag}, {"if": f"not {flag}"}, {"chance": 50, "set": flag}))
        return {"text": f"Way {number}", "to": rng.choice(targets), **keys}

    states = {
        room: {"options": [option(way, rooms[at // 3 * 3 :]) for way in range(3)]} for at, room in enumerate(rooms)
    }
    states["r0"]["options"] += [{"text": "Win", "if": "not a and not b", "to": "won"}, {"text": "Quit", "to": "lost"}]
    for room in rooms[1:] if seed % 2 else ():
        states[room]["options"].append({"text": "Quit", "to": "lost"})
    return {"flags": ["a", "b", "c"], "states": states | {"won": {"ending": "win"}, "lost": {"ending": "lose"}}}


def test_every_method_agrees_about_what_is_not_ignored():
    cases = [(seed, _maze(seed), judge(_maze(seed))) for seed in range(30)]
    assert sum(len(verdict.first_trapped) > 1 for _, _, verdict in cases) >= 5
    assert sum(len(verdict.losing_moves) > 1 for _, _, verdict in cases) >= 5
    cases += [(seed, *judged(seed, LIMIT)) for seed in SEEDS[11::3]]
    for seed, data, verdict in cases:
        for method in methods_for(seed) if verdict else ():
            assert differences_when_ignoring(data, verdict, seed, method) == [], (seed, method)


def test_play_goes_only_where_the_enumerator_goes(monkeypatch):
    for name, value in SHORT_LOOPS.items():
        monkeypatch.setattr(name, value)
    assert sum(_follow(seed) for seed in range(150)) > 500
    assert sum(_follow(seed) for seed in range(EXTRAS_FROM, EXTRAS_FROM + 100)) > 300


def _follow(seed):
    """Play at random, keeping every situation that the enumerator says could look like this. Gives the moves made."""
    data, rng = generate(seed), random.Random(seed)
    oracle = Interpreter(data, most_points=2_000)
    try:
        outcomes = set(oracle.start().outcomes)
        try:
            game = storyrunner.Game(storyrunner.loads(json.dumps(data)), seed)
        except storyrunner.StoryError:
            assert outcomes & {FAULT, NEVER_WAITS}, seed
            return 0
        for made in range(15):
            turn = game.turn
            if not turn.ok:
                assert outcomes & {FAULT, NEVER_WAITS}, (seed, turn)
                return made
            alike = [outcome for outcome in outcomes - {FAULT, NEVER_WAITS} if _looks_like(outcome, turn)]
            assert alike, (seed, turn)
            moves = [oracle.moves(situation) for situation in alike if not situation.ending]
            listed = {choice["text"] for choice in turn.choices if choice["locked"] is None}
            assert not moves or _invented(listed) in [_invented(move.line for move in some) for some in moves], seed
            typeable = [{(move.line, move.answer) for move in some} for some in moves]
            lines = sorted(set.intersection(*typeable)) if moves else []
            if not lines:
                return made
            line, answer = typed = rng.choice(lines)
            outcomes = {
                one for some in moves for move in some if (move.line, move.answer) == typed for one in move.outcomes
            }
            if game.send(line).asking:
                game.send(str(answer).upper())
    except TooBig:
        return 0
    return made


def _invented(labels):
    return {label for label in labels if " plan " in label}


def _looks_like(situation, turn):
    numbers = {name: value for name, value in turn.values.items() if not isinstance(value, str)}
    return (
        (situation.state, situation.ending) == (turn.state, turn.ending)
        and sorted(situation.inventory) == sorted(turn.inventory)
        and numbers.items() <= dict(situation.values).items()
    )


def _forget_what_writes_read(monkeypatch):
    passed_on = liveness._passed_on
    monkeypatch.setattr(liveness, "_passed_on", lambda node, live, reads: passed_on(node, live, _ReadsNothing))


class _ReadsNothing:
    of = staticmethod(lambda expr: 0)


def _after(module, name, spoil):
    """Plant a fault by spoiling the CFG after one reduction has run."""

    def plant(monkeypatch):
        sound = getattr(module, name)

        def faulty(cfg):
            before = [(var.low, var.high) for var in cfg.vars]
            sound(cfg)
            for var, (_, high) in zip(cfg.vars, before, strict=True):
                if var.start < var.high < high:
                    spoil(var)

        monkeypatch.setattr(module, name, faulty)

    return plant


def _lower_the_top(var):
    var.high -= 1


def _merge_forks_that_differ(monkeypatch):
    sound = reduce._simplify

    def faulty(node, live, keeps_luck):
        if node.kind is Kind.TEST:
            node.next = node.next[:1] * len(node.next)
        return sound(node, live, keeps_luck)

    monkeypatch.setattr(reduce, "_simplify", faulty)


def _share_copies_between_states(monkeypatch):
    sound = specialise.Specialiser._slots_read
    monkeypatch.setattr(specialise.Specialiser, "_slots_read", lambda self, expr: (sound(self, expr)[0], ()))


def _lose_a_remembered_place(monkeypatch):
    sound = inlining.Inliner._link_returns

    def faulty(self):
        sound(self)
        for node, _, _ in self._returns:
            node.next = node.next[:1] * len(node.next)

    monkeypatch.setattr(inlining.Inliner, "_link_returns", faulty)


def _think_every_thing_fixed(monkeypatch):
    monkeypatch.setattr("storyrunner.compiler.things.ThingCompiler._can_be_carried", lambda self, thing: False)


def _trust_a_guess(monkeypatch):
    monkeypatch.setattr(invariant_inference, "_escapes", lambda *arguments: {0: FALSE})
    monkeypatch.setattr(invariant_inference, "_MARGINS", (0,))


def _accelerate_without_looking(monkeypatch):
    monkeypatch.setattr(regions, "accelerate", lambda encoding, var, upward, target, reaching, within: dict(within))


def _compare_the_wrong_way(monkeypatch):
    sound = bit_vectors.BitVectors.less
    monkeypatch.setattr(bit_vectors.BitVectors, "less", lambda self, first, second: ~sound(self, second, first))


def _take_hidden_values_to_be_unkind(monkeypatch):
    sound = backward_search.SymbolicSpace._spread

    def faulty(self, found, scope, *rest, **options):
        if scope.hidden is None:
            return sound(self, found, scope, *rest, **options)
        within = dict.fromkeys(range(len(self.cfg.nodes)), scope.hidden)
        return sound(self, found, scope._replace(hidden=None, within=within), *rest, **options)

    monkeypatch.setattr(backward_search.SymbolicSpace, "_spread", faulty)


def _skip_dear_links(monkeypatch):
    def cheap(order):
        for tiers in order.into:
            tiers.pop(4, None)

    sound = worklist.Order.__init__
    monkeypatch.setattr(worklist.Order, "__init__", lambda order, *rest: sound(order, *rest) or cheap(order))


def _take_a_cut_off_search_for_whole(monkeypatch):
    sound = backward_search.SymbolicSpace.reaching

    def faulty(self, *arguments, **options):
        for search in self._reaching.values():
            search.is_whole = True
        return sound(self, *arguments, **options)

    monkeypatch.setattr(backward_search.SymbolicSpace, "reaching", faulty)


PLANTED = {
    "hiding variables": ("diagrams, on a few variables first", _take_hidden_values_to_be_unkind),
    "listing what lies ahead": (
        "diagrams",
        lambda monkeypatch: monkeypatch.setattr(LateLosses, "_is_lost", lambda self, stop: True),
    ),
    "ruling out a side scene": (
        "diagrams alone, guessing every range",
        lambda monkeypatch: monkeypatch.setattr(LostGames, "_may_go_round", lambda self, loop: False),
    ),
    "tiers of links": ("diagrams", _skip_dear_links),
    "taking a search up again": ("diagrams, in thin slices", _take_a_cut_off_search_for_whole),
    "holding numbers still": (
        "diagrams, in thin slices",
        lambda monkeypatch: monkeypatch.setattr(
            backward_search.SymbolicSpace, "_seed", lambda self, region, search: next(self._subspaces(region), {})
        ),
    ),
    "skipping writes": (
        "diagrams alone, guessing every range",
        lambda monkeypatch: monkeypatch.setattr(encoding.Encoding, "depends_on", lambda self, after, var: var % 2),
    ),
    "taking luck for a fight": (
        "listing",
        lambda monkeypatch: monkeypatch.setattr(unwinnable.Circles, "is_idle", lambda self, number, way: way == 0),
    ),
    "forgetting values": ("listing", _forget_what_writes_read),
    "narrowing ranges": ("listing", _after(bounds, "narrow_ranges", _lower_the_top)),
    "capping counters": ("listing", _after(bounds, "cap_counters", _lower_the_top)),
    "merging forks": ("listing", _merge_forks_that_differ),
    "copying shared steps": ("listing", _share_copies_between_states),
    "things that never move": ("listing", _think_every_thing_fixed),
    "remembered places": ("remembered places as variables", _lose_a_remembered_place),
    "guessing ranges": ("diagrams alone, guessing every range", _trust_a_guess),
    "leaping": ("diagrams, leaping at once", _accelerate_without_looking),
    "arithmetic": ("diagrams alone, guessing every range", _compare_the_wrong_way),
}


@pytest.mark.parametrize("reduction", PLANTED)
def test_a_planted_fault_is_caught(reduction, monkeypatch):
    method, plant = PLANTED[reduction]
    plant(monkeypatch)
    # Side scenes that are ruled out would leave the searches fewer chances to go wrong.
    monkeypatch.setattr(unwinnable, "_SIDE_SCENE", 0)
    cases = (judged(seed, LIMIT) for seed in range(400))
    assert any(_gives_a_wrong_answer(data, verdict, method) for data, verdict in cases if verdict)


def _gives_a_wrong_answer(data, verdict, method):
    """A crash does not count: the comparison itself must see the fault."""
    try:
        return any("the enumerator" in line for line in differences(data, verdict, method))
    except (KeyError, IndexError, StopIteration):
        return False
