"""Real files, and results that were published or computed independently."""

import csv
from pathlib import Path

import pytest

from knn_repl.consoles.session import Session
from tests.helpers import launch, say, tables, verdict, write

DATING, CARS = "datingTestSet.txt like=dating", "cars_euckr.csv like=cars"
SINGLE_VOTES = [
    (DATING, "share", "10000 10 0.5", 3, {"smallDoses": 2, "largeDoses": 1}),
    (DATING, "share", "44000 12 0.5", 3, {"largeDoses": 3}),
    (CARS, "share", "185 30", 5, {"가솔린": 3, "디젤": 2}),
    (CARS, "share", "150 30", 6, {"가솔린": 3, "디젤": 3}),
    (CARS, "share", "300 18", 5, {"가솔린": 5}),
    (CARS, "all", "300 18", 5, {"가솔린": 9}),
    (CARS, "share", "240 26", 5, {"가솔린": 3.125, "하이브리드": 1.125, "디젤": 0.75}),
    (CARS, "first", "240 26", 5, {"가솔린": 2, "디젤": 2, "하이브리드": 1}),
]
SMARKET = ["Smarket.csv label=Direction features=Lag1,Lag2", "/set scale none"]


@pytest.mark.parametrize(("load", "rule", "query", "k", "votes"), SINGLE_VOTES)
def test_single_votes(outside, chat, load, rule, query, k, votes):
    lines = [f"{outside}/{load}", f"/set equidistant {rule}", *query.split(), str(k)]
    assert verdict(chat, *lines)["votes"] == votes
    assert str(votes) in launch(typed="\n".join(lines))[1].split("\n")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([DATING, "/evaluate first 10% k=3"], [95, 4, 1]),
        ([DATING, "/set scale none", "/evaluate first 10% k=3"], [76, 24, 0]),
        ([DATING, "/evaluate last 10% k=5"], [95, 5, 0]),
        ([*SMARKET, "/evaluate last 252 k=1"], [[43, 68], [58, 83]]),
        ([*SMARKET, "/evaluate last 252 k=3"], [[48, 63], [55, 86]]),
        (
            ["Caravan.csv label=Purchase", "/set scale zscore", "/evaluate first 1000 k=5"],
            [[931, 10], [56, 3]],
        ),
    ],
)
def test_published_results(outside, chat, lines, expected):
    result = say(chat, f"{outside}/{lines[0]}", *lines[1:]).data["evaluation"]
    confusion = [list(row.values()) for row in result["confusion"].values()]
    assert expected == (
        confusion if len(expected) == 2 else [result["right"], result["wrong"], result["tied"]]
    )


def test_the_dating_tutorials_mistakes(outside, chat):
    rows = tables(say(chat, f"{outside}/{DATING}", "/evaluate first 10% k=3", "/mistakes"))[
        "mistakes"
    ]
    assert [(row["line"], row["predicted"] == "(tie)") for row in rows] == [
        (n, n == 23) for n in (23, 75, 84, 92, 100)
    ]


def test_the_generated_dating_sample_predicts_the_real_one(outside, chat):
    assert (
        say(chat, "dating", f"/evaluate file {outside}/datingTestSet.txt k=5").data["evaluation"][
            "right"
        ]
        >= 880
    )


def test_every_file_loads_as_listed(outside):
    listed = list(
        csv.DictReader((outside / "expected.tsv").read_text().splitlines(), delimiter="\t")
    )
    assert len(listed) == 20
    for expected in listed:
        chat, name = Session(), expected.pop("file")
        say(chat, f"{outside}/{name}", "", "/set missing skip")
        test, dataset = say(chat, "/evaluate loo k=5").data["evaluation"], chat.chat.state.dataset
        found = [
            dataset.label + 1,
            ",".join(str(feature.column + 1) for feature in dataset.features),
        ]
        found += [
            len(dataset.lines),
            sum(map(len, dataset.left_out.values())),
            len(dataset.classes),
            test["right"],
            test["wrong"],
            test["tied"],
        ]
        assert list(map(str, found)) == list(expected.values()), name


@pytest.mark.parametrize(
    ("load", "counts", "accuracy"),
    [
        ("teleCust1000t.csv label=custcat", [228, 465, 307], 0.325),
        ("winequality-red.csv label=quality", [890, 555, 154], 0.5942),
    ],
)
def test_ties_earn_their_share(outside, chat, load, counts, accuracy):
    test = say(chat, f"{outside}/{load}", "/evaluate loo k=5").data["evaluation"]
    assert [test["right"], test["wrong"], test["tied"]] == counts
    assert test["accuracy"] == pytest.approx(accuracy, abs=5e-5)


def test_the_fish_of_hongong_ml(outside, chat):
    say(chat, f"{outside}/fish.csv label=Species", "/set scale zscore", "/set seed 42")
    test = say(chat, "/evaluate shuffle 25% k=3").data["evaluation"]
    assert (test["right"], test["wrong"], test["accuracy"]) == (34, 6, 0.85)


@pytest.mark.parametrize(
    ("k", "expected"), [(5, [0.99245, 20.231, 27.527]), (3, [0.97853, 33.713, 46.421])]
)
def test_the_perch_of_hongong_ml(outside, chat, k, expected):
    header, *rows = (outside / "fish.csv").read_bytes().splitlines()
    name = write(b"\n".join([header, *(row for row in rows if row.startswith(b"Perch"))]))
    say(chat, f"{name} target=Weight features=Length", "/set seed 42")
    test = say(chat, f"/evaluate shuffle 25% k={k}").data["regression"]
    assert [round(test["r2"], 5), round(test["mae"], 3), round(test["rmse"], 3)] == expected


def test_a_kaggle_submission(outside, chat):
    say(chat, f"{outside}/titanic.csv label=Survived")
    say(chat, f"/predict {outside}/titanic_test.csv columns=PassengerId to=out.csv")
    header, *rows = csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (header, len(rows), rows[0][0]) == (["PassengerId", "Survived"], 418, "892")
    statuses = tables(say(chat, f"/predict {outside}/titanic_test.csv show=all"))["predictions"]
    assert [row["status"] for row in statuses] == ["ok" if row[1] else "tie" for row in rows]
