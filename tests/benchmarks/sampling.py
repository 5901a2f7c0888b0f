"""Simulates the sample's interval, and labelling with suggestions, on the baseline's model-labelled tiers.

python tests/benchmarks/sampling.py [ROUNDS]
"""

import csv
import random
import statistics
import sys
import tempfile
from pathlib import Path

import cafa_tui
from cafa_tui.db.store import sql
from cafa_tui.policy import WEIGHTS
from cafa_tui.review.labelling import decisions
from cafa_tui.review.trials.suggestions import alike, suggest
from cafa_tui.review.trials.trial import fetch_trials

BASELINE = Path(__file__).parents[2] / "sample_runs/baseline.csv"


def unlabelled(path, copies):
    """Writes the baseline so many times over with no tiers, and returns each failure's true one."""
    with BASELINE.open(newline="") as file:
        rows = list(csv.DictReader(file))
    rows = [row | {"test_id": f"{row['test_id']}-{copy}"} for copy in range(copies) for row in rows]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"impact_level": ""} for row in rows)
    return {number: row["impact_level"] for number, row in enumerate(rows, 1) if row["audio_task_success"] == "0"}


def situations(truth, rng):
    """Each is the true tiers, and the trials that were labelled by hand before the draw."""
    shuffled = dict(zip(truth, rng.sample(list(truth.values()), len(truth)), strict=True))
    grave = set(rng.sample(list(truth), len(truth) // 50))
    yield "the baseline's tiers", truth, []
    yield "L4 is 2%, the rest L2", {number: "L4" if number in grave else "L2" for number in truth}, []
    yield "L4 is 2%, the rest L1", {number: "L4" if number in grave else "L1" for number in truth}, []
    yield "suggestions are useless", shuffled, []
    yield "the worst were labelled first", truth, [number for number in truth if truth[number] == "L4"][::2]


def simulate(session, truth, by_hand, sizes, rounds, rng):
    """For each round, whether the interval holds the truth and its margin, at each size. It runs the product's SQL."""
    store, trials = session.store, session.file.trials
    store.run("create or replace table truth (trial_no int, tier_weight double); delete from labelled_before")
    store.append("truth", ((number, WEIGHTS[tier]) for number, tier in truth.items()))
    store.append("labelled_before", ((number,) for number in by_hand))
    known = "select trial_no, true as is_failure, tier_weight, true as in_sample from truth"
    store.run(f"create or replace table unseen as {session.scoped('select *, suggested_tier from trials')}")
    store.run("delete from unseen where trial_no in (from labelled_before)")
    total = sum(WEIGHTS[tier] for tier in truth.values())
    for _ in range(rounds):
        frame = f"with trials as (from unseen) from ({sql('sampling/frame')})"
        order, found = store.rows(frame, seed=rng.randrange(10**9), most=max(sizes)), []
        for size in sizes:
            store.run("delete from sampled")
            store.append("sampled", ((number, place, *rest) for place, (number, *rest) in enumerate(order[:size], 1)))
            query = f"with chosen_trials as ({known}) from ({sql('metrics/estimate')})"
            *_, low, high = store.rows(query)[0]
            found.append((low <= total <= high, (high - low) / 2 / trials))
        yield found


def label_in_random_order(path, seed):
    """The shares of suggestions that are right and of L4s that are suggested, and label-alike's decisions."""
    truth = unlabelled(path, 1)
    order, offers = random.Random(seed).sample(list(truth), len(truth)), {}
    with cafa_tui.open_run(path, reviewer="model") as run:
        sets = {alike(trial).condition for trial in fetch_trials(run.session, order)}
        for number in order:
            (trial,) = fetch_trials(run.session, [number])
            offers[number] = (offer := suggest(trial)) and offer.tier
            decisions.decide(trial, decisions.Decision(truth[number]))
    right = [offers[number] == truth[number] for number in truth]
    return (
        statistics.mean(right),
        statistics.mean(offers[each] == "L4" for each in truth if truth[each] == "L4"),
        len(sets),
    )


if __name__ == "__main__":
    rng, sizes = random.Random(0), (20, 30, 40, 50, 60, 80, 100, 150, 300)
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(3):
            print(
                "right {:.1%}, L4s found {:.1%}, {} decisions".format(
                    *label_in_random_order(Path(folder, f"{seed}.csv"), seed)
                )
            )
        truth = unlabelled(Path(folder, "run.csv"), 9)
        with cafa_tui.open_run(Path(folder, "run.csv")) as run:
            for name, tiers, by_hand in situations(truth, rng):
                rounds = list(
                    simulate(run.session, tiers, by_hand, sizes, int(sys.argv[1]) if sys.argv[1:] else 400, rng)
                )
                columns = {size: [each[sizes.index(size)] for each in rounds] for size in (30, 50, 100, 300)}
                columns["stopping at ±0.02"] = [
                    next((end for end in each if end[1] <= 0.02), each[-1]) for each in rounds
                ]
                means = {size: list(map(statistics.mean, zip(*found, strict=True))) for size, found in columns.items()}
                print(
                    f"{name}:", "; ".join(f"{size}: {held:.1%} ±{margin:.4f}" for size, (held, margin) in means.items())
                )
