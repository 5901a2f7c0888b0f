"""The commands that give labels and account for them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cafa_tui.cli import options as shared
from cafa_tui.cli.output import TABLE_ROWS, print_json, print_rich, print_rows, print_text, tell
from cafa_tui.errors import CafaError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from cafa_tui.review.session import Session


_CIER = (
    "cier",
    "cier_estimate",
    "cier_estimate_low",
    "cier_estimate_high",
    "labelled_count",
    "unlabelled_failure_count",
    "cier_suite_low",
    "cier_suite_high",
    "disputed_count",
)


def _confirm(preview: "RenderableType", yes: bool) -> None:
    from rich.console import Console

    Console(stderr=True).print(preview)
    try:
        agreed = yes or typer.confirm("Go ahead?", err=True)
    except typer.Abort:
        agreed = False
    if not agreed:
        raise CafaError("Nothing was changed.", "Answer y, or pass --yes.")


def _merge(session: "Session", other: Path, yes: bool, json: bool) -> None:
    from cafa_tui.reports.figures import cier_sentence
    from cafa_tui.reports.tables import merge_lines
    from cafa_tui.reports.text import counted, plain
    from cafa_tui.review.figures.metrics import label_figures
    from cafa_tui.review.labelling.merge import apply_merge, plan_merge

    merge = plan_merge(session, other)
    _confirm(merge_lines(merge), yes or not merge.entries)
    apply_merge(session, merge)
    after = label_figures(session.save_merging())
    if json:
        counts = {"changed": merge.trials, "entries": merge.entries, "unmatched": merge.unmatched}
        print_json(counts | {name: after[name] for name in _CIER})
    else:
        print_text(
            plain(f"Took in the labels of {counted(merge.trials, 'trial')}. CIER {cier_sentence(after)}.") + "\n"
        )


def label(
    run: shared.Run,
    tier: Annotated[str | None, typer.Argument(metavar="[TIER]", help="L0 to L4.")] = None,
    reviewer: shared.Reviewer = "",
    trial: Annotated[str | None, typer.Option(metavar="ID", help="The test to label.")] = None,
    condition: shared.Condition = None,
    trial_no: shared.TrialNo = None,
    where: shared.Where = "",
    alike: Annotated[bool, typer.Option("--alike", help="With one trial: all failures with its consequence.")] = False,
    passing: Annotated[bool, typer.Option("--passing", help="Label the passing trials by what was misheard.")] = False,
    from_: Annotated[
        Path | None, typer.Option("--from", metavar="RUN", help="Carry tiers over where the evidence is the same.")
    ] = None,
    merge: Annotated[
        Path | None,
        typer.Option(metavar="RUN", help="Take in the labels of another copy of the run, or of its journal."),
    ] = None,
    take_file: Annotated[
        bool, typer.Option("--take-file", help="Take an old copy's tiers in place of later labels.")
    ] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the tier.")] = False,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Why.")] = None,
    owner: Annotated[str | None, typer.Option(metavar="NAME", help="Who takes it on.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="In bulk, replace existing tiers too.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask after the preview.")] = False,
    blind: shared.Blind = False,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Give trials a tier, a note or an owner, and write the tiers back."""
    from cafa_tui.reports.figures import cier_sentence
    from cafa_tui.reports.tables import plan_lines
    from cafa_tui.reports.text import counted, plain
    from cafa_tui.review.figures.metrics import label_figures
    from cafa_tui.review.labelling import decisions

    ways = sum(map(bool, (tier is not None, clear, passing, from_, merge, take_file)))
    if ways > 1 or (not ways and note is None and owner is None):
        raise CafaError(
            "label needs one thing to do.",
            "Give a TIER, --clear, --passing, --from, --merge, --take-file, or a --note or --owner.",
        )
    one = trial is not None or trial_no is not None
    if merge and (one or where or note is not None or owner is not None):
        raise CafaError(
            "--merge takes in the whole of the other copy.", "Leave out --trial, --where, --note and --owner."
        )
    if not (one or where.strip() or passing or from_ or merge or take_file) or (
        condition is not None and trial is None
    ):
        raise CafaError(
            "No trials were chosen.", "Pass --trial ID [--condition C], --where SQL, --passing or --from RUN."
        )
    opened = shared.open_run(run, policy, encoding, language, reviewer=reviewer, blind=blind)
    session = opened.session
    decisions.check_may_label(session)
    if merge:
        _merge(session, merge, yes, json)
        return
    decision = decisions.Decision(None if tier is None else decisions.read_tier(session, tier), clear, note, owner)
    chosen, is_one = decisions.choose(session, where, trial, condition, trial_no)
    if alike:
        from cafa_tui.review.trials import selection, suggestions
        from cafa_tui.review.trials.trial import fetch_trials

        (first,) = fetch_trials(session, selection.named(session, trial, condition, trial_no)[:1])
        chosen, is_one = (
            f"{decisions.choose(session, where or 'true', None, None)[0]} and {suggestions.alike(first).condition}",
            False,
        )
    overwrite = overwrite or (is_one and not (passing or from_))
    if from_:
        plan = decisions.plan_carry(session, session.open_beside(from_), chosen, decision, overwrite)
    elif take_file:
        plan = decisions.plan_file_tiers(session, chosen, decision)
    else:
        plan = (decisions.plan_passing if passing else decisions.plan_decision)(session, chosen, decision, overwrite)
    if plan.matched > 1 or from_:
        _confirm(plan_lines(plan, session.policy.custom_weights), yes or plan.matched <= 1 or not plan.changes)
    changed, session = opened.apply(plan), opened.session
    after, weights = label_figures(session), session.policy.custom_weights
    written = session.file.path if session.file.text else session.file.labelled_copy
    if changed and not session.file.text:
        tell(f"{session.file.name} is never rewritten. Its labels are in {written}.")
    if json:
        counts = {"matched": plan.matched, "already_labelled": plan.already_labelled, "changed": changed}
        more = {"evidence_changed": plan.changed_evidence, "file": written, "custom_weights": weights or None}
        print_json(counts | {name: after[name] for name in _CIER} | more)
    else:
        kept = 0 if plan.overwrite else plan.already_labelled
        remarks = [
            f"Changed {counted(changed, 'trial')} of {plan.matched:,} matched.",
            (f"{kept:,} already had one, which --overwrite replaces." if kept else ""),
            f"CIER {cier_sentence(after)}{f' ({weights})' * bool(weights)}.",
            (f"Disputed: {after['disputed_count']:,}." if after["disputed_count"] else ""),
        ]
        print_text(plain(" ".join(filter(None, remarks))) + "\n")


def sample(
    run: shared.Run,
    size: Annotated[int, typer.Option(metavar="N", help="How many failures in all. A larger size extends the draw.")],
    seed: Annotated[
        int | None, typer.Option(metavar="S", min=0, max=2**62, help="By default, one is picked and recorded.")
    ] = None,
    precision: Annotated[float, typer.Option(metavar="MARGIN", min=0.0001, help="The margin that is wanted.")] = 0.02,
    reviewer: shared.Reviewer = "",
    baseline: shared.Baseline = None,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Draw unlabelled failures at random, so that a few labels give a CIER to report."""
    from cafa_tui.reports.figures import sample_sentence, to_report
    from cafa_tui.review.figures.metrics import label_figures
    from cafa_tui.review.labelling import sampling

    session = shared.open_run(run, policy, encoding, language, reviewer=reviewer, baseline=baseline).session
    drawn, figures = sampling.draw(session, size, seed), label_figures(session)
    needed = sampling.labels_needed(drawn, figures, precision)
    if json:
        fields = {"size": drawn.size, "seed": drawn.draw.seed, "strata": drawn.strata, "labels_needed": needed}
        print_json(fields | {name: figures[name] for name in (*_CIER, "sample_labelled_count")})
    else:
        lines = (
            f"The sample has {drawn.size:,} of {drawn.frame:,} failures, by seed {drawn.draw.seed}. "
            f"S in the app goes through it."
        )
        print_text(f"{lines}\n{sample_sentence(figures, drawn.size, needed, precision)}\n{to_report(figures)}\n")


def history(
    run: shared.Run,
    agreement: Annotated[bool, typer.Option("--agreement", help="How far each two reviewers agree.")] = False,
    trial: Annotated[str | None, typer.Option(metavar="ID", help="Only this test's entries.")] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Only this reviewer's entries.")] = None,
    since: shared.Since = "",
    json: shared.Json = False,
    csv: shared.Csv = False,
    out: shared.CsvFile = None,
    reveal: shared.Reveal = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
) -> None:
    """Print the audit log: who gave which tier, and when."""
    from dataclasses import astuple, fields

    from cafa_tui.model import Table
    from cafa_tui.review.exports import write_table
    from cafa_tui.review.labelling import history as log

    session = shared.open_run(run, policy, encoding, reveal=reveal).session
    pairs = log.agreement(session) if agreement else []
    if agreement:
        result = Table([field.name for field in fields(log.Agreement)], list(map(astuple, pairs)))
    else:
        result = log.history(session, log.narrowed(trial, by, log.read_since(since)))
    if out:
        write_table(session, out, [result])
        tell(f"Wrote {out}.")
        return
    if json or csv:
        print_rows(result, json)
        return
    from cafa_tui.reports.tables import agreement_tables, history_table

    latest = Table(result.columns, result.rows[-TABLE_ROWS:]).records()
    print_rich(agreement_tables(pairs) if agreement else history_table(latest) if latest else "There is no entry.")
    tell(
        f"These are the last {TABLE_ROWS:,} entries. --csv or --json gives all."
        if len(result.rows) > TABLE_ROWS
        else ""
    )
