"""Runs a program on a pseudo-terminal, and keeps the screen that a person would see."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte

COMMAND = [str(Path(sys.executable).with_name("cafa-tui"))]


class Terminal:
    """Leaving the `with` block kills the program, as kill -9 does."""

    def __init__(self, command, columns=80, rows=24, **environment):
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        size = {"COLUMNS": str(columns), "LINES": str(rows), "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        self.opened = self.started = self.arrived = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | size | environment,
            start_new_session=True,
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._ours)

    @property
    def text(self):
        return "\n".join(
            "".join(self.screen.buffer[y][x].data for x in range(self.screen.columns)) for y in range(self.screen.lines)
        )

    def send(self, keys):
        self.started = time.perf_counter()
        os.write(self._ours, keys.encode())

    def read(self, seconds):
        """Takes in whatever arrives within that time, and all that comes with it."""
        data = b""
        while select.select([self._ours], [], [], 0.002 if data else seconds)[0]:
            try:
                data += os.read(self._ours, 1 << 16)
            except OSError:
                break
            self.arrived = time.perf_counter()
        self._stream.feed(data)

    def wait_for(self, wanted, seconds=120):
        """Returns the seconds from the start, or the last keys, until the screen showed a text or met a test."""
        end = time.monotonic() + seconds
        while not (wanted(self.text) if callable(wanted) else wanted in self.text):
            assert time.monotonic() < end, f"{wanted!r} never showed:\n{self.text}"
            ended = self.process.poll() is not None
            self.read(0.05)
            end = min(end, time.monotonic() + 0.2) if ended else end
        return self.arrived - self.started
