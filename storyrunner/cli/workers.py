"""One job for many inputs, on several cores.

The standard pools fail every task when one process dies, or wait for it for ever. Here only its own task is lost.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple, TypeVar

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Progress = Callable[[str], None]

_SECONDS_BETWEEN_NEWS = 0.2


class Crash(NamedTuple):
    """Stands in for the answer of a process that died."""

    status: int | None


def in_parallel(
    job: Callable[[Task, Progress], Answer], tasks: Sequence[Task], processes: int, progress: Progress
) -> Generator[Answer | Crash, None, None]:
    """The answers in the order of the tasks. The job and its data must pickle. Close this to stop early.

    `progress` hears from the task whose answer is due next.
    """
    waiting = deque(enumerate(tasks))
    workers: list[_Worker] = []
    answers: dict[int, Answer | Crash] = {}
    try:
        for due in range(len(tasks)):
            while due not in answers:
                while waiting and len(workers) < processes:
                    try:
                        with _interrupts_ignored():
                            workers.append(_Worker(job))
                    except OSError:  # The system allows no more processes.
                        processes = len(workers)
                    else:
                        workers[-1].give(*waiting.popleft())
                if not workers:
                    number, task = waiting.popleft()
                    answers[number] = job(task, progress)
                    continue
                ready = wait([worker.pipe for worker in workers])
                for worker in [worker for worker in workers if worker.pipe in ready]:
                    is_news, message = worker.receive()
                    if is_news:
                        if worker.number == due:
                            progress(message)
                        continue
                    answers[worker.number] = message
                    if waiting and not isinstance(message, Crash):
                        worker.give(*waiting.popleft())
                    else:
                        worker.stop()
                        workers.remove(worker)
            yield answers.pop(due)
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self, job: Callable[[Any, Progress], Any]) -> None:
        self.number = -1
        self.pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(job, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def give(self, number: int, task: object) -> None:
        self.number = number
        with suppress(OSError):  # If the process has died, `receive` says so.
            self.pipe.send(task)

    def receive(self) -> tuple[bool, Any]:
        """Whether it is only news of progress, and the news or the answer."""
        try:
            is_news, message = self.pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            return False, Crash(self._process.exitcode)
        return is_news, message

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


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


def _serve(job: Callable[[Any, Progress], Any], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    due = 0.0

    def tell(doing: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_NEWS
            pipe.send((True, doing))

    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send((False, job(pipe.recv(), tell)))


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
