import subprocess
import sys
from dataclasses import asdict

import pytest
from support import failure, failures, mixed, row, save, tiers

import cafa_tui
from cafa_tui.analysis import registry, runner
from cafa_tui.analysis.declaration import Analysis
from cafa_tui.db.store import QUERIES, Store
from cafa_tui.spreadsheets import guarded


def test_a_run_is_measured_queried_looked_into_and_labelled(cli):
    with cafa_tui.open_run(save(mixed()), reviewer="ana") as run:
        printed = cli("score", "run.csv", "--meaning").json
        assert all(printed.get(name) == value for name, value in asdict(run.metrics(meaning=True)).items())
        assert list(run.sql("select test_id from trials where wer > 0.33 order by 1 limit 1")) == [{"test_id": "KEEP"}]
        assert run.trial("PAY")["changes"] == ["sixty → sixteen"]
        assert (run.label("L4", "PAY"), run.label("L2", where="is_failure"), run.metrics().cier) == (1, 2, 0.5)
        relation = run.sql("to_label").relation, run.sql("select wer, trial_no from trials").relation
    assert (tiers(), relation[0].fetchall(), relation[1].aggregate("sum(trial_no)").fetchall()) == (
        ["", "L4", "L2", "L2", ""],
        [],
        [(15,)],
    )
    with pytest.raises(cafa_tui.CafaError):
        run.metrics()


def test_what_the_api_returns_is_masked_until_revealed():
    save([failure(said="my pin is 7351")])
    texts = [
        cafa_tui.open_run("run.csv", reveal=reveal).sql("select reference_text from trials").rows
        for reveal in (False, True)
    ]
    assert texts == [[("my pin is ••••",)], [("my pin is 7351",)]]


def test_one_candidate_against_two_baselines():
    save([row("A"), failure("B")], "one.csv")
    save([failure("A"), failure("B")], "two.csv")
    save([failure("A"), failure("B")])
    one, two = (cafa_tui.compare(name, "run.csv", max_ceer_delta=None) for name in ("one.csv", "two.csv"))
    assert (one.passed, two.passed, [each["test_id"] for each in one.trials["broke"]]) == (False, True, ["A"])


def test_a_script_with_no_main_guard_scores_a_large_run_once():
    save(failures(45_000))
    script = "import sys, cafa_tui\nprint('duckdb' in sys.modules)\nprint(cafa_tui.open_run('run.csv').metrics().n)"
    done = subprocess.run([sys.executable, save(script, "script.py")], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["False", "45000"], "")


def test_an_analysis_needs_only_its_declaration(monkeypatch):
    def lengths(cases, _settings):
        return [(case.trial_no, len(case.inputs["risk_tier"])) for case in cases]

    added = Analysis("Counting", "lengths", {"risk_length": "int"}, lengths, 1000, ("risk_tier",), in_trials=True)
    monkeypatch.setattr(runner, "ANALYSES", (*registry.ANALYSES, added))
    assert cafa_tui.open_run(save(mixed())).sql("select sum(risk_length) from trials").rows == [(16,)]


def test_the_views_and_metrics_run_as_they_are_written():
    session = cafa_tui.open_run(save(mixed())).session
    session.run.analysis.ensure(registry.ANALYSES)
    inputs = {
        "analysed_run": runner.analysed_run(registry.ANALYSES, "run"),
        "shown_labels": "from labels",
        "shown_journal": "from journal",
        "viewer": "select 'ana' as name",
        "members": "select trial_no, test_id as name from run",
        "found": "select trial_no from run",
    }
    files = sorted(
        [*QUERIES.glob("views/*.sql"), *QUERIES.glob("metrics/*.sql")],
        key=lambda path: ("trials" not in path.stem, path.stem != "trials"),
    )
    for name, query in (inputs | {path.stem: path.read_text() for path in files}).items():
        session.store.run(f"create view {name} as {query}")
    assert session.store.rows("select n from metrics") == [(5,), (3,), (2,)]


@pytest.mark.parametrize("cell", ["=1", " +1", "-5", "-5.0", "-x", "'=1", "''@", "\tx", "'a", "a=", ""])
def test_the_formula_guard_is_the_same_in_sql_and_in_python(cell):
    assert Store().value("select guarded($cell)", cell=cell) == guarded(cell)
