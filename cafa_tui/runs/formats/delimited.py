"""CSV, TSV and their kin."""

from pathlib import Path

from cafa_tui.db.store import Store, identifier, literal, sql
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import TIER, name_columns
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.formats.staging import directly_or_tidied, stage, unglobbed
from cafa_tui.runs.text.delimited import Layout, find_layout


def csv_source(file: RunFile, layout: Layout, path: Path) -> str:
    """The SQL for the cells of the file, or of its tidied copy, as the columns c0, c1 and so on."""
    return sql(
        "formats/read_csv",
        path=unglobbed(path),
        delimiter=literal(layout.grammar.delimiter),
        skip=str(layout.line_after(layout.preamble) if path == file.real else 1),
        columns=", ".join(f"c{place}: 'text'" for place in range(len(layout.headings))),
        row_limit=str(ROW_LIMIT),
    )


def read(store: Store, file: RunFile) -> None:
    with file.open() as stream:
        file.text = layout = find_layout(stream, file.name)
    file.columns = name_columns(
        store.value("select list_transform($h, lambda h: coalesce(unguarded(h), ''))", h=layout.headings),
        file.name,
        file.taken,
    )

    def load(path: Path) -> bool:
        stage(store, file, csv_source(file, layout, path), lambda place: f"unguarded(c{place})")
        texts = (
            identifier(c.name) for c in file.columns if c.name not in (TIER, "text_control_pass", "audio_task_success")
        )
        delimiter, width = literal(layout.grammar.delimiter), len(layout.headings)
        swallowing = " or ".join(f"holds_a_row({name}, {delimiter}, {width})" for name in texts)
        return not store.value(sql("formats/needs_tidying", swallowing=swallowing))

    directly_or_tidied(file, layout, load, direct=layout.starts_plainly)
