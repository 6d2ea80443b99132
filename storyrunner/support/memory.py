"""How much memory there is, and keeping the garbage collector out of the way."""

import gc
import mmap
from collections.abc import Iterator
from contextlib import contextmanager, suppress


def obtainable(wanted: int) -> int:
    """So many bytes, or about as many as the system will give: it may be small, or have a limit like `ulimit -v`."""
    size = min(wanted, 1 << 46)
    while size > 0:
        # Pages that are never touched cost nothing.
        with suppress(OSError, OverflowError), mmap.mmap(-1, size, access=mmap.ACCESS_COPY):
            break
        size = size * 7 // 8
    return size


def resident() -> int:
    """The bytes that this process holds, or 0 on a system that has no such file."""
    try:
        with open("/proc/self/statm", "rb") as stream:
            return int(stream.read().split()[1]) * mmap.PAGESIZE
    except OSError:
        return 0


@contextmanager
def collector_paused() -> Iterator[None]:
    """While a large graph of objects is built, collections find nothing and take most of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@contextmanager
def collector_skipped() -> Iterator[None]:
    """Also spares the collection that follows a pause, by counting all that exists as old.

    Garbage then lingers, so this is for work that leaves none, or that is the last that the process does.
    """
    with collector_paused():
        yield
        gc.freeze()
        gc.unfreeze()
