"""Times every command and view beside cafa-ivr and VisiData, and prints the tables of docs/speed.md.

python tests/benchmarks/speed.py [--sizes 360 100000 1000000 10000000] [--no-peers] [--folder DIR]

Runs are written to the folder once and kept. Memory is read from /proc, so this is for Linux.
"""

import argparse
import contextlib
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import make_run
from terminal import COMMAND, Terminal

BIN = Path(sys.executable).parent
PEERS_UP_TO = 1_000_000


def megabytes(pid):
    """The resident memory of a process and its children."""
    with contextlib.suppress(OSError, TypeError):
        own = int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        return own + sum(map(megabytes, children))
    return 0


def timed(command, times=1, before=lambda: None):
    """The median seconds and the peak memory, which is sampled twice a second."""
    seconds, samples = [], [0]

    def watch(process):
        while process.returncode is None:
            time.sleep(0.5)
            samples.append(megabytes(process.pid))

    for _ in range(times):
        before()
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        threading.Thread(target=watch, args=[process], daemon=True).start()
        assert process.wait() == 0 or "compare" in command, command
        seconds.append(time.perf_counter() - start)
    return f"{statistics.median(seconds):.2f} s" + f", {max(samples):,.0f} MB" * (min(seconds) > 2)


def commands(source, baseline, run, size, peers):
    def fresh():
        run.with_name(f"{run.name}.labels.sqlite").unlink(missing_ok=True)
        shutil.copyfile(source, run)

    def ours(*arguments, before=lambda: None):
        return timed([*COMMAND, *arguments], 5 if size < 1000 else 3 if size < PEERS_UP_TO else 1, before)

    out, middle = run.with_name("out"), f"T-{size // 12:07}"
    fresh()
    yield "`score --out`", ours("score", run, "--out", out)
    if peers:
        yield "`cafa-ivr score`", timed([BIN / "cafa-ivr", "score", "--input", run, "--out", out])
    yield "`score`", ours("score", run)
    one = "label", run, "L4", "--trial", middle, "--condition", "clean", "--reviewer", "bench"
    yield "`label`, one trial, with write-back", ours(*one, before=fresh)
    if peers:
        yield "VisiData, load and save", timed([BIN / "vd", "--motd-url=", "-b", run, "-y", "-o", out / "vd.csv"])
    if size <= PEERS_UP_TO:
        yield "`--help`", ours("--help")
        yield "`score --meaning`", ours("score", run, "--meaning")
        yield "`compare`", ours("compare", "--baseline", baseline, "--candidate", run)
        yield "`report`", ours("report", run, "--out", out / "minutes.html")
        yield "`show`", ours("show", run, middle)
        yield "`sql to_label`", ours("sql", run, "to_label")
        yield "`history`", ours("history", run)
        yield (
            "`label`, every trial",
            ours("label", run, "L2", "--where", "true", "--yes", "--reviewer", "b", before=fresh),
        )
        yield "`score`, with every trial in the journal", ours("score", run)
    fresh()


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


def screens(baseline, run, size, peers):
    def step(typed, wanted):
        time.sleep(0.3)
        app.read(0)
        app.send(typed)
        return milliseconds(app.wait_for(wanted))

    def until_idle():
        while True:
            app.wait_for(lambda text: not re.search(r"[a-z] \d+%", text.splitlines()[-2]), 900)
            time.sleep(1.5)
            app.read(0)
            if not re.search(r"[a-z] \d+%", app.text.splitlines()[-2]):
                return

    if peers:
        with Terminal([BIN / "vd", "--motd-url=", run]) as app:
            yield "VisiData, load", f"{app.wait_for(lambda text: f'{size} rows' in text.replace(',', '')):.2f} s"
    with Terminal([*COMMAND, run, "--reviewer", "bench"]) as app:
        yield "first screen, with quadrant counts", f"{app.wait_for('What changed', 600):.2f} s"
        if size > PEERS_UP_TO:
            return
        app.wait_for("▶ ")
        yield "move, 95th percentile, from the first screen on", milliseconds(*keys(app, "j", 30))
        yield "label, likewise", milliseconds(*keys(app, "3", 30))
        app.send("\x13")
        yield "label, from the start of a write-back", milliseconds(*keys(app, "2", 20))
        until_idle()
        yield (
            "all background work done after",
            f"{time.perf_counter() - app.opened - 1.5:.0f} s" if size > 1000 else "—",
        )
        app.send("a")
        app.wait_for(" 1 of ")
        yield "move, when idle", milliseconds(*keys(app, "j", 40))
        yield "label, when idle", milliseconds(*keys(app, "4", 20))
        app.wait_for("· saved")
        yield "open a trial", step("\r", "Words  WER")
        step("a", "All trials")
        yield "quadrant", step("d", "· DOWNSTREAM_OR_TEST")
        step("a", "All trials")
        step("ower", "▶ wer")
        yield "sort", step("\r", "WER▼")
        step("a/savings", " savings ")
        yield "search", step("\r", "“savings”")
        step("afwer > 0.3", "SQL: wer > 0.3")
        yield "filter", step("\r", "· wer > 0.3")
        yield "Backlog", step("]", " groups")
        yield "Conditions", step("]", "pick a figure")
    with Terminal([*COMMAND, run, "--baseline", baseline]) as app:
        app.wait_for("▶ ")
        time.sleep(1.5)
        app.read(0)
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
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "cafa-tui-benchmark"))
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    tables = {"commands": {}, "app": {}}
    for size in options.sizes:
        source, baseline, run = (options.folder / f"{name}-{size}.csv" for name in ("source", "baseline", "run"))
        for path, seed in ((source, 1), (baseline, 2))[: 1 + (size <= PEERS_UP_TO)]:
            if not path.exists():
                make_run.write(size, path, seed)
        run.with_name(f"{run.name}.labels.sqlite").unlink(missing_ok=True)
        shutil.copyfile(source, run)
        peers = size <= PEERS_UP_TO and not options.no_peers
        parts = {"commands": commands(source, baseline, run, size, peers), "app": screens(baseline, run, size, peers)}
        for part in [options.only] if options.only else parts:
            for name, figure in parts[part]:
                print(f"{size:>10,}  {name}: {figure}", file=sys.stderr, flush=True)
                tables[part].setdefault(size, {})[name] = figure
    for title, results in tables.items():
        print_table(f"Trials: {title}", results)


if __name__ == "__main__":
    main()
