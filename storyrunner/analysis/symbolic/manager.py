"""Making room for decision diagrams. oxidd aborts the process if it is refused memory, so the memory is tried first."""

import os

from oxidd.bcdd import BCDDManager
from oxidd.util import DDMemoryError

from storyrunner.support.memory import obtainable

BYTES_A_NODE = 60
_FEWEST_NODES = 1 << 12
_MOST_NODES = 1 << 31
_HEAPS = 160 << 20
"""The address space that the C library sets aside for oxidd's two threads."""


def new_manager(nodes: int, cached: int, levels: int) -> BCDDManager:
    """With room for fewer nodes if the system cannot give so many. Raises DDMemoryError if it can give none."""
    # Operations recurse once for each level. Left to itself, oxidd takes a gigabyte for that.
    stack = (8 << 20) + levels * 2048
    # As much again is left for the rest of the analysis.
    room = obtainable(_HEAPS + stack + 2 * BYTES_A_NODE * nodes) - _HEAPS - stack
    nodes = min(nodes, room // (2 * BYTES_A_NODE), _MOST_NODES)
    if nodes < _FEWEST_NODES:
        raise DDMemoryError
    os.environ["OXIDD_STACK_SIZE"] = str(stack)
    return BCDDManager(nodes, min(cached, nodes // 4), 1)
