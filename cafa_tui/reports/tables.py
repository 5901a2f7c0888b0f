"""Results as Rich tables. Every cell is Text, so that data is never read as markup."""

import re
from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cafa_tui.model import CONTEXT, DOWNSTREAM, HEALTHY, SPEECH, TIERS, Row
from cafa_tui.reports import figures
from cafa_tui.reports.text import UNDEFINED, bar, cell, counted, decimal, percent, plain
from cafa_tui.review.comparing.gate import CHANCE, FAIL, INVESTIGATE, OFF, PASS, Check, Verdict
from cafa_tui.review.labelling.decisions import Plan
from cafa_tui.review.labelling.history import Agreement
from cafa_tui.review.labelling.merge import Merge

COLOURS = {SPEECH: "red", DOWNSTREAM: "yellow", CONTEXT: "magenta", HEALTHY: "green"}
TIER_STYLES = {"L0": "green", "L1": "green", "L2": "bold yellow", "L3": "bold magenta", "L4": "bold red"}
STATUS_STYLES = {PASS: "green", FAIL: "bold red", INVESTIGATE: "yellow", OFF: "dim"}


def say(value: object, style: str = "") -> Text:
    return Text(plain(value), style)


def tier_text(tier: str | None) -> Text:
    return Text(tier or "·", TIER_STYLES.get(tier or "", "dim"))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], right: Iterable[int] = ()) -> Table:
    """Without headings, it is a plain grid."""
    made = Table(box=box.SIMPLE_HEAD if any(headings) else None, show_header=any(headings), show_edge=False)
    made.pad_edge, made.collapse_padding = False, any(headings)
    numeric = set(right)
    for place, heading in enumerate(headings):
        made.add_column(say(heading), justify="right" if place in numeric else "left", overflow="fold")
    for row in rows:
        made.add_row(*(value if isinstance(value, Text) else Text(cell(value)) for value in row))
    return made


def result_table(columns: Sequence[str], rows: Sequence[Sequence[object]], width: int) -> RenderableType:
    """A query's result. With too many columns to read side by side, each row is a list of its own."""
    least = (
        min(max(len(name), *(len(cell(row[place])) for row in rows), 1), 12) + 2 for place, name in enumerate(columns)
    )
    if sum(least) <= width:
        return table(columns, rows)
    lines: list[tuple[object, object]] = []
    for row in rows or [[""] * len(columns)]:
        lines += [*zip((say(name, "dim") for name in columns), row, strict=True), ("", "")]
    return table(["", ""], lines)


def _quadrants(metrics: Row, owners: Mapping[str, str]) -> Table:
    def quadrant(name: str) -> Text:
        count = f"{figures.count_of(metrics, name):,}"
        return Text.assemble((name, COLOURS[name]), " ", (count, "bold"), "\n", say(owners[name] or "no action", "dim"))

    rows = [
        [heading, *map(quadrant, names)]
        for heading, names in zip(("text passes", "text fails"), figures.GRID, strict=True)
    ]
    return table(["", "audio passes", "audio fails"], rows)


def _groups(column: str, groups: list[Row]) -> Table:
    meaning = ["Semantic WER/over"] if "semantic_wer" in groups[0] else []
    longest = max(group["asr_ifr"] or 0 for group in groups)
    rows = [
        [
            group["name"] or "(blank)",
            f"{group['n']:,}",
            percent(group["asr_ifr"]),
            Text(bar(group["asr_ifr"], 6, longest), "red"),
            percent(group["wer"]),
            *(f"{percent(group['semantic_wer'])}/{group['semantic_count']:,}" for _ in meaning),
            decimal(group["ceer"]),
            figures.cier(group).value,
            Text(f"{decimal(group['cier'])}/{group['labelled_count']:,}", "dim"),
        ]
        for group in groups
    ]
    headings = [column, "n", "ASR-IFR", "", "WER", *meaning, "CEER", "CIER", "labelled"]
    return table(headings, rows, right=[1, 2, *range(4, len(headings))])


def score_tables(metrics: Row, column: str, groups: list[Row], owners: Mapping[str, str], weights: str) -> Group:
    lines = [
        (name, Text(value, "bold" if name else "dim"), Text(over, "dim"))
        for name, value, over in figures.everything(metrics)
    ]
    if metrics["incomplete_count"]:
        lines.append(("Incomplete", Text(f"{metrics['incomplete_count']:,}", "bold"), Text("enter no metric", "dim")))
    parts: list[RenderableType] = [_quadrants(metrics, owners), "", table(["", "", ""], lines, right=[1])]
    return Group(*parts, *([say(f"CIER uses {weights}")] if weights else []), "", _groups(column, groups))


def _check_figure(check: Check, value: float | None, sign: str = "") -> str:
    return (
        UNDEFINED
        if value is None
        else format(value, sign + {"count": ",.0f", "share": ".1%", "score": ".3f"}[check.unit])
    )


def check_cells(check: Check) -> list[Text]:
    figures = [_check_figure(check, check.baseline), _check_figure(check, check.candidate)]
    figures += [_check_figure(check, check.change, "+"), _check_figure(check, check.limit)]
    return [say(check.name), *map(Text, figures), Text(check.status, STATUS_STYLES[check.status])]


def verdict_line(verdict: Verdict) -> Text:
    failed = ", ".join(check.name for check in verdict.checks if check.status == FAIL)
    word = ("PASS", "bold green") if verdict.passed else ("FAIL", "bold red")
    return Text.assemble(
        word, say(f"  {verdict.candidate} against {verdict.baseline}"), say(f": {failed}" if failed else "")
    )


def verdict_remarks(verdict: Verdict) -> list[str]:
    versions = (
        f"The {side} has "
        + "; ".join(f"{name} {', '.join(values) or UNDEFINED}" for name, values in columns.items())
        + "."
        for side, columns in verdict.versions.items()
        if columns
    )
    return [*versions, *verdict.remarks, *map(waiver_sentence, verdict.waivers)]


def waiver_sentence(waiver: Row) -> str:
    tests = ", ".join(waiver["tests"][:3]) + (", …" if waiver["tests"][3:] else "")
    what = "Set aside as wrong tests" if waiver["test_is_wrong"] else "Waived"
    return (
        f"{what} until {waiver['until']} by {waiver['reviewer']}: "
        f"{waiver['reason']} ({counted(waiver['trials'], 'trial')}: {tests})."
    )


def check_advice(check: Check) -> str:
    owner = f" To investigate: {check.owner}." if check.owner and check.status in (FAIL, INVESTIGATE) else ""
    return check.detail + owner


def without_options(advice: str) -> str:
    """For readers who will never type a command."""
    return " ".join(each for each in re.split(r"(?<=\.) ", advice) if "--" not in each)


def paired_sentence(paired: Row) -> str:
    moved = (
        f"Of {counted(paired['shared'], 'shared trial')}, "
        f"{paired['broke_count']:,} broke and {paired['fixed_count']:,} were fixed"
    )
    if paired["broke_count"] == paired["fixed_count"]:
        return f"{moved}."
    return f"{moved}, which {'is beyond' if paired['mcnemar_p'] < CHANCE else 'may be'} chance."


def verdict_tables(verdict: Verdict) -> Group:
    rows = map(check_cells, verdict.checks)
    parts: list[RenderableType] = [verdict_line(verdict), say(verdict.next_step), ""]
    parts += [table(["Check", "Baseline", "Candidate", "Change", "Limit", "Result"], rows, right=range(1, 5)), ""]
    parts += [Text.assemble(say(f"{c.name}: ", "bold"), say(check_advice(c))) for c in verdict.checks if c.detail]
    if verdict.custom_weights:
        parts.append(say(f"CIER uses {verdict.custom_weights}"))
    parts += map(say, verdict_remarks(verdict))
    if verdict.paired:
        parts += ["", paired_sentence(verdict.paired)]
    titles = {"new_high_risk": "New high-risk failures", "new_critical": "New L4 failures"}
    for key, trials in verdict.trials.items():
        title, count = titles.get(key, key.capitalize()), verdict.paired[f"{key}_count"]
        named = ", ".join(f"{trial['test_id']} {trial['condition']}" for trial in trials)
        more = f", and {count - len(trials):,} more (--json lists all)" if count > len(trials) else ""
        if count:
            parts.append(Text.assemble((f"{title}: ", "bold"), say(named + more)))
    return Group(*parts)


def plan_lines(plan: Plan, weights: str) -> Table:
    tiers = ", ".join(f"{count:,} × {tier}" for tier, count in plan.tiers.items())
    rows = [("Matched", counted(plan.matched, "trial"))]
    if plan.already_labelled:
        fate = "these are overwritten" if plan.overwrite else "these are left alone"
        what = "Other note or owner" if plan.action == "note" else "Already labelled"
        rows.append((what, f"{plan.already_labelled:,}; {fate}"))
    if plan.changed_evidence is not None:
        rows.append(
            (
                "Evidence changed",
                f"{plan.changed_evidence:,} need a new look, {plan.changed_failures:,} of them failures",
            )
        )
    rows.append(("To change", f"{len(plan.changes):,}" + (f" ({tiers})" if tiers else "")))
    rows += [("CIER before", figures.cier_sentence(plan.before)), ("CIER after", figures.cier_sentence(plan.after))]
    return table(["", ""], [(Text(name, "bold"), text) for name, text in rows + ([("", weights)] if weights else [])])


def merge_lines(merge: Merge) -> Table:
    rows = [
        (
            "To take in",
            f"{counted(merge.entries, 'entry', 'entries')} on {counted(merge.trials, 'trial')}, from {merge.source}",
        )
    ]
    if merge.disputes:
        rows.append(("Disputed", f"{merge.disputes:,}; the higher tier stands until someone settles each"))
    if merge.unmatched:
        rows.append(
            ("Left there", f"{counted(merge.unmatched, 'label')} whose trial is not here, or has other evidence")
        )
    return table(["", ""], [(Text(name, "bold"), text) for name, text in rows])


def history_table(entries: list[Row], with_trial: bool = True) -> Table:
    def row(entry: Row) -> list[object]:
        change = Text.assemble(tier_text(entry["old"]), " → ", tier_text(entry["new"]))
        remarks = [
            entry["action"] if entry["action"] != "label" else "",
            "without seeing the tier" if entry["action"] == "label" and entry["seen"] != entry["old"] else "",
            f"disputed, and {entry['stands']} stands" if entry["disputed"] else "",
            entry["note"],
            entry["owner"] and f"owner {entry['owner']}",
            entry["origin"] if entry["reviewer"] == "(file)" else entry["origin"] and f"from {entry['origin']}",
        ]
        trial = [f"{entry['test_id']} {entry['condition']}"] if with_trial else []
        return [
            entry["time"][:19].replace("T", " "),
            entry["reviewer"],
            *trial,
            change,
            "; ".join(filter(None, remarks)),
        ]

    made = table(["Time (UTC)", "Reviewer", *(["Trial"] if with_trial else []), "Tier", "Remarks"], map(row, entries))
    made.columns[-2].no_wrap = True
    return made


def agreement_tables(pairs: list[Agreement]) -> Group:
    parts: list[RenderableType] = []
    for pair in pairs:
        first, second = pair.reviewers
        parts += [
            say(f"{first} and {second} agree on {pair.agreed:,} of {counted(pair.trials, 'trial')}", "bold"),
            f"Cohen's kappa {decimal(pair.kappa)}; weighted {decimal(pair.linear_kappa)} (linear), "
            f"{decimal(pair.quadratic_kappa)} (quadratic)" + ("; too few trials to go by" if pair.trials < 10 else ""),
            table(
                [f"{first} ↓  {second} →", *TIERS],
                ([t, *r] for t, r in zip(TIERS, pair.table, strict=True)),
                range(1, 6),
            ),
            "",
        ]
    return Group(*parts or ["No trial has been labelled by two reviewers yet."])
