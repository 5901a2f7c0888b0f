"""CSV, TSV and their kin."""

from pathlib import Path

from cafa_tui.db.store import Store, literal, sql
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import name_columns
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.formats.staging import directly_or_tidied, stage, suits_duckdb, unglobbed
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


def _read_header(store: Store, file: RunFile) -> Layout:
    with file.open() as stream:
        file.text = layout = find_layout(stream, file.name)
    file.columns = name_columns(
        store.value("select list_transform($h, lambda h: coalesce(unguarded(h), ''))", h=layout.headings),
        file.name,
        file.taken,
    )
    return layout


def count_quadrants(store: Store, file: RunFile) -> dict[str, int] | None:
    """In a quarter of the time that `read` takes. None where the two outcome columns do not settle it."""
    layout = _read_header(store, file)
    cells = {column.name: f"c{column.place}" for column in file.columns}
    if "audio_task_success" not in cells or not (layout.starts_plainly and suits_duckdb(file)):
        return None
    query = sql(
        "formats/quadrant_counts",
        control=cells["text_control_pass"],
        audio=cells["audio_task_success"],
        source=csv_source(file, layout, file.real),
    )
    counts = dict(store.rows(query))
    return None if None in counts else counts


def read(store: Store, file: RunFile) -> None:
    layout = _read_header(store, file)

    def load(path: Path) -> bool:
        def cell(place: int) -> str:
            # A stray quote swallows the rows after it. The error leads to the closer reading, which can tell.
            swallowed = f"holds_a_row(c{place}, {literal(layout.grammar.delimiter)}, {len(layout.headings)})"
            text = f"unguarded(c{place})"
            return f"if({swallowed}, error('a stray quote'), {text})" if path == file.real else text

        stage(store, file, csv_source(file, layout, path), cell)
        return not store.value(sql("formats/needs_tidying"))

    directly_or_tidied(file, layout, load, direct=layout.starts_plainly)
