import json
import os
import random
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from scipy.stats import binomtest
from support import failure, mixed, read, row, sample, save

from cafa_tui.analysis import pool
from cafa_tui.analysis import runner as analysis
from cafa_tui.db.tasks import CORES, together
from cafa_tui.review.run import Options
from cafa_tui.review.session import open_session
from cafa_tui.runs import export as exporting


def test_the_four_teaching_trials(cli):
    got = cli("score", sample("illustrative.csv")).json
    assert (got["cier"], got["speech_cier"], got["asr_ifr"], got["ceer"]) == pytest.approx((0.475, 0.625, 0.5, 1))


def test_quadrants_and_rates(cli):
    got = cli("score", save(mixed())).json
    counts = [
        got[f"{name}_count"] for name in ("healthy", "speech_attributable", "downstream_or_test", "context_or_oracle")
    ]
    assert counts == [1, 2, 1, 1]
    assert (got["intent_accuracy"], got["text_control_accuracy"], got["conditional_asr_ifr"]) == (0.4, 0.6, 2 / 3)
    interval = binomtest(2, 5).proportion_ci(method="wilson")
    assert (got["asr_ifr_low"], got["asr_ifr_high"]) == pytest.approx(tuple(interval))


def test_undefined_is_null_never_zero(cli):
    got = cli("score", save([row(text=0)])).json
    assert [got[name] for name in ("ceer", "cier", "speech_cier", "conditional_asr_ifr")] == [None] * 4
    assert got["asr_ifr_low"] == 0


def test_the_suite_range_closes_once_failures_are_labelled(cli):
    rows = [failure("A", tier="L3"), failure("B"), row("C", tier="L4"), row("D")]
    got = cli("score", save(rows)).json
    assert (got["cier"], got["cier_suite_low"], got["cier_suite_high"]) == pytest.approx((0.325, 0.1625, 0.4125))
    rows[1]["impact_level"] = "L2"
    got = cli("score", save(rows)).json
    assert got["cier_suite_low"] == got["cier_suite_high"] == pytest.approx(0.225)


def test_incomplete_trials_enter_no_metric(cli):
    rows = [row("A"), failure("B", text="?", tier="L4", expected={"a": 1}, found={})]
    got = cli("score", save(rows)).json
    assert (got["n"], got["incomplete_count"], got["wer"], got["ceer"], got["cier"]) == (1, 1, 0, None, None)


def test_mean_and_pooled_wer(cli):
    got = cli("score", save([row("A", "go", "no"), row("B", "one two three four"), row("C", "", "uh huh")])).json
    assert (got["wer"], got["pooled_wer"]) == (1, 0.6)


def test_ceer_counts_inventions_only_where_annotated(cli):
    rows = [row("A", expected={"a": 1, "b": 2}, found={"a": 1, "b": 2}), row("B", expected={}, found={"a": 1})]
    rows.append(row("C", found={"a": 1}))
    assert cli("score", save(rows), "--out", "out").json["ceer"] == 0.5
    assert [each["ceer"] for each in read("out/scored_trials.csv")] == ["0.0", "", ""]


def test_group_by_and_where(cli):
    run = save([failure("A", **{"Speaker Accent": "Scots"}), row("B", **{"Speaker Accent": "Irish"})])
    groups = cli("score", run, "--group-by", "speaker accent").json["groups"]
    assert [(group["speaker_accent"], group["asr_ifr"]) for group in groups] == [("Scots", 1), ("Irish", 0)]
    assert cli("score", run, "--where", "speaker_accent = 'Irish' and wer = 0").json["n"] == 1
    assert "speaker_accent?" in cli("score", run, "--group-by", "speaker_acent").err
    assert cli("score", run, "--where", "false").code == 2


def test_meaning_is_added_on_request_and_names_other_languages(cli):
    rows = [row("A", "pay twenty dollars", "Pay $20.", language="en-US"), row("B", "ndiyo", "hapana", language="sw")]
    assert "semantic_wer" not in cli("score", save(rows)).json
    result = cli("score", "run.csv", "--meaning", "--out", "out")
    assert (result.json["semantic_wer"], result.json["ceer"]) == (0, None)
    assert "not analysed" in result.err
    english, swahili = read("out/scored_trials.csv")
    assert json.loads(english["transcript_text_entities"])["amount"] == ["20 USD"]
    assert swahili["semantic_wer"] == ""


def test_worker_processes_give_the_same_results(cli, monkeypatch):
    subprocess.run(
        [sys.executable, Path(__file__).parents[1] / "benchmarks/make_run.py", "25000", "run.csv"], check=True
    )
    monkeypatch.setattr(analysis, "_WORTH_A_POOL", 10**9)
    alone = cli("score", "run.csv", "--out", "alone").json
    monkeypatch.setattr(analysis, "_WORTH_A_POOL", 0)
    shared = mock.Mock(wraps=analysis.shared_out)
    monkeypatch.setattr(analysis, "shared_out", shared)
    assert cli("score", "run.csv", "--out", "pooled").json == pytest.approx(alone)
    assert shared.called
    assert read("pooled/scored_trials.csv") == read("alone/scored_trials.csv")


def test_a_run_written_in_parts_keeps_its_order_and_its_condition(cli, monkeypatch):
    monkeypatch.setattr(exporting, "_LEAST_PART", 3)
    monkeypatch.setattr(exporting, "_ROW_GROUP", 3)
    save([row(f"T{number}", "a b c d", "a b c d"[: 7 - 2 * (number % 4)]) for number in range(20)])
    cli("score", "run.csv", "--out", "all")
    assert [(each["test_id"], each["deletions"]) for each in read("all/scored_trials.csv")] == [
        (f"T{number}", str(number % 4)) for number in range(20)
    ]
    cli("score", "run.csv", "--out", "worst", "--where", "wer = (select max(wer) from trials)")
    assert [each["test_id"] for each in read("worst/scored_trials.csv")] == ["T3", "T7", "T11", "T15", "T19"]


@pytest.mark.parametrize(("where", "cause"), [("wer > 9", "No complete trial"), ("test_id::int > 0", "Conversion")])
def test_a_refused_score_writes_nothing(cli, where, cause):
    result = cli("score", save(mixed()), "--out", "out/today", "--where", where)
    assert (result.code, result.err.startswith(f"Error: {cause}"), Path("out").exists()) == (2, True, False)


def test_the_first_broken_cell_is_named_whichever_process_finds_it(cli):
    rows = [row(f"T{number}", expected="{" if number % 5000 == 4999 else "{}") for number in range(45_000)]
    assert "line 5001: expected_entities_json" in cli("score", save(rows)).err


def _random_trial(rng, number):
    def sentence():
        words = rng.choices(["pay", "Don't", "card,", "50", "the", "auto-pay", "NOW!", "it's"], k=rng.randint(1, 7))
        return " ".join(words)

    def entities(least):
        names = rng.sample(["account", "payee", "city"], rng.randint(least, 3))
        return {name: rng.choices(["Alpha", "alpha", "beta", "gamma ray"], k=rng.randint(1, 2)) for name in names}

    outcomes = {"text": rng.randint(0, 1), "audio": rng.randint(0, 1), "tier": rng.choice(["", "L0", "L2", "L3", "L4"])}
    cells = {"expected": entities(1), "found": entities(0), "condition": rng.choice("abc")}
    return row(f"T{number}", sentence(), sentence(), **outcomes, **cells)


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_the_reference_scorer_on_clean_runs(cli, seed):
    rng = random.Random(seed)
    save([_random_trial(rng, number) for number in range(80)])
    reference = [sys.executable, "-m", "cafa_ivr"]
    subprocess.run([*reference, "score", "--input", "run.csv", "--out", "theirs"], check=True, capture_output=True)
    cli("score", "run.csv", "--out", "ours")
    for name, key in (("summary.csv", "condition"), ("scored_trials.csv", "test_id")):
        ours = {each[key]: each for each in read(f"ours/{name}")}
        for theirs in read(f"theirs/{name}"):
            for field, value in theirs.items():
                mine = ours[theirs[key]][field]
                assert mine == value or float(mine) == pytest.approx(float(value)), (name, field)
    gate = [*reference, "compare", "--baseline", "theirs/summary.csv", "--candidate", "ours/summary.csv"]
    assert subprocess.run(gate, capture_output=True).returncode == 0


def test_threads_share_one_set_of_workers():
    def workers():
        return set(pool.shared_out([os.getpid] * 20, 20, background=True))

    assert len(set().union(*together(workers, workers, workers))) <= CORES


def test_the_longest_turns_are_analysed_one_at_a_time():
    save([row(f"T{number}", "a" * 450_000, "b") for number in range(2)])
    session = open_session(Path("run.csv"), Options(background=True))
    assert session.value("select count(reference_text_entities) from trials") == 2
