"""The manual says what the product does, and its commands work."""

import re
import shlex
import shutil

import pytest
import typer.main
from support import ROOT, row, save
from support.terminal import COMMAND, Terminal

from cafa_tui.cli.commands import app
from cafa_tui.review.session import VIEWS
from cafa_tui.ui.keys import KEYS

PAGES = [ROOT / "README.md", ROOT / "sample_runs/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def test_every_command_and_option_is_documented():
    text = page("commands.md")
    shared, *sections = text.split("\n## `cafa-tui ")
    described = {section.split()[0]: shared + section for section in sections}
    for name, command in typer.main.get_command(app).commands.items():
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        assert [option for option in options if not re.search(rf"{option}(?![\w-])", described[name])] == [], name


def test_every_key_is_documented():
    assert [key for key in KEYS if f"| `{key.shown}` | {key.help} |" not in page("keys.md")] == []


def test_every_column_and_metric_is_documented(cli):
    save([row()])
    columns = [
        column
        for view in VIEWS
        for column in cli("sql", "run.csv", f"from {view} limit 0", "--csv").out.strip().split(",")
    ]
    columns += cli("sql", "run.csv", "from trials where semantic_wer > 9", "--csv").out.strip().split(",")
    assert {"trial_no", "predicted", "confusion", "reviewer", "semantic_wer"} <= set(columns)
    assert [name for name in columns if f"`{name}`" not in page("sql.md") + page("runs.md")] == []
    save([row(turn=1, judged_by="meaning")])
    fields = cli("score", "run.csv", "--meaning").json
    assert [name for name in fields if f"`{name}`" not in page("metrics.md")] == ["condition"]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", linked.read_text()) if anchor else []
        assert not anchor or anchor in [re.sub(r"\W+", "-", heading.lower()) for heading in headings], anchor


def documented_commands(path):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", path.read_text())
    return [line for block in blocks for line in block.splitlines() if line.startswith("cafa-tui ")]


@pytest.mark.parametrize("path", [path for path in PAGES if documented_commands(path)], ids=lambda path: path.name)
def test_documented_commands_work(cli, path):
    for sample in (ROOT / "sample_runs").glob("*.*"):
        shutil.copyfile(sample, sample.name)
    for folder in "results", "audio":
        shutil.copytree(ROOT / "sample_runs" / folder, folder)
    shutil.copyfile("candidate.csv", "my-run.csv")
    for line in documented_commands(path):
        arguments = shlex.split(line, comments=True)[1:]
        if arguments[0] == "review" or "." in arguments[0]:
            with Terminal([*COMMAND, *arguments]) as terminal:
                terminal.wait_for("q quit")
        else:
            result = cli(*arguments)
            assert result.code == (2 if "exits with 2" in line else 0), (line, result.err)


def test_the_api_page_s_example_runs(capsys):
    for name in ("baseline.csv", "candidate.csv"):
        shutil.copyfile(ROOT / "sample_runs" / name, name)
    exec(re.search(r"(?s)```python\n(.*?)```", page("api.md"))[1], {})
    assert "False ['ASR-IFR'" in capsys.readouterr().out
