"""Puts a run's transcripts through another NLU, to make a new run."""

from contextlib import closing
from pathlib import Path

from cafa_tui.db.store import Store, identifier, sql
from cafa_tui.model import Progress
from cafa_tui.review.exports import check_output
from cafa_tui.review.importing.imported import Summary, ask_both_paths, count_trials
from cafa_tui.review.importing.writing import check_out, kept_calls, point_clips, write_run
from cafa_tui.review.session import Session
from cafa_tui.runs.columns import TIER
from cafa_tui.systems.asking import Asker
from cafa_tui.systems.specs import NLU, Calling

_OUTDATED = (
    TIER,
    "judged_by",
    "intent_correct",
    "label_source",
    "text_intent",
    "predicted_intent",
    "predicted_entities_json",
)


def ask_again(
    session: Session, calling: Calling, out: Path, overwrite: bool, judge: str = "", progress: Progress | None = None
) -> Summary:
    """Writes the run that this NLU makes of the same transcripts. It starts with no tiers."""
    check_output(session, out)
    check_out(out, [session.file.real], overwrite)
    names = [
        column.name
        for column in session.file.columns
        if column.name not in (*_OUTDATED, "text_control_pass", "audio_task_success")
    ]
    names += [name for name in ("expected_intent", "expected_entities_json", "spoken_language") if name not in names]
    blank = "".join(f", null::text as {name}" for name in (*_OUTDATED, "text_control_pass"))
    # A trial that was never heard has no transcript to ask about.
    unheard = "case when audio_cell is not null and asr_transcript = '' then 'missing' end as audio_task_success"
    with closing(Store()) as store, Asker(calling, NLU, kept_calls(out, NLU), progress) as nlu:
        store.run(sql("importing/macros"))
        rows = f"select {', '.join(map(identifier, names))}{blank}, {unheard} from run order by trial_no"
        store.take("imported", "from theirs", session.store, rows)
        ask_both_paths(store, nlu, (judge or session.policy.outcome) == "entities")
        counts = count_trials(store, nlu.notices)
        point_clips(store, session.file.path, out)
        write_run(store, out, session.file.real)
        return Summary([], counts, nlu.notices)
