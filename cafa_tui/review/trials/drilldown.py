"""One trial with all that surrounds it: the model behind the Trial view, `show` and tickets."""

from dataclasses import dataclass, field
from itertools import islice

from cafa_tui.analysis.causes import CAUSES
from cafa_tui.analysis.confusions import CONFUSIONS
from cafa_tui.db.store import literal
from cafa_tui.model import Group, Row
from cafa_tui.review.labelling.history import FREE_TEXT, entries_of
from cafa_tui.review.releases.past import Past, past_of
from cafa_tui.review.releases.workspace import Workspace, has_decisions
from cafa_tui.review.session import Session
from cafa_tui.review.trials.clip import Clip, clip_of
from cafa_tui.review.trials.selection import counterpart
from cafa_tui.review.trials.suggestions import Suggestion, suggest
from cafa_tui.review.trials.trial import Trial, fetch_trials
from cafa_tui.runs.columns import RECOGNITION

_SIBLINGS = 24
_SIMILAR = 8
_TURNS = 200
_RUNS = 12
_SHOWN_ELSEWHERE = {"test_id", "condition", "reference_text", "asr_transcript", "impact_level", *RECOGNITION}


@dataclass(frozen=True)
class Drilldown:
    trial: Trial
    suggestion: Suggestion | None = None
    siblings: list[Trial] = field(default_factory=list)
    """The same test under each condition."""
    dialogue: list[Trial] = field(default_factory=list)
    """The turns of its call, in order."""
    baseline: Trial | None = None
    similar: list[Trial] = field(default_factory=list)
    similar_count: int | None = None
    """Other failures with one of its confusions. None while a large run is still being grouped."""
    history: list[Row] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    clip: Clip | None = None
    past: Past | None = None


def similar_group(trial: Trial) -> Group:
    """The failures that share a confusion with a trial. Hidden words are matched by number, never spelled out."""
    each = "(select trial_no, unnest(separated(revealed)) as confusion from confusion_rows)"
    own = f"select confusion from {each} where trial_no = {trial.number}"
    shared = f"select trial_no from {each} where confusion in ({own})"
    return Group(f"misheard like {trial['test_id']}", f"trial_no in ({shared})", by_number=True)


def _numbers(session: Session, condition: str, limit: int, order: str = "trial_no") -> list[int]:
    return [
        n for (n,) in session.store.rows(f"select trial_no from run where {condition} order by {order} limit {limit}")
    ]


def _columns(trial: Trial) -> dict[str, str]:
    names = (column.name for column in trial.session.file.columns if column.name not in _SHOWN_ELSEWHERE)
    return {name: str(int(trial[name])) if isinstance(trial[name], bool) else trial.shown(name) for name in names}


def _with_cause(trial: Trial) -> Trial:
    """A command does not wait for a large run's other causes, which could only merge this fix into a wider one."""
    session, runner = trial.session, trial.session.run.analysis
    if session.file.trials > 2 * CAUSES.batch and not (session.run.options.background or runner.is_done(CAUSES)):
        with runner.briefly(CAUSES, f"trial_no = {trial.number}"):
            return fetch_trials(session, [trial.number])[0]
    runner.ensure([CAUSES])
    return fetch_trials(session, [trial.number])[0]


def drill_down(trial: Trial, wait: bool, in_workspace: bool = False) -> Drilldown:
    """`wait` is for all that takes long: grouping the whole run's failures, and reading the runs beside it."""
    session = trial.session
    if trial["is_failure"] and not trial["failure_cause"] and (wait or session.run.analysis.is_done(CAUSES)):
        trial = _with_cause(trial)
    same_test = f"test_id = {literal(trial['test_id'])}"
    similar: list[int] = []
    count = None
    if trial["audio_task_success"] is not False or not trial.changes:
        count = 0
    elif wait or session.run.analysis.is_done(CONFUSIONS):
        others = f"{similar_group(trial).condition} and trial_no <> {trial.number}"
        found = session.table(f"select trial_no, count(*) over () from run where {others} order by 1 limit {_SIMILAR}")
        similar, count = [number for number, _ in found.rows], found.rows[0][1] if found.rows else 0
    dialogue, same_turn = [], "true"
    if session.file.has("turn"):
        same_turn = f"turn is not distinct from {literal(trial['turn'])}"
        call = f"{same_test} and condition = {literal(trial['condition'])}"
        dialogue = fetch_trials(session, _numbers(session, call, _TURNS, "as_number(turn), trial_no"))
    siblings = _numbers(session, f"{same_test} and {same_turn}", _SIBLINGS)
    fetched = fetch_trials(session, siblings + similar)
    baseline = None
    if other := session.baseline:
        twin = counterpart(session, other, trial.number)
        baseline = fetch_trials(other, [twin])[0] if twin else None
    own = (
        f"trial_no = {trial.number} or (trial_no is null and {same_test} and condition = {literal(trial['condition'])})"
    )
    entries = [
        entry | {name: entry[name] and trial.hide(entry[name]) for name in FREE_TEXT}
        for entry in entries_of(session, own).records()
    ]
    past, folder = None, session.file.path.parent
    if wait and (in_workspace or has_decisions(folder)):
        workspace = Workspace(folder, session.run.options)
        past = past_of(workspace, list(islice(workspace.runs(newest_first=True), _RUNS))[::-1], trial)
    split = len(siblings)
    return Drilldown(
        trial,
        suggest(trial),
        fetched[:split],
        dialogue,
        baseline,
        fetched[split:],
        count,
        entries,
        _columns(trial),
        clip_of(trial),
        past,
    )
