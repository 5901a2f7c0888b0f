"""Work in other threads, so that keys are answered meanwhile."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from textual.app import App

from cafa_tui.db.tasks import Task, give_way
from cafa_tui.errors import CafaError, CancelledError

T = TypeVar("T")
DEBOUNCE = 0.04
"""Long enough for the screen to be painted, and for a held key to repeat."""


class Jobs:
    """Each job has a name. Starting one interrupts the query of its namesake, and drops that one's result."""

    def __init__(self, app: App[None], complain: Callable[[CafaError], None]) -> None:
        self._app, self._complain = app, complain
        self._threads = ThreadPoolExecutor(32, "job", give_way)
        self._running: dict[str, tuple[Task, asyncio.Event]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._running

    def names(self) -> list[str]:
        return list(self._running)

    def start(
        self,
        name: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[CafaError], None] | None = None,
        after: float = 0,
    ) -> None:
        """`after` holds back work that the next key is likely to make pointless."""
        self.cancel(name)
        task, ended = self._running[name] = Task(), asyncio.Event()

        async def finish() -> None:
            try:
                await asyncio.sleep(after)
                if not task.cancelled:
                    result = asyncio.wrap_future(self._threads.submit(task.run, work))
                    result.add_done_callback(lambda future: future.cancelled() or future.exception())
                    await asyncio.wait([result])
                if not task.cancelled:
                    del self._running[name]
                    done(result.result())
            except CancelledError:
                pass
            except CafaError as error:
                (failed or self._complain)(error)
            except (MemoryError, OSError) as error:
                cause = getattr(error, "strerror", None) or "There is not enough memory"
                (failed or self._complain)(CafaError(f"{cause}.", "Free some memory or disk space, and try again."))
            finally:
                ended.set()

        self._app.run_worker(finish, name, group="jobs")  # type: ignore[arg-type]

    def cancel(self, name: str) -> bool:
        task, _ = self._running.pop(name, (None, None))
        if task:
            task.cancel()
        return task is not None

    async def wait(self, name: str, seconds: float | None = None) -> None:
        if name in self._running:
            waiting = asyncio.ensure_future(self._running[name][1].wait())
            await asyncio.wait([waiting], timeout=seconds)
            waiting.cancel()

    def close(self) -> None:
        for name in list(self._running):
            self.cancel(name)
        self._threads.shutdown(wait=False, cancel_futures=True)
