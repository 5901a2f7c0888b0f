"""The entry point. Each worker process imports it too, so it imports nothing until it is called."""

import atexit
import gc
import sys


def main() -> None:
    # Commands make millions of rows and next to no cycles. At the end, the system frees them sooner than Python would.
    gc.disable()
    atexit.register(gc.freeze)
    # A busy thread hands Python's lock on sooner: to the screen, or to the thread that a worker waits on for every
    # 64 kB of its result.
    sys.setswitchinterval(0.0005)
    from cafa_tui.cli.commands import run

    run(sys.argv[1:])
