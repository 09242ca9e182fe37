"""Every way of asking gives the exact reference's answer, in any order of rows and columns."""

import ast
import math
import random

import pytest

from knn_repl.consoles.session import Session
from tests import reference
from tests.helpers import say, table, tables

NAMES, ROWS = ["a", "b", "c"], 16


def awkward_row(dice, spacing):
    """Values on a grid, so that distances tie; some are moved a little, and some are missing."""
    row = [dice.randrange(6) * spacing + dice.choice([0, 0, 0, 0, spacing * 1e-7]) for _ in NAMES]
    if dice.random() < 0.2:
        row[dice.randrange(len(row))] = math.nan
    return [float(f"{value:.12g}") for value in row]


def awkward_table(dice, spacing):
    rows = [awkward_row(dice, spacing) for _ in range(ROWS - 3)]
    rows += [list(row) for row in dice.sample(rows, 3)]
    rows[0][dice.randrange(len(NAMES))] = spacing * dice.choice([1e3, 1e6, 1e9, 1e12, -1e12])
    return rows, [dice.choice("PQR") for _ in rows]


def saved(name, rows, labels, columns):
    cells = [
        ["" if math.isnan(row[c]) else row[c] for c in columns] + [label]
        for row, label in zip(rows, labels, strict=True)
    ]
    return table(cells, ",".join([*(NAMES[c] for c in columns), "label"]), name)


def exact(rows, labels, query, k, rules):
    """The votes, and the winner or "" for a tie."""
    (query,) = reference.fill(rows, [query], [False] * len(NAMES))
    votes, leaders = reference.vote(rows, labels, query, k, rules)
    votes = {name: float(count) for name, count in votes.items() if count}
    return votes, leaders[0] if len(leaders) == 1 else ""


def check_verdict(chat, typed, k, expected):
    verdict = say(chat, "/new", typed, str(k)).data["verdict"]
    assert (verdict["winner"] or "") == expected[1]
    assert verdict["votes"] == pytest.approx(expected[0])


def listed(chat, line):
    return tables(say(chat, f"{line} show=all"))["predictions"]


@pytest.mark.parametrize("seed", range(12))
def test_all_paths_agree(seed):
    dice = random.Random(seed)
    spacing, k = dice.choice([0.1, 1, 10]), dice.randint(1, 6)
    rows, labels = awkward_table(dice, spacing)
    queries = [awkward_row(dice, spacing) for _ in range(10)]
    scale = ["minmax", "zscore", "none", "minmax"][seed % 4]
    metric = ["euclidean", "manhattan", "chebyshev"][seed % 3]
    voting = dice.choice(["uniform", "uniform", "distance"])
    asked = left_out = None
    for _ in range(2):
        order, columns = dice.sample(range(ROWS), ROWS), dice.sample(range(3), 3)
        chat = Session()
        name = saved("data.csv", [rows[n] for n in order], [labels[n] for n in order], columns)
        say(chat, f"/load {name} label=label features=1-3")
        say(chat, f"/set scale {scale}", f"/set metric {metric}", f"/set voting {voting}")
        rules = chat.chat.state.model.rules
        asked = asked or [exact(rows, labels, query, k, rules) for query in queries]
        left_out = left_out or [
            exact(rows[:n] + rows[n + 1 :], labels[:n] + labels[n + 1 :], rows[n], k, rules)
            for n in range(ROWS)
        ]

        tested = listed(chat, f"/evaluate loo k={k} rows")
        assert [row["predicted"] for row in tested] == [left_out[n][1] for n in order]
        for line, n in enumerate(order, 2):
            check_verdict(chat, f"row {line}", k, left_out[n])

        for query, expected in zip(queries, asked, strict=True):
            if not any(map(math.isnan, query)):
                check_verdict(chat, " ".join(str(query[c]) for c in columns), k, expected)
        for count in (1, 500):
            name = saved("new.csv", (queries * 50)[:count], labels[:1] * count, columns[::-1])
            expected = (asked * 50)[:count]
            winners = [winner for _, winner in expected]
            found = listed(chat, f"/predict {name} k={k}")
            assert [row["prediction"] for row in found] == winners
            for row, (votes, _) in zip(found[:10], expected, strict=False):
                assert ast.literal_eval(row["votes"]) == pytest.approx(votes, rel=1e-3)
            tested = listed(chat, f"/evaluate file {name} k={k} rows")
            assert [row["predicted"] for row in tested] == winners
