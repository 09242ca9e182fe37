"""Questions on distances: work one out, or find the nearest rows."""

from random import Random

from knn_repl.language import Term, _
from knn_repl.replies import Note
from knn_repl.teaching.answers import Number, Rows, Slip
from knn_repl.teaching.answers.slips import distance_slips
from knn_repl.teaching.questions.exercise import (
    UNSCALED,
    Exercise,
    Kind,
    Working,
    around,
    model_of,
    neighbour_table,
    scattered,
    short,
    shuffled,
    squares,
    vote_on,
)
from knn_repl.wording import listing

IS_METRIC = {
    "euclidean": Term("That is the Euclidean distance: the root of the sum of squared gaps."),
    "manhattan": Term("That is the Manhattan distance: the sum of the gaps."),
    "chebyshev": Term("That is the Chebyshev distance: the largest gap."),
}
NEGATIVE_GAP = Term("That lets a gap be negative. A gap is the larger value minus the smaller.")


def distance(e: Exercise, metric: str = "") -> float:
    """From the query to the only row, by the question's metric or another."""
    model = model_of(e._replace(metric=metric or e.metric))
    return float(model.distances(e.query, model.rows)[0])


def dot_product(e: Exercise) -> float:
    """The sum of the products of the query's values and the only row's."""
    model = model_of(e)
    return float(model.working(e.query, model.rows).totals[0])


def differences(e: Exercise) -> list[int]:
    """The query's values minus the only row's."""
    return [ours - theirs for ours, theirs in zip(e.query, e.rows[0], strict=True)]


def other_metrics(e: Exercise, *metrics: str) -> list[Slip]:
    """What a student gets who mixes the metrics up."""
    return [Slip(distance(e, metric), IS_METRIC[metric]) for metric in metrics]


def conclusion(e: Exercise, working: str) -> Note:
    """The last step of a worked solution."""
    message = _("The distance is {working} = {distance}.")
    return Note(message.format(working=working, distance=short(distance(e))))


class Euclidean(Kind):
    """The distance between a query and one row. The other metrics change what they need to."""

    metric, traps = "euclidean", 3
    asks = (Term("What is the Euclidean (straight-line) distance between the query and row A?"),)
    method = Term("Find the gap in each feature. Square the gaps, add them, and take the root.")

    def __init__(self, features: int) -> None:
        self.features = features

    def draw(self, random: Random) -> Exercise | None:
        sizes = random.sample(range(1, 13 if self.features == 2 else 10), self.features)
        gaps = [-sizes[0], *sizes[1:]]  # so that signs matter
        return self.at_gaps(random, gaps)

    def at_gaps(self, random: Random, gaps: list[int]) -> Exercise:
        """A query and row A, with these gaps in any order."""
        e = around(random, [random.sample(gaps, len(gaps))])
        return shuffled(random, e)._replace(metric=self.metric)

    def solve(self, e: Exercise) -> Number:
        unsquared = sum(map(abs, differences(e))) ** 0.5
        slips = [
            *distance_slips(differences(e)),
            Slip(unsquared, Term("That is the root of the sum of the gaps. Square them first.")),
            *other_metrics(e, "chebyshev"),
        ]
        return Number(distance(e), slips=slips)

    def working(self, e: Exercise) -> Working:
        pairs = zip(e.query, e.rows[0], strict=True)
        gaps = [f"{max(pair)} - {min(pair)} = {max(pair) - min(pair)}" for pair in pairs]
        yield Note(_("The gaps are {gaps}.").format(gaps=listing(gaps, last="and")))
        yield conclusion(e, self.combined([abs(gap) for gap in differences(e)]))

    def combined(self, gaps: list[int]) -> str:
        """How the gaps become one number."""
        return squares(gaps)


class Manhattan(Euclidean):
    """The sum of the gaps."""

    metric = "manhattan"
    asks = (Term("The Manhattan distance adds up the gaps. How far is row A from the query?"),)
    method = Term("In each feature, take the smaller value from the larger. Add the results.")

    def solve(self, e: Exercise) -> Number:
        signed = sum(differences(e))
        slips = [*other_metrics(e, "euclidean", "chebyshev"), Slip(signed, NEGATIVE_GAP)]
        return Number(round(distance(e)), slips=[*slips, Slip(-signed, NEGATIVE_GAP)])

    def combined(self, gaps: list[int]) -> str:
        return " + ".join(map(str, gaps))


class Chebyshev(Euclidean):
    """The largest gap."""

    metric = "chebyshev"
    asks = (Term("The Chebyshev distance is the largest gap. How far is row A from the query?"),)
    method = Term(
        "In each feature, take the smaller value from the larger. Keep the largest result."
    )

    def solve(self, e: Exercise) -> Number:
        signed = differences(e)
        smallest = Term("That is the smallest gap. The Chebyshev distance is the largest.")
        slips = [
            *other_metrics(e, "euclidean", "manhattan"),
            Slip(min(map(abs, signed)), smallest),
            Slip(min(max(signed), -min(signed)), NEGATIVE_GAP),
        ]
        return Number(round(distance(e)), slips=slips)

    def combined(self, gaps: list[int]) -> str:
        return f"max({', '.join(map(str, gaps))})"


class Hamming(Euclidean):
    """The number of features that differ."""

    metric, traps = "hamming", 2
    asks = (
        Term(
            "The Hamming distance counts the features that differ. How far is row A from the query?"
        ),
    )
    method = Term(
        "Compare the two values of each feature. Count 1 if they differ, by however much."
    )

    def draw(self, random: Random) -> Exercise | None:
        gaps = random.choices([-3, -2, -1, 1, 2, 3], k=random.randint(1, self.features - 1))
        return self.at_gaps(random, gaps + [0] * (self.features - len(gaps)))

    def solve(self, e: Exercise) -> Number:
        count = round(distance(e))
        equal = Term("That counts the features that are equal. Count those that differ.")
        share = Term("That is the share of the features that differ. Give their number.")
        slips = [
            Slip(len(e.query) - count, equal),
            *other_metrics(e, "manhattan"),
            Slip(count / len(e.query), share),
        ]
        return Number(count, slips=slips)

    def working(self, e: Exercise) -> Working:
        differing = [name for name, gap in zip(e.features, differences(e), strict=True) if gap]
        yield Note(_("These features differ: {names}.").format(names=listing(differing)))
        yield Note(_("So the distance is {n}.").format(n=short(distance(e))))


class Cosine(Euclidean):
    """One minus the cosine of the angle. Both lengths are whole numbers."""

    metric, traps = "cosine", 2
    asks = (
        Term(
            "The cosine distance is 1 - cos. For cos, multiply the two values of each feature, add "
            "the products, and divide by the lengths of both rows. A row's length is "
            "√(x² + y² + z²). How far is row A from the query?"
        ),
    )
    method = Term(
        "An example: (1, 2, 2) has the length 3, and (0, 3, 4) has the length 5. The products add "
        "up to 0 + 6 + 8 = 14. So cos is 14 / (3 × 5) = 0.93, and the distance is 0.07."
    )
    WHOLE = ((1, 2, 2), (0, 3, 4), (2, 4, 4), (2, 3, 6), (1, 4, 8), (4, 4, 7), (0, 6, 8))

    def draw(self, random: Random) -> Exercise | None:
        query, row = (tuple(random.sample(values, 3)) for values in random.sample(self.WHOLE, 2))
        e = Exercise(features=tuple("xyz"), rows=(row,), query=query, metric=self.metric)
        e = shuffled(random, e)
        return e if distance(e) > 0.15 else None  # else rounding cos would spoil the answer

    def solve(self, e: Exercise) -> Number:
        right, dot = distance(e), dot_product(e)
        undivided = Term("That leaves out the lengths. Divide the sum of products by both.")
        slips = [
            Slip(1 - right, Term("That is cos, the similarity. The distance is 1 - cos.")),
            Slip(dot, undivided),
            Slip(1 - dot, undivided),
            *other_metrics(e, "euclidean"),
        ]
        return Number(right, slips=slips)

    def working(self, e: Exercise) -> Working:
        dot = short(dot_product(e))
        products = " + ".join(f"{a} × {b}" for a, b in zip(e.query, e.rows[0], strict=True))
        yield Note(_("The sum of products is {working}.").format(working=f"{products} = {dot}"))
        lengths = {row: short(sum(v * v for v in row) ** 0.5) for row in (e.query, *e.rows)}
        worked = [f"{squares(row)} = {length}" for row, length in lengths.items()]
        yield Note(_("The lengths are {lengths}.").format(lengths=listing(worked, last="and")))
        yield conclusion(e, f"1 - {dot} / ({' × '.join(lengths.values())})")


class Nearest(Kind):
    """The k nearest rows of a table."""

    traps = 3
    asks = (Term("With k={k}, which rows are the nearest neighbours of the query?"), UNSCALED)
    method = Term(
        "For each row, square its gaps from the query and add them. The rows with the smallest "
        "sums are the nearest, so you need no square roots."
    )

    def __init__(self, k: int) -> None:
        self.k = k

    def draw(self, random: Random) -> Exercise | None:
        e = scattered(random, self.k + 3, 2)
        for feature, value in enumerate(e.query):
            gaps = [abs(row[feature] - value) for row in e.rows]
            if max(gaps[: self.k]) <= min(gaps[self.k :]):
                return None  # this feature alone would give the answer
        return shuffled(random, e)._replace(k=self.k)

    def solve(self, e: Exercise) -> Rows:
        model = model_of(e)
        order = [e.names[n] for n in model.ranking(e.query).rows]
        gaps = dict(zip(e.names, model.gaps(e.query, model.rows).tolist(), strict=True))
        one_feature = Term("Those are the nearest in one feature alone. Use the gaps of both.")
        summed = Term("Those are the nearest by the sum of the gaps. Square the gaps first.")
        slips = [
            Slip(sorted(order, key=lambda name: gaps[name][0])[: e.k], one_feature),
            Slip(sorted(order, key=lambda name: gaps[name][1])[: e.k], one_feature),
            Slip(order[-e.k :], Term("Those are the farthest rows. Take the smallest distances.")),
            Slip(sorted(order, key=lambda name: sum(gaps[name]))[: e.k], summed),
            Slip(order[: e.k - 1], Term("Those are too few. Give exactly k rows.")),
            Slip(order[: e.k + 1], Term("Those are too many. Give exactly k rows.")),
        ]
        return Rows(sorted(order[: e.k]), e.names, slips=slips)

    def working(self, e: Exercise) -> Working:
        yield neighbour_table(e)
        names = listing([e.names[n] for n in vote_on(e).neighbours], last="and")
        yield Note(_("The nearest rows are {names}.").format(names=names))
