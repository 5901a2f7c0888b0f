"""An outcome that the run does not give needs the intent and the annotated entities to be right."""

from cafa_tui.analysis.runner import Runner
from cafa_tui.analysis.scores import SCORES
from cafa_tui.db.store import Store, among
from cafa_tui.runs.file import RunFile

_IN_DOUBT = (
    "outcome_inferred and audio_task_success and expected_entities_json is distinct from predicted_entities_json"
)


def judge_entities(store: Store, file: RunFile, runner: Runner) -> None:
    """The intent has been judged in SQL. Entity values can be equal in many forms, which takes Python."""
    if not {"expected_entities_json", "predicted_entities_json"} <= {column.name for column in file.columns}:
        return
    failed = []
    for (part,) in store.rows(f"select distinct trial_no // {SCORES.batch} from run where {_IN_DOUBT} order by 1"):
        first = part * SCORES.batch
        (rows,) = runner.rows_now([SCORES], f"trial_no between {first} and {first + SCORES.batch - 1} and {_IN_DOUBT}")
        failed += [trial_no for trial_no, *_, errors, _ in rows if errors]
    if failed:
        store.run(f"update cells set audio_task_success = false where {among(failed)}")
