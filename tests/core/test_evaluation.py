"""Scores, errors and splits, against hand-worked figures and scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_repl.core import Classifier, Regressor, Rules, evaluation, measures, splits
from knn_repl.core.rules import CHOICES


def test_a_tie_among_m_classes_that_include_the_truth_earns_one_mth():
    model = Classifier([[0], [0], [0], [5], [5], [9]], list("ABCABC"))
    plan = evaluation.on_new_rows(np.array([[0.0], [5], [5], [9], [9]]), np.array([0, 1, 2, 2, 0]))
    verdicts = evaluation.verdicts(model, plan, 1)
    assert [verdicts.leaders(row) for row in range(5)] == [[0, 1, 2], [0, 1], [0, 1], [2], [2]]
    assert verdicts.credit(plan.truth).tolist() == [1 / 3, 1 / 2, 0, 1, 0]
    precision, recall, _ = measures.precision_recall(plan.truth, verdicts, 3)
    assert precision == pytest.approx([1 / 4, 3 / 8, 3 / 7])
    assert recall == pytest.approx([1 / 6, 1 / 2, 1 / 2])
    assert evaluation.scores(model, plan, range(1, 2)).tolist() == [[1, 1, 3]]
    assert evaluation.accuracies(model, plan, range(1, 2)).accuracy.tolist() == [11 / 30]


@pytest.mark.parametrize("classes", [3, 40])
def test_every_k_and_voting_at_once_scores_as_one_at_a_time(classes):
    dice = np.random.default_rng(classes)
    model = Classifier(dice.integers(5, size=(90, 3)), dice.integers(classes, size=90))
    plan, ks = evaluation.on_splits(model.labels, splits.folds(model.labels, 3, 0)), range(2, 8)
    together = evaluation.accuracies_by_voting(model, plan, ks, CHOICES["voting"])
    for voting, found in zip(CHOICES["voting"], together, strict=True):
        each = [evaluation.verdicts(model.with_rules(voting=voting), plan, k) for k in ks]
        accuracy = [round(verdicts.credit(plan.truth).mean(), 12) for verdicts in each]
        assert found.accuracy == pytest.approx(accuracy)
        assert found.right.tolist() == [(v.winners == plan.truth).sum() for v in each]
        assert found.best_k == ks[np.argmax(accuracy)]


def test_the_baseline_learns_from_the_training_rows_only():
    model = Classifier(np.arange(7)[:, None], list("AABBBBC"))
    assert evaluation.baseline(model, evaluation.leave_one_out(model.labels)) == (4 / 7, [1])
    for tested, expected in [([2, 3, 4], (0, [0])), ([2, 3], (1 / 2, [0, 1]))]:
        plan = evaluation.on_splits(model.labels, [np.array(tested)])
        assert evaluation.baseline(model, plan) == expected


@pytest.mark.parametrize("voting", CHOICES["voting"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_regression_equals_scikit_learn_without_ties(metric, voting):
    dice = np.random.default_rng(0)
    rows = dice.normal(size=(150, 4))
    targets = rows[:, 0] + dice.normal(size=150)
    model = Regressor(rows, targets, Rules("zscore", metric, voting))
    plan = evaluation.on_splits(targets, splits.folds(model.strata, 3, 0))
    folds = [(splits.others(split, 150), split) for split in plan.splits]
    weights = (lambda far: far**-2.0) if voting == "squared" else voting
    peer = make_pipeline(StandardScaler(), KNeighborsRegressor(4, weights=weights, metric=metric))
    theirs = cross_val_predict(peer, rows, targets, cv=folds)
    assert evaluation.estimates(model, plan, 4) == pytest.approx(theirs)

    judges = metrics.mean_absolute_error, metrics.root_mean_squared_error, metrics.r2_score
    expected = pytest.approx([measure(targets, theirs) for measure in judges])
    by_k = evaluation.errors_by_k(model, plan, range(2, 30))
    assert list(measures.errors(targets, theirs)) == expected
    assert list(by_k.errors[2]) == expected
    assert by_k.best_k == 2 + np.argmin([errors.rmse for errors in by_k.errors])
    mean = cross_val_predict(DummyRegressor(), rows, targets, cv=folds)
    assert evaluation.baseline_estimates(model, plan) == pytest.approx(mean)


def test_constant_targets_have_no_r2_and_the_smallest_k_is_best():
    model = Regressor(np.arange(9)[:, None], [0.1] * 9)
    by_k = evaluation.errors_by_k(model, evaluation.leave_one_out(model.targets), range(3, 9))
    assert (by_k.best_k, by_k.errors[0].r2) == (3, None)


def test_shuffle_tests_the_rows_that_scikit_learn_does():
    _, tested = train_test_split(range(57), test_size=15, random_state=42)
    assert splits.shuffle(57, 15, 42).tolist() == sorted(tested)


def test_votings_that_share_a_search_score_as_they_do_alone():
    dice, ks, votings = np.random.default_rng(0), range(1, 9), ["uniform", "distance", "squared"]
    model = Classifier(dice.normal(size=(300, 3)), dice.integers(3, size=300))
    plan = evaluation.on_splits(model.labels, splits.folds(model.labels, 3, 0))
    together = evaluation.accuracies_by_voting(model, plan, ks, votings)
    for voting, found in zip(votings, together, strict=True):
        alone = evaluation.accuracies(model.with_rules(voting=voting), plan, ks)
        assert found.right.tolist() == alone.right.tolist()
