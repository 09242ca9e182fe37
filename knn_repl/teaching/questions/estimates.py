"""Questions on regression: the neighbours estimate a number."""

from random import Random
from statistics import fmean, median

from knn_repl.core import Regressor
from knn_repl.language import Term, _
from knn_repl.replies import Note
from knn_repl.teaching.answers import Answer, Number, Slip
from knn_repl.teaching.questions.exercise import (
    SIZE,
    Exercise,
    Kind,
    Working,
    neighbour_table,
    scattered,
    short,
    shuffled,
)
from knn_repl.teaching.questions.votes import (
    BY_DISTANCE,
    EVERY_ROW,
    UNWEIGHTED,
    UPSIDE_DOWN,
    easy_to_invert,
)

WHICH_PRICE = Term("With k={k}, what price does kNN estimate for the query?")
ONE_PRICE = Term("That is the nearest row's price alone. Use all k neighbours.")


class Average(Kind):
    """Regression: the mean of the neighbours' targets."""

    traps = 3
    asks: tuple[Term, ...] = (WHICH_PRICE,)
    method = Term("Take the k rows whose size is nearest to the query's. Average their prices.")

    def draw(self, random: Random) -> Exercise | None:
        return self.priced(random, scattered(random, 5, 1)._replace(k=3))

    def priced(self, random: Random, e: Exercise) -> Exercise:
        """Give each row a price. Larger sizes tend to cost more."""
        prices = [size + random.randint(1, 15) for (size,) in e.rows]
        return shuffled(random, e, prices)._replace(features=(SIZE,))

    def neighbours(self, e: Exercise) -> tuple[float, list[int], list[float]]:
        """The estimate, and the prices and weights behind it."""
        estimate = Regressor(e.rows, e.labels, e.rules).estimate(e.query, e.k)
        prices = [e.labels[n] for n in estimate.neighbours]
        return float(estimate.value), prices, estimate.weights.tolist()

    def solve(self, e: Exercise) -> Answer:
        value, prices, _weights = self.neighbours(e)
        slips = [
            Slip(sum(prices), Term("That is the sum of the neighbours' prices. Divide it by k.")),
            Slip(prices[0], ONE_PRICE),
            Slip(fmean(e.labels), EVERY_ROW),
            Slip(median(prices), Term("That is the middle price, the median. Take the mean.")),
        ]
        return Number(value, slips=slips)

    def working(self, e: Exercise) -> Working:
        value, prices, weights = self.neighbours(e)
        yield neighbour_table(e, weights if e.voting == "distance" else ())
        terms, total = list(map(str, prices)), str(e.k)
        if e.voting == "distance":
            terms = [f"{short(w)} × {price}" for w, price in zip(weights, prices, strict=True)]
            total = f"({' + '.join(map(short, weights))})"
        working = f"({' + '.join(terms)}) / {total} = {short(value)}"
        message = _("From the {k} nearest rows, the estimate is {working}.")
        yield Note(message.format(k=e.k, working=working))


class WeightedAverage(Average):
    """Regression in which nearer rows count for more."""

    asks = (BY_DISTANCE, WHICH_PRICE)
    method = Term(
        "Multiply each neighbour's price by its weight, and add the results. "
        "Then divide by the sum of the weights."
    )

    def draw(self, random: Random) -> Exercise | None:
        return self.priced(random, easy_to_invert(random, 2)._replace(k=2, voting="distance"))

    def solve(self, e: Exercise) -> Answer:
        value, prices, weights = self.neighbours(e)
        total = value * sum(weights)
        slips = [
            Slip(fmean(prices), UNWEIGHTED),
            Slip(total, Term("That is the weighted sum. Divide it by the sum of the weights.")),
            Slip(prices[0], ONE_PRICE),
            Slip(total / e.k, Term("That divides by k. Divide by the sum of the weights.")),
            Slip(fmean(prices, [1 / weight for weight in weights]), UPSIDE_DOWN),
        ]
        return Number(value, slips=slips)
