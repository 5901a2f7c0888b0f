"""The backlog of fixes: what each would win, where it concentrates, and what to hand to an engineer."""

from pathlib import Path

from cafa_tui.db.store import identifier, literal, sql
from cafa_tui.model import DOWNSTREAM, Row
from cafa_tui.review.exports import write_text
from cafa_tui.review.figures.dimensions import dimension
from cafa_tui.review.figures.groups import LIMIT, backlog, grouping_columns
from cafa_tui.review.figures.metrics import chosen_trials, group_titles
from cafa_tui.review.session import Session
from cafa_tui.runs.columns import EVIDENCE, RECOGNITION, TIER
from cafa_tui.runs.file import way_to
from cafa_tui.scoring.causes.naming import CAUSES, FOR_THE_NLU_TEAM
from cafa_tui.spreadsheets import as_csv

# These describe the test or its result. That a fix goes with one of them is no news.
_NO_NEWS = (*EVIDENCE, *RECOGNITION, TIER, "risk_tier", "audio_path", "attribution", "label_owner", "label_source")
_MOST_COLUMNS = 8
_TRIALS_READ = 50_000
_OF_A_SUITE = (
    *("test_id", "turn", "reference_text", "expected_intent", "expected_entities_json", "risk_tier", "language"),
    *("locale", "voice"),
)


def _concentrations(session: Session, where: str) -> dict[str, str]:
    columns = [name for name in grouping_columns(session) if name not in _NO_NEWS and not name.endswith("_intent")]
    chosen = f"({where}) and hash(test_id) % {session.file.trials // _TRIALS_READ + 1} = 0"
    best: dict[str, tuple[float, str]] = {}
    for column in columns[:_MOST_COLUMNS]:
        by = dimension(session, [column])
        members = "select trial_no, fix_group as name from causes"
        query = session.scoped(sql("metrics/concentrations"), chosen_trials=chosen_trials(by, chosen), members=members)
        rows = session.store.rows(query)
        titles = group_titles(session, by, [{"name": row[1]} for row in rows]) if rows else []
        for (name, _, share, surprise), (title,) in zip(rows, titles, strict=True):
            best[name] = max(
                best.get(name, (0, "")),
                (surprise, f"{share:.0%} under {title if column == 'condition' else f'{column} {title}'}"),
            )
    return {name: text for name, (_, text) in best.items()}


def fixes(
    session: Session, limit: int = LIMIT, where: str = "true", holding: str = "true", text: str = ""
) -> list[Row]:
    """The rows of `backlog`, with all that only a fix has."""
    rows = backlog(session, "fix", limit, holding, text, where)
    chosen = f"from causes where trial_no in (select trial_no from trials where {where})"
    sounds = (
        "select fix_group, list(sound order by times desc, sound)[:3] from (select fix_group, culprit_sound as sound, "
        f"count(*) as times {chosen} and starts_with(fix_group, "
        f"'“') and sound is not null group by all) group by fix_group"
    )
    heard_as = dict(session.table(sounds).rows)
    details = session.table(
        f"select fix_group, min(failure_cause), count_if(culprit_proved)::int {chosen} group by all"
    ).rows
    causes = {name: rest for name, *rest in details}
    complete = session.value(f"select count(*) from trials where attribution <> 'INCOMPLETE' and {where}")
    places = _concentrations(session, where) if rows else {}
    for row in rows:
        name = row["name"]
        row["cause"], row["proved"] = causes[name]
        row["heard_as"], row["concentrates"] = heard_as.get(name, []), places.get(name)
        row["asr_ifr_gain"], row["remedy"] = row["speech"] / complete, CAUSES[row["cause"]].remedy
        row["title"] += f" as {', '.join(row['heard_as'])}" if row["heard_as"] else ""
        if row["cause"] in FOR_THE_NLU_TEAM and not row["owned"]:
            row["owner"] = session.policy.owners[DOWNSTREAM]
    return rows


def write_hints(session: Session, path: Path, where: str) -> int:
    """The culprit words, commonest first. The analysis never names one that is masked."""
    found = session.table(
        f"select culprit_term from causes where culprit_term is not null and trial_no in (select trial_no from trials "
        f"where {where}) and length(culprit_term) > 2 group by all order by count(*) desc, culprit_term limit {LIMIT}"
    ).rows
    # A name that is spelled out in an address may be said plainly in another trial.
    secrets = session.run.secrets()
    terms = [term for (term,) in found if not secrets.holds(term, partly=False)]
    write_text(session, path, "".join(f"{term}\n" for term in terms))
    return len(terms)


def write_suite(session: Session, path: Path, where: str) -> int:
    """One row for each failing test. It is to be spoken and judged, so like a run it is not masked."""
    names = list(filter(session.file.has, _OF_A_SUITE))
    firsts = ", ".join(f"arg_min({name}, trial_no) as {name}" for name in map(identifier, names))
    way = way_to(session.file.path.parent, path.parent)
    prefix = f"if(regexp_matches(audio_path, '^(/|\\w+:)'), '', {literal('' if way == '.' else way + '/')})"
    found = session.table(
        f"select {firsts}, arg_min({prefix} || nullif(audio_path, ''), "
        f"trial_no) as audio_path from trials where is_failure "
        f"and {where} group by trials.test_id{', trials.turn' if 'turn' in names else ''} order by min(trial_no)"
    )
    write_text(session, path, as_csv(found.columns, found.rows))
    return len(found.rows)
