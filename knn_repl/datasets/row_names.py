"""The rows' names, and how to find a row by its line or its name."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, reduce

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.opening import Origin
from knn_repl.datasets.reading.inputs import Typed
from knn_repl.datasets.reading.numbers import is_number, parse_number
from knn_repl.datasets.selection import QUESTION
from knn_repl.datasets.spelling import fold, word_codes
from knn_repl.language import _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped, format_number, listing


class RowNames:
    """One column of a table, used as names. With no column, rows go only by their lines."""

    def __init__(self, origin: Origin, column: int | None, left_out: Mapping[str, Ints]) -> None:
        self.file, self.column, self.lines = origin.file, column, origin.file.lines
        self.left_out, self.typed = left_out, isinstance(origin.source, Typed)
        self.header = "" if column is None else origin.columns[column]
        self.values: Floats = np.empty(0)
        self.words: list[str] = []
        if column is not None:
            self.values = self.file.columns[column].values
            self.words = origin.words(column, self.file.columns[column].words)

    @cached_property
    def _written(self) -> list[str]:
        return [] if self.column is None else self.file.verbatim([self.column])[0]

    def cell(self, line: int) -> str:
        """What the column holds on a line. A name such as 007 keeps all its digits."""
        row = int(self.lines.searchsorted(line))
        if not self.header or np.isnan(value := self.values[row]):
            return ""
        if self.words:
            return self.words[int(value)]
        written = self._written[row].strip()
        return written if written.isdecimal() else format_number(value)

    def name(self, line: int) -> str:
        """A bare number would look like a line, so it follows the column's name: Obs 5."""
        cell = self.cell(line)
        return f"{self.header} {cell}" if is_number(cell) else cell

    def reference(self, line: int) -> str:
        """What to type to take a row as the query: by its name, if that is short and its own."""
        name = self.name(line)
        if 0 < len(name) <= 20 and re.fullmatch(r"[\w .#-]+", name) and self._named(name) == [line]:
            return f"row {name}"
        return f"line {line}" if self._numbers_are_names([str(line)]) else f"row {line}"

    def find(self, *typed: str) -> list[int]:
        """The lines of rows that were given by name, by a bare number, or as `line 6`."""
        texts = [text.strip() for text in typed]
        by_name, lines = self._numbers_are_names(texts), []
        for text in texts:
            number = re.fullmatch(r"(?i)(line *)?(\d{1,9})", text)
            if number and (number[1] or not by_name):
                found = [int(number[2])] * (int(number[2]) in self.lines)
            else:
                found = self._named(text)
            lines.append(self._only(text, found))
        return lines

    def _numbers_are_names(self, texts: Sequence[str]) -> bool:
        """Bare numbers are all names or all lines. In a file, a single one is a line first."""
        numbers = [text for text in texts if text.isdecimal() and len(text) < 10]
        if not all(map(self._named, numbers)):
            return False
        return self.typed or len(texts) > 1 or not all(int(n) in self.lines for n in numbers)

    def _only(self, text: str, found: list[int]) -> int:
        """The one line among those found whose row votes or is a question."""
        if not found:
            raise self._no_such_row(text)
        reasons = {n: why for why, own in self.left_out.items() for n in own[np.isin(own, found)]}
        usable = [line for line in found if reasons.get(line, QUESTION) == QUESTION]
        if not usable:
            message = _("Line {line} is left out ({reason}). /rows shows the rows in use.")
            raise Refusal(message.format(line=found[0], reason=reasons[found[0]]))
        if len(usable) > 1:
            message = _("Several rows are named '{name}'. Give the line of one: {lines}.")
            raise Refusal(message.format(name=clipped(text), lines=listing(usable)))
        return usable[0]

    def _named(self, text: str) -> list[int]:
        if not self.header:
            return []
        for name in (text, fold(text).removeprefix(fold(self.header).rstrip(".")).lstrip(". ")):
            value = word_codes([name], self.words)[0] if self.words else parse_number(name)
            if len(lines := self.lines[self.values == value]):
                exact = [line for line in lines.tolist() if self.cell(line) == name]  # 07, not 7
                return exact if exact and not self.words else list(map(int, lines))
        return []

    def _no_such_row(self, text: str) -> Refusal:
        voting = reduce(np.setdiff1d, self.left_out.values(), self.lines)
        first, last = voting[0], voting[-1]
        cause = _("There is no row '{name}'.").format(name=clipped(text))
        if name := self.name(first):
            way_out = _("Give a name such as {name}, or type line {first} to line {last}.")
        else:
            way_out = _("Give a line from {first} to {last}.")
        way_out = way_out.format(first=first, last=last, name=clipped(name))
        return suggest(cause, text, self.words[:1000], way_out)
