"""Arithmetic on decision diagrams, against Python's."""

from itertools import product

import pytest
from oxidd.bcdd import BCDDManager

from storyrunner.analysis.symbolic.bit_vectors import BitVectors
from storyrunner.core.expression import OPERATIONS

CIRCUITS = {
    "+": BitVectors.add,
    "*": BitVectors.multiply,
    "/": lambda vectors, a, b: vectors.divide(a, b)[0],
    "%": lambda vectors, a, b: vectors.divide(a, b)[1],
    "min": BitVectors.least,
    "max": BitVectors.most,
    "<": lambda vectors, a, b: vectors.unsigned([vectors.less(a, b)]),
    "==": lambda vectors, a, b: vectors.unsigned([vectors.equal(a, b)]),
}


@pytest.mark.parametrize("op", CIRCUITS)
def test_every_pair_of_values(op):
    manager = BCDDManager(1 << 18, 1 << 12, 1)
    manager.add_vars(6)
    vectors = BitVectors(manager.false(), lambda work: None)
    first, second = (vectors.unsigned([manager.var(bit) for bit in bits]) for bits in (range(3), range(3, 6)))
    for low, other_low in product((-8, -3, 0, 1, 2**30), repeat=2):
        numbers = vectors.add(first, vectors.constant(low)), vectors.add(second, vectors.constant(other_low))
        result = CIRCUITS[op](vectors, *numbers)
        for code in range(64):
            bits = [bit.eval([(var, bool(code >> var & 1)) for var in range(6)]) for bit in result.bits]
            value = sum(bit << place for place, bit in enumerate(bits)) - (bits[-1] << len(bits))
            assert value == OPERATIONS[op](low + code % 8, other_low + code // 8)
            assert result.range[0] <= value <= result.range[1]
