from itertools import product
from xml.etree import ElementTree

import pytest
from scipy.stats import binomtest
from support import failure, row, save

from cafa_tui.review.comparing.chance import p_value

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
    assert verdict["failed"] == ["ASR-IFR", "Audio accuracy"]
    assert all(
        words in verdict["text"]
        for words in ("rose by 4 points", "2 points past", "Do not release yet", "ASR team", "T2 clean, T3 clean")
    )


def test_a_dead_nlu_fails_although_it_lowers_asr_ifr(gate):
    verdict = gate(suite(5), suite(controls=50))
    assert verdict["failed"] == ["Text control accuracy", "Audio accuracy"]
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
    assert gate(suite(), stripped)["failed"] == ["Same suite", "CEER"]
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
    assert (verdict["passed"], [each["test_id"] for each in verdict["new_high_risk"]]) == (False, ["T1"])
    assert gate(before, after, "--max-new-high-risk", "1")["passed"]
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
    assert not gate(summary(0.1), summary(0.1).replace("0.9,1.0", "0.8,1.0"))["passed"]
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
    assert p_value({1: broke, -1: fixed}) == pytest.approx(binomtest(broke, broke + fixed).pvalue)


def test_the_p_value_flips_whole_tests():
    changes = [3, 3, 1, 1, 1, -1, 2, -2, 6]
    as_large = [
        abs(sum(c * s for c, s in zip(changes, signs, strict=True))) >= 14 for signs in product((1, -1), repeat=9)
    ]
    assert p_value({3: 2, 1: 3, -1: 1, 2: 1, -2: 1, 6: 1, 0: 40}) == pytest.approx(sum(as_large) / 512)
    assert p_value({1: 3100, -1: 2900, 2: 1000, -2: 1000}) == pytest.approx(0.0926, abs=0.001)


def changed(rows, places, **cells):
    return [each | cells if place in places else each for place, each in enumerate(rows)]


SWAP = changed(suite(), [9], audio_task_success=0)


def test_audio_that_breaks_where_text_fails_too(gate):
    lucky = changed(suite(), range(20), text_control_pass=0)
    worse = changed(lucky, range(20), audio_task_success=0)
    assert gate(lucky, worse)["failed"] == ["Audio accuracy"]
    assert gate(lucky, worse, "--max-task-drop", "0.4")["passed"]


@pytest.mark.parametrize("risk", ["High", " CRITICAL"])
def test_a_high_risk_trial_may_not_newly_fail(gate, risk):
    assert gate(suite(1), SWAP)["passed"]
    assert gate(suite(1), changed(SWAP, [9], risk_tier=risk))["failed"] == ["New high-risk failures"]


def test_risk_tiers_that_are_not_understood_are_named_until_the_policy_lists_them(gate):
    before, after = (
        changed(changed(rows, range(50), risk_tier="P2"), [9], risk_tier="P0") for rows in (suite(1), SWAP)
    )
    assert "holds only P0, P2" in gate(before, before)["text"]
    save('high_risk = ["p0"]', "cafa-policy.toml")
    assert (gate(before, before)["passed"], gate(before, after)["new_high_risk_count"]) == (True, 1)


def test_a_new_l4_failure(gate):
    grave = changed(SWAP, [9], impact_level="L4")
    assert gate(suite(1), grave)["failed"] == ["New L4 failures"]
    assert gate(suite(1), grave, "--max-new-critical", "1")["passed"]


@pytest.mark.parametrize(("column", "options"), [("condition", []), ("language", []), ("voice", ["--slice", "voice"])])
def test_one_slice_that_collapses_fails_and_a_small_rise_is_only_investigated(gate, column, options):
    def run(failing):
        rows = [each | {column: "de" if place < 25 else "fr"} for place, each in enumerate(suite())]
        return changed(rows, failing, audio_task_success=0)

    verdict = gate(run(range(8)), run(range(25, 33)), *options)
    assert (verdict["failed"], "under fr" in verdict["text"]) == ([f"ASR-IFR by {column}"], True)
    verdict = gate(run([0, 1]), run([30, 31]), *options)
    assert (verdict["passed"], "may be chance" in verdict["text"]) == (True, True)


def test_another_expected_answer_is_another_test_and_another_spelling_is_not(gate):
    for cells in ({"expected_intent": "other"}, {"expected_entities_json": '{"amount": 6}'}):
        verdict = gate(suite(), changed(suite(), [3], **cells), "--no-ceer-gate")
        assert (verdict["failed"], verdict["shared"]) == (["Same suite"], 49)
    assert gate(suite(), changed(suite(), [3], expected_entities_json="{'Amount': 'five'}", expected_intent="LOCK"))[
        "passed"
    ]


def test_sides_that_are_judged_differently_or_share_little_fail(gate):
    assert "Same judging" in gate(suite(5), changed(suite(5), range(5), audio_task_success=""))["failed"]
    assert gate(suite(), suite()[:24], "--common-trials")["failed"] == ["Same suite"]


def test_repeats_pair_by_their_columns_whatever_their_order_and_version(gate):
    def run(version):
        rows = [row(heard="a", voice="child", **ENTITIES), failure(heard="b", voice="adult", **ENTITIES)]
        return [each | {"nlu_version": version, "asr_transcript": each["asr_transcript"] + version} for each in rows]

    verdict = gate(run("1"), run("2")[::-1])
    assert (verdict["passed"], verdict["broke_count"], verdict["shared"]) == (True, 0, 2)
    assert all(words in verdict["text"] for words in ("nlu_version 1", "nlu_version 2", "NLU version differs"))


def test_where_junit_and_markdown(gate, cli):
    assert gate(suite(), suite(9), "--where", "trial_no > 9")["passed"]
    sides = "compare", "--baseline", "a.csv", "--candidate"
    result = cli(*sides, "b.csv", "--junit", "ci/gate.xml", "--markdown")
    failed = ElementTree.parse("ci/gate.xml").findall(".//testcase[failure]")
    assert ([case.get("name") for case in failed], result.code) == (["ASR-IFR", "Audio accuracy"], 2)
    assert "| ASR-IFR | 0.0% | 18.0% |" in result.out
    assert "the same file" in cli(*sides, "a.csv").out
    assert "would overwrite" in cli(*sides, "b.csv", "--junit", "a.csv").err
