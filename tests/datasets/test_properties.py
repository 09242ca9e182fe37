"""Random tables in random dialects come back whole, and every line is accounted for."""

import csv
import io
import random
from pathlib import Path

import numpy as np
import pytest

from knn_repl.datasets.options import Hints, ReadOptions
from knn_repl.datasets.reading import rows as row_reader
from knn_repl.datasets.reading.bulk import load_counts
from knn_repl.datasets.reading.columns import cell_values
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.grid import Grid
from knn_repl.datasets.reading.tokens import Dialect
from tests.helpers import write

WORDS = [
    "a b", 'say "hi"', "x,y", "p;q", "two\nlines", "#5", "# note", "% of", "// x", "디젤", "it's",
    "e|f", "да", "男", "été", "5'11\"", "a\tb", "--x", "Total cost",
]  # fmt: skip


def random_table(dice):
    """The bytes of a table, its rows by line, and the lines that are not rows."""
    width, sep = dice.randint(1, 5), dice.choice(",;\t|")
    words, mark = dice.sample(WORDS, 3), dice.choice(".," if sep in ";\t" else ".")
    text, place = io.StringIO(), dice.choice([0, width])
    end, quoting = dice.choice(["\n", "\r\n"]), dice.choice([0, 0, 1])
    writer = csv.writer(text, delimiter=sep, lineterminator=end, quoting=quoting)
    names = [f"f{n}" for n in range(width)]
    names.insert(place, "label")
    writer.writerows([names] * dice.randint(0, 1))
    rows, others = {}, []
    for count in range(dice.randint(12, 150)):
        line, chance = text.getvalue().count("\n") + 1, dice.random() if count > 5 else 1
        row = [str(round(dice.uniform(-999, 999), dice.choice([1, 2, 4]))) for _ in range(width)]
        row = [dice.choice(["", "?", "NA"]) if dice.random() < 0.05 else cell for cell in row]
        row = [cell.replace(".", mark) for cell in row]
        row.insert(place, words[count % 3] if count < 6 else dice.choice(words))
        if chance < 0.02:
            text.write(end)
        elif chance < 0.05:
            text.write(dice.choice(["# a remark", "-----", sep.join("123456789")]) + end)
            others.append(line)
        else:
            writer.writerow(row)
            rows[line] = row
    return text.getvalue().encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"])), rows, others, mark


@pytest.mark.parametrize("new_rows", [False, True])
def test_random_tables_in_random_dialects_come_back_whole(new_rows, monkeypatch):
    monkeypatch.setattr(row_reader, "SMALL", 100 if new_rows else row_reader.SMALL)
    for seed in range(150):
        content, rows, others, mark = random_table(random.Random(seed + 1000 * new_rows))
        file = DataFile(Path(write(content)), ReadOptions(hints=Hints(new_rows=new_rows)))
        assert sorted([*file.broken, *file.passed_over]) == others, seed
        used = ~file.is_broken()
        assert file.lines[used].tolist() == list(rows), seed
        written = np.array(list(rows.values()), object).T
        assert np.array(file.verbatim(), object)[:, used].tolist() == written.tolist(), seed
        for column, cells in zip(file.columns, written.tolist(), strict=True):
            if cells[0] in WORDS:
                assert [column.words[int(code)] for code in column.values[used]] == cells, seed
            else:
                numbers = [cell.replace(mark, ".").strip("?NA") or "nan" for cell in cells]
                np.testing.assert_array_equal(column.values[used], np.array(numbers, float))


def test_any_cells_that_the_csv_module_writes_come_back():
    dice = random.Random(0)
    for _ in range(300):
        rows = [
            ["x" + "".join(dice.choices('a,"\n é', k=dice.randint(0, 5))) + "y" for _ in range(3)]
            for _ in range(4)
        ]
        csv.writer(text := io.StringIO()).writerows(rows)
        file = DataFile(Path(write(text.getvalue())), ReadOptions(sep=",", header=False))
        assert np.array(file.verbatim()).T.tolist() == rows


@pytest.mark.parametrize("mark", ".,")
def test_what_numpy_reads_is_what_parse_number_reads(mark):
    dice = random.Random(0)
    junk = ["".join(dice.choices("0123456789.,-+e _", k=dice.randint(1, 7))) for _ in range(2000)]
    floats = [repr(dice.gauss() * 10 ** dice.randint(-8, 22)) for _ in range(500)]
    edges = [
        "inf",
        "1e151",
        "9999",
        "65546",
        "75536",
        "007",
        "32767",
        "32768",
        "-32769",
        "1" * 30,
        "0x1",
        "NA",
    ]
    edges += ["-nan", "+NaN", *map(chr, range(0x80, 0x110000, 997))]
    plain = 0
    for cell in [
        *junk,
        *filter(str.isprintable, edges),
        *(text.replace(".", mark) for text in floats),
    ]:
        grid = Grid(Dialect("\t"), 2, [], mark)
        if grid.add_lines(line := f"1\t{cell}\n".encode(), np.array([len(line)])):
            np.testing.assert_array_equal(grid.columns()[1], cell_values([cell], mark))
            plain += 1
    assert plain > 800


ODD_CELLS = [
    "",
    "NA",
    "?",
    " 7",
    '"8"',
    ' "9"',
    '"a\nb"',
    '"1,5"',
    "1.5",
    "70000",
    "x",
    "-",
    "07",
    "空",
]
ODD_LINES = ["", " ", ",,", '"","",""', "---,---,---", "# a, b, c", "1,2", "1,2,3,4", "x,1,2"]


@pytest.mark.parametrize("sep", ",;")
def test_reading_many_lines_at_once_changes_nothing(sep, monkeypatch):
    def reading(path):
        file = DataFile(path, ReadOptions(sep=sep, decimal=",."[sep == ","], header=True))
        columns = [(np.nan_to_num(own.values, nan=-1).tolist(), own[1:]) for own in file.columns]
        return file.lines.tolist(), file.broken, file.passed_over, columns, file.verbatim()

    monkeypatch.setattr(row_reader, "SMALL", 30)
    for seed in range(60):
        dice, lines = random.Random(seed), ["x,1,2"]
        odd = dice.sample(ODD_CELLS, 2)
        for _ in range(150):
            cells = [dice.choice(odd * (dice.random() < 0.03) or range(300)) for _ in range(3)]
            lines.append(
                dice.choice(ODD_LINES * (dice.random() < 0.02) or [",".join(map(str, cells))])
            )
        path = Path(
            write(
                dice.choice(["\n", "\n\n", ",\n"])
                .join(lines)
                .replace(",", sep)
                .replace("1;5", "1,5")
            )
        )
        at_once = reading(path)
        with monkeypatch.context() as patch:
            patch.setattr(Grid, "add_lines", lambda *_: False)
            assert reading(path) == at_once, seed


@pytest.mark.parametrize("sep", [b",", b"\t", b" "])
def test_counts_are_taken_only_if_they_are_written_exactly_so(sep):
    dice, taken = random.Random(0), 0
    for _ in range(1500):
        cells = [b"%d" % dice.randrange(10 ** dice.randint(1, 4)) for _ in range(9)]
        text = bytearray(b"".join(sep.join(cells[n : n + 3]) + b"\n" for n in (0, 3, 6)))
        for _ in range(dice.randint(0, 3)):
            at = dice.randrange(len(text) - 1)
            text[at : at + dice.randint(0, 1)] = dice.choice([b"", b"0", b"7", b"-", b"\n", sep])
        lines = bytes(text).splitlines(keepends=True)
        found = load_counts(bytes(text), sep, np.array(list(map(len, lines))), 3)
        if found is not None:
            assert [sep.join(b"%d" % n for n in row) + b"\n" for row in found.T] == lines
            taken += 1
    assert 400 < taken < 1000


def test_a_wide_table_of_counts_is_shared_among_the_cores():
    pixels = np.random.default_rng(0).integers(256, size=(4000, 500))
    lines = [",".join(map(str, row)) for row in pixels.tolist()]
    lines[3900] = "12o" + lines[3900].lstrip("0123456789")
    file = DataFile(Path(write("\n".join(lines))))
    assert file.columns[0].typos == ((3900, "12o"),)
    np.testing.assert_array_equal(file.matrix(list(range(1, 500))), pixels[:, 1:])


def test_more_words_than_a_small_integer_can_count():
    names = [f"n{n}" for n in range(40_000)]
    file = DataFile(Path(write("x,name\n" + "".join(f"1,{name}\n" for name in names))))
    assert file.verbatim([1]) == [names]
