"""Every way of asking gives the exact reference's answer, in any order of rows and columns."""

import ast
import math
import random
from itertools import product

import pytest

from knn_repl.consoles.session import Session
from knn_repl.core.rules import CHOICES
from tests import reference
from tests.helpers import say, table, tables

NAMES, ROWS = ["a", "b", "c"], 16
CASES = list(product(CHOICES["scale"], CHOICES["metric"], ["label", "target"]))


def awkward_row(dice, spacing):
    """Values on a grid, so that distances tie; some are moved a little, and some are missing."""
    row = [dice.randrange(6) * spacing + dice.choice([0, 0, 0, 0, spacing * 1e-7]) for _ in NAMES]
    if dice.random() < 0.2:
        row[dice.randrange(len(row))] = math.nan
    return [float(f"{value:.12g}") for value in row]


def awkward_table(dice, spacing, kind):
    rows = [awkward_row(dice, spacing) for _ in range(ROWS - 3)]
    rows += [list(row) for row in dice.sample(rows, 3)]
    rows[0][dice.randrange(len(NAMES))] = spacing * dice.choice([1e3, 1e6, 1e9, 1e12, -1e12])
    return rows, [dice.choice("PQR" if kind == "label" else [0.1, 2.5, -7.0, 1e3]) for _ in rows]


def saved(name, rows, labels, columns):
    cells = [
        ["" if math.isnan(row[c]) else row[c] for c in columns] + [label]
        for row, label in zip(rows, labels, strict=True)
    ]
    return table(cells, ",".join([*(NAMES[c] for c in columns), "label"]), name)


def exact(rows, labels, query, k, rules):
    """The estimate; or the winner, "" for a tie, and the votes."""
    (query,) = reference.fill(rows, [query])
    if isinstance(labels[0], float):
        return pytest.approx(float(reference.estimate(rows, labels, query, k, rules))), None
    votes, leaders = reference.vote(rows, labels, query, k, rules)
    votes = {name: float(count) for name, count in votes.items() if count}
    return leaders[0] if len(leaders) == 1 else "", votes


def check_typed(chat, typed, k, expected):
    answer, votes = expected
    data = say(chat, "/new", typed, str(k)).data
    if votes is None:
        assert data["estimate"]["value"] == answer
    else:
        assert (data["verdict"]["winner"] or "") == answer
        assert data["verdict"]["votes"] == pytest.approx(votes)


def listed(chat, line):
    return tables(say(chat, f"{line} show=all"))["predictions"]


@pytest.mark.parametrize(("scale", "metric", "kind"), CASES)
def test_all_paths_agree(scale, metric, kind):
    number = CASES.index((scale, metric, kind))
    check_all_paths(random.Random(number), scale, metric, CHOICES["voting"][number % 3], kind)


def check_all_paths(dice, scale, metric, voting, kind):
    spacing, k = dice.choice([0.1, 1, 10]), dice.randint(1, 6)
    rows, labels = awkward_table(dice, spacing, kind)
    queries = [awkward_row(dice, spacing) for _ in range(10)]
    order, columns = dice.sample(range(ROWS), ROWS), dice.sample(range(3), 3)
    chat = Session()
    name = saved("data.csv", [rows[n] for n in order], [labels[n] for n in order], columns)
    say(chat, f"/load {name} {kind}=label features=1-3")
    say(chat, f"/set scale {scale}", f"/set metric {metric}", f"/set voting {voting}")
    rules = chat.chat.state.model.rules

    left_out = [
        exact(rows[:n] + rows[n + 1 :], labels[:n] + labels[n + 1 :], rows[n], k, rules)
        for n in order
    ]
    tested = listed(chat, f"/evaluate loo k={k} rows")
    assert [row["predicted"] for row in tested] == [answer for answer, _ in left_out]
    for line, expected in enumerate(left_out, 2):
        check_typed(chat, f"row {line}", k, expected)

    asked = [exact(rows, labels, query, k, rules) for query in queries]
    for query, expected in zip(queries, asked, strict=True):
        if not any(map(math.isnan, query)):
            check_typed(chat, " ".join(str(query[c]) for c in columns), k, expected)
    for count in (1, 500):
        name = saved("new.csv", (queries * 50)[:count], labels[:1] * count, columns[::-1])
        answers = [answer for answer, _ in (asked * 50)[:count]]
        found = listed(chat, f"/predict {name} k={k}")
        assert [row["prediction"] for row in found] == answers
        for row, (_, votes) in zip(found, asked, strict=False):
            assert not votes or ast.literal_eval(row["votes"]) == pytest.approx(votes, rel=1e-3)
        tested = listed(chat, f"/evaluate file {name} k={k} rows")
        assert [row["predicted"] for row in tested] == answers
