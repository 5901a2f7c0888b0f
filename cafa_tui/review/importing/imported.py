"""The table `imported`, in which import, record and replay each build their run."""

from dataclasses import dataclass

from cafa_tui.db.store import Store, literal, sql
from cafa_tui.errors import CafaError
from cafa_tui.model import Row
from cafa_tui.review.running.both_paths import run_paths
from cafa_tui.runs.importing.joining import Matched
from cafa_tui.systems.asking import Asker


@dataclass(frozen=True)
class Summary:
    sources: list[Matched]
    counts: Row
    """Trials, and those in each quadrant."""
    notices: list[str]
    asked_nlu: bool = False


def fill(store: Store, columns: list[str], rows: list[tuple[int, *tuple[str | None, ...]]]) -> None:
    """Sets cells of `imported`. Each row starts with the trial's rowid."""
    store.run(f"create or replace table filling (place bigint, {', '.join(f'{name} text' for name in columns)})")
    store.append("filling", rows)
    changes = ", ".join(f"{name} = filling.{name}" for name in columns)
    store.run(f"update imported set {changes} from filling where imported.rowid = place")


def stamp(store: Store, column: str, value: str) -> None:
    store.run(
        f"alter table imported add column if not exists {column} text; update imported set {column} = {literal(value)}"
    )


def ask_both_paths(store: Store, nlu: Asker, by_entities: bool) -> None:
    columns = ["text_control_pass", "audio_task_success", "text_intent", "predicted_intent", "predicted_entities_json"]
    fill(store, columns, run_paths(store, nlu, by_entities))
    stamp(store, "nlu_version", nlu.system.name)


def count_trials(store: Store, notices: list[str]) -> Row:
    """Refuses a run that could not be opened."""
    counts = store.table(sql("importing/counts")).records()[0]
    if counts["trials"] == counts["incomplete_count"]:
        text, audio = store.rows("select text_control_pass, audio_task_success from imported limit 1")[0]
        raise CafaError(
            f"No trial has both outcomes. The first has {text or 'none'!r} as text and {audio or 'none'!r} as audio.",
            " ".join(notices) or "Map a column of pass and fail, or an expression such as audio.passed=Score > 0.",
        )
    return counts
