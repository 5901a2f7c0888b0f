"""The commands that give figures."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cafa_tui.cli import options as shared
from cafa_tui.cli.output import TABLE_ROWS, print_json, print_rich, print_text, show_progress, tell
from cafa_tui.errors import CafaError

_LISTED = 12


def score(
    run: Annotated[Path | None, typer.Argument(metavar="RUN", help=shared.RUN_HELP, readable=False)] = None,
    input_: Annotated[Path | None, typer.Option("--input", metavar="RUN", help="The same as RUN.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write scored trials and summaries here.")] = None,
    group_by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="By default, condition. Repeatable.")
    ] = None,
    where: shared.Where = "",
    meaning: Annotated[bool, typer.Option("--meaning", help="Add semantic and entity WER, from text.")] = False,
    reveal: shared.Reveal = False,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Print a run's metrics: tables on a terminal, JSON when piped."""
    path = run or input_
    if path is None or (run and input_):
        raise CafaError("score takes one run.", "Name it once: cafa-tui score RUN, or cafa-tui score --input RUN.")
    session = shared.open_run(path, policy, encoding, language, reveal=reveal).session

    from cafa_tui.analysis.meanings import MEANINGS
    from cafa_tui.analysis.scores import SCORES
    from cafa_tui.reports.score_files import Score, write_score_files
    from cafa_tui.review.figures import metrics
    from cafa_tui.review.figures.dimensions import dimension
    from cafa_tui.review.guard import checked_condition

    by, condition = dimension(session, group_by or ()), checked_condition(session, where)
    needs = (SCORES, MEANINGS) if meaning else (SCORES,)
    tell(*(f"Notice: {notice}" for notice in (metrics.meaning_notices(session) if meaning else ())))

    def measure() -> Score:
        overall, groups = metrics.measure(session, by, condition, needs)
        if not overall["n"]:
            raise CafaError(f"No complete trial meets {where}.", "Loosen --where.")
        return Score(session, where, by.columns, overall, groups, metrics.group_titles(session, by, groups))

    result = write_score_files(session, out, condition, meaning, measure) if out else measure()
    overall, groups = result.overall, result.groups
    if out:
        tell(f"Wrote scored_trials.csv, summary.csv, summary.json and report.md in {out}.")
    if sys.stdout.isatty() and not json:
        from cafa_tui.reports.tables import score_tables

        column, shown = ", ".join(by.columns), result.titled[:TABLE_ROWS]
        print_rich(score_tables(overall, column, shown, session.policy.owners, session.policy.custom_weights))
        tell(f"These are the first {TABLE_ROWS:,} groups. --json gives all." if len(groups) > TABLE_ROWS else "")
    else:
        *parts, whole = result.records()
        print_json(whole | ({"groups": parts} if group_by else {}))


def _limit(what: str) -> Any:
    return typer.Option(metavar="LIMIT", help=what)


def compare(
    candidate: Annotated[Path, typer.Option(metavar="FILE", help="The new run, or its summary.csv.")],
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The earlier run, or its summary.csv. By default, the last approved."),
    ] = None,
    max_asr_ifr_delta: Annotated[float | None, _limit("The most that ASR-IFR may rise. Default 0.02.")] = None,
    max_ceer_delta: Annotated[float | None, _limit("The most that CEER may rise. Default 0.01.")] = None,
    no_ceer_gate: Annotated[bool, typer.Option("--no-ceer-gate", help="For runs without entities.")] = False,
    max_text_control_drop: Annotated[
        float | None, _limit("The most that text accuracy may fall. Default 0.02.")
    ] = None,
    max_task_drop: Annotated[float | None, _limit("The most that audio accuracy may fall.")] = None,
    max_cier_delta: Annotated[float | None, _limit("The most that CIER may rise. Off by default.")] = None,
    max_new_high_risk: Annotated[float | None, _limit("High-risk trials that may newly fail. Default 0.")] = None,
    max_new_critical: Annotated[float | None, _limit("Trials that may newly fail as L4. Default 0.")] = None,
    max_wer_delta: Annotated[float | None, _limit("The most that WER may rise. Off by default.")] = None,
    common_trials: Annotated[bool, typer.Option("--common-trials", help="Compare only shared trials.")] = False,
    slices: Annotated[
        list[str] | None,
        typer.Option(
            "--slice", metavar="COLUMN", help="Check ASR-IFR under each value. By default, condition and language."
        ),
    ] = None,
    where: shared.Where = "",
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the checks as JUnit XML.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a summary in Markdown.")] = False,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Put a candidate through the release gate. Exits with 2 if it fails."""
    from dataclasses import asdict

    from cafa_tui import api
    from cafa_tui.review.exports import write_verdict

    limits = {
        "max_asr_ifr_delta": max_asr_ifr_delta,
        "max_ceer_delta": max_ceer_delta,
        "max_text_control_drop": max_text_control_drop,
        "max_task_drop": max_task_drop,
        "max_new_critical": max_new_critical,
        "max_cier_delta": max_cier_delta,
        "max_new_high_risk": max_new_high_risk,
        "max_wer_delta": max_wer_delta,
    }
    typed = {name: value for name, value in limits.items() if value is not None}
    given = typed | ({"max_ceer_delta": None} if no_ceer_gate else {})
    verdict = api.compare(
        baseline, candidate, where=where, common_trials=common_trials, slices=slices or (), policy=policy,
        encoding=encoding, language=language, listed=None if json else _LISTED, progress=show_progress, **given,
    )  # fmt: skip
    tell(*(f"Notice: {notice}" for notice in verdict.notices))
    if junit:
        from cafa_tui.reports.junit import junit as as_junit

        write_verdict([baseline or candidate.with_name(verdict.baseline), candidate], junit, as_junit(verdict))
    if json:
        fields = asdict(verdict)
        paired, listed = fields.pop("paired"), fields.pop("trials")
        print_json({"passed": verdict.passed, "next_step": verdict.next_step} | fields | paired | listed)
    elif markdown:
        from cafa_tui.reports.documents import verdict_summary

        print_text(verdict_summary(verdict))
    else:
        from cafa_tui.reports.tables import verdict_tables

        print_rich(verdict_tables(verdict))
    raise typer.Exit(0 if verdict.passed else 2)
