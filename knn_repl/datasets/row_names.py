"""The rows' names, and how to find a row by its line or its name."""

from collections.abc import Mapping

import numpy as np

from knn_repl.core.arrays import Ints
from knn_repl.datasets.opening import Origin
from knn_repl.datasets.reading.numbers import is_number, parse_number
from knn_repl.datasets.selection import QUESTION
from knn_repl.datasets.spelling import fold, word_codes
from knn_repl.language import _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped, format_number, listing


class RowNames:
    """One column of a table, used as names. With no column, rows go only by their lines."""

    def __init__(self, origin: Origin, column: int | None) -> None:
        self.lines = origin.file.lines
        self.header = "" if column is None else origin.columns[column]
        self.values = np.empty(0) if column is None else origin.file.columns[column].values
        self.words = [] if column is None else origin.words(origin.file.columns[column].words or [])

    def cell(self, line: int) -> str:
        """What the column holds on a line."""
        if not self.header or np.isnan(value := self.values[self.lines.searchsorted(line)]):
            return ""
        return self.words[int(value)] if self.words else format_number(value)

    def name(self, line: int) -> str:
        """A bare number would look like a line, so it follows the column's name: Obs 5."""
        cell = self.cell(line)
        return f"{self.header} {cell}" if is_number(cell) else cell

    def find(self, text: str, voting: Ints, left_out: Mapping[str, Ints]) -> int:
        """A number is a line, if a row is on that line. Anything else is a name."""
        text = text.strip()
        is_line = text.isdecimal() and len(text) < 10 and int(text) in self.lines
        found = [int(text)] if is_line else self._lines_named(text)
        if not found:
            raise self._no_such_row(text, voting)
        reasons = {n: why for why, own in left_out.items() for n in own[np.isin(own, found)]}
        usable = [line for line in found if reasons.get(line, QUESTION) == QUESTION]
        if not usable:
            message = _("Line {line} is left out ({reason}). /rows shows the rows in use.")
            raise Refusal(message.format(line=found[0], reason=reasons[found[0]]))
        if len(usable) > 1:
            message = _("Several rows are named '{name}'. Give the line of one: {lines}.")
            raise Refusal(message.format(name=clipped(text), lines=listing(usable)))
        return usable[0]

    def _lines_named(self, text: str) -> list[int]:
        if not self.header:
            return []
        for name in (text, fold(text).removeprefix(fold(self.header).rstrip(".")).lstrip(". ")):
            value = word_codes([name], self.words)[0] if self.words else parse_number(name)
            if len(lines := self.lines[self.values == value]):
                return list(map(int, lines))
        return []

    def _no_such_row(self, text: str, voting: Ints) -> Refusal:
        first, last = voting[0], voting[-1]
        cause = _("There is no row '{name}'.").format(name=clipped(text))
        if name := self.name(first):
            way_out = _("Give a line from {first} to {last}, or a name such as {name}.")
        else:
            way_out = _("Give a line from {first} to {last}.")
        way_out = way_out.format(first=first, last=last, name=clipped(name))
        return suggest(cause, text, self.words[:1000], way_out)
