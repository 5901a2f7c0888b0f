"""What to offer for a file that is no run."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.model import Table
from cafa_tui.policy import load_policy
from cafa_tui.review.importing.imported import Summary
from cafa_tui.review.importing.importer import Importer
from cafa_tui.review.importing.steps import recipe_of
from cafa_tui.runs.importing.mapping import expression
from cafa_tui.runs.importing.proposals import propose
from cafa_tui.runs.importing.recipe import ENDING, Audio, load_recipe
from cafa_tui.runs.importing.recipe import Recipe as Recipe
from cafa_tui.scoring.evidence import Evidence, Settings
from cafa_tui.scoring.masking.masks import DIFFERS, DOT, HIDDEN, hide_text
from cafa_tui.scoring.masking.prefilter import is_sensitive

_PREVIEWED = 300


def _run_names(path: Path) -> Iterator[Path]:
    for number in count(1):
        yield path.with_name(f"{Audio(path).name}-run{f'-{number}' if number > 1 else ''}.csv")


def run_made_from(path: Path) -> Path | None:
    """The run that the mapping screen made of this file, unless the file has been saved again since."""
    for run in reversed(list(takewhile(Path.is_file, _run_names(path)))):
        with suppress(CafaError, OSError):
            is_current = recipe_of(run).stat().st_mtime >= max(path.stat().st_mtime, path.stat().st_ctime)
            if is_current and load_recipe(recipe_of(run)).audio[0].path.samefile(path):
                return run
    return None


class Draft:
    """One file that is no run, with a likely mapping and a preview of any other."""

    def __init__(self, path: Path, encoding: str = "utf-8", language: str = "en") -> None:
        self.recipe = Recipe(
            (Audio(path),),
            encoding="" if encoding == "utf-8" else encoding,
            language="" if language == "en" else language,
        )
        self._importer = Importer(self.recipe, load_policy(None, path))
        self._store, self.source = self._importer.store, self._importer.sources[path]
        self.records: int = self._store.value(f"select count(*) from {self.source.table}")
        self._store.run(f"delete from {self.source.table} where rowid >= {_PREVIEWED}")
        self.columns = self._columns()
        self.out = next(name for name in _run_names(path) if not os.path.lexists(name))
        self.recipe = self._earlier(path) or replace(
            self.recipe, maps={} if self.source.shape else propose(self.columns)
        )

    def _columns(self) -> list[str]:
        """The headings, and the paths into those that hold objects."""
        found = []
        for heading in self.source.headings:
            cell = expression(self._store, self.source, heading)[0]
            cells = (
                f"select {cell} as cell from {self.source.table} where {cell} like '{{%' and json_valid({cell}) limit 1"
            )
            paths = self._store.rows(f"select fullkey from ({cells}), json_tree(cell) where atom is not null limit 30")
            found += [heading, *(heading + path[1:] for (path,) in paths if '"' not in path)]
        return found

    def _earlier(self, path: Path) -> Recipe | None:
        """The newest recipe beside the file that fits it: last week's."""
        for saved in sorted(path.parent.glob(f"*{ENDING}"), key=os.path.getmtime, reverse=True)[:5]:
            with suppress(CafaError):
                recipe = load_recipe(saved)
                if len(recipe.paths) == 1 and recipe.maps:
                    self._importer.build(recipe := recipe.updated(self.recipe))
                    return recipe
        return None

    def example(self, column: str) -> str:
        """Nobody has said yet which text is the other's reference, so more is masked than in a run."""
        sensitive, table = self._importer.policy.sensitive, self.source.table
        cell = expression(self._store, self.source, column)[0]
        for value, *others in self._store.rows(f"select {cell}::text, * from {table} where {cell} is not null limit 1"):
            texts = [text[:2000] for text in others if text]
            if is_sensitive(column, sensitive) or (" " in value and any(hide_text(t, sensitive) != t for t in texts)):
                return HIDDEN
            return hide_text(value[:2000], sensitive)
        return ""

    def preview(self, recipe: Recipe) -> tuple[Summary, Table]:
        """Of the first records, failures first."""
        summary, policy = self._importer.build(recipe), self._importer.policy
        found = self._store.rows(
            "select test_id, text_control_pass, audio_task_success, coalesce(reference_text, ''), "
            "coalesce(asr_transcript, ''), coalesce(expected_entities_json, ''), "
            "coalesce(predicted_entities_json, ''), "
            "spoken_language from imported order by audio_task_success, rowid limit 12"
        )
        rows = []
        for test, text, audio, said, heard, expected, predicted, language in found:
            evidence = Evidence(
                said, heard, expected, predicted, language, "", Settings(policy.lexicon, policy.sensitive)
            )
            # Beside a wrong column, such as the ids, the digits that differ would give the others away.
            texts = (evidence.text(side, reveal=False).replace(DIFFERS, DOT) for side in (0, 1))
            rows.append((test, text, audio, *texts))
        return summary, Table(["Test", "Text", "Audio", "Said", "Heard"], rows)

    def command(self) -> str:
        """The line to try. With nothing to judge by, it compares meanings."""
        judged = self.source.shape or any(name.endswith((".passed", ".intent")) for name in self.recipe.maps)
        needs_meaning = not judged or (self.source.shape and "intent" not in self.source.headings)
        return replace(self.recipe, judge=self.recipe.judge or ("meaning" if needs_meaning else "")).command(self.out)
