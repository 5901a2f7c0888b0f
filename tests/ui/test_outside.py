"""The run, or its baseline, changes on disk while the app is open."""

import asyncio
import re
import subprocess
import threading

import pytest
from support import COMMAND, failure, failures, read, row, running, save, tiers

from cafa_tui.review.trials.selection import Listing


async def rewrite(app, rows):
    old = app.app.state.session
    save(rows)
    await app.until(lambda: app.app.state.session is not old)


def labelled():
    return {each["test_id"]: each["impact_level"] for each in read() if each["impact_level"]}


def voiced():
    return [each | {"voice": f"v{place % 2}"} for place, each in enumerate(failures(5))]


async def test_outside_changes_arrive_while_the_app_is_open():
    save([failure("A"), failure("B")])
    async with running() as app:
        await app.type("4", "ctrl+s")
        save("test_id,half written")
        await app.until(lambda: "NOT SAVED" in app.text)
        save([failure("B"), failure("NEW", tier="L2"), failure("A")])
        await app.until(lambda: "L2    NEW" in app.text)
        await app.type("3", "q")
    assert tiers() == ["L3", "L2", "L4"]


@pytest.mark.parametrize("keys", [("f", "=voice = 'v0'", "enter"), ("o", "=voice", "enter")])
async def test_all_trials_show_once_the_column_of_a_view_is_gone(keys):
    save(voiced())
    async with running() as app:
        await app.type(*keys)
        await rewrite(app, failures(5)[::-1])
        assert "so all trials show" in app.complaint
        await app.type("space", "k", "k", "space", "4", "enter", "q")
    assert labelled() == {"T0": "L4", "T2": "L4"}


async def test_marks_and_a_chosen_filter_follow_their_trials():
    save([*failures(4), row("OK")])
    async with running() as app:
        await app.type("f", "enter", "space", "space", "space")
        await rewrite(app, [row("OK"), *failures(4)[:1:-1], failure("T1", heard="other words"), failures(1)[0]])
        await app.type("k")
        assert "1 of 4 · unlabelled failures · 2 marked" in app.text
        await app.type("3", "enter", "q")
    assert labelled() == {"T0": "L3", "T2": "L3"}


async def test_the_open_trial_and_the_marked_ones_stay_listed_though_they_no_longer_meet_the_filter():
    save(failures(5))
    async with running() as app:
        await app.type("f", "enter", "2", "2", "3", "home", "space", "j", "enter", "ctrl+s")
        await rewrite(app, read()[::-1])
        await app.type("4", "escape")
        assert "3 of 4 · unlabelled failures · 1 marked" in app.text
        await app.type("q")
    assert labelled() == {"T0": "L2", "T1": "L2", "T2": "L4"}


@pytest.mark.parametrize("interruption", ["another change", "escape"])
async def test_the_cursor_is_not_lost_while_the_trials_are_being_found_again(monkeypatch, interruption):
    def held(session, view):
        go_on.wait(20)
        return Listing(session, view)

    save(failures(5))
    go_on = threading.Event()
    async with running() as app:
        await app.type("f", "enter", "j")
        monkeypatch.setattr("cafa_tui.ui.views.triage.Listing", held)
        for rows in [failures(5)[::-1], failures(5)[2:] + failures(2)][: 1 + (interruption != "escape")]:
            old = app.app.state.session
            save(rows)
            while app.app.state.session is old:
                await app.pilot.pause(0.05)
        if interruption == "escape":
            await app.pilot.press("escape")
        go_on.set()
        await app.settle()
        await app.type("4", "q")
    assert labelled() == {"T1": "L4"}


async def test_escape_still_leads_back_to_the_view_that_a_group_came_from():
    save(failures(3))
    async with running() as app:
        await app.type("]", "enter")
        await rewrite(app, failures(3)[::-1])
        await app.type("escape")
        assert "Failures by" in app.text


async def test_the_cursor_stays_on_its_own_repeat_of_a_test():
    repeats = [each | {"test_id": "SAME"} for each in failures(4)]
    save(repeats)
    async with running() as app:
        await app.type("4", "3", "ctrl+s")
        await rewrite(app, read())
        await app.type("1", "q")
    assert tiers() == ["L4", "L3", "L1", ""]


async def test_the_cursor_follows_a_trial_whose_evidence_has_changed():
    save(failures(3))
    async with running() as app:
        await rewrite(app, [row("T0"), *failures(3)[1:]])
        await app.type("0", "q")
    assert labelled() == {"T0": "L0"}


async def test_the_cursor_keeps_its_row_when_its_trial_is_gone():
    save(failures(4))
    async with running() as app:
        await app.type("4", "j")
        await rewrite(app, [*failures(2), failures(4)[3]])
        await app.type("2", "q")
    assert labelled() == {"T0": "L4", "T3": "L2"}


@pytest.mark.parametrize(
    ("asking", "answer", "changed"),
    [
        (("space", "space", "e"), ("=hello", "enter", "enter"), ["T0", "T1"]),
        (("j", "e"), ("=hello", "enter"), ["T1"]),
        (("/", "=T2", "enter", "b"), ("3", "enter"), ["T2"]),
    ],
)
async def test_an_answer_goes_to_the_trials_that_were_asked_about(cli, asking, answer, changed):
    save(failures(4))
    async with running() as app:
        old = app.app.state.session
        await app.type(*asking)
        save([failure("NEW"), *failures(4)[::-1]])
        await asyncio.sleep(0.8)  # Long enough for the app to notice.
        await app.type(*answer)
        await app.until(lambda: app.app.state.session is not old)
        await app.type("q")
    query = "select test_id from trials where coalesce(label_note, impact_level) is not null order by 1"
    assert [each["test_id"] for each in cli("sql", "run.csv", query, "--json").json] == changed


async def test_conditions_go_back_to_their_own_column_when_the_chosen_one_is_gone():
    save(voiced())
    async with running() as app:
        await app.type("]", "]", "g", "=voice", "enter", "tab", "right")
        assert "v1" in app.text
        await rewrite(app, failures(5))
        assert ("v1" in app.text, "clean" in app.text, app.complaint) == (False, True, "")


async def test_quitting_puts_back_the_labels_that_were_just_overwritten(monkeypatch):
    monkeypatch.setattr("cafa_tui.ui.state.watcher.POLL_SECONDS", 999)
    save(failures(2))
    async with running() as app:
        await app.type("4", "ctrl+s")
        save(failures(2))
        await app.type("q")
    assert tiers() == ["L4", ""]


async def test_quitting_says_so_if_the_file_has_become_unreadable():
    save(failures(2))
    async with running() as app:
        await app.type("4", "ctrl+s")
        save("test_id,half written")
        await app.type("q")
    assert re.fullmatch(r"The file changed.*has no column.*safe in the journal.", str(app.app.state.autosave.refusal))


async def test_the_verdict_and_the_labels_to_carry_follow_the_baseline():
    save(failures(3))
    save(failures(3), "old.csv")
    async with running(baseline="old.csv") as app:
        await app.type("[", "[")
        assert ("0 Broke" in app.text, "ASR-IFR" in app.lines[1]) == (True, False)
        subprocess.run([*COMMAND, "label", "old.csv", "L4", "--trial", "T0", "--reviewer", "ben"], check=True)
        await app.until(lambda: "1 Labels to carry over" in app.text)
        save("test_id,half written", "old.csv")
        await app.until(lambda: "The baseline changed" in app.complaint)
        assert len(app.app.state.notices) == 1
        save([each | {"audio_task_success": 1} for each in failures(3)], "old.csv")
        await app.until(lambda: "3 Broke" in app.text)
        assert ("ASR-IFR" in app.lines[1], app.app.state.notices) == (True, [])
