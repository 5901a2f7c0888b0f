"""CSV, TSV and their kin."""

from pathlib import Path

from cafa_tui.db.store import Store, literal, sql
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import name_columns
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
        def cell(place: int) -> str:
            # A stray quote swallows the rows after it. The error leads to the closer reading, which can tell.
            swallowed = f"holds_a_row(c{place}, {literal(layout.grammar.delimiter)}, {len(layout.headings)})"
            text = f"unguarded(c{place})"
            return f"if({swallowed}, error('a stray quote'), {text})" if path == file.real else text

        stage(store, file, csv_source(file, layout, path), cell)
        return not store.value(sql("formats/needs_tidying"))

    directly_or_tidied(file, layout, load, direct=layout.starts_plainly)
