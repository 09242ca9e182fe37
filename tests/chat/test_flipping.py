"""/flip and /why say only what is true, on awkward tables too."""

import json
import random

import numpy as np
import pytest

from knn_repl.analysis.flip import flips
from knn_repl.core import TIE
from knn_repl.views.jsonl import json_lines
from tests import reference
from tests.helpers import flat, loaded, on_a_line, say, tables, verdict

SETTINGS = {
    "scale": ["minmax", "zscore", "sigmoid", "none", "none"],
    "metric": ["euclidean", "euclidean", "manhattan", "chebyshev", "3", "cosine", "hamming"],
    "voting": ["uniform", "uniform", "distance", "squared"],
    "equidistant": ["share", "share", "first", "all"],
    "ties": ["ask", "ask", "nearest", "name"],
}


def test_each_flip_is_real_and_no_smaller_step_is(cars):
    for flip in tables(say(cars, "400 15", "5", "/flip"))["flips"]:

        def winner(value, feature=flip["feature"]):
            query = {"hp": 400, "city_mpg": 15, feature: value}
            typed = "{hp} {city_mpg}".format(**query)
            return verdict(cars, "/new", typed, "5")["winner"] or "(tie)"

        change, step = abs(flip["to"] - flip["from"]), flip["step"]
        assert winner(flip["to"]) == flip["verdict"] != "gasoline"
        nearer = np.arange(flip["from"] - change + step, flip["from"] + change, step)
        assert {winner(value) for value in nearer if value >= 11} == {"gasoline"}


def test_flip_says_when_nothing_alters_the_verdict():
    assert "stays A" in flat(say(on_a_line("1A 2A 9B"), "1", "3", "/flip"))


@pytest.mark.parametrize("outlier", ["99999", "1000000000000"])
@pytest.mark.parametrize(("query", "to"), [("11", 16), ("{}", 26)])
def test_an_outlier_hides_no_flip(outlier, query, to):
    chat = on_a_line(f"10a 11a 12a 20b 21b 22b 30a 31a 32a {outlier}a")
    (flip,) = tables(say(chat, query.format(outlier), "3", "/flip"))["flips"]
    assert abs(flip["to"] - to) <= flip["step"] - 1


def test_every_word_is_tried():
    rows = "".join(f"w{n:04},{'B' if n == 1400 else 'A'}\n" * 2 for n in range(1500))
    chat = loaded("word,label\n" + rows, "label=label features=word")
    (flip,) = tables(say(chat, "w0001", "1", "/flip"))["flips"]
    assert (flip["to"], flip["verdict"]) == ("w1400", "B")


def test_flip_looks_between_the_query_and_the_data():
    chat = loaded("x,y,label\n0,0,A\n1,10,B\n", "label=label features=x,y")
    response = say(chat, "/set scale none", "100 0", "1", "/flip")
    assert tables(response)["flips"][0]["to"] == 50


def test_flip_says_that_it_stopped_at_the_end_of_the_range():
    assert "moved past the ends" in flat(say(on_a_line("1A 2A 9B"), "1", "1", "/flip"))


def test_wide_tables_are_searched_in_full():
    dice = np.random.default_rng(0)
    rows = [[*dice.normal(size=150).round(3), "ABC"[n % 3]] for n in range(60)]
    header = [*(f"f{n}" for n in range(150)), "label"]
    chat = loaded("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]), "label=label")
    say(chat, "row 2", "5")
    found = flips(near := chat.chat.state.last)
    assert all(flip.complete for flip in found)
    assert any(flip.to for flip in found)
    for n, flip in enumerate(found[:30]):
        check_flip(near, n, flip)


def test_a_long_table_gives_the_same_flips(cars, monkeypatch):
    say(cars, "400 15", "5")
    usual = flips(cars.chat.state.last)
    monkeypatch.setattr("knn_repl.analysis.flip.MANY_ROWS", 10)
    assert flips(cars.chat.state.last) == usual


def awkward(seed):
    """A vote on a table with outliers, near-ties, missing values and duplicates."""
    dice, count = random.Random(seed), 1 + seed % 3
    spacing = [dice.choice([1, 1, 0.1, 0.25]) for _ in range(count)]

    def values():
        return [round(dice.randint(-3, 12) * own, 2) for own in spacing]

    rows = [values() for _ in range(dice.randint(6, 16))]
    rows += [list(row) for row in dice.choices(rows, k=dice.randint(0, 3))]
    for spoil in (dice.choice([1e5, 1e12, -1e12]), None, "?"):
        row, n = dice.choice(rows), dice.randrange(count)
        if dice.random() < 0.5 and abs(row[n]) < 100:
            row[n] = spoil or round(row[n] + 1e-9, 9)
    names = "xyz"[:count]
    lines = [",".join([*map(str, row), dice.choice("AABC")]) for row in rows]
    chat = loaded(
        "\n".join([",".join([*names, "label"]), *lines]), f"label=label features=1-{count}"
    )
    say(chat, *(f"/set {name} {dice.choice(choices)}" for name, choices in SETTINGS.items()))
    typed = [*map(str, values())]
    typed[-1] = "?" if count > 1 and dice.random() < 0.2 else typed[-1]
    query = dice.choice(["\t".join(typed), f"row {dice.choice(chat.chat.state.dataset.lines)}"])
    say(chat, query, str(dice.randint(1, 4)))
    return chat


def check_flip(near, n, flip):
    """Hold real votes at the flip, and at multiples of its step that are nearer."""
    query, model, feature = near.query.values, near.model, near.dataset.features[n]

    def winners(values):
        queries = np.tile(query, (len(values), 1))
        queries[:, n] = values
        return [None if w == TIE else model.classes[w] for w in model.predict(queries, near.k)]

    if flip.to is not None:
        assert winners([flip.to]) == [flip.winner] != [near.result.winner]
    if not flip.complete:
        return
    values = column = np.unique(model.rows[:, n])
    if model.metric.name != "hamming":
        step, middles = flip.step or 0.01, (column[:, None] + column).ravel() / 2
        around = np.linspace(-1, 1, 61) * abs(flip.change or 15)
        steps = np.round(np.r_[middles, query[n] + around] / step)
        values = np.unique([float(f"{s * step:.15g}") for s in np.r_[steps, steps - 1]])
    values = values[values >= min(feature.low, query[n])]
    values = values[values <= max(feature.high, query[n])]
    if flip.to is not None:
        values = values[abs(values - query[n]) < abs(flip.change) * (1 - 1e-4)]
    assert not len(values) or set(winners(values)) == {near.result.winner}


@pytest.mark.parametrize("seed", range(40))
def test_what_flip_says_is_true(seed):
    near = awkward(seed).chat.state.last
    for flip in flips(near):
        check_flip(near, near.dataset.names.index(flip.feature), flip)


@pytest.mark.parametrize("seed", range(40))
def test_what_why_says_is_true(seed):
    chat = awkward(seed)
    near, response = chat.chat.state.last, say(chat, "/why")
    why, model, known = response.data["explanation"], near.model, ~np.isnan(near.query.values)
    rows, query = model.rows[:, known].tolist(), near.query.values[known].tolist()
    labels = [model.classes[label] for label in model.labels]

    def vote(k, **rules):
        return reference.vote(rows, labels, query, k, model.rules.changed(**rules))

    listed = dict.fromkeys(vote(near.k)[0], 0)
    for row in tables(response)["neighbours"]:
        listed[row["class"]] = listed.get(row["class"], 0) + row["vote"]
    expected = {name: float(count) for name, count in vote(near.k)[0].items()}
    assert {name: count for name, count in listed.items() if count} == pytest.approx(expected, 1e-3)
    for run in why["by_k"]:
        for k in (run["first"], run["last"]):
            leaders = vote(k)[1]
            assert run["winner"] == (leaders[0] if len(leaders) == 1 else None)
    for other in why["elsewhere"]:
        rule = "all" if other["tool"] == "R" else "first"
        assert other["votes"] in ({}, vote(near.k, equidistant=rule)[0])
    terms = [step["term"] for step in why["steps"]]
    total = max(terms) if model.metric.name == "chebyshev" else sum(terms)
    assert why["total"] == pytest.approx(total)
    assert why["distance"] == pytest.approx(near.distances[0], abs=1e-15)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("scale", ["minmax", "none"])
@pytest.mark.parametrize("query", ["1e150 -1e150", "1e-200 0"])
def test_extreme_values_give_valid_json(metric, scale, query):
    chat = loaded("x,y,label\n0,0,A\n1e-290,1e150,B\n3e-290,-1e150,A\n", "label=label features=x,y")
    settings = [f"/set metric {metric}", f"/set scale {scale}", "/set voting squared"]
    response = say(chat, *settings, "/weight x 1e12", query, "2", "/why", "/distances", "/flip")
    for line in json_lines(response.replies):
        json.loads(line, parse_constant=pytest.fail)
    assert not {"nan", "inf"} & set(response.text.split())


@pytest.mark.parametrize("setting", ["metric euclidean", "metric chebyshev", "voting distance"])
def test_the_shortcuts_for_long_tables_find_the_same_flips(monkeypatch, setting):
    dice = np.random.default_rng(1)
    labels = dice.integers(2, size=4000)
    rows = (dice.normal(size=(4000, 3)) + 2 * labels[:, None]).round(3).tolist()
    lines = (f"{x},{y},{z},{'AB'[n]}\n" for (x, y, z), n in zip(rows, labels, strict=True))
    chat = loaded("x,y,z,label\n" + "".join(lines), "label=label")
    say(chat, f"/set {setting}", "0.5 0.25 0.75", "5")
    plain = flips(chat.chat.state.last)
    monkeypatch.setattr("knn_repl.analysis.flip.MANY_ROWS", 0)
    assert flips(chat.chat.state.last) == plain
    assert [flip.winner for flip in plain] == ["B"] * 3
