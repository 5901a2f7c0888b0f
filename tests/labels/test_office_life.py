"""What people do to a run between sittings: rename, copy back, sort, retype, merge."""

import os
import shutil
import sqlite3
from pathlib import Path, PureWindowsPath

import pytest
from support import ROOT, failure, failures, mixed, read, running, save, tiers

from cafa_tui.labels.journal import address


@pytest.fixture
def label(cli):
    def run(tier, where, by="ana", path="run.csv", *more):
        result = cli("label", path, tier, "--where", where, "--reviewer", by, "--yes", "--overwrite", *more)
        assert result.code == 0, result.err

    return run


@pytest.fixture
def labels(cli):
    def run(columns="impact_level, labelled_by", order="test_id", path="run.csv"):
        return [
            tuple(each.values())
            for each in cli("sql", path, f"select {columns} from trials order by {order}", "--json").json
        ]

    return run


def edit(change):
    save([each | change(each) for each in read()])


async def test_a_tier_under_changed_evidence_stays_counts_and_waits_to_be_confirmed(cli, label, labels):
    save(failures(3), "old.csv")
    save(failures(3))
    label("L4", "true")
    edit(lambda each: {"asr_transcript": "other"} if each["test_id"] != "T2" else {})
    before = Path("run.csv").read_bytes()
    async with running() as app:
        assert "y confirms; since it was labelled, the transcript changed" in app.text
        await app.type("q")
    assert Path("run.csv").read_bytes() == before
    assert labels("labelled_by, unconfirmed") == [("ana", True), ("ana", True), ("ana", False)]
    gate = "compare", "--baseline", "old.csv", "--candidate", "run.csv", "--max-cier-delta", "0"
    assert (cli("score", "run.csv").json["cier"], "label 2 in the candidate" in cli(*gate).out) == (1, True)
    async with running(reviewer="ben") as app:
        await app.type("y", "4", "u", "q")
    assert labels("labelled_by, unconfirmed") == [("ben", False), ("ana", True), ("ana", False)]


async def test_an_old_copy_is_no_edit_and_is_not_rewritten_by_looking(cli, label, labels):
    old = save([each | {"impact_level": "L2"} for each in failures(4)]).read_bytes()
    label("L4", "trial_no < 4")
    label("L3", "trial_no = 1", "ben", "run.csv", "--blind")
    standing = labels()
    save(old)
    async with running() as app:
        await app.type("!")
        assert "--take-file" in app.text
        await app.type("escape", "q")
    assert (Path("run.csv").read_bytes(), labels()) == (old, standing)
    edit(lambda each: {"impact_level": "L1"} if each["test_id"] == "T1" else {})
    assert labels() == [standing[0], ("L1", "(file)"), *standing[2:]]
    cli("label", "run.csv", "--take-file", "--where", "test_id = 'T2'", "--reviewer", "cy")
    assert (tiers(), labels()[2]) == (["L4", "L1", "L2", "L2"], ("L2", "cy"))


def test_tiers_typed_back_win_where_the_file_holds_a_later_label_too(label, labels):
    save([each | {"impact_level": "L2"} for each in failures(4)])
    label("L4", "true")
    edit(lambda each: {"impact_level": "L2"} if each["test_id"] != "T3" else {})
    assert labels("impact_level") == [("L2",)] * 3 + [("L4",)]
    edit(lambda _: {"impact_level": "L4"})
    assert labels() == [("L4", "ana")] * 4


@pytest.mark.parametrize(
    ("before", "after", "kept"),
    [
        ("Send $15, please.", "send  $15 please", True),
        ("Don’t — wait!", "don't wait", True),
        ("取消 订单。", "取消订单", True),
        ("it is -50", "it is 50", False),
        ("it is $50", "it is €50", False),
        ("it is 1.50", "it is 150", False),
        ("it is .50", "it is 50", False),
    ],
)
def test_form_is_not_evidence(cli, label, labels, before, after, kept):
    save([failure(heard=before)])
    label("L4", "true")
    save([failure(heard=after)], "next.csv")
    cli("label", "next.csv", "--from", "run.csv", "--reviewer", "ben")
    save([failure(heard=after)])
    assert labels("impact_level")[0][0] == (tiers("next.csv")[0] or None) == ("L4" if kept else None)


def test_repeats_keep_their_labels_when_sorted_timed_anew_or_thinned_out(cli, label, labels):
    def run(*voices):
        return [failure(voice=voice, latency=os.urandom(4).hex()) for voice in voices]

    save(run("child", "adult", "elder"))
    label("L4", "voice = 'child'")
    label("L1", "voice = 'adult'")
    save(run("elder", "adult", "child"), "next.csv")
    cli("label", "next.csv", "--from", "run.csv", "--reviewer", "ben", "--yes")
    assert tiers("next.csv") == ["", "L1", "L4"]
    shown = cli("show", "next.csv", "--trial-no", "3", "--baseline", "run.csv", "--json").json
    assert (shown["baseline"]["trial_no"], shown["command"].count("--trial-no 3")) == (1, 1)
    save(run("adult", "elder", "child"))
    assert labels("impact_level", "voice") == [("L1",), ("L4",), (None,)]
    save(run("elder"))
    assert labels("impact_level") == [(None,)]


@pytest.mark.parametrize("cell", ["L4", ""])
def test_an_edited_outcome_leaves_a_trace(cli, label, cell):
    save(failures(2), "old.csv")
    save(failures(2))
    label("L4", "trial_no = 1")
    edit(lambda each: {"audio_task_success": 1, "impact_level": cell} if each["test_id"] == "T0" else {})
    verdict = cli("compare", "--baseline", "old.csv", "--candidate", "run.csv", "--no-ceer-gate")
    assert ("Edited outcomes" in verdict.out, verdict.code) == (True, 2 if cell else 0)
    cli("report", "run.csv", "--out", "m.md")
    for text in (cli("history", "run.csv").out, Path("m.md").read_text()):
        assert "from fail to pass" in text


@pytest.mark.parametrize(
    ("column", "was", "now", "words"),
    [
        ("test_id", "0042", "42", "such as 0042 as 42"),
        ("test_id", "7734000011112222", "7.73E+15", "as 7.73E+15"),
        ("asr_transcript", "02139", "2139", "a spreadsheet retyped its text"),
    ],
)
def test_what_a_spreadsheet_retyped_is_named(cli, label, column, was, now, words):
    save([failure() | {column: was}])
    label("L4", "true")
    edit(lambda _: {column: now})
    assert (words in cli("score", "run.csv").err, tiers()) == (True, ["L4"])


def test_two_copies_merge_in_both_directions_and_only_once(cli, label, labels):
    save(failures(4))
    label("L2", "trial_no <= 2")
    for name in ("run.csv", "run.csv.labels.sqlite"):
        shutil.copyfile(name, name.replace("run", "copy"))
    label("L3", "trial_no in (1, 3)", "ben", "copy.csv", "--note", "heard it")
    label("L4", "trial_no = 3")
    assert "--merge copy.csv" in cli("score", "run.csv").err
    for run, other in [("run.csv", "copy.csv"), ("copy.csv", "run.csv")]:
        assert cli("label", run, "--merge", other, "--reviewer", "cy", "--yes", "--json").json["entries"]
        assert cli("label", run, "--merge", other, "--reviewer", "cy", "--yes", "--json").json["entries"] == 0
        assert labels("impact_level, disputed, label_note", path=run) == [
            ("L3", False, "heard it"),
            ("L2", False, None),
            ("L4", True, "heard it"),
            (None, False, None),
        ]
    ours, theirs = (
        {(e["time"], e["reviewer"]) for e in cli("history", run, "--json").json} for run in ("run.csv", "copy.csv")
    )
    assert (ours, tiers(), cli("score", "run.csv").err) == (theirs, ["L3", "L2", "L4", ""], "")


async def test_a_journal_left_behind_by_a_rename_gives_the_authors_back(cli, label, labels):
    save(failures(2), "draft.csv")
    label("L4", "true", "ana", "draft.csv")
    Path("draft.csv").rename("run.csv")
    assert "--merge draft.csv.labels.sqlite" in cli("score", "run.csv").err
    async with running(reviewer="ben") as app:
        await app.type("ctrl+p", "=merge", "enter", "=draft.csv", "enter", "enter", "q")
    assert labels() == [("L4", "ana")] * 2


def test_a_copy_with_tiers_and_no_journal_is_noticed_and_another_release_is_not(cli, label, labels):
    save(failures(3))
    save([*failures(2), failure("T2")], "last-week.csv")
    label("L2", "trial_no = 1", "ana", "last-week.csv")
    save([each | {"impact_level": "L3"} for each in failures(3)], "run (1).csv")
    (notice,) = cli("score", "run.csv").err.splitlines()
    assert "--merge 'run (1).csv'" in notice
    cli("label", "run.csv", "--merge", "run (1).csv", "--reviewer", "ana", "--yes")
    assert tiers() == ["L3"] * 3


@pytest.mark.parametrize(
    ("folder", "run", "journal"), [(0o775, 0o644, 0o664), (0o777, 0o644, 0o666), (0o777, 0o600, 0o600)]
)
def test_whoever_could_make_the_journal_may_write_it(label, folder, run, journal):
    Path.cwd().chmod(folder)
    save(failures(1)).chmod(run)
    label("L4", "true")
    assert Path("run.csv.labels.sqlite").stat().st_mode & 0o777 == journal


def test_a_journal_that_cannot_be_written_is_named(cli, label, monkeypatch):
    save(failures(1))
    label("L4", "true")
    monkeypatch.setattr(os, "access", lambda path, _mode: not str(path).endswith(".sqlite"))
    assert "chmod g+w run.csv.labels.sqlite" in cli("label", "run.csv", "L2", "--trial", "T0", "--reviewer", "ben").err


def test_a_run_that_excel_has_locked_says_so(cli, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    save(failures(1))
    save("", "~$run.csv")
    monkeypatch.setattr(Path, "replace", refuse)
    assert "such as Excel" in cli("label", "run.csv", "L2", "--trial", "T0", "--reviewer", "ben").err


def test_a_windows_share_is_no_host_to_sqlite():
    assert address(PureWindowsPath(r"\\files\qa\run 1.sqlite")) == "file:////files/qa/run%201.sqlite?mode=rw"


def test_a_journal_of_format_1_is_upgraded_by_a_label_and_not_by_looking(cli, label, labels):
    save(mixed())
    journal = Path(shutil.copyfile(ROOT / "tests/journals/format-1.sqlite", "run.csv.labels.sqlite"))
    before, entries, content = labels(), cli("history", "run.csv", "--json").json, journal.read_bytes()
    assert content == (ROOT / "tests/journals/format-1.sqlite").read_bytes()
    label("L0", "test_id = 'OK'")
    assert sqlite3.connect(journal).execute("pragma user_version").fetchone() == (2,)
    save([each | {"asr_transcript": each["asr_transcript"].upper() + "!"} for each in mixed()])
    assert labels() == [*before[:3], ("L0", "ana"), before[4]]
    assert cli("history", "run.csv", "--json").json[:-1] == entries
