"""Loading numpy and scipy under a limit such as `ulimit -v`. OpenBLAS ends the process if it is refused memory."""

import os
from functools import cache
from importlib import import_module

from storyrunner.support.memory import obtainable

_NEEDED = 320 << 20
"""The address space that both take with one thread, and a little to work in."""
_A_THREAD = 100 << 20


@cache
def make_room_for_numerics() -> None:
    """Call this before importing either. With little room, they take their share at once, or it raises MemoryError."""
    plenty = (1 << 30) + _A_THREAD * (os.cpu_count() or 1)
    room = obtainable(plenty)
    if room < _NEEDED:
        raise MemoryError
    if room < plenty:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        for name in ("numpy.random", "scipy.special", "scipy.sparse.csgraph", "scipy.sparse.linalg"):
            import_module(name)
        # Each sets its buffer aside when it is first used.
        import_module("numpy.linalg").inv([[1.0]])
        import_module("scipy.linalg").lu_factor([[1.0]])
