"""The commands that follow runs from week to week."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cafa_tui.cli import options as shared
from cafa_tui.cli.output import print_json, print_rich, print_text, show_progress, tell
from cafa_tui.errors import CafaError
from cafa_tui.reports.text import counted, plain

if TYPE_CHECKING:
    from cafa_tui.review.releases.workspace import Workspace

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="The folder that holds the runs.")]
Owner = Annotated[str | None, typer.Option(metavar="NAME", help="Who takes it on.")]
Due = Annotated[str | None, typer.Option(metavar="DATE", help="When it is due, as year-month-day.")]
Ticket = Annotated[str | None, typer.Option(metavar="TEXT", help="Its ticket elsewhere.")]
finding = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Open, list and edit findings.")


def _workspace(folder: Path, policy: Path | None, encoding: str = "utf-8", language: str = "en") -> "Workspace":
    from cafa_tui.review.releases.workspace import Workspace
    from cafa_tui.review.run import Options

    workspace = Workspace(folder.parent if folder.is_file() else folder, Options(encoding, language, policy))
    tell(*(f"Notice: {notice}" for notice in workspace.ledger.notices))
    return workspace


def _report(json: bool, fields: object, sentence: str) -> None:
    print_json(fields) if json else print_text(plain(sentence) + "\n")


def trend(
    folder: Folder,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Print each run of a folder with its metrics, verdict and approval."""
    from cafa_tui.reports.releases import run_record, trend_tables
    from cafa_tui.review.releases.release import marked
    from cafa_tui.review.releases.standings import standings

    workspace, runs = _workspace(folder, policy, encoding, language), []
    for run in workspace.releases():
        runs.append(run)
        show_progress("Reading the runs", len(runs), len(workspace.names))
    show_progress("", 1, 1)
    tell(*(f"Notice: {run.name} is left out. {run.trouble}" for run in runs if run.trouble))
    if not any(run.figures for run in runs):
        raise CafaError(f"{folder} holds no run.", "cafa-tui import makes one from other tools' results.")
    if json:
        print_json([run_record(run) for run in marked(runs) if run.figures])
    else:
        print_rich(trend_tables(marked(runs), standings(workspace)))


@finding.command("add")
def add_finding(
    run: shared.Run,
    title: Annotated[str, typer.Option(metavar="TEXT", help="What is to be fixed.")],
    fix: Annotated[str | None, typer.Option(metavar="NAME", help="The failures of this row of the backlog.")] = None,
    where: shared.Where = "",
    owner: Owner = None,
    due: Due = None,
    ticket: Ticket = None,
    reviewer: shared.Reviewer = "",
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Open a finding on some failures. It follows their tests from now on."""
    from cafa_tui.review.guard import checked_condition
    from cafa_tui.review.releases import findings
    from cafa_tui.review.releases.standings import OPEN, Standing

    if not (fix or where.strip()):
        raise CafaError("No failures were chosen.", "Pass --fix NAME or --where SQL.")
    session = shared.open_run(run, policy, encoding, language, reviewer=reviewer).session
    condition = checked_condition(session, where)
    if fix:
        row = findings.fix_named(session, fix)
        condition, owner = f"{condition} and {row['group'].condition}", row["owner"] if owner is None else owner
    made = findings.add_finding(session, condition, title, owner or "", due or "", ticket or "")
    record = Standing(made, OPEN, len(made.tests), is_new=True).record()
    _report(json, record, f"Opened {made.id} on {counted(len(made.tests), 'failure')}: {made.title}")


@finding.command("list")
def list_findings(
    folder: Folder,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Print each finding, with its status in the newest run."""
    from cafa_tui.reports.releases import findings_table
    from cafa_tui.review.releases.standings import standings

    workspace = _workspace(folder, policy, encoding, language)
    found = standings(workspace)
    newest = next(filter(None, map(workspace.release, reversed(workspace.names))), None) if found else None
    tell(f"Notice: {newest.name} is left out. {newest.trouble}" if newest and newest.trouble else "")
    print_json([each.record() for each in found]) if json else print_rich(findings_table(found))


@finding.command("edit")
def edit_finding(
    folder: Folder,
    id_: Annotated[str, typer.Argument(metavar="ID", help="Such as F-1.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="What is to be fixed.")] = None,
    owner: Owner = None,
    due: Due = None,
    ticket: Ticket = None,
    reviewer: shared.Reviewer = "",
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
) -> None:
    """Change a finding's title, owner, date or ticket."""
    from cafa_tui.review.releases import findings

    made = findings.edit_finding(
        _workspace(folder, policy), id_, reviewer, title=title, owner=owner, due=due, ticket=ticket
    )
    _report(
        json,
        {name: getattr(made, name) or None for name in ("id", "title", "owner", "due", "ticket")},
        f"Changed {made.id}.",
    )


def waive(
    run: shared.Run,
    until: Annotated[str, typer.Option(metavar="DATE", help="The last day on which it counts.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why.")],
    trial: Annotated[str | None, typer.Option(metavar="ID", help="This test's failures.")] = None,
    condition: shared.Condition = None,
    finding: Annotated[str | None, typer.Option(metavar="ID", help="This finding's failures.")] = None,
    where: shared.Where = "",
    test_is_wrong: Annotated[
        bool, typer.Option("--test-is-wrong", help="Set a stale test aside, pass or fail.")
    ] = False,
    reviewer: shared.Reviewer = "",
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Accept known failures for a time. The gate leaves them out, and lists them."""
    from dataclasses import asdict

    from cafa_tui.review.deciding.recording import ledger_of
    from cafa_tui.review.labelling.decisions import choose
    from cafa_tui.review.releases import findings, signing

    if not (trial or finding or where.strip()) or (condition is not None and trial is None):
        raise CafaError("No trials were chosen.", "Pass --trial ID [--condition C], --finding ID or --where SQL.")
    session = shared.open_run(run, policy, encoding, language, reviewer=reviewer).session
    chosen, _ = choose(session, where, trial, condition)
    if finding:
        chosen += f" and {findings.finding_group(session, ledger_of(session).finding(finding)).condition}"
    made = signing.waive(session, chosen, until, reason, test_is_wrong)
    tell("" if made.holds else f"Notice: {made.until} has passed, so this waiver counts for nothing.")
    _report(json, asdict(made), f"Waived {counted(len(made.tests), 'trial')} until {made.until}.")


def approve(
    run: shared.Run,
    check: Annotated[bool, typer.Option("--check", help="Exit with 2 unless it is still as it was approved.")] = False,
    baseline: shared.Baseline = None,
    no_ceer_gate: Annotated[bool, typer.Option("--no-ceer-gate", help="For runs without entities.")] = False,
    common_trials: Annotated[bool, typer.Option("--common-trials", help="Compare only shared trials.")] = False,
    reviewer: shared.Reviewer = "",
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Sign a run off, if it passes the gate against the last approved one."""
    from dataclasses import asdict

    from cafa_tui.reports.tables import verdict_line, verdict_tables
    from cafa_tui.review.releases import signing

    session = shared.open_run(run, policy, encoding, language, reviewer=reviewer).session
    if check:
        approval, changed = signing.check_approval(session)
        told = f"was approved by {approval.reviewer} on {approval.time[:10]}" if approval else "has not been approved"
        told += f", and its {' and '.join(changed)} changed since" if changed else ""
    else:
        (approval, verdict), changed = signing.approve(session, baseline, no_ceer_gate, common_trials), ()
        told = "is approved" if approval else "is not approved"
        told += f". {verdict_line(verdict).plain}" if verdict else ", as the first run, with no gate"
        if verdict and not approval and not json:
            print_rich(verdict_tables(verdict))
    approved = approval is not None and not changed
    _report(
        json,
        {"approved": approved, "changed": changed, "approval": approval and asdict(approval)},
        f"{run.name} {told}.",
    )
    raise typer.Exit(0 if approved else 2)
