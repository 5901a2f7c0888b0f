import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
from support import failure, read, row, running, sample, save


def query(cli, columns, where="is_failure"):
    return [
        tuple(each.values())
        for each in cli("sql", "run.csv", f"select {columns} from trials where {where}", "--json").json
    ]


NONE = {"predicted_intent": "none"}
CASES = [
    ("yes", "", {}, "nothing_heard", "yes"),
    ("freeze my debit card", "my debit card", NONE, "start_lost", "freeze"),
    ("put it into checking", "put it into", {"expected": {"to": "checking"}, "found": {}}, "end_lost", "checking"),
    ("stop it", "so so so so so so so so", {}, "invented", "stop it"),
    ("stop the card", "stop the card and subscribe", {}, "invented", ""),
    ("that is all", "это всё", {}, "wrong_language", "that is all"),
    (
        "now pay sixty dollars",
        "how pay $16",
        {"expected": {"amount": 60}, "found": {"amount": 16}},
        "number",
        "sixty dollars",
    ),
    ("I don't want the loan", "I want the lone", {}, "negation", "don't"),
    ("send ninety dollars home", "and $90 home", NONE, "word", "send"),
    ("tell me my savings balance", "well he buys a thing", {}, "garbled", "tell me my savings balance"),
    ("pay forty dollars", "Pay $40.", {}, "form", "forty dollars"),
    ("I do not agree", "I don't agree", {}, "form", "do not"),
    ("lock it", "Lock it!", {}, "form", None),
    ("lock it", "lock it", {}, "not_repeatable", None),
    ("lock it", "look it", {"text": 0}, "nlu", None),
]


def test_each_cause_and_its_culprit(cli):
    save(
        [failure(f"T{number}", said, heard, **more) for number, (said, heard, more, *_) in enumerate(CASES)]
        + [row("OK")]
    )
    assert query(cli, "failure_cause, culprit_words") == [case[3:] for case in CASES]
    assert query(cli, "failure_cause, fix_group", "not is_failure") == [(None, None)]


def test_an_error_that_passing_trials_have_too_is_a_bystander(cli):
    passes = [row(f"P{number}", f"lock the card {word}", f"lock the cart {word}") for number, word in enumerate("abcd")]
    save(passes + [failure(f"F{word}", "lock the card", f"{word} the cart", **NONE) for word in ("look", "luck")])
    (fix,) = cli("backlog", "run.csv", "--json").json
    assert (fix["name"], fix["failures"], fix["heard_as"], fix["asr_ifr_gain"]) == (
        "“lock” is misheard",
        2,
        ["look", "luck"],
        2 / 6,
    )


def test_a_stock_sentence_and_a_transcript_that_also_passed(cli):
    stock = [failure(f"S{said}", said, "thanks for watching") for said in ("pay my bill", "lock it", "what is due")]
    save([*stock, failure("A"), row("A", heard="look my card", condition="noise")])
    fixes = cli("backlog", "run.csv", "--json").json
    assert [(fix["cause"], fix["failures"], fix["owner"]) for fix in fixes] == [
        ("invented", 3, "ASR team"),
        ("not_repeatable", 1, "NLU team"),
    ]


def test_the_demo_is_a_short_list(cli):
    counts = [fix["failures"] for fix in cli("backlog", sample("candidate.csv"), "--json").json]
    assert sum(counts) == 278 and len(counts) <= 60 and sum(counts[:15]) >= 0.7 * 278 and max(counts) <= 278 / 3


def test_a_fix_says_where_it_concentrates_only_beyond_chance(cli):
    def run(fails):
        rows = [
            (failure if fails(test, voice) else row)(f"T{test}", voice=voice) for test in range(12) for voice in "abc"
        ]
        rows = [each | {"condition": each["voice"]} for each in rows]
        return cli("backlog", save(rows), "--json").json[0]["concentrates"]

    assert run(lambda test, voice: voice == "b").startswith("100% under")
    assert run(lambda test, voice: "abc"[test % 3] == voice) is None


def test_hints_and_fixes_hold_no_secret_and_the_suite_holds_each_failing_test(cli):
    secret = failure("B", "my password is zebra", "my password is cobra", **NONE)
    save([failure("A", **NONE), failure("A", condition="noise", **NONE), secret, row("C")])
    shown = cli("backlog", "run.csv", "--hints", "hints.txt", "--suite", "suite.csv", "--json").out
    shown += str(query(cli, "culprit_words, culprit_heard, fix_group")) + cli("show", "run.csv", "B", "--json").out
    assert Path("hints.txt").read_text() == "lock\n" and "zebra" not in shown and "cobra" not in shown
    assert [each["test_id"] for each in read("suite.csv")] == ["A", "B"]


def clip(name, before=0.3, level=0.3, **options):
    sound = np.clip(level * np.sin(np.arange(8000) / 3), -1, 1)
    soundfile.write(name, np.pad(sound, (int(8000 * before), 2400)), 8000, **options)
    return name


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.wav", {"before": 0, "subtype": "ULAW"}, "start was probably cut off"),
        ("a.flac", {"level": 3}, "it clips"),
        ("a.wav", {"level": 0.003}, "very quiet"),
        ("a.wav", {"level": 0}, "silent"),
        ("a.mp3", {}, "silence 0.3"),
    ],
)
def test_the_clip_says_what_is_wrong_with_it(cli, name, options, words):
    save([failure(heard="my card", audio_path=clip(name, **options))])
    assert words in cli("show", "run.csv", "A").out


def test_a_missing_broken_or_huge_clip_gets_a_line(cli):
    soundfile.write("huge.flac", np.zeros(601 * 1000), 1000)
    save([failure(name, audio_path=name) for name in ("gone.wav", save("RIFF", "bad.wav"), "huge.flac")])
    told = [
        cli("show", "run.csv", name, "--json").json["clip"]["trouble"] for name in ("gone.wav", "bad.wav", "huge.flac")
    ]
    assert all(words in text for words, text in zip(("not found", "broken", "limit"), told, strict=True))


async def test_the_culprit_is_marked_on_the_clip_and_the_backlog_opens_on_fixes():
    timings = [{"word": word, "start": at / 2, "end": at / 2 + 0.4} for at, word in enumerate(["look", "my", "card"])]
    save(
        [
            failure(
                audio_path=clip("a.wav"),
                word_timings=json.dumps(timings),
                asr_alternatives='["luck my card", "lock my car"]',
            )
        ]
    )
    async with running(size=(100, 40)) as app:
        assert "wrong word (guess)" in app.text
        await app.type("enter")
        assert "^^^ l plays it" in app.text and "choice number 3 had it right" in app.text
        await app.type("]")
        assert "“lock” is misheard as look" in app.text and "Boost the words" in app.text


def test_show_gives_a_large_runs_cause_without_the_others(cli):
    run = save([*(row(f"T{n}") for n in range(21_000)), failure("PAY", "pay sixty dollars", "pay sixteen dollars")])
    shown = cli("show", run, "PAY").out
    assert "a number changed: sixty → sixteen" in shown and "-teen" in shown
