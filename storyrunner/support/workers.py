"""One job for many inputs, on several cores. When a process dies, only its own task is lost."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, wait
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

from pebble import CONSTS, ProcessExpired, ProcessPool

Task = TypeVar("Task")
Answer = TypeVar("Answer")

# The pool looks about this often, and stopping it takes as long.
CONSTS.sleep_unit = 0.02


class Crash(NamedTuple):
    """Stands in for the answer of a process that died."""

    status: int | None


def in_parallel(
    job: Callable[[Task], Answer], tasks: Sequence[Task], processes: int, awaiting: Callable[[Task], None]
) -> Generator[Answer | Crash, None, None]:
    """The answers in the order of the tasks. The job and its data must pickle. Close this to stop early.

    `awaiting` is told now and then of the task whose answer is due next.
    """
    pool, answered, others = None, 0, set(multiprocessing.active_children())
    try:
        # If the system allows no more processes, the rest of the tasks are done in this one.
        with suppress(BrokenExecutor, OSError, RuntimeError):
            with _interrupts_ignored():
                # A dead worker is replaced from a thread. A fork would copy any lock that this one then holds.
                spawning = multiprocessing.get_context("spawn")
                pool = ProcessPool(min(processes, len(tasks)), initializer=die_with_parent, context=spawning)
                futures = [pool.schedule(job, [task]) for task in tasks]
            for task, future in zip(tasks, futures, strict=True):
                while not wait([future], 0.2).done:
                    awaiting(task)
                error = future.exception()
                yield Crash(error.exitcode) if isinstance(error, ProcessExpired) else future.result()
                answered += 1
    finally:
        if pool:
            pool.stop()  # type: ignore[no-untyped-call]
            pool.join()
            # A dead worker's replacement may still be starting, and would complain that the pool has gone.
            for child in set(multiprocessing.active_children()) - others:
                child.kill()
    yield from map(job, tasks[answered:])


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot catch it while Python is still starting there."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def die_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
