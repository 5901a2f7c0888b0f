"""An import from start to end."""

from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.model import Progress
from cafa_tui.policy import load_policy
from cafa_tui.review.importing.imported import Summary
from cafa_tui.review.importing.importer import Importer
from cafa_tui.review.importing.writing import check_out, kept_calls, point_clips, write_run
from cafa_tui.runs.importing.recipe import ENDING, load_recipe, read_audio, read_maps
from cafa_tui.runs.importing.recipe import Recipe as Recipe
from cafa_tui.systems.asking import Asker
from cafa_tui.systems.specs import NLU, Calling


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
    _keep_recipe(recipe, recipe_of(out), summary.notices)
    return summary


def _keep_recipe(recipe: Recipe, path: Path, notices: list[str]) -> None:
    """A recipe that someone wrote or edited, with its comments, is never replaced."""
    text, earlier = recipe.as_toml(path.parent), ""
    with suppress(CafaError):
        earlier = load_recipe(path).as_toml(path.parent)
    try:
        if not path.exists() or path.read_text(encoding="utf-8", errors="replace") == earlier:
            path.write_text(text, encoding="utf-8")
        elif earlier != text:
            notices.append(f"{path} was written by hand, so it was left as it is. It is not this run's recipe.")
    except OSError as error:
        notices.append(f"{path} cannot be written: {error.strerror}.")
