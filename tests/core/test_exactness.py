"""Every path gives the answers of the naive exact reference, on tables made to be awkward."""

import random

import numpy as np
import pytest

from knn_repl.core import TIE, Classifier, Regressor, Rules, evaluation
from knn_repl.core.rules import CHOICES
from tests import reference

CASES = 40


def awkward_case(seed):
    """A small grid full of equal distances, with outliers, near-ties, missing values and copies."""
    dice = random.Random(seed)
    features, count = dice.randint(1, 4), dice.randint(3, 22)
    rules = Rules(**{name: dice.choice(values) for name, values in CHOICES.items()})
    if dice.random() < 0.12:
        rules = rules._replace(metric=dice.choice([3, 3, 1.5, 8]))
    step, offset = dice.choice([1, 10, 0.1, 0.25, 0.003]), dice.choice([0, 0, -7.3, 1e6, 1e9])
    nudges = dice.choice([[0], [0], [0, 0, 0, 1e-9, -1e-13]])

    def row():
        values = [round(offset + step * dice.randint(0, 3), 3) for _ in range(features)]
        return [value + dice.choice(nudges) for value in values]

    rows, queries = [row() for _ in range(count)], [row() for _ in range(3)]
    if dice.random() < 0.4:
        far = step * dice.choice([1e4, 1e9, 1e12, -1e12] if rules.metric != 8 else [1e4])
        dice.choice(rows)[dice.randrange(features)] = offset + far
    if dice.random() < 0.25:
        rows += [list(dice.choice(rows[:2])) for _ in range(14)]
    if rules.missing == "fill":
        rows = [[np.nan if dice.random() < 0.15 else value for value in each] for each in rows]
    if dice.random() < 0.2:
        queries[0][dice.randrange(features)] = np.nan
    extras = {
        "weights": [dice.choice([1, 1, 1, 2, 0.1, 0]) for _ in range(features)],
        "text": [dice.random() < 0.2 for _ in range(features)],
    }
    k = dice.choice([1, 2, 2, 3, 4, dice.randint(1, len(rows) - 1)])
    return rows, dice.choices("ABC", k=len(rows)), queries, min(k, len(rows) - 1), rules, extras


@pytest.fixture
def seeds(forced):
    """Each kind of search gets cases of its own."""
    return range(1000 * forced, 1000 * forced + CASES)


def test_one_query_and_many_vote_as_the_reference(seeds):
    for seed in seeds:
        rows, labels, queries, k, rules, extras = awkward_case(seed)
        model = Classifier(rows, labels, rules, **extras)
        many, tally = model.classify_many(queries, k), model.tally(queries, k)
        for number, query in enumerate(queries):
            votes, leaders = reference.vote(rows, labels, query, k, rules, **extras)
            winner = model.classes.index(leaders[0]) if len(leaders) == 1 else TIE
            vote = model.classify(query, k)
            assert (vote.tied or [vote.winner]) == leaders, seed
            assert many.winners[number] == tally.winners[number] == winner, seed
            assert model.winners_by_k(query, range(1, len(rows) + 1))[k - 1] == winner, seed
            assert many.neighbours[number].tolist() == vote.neighbours[:k].tolist(), seed
            if rules.voting == "uniform":
                expected = {name: float(count) for name, count in votes.items()}
                assert vote.votes == tally.votes[tally.which[number]] == expected, seed


def test_the_ranking_is_the_exact_one():
    for seed in range(4 * CASES):
        rows, labels, (query, *_), _, rules, extras = awkward_case(seed)
        far = reference.distances(rows, query, rules, **extras)
        ranking = Classifier(rows, labels, rules, **extras).ranking(query)
        assert ranking.rows.tolist() == sorted(range(len(rows)), key=far.__getitem__), seed
        places = [1 + sum(other < far[row] for other in far) for row in ranking.rows]
        assert ranking.places.tolist() == places, seed
        assert (np.sign(np.diff(ranking.distances)) == np.sign(np.diff(places))).all(), seed
        assert (ranking.distances[0] == 0) == (min(far) == 0), seed


def test_leave_one_out_equals_training_again_without_each_row(seeds):
    for seed in seeds[: CASES // 2]:
        rows, labels, _, k, rules, extras = awkward_case(seed)
        model = Classifier(rows, labels, rules, **extras)
        each = list(np.arange(len(rows))[:, None])
        fast = evaluation.verdicts(model, evaluation.leave_one_out(model.labels), k)
        slow = evaluation.verdicts(model, evaluation.on_splits(model.labels, each), k)
        assert [part.tolist() for part in fast] == [part.tolist() for part in slow], seed
        [query] = reference.fill(rows[1:], rows[:1], extras["text"])
        _, leaders = reference.vote(rows[1:], labels[1:], query, k, rules, **extras)
        assert [model.classes[number] for number in fast.leaders(0)] == leaders, seed


def test_estimates_equal_the_reference(seeds):
    for seed in seeds[: CASES // 2]:
        rows, _, queries, k, rules, extras = awkward_case(seed)
        targets = np.random.default_rng(seed).integers(100, size=len(rows)) / 10
        model = Regressor(rows, targets, rules, **extras)
        exact = [reference.estimate(rows, targets, query, k, rules, **extras) for query in queries]
        expected = pytest.approx(list(map(float, exact)), abs=1e-4)
        assert [model.estimate(query, k).value for query in queries] == expected, seed
        assert model.predict(queries, k) == expected, seed
        assert [model.estimates_by_k(query, range(1, k + 2))[-2] for query in queries] == expected
        [query] = reference.fill(rows[1:], rows[:1], extras["text"])
        alone = reference.estimate(rows[1:], targets[1:], query, k, rules, **extras)
        first = evaluation.estimates(model, evaluation.leave_one_out(targets), k)[0]
        assert first == pytest.approx(float(alone), abs=1e-4), seed
