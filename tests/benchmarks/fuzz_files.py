"""Damages random files, and checks the code that finds the header and the tier cell.

python tests/benchmarks/fuzz_files.py [SECONDS] [FIRST_SEED]

A damaged file is refused with a message, or else DuckDB and our own reader agree on its trials, and a label changes
that trial's tier and nothing else.
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parent.parent))

from test_writeback import check_random_file, give, opened, random_file

from cafa_tui.errors import CafaError

DAMAGE = ['"', '""', ' "', '" ', ",", ";", "\t", "|", "\n", "\r", "\r\n", " ", "\ufeff", "\0", "'=", "#", "\\", ""]


def trials(path):
    try:
        return opened(path).table("select * from trials order by trial_no").records()
    except CafaError as error:
        assert "cannot be read" not in error.cause, error
        return None


def check_damaged_file(seed):
    rng = random.Random(seed)
    text = "".join(piece if isinstance(piece, str) else piece[1] for piece in random_file(rng, tidy=seed % 2)[0])
    for _ in range(rng.randint(1, 3)):
        place = rng.choice([rng.randrange(len(text)), rng.randrange(len(text) // 2, len(text)), len(text)])
        text = text[:place] + rng.choice(DAMAGE) + text[place + rng.randint(0, 1) :]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.csv")
        path.write_bytes(text.encode())
        before = trials(path)
        with mock.patch("cafa_tui.runs.loading._has_short_lines", return_value=False):
            assert trials(path) == before, text
        if before:
            session, chosen = opened(path), rng.randrange(len(before))
            for tier in ("L3", "L4"):
                give(session, chosen + 1, tier)
                session.save()
            session.file.journal.unlink()
            after, label = trials(path), ("impact_level", "tier_weight", "cier_contrib", "labelled_by", "second_look")
            assert after, text
            assert after[chosen]["impact_level"] == "L4", text
            after[chosen] |= {name: before[chosen][name] for name in label}
            assert after == before, text


if __name__ == "__main__":
    seconds, first = map(int, [*sys.argv[1:], *["60", "0"][len(sys.argv) - 1 :]])
    seed, end = first, time.monotonic() + seconds
    while time.monotonic() < end:
        for check in (check_damaged_file, check_random_file)[: 1 + (seed % 4 == 0)]:
            try:
                check(seed)
            except Exception as error:
                print(f"{check.__name__}({seed}): {error!r}"[:900], flush=True)
        seed += 1
    print(f"Tried seeds {first} to {seed - 1}.")
