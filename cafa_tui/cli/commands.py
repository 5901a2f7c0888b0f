"""The list of commands, and how an error ends one."""

import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from cafa_tui.cli import inspect, label, make, open_app, releases, score
from cafa_tui.cli.output import tell
from cafa_tui.errors import CafaError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
COMMANDS: tuple[Callable[..., None], ...] = (
    *(open_app.demo, open_app.review, score.score, inspect.show, label.label, label.sample, label.history),
    *(score.compare, inspect.sql, inspect.backlog, inspect.report, make.import_, make.record, make.replay),
    *(releases.trend, releases.waive, releases.approve),
)
NAMES = [command.__name__.rstrip("_") for command in COMMANDS]
for name, command in zip(NAMES, COMMANDS, strict=True):
    app.command(name)(command)
app.add_typer(releases.finding, name="finding")


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cafa-tui {version('cafa-tui')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Triage paired text and audio tests of a voice system.

    Start with `cafa-tui demo`, or open a run of your own with `cafa-tui RUN`.
    """


def _with_command(arguments: list[str]) -> list[str]:
    """`cafa-tui RUN` stands for `cafa-tui review RUN`."""
    if not arguments or arguments[0] in (
        "--help",
        "--version",
        "--install-completion",
        "--show-completion",
        "finding",
        *NAMES,
    ):
        return arguments
    if arguments[0] == "-h":
        return ["--help"]
    first = arguments[0]
    return (
        ["review", *arguments] if first.startswith("-") or not first.isalpha() or os.path.lexists(first) else arguments
    )


def run(arguments: list[str]) -> None:
    try:
        app(_with_command(arguments), prog_name="cafa-tui")
    except CafaError as error:
        tell(*f"Error: {error.cause}".splitlines(), *error.remedy.splitlines())
        sys.exit(2)
    except MemoryError:
        tell("Error: There is not enough memory for this.", "Free some, or work on a part of the run.")
        sys.exit(2)
    except OSError as error:
        tell(
            f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.",
            "Check the disk's free space.",
        )
        sys.exit(2)
