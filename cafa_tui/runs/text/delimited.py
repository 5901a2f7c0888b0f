"""CSV and its kin, record by record and character for character.

DuckDB reads a tidy file by itself. This module is for all that it cannot do: finding the header, naming a faulty
line, tidying, and changing one cell while every other character stays.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TextIO

from cafa_tui.db.tasks import Pause, checkpoint
from cafa_tui.errors import CafaError, NotARunError
from cafa_tui.model import ROW_LIMIT
from cafa_tui.runs.columns import TIER, column_name, likeness

DELIMITERS = ",;\t|"
_END = r"(?:\r*\n|\r|\Z)"
_HEADER_WITHIN = 200
_BLOCK = 1 << 17  # characters, or about a millisecond of work
_SEP_LINE = re.compile(r'\ufeff?"?sep=.?"?[,;|\s]*')


def too_long(file: str, line: int) -> CafaError:
    return CafaError(
        f"{file}, line {line}: the row is longer than the limit of 2 MB.",
        "Shorten it, or look there for a quote that is never closed.",
    )


class Grammar:
    """Cells as DuckDB's strict reader takes them, plus text that merely starts with a quoted word."""

    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        self.mark = re.escape(delimiter)
        plain = rf"[^{self.mark}\r\n]*+"
        strict = rf'(?! ?"){plain}| ?(?:"[^"]*+" *+)++(?![^{self.mark}\r\n])'
        self.cell = rf'(?>{strict}| ?"[^"{self.mark}\r\n]*+"{plain})'
        self.strict_record = re.compile(rf"(?>{strict})(?:{self.mark}(?>{strict}))*+{_END}")
        self.record = re.compile(rf"{self.cell}(?:{self.mark}{self.cell})*+{_END}")
        self.blank = re.compile(rf'[\s"\ufeff\x1a{self.mark}]*+\Z')
        self._cell = re.compile(self.cell)

    def cells(self, record: str) -> list[str]:
        found, position = [], 0
        while match := self._cell.match(record, position):
            quoted = re.fullmatch(r'(?s) ?"((?:[^"]|"")*+)" *', match[0]) if '"' in match[0] else None
            found.append(quoted[1].replace('""', '"') if quoted else match[0])
            position = match.end() + 1
            if record[position - 1 : position] != self.delimiter:
                break
        return found


@dataclass(frozen=True)
class Layout:
    """Where a file's table starts, and how it is written."""

    file: str
    grammar: Grammar
    preamble: str
    header: str

    @cached_property
    def headings(self) -> list[str]:
        return self.grammar.cells(self.header)

    @cached_property
    def names(self) -> list[str]:
        return [column_name(heading) for heading in self.headings]

    @property
    def starts_plainly(self) -> bool:
        """DuckDB takes the first line break for the file's kind, even inside quotes, and skips lines by it."""
        ends = set(re.findall(r"\r*\n|\r", self.preamble + self.header))
        return '"' not in self.preamble and _count_lines(self.header) == 1 and ends in ({"\n"}, {"\r\n"})

    def line_after(self, text: str) -> int:
        return _count_lines(text) + 1

    @cached_property
    def _row(self) -> re.Pattern[str]:
        """A record of the header's width. `tier` is its tier cell, or the place for one."""
        cell, mark, width = self.grammar.cell, self.grammar.mark, len(self.names)
        if TIER in self.names:
            place = self.names.index(TIER)
            cells = rf"(?:{cell}{mark}){{{place}}}(?P<tier>{cell})(?:{mark}{cell}){{{width - place - 1}}}"
        else:
            cells = rf"{cell}(?:{mark}{cell}){{{width - 1}}}(?P<tier>)"
        return re.compile(rf'{cells}(?P<surplus>(?:{mark}(?:"")?)*+){_END}')

    def _records(self, stream: TextIO) -> Iterator[tuple[re.Match[str], bool]]:
        """Each record after the header, and whether it is a trial. The stream is at its start."""
        whole, any_width, surplus = self._row.match, self.grammar.record.match, None
        line = self.line_after(stream.read(len(self.preamble + self.header)))
        text, position = "", 0
        while True:
            checkpoint()
            line += _count_lines(text[:position])
            more = stream.read(2 * ROW_LIMIT)
            text, position = text[position:] + more, 0
            # A record is only read with a whole row's length of text in sight, so none is cut by the buffer's end.
            stop = len(text) - ROW_LIMIT - 2 if more else len(text)
            while position < stop:
                match = (row := whole(text, position)) or any_width(text, position)
                try:
                    if match is None:
                        raise ValueError("a quote is opened and never closed, or text follows the closing one")
                    trial = self._is_trial(match[0], row is not None)
                    if trial and match["surplus"] != surplus:
                        surplus = self._surplus(match["surplus"], surplus)
                except ValueError as error:
                    cause = str(error)
                    if cause and re.match(rf'[^\r\n]*\\["{self.grammar.mark}]', text[position : position + ROW_LIMIT]):
                        cause = "a backslash escapes a quote or a delimiter, and CSV has no such escape"
                    raise self._fault(cause, line + _count_lines(text[:position])) from None
                yield match, trial
                position = match.end()
            if not more:
                return

    def _is_trial(self, record: str, whole: bool) -> bool:
        if len(record) > ROW_LIMIT // 4 and len(record.encode()) > ROW_LIMIT:
            raise ValueError
        if self.grammar.blank.match(record):
            return False
        if "transcript" in record.lower():
            cells = self.grammar.cells(record)
            if [column_name(cell) for cell in cells] == self.names:
                return False
            if likeness(cells) >= 4:
                raise ValueError("a second header has other columns, or the same in another order")
        if whole and "\n" in record.rstrip():
            lines = filter(None, record.splitlines())
            if all(line.count(self.grammar.delimiter) >= len(self.names) - 1 for line in lines):
                raise ValueError("a quote is opened, and closed only in a later row")
        if whole:
            return True
        if _SEP_LINE.fullmatch(record) or record.strip("\ufeff\r\n") in self.preamble.lstrip("\ufeff").splitlines():
            return False
        hint = " (a quote there may be unclosed)" if _count_lines(record) > 1 else ""
        raise ValueError(f"the row has {len(self.grammar.cells(record))} cells, the header {len(self.names)}{hint}")

    def _surplus(self, found: str, earlier: str | None) -> str:
        """Some programs end every row with a delimiter. In only some rows, it is a stray one that shifts the cells."""
        if earlier is not None and (cells := found.count(self.grammar.delimiter)) != earlier.count(
            self.grammar.delimiter
        ):
            width, before = len(self.names), len(self.names) + earlier.count(self.grammar.delimiter)
            raise ValueError(f"the row has {width + cells} cells, the rows above it {before}, and the header {width}")
        return found

    def _fault(self, cause: str, line: int) -> CafaError:
        if not cause:
            return too_long(self.file, line)
        return CafaError(
            f"{self.file}, line {line}: {cause}.",
            f"Mend that row. Text that holds {self.grammar.delimiter!r} or a quote goes in double quotes, "
            "with its own quotes doubled, and a row may not pass 2 MB.",
        )

    def tidy(self, stream: TextIO, out: TextIO) -> None:
        """Writes the trials alone, in a form that DuckDB reads. The first line shows it how lines end."""
        out.write("trials\n")
        for match in (match for match, trial in self._records(stream) if trial):
            record = match.string[match.start() : match.start("surplus")]
            if '"' in record and not self.grammar.strict_record.fullmatch(record):
                cells = ('"' + cell.replace('"', '""') + '"' for cell in self.grammar.cells(record))
                record = self.grammar.delimiter.join(cells)
            out.write(record + "\n")

    def line_of(self, stream: TextIO, trial_no: int) -> int:
        line = self.line_after(self.preamble + self.header)
        for match, trial in self._records(stream):
            trial_no -= trial
            if not trial_no:
                break
            line += _count_lines(match[0])
        return line

    def rewrite(self, stream: TextIO, tiers: dict[int, str], trials: int) -> Iterator[str]:
        """The whole file, with these trials' tier cells changed. The column is added if there is none."""
        added = "" if TIER in self.names else self.grammar.delimiter

        def put(match: re.Match[str], tier: str) -> str:
            text, (start, end) = match.string, match.span("tier")
            cell = f'"{tier}"' if text.startswith('"', start, end) else added + tier
            return text[match.start() : start] + cell + text[end : match.end()]

        header = self._row.match(self.header) if added else None
        yield self.preamble + (put(header, TIER) if header else self.header)
        if not added and self._lines_of_trials(stream) == trials:
            # Each line is a trial, so only those that change need be parsed.
            pending = sorted(tiers, reverse=True)
            for first, lines in self._blocks(stream):
                while pending and pending[-1] < first + len(lines):
                    number = pending.pop()
                    if not (row := self._row.match(lines[number - first])):
                        above = _count_lines(self.preamble + self.header)
                        raise self._fault("its cells cannot be told apart", above + number)
                    lines[number - first] = put(row, tiers[number])
                yield "".join(lines)
            return
        stream.seek(0)
        number = 0
        for match, trial in self._records(stream):
            number += trial
            if trial and (added or number in tiers):
                yield put(match, tiers.get(number, ""))
            elif added and match.re is self._row and likeness(self.grammar.cells(match[0])) >= 4:
                yield put(match, TIER)
            else:
                yield match[0]

    def _lines_of_trials(self, stream: TextIO) -> int:
        """How many lines follow the header, blank ones at the end aside."""
        count = 0
        for first, lines in self._blocks(stream):
            while lines and lines[-1].isspace():
                lines.pop()
            count = first + len(lines) - 1 if lines else count
        return count

    def _blocks(self, stream: TextIO) -> Iterator[tuple[int, list[str]]]:
        """The lines after the header, some at a time, with the number of the first of them."""
        stream.seek(0)
        stream.read(len(self.preamble + self.header))
        following = 1
        while lines := stream.readlines(_BLOCK):
            Pause.heed()
            first, following = following, following + len(lines)
            yield first, lines


def _count_lines(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def best_header(text: str, file: str, score: Callable[[list[str]], int], enough: int) -> Layout | None:
    """The first early line whose cells score `enough` under any of the delimiters, or else the best."""
    grammars: dict[str, Grammar] = {}
    starts = re.compile(r"\A\ufeff*|\r*\n|\r").finditer(text)
    best, found = 0, None
    for start, _ in zip((match.end() for match in starts), range(_HEADER_WITHIN), strict=False):
        for delimiter in (d for d in DELIMITERS if d in text[start : start + 2000]):
            grammar = grammars.get(delimiter) or grammars.setdefault(delimiter, Grammar(delimiter))
            match = grammar.record.match(text, start, start + 100_000)
            if match and (points := score(grammar.cells(match[0]))) > best:
                best, found = points, Layout(file, grammar, text[:start], match[0])
        if best >= enough:
            break
    return found


def find_layout(stream: TextIO, file: str) -> Layout:
    """The header is the early line that names the most columns of a run."""
    text = stream.read(ROW_LIMIT)
    if found := best_header(text, file, likeness, enough=5):
        return found
    if not text.strip("\ufeff \t\r\n"):
        raise CafaError(f"{file} is empty, so it holds no trial.", "Check that it was saved.")
    if len(text) == ROW_LIMIT and not _count_lines(text):
        raise too_long(file, 1)
    remedy = "If it is UTF-16, pass --encoding utf-16-le. " if "\0" in text else ""
    raise NotARunError(
        f"{file} has no header that names test_id, condition, reference_text, asr_transcript and text_control_pass.",
        f"{remedy}A run is CSV, TSV, .jsonl, .parquet or a workbook, with one trial a row.",
    )
