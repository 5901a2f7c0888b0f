import random
import re
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import failure, row, running, sample, save

from cafa_tui.policy import SENSITIVE
from cafa_tui.scoring.masking.masks import hide_text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("card 4012888877771881", "card ••••••••••••1881"),
        ("card 4012 8888-7777 1881.", "card •••• ••••-•••• 1881."),
        ("4012 8888 umm 7777 [noise] 1881 12 27 835", "•••• •••• umm •••• [noise] 1881 •• •• •••"),
        ("4012 8888 let me see 7777 1881 4444", "•••• •••• let me see •••• •••• ••••"),
        ("it is nine eight seven six five four three two one", "it is • • • • • • • • •"),
        ("double seven, uh, twenty one, oh five six seven eight", "• •, uh, • •, • • • • •"),
        ("zéro six douze trente-quatre cinquante-six soixante", "• • •• •-• •-• ••"),
        ("sıfır beş yüz otuz iki kırk beş altmış yedi doksan", "• • • • • • • • ••"),
        ("my phone number is 555 0142", "my phone number is ••• ••••"),
        ("GB12ABCD30405060708090", "••••••••••••8090"),
        ("my PIN is 7 3 5 1, thanks", "my PIN is • • • •, thanks"),
        ("7351 is my new pin", "•••• is my new pin"),
        ("my pin is $73.51", "my pin is $••.••"),
        ("the password is blue heron, do not share it", "the password is •••, do not share it"),
        ("my P.I.N. is 4821", "my P.I.N. is ••••"),
        (
            "the pin for the card that I opened last year is 4821",
            "the pin for the card that I opened last year is ••••",
        ),
        ("password: hunter2", "password: •••"),
        ("the password for my account is tulip", "the password for my account is •••"),
        ("4111 1111 and 1111 1234", "•••• •••• and •••• 1234"),
        ("it is j.doe84@example.org", "it is •••@example.org"),
        ("es ana punto ruiz arroba correo punto com", "es ••• punto ••• arroba correo punto com"),
        ("I was born on the fifth of May nineteen eighty four", "I was born on the ••• of ••• •• • •"),
        ("3/5/1984", "•/•/••••"),
        ("pay 1 250 000 € on 12 March 2025 at 10:30, then $1,250,000.50", None),
        ("I forgot my PIN so send 1500 to Ana", None),
        ("my password is locked, what is wrong", None),
        ("I opened it on March 5 1999", None),
        ("0.912345678123", None),
        ("12345678", "12345678"),
        ("nine hundred twenty one thousand four hundred sixty two dollars", None),
        ("my p in is 4821", "my p in is ••••"),
        ("the pinvalue is 4821", "the pinvalue is ••••"),
        ("my cv v2 is 123", "my cv • is •••"),
        ("I forgot my pin", None),
        ("spinning 7351", None),
        ("2026-01-02T10:11:12Z", None),
    ],
)
def test_text_on_its_own(text, shown):
    assert hide_text(text, SENSITIVE) == (shown or text)


_PIECES = ["1234", "56", "7", "nine", "twenty", "double", "hundred", "oh", "o", "uh", "and", "the", "is", "a"]
_PIECES += ["p", "i", "n", "in", "pi", "t", "pin", "pins", "password", "pass", "word", "mot", "de", "passe", "tulip"]
_PIECES += ["thousand", "at", "dot", "com", "may", "1984", "born", "cv", "v2", "v's", "ns", "l'p"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(_PIECES), max_size=8).map(" ".join))
def test_the_quick_test_clears_nothing_that_would_be_hidden(text):
    sensitive = (*SENSITIVE, "pan")
    with mock.patch("cafa_tui.scoring.masking.prefilter.SecretPrefilter.clears", return_value=False):
        thorough = hide_text(text, sensitive)
    assert hide_text(text, sensitive) == thorough


@pytest.mark.parametrize(
    "cell",
    [
        '{"\\u0070in": "heron"}',
        "{'pin': str('heron')}",
        "{'p_i_n': 'heron'}",
        "{'phone': 'seven three one five five five two six one'}",
        '{"card": 4.012e15}',
        '{"card": ["a", 4012888877771881]}',
        '{"card": {"groups": [4012, null, 77771]}}',
    ],
)
def test_a_secret_is_hidden_however_its_cell_is_written(cli, cell):
    (shown,) = cli("sql", save([failure(expected=cell)]), "from trials", "--json").json
    assert "•" in shown["expected_entities_json"]
    assert not LEAK.search(str(shown))


SECRET = [
    failure("PIN", "it is seven three five one", "it is 7359", expected={"pin": "7351"}, found={"amount": 7359}),
    failure(
        "CARD",
        "use 4012888877771881",
        "use 4012 8877 1881",
        expected={"card": 4012888877771881},
        found={"card": 40128877},
    ),
    failure("WORD", "try heron", "try hair on", expected={"login": {"accountPassword": "heron"}}, found={}),
    failure(
        "MINE", "born in leeds", "born in leads", expected={"birth place": "Leeds"}, found={"birth place": "leads"}
    ),
    failure("COLUMNS", "hello", "yellow", atmPin="7351", remark="my pin is 7351", account="4012888877771881"),
]
LEAK = re.compile(r"735\d|seven three|4012|8888|heron|hair|leeds|leads", re.IGNORECASE)


@pytest.fixture
def secrets(cli):
    save('sensitive = ["birth place"]', "cafa-policy.toml")
    cli("label", save(SECRET), "L4", "--where", "true", "--yes", "--reviewer", "ana", "--note", "card 4012888877771881")


def printed(cli, *options):
    commands = [
        ["show", "run.csv", each["test_id"], *form] for each in SECRET for form in ([], ["--json"], ["--markdown"])
    ]
    commands += [
        ["sql", "run.csv", f"from {view}", "--json"]
        for view in ("trials", "entity_diffs", "confusions", "label_history")
    ]
    commands += [
        ["sql", "run.csv", query, "--csv"]
        for query in (
            "select t from trials t",
            "select account as test_id from trials",
            "select upper(reference_text), transcript_text_entities from trials",
        )
    ]
    texts = [cli(*command, *options).out for command in [*commands, ["history", "run.csv"]]]
    for name in ("minutes.md", "minutes.html"):
        cli("report", "run.csv", "--out", name, *options)
        texts.append(Path(name).read_text())
    return texts


def test_no_command_prints_a_secret_unless_asked_to(cli, secrets):
    texts = printed(cli)
    assert all(texts)
    assert [found for text in texts for found in LEAK.findall(text)] == []
    assert all(map(LEAK.search, printed(cli, "--reveal")))


def test_the_diff_still_says_that_a_secret_changed(cli, secrets):
    assert cli("show", "run.csv", "MINE", "--json").json["entities"][0] == {
        "name": "birth_place",
        "expected": "•••",
        "predicted": "•••",
        "status": "changed",
        "errors": 2,
    }
    assert cli("show", "run.csv", "CARD", "--json").json["reference_text"] == "use ••••••××××••1881"


async def test_adding_to_a_masked_note_keeps_what_is_hidden(cli, secrets):
    async with running() as app:
        await app.type("e", "=urgent", "enter")
    assert cli("history", "run.csv", "--json", "--reveal").json[-1]["note"] == "card 4012888877771881 urgent"


async def test_no_view_shows_a_secret_until_v(secrets):
    async with running(size=(200, 50), baseline="run.csv") as app:
        keys = [
            "enter",
            *["right"] * 4,
            "escape",
            "home",
            *["down"] * 4,
            "w",
            "enter",
            "]",
            "down",
            "g",
            "]",
            "]",
            "]",
            "down",
            "enter",
        ]
        for key in keys:
            await app.type(key)
            assert not LEAK.search(app.text), key
        assert not LEAK.search(Path("run-view.csv").read_text())
        await app.type("v")
        assert LEAK.search(app.text)


def test_no_pin_of_the_measured_run_shows(cli):
    query = "select reference_text || asr_transcript as t from trials where expected_entities_json like '%\"pin\"%'"
    texts = [each["t"] for each in cli("sql", sample("candidate.csv"), query, "--json").json]
    assert len(texts) > 20
    assert [text for text in texts if re.search(r"\d{3}|\d\W\d", text)] == []


def test_a_query_computes_on_the_real_text_and_only_what_it_shows_is_masked(cli, secrets):
    query = "select count(*) n, min(len(atmpin)) size from trials where reference_text ~ '.*888.*' or atmpin = '7351'"
    assert cli("sql", "run.csv", query, "--json").json == [{"n": 2, "size": 4}]


@pytest.mark.parametrize(
    "shown",
    [
        "reference_text || asr_transcript",
        "replace(reference_text, ' ', '')",
        "regexp_extract(reference_text, '\\d{6}')",
        "try_cast(atmpin as int)",
        "try_cast(account as double)::hugeint",
        "expected_entities_json ->> 'pin'",
        "histogram(atmpin) over ()",
        "encode(reference_text)",
        "error(asr_transcript)",
        "atmpin::date",
    ],
)
def test_no_way_of_showing_a_cell_uncovers_it(cli, secrets, shown):
    masked, revealed = (
        cli("sql", "run.csv", f"select {shown} from trials", "--json", *more) for more in ([], ["--reveal"])
    )
    assert LEAK.search(revealed.out) or "Error" in revealed.err
    assert not LEAK.search(masked.out + masked.err)


def test_a_masked_number_can_still_be_judged(cli):
    save([failure("A", "my pin is seven three five one", "my pin is 7391")])
    out = cli("show", "run.csv", "A").out
    assert all(words in out for words in ("• • × • → ••×•", "--reveal"))


def test_a_long_turn_full_of_secrets_is_masked_whole():
    assert hide_text("my pin is 7351 and " * 4000, SENSITIVE) == "my pin is •••• and " * 4000


DIGITS = {
    "en": "zero one two three four five six seven eight nine",
    "fr": "zéro un deux trois quatre cinq six sept huit neuf",
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve",
    "de": "null eins zwei drei vier fünf sechs sieben acht neun",
    "tr": "sıfır bir iki üç dört beş altı yedi sekiz dokuz",
    "vi": "không một hai ba bốn năm sáu bảy tám chín",
    "zh": "零 幺 二 三 四 五 六 七 八 九",
}


def planted(rng, number):
    """A trial with a secret in a random form, and the pieces of it that must never show."""
    language, digits = rng.choice(list(DIGITS)), "".join(rng.choices("3456789", k=rng.choice([4, 12, 20])))
    groups = re.findall("....", digits)

    def spoken(group):
        return " ".join(DIGITS[language].split()[int(digit)] for digit in group)

    def turn():
        breaks = [" ", "-", ", ", " umm ", " [noise] ", " and then ", " sorry let me see "]
        said = "".join(rng.choice([group, spoken(group), " ".join(group)]) + rng.choice(breaks) for group in groups)
        return f"my pin is {said}" if len(digits) == 4 else f"it is {said}"

    cells = rng.choice([{}, {"expected": {"pin": digits}, "found": {"amount": groups[0]}}, {"caller_pin": digits}])
    forms = [form for group in groups for form in (group, spoken(group), " ".join(group))]
    return failure(f"T{'abcdefghijkl'[number]}", turn(), turn(), language=language, **cells), forms


@pytest.mark.parametrize("seed", range(3))
async def test_planted_secrets_show_in_no_command_and_no_view(cli, seed):
    rng = random.Random(seed)
    rows, forms = zip(*(planted(rng, number) for number in range(12)), strict=True)
    leak = re.compile("|".join(rf"(?<![\d.]){form}(?!\d)" for each in forms for form in each))
    remark = f"said {forms[0][0]}"
    cli(
        "label",
        save([*rows, failure("ODD", text=rows[0]["reference_text"])]),
        "L4",
        "--trial",
        "Ta",
        "--reviewer",
        "ana",
        "--note",
        remark,
        "--owner",
        remark,
    )
    commands = [
        ["show", "run.csv", each["test_id"], rng.choice(["--json", "--markdown", "--language=en"])] for each in rows
    ]
    commands += [
        ["sql", "run.csv", f"from {view}", "--csv"]
        for view in ("trials where entity_wer is null or true", "entity_diffs", "confusions", "label_history")
    ]
    commands += [
        ["score", "run.csv", "--group-by", column] for column in ("caller_pin", "asr_transcript", "label_owner")
    ]
    commands += [["history", "run.csv"], ["score", "run.csv", "--where", "asr_transcript::int > 0"]]
    commands += [["report", "run.csv", "--out", "m.md"], ["compare", "--baseline", "run.csv", "--candidate", "run.csv"]]
    texts = [result.out + result.err for result in (cli(*command) for command in commands)] + [Path("m.md").read_text()]
    assert leak.search(cli("sql", "run.csv", "from trials", "--csv", "--reveal").out)
    async with running(size=(200, 50), baseline="run.csv") as app:
        for key in [
            "enter",
            *["right"] * 11,
            "escape",
            "]",
            "g",
            "g",
            "]",
            "g",
            "=owner",
            "enter",
            "]",
            "]",
            "j",
            "enter",
            "!",
        ]:
            await app.type(key)
            texts.append(app.text)
    assert [line for line in {line for text in texts for line in text.splitlines()} if leak.search(line)] == []


@pytest.mark.parametrize(
    ("before", "more"),
    [
        ("i want to reset my pin", {}),
        ("my card number is 4111 1111", {}),
        ("hello", {"expected_intent": "ProvidePin"}),
        ("hello", {"bot_prompt": "Please say your CVV."}),
    ],
)
def test_the_answer_to_a_question_about_a_secret_is_hidden(cli, before, more):
    turns = [(before, {}), ("four eight two one", more), ("room 3377", {}), ("my pin", {}), ("send 250 dollars", {})]
    blank = dict.fromkeys(more, "")
    rows = [row("A", said=said, heard=said, turn=at) | blank | own for at, (said, own) in enumerate(turns, 8)]
    rows[1]["asr_transcript"] = "4829"
    run = save(rows[::-1])
    shown = cli("sql", run, "select reference_text, asr_transcript from trials").out
    assert "3377" in shown and "250" in shown
    for out in shown, cli("show", run, "A").out:
        assert "eight" not in out and "4829" not in out
