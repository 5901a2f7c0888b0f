"""The entry point. Each worker process imports it too, so it imports nothing until it is called."""

import atexit
import gc
import sys


def main() -> None:
    # Commands make millions of rows and next to no cycles. At the end, the system frees them sooner than Python would.
    gc.disable()
    atexit.register(gc.freeze)
    from cafa_tui.cli.commands import run

    run(sys.argv[1:])
