"""The arguments that several commands share, and opening a run with them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cafa_tui.cli.output import reading_notice, show_progress, tell
from cafa_tui.errors import CafaError, NotARunError

if TYPE_CHECKING:
    from cafa_tui.api import OpenRun

RUN_HELP = "A run: CSV, TSV, JSON Lines, Parquet or a workbook."
Run = Annotated[Path, typer.Argument(metavar="RUN", help=RUN_HELP, readable=False)]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="The text encoding of the run, such as cp1252.")]
Language = Annotated[str, typer.Option(metavar="CODE", help="The language of trials that name none, such as fr.")]
PolicyFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The policy. By default, cafa-policy.toml beside the run.")
]
Where = Annotated[str, typer.Option(metavar="SQL", help='Only the trials that meet a condition, such as "wer > 0.2".')]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
CsvFile = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write a CSV that Excel reads.")]
Reveal = Annotated[bool, typer.Option("--reveal", help="Show long numbers and sensitive entities.")]
Reviewer = Annotated[str, typer.Option(metavar="NAME", envvar="CAFA_REVIEWER", help="Who is labelling.")]
Blind = Annotated[bool, typer.Option("--blind", help="Label without seeing other reviewers' tiers.")]
Condition = Annotated[str | None, typer.Option(metavar="NAME", help="The test's condition.")]
TrialNo = Annotated[int | None, typer.Option(metavar="N", help="One trial exactly, by its place in the file.")]
Since = Annotated[str, typer.Option(metavar="TIME", help="Only decisions since today, 2h, 7d, or an ISO time.")]
SPEC = "py:module:function, cmd:PROGRAM ARGS, a URL"
Nlu = Annotated[str, typer.Option(metavar="SPEC", envvar="CAFA_NLU", help=f"Your NLU: {SPEC}, or demo.")]
Headers = Annotated[
    list[str] | None, typer.Option(metavar="NAME=VARIABLE", help="An HTTP header, with its value from the environment.")
]
Baseline = Annotated[Path | None, typer.Option(metavar="RUN", help="An earlier run to compare with.")]


def with_import_line(error: NotARunError, path: Path, encoding: str, language: str) -> CafaError:
    from cafa_tui.review.importing.draft import Draft

    if not error.is_about(path):
        return error  # It is about the baseline.
    try:
        line = Draft(path, encoding, language).command()
    except CafaError:
        return error
    return CafaError(
        error.cause, f"{error.remedy}\nIf it holds another tool's results, open it in the app, or try:\n{line}"
    )


def open_run(path: Path, policy: Path | None, encoding: str, language: str = "en", **more: Any) -> "OpenRun":
    from cafa_tui.analysis.pool import start_workers

    start_workers(path)  # They start on another core while the rest is imported.
    from cafa_tui import api

    try:
        with reading_notice(path):
            run = api.open_run(
                path, policy=policy, encoding=encoding, language=language, progress=show_progress, **more
            )
    except NotARunError as error:
        raise with_import_line(error, path, encoding, language) from error
    tell(*(f"Notice: {notice}" for notice in run.notices))
    return run
