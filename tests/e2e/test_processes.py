"""Real processes: on a terminal, side by side, and killed."""

import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from crashes import crash_once
from support import csv_text, failure, failures, row, save, tiers
from support.terminal import COMMAND, Terminal

from cafa_tui.model import command_line


@pytest.mark.parametrize("seed", range(4))
def test_kill_9_loses_no_label_that_the_screen_showed(seed, tmp_path):
    shown, _ = crash_once(tmp_path, seed)
    assert shown


def test_twelve_label_commands_beside_an_open_app(cli):
    save(failures(20))
    with Terminal([*COMMAND, "run.csv", "--reviewer", "app"]) as app:
        app.wait_for("q quit")
        commands = [
            [*COMMAND, "label", "run.csv", "L2", "--trial", f"T{n}", "--reviewer", f"r{n}"] for n in range(8, 20)
        ]
        others = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
        while any(other.poll() is None for other in others):
            app.send("4\x13k")
            app.read(0.2)
        assert [other.returncode for other in others] == [0] * 12
        app.wait_for("over 13 labelled")
        app.send("q")
        app.wait_for(lambda _: app.process.poll() == 0)
    assert tiers() == ["L4", *[""] * 7, *["L2"] * 12]
    assert {entry["action"] for entry in cli("history", "run.csv", "--json").json} == {"label"}
    assert sorted(path.name for path in Path().iterdir()) == ["run.csv", "run.csv.labels.sqlite"]


@pytest.mark.parametrize("environment", [{}, {"NO_COLOR": "1"}])
def test_the_demo_opens_and_keeps_what_is_there(environment):
    Path("cafa-demo").mkdir()
    save("mine", "cafa-demo/README.md")
    with Terminal([*COMMAND, "demo"], **environment) as app:
        app.wait_for("suggested L4")
        app.send("[[[")
        app.wait_for("FAIL  candidate.csv against baseline.csv")
    assert Path("cafa-demo/README.md").read_text() == "mine"
    assert len(list(Path("cafa-demo/audio").iterdir())) == 12


def test_a_new_listing_is_painted_although_nothing_else_changes():
    save([row("PASSED", tier="L0"), *(each | {"impact_level": "L2"} for each in failures(2))])
    with Terminal([*COMMAND, "run.csv"]) as app:
        app.wait_for("1 of 3")
        for key, status in (("h", "1 of 1 · HEALTHY"), ("s", "1 of 2 · SPEECH"), ("a", "1 of 3")):
            time.sleep(0.3)
            app.send(key)
            app.wait_for(status, 20)


def test_score_prints_tables_on_a_terminal():
    save(failures(3))
    with Terminal([*COMMAND, "score", "run.csv"]) as terminal:
        terminal.wait_for("CIER  labelled")
        assert "SPEECH_ATTRIBUTABLE 3" in terminal.text


def test_the_app_refuses_bad_input_before_it_takes_the_screen(cli):
    save(failures(1))
    for options, words in ((["--where", "wer >"], "SQL"), (["--trial", "X"], "no test"), ([], "needs a terminal")):
        result = cli("run.csv", *options)
        assert (result.code, words in result.err) == (2, True)


def refusal_within_a_gigabyte(content):
    limit = partial(resource.setrlimit, resource.RLIMIT_AS, (2**30,) * 2)
    done = subprocess.run([*COMMAND, "score", save(content)], capture_output=True, text=True, preexec_fn=limit)
    assert done.returncode == 2, done.stderr[-500:]
    return done.stderr


@pytest.mark.parametrize(
    "cells",
    [{"said": "x" * 150_000_000}, {"said": "a " * 500_000}, {"expected": "[" * 900_000}],
    ids=["row", "words", "depth"],
)
def test_input_past_a_limit_is_refused_within_a_gigabyte(cells):
    assert "line 2" in refusal_within_a_gigabyte(csv_text([row(**cells), row("B")]))


def test_a_large_run_with_a_ragged_row_is_refused_within_a_gigabyte():
    assert "line 100002" in refusal_within_a_gigabyte(csv_text(failures(100_000)) + "a,b\n")


def test_ctrl_c_ends_a_query_without_a_traceback():
    endless = "select sum(hash(range)) from range(10000000000000)"
    command = [*COMMAND, "sql", save([failure(), failure()]), endless]
    # A shell starts its background jobs, and so perhaps these tests, with ctrl+c ignored.
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heeding) as process:
        try:
            assert "Notice" in process.stderr.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read().strip()) == (130, "")
        finally:
            process.kill()


def test_sigterm_saves_and_puts_the_terminal_back():
    save(failures(2))
    with Terminal([*COMMAND, "run.csv", "--reviewer", "ana"]) as app:
        app.wait_for("q quit")
        app.send("4")
        app.wait_for("in journal")
        app.process.terminate()
        app.wait_for("1 label saved in run.csv")
        assert (app.process.wait(20), tiers(), app.screen.cursor.hidden) == (0, ["L4", ""], False)


@pytest.mark.parametrize("seconds", [0, 0.15, 0.3, 0.35])
def test_quitting_at_once_ends_well(seconds):
    save(failures(2))
    with Terminal([*COMMAND, "run.csv"]) as app:
        app.wait_for("Triage")
        time.sleep(seconds)
        app.send("q")
        app.wait_for("left to label")
        assert app.process.wait(20) == 0


def test_a_killed_worker_ends_the_command_with_a_message():
    command = [*COMMAND, "score", save(failures(60_000)), "--meaning"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        while process.poll() is None:
            subprocess.run(["pkill", "-9", "-P", str(process.pid), "-f", "LokyProcess"])
            time.sleep(0.1)
        assert (process.returncode, "worker process was stopped" in process.stderr.read()) == (2, True)


def test_a_full_disk_under_standard_output_gives_no_traceback():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "score", save(failures(1))], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ("No space left" in done.stderr, "Traceback" in done.stderr) == (True, False)


def test_the_shell_completes_commands():
    asking = {"_CAFA_TUI_COMPLETE": "complete_bash", "COMP_WORDS": "cafa-tui app", "COMP_CWORD": "1"}
    program = Path(sys.executable).with_name("cafa-tui")
    assert subprocess.run([program], env=os.environ | asking, capture_output=True, text=True).stdout.split() == [
        "approve"
    ]


def test_a_command_for_windows_is_quoted_as_powershell_reads_it(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line([r"C:\runs\week-1.csv", "it's $HOME"]) == r"C:\runs\week-1.csv 'it''s $HOME'"
