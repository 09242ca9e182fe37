"""Every fast path, forced onto awkward data, must agree with the naive reference."""

import numpy as np
import pytest

from knn_repl.core import TIE, Classifier, Rules, evaluation
from knn_repl.core.fast import index, search
from tests import reference

ROWS = 260
SHAPES = {
    "ties": lambda dice, shape: dice.integers(4, size=shape) / 10,
    "duplicates": lambda dice, shape: dice.normal(size=(7, shape[1]))[
        dice.integers(7, size=shape[0])
    ],
    "offset": lambda dice, shape: 1e9 + dice.integers(50, size=shape),
    "outliers": lambda dice, shape: dice.normal(size=shape) * 1e4 ** (dice.random(shape) < 0.01),
    "clusters": lambda dice, shape: (
        dice.integers(3, size=(shape[0], 1)) * 1e5 + dice.normal(size=shape)
    ),
    "sorted": lambda dice, shape: np.sort(dice.exponential(size=shape), axis=0),
}


@pytest.fixture(params=["tree", "scan"])
def forced(request, monkeypatch):
    monkeypatch.setattr(search, "tree_pays", lambda *_: request.param == "tree")
    monkeypatch.setattr(search, "SMALL_JOB", 0)
    monkeypatch.setattr(index, "MOST_PAIRS", 500)


def sample(shape, features, seed=0):
    dice = np.random.default_rng(seed)
    table = SHAPES[shape](dice, (ROWS + 40, features)).round(4)
    table[:, 0] = dice.integers(40 if shape == "sorted" else 3, size=len(table))  # a text feature
    asked = dice.permutation(len(table))[:40]
    rows = np.delete(table, asked, axis=0)
    return rows, dice.integers(3, size=ROWS), table[asked], np.arange(features) == 0


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", 3])
@pytest.mark.parametrize("shape", SHAPES)
def test_many_queries_vote_as_single_ones_and_as_the_reference(shape, metric):
    for features, k, rules in [
        (3, 5, Rules("none", metric)),
        (14, 15, Rules("minmax", metric, equidistant="first")),
        (4, 1, Rules("sigmoid", metric, "distance", "all", "nearest")),
    ]:
        rows, labels, queries, text = sample(shape, features)
        model = Classifier(rows, labels, rules, text=text)
        many = model.classify_many(queries, k)
        for number, query in enumerate(queries):
            one = model.classify(query, k)
            assert many.votes[number] == pytest.approx([one.votes.get(c, 0) for c in range(3)])
            assert many.winners[number] == (TIE if one.tied else one.winner)
            assert (many.neighbours[number] == one.neighbours[:k]).all()
        if features == 3:
            votes, _ = reference.vote(rows.tolist(), labels, queries[0], k, rules, text=text)
            assert many.votes[0] == pytest.approx([float(votes.get(c, 0)) for c in range(3)])


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("scale", ["minmax", "zscore", "sigmoid", "none"])
@pytest.mark.parametrize("shape", SHAPES)
def test_leave_one_out_equals_refitting_for_every_row(shape, scale):
    rows, labels, _, text = sample(shape, 4)
    rows, labels = rows[:90].copy(), labels[:90]
    rows[:, 3] = np.arange(90) == 5  # constant once row 5 is left out
    gappy = rows.copy()
    gappy[np.random.default_rng(0).random(rows.shape) < 0.1] = np.nan
    for table, rules in [
        (rows, Rules(scale)),
        (gappy, Rules(scale, "manhattan", equidistant="first", missing="fill")),
    ]:
        model = Classifier(table, labels, rules, text=text)
        one_each = evaluation.on_splits(labels, list(np.arange(90)[:, None]))
        fast = evaluation.predictions(model, evaluation.leave_one_out(labels), 4)
        assert (fast == evaluation.predictions(model, one_each, 4)).all()


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", 40])
@pytest.mark.parametrize("size", [1e-140, 1e-25, 1e25, 1e140])
def test_extreme_magnitudes(size, metric):
    dice = np.random.default_rng(0)
    rows, queries = dice.normal(size=(100, 3)), dice.normal(size=(9, 3))
    labels, rules = dice.integers(3, size=100), Rules("none", metric)
    for k in (3, 20):
        usual = Classifier(rows, labels, rules).classify_many(queries, k)
        extreme = Classifier(rows * size, labels, rules).classify_many(queries * size, k)
        assert (usual.neighbours == extreme.neighbours).all()


def test_no_queries_give_no_answers():
    assert Classifier([[1], [2]], ["a", "b"]).predict(np.empty((0, 1)), 1).shape == (0,)
