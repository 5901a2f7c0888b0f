"""Sharing Python's work among processes, since its threads take turns."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cafa_tui.runs.tasks import CORES

if TYPE_CHECKING:
    from multiprocessing.pool import Pool

T = TypeVar("T")
_QUEUED = 4  # for each worker, so that it never waits for its next job
_WORTH_STARTING = 5_000_000  # bytes
_STARTING = threading.Lock()
_pools: "dict[bool, Pool]" = {}


def _prepare_worker(gentle: bool) -> None:
    """Workers leave ctrl+c to their parent, end in silence with it, and make no cycles to collect."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    gc.disable()
    if gentle:
        # It gives way to the screen, by as many of these means as the system has.
        with suppress(AttributeError, OSError):
            os.nice(19)
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _pool(gentle: bool, method: str = "spawn") -> "Pool":
    with _STARTING:
        if gentle not in _pools:
            import multiprocessing

            pool = _pools[gentle] = multiprocessing.get_context(method).Pool(_count(gentle), _prepare_worker, [gentle])
            # Left running, it would try to stop itself after the modules that it needs have gone.
            atexit.register(pool.terminate)
        return _pools[gentle]


def _count(gentle: bool) -> int:
    return CORES if gentle else CORES - 1


def start_workers(run: Path) -> None:
    """Call before a command opens a run. While there is one thread, Linux can copy this process, imports and all."""
    large = os.path.isfile(run) and run.stat().st_size > _WORTH_STARTING  # noqa: PTH113 - it never raises
    if large and sys.platform == "linux" and CORES > 1 and threading.active_count() == 1:
        _pool(False, "fork")


def prepare_workers() -> None:
    """Call before standard error is taken over: Python hands it to the process that tracks the pool's locks."""
    if os.name == "posix":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()


def shared_out(jobs: Iterable[Callable[[], T]], count: int, gentle: bool) -> Iterator[Callable[[], T]]:
    """For each job in turn, what returns its result. Unless it is gentle, this process works when all others do."""
    workers = _count(gentle)
    waiting: deque[Future[T]] = deque()
    for left, job in zip(range(count, 0, -1), jobs, strict=True):
        future: Future[T] = Future()
        waiting.append(future)
        # Towards the end the queues shorten, so that all finish together.
        if gentle or sum(not each.done() for each in waiting) <= min(_QUEUED, left) * workers:
            _pool(gentle).apply_async(job, callback=future.set_result, error_callback=future.set_exception)
        else:
            try:
                future.set_result(job())
            except Exception as error:  # It is raised in its turn, so that the first fault is the one reported.
                future.set_exception(error)
        while waiting and (waiting[0].done() or len(waiting) > (2 if gentle else 3 * _QUEUED) * workers):
            yield waiting.popleft().result
    yield from (future.result for future in waiting)
