import csv
import io
import os
import shutil
import sqlite3
from pathlib import Path

import pytest
from support import ROOT, failure, failures, mixed, row, save, tiers


@pytest.fixture
def label(cli):
    return lambda *arguments, by="ana", **more: cli("label", "run.csv", *arguments, "--reviewer", by, **more)


def entries(cli, *fields):
    return [tuple(entry[field] for field in fields) for entry in cli("history", "run.csv", "--json").json]


def test_history_says_who_decided_what(cli, label):
    save([failure("A", tier="L2")])
    label("l4", "--trial", "A", "--note", "=wrong card", "--owner", "ASR")
    label("--trial", "A", "--note", "seen again", by="ben")
    label("--clear", "--trial", "A", by="ben")
    assert entries(cli, "reviewer", "test_id", "condition", "old", "new", "note") == [
        ("ana", "A", "clean", "L2", "L4", "=wrong card"),
        ("ben", "A", "clean", "L4", "L4", "seen again"),
        ("ben", "A", "clean", "L4", None, None),
    ]
    assert tiers() == [""]
    assert next(csv.DictReader(io.StringIO(cli("history", "run.csv", "--csv").out)))["note"] == "'=wrong card"
    assert "L2 → L4" in cli("history", "run.csv").out


@pytest.mark.parametrize("note", ["null", '["a", 1]', "007", "a\\u0041 \\", "nul\0 and \x1f", "é 🎧 \u2028 ש"])
def test_a_note_comes_back_from_the_journal_as_it_went_in(cli, label, note):
    save([failure("007")])
    label("L4", "--trial", "007", "--note", note)
    assert entries(cli, "test_id", "new", "note") == [("007", "L4", note)]


def test_the_journal_is_made_at_the_first_label_only_grows_and_holds_no_transcript(cli, label):
    save([failure("A", "my swordfish", "my sword")])
    for command in ("score", "history"):
        cli(command, "run.csv")
    assert [path.name for path in Path().iterdir()] == ["run.csv"]
    label("L4", "--trial", "A")
    assert b"sword" not in Path("run.csv.labels.sqlite").read_bytes()
    with pytest.raises(sqlite3.IntegrityError):
        sqlite3.connect("run.csv.labels.sqlite").execute("delete from entries")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["L7", "--trial", "PAY"], "not a tier"),
        (["L4", "--trial", "PAYY"], "closest is 'PAY'"),
        (["L4", "--trial", "PAY", "--condition", "rain"], "conditions are clean"),
        (["L4"], "No trials were chosen"),
        (["L4", "--passing"], "one thing"),
        (["L4", "--where", "true) or (true"], "SQL"),
    ],
)
def test_mistakes_change_nothing(label, arguments, words):
    save(mixed())
    result = label(*arguments)
    assert (result.code, words in result.err, os.listdir()) == (2, True, ["run.csv"])  # noqa: PTH208


def test_a_label_needs_a_name(cli, monkeypatch):
    save(mixed())
    assert "--reviewer" in cli("label", "run.csv", "L4", "--trial", "PAY").err
    monkeypatch.setenv("CAFA_REVIEWER", "ben")
    cli("label", "run.csv", "L4", "--trial", "PAY")
    assert entries(cli, "reviewer") == [("ben",)]


def test_bulk_work_is_previewed_asked_for_and_leaves_labels_alone(label):
    save([failure("A", tier="L4"), failure("B"), failure("C"), row("D")])
    chosen = "L2", "--where", "not audio_task_success"
    for answer in ("", "n\n"):
        refused = label(*chosen, typed=answer)
        assert (refused.code, tiers()) == (2, ["L4", "", "", ""])
    assert all(
        words in refused.err for words in ("3 trials", "1; these are left alone", "1.000 over 1", "0.500 over 3")
    )
    assert label(*chosen, "--json", typed="y\n").json["changed"] == 2
    assert tiers() == ["L4", "L2", "L2", ""]
    label(*chosen, "--yes", "--overwrite")
    assert tiers() == ["L2", "L2", "L2", ""]


def test_labelling_the_passes_makes_cier_the_whole_suite_figure(label):
    save(
        [
            failure("A", tier="L4"),
            row("B", "Lock it.", "lock it"),
            row("C", "a", "b"),
            row("D", audio="?"),
            row("E", text=0),
        ]
    )
    got = label("--passing", "--yes", "--json").json
    assert tiers() == ["L4", "L0", "L1", "", "L0"]
    assert got["cier"] == got["cier_suite_low"] == got["cier_suite_high"] == 0.25


def test_labels_carry_over_only_where_the_evidence_is_the_same(cli, label):
    save([failure("A"), failure("B", tier="L2"), failure("C", tier="L3")], "old.csv")
    cli("label", "old.csv", "L4", "--trial", "A", "--reviewer", "ben", "--note", "bad")
    save([failure("C", tier="L1"), failure("B", heard="other words"), failure("A"), failure("D")])
    got = label("--from", "old.csv", "--yes", "--json").json
    assert (got["changed"], got["evidence_changed"], tiers()) == (1, 1, ["L1", "", "L4", ""])
    assert entries(cli, "origin", "note") == [("old.csv, labelled by ben", "bad")]


def test_a_regenerated_run_gets_its_labels_back_and_old_tiers_become_suggestions(cli, label):
    save([failure("A", expected={"a": 1, "b": 2}), failure("B")])
    label("L2", "--where", "true", "--yes")
    save([failure("B", heard="new words"), failure("A", text="TRUE", expected='{"b":2,"a":1}', condition="Clean")])
    assert cli("score", "run.csv").json["labelled_count"] == 1
    shown = cli("show", "run.csv", "B", "--json").json
    assert (shown["impact_level"], shown["suggestion"]["tier"]) == (None, "L2")


def test_text_typed_into_a_tier_cell_stays_until_that_trial_is_labelled_again(label):
    save([failure("A"), failure("B")])
    label("L4", "--trial", "A")
    save([failure("A", tier="ask Legal"), failure("B")])
    assert "Legal" not in label("L2", "--trial", "B", "--blind").err
    assert tiers() == ["ask Legal", "L2"]
    label("L4", "--trial", "A")
    assert tiers() == ["L4", "L2"]


def test_a_note_for_many_leaves_other_notes_alone(cli, label):
    save(failures(2))
    label("--trial", "T0", "--note", "first")
    label("--where", "true", "--note", "second", "--yes", by="ANA")
    assert entries(cli, "reviewer", "test_id", "note") == [("ana", "T0", "first"), ("ana", "T1", "second")]
    assert [entry["note"] for entry in cli("history", "run.csv", "--trial", "T1", "--since", "1h", "--json").json] == [
        "second"
    ]


def test_identical_rows_keep_a_label_each(cli, label):
    save([failure("A"), failure("A")])
    label("L4", "--where", "trial_no = 2")
    save([failure("A"), failure("A")])
    assert [each["impact_level"] for each in cli("sql", "run.csv", "from trials", "--json").json] == [None, "L4"]


def test_an_outside_edit_wins_and_is_logged_once(cli, label):
    save([failure("A"), failure("B"), failure("C", tier="L1")])
    label("L4", "--trial", "A")
    save([failure("A", tier="2"), failure("B", tier="L3"), failure("C")])
    assert "where the file wins: 2" in cli("score", "run.csv").err
    assert entries(cli, "action", "old", "new")[1:] == [("outside edit", "L4", "L2"), ("outside edit", None, "L3")]
    assert cli("score", "run.csv").json["labelled_count"] == 3


def test_the_same_evidence_elsewhere_is_suggested_and_risk_never_is(cli, label):
    save([failure("A"), failure("A", condition="noise"), row("B", risk_tier="High")])
    label("L2", "--trial", "A", "--condition", "CLEAN")
    assert cli("show", "run.csv", "A", "--condition", "noise", "--json").json["suggestion"] == {
        "tier": "L2",
        "reason": "same evidence as in A clean",
    }
    assert cli("show", "run.csv", "B", "--json").json["suggestion"]["tier"] == "L0"


def test_a_blind_label_that_differs_is_a_dispute_until_someone_settles_it(cli, label):
    save([failure("A"), failure("B")])
    label("L4", "--where", "true", "--yes")
    assert label("L2", "--trial", "A", "--blind", "--json", by="ben").json["cier"] == 0.25
    label("L4", "--trial", "B", "--blind", by="ben")
    assert (tiers(), cli("score", "run.csv").json["disputed_count"]) == (["L4", "L4"], 1)
    label("L3", "--trial", "A", by="cy")
    assert (tiers(), cli("score", "run.csv").json["disputed_count"]) == (["L3", "L4"], 0)
    assert entries(cli, "action", "seen", "new", "stands")[2::2] == [
        ("label", None, "L2", "L4"),
        ("settle", "L4", "L3", "L3"),
    ]


def test_agreement(cli, label):
    save(failures(6))
    for name, given in (("ana", "222334"), ("ben", "223344")):
        for number, tier in enumerate(given):
            label(tier, "--trial", f"T{number}", "--blind", by=name)
    label("L2", "--trial", "T2", by="ben")
    (pair,) = cli("history", "run.csv", "--agreement", "--json").json
    assert (pair["reviewers"], pair["trials"], pair["agreed"], pair["table"][2]) == (
        ["ana", "ben"],
        6,
        4,
        [0, 0, 2, 1, 0],
    )
    assert (pair["kappa"], pair["linear_kappa"], pair["quadratic_kappa"]) == pytest.approx((0.5, 0.625, 0.75))
    assert "kappa 0.500" in cli("history", "run.csv", "--agreement").out


@pytest.mark.parametrize("harm", ["newer", "garbage", "cut short", "another database"])
def test_a_journal_that_cannot_be_read_is_left_as_it_is(cli, label, harm):
    save(failures(300))
    label("L4", "--where", "true", "--yes")
    journal = Path("run.csv.labels.sqlite")
    if harm in ("garbage", "cut short"):
        journal.write_bytes(b"not a database" * 99 if harm == "garbage" else journal.read_bytes()[:20_000])
    else:
        sqlite3.connect(journal).execute("pragma user_version = 99" if harm == "newer" else "pragma application_id = 7")
    before = journal.read_bytes()
    for result in (cli("score", "run.csv"), label("L2", "--trial", "T1")):
        assert (result.code, ("newer" if harm == "newer" else "damaged") in result.err) == (2, True)
    assert journal.read_bytes() == before


def test_a_folder_that_cannot_be_written_is_read_only(cli, label, monkeypatch):
    save([failure("A")])
    label("L4", "--trial", "A")
    save([failure("A", tier="L2")])
    before = Path("run.csv.labels.sqlite").read_bytes()
    monkeypatch.setattr(os, "access", lambda _path, mode: mode != os.W_OK)  # The superuser may write anywhere.
    assert "read-only" in label("L3", "--trial", "A").err
    assert cli("score", "run.csv").json["cier"] == 0.25
    assert Path("run.csv.labels.sqlite").read_bytes() == before


@pytest.mark.parametrize("version", [1, 2])
def test_a_journal_of_each_format_opens_whole(cli, version):
    save(mixed())
    shutil.copyfile(ROOT / f"tests/journals/format-{version}.sqlite", "run.csv.labels.sqlite")
    query = "select test_id, impact_level, disputed, label_note from trials where impact_level is not null"
    found = [tuple(each.values()) for each in cli("sql", "run.csv", query, "--json").json]
    assert found == [("PAY", "L4", False, "wrong amount"), ("KEEP", "L4", True, None)]
