"""The commands that make a run."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cafa_tui.cli import options as shared
from cafa_tui.cli.output import print_json, print_text, show_progress, tell
from cafa_tui.errors import CafaError
from cafa_tui.model import Calling

if TYPE_CHECKING:
    from cafa_tui.review.importing.imported import Summary

Out = Annotated[Path, typer.Option(metavar="RUN.csv", help="The run to write.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the run if it exists. Its labels are kept.")]
Jobs = Annotated[int, typer.Option(metavar="N", min=1, max=256, help="How many calls to make at once.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", min=0.01, max=86_400, help="How long a call may take.")]
Judge = Annotated[str, typer.Option(metavar="RULE", help="intent leaves the entities out of the outcome.")]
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
    nlu: Annotated[str, typer.Option(metavar="SPEC", help=f"Run both paths through your NLU: {shared.SPEC}.")] = "",
    header: shared.Headers = None,
    jobs: Jobs = 1,
    timeout: Timeout = 60,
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
    calling = Calling(nlu, "", tuple(header or ()), jobs, timeout)
    summary = steps.run_import(typed, out, overwrite, policy, show_progress, calling)
    _print_summary(summary, out, json, steps.recipe_of(out))


def record(
    suite: Annotated[Path, typer.Argument(metavar="SUITE", help="The tests, with their recordings if there are any.")],
    out: Out,
    nlu: shared.Nlu,
    asr: Annotated[
        str, typer.Option(metavar="SPEC", envvar="CAFA_ASR", help=f"Your recogniser: {shared.SPEC}, or whisper:MODEL.")
    ],
    condition: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="clean (the default), telephony and so on, or all. Repeatable."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the noise.")] = 0,
    maps: Maps = None,
    judge: Judge = "",
    header: shared.Headers = None,
    jobs: Jobs = 1,
    timeout: Timeout = 60,
    overwrite: Overwrite = False,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "",
    language: shared.Language = "",
) -> None:
    """Run each test of a suite through your NLU, as text and as audio."""
    from cafa_tui.review.importing import steps
    from cafa_tui.review.running import recording

    recipe = steps.typed_recipe(
        None, [], maps or [], steps.Recipe(suite=suite, judge=judge, encoding=encoding, language=language)
    )
    calling = Calling(nlu, asr, tuple(header or ()), jobs, timeout)
    _print_summary(
        recording.record(recipe, out, calling, condition or (), seed, overwrite, policy, show_progress), out, json
    )


def replay(
    run: shared.Run,
    nlu: shared.Nlu,
    out: Annotated[
        Path | None, typer.Option(metavar="NEW.csv", help="Ask about every text, and write that run.")
    ] = None,
    judge: Judge = "",
    header: shared.Headers = None,
    jobs: Jobs = 1,
    timeout: Timeout = 60,
    overwrite: Overwrite = False,
    json: shared.Json = False,
    policy: shared.PolicyFile = None,
    encoding: shared.Encoding = "utf-8",
    language: shared.Language = "en",
) -> None:
    """Prove which misheard words broke each speech failure, or try a changed NLU."""
    from dataclasses import asdict

    from cafa_tui.reports.imports import replay_sentence
    from cafa_tui.review.running.proving import prove
    from cafa_tui.review.running.rerunning import ask_again

    if judge not in ("", "entities", "intent"):
        raise CafaError(f"--judge {judge} is not for replay.", "Give entities or intent.")
    session = shared.open_run(run, policy, encoding, language).session
    calling = Calling(nlu, "", tuple(header or ()), jobs, timeout)
    if out:
        _print_summary(ask_again(session, calling, out, overwrite, judge, show_progress), out, json)
        return
    result = prove(session, calling, judge, show_progress)
    tell(*(f"Notice: {notice}" for notice in result.notices))
    if json:
        print_json(asdict(result))
    else:
        print_text(replay_sentence(result) + "\n")
    raise typer.Exit(2 if result.unanswered and not result.proved else 0)
