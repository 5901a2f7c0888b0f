"""Times every command and view beside cafa-ivr and VisiData, and prints the tables of docs/speed.md.

python tests/benchmarks/speed.py [--sizes 360 100000 1000000 10000000] [--no-peers] [--only PART] [--folder DIR]
    [--commands NAME ...] [--rounds N]

Runs are written to the folder once and kept. Memory is read from /proc, so this is for Linux.
"""

import argparse
import contextlib
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import make_run
from support.terminal import COMMAND, Terminal

BIN = Path(sys.executable).parent
PEERS_UP_TO = 1_000_000
TENTH = "`score`, the first tenth"
LONG, FIVE = "`score`, a fifth as many long turns", "`sql` for five of those turns"
RATIOS = [
    ("`cafa-ivr score`", "`score --out`"),
    ("VisiData, load and save", "`label`, one trial, with write-back"),
    ("`compare`", "`score`"),
    ("`report`", "`score`"),
    ("`backlog`", "`score`"),
    ("`score`", TENTH),
    (FIVE, LONG),
]


def megabytes(pid):
    """The resident memory of a process and its children."""
    with contextlib.suppress(OSError, TypeError):
        own = int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        return own + sum(map(megabytes, children))
    return 0


def timed(command):
    """The seconds, and the peak memory, which is sampled five times a second."""
    samples = [0]

    def watch(process):
        while process.returncode is None:
            time.sleep(0.2)
            samples.append(megabytes(process.pid))

    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    threading.Thread(target=watch, args=[process], daemon=True).start()
    assert process.wait() == 0 or "compare" in command, command
    return time.perf_counter() - start, max(samples)


def fresh(source, run):
    run.with_name(f"{run.name}.labels.sqlite").unlink(missing_ok=True)
    run.with_name("cafa-decisions.jsonl").unlink(missing_ok=True)
    shutil.rmtree(run.with_name("out"), ignore_errors=True)
    shutil.copyfile(source, run)
    os.sync()


def commands(source, baseline, run, size, peers, options):
    """Each round runs every command once, so that a change in the machine's speed falls on all alike."""
    out, middle, shuffled = run.with_name("out"), f"T-{size // 10:07}", run.with_name(f"shuffled-{size}.csv")
    ours = {"`score --out`": ["score", run, "--out", out], "`score`": ["score", run]}
    one_label = {
        "`label`, one trial, with write-back": ["label", run, "L4", "--trial", middle, "--condition", "clean"],
    }
    if size > PEERS_UP_TO:
        with source.open("rb") as whole, (tenth := run.with_name("tenth.csv")).open("wb") as part:
            part.writelines(islice(whole, 1 + size // 10))
        ours |= {TENTH: ["score", tenth], **one_label}
    else:
        header, *lines = source.read_bytes().splitlines(keepends=True)
        random.Random(0).shuffle(lines)
        shuffled.write_bytes(header + b"".join(lines))
        ours |= {
            "`report`": ["report", run, "--out", out / "minutes.html"],
            "`compare`": ["compare", "--baseline", baseline, "--candidate", run],
            **one_label,
            "`score --out`, rows shuffled": ["score", shuffled, "--out", out],
            "`--help`": ["--help"],
            "`score --meaning`": ["score", run, "--meaning"],
            "`show`": ["show", run, middle],
            "`backlog`": ["backlog", run],
            "`sample`": ["sample", run, "--size", "100"],
            "`approve`": ["approve", run],
            "`sql to_label`": ["sql", run, "to_label"],
            "`history`": ["history", run],
            "`label`, every trial": ["label", run, "L2", "--where", "true", "--yes"],
            "`score`, with every trial in the journal": ["score", run],
        }
    if size == 100_000:
        make_run.write_long(size // 5, long := run.with_name("long.csv"))
        ours |= {LONG: ["score", long], FIVE: ["sql", long, "from trials limit 5"]}
    theirs = {
        "`cafa-ivr score`": [BIN / "cafa-ivr", "score", "--input", run, "--out", out],
        "VisiData, load and save": [BIN / "vd", "--motd-url=", "-b", run, "-y", "-o", run.with_name("saved.csv")],
    }
    everything = (theirs if peers else {}) | {name: [*COMMAND, *arguments] for name, arguments in ours.items()}
    if options.commands:
        everything = {name: each for name, each in everything.items() if name.strip("`") in options.commands}
    results = {name: [] for name in everything}
    for _ in range(options.rounds or (5 if size <= PEERS_UP_TO else 3)):
        for name, command in everything.items():
            if "journal" not in name:
                fresh(source, run)
            results[name].append(timed(command))
    for name, rounds in results.items():
        seconds, memory = zip(*rounds, strict=True)
        yield name, f"{statistics.median(seconds):.2f} s" + f", {max(memory):,.0f} MB" * (size >= PEERS_UP_TO)
    for slow, quick in (pair for pair in RATIOS if results.keys() >= set(pair)):
        ratios = [one[0] / other[0] for one, other in zip(results[slow], results[quick], strict=True)]
        yield f"{slow} ÷ {quick}", f"{statistics.median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})"
    fresh(source, run)


def milliseconds(*seconds):
    return f"{1000 * (statistics.quantiles(seconds, n=20)[-1] if len(seconds) > 1 else seconds[0]):.0f} ms"


def keys(app, key, count=60):
    """From each key to the paint that shows the cursor's new row."""

    def cursor(text):
        return re.search(r"▶ .{6}(T-\d+ +\w+)", text)[1]

    for _ in range(count):
        before = cursor(app.text)
        app.send(key)
        yield app.wait_for(lambda text, before=before: "▶" in text and cursor(text) != before)
        app.read(0.05)
        time.sleep(0.05)


def labels_while_saving(app):
    for _ in range(3):
        app.send("\x13")
        yield from keys(app, "2", 20)


def screens(baseline, run, size, peers):
    def step(typed, wanted):
        time.sleep(0.3)
        app.read(0)
        app.send(typed)
        return milliseconds(app.wait_for(wanted))

    def until_idle():
        """Returns the seconds from the opening until the status line last showed work going on."""
        busy = time.perf_counter()
        while time.perf_counter() - busy < 4:
            app.read(0.05)
            if re.search(r"[a-z] \d+%", app.text.splitlines()[-2]):
                busy = time.perf_counter()
        return busy - app.opened

    def loading(command, wanted):
        with Terminal(command) as app:
            return app.wait_for(wanted, 600)

    openings = {
        "first screen, with quadrant counts": ([*COMMAND, run], "SPEECH_ATTRIBUTABLE"),
        "its trials listed, and keys answered": ([*COMMAND, run], "What changed"),
    }
    if peers:
        openings["VisiData, load"] = [BIN / "vd", "--motd-url=", run], lambda t: f"{size} rows" in t.replace(",", "")
    rounds = [[loading(*each) for each in openings.values()] for _ in range(3)]
    for name, seconds in zip(openings, zip(*rounds, strict=True), strict=True):
        yield name, f"{statistics.median(seconds):.2f} s"
    if size > PEERS_UP_TO:
        return
    with Terminal([*COMMAND, run]) as app:
        app.wait_for("▶ ")
        yield "all background work done after", f"{until_idle():.1f} s" if size > 1000 else "—"
    with Terminal([*COMMAND, run]) as app:
        app.wait_for("▶ ")
        yield "move, from the first screen on", milliseconds(*keys(app, "j", 40))
        yield "label, likewise", milliseconds(*keys(app, "3", 40))
        yield "label, with a write-back every 20", milliseconds(*labels_while_saving(app))
        until_idle()
        app.send("a")
        app.wait_for(" 1 of ")
        yield "move, when idle", milliseconds(*keys(app, "j", 60))
        yield "label, when idle", milliseconds(*keys(app, "4", 60))
        app.wait_for("· saved")
        yield "open a trial", step("\r", "Words  WER")
        step("a", "All trials")
        yield "quadrant", step("d", "· DOWNSTREAM_OR_TEST")
        step("a", "All trials")
        step("ower", "▶ wer")
        yield "sort by WER", step("\r", "WER▼")
        step("aoreference_text", "▶ reference_text")
        yield "sort by a whole text", step("\r", lambda text: "Order by" not in text and "▶ " in text)
        step("a/savings", " savings ")
        yield "search", step("\r", "“savings”")
        step("afwer > 0.3", "SQL: wer > 0.3")
        yield "filter", step("\r", "· wer > 0.3")
        yield "Backlog", step("]", " fixes")
        yield "Conditions", step("]", "pick a figure")
    with Terminal([*COMMAND, run, "--baseline", baseline]) as app:
        app.wait_for("▶ ")
        until_idle()
        yield "SQL", step("[", "Saved queries")
        yield "Changes", step("[", "Broke:")


def print_table(title, results):
    names = list(dict.fromkeys(name for rows in results.values() for name in rows))
    print(f"\n| {title} | " + " | ".join(f"{size:,}" for size in results) + " |\n|---|" + "---:|" * len(results))
    for name in names:
        print(f"| {name} | " + " | ".join(rows.get(name, "") for rows in results.values()) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[360, 100_000, 1_000_000, 10_000_000])
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--only", choices=["commands", "app"])
    parser.add_argument("--commands", nargs="+", help="only these rows, such as score or 'score --out'")
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "cafa-tui-benchmark"))
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    os.environ["CAFA_REVIEWER"] = "bench"
    tables = {"commands": {}, "app": {}}
    for size in options.sizes:
        source, baseline, run = (options.folder / f"{name}-{size}.csv" for name in ("source", "baseline", "run"))
        for path, seed in ((source, 1), (baseline, 2))[: 1 + (size <= PEERS_UP_TO)]:
            if not path.exists():
                make_run.write(size, path, seed)
        fresh(source, run)
        peers = size <= PEERS_UP_TO and not options.no_peers
        parts = {
            "commands": commands(source, baseline, run, size, peers, options),
            "app": screens(baseline, run, size, peers),
        }
        for part in [options.only] if options.only else parts:
            for name, figure in parts[part]:
                print(f"{size:>10,}  {name}: {figure}", file=sys.stderr, flush=True)
                tables[part].setdefault(size, {})[name] = figure
    for title, results in tables.items():
        print_table(f"Trials: {title}", results)


if __name__ == "__main__":
    main()
