"""Go through the lines below the header, a block at a time, and account for each of them."""

import io
import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Ints, Progress, no_progress
from knn_repl.datasets.reading.decimals import Numbers, plain_numbers
from knn_repl.datasets.reading.formats import Source
from knn_repl.datasets.reading.header import filled, is_remark, trimmed
from knn_repl.datasets.reading.layout import Layout
from knn_repl.datasets.reading.limits import CELLS, check_limit
from knn_repl.datasets.reading.numbers import is_number
from knn_repl.datasets.reading.tokens import Cells, Records, Row, prepare, tokenise
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal

BLOCK = 1 << 18  # bytes; a block's arrays should fit in the processor's cache


class Coded(NamedTuple):
    """A column as text, with each spelling held once."""

    codes: Ints  # each row's position in `spellings`
    spellings: list[str]


class Rows:
    """Reads columns, by their position, from the rows of a text."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self.name, self.layout, self.hints = source.name, layout, source.options.hints
        self.data = prepare(_without_repeated_header(source.data, layout), layout.dialect)
        self.lines: Ints = np.zeros(0, int)
        self.last_rows: list[Row] = []
        self.broken: dict[int, Term] = {}  # by line: the rows that cannot be used, and why
        self.passed_over = set(layout.passed_over)
        self.doubled: set[int] = set()  # lines in which several tabs count as one
        self.ragged = False
        # Tabs can only be there to line the columns up if they never stand around an empty cell.
        complete = all(all(row) for row in layout.sample if len(row) == layout.width)
        self.tabs_align = layout.dialect.sep == "\t" and complete and self.hints.doubled_tabs

    def read(
        self, numbers: dict[int, str], texts: list[int], progress: Progress = no_progress
    ) -> tuple[dict[int, Numbers], dict[int, Coded]]:
        """Some columns as plain numbers, each with its decimal mark, and some as text."""
        groups = {mark: [c for c in numbers if numbers[c] == mark] for mark in {*numbers.values()}}
        values: dict[str, list[Numbers]] = {mark: [] for mark in groups}
        codes: dict[int, list[Ints]] = {column: [] for column in texts}
        # Looking a new spelling up gives it the next free code.
        seen: dict[int, dict[str, int]] = {c: defaultdict(count().__next__) for c in texts}
        for cells in self._blocks(progress):
            for mark, group in groups.items():
                part = cells if len(group) == self.layout.width else cells.pick(np.s_[:, group])
                values[mark].append(np.ascontiguousarray(plain_numbers(part, mark).T))
            for column in texts:
                written = cells.pick(np.s_[:, column]).texts()
                codes[column].append(np.fromiter(map(seen[column].__getitem__, written), np.int32))
        found = {
            column: own
            for mark, group in groups.items()
            for column, own in zip(group, np.hstack(values.pop(mark)), strict=True)
        }
        return found, {c: Coded(np.hstack(codes[c]), list(seen[c])) for c in texts}

    def verbatim(self, columns: list[int]) -> list[list[str]]:
        """Cells as written. The last cell of a row that has too many holds all the rest."""
        texts: list[list[str]] = [[] for _column in columns]
        for cells in self._blocks(no_progress, with_broken=True):
            for column, own in zip(columns, texts, strict=True):
                own += cells.pick(np.s_[:, column]).texts()
        return texts

    def _blocks(self, progress: Progress, with_broken: bool = False) -> Iterator[Cells]:
        """Cells by (row, column). Those of a broken row are empty, unless asked for."""
        start, line, lacking, row_lines = 0, 1, 0, []
        while start < len(self.data):
            end = self.data.find(b"\n", start + BLOCK) + 1 or len(self.data)
            records = tokenise(self.data[start:end], self.layout.dialect)
            lines = records.lines + line
            rows = self._sort(records, lines[:-1])
            lacking += int(np.maximum(self.layout.width - records.counts[rows], 0).sum())
            check_limit(self.name, lacking, *CELLS)
            row_lines.append(lines[rows])
            yield self._grid(records, rows, lines[rows], with_broken)
            if end + BLOCK >= len(self.data):
                self.last_rows = (self.last_rows * (start > 0) + records.rows(rows[-6:]))[-6:]
            start, line = end, int(lines[-1])
            progress(start / len(self.data))
        self.lines = np.hstack(row_lines)

    def _sort(self, records: Records, lines: Ints) -> Ints:
        """The records that are rows. Only those that do not plainly fit are looked at."""
        rows = records.written()
        rows = rows[lines[rows] >= self.layout.first_line]
        spare = records.counts - self.layout.width
        trailing = records.cells.chars[records.breaks - 1] == self.layout.dialect.byte[0]
        fits = (spare == 0) | (trailing & (spare == 1))
        self.ragged |= bool(spare[rows].any())
        doubtful = rows[(~fits | records.bare())[rows]]
        pairs = zip(lines[doubtful].tolist(), records.rows(doubtful), strict=True)
        is_row = np.array([self._is_row(line, row) for line, row in pairs], bool)
        rows = np.delete(rows, rows.searchsorted(doubtful[~is_row])) if len(doubtful) else rows
        if len(records.unclosed) and (unclosed := np.intersect1d(rows, records.unclosed)).size:
            message = _("{name}, line {line}: a quote is never closed. Fix that line.")
            raise Refusal(message.format(name=self.name, line=lines[unclosed[0]]))
        return rows

    def _is_row(self, line: int, row: Row) -> bool:
        """Also records what is wrong with the line."""
        width, fewest = self.layout.width, self.layout.fewest_cells
        if is_remark(row, width) or not (any(row) or (self.hints.new_rows and len(row) >= width)):
            self.passed_over.add(line)
            return False
        if self.tabs_align and len(filled(row)) == width < len(trimmed(row)):
            self.doubled.add(line)
        elif len(row) < fewest or len(trimmed(row)) > width:
            self.broken[line] = _misfit(len(row), width)
        return True

    def _grid(self, records: Records, rows: Ints, lines: Ints, with_broken: bool) -> Cells:
        cells, width, counts = records.cells, self.layout.width, records.counts[rows]
        broken = np.zeros(len(rows), bool)
        if self.broken:
            broken[:] = [line in self.broken for line in lines.tolist()]
        if len(rows) == len(records.counts) and (counts == width).all() and not broken.any():
            starts, ends = cells.starts.reshape(-1, width), cells.ends.reshape(-1, width)
            return cells._replace(starts=starts, ends=ends)
        places = np.minimum(np.arange(width), counts[:, None] - 1)
        for row in np.flatnonzero(counts > width) if self.doubled else ():
            if lines[row] in self.doubled:
                [written] = records.rows(rows[[row]])
                places[row] = [n for n, cell in enumerate(written) if cell.strip()]
        grid = cells.pick(records.firsts[rows, None] + places)
        grid.ends[broken & (counts > width), -1] = records.breaks[rows[broken & (counts > width)]]
        absent = np.arange(width) >= np.where(broken & (not with_broken), 0, counts)[:, None]
        return grid._replace(ends=np.where(absent, grid.starts, grid.ends))


def _without_repeated_header(data: bytes, layout: Layout) -> bytes:
    """Joined files repeat their header. Each copy becomes a ruled line, so it is passed over."""
    others = [row for row in layout.sample if row != layout.header]
    columns = zip(layout.header, zip(*others, strict=False), strict=False)
    if layout.width < 2 or all(name in cells or is_number(name) for name, cells in columns):
        return data  # a row could look like this header
    line = next(islice(io.BytesIO(data), layout.header_line - 1, None))
    if line.count(b'"') % 2 or data.count(line) == 1:
        return data
    return re.sub(rb"(?m)^(%s)?%s" % (BOM_UTF8, re.escape(line)), b"---\n", data)


@cache
def _misfit(cells: int, width: int) -> Term:
    if cells == 1:
        return Term("1 cell instead of {width}", width=width)
    return Term("{cells} cells instead of {width}", cells=cells, width=width)
