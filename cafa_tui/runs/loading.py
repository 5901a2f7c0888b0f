"""Reads a run file of any format into the store's `run` view."""

import json
import re

from cafa_tui.db.store import Store, identifier, literal, sql
from cafa_tui.errors import CafaError, NotARunError, RunChangedError
from cafa_tui.policy import Policy
from cafa_tui.runs.checks import check_run
from cafa_tui.runs.columns import OPTIONAL, RECOGNITION, REQUIRED, TIER
from cafa_tui.runs.file import RunFile, signature
from cafa_tui.runs.formats.registry import reader_of
from cafa_tui.scoring.masking.prefilter import ASKED, is_sensitive, question_pattern


def read_run(store: Store, file: RunFile, language: str, policy: Policy) -> None:
    """Fills in the rest of `file`. Raises RunChangedError if it was written meanwhile."""
    path = file.path
    try:
        if path.is_dir() or (path.exists() and not path.is_file()):
            raise (NotARunError if path.is_dir() else CafaError)(
                f"{path} is not a file.", "Name a run file, such as results.csv."
            )
        file.signature = signature(file.real.stat())
        reader_of(file.real)(store, file)
        store.run(
            sql("staging/run", language=literal(language), absent=_absent(file), guarded=_guarded(store, file, policy))
        )
        check_run(store, file, policy)
    except OSError as error:
        raise CafaError(f"{path} cannot be read: {error.strerror}.", "Check the path and its permissions.") from error
    except CafaError as error:
        if isinstance(error, NotARunError):
            error.path = path
        if file.current_signature() == file.signature or not file.signature:
            raise
    if file.current_signature() != file.signature:
        raise RunChangedError(file.name)


def _absent(file: RunFile) -> str:
    """The optional columns that the file lacks. They take no memory, since they exist only in the view."""
    present = {column.name for column in file.columns} | {"audio_task_success", TIER}
    return "".join(f"null::text as {name}, " for name in OPTIONAL if name not in present)


def _is_asked(store: Store, file: RunFile, policy: Policy) -> bool:
    """Makes the table `asked`: the trials that answer a question about a secret, as "4821" does "Your PIN, please"."""
    pattern = literal(question_pattern(policy.sensitive))
    names = [
        identifier(each.name) for each in file.columns if re.search("^expected_intent$|prompt|question", each.name)
    ]
    # Few prompts and intents differ, so each is searched once. In a `where`, DuckDB would search before it groups.
    asking = "select unnest(list_filter(list(distinct {0}), lambda cell: asks_for(cell, {1}))) from cells"
    about = [f"{name} in ({asking.format(name, pattern)})" for name in names]
    turns = "over (partition by test_id, condition order by try_cast(turn as double), trial_no)"
    before = f"lag(asks_for(reference_text, {pattern})) {turns}"
    queries = [f"select trial_no from cells where {condition}" for condition in about]
    if file.has("turn"):
        queries.append(f"select trial_no from cells qualify {before}")
    if not queries:
        return False
    store.run(f"create table asked as {' union '.join(queries)}")
    return bool(store.value("select count(*) from asked"))


def _guarded(store: Store, file: RunFile, policy: Policy) -> str:
    """The cells of columns with a sensitive name, and those that are shaped like entities and may name a secret."""
    names = [column.name for column in file.columns if column.name not in REQUIRED + OPTIONAL + RECOGNITION]
    shaped = store.rows(f"select bool_or(may_hold_entities(columns({literal(names)}))) from cells")[0] if names else ()
    pairs = []
    for name, is_shaped in zip(names, shaped, strict=True):
        cell, secret = identifier(name), is_sensitive(name, policy.sensitive)
        if secret or is_shaped:
            wanted = f"is_given({cell})" if secret else f"may_hold_entities({cell})"
            pairs.append(f"case when {wanted} then {literal(json.dumps(name) + ':')} || to_json({cell})::text end")
    if _is_asked(store, file, policy):
        pairs.append(f"case when trial_no in (from asked) then {literal(json.dumps(ASKED) + ':true')} end")
    return f"coalesce('{{' || nullif(concat_ws(',', {', '.join(pairs)}), '') || '}}', '')" if pairs else "''"
