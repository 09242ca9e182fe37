"""Read every column once, as plain numbers or as text, and turn either into numbers on demand."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from knn_repl.core.arrays import Progress
from knn_repl.datasets.reading.columns import Column, number_column, without_unit
from knn_repl.datasets.reading.formats import Source
from knn_repl.datasets.reading.header import filled
from knn_repl.datasets.reading.numbers import decimal_mark, is_missing, is_number, parse_number
from knn_repl.datasets.reading.rows import Coded, Rows
from knn_repl.datasets.reading.tokens import Row
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal

TOTAL = re.compile(
    r"(?i)((grand|sub)?totals?|totalgénéral|sum|s[uo]mme|gesamt(summe|ergebnis)?"
    r"|총?합계|[총소]?계|[合总小]计):?"
)
AVERAGE = re.compile(r"(?i)(average|mean|moyenne|mittelwert|durchschnitt|평균|平均[值分]?):?")


class Values:
    """The columns by their place among a row's cells."""

    def __init__(self, source: Source, rows: Rows, sep: str, progress: Progress) -> None:
        self.source, self.rows, self.sep = source, rows, sep
        places = range(rows.layout.width)
        self.marks = {p: mark for p in places if (mark := self._plain_mark(p)) is not None}
        # Where the first rows show no mark, a later point is taken on trust only if it is usual.
        self.trusted = {p: mark or ("" if sep == ";" else ".") for p, mark in self.marks.items()}
        labels = [p for p in (0, places[-1]) if len(set(self.sample(p))) <= 10]
        texts = [place for place in places if place not in self.marks or place in labels]
        self.plain, self.texts = rows.read(self.trusted, texts, progress)
        if totals := self._total_lines():
            rows.broken |= dict.fromkeys(totals, Term("a total, not an example"))
            self.plain, self.texts = rows.read(self.trusted, texts, progress)
        self.plain = {p: a for p, a in self.plain.items() if a.dtype.kind != "f" or np.inf not in a}
        if again := [p for p in places if p not in self.plain and p not in self.texts]:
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
        plain, same_mark = self.plain.get(place), usual_mark in ("", self.trusted.get(place))
        if plain is not None and (plain.dtype.kind != "f" or same_mark):
            return Column(plain, None, self.marks[place])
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

    def _plain_mark(self, place: int) -> str | None:
        """The decimal mark of a column that begins with plain numbers; None for any other."""
        cells = [cell for cell in dict.fromkeys(self.sample(place)) if not is_missing(cell)]
        plain = [cell for cell in cells if cell[-1].isdigit() and is_number(cell)]
        if place in self.source.words or 2 * len(plain) <= len(cells):
            return None
        mark, unclear = self._mark(plain)
        return None if unclear else mark

    def _mark(self, cells: list[str], usual: str = "") -> tuple[str, str]:
        """A column's decimal mark; or else a cell, such as 1.234, that the user must explain.

        If the cells prove nothing, the separator decides. The other columns cannot change that
        reading. They can only cast doubt on it, or stand in where the separator says nothing.
        """
        proved, unclear = decimal_mark(cells)
        if (mark := self.source.options.decimal or proved) or not unclear:
            return mark, ""
        if usual or (self.sep == "," and "." in unclear[0]):
            return usual or ".", ""
        if self.sep == ";":
            round_ones = all(cell.endswith("00") for cell in cells if "," in cell)
            likely = "" if round_ones or any(map(str.isdecimal, cells)) else ","
        else:
            likely = "." if self.sep == "," or "." in unclear[0] else ""
        agreed = {likely, self._common_mark} - {""}
        return (agreed.pop(), "") if len(agreed) == 1 else ("", unclear[0])

    @cached_property
    def _common_mark(self) -> str:
        """The one mark that whole columns show. A stray cell does not count."""
        marks = set()
        for cells in map(self.sample, range(self.rows.layout.width)):
            shown = [decimal_mark([cell])[0] for cell in without_unit(cells)]
            marks |= {mark for mark in ".," if shown.count(mark) > max(1, len(cells) / 4)}
        return marks.pop() if len(marks) == 1 else ""

    def _total_lines(self) -> list[int]:
        """The last rows that say Total or Average, as no other row does."""
        rows, found = self.rows, list[int]()
        for row, cells in zip(range(len(rows.lines))[:0:-1], rows.last_rows[::-1], strict=False):
            if rows.lines[row] in rows.broken or not filled(cells):
                continue
            first = next((cell for cell in filled(cells) if not is_number(cell)), "")
            if not first:
                break
            word, text = first.replace(" ", ""), self.texts.get(cells.index(first))
            if not (TOTAL.fullmatch(word) or AVERAGE.fullmatch(word)):
                break
            if text and (text.codes == text.codes[row]).sum() > 1:
                break
            # `average`, or any word after the numbers, may be a class. Then the numbers tell.
            means = bool(AVERAGE.fullmatch(word))
            in_doubt = first != filled(cells)[0] or (text and means and all(cells) and not found)
            if in_doubt and not self._add_up(cells, row, np.mean if means else np.sum):
                break
            found.append(int(rows.lines[row]))
        return found

    def _add_up(self, cells: Row, row: int, combine: Callable[[Any], Any]) -> bool:
        """Whether each number is its column's sum or mean, as rounded. Another may lie between."""
        fits = []
        for place, values in self.plain.items():
            if is_number(cell := "".join(cells[place : place + 1]).replace(",", ".")):
                digits = len(cell.partition(".")[2])
                above = [values[:end][np.isfinite(values[:end])] for end in (row, row - 1)]
                errors = [
                    abs(combine(own) - (parse_number(cell) or 0)) for own in above if len(own)
                ]
                fits.append(min(errors, default=1) <= (0.5 * 10**-digits if digits else 0) + 1e-9)
        return bool(fits) and all(fits)
