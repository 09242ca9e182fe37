"""Read Weka's .arff format as rows of text."""

import re
from collections.abc import Iterator

from knn_repl.datasets.reading.limits import CELLS, COLUMNS, check_limit
from knn_repl.language import _
from knn_repl.refusal import Refusal

WORD = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}]|[^\s,{}%]+""")
ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}


class Arff:
    """The columns that the header declares, and the rows under @data."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.lines, self.weighted = name, text.split("\n"), False
        self.names: list[str] = []
        self.values: dict[int, list[str]] = {}  # for each column of words; none for free text
        depth = 0  # the attributes inside a relational one are not columns
        for self.start, line in enumerate(self.lines):  # noqa: B020
            keyword, column, kind, *rest = [*_words(line), "", "", ""]
            if keyword.lower() == "@data":
                check_limit(name, len(self.names), *COLUMNS)
                return
            if keyword.lower() == "@attribute" and not depth:
                if not kind.lower().startswith(("numeric", "real", "integer")):
                    listed = [_value(word) for word in rest if word not in ("}", "")]
                    self.values[len(self.names)] = listed if kind == "{" else []
                self.names.append(_value(column))
            depth += (kind.lower() == "relational") - (keyword.lower() == "@end")
        message = _("{name} has @attribute lines but no @data line. Add it above the rows.")
        raise Refusal(message.format(name=name))

    def rows(self) -> Iterator[list[str]]:
        """A row for each line, with the column names in place of @data."""
        yield from [[]] * self.start
        yield self.names
        lines = self.lines[self.start + 1 :]
        sparse = sum(line.lstrip().startswith("{") for line in lines)
        check_limit(self.name, sparse * len(self.names), *CELLS)
        zeros = ["".join(self.values.get(place, ["0"])[:1]) for place in range(len(self.names))]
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
