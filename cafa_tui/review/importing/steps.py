"""An import from start to end, and what to offer for a file that is no run."""

import os
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.model import Progress, Table
from cafa_tui.policy import load_policy
from cafa_tui.review.importing.importer import Importer, Summary
from cafa_tui.review.importing.writing import check_out, kept_calls, point_clips, write_run
from cafa_tui.runs.importing.mapping import expression
from cafa_tui.runs.importing.proposals import propose
from cafa_tui.runs.importing.recipe import ENDING, Audio, load_recipe, read_audio, read_maps
from cafa_tui.runs.importing.recipe import Recipe as Recipe
from cafa_tui.scoring.evidence import Evidence, Settings
from cafa_tui.scoring.masking.masks import HIDDEN, hide_text
from cafa_tui.scoring.masking.prefilter import is_sensitive
from cafa_tui.systems.asking import Asker
from cafa_tui.systems.specs import NLU, Calling

_PREVIEWED = 300


def typed_recipe(saved: Path | None, audio: list[str], maps: list[str], rest: Recipe) -> Recipe:
    """What was typed goes over what was saved."""
    recipe = replace(rest, audio=tuple(map(read_audio, audio)), maps=read_maps(maps))
    return load_recipe(saved).updated(recipe) if saved else recipe


def recipe_of(out: Path) -> Path:
    return out.with_name(out.stem + ENDING)


def run_import(
    recipe: Recipe,
    out: Path,
    overwrite: bool = False,
    policy: Path | None = None,
    progress: Progress | None = None,
    calling: Calling | None = None,
) -> Summary:
    check_out(out, recipe.paths, overwrite)
    importer = Importer(recipe, load_policy(policy, out), progress)
    asking = Asker(calling, NLU, kept_calls(out, NLU), progress) if calling and calling.nlu else nullcontext()
    with closing(importer.store), asking as nlu:
        summary = importer.build(recipe, nlu)
        point_clips(importer.store, recipe.audio[0].path, out)
        write_run(importer.store, out, recipe.audio[0].path)
    # A recipe that someone wrote, with its comments, is left alone while it says the same.
    text, path = recipe.as_toml(out.parent), recipe_of(out)
    with suppress(CafaError):
        if load_recipe(path).as_toml(out.parent) == text:
            return summary
    path.write_text(text, encoding="utf-8")
    return summary


class Draft:
    """One file that is no run, with a likely mapping and a preview of any other."""

    def __init__(self, path: Path, encoding: str = "utf-8", language: str = "en") -> None:
        self.recipe = Recipe(
            (Audio(path),), encoding=encoding * (encoding != "utf-8"), language=language * (language != "en")
        )
        self._importer = Importer(self.recipe, load_policy(None, path))
        self._store, self.source = self._importer.store, self._importer.sources[path]
        self.records: int = self._store.value(f"select count(*) from {self.source.table}")
        self._store.run(f"delete from {self.source.table} where rowid >= {_PREVIEWED}")
        self.columns = self._columns()
        stem = path.absolute().with_name(Audio(path).name)
        names = (Path(f"{stem}-run{f'-{number}' if number > 1 else ''}.csv") for number in count(1))
        self.out = Path(os.path.relpath(next(name for name in names if not os.path.lexists(name))))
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
            rows.append((test, text, audio, evidence.text(0, reveal=False), evidence.text(1, reveal=False)))
        return summary, Table(["Test", "Text", "Audio", "Said", "Heard"], rows)

    def command(self) -> str:
        """The line to try. With nothing to judge by, it compares meanings."""
        judged = self.source.shape or any(name.endswith((".passed", ".intent")) for name in self.recipe.maps)
        needs_meaning = not judged or (self.source.shape and "intent" not in self.source.headings)
        return replace(self.recipe, judge=self.recipe.judge or ("meaning" if needs_meaning else "")).command(self.out)
