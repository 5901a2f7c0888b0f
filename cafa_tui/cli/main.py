"""The entry point. It imports nothing until it is called."""

import atexit
import gc
import sys


def main() -> None:
    # Commands make millions of rows and next to no cycles: with collection on, `label --where true` takes far longer.
    gc.disable()
    atexit.register(gc.freeze)
    # A busy thread hands Python's lock on sooner. At the usual 5 ms, keys lag during a large write-back.
    sys.setswitchinterval(0.0005)
    from cafa_tui.cli.commands import run

    run(sys.argv[1:])
