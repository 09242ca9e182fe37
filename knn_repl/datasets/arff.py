"""Read Weka's .arff format as rows of text."""

import re
from collections.abc import Iterator

from knn_repl.refusal import Refusal

WORD = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({WORD}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
VALUE = re.compile(rf"(?:^|[,\t])[ ]*({WORD}|[^,\t]*)")


def read_arff(name: str, text: str) -> tuple[Iterator[list[str]], tuple[str, ...]]:
    """A row for each line, the column names in place of @data; and the nominal columns."""
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    start = next((n for n, line in enumerate(lines) if line.lower().startswith("@data")), None)
    if start is None:
        raise Refusal(f"{name} has @attribute lines but no @data line. Add it above the rows.")
    declared = [found for line in lines[:start] if (found := ATTRIBUTE.match(line))]
    columns = [_unquoted(found[1]) for found in declared]
    nominal = tuple(_unquoted(found[1]) for found in declared if found[2].startswith("{"))

    def rows() -> Iterator[list[str]]:
        for number, line in enumerate(lines):
            if number == start:
                yield columns
            elif number < start or not line or line.startswith("%"):
                yield []
            elif line.startswith("{"):
                raise Refusal(
                    f"{name}, line {number + 1}: sparse ARFF rows. Save it as CSV in Weka."
                )
            else:
                values = VALUE.findall(line)
                spaced = len(values) == 1 < len(columns)
                yield list(map(_unquoted, re.findall(rf"{WORD}|\S+", line) if spaced else values))

    return rows(), nominal


def _unquoted(value: str) -> str:
    if re.fullmatch(WORD, value):
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value.partition(" %")[0].strip()
