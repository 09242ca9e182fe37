"""Read every column once, as plain numbers or as text, and turn either into numbers on demand."""

from functools import cached_property

import numpy as np

from knn_repl.core.arrays import Progress
from knn_repl.datasets.reading.columns import Column, number_column, without_unit
from knn_repl.datasets.reading.formats import Source
from knn_repl.datasets.reading.numbers import decimal_mark, is_missing, is_number, parse_number
from knn_repl.datasets.reading.rows import Coded, Rows
from knn_repl.datasets.reading.totals import total_lines
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal


class Values:
    """The columns by their place among a row's cells."""

    def __init__(self, source: Source, rows: Rows, sep: str, progress: Progress) -> None:
        self.source, self.rows, self.sep = source, rows, sep
        places = range(rows.layout.width)
        self.marks = {p: mark for p in places if (mark := self._plain_mark(p)) is not None}
        # Where the first rows show no mark, a later point is taken on trust only if it is usual.
        usual = "." if sep != ";" and source.options.hints.mark != "," else ""
        marks = {place: mark or usual for place, mark in self.marks.items()}
        labels = [p for p in (0, places[-1]) if len(set(self.sample(p))) <= 10]
        texts = [place for place in places if place not in marks or place in labels]
        numbers, self.texts = rows.read(marks, texts, progress)
        if totals := total_lines(rows, numbers, self.texts):
            rows.broken |= dict.fromkeys(totals, Term("a total, not an example"))
            numbers, self.texts = rows.read(marks, texts, progress)
        self.plain = {p: a for p, a in numbers.items() if a.dtype.kind != "f" or np.inf not in a}
        if again := [p for p in numbers if p not in self.plain and p not in self.texts]:
            self.texts |= rows.read({}, again, progress)[1]

    def sample(self, place: int) -> list[str]:
        """A column's first cells."""
        return [row[place] for row in self.rows.layout.sample if place < len(row)]

    def text(self, place: int) -> Coded:
        """A column as it was written."""
        if place not in self.texts:
            self.texts |= self.rows.read({}, [place])[1]
        return self.texts[place]

    def numbers(self, place: int, force: bool, usual_mark: str = "") -> Column | None:
        """A column as numbers; unless forced, only if that is what it holds."""
        if place in self.plain:
            return Column(self.plain[place], None, self.marks[place])
        codes, given = self.text(place)
        text = Coded(codes, given := without_unit(given))
        if not force and len(given) > 200 and not any(map(is_number, given[:: len(given) // 200])):
            return None  # this look spares reading a million names as numbers
        mark, unclear = decimal_mark(given)
        mark = self.source.options.decimal or mark
        if mark or not unclear:
            return number_column(text, mark, force)
        mark = usual_mark or self._likely_mark(unclear[0], given)
        if (column := number_column(text, mark, force)) and not mark:
            raise self._two_readings(unclear[0], text)
        return column

    def _plain_mark(self, place: int) -> str | None:
        """The decimal mark of a column that begins with plain numbers; None for any other."""
        cells = [cell for cell in dict.fromkeys(self.sample(place)) if not is_missing(cell)]
        plain = [cell for cell in cells if cell[-1].isdigit() and is_number(cell)]
        if place in self.source.words or 2 * len(plain) <= len(cells):
            return None
        mark, unclear = decimal_mark(plain)
        mark = self.source.options.decimal or mark
        if mark or not unclear:
            return mark
        return (
            None
            if self.source.options.hints.mark == ","
            else self._likely_mark(unclear[0], plain) or None
        )

    def _likely_mark(self, cell: str, cells: list[str]) -> str:
        """For a column of cells like 1.234: what goes with the separator, or "" to ask the user.

        The other columns cannot change that reading. They can only cast doubt on it, or stand in
        for the user's answer where the separator says nothing.
        """
        used, bare = "," if "," in cell else ".", any(own.isdecimal() for own in cells)
        round_ones = all(own.endswith("00") for own in cells if used in own)
        if self.sep == "," and used == ".":
            return "."
        likely = "." if self.sep == "," or (used == "." and self.sep != ";") else ""
        likely = "," if self.sep == ";" and used == "," and not (bare or round_ones) else likely
        agreed = {likely, self._common_mark} - {""}
        return agreed.pop() if len(agreed) == 1 else ""

    @cached_property
    def _common_mark(self) -> str:
        """The one mark that whole columns show. A stray cell does not count."""
        marks = set()
        for cells in map(self.sample, range(self.rows.layout.width)):
            shown = [decimal_mark([cell])[0] for cell in without_unit(cells)]
            marks |= {mark for mark in ".," if shown.count(mark) > max(1, len(cells) / 4)}
        return marks.pop() if len(marks) == 1 else ""

    def _two_readings(self, cell: str, text: Coded) -> Refusal:
        line = self.rows.lines[np.argmax(text.codes == text.spellings.index(cell))]
        point, comma = (f"{parse_number(cell, mark):.15g}" for mark in ".,")
        message = _(
            "{name}, line {line}: '{cell}' can be read in two ways. "
            "Give decimal=point for {point}, or decimal=comma for {comma}."
        )
        name = self.source.name
        return Refusal(message.format(name=name, line=line, cell=cell, point=point, comma=comma))
