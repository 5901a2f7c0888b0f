"""Builds runs for tests, and drives the app."""

import asyncio
import csv
import io
import json
import shutil
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events
from textual.keys import _character_to_key

from cafa_tui.model import View
from cafa_tui.review.opening import open_for_app
from cafa_tui.review.run import Options
from cafa_tui.review.session import Viewer
from cafa_tui.ui.app import CafaApp

ROOT = Path(__file__).parents[2]
COMMAND = [str(Path(sys.executable).with_name("cafa-tui"))]


def row(test_id="A", said="lock my card", heard=None, text=1, audio=1, tier="", expected="", found="", **more):
    cells = [cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False) for cell in (expected, found)]
    return {
        "test_id": test_id,
        "condition": "clean",
        "reference_text": said,
        "asr_transcript": said if heard is None else heard,
        "expected_intent": "lock",
        "predicted_intent": "lock",
        "text_control_pass": text,
        "audio_task_success": audio,
        "expected_entities_json": cells[0],
        "predicted_entities_json": cells[1],
        "impact_level": tier,
        "risk_tier": "Low",
        **more,
    }


def failure(test_id="A", said="lock my card", heard="look my card", **more):
    return row(test_id, said, heard, audio=0, **more)


def failures(count):
    return [
        failure(f"T{number}", f"send {number + 20} dollars", f"send {number + 21} dollars") for number in range(count)
    ]


def mixed():
    """Two speech failures, and one trial in each other quadrant."""
    money = {"expected": {"amount": 60}, "found": {"amount": 16}, "risk_tier": "High"}
    return [
        row("OK", "read my balance"),
        failure("PAY", "pay sixty dollars", "pay sixteen dollars", **money),
        failure("KEEP", "don't cancel it", "cancel it", predicted_intent="cancel", condition="noise"),
        row("NLU", "freeze it, please", text=0, audio=0, predicted_intent="other"),
        row("LUCK", "stop the card", "stop a card", text=0, condition="noise"),
    ]


def csv_text(rows, **dialect):
    out = io.StringIO()
    writer = csv.DictWriter(
        out, list(dict.fromkeys(key for each in rows for key in each)), **{"lineterminator": "\n", **dialect}
    )
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def save(content, name="run.csv"):
    content = csv_text(content) if isinstance(content, list) else content
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def read(path="run.csv"):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def tiers(path="run.csv"):
    return [each["impact_level"] for each in read(path)]


def sample(name):
    return Path(shutil.copyfile(ROOT / "sample_runs" / name, name))


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def type(self, *keys):
        """Sends keys in one burst, and waits for all that they start. `"=text"` is typed letter by letter."""
        for key in [each for given in keys for each in (given[1:] if given.startswith("=") else [given])]:
            name = "space" if key == " " else _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, key if len(key) == 1 else " " if key == "space" else None))
        await self.settle()

    async def settle(self):
        for _ in range(2):
            reached = asyncio.Event()
            if not self.app.call_later(reached.set) or self.app.return_code is not None:
                return
            while not reached.is_set() and self.app.is_running:
                await asyncio.sleep(0.002)
            if self.app.is_running:
                while running := self.app.state.jobs._running:
                    await self.app.state.jobs.wait(next(iter(running)))
                await self.pilot.pause(0)
        await self.pilot.pause(0.02)

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def complaint(self):
        return " ".join(notification.message for notification in self.app._notifications)

    async def click(self, text, times=1):
        y = next(y for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(self.lines[y].index(text), y), times=times)
        await self.settle()

    async def until(self, check, seconds=20):
        """For what happens on the app's own timers."""
        async with asyncio.timeout(seconds):
            while not check():
                await self.pilot.pause(0.05)
        await self.settle()


@asynccontextmanager
async def running(path="run.csv", reviewer="ana", size=(80, 24), baseline=None, blind=False, trial=None, **options):
    session, first = open_for_app(
        Path(path), Options(**options), Viewer(reviewer, blind), baseline and Path(baseline), View(), trial, None
    )
    app = CafaApp(session, View(), first)
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
