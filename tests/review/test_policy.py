from pathlib import Path

import pytest
from support import failure, row, sample, save

from cafa_tui.policy import load_policy


def test_the_policy_beside_the_run_is_used_and_its_weights_are_named(cli):
    run = save([failure("A", tier="L2"), failure("B")])
    save("[weights]\nL2 = 0.5\nL4 = 3", "cafa-policy.toml")
    got = cli("score", run, "--out", "out").json
    assert (got["cier"], got["cier_suite_high"]) == (0.5, 1.75)
    assert "L2 0.5" in got["custom_weights"]
    Path("elsewhere").mkdir()
    Path("elsewhere/latest.csv").symlink_to(run.absolute())
    assert cli("score", "elsewhere/latest.csv").json["cier"] == 0.5
    assert cli("score", run, "--policy", save("", "plain.toml")).json["cier"] == 0.25


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[weight]", "'weight'"),
        ("[weights]\nL5 = 1", "'L5'"),
        ("[weights]\nL2 = -1", "weights.L2"),
        ("[weights]\nL2 = nan", "weights.L2"),
        ("[weights]\nL2 = true", "weights.L2"),
        ("[weights]\nL2 = '0.3'", "weights.L2"),
        ("weights = 1", "not a table"),
        ("[gate]\nmax_ceer_delta = inf", "gate.max_ceer_delta"),
        ("sensitive = 'pin'", "not a list"),
        ("[[suggest]]\ntier = 'L9'\nwhen = 'true'\nreason = 'x'", "'L9'"),
        ("[[suggest]]\ntier = 'L4'", "suggest.reason"),
        ("[words.en]\nverbs = []", "words.en.verbs"),
        ("[weights", "not TOML"),
    ],
)
def test_a_bad_policy_is_refused(cli, text, words):
    result = cli("score", save([row()]), "--policy", save(text, "p.toml"))
    assert result.code == 2
    assert words in result.err


def test_rules_suggest_and_may_only_read(cli):
    rule = "[[suggest]]\ntier = 'L2'\nreason = 'our rule'\nwhen = \"{}\""
    save([failure()])
    save(rule.format("wer > 0.3 and trial_no in (select trial_no from entity_diffs)"), "cafa-policy.toml")
    assert cli("show", "run.csv", "A", "--json").json["suggestion"] == {"tier": "L2", "reason": "our rule"}
    assert cli("score", "run.csv").json["cier"] is None
    save(rule.format("exists (from read_csv('run.csv'))"), "cafa-policy.toml")
    assert "our rule" in cli("show", "run.csv", "A").err


def test_the_example_policy_states_the_defaults(tmp_path):
    defaults = load_policy(None, tmp_path / "run.csv")
    example = load_policy(sample("cafa-policy.toml"), tmp_path / "run.csv")
    assert (example.weights, example.rubric, example.owners) == (defaults.weights, defaults.rubric, defaults.owners)
    assert (example.limits, example.rules) == (defaults.limits, defaults.rules)
