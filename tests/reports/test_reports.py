import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from rich.console import Console
from support import failure, failures, mixed, row, sample, save

from cafa_tui.reports.diffs import Alignment
from cafa_tui.review.figures.groups import backlog
from cafa_tui.review.session import open_session
from cafa_tui.review.trials.trial import fetch_trials

NASTY = "[/b] <script>x</script> **b** `c` | ![i](http://x.test) www.x.test &amp; \x1b[2J \x9b \u202e {{ 7*7 }}\n# h"


def test_show_gives_the_trial_in_its_surroundings(cli):
    rows = [row("A", "Pay sixty dollars"), failure("A", "Pay sixty dollars", "pay Sixteen dollars", condition="noise")]
    rows.append(failure("B", "send sixty", "send sixteen", voice="low"))
    got = cli(
        "show", save(rows), "A", "--baseline", save([rows[0], row("A", condition="noise")], "old.csv"), "--json"
    ).json
    assert [tuple(step.values()) for step in got["alignment"]] == [
        ("=", "Pay", "pay"),
        ("S", "sixty", "Sixteen"),
        ("=", "dollars", "dollars"),
    ]
    assert [(each["condition"], each["attribution"]) for each in got["conditions"]] == [
        ("clean", "HEALTHY"),
        ("noise", "SPEECH_ATTRIBUTABLE"),
    ]
    assert (got["baseline"]["attribution"], [each["test_id"] for each in got["similar"]]) == ("HEALTHY", ["B"])
    assert {"name": "amount", "expected": "60 USD", "predicted": "16 USD", "status": "changed"} in got["text_entities"]
    assert (got["ceer"], got["suggestion"]["tier"]) == (None, "L4")
    assert "`cafa-tui review run.csv --trial A --condition noise`" in cli("show", "run.csv", "A", "--markdown").out


def test_entity_rows_add_up_to_ceer(cli):
    expected, found = {"a": 1, "b": 2, "c": 3, "d": 4}, {"a": 1, "b": "two", "c": 9, "e": 5}
    got = cli("show", save([failure(expected=expected, found=found)]), "A", "--json").json
    assert [each["status"] for each in got["entities"]] == ["same", "format only", "changed", "dropped", "invented"]
    assert sum(each["errors"] for each in got["entities"]) / 4 == got["ceer"] == 1


def test_only_the_words_of_an_entity_that_changed_are_critical():
    session = open_session(save([failure("A", "please don't send the forty dollars", "peas send a $40")]))
    steps = fetch_trials(session, [1])[0].steps
    assert [step.said.text for step in steps if step.said and step.said.critical] == ["don't"]


def test_a_number_written_another_way_is_no_confusion():
    session = open_session(
        save([failure("A", "pay ninety dollars to lee on the third", "pay $90 to leigh on the 23rd")])
    )
    assert fetch_trials(session, [1])[0].changes == ["lee → leigh", "third → 23rd"]


@pytest.mark.parametrize(
    ("said", "heard"), [("请取消我的订单 " * 9, "请取消我的账单 " * 9), ("a bb unquestionably " * 9, "a cc " * 9)]
)
def test_the_alignment_keeps_word_under_word_when_it_wraps(said, heard):
    (trial,) = fetch_trials(open_session(save([failure("A", said, heard)])), [1])
    console = Console(width=40)
    lines = ["".join(part.text for part in line) for line in console.render_lines(Alignment(trial.steps), pad=False)]

    def starts(line):
        return {cell_len(line[: word.start()]) for word in re.finditer(r"\S+", line) if word.start() > 5}

    assert len(lines) > 3
    assert max(map(cell_len, lines)) <= 40
    assert all(
        starts(a) == starts(b) >= starts(c) for a, b, c in zip(lines[::3], lines[1::3], lines[2::3], strict=True)
    )


def test_a_long_turn_shows_its_errors_and_counts_the_rest(cli):
    out = cli(
        "show", save([failure("A", "la " * 3000 + "yes" + " la" * 50, "la " * 3000 + "no" + " la" * 50)]), "A"
    ).out
    assert "…2,997 more… la la la yes la la la …47 more…" in out


def test_backlog_groups_that_tie_stand_in_the_order_of_their_names():
    session = open_session(Path(save([failure("A", "z and m and a and q", "y and n and b and r")])))
    assert [group["name"] for group in backlog(session, "confusion")] == ["a → b", "m → n", "q → r", "z → y"]


def test_the_backlog_ranks_by_consequence_not_by_wer():
    session = open_session(sample("illustrative.csv"))
    assert [(g["name"], g["consequence"], g["wer_rank"]) for g in backlog(session, "test")] == [
        ("AMOUNT", 1, 2),
        ("NLU", 0.65, 3),
        ("DATE", 0.25, 1),
    ]
    assert [g["title"] for g in backlog(session, "confusion")] == [
        "fifty → fifteen",
        "(heard right, or format only)",
        "fifth → ninth",
    ]


def test_minutes_give_decisions_by_owner_with_cier_before_and_after(cli):
    rows = mixed()
    rows[3]["impact_level"] = "L2"
    label = "label", save(rows), "--reviewer"
    cli(*label, "ana", "L4", "--trial", "PAY", "--owner", "Payments", "--note", "wrong amount")
    cli(*label, "ana", "L4", "--trial", "KEEP")
    cli(*label, "ben", "L3", "--trial", "KEEP", "--blind")
    cli("report", "run.csv", "--out", "m.md", "--baseline", save(mixed(), "old.csv"))
    text = Path("m.md").read_text()
    for words in (
        "| Before | **0.050–0.450** | 1/3 failures | 0.250 over 1 labelled |",
        "| After | **0.450** | 3/3 failures | 0.750 over 3 labelled |",
        "### Payments: 1 trial\n\n- **L4** PAY under clean, by ana\n  - Said: pay sixty dollars",
        "Note: wrong amount",
        "**L4 stands** on KEEP under noise: ana L4, ben L3",
        "`cafa-tui review run.csv --trial PAY --condition clean --baseline old.csv`",
        "**PASS  run.csv against old.csv.**",
        "L2 0.25, L3 0.65",
    ):
        assert words in text
    cli("report", "run.csv", "--out", "m.md", "--since", "2999-01-01")
    assert "| Before | **0.450**" in Path("m.md").read_text()
    assert "No failure was decided on" in Path("m.md").read_text()
    assert (
        cli("report", "run.csv", "--out", "m.md", "--since", "soon").code
        == cli("report", "run.csv", "--out", "m.pdf").code
        == 2
    )


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, _attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_text_stays_text_everywhere(cli):
    run = save([failure(NASTY, NASTY, NASTY + " x", condition=NASTY, predicted_intent=NASTY, expected={NASTY: NASTY})])
    cli("label", run, "L4", "--where", "true", "--reviewer", NASTY, "--note", NASTY, "--owner", NASTY)
    cli("report", run, "--out", "m.html")
    cli("report", run, "--out", "m.md")
    cli("score", run, "--out", "out")
    ticket = cli("show", run, NASTY, "--markdown").out
    markdown = MarkdownIt("gfm-like", {"linkify": False})
    pages = [
        Path("m.html").read_text(),
        *map(markdown.render, (ticket, Path("m.md").read_text(), Path("out/report.md").read_text())),
    ]
    for page in map(Parsed, pages):
        assert not page.tags & {"script", "img", "a", "link"}
        assert "[/b] <script>x</script> **b** `c` | ![i](http://x.test) www.x.test &amp;" in page.text
    printed = [
        cli(*command)
        for command in (
            ["show", run, NASTY],
            ["history", run],
            ["sql", run, "select test_id from trials"],
            ["show", run, "B"],
            ["history", run, "--json"],
        )
    ]
    for text in (*pages, *(result.out + result.err for result in printed)):
        assert "[/b]" in text
        assert not re.search("[\x1b\x9b\u202e]", text)


@pytest.mark.parametrize("name", ["minutes.md", "minutes.html"])
def test_a_note_on_a_group_is_written_once(cli, name):
    run = save(failures(5))
    cli("label", run, "L3", "--where", "trial_no % 2 = 1", "--note", "retrain digits", "--yes", "--reviewer", "ana")
    cli("label", run, "L3", "--where", "trial_no % 2 = 0", "--yes", "--reviewer", "ana")
    cli("report", run, "--out", name)
    text = Path(name).read_text()
    assert (text.count("retrain digits"), text.count("as above")) == (1, 2)


@pytest.mark.parametrize(("test_id", "similar"), [("A", 1), ("passed", 0), ("heard right", 0)])
def test_only_a_misheard_failure_has_similar_failures(cli, test_id, similar):
    rows = [
        failure("A"),
        failure("B"),
        row("passed", heard="look my card"),
        failure("heard right", heard="lock my card"),
    ]
    assert cli("show", save(rows), test_id, "--json").json["similar_count"] == similar
