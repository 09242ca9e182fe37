"""What comes back for a typed line, as text, data, HTML or a DataFrame."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from typing import Any, TypeVar

from knn_repl.language import current_language, own_text, use_language
from knn_repl.replies import Line, Record, Reply, Table, as_record
from knn_repl.views.lines import plain
from knn_repl.views.text import text_lines

Shown = TypeVar("Shown")
NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+]?[0-9]+)?")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use a language for a while, and then go back to the one before."""
    before = current_language()
    use_language(language)
    try:
        yield
    finally:
        use_language(before)


def _as_numbers(column: Any) -> Any:
    """/predict gives cells as they were written. Numbers become numbers again, but 007 stays."""
    cells = [cell for cell in column if cell != ""]
    if cells and all(isinstance(cell, str) and NUMBER.fullmatch(cell) for cell in cells):
        return import_module("pandas").to_numeric(column)
    return column


class Response:
    """Replies, each with the language that it was given in."""

    def __init__(self, said: list[tuple[Reply, str]], columns: int) -> None:
        self.said, self.columns = said, columns
        self.replies = [reply for reply, language in said]
        self.waiting: list[Line] = []  # the next question, for a notebook to show below

    @cached_property
    def lines(self) -> list[Line]:
        """The replies as styled lines, with no blank one doubled or at the end."""
        lines = [line for lines in self._shown(text_lines) for line in lines]
        lines = [line for before, line in pairwise([[("", "")], *lines]) if line or before]
        return lines[:-1] if lines and not lines[-1] else lines

    @property
    def text(self) -> str:
        """The replies as they appear on screen."""
        return "\n".join(map(plain, self.lines))

    @property
    def data(self) -> dict[str, Record]:
        """The replies as --json gives them, by type; of several of one type, the last."""
        return {record["type"]: record for record in map(as_record, self.replies)}

    @cached_property
    def html(self) -> str:
        """The replies with real tables and pictures."""
        from knn_repl.views import html

        return "".join(self._shown(html.of_reply))

    def frame(self, name: str | None = None) -> Any:
        """The last table, or the last one of this name, as a pandas DataFrame."""
        tables = [reply for reply in self.replies if isinstance(reply, Table)]
        chosen = [table for table in tables if name in (None, table.name)]
        if not chosen:
            raise KeyError(f"no such table; this response has {[t.name for t in tables]}")
        if (table := chosen[-1]).hidden:
            raise ValueError(f"{table.hidden} rows were left out; ask again with {table.more}")
        rows = [list(map(own_text, row)) for row in table.rows]
        frame = import_module("pandas").DataFrame(rows, columns=list(map(own_text, table.headers)))
        return frame.apply(_as_numbers)

    def _shown(self, view: Callable[[Reply, int], Shown]) -> list[Shown]:
        shown = []
        for reply, language in self.said:
            with speaking(language):
                shown.append(view(reply, self.columns))
        return shown

    def __repr__(self) -> str:
        return "\n".join(map(plain, self.lines + self.waiting))

    def _repr_html_(self) -> str:
        """Notebooks display this."""
        from knn_repl.views import html

        return html.block(self.html, html.of_lines(self.waiting))
