"""Draws the pictures in docs/ from the demo. It needs rsvg-convert and the Fira Code font.

python tests/benchmarks/screenshots.py
"""

import asyncio
import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support import ROOT, running, sample


def draw(app, name):
    svg = app.app.export_screenshot().replace("<svg ", '<svg xml:space="preserve" ', 1)
    subprocess.run(["rsvg-convert", "--output", ROOT / "docs" / f"{name}.png"], input=svg.encode(), check=True)


async def main():
    async with running(sample("candidate.csv"), "governance", (100, 27), sample("baseline.csv")) as app:
        await app.type("s", "4", "3", "ctrl+s")
        await app.type("j", "k")
        draw(app, "triage")
        await app.type("C", "enter", "ctrl+s")
        await app.type("]", "j")
        draw(app, "backlog")
        await app.type("a", "enter")
        await app.pilot.resize_terminal(100, 40)
        await app.settle()
        draw(app, "trial")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        asyncio.run(main())
