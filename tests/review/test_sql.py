import os
import re
from pathlib import Path

import pytest
from support import ROOT, mixed, row, sample, save

from cafa_tui.analysis.registry import ANALYSES
from cafa_tui.analysis.scores import SCORES
from cafa_tui.errors import CafaError
from cafa_tui.model import View
from cafa_tui.review.queries import run_query, saved_queries
from cafa_tui.review.session import open_session
from cafa_tui.review.trials.selection import Listing
from cafa_tui.runs.columns import OPTIONAL, REQUIRED


def test_a_query_as_a_table_json_and_csv(cli):
    query = "with t as (from trials where wer > 0) select '=' || test_id as id, 1.50 as x from t order by 1 limit 1;"
    save(mixed())
    assert cli("sql", "run.csv", query, "--json").json == [{"id": "=KEEP", "x": 1.5}]
    assert cli("sql", "run.csv", query, "--csv").out.split() == ["id,x", "'=KEEP,1.50"]
    assert "=KEEP" in cli("sql", "run.csv", query).out


def test_entity_diffs_come_from_annotations_or_else_from_text(cli):
    query = "select test_id, name, expected, predicted, source from entity_diffs where status <> 'same' order by 1"
    assert [tuple(each.values()) for each in cli("sql", save(mixed()), query, "--json").json][:1] == [
        ("KEEP", "negation", "true", None, "from text")
    ]
    assert ("PAY", "amount", "60", "16", "annotated") in [
        tuple(each.values()) for each in cli("sql", "run.csv", query, "--json").json
    ]


@pytest.mark.parametrize("name", saved_queries())
def test_saved_queries_answer_on_the_samples(cli, name):
    run = sample("baseline.csv")
    cli("label", run, "L1", "--trial", "PAY-005", "--condition", "clean", "--reviewer", "ana")
    cli("label", run, "--clear", "--trial", "PAY-005", "--condition", "fast", "--reviewer", "ana")
    assert cli("sql", run, name, "--json").json


@pytest.mark.parametrize(
    "query",
    [
        "delete from labels",
        "create table x as select 1",
        "copy (select 1) to 'out.csv'",
        "select 1; select 2",
        "from 'other.csv'",
        'with "other.csv" as (from \'other.csv\') from "other.csv"',
        "from read_text('other.csv')",
        "from glob('*')",
        "from query('from cells')",
        "from memory.main.journal",
        "with journal as (from journal) from journal",
        "with gone as (delete from labels returning *) from gone",
        "attach 'x.db'",
        "install httpfs",
        "load json",
        "set memory_limit = '1GB'",
        "call checkpoint()",
        "select nonsense from trials",
        "selec 1",
    ],
)
def test_anything_but_reading_the_views_is_refused(cli, query):
    save("private\nwords\n", "other.csv")
    result = cli("sql", save(mixed()), query)
    assert (result.code, result.out, sorted(os.listdir())) == (2, "", ["other.csv", "run.csv"])  # noqa: PTH208


@pytest.mark.parametrize(
    "where", ["true; drop table cells", "true) or (true", "true /*", "exists (from 'other.csv')", "true union select 1"]
)
def test_a_condition_cannot_break_out(cli, where):
    save("a\n1\n", "other.csv")
    assert cli("score", save(mixed()), "--where", where).code == 2


def test_the_store_itself_reaches_no_file():
    store = open_session(save(mixed())).store
    for statement in ("from 'run.csv'", "copy run to 'x.csv'", "set enable_external_access = true"):
        with pytest.raises(CafaError):
            store.run(statement)


def test_a_run_may_have_columns_named_like_anything_in_our_queries(cli):
    sources = [
        re.sub("--.*", "", path.read_text())
        for path in (ROOT / "queries").rglob("*.sql")
        if path.parent.name != "shapes"
    ]
    words = {word for text in sources for word in re.findall(r"\bas ([a-z]+(?:_[a-z]+)*)\b", text)}
    names = words - {*REQUIRED, *OPTIONAL, "turn"}
    save([each | dict.fromkeys(sorted(names), "x") for each in mixed() * 2], "wide.csv")
    save(mixed() * 2, "plain.csv")

    def results(run):
        label = ["label", run, "--reviewer", "ana", "--yes"]
        commands = [
            [*label, "L4", "--trial", "PAY"],
            [*label, "--passing"],
            [*label, "--from", run],
            ["score", run, "--out", "out"],
        ]
        commands += [["compare", "--baseline", run, "--candidate", run], ["report", run, "--out", "m.md"]]
        commands += [
            ["show", run, "KEEP", "--markdown"],
            *(["sql", run, name] for name in saved_queries() if name != "reviewers"),
        ]
        texts = []
        for command in commands:
            result = cli(*command)
            assert result.code == 0, (command, result.err[-600:])
            texts.append(result.out.replace(run, "RUN").partition("- **risk_tier")[0])
        Path("m.md").unlink()
        return texts

    assert results("wide.csv") == results("plain.csv")


@pytest.mark.parametrize("quadrant", [None, "SPEECH_ATTRIBUTABLE"])
def test_a_listing_by_sentence_is_the_same_at_its_top_and_below(quadrant):
    rows = [row(f"T{n}", f"say {n * 7 % 900:03}", audio=n % 2) for n in range(900)]
    listing = Listing(open_session(save(rows)), View(quadrant, order="reference_text", descending=True))
    listed = [n + 1 for n in sorted(range(0, 900, 2 if quadrant else 1), key=lambda n: -(n * 7 % 900))]
    assert [n for start in range(0, listing.count, 32) for n in listing.numbers(start, start + 32)] == listed
    assert (listing.count, listing.position(listed[5])) == (len(listed), 5)


def test_analyses_give_the_same_rows_together_and_apart():
    secret = row("PIN", "it is 7351", "it is 7359", audio=0, expected={"pin": "7351"}, found={"pin": "7359"})
    run = save([*mixed(), secret, row("LONG", "use 123456789", "use 123456780", expected={"card": 123456789})])
    together, apart = open_session(run), open_session(run)
    together.run.analysis.ensure(ANALYSES)
    for each in ANALYSES:
        apart.run.analysis.ensure([each])
    for query in {f"from {each.table} order by all" for each in ANALYSES}:
        assert together.store.rows(query) == apart.store.rows(query) != []


@pytest.mark.parametrize(
    ("query", "scores_all"),
    [
        ("from trials limit 5", False),
        ("select * exclude (ceer) from trials where is_failure order by length(test_id), trial_no desc limit 9", False),
        ("from trials where false", False),
        ("from trials order by wer desc, trial_no limit 5", True),
        ("from trials where wer.abs() > 0.2 limit 5", True),
        ("from trials t order by t.wer.abs() desc, trial_no limit 5", True),
        ("from trials t where t.to_json().contains('amount changed') limit 5", True),
        ("from trials order by 8 desc, 1 limit 5", True),
        ("from trials order by all desc limit 5", True),
        ("from trials t where t::text like '%amount changed%' limit 5", True),
        ("from trials where second_look is not null limit 5", True),
        ("select * exclude (trial_no) from trials limit 5", True),
    ],
)
def test_a_few_whole_rows_need_only_their_own_scores(query, scores_all):
    session = open_session(Path(sample("candidate.csv")))
    quick = run_query(session, query)
    assert session.run.analysis.is_done(SCORES) == scores_all
    session.run.analysis.ensure([SCORES])
    assert quick == run_query(session, query)


def test_a_column_before_a_dot_is_worked_out_too(cli):
    run = sample("candidate.csv")
    plain, dotted = (cli("score", run, "--where", where).json for where in ("abs(wer) > 0.2", "wer.abs() > 0.2"))
    assert dotted["n"] == plain["n"] > 0
