"""The acoustic conditions, and the demo's NLU."""

import numpy as np
import pytest
from support import ROOT, read

from cafa_tui.systems.conditions import CONDITIONS, RATE, Audio, Condition, quicken, resample
from cafa_tui.systems.demo.nlu import understand

SAMPLES = ROOT / "sample_runs"


def tone(hertz: float, rate: int = RATE) -> Audio:
    return (0.2 * np.sin(2 * np.pi * hertz * np.arange(rate) / rate)).astype(np.float32)


def power(audio: Audio) -> float:
    return float(np.mean(audio**2))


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


def test_a_quickened_recording_keeps_its_pitch():
    quick = quicken(tone(440), 1.6)
    assert (len(quick), round(np.abs(np.fft.rfft(quick, RATE)).argmax(), -1)) == (10_000, 440)


def test_the_clips_are_small_and_belong_to_the_candidate():
    clips = {SAMPLES / row["audio_path"] for row in read(SAMPLES / "candidate.csv") if row["audio_path"]}
    assert clips == set((SAMPLES / "audio").iterdir())
    assert sum(clip.stat().st_size for clip in clips) < 500_000
