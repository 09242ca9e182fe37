"""Read Weka's .arff format as rows of text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knn_repl.datasets.reading.limits import CELLS, COLUMNS, check_limit
from knn_repl.language import _
from knn_repl.refusal import Refusal

WORD = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}]|[^\s,{}%]+""")
ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}


class Attribute(NamedTuple):
    """A declared column."""

    name: str
    values: list[str] | None  # None for numbers, and empty for free text


class Arff:
    """The columns that the header declares, and the rows under @data."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.lines, self.weighted = name, text.split("\n"), False
        self.columns: list[Attribute] = []
        depth = 0  # the attributes inside a relational one are not columns
        for self.start, line in enumerate(self.lines):  # noqa: B020
            keyword, column, kind, *rest = [*_words(line), "", "", ""]
            if keyword.lower() == "@data":
                check_limit(name, len(self.columns), *COLUMNS)
                return
            if keyword.lower() == "@attribute" and not depth:
                values = [_value(word) for word in rest if word not in ("}", "")] * (kind == "{")
                numeric = kind.lower().startswith(("numeric", "real", "integer"))
                self.columns.append(Attribute(_value(column), None if numeric else values))
            depth += (kind.lower() == "relational") - (keyword.lower() == "@end")
        message = _("{name} has @attribute lines but no @data line. Add it above the rows.")
        raise Refusal(message.format(name=name))

    def rows(self) -> Iterator[list[str]]:
        """A row for each line, with the column names in place of @data."""
        yield from [[]] * self.start
        yield [column.name for column in self.columns]
        lines = self.lines[self.start + 1 :]
        sparse = sum(line.lstrip().startswith("{") for line in lines)
        check_limit(self.name, sparse * len(self.columns), *CELLS)
        zeros = ["0" if own is None else "".join(own[:1]) for _name, own in self.columns]
        for line in lines:
            words = _words(line)
            if len(words) > 3 and words[-3] == "{":
                words, self.weighted = words[:-3], True
            if words[:1] == ["{"]:
                yield _spread(words[1:-1], zeros)
            elif words and len(words) != len(zeros) == line.count(",") + 1:  # as people write it
                yield [_value(cell.strip()) for cell in line.split(",")]
            else:
                yield list(map(_value, words)) if "'" in line or '"' in line else words


def _words(line: str) -> list[str]:
    """Commas and spaces both separate, and % begins a comment."""
    words: list[str] = WORD.findall(line)
    return words[:-1] if words and words[-1].startswith("%") else words


def _value(word: str) -> str:
    """Without its quotes and escapes. In quotes, ? is a value and not a missing one."""
    if len(word) < 3 or word[0] not in "'\"" or word[0] != word[-1] or word[1:-1] == "?":
        return word
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), word[1:-1])


def _spread(pairs: list[str], zeros: list[str]) -> list[str]:
    """A sparse row lists the position and value of each cell that is not zero."""
    row = zeros.copy()
    try:
        for place, word in zip(pairs[::2], pairs[1::2], strict=True):
            row[range(len(row)).index(int(place))] = _value(word)
    except ValueError:
        return ["{" + " ".join(pairs) + "}"]  # one cell, so it is reported as not fitting
    return row
