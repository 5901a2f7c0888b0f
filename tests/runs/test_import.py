import gzip
import json
import os
import shutil
import time
from pathlib import Path

import openpyxl
import pytest
from support import ROOT, failure, read, row, save, tiers

from cafa_tui.review.importing.draft import Draft, run_made_from
from cafa_tui.review.importing.steps import run_import
from cafa_tui.ui.mapping import MappingApp

SUITE = "test_id,reference_text,expected_intent\nA,pay my bill,pay\nB,lock my card,lock\n"
TEXT = "test_id,intent\nA,pay\nB,lock\n"
AUDIO = "test_id,asr_transcript,intent\nA,pay my bill,pay\nB,look my card,none\n"


@pytest.fixture
def imported(cli):
    def run(*options, suite=SUITE, text=TEXT, audio=AUDIO, name="audio.csv"):
        sides = [("--suite", suite, "suite.csv"), ("--text", text, "text.csv"), ("--audio", audio, name)]
        given = [word for option, content, file in sides if content for word in (option, save(content, file))]
        return cli("import", "--out", "run.csv", *given, *options)

    return run


def outcomes():
    return [(each["test_id"], each["text_control_pass"], each["audio_task_success"]) for each in read()]


def test_the_samples_import_by_their_recipe_and_next_week_keeps_the_condition(cli):
    shutil.copytree(ROOT / "sample_runs/results", "results")
    made = cli("import", "--recipe", "results/phone.recipe.toml", "--out", "runs/run.csv", "--json").json
    assert [made[f"{name}_count"] for name in ("healthy", "speech_attributable", "downstream_or_test")] == [2, 2, 1]
    shutil.copyfile("results/phone.jsonl", "week-2.jsonl")
    assert cli("import", "--recipe", "runs/run.recipe.toml", "--audio", "week-2.jsonl", "--out", "run.csv").code == 0
    assert read() == read("runs/run.csv")
    assert cli("score", "run.csv").json["ceer"] == 0.5


LINES = [{"test_id": "A", "asr_transcript": "pay my bill", "intent": "pay"}]
LINES += [{"test_id": "wav/b.wav", "asr_transcript": "look my card", "intent": None}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\ufeffNightly results\n\n" + AUDIO.replace(",", ";").replace("\n", "\r\n") + ";;\r\n"),
        ("a.csv.gz", gzip.compress(AUDIO.encode())),
        ("a.txt", AUDIO.replace(",", "\t")),
        ("a.json", "\ufeff" + json.dumps(LINES, indent=2)),
        ("a.json", json.dumps({"version": 2, "rows": LINES})),
        ("a.jsonl.gz", gzip.compress("\n".join(map(json.dumps, LINES)).encode())),
    ],
    ids=["excel", "gzip", "tabs", "array", "wrapped", "lines"],
)
def test_every_way_of_saving_gives_the_same_run(imported, name, content):
    assert imported(audio=content, name=name).err == ""
    assert outcomes() == [("A", "1", "1"), ("B", "1", "0")]


def test_nothing_is_dropped_in_silence(imported):
    told = imported(text="test_id,intent\nB,lock\nA,pay\n", audio=AUDIO.replace("A,", "Z,")).out
    assert outcomes() == [("A", "1", "missing"), ("B", "1", "0")]
    assert "with no test: 1, such as Z" in told and "incomplete: 1, such as A" in told


def test_a_source_with_no_ids_is_joined_on_its_words(imported):
    imported(suite="utterance,expected_intent\nPay my bill.,pay\n", text="reference_text,intent\npay my bill,pay\n",
             audio="reference_text,asr_transcript,intent\npay my bill,bay my bill,none\n")  # fmt: skip
    assert [each[1:] for each in outcomes()] == [("1", "0")]


def test_a_suite_may_list_each_tests_clips(imported):
    suite = json.dumps(
        [{"test_id": "A", "reference_text": "hi", "intent": "hi", "clips": [{"f": "1.wav"}, {"f": "2.wav"}]}]
    )
    audio = "audio_path,asr_transcript,intent\nx/2.wav,high,none\nx/1.wav,hi,hi\n"
    imported(
        "--suite",
        save(suite, "s.json"),
        "--map",
        "suite.audio_path=clips[*].f",
        suite="",
        text="test_id,passed\nA,OK\n",
        audio=audio,
    )
    assert outcomes() == [("A", "1", "0"), ("A", "1", "1")]


@pytest.mark.parametrize(
    ("options", "sides", "words"),
    [
        ([], {"text": TEXT + "A,lock\n"}, "text.csv, records 1 and 3"),
        ([], {"audio": AUDIO + "a.wav,x,y\n"}, "matches twice"),
        ([], {"suite": SUITE + "A,other,pay\n"}, "matches twice"),
        ([], {"audio": "test_id,asr_transcript\nQ,x\n"}, "No record of audio.csv matches"),
        ([], {"audio": "test_id,asr_transcript\nA,x\n"}, "--nlu"),
        ([], {"audio": AUDIO + "C,x,y,z\n"}, "audio.csv, line 4"),
        ([], {"audio": '{"test_id": "A"}\n{"test_id": \n', "name": "a.jsonl"}, "a.jsonl, line 2"),
        ([], {"audio": '[{"test_id": "A"},\n{"test_id" 1}]', "name": "a.json"}, "a.json, line 2"),
        ([], {"audio": "utt1 hello (a)\nutt2 bye (b)\n", "name": "hyp"}, "--shape kaldi or --shape trn"),
        ([], {"audio": AUDIO.replace("look", "a " * 20_001)}, "limit is 20,000"),
        (["--map", "audio.intent=intnet"], {}, "Did you mean 'intent'"),
        (["--map", "voice=(from read_text('suite.csv'))"], {}, "read_text() cannot be used"),
        (["--map", "entities='oops'"], {}, "predicted_entities_json is neither"),
    ],
    ids=range(13),
)
def test_bad_input_is_named_and_nothing_is_written(imported, options, sides, words):
    result = imported(*options, **sides)
    assert result.code == 2 and words in result.err
    assert not list(Path().glob("*run*"))


def test_a_recipe_cannot_hold_a_command(cli):
    save('nlu = "cmd:touch ran"', "r.toml")
    assert "cannot hold that nlu" in cli("import", "--recipe", "r.toml", "--out", "run.csv").err


def test_overwriting_keeps_labels_and_typed_tiers(cli, imported):
    imported()
    save([each | {"impact_level": "L0" if each["test_id"] == "A" else ""} for each in read()])
    assert "--overwrite" in imported().err
    imported("--overwrite")
    cli("label", "run.csv", "L4", "--trial", "B", "--reviewer", "ana")
    imported("--overwrite")
    assert tiers() == ["L0", "L4"]


def test_a_run_judged_by_meaning_says_so_and_is_not_compared_with_a_paired_one(cli, imported):
    save("SEND { FIFTY / 50 } { UH / @ } DOLLARS (a)\nSEND SIXTY DOLLARS (b)\n", "ref")
    imported(
        "--suite",
        "ref",
        "--judge",
        "meaning",
        suite="",
        text="",
        audio="send 50 dollars (A)\nsend $16 (B)\n",
        name="hyp",
    )
    assert outcomes() == [("a", "1", "1"), ("b", "1", "0")] and read()[0]["reference_text"] == "SEND 50 DOLLARS"
    assert cli("score", "run.csv").json["judged_by"] == "meaning"
    save([{name: cell for name, cell in each.items() if name != "judged_by"} for each in read()], "paired.csv")
    result = cli("compare", "--baseline", "paired.csv", "--candidate", "run.csv", "--no-ceer-gate")
    assert result.code == 2 and "cannot be compared" in result.out


TIMED = {"word": "look", "start": 0.5, "end": 0.9}
CLIPS = {
    "whisper": {"text": " look my "
"card", "segments": [{"words": [TIMED | {"word": " look", "probability": 0.4}]}], "language": "en"},
    "transcribe": {"jobName": "j", "results": {
        "transcripts": [{"transcript": "look my card"}],
        "items": [{"type": "pronunciation", "start_time": "0.5", "end_time": "0.9",
                   "alternatives": [{"content": "look", "confidence": "0.4"}]},
                  {"type": "punctuation", "alternatives": [{"content": "."}]}],
        "segments": [{"alternatives": [{"transcript": "look my card"}, {"transcript": "lock my card"}]}]}},
    "deepgram": {"metadata": {}, "results": {"channels": [{"alternatives": [
        {"transcript": "look my "
"card", "confidence": 0.8, "words": [TIMED | {"confidence": 0.4}]}, {"transcript": "lock my card"}]}]}},
    "google": {"results": [
        {"alternatives": [{"transcript": "look",
                           "words": [{"word": "look", "startTime": "0.5s", "endOffset": "0.9s", "confidence": 0.4}]},
                          {"transcript": "lock"}]},
        {"alternatives": [{"transcript": " my card"}]}]},
}  # fmt: skip


@pytest.mark.parametrize("shape", CLIPS)
def test_a_folder_of_clips_keeps_timings_and_alternatives(cli, imported, shape):
    Path("noisy").mkdir()
    save(json.dumps(CLIPS[shape], indent=1), "noisy/B.wav.json")
    assert imported("--audio", "noisy", "--judge", "meaning", text="", audio="").code == 0
    trial = read()[1]
    assert (trial["condition"], trial["asr_transcript"]) == ("noisy", "look my card")
    assert json.loads(trial["word_timings"]) == [TIMED | {"confidence": 0.4}]
    assert trial.get("asr_alternatives") == (None if shape == "whisper" else '["lock my card"]')
    assert "look" not in cli("sql", "run.csv", "select word_timings from trials").out


def lex(said, amount, result):
    user = {
        "input": {
            "utteranceInput": {"audioInput": {"audioFileS3Location": "s3://b/1.wav"}}
            if said
            else {"textInput": "pay fifty"}
        },
        "expectedOutput": {"intent": {"name": "Pay", "slots": {"amount": {"value": "50"}}}, "transcript": "pay fifty"},
        "actualOutput": {"intent": {"name": "Pay", "slots": {"amount": {"value": amount}}}, "transcript": said},
        "intentMatchResult": "Matched",
        "slotMatchResult": result,
    }
    items = [{"recordNumber": 1, "turnResult": {"user": user}}, {"recordNumber": 2, "turnResult": {"agent": {}}}]
    return json.dumps({"testExecutionResults": {"utteranceLevelTestResults": {"items": items}}}, indent=1)


def dialogflow(said, differences):
    turn = {"userInput": {"input": {"text": {"text": said}}}, "virtualAgentOutput": {"differences": differences}}
    return json.dumps({"testCaseResults": [{"name": "agents/a/testCases/c1/results/r", "conversationTurns": [turn]}]})


def rasa(said, amount):
    return {
        "text": said,
        "intent": {"name": "pay"},
        "entities": [{"entity": "amount", "value": amount}],
        "test_id": "A",
    }


@pytest.mark.parametrize(
    ("suite", "text", "audio"),
    [
        ("", lex(None, "50", "Matched"), lex("pay fifteen", "15", "Mismatched")),
        ("", dialogflow("pay fifty", []), dialogflow("pay fifteen", [{"type": "PARAMETERS"}])),
        ("test_id,utterance,intent,entities\nA,pay "
"fifty,pay,amount=50\n", json.dumps([rasa("pay fifty", "50")]), json.dumps([rasa("pay fifteen", 15)])),
        ("", json.dumps([{"text": "pay fifty", "intent": "pay", "intent_prediction": {"name": "pay"}}]),
         json.dumps({"audio_filepath": "a.wav", "text": "pay fifty", "pred_text": "pay fifteen", "intent": "none"})),
    ],
    ids=["lex", "dialogflow", "rasa replies", "rasa test and nemo"],
)  # fmt: skip
def test_known_shapes_need_no_map(imported, suite, text, audio):
    assert imported(suite=suite, text=text, audio=audio, name="audio.json").err == ""
    (trial,) = read()
    assert (trial["reference_text"], trial["asr_transcript"], *outcomes()[0][1:]) == (
        "pay fifty",
        "pay fifteen",
        "1",
        "0",
    )


@pytest.mark.parametrize(
    ("found", "ceer"),
    [
        ({"amount": {"value": {"originalValue": "fifty", "interpretedValue": "50"}, "shape": "Scalar"}, "to": None}, 0),
        ({"amount": {"value": {"interpretedValue": "15", "resolvedValues": []}}}, 2),
        ({"amount": {"values": [{"value": "50"}]}}, 0),
        ({"amount": {"amount": 50, "currency": "USD"}}, 0),
        ([{"name": "amount", "type": "money", "value": {"value": 50, "unit": "$"}}], 0),
        ([{"type": "amount", "filler": "fifty"}, {"type": "to", "filler": "x"}], 1),
        ("amount = 50;", 0),
        ("amount=1,500; note=a=b", 3),
    ],
)
def test_other_tools_entity_cells(cli, found, ceer):
    assert cli("score", save([row(expected={"amount": 50}, found=found)])).json["ceer"] == ceer


def test_a_call_shows_its_turns_in_order_and_passes_only_whole(cli):
    save([failure(turn=10), row(turn=1), failure(turn=2), row("B", turn=1), row("C", turn=1, audio="skipped")])
    figures = cli("score", "run.csv").json
    assert (figures["conversation_count"], figures["conversation_success"]) == (2, 0.5)
    turns = cli("show", "run.csv", "A", "--json").json["dialogue"]
    assert [(each["turn"], each["mark"]) for each in turns] == [
        ("1", None),
        ("2", "first failure"),
        ("10", "follows it"),
    ]


async def test_a_vendors_workbook_is_mapped_on_screen_and_next_weeks_remembers(cli):
    book = openpyxl.Workbook()
    for cells in (["Weekly report"], ["Case #", "Utterance", "Engine", "Text result", "Voice result"],
                  [1, "my pin is 4821", "my pen is 4821", "PASS", "FAIL"]):  # fmt: skip
        book.active.append(cells)
    book.save("week-1.xlsx")
    book.save("week-2.xlsx")
    assert "cafa-tui import --out week-1-run.csv --audio week-1.xlsx --map" in cli("score", "week-1.xlsx").err
    draft = Draft(Path("week-1.xlsx"))
    app = MappingApp(draft)
    async with app.run_test() as pilot:
        await pilot.press("enter", "down", "down", "right", "right", "right")
        screen = "\n".join(strip.text for strip in app.screen._compositor.render_strips())
        assert "1 speech" in screen and "4821" not in screen
        await pilot.press("enter")
    run_import(app.return_value, draft.out)
    assert read("week-1-run.csv")[0]["asr_transcript"] == "my pen is 4821"
    assert Draft(Path("week-2.xlsx")).recipe.maps["asr_transcript"] == "Engine"


def test_one_clips_json_is_known_by_its_name_and_an_error_reply_is_no_result(imported):
    Path("noisy").mkdir()
    save(json.dumps(CLIPS["deepgram"]), "noisy/B.json"), save('{"err_code": "Bad Request"}', "noisy/A.json")
    for source in "noisy", "noisy/B.json":
        assert imported("--audio", source, "--judge", "meaning", "--overwrite", text="", audio="").code == 0
        assert [(each["asr_transcript"], each["audio_task_success"]) for each in read()[:2]] == [
            ("", "missing"),
            ("look my card", "0"),
        ]


def test_an_id_in_json_stays_as_it_is_written(cli):
    save("test_id,reference_text\n1.1,balance\n1.10,agent\n", "s.csv")
    save('{"test_id": 1.10, "asr_transcript": "agent"}\n{"test_id": 1.1, "asr_transcript": "balance"}\n', "a.jsonl")
    cli("import", "--suite", "s.csv", "--audio", "a.jsonl", "--judge", "meaning", "--out", "run.csv")
    assert [each["asr_transcript"] for each in read()] == ["balance", "agent"]


def test_entities_on_the_text_path_alone_are_refused(cli):
    save("test_id,reference_text,expected_intent,expected_entities_json\nA,pay fifty,pay,amount=50\n", "s.csv")
    save("test_id,intent,entities\nA,pay,amount=50\n", "t.csv")
    save("test_id,asr_transcript,intent,slots\nA,pay fifteen,pay,amount=15\n", "a.csv")
    line = "import", "--suite", "s.csv", "--text", "t.csv", "--audio", "a.csv", "--out", "run.csv"
    assert "--map audio.entities=COLUMN" in cli(*line).err
    assert cli(*line, "--map", "audio.entities=slots", "--json").json["speech_attributable_count"] == 1


def test_a_recipe_written_by_hand_is_never_replaced(imported):
    own = save('# Ours\nsuite = "other.csv"\n', "run.recipe.toml")
    assert "written by hand" in imported().err and own.read_text().startswith("# Ours")


def test_a_file_that_was_mapped_leads_to_its_run_until_it_is_saved_again():
    path = save("Case,Utterance,Heard,Text pass,Audio pass\nA,lock it,look it,1,0\n", "vendor.csv")
    draft = Draft(path)
    assert run_made_from(path) is None
    run_import(draft.recipe, draft.out)
    assert run_made_from(path) == draft.out
    os.utime(path, (time.time() + 5,) * 2)
    assert run_made_from(path) is None
