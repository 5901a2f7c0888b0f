"""Sends seeded random keys, clicks and resizes at the app, on awkward runs that are rewritten meanwhile.

python tests/benchmarks/monkey.py [EVENTS_FOR_EACH_RUN] [SEED]
"""

import asyncio
import contextlib
import random
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support import failure, mixed, read, row, running, save
from textual import events

from cafa_tui.ui.keys import KEYS

RUNS = {
    "one trial": [failure()],
    "no failures": [row("A"), row("B")],
    "empty texts": [failure("", "", "", condition=""), failure("B", "", "uh"), row("C", "hi", "", text="?")],
    "long turns": [
        failure("LONG", "pay ten dollars now " * 5000, "pay two dollars " * 5000),
        failure("W", "x" * 9000, "y"),
    ],
    "scripts": [
        failure("訂單", "请取消我的订单" * 20, "请取消我的账单", condition="噪声", expected={"金额": "五十"}, found={}),
        failure("rtl", "لا تلغِ بطاقتي \u202e", "אל תבטל 👨‍👩‍👧 [/b]\x1b[2J\0", language="ar", risk_tier="High"),
    ],
    "ordinary": mixed() * 9,
}
LABELLING = {"label", "clear", "accept", "bulk", "passing", "carry", "next_unlabelled", "edit", "palette"}
_SHORT = {
    "slash": "/",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "question_mark": "?",
    "exclamation_mark": "!",
}


def regenerate(rows, rng):
    """Writes the run or its baseline again, in another order and perhaps with fewer columns."""
    gone = rng.choice([(), ("risk_tier",), ("impact_level",)])
    kept = [{name: cell for name, cell in each.items() if name not in gone} for each in rows]
    save(rng.sample(kept, len(kept)), rng.choice(["run.csv", "run.csv", "old.csv"]))


def by_test(rows):
    """The file may have been shuffled since the app read it. A test's repeats are alike, so they keep their order."""
    return sorted(((each["test_id"], each.get("impact_level") or "") for each in rows), key=lambda pair: pair[0])


async def storm(name, count, seed, may_label):
    """In the current folder. Unless it `may_label`, it sends nothing that asks for a label, and there must be none."""
    rng = random.Random(f"{name} {seed}")
    keys = [key for key in KEYS if key.action != "quit" and (may_label or key.action not in LABELLING)]
    names = [_SHORT.get(each, each) for key in keys for each in key.keys.split(",")] + ["escape", "enter"] * 4
    before = save(RUNS[name]).read_bytes()
    async with running(baseline=save(RUNS[name], "old.csv") if may_label else None) as app:
        for _ in range(count // 5):
            width, height = app.app.size
            roll = rng.random()
            if roll < 0.08:
                await app.pilot.resize_terminal(rng.choice([5, 40, 80, 131, 200]), rng.choice([3, 12, 24, 50]))
            elif roll < 0.12:
                app.app.post_message(events.Paste("4321\n"))
            elif roll < 0.17 and may_label:
                regenerate(RUNS[name], rng)
                await asyncio.sleep(rng.choice([0, 0.6]))
            elif roll < 0.4 and may_label:
                x, y = rng.randrange(width), rng.randrange(height)
                if app.app.screen.get_style_at(x, y).meta.get("asked", [""])[0] != "quit":
                    await app.pilot.click(offset=(x, y), times=rng.choice([1, 2]))
            await app.type(*rng.choices(names, k=5))
            assert app.app.is_running
            assert "\x1b" not in app.text
            assert "Table with name" not in app.complaint
        labels = app.app.state.session.table("select test_id, impact_level from trials order by trial_no").records()
        await app.type("ctrl+q")
    assert by_test(read()) == by_test(labels)
    assert may_label or (Path("run.csv").read_bytes(), Path("run.csv.labels.sqlite").exists()) == (before, False)


if __name__ == "__main__":
    events_each, first_seed = map(int, [*sys.argv[1:], *["1000", "1"][len(sys.argv) - 1 :]])
    for run in RUNS:
        for labelling in (True, False):
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                asyncio.run(storm(run, events_each // (1 if labelling else 4), first_seed, labelling))
        print(f"{run}: fine", flush=True)
