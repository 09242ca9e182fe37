"""Go through the lines below the header, a block at a time, and account for each of them."""

import io
from codecs import BOM_UTF8
from functools import cache
from itertools import islice

import numpy as np

from knn_repl.core.arrays import Ints, Progress
from knn_repl.datasets.reading.columns import Coded, Numbers
from knn_repl.datasets.reading.formats import Source
from knn_repl.datasets.reading.grid import Grid
from knn_repl.datasets.reading.header import filled, is_remark, trimmed
from knn_repl.datasets.reading.layout import Layout
from knn_repl.datasets.reading.limits import CELLS, check_limit, count_lines
from knn_repl.datasets.reading.numbers import is_missing, is_number
from knn_repl.datasets.reading.tokens import Row, Unclosed, prepare, tokenise
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal

BLOCK = 1 << 18  # bytes at most; the first blocks are smaller, because they hold most surprises


class Rows:
    """Decides which lines are rows, and keeps the record of all the others."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self.name, self.layout, self.hints = source.name, layout, source.options.hints
        self.data = prepare(source.data, layout.dialect)
        self.header = _header_to_pass_over(self.data, layout)
        self.lines: Ints = np.zeros(0, int)
        self.broken: dict[int, Term] = {}  # by line: the rows that cannot be used, and why
        self.broken_cells: dict[int, Row] = {}  # the same rows, as they were written
        self.passed_over = set(layout.passed_over)
        self.doubled: set[int] = set()  # lines in which several tabs count as one
        self.ragged, self.lacking, self.totals_start = False, 0, len(self.data)
        # Tabs can only be there to line the columns up if they never stand around an empty cell.
        complete = all(all(row) for row in layout.sample if len(row) == layout.width)
        self.tabs_align = layout.dialect.sep == "\t" and complete and self.hints.doubled_tabs

    def read(self, as_text: list[int], mark: str, progress: Progress) -> list[Numbers | Coded]:
        """Each column, as plain numbers or else as text. A broken row's cells count as empty."""
        layout, data, line = self.layout, self.data, self.layout.first_line
        grid, found = Grid(layout.dialect, layout.width, as_text, mark), [self.lines[:0]]
        start, self.lacking = self._start_of(line), 0
        while start < len(data):
            end = data.find(b"\n", start + min(BLOCK, 1000 + start)) + 1 or len(data)
            plain = end <= self.totals_start and not self._hides_header(start, end, grid)
            if plain and (count := grid.add_lines(data[start:end])):
                found.append(np.arange(line, line + count))
            else:
                rows, end = self._one_by_one(start, end, line)
                grid.add_rows(list(rows.values()))
                found.append(np.array(list(rows), int))
                count = count_lines(data[start:end])
            start, line = end, line + count
            progress(start / len(data))
        self.lines = np.hstack(found)
        return grid.columns() if grid.complete else self.read(list(grid.codes), mark, progress)

    def leave_out_totals(self, rows: list[int]) -> None:
        """From the next reading on, these rows are broken."""
        lines = self.lines[rows].tolist()
        self.broken |= dict.fromkeys(lines, Term("a total, not an example"))
        self.totals_start = self._start_of(min(lines))

    def _start_of(self, line: int) -> int:
        return sum(map(len, islice(io.BytesIO(self.data), line - 1)))

    def _hides_header(self, start: int, end: int, grid: Grid) -> bool:
        """Whether a block has a copy of the header that numpy would take for a row."""
        names = (name for place, name in enumerate(self.layout.header) if place not in grid.codes)
        like_row = bool(self.header) and all(is_number(name) or is_missing(name) for name in names)
        return like_row and self.header in self.data[start:end]

    def _one_by_one(self, start: int, end: int, first: int) -> tuple[dict[int, Row], int]:
        """A block's rows by line, and its end, which a quoted line break may have moved."""
        rows, width = {}, self.layout.width
        for line, row, reached in tokenise(self.data, self.layout.dialect, start, first):
            if self.data[start:reached].removeprefix(BOM_UTF8) == self.header:
                self.passed_over.add(line)
            elif row and self._is_row(line, row):
                self.lacking += max(0, width - len(row))
                rows[line] = row
            if (start := reached) >= end:
                break
        check_limit(self.name, self.lacking, *CELLS)
        return {line: self._fitted(line, row) for line, row in rows.items()}, start

    def _is_row(self, line: int, row: Row) -> bool:
        width = self.layout.width
        self.ragged |= len(row) != width
        if is_remark(row, width) or not (any(row) or (self.hints.new_rows and len(row) >= width)):
            self.passed_over.add(line)
            return False
        if isinstance(row, Unclosed) and self.layout.dialect.quote == '"':
            message = _("{name}, line {line}: a quote is never closed. Fix that line.")
            raise Refusal(message.format(name=self.name, line=line))
        return True

    def _fitted(self, line: int, row: Row) -> Row:
        """A cell for each column. Also records what is wrong with the row."""
        width = self.layout.width
        if len(row) == width and line not in self.broken:
            return row
        cells = row[:width] + [""] * (width - len(row))
        if self.tabs_align and len(filled(row)) == width < len(trimmed(row)):
            self.doubled.add(line)
            cells = filled(row)
        elif len(row) < self.layout.fewest_cells or len(trimmed(row)) > width:
            self.broken[line] = _misfit(len(row), width)
            cells[-1] = self.layout.dialect.delimiter.join(row[width - 1 :])
        if line in self.broken:
            self.broken_cells[line], cells = cells, [""] * width
        return cells


def _header_to_pass_over(data: bytes, layout: Layout) -> bytes:
    """Joined files repeat their header. Empty, if a row could look like it."""
    others = [row for row in layout.sample if row != layout.header]
    columns = zip(layout.header, zip(*others, strict=False), strict=False)
    if layout.width < 2 or all(name in cells or is_number(name) for name, cells in columns):
        return b""
    return next(islice(io.BytesIO(data), layout.header_line - 1, None))


@cache
def _misfit(cells: int, width: int) -> Term:
    if cells == 1:
        return Term("1 cell instead of {width}", width=width)
    return Term("{cells} cells instead of {width}", cells=cells, width=width)
