"""The commands that look into a run."""

from pathlib import Path
from typing import Annotated

import typer

from cafa_tui.cli import options as shared
from cafa_tui.cli.output import TABLE_ROWS, output_width, print_json, print_rich, print_rows, print_text, tell


def show(
    run: shared.Run,
    test_id: Annotated[
        str | None, typer.Argument(metavar="TEST_ID", help="Without --condition, its first failure.")
    ] = None,
    condition: shared.Condition = None,
    trial_no: shared.TrialNo = None,
    baseline: shared.Baseline = None,
    json: shared.Json = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a ticket.")] = False,
    reveal: shared.Reveal = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Print one trial: what was said, what was heard, and what mattered."""
    from rich.console import Group

    from cafa_tui.reports.documents import ticket
    from cafa_tui.reports.trial import context_sections, evidence_sections, trial_json
    from cafa_tui.review.trials.drilldown import drill_down
    from cafa_tui.review.trials.selection import named
    from cafa_tui.review.trials.trial import fetch_trials

    session = shared.open_run(run, policy, encoding, language, reveal=reveal, baseline=baseline).session
    numbers = named(session, test_id, condition, trial_no)
    page = drill_down(fetch_trials(session, numbers[:1])[0], wait=True)
    if len(numbers) > 1:
        which = f"number {page.trial.number}, under {page.trial['condition']}"
        tell(f"{test_id} has {len(numbers)} trials. This is {which}; --condition or --trial-no picks another.")
    if json:
        print_json(trial_json(page))
    elif markdown:
        print_text(ticket(page))
    else:
        print_rich(Group(evidence_sections(page), context_sections(page)))


def sql(
    run: shared.Run,
    query: Annotated[
        str, typer.Argument(metavar="[QUERY]", help="A SELECT, or a saved query's name. Leave it out to list those.")
    ] = "",
    json: shared.Json = False,
    csv: shared.Csv = False,
    out: shared.CsvFile = None,
    reveal: shared.Reveal = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Run one read-only query over trials, entity_diffs and label_history."""
    from cafa_tui.model import Table
    from cafa_tui.review.exports import write_table
    from cafa_tui.review.queries import saved_queries

    result = Table(["name", "question"], [each[:2] for each in saved_queries().values()])
    if query.strip():
        opened = shared.open_run(run, policy, encoding, language, reveal=reveal)
        result = opened.sql(query, None if json or csv or out else TABLE_ROWS)
        if out:
            write_table(opened.session, out, [result])
            tell(f"Wrote {out}.")
            return
    if json or csv:
        print_rows(result, json)
    else:
        from cafa_tui.reports.tables import result_table

        print_rich(result_table(result.columns, result.rows, output_width()))
        tell(f"These are the first {TABLE_ROWS:,} rows. --csv or --json gives all." if result.truncated else "")


def backlog(
    run: shared.Run,
    where: shared.Where = "",
    hints: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the words to boost, one a line.")] = None,
    suite: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the failing tests as a suite for record.")
    ] = None,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Print the things to fix, gravest first. Each failure is in one."""
    from cafa_tui.reports.fixes import fix_record, fixes_table
    from cafa_tui.reports.text import counted
    from cafa_tui.review.figures import fixes
    from cafa_tui.review.guard import checked_condition

    session = shared.open_run(run, policy, encoding, language).session
    condition = checked_condition(session, where)
    if hints:
        tell(f"Wrote {counted(fixes.write_hints(session, hints, condition), 'word')} to {hints}.")
    if suite:
        tell(f"Wrote {counted(fixes.write_suite(session, suite, condition), 'test')} to {suite}.")
    if json:
        print_json(list(map(fix_record, fixes.fixes(session, session.file.trials, condition))))
    elif not (hints or suite):
        rows = fixes.fixes(session, TABLE_ROWS, condition)
        print_rich(fixes_table(rows) if rows else "No audio path failed.")


def report(
    run: shared.Run,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .md file, or a self-contained .html page.")],
    since: shared.Since = "",
    baseline: shared.Baseline = None,
    reveal: shared.Reveal = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Write the minutes of a failure review."""
    from cafa_tui.reports.documents import minutes_format, write_minutes
    from cafa_tui.review.exports import check_output
    from cafa_tui.review.labelling.history import read_since
    from cafa_tui.review.minutes import gather

    start = read_since(since)
    session = shared.open_run(run, policy, encoding, language, reveal=reveal, baseline=baseline).session
    check_output(session, out)
    minutes_format(out)
    write_minutes(gather(session, start), out)
    tell(f"Wrote {out}.")
