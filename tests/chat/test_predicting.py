"""/predict."""

import csv
from pathlib import Path

import pandas as pd
import pytest

from knn_repl.analysis.model import train
from knn_repl.analysis.predict import predict
from knn_repl.core.arrays import no_progress
from knn_repl.datasets.dataset import load
from knn_repl.datasets.new_rows import read_new_rows
from tests.helpers import flat, loaded, on_a_line, refusal, say, tables, write


def written(name="out.csv"):
    return list(csv.reader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def test_signs_survive_and_formulas_are_disarmed():
    chat = loaded("x,label\n1,+\n2,+\n5,=1+1\n8,-\n9,-\n")
    write("x,note\n1,-2.5\n5,@SUM(A1)\n9,+A1\n", "new.csv")
    say(chat, "/predict new.csv k=1 to=out.csv")
    assert [row[1:3] for row in written()[1:]] == [
        ["-2.5", "+"],
        ["'@SUM(A1)", "'=1+1"],
        ["'+A1", "-"],
    ]
    classes = say(chat, "/load out.csv label=prediction features=x").data["dataset"]["classes"]
    assert set(classes) == {"+", "-", "=1+1"}


def predictions(chat, content, options=""):
    response = say(chat, f"/predict {write(content, 'new.csv')} k=1 show=all {options}")
    return tables(response)["predictions"], flat(response)


def test_every_input_row_comes_back_with_its_status():
    chat = loaded("x,y,label\n1,1,a\n2,2,a\n8,8,b\n9,9,b\n")
    rows, text = predictions(chat, "x,y\nlow,high\n1,1\n#2,2\n,\n2,,3,4\n,9\n5,5\n")
    assert [row["line"] for row in rows] == [2, 3, 4, 5, 6, 7, 8]
    assert [row["prediction"] for row in rows] == ["", "a", "", "", "", "b", ""]
    assert rows[-1]["status"] == "tie"
    assert "Missing values in 1 row were filled" in text
    assert "7 rows with k=1: 2 classified, 1 tied, 4 could not be classified." in text
    counts = say(chat, "/predict new.csv k=1 to=out.csv").data["prediction"]
    assert [counts[name] for name in ("total", "ok", "tied", "failed", "filled")] == [7, 2, 1, 4, 1]
    assert counts["file"] == "out.csv"


@pytest.mark.parametrize("line", ["/predict new.csv", "/evaluate file new.csv"])
def test_lines_passed_over_and_a_guessed_encoding_are_named(line):
    chat = loaded("x,y,label\n1,1,가솔린\n9,9,디젤\n")
    content = "새로 조사한 자동차 목록입니다\nx,y,label\n1,2,가솔린\n8,9,디젤\n3,1,가솔린\n"
    write(content.encode("cp949"), "new.csv")
    text = flat(say(chat, line))
    assert "encoding=" in text
    assert "line 1" in text.lower()


def test_missing_values_take_the_training_median_unless_rows_are_skipped():
    chat = loaded("x,y,label\n0,0,a\n10,0,b\n11,1,c\n")
    assert predictions(chat, "x,y\n,0\n")[0][0]["prediction"] == "b"
    say(chat, "/set missing skip")
    assert "missing" in predictions(chat, "x,y\n,0\n")[0][0]["status"]


def test_columns_keeps_some_columns_and_names_the_prediction_as_the_label():
    chat = on_a_line("1A 3B")
    write("id,x,note\n007,1,p\n008,2,q\n", "new.csv")
    text = flat(say(chat, "/predict new.csv columns=ID to=out.csv"))
    assert written() == [["id", "label"], ["007", "A"], ["008", ""]]
    assert "empty (line 3: tie). /set ties" in text
    assert "Did you mean note?" in refusal(chat, "/predict new.csv columns=id,notes")


def test_regression_writes_estimates():
    chat = loaded("x,cost\n1,10\n2,20.5\n9,90\n", "target=cost")
    write("x,id\n1.4,a\nmany,b\n", "new.csv")
    assert "1 estimated, 1 could not" in flat(say(chat, "/predict new.csv k=2 to=out.csv"))
    assert [row[2] for row in written()] == ["prediction", "15.25", ""]
    assert predictions(chat, "x\n8\n")[0][0]["prediction"] == 90


@pytest.mark.parametrize("role", ["label", "target"])
def test_a_file_with_no_usable_row_still_comes_back(role):
    rows = predictions(loaded("x,y\n1,10\n2,20\n", f"{role}=y"), "x,id\n?,a\n")[0]
    assert [row["prediction"] for row in rows] == [""]


def test_predicting_from_python():
    dataset = load(write("x,label\n1,A\n3,B\n"), label="label")
    new = read_new_rows(
        Path(write("x,id\n1,p\n2,q\nfar,r\n", "new.csv")), dataset, {}, False, no_progress
    )
    found = predict(train(dataset), new, k=1)
    assert found.answers == ["A", None, None]
    assert [found.votes(row) for row in range(3)] == [{"A": 1}, {"A": 0.5, "B": 0.5}, {}]


def test_a_data_frame_can_be_asked_and_tested():
    chat = on_a_line("1A 3B")
    chat.chat.files.variables = {"df": pd.DataFrame({"x": [0.5, 4], "label": ["A", "A"]})}
    assert [row["prediction"] for row in tables(say(chat, "/predict df"))["predictions"]] == [
        "A",
        "B",
    ]
    assert say(chat, "/evaluate file df").data["evaluation"]["right"] == 1
