"""Markdown and HTML. Every value that a template prints is escaped for its format, unless it is marked safe."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cafa_tui import model
from cafa_tui.errors import CafaError
from cafa_tui.reports import figures, text
from cafa_tui.review.exports import write_text

if TYPE_CHECKING:
    from jinja2 import Environment

    from cafa_tui.review.comparing.gate import Verdict
    from cafa_tui.review.minutes import Minutes
    from cafa_tui.review.trials.drilldown import Drilldown

_FORMATS = {".md": "md", ".markdown": "md", ".html": "html", ".htm": "html"}


@cache
def _environment(html: bool) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from markupsafe import Markup

    escape = text.plain if html else text.markdown
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=html,
        finalize=lambda value: value if isinstance(value, Markup) else escape(value),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"percent": text.percent, "decimal": text.decimal, "counted": text.counted}
    environment.filters["code"] = lambda value: Markup(text.code_span(value))
    environment.globals |= {"figures": figures, "text": text, "model": model}
    return environment


def render(template: str, **values: Any) -> str:
    return _environment(".html" in template).get_template(f"{template}.jinja").render(**values)


def ticket(page: "Drilldown") -> str:
    from cafa_tui.reports import trial

    return render("ticket.md", page=page, trial=page.trial, sentences=trial)


def verdict_summary(verdict: "Verdict") -> str:
    from cafa_tui.reports import tables

    return "## Release gate\n\n" + render("_verdict.md", verdict=verdict, tables=tables)


def minutes_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise CafaError(f"Minutes cannot be written as {path.name}.", "End the name with .md or .html.")
    return _FORMATS[path.suffix.lower()]


def write_minutes(minutes: "Minutes", path: Path) -> None:
    from cafa_tui.reports import releases, tables, trial

    session = minutes.session
    write_text(
        session,
        path,
        render(
            f"minutes.{minutes_format(path)}",
            m=minutes,
            policy=session.policy,
            tables=tables,
            releases=releases,
            sentences=trial,
        ),
    )
