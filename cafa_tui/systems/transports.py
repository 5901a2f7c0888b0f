"""The three ways to reach a system: a Python function, a long-lived command, and a URL."""

import json
import mimetypes
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

T = TypeVar("T")
Request = Mapping[str, str]
"""`text` or `audio_path`, and `language`."""
ANSWER_LIMIT = 2 << 20
_RETRY_PAUSES = (0.2, 1.0)
_LONGEST_PAUSE = 10


class CallError(Exception):
    """Why a call gave no answer, as the end of a sentence. `is_down` if the next call is likely to fare no better."""

    def __init__(self, cause: str, is_down: bool = False) -> None:
        super().__init__(cause)
        self.is_down = is_down


def within(seconds: float, work: Callable[[], T]) -> T:
    """A thread cannot be stopped, so one that hangs is left behind. As a daemon, it does not hold up the exit."""
    outcome: queue.SimpleQueue[tuple[Any, BaseException | None]] = queue.SimpleQueue()

    def run() -> None:
        try:
            outcome.put((work(), None))
        except BaseException as error:
            outcome.put((None, error))

    threading.Thread(target=run, daemon=True).start()
    try:
        result, error = outcome.get(timeout=seconds)
    except queue.Empty:
        raise CallError(f"gave no answer within {seconds:g} s (--timeout)", is_down=True) from None
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _decoded(data: bytes) -> object:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise CallError("answered with something that is not JSON, or is over 2 MB") from None


class Transport:
    def call(self, request: Request, read: Callable[[object], T]) -> T:
        """`read` makes an answer of the reply, or raises CallError."""
        raise NotImplementedError

    def close(self) -> None:
        """Ends whatever was started."""


class Function(Transport):
    def __init__(self, function: Callable[[Request], object], timeout: float) -> None:
        self._function, self._timeout = function, timeout

    def call(self, request: Request, read: Callable[[object], T]) -> T:
        try:
            return read(within(self._timeout, lambda: self._function(request)))
        except CallError:
            raise
        except (Exception, SystemExit) as error:
            raise CallError(f"raised {type(error).__name__}: {error}") from None


class Command(Transport):
    """Each job has a process of its own. One that fails a call is replaced, so that answers never fall out of step."""

    def __init__(self, words: list[str], timeout: float) -> None:
        self._words, self._timeout = words, timeout
        self._closed = False
        self._idle: list[subprocess.Popen[bytes]] = []
        self._complaints: dict[subprocess.Popen[bytes], IO[bytes]] = {}

    def _take(self) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise CallError("was stopped")
        with suppress(IndexError):
            return self._idle.pop()
        complaints = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as its process
        try:
            process = subprocess.Popen(self._words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=complaints)
        except OSError as error:
            raise CallError(f"did not start: {error.strerror}", is_down=True) from None
        self._complaints[process] = complaints
        return process

    def _end(self, process: "subprocess.Popen[bytes]") -> str:
        """Returns the last line of its standard error."""
        process.kill()
        process.wait()
        if complaints := self._complaints.pop(process, None):
            with complaints:
                complaints.seek(max(complaints.seek(0, 2) - 300, 0))
                return complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
        return ""

    def _exchange(self, process: "subprocess.Popen[bytes]", request: Request) -> bytes:
        assert process.stdin and process.stdout
        with suppress(OSError):
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
        return process.stdout.readline(ANSWER_LIMIT)

    def call(self, request: Request, read: Callable[[object], T]) -> T:
        last_words = ""
        for _ in range(2):
            process = self._take()
            try:
                if line := within(self._timeout, lambda: self._exchange(process, request)):  # noqa: B023
                    answer = read(_decoded(line))
                    self._idle.append(process)
                    return answer
            except CallError:
                self._end(process)
                raise
            last_words = self._end(process)
        raise CallError("ended without answering" + (f": {last_words}" if last_words else ""), is_down=True)

    def close(self) -> None:
        self._closed = True
        for process in self._idle:
            with suppress(subprocess.TimeoutExpired, OSError):
                process.communicate(timeout=0.5)  # Its input ends, so that it can finish by itself.
        self._idle.clear()
        for process in list(self._complaints):
            self._end(process)


class Server(Transport):
    """Neither the address nor a reply's body is ever quoted, since each may hold a key. Redirects are not followed."""

    def __init__(self, url: str, headers: Mapping[str, str], timeout: float) -> None:
        import httpx

        self._url, self._timeout = url, timeout
        self._client = httpx.Client(headers=dict(headers), timeout=timeout, limits=httpx.Limits(max_connections=None))

    def _post(self, request: Request) -> tuple[int, str, bytes]:
        body: dict[str, Any] = {"json": request}
        if clip := request.get("audio_path"):
            kind = (mimetypes.guess_type(clip)[0] or "application/octet-stream").replace("/x-", "/")
            headers = {"Content-Type": kind, "Content-Language": request["language"].encode("ascii", "ignore").decode()}
            body = {"content": Path(clip).read_bytes(), "headers": headers}
        with self._client.stream("POST", self._url, **body) as reply:
            return reply.status_code, reply.headers.get("Retry-After", ""), next(reply.iter_bytes(ANSWER_LIMIT), b"")

    def call(self, request: Request, read: Callable[[object], T]) -> T:
        import httpx

        for pause in (*_RETRY_PAUSES, None):
            wait = ""
            try:
                status, wait, data = within(self._timeout, lambda: self._post(request))
            except httpx.TimeoutException:
                raise CallError(f"gave no answer within {self._timeout:g} s (--timeout)", is_down=True) from None
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                failure = CallError(f"could not be reached ({type(error).__name__})", is_down=True)
            else:
                if status < 300:
                    return read(_decoded(data))
                failure = CallError(f"returned HTTP {status}", is_down=status in (401, 403, 404, 429, 502, 503))
                if status < 500 and status != 429:
                    break
            if pause:
                time.sleep(min(int(wait), _LONGEST_PAUSE) if wait.isdecimal() else pause)
        raise failure

    def close(self) -> None:
        self._client.close()
