"""Runs, their trend and their findings, for screens and commands."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from cafa_tui.model import QUADRANTS, Row
from cafa_tui.reports import figures
from cafa_tui.reports.tables import COLOURS, say, table
from cafa_tui.reports.text import UNDEFINED, decimal, percent
from cafa_tui.review.deciding.fingerprints import Digests
from cafa_tui.review.deciding.ledger import Approval
from cafa_tui.review.releases.release import Release
from cafa_tui.review.releases.standings import FIXED, OPEN, REOPENED, UNTESTED, Standing

RUN_HEADINGS = ("Run", "Speech", "Downstream", "Context", "Healthy", "ASR-IFR", "CEER", "CIER", "Gate", "Approval")
FINDING_HEADINGS = ("Id", "Status", "Failing", "Finding", "Owner", "Due", "Ticket")
TRENDS = ("ASR-IFR", "CEER", "CIER")
BREAK = "┊"
_STATUS_STYLES = {OPEN: "yellow", FIXED: "green", REOPENED: "bold red", UNTESTED: "dim"}
_BLOCKS = " ▁▂▃▄▅▆▇█"


def approval_sentence(run: Release) -> str:
    if not run.approval:
        return ""
    given = f"{run.approval.reviewer}, {run.approval.time[:10]}"
    return f"{' and '.join(run.changed)} changed since ({given})" if run.changed else f"✓ {given}"


def about(run: Release) -> str:
    remarks = (
        [f"Its {' and '.join(run.differs)} differs from the run before, so the two are no trend."]
        if run.differs
        else []
    )
    if run.figures and run.figures.get("judged_by"):
        remarks.append("It is judged by meaning.")
    if run.verdict:
        remarks.append(
            f"Against {run.baseline}, "
            + (f"it fails on {', '.join(run.failed_checks)}." if run.failed_checks else "it passes.")
        )
    return run.trouble or " ".join(remarks)


def run_cells(run: Release) -> list[Text]:
    name, found = say((f"{BREAK} " if run.differs else "") + run.name), run.figures
    if not found:
        return [name, *[Text()] * 8, Text("cannot be read" if run.trouble else "…", "red" if run.trouble else "dim")]
    return [
        name,
        *(Text(f"{figures.count_of(found, each):,}", COLOURS[each]) for each in QUADRANTS),
        *map(Text, (percent(found["asr_ifr"]), decimal(found["ceer"]), figures.cier(found).value)),
        Text(run.verdict or UNDEFINED, {"PASS": "green", "FAIL": "bold red"}.get(run.verdict or "", "dim")),
        say(approval_sentence(run), "yellow" if run.changed else "green"),
    ]


def run_record(run: Release) -> Row:
    approval = run.approval if not run.changed else None
    verdict = {"baseline": run.baseline or None, "verdict": run.verdict, "failed_checks": run.failed_checks}
    signed = {"approved_by": approval and approval.reviewer, "changed_since_approval": run.changed}
    return {"run": run.name, **(run.figures or {}), **verdict, **signed, "differs_in": run.differs}


def finding_cells(standing: Standing) -> list[Text]:
    each = standing.finding
    due = say(f"{each.due} !" if standing.is_overdue else each.due, "bold red" if standing.is_overdue else "")
    status = Text(standing.status, _STATUS_STYLES[standing.status])
    return [
        Text(each.id),
        status,
        Text(f"{standing.failing:,}"),
        say(each.title),
        say(each.owner),
        due,
        say(each.ticket),
    ]


def trend_of(run: Release, name: str) -> tuple[float, float] | None:
    """A figure's least and greatest value. They differ for a CIER that is not yet settled."""
    found = run.figures or {}
    if name == "CIER" and found:
        return figures.cier_bounds(found)
    value = found.get({"ASR-IFR": "asr_ifr", "CEER": "ceer"}.get(name, ""))
    return None if value is None else (value, value)


def trend_value(run: Release, name: str) -> str:
    return run_cells(run)[RUN_HEADINGS.index(name)].plain


def heights(runs: Sequence[Release], name: str) -> list[tuple[Release, float, float]]:
    """Each run's least and greatest value, as shares of the greatest of all."""
    values = [trend_of(run, name) or (0, 0) for run in runs]
    top = max((high for _, high in values), default=0) or 1
    return [(run, low / top, high / top) for run, (low, high) in zip(runs, values, strict=True)]


def signed_sentence(approval: Approval | None, changed: tuple[str, ...]) -> str:
    since = f", but its {' and '.join(changed)} changed since" if changed else ""
    return f"Approved by {approval.reviewer} on {approval.time[:10]}{since}." if approval else ""


def input_lines(inputs: list[tuple[str, Digests, dict[str, list[str]]]], policy: str, version: str) -> list[str]:
    lines = [
        f"{name}: evidence {found.evidence}, labels {found.labels}"
        + "".join(f", {column} {' and '.join(values)}" for column, values in versions.items())
        for name, found, versions in inputs
    ]
    return [*lines, f"Policy {policy}, cafa-tui {version}"]


def chart(runs: Sequence[Release], name: str, width: int, height: int, chosen: str = "") -> list[Text]:
    """Columns from zero, oldest first, under a title. As many of the newest as fit."""
    runs = [run for run in runs if run.figures]
    while sum(1 + bool(run.differs) for run in runs) > max(width, 2):
        runs = runs[1:]
    each = max(min((width - sum(bool(run.differs) for run in runs)) // max(len(runs), 1), 5), 1)
    shown = next((run for run in runs if run.name == chosen), runs[-1] if runs else None)
    lines = [Text.assemble((name, "bold"), f" {trend_value(shown, name)}" if shown else "")]
    for row in reversed(range(height)):
        line = Text()
        for run, low, high in heights(runs, name):
            eighths = min(max(round(8 * (height * low - row)), int(low > 0 and not row)), 8)
            mark = "░" if high > low and eighths < 4 and height * high - row > 0.3 else _BLOCKS[eighths]
            line.append(BREAK if run.differs else "", "bold yellow")
            line.append((mark * max(each - 1, 1)).ljust(each), "bold cyan" if run is shown else "blue")
        lines.append(line)
    return lines


def trend_tables(runs: list[Release], standings: list[Standing]) -> Group:
    charts = zip(*(chart(runs, name, 24, 3) for name in TRENDS), strict=True)
    remarks = [say(f"{run.name}: {about(run)}") for run in runs if run.differs or run.trouble or run.failed_checks]
    parts: list[RenderableType] = [
        table(RUN_HEADINGS, map(run_cells, runs), range(1, 8)),
        "",
        table([""] * 3, charts),
        "",
    ]
    parts += remarks
    if standings:
        parts += ["", findings_table(standings)]
    return Group(*parts)


def findings_table(standings: list[Standing]) -> Group:
    return Group(table(FINDING_HEADINGS, map(finding_cells, standings), [2]) if standings else "There is no finding.")
