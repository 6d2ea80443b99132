"""Keeping the garbage collector out of the way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
