"""A file's named columns. Every command that takes a file comes through here."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Progress, no_progress
from knn_repl.datasets.options import SEPARATORS, ReadOptions
from knn_repl.datasets.reading.columns import ASKED, Column, matrix, unit_of, word_column
from knn_repl.datasets.reading.formats import open_source
from knn_repl.datasets.reading.inputs import Input, codec_of
from knn_repl.datasets.reading.layout import find_layout
from knn_repl.datasets.reading.numbers import MISSING, is_number
from knn_repl.datasets.reading.rows import Rows
from knn_repl.datasets.reading.values import Values
from knn_repl.datasets.spelling import find, tidy
from knn_repl.language import _, ngettext
from knn_repl.refusal import Refusal
from knn_repl.wording import listing

GUESS_EVERYTHING = ReadOptions()


class PlainCsv(NamedTuple):
    """What another CSV reader must be told."""

    sep: str
    encoding: str
    header: list[str]
    first_line: int
    places: list[int]
    decimal: str


class DataFile:
    """A file's columns, each read as numbers or as words.

    A *place* is a position among the file's cells. Empty margins have places but are not columns.
    """

    def __init__(
        self, what: Input, options: ReadOptions = GUESS_EVERYTHING, progress: Progress = no_progress
    ) -> None:
        source = open_source(what, options)
        layout = find_layout(source)
        self.name, self.options, self.has_header = source.name, source.options, bool(layout.header)
        self.path = what if isinstance(what, Path) else None
        self.sep = layout.dialect.sep if source.form.kind in ("text", "typed", "orange") else ""
        named = {sep: name for name, sep in SEPARATORS.items()}.get(self.sep[:1], self.sep)
        self.form = source.form._replace(separator=named or None)
        self._source, self._rows = source, (rows := Rows(source, layout))
        self._values = Values(source, rows, self.sep or ",", progress)
        if not len(rows.lines):
            message = _("{name} has no rows below its first line. Add some, or give header=no.")
            raise Refusal(message.format(name=self.name))
        self.lines, self.broken = rows.lines, dict(sorted(rows.broken.items()))
        self.passed_over, self.doubled = sorted(rows.passed_over), sorted(rows.doubled)
        header = [" ".join(tidy(name).split()) for name in layout.header] + [""] * layout.width
        self._places = self._without_margins(header)
        self.headings = [header[place] for place in self._places]  # empty where there is none
        self.names = unique_names(self.headings)
        self.roles = {c: source.roles[p] for c, p in enumerate(self._places) if p in source.roles}
        self._as_words = {find(name, self.names) for name in options.text}
        self._as_words |= {c for c, place in enumerate(self._places) if place in source.words}
        self._as_numbers = {find(name, self.names) for name in options.number}

    @cached_property
    def columns(self) -> list[Column]:
        """Every column, as what it seems to hold."""
        return [self._column(column) for column in range(len(self.names))]

    def as_words(self, column: int) -> Column:
        """A column as words, whatever it looks like: 01 and 1.10 stay as they are."""
        text = self._values.text(self._places[column])
        return word_column(text, self.options.keep_case, self.options.keep)

    def as_numbers(self, column: int, usual_mark: str = "") -> Column:
        """A column as numbers. `usual_mark` settles what its cells leave unclear."""
        found = self._values.numbers(self._places[column], True, usual_mark)
        assert found
        return found

    def matrix(self, columns: list[int], keep: Flags | None = None) -> Floats:
        """The kept rows of some columns, in the memory order that suits the search."""
        return matrix([self.columns[column] for column in columns], keep)

    def verbatim(self, columns: list[int] | None = None) -> list[list[str]]:
        """Each column's cells as they were written."""
        places = self._places if columns is None else [self._places[c] for c in columns]
        texts = [np.array(own, object)[codes] for codes, own in self._values.texts(places)]
        for line, cells in self._rows.broken_cells.items():
            for place, text in zip(places, texts, strict=True):
                text[self.lines.searchsorted(line)] = cells[place]
        return [text.tolist() for text in texts]

    def questions(self, column: int) -> Flags:
        """Which rows have a question mark or nothing in a column."""
        if not self.columns[column].has_missing:
            return np.zeros(len(self.lines), bool)
        codes, spellings = self._values.text(self._places[column])
        asked: Flags = np.array([tidy(cell) in ASKED for cell in spellings])[codes]
        return asked & ~self.is_broken()

    def is_broken(self) -> Flags:
        """Which rows cannot be used at all."""
        return np.isin(self.lines, list(self.broken))

    def first_cells(self, column: int) -> list[str]:
        """A column's first cells, as written."""
        return self._values.samples[self._places[column]]

    def first_non_number(self, column: int) -> str | None:
        """For a column of words that are mostly numbers, the first that is not one."""
        words = (self.columns[column].words or [])[:1000] * (column not in self._as_words)
        others = [word for word in words if not is_number(word)]
        return others[0] if others and 2 * len(others) <= len(words) else None

    def unit(self, column: int) -> str:
        """What follows the numbers in a column, such as kg or %."""
        return unit_of(self.first_cells(column)).strip()

    def same_content(self, other: "DataFile") -> bool:
        """Whether two files hold the same text."""
        return self._source.data == other._source.data

    def notes(self) -> list[str]:
        """What every command that reads the file should say about it."""
        notes, lines = list(self._source.notes), self.passed_over
        if lines:
            note = ngettext(
                "Passed over line {at} of {name}.", "Passed over lines {at} of {name}.", len(lines)
            )
            notes.append(note.format(name=self.name, at=listing(lines, 6)))
        if self.doubled:
            note = _("Read doubled tabs as one on these lines of {name}: {at}.")
            notes.append(note.format(name=self.name, at=listing(self.doubled, 6)))
        if self.has_header and not self.headings[-1]:
            note = _("The last column of {name} has no name, so it is called {column}.")
            notes.append(note.format(name=self.name, column=self.names[-1]))
        return notes

    def plain_csv(self, columns: list[int]) -> PlainCsv | None:
        """How any other CSV reader gets the same columns; None if they needed tidying."""
        rows, layout, sep = self._rows, self._rows.layout, self.sep.encode()
        marks = {self.columns[c].mark for c in columns} - {""}
        special = self.form.kind != "text" or self.form.packed or layout.dialect.quote != '"'
        ragged = self.broken or self.passed_over or rows.ragged or layout.first_line > 2
        if special or ragged or self.options.keep or len(marks) > 1 or b" " in sep:
            return None
        padded = any(part in rows.data for part in (b" " + sep, sep + b" ", b"\n ", b" \n"))
        if padded or "，".encode() in self._source.data or not all(map(self._is_plain, columns)):
            return None
        encoding, places = codec_of(self.form.encoding), [self._places[c] for c in columns]
        decimal = max(marks, default=".")
        return PlainCsv(self.sep, encoding, layout.header, layout.first_line, places, decimal)

    def _is_plain(self, column: int) -> bool:
        found, place = self.columns[column], self._places[column]
        if place in self._values.plain and not found.words:
            return True
        written = set(self._values.text(place).spellings) - MISSING
        number = re.compile(rf"-?[0-9]*[{found.decimal}]?[0-9]+([eE][-+]?[0-9]+)?")
        return written <= set(found.words) if found.words else all(map(number.fullmatch, written))

    def _without_margins(self, header: list[str]) -> list[int]:
        """Less the nameless, empty columns at either side, or between all the others."""
        places = range(self._rows.layout.width)
        real = [place for place in places if header[place] or not self._values.is_empty(place)]
        if not real or (self.options.hints.new_rows and not self.has_header and self.sep != "|"):
            return list(places)
        doubled = len(real) > 2 and real == list(range(real[0], real[-1] + 1, 2))
        return real if doubled else list(range(real[0], real[-1] + 1))

    def _column(self, column: int) -> Column:
        force = column in self._as_numbers
        if column in self._as_words and not force:
            return self.as_words(column)
        return self._values.numbers(self._places[column], force) or self.as_words(column)


def unique_names(given: list[str]) -> list[str]:
    """Nameless columns become col1, col2, ...; a repeated name gets its column's number."""
    names: dict[str, None] = {}
    for number, name in enumerate(given, 1):
        name = name or f"col{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
