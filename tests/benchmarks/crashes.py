"""Kills the real app at random moments of labelling and write-back, and checks what is left.

python tests/benchmarks/crashes.py [KILLS]
"""

import csv
import random
import re
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import make_run
from support.terminal import COMMAND, Terminal

from cafa_tui.review.session import open_session


def without_tiers(path):
    with path.open(newline="") as file:
        return [{**row, "impact_level": ""} for row in csv.DictReader(file)]


def tiers_of(path):
    with path.open(newline="") as file:
        return {(row["test_id"], row["condition"]): row["impact_level"] for row in csv.DictReader(file)}


def crash_once(folder, seed, trials=3000):
    """Returns how many labels the screen showed, and whether a write-back was under way."""
    rng, path = random.Random(seed), Path(folder, f"run{seed}.csv")
    make_run.write(trials, path)
    before, shown, in_file = without_tiers(path), {}, tiers_of(path)
    with Terminal([*COMMAND, str(path), "--reviewer", "bench"]) as app:
        app.wait_for("q quit")
        during_save = seed % 2
        end = time.monotonic() + rng.uniform(0.1, 0.6)
        while not shown or time.monotonic() < end:
            app.send(rng.choice("234") + "\x13" * (rng.random() < 0.2))
            app.read(rng.uniform(0, 0.03))
            rows = re.findall(r"(L\d) .. (T-\d+) +(\w+)", app.text)
            # A tier that the file came with shows before its trial is labelled.
            shown |= {(test, condition): tier for tier, test, condition in rows if tier != in_file[test, condition]}
        app.send("4\x13" * during_save)
        end = time.monotonic() + 2 * during_save
        while time.monotonic() < end and not any(Path(folder).glob(f".{path.name}.*")):
            time.sleep(0.0005)
        writing = any(Path(folder).glob(f".{path.name}.*"))
        time.sleep(rng.uniform(0, 0.012))
    assert without_tiers(path) == before, "the run file is not whole"
    session = open_session(path)
    found = {row[:2]: row[2] for row in session.table("select test_id, condition, impact_level from trials").rows}
    assert {key: found[key] for key in shown} == shown, "a label that the screen showed was lost"
    assert not session.run.labels.notices, "the crash was taken for an outside edit"
    return len(shown), writing


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = [crash_once(scratch, seed) for seed in range(int(sys.argv[1]) if sys.argv[1:] else 200)]
    labels, writing = map(sum, zip(*results, strict=True))
    print(f"{len(results)} kills, {writing} aimed at a write-back: all {labels} labels shown survived, in whole files.")
