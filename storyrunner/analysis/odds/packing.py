"""Many situations at once: their values packed into the columns of an array, and expressions over them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyrunner.analysis.cfg.graph import CFG, Node
from storyrunner.core.expression import COMPARISONS, Expr
from storyrunner.core.ranges import range_of

Array = NDArray[Any]
Packed = NDArray[np.int64]
"""A row for each word, and a column for each situation."""

_WORD = 64
_TOO_LARGE = (1 << _WORD - 1) - 1
_WORDS_SEARCHED = 3


class Packing:
    """Variables that never matter at the same node share their bits, so most stories need only one word."""

    def __init__(self, cfg: CFG) -> None:
        self.cfg = cfg
        self._places = _allocate(cfg)
        self.words = 1 + max((word for word, _ in self._places.values()), default=0)
        self._widths = [_signed((1 << var.bits) - 1) for var in cfg.vars]
        self._last_masks = 0, [0] * self.words
        self._masks = cache(self._masks_of)
        self.overflows = cache(self._overflows)

    def start(self, count: int = 1) -> Packed:
        packed = np.zeros((self.words, count), np.int64)
        for var in members(self.cfg.live[0]):
            self.store(packed, var, self.cfg.vars[var].start)
        return packed

    def read(self, packed: Packed, var: int) -> Array:
        (word, shift), variable = self._places[var], self.cfg.vars[var]
        values: Array = packed[word] >> shift & self._widths[var]
        return values + variable.low if variable.low else values

    def for_stepper(self, column: Array, live: int, shifts: list[int]) -> int:
        """One situation's values, packed as a Stepper with these shifts has them."""
        words, places, variables = column.tolist(), self._places, self.cfg.vars
        return sum(
            (words[places[var][0]] >> places[var][1] & (1 << variables[var].bits) - 1) << shifts[var]
            for var in members(live)
        )

    def store(self, packed: Packed, var: int, values: Any) -> None:
        """Clamps the values, and changes `packed` in place."""
        (word, shift), variable = self._places[var], self.cfg.vars[var]
        if not variable.bits:
            return
        packed[word] &= ~self._field(var)
        if isinstance(values, np.ndarray):
            if values.dtype == bool:
                values = values.astype(np.int64)
            values = np.minimum(np.maximum(values, variable.low), variable.high).astype(np.int64, copy=False)
            packed[word] |= values - variable.low << shift
        else:
            packed[word] |= _signed(min(max(int(values), variable.low), variable.high) - variable.low << shift)

    def apply(self, node: Node, packed: Packed) -> None:
        """Make a node's writes, in place. A variable that no longer matters may have given its bits to another."""
        values, live = Values(self, packed), self.cfg.live[node.next[0]]
        for var, value in [(var, values.of(expr)) for var, expr in node.writes if live >> var & 1]:
            self.store(packed, var, value)

    def keys(self, packed: Packed, live: int) -> Array:
        """One sortable key for each situation, equal where these variables are."""
        words, masks = self._masks(live)
        if len(words) == 1:
            key: Array = packed[words[0]] & masks[0]
            return key
        return np.ascontiguousarray(packed[words].T & masks).view(f"S{8 * len(words)}").ravel()

    def _masks_of(self, live: int) -> tuple[list[int], Array]:
        # Neighbouring nodes differ in a few variables, however many there are.
        before, masks = self._last_masks
        for var in members(live ^ before):
            masks[self._places[var][0]] ^= self._field(var)
        self._last_masks = live, masks
        words = [word for word, mask in enumerate(masks) if mask] or [0]
        return words, np.array([masks[word] for word in words], np.int64)

    def _field(self, var: int) -> int:
        return _signed((1 << self.cfg.vars[var].bits) - 1 << self._places[var][1])

    def _overflows(self, expr: Expr) -> bool:
        low, high = self.cfg.range(expr)
        return max(-low, high) >= _TOO_LARGE


class Values:
    """Works out expressions for some situations. A part that they share is worked out once."""

    def __init__(self, packing: Packing, packed: Packed) -> None:
        self._packing = packing
        self._packed = packed
        self._known: dict[Expr, Any] = {}

    def holds(self, condition: Expr) -> Array:
        truth = self.of(condition)
        if isinstance(truth, np.ndarray):
            return truth.astype(bool, copy=False)
        return np.full(self._packed.shape[1], bool(truth))

    def of(self, expr: Expr) -> Any:
        if expr.op == "const":
            return expr.value if abs(expr.value) < _TOO_LARGE else np.full(self._packed.shape[1], expr.value, object)
        known = self._known.get(expr)
        if known is None:
            if expr.op == "slot":
                known = self._packing.read(self._packed, expr.value)
            else:
                args = [self.of(arg) for arg in expr.args]
                if self._packing.overflows(expr) and _may_wrap(expr.op, args):
                    args = [np.asarray(arg).astype(object) for arg in args]
                known = ARRAY_OPERATIONS[expr.op](*args)
            self._known[expr] = known
        return known


def _may_wrap(op: str, args: list[Any]) -> bool:
    """Python's own numbers never wrap, but are slow, and few stories come near what their ranges allow."""
    sizes = [int(np.max(np.abs(arg), initial=0)) for arg in args]
    return max(map(abs, range_of(op, [(-size, size) for size in sizes]))) >= _TOO_LARGE


def _folding(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *args: reduce(operation, args)


def _dividing(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """As in the core, dividing by 0 gives 0, which nothing uses."""
    return lambda top, bottom: np.where(bottom == 0, 0, operation(top, np.where(bottom == 0, 1, bottom)))


def _choose(condition: Any, first: Any, second: Any) -> Array:
    """Between two constants, numpy 1 on Windows would give 32-bit numbers, and a product of those can overflow."""
    chosen: Array = np.where(condition, first, second)
    return chosen.astype(np.int64) if chosen.dtype == np.int32 else chosen


ARRAY_OPERATIONS: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    "not": np.logical_not,
    "and": _folding(np.logical_and),
    "or": _folding(np.logical_or),
    "if": _choose,
    "neg": np.negative,
    "+": _folding(np.add),
    "*": np.multiply,
    "/": _dividing(np.floor_divide),
    "%": _dividing(np.mod),
    "min": _folding(np.minimum),
    "max": _folding(np.maximum),
}


def _allocate(cfg: CFG) -> dict[int, tuple[int, int]]:
    """The word and shift of each variable: the first place in the last few words that is free while it is live.

    Of two variables that are live together, one was live when the other was written, or both were at the start.
    """
    beside = dict.fromkeys(members(cfg.live[0]), cfg.live[0])
    for node in cfg.nodes:
        for var in [var for var, _ in node.writes] + ([] if node.rolled is None else [node.rolled]):
            live = cfg.live[node.next[0]]
            beside[var] = beside[var] | live if var in beside else live
    places: dict[int, tuple[int, int]] = {}
    # For each bit, the variables that use it, and those that are live when one of them is written.
    users: dict[int, int] = defaultdict(int)
    barred: dict[int, int] = defaultdict(int)
    last_word = 0
    for var in sorted(beside, key=lambda var: (-cfg.vars[var].bits, var)):
        bits, itself = cfg.vars[var].bits, 1 << var
        first = end = max(0, last_word + 1 - _WORDS_SEARCHED) * _WORD
        while end < first + bits:
            if end % _WORD == 0:
                first = end
            if barred[end] & itself or users[end] & beside[var]:
                first = end + 1
            end += 1
        for bit in range(first, end):
            users[bit] |= itself
            barred[bit] |= beside[var]
        places[var] = divmod(first, _WORD)
        last_word = max(last_word, places[var][0])
    return places


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (highest := bits.bit_length() - 1)
        bits ^= 1 << highest


def _signed(bits: int) -> int:
    return bits - (1 << _WORD) if bits >> _WORD - 1 else bits
