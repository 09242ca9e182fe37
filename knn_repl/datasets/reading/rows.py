"""Go through the lines below the header, a block at a time, and account for each of them."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from knn_repl.core.arrays import Ints, Progress, no_progress
from knn_repl.datasets.reading.columns import Coded
from knn_repl.datasets.reading.formats import Source
from knn_repl.datasets.reading.grid import Cells, Grid
from knn_repl.datasets.reading.header import filled, is_remark, trimmed
from knn_repl.datasets.reading.layout import Layout
from knn_repl.datasets.reading.limits import CELLS, check_limit, count_lines
from knn_repl.datasets.reading.marks import Marks
from knn_repl.datasets.reading.numbers import is_missing, is_number
from knn_repl.datasets.reading.tokens import Row, Unclosed, prepare, tokenise
from knn_repl.datasets.reading.totals import total_rows
from knn_repl.language import Term, _, ngettext
from knn_repl.refusal import Refusal
from knn_repl.wording import listing

SMALL, BLOCK = 1 << 13, 1 << 22  # bytes; blocks grow while numpy can read them, and else shrink


class Rows:
    """The cells of the rows by their place, and the record of all other lines."""

    def __init__(self, source: Source, layout: Layout, marks: Marks, progress: Progress) -> None:
        self.name, self.layout, self.mark = source.name, layout, marks.plain
        self.data, self.hints = prepare(source.data, layout.dialect), source.options.hints
        self.lines: Ints = np.zeros(0, int)
        self.broken: dict[int, Term] = {}  # by line: the rows that cannot be used, and why
        self.broken_cells: dict[int, Row] = {}  # the same rows, as they were written
        self.passed_over = set(layout.passed_over)
        self.doubled: set[int] = set()  # lines in which several tabs count as one
        self.ragged, self.read_again, self.totals_start = False, False, len(self.data)
        as_text = [
            place
            for place, cells in enumerate(layout.sample)
            if place in source.words
            or not marks.is_safe(cells)
            or (place in (0, layout.width - 1) and len(set(cells)) <= 10)  # a likely label
        ]
        self.cells = self._read(as_text, progress)
        if totals := self.lines[list(total_rows(self.cells, len(self.lines), self.mark))].tolist():
            self.broken |= dict.fromkeys(totals, Term("a total, not an example"))
            self.totals_start = self._start_of(min(totals))
            self.cells = self._read(as_text, progress)
        self.plain = {p: own for p, own in enumerate(self.cells) if not isinstance(own, Coded)}

    def texts(self, places: list[int]) -> list[Coded]:
        """Columns as they were written.

        Numbers have lost their spelling, so the file is read again: at first for these columns
        only, and on any later call for all of them.
        """
        if not all(isinstance(self.cells[place], Coded) for place in places):
            stay = set() if self.read_again else self.plain.keys() - places
            as_text = [place for place in range(self.layout.width) if place not in stay]
            self.cells, self.read_again = self._read(as_text, no_progress), True
        return [own for place in places if isinstance(own := self.cells[place], Coded)]

    def notes(self) -> Iterator[str]:
        """What was done with the lines that are not plain rows."""
        if lines := sorted(self.passed_over):
            yield ngettext(
                "Passed over line {at} of {name}.", "Passed over lines {at} of {name}.", len(lines)
            ).format(name=self.name, at=listing(lines, 6))
        if self.doubled:
            note = _("Read doubled tabs as one on these lines of {name}: {at}.")
            yield note.format(name=self.name, at=listing(sorted(self.doubled), 6))

    def _read(self, as_text: list[int], progress: Progress) -> list[Cells]:
        """Each column, as plain numbers or else as text. A broken row's cells count as empty."""
        grid = Grid(self.layout.dialect, self.layout.width, as_text, self.mark)
        self.lines = np.hstack([self.lines[:0], *self._blocks(grid, progress)])
        if not len(self.lines):
            message = _("{name} has no rows below its first line. Add some, or give header=no.")
            raise Refusal(message.format(name=self.name))
        return grid.columns() if grid.complete else self._read(list(grid.codes), progress)

    def _blocks(self, grid: Grid, progress: Progress) -> Iterator[Ints]:
        """Add each block to the grid, and give the lines of its rows."""
        data, line, size = self.data, self.layout.first_line, SMALL
        start = self._start_of(line)
        while start < len(data):
            end = data.find(b"\n", start + size) + 1 or len(data)
            lines = self._at_once(data[start:end], grid) if end <= self.totals_start else None
            if lines is not None:
                size = min(BLOCK, 2 * size)
                yield line + lines
            elif size > SMALL:
                size, end = max(SMALL, size // 8), start  # try again with fewer lines
            else:
                rows, end = self._one_by_one(start, end, line)
                grid.add_rows([self._fitted(*pair) for pair in rows.items()])
                yield np.array(list(rows), int)
            start, line = end, line + count_lines(data[start:end])
            progress(start / len(data))

    def _start_of(self, line: int) -> int:
        return sum(map(len, islice(io.BytesIO(self.data), line - 1)))

    def _at_once(self, text: bytes, grid: Grid) -> Ints | None:
        """Which lines of a block are rows, if numpy can read all that are not blank."""
        layout, ends = self.layout, np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
        names = (name for place, name in enumerate(layout.header) if place not in grid.codes)
        like_row = layout.repeated and all(is_number(name) or is_missing(name) for name in names)
        if like_row and layout.repeated in text:  # numpy would not notice this copy of the header
            return None
        if len(written := np.flatnonzero((sizes := np.diff(ends, prepend=-1)) > 1)) < len(ends):
            text = b"".join(line for line in io.BytesIO(text) if line != b"\n")
        trailing = layout.dialect.delimiter.encode() + b"\n"
        if self.ragged and text.count(trailing) == len(written):  # a separator ends every row
            text, sizes = text.replace(trailing, b"\n"), sizes - (len(trailing) - 1)
        return written if text and grid.add_lines(text, sizes[written]) else None

    def _one_by_one(self, start: int, end: int, first: int) -> tuple[dict[int, Row], int]:
        """A block's rows by line, and its end, which a quoted line break may have moved."""
        rows, width, strokes = {}, self.layout.width, self.layout.dialect.strokes
        for line, row, text in tokenise(self.data, self.layout.dialect, start, first):
            usual = len(row) == width and text.strip(strokes)
            if text.removeprefix(BOM_UTF8) == self.layout.repeated:
                self.passed_over.add(line)
            elif usual or (row and self._is_row(line, row)):
                rows[line] = row
            if (start := start + len(text)) >= end:
                break
        return rows, start

    def _is_row(self, line: int, row: Row) -> bool:
        """Whether an unusual line is a row. In /predict, even a line of empty cells is one."""
        width = self.layout.width
        if is_remark(row, width) or not (any(row) or (self.hints.new_rows and len(row) >= width)):
            self.passed_over.add(line)
        return line not in self.passed_over

    def _fitted(self, line: int, row: Row) -> Row:
        """A cell for each column. Also records what is wrong with the row."""
        layout, width = self.layout, self.layout.width
        if isinstance(row, Unclosed):
            message = _("{name}, line {line}: a quote is never closed. Fix that line.")
            raise Refusal(message.format(name=self.name, line=line))
        if len(row) == width and line not in self.broken:
            return row
        if not self.ragged:  # padding short rows could fill the memory; a cell takes a byte or more
            check_limit(self.name, count_lines(self.data) * width - len(self.data), *CELLS)
        self.ragged = True
        cells = row[:width] + [""] * (width - len(row))
        if layout.tabs_align and len(filled(row)) == width < len(trimmed(row)):
            self.doubled.add(line)
            cells = filled(row)
        elif len(row) < layout.fewest_cells or len(trimmed(row)) > width:
            self.broken[line] = _misfit(len(row), width)
            cells[-1] = layout.dialect.delimiter.join(row[width - 1 :])
        if line in self.broken:
            self.broken_cells[line], cells = cells, [""] * width
        return cells


@cache
def _misfit(cells: int, width: int) -> Term:
    if cells == 1:
        return Term("1 cell instead of {width}", width=width)
    return Term("{cells} cells instead of {width}", cells=cells, width=width)
