"""Takes a recipe from its sources to judged trials."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cafa_tui.analysis.pool import shared_out
from cafa_tui.db.store import QueryError, Store, literal, sql
from cafa_tui.errors import CafaError, UnmappedError
from cafa_tui.model import BY_MEANING, ROW_LIMIT, WORD_LIMIT, Progress
from cafa_tui.policy import Policy
from cafa_tui.review.importing.imported import Summary, ask_both_paths, count_trials, fill, stamp
from cafa_tui.runs.checks import check_word_limit
from cafa_tui.runs.importing.joining import join_sides
from cafa_tui.runs.importing.mapping import AUDIO, SUITE, TEXT, Side, map_sides
from cafa_tui.runs.importing.recipe import JUDGES, Recipe
from cafa_tui.runs.importing.sources import Source, read_source
from cafa_tui.runs.judging import judge
from cafa_tui.scoring.entities.cells import fault_of
from cafa_tui.scoring.languages.registry import language_code
from cafa_tui.scoring.meaning.lexicon import Lexicon
from cafa_tui.scoring.words.splitting import split
from cafa_tui.systems.asking import Asker

_PATHS = (
    (TEXT, "text_control_pass", "text_intent", "text_entities"),
    (AUDIO, "audio_task_success", "predicted_intent", "predicted_entities_json"),
)
_BATCH = 2000


def _meaning_kept(pairs: list[tuple[int, str, str, str]], lexicon: Lexicon) -> list[tuple[int, str]]:
    from cafa_tui.scoring.meaning.comparing import analyse

    found = ((place, analyse(said, heard, language_code(name), lexicon)) for place, said, heard, name in pairs)
    return [(place, str(int(not meaning.semantic_errors)) if meaning else "no rules") for place, meaning in found]


def _chosen(reference: str, heard: str) -> str:
    """In trn, either side of `{ A / B }` is right, and `@` is no word."""
    words = f" {' '.join(split(heard))} "

    def best(choice: re.Match[str]) -> str:
        options = [option.strip() for option in choice[1].split("/")]
        present = [option for option in options if f" {' '.join(split(option))} " in words]
        return max(present, key=len) if present else "" if "@" in options else options[0]

    return " ".join(re.sub(r"\{([^{}]*)\}", best, reference).split())


def _lacks(side: Side, name: str, meaning: str, other_way: str = "") -> CafaError:
    return UnmappedError(
        f"{side.source.name} has no {name}: {meaning}.",
        f"Name its column with --map {name}=COLUMN{other_way}. Its columns are: "
        f"{', '.join(side.source.headings)[:400]}.",
        "Choose the columns for what was said and what was heard.",
    )


class Importer:
    """It reads the sources once. `build` can then try any mapping on them."""

    def __init__(self, recipe: Recipe, policy: Policy, progress: Progress | None = None) -> None:
        self.policy, self._progress, self.store = policy, progress, Store()
        self.store.run(sql("importing/macros"))
        named, encoding = list(recipe.maps.values()), recipe.encoding or "utf-8"
        self.sources: dict[Path, Source] = {
            path: read_source(self.store, path, encoding, recipe.shape, named) for path in dict.fromkeys(recipe.paths)
        }
        self.store.seal()
        self._sides: list[Side] = []

    def build(self, recipe: Recipe, nlu: Asker | None = None) -> Summary:
        """Leaves the trials in the table `imported`. An NLU's answers take the place of any outcomes."""
        if nlu and recipe.judge == "meaning":
            raise CafaError("--nlu runs the paired method, and --judge meaning stands in for it.", "Give one of them.")
        if recipe.judge not in ("", *JUDGES):
            raise CafaError(f"--judge {recipe.judge} is unknown.", f"Give {', '.join(JUDGES)}.")
        if not recipe.audio:
            raise CafaError("import needs the results of an audio run.", "Name them with --audio, or give a --recipe.")
        sources = [
            (side, self.sources[path], "") for side, path in ((SUITE, recipe.suite), (TEXT, recipe.text)) if path
        ]
        sources += [(AUDIO, self.sources[each.path], each.name) for each in recipe.audio]
        store = self.store
        self._sides = sides = map_sides(store, sources, recipe.maps)
        self._require_texts()
        try:
            matches = join_sides(store, sides)
        except QueryError as error:
            raise CafaError(f"A mapped expression fails: {error.cause.splitlines()[0]}", "Mend that --map.") from error
        spoken = f"language_spoken(language, locale, {literal(recipe.language or 'en')})"
        store.run(
            f"alter table imported add column spoken_language text; update imported set spoken_language = {spoken}"
        )
        if recipe.language:
            store.run("update imported set language = spoken_language")
        if any(side.source.shape and side.source.shape.name == "trn" for side in sides):
            choices = store.rows(
                "select rowid, reference_text, asr_transcript from imported where reference_text like '%{%'"
            )
            fill(store, ["reference_text"], [(place, _chosen(said, heard or "")) for place, said, heard in choices])
        self._check_limits()
        by_entities = (recipe.judge or self.policy.outcome) == "entities"
        if nlu:
            ask_both_paths(store, nlu, by_entities)
        elif recipe.judge == "meaning":
            self._judge_meaning()
        else:
            self._judge_paths(by_entities)
        notices = nlu.notices if nlu else [BY_MEANING] if recipe.judge == "meaning" else []
        return Summary(matches, count_trials(store, notices), notices, nlu is not None)

    def _has(self, name: str) -> bool:
        return any(name in side.names for side in self._sides)

    def _require_texts(self) -> None:
        for side in self._sides:
            if side.kind == AUDIO and "asr_transcript" not in side.names:
                raise _lacks(side, "asr_transcript", "what was heard")
        if not self._has("reference_text"):
            first = self._sides[0]
            raise _lacks(first, "reference_text", "what was said", "" if first.kind == SUITE else ", or add --suite")

    def _place(self, rowid: int) -> str:
        test, source, row = self.store.rows(f"select test_id, source_no, row_no from imported where rowid = {rowid}")[0]
        return f"Test {test!r}" + (f" ({self._sides[source].source.place(row)})" if source is not None else "")

    def _check_limits(self) -> None:
        store = self.store
        long = store.value(f"select min(rowid) from imported where strlen(concat(*columns(*))) > {ROW_LIMIT - 10_000}")
        if long is not None:
            raise CafaError(f"{self._place(long)}: the row is longer than the limit of 2 MB.", "Shorten it.")
        for name in "reference_text", "asr_transcript":
            for place, text in store.rows(f"select rowid, {name} from imported where strlen({name}) > {WORD_LIMIT}"):
                check_word_limit(text, name, partial(self._place, place))
        for name in "expected_entities_json", "predicted_entities_json", "text_entities":
            plain = f"starts_with({name}, '{{') and strlen({name}) < 200 and json_valid({name})"
            for cell, place in store.rows(
                f"select {name}, min(rowid) from imported where not ({plain}) group by 1 order by 2"
            ):
                if fault := fault_of(cell):
                    remedy = f'Map {name} to cells such as {{"amount": 50}}, or to null.'
                    raise CafaError(f"{self._place(place)}: {name} {fault}.", remedy)

    def _judge_paths(self, by_entities: bool) -> None:
        if (
            by_entities
            and all(map(self._has, ("expected_entities_json", "text_entities")))
            and not any(map(self._has, ("predicted_entities_json", "audio_task_success")))
        ):
            raise CafaError(
                "The text results have entities and the audio results have none, so a wrong value would pass as audio.",
                "Name their column with --map audio.entities=COLUMN, or pass --judge intent.",
            )
        for side, outcome, intent, entities in _PATHS:
            observed = intent if self._has(intent) and self._has("expected_intent") else None
            found = entities if by_entities and self._has(entities) and self._has("expected_entities_json") else None
            if not (observed or found or self._has(outcome)):
                need = "--map expected_intent=COLUMN" if self._has(intent) else f"--map {side}.intent or {side}.passed"
                if side == TEXT and not self._has(intent):
                    need = f"--text FILE or {need}"
                raise UnmappedError(
                    f"Nothing says how the {side} path went, and outcomes are never made up.",
                    f"Give {need}. "
                    f"With transcripts alone, "
                    "--nlu runs both paths through your NLU, and --judge meaning compares the texts.",
                    "Choose the intents, or pass or fail, for both text and audio. "
                    "With only transcripts, judge by meaning.",
                )
            judge(self.store, "imported", outcome, observed, found)

    def _judge_meaning(self) -> None:
        pairs = self.store.rows(
            "select rowid, coalesce(reference_text, ''), coalesce(asr_transcript, ''), spoken_language from imported "
            "where row_no is not null"
        )
        starts = range(0, len(pairs), _BATCH)
        jobs = (partial(_meaning_kept, pairs[start : start + _BATCH], self.policy.lexicon) for start in starts)
        results: Iterator[list[tuple[int, str]]]
        results = shared_out(jobs, len(starts), background=False) if len(starts) > 2 else (job() for job in jobs)
        outcomes: list[tuple[int, *tuple[str | None, ...]]] = []
        for batch in results:
            outcomes += batch
            if self._progress:
                self._progress("Reading meaning", len(outcomes), len(pairs))
        fill(self.store, ["audio_task_success"], outcomes)
        stamp(self.store, "text_control_pass", "1")
        stamp(self.store, "judged_by", "meaning")
