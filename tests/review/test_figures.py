"""Figures that must not mislead."""

import csv
import random
from pathlib import Path

import duckdb
import openpyxl
import pytest
from support import failure, mixed, row, running, sample, save, tiers


def test_the_interval_covers_the_truth_on_clustered_trials(cli):
    """Each of 1,000 suites has 100 tests under six conditions, and some tests are much harder than others."""
    rng = random.Random(0)
    with Path("run.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["test_id", "condition", "reference_text", "asr_transcript", "text_control_pass", "audio_task_success"]
        )
        for suite in range(1000):
            for test in range(100):
                hardness = rng.betavariate(0.4, 1.2)
                writer.writerows([test, suite, "", "", 1, int(rng.random() >= hardness)] for _ in range(6))
    groups = cli("score", "run.csv", "--group-by", "condition").json["groups"]
    assert 930 <= sum(each["asr_ifr_low"] <= 0.25 <= each["asr_ifr_high"] for each in groups) <= 970


def test_the_demo_s_interval_and_p(cli):
    got = cli("score", sample("candidate.csv")).json
    assert (got["asr_ifr_low"], got["asr_ifr_high"]) == pytest.approx((0.23, 0.34), abs=0.006)
    verdict = cli("compare", "--baseline", sample("baseline.csv"), "--candidate", "candidate.csv", "--json").json
    assert verdict["mcnemar_p"] == pytest.approx(4.04e-4, rel=0.01)


def test_an_inferred_outcome_needs_the_entities_unless_the_policy_says_intent(cli):
    found = [15, "fifty", 50]
    save([row(f"T{n}", audio="", expected={"amount": 50}, found={"amount": each}) for n, each in enumerate(found)])
    result = cli("score", "run.csv")
    assert (result.json["speech_attributable_count"], "Outcomes inferred" in result.err) == (1, True)
    assert cli("score", "run.csv", "--policy", save('outcome = "intent"', "p.toml")).json["asr_ifr"] == 0


def test_a_pass_with_a_wrong_entity_is_l2_and_earns_a_second_look(cli):
    save([row(heard="look", expected={"card": "debit"}, found={})])
    shown = cli("show", "run.csv", "A", "--json").json
    assert (shown["suggestion"]["tier"], "too lax" in shown["second_look"]) == ("L2", True)
    cli("label", "run.csv", "--passing", "--reviewer", "ana")
    assert tiers() == ["L2"]


async def test_numbers_sort_as_numbers_and_group_into_ranges(cli):
    save([failure(f"T{n}", snr=n * 7 % 40 - 5, voice="ab"[n % 2]) for n in range(40)])
    groups = cli("score", "run.csv", "--group-by", "snr").json["groups"]
    assert [each["snr"] for each in groups][::4] == ["under 2", "26 and over"]
    both = cli("score", "run.csv", "--group-by", "voice", "--group-by", "snr").json["groups"]
    assert (len({(each["voice"], each["snr"]) for each in both}), sum(each["n"] for each in both)) == (10, 40)
    async with running(size=(120, 60)) as app:
        await app.type("o", "=snr", "enter")
        assert [int(line[2:].split()[3]) for line in app.lines if "lock → look" in line][:18] == list(range(-5, 13))
        await app.type("]", "]", "g", "=snr", "enter", "enter")
        assert "1 of 7 · under 2" in app.text


def test_a_workbook_is_read_as_it_is_seen(cli):
    book = openpyxl.Workbook()
    hidden, sheet = book.active, book.create_sheet("seen")
    hidden.sheet_state, book.active = "hidden", 1
    for each, rows in ((hidden, [row("HIDDEN")]), (sheet, [row(71), row(None, audio="#N/A"), failure("B")])):
        for cells in (rows[0], *(one.values() for one in rows)):
            each.append(list(cells))
    sheet["A2"].number_format = "0000"
    sheet.merge_cells("A2:A3")
    book.save("run.xlsx")
    found = cli("sql", "run.xlsx", "select test_id, attribution from trials", "--csv").out.split()[1:]
    assert found == ["0071,HEALTHY", "0071,INCOMPLETE", "B,SPEECH_ATTRIBUTABLE"]


def test_a_float32_in_parquet_keeps_its_digits(cli):
    cells = """'{"amount": 19.99}' as expected_entities_json, {'amount': [19.99::float]} as predicted_entities_json"""
    duckdb.execute(f"copy (select * replace ({cells}) from '{save([row()])}') to 'run.parquet'")
    assert cli("score", "run.parquet").json["ceer"] == 0


def test_a_rule_with_a_subquery_sees_the_whole_run(cli):
    save('[[suggest]]\ntier = "L4"\nreason = "worst"\nwhen = "wer = (select max(wer) from trials)"', "cafa-policy.toml")
    save([failure("A"), failure("B", heard="")])
    assert [cli("show", "run.csv", test, "--json").json["suggestion"] for test in "AB"] == [
        None,
        {"tier": "L4", "reason": "worst"},
    ]


def test_a_wide_result_loses_no_column(cli):
    columns = cli("sql", save(mixed()), "from trials limit 1", "--json").json[0]
    assert set(columns) <= set(cli("sql", "run.csv", "from trials limit 1").out.split())


@pytest.mark.parametrize("query", ["/* it's */ wer from trials -- '", '$$\'$$ as x, "WER" as wer from trials'])
def test_how_a_query_is_written_changes_no_answer(cli, query):
    assert cli("sql", save([failure()]), f"select {query}", "--json").json[0]["wer"] == pytest.approx(1 / 3)


def test_a_backslash_escape_is_named(cli):
    content = save([row(said="X")]).read_text().replace("X", '"say \\"yes\\", please"')
    assert "backslash" in cli("score", save(content)).err


def test_a_csv_for_people_tells_excel_that_it_is_utf_8(cli):
    cli("sql", save([row(said="épargne")]), "select reference_text from trials", "--out", "view.csv")
    assert Path("view.csv").read_bytes() == "\ufeffreference_text\r\népargne\r\n".encode()
