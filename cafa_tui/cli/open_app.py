"""The commands that open the app."""

import shutil
import sys
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from cafa_tui.cli import options as shared
from cafa_tui.cli.output import reading_notice, show_progress, tell
from cafa_tui.errors import CafaError, NotARunError
from cafa_tui.model import Calling, View

_SAMPLES = ("*.csv", "*.jsonl", "*.toml", "*.md", "audio/*", "results/*")


def _map_columns(path: Path, error: NotARunError, theme: str, encoding: str, language: str) -> Path:
    """Returns the run that was made from another tool's results."""
    from cafa_tui.reports.imports import next_time
    from cafa_tui.review.importing import steps
    from cafa_tui.review.importing.draft import Draft, run_made_from
    from cafa_tui.ui.mapping import MappingApp

    if not sys.stdin.isatty() or not error.is_about(path):
        raise shared.with_import_line(error, path, encoding, language)
    if made := run_made_from(path):
        tell(f"Opening {made}, which was made from {path.name} and has its labels.")
        return made
    draft = Draft(path, encoding, language)
    recipe = MappingApp(draft, theme).run()
    if recipe is None:
        raise typer.Exit
    steps.run_import(recipe, draft.out, progress=show_progress)
    tell(f"Made {draft.out}, which takes the labels. {next_time(steps.recipe_of(draft.out))}")
    return draft.out


def review(
    run: shared.Run,
    reviewer: shared.Reviewer = "",
    baseline: shared.Baseline = None,
    where: shared.Where = "",
    trial: Annotated[str | None, typer.Option(metavar="ID", help="Open on this test.")] = None,
    condition: shared.Condition = None,
    trial_no: shared.TrialNo = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Look without labelling.")] = False,
    blind: shared.Blind = False,
    reveal: shared.Reveal = False,
    theme: Annotated[
        str, typer.Option(metavar="NAME", envvar="CAFA_THEME", help="dark, light or high-contrast.")
    ] = "dark",
    nlu: shared.Nlu = "",
    header: shared.Headers = None,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Open a run in the app, to look at its failures and label them. A folder opens on its releases."""
    from concurrent.futures import ThreadPoolExecutor

    from cafa_tui.db.tasks import Task, give_way
    from cafa_tui.review.opening import newest_run, open_for_app
    from cafa_tui.review.overview import overview_of
    from cafa_tui.review.run import Options
    from cafa_tui.review.session import Session, Viewer

    options, viewer = Options(encoding, language, policy, read_only), Viewer(reviewer, blind, reveal)
    view, in_folder, task = View(where=where), False, Task()
    if run.is_dir() and (found := newest_run(run, options)):
        run, baseline, in_folder = found[0], baseline or found[1], True

    def read(path: Path, options: Options) -> tuple[Session, int | None]:
        return task.run(
            partial(open_for_app, path, options, viewer, baseline, view, trial, condition, trial_no, not in_folder)
        )

    with ThreadPoolExecutor(1, initializer=give_way) as pool, ExitStack() as on_leaving:
        on_leaving.callback(task.cancel)
        # DuckDB reads the run without Python's lock, so what the first screen needs is imported meanwhile.
        with reading_notice(run):
            counting = pool.submit(overview_of, run, options) if sys.stdin.isatty() and not in_folder else None
            reading = pool.submit(read, run, options)
            from cafa_tui.ui.app import run_app
            from cafa_tui.ui.loading import Loading

            import_module("cafa_tui.scoring.meaning.comparing")
            overview = counting.result() if counting else None
            if not overview and isinstance(error := reading.exception(), NotARunError):
                reading = pool.submit(read, _map_columns(run, error, theme, encoding, language), Options(policy=policy))
            content, first = (Loading(overview, reading), None) if overview else reading.result()
        if not sys.stdin.isatty():
            raise CafaError("The app needs a terminal.", "For a script, use cafa-tui score, show, label or sql.")
        tell(*run_app(content, view, first, theme, Calling(nlu, headers=tuple(header or ())), in_folder))


def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to copy the samples.")] = Path("cafa-demo"),
    reviewer: shared.Reviewer = "",
    theme: Annotated[str, typer.Option(metavar="NAME", envvar="CAFA_THEME", help="As for review.")] = "dark",
) -> None:
    """Copy the sample runs, and open one against its baseline."""
    samples = Path(import_module("cafa_tui.sample_runs").__path__[0])
    try:
        for sample in (path for pattern in _SAMPLES for path in samples.glob(pattern)):
            copy = folder / sample.relative_to(samples)
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(sample, copy)
    except OSError as error:
        raise CafaError(
            f"The samples cannot be copied to {folder}: {error.strerror}.", "Name another folder."
        ) from error
    review(folder / "candidate.csv", reviewer, folder / "baseline.csv", theme=theme, nlu="demo")
