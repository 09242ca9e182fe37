"""Every index, forced onto awkward data, must find what measuring every row finds."""

import threading
from itertools import chain

import numpy as np
import pytest

from knn_repl.core import TIE, Classifier, Regressor, Rules, evaluation, splits
from knn_repl.core.fast import tally, threads
from knn_repl.core.fast.points import Points
from knn_repl.core.fast.tree import Tree
from knn_repl.core.space import Queries

ROWS, QUERIES = 200, 12
METRICS = ["euclidean", "manhattan", "chebyshev", 3, 9, "cosine", "hamming"]
SHAPES = {
    "ties": lambda dice, size: dice.integers(4, size=size) / 10,
    "duplicates": lambda dice, size: dice.normal(size=(30, size[1]))[
        dice.geometric(0.2, size[0]) % 30
    ],
    "offset": lambda dice, size: 1e9 + dice.integers(50, size=size),
    "outliers": lambda dice, size: dice.normal(size=size) * 1e12 ** (dice.random(size) < 0.002),
    "clusters": lambda dice, size: (
        dice.integers(3, size=(size[0], 1)) * 1e5 + dice.normal(size=size)
    ),
    "sorted": lambda dice, size: np.sort(dice.exponential(size=size), axis=0),
}


def sample(shape, features, seed=0):
    """Rows, labels and queries. The first feature is text, with few words or with many."""
    dice = np.random.default_rng(seed)
    table = SHAPES[shape](dice, (ROWS + QUERIES, features)).round(4)
    table[:, 0] = dice.integers(60 if shape == "sorted" else 2, size=len(table))
    asked = dice.permutation(len(table))[:QUERIES]
    rows, asked = np.delete(table, asked, axis=0), np.r_[asked, asked[:2]]  # two are asked twice
    return rows, dice.integers(3, size=ROWS), table[asked], np.arange(features) == 0


def assert_many_equal_single(model, queries, k):
    many = model.classify_many(queries, k)
    for batch in chain(*model.search.jobs(queries, np.arange(len(queries)), k, measure=False)):
        unmeasured = batch.one_by_one(k).ranked.rows.reshape(-1, k)
        assert unmeasured.tolist() == many.neighbours[batch.which].tolist()
    assert model.predict(queries, k).tolist() == many.winners.tolist()
    for number, query in enumerate(queries):
        one = model.classify(query, k)
        assert many.neighbours[number].tolist() == one.neighbours[:k].tolist()
        assert many.winners[number] == (TIE if one.tied else model.classes.index(one.winner))
        assert many.votes[number] == pytest.approx([one.votes.get(c, 0) for c in model.classes])


@pytest.mark.parametrize("shape", SHAPES)
def test_many_queries_vote_as_single_ones(shape, forced):
    for number, metric in enumerate(METRICS):
        features, k, rules = [
            (3, 5, Rules("none", metric)),
            (14, 15, Rules("minmax", metric, equidistant="first")),
            (6, 1, Rules("zscore", metric, "distance", "all", "nearest")),
        ][(number + list(SHAPES).index(shape)) % 3]
        rows, labels, queries, text = sample(shape, features, seed=forced)
        assert_many_equal_single(Classifier(rows, labels, rules, text=text), queries, k)


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_rough_scores_do_not_order_rows_that_are_almost_equally_far(metric):
    dice = np.random.default_rng(0)
    queries, steps = dice.normal(size=(40, 4)), dice.normal(size=(40, 4)) / 100
    rows = np.r_[queries + steps, queries + steps + dice.normal(size=(40, 4)) / 1e7]
    model = Classifier(rows, np.arange(80) // 40, Rules("none", metric, ties="nearest"))
    assert_many_equal_single(model, queries, 2)


@pytest.mark.usefixtures("forced")
def test_features_with_many_words_keep_their_own_weights():
    dice = np.random.default_rng(0)
    rows, labels = dice.integers(40, size=(ROWS, 4)), dice.integers(3, size=ROWS)
    model = Classifier(rows[QUERIES:], labels[QUERIES:], weights=[1, 3, 1, 2], text=[1, 1, 1, 0])
    assert_many_equal_single(model, rows[:QUERIES].astype(float), 4)


@pytest.mark.parametrize("scale", ["minmax", "zscore", "sigmoid", "none"])
def test_leave_one_out_equals_training_again(scale, forced):
    for number, shape in enumerate(["ties", "duplicates", "sorted"]):
        rows, labels, _, text = sample(shape, 4)
        rows, labels = rows[:70].copy(), labels[:70]
        rows[:, 3] = np.arange(70) == 5  # constant once row 5 is left out
        rows[np.random.default_rng(0).random(rows.shape) < 0.1 * ((number + forced) % 2)] = np.nan
        metric = ["euclidean", "manhattan", "cosine", "hamming"][(number + len(scale)) % 4]
        model = Regressor(rows, np.arange(70), Rules(scale, metric, missing="fill"), text=text)
        fast = evaluation.estimates(model, evaluation.leave_one_out(model.targets), 4)
        for row in {5, *range(0, 70, 9), *np.nanargmax(rows, axis=0).tolist()}:
            others = model.changed(keep=splits.others(np.array([row]), 70))
            assert fast[row] == pytest.approx(others.estimate(others.fill(rows[row]), 4).value)


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", 40, "cosine"])
def test_extreme_magnitudes(metric):
    dice = np.random.default_rng(0)
    rows, queries = dice.normal(size=(100, 3)), dice.normal(size=(9, 3))
    labels, rules = dice.integers(3, size=100), Rules("none", metric, "squared")
    usual = Classifier(rows, labels, rules).classify_many(queries, 7)
    for size in (1e-200, 1e-25, 1e25, 1e140):
        extreme = Classifier(rows * size, labels, rules).classify_many(queries * size, 7)
        assert (usual.neighbours == extreme.neighbours).all()
        assert (usual.winners == extreme.winners).all()


@pytest.mark.usefixtures("forced")
@pytest.mark.parametrize("scale", ["minmax", "zscore", "sigmoid", "none"])
def test_the_largest_and_smallest_numbers_together(scale):
    dice = np.random.default_rng(0)
    values = [0, 1, -1e150, 1e150, 1e-290, 3e-290]
    for metric in ("euclidean", "manhattan", "cosine"):
        rows = np.column_stack([dice.choice(dice.choice(values, 3), 12) for _ in range(3)])
        model = Classifier(rows, dice.integers(2, size=12), Rules(scale, metric, "distance"))
        many = model.classify_many(queries := dice.choice(values, (4, 3)), 3)
        assert np.isfinite(many.votes).all()
        assert many.neighbours.tolist() == [model.ranking(q).rows[:3].tolist() for q in queries]
        assert evaluation.scores(model, evaluation.leave_one_out(model.labels), range(1, 4)).any()


def test_many_classes_and_many_ks_are_counted_in_pieces(monkeypatch):
    monkeypatch.setattr(tally, "MOST_COUNTERS", 100)
    rows, _, queries, _ = sample("ties", 3)
    for voting in ("uniform", "distance"):
        model = Classifier(rows, np.arange(ROWS) % 70, Rules(voting=voting))
        assert_many_equal_single(model, queries + 0.05, 6)
        votes = [model.classify(queries[0], k) for k in range(1, 60)]
        winners = [TIE if vote.tied else vote.winner for vote in votes]
        assert model.winners_by_k(queries[0], range(1, 60)).tolist() == winners


@pytest.mark.parametrize("sizes", [[1e20, 1, 1e-9], [1e-20] * 3])
def test_copies_are_found_whatever_the_sizes_of_the_features(sizes):
    rows = np.random.default_rng(0).integers(2, size=(200, 3)) * sizes
    assert len(Classifier(rows, np.arange(200) % 3).search.rows) == 8


def test_a_tree_starts_each_query_among_rows_with_its_own_words():
    dice = np.random.default_rng(0)
    table = np.c_[dice.normal(size=51_000), dice.integers(4, size=(51_000, 2))]
    space = Classifier(table[1000:], np.arange(50_000) % 3, Rules("none"), text=[0, 1, 1]).space
    tree = Tree(Points(space, space.rows, np.float32, one_hot=False), space.rows)
    asked, _ = tree.points.of_queries(Queries(table[:1000], space.scaling))
    reach = tree.points.length(tree._kth_near_home(asked.T.copy(), 5)) * tree.points.unit
    assert (reach > 0.99).sum() <= 3  # another word is 1 away


def test_a_full_batch_with_many_candidates_keeps_its_queries_apart():
    dice = np.random.default_rng(0)
    rows, queries = dice.normal(size=(20_000, 3)), dice.normal(size=(5000, 3))
    model = Regressor(rows, rows[:, 0])
    expected = [model.estimate(query, 50).value for query in queries[::250]]
    assert model.predict(queries, 50)[::250] == pytest.approx(expected)


def test_the_cores_share_a_large_job_even_if_it_fits_in_one_batch(monkeypatch):
    monkeypatch.setattr(threads, "CORES", 2)
    assert threads.even_parts(1500, 2048, large=True) == [slice(0, 768), slice(768, 1536)]
    assert threads.even_parts(1500, 2048, large=False) == [slice(0, 2048)]


def test_threads_keep_the_order_of_their_jobs(monkeypatch):
    monkeypatch.setattr(threads, "CORES", 3)
    jobs = (iter(range(start, start + 10)) for start in range(0, 200, 10))
    assert list(threads.run(jobs)) == list(range(200))


def test_an_interrupt_does_not_wait_for_threads_and_ends_their_work(monkeypatch):
    monkeypatch.setattr(threads, "CORES", 2)
    started, go_on, steps = threading.Event(), threading.Event(), []

    def long_job():
        for step in range(1000):
            steps.append(threading.current_thread())
            started.set()
            go_on.wait()
            yield step

    def jobs():
        yield long_job()
        started.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(threads.run(jobs()))
    go_on.set()
    steps[0].join()
    assert len(steps) == 1


def test_no_queries_give_no_answers():
    assert Classifier([[1], [2]], ["a", "b"]).predict(np.empty((0, 1)), 1).shape == (0,)
