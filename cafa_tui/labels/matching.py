"""Finds the trial that each entry of a journal is about."""

from collections.abc import Iterable
from functools import partial

from cafa_tui.db.store import Store, sql, table_name
from cafa_tui.policy import default_policy
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.loading import read_run
from cafa_tui.runs.pairing import Identity, identities, identities_query, pair, same_evidence

_DESCRIBED = "subject, test_id, condition, digest, occurrence, traits"


def _match_format_1(store: Store, file: RunFile, subjects: str, found: str) -> None:
    trials, query = table_name("format_1"), partial(sql, "matching/format_1_identities")
    if file.text:
        store.run(f"create table {trials} as " + query(condition=f"test_id in (select test_id from {subjects})"))
    else:
        source = Store()
        read_run(source, RunFile(file.path, file.encoding, as_format_1=True), "", default_policy())
        store.take(trials, "from theirs", source, query(condition="true"))
    store.run(
        f"insert into {found} select subject, false, trial_no from {subjects} as subjects join {trials} as trials "
        "using (test_id, digest, occurrence) where folded(subjects.condition) = folded(trials.condition)"
    )
    store.run(f"drop table {trials}")


def take_in(store: Store, file: RunFile, arrays: Iterable[tuple[str]], table: str) -> None:
    """Adds entries to a table that is shaped like `journal`. A subject that it has already keeps its trial."""
    raw, entries, subjects, found = map(table_name, ("raw", "entries", "subjects", "found"))
    try:
        store.run(f"create table {raw} (entry text)")
        store.append(raw, arrays)
        store.run(f"create table {entries} as {sql('journal/read_entries', arrays=raw)}; drop table {raw}")
        latest = f"select max(id) from {entries} where subject not in (select subject from {table}) group by subject"
        store.run(f"create table {subjects} as select id, {_DESCRIBED} from {entries} where id in ({latest})")
        known = identities_query(file, f"test_id in (select test_id from {subjects} where traits is not null)")
        store.run(f"create table {found} as {sql('matching/match_subjects', subjects=subjects, identities=known)}")
        if store.value(f"select count(*) from {subjects} where traits is null"):
            _match_format_1(store, file, subjects, found)
        repeated = f"from {subjects} where subject in (select subject from {found} where is_repeated)"
        if twins := list(map(Identity._make, store.rows(f"select {_DESCRIBED}, null {repeated} order by id desc"))):
            trials = identities(store, file, f"test_id in (select test_id {repeated})")
            taken = {number for (number,) in store.rows(f"select distinct trial_no from {table}")}
            paired = pair(twins, trials, same_evidence, whole=False).items()
            store.append(found, ((subject, False, number) for subject, number in paired if number not in taken))
        numbers = (
            f"select subject, trial_no from {found} where trial_no is not null union all "
            f"select distinct subject, trial_no from {table} where subject in (select subject from {entries})"
        )
        store.run(
            f"insert into {table} select trial_no, {entries}.* from {entries} left join ({numbers}) using (subject)"
        )
    finally:
        store.run("; ".join(f"drop table if exists {name}" for name in (raw, entries, subjects, found)))
