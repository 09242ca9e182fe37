"""The script from /code, when it is run, gives the conversation's answer."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.helpers import ROOT, loaded, say, write


def run(chat):
    say(chat, "/code to=script.py force=yes")
    return runpy.run_path("script.py")


def assert_agrees(chat, *lines):
    answer, names = say(chat, *lines).data, run(chat)
    model, query = names["model"], names["query"]
    if "estimate" in answer:
        assert model.predict(query)[0] == pytest.approx(answer["estimate"]["value"])
    else:
        votes = answer["verdict"]["votes"]
        shares = dict(zip(model.classes_, model.predict_proba(query)[0], strict=True))
        expected = {name: votes.get(name, 0) / sum(votes.values()) for name in shares}
        assert shares == pytest.approx(expected, abs=1e-6)


def mixed_table():
    """Numbers with missing values, words with no single commonest one, and a question."""
    random = np.random.default_rng(1)
    rows = [
        [*random.normal(3, 2, 2).round(4), colour, random.choice(["p", "q", "r"]), n * n % 47 + 0.5]
        for n, colour in enumerate(["red", "blue"] * 14 + ["", ""])
    ]
    rows[3][0] = rows[8][1] = "?"
    rows.append([2.5, "?", "green", "?", "?"])
    return "x,y,colour,kind,size\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("answer", ["label=kind", "target=size"])
@pytest.mark.parametrize(
    ("metric", "voting", "scale"),
    [
        ("euclidean", "squared", "minmax"),
        ("cosine", "uniform", "none"),
        ("cosine", "squared", "zscore"),
        ("manhattan", "distance", "sigmoid"),
        ("3", "uniform", "zscore"),
    ],
)
def test_every_metric_and_voting(answer, metric, voting, scale):
    chat = loaded(mixed_table(), f"{answer} features=x,y,colour")
    say(chat, f"/set metric {metric}", f"/set voting {voting}", f"/set scale {scale}")
    say(chat, "/weight colour 0.7", "/weight y 2")
    for query in ("1.5 4 blue", "row 5", "row 32"):
        assert_agrees(chat, query, "5")
        chat.send("/new")  # in case of a tie


@pytest.mark.parametrize("answer", ["label=kind", "target=size"])
def test_hamming(answer):
    rows = [f"{n % 2},{'uv'[n // 2 % 2]},{n // 4},{'pqq'[n % 3]},{n * n}\n" for n in range(8)]
    chat = loaded("a,b,c,kind,size\n" + "".join(rows), f"{answer} features=a,b,c")
    say(chat, "/set metric hamming", "/set voting squared")
    assert_agrees(chat, "row 2", "3")
    say(chat, "/weight b 2", "/weight c 4")
    assert_agrees(chat, "row 3", "4")
    assert_agrees(chat, "1 v 0", "3")  # a row at distance 0 takes the whole vote


def test_spaces_inside_quotes():
    assert_agrees(loaded('x,label\n1,"a"\n2,"a "\n3," a"\n8,"b"\n9,"b"\n'), "2", "3")


def test_a_decimal_comma_that_first_shows_far_down():
    rows = "".join(f"{n},5;{n}{',0' * (n > 150)};{'ab'[n > 90]}\n" for n in range(200))
    assert_agrees(loaded("x;y;label\n" + rows, "label=label features=y"), "90.2", "3")


def test_a_header_with_spaces():
    assert_agrees(loaded("x, y, label\n1,1,a\n2,1,a\n1,2,a\n8,8,b\n9,8,b\n8,9,b\n"), "7 7", "3")


@pytest.mark.parametrize("scale", ["minmax", "zscore"])
@pytest.mark.parametrize("form", ["{}e-17", "0.0000000000000000000{}"])
def test_a_tiny_feature_still_counts(form, scale):
    rows = [(1, 5, "a"), (2, 0, "a"), (8, 4, "b"), (9, 10, "b")]
    chat = loaded("x,y,label\n" + "".join(f"{form.format(x)},{y},{c}\n" for x, y, c in rows))
    assert_agrees(chat, f"/set scale {scale}", f"{form.format(8)} 5", "1")


def test_a_huge_offset_does_not_hide_the_gaps():
    rows = "".join(f"{10**11 + x},{'ab'[x > 5]}\n" for x in (0, 1, 3, 7, 8, 10))
    assert_agrees(loaded("time,label\n" + rows), "/set scale none", str(10**11 + 9), "3")


@pytest.mark.parametrize("options", ["label=kind classes=p,q", "target=size label=kind classes=q"])
def test_only_some_classes(options):
    assert_agrees(loaded(mixed_table(), f"{options} features=x,y"), "2 2", "3")
    assert "from knn_repl" not in Path("script.py").read_text(encoding="utf-8")
    untidy = mixed_table().replace(",q,", ",Q,", 1)
    assert_agrees(loaded(untidy, f"{options} features=x,y"), "2 2", "3")


def test_a_typed_table_stands_in_its_script(chat):
    say(chat, "/table label=3", "x it's kind", "1 2 a'b", "4 ? c", "7 1 c", "2 2 ?", "")
    assert_agrees(chat, "row 5", "1")
    assert "knn_repl." not in Path("script.py").read_text(encoding="utf-8")


def test_a_dataframe_is_read_by_its_name(chat):
    frame = pd.DataFrame({"x": [1, 2, 9], "kind": ["a", "a", "b"]})
    chat.chat.files.variables = {"pets": frame}
    text = say(chat, "/load pets", "", "8", "1", "/code").data["code"]["text"]
    names = runpy.run_path(write(text, "script.py"), {"pets": frame})
    assert names["model"].predict(names["query"]) == ["b"]


@pytest.mark.parametrize("dataset", ["penguins", "iris target=petal_width"])
def test_a_built_in_dataset_needs_nothing_from_this_computer(chat, dataset):
    say(chat, dataset, "/set voting distance")
    assert_agrees(chat, "row 9", "1")
    written = Path("script.py").read_text(encoding="utf-8")
    shown = say(chat, "/code").data["code"]["text"]
    assert "from knn_repl" not in written
    assert ROOT.name not in (written + shown).replace("knn_repl", "").split("/")
    names = runpy.run_path(write(shown, "shown.py"))
    assert names["data"].shape[0] == run(chat)["data"].shape[0]


@pytest.mark.parametrize("answer", ["label=kind", "target=size"])
@pytest.mark.parametrize("rows", [3, 30])
def test_without_a_query_it_cross_validates(capsys, answer, rows):
    head = "".join(mixed_table().splitlines(keepends=True)[: rows + 1])
    chat = loaded(head, f"{answer} features=x,y")
    say(chat, "/k 3")
    run(chat)
    printed = capsys.readouterr().out
    assert printed.startswith("Accuracy: " if "kind" in answer else "MAE: ")
    assert "nan" not in printed


@pytest.mark.parametrize("answer", ["label=kind", "target=size"])
@pytest.mark.parametrize(
    "method", ["", "cv 4 k=3", "holdout 30%", "shuffle 25%", "first 7", "last 7", "loo", "train"]
)
def test_it_repeats_the_last_test_with_the_same_score(capsys, answer, method):
    random = np.random.default_rng(2)
    rows = [
        f"{x:.5f},{y:.5f},{'pq'[int(z > 0.3)]},{z:.5f}\n" for x, y, z in random.normal(size=(41, 3))
    ]
    chat = loaded("x,y,kind,size\n" + "".join(rows), f"{answer} features=x,y")
    report = say(chat, "/set seed 5", f"/evaluate {method}").data
    run(chat)
    if errors := report.get("regression"):
        expected = f"MAE: {errors['mae']:.6g}, RMSE: {errors['rmse']:.6g}\n"
    else:
        expected = f"Accuracy: {report['evaluation']['accuracy']:.1%}\n"
    assert capsys.readouterr().out == expected
