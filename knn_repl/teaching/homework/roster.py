"""The list of students."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from knn_repl.datasets.options import ReadOptions, read_options
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.spelling import find, fold, name_key
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped

MOST_STUDENTS = 2000
ID_HEADING = re.compile(r"\bid\b|^(student|user) ?(id|number|no)$|학번|学号|學號")
NAME_HEADING = re.compile(
    r"\b(first|last|sur|fore|full|user|student|vor|nach)?names?\b|^students?$"
    r"|이름|성명|학생|姓名|名字|学生"
)
HEADING = re.compile(f"{ID_HEADING.pattern}|{NAME_HEADING.pattern}|^(e ?mail|login)$")
CANVAS_TOTALS = "Points Possible"  # ends the lines that Canvas puts under its header
STUDENT = Term("student")


class Roster(NamedTuple):
    """A table with one row for each student, every cell as the teacher wrote it."""

    headers: list[str]
    columns: list[list[str]]
    id_column: int = 0
    notes: tuple[str, ...] = ()  # how the file was read

    @property
    def ids(self) -> list[str]:
        """What each student types as student=."""
        return [cell.strip() for cell in self.columns[self.id_column]]

    @property
    def names(self) -> list[str]:
        """Each student's name, for the sheets. Empty if no other column holds names."""
        named = [
            self.columns[n]
            for n, header in enumerate(self.headers)
            if n != self.id_column and NAME_HEADING.search(name_key(header))
        ]
        return [" ".join(column[n].strip() for column in named[:3]) for n in range(len(self.ids))]


def roster_of(ids: list[str]) -> Roster:
    """A roster with nothing but ids."""
    return Roster([STUDENT], [ids])


def read_roster(path: Path, options: Mapping[str, str]) -> Roster:
    """Read any table, with the options of /load. id= names the column of ids."""
    file = _opened(path, read_options(options))
    for line, cause in file.broken.items():
        message = _("{name}, line {line}: {cause}. Mend that line, so that no student is lost.")
        raise Refusal(message.format(name=path.name, line=line, cause=cause))
    if len(file.lines) > MOST_STUDENTS:
        message = _("{name} has over {n:,} students. Split it into groups.")
        raise Refusal(message.format(name=path.name, n=MOST_STUDENTS))
    columns = file.verbatim()
    top = [cell.strip() for cell in columns[0][:-1][:3]]  # with a student below them
    start = top.index(CANVAS_TOTALS) + 1 if CANVAS_TOTALS in top else 0
    columns = [column[start:] for column in columns]
    chosen = find(options["id"], file.names) if "id" in options else _id_column(file.names, columns)
    seen = {""}
    for line, cell in zip(file.lines[start:], columns[chosen], strict=True):
        if fold(cell) in seen:
            message = _(
                "{name}, line {line}: the id '{id}' is empty or repeated. "
                "Mend it, or name another column with id=."
            )
            raise Refusal(message.format(name=path.name, line=line, id=clipped(cell)))
        seen.add(fold(cell))
    return Roster(list(file.names), columns, chosen, tuple(file.notes()))


def _opened(path: Path, given: ReadOptions) -> DataFile:
    """Names look just like headings, and their spaces like separators. Digits tell them apart."""
    file = DataFile(path, given._replace(header=given.header is not False))
    has_digits = any(_has_digit(cell) for column in file.verbatim() for cell in column)
    if file.sep.startswith(" ") and not given.sep and not has_digits:
        return _opened(path, given._replace(sep="\t"))
    words = [name_key(name) for name in file.names if not _has_digit(name)]  # id-001 is no heading
    known = any(map(HEADING.search, words))
    above_numbers = has_digits and len(words) == len(file.names) > 1
    if given.header is None and not known and not above_numbers:
        return DataFile(path, given._replace(header=False))
    return file


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _id_column(headers: list[str], columns: list[list[str]]) -> int:
    """The first column that is headed as ids and not empty; else the first with no repeats."""

    def unfitness(n: int) -> tuple[bool, bool]:
        cells = set(map(fold, columns[n])) - {""}
        return not (cells and ID_HEADING.search(name_key(headers[n]))), len(cells) < len(columns[n])

    return min(range(len(headers)), key=unfitness)
