import random
import statistics
from pathlib import Path

import pytest
from sampling import simulate, situations, unlabelled
from support import failure, read, row, running, save, tiers

import cafa_tui

ANA = ("--reviewer", "ana")


@pytest.fixture
def label(cli):
    save([(failure if number < 200 else row)(f"T{number}") for number in range(500)])
    return lambda tier, where: cli("label", "run.csv", tier, "--where", where, "--yes", *ANA)


def draw(cli, size, *options):
    return cli("sample", "run.csv", "--size", size, "--json", *ANA, *options)


def drawn(cli):
    return cli(
        "sql", "run.csv", "select test_id from trials where in_sample order by sample_order", "--csv"
    ).out.split()[1:]


def estimate(cli, *options):
    figures = cli("score", "run.csv", *options).json
    return [figures[f"cier_estimate{end}"] for end in ("_low", "", "_high")]


def test_a_draw_is_repeatable_extends_and_outlasts_sorting(cli, label):
    draw(cli, 30, "--seed", 7)
    first = drawn(cli)
    assert draw(cli, 30, "--seed", 8).code == 2 and draw(cli, 50).json["seed"] == 7
    save(read()[::-1])
    assert drawn(cli)[:30] == first and "with seed 7" in cli("history", "run.csv", "--csv").out
    Path("run.csv.labels.sqlite").unlink()
    draw(cli, 30, "--seed", 7)
    assert drawn(cli) == first
    save(read()[1:])
    assert drawn(cli) == [] and "no longer counts" in cli("score", "run.csv").err


def test_hand_picked_labels_count_for_themselves_and_the_interval_closes(cli, label):
    label("L4", "trial_no <= 50")
    draw(cli, 40, "--seed", 1)
    assert estimate(cli) == [None] * 3
    label("L2", "in_sample")
    low, middle, high = estimate(cli)
    assert low < middle == pytest.approx((50 + 150 * 0.25) / 500) and middle < high
    label("L4", "is_failure and trial_no between 51 and 56")
    assert estimate(cli)[1] == pytest.approx(middle)
    label("L2", "is_failure")
    assert estimate(cli) == [cli("score", "run.csv").json["cier_suite_low"]] * 3


def test_skipping_widens_the_interval_and_much_skipping_gives_none(cli, label):
    draw(cli, 60, "--seed", 1)
    label("L2", "sample_order % 3 > 0")
    assert estimate(cli) == [None] * 3
    label("L2", "sample_order not in (30, 33, 36)")
    skipping = estimate(cli)
    label("L4", "in_sample")
    assert skipping[2] >= estimate(cli)[1] >= skipping[0]


def test_the_gate_uses_the_estimate(cli, label):
    save([each | {"impact_level": "L2"} for each in read()], "old.csv")
    gate = ("compare", "--baseline", "old.csv", "--candidate", "run.csv", "--no-ceer-gate", "--max-cier-delta", 0.04)
    draw(cli, 60)
    assert cli(*gate).code == 2
    label("L2", "in_sample")
    assert cli(*gate).code == 0


def test_the_interval_covers_the_truth():
    rng, truth = random.Random(0), unlabelled(Path("run.csv"), 9)
    with cafa_tui.open_run("run.csv") as run:
        rounds = [
            each
            for _, *situation in situations(truth, rng)
            for each in simulate(run.session, *situation, (30, 100), 12, rng)
        ]
    assert statistics.mean(held for each in rounds for held, _ in each) >= 0.93
    assert statistics.mean(each[1][1] for each in rounds[:12]) <= 0.018


def wrong(test_id, amount, **more):
    return failure(
        test_id, f"pay {amount}", f"pay {amount + 1}", expected={"fee": amount}, found={"fee": amount + 1}, **more
    )


def test_suggestions_learn_here_and_from_the_workspace_and_say_why(cli):
    save([wrong("A", 20, tier="L1"), wrong("B", 30, tier="L1"), wrong("C", 40)], "week-1.csv")
    offer = {"tier": "L1", "reason": "like 2 of 2 with the same consequence"}
    assert cli("show", "week-1.csv", "C", "--json").json["suggestion"] == offer
    cli("approve", "week-1.csv", *ANA)
    save([wrong("D", 50), failure("E", "forty dollars", "$40", expected_intent="", predicted_intent="")], "week-2.csv")
    assert [
        each["suggested_tier"] for each in cli("sql", "week-2.csv", "select suggested_tier from trials", "--json").json
    ] == ["L1", None]


async def test_label_alike_and_gravest_first(cli):
    save([failure("X", predicted_intent="unknown"), wrong("A", 20), wrong("B", 30), failure("Y"), wrong("C", 40)])
    async with running() as app:
        await app.type("j", "4", "L")
        assert "2 (2 × L4)" in app.text
        await app.type("enter", "o", "=gravest", "enter")
        assert "L4    A" in app.lines[9]
        await app.type("q")
    assert tiers() == ["", "L4", "L4", "", "L4"]
    assert [each["origin"] for each in cli("history", "run.csv", "--json").json] == [
        None,
        "a bulk action",
        "a bulk action",
    ]
    assert (
        cli("label", "run.csv", "L3", "--trial", "A", "--alike", "--overwrite", "--yes", "--json", *ANA).json["changed"]
        == 3
    )


async def test_governance_staff_draw_label_and_read_off_a_sentence(label):
    async with running() as app:
        await app.type("S", "=30", "tab", "=0.05", "enter")
        assert "0 of 30 labelled" in app.text
        await app.type(*"2" * 30)
        assert "That is enough to report" in app.text and "CIER ≈0.100" in app.text
        await app.type("q")
        assert "The CIER to report is 0.100 (95% interval" in app.app.state.autosave.farewell[-1]
