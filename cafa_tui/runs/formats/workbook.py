"""A spreadsheet's cells, as the person who saved it saw them."""

import csv
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from cafa_tui.db.store import Store, scratch_file
from cafa_tui.errors import CafaError
from cafa_tui.runs.columns import likeness
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.formats import delimited

ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
Sheet = list[list[str]]
# A format such as 0000 or 000-0000 shows leading zeros that the stored number does not have.
_PADDED = r"0(?:\\?[ -])?(?:0(?:\\?[ -])?)+"
_HEADER_WITHIN = 200


def _text(value: Any) -> str:
    """A spreadsheet stores 42 as a float and TRUE as a boolean."""
    if isinstance(value, bool):
        return json.dumps(value)
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(getattr(value, "value", value))


def _padded(number: int, shape: str) -> str:
    shape = shape.replace("\\", "")
    digits = str(number).zfill(shape.count("0"))
    surplus = len(digits) - shape.count("0")
    rest = iter(digits[surplus:])
    return digits[:surplus] + re.sub("0", lambda _: next(rest), shape)


def _padded_cells(path: Path, name: str) -> Iterator[tuple[int, int, str]]:
    """calamine knows no formats. The slower openpyxl does, and is asked only if the workbook has such a one."""
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return
    with zipfile.ZipFile(path) as archive:
        styles = archive.read("xl/styles.xml").decode() if "xl/styles.xml" in archive.namelist() else ""
    if re.search(f'formatCode="{_PADDED}"', styles):
        import openpyxl

        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        for cell in (cell for row in book[name].iter_rows() for cell in row):
            if type(cell.value) is int and cell.value >= 0 and re.fullmatch(_PADDED, cell.number_format):
                yield cell.row - 1, cell.column - 1, _padded(cell.value, cell.number_format)
        book.close()


def read_sheet(
    path: Path, score: Callable[[list[str]], int], enough: int, as_stored: bool = False
) -> tuple[Sheet, list[str]]:
    """The first sheet in sight with a row that scores `enough`, or else the best, and the names of all such sheets.

    `as_stored` leaves out errors, merges and formats, which is how a journal of format 1 knows the cells.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_path(path)
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        visible = [each for each in worksheets if each.visible == SheetVisibleEnum.Visible]
        sheets = {each.name: book.get_sheet_by_name(each.name) for each in visible or worksheets}
    except CalamineError as error:
        raise CafaError(f"{path.name} cannot be read as a workbook: {error}.", "Save it again as .xlsx.") from error
    if not sheets:
        raise CafaError(f"{path.name} has no sheet of cells.", "Check that it was saved.")
    scores = {
        name: max((score(list(map(str, row))) for row in sheet.to_python(nrows=_HEADER_WITHIN)), default=0)
        for name, sheet in sheets.items()
    }
    names = [name for name, found in scores.items() if found >= enough] or [max(scores, key=scores.__getitem__)]
    sheet = sheets[names[0]]
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=not as_stored)]
    if as_stored:
        return rows, names
    for row, column, text in _padded_cells(path, names[0]):
        rows[row][column] = text
    for (top, left), (bottom, right) in (path.suffix.lower() != ".ods" and sheet.merged_cell_ranges) or ():
        for cells in rows[top : bottom + 1]:
            for column in range(left, min(right + 1, len(cells))):
                cells[column] = rows[top][left]
    return rows, names


def read(store: Store, file: RunFile) -> None:
    rows, runs = read_sheet(file.real, likeness, enough=6, as_stored=file.as_format_1)
    if len(runs) > 1:
        file.notices.append(f"Only the sheet {runs[0]!r} was read. Save {runs[1]!r} as a file of its own to read it.")
    with scratch_file() as path:
        with path.open("w", encoding="utf-8", newline="") as out:
            csv.writer(out).writerows(rows)
        sheet = RunFile(file.path, "utf-8", file.taken)
        sheet.real = path
        delimited.read(store, sheet)
        file.columns = sheet.columns
