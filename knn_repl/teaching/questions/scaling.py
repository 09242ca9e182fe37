"""Questions on scaling: scale one value, or see how scaling changes the nearest row."""

from abc import abstractmethod
from functools import cache
from itertools import combinations
from math import hypot
from random import Random
from statistics import pstdev, stdev

import numpy as np

from knn_repl.language import Term, _
from knn_repl.replies import Note
from knn_repl.teaching.answers import Number, Slip, Word
from knn_repl.teaching.questions.exercise import (
    AGE,
    DISTANCE,
    INCOME,
    NAMES,
    QUERY,
    ROW,
    WORKING,
    Exercise,
    Kind,
    Point,
    Working,
    model_of,
    short,
    squares,
    table,
    vote_on,
)
from knn_repl.wording import sentences

ROWS = 5


@cache
def round_columns() -> list[tuple[Point, int]]:
    """Columns with mean 0, each with its deviation: 2, 4 or 5, so that z-scores are short."""
    columns = [column for column in combinations(range(-9, 10), ROWS) if not sum(column)]
    return [(c, sd) for c in columns for sd in (2, 4, 5) if sum(v * v for v in c) == ROWS * sd**2]


def easy_column(random: Random, scale: str, unit: int) -> tuple[list[int], int]:
    """The rows' values and then the query's, in steps of `unit`; and their range or deviation."""
    if scale == "minmax":
        *inner, query = random.sample(range(1, 10), ROWS - 1)
        steps, spread = (0, 10, *inner), 10
    else:
        steps, spread = random.choice(round_columns())
        query = random.choice([n for n in range(steps[0], steps[-1]) if n not in (0, *steps)])
    start = random.randint(5, 14) - min(steps)
    return [(start + step) * unit for step in (*random.sample(steps, ROWS), query)], spread * unit


def with_columns(scale: str, columns: dict[str, list[int]]) -> Exercise:
    """A table and a query with these features."""
    *rows, query = zip(*columns.values(), strict=True)
    features = tuple(columns)
    return Exercise(
        features=features, names=NAMES[:ROWS], rows=tuple(rows), query=query, scale=scale
    )


def scaled(e: Exercise) -> list[list[float]]:
    """The rows and then the query, scaled by the core."""
    values: list[list[float]] = model_of(e).scaled(np.array([*e.rows, e.query], float)).tolist()
    return values


def fitted_scaling(e: Exercise) -> list[tuple[float, float]]:
    """For each feature, what the core subtracts and what it divides by."""
    scaling = model_of(e).scaling
    return list(zip(scaling.centre.tolist(), (1 / scaling.stretch).tolist(), strict=True))


def means_and_deviations(e: Exercise) -> str:
    """What a student needs to know for z-scores."""
    known = _("For {name}, the mean is {mean} and the deviation is {deviation}.")
    fitted = zip(e.features, fitted_scaling(e), strict=True)
    return sentences(
        *(known.format(name=n, mean=short(m), deviation=short(d)) for n, (m, d) in fitted)
    )


class ScaleValue(Kind):
    """The query's value after scaling."""

    scale: str
    traps = 3

    def draw(self, random: Random) -> Exercise | None:
        ages, _spread = easy_column(random, self.scale, random.choice([2, 3]))
        return with_columns(self.scale, {AGE: ages})

    def solve(self, e: Exercise) -> Number:
        right = scaled(e)[-1][0]
        return Number(right, slips=self.slips(e, right, [value for (value,) in e.rows]))

    @abstractmethod
    def slips(self, e: Exercise, right: float, values: list[int]) -> list[Slip]:
        """The usual wrong ways to scale."""

    def conclusion(self, e: Exercise) -> Note:
        """The last step of the worked solution."""
        centre, spread = map(short, fitted_scaling(e)[0])
        working = f"({e.query[0]} - {centre}) / {spread} = {short(scaled(e)[-1][0])}"
        return Note(_("The scaled value is {working}.").format(working=working))


class MinMax(ScaleValue):
    """(value - min) / (max - min)."""

    scale = "minmax"
    method = Term("Min-max scaling gives (value - min) / (max - min). Use the rows' min and max.")
    asks = (
        Term("Take the min and max of rows A to E. What is the query's age after min-max scaling?"),
    )

    def slips(self, e: Exercise, right: float, values: list[int]) -> list[Slip]:
        value, low, high = e.query[0], min(values), max(values)
        by_max = Term("That divides by the max. Divide by the range, max - min.")
        return [
            Slip(value / high, Term("That is value / max. Subtract the min from both first.")),
            Slip((value - low) / high, by_max),
            Slip(1 - right, Term("That measures down from the max. Measure up from the min.")),
            Slip(value / (high - low), Term("That forgets to subtract the min from the value.")),
            Slip(value - low, Term("That is value - min. Now divide by the range, max - min.")),
        ]

    def working(self, e: Exercise) -> Working:
        (low,), (high,) = min(e.rows), max(e.rows)
        message = _("The min is {low} and the max is {high}, so the range is {range}.")
        yield Note(message.format(low=low, high=high, range=high - low))
        yield self.conclusion(e)


class ZScore(ScaleValue):
    """(value - mean) / deviation."""

    scale = "zscore"
    method = Term(
        "A z-score is (value - mean) / deviation. For the deviation, square each row's "
        "difference from the mean, average the squares, and take the root."
    )
    asks = (
        Term(
            "Work out the mean (average) and the deviation of rows A to E. The deviation is the "
            "root of the mean of the squared differences from the mean. "
            "What is the z-score of the query's age?"
        ),
    )

    def slips(self, e: Exercise, right: float, values: list[int]) -> list[Slip]:
        deviation = pstdev(values)
        above = round(right * deviation)
        by_four = Term(
            "That deviation divides the sum of the squares by 4. Divide it by all 5 rows."
        )
        variance = Term("That divides by the variance. The deviation is its square root.")
        return [
            Slip(above / stdev(values), by_four),
            Slip(above / deviation**2, variance),
            Slip(-right, Term("That is mean - value. A value below the mean has a negative z.")),
            Slip(above, Term("That is value - mean. Now divide by the deviation.")),
        ]

    def working(self, e: Exercise) -> Working:
        (mean, deviation), values = fitted_scaling(e)[0], [value for (value,) in e.rows]
        working = f"{sum(values)} / {len(values)} = {short(mean)}"
        yield Note(_("The mean is {working}.").format(working=working))
        terms = " + ".join(f"{short(abs(value - mean))}²" for value in values)
        working = f"√(({terms}) / {len(values)}) = {short(deviation)}"
        yield Note(_("The deviation is {working}.").format(working=working))
        yield self.conclusion(e)


class GivenZScore(ZScore):
    """A z-score from a mean and a deviation that the question gives."""

    traps = 2
    method = Term("A z-score is (value - mean) / deviation.")

    def question(self, e: Exercise) -> str:
        return sentences(means_and_deviations(e), _("What is the z-score of the query's age?"))

    def slips(self, e: Exercise, right: float, values: list[int]) -> list[Slip]:
        return super().slips(e, right, values)[2:]  # the first two are wrong deviations

    def working(self, e: Exercise) -> Working:
        difference = f"{e.query[0]} - {short(fitted_scaling(e)[0][0])}"
        yield Note(_("First subtract the mean: {working}.").format(working=difference))
        yield self.conclusion(e)


class NearestScaled(Kind):
    """The nearest row after scaling, which is not the one that was nearest before."""

    traps = 1
    method = Term(
        "Scale both features, in every row and in the query. "
        "Then work out the distances from the scaled values."
    )

    def __init__(self, scale: str) -> None:
        self.scale = scale

    def draw(self, random: Random) -> Exercise | None:
        ages, age_spread = easy_column(random, self.scale, 2)
        incomes, income_spread = easy_column(random, self.scale, 100)
        e = with_columns(self.scale, {AGE: ages, INCOME: incomes})
        gaps = [(age - ages[-1], income - incomes[-1]) for age, income in e.rows]
        after = {gap: hypot(gap[0] / age_spread, gap[1] / income_spread) for gap in gaps}
        nearest, second, *_rest = sorted(gaps, key=after.__getitem__)
        changes = hypot(*nearest) > min(hypot(*gap) for gap in gaps)
        return e if changes and after[second] > 1.1 * after[nearest] else None

    def question(self, e: Exercise) -> str:
        if e.scale == "minmax":
            return _(
                "Take the min and max of rows A to E. After min-max scaling, which row is "
                "nearest to the query?"
            )
        asks = _("After z-score scaling, which row is nearest to the query?")
        return sentences(means_and_deviations(e), asks)

    def solve(self, e: Exercise) -> Word:
        unscaled = Term("That row is the nearest before scaling, when large incomes decide.")
        by_age = Term("That row is the nearest in age alone. Use the gaps of both features.")
        slips = [Slip(e.names[n], unscaled) for n in vote_on(e._replace(scale="none")).neighbours]
        closest = min(e.rows, key=lambda row: abs(row[0] - e.query[0]))
        slips.append(Slip(e.names[e.rows.index(closest)], by_age))
        return Word(vote_on(e).winner, e.names, slips=slips)

    def working(self, e: Exercise) -> Working:
        formula = _("Scale {name} as ({name} - {centre}) / {spread}.")
        steps = [
            formula.format(name=name, centre=short(centre), spread=short(spread))
            for name, (centre, spread) in zip(e.features, fitted_scaling(e), strict=True)
        ]
        yield Note(sentences(*steps))
        *values, query = scaled(e)
        model, rows = model_of(e), []
        gaps, distances = model.gaps(e.query, model.rows), model.distances(e.query, model.rows)
        for n, name in enumerate(e.names):
            rows.append([name, *values[n], squares(gaps[n].tolist()), float(distances[n])])
        yield table([ROW, *e.features, WORKING, DISTANCE], [*rows, [QUERY, *query, "", ""]])
        raw = e.names[vote_on(e._replace(scale="none")).neighbours[0]]
        before = _("Before scaling it was {name}.").format(name=raw)
        yield Note(
            sentences(_("The nearest row is {name}.").format(name=vote_on(e).winner), before)
        )
