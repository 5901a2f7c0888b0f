import re
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import failure, running, sample, save

from cafa_tui.policy import SENSITIVE
from cafa_tui.scoring.masking import hide_text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("card 4012888877771881", "card •••1881"),
        ("card 4012 8888-7777 1881.", "card ••• 1881."),
        ("it is nine eight seven six five four three two one", "it is ••• four three two one"),
        ("double seven, uh, twenty one, oh five six seven eight", "••• five six seven eight"),
        ("zéro six douze trente-quatre cinquante-six soixante", "••• cinquante-six soixante"),
        ("GB12ABCD30405060708090", "•••8090"),
        ("my PIN is 7 3 5 1, thanks", "my PIN is •••, thanks"),
        ("7351 is my new pin", "••• is my new pin"),
        ("the password is blue heron", "the password is •••"),
        ("my P.I.N. is 4821", "my P.I.N. is •••"),
        ("the pin for the card that I opened last year is 4821", "the pin for the card that I opened last year is •••"),
        ("password: hunter2", "password: •••"),
        ("the password for my account is tulip", "the password for my account is •••"),
        ("4111 1111 and 1111 1234", "••• 1234"),
        ("0.912345678123", None),
        ("12345678", "12345678"),
        ("nine hundred twenty one thousand four hundred sixty two dollars", None),
        ("my p in is 4821", "my p in is •••"),
        ("the pinvalue is 4821", "the pinvalue is •••"),
        ("my cv v2 is 123", "my cv ••• is •••"),
        ("I forgot my pin", None),
        ("spinning 7351", None),
        ("2026-01-02T10:11:12Z", None),
    ],
)
def test_text_on_its_own(text, shown):
    assert hide_text(text, SENSITIVE) == (shown or text)


_PIECES = ["1234", "56", "7", "nine", "twenty", "double", "hundred", "oh", "o", "uh", "and", "the", "is", "a"]
_PIECES += ["p", "i", "n", "in", "pi", "t", "pin", "pins", "password", "pass", "word", "mot", "de", "passe", "tulip"]
_PIECES += ["cv", "v2", "v's", "ns", "l'p"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(_PIECES), max_size=8).map(" ".join))
def test_the_quick_test_clears_nothing_that_would_be_hidden(text):
    sensitive = (*SENSITIVE, "pan")
    with mock.patch("cafa_tui.scoring.screening.Screen.clears", return_value=False):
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
    assert "•••" in shown["expected_entities_json"]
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
    assert cli("show", "run.csv", "CARD", "--json").json["reference_text"] == "use •••1881"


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


def test_confusions_that_are_masked_alike_count_their_trial_once(cli):
    said, heard = (
        f"card {a} two {b} four five six seven eight nine one two" for a, b in (("one", "three"), ("six", "nine"))
    )
    save([failure("A", said, heard)])
    query = "select confusion, count(*) as trials from confusions group by all order by all"
    assert cli("sql", "run.csv", query, "--json").json == [{"confusion": "••• → •••", "trials": 1}]
    assert cli("sql", "run.csv", query, "--json", "--reveal").json == [
        {"confusion": "one → six", "trials": 1},
        {"confusion": "three → nine", "trials": 1},
    ]
