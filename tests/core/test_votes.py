"""The rules of a vote: examples, an exact reference, invariants and scikit-learn."""

import doctest
import random

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import knn_repl.core
from knn_repl.core import TIE, Classifier, Rules
from knn_repl.core.metrics import metric_for
from knn_repl.core.rules import CHOICES


def line(values, labels, **rules):
    return Classifier([[value] for value in values], list(labels), Rules(**rules))


def random_case(seed):
    """A small grid full of equal distances, with random rules."""
    dice = random.Random(seed)
    features, count = dice.randint(1, 4), dice.randint(2, 16)
    step, offset = dice.choice([1, 0.1, 0.25, 0.003]), dice.choice([0, 0, -7.3, 1e6, 1e9])

    def row():
        return [round(offset + step * dice.randint(0, 3), 3) for _ in range(features)]

    rules = Rules(**{name: dice.choice(values) for name, values in CHOICES.items()})
    if dice.random() < 0.15:
        rules = rules._replace(metric=dice.choice([1.5, 3]))
    if rules.scale == "sigmoid":
        offset = min(offset, 0)
    extras = {
        "weights": [dice.choice([1, 1, 2, 0.1, 0]) for _ in range(features)],
        "text": [dice.random() < 0.2 for _ in range(features)],
    }
    rows, labels = [row() for _ in range(count)], dice.choices("ABC", k=count)
    query = [np.nan if dice.random() < 0.1 else value for value in row()]
    return rows, labels, query, dice.randint(1, count), rules, extras


def test_order_of_rows_and_columns_and_names_of_classes_do_not_matter():
    rename = {"A": "z", "B": "10", "C": "a"}
    for seed in range(400):
        rows, labels, query, k, rules, _ = random_case(seed)
        rules = rules._replace(equidistant="share", voting="uniform", ties="ask")
        before = Classifier(rows, labels, rules).classify(query, k)
        dice = np.random.default_rng(seed)
        down, across = dice.permutation(len(rows)), dice.permutation(len(query))
        shuffled = Classifier(
            np.array(rows)[down][:, across], [rename[labels[i]] for i in down], rules
        )
        after = shuffled.classify(np.array(query)[across], k)
        assert after.votes == {rename[name]: count for name, count in before.votes.items()}
        assert after.winner == rename.get(before.winner)
        assert sum(after.votes.values()) == pytest.approx(k)


@pytest.mark.parametrize("voting", CHOICES["voting"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine", 1.5, 4])
@pytest.mark.parametrize("features", [3, 20])
def test_equals_scikit_learn_without_ties(features, metric, voting):
    dice = np.random.default_rng(1)
    rows, queries = dice.normal(size=(500, features)), dice.normal(size=(80, features))
    labels, rules = dice.integers(3, size=500), Rules("none", metric, voting)
    ours = Classifier(rows, labels, rules).classify_many(queries, 7)
    weights = (lambda far: far**-2.0) if voting == "squared" else voting
    theirs = KNeighborsClassifier(7, weights=weights, **metric_for(metric).scikit_learn)
    theirs.fit(rows, labels)
    distances, neighbours = theirs.kneighbors(queries)
    assert (ours.neighbours == neighbours).all()
    assert ours.distances == pytest.approx(distances)
    shares = ours.votes / ours.votes.sum(axis=1, keepdims=True)
    assert shares == pytest.approx(theirs.predict_proba(queries))
    settled = ours.winners != TIE
    assert (ours.winners[settled] == theirs.predict(queries)[settled]).all()


@pytest.mark.parametrize("scale", ["none", "minmax", "zscore"])
@pytest.mark.parametrize(
    ("values", "query", "winner"),
    [
        ([1, 3], 2, None),
        ([0.1, 0.3], 0.2, None),
        ([1e9 + 0.1, 1e9 + 0.3], 1e9 + 0.2, None),
        ([1e9, 1e9 + 3], 1e9 + 2, "B"),
        ([1e9 + 1, 1e9], 0, "B"),
        ([1e15, 1e15 + 3], 1e15 + 2, "B"),
        ([-1.000001, 1], 0, "B"),
        ([-2e-200, 1e-200], 0, "B"),
        ([-2e149, 1e149], 0, "B"),
    ],
)
def test_equal_on_paper_is_equal_and_nothing_else(values, query, winner, scale):
    assert line(values, "AB", scale=scale).classify([query], 1).winner == winner
    assert line(values[::-1], "BA", scale=scale).classify([query], 1).winner == winner


def test_distance_votes_that_are_equal_on_paper_tie():
    model = line([1, -2, -3, -6], "ABBB", scale="none", voting="distance")
    assert model.classify([0], 4).tied == ["A", "B"]


def test_nearest_cannot_settle_a_tie_between_equally_near_classes():
    assert line([1, 3], "AB", ties="nearest").classify([2], 2).tied == ["A", "B"]
    assert line([1, 3], "AB", ties="nearest").classify([2.1], 2).winner == "B"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: line([1, 2], "A"), "2 rows need 2 labels"),
        (lambda: line([1, np.nan], "AB"), "missing='fill'"),
        (lambda: line([1, 2], "AB", scale="big"), "scale must be"),
        (lambda: line([1, 2], "AB", metric=0.5), "metric must be"),
        (lambda: line([1, 2], "AB").classify([1], 3), "from 1 to 2"),
        (lambda: line([1, 2], "AB").classify([1, 2], 1), "needs 1 values"),
        (lambda: line([1, 2], "AB").classify([np.inf], 1), "within"),
        (lambda: Classifier([[1]], ["A"], weights=[-1]), "weights must be"),
    ],
)
def test_bad_arguments_name_the_rule(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_docstring_example():
    assert doctest.testmod(knn_repl.core) == (0, 2)
