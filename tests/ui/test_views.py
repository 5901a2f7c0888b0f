"""The views of a meeting."""

import re
from pathlib import Path

from support import failure, mixed, read, row, running, sample, save, tiers


async def test_a_backlog_group_is_labelled_assigned_and_opened(cli):
    save([failure("A"), failure("B", "pay", "bay"), failure("C", "pay", "bay"), failure("D", "no", "go")])
    async with running() as app:
        await app.type("]", "g")
        assert "pay → bay" in app.lines[4]
        await app.type("2", "enter", "4", "enter")
        assert "pay → bay" in app.lines[4], "rows stay put while someone labels"
        await app.type("o")
        assert "lock → look" in app.lines[4]
        await app.type("j", "e", "=retrain", "tab", "=Voice", "enter", "enter", "enter")
        assert "1 of 2 · pay → bay" in app.text
        assert "owner Voice · “retrain”" in app.text
        await app.type("escape", "g", "g", "g", "w", "enter")
        assert [each["test"] for each in read("run-view.csv")] == ["A", "B", "C", "D"]
        await app.type("q")
    assert tiers() == ["L4", "L2", "L2", ""]


async def test_every_figure_and_cell_of_conditions_opens_its_trials():
    save(mixed())
    async with running() as app:
        await app.type("]", "]")
        assert "noise" in app.lines[3]
        assert "50.0%" in app.lines[3]
        await app.type("down", "right", "right", "enter")
        assert "1 of 1 · SPEECH_ATTRIBUTABLE · noise" in app.text
        await app.type("escape", "tab", "right", "enter")
        assert "1 of 1 · PAY · clean" in app.text
        await app.type("escape", "g", "=risk", "enter")
        assert "High" in app.lines[3]


async def test_changes_give_the_verdict_open_what_broke_and_carry_labels():
    save([row("A"), failure("B", tier="L3"), failure("C", tier="L2")], "old.csv")
    save([failure("A"), failure("B"), failure("C", heard="other")])
    async with running(baseline="old.csv", size=(100, 30)) as app:
        await app.type("[", "[")
        for words in ("FAIL", "1 broke and 0 were fixed", "1 HEALTHY → SPEECH_ATTRIBUTABLE", "1 Labels to carry over"):
            assert words in app.text
        await app.type("enter")
        assert "1 of 1 · broke" in app.text
        await app.type("escape", "C", "enter", "q")
    assert tiers() == ["", "L3", ""]


async def test_sql_runs_what_is_typed_and_opens_trials():
    save(mixed())
    async with running() as app:
        await app.type("[", "e", "f7", "=drop table cells", "ctrl+r")
        assert "read-only" in app.text
        await app.type("f7", "=select trial_no, test_id from trials where wer > 0.3 order by 2", "ctrl+r")
        assert "3 rows" in app.text
        await app.type("down", "down", "enter", "4", "q")
    assert tiers() == ["", "L4", "", "", ""]


async def test_a_runaway_query_is_cancelled_and_the_app_goes_on():
    save(mixed())
    async with running() as app:
        await app.type(
            "[", "e", "f7", "=select count(*) from range(10000000000000) t(n) where hash(n) = 1", "ctrl+r", "escape"
        )
        assert "Cancelled" in app.text
        await app.type("f7", "=select * from range(10000000000000)", "ctrl+r")
        await app.type("escape")  # After a slow query, the editor still has the focus.
        assert "The first 10,000 rows" in app.text


async def test_minutes_and_an_export_that_never_replace_the_run():
    run = sample("illustrative_french.csv")
    before = run.read_bytes()
    async with running(run) as app:
        await app.type("w", f"={run}", "enter")
        assert ("would overwrite" in app.complaint, run.read_bytes()) == (True, before)
        await app.type("s", "4", "o", "=wer", "enter", "w", "=view.csv", "enter", "m", "=m.html", "enter")
    assert [(each["test_id"], each["labelled_by"]) for each in read("view.csv")] == [
        ("FR-2", ""),
        ("FR-3", ""),
        ("FR-1", "ana"),
    ]
    assert "soixante" in Path("m.html").read_text()


async def test_long_numbers_are_whole_at_80_columns():
    before = [row(f"T{n}") for n in range(10_100)]
    save(before, "old.csv")
    save([failure(f"T{n}", heard="look" if n else "lock my cart") for n in range(10_100)])
    async with running(baseline="old.csv") as app:
        await app.type("]", "g", "g", "g", "g")
        await app.until(lambda: re.search(r"T0 .* 10100 ", app.text))
        await app.type("]", "]")
        await app.until(lambda: "10,100 broke and 0 were fixed, which is beyond chance" in " ".join(app.text.split()))
