"""Times `import` of many audio results against a suite, beside `score` on the run that it makes.

python tests/benchmarks/importing.py [TRIALS]
"""

import csv
import json
import sys
import tempfile
from pathlib import Path

import make_run
from speed import COMMAND, timed


def write_sources(trials, folder):
    with (
        (folder / "suite.csv").open("w", newline="") as suite,
        (folder / "text.csv").open("w", newline="") as text,
        (folder / "audio.jsonl").open("w") as audio,
    ):
        tests, controls = csv.writer(suite), csv.writer(text)
        tests.writerow(["test_id", "reference_text", "intent", "entities", "risk_tier"])
        controls.writerow(["test_id", "passed"])
        for test, condition, said, heard, intent, got, control, _, wanted, found, _, risk, _ in make_run.rows(
            trials, 1
        ):
            if condition == "clean":
                tests.writerow([test, said, intent, wanted, risk])
                controls.writerow([test, control])
            result = {"test_id": f"{test}.wav", "condition": condition, "asr": {"best": heard}, "intent": got}
            audio.write(json.dumps(result | {"entities": json.loads(found)}) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_sources(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, folder)
        sources = ["--suite", folder / "suite.csv", "--text", folder / "text.csv", "--audio", folder / "audio.jsonl"]
        importing = ["import", *sources, "--map", "asr_transcript=asr.best", "--overwrite", "--out"]
        for _ in range(3):
            (folder / "run.csv").unlink(missing_ok=True)
            for command in importing, ["score"]:
                print(command[0], "{:.2f} s, {:,.0f} MB".format(*timed([*COMMAND, *command, folder / "run.csv"])))
