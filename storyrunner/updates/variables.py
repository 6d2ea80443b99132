"""The variables of the joint graph, and what loading writes to them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from copy import copy
from dataclasses import replace
from functools import cache

from storyrunner.analysis.cfg.graph import Node, Var
from storyrunner.core.expression import Expr, Value, any_of, build, const, equals, fold, slot
from storyrunner.core.program import NOWHERE, ROOM, Program, Thing
from storyrunner.core.steps import State
from storyrunner.runtime.carrying import fit
from storyrunner.updates.correspondence import Correspondence
from storyrunner.updates.inliners import NewInliner, OldInliner
from storyrunner.updates.losses import LostValue

Writes = tuple[tuple[int, Expr], ...]


class OldValues:
    """What the old story's own graph shows of its slots."""

    def __init__(self, matching: Correspondence, inliner: OldInliner) -> None:
        self.matching, self.inliner = matching, inliner
        old, variables = matching.old, inliner.expressions.vars
        self.rooms = {NOWHERE, *(state.room for state in old.states)}
        self.places = {thing.where: {int(old.slots[thing.where].start)} for thing in old.world.things}
        """Where each thing may come to be."""
        for var, expr in {write for node in inliner.nodes for write in node.writes}:
            if variables[var].kind == "place":
                self.places[variables[var].slot] |= {expr.value} if expr.op == "const" else self.rooms

    def stays(self, thing: Thing) -> bool:
        """Whether every save leaves a new thing where the new story starts it."""
        sources, start = self.matching.things.get(thing.where, ()), self.matching.new.slots[thing.where].start
        return all(self.matching.place(thing, at) in (start, None) for old in sources for at in self.places[old.where])


class JointVariables:
    """The new story's come first, with their own numbers. Equal expressions over them are the same object."""

    def __init__(self, values: OldValues, new: NewInliner) -> None:
        self._values, self._matching, self._old, self._new = values, values.matching, values.inliner, new
        self._shared: dict[Hashable, Expr] = {}
        self.of_new, self.of_old = cache(self._of_new), cache(self._of_old)
        self._room = cache(self._carried_room)
        self.all = new.expressions.vars
        self.new_starts = [var.start for var in self.all]
        self.new_only = set(range(len(self.all)))
        """The rest of the new story's are the old one's too."""
        self.untold: dict[int, str] = {}
        """The variables of which it cannot be said what a save gives them, each with the reason."""
        self._old_vars = self._old.expressions.vars
        self._by_slot = {var.slot: number for number, var in enumerate(self._old_vars)}
        self._numbers: dict[int, int] = {}
        self._also_counts: dict[int, int] = {}
        self._room_var: int | None = None
        self._writes: list[tuple[int, Expr]] = []
        self._frames: dict[int, tuple[int, Expr]] = {}
        self._dice = _dice(self._matching.new), {key: at for at, key in _dice(self._matching.old).items()}
        self._things = {thing.where: thing for thing in self._matching.new.world.things}
        self._carry()

    def _carry(self) -> None:
        for level, (old_number, places) in self._old.frames.items():
            number, numbered = self._new.frames[level]
            self._share(number, old_number)
            carried = {value: self._matching.remembered(place) for place, value in places.items()}
            table = {value: numbered[place] for value, place in carried.items() if isinstance(place, int)}
            self._frames[level] = number, _lookup(slot(number), table)
        by_kind: dict[str, Callable[[int, Var], Expr | None]] = {
            **dict.fromkeys(("number", "flag"), self._variable),
            "text": self._text,
            "visits": self._visits,
            "once": self._once,
            "place": self._place,
            "open": lambda number, var: self._take(number, self._matching.opened.get(var.slot)),
            "dice": self._die,
            "control": self._control,
        }
        for number, var in enumerate(self.all[:]):
            value = by_kind[var.kind](number, var) or const(self.new_starts[number])
            if (value.op, value.value) != ("slot", number):
                self._writes.append((number, self.of_new(value)))
        for number in range(len(self._old_vars)):
            self._var(number)
        for var in self.all:
            if var.kind == "text":
                var.high = len(self._new.expressions.texts)
            elif _is_place(var, len(self._matching.new.slots)):
                var.high = max(var.high, *self._matching.places.values())

    def _share(self, number: int, old_number: int) -> None:
        var, old = self.all[number], self._old_vars[old_number]
        self._numbers[old_number], var.start, var.high = number, self._start(old), max(var.high, old.high)
        self.new_only.remove(number)

    def _start(self, old: Var) -> int:
        return self._matching.places[old.start] if _is_place(old) else old.start

    def _var(self, old_number: int) -> int:
        """One that is not shared by now is the old story's alone. Its slot is numbered after the new story's."""
        if old_number not in self._numbers:
            old, self._numbers[old_number] = self._old_vars[old_number], len(self.all)
            self.all.append(replace(old, slot=old.slot + len(self._matching.new.slots), start=self._start(old)))
        return self._numbers[old_number]

    def _read(self, source: int) -> Expr:
        """What an old slot holds."""
        if source in self._by_slot:
            return slot(self._var(self._by_slot[source]))
        kind, _, start, *_ = self._matching.old.slots[source]
        if kind == "place" or source == ROOM:
            return const(self._matching.places[int(start)])
        return const(self._number(start, source) if isinstance(start, str) else start)

    def _number(self, text: str, source: int) -> int:
        return self._old.expressions.number(fold(text) if source in self._old.program.answers else text)

    def _take(self, number: int, source: int | None) -> Expr | None:
        """The same, in this very variable unless another has it."""
        if source in self._by_slot and self._by_slot[source] not in self._numbers:
            self._share(number, self._by_slot[source])
        return None if source is None else self._read(source)

    def _source(self, var: Var) -> int | None:
        old, new, source = self._matching.old, self._matching.new, self._matching.variables.get(var.slot)
        return None if source is None or fit(old.slots[source].start, new.slots[var.slot]) is None else source

    def _variable(self, number: int, var: Var) -> Expr | None:
        """A write is clamped to the variable's range, as `fit` clamps a saved number."""
        old, new, source = self._matching.old, self._matching.new, self._source(var)
        if source is None:
            return None
        return self._take(number, source) if _range(old, source) == _range(new, var.slot) else self._read(source)

    def _text(self, number: int, var: Var) -> Expr | None:
        """Where a story compares what the reader types, its variable holds the text folded."""
        if (source := self._source(var)) is None:
            return None
        was_folded, is_folded = source in self._old.program.answers, var.slot in self._new.program.answers
        if source in self._old.built:
            self.untold[number] = f"the old story builds `{var.name}` from other values, and the new one compares it"
        elif not is_folded and any(offer.ask == source for offer in self._matching.old.written):
            self.untold[number] = f"readers have typed `{var.name}`, and the new story compares it letter for letter"
        if was_folded or not is_folded:
            return self._take(number, source)
        expressions, value = self._new.expressions, self._read(source)
        return _lookup(value, {at: expressions.number(fold(text)) for text, at in [*expressions.texts.items()]})

    def _visits(self, number: int, var: Var) -> Expr | None:
        sources = [source for source in self._matching.visits.get(var.slot, ()) if source in self._by_slot]
        if len(sources) < 2:
            return self._take(number, sources[0]) if sources else None
        # The sum is kept as it grows, since a counter that is only raised and compared can be capped.
        self._also_counts |= {self._by_slot[source]: number for source in sources}
        self.new_only.remove(number)
        return slot(number)

    def _once(self, number: int, var: Var) -> Expr | None:
        if var.slot in self._matching.tangled_marks:
            self.untold[number] = f'too many `once` marks of the old story may be taken for "{var.name}"'
        if (spent := self._matching.marks.get(var.slot)) and spent.op == "slot":
            return self._take(number, spent.value)

        def read(expr: Expr) -> Expr:
            return self._read(expr.value) if expr.op == "slot" else build(expr.op, *map(read, expr.args))

        return spent and read(spent)

    def _place(self, number: int, var: Var) -> Expr:
        matching, value = self._matching, const(self.new_starts[number])
        sources = matching.things.get(var.slot, ())
        for source in sources:
            saved = (self._take(number, source.where) if len(sources) == 1 else None) or self._read(source.where)
            places = {matching.places[at]: at for at in self._values.places[source.where]}
            table = {key: matching.place(self._things[var.slot], at) for key, at in places.items()}
            kept = _lookup(saved, {key: place for key, place in table.items() if place is not None})
            value = build("if", any_of(equals(saved, key) for key in table if table[key] is None), value, kept)
        return value

    def _die(self, number: int, var: Var) -> Expr:
        """No roll outlasts a move, but steps that roll alike must look alike."""
        self._take(number, self._dice[1].get(self._dice[0][var.slot]))
        return slot(number)

    def _control(self, number: int, var: Var) -> Expr:
        """These depend on where the save is made."""
        if var.slot == ROOM:
            self._room_var = number
            self._take(number, ROOM)
        return slot(number)

    def carried(self, state: State, room: int | None, newest: int) -> Writes:
        """For a save that loads at this state, from the old room and newest remembered place of its context."""
        frames = (self._frames[level] for level in range(1, 1 - min(newest, 0)))
        writes = [write for write in (*frames, *self._room(state, room)) if write[1].op != "slot"]
        return (*self._writes, *((number, self.of_new(value)) for number, value in writes))

    def _carried_room(self, state: State, room: int | None) -> Writes:
        if self._room_var is None:
            return ()
        matching, rooms = self._matching, self._values.rooms if room is None else [room]
        table = {matching.places[at]: matching.room(state, at) for at in rooms}
        return ((self._room_var, _lookup(self._read(ROOM), table)),)

    def remembers(self, level: int, value: int) -> Expr:
        return equals(slot(self._frames[level][0]), value)

    def is_lost(self, lost: LostValue) -> Expr:
        value, kept = self._read(lost.old), lost.kept
        if isinstance(kept, set):
            others = sorted(self._values.places[lost.old] - kept)
            return any_of(equals(value, self._matching.places[place]) for place in others)
        return build("!=", value, const(self._number(kept, lost.old) if isinstance(kept, str) else kept))

    def program(self) -> Program:
        """As much of one as the product's limits on these variables need."""
        old, both = self._matching.old, copy(self._matching.new)
        both.overflows = both.overflows | {at + len(both.slots): overflow for at, overflow in old.overflows.items()}
        return both

    def share(self, node: Node) -> None:
        """A node of the new story."""
        node.conditions = tuple(map(self.of_new, node.conditions))
        node.writes = tuple((var, self.of_new(expr)) for var, expr in node.writes)

    def translate(self, node: Node) -> None:
        """A node of the old story."""
        writes = [(self._numbers[var], self.of_old(expr, _is_place(self._old_vars[var]))) for var, expr in node.writes]
        sums = (self._also_counts[var] for var, _ in node.writes if var in self._also_counts)
        node.writes = (*writes, *((var, self.of_new(build("+", slot(var), const(1)))) for var in sums))
        node.conditions = tuple(map(self.of_old, node.conditions))
        node.rolled = None if node.rolled is None else self._numbers[node.rolled]

    def _of_new(self, expr: Expr) -> Expr:
        return self._one(expr.op, tuple(map(self.of_new, expr.args)), expr.value)

    def _of_old(self, expr: Expr, is_place: bool = False) -> Expr:
        if expr.op == "slot":
            return self._one("slot", (), self._numbers[expr.value])
        if expr.op == "const":
            return self._one("const", (), self._matching.places.get(expr.value, NOWHERE) if is_place else expr.value)
        of_places = any(arg.op == "slot" and _is_place(self._old_vars[arg.value]) for arg in expr.args)
        return self._one(expr.op, tuple(self.of_old(arg, of_places) for arg in expr.args), expr.value)

    def _one(self, op: str, args: tuple[Expr, ...], value: Value | None) -> Expr:
        if isinstance(value, bool):
            return const(value)
        return self._shared.get((op, value, args)) or self._shared.setdefault((op, value, args), Expr(op, args, value))


def _is_place(var: Var, first_old_slot: int = 0) -> bool:
    return var.kind == "place" or var.slot in (ROOM, ROOM + first_old_slot)


def _range(program: Program, number: int) -> Hashable:
    overflow = program.overflows.get(number)
    return program.slots[number].low, program.slots[number].high, overflow and overflow[:2]


def _dice(program: Program) -> dict[int, Hashable]:
    """For each slot, its dice, and how many before it have the same."""
    seen = Counter[str]()
    return {
        number: (each.name, seen[each.name], seen.update([each.name]))
        for number, each in enumerate(program.slots)
        if each.kind == "dice"
    }


def _lookup(value: Expr, table: dict[int, int]) -> Expr:
    """What the table has for the value, which is one of its keys. It is the value itself if nothing changes."""
    keys: dict[int, list[int]] = defaultdict(list)
    for key, result in table.items():
        if key != result:
            keys[result].append(key)
    if keys and len(set(table.values())) == 1:
        return const(next(iter(keys)))

    def among(results: Iterable[int]) -> Expr:
        return any_of(equals(value, key) for result in results for key in keys[result])

    def choose(results: list[int]) -> Expr:
        """By halves, so that it is never deep."""
        some, others = results[: len(results) // 2], results[len(results) // 2 :]
        return build("if", among(some), choose(some), choose(others)) if some else const(others[0])

    return build("if", among(keys), choose([*keys]), value) if keys else value
