"""Hold every column as plain numbers or as text, and turn either into numbers on demand."""

import numpy as np

from knn_repl.core.arrays import Progress, no_progress
from knn_repl.datasets.reading.columns import Coded, Column, number_column, without_unit
from knn_repl.datasets.reading.formats import Source
from knn_repl.datasets.reading.marks import common_mark, decimal_mark
from knn_repl.datasets.reading.numbers import is_number, parse_number
from knn_repl.datasets.reading.rows import Rows
from knn_repl.datasets.reading.totals import total_rows
from knn_repl.language import _
from knn_repl.refusal import Refusal


class Values:
    """The columns by their place among a row's cells."""

    def __init__(self, source: Source, rows: Rows, sep: str, progress: Progress) -> None:
        self.source, self.rows, self.sep, self.asked_again = source, rows, sep, False
        places, sample = range(rows.layout.width), rows.layout.sample
        self.samples = [[row[place] for row in sample if place < len(row)] for place in places]
        self.common = common_mark(map(without_unit, self.samples))
        self.mark = source.options.decimal or self.common or "."  # of the plain numbers
        self.has_mark = self.mark.encode() in rows.data
        as_text = [place for place in places if not self._may_be_plain(place)]
        self.cells = rows.read(as_text, self.mark, progress)
        if totals := list(total_rows(self.cells, len(rows.lines), self.mark)):
            rows.leave_out_totals(totals)
            self.cells = rows.read(as_text, self.mark, progress)
        self.plain = {p: own for p, own in enumerate(self.cells) if not isinstance(own, Coded)}

    def text(self, place: int) -> Coded:
        """A column as it was written."""
        return self.texts([place])[0]

    def is_empty(self, place: int) -> bool:
        """Whether a column holds nothing at all."""
        own = self.cells[place]
        return not any(own.spellings) if isinstance(own, Coded) else bool(np.isnan(own).all())

    def texts(self, places: list[int]) -> list[Coded]:
        """Plain numbers must be read again. To do that at most twice, the second time takes all."""
        if not all(isinstance(self.cells[place], Coded) for place in places):
            as_text = [
                place
                for place, own in enumerate(self.cells)
                if self.asked_again or place in places or isinstance(own, Coded)
            ]
            self.cells, self.asked_again = self.rows.read(as_text, self.mark, no_progress), True
        return [own for place in places if isinstance(own := self.cells[place], Coded)]

    def numbers(self, place: int, force: bool, usual_mark: str = "") -> Column | None:
        """A column as numbers; unless forced, only if that is what it holds."""
        if place in self.plain and (usual_mark in ("", self.mark) or not self.has_mark):
            return Column(self.plain[place], None, self._mark(self.samples[place])[0])
        codes, given = self.text(place)
        text = Coded(codes, given := without_unit(given))
        if not force and len(given) > 200 and not any(map(is_number, given[:: len(given) // 200])):
            return None  # this look spares reading a million names as numbers
        mark, unclear = self._mark(given, usual_mark)
        if (column := number_column(text, mark, force)) and unclear:
            message = _(
                "{name}, line {line}: '{cell}' can be read in two ways. "
                "Give decimal=point for {point}, or decimal=comma for {comma}."
            )
            line = self.rows.lines[np.argmax(codes == given.index(unclear))]
            point, comma = (f"{parse_number(unclear, mark):.15g}" for mark in ".,")
            fields = {"name": self.source.name, "line": line, "cell": unclear}
            raise Refusal(message.format(point=point, comma=comma, **fields))
        return column

    def _may_be_plain(self, place: int) -> bool:
        """Not a likely label, nor a column in which a later 1.234 would take the other mark."""
        cells = self.samples[place]
        likely_label = place in (0, len(self.samples) - 1) and len(set(cells)) <= 10
        if place in self.source.words or likely_label:
            return False
        return not self.has_mark or self._mark([*cells, f"1{self.mark}234"])[0] == self.mark

    def _mark(self, cells: list[str], usual: str = "") -> tuple[str, str]:
        given = self.source.options.decimal
        return (given, "") if given else decimal_mark(cells, self.sep, self.common, usual)
