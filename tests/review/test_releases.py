import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import portalocker
import pytest
from support import ROOT, failure, read, row, running, save

from cafa_tui.review.deciding.ledger import FILE_NAME, Ledger

ANA = ("--reviewer", "ana")
LOCK = ("--where", "test_id = 'LOCK'")


def week(number, heard=None, size=60, **more):
    cells = {"expected": {"card": "debit"}, "found": {"card": "debit"}}
    lock = (failure if heard else row)("LOCK", heard=heard, risk_tier="High", **cells)
    return save(
        [each | more for each in (lock, *(row(f"T{test}", **cells) for test in range(size)))], f"week-{number}.csv"
    )


def statuses(cli):
    return [(each["id"], each["status"], each["failing"]) for each in cli("finding", "list", ".", "--json").json]


def test_a_finding_follows_its_test_through_the_weeks(cli):
    cli("finding", "add", week(8, "look my card"), "--title", "lock", "--fix", "lock", "--due", "2020-01-01", *ANA)
    for number, heard, status in (9, "love my car", "open"), (10, None, "fixed"), (11, "luck my card", "reopened"):
        week(number, heard)
        assert statuses(cli) == [("F-1", status, int(bool(heard)))]
    cli("finding", "edit", ".", "f-1", "--owner", "vendor", *ANA)
    cli("report", "week-11.csv", "--out", "m.md")
    assert "| F-1 | reopened, **overdue** | lock | 1 | vendor |" in Path("m.md").read_text().partition("<details>")[0]
    assert [each["attribution"][0] for each in cli("show", "week-9.csv", "LOCK", "--json").json["releases"]] == list(
        "SSHS"
    )
    save([row("OTHER")], "week-12.csv")
    assert statuses(cli) == [("F-1", "untested", 0)]


def test_the_trend_passes_over_other_files_names_a_broken_run_and_marks_a_break(cli):
    week(1), week(2, "look"), week(3, size=10), week(4, size=10, judged_by="meaning")
    save("Case,Utterance\nA,hi\n", "suite.csv"), save(Path("week-1.csv").read_text() + 'a,"b\n', "week-5.csv")
    result = cli("trend", ".", "--json")
    assert [(each["verdict"], each["differs_in"]) for each in result.json] == [
        (None, []),
        ("FAIL", []),
        ("FAIL", ["suite"]),
        ("FAIL", ["judged_by"]),
    ]
    assert "week-5.csv is left out" in result.err and "suite.csv" not in result.err + cli("trend", ".").out


def test_the_cache_is_never_stale_holds_no_text_and_may_go(cli):
    first = week(1, "look my card")
    before, status = cli("trend", ".", "--json").json, first.stat()
    assert not any(b"look" in path.read_bytes() for path in Path(".cafa-cache").iterdir())
    shutil.rmtree(".cafa-cache")
    assert cli("trend", ".", "--json").json == before
    first.write_text(first.read_text().replace(",1,0,", ",0,0,"))
    os.utime(first, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert cli("trend", ".", "--json").json[0]["asr_ifr"] == 0
    cli("label", first, "L4", "--trial", "LOCK", *ANA)
    assert cli("trend", ".", "--json").json[0]["cier"] == 1


@pytest.mark.parametrize(("until", "code"), [("2999-01-01", 0), ("2020-01-01", 2)])
def test_a_waiver_counts_until_its_date_and_never_changes_the_score(cli, until, code):
    cli("approve", week(1), *ANA)
    cli("waive", week(2, "look my card"), "--trial", "LOCK", "--until", until, "--reason", "vendor fix due", *ANA)
    result = cli("compare", "--candidate", "week-2.csv")
    assert (result.code, "vendor fix due" in result.out) == (code, code == 0)
    assert cli("approve", "week-2.csv", *ANA).code == code
    assert cli("score", "week-2.csv").json["speech_attributable_count"] == 1


def test_an_approval_outlasts_sorting_and_renaming_but_no_real_change(cli):
    def check(name="week-1.csv"):
        return cli("approve", name, "--check", "--json").json

    assert cli("approve", week(1, "look")).code == 2 and not check()["approved"]
    cli("approve", "week-1.csv", *ANA)
    save(read("week-1.csv")[::-1], "old.csv")
    assert not check("old.csv")["approved"]
    Path("week-1.csv").unlink()
    assert (
        check("old.csv")["approved"] and cli("compare", "--candidate", week(2), "--json").json["baseline"] == "old.csv"
    )
    cli("label", "old.csv", "L3", "--trial", "LOCK", *ANA)
    save("[weights]\nL3 = 0.5", "cafa-policy.toml")
    assert check("old.csv")["changed"] == ["labels", "policy"]
    Path("old.csv").unlink()
    assert "changed or gone" in cli("approve", week(1, "other"), *ANA).err


WRITER = """
import sys
from pathlib import Path
from cafa_tui.review.deciding.ledger import Ledger
for _ in range(int(sys.argv[1])):
    fields = {"run": "r", "evidence": "e", "title": "t", "tests": [["A" * 9000, "c"]]}
    print(Ledger(Path()).add("finding", "ana", Path("x"), **fields), flush=True)
"""


def test_no_decision_is_lost_among_writers_or_to_a_kill():
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, count], stdout=subprocess.PIPE, text=True)
        for count in ("15", "15", "9999")
    ]
    told = [writers[2].stdout.readline().strip() for _ in range(5)]
    writers[2].kill()
    told += [uid for each in writers for uid in each.communicate()[0].split()]
    findings = Ledger(Path()).findings
    assert set(told) <= {each.uid for each in findings} and [each.number for each in findings] == list(
        range(1, len(findings) + 1)
    )


def test_a_line_cut_short_spoils_no_other(cli):
    add = ("finding", "add", week(1, "look"), "--title", "my pin is 4821", *LOCK, *ANA)
    cli(*add)
    save(Path(FILE_NAME).read_text() + '{"format": 1, "kind": "fin', FILE_NAME)
    cli(*add)
    assert (
        len(statuses(cli)) == 2
        and "line 2" in cli("finding", "list", ".").err
        and "4821" not in Path(FILE_NAME).read_text()
    )


def test_two_branches_merged_by_git_keep_every_finding_even_with_the_conflict_left_in(cli):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *words], capture_output=True)

    def add(title):
        cli("finding", "add", "week-1.csv", "--title", title, *LOCK, *ANA)
        git("add", "."), git("commit", "-m", title)

    week(1, "look"), git("init", "-b", "main"), add("first"), git("checkout", "-b", "other"), add("theirs")
    git("checkout", "main"), add("ours"), add("later"), git("merge", "other")
    assert "<<<<<<<" in Path(FILE_NAME).read_text()
    found = [(each["id"], each["title"]) for each in cli("finding", "list", ".", "--json").json]
    assert found == [("F-1", "first"), ("F-2", "theirs"), ("F-3", "later"), ("F-4", "ours")]


def test_a_newer_format_is_refused_and_left_alone(cli):
    text = json.dumps({"format": 2, "kind": "waiver"})
    save(text, FILE_NAME)
    results = cli("approve", week(1), *ANA), cli("compare", "--baseline", "week-1.csv", "--candidate", "week-1.csv")
    assert all("newer cafa-tui" in result.err for result in results) and Path(FILE_NAME).read_text() == text


def test_format_1_opens_whole():
    shutil.copyfile(ROOT / "tests/journals/decisions-format-1.jsonl", FILE_NAME)
    ledger = Ledger(Path())
    assert (
        len(ledger.findings),
        ledger.findings[0].ticket,
        len(ledger.waivers),
        len(ledger.approvals),
        ledger.notices,
    ) == (3, "ASR-7", 1, 1, [])


def test_the_demos_folder_is_a_workspace(cli):
    shutil.copytree(ROOT / "sample_runs", "demo")
    assert cli("approve", "demo/baseline.csv", "--check").code == 0
    assert [each["run"] for each in cli("trend", "demo", "--json").json] == ["baseline.csv", "candidate.csv"]


async def test_a_meeting_in_the_app(cli):
    cli("approve", week(1), *ANA)
    async with running(week(2, "look my card"), baseline="week-1.csv", size=(100, 30)) as app:
        await app.type("]", "F", "enter", "]", "]", "A", "enter")
        assert "Not approved" in app.complaint
        await app.type("tab", "enter")
        assert "1 of 1 · " in app.text
        await app.type("W", "=known", "enter", "A", "enter", "[", "[")
        assert all(words in app.text for words in ("F-1", "“lock” is misheard", "PASS", "✓ ana"))
        await app.type("j", "enter")
        assert app.app.state.session.file.name == "week-1.csv" and "All trials" in app.text
    assert cli("approve", "week-2.csv", "--check").code == 0


def test_failures_that_a_waiver_let_into_the_baseline_count_again_when_it_runs_out(cli):
    cli("approve", week(1), *ANA)
    cli("waive", week(2, "look my card"), *LOCK, "--until", "2999-01-01", "--reason", "soon", *ANA)
    assert cli("approve", "week-2.csv", *ANA).code == 0
    assert cli("compare", "--candidate", week(3, "love my card")).code == 0
    save(Path(FILE_NAME).read_text().replace("2999", "2020"), FILE_NAME)
    result = cli("compare", "--candidate", "week-3.csv")
    assert result.code == 2 and "Expired waivers" in result.out
    assert [each["verdict"] for each in cli("trend", ".", "--json").json] == [None, "PASS", "FAIL"]
    assert cli("approve", week(3), *ANA).code == 0


def test_neither_a_name_nor_the_run_itself_gives_an_easier_baseline(cli):
    cli("approve", week(1, "look my card"), *ANA), cli("approve", week(2), *ANA)
    for options in (), ("--baseline", "week-1b.csv"):
        assert cli("approve", week("1b", "love my card"), *options, *ANA).code == 2
    assert cli("compare", "--candidate", "week-2.csv", "--json").json["baseline"] == "week-1.csv"


def test_nothing_passes_against_an_approved_run_that_has_changed(cli):
    cli("approve", week(1), *ANA)
    week(1, "look my card"), week(2, "look my card")
    assert [each["verdict"] for each in cli("trend", ".", "--json").json] == [None, None]


def test_an_approved_run_may_have_any_name(cli):
    cli("approve", week(1).rename("week-1.txt"), *ANA)
    assert cli("approve", week(2, size=60, asr_version="2"), *ANA).code == 0


def test_a_run_goes_by_the_name_that_its_folder_lists(cli, monkeypatch):
    """As on Windows and macOS, where the case of a name does not count."""
    week(1)
    monkeypatch.setattr(
        Path, "exists", lambda path: os.path.lexists(path.with_name(path.name.lower())) if path.name else True
    )
    assert cli("approve", "WEEK-1.csv", *ANA).code == 0
    assert [each.run for each in Ledger(Path()).approvals] == ["week-1.csv"]


def test_reading_the_decisions_waits_for_a_writer(cli):
    cli("approve", week(1), *ANA)
    line = Path(FILE_NAME).read_bytes()
    with Path(FILE_NAME).open("wb") as file, ThreadPoolExecutor(1) as threads:
        portalocker.lock(file, portalocker.LOCK_EX)
        reading = threads.submit(Ledger, Path())
        assert not wait([reading], timeout=0.1).done
        file.write(line)
        file.flush()
        portalocker.unlock(file)
        assert len(reading.result().approvals) == 1
