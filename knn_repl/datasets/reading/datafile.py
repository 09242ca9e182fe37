"""A file's named columns. Every command that takes a file comes through here."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Progress, no_progress
from knn_repl.datasets.options import SEPARATORS, ReadOptions
from knn_repl.datasets.reading import columns as kinds
from knn_repl.datasets.reading.columns import Column
from knn_repl.datasets.reading.formats import open_source
from knn_repl.datasets.reading.inputs import Input, codec_of
from knn_repl.datasets.reading.layout import find_layout
from knn_repl.datasets.reading.numbers import (
    FORMS,
    MISSING,
    Ambiguous,
    decimal_mark,
    is_missing,
    is_number,
    parse_number,
)
from knn_repl.datasets.reading.rows import Coded, Rows
from knn_repl.datasets.reading.totals import total_lines
from knn_repl.datasets.spelling import find, tidy
from knn_repl.language import Term, _, ngettext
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
        self._source = source = open_source(what, options)
        self._layout = layout = find_layout(source)
        self._rows = Rows(source, layout)
        self.origin, self.name, self.options = what, source.name, source.options
        self.path, self.has_header = what if isinstance(what, Path) else None, bool(layout.header)
        self.sep = layout.dialect.sep if source.form.kind in ("text", "typed", "orange") else ""
        named = {sep: name for name, sep in SEPARATORS.items()}.get(self.sep[:1], self.sep)
        self.form = source.form._replace(separator=named or None)
        self._points_are_usual = self.sep != ";" and options.hints.mark != ","
        self._read(progress)
        self.lines, self.broken = self._rows.lines, dict(sorted(self._rows.broken.items()))
        self.passed_over, self.doubled = sorted(self._rows.passed_over), sorted(self._rows.doubled)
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

    def as_words(self, column: int, classes: bool = False) -> Column:
        """A column as words, whatever it looks like: 01 and 1.10 stay as they are."""
        options = self.options
        return kinds.word_column(self._text(column), options.keep_case, options.keep, classes)

    def as_classes(self, column: int) -> Column:
        """Like as_words, but `low.` is also `low`, and `0.0` is `0`."""
        return self.as_words(column, classes=True)

    def as_numbers(self, column: int, usual_mark: str = "") -> Column:
        """A column as numbers. `usual_mark` settles what its cells leave unclear."""
        found = self._numbers(column, usual_mark, force=True)
        assert found
        return found

    def matrix(self, columns: list[int], keep: Flags | None = None) -> Floats:
        """The kept rows of some columns, in the memory order that suits the search."""
        return kinds.matrix([self.columns[column] for column in columns], keep)

    def verbatim(self, columns: list[int] | None = None) -> list[list[str]]:
        """Each column's cells as they were written."""
        places = self._places if columns is None else [self._places[c] for c in columns]
        return self._rows.verbatim(places)

    def questions(self, column: int) -> Flags:
        """Which rows have a question mark or nothing in a column."""
        if not self.columns[column].has_missing:
            return np.zeros(len(self.lines), bool)
        codes, spellings = self._text(column)
        asked: Flags = np.array([tidy(cell) in kinds.ASKED for cell in spellings])[codes]
        return asked & ~self.is_broken()

    def is_broken(self) -> Flags:
        """Which rows cannot be used at all."""
        return np.isin(self.lines, list(self.broken))

    def first_cells(self, column: int) -> list[str]:
        """A column's first cells, as written."""
        return self._sample(self._places[column])

    def first_non_number(self, column: int) -> str | None:
        """For a column of words that are mostly numbers, the first that is not one."""
        words = (self.columns[column].words or [])[:1000] * (column not in self._as_words)
        others = [word for word in words if not is_number(word)]
        return others[0] if others and 2 * len(others) <= len(words) else None

    def unit(self, column: int) -> str:
        """What follows the numbers in a column, such as kg or %."""
        return kinds.unit_of(self.first_cells(column)).strip()

    def same_content(self, other: "DataFile") -> bool:
        """Whether two files hold the same text."""
        return self._source.data == other._source.data

    def notes(self) -> list[str]:
        """What every command that reads the file should say about it."""
        fields = {"name": self.name, "encoding": self.form.encoding, "column": self.names[-1]}
        found = [text.format(lines=listing(at, 6), **fields) for text, at in self._notes()]
        return [*self._source.notes, *found]

    def _notes(self) -> Iterator[tuple[str, list[int]]]:
        if self.form.guessed:
            yield _("{name} was read as {encoding}. If its words look wrong, give encoding=."), []
        if lines := self.passed_over:
            n = len(lines)
            yield (
                ngettext(
                    "Passed over line {lines} of {name}.", "Passed over lines {lines} of {name}.", n
                ),
                lines,
            )
        if self.doubled:
            yield _("Read doubled tabs as one on these lines of {name}: {lines}."), self.doubled
        if self.has_header and not self.headings[-1]:
            yield _("The last column of {name} has no name, so it is called {column}."), []
        if {".", ","} <= {mark for place, mark in self._marks.items() if all(self._sample(place))}:
            yield _("{name} has decimal points and decimal commas. decimal= chooses one."), []

    def plain_csv(self, columns: list[int]) -> PlainCsv | None:
        """How any other CSV reader gets the same columns; None if they needed tidying."""
        layout, rows, sep = self._layout, self._rows, self.sep.encode()
        marks = {self.columns[c].mark for c in columns} - {""}
        if self.form.kind != "text" or self.form.packed or self.options.keep or len(marks) > 1:
            return None
        if (
            self.broken
            or self.passed_over
            or rows.ragged
            or layout.first_line > 1 + self.has_header
        ):
            return None
        untidy = (b" " + sep, sep + b" ", b"\n ", b" \n")
        if b" " in sep or layout.dialect.quote != '"' or any(part in rows.data for part in untidy):
            return None
        if "，".encode() in self._source.data or not all(map(self._is_plain, columns)):
            return None
        encoding, places = codec_of(self.form.encoding), [self._places[c] for c in columns]
        decimal = max(marks, default=".")
        return PlainCsv(self.sep, encoding, layout.header, layout.first_line, places, decimal)

    def _is_plain(self, column: int) -> bool:
        found = self.columns[column]
        if self._places[column] in self._plain and not found.words and not found.has_missing:
            return True
        written = set(self._text(column).spellings) - MISSING
        if found.words:
            return written <= set(self.as_classes(column).words or ())
        bare = set("0123456789+-eE" + found.decimal)
        return all(set(cell) <= bare and FORMS[found.decimal].fullmatch(cell) for cell in written)

    def _read(self, progress: Progress) -> None:
        """Columns of plain numbers go straight into arrays. All others are first read as text."""
        rows, places = self._rows, range(self._layout.width)
        self._marks = {p: mark for p in places if (mark := self._plain_mark(p)) is not None}
        marks = {p: mark or "." * self._points_are_usual for p, mark in self._marks.items()}
        labels = [p for p in (0, places[-1]) if len(set(self._sample(p))) <= 10]
        texts = [place for place in places if place not in marks or place in labels]
        numbers, self._texts = rows.read(marks, texts, progress)
        if not len(rows.lines):
            message = _("{name} has no rows below its first line. Add some, or give header=no.")
            raise Refusal(message.format(name=self.name))
        if totals := total_lines(rows, numbers, self._texts):
            rows.broken |= dict.fromkeys(totals, Term("a total, not an example"))
            numbers, self._texts = rows.read(marks, texts, progress)
        self._plain = {
            p: own for p, own in numbers.items() if own.dtype.kind != "f" or np.inf not in own
        }
        if again := [p for p in numbers if p not in self._plain and p not in self._texts]:
            self._texts |= rows.read({}, again, progress)[1]

    def _plain_mark(self, place: int) -> str | None:
        """The decimal mark of a column that begins with plain numbers; None for any other."""
        cells = [cell for cell in dict.fromkeys(self._sample(place)) if not is_missing(cell)]
        plain = [cell for cell in cells if cell[-1].isdigit() and is_number(cell)]
        if place in self._source.words or 2 * len(plain) <= len(cells):
            return None
        mark = self.options.decimal or decimal_mark(plain, ",", usual="unclear")
        return mark if mark != "unclear" else "." if self._points_are_usual else None

    def _sample(self, place: int) -> list[str]:
        return [row[place] for row in self._layout.sample if place < len(row) <= self._layout.width]

    def _text(self, column: int) -> Coded:
        if (place := self._places[column]) not in self._texts:
            self._texts |= self._rows.read({}, [place])[1]
        return self._texts[place]

    def _without_margins(self, header: list[str]) -> list[int]:
        """Less the nameless, empty columns at either side, or between all the others."""
        places = range(self._layout.width)
        real = [p for p in places if header[p] or p in self._plain or any(self._texts[p].spellings)]
        if not real or (self.options.hints.new_rows and not self.has_header and self.sep != "|"):
            return list(places)
        doubled = len(real) > 2 and real == list(range(real[0], real[-1] + 1, 2))
        return real if doubled else list(range(real[0], real[-1] + 1))

    def _column(self, column: int) -> Column:
        if column in self._as_numbers:
            return self.as_numbers(column)
        numbers = None if column in self._as_words else self._numbers(column, "", force=False)
        return numbers or self.as_words(column)

    def _numbers(self, column: int, usual_mark: str, force: bool) -> Column | None:
        if (place := self._places[column]) in self._plain:
            return Column(self._plain[place], None, self._marks[place])
        codes, given = self._text(column)
        given = kinds.without_unit(given)
        if not force and len(given) > 200 and not any(map(is_number, given[:: len(given) // 200])):
            return None  # this look spares reading a million names as numbers
        try:
            mark = self.options.decimal or decimal_mark(given, self.sep or ",", usual_mark)
        except Ambiguous as error:
            if not force and not kinds.number_column(Coded(codes, given), ".", force):
                return None
            cell = error.args[0]
            line = self.lines[np.argmax(codes == given.index(cell))]
            point, comma = (f"{parse_number(cell, mark):.15g}" for mark in ".,")
            raise Refusal(
                _(
                    "{name}, line {line}: '{cell}' can be read in two ways. "
                    "Give decimal=point for {point}, or decimal=comma for {comma}."
                ).format(name=self.name, line=line, cell=cell, point=point, comma=comma)
            ) from None
        return kinds.number_column(Coded(codes, given), mark, force)


def unique_names(given: list[str]) -> list[str]:
    """Nameless columns become col1, col2, ...; a repeated name gets its column's number."""
    names: dict[str, None] = {}
    for number, name in enumerate(given, 1):
        name = name or f"col{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
