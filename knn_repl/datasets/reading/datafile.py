"""A file's columns. Every command that takes a file comes through here."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Progress, laid_out, no_progress
from knn_repl.datasets.columns import Column
from knn_repl.datasets.options import SEPARATORS, ReadOptions
from knn_repl.datasets.reading.inputs import Input, Typed
from knn_repl.datasets.source import Source, open_source
from knn_repl.datasets.table import Table, unique_names
from knn_repl.language import _
from knn_repl.wording import listing

__all__ = ["DataFile", "Form", "PlainCsv", "unique_names"]


class Form(NamedTuple):
    """How a file was written."""

    kind: str
    encoding: str
    guessed: bool
    separator: str | None
    sheet: str


class PlainCsv(NamedTuple):
    """What another CSV reader must be told."""

    sep: str
    encoding: str
    header: list[str]
    first_line: int
    places: list[int]
    decimal: str


class DataFile(Table):
    """A file's columns, each read as numbers or as words."""

    def __init__(
        self,
        what: Input,
        options: ReadOptions = ReadOptions(),  # noqa: B008
        progress: Progress = no_progress,
        keep_empty_rows: bool = False,
    ) -> None:
        if isinstance(what, Path):
            source, kind = open_source(what, options), "text"
        elif isinstance(what, Typed):
            source, kind = Source(what.name, what.text.encode(), "", options), "typed"
        else:
            text = what.frame.to_csv(index=type(what.frame.index).__name__ != "RangeIndex")
            source, kind = Source(what.name, text.encode(), "", options), "frame"
        super().__init__(Path(what.name), options, progress, keep_empty_rows, source)
        self.origin, self.path = what, what if isinstance(what, Path) else None  # type: ignore[assignment]
        self.has_header, self.passed_over = self.layout.has_header, self.layout.passed_over
        sep = {mark: name for name, mark in SEPARATORS.items()}.get(self.layout.sep[0])
        guessed = "utf" not in source.encoding and not options.encoding
        self.form = Form(kind, source.form, guessed, None if source.converted else sep, "")

    def as_classes(self, column: int) -> Column:
        """A column as the names of classes."""
        return self.as_words(column)

    def matrix(self, columns: list[int], keep: Flags | None = None) -> Floats:
        """The kept rows of some columns."""
        rows = np.array([self.columns[column].values for column in columns]).T
        return laid_out(rows if keep is None else rows[keep])

    def verbatim(self, columns: list[int] | None = None) -> list[list[str]]:
        """Cells exactly as written."""
        cells = super().verbatim()
        return cells if columns is None else [cells[column] for column in columns]

    def questions(self, column: int) -> Flags:
        """The rows whose cell is a question mark or empty."""
        if not self.columns[column].has_missing:
            return np.zeros(len(self.lines), bool)
        asked = [cell.strip() in ("", "?", "？") for cell in self.verbatim([column])[0]]
        return np.array(asked) & ~self.is_broken()

    def notes(self) -> list[str]:
        """What every command that reads the file should say."""
        lines = _("Passed over these lines of {name}: {lines}.")
        passed = lines.format(name=self.name, lines=listing(self.passed_over))
        return [passed] if self.passed_over else []

    def same_content(self, other: "DataFile") -> bool:
        """Whether two files hold the same."""
        return self.source.data == other.source.data

    def plain_csv(self, columns: list[int]) -> PlainCsv | None:
        """How another CSV reader gets the same columns, if it can."""
        marks = {self.columns[c].decimal for c in columns if not self.columns[c].words}
        if len(marks) > 1 or not self.path or not self.is_plain(columns):
            return None
        layout, places = self.layout, [self.places[column] for column in columns]
        encoding = self.source.encoding.replace("utf_8", "utf-8")
        mark = max(marks, default=".")
        return PlainCsv(layout.sep, encoding, layout.header, layout.first_line, places, mark)
