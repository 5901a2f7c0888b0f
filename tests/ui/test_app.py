"""The Triage and Trial views, through the keyboard and the mouse."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, failure, failures, mixed, row, running, sample, save, tiers
from textual import events

from cafa_tui.model import QUADRANTS


async def test_the_first_screen_holds_the_whole_job():
    save(mixed())
    async with running() as app:
        for words in (
            *QUADRANTS,
            "ASR team",
            "2 to label",
            "CIER 0.000–0.600 over all 5  (— over 0 labelled)",
            "ana · saved",
        ):
            assert words in app.text
        for words in ("sixty → sixteen", "pay [-sixty-] dollars", "pay {+sixteen+} dollars", "changed", "suggested L4"):
            assert words in app.text


async def test_no_figure_of_a_large_run_is_cut_at_80_columns():
    save([failure(f"T{n}", tier="L2" * (n % 2), expected={"a": 1, "b": 2}) for n in range(12_000)])
    async with running() as app:
        await app.until(lambda: "CEER 1.000" in app.text)
        upper, lower = (line.strip() for line in app.lines[6:8])
    assert upper == "ASR-IFR 100.0% (100.0–100.0) of 12,000  WER 33.3%  CEER 1.000 over 24,000"
    assert lower.startswith("CIER 0.125–0.625 over all")
    assert lower.endswith(" 6,000 to label")


async def test_a_burst_of_keys_lands_on_the_right_trials_and_is_written_back():
    save([row("OK"), *failures(6)])
    async with running() as app:
        await app.type("s", "4", "3", "2", "1", "u")
        assert "(0.633 over 3 labelled" in app.text
        await app.type("U", "k", "x", "j", "j", "y", "q")
    assert tiers() == ["", "L4", "L3", "", "L1", "L4", ""]


async def test_labels_are_written_after_a_short_idle_and_on_ctrl_s():
    save(failures(2))
    async with running() as app:
        await app.type("4")
        await app.until(lambda: tiers() == ["L4", ""] and "· saved" in app.text)
        await app.type("2", "ctrl+s")
        assert tiers() == ["L4", "L2"]


async def test_rows_stay_put_and_a_filtered_view_saves_the_whole_run():
    save(mixed())
    async with running() as app:
        await app.type("f", "=unlab", "enter", "4", "3")
        assert "L4    PAY" in app.text
        assert "▶ ·     NLU" in app.text
        await app.type("q")
    assert tiers() == ["", "L4", "L3", "", ""]


async def test_the_reviewer_is_asked_for_at_the_first_label_and_can_change(cli):
    save(failures(3))
    async with running(reviewer="") as app:
        await app.type("4", "3", "2", "enter")
        assert ("No name" in app.complaint, Path("run.csv.labels.sqlite").exists()) == (True, False)
        await app.type("4", "3", "=Anx", "backspace", "=a 2", "enter", "3", "r", "=Ben", "enter", "2")
        assert "Ben · " in app.text
    assert [(e["reviewer"], e["new"]) for e in cli("history", "run.csv", "--json").json] == [
        ("Ana 2", "L4"),
        ("Ana 2", "L3"),
        ("Ben", "L2"),
    ]


async def test_pasted_text_and_digits_in_a_field_label_nothing():
    save(failures(30))
    async with running() as app:
        app.app.post_message(events.Paste("4321"))
        await app.type("/", "=send 43", "enter")
        assert "1 of 2 · “send 43”" in app.text
    assert not Path("run.csv.labels.sqlite").exists()


async def test_filter_order_and_the_way_back():
    save(mixed())
    async with running() as app:
        await app.type("f", "=wer > ", "enter")
        assert "not valid SQL" in app.complaint
        await app.type("end", "= 0.3", "enter", "o", "=test_id", "enter")
        assert [line.split()[-1] for line in app.lines if "→" in line] == ["∅", "a", "sixteen"]
        await app.type("escape", "escape")
        assert "of 5 · All trials" in app.text


async def test_marked_trials_are_previewed_and_undone_in_one_step():
    save([failure("A", tier="L4"), *failures(3)])
    async with running() as app:
        await app.type("space", "space", "j", "space", "2")
        assert "1; these are left alone" in app.text
        await app.type("3", "escape", "2", "enter", "ctrl+s")
        assert tiers() == ["L4", "L2", "", "L2"]
        await app.type("u", "b", "3", "o", "enter", "ctrl+s")
        assert tiers() == ["L3"] * 4
        await app.type("u", "q")
    assert tiers() == ["L4", "", "", ""]


async def test_one_key_for_each_failure_and_three_more_label_everything(cli):
    run = sample("candidate.csv")
    count = cli("score", run).json["unlabelled_failure_count"]
    async with running(run) as app:
        await app.type(*"3" * count)
        assert "P labels the passes" in app.text
        await app.type("n", "enter", "q")
    got = cli("score", run).json
    assert (got["labelled_count"], got["cier"], all(tiers(run))) == (got["n"], got["cier_suite_high"], True)


async def test_n_finds_the_next_unlabelled_failure_anywhere():
    save([row("OK"), failure("A", tier="L2"), failure("B"), failure("C", tier="L2"), failure("D", text=0)])
    async with running() as app:
        await app.type("s", "n", "4", "n", "3", "q")
    assert tiers() == ["", "L2", "L4", "L2", "L3"]


async def test_notes_owners_and_second_looks_show():
    save([failure("A"), failure("B", "same", "same")])
    async with running(size=(120, 30)) as app:
        await app.type("e", "=see log 4", "tab", "=Cards", "enter", "1", "k")
        for words in ("L1 ?*", "a failure labelled as harmless", "owner Cards", "“see log 4”", "· ?"):
            assert words in app.text


async def test_the_mouse():
    save(mixed())
    async with running() as app:
        await app.click("SPEECH_ATTRIBUTABLE")
        await app.click("Test ")
        await app.click("·     PAY")
        await app.click("3 task")
        await app.click("KEEP", times=2)
        assert "KEEP under noise" in app.text
        await app.click("4 critical")
        await app.click("Backlog")
        assert "Consequence" in app.text
        await app.click("q quit")
    assert tiers() == ["", "L3", "L4", "", ""]


async def test_help_the_palette_and_themes():
    save(mixed())
    async with running() as app:
        await app.type("?")
        assert app.text.index("What to do") < app.text.index("what would have happened to the caller")
        await app.type("4", "escape", "ctrl+p", "=label l2", "enter", "T")
        assert app.app.theme == "light"
        await app.type("q")
    assert tiers() == ["", "L2", "", "", ""]


async def test_the_trial_view_labels_in_place_and_makes_a_ticket():
    save([*mixed(), failure("TWIN", "send sixty", "send sixteen")])
    async with running(trial="PAY", size=(100, 60)) as app:
        for words in (
            "said   pay sixty   dollars",
            "heard  pay sixteen dollars",
            "S!",
            "1 other",
            "TWIN clean",
            "risk_tier",
        ):
            assert words in app.text
        await app.type("4")
        assert "· → L4" in app.text
        await app.type("t", "enter", "right", "3", "left", "i")
        assert "of 2 · misheard like PAY" in app.text
        assert app.app.clipboard == Path("ticket-PAY-clean.md").read_text()
        await app.type("q")
    assert tiers()[1:3] == ["L4", "L3"]


async def test_audio_goes_to_a_player_without_a_shell(monkeypatch):
    name = "-x; touch gone $(id).wav"
    paths = [name, "https://example.test/a.wav", "absent.wav", "run.csv", ""]
    save([failure(f"T{number}", audio_path=path) for number, path in enumerate(paths)])
    save("sound", name)
    monkeypatch.setenv("PATH", str(Path.cwd()))
    async with running() as app:
        await app.type("p")
        assert "No audio player" in app.complaint
        save('#!/bin/sh\necho "$1" > played', "paplay").chmod(0o755)
        await app.type("p")
        await app.until(lambda: Path("played").exists() and Path("played").read_text())
        assert Path("played").read_text() == f"{Path(name).absolute()}\n"
        save('#!/bin/sh\necho "unknown format" >&2; exit 1', "paplay")
        await app.type("p")
        assert ("paplay refused it: unknown format" in app.complaint, "Playing" in app.text) == (True, False)
        for words in ("not on this computer", "not found", "not a sound file", "no audio_path"):
            await app.type("j", "p")
            assert words in app.complaint


async def test_read_only_changes_nothing():
    save(mixed())
    async with running(read_only=True) as app:
        for key in ("4", "b", "e", "P", "ctrl+s"):
            app.app.clear_notifications()
            await app.type(key)
            assert "read-only" in app.complaint, key
        await app.type("u", "q")
    assert os.listdir() == ["run.csv"]  # noqa: PTH208


async def test_notices_and_incomplete_trials_are_in_sight():
    save([*mixed(), row("ODD", audio="timeout")])
    async with running() as app:
        assert "! 1 notice" in app.text
        await app.click("1 incomplete")
        assert "1 of 1 · INCOMPLETE" in app.text
        await app.type("!")
        assert "'timeout'" in app.text


async def test_a_failed_write_back_is_said_and_loses_nothing(cli):
    content = save(failures(2)).read_bytes()
    async with running() as app:
        Path("run.csv").unlink()
        await app.type("4", "ctrl+s")
        assert "NOT SAVED" in app.text
        assert "safe in the journal" in app.complaint
        save(content)
        await app.until(lambda: "· saved" in app.text and tiers() == ["L4", ""])


async def test_labels_given_at_the_same_moment_are_a_dispute(cli, monkeypatch):
    monkeypatch.setattr("cafa_tui.ui.state.watcher.POLL_SECONDS", 999)
    save(failures(2))
    async with running(size=(100, 30)) as app:
        subprocess.run([*COMMAND, "label", "run.csv", "L4", "--trial", "T0", "--reviewer", "ben"], check=True)
        await app.type("2", "k")
        assert "L4 stands, disputed: ben L4, ana L2" in app.text
        await app.type("3", "q")
    assert (tiers(), cli("score", "run.csv").json["disputed_count"]) == (["L3", ""], 0)


async def test_a_blind_reviewer_cannot_undo_the_tier_of_the_one_before():
    save(failures(2))
    async with running(blind=True) as app:
        await app.type("4", "r", "=ben", "enter", "u")
        assert "There is nothing to undo." in app.text
        await app.type("q")
    assert tiers() == ["L4", ""]


async def test_a_blind_review_gives_no_tier_away(cli):
    save([failure("A"), failure("B", tier="L4"), failure("C")])
    cli("label", "run.csv", "L4", "--trial", "C", "--reviewer", "ben", "--note", "grave")
    async with running(blind=True, baseline="run.csv", size=(200, 50)) as app:
        assert "(— over 0 labelled)" in app.text
        keys = ["o", "enter", "end", "enter", "2", "u", "U", "escape", "]", "]", "]", "C", "]", *["down"] * 7, "enter"]
        for key in keys:
            await app.type(key)
            assert re.findall(r".*(?:(?<!')L4(?! fail|$| {9})|grave\b|\bben\b|≠|\b1.000 over \d).*", app.text) == [], (
                key
            )
        await app.type("q")
    assert (tiers(), cli("score", "run.csv").json["disputed_count"]) == (["", "L4", "L4"], 1)


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_data_is_drawn_as_text(size):
    text = "[noise] [/unk] \x1b[31m$x"
    save([failure("[/b]", text, text + " [b]", condition="[red]", predicted_intent="[/]")])
    async with running(size=size, reviewer="[/i]") as app:
        for key in ("j", "enter", "]"):
            await app.type(key)
            assert "\x1b" not in app.text
            assert "[/b]" in app.text
        assert "[noise] [/unk] ␛[31m$x" in app.text


async def test_a_large_run_is_not_turned_into_objects():
    save(failures(30_000))
    async with running() as app:
        await app.type("end", "4", "pageup")
        assert "29,992 of 30,000" in app.text
        assert "WER 33.3%" in app.text
        assert sum(map(len, app.app.main.triage.trials._pages.values())) < 200


async def test_a_note_and_n_straight_after_a_tier_mean_the_trial_in_mind(cli):
    save(failures(4))
    async with running() as app:
        await app.type("3", "e", "=why", "enter", "4", "n", "2", "j", "k", "e", "=here", "enter", "q")
    assert tiers() == ["L3", "L4", "L2", ""]
    notes = cli("sql", "run.csv", "select label_note from trials", "--csv").out.split()
    assert notes == ["label_note", "why", '""', "here", '""']


@pytest.mark.parametrize(
    ("way", "key"), [("]", "/"), ("]", "f"), ("]]", "/"), ("]]", "o"), ("[[", "/"), ("[", "/"), (["enter"], "/")]
)
async def test_what_is_typed_after_a_key_that_asks_never_runs_as_commands(way, key):
    save([*mixed(), failure("PIN", "change my PIN", "change my pen")])
    async with running() as app:
        await app.type(*way, key, "=PIN 4", "backspace", "backspace", "enter")
        assert key != "/" or ("“PIN”" in app.text and "1 of 1" in app.text)
    assert not Path("run.csv.labels.sqlite").exists()


async def test_quitting_waits_for_the_minutes_and_says_what_to_report():
    save(failures(21_000))
    async with running() as app:
        await app.type("4", "m", "=m.md", "enter", "q")
    assert "Failure review" in Path("m.md").read_text()
    assert app.app.state.autosave.farewell[1:] == [
        "1 label saved in run.csv.",
        "CIER is between 0.000 and 1.000, with 20,999 failures left to label.",
    ]


async def test_a_broken_entity_cell_in_a_large_run_is_named_and_the_app_carries_on():
    rows = [failure(f"T{n}", expected={"card": "debit"}, found={"card": "credit"}) for n in range(30_000)]
    rows[29_000]["expected_entities_json"] = '{"card": '
    save(rows)
    async with running() as app:
        await app.until(lambda: any("line 29002" in notice for notice in app.app.state.notices))
        await app.type("4")
        await app.until(lambda: "CEER 2.000 over 29,999" in app.text)


async def test_a_ledger_from_a_newer_version_does_not_close_the_app():
    save(mixed())
    async with running() as app:
        save('{"format": 9}\n', "cafa-decisions.jsonl")
        await app.until(lambda: "newer cafa-tui" in " ".join(app.app.state.notices))
        await app.type("4", "q")
    assert "L4" in tiers()
