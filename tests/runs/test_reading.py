import json
from pathlib import Path

import duckdb
import openpyxl
import pytest
from support import csv_text, failure, mixed, read, row, save

CLEAN = csv_text(mixed())
HEADER, BODY = CLEAN.split("\n", 1)
LINES = "".join(json.dumps(each) + "\n" for each in mixed())
SHORT = "test_id,condition,reference_text,asr_transcript,text_control_pass,audio_task_success,impact_level\n"
EVERYTHING = "select * exclude (trial_no) from trials"


def as_read(cli, path, *options):
    return cli("sql", path, EVERYTHING, "--json", *options).json


SAVED = {
    "semicolons": csv_text(mixed(), delimiter=";"),
    "tabs": csv_text(mixed(), delimiter="\t"),
    "bars": csv_text(mixed(), delimiter="|"),
    "all quoted, with a mark": "\ufeff" + csv_text(mixed(), quoting=1, lineterminator="\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip("\n"),
    "sep line": "sep=;\r\n" + csv_text(mixed(), delimiter=";", lineterminator="\r\n"),
    "titles": 'Voice suite, week 9\n\n"The ""test_id"" column\nis ours"\n' + CLEAN,
    "plain titles": "Voice suite\n\n,,,\n" + CLEAN,
    "blank rows": HEADER + "\n\n,,,,,,,,,,,\n" + BODY + " \t\n,,\n\n",
    "trailing delimiters": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "typed headings": HEADER.replace("_", " ").upper().replace(",", " , ") + "\n" + BODY,
    "camel case": HEADER.replace("test_id", "testId") + "\n" + BODY,
    "two files joined": "\ufeff" + csv_text(mixed()[:2]) + "\ufeff" + csv_text(mixed()[2:]),
    "index column": csv_text([{"": number, **each} for number, each in enumerate(mixed())]),
    "columns reversed": csv_text([dict(reversed(each.items())) for each in mixed()]),
    "spellings of a condition": CLEAN.replace("NLU,clean", " NLU,Clean "),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(cli, name):
    assert as_read(cli, save(SAVED[name], "saved.csv")) == as_read(cli, save(CLEAN))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "utf-8-sig"])
def test_named_encodings(cli, encoding):
    text = CLEAN.replace("balance", "relevé")
    assert as_read(cli, save(text.encode(encoding), "saved.csv"), "--encoding", encoding) == as_read(cli, save(text))


def test_other_formats_score_the_same(cli):
    wanted = cli("score", save(CLEAN)).json
    typed = [
        each | {"expected_entities_json": json.loads(each["expected_entities_json"] or "null")} for each in mixed()
    ]
    save("\ufeff" + "\r\n\r\n".join(map(json.dumps, typed)), "typed.jsonl")
    duckdb.execute(f"copy (from read_json('{save(chr(10).join(map(json.dumps, typed)), 'x.json')}')) to 'run.parquet'")
    book = openpyxl.Workbook()
    book.active.append(["Notes about the suite"])
    sheet = book.create_sheet("results")
    for cells in (["Week 9"], [], list(mixed()[0]), *(list(each.values()) for each in mixed())):
        sheet.append(cells)
    book.save("run.xlsx")
    for name in (save(LINES, "run.jsonl"), "typed.jsonl", "run.parquet", "run.xlsx"):
        assert cli("score", name).json == wanted, name


def test_transcripts_stay_as_typed(cli):
    texts = ["null", "NaN", "0042", "", "TRUE", 'say "hi", twice', "two\nlines", "#5"]
    save([row(f"T{number}", "x", text) for number, text in enumerate(texts)])
    assert [each["asr_transcript"] for each in as_read(cli, "run.csv")] == texts


def test_text_that_starts_with_a_quoted_word(cli):
    save(csv_text([row()], delimiter="\t").replace("lock my card", '"yes" he said'))
    assert as_read(cli, "run.csv")[0]["reference_text"] == '"yes" he said'


@pytest.mark.parametrize("name", ["r[1].csv", "r*.csv", "r?.csv", "it's {a,b}.csv", "back\\slash[1].csv", "run.csv.gz"])
def test_a_name_is_never_a_pattern(cli, name):
    save([row()], "r1.csv")
    assert cli("score", save(CLEAN, name)).json["n"] == 5


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("1.0", "0.0"),
        ("1,0", "0,0"),
        ("1E+00", "0E+00"),
        ("１", "０"),
        (" Y", "n "),
        ("passed", "FAILED"),
        ("WAHR", "Falsch"),
        ("VERDADERO", "FALSO"),
        ("t", "f"),
    ],
)
def test_outcomes(cli, yes, no):
    assert cli("score", save([row("A", text=yes, audio=no), row("B", text=yes, audio=yes)])).json["asr_ifr"] == 0.5


def test_the_audio_outcome_falls_back_row_by_row(cli):
    rows = [
        row("given", audio=1, intent_correct=0),
        row("second", audio="", intent_correct="no"),
        row("intents", audio="", predicted_intent=" LOCK"),
        row("keypad", audio="", expected_intent="*", predicted_intent="#"),
        row("none", audio="", predicted_intent=""),
        row("unknown", audio="timeout"),
    ]
    assert [each["audio_task_success"] for each in as_read(cli, save(rows))] == [True, False, True, False, False, None]
    notice = cli("score", "run.csv").err
    assert all(word in notice for word in ("audio_task_success", "'timeout'", "1 trial "))


def test_tiers(cli):
    typed = {"l4": "L4", "3": "L3", "2.0": "L2", " L4 critical": "L4", "L1 (benign)": "L1"}
    typed |= dict.fromkeys(["L5", "42", "2.5", "L2/L3", "L2 or L3", "high", "-1", "L2?", "1 of many", "L2 or critical"])
    save([failure(f"T{number}", tier=tier) for number, tier in enumerate(typed)])
    assert [each["impact_level"] for each in as_read(cli, "run.csv")] == list(typed.values())
    assert "counts as unlabelled" in cli("score", "run.csv").err


def test_repeated_rows_are_separate_trials(cli):
    result = cli("score", save([failure("TWICE"), failure("TWICE")]))
    assert (result.json["n"], "TWICE" in result.err) == (2, True)


def test_scored_trials_are_a_run_and_hold_no_formula(cli):
    texts = ["=SUM(A1) pay", "+1 pay", "-5 dollars", "@home", "'=quoted", " =x", "\tx"]
    save(
        [failure(text, text, "pay", tier="L2", **{"=note": text, "snr": "-5"}) for text in texts] + [row("X", text="?")]
    )
    first = cli("score", "run.csv", "--out", "one", "--group-by", "note").json
    written = read("one/scored_trials.csv")
    cells = [cell for each in written + read("one/summary.csv") for cell in (*each, *each.values())]
    assert [cell for cell in set(cells) if cell.lstrip(" ")[:1] in tuple("=+-@\t")] == ["-5"]
    assert cli("score", "one/scored_trials.csv", "--out", "two", "--group-by", "note").json == first
    assert read("two/scored_trials.csv") == written


REFUSED = {
    "no header": ("a,b\n1,2\n", "header"),
    "empty": ("", "empty"),
    "header only": (HEADER, "no complete trial"),
    "nothing complete": (csv_text([row(text="maybe")]), "'maybe'"),
    "missing column": (CLEAN.replace("asr_transcript", "heard"), "asr_transcript"),
    "no outcome": (CLEAN.replace("audio_task_success", "a").replace("expected_intent", "b"), "intent_correct"),
    "two tier columns": (CLEAN.replace("risk_tier", "Impact Level"), "two impact_level"),
    "long row": (CLEAN + "Z,clean,well, no,x,a,a,1,1,,,,Low\n", "line 7"),
    "short row after a long text": (csv_text([row("A", "one\ntwo")]) + "Z,clean\n", "line 5"),
    "stray delimiter before a blank cell": (SHORT + "A,c,pay,pay,1,1,\nB,c,press 2,1,1,1,0,\n", "line 3"),
    "quote closed rows later": (SHORT + 'A,c,pay,"pay,1,1,\nB,c,a,b,1,0,\nC,c,five inch,5",1,0,\n', "line 2: a quote"),
    "huge last row": (csv_text([row(), row("B", "x" * 20_000_000)]), "line 3"),
    "open quote": (CLEAN + 'Z,clean,"well,x,a,a,1,1,,,,Low\n', "line 7: a quote"),
    "another header": (CLEAN + ",".join(reversed(HEADER.split(","))) + "\n" + BODY, "line 7: a second header"),
    "not UTF-8": (CLEAN.replace("balance", "relevé").encode("latin-1"), "--encoding"),
    "not UTF-8, far in": ((CLEAN + BODY * 9000 + BODY.replace("balance", "é")).encode("latin-1"), "--encoding"),
    "UTF-16": (CLEAN.encode("utf-16"), "--encoding"),
    "broken entities": (csv_text([row(), row("B", found='{"a": ')]), "line 3: predicted_entities_json"),
    "row limit": (csv_text([row(), row("B", "x" * 2_200_000)]), "2 MB"),
    "word limit": (csv_text([row(), row("B", "a", "字" * 20_001)]), "line 3: asr_transcript has 20,001 words"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_cause(cli, name):
    content, words = REFUSED[name]
    result = cli("score", save(content))
    assert (result.code, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("run.jsonl", LINES + '{"test_id": \n', "line 6"),
        ("run.jsonl", LINES + "[1]\n", "line 6"),
        ("run.jsonl", LINES + json.dumps(row("B", "x" * 2_200_000)), "2 MB"),
        ("run.parquet", CLEAN, "Parquet"),
        ("run.xlsx", CLEAN, "workbook"),
    ],
    ids=range(5),
)
def test_refusals_of_other_formats(cli, name, content, words):
    result = cli("score", save(content, name))
    assert result.code == 2
    assert words in result.err


def test_texts_at_the_word_limit_are_scored(cli):
    assert cli("score", save([row("A", "a " * 20_000, "a " * 19_999 + "b")])).json["wer"] == 1 / 20_000


def test_paths_and_encodings_that_cannot_be_used(cli):
    assert "No such file" in cli("score", "absent.csv").err
    Path("loop.csv").symlink_to("loop.csv")
    assert cli("score", "loop.csv").code == 2
    assert "not a file" in cli("score", ".").err
    assert "unknown" in cli("score", save(CLEAN), "--encoding", "base64").err


def test_no_output_replaces_the_run_or_its_journal(cli):
    run = save(CLEAN, "summary.csv")
    Path("link.md").symlink_to(run)
    assert cli("score", run, "--out", ".").code == cli("report", run, "--out", "link.md").code == 2
    assert cli("report", run, "--out", "summary.csv.labels.sqlite").code == 2
    assert run.read_text() == CLEAN
    assert sorted(path.name for path in Path().iterdir()) == ["link.md", "summary.csv"]


def test_outputs_are_as_private_as_the_run(cli):
    save(CLEAN).chmod(0o600)
    cli("score", "run.csv", "--out", "out")
    assert {path.stat().st_mode & 0o777 for path in Path("out").iterdir()} == {0o600}
