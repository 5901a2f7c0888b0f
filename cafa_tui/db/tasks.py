"""Work that runs in other threads, and cancelling it."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

from cafa_tui.errors import CancelledError

T = TypeVar("T")
CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


class Task:
    """One piece of work. Cancelling it interrupts its query, and stops it at the next one."""

    def __init__(self) -> None:
        self.cancelled = False
        self.interrupt: Callable[[], None] = lambda: None
        # Its thread goes on to other work, which a late interrupt must not reach.
        self._lock = threading.Lock()

    def run(self, work: Callable[[], T]) -> T:
        token = _current.set(self)
        try:
            return work()
        finally:
            with self._lock:
                self.interrupt = lambda: None
            _current.reset(token)

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            self.interrupt()


_current: ContextVar[Task | None] = ContextVar("task", default=None)


def checkpoint(interrupt: Callable[[], None] | None = None) -> None:
    """Stops here if this thread's task was cancelled; otherwise says how to interrupt what comes next."""
    if task := _current.get():
        task.interrupt = interrupt or task.interrupt
        if task.cancelled:
            raise CancelledError


class Pause:
    """Threads that work through a large run stand still while a key is answered.

    Python runs one thread at a time, so without this a label can take a third of a second during a write-back.
    """

    _SECONDS = 0.05
    _until = 0.0

    @classmethod
    def begin(cls) -> None:
        cls._until = time.monotonic() + cls._SECONDS

    @classmethod
    def heed(cls) -> None:
        if (left := cls._until - time.monotonic()) > 0 and threading.current_thread() is not threading.main_thread():
            time.sleep(left)


def give_way() -> None:
    """Puts this thread, and those that it starts, behind the one that paints. Only Linux ranks threads singly."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, 0, os.getpriority(os.PRIO_PROCESS, os.getpid()) + 10)


@contextmanager
def heeding_ctrl_c(interrupt: Callable[[], None]) -> Iterator[None]:
    """Left to itself, DuckDB answers ctrl+c by waiting for the query to end, and then with an error of its own."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = threading.Event()

    def press(*_: object) -> None:
        pressed.set()
        interrupt()

    signal.signal(signal.SIGINT, press)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed.is_set():
            raise KeyboardInterrupt from None


def together(*works: Callable[[], T]) -> list[T]:
    """Their results, from a thread each. The first error in their order, or ctrl+c, cancels the rest."""
    tasks = [Task() for _ in works]
    with ThreadPoolExecutor(len(works)) as threads:
        try:
            return list(threads.map(Task.run, tasks, works))
        finally:
            for task in tasks:
                task.cancel()
