"""Sets a candidate beside its baseline, each a run or a summary, and puts them through the gate."""

import filecmp
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from cafa_tui.analysis.pool import start_workers
from cafa_tui.db.store import identifier, literal, sql, table_name
from cafa_tui.db.tasks import together
from cafa_tui.errors import CafaError
from cafa_tui.labels.evidence_changes import OUTCOME_EDITED
from cafa_tui.model import SPEECH, Group, Row
from cafa_tui.policy import load_policy
from cafa_tui.review.comparing import gate
from cafa_tui.review.comparing.chance import p_value
from cafa_tui.review.comparing.gate import Check, Slice, Verdict
from cafa_tui.review.comparing.pairs import Pairs, pair_runs
from cafa_tui.review.deciding.fingerprints import among_tests
from cafa_tui.review.deciding.ledger import Waiver
from cafa_tui.review.figures.dimensions import CONDITION, Dimension, dimension
from cafa_tui.review.figures.metrics import group_titles, measure
from cafa_tui.review.guard import checked_condition
from cafa_tui.review.run import Options
from cafa_tui.review.session import Session, open_session
from cafa_tui.runs.summaries import read_summary

Limits = Mapping[str, float | None]
_LANGUAGE = Dimension(("language",), "spoken_language")
_TEXT_PASSES = ("HEALTHY", SPEECH)
_OTHER_RISKS = ("low", "medium")


def _figures(side: Session, condition: str = "true") -> Row:
    return measure(side, None, condition, interval=False)[0]


def versions_of(side: Session) -> dict[str, list[str]]:
    names = [column.name for column in side.file.columns if column.name.endswith("_version")]
    query = "select distinct {0} from run where is_given({0}) order by 1 limit 10"
    return {name: [side.shown(value) for (value,) in side.store.rows(query.format(identifier(name)))] for name in names}


class Comparison:
    """Two runs. Their trials are paired when that is first needed."""

    def __init__(self, baseline: Session, candidate: Session, where: str = "", waivers: Sequence[Waiver] = ()) -> None:
        """Waived tests are left out of both sides. Those of an expired waiver must no longer fail."""
        self.baseline, self.candidate, self.where, self.waivers = baseline, candidate, where, waivers
        if tests := [test for each in waivers if each.holds for test in each.tests]:
            if baseline.file.has("turn") and candidate.file.has("turn"):
                waived = among_tests(candidate, tests)
            else:
                waived = among_tests(candidate if baseline.file.has("turn") else baseline, (test[:2] for test in tests))
            self.where = f"{checked_condition(candidate, where)} and not {waived}"
        self._pairs: Pairs | None = None
        self._pairing = threading.Lock()

    def pairs(self) -> Pairs:
        with self._pairing:
            self._pairs = self._pairs or pair_runs(self.baseline, self.candidate, self.where)
            return self._pairs

    def _group(self, title: str, condition: str) -> Group:
        return Group(
            title, f"trial_no in (select trial_no from {self.pairs().table} where {condition})", by_number=True
        )

    def groups(self) -> dict[str, Group]:
        """The trials behind each of the verdict's counts."""
        broke = self._group("broke", "change = 'broke'")
        return {
            "broke": broke,
            "fixed": self._group("fixed", "change = 'fixed'"),
            "new_high_risk": self._group("new high-risk failures", "new_high_risk"),
            "new_critical": replace(
                broke, title="new L4 failures", condition=f"{broke.condition} and impact_level = 'L4'"
            ),
        }

    def moved(self, was: str, now: str) -> Group:
        title = f"still {now}" if was == now else f"{was} → {now}"
        return self._group(title, f"was = {literal(was)} and now = {literal(now)}")

    def members(self, group: Group, limit: int | None = None) -> list[Row]:
        query = f"select trial_no, test_id, condition from trials where {group.condition} order by trial_no"
        return self.candidate.table(f"{query} limit {literal(limit)}").records()

    def _paired_figures(self) -> Row:
        candidate, table = self.candidate, self.pairs().table
        counts = ", ".join(
            f"count(*) filter ({group.condition}) as {key}_count" for key, group in self.groups().items()
        )
        net = f"select sum(if(change = 'broke', 1, -1))::int as net from {table} where change <> '' group by test_id"
        moves = f"select was, now, count(*) as trials from {table} group by all order by trials desc, was, now"
        return {
            "shared": candidate.store.value(f"select count(*) from {table}"),
            **candidate.table(f"select {counts} from trials").records()[0],
            "mcnemar_p": p_value(dict(candidate.store.rows(f"select net, count(*) from ({net}) group by net"))),
            "moves": candidate.store.table(moves).records(),
        }

    def _risk_check(self, count: int, limit: float | None) -> Check:
        policy, rated, unknown = self.candidate.policy, False, []
        for side in self.baseline, self.candidate:
            tiers = [
                tier
                for (tier,) in side.store.rows(
                    "select distinct risk_tier from run where is_given(risk_tier) order by 1"
                )
            ]
            rated |= bool(tiers)
            if all(tier.strip().lower() not in policy.high_risk + _OTHER_RISKS for tier in tiers):
                unknown += [side.shown(tier) for tier in tiers[:10]]
        return gate.high_risk(count if rated else None, list(dict.fromkeys(unknown)), limit, policy.owners[SPEECH])

    def _slice_checks(self, columns: Sequence[str], limit: float | None) -> list[Check]:
        candidate, checks = self.candidate, []
        named = [_LANGUAGE if column.lower() == "language" else dimension(candidate, [column]) for column in columns]
        for by in dict.fromkeys(named or [CONDITION, _LANGUAGE]):
            if candidate.value(f"select min({by.expression}) is not distinct from max({by.expression}) from trials"):
                continue  # One value is the whole run, which has its own check.
            query = sql("compare/slices", value=by.expression, pairs=self.pairs().table)
            rows = candidate.table(query, limit=limit or 0).rows
            rows = [row for row in rows if round(row[3] - row[2], 10) > (limit or 0)]
            titles = group_titles(candidate, by, [{"name": row[1]} for row in rows])
            risen = [
                Slice(by.columns[0], title, row[2], row[3], p_value(row[4]))
                for (title,), row in zip(titles, rows, strict=True)
            ]
            checks.append(gate.slices(by.columns[0], risen, limit, candidate.policy.owners[SPEECH]))
        return checks

    def _edited_outcomes(self) -> list[Check]:
        query = sql("compare/edited_outcomes", edited=literal(OUTCOME_EDITED))
        shared = f"not is_settled and trial_no in (select trial_no from {self.pairs().table})"
        return gate.edited_outcomes(
            *self.candidate.table(f"select count(*), count(*) filter (by_hand) from ({query}) where {shared}").rows[0]
        )

    def _overdue(self) -> Group:
        tests = (test for each in self.waivers if not each.holds for test in each.tests)
        within = checked_condition(self.candidate, self.where)
        return Group("no longer waived", f"is_failure and {among_tests(self.candidate, tests)} and {within}")

    def _expired_waivers(self) -> list[Check]:
        if all(each.holds for each in self.waivers):
            return []
        return gate.expired_waivers(
            self.candidate.value(f"select count(*) from trials where {self._overdue().condition}")
        )

    def _remarks(self, versions: dict[str, dict[str, list[str]]]) -> list[str]:
        remarks, files = [], [side.file.real for side in (self.baseline, self.candidate)]
        with suppress(OSError):
            if filecmp.cmp(files[0], files[1], shallow=False):
                remarks.append("The two sides are the same file, or copies of one, so nothing has been compared.")
        if versions["baseline"].get("nlu_version") != versions["candidate"].get("nlu_version"):
            remarks.append("The NLU version differs, so a change in ASR-IFR need not be the recogniser's.")
        return remarks

    def verdict(self, limits: Limits | None = None, common: bool = False, slices: Sequence[str] = ()) -> Verdict:
        """`limits` take the place of the policy's."""
        baseline, candidate, policy = self.baseline, self.candidate, self.candidate.policy
        limits, pairs, paired = {**policy.limits, **(limits or {})}, self.pairs(), self._paired_figures()
        conditions = [checked_condition(side, self.where) for side in (baseline, candidate)]
        if common:
            theirs = table_name("shared")
            baseline.take(theirs, candidate, f"select baseline_no as trial_no from {pairs.table}")
            conditions = [f"trial_no in (select trial_no from {table})" for table in (theirs, pairs.table)]
        before, after = map(_figures, (baseline, candidate), conditions)
        inferred = candidate.store.rows(
            f"select count(*) filter (inferred_by < 0), count(*) filter (inferred_by > 0) from {pairs.table}"
        )[0]
        of_trials = [
            self._risk_check(paired["new_high_risk_count"], limits["max_new_high_risk"]),
            gate.critical(paired["new_critical_count"], limits["max_new_critical"], policy.owners[SPEECH]),
            *self._slice_checks(slices, limits["max_asr_ifr_delta"]),
        ]
        checks = [
            gate.same_suite(pairs.sizes, paired["shared"], common, pairs.rewritten),
            *gate.same_judging(inferred),
            *self._edited_outcomes(),
            *self._expired_waivers(),
            *gate.judge(before, after, of_trials, limits, policy.owners),
        ]
        versions = {"baseline": versions_of(baseline), "candidate": versions_of(candidate)}
        names = baseline.file.name, candidate.file.name
        verdict = Verdict(*names, checks, policy.custom_weights, paired, versions, self._remarks(versions))
        verdict.waivers = [self._waived(each) for each in self.waivers if each.holds]
        return verdict

    def _waived(self, waiver: Waiver) -> Row:
        trials = self.candidate.value(f"select count(*) from run where {among_tests(self.candidate, waiver.tests)}")
        fields = {name: getattr(waiver, name) for name in ("reason", "until", "reviewer", "test_is_wrong")}
        return fields | {"trials": trials, "tests": [" ".join(test) for test in waiver.tests]}

    def behind(self, check: Check) -> Group | None:
        """The trials to look at when a check fails."""
        groups, table = self.groups(), self.pairs().table
        by_name = {
            gate.HIGH_RISK: groups["new_high_risk"],
            gate.CRITICAL: groups["new_critical"],
            gate.ASR_IFR: self._group("newly speech failures", f"now = '{SPEECH}' and was <> now"),
            gate.AUDIO_ACCURACY: groups["broke"],
            gate.TEXT_ACCURACY: self._group(
                "newly failing as text", f"was in {_TEXT_PASSES} and now not in {_TEXT_PASSES}"
            ),
            gate.EXPIRED: self._overdue(),
            gate.CEER: self._group("new entity errors", "more_entity_errors"),
            gate.CIER: Group("failures", "is_failure"),
            gate.INCOMPLETE: Group("incomplete", "attribution = 'INCOMPLETE'"),
            gate.SAME_SUITE: Group(
                "not in the baseline", f"trial_no not in (select trial_no from {table})", by_number=True
            ),
        }
        return next((group for kind, group in by_name.items() if check.is_of(kind)), None)


def open_sides(baseline: Path, candidate: Path, options: Options) -> list[Session | Row]:
    """Each is a run or a summary. The candidate's policy holds for both."""
    policy = load_policy(options.policy, candidate)

    def read(path: Path) -> Session | Row:
        return read_summary(path, options.encoding) or open_session(path, replace(options, read_only=True), policy)

    start_workers(candidate)
    return together(partial(read, baseline), partial(read, candidate))


def compare_summaries(paths: tuple[Path, Path], sides: list[Session | Row], options: Options, given: Limits) -> Verdict:
    """For when either side is a summary, and so has no trials."""
    policy = load_policy(options.policy, paths[1])
    limits = {**policy.limits, **given}
    weights: Row = {"custom_weights": policy.custom_weights}
    before, after = (_figures(side) | weights if isinstance(side, Session) else side for side in sides)
    if "max_new_critical" in given:
        raise CafaError("--max-new-critical needs the trials, and a summary has none.", "Give both runs.")
    risk = gate.high_risk(None, [], limits["max_new_high_risk"], policy.owners[SPEECH])
    checks = [
        gate.same_suite((before.get("n"), after.get("n")), None, False),
        *gate.judge(before, after, [risk], limits, policy.owners),
    ]
    remark = (
        "A summary has no trials, so high-risk trials, new L4 failures and single conditions were not checked, "
        "and no waiver counts."
    )
    return Verdict(str(paths[0]), str(paths[1]), checks, policy.custom_weights, remarks=[remark])
