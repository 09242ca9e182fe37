"""One small table, saved in many ways, must always read the same."""

import random
import sys
import zipfile
from pathlib import Path

import pytest

from knn_repl.consoles.session import Session
from knn_repl.datasets.reading import limits
from tests.helpers import flat, loaded, refusal, say, workbook, write

CLEAN = "size,cost,kind\n1.5,1200,oak\n-2.25,300,elm\n3,45000,oak\n0.5,80,elm\n4.75,2500,ash\n"
ROWS = [[1.5, 1200], [-2.25, 300], [3, 45000], [0.5, 80], [4.75, 2500]]
KINDS = ["oak", "elm", "oak", "elm", "ash"]
HEAD, *BODY = CLEAN.splitlines()
GROUPED = (
    CLEAN.replace(",", ";")
    .replace(";1200", ";1_200")
    .replace(";45000", ";45_000")
    .replace(";2500", ";2_500")
)


def each_line(form):
    return "".join(form.format(*line.split(",")) + "\n" for line in CLEAN.splitlines())


FORMS = {
    "clean": CLEAN,
    **{
        f"separator {sep!r}": CLEAN.replace(",", sep)
        for sep in ("\t", ";", "|", " ", "   ", ", ", " ; ", "\t\t", ",,")
    },
    **{
        f"line end {end!r}": CLEAN.replace("\n", end)
        for end in ("\r\n", "\r", "\n\n", "\r\r\n", ",\n", ",,\r\n")
    },
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16")},
    "no final newline": CLEAN.rstrip(),
    "no header": "\n".join(BODY),
    "quoted": each_line('"{}","{}","{}"'),
    "quoted after spaces": each_line('"{}", "{}", "{}"'),
    "aligned": each_line("{:>8} {:>8}   {:<6}"),
    "empty first column": each_line(",{},{},{}"),
    "markdown": "```\n"
    + each_line("| {} | {} | {} |").replace("|\n", "|\n|---|---|---|\n", 1)
    + "```\n",
    "title": "Trees of the park\n\n" + CLEAN,
    "title from a spreadsheet": "Trees,,\n,,\n" + CLEAN + ",,\n,,\n",
    "export details": "Exported,2024-05-01,\nRows,5,\n\n" + CLEAN,
    "title and no header": "Trees\n" + "\n".join(BODY),
    "comments": "# by hand, in May, quickly\n# more\n" + CLEAN.replace("3,45", "# a remark\n3,45"),
    "numpy header": "# " + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "groups above": "measures,,\n" + CLEAN,
    "units below": "\n".join([HEAD, "m,EUR,", *BODY]),
    "one doubled tab": CLEAN.replace(",", "\t").replace("3\t45", "3\t\t45"),
    "trailing separator on the header": CLEAN.replace("kind", "kind,"),
    "trailing separator on the rows": "\n".join([HEAD, *(line + "," for line in BODY)]),
    "row names as R writes them": "\n".join(
        [HEAD, *(f'"{n}",{line}' for n, line in enumerate(BODY, 1))]
    ),
    "index as pandas writes it": "\n".join(
        ["," + HEAD, *(f"{n},{line}" for n, line in enumerate(BODY))]
    ),
    "index as pandas prints it": "\n".join(
        [f"  {HEAD}", *(f"{n},{line}" for n, line in enumerate(BODY))]
    ).replace(",", "  "),
    "spaces and then a tab": each_line('{}   {}\t"{}"').partition("\n")[2],
    "lines that Excel did not split": each_line('"{};""{}"";""{}"""'),
    "joined files": "\n".join([HEAD, *BODY[:2], HEAD, BODY[2], "\ufeff" + HEAD, *BODY[3:]]),
    "footer": CLEAN + "Source: the park office\n",
    "total": CLEAN + "Total,49080,\n",
    "totals": CLEAN + "합 계,49080,\nAverage,9816,\n",
    "wide commas": CLEAN.replace(",", "，", 4),
    "units in a spaced header": "size (m) cost [EUR] kind\n" + "\n".join(BODY).replace(",", " "),
    "a query at the end": CLEAN + "2,500,？\n",
    "arff with spaces": "@attribute a real\n@attribute b real\n@attribute c {oak,elm,ash}\n@data\n"
    + "\n".join(BODY).replace(",", " "),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "decimal comma with spaces": "\n".join(BODY).replace(",", " ").replace(".", ","),
    "decimal comma in quotes": each_line('"{}";{};{}').replace(".", ",").replace(";", ","),
    "thousands commas": GROUPED.replace("_", ","),
    "thousands points": GROUPED.replace(".", ",").replace("_", "."),
    "thousands spaces": GROUPED.replace(".", ",").replace("_", "\u00a0"),
    "thousands apostrophes": GROUPED.replace("_", "'"),
    "percent and currency": "\n".join(
        [HEAD, *("{}%,${},{}".format(*line.split(",")) for line in BODY)]
    ),
    "units in cells": "\n".join(
        [HEAD, *("{} m,{}원,{}".format(*line.split(",")) for line in BODY)]
    ),
    "other minus signs and digits": CLEAN.replace("-", "\u2212")
    .replace("1200", "１２００")
    .replace("45000", "4.5E+04"),
    "minus in brackets": CLEAN.replace("-2.25", "(2.25)"),
    "minus at the end": CLEAN.replace("-2.25", "2.25-"),
    "spellings": CLEAN.replace("45000,oak", "45000, oak ").replace("80,elm", "80,ｅｌｍ"),
    "arff": "% trees\n@RELATION t\n@attribute 'the size' real\n"
    + "@attribute cost numeric\n@attribute kind {oak,elm,ash}\n@data\n"
    + "\n".join(BODY).replace("ash", "'ash'\n% done"),
}


def check(chat):
    dataset = chat.chat.state.dataset
    assert dataset.rows.tolist() == ROWS, flat(chat.loading)
    assert [dataset.classes[label] for label in dataset.labels] == KINDS


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(form):
    check(loaded(FORMS[form]))


@pytest.mark.parametrize(
    ("encoding", "shown", "names"),
    [
        ("euc-kr", "EUC-KR", ["가솔린", "디젤", "하이브리드"]),
        ("gbk", "GBK", ["不喜欢", "魅力一般", "极具魅力"]),
        ("shift-jis", "Shift-JIS", ["ガソリン", "ディーゼル", "ハイブリッド"]),
        ("cp1252", "Windows-1252", ["chêne", "orme", "frêne"]),
        ("cp1251", "Windows-1251", ["бензин", "дизель", "гибрид"]),
        ("utf-16", "UTF-16", ["가솔린", "柴油", "hybrid"]),
        ("utf-8", "UTF-8", ["가솔린", "柴油", "hybrid"]),
    ],
)
def test_encodings(encoding, shown, names):
    text = CLEAN.replace("oak", names[0]).replace("elm", names[1]).replace("ash", names[2])
    for options in ("", f"encoding={shown}"):
        found = loaded(text.encode(encoding), options).loading.data["dataset"]
        assert (set(found["classes"]), found["reading"]["encoding"]) == (set(names), shown)


SHEET = [["Park"], [], HEAD.split(","), *([*r, k] for r, k in zip(ROWS, KINDS, strict=True))]


def test_merged_cells_count_in_each_row_and_hidden_sheets_are_passed_over():
    def change(sheet):
        for merged in ("A1:A2", "B1:C1", "A3:A4", "A5:A6"):
            sheet.merge_cells(merged)
        old = sheet.parent["Notes"]
        old.append(["x", "y"])
        old.append([1, 2])
        old.sheet_state, sheet.parent.active = "hidden", sheet

    rows = [["kind", "sizes"], [None, "a", "b"], ["p", 1.5, 2], [None, 2.5, 3]]
    content = workbook([*rows, ["q", 3.5, 5], [None, 4.5, 4]], change)
    found = loaded(content).loading.data["dataset"]
    assert (found["features"], found["classes"]) == (["a", "b"], {"p": 2, "q": 2})


def test_a_workbook_keeps_its_row_numbers():
    chat = loaded(workbook(SHEET))
    check(chat)
    assert chat.chat.state.dataset.lines.tolist() == [4, 5, 6, 7, 8]
    assert "Did you mean Trees?" in refusal(chat, "/load data.csv sheet=Tres")


@pytest.mark.parametrize("name", ["trees.xls", "trees.ods"])
def test_other_workbooks(name):
    check(loaded((Path(__file__).parent / "forms" / name).read_bytes()))


def test_workbooks_that_cannot_be_read(chat, monkeypatch):
    assert "cells" in refusal(
        chat, write(workbook(SHEET, lambda s: s.cell(10**6, 9999, 1)), "far.xlsx")
    )
    assert "damaged" in refusal(chat, write(workbook(SHEET)[:900], "cut.xlsx"))
    with zipfile.ZipFile("many.ods", "w") as archive:
        cell = '<table:table-cell table:number-columns-repeated="9000" office:value-type="float"/>'
        archive.writestr(
            "content.xml", f'<table:table-row table:number-rows-repeated="900000">{cell}'
        )
    assert "cells" in refusal(chat, "many.ods")
    monkeypatch.setattr("knn_repl.datasets.reading.workbook.UNPACKED", (1000, limits.UNPACKED[1]))
    assert "unpacked" in refusal(chat, write(workbook(SHEET), "big.xlsx"))
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert 'pip install ".[excel]"' in refusal(chat, "big.xlsx")


def test_mangled_bytes_give_a_table_or_a_refusal():
    outcomes = set()
    samples = [
        form if isinstance(form, bytes) else form.encode()
        for form in [*FORMS.values(), workbook(SHEET)]
    ]
    for seed in range(500):
        dice = random.Random(seed)
        content = bytearray(dice.choice(samples))
        for _ in range(dice.randint(1, 8)):
            at = dice.randrange(len(content) + 1)
            content[at : at + dice.choice([0, 1, 1, 30])] = dice.choice(
                [b"", dice.randbytes(1), *(bytes([c]) for c in b'",\n\r\0# \t;')]
            )
        chat = Session()
        response = chat.send(write(bytes(content)), "")
        outcomes.add("dataset" in response.data)
        assert response.text
    assert outcomes == {True, False}


def test_options_override_every_guess(chat):
    write("ignore me,1,2\n10:20:30\n1.500:7:x\n2.500:8:X\n2.500:9:x\n")
    found = say(
        chat, "data.csv skip=1 sep=: header=yes decimal=comma text=20 case=keep label=30"
    ).data["dataset"]
    assert (found["features"], found["text_features"], found["classes"]) == (
        ["10", "20"],
        ["20"],
        {"x": 2, "X": 1},
    )
    assert chat.chat.state.dataset.rows[:, 0].tolist() == [1500, 2500, 2500]
