"""Giving tiers, notes and owners: to one trial at once, or to many after a preview."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cafa_tui.db.store import among, literal, sql, table_name
from cafa_tui.errors import CafaError
from cafa_tui.labels.opinions import Change, merge
from cafa_tui.model import Row
from cafa_tui.review.figures.metrics import label_figures
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.session import Session
from cafa_tui.review.trials.selection import named
from cafa_tui.review.trials.trial import Trial
from cafa_tui.runs.pairing import identities_of_tests, identities_query, pair, same_evidence


@dataclass(frozen=True)
class Decision:
    """With neither a tier nor `clear`, only the note and the owner change. None leaves them, "" removes them."""

    tier: str | None = None
    clear: bool = False
    note: str | None = None
    owner: str | None = None
    origin: str | None = None

    @property
    def action(self) -> str:
        return "label" if self.tier else "clear" if self.clear else "note"


@dataclass(frozen=True)
class Plan:
    """What a bulk action would do."""

    action: str
    changes: list[Change]
    matched: int
    already_labelled: int
    """Those that change only with `overwrite`: they have a tier or, when giving a note or an owner, another one."""
    overwrite: bool
    tiers: dict[str, int]
    before: Row
    after: Row
    changed_evidence: int | None = None
    """When carrying labels over: the unlabelled trials whose evidence is no longer what was labelled."""
    changed_failures: int = 0


def read_tier(session: Session, typed: str) -> str:
    tier: str | None = session.store.value("select tier_of($typed)", typed=typed)
    if not tier:
        raise CafaError(f"{typed!r} is not a tier.", "Give L0, L1, L2, L3 or L4.")
    return tier


def choose(
    session: Session, where: str, test_id: str | None, condition: str | None, trial_no: int | None = None
) -> tuple[str, bool]:
    """The condition for the trials that someone names, and whether they name one exactly."""
    chosen = checked_condition(session, where)
    if test_id is None and trial_no is None:
        return chosen, False
    numbers = named(session, test_id, condition, trial_no)
    return f"{chosen} and {among(numbers)}", len(numbers) == 1


def check_may_label(session: Session) -> None:
    if session.run.labels.read_only:
        why = "Copy it to a folder that you can write to."
        if session.run.options.read_only:
            why = "Open it without --read-only."
        elif session.run.labels.locked_out:
            name = session.file.journal.name
            why = f"You may not write its journal, {name}. Ask that file's owner to run: chmod g+w {shlex.quote(name)}"
        raise CafaError(f"{session.file.name} is open read-only, so nothing was changed.", why)
    if not session.viewer.name:
        raise CafaError("A label needs the name of its reviewer.", "Pass --reviewer NAME, or set CAFA_REVIEWER.")


def apply(session: Session, changes: Sequence[Change]) -> list[str | None]:
    """Records the changes as one step, which is durable when this returns. Returns the tiers that stand."""
    check_may_label(session)
    if not changes:
        return []
    step, standing = session.run.labels.record(changes, session.viewer.name, session.viewer.blind)
    session.undo_steps.append(step)
    session.redo_steps.clear()
    return standing


def prefetch_identities(trials: Sequence[Trial]) -> None:
    """Works out what a label on any of these trials will be attached to, so that its key need not."""
    if trials:
        trials[0].session.run.labels.identities([trial.number for trial in trials])


def decide(trial: Trial, decision: Decision) -> Trial:
    """One trial, whose tier the reviewer has just seen. In the trial that is returned, only the tier is up to date."""
    session, remarks = trial.session, (decision.note, decision.owner, decision.origin)
    (stands,) = apply(session, [Change(trial.number, decision.action, decision.tier, trial.tier, *remarks)])
    if decision.action == "note":
        return trial
    label = {"impact_level": decision.tier if session.viewer.blind else stands, "labelled_by": session.viewer.name}
    return replace(trial, row=trial.row | label | {"disputed": False, "unconfirmed": False})


def take_back(session: Session, redo: bool = False) -> tuple[int, int, int | None]:
    """Undoes or redoes a step. Returns its size, how many of its trials were still as it left them, and the first."""
    source, target = (session.redo_steps, session.undo_steps) if redo else (session.undo_steps, session.redo_steps)
    if not source:
        return 0, 0, None
    reverted = session.run.labels.revert(source[-1], session.viewer.name, "redo" if redo else "undo")
    size = len(source.pop())
    if reverted:
        target.append(reverted)
    return size, len(reverted), session.store.value(f"select trial_no from journal where id = {reverted.start}")


def _previewed(session: Session, proposal: str, action: str) -> str:
    """The labels as they would be, by the rule that records them. It is asked once for each kind of trial."""
    store, viewer = session.store, session.viewer
    held = "select trial_no, coalesce(opinions, '{}') as held, proposed.tier as given, seen "
    held += f"from {proposal} as proposed left join labels using (trial_no)"
    store.run(f"create table {proposal}_merged (held text, given text, seen text, tier text, opinions text)")
    kinds = store.rows(f"select distinct held, given, seen from ({held})")
    store.append(
        f"{proposal}_merged",
        ((*kind, *merge(kind[0], viewer.name, viewer.blind, action, *kind[1:])[1:]) for kind in kinds),
    )
    return (
        f"from labels anti join {proposal} using (trial_no) union all by name select trial_no, tier, opinions "
        f"from ({held}) as a join {proposal}_merged as b "
        "on (a.held, a.given, a.seen) is not distinct from (b.held, b.given, b.seen)"
    )


def _plan(session: Session, proposal: str, action: str, decision: Decision, overwrite: bool) -> Plan:
    """`proposal` gives each trial's `tier`, the tier `seen`, and perhaps an `origin`, a `note` and an `owner`."""
    store, table = session.store, table_name("proposal")
    shape = "select " + ", ".join(f"null::text as {name}" for name in ("tier", "origin", "note", "owner"))
    matched = store.value(f"create table {table} as {shape} where false union all by name ({session.scoped(proposal)})")
    try:
        remarks = {"note": decision.note, "owner": decision.owner}
        taken = "false" if action == "clear" else "seen is not null"
        if action == "note":
            other = " or ".join(f"label_{name} <> {literal(given)}" for name, given in remarks.items())
            taken = f"trial_no in ({session.scoped(f'select trial_no from trials where {other}')})"
        already = store.value(f"select count(*) from {table} where {taken}")
        pointless = {"clear": "seen is null", "carry": "tier = seen"}.get(action, "false")
        store.run(f"delete from {table} where {pointless} or ({taken} and not {overwrite})")
        rows = store.rows(
            "select trial_no, $action, tier, seen, coalesce($note, note), coalesce($owner, owner), "
            f"coalesce(origin, $bulk) from {table}",
            action=action,
            bulk="a bulk action" if matched > 1 else None,
            **remarks,
        )
        tiers = dict(store.rows(f"select tier, count(*) from {table} where tier is not null group by all order by all"))
        before = after = label_figures(session)
        if action != "note":
            labels = _previewed(session, table, action)
            after = label_figures(session, labels=labels)
    finally:
        store.run(f"drop table {table}; drop table if exists {table}_merged")
    return Plan(action, list(map(Change._make, rows)), matched, already, overwrite, tiers, before, after)


def plan_decision(session: Session, condition: str, decision: Decision, overwrite: bool = False) -> Plan:
    tier = literal(decision.tier)
    proposal = f"select trial_no, {tier}::text as tier, impact_level as seen from trials where {condition}"
    return _plan(session, proposal, decision.action, decision, overwrite)


def plan_each(session: Session, tiers: Sequence[tuple[int, str, str]], overwrite: bool = False) -> Plan:
    """Trials with a tier each, and its origin."""
    listed = ", ".join(f"({', '.join(map(literal, row))})" for row in tiers)
    proposal = (
        f"select given.*, impact_level as seen from (values {listed}) as given(trial_no, tier, origin) "
        "join trials using (trial_no)"
    )
    return _plan(session, proposal, "label", Decision(), overwrite)


def plan_passing(session: Session, condition: str, decision: Decision, overwrite: bool = False) -> Plan:
    return _plan(session, sql("labels/propose_passing", condition=condition), "label", decision, overwrite)


def plan_carry(session: Session, earlier: Session, condition: str, decision: Decision, overwrite: bool = False) -> Plan:
    if session.viewer.blind:
        raise CafaError("Labels cannot be carried over in a blind review.", "Open the run without --blind.")
    store, (labels, matches, twins) = session.store, map(table_name, ("earlier", "matches", "twins"))
    labelled = identities_query(earlier.file, "file_tier is not null or trial_no in (select trial_no from labels)")
    session.take(labels, earlier, sql("labels/labels_to_carry", identities=labelled))
    ours = identities_query(session.file, f"test_id in (select test_id from {labels})")
    store.run(f"create table {matches} as {sql('labels/carried_matches', identities=ours, earlier=labels)}")
    store.run(f"create table {twins} (ours int, theirs int)")
    try:
        if tests := [test for (test,) in store.rows(f"select distinct test_id from {matches} where is_repeated")]:
            here, there = (identities_of_tests(side.store, side.file, tests) for side in (session, earlier))
            store.append(twins, pair(here, there, same_evidence).items())
            twin = f"select earlier from {labels} as earlier join {twins} on theirs = earlier.trial_no"
            store.run(f"update {matches} set label = ({twin} where ours = {matches}.trial_no) where is_repeated")
        proposal = sql(
            "labels/propose_carried", matches=matches, origin=literal(earlier.file.name), condition=condition
        )
        changed, failed = session.table(
            f"select count(*), count(*) filter (not audio_task_success) from trials where impact_level is null "
            f"and {condition} and trial_no in (select trial_no from {matches} where label is null)"
        ).rows[0]
        plan = _plan(session, proposal, "carry", decision, overwrite)
        return replace(plan, changed_evidence=changed, changed_failures=failed)
    finally:
        store.run(f"drop table {labels}; drop table {matches}; drop table {twins}")


def plan_file_tiers(session: Session, condition: str, decision: Decision, _overwrite: bool = True) -> Plan:
    """Takes the tiers of an old copy of the file in place of the labels that were given since."""
    proposal = (
        f"select trial_no, file_tier as tier, impact_level as seen, 'the run file' as origin from trials "
        f"join (select trial_no, file_tier from run where {among(session.run.labels.old_tiers)}) using (trial_no) "
        f"where {condition}"
    )
    return _plan(session, proposal, "label", decision, overwrite=True)
