"""A large run shows its quadrants while its trials are being read."""

from concurrent.futures import Future
from pathlib import Path

import pytest
from support import csv_text, failure, failures, row, save, tiers
from support.terminal import COMMAND, Terminal

from cafa_tui.errors import CafaError
from cafa_tui.review import overview
from cafa_tui.review.figures.metrics import overall
from cafa_tui.review.run import Options
from cafa_tui.review.session import Viewer, open_session
from cafa_tui.ui.app import CafaApp
from cafa_tui.ui.loading import Loading

RUN = Path("run.csv")
OUTCOMES = [("1", "1"), ("TRUE", "no"), (" pass", "0"), ("0", "1"), ("fail", "0"), ("1", "timeout")]


@pytest.fixture(autouse=True)
def _every_file_is_large(monkeypatch):
    monkeypatch.setattr(overview, "LARGE_FILE", 0)


def with_outcomes(outcomes):
    return [row(f"T{n}") | {"text_control_pass": a, "audio_task_success": b} for n, (a, b) in enumerate(outcomes)]


def test_the_counts_are_those_of_the_whole_reading():
    save(with_outcomes(OUTCOMES))
    early = overview.overview_of(RUN, Options()).metrics
    assert (early["n"], early["speech_attributable_count"], early["incomplete_count"]) == (5, 2, 1)
    assert early.items() <= overall(open_session(RUN)).items()


@pytest.mark.parametrize(
    "text",
    [
        csv_text(with_outcomes([*OUTCOMES, ("1", "")])),
        csv_text(with_outcomes(OUTCOMES)) * 2,
        csv_text(with_outcomes(OUTCOMES)) + "a,b\n",
        csv_text(with_outcomes([("1", "timeout")])),
        "Case,Utterance\nA,hi\n",
    ],
    ids=["an outcome to infer", "a repeated header", "a short row", "nothing complete", "no run"],
)
def test_counts_that_are_in_doubt_are_not_shown(text):
    save(text)
    assert overview.overview_of(RUN, Options()) is None


def loading_app():
    save(failures(3))
    opened = Future()
    return CafaApp(Loading(overview.overview_of(RUN, Options()), opened)), opened


async def test_keys_typed_meanwhile_land_in_their_order():
    app, opened = loading_app()
    async with app.run_test() as pilot:
        await pilot.press("4", "j", "2", "q")
        opened.set_result((open_session(RUN, Options(background=True), viewer=Viewer("ana")), None))
        await app._task
    assert [tier or "" for tier in tiers()] == ["L4", "", "L2"]


async def test_a_refusal_that_comes_later_ends_the_app():
    app, opened = loading_app()
    async with app.run_test():
        opened.set_exception(CafaError("It is broken."))
        await app._task
    assert app.refusal.cause == "It is broken."


@pytest.mark.parametrize("error", [MemoryError(), OSError(28, "No space left on device")])
async def test_a_want_of_memory_or_disk_is_left_for_the_command_line_to_tell(error):
    app, opened = loading_app()
    async with app.run_test():
        opened.set_exception(error)
        await app._task
    assert (app.refusal, app.return_code) == (error, 0)


@pytest.mark.parametrize(("keys", "baseline", "code"), [("q", [], 0), ("", ["--baseline", "gone.csv"], 2)])
def test_on_a_terminal_it_can_be_left_or_refused(keys, baseline, code):
    save([failure(f"T{n}") | {"remark": "x" * 500_000} for n in range(110)])
    with Terminal([*COMMAND, "run.csv", *baseline]) as app:
        app.wait_for("gone.csv cannot be read" if code else "SPEECH_ATTRIBUTABLE")
        app.send(keys)
        app.wait_for(lambda _: app.process.poll() is not None)
        assert (app.process.returncode, "Traceback" in app.text) == (code, False)
