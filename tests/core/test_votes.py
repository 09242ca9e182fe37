"""The rules of a vote: examples, invariants and scikit-learn."""

import doctest
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import knn_repl.core
from knn_repl.core import TIE, Classifier, Regressor, Rules, exact, knn, paper
from knn_repl.core.metrics import metric_for
from knn_repl.core.rules import CHOICES
from tests.core.test_exactness import awkward_case


def line(values, labels, **rules):
    return Classifier([[value] for value in values], list(labels), Rules(**rules))


def test_order_of_rows_and_columns_and_names_of_classes_do_not_matter():
    rename = {"A": "z", "B": "10", "C": "a"}
    for seed in range(150):
        rows, labels, (query, *_), k, rules, _ = awkward_case(seed)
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
def test_equals_scikit_learn_without_ties(metric, voting):
    dice, features = np.random.default_rng(1), 20 if voting == "uniform" else 3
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
        (lambda: Regressor([[1]], [np.nan]), "targets must be"),
    ],
)
def test_bad_arguments_name_the_rule(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_query_that_returns_with_an_unknown_value_is_measured_again():
    model = Classifier([[0, 0], [9, 1]], ["A", "B"], Rules("none"))
    assert [model.classify([x, 1], 1).winner for x in (0, np.nan, 0)] == ["A", "B", "A"]


def test_sums_on_paper_are_exact_for_short_and_long_decimals():
    values = [0.1, 0.1, -2.25, 1 / 3, 1e15 + 0.5, 1e150, 3e-290, 7.0]
    with exact.endless_decimals():
        sums = paper.sums_of(np.array([[*values, np.nan], [np.nan] * 9]).T)
    written = [Fraction(repr(value)) for value in values]
    assert sums.known.tolist() == [8, 0]
    assert list(map(Fraction, sums.total)) == [sum(written), 0]
    assert list(map(Fraction, sums.squares)) == [sum(value**2 for value in written), 0]


def test_ties_name_sorts_numbers_as_numbers():
    for names, winner in [(["10", "9"], "9"), (["10", "9a"], "10"), ([10, 9], 9)]:
        model = line([1, 3], names, ties="name")
        vote = model.classify([2], 2)
        assert (vote.winner, vote.level_with) == (winner, list({*names} - {winner}))
        assert model.classes[model.predict([[2]], 2)[0]] == winner


@pytest.mark.parametrize("step", [50, 10, 0.001])
@pytest.mark.parametrize("voting", CHOICES["voting"])
def test_an_outlier_does_not_make_different_rows_equally_far(step, voting):
    rows = [[round(step * n, 3), 2] for n in range(100)] + [[999_999_999, 4]]
    model = Classifier(rows, ["low"] + ["high"] * 100, Rules(voting=voting))
    assert model.classify([0, 3], 5).neighbours.tolist() == [0, 1, 2, 3, 4]
    expected = TIE if voting == "uniform" else model.classes.index("low")
    assert model.predict([[0, 3]] * 50, 2).tolist() == [expected] * 50


def test_hamming_equals_scikit_learn_times_the_number_of_features():
    rows = np.random.default_rng(0).integers(3, size=(30, 8))
    theirs = KNeighborsClassifier(30, metric="hamming").fit(rows, rows[:, 0]).kneighbors(rows[:1])
    ours = Classifier(rows, rows[:, 0], Rules(metric="hamming")).ranking(rows[0])
    assert ours.distances.tolist() == (8 * theirs[0][0]).tolist()


def test_cosine_of_zeros_of_multiples_and_of_words():
    rows, rules = [[0, 0], [0.1, 0.3], [3, 9], [3, -1]], Rules("none", "cosine")
    model = Classifier(rows, list("ABCD"), rules)
    assert model.ranking([1, 3]).distances.tolist() == [0, 0, 1, 1]
    assert model.ranking([0, 0]).distances.tolist() == [1, 1, 1, 1]
    words = Classifier([[1, 7], [1, 8]], list("AB"), rules, text=[False, True])
    assert words.ranking([1, 7]).distances == pytest.approx([0, 1 / 2])


def test_equally_common_words_fill_with_neither():
    for first, second in [(0, 1), (1, 0)]:
        rules = Rules(missing="fill")
        model = Classifier([[first], [second], [np.nan]], list("ABC"), rules, text=[True])
        assert model.ranking([first]).distances.tolist() == [0, 1, 1]


def test_a_median_is_the_one_on_paper():
    model = line([0.1, 0.2, np.nan], "ABC", missing="fill")
    assert model.classify([0.125], 1).tied == ["A", "C"]


def test_named_columns_are_matched_by_name():
    frame = pd.DataFrame({"a": [0, 9], "b": [9, 0], "c": [1, 2]})
    model = Classifier(frame[["a", "b"]], ["x", "y"]).with_rules(scale="none")
    assert model.predict(frame[["c", "b", "a"]], 1).tolist() == [0, 1]
    assert model.classify(frame[["b", "a"]].iloc[0], 1).winner == "x"
    assert model.classify([0, 9], 1).winner == model.classify(pd.Series([0, 9]), 1).winner == "x"
    assert Regressor(frame[["a", "b"]], frame.c).predict(frame[["b", "a"]], 1).tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"one value for \['b'\]"):
        model.predict(frame[["a", "c"]], 1)


def test_the_examples_in_the_docstrings():
    assert doctest.testmod(knn_repl.core) == (0, 2)
    assert doctest.testmod(knn) == (0, 3)
