"""/why, /describe, /rows, /predict and /code."""

import ast
import csv
import math
import runpy
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import flat, loaded, on_a_line, refusal, say, tables, verdict, write

SMALL = "x,y,label\n0,0,A\n10,40,B\n4,10,A\n5,30,B\n"


def test_why_shows_arithmetic_that_can_be_redone():
    response = say(loaded(SMALL), "1 12", "3", "/why")
    assert [(row["line"], row["class"], row["vote"]) for row in tables(response)["neighbours"]] == [
        (4, "A", 1),
        (2, "A", 1),
        (5, "B", 1),
    ]
    assert "y: query (12 - 0) / 40 = 0.3 row (10 - 0) / 40 = 0.25 gap |0.3 - 0.25| = 0.05" in flat(
        response
    )
    assert "distance = sqrt(0.3^2 + 0.05^2) = sqrt(0.0925) = 0.3041" in response.text
    assert "Across k: A (k=1-3), a tie (k=4)." in response.text


@pytest.mark.parametrize("scale", ["minmax", "zscore", "sigmoid", "none"])
@pytest.mark.parametrize("power", [1, 2, 3])
def test_the_steps_add_up_to_the_distance(cars, scale, power):
    why = say(cars, f"/set scale {scale}", f"/set metric {power}", "151 27.5", "1", "/why").data[
        "explanation"
    ]
    gaps = [
        abs(step["scaled_query"] - step["scaled_row"]) * step["weight"] for step in why["steps"]
    ]
    assert math.fsum(gap**power for gap in gaps) ** (1 / power) == pytest.approx(why["distance"])
    assert sum(why["shares"].values()) == pytest.approx(1)


def test_why_names_a_feature_that_outweighs_the_rest(chat):
    assert "outweighs" not in say(chat, "dating", "40000 8 1", "3", "/why").text
    assert "before the settings changed" in flat(say(chat, "/set scale none", "/why"))
    assert "miles outweighs" in say(chat, "/k 3", "/why").text


def test_why_says_what_other_tools_would_answer():
    others = say(on_a_line("1B 4A 9A"), "2", "2", "/why").data["explanation"]["elsewhere"]
    assert {other["tool"]: other["winner"] for other in others} == {
        "textbook": "B",
        "scikit-learn": "A",
        "R": None,
    }
    others = say(on_a_line("1B 3A 3A"), "2", "1", "/why").data["explanation"]["elsewhere"]
    assert [(other["tool"], other["winner"], other["rules"]) for other in others] == [
        ("textbook", "B", ["equidistant"]),
        ("scikit-learn", None, ["equidistant"]),
    ]
    assert not say(on_a_line("1B 4A 9A"), "2", "1", "/why").data["explanation"]["elsewhere"]


def test_why_claims_no_winner_that_depends_on_scikit_learns_search(chat):
    say(chat, "iris", "/features petal_length petal_width", "/set scale none")
    text = flat(say(chat, "5.0 1.8", "1", "/why"))
    assert "scikit-learn keeps only some of the equally far rows" in text
    assert "scikit-learn would say" not in text


def test_the_working_shows_a_gap_that_an_outlier_makes_tiny():
    text = say(on_a_line("-1e12A 1A 5B"), "2", "1", "/why").text
    assert "x: gap = |2 - 1| / 1000000000005 = 1e-12" in text


def test_why_summarises_thousands_of_equal_rows():
    rows = tables(say(on_a_line("1A " + "5B " * 3000), "1", "3", "/why"))["neighbours"]
    assert [(row["line"], row["vote"]) for row in rows] == [(2, 1), ("3 and 2,999 more", 2)]


def test_why_draws_digits(chat):
    response = say(chat, "digits", "row 2", "3", "/why")
    picture = response.data["drawing"]["lines"]
    assert "Share of" not in response.text
    assert picture[1].split() == ["is", "0"] * 3
    assert picture[5].startswith("|  ..##    ++++  |")


def test_describe():
    found = tables(say(loaded(SMALL + "?,5,A\n"), "/describe"))
    assert found["columns"][0] == {"column": "x", "type": "number", "missing": 1, "part": "feature"}
    assert list(found["statistics"][0].values()) == [
        "x",
        0,
        3,
        4.5,
        6.25,
        10,
        4.75,
        pytest.approx(3.562, abs=1e-3),
    ]
    assert found["classes"][0] == {"label": "A", "rows": 3, "x": 2, "y": 5}


def test_rows_raw_and_scaled():
    chat = loaded(SMALL)
    assert tables(say(chat, "/rows 4-4"))["rows"] == [{"line": 4, "x": 4, "y": 10, "label": "A"}]
    assert tables(say(chat, "/rows 4-4 scaled"))["rows"] == [
        {"line": 4, "x": 0.4, "y": 0.25, "label": "A"}
    ]
    assert "2 more rows. Type /rows 4-5" in say(chat, "/rows 2").text
    assert "lines 2-5" in refusal(chat, "/rows 8-9")


def predicted(chat, content, options=""):
    say(chat, f"/predict {write(content, 'new.csv')} to=out.csv force=yes {options}")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_predict_gives_one_row_for_every_row():
    chat = loaded(SMALL.replace("A", "디젤"))
    say(chat, "/set missing skip")
    rows = predicted(chat, "Y,name,x\n1,가,0\n,b,0\n12o,c,1\n,,\n20,d,4.5\n1,e\n39,f,9\n", "k=2")
    assert [row["name"] for row in rows] == ["가", "b", "c", "", "d", "e", "f"]
    assert [row["prediction"] for row in rows] == ["디젤", "", "", "", "", "", "B"]
    statuses = [
        "ok",
        "missing y",
        "y '12o' is not a number",
        "missing x, y",
        "tie",
        "2 cells instead of 3",
        "ok",
    ]
    assert [row["status"] for row in rows] == statuses
    assert rows[4]["votes"] == "{'B': 1, '디젤': 1}"


@pytest.mark.parametrize("content", ["9,39\n", "9,39,A\n", "9 39\n1 1\n", "y;x\n39,0;9,0\n"])
def test_predict_matches_by_name_or_position(content):
    assert predicted(loaded(SMALL), content, "k=1")[0]["prediction"] == "B"


def test_predict_writes_no_formula_and_replaces_nothing_unasked():
    chat = loaded(SMALL.replace("A", "=1+1"))
    rows = predicted(chat, "x,y,@note\n-1,0,+SUM(A1)\n0,0,-2+3\n", "k=1")
    assert [list(row.values())[:4] for row in rows] == [
        ["-1", "0", "'+SUM(A1)", "'=1+1"],
        ["0", "0", "'-2+3", "'=1+1"],
    ]
    assert "'@note" in rows[0]
    assert "force=yes" in refusal(chat, "/predict new.csv to=out.csv")
    assert "no column y" in refusal(chat, "/predict " + write("x,z\n1,2\n", "other.csv"))


def test_predict_fills_from_the_training_rows_and_accepts_new_words():
    chat = loaded("x,w,label\n1,p,A\n2,p,A\n3,q,A\n50,q,B\n")
    say(chat, "/set missing fill")
    assert [row["prediction"] for row in predicted(chat, "x,w\n,q\n49,new\n", "k=1")] == ["A", "B"]


def random_file(header, sep=","):
    dice = np.random.default_rng(0)
    rows = [
        [
            f"{dice.normal():.5f}",
            f"{dice.normal() * 90:.3f}",
            dice.choice(["p", "q", "r"]),
            dice.choice(["01", "1.10", "it's"]),
        ]
        for _ in range(80)
    ]
    rows[7][0] = "NA"
    return "\n".join([*header, *(sep.join(row) for row in rows)]) + "\n"


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (random_file(["a,b,w,label"]), ["0.1 20 q"]),
        (
            random_file(["a,b,w,label"]),
            ["/set scale sigmoid", "/set metric 3", "/weight w 0.2", "row 30"],
        ),
        (random_file(["a,b,w,label"]), ["/set missing fill", "/set scale zscore", "0.1 ? q"]),
        (
            random_file(['"it\'s ""a""","two\nlines",w\'); exit(#,label']),
            ["/set metric manhattan", "0.1 20 q"],
        ),
        (random_file([], "\t"), ["/set scale none", "/weight 1 100", "0.1 20 q"]),
        (random_file(["Title", "a;b;w;label"], ";").replace(".", ","), ["0.1 20 q"]),
        (random_file(["2,3,w,label"]) + "$1,2,p,01\n", ["0.1 20 q"]),
        (random_file(["Title", "", "a,b,w,label"]).replace("\n", "\r"), ["row 4"]),
        (random_file(["a,b,w,label"]) + random_file([]) + "-,2,p,01\n", ["0.1 20 q"]),
        (random_file(["a b  w label"], "   "), ["/set missing fill", "row 30"]),
    ],
    ids=range(10),
)
def test_the_script_gives_the_same_verdict(content, lines, capsys):
    chat = loaded(content, "label=label" if "label" in content else "label=4")
    ours = verdict(chat, "/set voting distance", *lines, "5")
    say(chat, "/code to=script.py")
    runpy.run_path("script.py")
    shares, said = capsys.readouterr().out.splitlines()
    assert said == f"Verdict: likely {ours['winner']}"
    share = ours["votes"][ours["winner"]] / sum(ours["votes"].values())
    assert max(ast.literal_eval(shares).values()) == pytest.approx(share)


def test_with_no_query_the_script_cross_validates(chat, capsys):
    runpy.run_path(write(say(chat, "iris", "/code").data["code"]["text"], "script.py"))
    assert capsys.readouterr().out.startswith("Accuracy: 9")
