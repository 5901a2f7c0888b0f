"""Times the Releases view of a year of weekly runs: unseen, and then seen before.

python tests/benchmarks/workspace.py [FOLDER]
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import make_run
from speed import COMMAND, Terminal

if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else Path(tempfile.gettempdir(), "cafa-tui-weeks"))
    folder.mkdir(exist_ok=True)
    for week in range(1, 53):
        if not (path := folder / f"week-{week}.csv").exists():
            make_run.write(10_000, path, week)
    shutil.rmtree(folder / ".cafa-cache", ignore_errors=True)
    for title in "unseen", "seen":
        with Terminal([*COMMAND, folder]) as app:
            app.wait_for("Approval")
            first = time.perf_counter() - app.opened
            app.wait_for("52 runs", 600)
            print(f"{title}: first screen {first:.2f} s, complete {time.perf_counter() - app.opened:.2f} s")
