import pytest
from scipy.stats import binomtest
from support import failure, row, save

from cafa_tui.review.gate import mcnemar

ENTITIES = {"expected": {"amount": 5}, "found": {"amount": 5}}
SUMMARY = "n,wer,intent_accuracy,text_control_accuracy,asr_ifr,ceer,cier,speech_attributable_count,condition\n"


def suite(speech=0, controls=0, tier="", size=50):
    def trial(number):
        broken = number >= size - controls
        failed = number < speech or broken
        return row(f"T{number}", text=int(not broken), audio=int(not failed), tier=tier * failed, **ENTITIES)

    return list(map(trial, range(size)))


@pytest.fixture
def gate(cli):
    def run(baseline, candidate, *options):
        sides = "--baseline", save(baseline, "a.csv"), "--candidate", save(candidate, "b.csv")
        result, printed = cli("compare", *sides, *options, "--json"), cli("compare", *sides, *options)
        verdict = result.json
        assert result.code == printed.code == (0 if verdict["passed"] else 2)
        return verdict | {
            "text": printed.out,
            "failed": [c["name"] for c in verdict["checks"] if c["status"] == "fail"],
        }

    return run


def test_a_change_at_the_limit_passes_and_one_past_it_says_whose_it_is(gate):
    assert gate(suite(2), suite(3))["passed"]
    verdict = gate(suite(2), suite(4))
    assert verdict["failed"] == ["ASR-IFR"]
    assert all(words in verdict["text"] for words in ("rose by 0.04", "0.02 past", "ASR team", "T2 clean, T3 clean"))


def test_a_dead_nlu_fails_although_it_lowers_asr_ifr(gate):
    verdict = gate(suite(5), suite(controls=50))
    assert verdict["failed"] == ["Text control accuracy"]
    assert "NLU team" in verdict["text"]


@pytest.mark.parametrize("limit", ["nan", "inf", "-0.1"])
@pytest.mark.parametrize("option", ["--max-asr-ifr-delta", "--max-wer-delta", "--max-new-high-risk"])
def test_a_bad_limit_fails(gate, option, limit):
    assert not gate(suite(size=2), suite(size=2), f"{option}={limit}")["passed"]


def test_missing_ceer_fails_unless_it_is_switched_off(gate):
    assert gate([row()], [row()])["failed"] == ["CEER"]
    assert gate([row()], [row()], "--no-ceer-gate")["passed"]


def test_annotations_that_vanish_do_not_hide_errors(gate):
    stripped = [each | {"expected_entities_json": ""} for each in suite()[:-1]] + suite()[-1:]
    assert gate(suite(), stripped)["failed"] == ["CEER"]
    unrated = [each | {"risk_tier": ""} for each in suite()]
    assert not gate(unrated, unrated, "--max-new-high-risk", "0")["passed"]


def test_incomplete_trials_fail(gate):
    assert gate(suite(), [row("T0", audio="?", **ENTITIES), *suite()[1:]])["failed"] == ["Incomplete trials"]


def test_different_suites_fail_unless_only_shared_trials_are_compared(gate):
    reworded = [row("T0", "something else", **ENTITIES), *suite()[1:]]
    for candidate in (suite(9)[9:], [*suite(), failure("NEW", **ENTITIES)], reworded):
        assert "Same suite" in gate(suite(), candidate)["failed"]
        assert gate(suite(), candidate, "--common-trials")["passed"]
    assert not gate([row("A", **ENTITIES)], [row("B", **ENTITIES)], "--common-trials")["passed"]


def test_order_case_and_punctuation_do_not_make_another_suite(gate):
    retyped = [each | {"condition": "CLEAN ", "reference_text": "Lock my card."} for each in reversed(suite(3))]
    assert gate(suite(3), retyped)["passed"]


def test_wer_blocks_only_when_given_a_limit(gate):
    worse = [each | {"asr_transcript": "look my cart"} for each in suite()]
    assert "investigate" in gate(suite(), worse)["text"]
    assert gate(suite(), worse)["passed"]
    assert gate(suite(), worse, "--max-wer-delta", "0.1")["failed"] == ["WER"]


def test_the_cier_gate_takes_the_worst_case_and_says_how_many_to_label(gate):
    limit = "--max-cier-delta", "0.01"
    assert gate(suite(5, tier="L3"), suite(5, tier="L2"), *limit)["passed"]
    assert "label 5 in the candidate" in gate(suite(5, tier="L3"), suite(5), *limit)["text"]


def test_new_high_risk_entity_errors(gate):
    def risky(*found):
        return [row(f"T{n}", expected={"a": 1, "b": 2}, found=each, risk_tier="high") for n, each in enumerate(found)]

    before, after = risky({"a": 9, "b": 2}, {"a": 9, "b": 2}), risky({"a": 9, "b": 2}, {"a": 1, "b": 9})
    verdict = gate(before, after)
    assert (verdict["passed"], [each["test_id"] for each in verdict["new_high_risk"]]) == (True, ["T1"])
    after = [each | {"risk_tier": ""} for each in after]
    assert not gate(before, after, "--max-new-high-risk", "0")["passed"]


def test_limits_come_from_the_policy_unless_typed(gate):
    save("[gate]\nmax_asr_ifr_delta = 0.5", "cafa-policy.toml")
    assert gate(suite(), suite(9))["passed"]
    assert not gate(suite(), suite(9), "--max-asr-ifr-delta", "0")["passed"]


def test_summaries(gate, cli):
    def summary(ifr, n=50):
        return f"{SUMMARY}9,0,0,0,1,1,,9,clean\n{n},0,0.9,1.0,{ifr},0,,5,OVERALL\n"

    assert gate(summary(0.28), summary(0.3))["passed"]
    assert gate(summary(0.1), suite(6))["passed"]
    assert gate(summary(0.1), summary(0.1).replace(",", ";").replace(".", ","))["passed"]
    for bad in (
        summary("nan"),
        summary(""),
        summary(-0.1),
        summary(0.1).replace("0.9,1.0", "90,100"),
        summary(0.1, n=40),
    ):
        assert not gate(summary(0.1), bad)["passed"]
    assert not gate(summary(0.1), summary(0.1), "--max-cier-delta", "1")["passed"]
    cli("score", save(suite(5, tier="L2")), "--out", "out")
    assert cli("compare", "--baseline", "out/summary.csv", "--candidate", "run.csv", "--max-cier-delta", "0").code == 0


def test_cier_under_other_weights_cannot_be_compared(cli):
    cli("score", save(suite(5, tier="L2")), "--out", "out", "--policy", save("[weights]\nL2 = 1", "p.toml"))
    result = cli("compare", "--baseline", "out/summary.csv", "--candidate", "run.csv", "--max-cier-delta", "0")
    assert (result.code, "weights" in result.out) == (2, True)


@pytest.mark.parametrize(("broke", "fixed"), [(1, 0), (9, 2), (5, 5), (4000, 4200)])
def test_mcnemar(broke, fixed):
    assert mcnemar(broke, fixed) == pytest.approx(binomtest(broke, broke + fixed).pvalue)
