"""Read a file into named columns. Every command that takes a file comes through here."""

import re
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from knn_repl.core.arrays import Flags, Progress, no_progress
from knn_repl.datasets.cells import Cells, Plan, read_cells
from knn_repl.datasets.columns import (
    Ambiguous,
    Column,
    could_hold_numbers,
    decimal_mark,
    is_plain,
    number_column,
    unit_of,
    without_unit,
    word_column,
)
from knn_repl.datasets.layout import find_layout
from knn_repl.datasets.limits import MOST_COLUMNS, check_limit
from knn_repl.datasets.numbers import cell_value, is_number, parse_number, proven_mark
from knn_repl.datasets.options import ReadOptions
from knn_repl.datasets.separators import split_lines
from knn_repl.datasets.source import Source, open_source
from knn_repl.datasets.spelling import find
from knn_repl.refusal import Refusal

TOTAL = re.compile(
    r"(?i)((grand|sub)?totals?|sum|average|mean|합계|총계|평균|合计|总计|平均[值分]?):?"
)
MOST_PLAIN_ROWS = 200_000  # to tell whether a longer table is plain would take too long


class Table:
    """A file's columns, each read as numbers or as words."""

    def __init__(
        self,
        path: Path,
        options: ReadOptions,
        progress: Progress = no_progress,
        keep_empty_rows: bool = False,
        source: Source | None = None,
    ) -> None:
        self.path, self.name, self.keep_empty_rows = path, path.name, keep_empty_rows
        self.source = source or open_source(path, options)
        self.options, self.layout = self.source.options, find_layout(self.source)
        check_limit(self.name, len(self.layout.names), MOST_COLUMNS, "columns")
        proven = proven_mark(cell for row in self.layout.sample for cell in row)
        self.mark = options.decimal or proven or options.hints.marks.get(self.layout.sep)
        self._first_plan = self._plan()
        self._cells = self._read(self._first_plan, progress)
        self.lines, self.broken = self._cells.lines, self._cells.broken
        if not len(self.lines):
            raise Refusal(
                f"{self.name} has no rows below its first line. Add some, or give header=no."
            )
        unreadable = [c for c, values in self._cells.numbers.items() if np.isinf(values).any()]
        self._read_as_text(unreadable, progress)
        columns = [self._column(place) for place in range(len(self.layout.names))]
        self.places = _without_margins(self.layout.names, columns)  # positions in the file
        self.columns = [columns[place] for place in self.places]
        self.names = unique_names([self.layout.names[place] for place in self.places])
        for name in self.options.text:
            self.columns[find(name, self.names)] = self.as_words(find(name, self.names))
        for name in self.options.number:
            self.columns[find(name, self.names)] = self.as_numbers(find(name, self.names))
        self._set_totals_aside()

    def as_words(self, column: int) -> Column:
        """A column as words, whatever it looks like: 01 and 1.10 stay as they are."""
        if self.columns[column].spellings:
            return self.columns[column]
        place = self.places[column]
        self._read_as_text([place], no_progress)
        return word_column(
            self._cells.codes[place], self._cells.spellings[place], self.options.keep_case
        )

    def as_numbers(self, column: int) -> Column:
        """A column as numbers, whatever it looks like."""
        found = self.columns[column]
        return (found.spellings and self._numbers(self.places[column], force=True)) or found

    def verbatim(self) -> list[list[str]]:
        """Every column's cells exactly as written."""
        if self._cells.regular:  # nothing needs fitting, so the lines are simply split
            lines = islice(self.source.open(), self.layout.first_line - 1, None)
            rows = list(filter(None, split_lines(lines, self.layout.sep)))
            if len(rows) == len(self.lines) and {*map(len, rows)} == {len(self.layout.names)}:
                return [[row[place] for row in rows] for place in self.places]
        cells = self._read(Plan({}, self.places, verbatim=True), no_progress)
        return [np.array(cells.spellings[p], object)[cells.codes[p]].tolist() for p in self.places]

    def first_non_number(self, column: int) -> str | None:
        """For a column of words that are mostly numbers, the first that is not one."""
        words = self.columns[column].words or []
        others = [word for word in words[:1000] if not is_number(word)]
        return others[0] if others and 2 * len(others) <= len(words[:1000]) else None

    def first_cells(self, column: int) -> list[str]:
        """A column's first cells, as written."""
        place = self.places[column]
        return [row[place] for row in self.layout.sample if place < len(row)]

    def unit(self, column: int) -> str:
        """What follows the numbers in a column, such as kg or %."""
        return unit_of(self.first_cells(column)).strip()

    def is_plain(self, columns: list[int]) -> bool:
        """Whether any CSV reader, told the encoding and separator, reads these columns alike."""
        layout = self.layout
        if self.source.converted or self.broken or not self._cells.regular or " " in layout.sep:
            return False
        if layout.first_line > 1 + layout.has_header or len(self.lines) > MOST_PLAIN_ROWS:
            return False
        cells = self._read(Plan({}, [self.places[column] for column in columns]), no_progress)
        return all(is_plain(self.columns[c], cells.spellings[self.places[c]]) for c in columns)

    def is_broken(self) -> Flags:
        """Which rows cannot be used at all."""
        broken = np.zeros(len(self.lines), bool)
        broken[self.lines.searchsorted(list(self.broken))] = True
        return broken

    def _plan(self) -> Plan:
        """Columns that begin with plain numbers can be read straight into an array."""
        width = len(self.layout.names)
        full_rows = [row for row in self.layout.sample if len(row) == width]
        samples = list(zip_longest(*full_rows)) or [()] * width
        numbers = {}
        for place, sample in enumerate(samples):
            cells = list(dict.fromkeys(sample))
            likely_label = place in (0, width - 1) and len(cells) <= 10
            with suppress(Ambiguous):
                mark = self._decimal(cells)
                values = [cell_value(cell, mark) for cell in cells[:12]]
                if not likely_label and 2 * np.isfinite(values).sum() > len(values):
                    numbers[place] = mark
        return Plan(numbers, [place for place in range(width) if place not in numbers])

    def _read(self, plan: Plan, progress: Progress) -> Cells:
        plan = plan._replace(keep_empty_rows=self.keep_empty_rows)
        return read_cells(self.source, self.layout, plan, progress)

    def _read_as_text(self, places: list[int], progress: Progress) -> None:
        if places := [place for place in places if place not in self._cells.codes]:
            again = self._read(Plan({}, places), progress)
            self._cells.codes.update(again.codes)
            self._cells.spellings.update(again.spellings)

    def _column(self, place: int) -> Column:
        if place not in self._cells.codes:
            return Column(self._cells.numbers[place], None, self._first_plan.numbers[place])
        given = self._cells.spellings[place]
        if could_hold_numbers(given) and (numbers := self._numbers(place, force=False)):
            return numbers
        return word_column(self._cells.codes[place], given, self.options.keep_case)

    def _decimal(self, cells: list[str]) -> str:
        return self.options.decimal or decimal_mark(
            cells, self.mark, "," if self.source.converted else self.layout.sep
        )

    def _numbers(self, place: int, force: bool) -> Column | None:
        codes, given = self._cells.codes[place], without_unit(self._cells.spellings[place])
        try:
            return number_column(codes, given, self._decimal(given), force)
        except Ambiguous as error:
            cell = error.args[0]
            line = self.lines[np.argmax(codes == given.index(cell))]
            point, comma = (f"{parse_number(cell, mark):.15g}" for mark in ".,")
            raise Refusal(
                f"{self.name}, line {line}: '{cell.strip()}' can be read in two ways. "
                f"Give decimal=point for {point}, or decimal=comma for {comma}."
            ) from None

    def _set_totals_aside(self) -> None:
        """Last rows that begin with Total or Average, as no other row does, are not examples."""
        for row in range(len(self.lines) - 1, 0, -1)[:6]:
            if self._is_total(row):
                self.broken[int(self.lines[row])] = "a total, not an example"
                broken = self.is_broken()
                self.columns = [column.without(broken) for column in self.columns]
            elif self.lines[row] not in self.broken:
                return

    def _is_total(self, row: int) -> bool:
        for place, column in zip(self.places, self.columns, strict=True):
            codes = self._cells.codes.get(place)
            if codes is not None and (cell := self._cells.spellings[place][codes[row]].strip()):
                return (
                    bool(TOTAL.fullmatch(cell.replace(" ", "")))
                    and (codes == codes[row]).sum() == 1
                )
            if not np.isnan(column.values[row]):
                break
        return False


def _without_margins(names: list[str], columns: list[Column]) -> list[int]:
    """The positions of the columns, less nameless empty ones at either side."""
    real = [p for p, column in enumerate(columns) if names[p] or not np.isnan(column.values).all()]
    return list(range(real[0], real[-1] + 1)) if real else list(range(len(columns)))


def unique_names(given: list[str]) -> list[str]:
    """Nameless columns become col1, col2, ...; a repeated name gets its column's number."""
    names: dict[str, None] = {}
    for number, name in enumerate(given, 1):
        name = name or f"col{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
