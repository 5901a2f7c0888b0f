"""Replay, record and import --nlu, against real functions, processes and servers."""

import json
import re
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations
from pathlib import Path

import pytest
from support import COMMAND, ROOT, failure, read, row, running, sample, save

import cafa_tui
from cafa_tui.analysis.causes import CAUSES, examine
from cafa_tui.model import Calling
from cafa_tui.review.running.both_paths import outcomes
from cafa_tui.scoring.causes.suspects import repaired
from cafa_tui.systems.asking import Asker, Question

HEARD = "test_id,reference_text,asr_transcript,expected_intent\nA,lock it,look it,lock\nB,lock it now,lock now,lock\n"
PROGRAM = """import json, random, sys, time
for line in sys.stdin:
    text = json.loads(line)["text"]
    print(text, file=open("asked", "a"), flush=True)
    answer = json.dumps({"intent": "lock" if "lock" in text else "none"})
    if "look" in text:
        FAULT
    print(answer, flush=True)
"""


def program(fault="pass"):
    return f"cmd:{sys.executable} {save(PROGRAM.replace('FAULT', fault), 'nlu.py')}"


@pytest.fixture
def imported(cli):
    return lambda *options: cli("import", "--audio", save(HEARD, "heard.csv"), "--out", "run.csv", *options)


def audio_outcomes():
    return [each["audio_task_success"] for each in read()]


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            served.requests.append((self.headers, body))
            status, answer = served.reply(body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    served = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    served.requests, served.url = [], f"http://127.0.0.1:{served.server_port}/model/parse"
    served.reply = lambda body: (200, {"intent": {"name": "lock" if b"lock" in body else "none"}, "entities": []})
    threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
    yield served
    served.shutdown()


def test_a_command_a_function_and_a_server_give_the_same_run(imported, server):
    save("def parse(text):\n    print('noise')\n    return {'success': 'lock' in text}", "my_agent.py")
    for spec in program(), "py:my_agent:parse", server.url:
        assert imported("--nlu", spec, "--overwrite", "--json").json["speech_attributable_count"] == 1
        assert audio_outcomes() == ["0", "1"]
    assert not list(Path().glob("*calls"))


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("time.sleep(60)", "no answer within 1 s"),
        ("sys.exit('out of memory')", "ended without answering: out of memory"),
        ("answer = 'hello'", "not JSON"),
        ("answer = '{}'", "neither intent nor success"),
        ("answer = json.dumps({'intent': str(random.random())})", "not repeatable"),
    ],
)
def test_a_faulty_nlu_never_blames_the_recogniser(imported, fault, words):
    result = imported("--nlu", program(fault), "--timeout", 1, "--json")
    assert words in result.err
    assert [result.json[f"{name}_count"] for name in ("speech_attributable", "incomplete", "healthy")] == [0, 1, 1]


def test_a_busy_server_is_asked_again_and_a_broken_one_gives_an_incomplete_trial(imported, server):
    plain, statuses = server.reply, iter([429])
    server.reply = lambda body: (500, "") if b"look" in body else (next(statuses, 200), plain(body)[1])
    assert "HTTP 500" in imported("--nlu", server.url).err
    assert audio_outcomes() == ["error", "1"]


def test_a_headers_secret_is_sent_and_never_printed_or_stored(imported, server, monkeypatch):
    monkeypatch.setenv("TOKEN", "sesame")
    results = [
        imported("--nlu", f"{server.url}?key=sesame", "--header", each)
        for each in ("X-Key=Bearer sesame", "Authorization: Bearer $TOKEN")
    ]
    assert [result.code for result in results] == [2, 0] and server.requests[0][0]["Authorization"] == "Bearer sesame"
    texts = [result.out + result.err for result in results] + [path.read_text() for path in Path().iterdir()]
    assert "sesame" not in "".join(texts)


def test_jobs_are_in_flight_together(imported, server):
    plain, together = server.reply, threading.Barrier(4, timeout=20)
    server.reply = lambda body: (len(server.requests) <= 4 and together.wait(), plain(body))[1]
    imported("--nlu", server.url, "--jobs", 4)
    assert audio_outcomes() == ["0", "1"] and not together.broken


def test_ctrl_c_loses_no_finished_call(imported):
    save(HEARD, "heard.csv")
    arguments = ["import", "--audio", "heard.csv", "--out", "run.csv", "--nlu", program("time.sleep(60)")]
    heed = partial(signal.signal, signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    with subprocess.Popen([*COMMAND, *arguments], preexec_fn=heed) as process:
        while not Path("asked").exists() or "look" not in Path("asked").read_text():
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) and not Path("run.csv").exists()
    Path("asked").unlink()
    imported("--nlu", program())
    assert Path("asked").read_text().splitlines()[:3] == ["look it", "lock it now", "lock now"]


def test_every_proof_on_the_demo_is_a_smallest_repair(cli):
    result = cli("replay", sample("candidate.csv"), "--nlu", "demo", "--json").json
    assert (result["proved"], result["speech_failures"]) == (196, 196) and result["calls"] < 3 * 196
    with cafa_tui.open_run("candidate.csv") as run, Asker(Calling("demo"), "nlu") as nlu:
        runner = run.session.run.analysis
        proved = dict(run.session.table("select trial_no, culprit_places from causes where culprit_proved").rows)
        answers, wanted = [], []
        for case in runner.cases(CAUSES, "attribution = 'SPEECH_ATTRIBUTABLE'"):
            pair, suspects, *_ = examine(case, runner.context(CAUSES))
            bounds = list(map(int, (proved[case.trial_no] or "").split()))
            proof = [tuple(bounds[at : at + 4]) for at in range(0, len(bounds), 4)]
            smaller = [each for size in range(len(proof) or len(suspects) + 1) for each in combinations(suspects, size)]
            for chosen in [proof] * bool(proof) + smaller:
                answer = nlu.call(Question(repaired(pair, chosen), "en"))
                answers.append(((case.inputs["expected_intent"], case.expected, "en"), answer))
                wanted.append("1" if chosen is proof else "0")
        assert outcomes(run.session.store, answers, by_entities=True) == wanted
    assert b"landlord" not in Path("candidate.csv.labels.sqlite").read_bytes()


def test_replay_asks_once_about_each_text_and_proves_nothing_with_another_nlu(cli):
    wrong = {"predicted_intent": "none"}
    save(
        [failure(name, "please lock my card", "peas look my car", **wrong) for name in "AB"]
        + [failure("C", "stop", "top", **wrong)]
    )
    result = cli("replay", "run.csv", "--nlu", program(), "--json").json
    asked = Path("asked").read_text().splitlines()
    assert (result["proved"], result["not_reproduced"], len(asked)) == (2, 1, len(set(asked)))
    assert "(proved by replay)" in cli("show", "run.csv", "A").out and "(a guess)" in cli("show", "run.csv", "C").out


def test_the_samples_are_what_the_demo_nlu_makes_of_their_transcripts(cli):
    cli("replay", sample("candidate.csv"), "--nlu", "demo", "--out", "again.csv")
    names = "test_id", "text_control_pass", "audio_task_success", "predicted_intent"
    assert [[each[name] for name in names] for each in read("again.csv")] == [
        [each[name] for name in names] for each in read("candidate.csv")
    ]


def test_record_sends_real_clips_under_each_condition(cli, server):
    clip = ROOT / "sample_runs/audio/PAY-001_fast.wav"
    server.reply = lambda body: (200, {"text": "Send $50." if body == clip.read_bytes() else "Send $15."})
    save(
        [
            {
                "test_id": "../A",
                "reference_text": "send fifty dollars",
                "intent": "transfer_money",
                "entities": '{"amount": 50}',
                "audio_path": clip,
            }
        ],
        "suite.csv",
    )
    assert (
        cli("record", "suite.csv", "--out", "run.csv", "--nlu", "demo", "--asr", server.url, "--condition", "all").code
        == 0
    )
    assert audio_outcomes() == ["1", *"00000"] and len({body for _, body in server.requests}) == 6
    assert all(Path(each["audio_path"]).is_file() and each["seed"] == "0" for each in read())


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("A,hi,x,gone.wav", "record 1: gone.wav was not found"),
        ("A,hi,x,\na,ho,x,", "twice"),
        ("A,,x,", "no reference_text"),
    ],
)
def test_a_bad_suite_is_refused_before_any_call(cli, server, rows, words):
    suite = save(f"test_id,reference_text,intent,audio_path\n{rows}\n", "suite.csv")
    assert words in cli("record", suite, "--out", "run.csv", "--nlu", server.url, "--asr", server.url).err
    assert not server.requests


def test_the_documented_walk_through(cli):
    page = (ROOT / "docs/recording.md").read_text()
    for name, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", page):
        save(code, name)
    save("def hear(path):\n    return 'look my card'", "my_asr.py")
    clip = ROOT / "sample_runs/audio/PAY-001_fast.wav"
    save(f"test_id,reference_text,expected_intent,audio_path\nA,lock my card,lock_card,{clip}\n", "my-suite.csv")
    lines = (
        re.search(r"(?s)```console\n(.*?)```", page)[1]
        .replace("whisper:openai/whisper-tiny", "py:my_asr:hear")
        .splitlines()
    )
    results = [cli(*line.split()[1:]) for line in lines]
    assert [result.code for result in results] == [0] * 4
    assert "1 of 1 speech failure" in results[1].out and "1 were fixed" in results[3].out


async def test_the_what_if_answers_as_one_types_and_r_proves():
    save([failure(expected_intent="lock_card", predicted_intent="unknown"), row("B")])
    async with running() as app:
        await app.type("E")
        assert "--nlu" in app.complaint
        app.app.state.calling = Calling("demo")
        await app.type("enter", "E")
        assert "It would fail" in app.text
        await app.type("= lock")
        assert "It would pass" in app.text
        await app.type("escape", "R")
        assert "(proved by replay)" in app.text


def test_a_stray_line_puts_no_answer_out_of_step(imported):
    imported("--nlu", program('print(json.dumps({"level": "info"}))'), "--jobs", "1")
    assert [(each["text_control_pass"], each["audio_task_success"]) for each in read()] == [("1", "error"), ("1", "1")]


def test_speech_is_not_blamed_on_an_answer_that_cannot_be_had_again(imported):
    imported("--nlu", program('if open("asked").read().count("look") > 1: sys.exit()'))
    assert audio_outcomes() == ["not repeatable", "1"]


def test_an_error_does_not_quote_the_text_and_a_noisy_module_spoils_no_json(imported):
    save("print('hi')\ndef parse(text):\n    assert 'look' not in text, text\n    return 'lock', {}", "noisy_nlu.py")
    result = imported("--nlu", "py:noisy_nlu:parse", "--json")
    assert result.json["incomplete_count"] == 1 and "AssertionError" in result.err and "look" not in result.err
