"""A file's named columns. Every command that takes a file comes through here."""

from functools import cached_property
from pathlib import Path

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Progress, no_progress
from knn_repl.datasets.options import ReadOptions
from knn_repl.datasets.reading.columns import Coded, Column, matrix, number_column, word_column
from knn_repl.datasets.reading.formats import open_source
from knn_repl.datasets.reading.grid import is_empty
from knn_repl.datasets.reading.inputs import Input
from knn_repl.datasets.reading.layout import find_layout
from knn_repl.datasets.reading.marks import Marks
from knn_repl.datasets.reading.numbers import is_number, parse_number, unit_of, without_unit
from knn_repl.datasets.reading.rows import Rows
from knn_repl.datasets.spelling import find, tidy, unique_names
from knn_repl.language import _
from knn_repl.refusal import Refusal

GUESS_EVERYTHING = ReadOptions()


class DataFile:
    """A file's columns, each read as numbers or as words.

    A *place* is a position among the file's cells. Empty margins have places but are not columns.
    """

    def __init__(
        self, what: Input, options: ReadOptions = GUESS_EVERYTHING, progress: Progress = no_progress
    ) -> None:
        self.source = source = open_source(what, options)
        self.layout = layout = find_layout(source)
        self.name, self.options, self.has_header = source.name, source.options, bool(layout.header)
        self.form, self.path = source.form, what if isinstance(what, Path) else None
        self.sep = layout.dialect.sep if source.form.kind in ("text", "typed", "orange") else ""
        self.marks = Marks(layout.sample, self.sep or ",", self.options.decimal, source.data)
        self.rows = rows = Rows(source, layout, self.marks, progress)
        self.lines, self.broken = rows.lines, dict(sorted(rows.broken.items()))
        self.passed_over = sorted(rows.passed_over)
        header = [" ".join(tidy(name).split()) for name in layout.header] + [""] * layout.width
        self.places = self._without_margins(header)
        self.headings = [header[place] for place in self.places]  # empty where there is none
        self.names = unique_names(self.headings)
        self.roles = {c: source.roles[p] for c, p in enumerate(self.places) if p in source.roles}
        self.declared_words = {find(name, self.names) for name in options.text}
        self.declared_words |= {c for c, place in enumerate(self.places) if place in source.words}
        self.declared_numbers = {find(name, self.names) for name in options.number}

    @cached_property
    def columns(self) -> list[Column]:
        """Every column, as what it was declared or else seems to hold."""
        words = self.declared_words - self.declared_numbers
        return [
            (c not in words and self._numbers(c, c in self.declared_numbers)) or self.as_words(c)
            for c in range(len(self.names))
        ]

    def text(self, column: int) -> Coded:
        """A column as it was written. The cells of broken rows count as empty."""
        return self.rows.texts([self.places[column]])[0]

    def as_words(self, column: int) -> Column:
        """A column as words, whatever it looks like: 01 and 1.10 stay as they are."""
        return word_column(self.text(column), self.options.keep_case, self.options.keep)

    def as_numbers(self, column: int, usual_mark: str = "") -> Column:
        """A column as numbers. `usual_mark` settles what its cells leave unclear."""
        found = self._numbers(column, True, usual_mark)
        assert found
        return found

    def matrix(self, columns: list[int], keep: Flags | None = None) -> Floats:
        """The kept rows of some columns, in the memory order that suits the search."""
        return matrix([self.columns[column] for column in columns], keep)

    def verbatim(self, columns: list[int] | None = None) -> list[list[str]]:
        """Each column's cells as they were written, also in broken rows."""
        places = self.places if columns is None else [self.places[c] for c in columns]
        texts = [np.array(own, object)[codes] for codes, own in self.rows.texts(places)]
        for line, cells in self.rows.broken_cells.items():
            for place, text in zip(places, texts, strict=True):
                text[self.lines.searchsorted(line)] = cells[place]
        return [text.tolist() for text in texts]

    def is_broken(self) -> Flags:
        """Which rows cannot be used at all."""
        return np.isin(self.lines, list(self.broken))

    def first_cells(self, column: int) -> list[str]:
        """A column's first cells, as written."""
        return self.layout.sample[self.places[column]]

    def unit(self, column: int) -> str:
        """What follows the numbers in a column, such as kg or %."""
        return unit_of(self.first_cells(column)).strip()

    def notes(self) -> list[str]:
        """What every command that reads the file should say about it."""
        notes = [*self.source.notes, *self.rows.notes()]
        if self.has_header and not self.headings[-1]:
            note = _("The last column of {name} has no name, so it is called {column}.")
            notes.append(note.format(name=self.name, column=self.names[-1]))
        return notes

    def _without_margins(self, header: list[str]) -> list[int]:
        """The columns' places. Empty, nameless ones at the edges or from `a,,b,,c` are none."""
        real = [p for p, cells in enumerate(self.rows.cells) if header[p] or not is_empty(cells)]
        if not real or (self.options.hints.new_rows and not self.has_header and self.sep != "|"):
            return list(range(self.layout.width))
        doubled = len(real) > 2 and real == list(range(real[0], real[-1] + 1, 2))
        return real if doubled else list(range(real[0], real[-1] + 1))

    def _numbers(self, column: int, force: bool, usual_mark: str = "") -> Column | None:
        """A column as numbers; unless forced, only if that is what it holds."""
        if (place := self.places[column]) in self.rows.plain and self.marks.suits(usual_mark):
            values, mark = self.rows.plain[place], self.marks.of(self.first_cells(column))[0]
            later = not mark and values.dtype.kind == "f" and (values > np.floor(values)).any()
            return Column(values, None, self.marks.plain if later else mark)
        codes, given = self.text(column)
        text = Coded(codes, given := without_unit(given))
        if not force and len(given) > 200 and not any(map(is_number, given[:: len(given) // 200])):
            return None  # this look spares reading a million names as numbers
        mark, unclear = self.marks.of(given, usual_mark)
        if (found := number_column(text, mark, force)) and unclear:
            message = _(
                "{name}, line {line}: '{cell}' can be read in two ways. "
                "Give decimal=point for {point}, or decimal=comma for {comma}."
            )
            line = self.lines[np.argmax(codes == given.index(unclear))]
            point, comma = (f"{parse_number(unclear, mark):.15g}" for mark in ".,")
            fields = {"name": self.name, "line": line, "cell": unclear}
            raise Refusal(message.format(point=point, comma=comma, **fields))
        return found
