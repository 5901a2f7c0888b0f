"""The recorder's pairing, conditions and NLU, with a tone for a voice and a script for a recogniser."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from cafa_tui.errors import CafaError
from cafa_tui.sample_runs.recorder.__main__ import main
from cafa_tui.sample_runs.recorder.conditions import CONDITIONS, RATE, Audio, Condition, resample
from cafa_tui.sample_runs.recorder.nlu import understand
from cafa_tui.sample_runs.recorder.pairing import pair
from cafa_tui.sample_runs.recorder.recording import record
from cafa_tui.sample_runs.recorder.suite import Case, read_suite

SAMPLES = Path(__file__).parents[2] / "sample_runs"
HEADER = "test_id,reference_text,expected_intent,expected_entities_json\n"
LOCK, UNLOCK = "A,Lock my card,lock_card,{}\n", "B,Unlock my card,unlock_card,{}\n"


def tone(hertz: float, rate: int = RATE) -> Audio:
    return (0.2 * np.sin(2 * np.pi * hertz * np.arange(rate) / rate)).astype(np.float32)


def power(audio: Audio) -> float:
    return float(np.mean(audio**2))


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Listener:
    """Hears "Lock my card" in everything, and loses its connection after `limit` trials."""

    def __init__(self, limit: int | None = None) -> None:
        self.heard: list[bytes] = []
        self.limit = limit

    def __call__(self, audio: Audio) -> str:
        if len(self.heard) == self.limit:
            raise ConnectionError
        self.heard.append(audio.tobytes())
        return "Lock my card"


@pytest.fixture
def run(tmp_path: Path) -> Callable[..., list[dict[str, str]]]:
    def run(listener: Listener, tests: str = LOCK + UNLOCK, out: str = "run.csv", **options: Any) -> Any:
        (tmp_path / "suite.csv").write_text(HEADER + tests)
        options = {"asr_version": "v1", "speak": lambda text, voice, speed: tone(440 * speed)} | options
        record(tmp_path / "suite.csv", tmp_path / out, recognise=listener, **options)
        return rows_of(tmp_path / out)

    return run


@pytest.mark.parametrize("snr_db", [15, 5])
def test_noise_has_the_stated_level(snr_db):
    speech = tone(440)
    noise = Condition("noise", snr_db=snr_db).apply(speech, "seed") - speech
    assert 10 * np.log10(power(speech) / power(noise)) == pytest.approx(snr_db, abs=0.01)


@pytest.mark.parametrize(("hertz", "kept"), [(100, 0), (1000, 1), (3000, 1), (5000, 0)])
def test_telephony_keeps_only_the_telephone_band(hertz, kept):
    heard = Condition("phone", telephony=True).apply(tone(hertz), "seed")
    assert power(heard) / power(tone(hertz)) == pytest.approx(kept, abs=0.02)


@pytest.mark.parametrize("condition", CONDITIONS, ids=lambda condition: condition.name)
def test_a_condition_is_seeded_and_never_clips(condition):
    loud = tone(440) * 5
    heard = condition.apply(loud, "one")
    assert (heard.dtype, len(heard)) == (np.float32, len(loud))
    assert np.abs(heard).max() <= 1
    assert np.array_equal(heard, condition.apply(loud, "one"))
    assert np.array_equal(heard, condition.apply(loud, "two")) == (condition.snr_db is None)


def test_resampling_keeps_pitch_and_level():
    assert np.allclose(resample(tone(440, 22_050), 22_050, RATE), tone(440), atol=1e-4)


@pytest.mark.parametrize(
    ("entities", "forms"),
    [
        ({"amount": "75"}, ["send seventy five dollars", "Send $75.", "send $75.00", "Send seventy-five bucks"]),
        ({"amount": "1100"}, ["send eleven hundred dollars", "Send $1,100", "send 1100", "11 hundred dollars"]),
        ({"amount": "20000"}, ["send twenty thousand dollars", "send $20 thousand", "send 20 thousand dollars"]),
        ({"amount": "3.05"}, ["send three dollars and five cents", "send $3.05", "send $3 and 5 cents"]),
        ({"date": "7th"}, ["pay on the seventh", "Pay on the 7th.", "pay on the 7"]),
        ({"date": "May 22"}, ["pay on May twenty-second", "pay on May 22", "pay on the 22nd of May"]),
        ({"date": "October 9"}, ["pay on October ninth", "pay on Oct. 9"]),
        ({"pin": "3104"}, ["PIN three one oh four", "pin is 3-1-0-4.", "P.I.N. 3,104", "pin 3, 1, 0, 4", "pin 31 04"]),
        ({"pin": "0077"}, ["pin zero zero double seven", "P-I-N 0077", "pin oh oh seven seven"]),
    ],
)
def test_the_nlu_ignores_form(entities, forms):
    assert [understand(text)[1] for text in forms] == [entities] * len(forms)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("lock that card", "lock_card"),
        ("un-lock that card", "unlock_card"),
        ("cancel that card", "cancel_card"),
        ("don’t cancel that card", "keep_card"),
        ("send it", "transfer_money"),
        ("do not send it", "cancel_payment"),
        ("", "unknown"),
    ],
)
def test_the_nlu_reads_actions_and_negation(text, intent):
    assert understand(text) == (intent, {})


@pytest.mark.parametrize(
    ("said", "heard", "outcomes"),
    [
        ("send fifty dollars", "Send $50.", ("1", "1")),
        ("send fifty dollars", "Send $15.", ("1", "0")),
        ("send fifty dollars", "Send $50 today.", ("1", "0")),
        ("shift fifty dollars", "Shift $50.", ("0", "0")),
        ("shift fifty dollars", "Send $50.", ("0", "1")),
    ],
)
def test_each_path_is_judged_on_intent_and_entities(said, heard, outcomes):
    (row,) = pair(Case("A", said, "transfer_money", {"amount": "50"}), {"clean": heard}, understand)
    assert (row["text_control_pass"], row["audio_task_success"]) == outcomes


def test_a_test_without_entities_is_judged_on_its_intent():
    (row,) = pair(Case("A", "send $5", "transfer_money"), {"clean": "send $9"}, understand)
    assert (row["audio_task_success"], row["expected_entities_json"]) == ("1", "")


def test_an_unsteady_nlu_gives_every_condition_the_same_control():
    answers = iter(["yes", "no", "no", "no"])
    rows = pair(Case("A", "yes", "yes"), dict.fromkeys("abc", "yes"), lambda text: (next(answers), {}))
    assert [row["text_control_pass"] for row in rows] == ["1"] * 3


def test_a_run_holds_each_test_under_each_condition(run):
    trials = [(row["test_id"], row["condition"], row["audio_task_success"]) for row in run(Listener())]
    assert trials == [(test, c.name, passed) for test, passed in (("A", "1"), ("B", "0")) for c in CONDITIONS]


def test_a_stopped_recording_resumes_with_the_same_audio(run, tmp_path):
    whole, first, second = Listener(), Listener(limit=8), Listener()
    expected = run(whole, out="whole.csv")
    with pytest.raises(ConnectionError):
        run(first)
    assert not (tmp_path / "run.csv").exists()
    with (tmp_path / "run.csv.transcripts.jsonl").open("a") as file:
        file.write('\n["cut sho')
    assert run(second) == expected
    assert first.heard + second.heard == whole.heard
    assert run(Listener(limit=0), UNLOCK + LOCK, overwrite=True) == expected[6:] + expected[:6]


@pytest.mark.parametrize(
    ("change", "recorded"),
    [
        ({"asr_version": "v2"}, 12),
        ({"seed": 1}, 12),
        ({"tests": LOCK + "B,Unlock it,unlock_card,{}\n"}, 6),
        ({"understand": lambda text: ("unknown", {})}, 0),
    ],
)
def test_only_what_a_change_touches_is_recorded_again(run, change, recorded):
    before, listener = run(Listener()), Listener()
    run(listener, overwrite=True, **change)
    assert (len(before), len(listener.heard)) == (12, recorded)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "may hold labels"),
        ({"out": "suite.csv", "overwrite": True}, "is the suite"),
        ({"out": "new.csv", "clips": ["A:loud"]}, "no trial A:loud"),
        ({"tests": LOCK + LOCK}, "line 3: A is used twice"),
        ({"tests": "A,Lock,lock_card,[1]\n"}, "line 2: expected_entities_json"),
        ({"tests": "A,No, lock it,lock_card,{}\n"}, "line 2: more cells"),
        ({"tests": "A,,lock_card,{}\n"}, "reference_text is empty"),
        ({"tests": ""}, "no tests"),
    ],
)
def test_bad_input_is_refused_before_anything_is_recorded(run, options, message):
    run(Listener())
    with pytest.raises(CafaError, match=message):
        run(Listener(limit=0), asr_version="v2", **options)


def test_the_command_reports_an_error_without_a_traceback(tmp_path, capsys):
    assert main([str(tmp_path / "run.csv"), "--suite", str(tmp_path / "absent.csv")]) == 2
    assert "Cannot read" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["baseline.csv", "candidate.csv"])
def test_a_sample_run_is_what_the_suite_and_the_nlu_make_of_its_transcripts(name):
    rows = rows_of(SAMPLES / name)
    heard = {(row["test_id"], row["condition"]): row["asr_transcript"] for row in rows}
    expected = [
        trial
        for case in read_suite(SAMPLES / "suite.csv")
        for trial in pair(case, {c.name: heard[case.test_id, c.name] for c in CONDITIONS}, understand)
    ]
    assert [{column: row[column] for column in expected[0]} | {"impact_level": ""} for row in rows] == expected


def test_the_clips_are_small_and_belong_to_the_candidate():
    clips = {SAMPLES / row["audio_path"] for row in rows_of(SAMPLES / "candidate.csv") if row["audio_path"]}
    assert clips == set((SAMPLES / "audio").iterdir())
    assert sum(clip.stat().st_size for clip in clips) < 500_000
