"""Sharing Python's work among processes, since its threads take turns."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import redirect_stderr, suppress
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from cafa_tui.db.tasks import CORES
from cafa_tui.errors import CafaError

T = TypeVar("T")
_QUEUED = 3  # for each worker, so that it never waits for its next job
_MOST_AHEAD = 12  # likewise, with the results that wait for an earlier one
_WORTH_STARTING = 5_000_000  # bytes
_IDLE_SECONDS = 30
_starting = threading.Lock()
_executors: dict[bool, Executor] = {}
"""For commands, and for the background."""
atexit.register(_executors.clear)  # One that outlives loky's own module prints an error.


def _prepare_worker(background: bool) -> None:
    """Workers leave ctrl+c to their parent, and make no cycles to collect."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    for module in ("analysis.batches", "scoring.entities.literals", "scoring.meaning.comparing"):
        import_module(f"cafa_tui.{module}")
    if background:
        # It gives way to the screen, by as many of these means as the system has.
        with suppress(AttributeError, OSError):
            os.nice(19)
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _in_worker(job: Callable[[], T]) -> T:
    result = job()
    gc.freeze()  # loky collects every second all the same, and would walk through every cache each time.
    return result


def _count(background: bool) -> int:
    return CORES if background else max(CORES - 1, 1)


def _executor(background: bool) -> Executor:
    """loky's, which notices a dead worker, and never runs the caller's script again.

    Its `get_reusable_executor` would start more workers for each thread that asks.
    """
    from loky import ProcessPoolExecutor

    # The processes that loky starts need the real standard error, which the app has taken over.
    with _starting, redirect_stderr(sys.__stderr__):
        if background in _executors:
            with suppress(BrokenExecutor):
                _executors[background].submit(int)  # This wakes the workers, if they have left for want of work.
                return _executors[background]
        _executors[background] = ProcessPoolExecutor(
            _count(background), timeout=_IDLE_SECONDS, initializer=_prepare_worker, initargs=(background,)
        )
        _executors[background].submit(int)
        return _executors[background]


def start_workers(run: Path) -> None:
    """Lets the workers start up while a large run is being read."""
    if os.path.isfile(run) and run.stat().st_size > _WORTH_STARTING:  # noqa: PTH113 - it never raises
        _executor(background=False)


def shared_out(jobs: Iterable[Callable[[], T]], count: int, background: bool) -> Iterator[T]:
    """The result of each of so many jobs in turn. Only a few are made ahead, since each holds its trials."""
    executor, workers = _executor(background), _count(background)
    waiting: deque[Future[T]] = deque()
    try:
        for left, job in zip(range(count, 0, -1), jobs, strict=True):
            if background or sum(not each.done() for each in waiting) < min(_QUEUED, left) * workers:
                waiting.append(executor.submit(_in_worker, job))
            else:
                # A command works too while its workers are busy. On two cores, `score` is a sixth slower without this.
                waiting.append(Future())
                try:
                    waiting[-1].set_result(job())
                except Exception as error:  # It is raised in its turn, so that the first fault is the one reported.
                    waiting[-1].set_exception(error)
            while waiting and (waiting[0].done() or len(waiting) > (_QUEUED if background else _MOST_AHEAD) * workers):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor as error:
        raise CafaError(
            "A worker process was stopped, perhaps for want of memory.", "Free some, and try again."
        ) from error
    finally:
        for future in waiting:
            future.cancel()
