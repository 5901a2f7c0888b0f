"""The commands that make a run."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cafa_tui.cli import options as shared
from cafa_tui.cli.output import print_json, print_text, show_progress, tell

if TYPE_CHECKING:
    from cafa_tui.review.importing.importer import Summary

Out = Annotated[Path, typer.Option(metavar="RUN.csv", help="The run to write.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the run if it exists. Its labels are kept.")]
Maps = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="[SIDE.]NAME=COLUMN", help="A column, a path or a SQL expression. Repeatable."),
]


def _print_summary(summary: "Summary", out: Path, json: bool, recipe: Path | None = None) -> None:
    from cafa_tui.reports.imports import summary_lines

    tell(*(f"Notice: {notice}" for notice in summary.notices))
    if json:
        sources = [source._asdict() for source in summary.sources]
        print_json({"file": out, "recipe": recipe, **summary.counts, "sources": sources})
    else:
        print_text("".join(f"{line}\n" for line in summary_lines(summary, out, recipe)))


def import_(
    out: Out,
    audio: Annotated[
        list[str] | None, typer.Option(metavar="[CONDITION=]PATH", help="The results of an audio run. Repeatable.")
    ] = None,
    text: Annotated[Path | None, typer.Option(metavar="PATH", help="The results of the text run.")] = None,
    suite: Annotated[Path | None, typer.Option(metavar="PATH", help="The tests, and what each expects.")] = None,
    maps: Maps = None,
    judge: Annotated[
        str, typer.Option(metavar="RULE", help="entities (the default), intent, or meaning for transcripts alone.")
    ] = "",
    recipe: Annotated[Path | None, typer.Option(metavar="FILE", help="An earlier import's .recipe.toml.")] = None,
    shape: Annotated[str, typer.Option(metavar="NAME", help="Which shape a file has, where it could be two.")] = "",
    overwrite: Overwrite = False,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "",
    language: shared.Language = "",
) -> None:
    """Make a run from a suite and other tools' results."""
    from cafa_tui.review.importing import steps

    rest = steps.Recipe(text=text, suite=suite, judge=judge, shape=shape, encoding=encoding, language=language)
    typed = steps.typed_recipe(recipe, audio or [], maps or [], rest)
    summary = steps.run_import(typed, out, overwrite, policy, show_progress)
    _print_summary(summary, out, json, steps.recipe_of(out))
