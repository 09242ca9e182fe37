"""Which columns and rows are used, and what is said about the rest."""

import numpy as np
import pytest

from knn_repl.datasets.guesses import is_measurement, name_column, poor_features
from knn_repl.datasets.reading.columns import Column
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.inputs import Typed
from tests.helpers import flat, loaded, refusal, say, table, write

ROWS = 40


def with_column(name, cell):
    """A column beside a real measurement and a label."""
    rows = "".join(f"{cell(n)},{n * 7 % 11}.5,{'AB'[n % 2]}\n" for n in range(ROWS))
    return loaded(f"{name},x,label\n{rows}")


@pytest.mark.parametrize(
    ("name", "cell", "reason"),
    [
        ("n", lambda n: n + 1, "row numbers"),
        ("customerId", lambda n: 9000 + n * 37 % 101, "an id"),
        ("학번", lambda n: 20240000 + n * 3, "an id"),
        ("when", lambda n: f"2024-03-{n % 28 + 1:02}", "dates or times"),
        ("when", lambda n: f"3/{n % 5 + 1}/24", "dates or times"),
        ("when", lambda n: 20240301 + n % 28, "dates or times"),
        ("who", lambda n: f"person {'x' * n}", "names or free text"),
        ("site", lambda n: "Seoul", "constant"),
        ("note", lambda n: n if n < 9 else "", "mostly empty"),
        ("code", lambda n: n % 2, "restates the label"),
        ("income", lambda n: 30000 + n * n * 13, None),
        ("year", lambda n: 2000 + n % 3, None),
        ("width", lambda n: 41 + n, None),
        ("rooms", lambda n: ["1", "2", "3+"][n % 3], None),
    ],
)
def test_poor_features_are_left_out_with_their_reason_and_can_come_back(name, cell, reason):
    chat = with_column(name, cell)
    assert chat.loading.data["dataset"]["ignored"] == ({name: reason} if reason else {})
    assert say(chat, f"/features {name} x").data["dataset"]["features"] == [name, "x"]


def test_no_guess_leaves_a_table_without_features():
    rows = "".join(f"{n},same,{'AB'[n > 20]}\n" for n in range(ROWS))
    assert loaded(f"id,c,label\n{rows}").loading.data["dataset"]["features"] == ["id"]


@pytest.mark.parametrize("row", [0, 20, 399])
@pytest.mark.parametrize("typo", ["12o", "inf", "#DIV/0!"])
def test_a_typo_is_reported_by_line_and_cell(row, typo):
    rows = "".join(f"{typo if n == row else n * 0.5},{n % 7},{'AB'[n % 2]}\n" for n in range(400))
    response = loaded(rows).loading
    assert f"Line {row + 1}: '{typo}' in col1 is not a number" in flat(response)
    assert response.data["dataset"]["text_features"] == []


def test_the_words_for_a_missing_value():
    marks = ["", "?", "NA", "N/A", "NaN", "null", "#N/A", "？", "None", "-", "."]
    file = DataFile(Typed("table", "x,y\n1,a\n" + "".join(f"{m},{m or 'a'}\n" for m in marks)))
    assert (file.columns[0].known.tolist(), file.columns[0].typos) == ([1], ())
    assert file.columns[1].words == ["-", ".", "None", "a"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([200, 250, 300, 320], True),
        (np.linspace(0, 1, 20), True),
        (list(range(20, 90)) * 5, True),
        (range(6000), True),
        ([1, 2, 3, 4], False),
        (list(range(400)) * 3, False),
        ([1.5, 2.5, 3.5] * 4, False),
        ([3, 4, 5, 6, 7, 8] * 9, False),
    ],
)
def test_measurements_are_told_from_codes_for_classes(values, expected):
    assert is_measurement(Column(np.array(values, float))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Film,x,label\nA,1,p\nB,5,q\nC,2,?", 0),
        ("id,Name,x,label\n7,Ann,1,p\n8,Bo,5,q\n9,Cy,2,q", 1),
        (",x,label\n0,1,p\n1,5,q\n2,2,q", None),
    ],
)
def test_the_column_that_names_the_rows(text, expected):
    file = DataFile(Typed("table", text))
    assert name_column(file, poor_features(file, len(file.names) - 1, None)) == expected


def classes(labels):
    response = loaded(
        "x,label\n" + "".join(f"{n}.5,{label}\n" for n, label in enumerate(labels)),
        "encoding=utf-8",
    ).loading
    return response.data["dataset"]["classes"], flat(response)


def test_spellings_of_a_class_are_merged_with_a_note():
    found, text = classes(["Café", "Café", "cafe\u0301 ", "tea", "tea", "TEA"])
    assert found == {"Café": 3, "tea": 3}
    assert "'TEA' as 'tea'" in text
    assert classes("YYyNNn")[0] == {"Y": 3, "N": 3}


def test_case_is_kept_where_it_is_the_meaning():
    assert set(classes("aAaAbBbB")[0]) == set("aAbB")
    assert set(classes(["AA", "Aa", "aa", "Aa"])[0]) == {"AA", "Aa", "aa"}


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("x,y,colour", "colour"),
        ("a,y,b", "y"),
        ("a,class,grade", "grade"),
        ("a,my_label,b", "my_label"),
    ],
)
def test_the_label_guess_reads_names_in_context(chat, header, label):
    say(chat, table([[n, n % 3, "pq"[n % 2]] for n in range(12)], header))
    assert chat.prompt == f"label [{label}]> "


def test_a_total_after_an_empty_cell_is_no_example():
    rows = "".join(f"{n},n{n},{n % 5},{'AB'[n % 2]}\n" for n in range(12))
    found = loaded(f"No,name,x,label\n{rows},Total,21,6\n").loading.data["dataset"]
    assert found["classes"] == {"A": 6, "B": 6}


def test_the_label_question_takes_a_name_or_number_and_can_be_refused(chat):
    say(chat, write("kind,x,year\na,1.5,2001\nb,2.5,2002\na,3.5,2001\nb,4.5,2002\n"))
    assert chat.prompt == "label [kind]> "
    assert "no column 'colour'" in refusal(chat, "colour")
    assert say(chat, "3").data["dataset"]["label"] == "year"


def test_a_row_that_does_not_fit_is_left_out_by_line():
    text = flat(loaded("x,y,label\n1,2,A\n44,000,3,B\n2,1,B\n5,A\n3,3,A\n").loading)
    assert "Line 3 is left out: 4 cells instead of 3. Line 5 is left out: 2 cells" in text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        ("x,y\n", "no rows"),
        ("age,pay,buys\n25,40,000,no\n31,60,500,yes\n", "header has 3 names, but the rows have 4"),
        ("leaf size kind\n1.5 oak\n2.5 elm\n3.5 elm\n", "header has 3 names, but the rows have 2"),
        ("x;y\n61.250;A\n7.125;B\n", "can be read in two ways"),
        (bytes(range(128)) * 9, "binary"),
        (b"\x89PNG\r\n\x1a\n" + bytes(300), "PNG format"),
        ("1\n2\n3\n", "only one column"),
        ('x,y\n1,A\n2,"B\n3,A\n4,B\n', "line 3: a quote is never closed"),
        ('x,y\n1,"A\n2,B\n3,"A\n4,B\n', "line 2: a quote is never closed"),
        ("x\ty\n1,200\tA\n300\tB\n", "line 2: '1,200' can be read in two ways"),
        ("x;y\n1.200;A\n300;B\n", "decimal=comma for 1200"),
    ],
    ids=range(13),
)
def test_a_failed_load_names_the_cause_and_keeps_the_dataset(cars, content, cause):
    say(cars, "/set scale zscore", "150")
    assert cause in refusal(cars, f"/load {write(content)} label=2")


def test_control_characters_are_shown_not_obeyed():
    chat = loaded(
        'x\x1b[2J,label\n1,"\x1b]0;hi\x07"\n2,"two\nlines\u202e"\n3,\x9b31m\n',
        "encoding=utf-8 label=2",
    )
    lines = [
        "1",
        "1",
        "/why",
        "/rows",
        "/describe",
        "/evaluate loo k=1 rows",
        "/plot",
        "/plot confusion",
        "/code",
        "/flip",
    ]
    text = chat.loading.text + chat.prompt + say(chat, *lines).text
    assert text.replace("\n", "").isprintable()
    assert r"Verdict: likely \x1b]0;hi\x07" in text


@pytest.mark.parametrize(
    ("last", "rows"), [("10,10,Total", 4), ("2.5,2.5,Average", 4), ("9,10,Total", 5)]
)
def test_a_total_in_the_last_column_is_known_by_its_numbers(last, rows):
    chat = loaded(f"x,y,label\n1,1,a\n2,1,a\n3,4,b\n4,4,b\n{last}\n", "label=label")
    assert chat.loading.data["dataset"]["rows"] == rows


@pytest.mark.parametrize(("step", "ignored"), [(1013, {"col1": "an id"}), (17_000_023, {})])
def test_long_rising_numbers_without_a_heading_are_ids(step, ignored):
    rows = [f"{100_000 + n * step % 900_000},{n % 7}.5,{'ab'[n % 2]}\n" for n in range(40)]
    assert loaded("".join(rows)).loading.data["dataset"]["ignored"] == ignored
