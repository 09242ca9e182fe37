"""Which columns and rows are used, and what is said about the rest."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from knn_repl.datasets.reading import limits
from tests.helpers import ROOT, flat, loaded, refusal, say, table, verdict, write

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
    assert [response.data["dataset"][key] for key in ("rows", "skipped", "text_features")] == [
        399,
        1,
        [],
    ]


def test_missing_cells_count_only_in_the_chosen_features():
    marks = ["", "?", "NA", "N/A", "NaN", "null", "#N/A"]
    chat = loaded(
        "x,y,label\n"
        + "".join(f"{m},{n},A\n" for n, m in enumerate(marks))
        + "1,9,B\n3,2,A\n8,1,B\n5,5,\n",
        "features=x,y",
    )
    found = chat.loading.data["dataset"]
    assert found["left_out"] == {
        "no label": {"rows": 1, "lines": [12]},
        "missing x": {"rows": 7, "lines": [2, 3, 4, 5, 6]},
    }
    assert say(chat, "/set missing fill").data["dataset"]["rows"] == 10
    assert chat.chat.state.model.rows[:7, 0].tolist() == [3] * 7
    assert say(chat, "/set missing skip", "/features y").data["dataset"]["rows"] == 10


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


def test_labels_that_look_wrong_are_called_out():
    assert "continuous" in classes(np.linspace(0, 1, 20))[1]
    assert "'yes.' and 'yes' count as different" in classes(["yes", "yes.", "no"])[1]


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
        (bytes(range(256)) * 9, "binary"),
        (b"\x89PNG\r\n\x1a\n" + bytes(300), "binary"),
        ("1\n2\n3\n", "only one column"),
        ('x,y\n1,A\n2,"B\n3,A\n4,B\n', "line 3: a quote is never closed"),
        ('x,y\n1,"A\n2,B\n3,"A\n4,B\n', "line 2: a quote is never closed"),
        ("x\ty\n1,200\tA\n300\tB\n", "line 2: '1,200' can be read in two ways"),
        ("x;y\n1.200;A\n300;B\n", "decimal=comma for 1200"),
        ("@relation r\n@attribute x real\n@attribute y real\n@data\n{0 1}\n", "sparse"),
        (",".join(["1"] * (limits.COLUMNS[0] + 1)) + "\n", "limit of 6,000 columns"),
        ("\n" * limits.LINES[0] + "1,A\n", "limit of 6,000,000 lines"),
        ("x,y\n" + "".join(f"1,{n}.5\n" for n in range(6000)), "over 5,000 different values"),
    ],
    ids=range(17),
)
def test_a_failed_load_names_the_cause_and_keeps_the_dataset(cars, content, cause):
    say(cars, "/set scale zscore", "150")
    assert cause in refusal(cars, f"/load {write(content)} label=2")


@pytest.mark.skipif(sys.platform == "win32", reason="needs device files")
def test_huge_and_endless_files_are_refused_unread(chat):
    os.truncate(write(""), limits.BYTES[0] + 1)
    assert "limit of 600,000,000 bytes" in refusal(chat, "data.csv")
    assert "device" in refusal(chat, "/dev/zero")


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


def test_a_card_beside_its_file(chat):
    table([[1, 10, "y"], [2, 0, "n"], [9, 9, "n"]], "hours,sleep,passed", "exam.csv")
    write(
        'label = "passed"\nk = 1\nscale = "none"\n[features]\n'
        'hours = { prompt = "Study", unit = "h", weight = 2 }\n[classes]\ny = "a pass"',
        "exam.toml",
    )
    for name in ("exam.csv", "exam.toml"):
        assert say(chat, f"/load {name}").data["dataset"]["weights"] == {"hours": 2}
        assert chat.chat.question.hint == ("Study (h): 1 to 9 in the data",)
        assert verdict(chat, "1", "")["wording"] == "a pass"


@pytest.mark.parametrize(
    ("card", "key"),
    [
        ("lable = 'y'", "no key 'lable'. Did you mean label?"),
        ("k = '3'", "k must be a whole number"),
        ("k = 0", "k must be 1 or more"),
        ("scale = 'big'", "scale must be"),
        ("label = 'z'", "label names 'z'"),
        ("features.z = {}", "features names 'z'"),
        ("features.x.weight = -1", "features.x.weight"),
        ("features.x = 3", "features.x must be a table"),
        ("read.header = 'maybe'", "header="),
        ("k = ", "TOML"),
    ],
)
def test_card_errors_name_the_key(chat, card, key):
    write(card, "data.toml")
    message = refusal(chat, write("x,y\n1,A\n"))
    assert "data.toml" in message
    assert key in message


def test_like_matches_by_name_or_position():
    assert loaded("fuel,City MPG,HP\nx,20,100\ny,30,90\n", "like=cars").loading.data["dataset"][
        "weights"
    ] == {"City MPG": 10}
    chat = loaded("100,20,x\n90,30,y\n", "like=cars")
    assert chat.loading.data["dataset"]["features"] == ["hp", "city_mpg"]
    assert not chat.loading.data["dataset"]["generated"]
    first = loaded("x,100,20\ny,90,30\nx,95,25\n", "like=cars").loading.data["dataset"]
    assert first["classes"] == {"x": 2, "y": 1}
    assert "the card has 3" in refusal(chat, "/load data.csv like=dating")


def test_the_generated_files_are_what_the_script_writes():
    subprocess.run([sys.executable, ROOT / "data/generate.py", "."], check=True)
    for name in ("cars.csv", "dating.csv", "lessons/iris_noisy.csv"):
        assert Path(name).read_bytes() == (ROOT / "data" / name).read_bytes()
