"""Questions on testing: leave-one-out, a confusion table, and the choice of k."""

from collections.abc import Sequence
from random import Random

import numpy as np

from knn_repl.core import knn, measures
from knn_repl.core.arrays import Floats
from knn_repl.language import Term, _
from knn_repl.replies import Note, Table
from knn_repl.teaching.answers import Answer, Number, Percentage, Rows, Slip
from knn_repl.teaching.questions.exercise import (
    CLASS,
    CLASSES,
    NAMES,
    ROW,
    TRAINING,
    VALIDATION,
    Exercise,
    Kind,
    Working,
    table,
)
from knn_repl.wording import listing

LEFT_OUT = Term("In leave-one-out, each row in turn is predicted from all the other rows.")
LAYOUT = Term("This table counts test rows by their true class and their predicted class.")
ERROR_RATE = Term("That is the share of wrong rows, the error rate.")
OWN_NEIGHBOUR = Term("That lets each row be its own neighbour. Leave the row out first.")


def neighbours(e: Exercise, row: int, left_out: bool = True) -> list[int]:
    """The k rows nearest to one of the rows. Unless it is left out, the first is the row itself."""
    order = sorted(range(len(e.rows)), key=lambda other: abs(e.rows[other][0] - e.rows[row][0]))
    return order[left_out:][: e.k]


def predictions(e: Exercise, left_out: bool = True) -> list[str]:
    """The class that each row is given. With two classes and an odd k, there is no tie."""
    voters = ([e.labels[n] for n in neighbours(e, row, left_out)] for row in range(len(e.rows)))
    return [knn.leaders(knn.vote(labels, [1] * e.k))[0] for labels in voters]


def missed(e: Exercise, left_out: bool = True) -> list[str]:
    """The names of the rows that get a wrong class."""
    rows = zip(e.names, e.labels, predictions(e, left_out), strict=True)
    return [name for name, label, predicted in rows if label != predicted]


class LeaveOneOut(Kind):
    """The accuracy on a tiny table."""

    k, traps = 1, 1
    asks = (LEFT_OUT, Term("With k={k}, what is the accuracy?"))
    method = Term(
        "Cover one row, and let the k nearest of the other rows vote on it. "
        "Compare the winner with the row's own class. Do this for every row."
    )

    def draw(self, random: Random) -> Exercise | None:
        values = sorted(random.sample(range(1, 25), 7))
        for value in values:  # the last neighbour must not be level with another row
            distances = sorted(abs(value - other) for other in values)
            if distances[self.k] in (distances[self.k - 1], distances[self.k + 1]):
                return None
        labels = tuple(random.sample(CLASSES[:2] * 4, 7))
        rows = tuple((value,) for value in values)
        e = Exercise(features=("x",), names=NAMES[:7], rows=rows, labels=labels, k=self.k)
        return e if 0 < len(missed(e)) <= 4 else None

    def solve(self, e: Exercise) -> Answer:
        wrong = len(missed(e))
        count = Term("That is the number of right rows. Divide it by the number of all rows.")
        slips = [
            Slip(1.0, OWN_NEIGHBOUR),
            Slip(wrong / len(e.rows), ERROR_RATE),
            Slip((len(e.rows) - wrong) / 100, count),
        ]
        return Percentage(1 - wrong / len(e.rows), slips=slips)

    def working(self, e: Exercise) -> Working:
        rows = []
        for n, predicted in enumerate(predictions(e)):
            names = ", ".join(e.names[other] for other in neighbours(e, n))
            result = Term("right") if predicted == e.labels[n] else Term("wrong")
            rows.append([e.names[n], names, predicted, e.labels[n], result])
        yield table([ROW, Term("neighbours"), Term("predicted"), CLASS, Term("result")], rows)
        working = f"{len(rows) - len(missed(e))} / {len(rows)} = {LeaveOneOut.solve(self, e).typed}"
        yield Note(_("The accuracy is {working}.").format(working=working))


class LeaveOneOutMistakes(LeaveOneOut):
    """The rows that leave-one-out gets wrong."""

    k, traps = 3, 2
    asks = (LEFT_OUT, Term("With k={k}, which rows get a wrong class?"))

    def solve(self, e: Exercise) -> Answer:
        wrong = missed(e)
        others = [name for name in e.names if name not in wrong]
        slips = [Slip(others, Term("Those are the rows that get the right class."))]
        if with_itself := missed(e, left_out=False):
            slips.append(Slip(with_itself, OWN_NEIGHBOUR))
        return Rows(wrong, e.names, slips=slips)


def scores_in(e: Exercise) -> tuple[float, Floats, Floats]:
    """The accuracy in a confusion table, and each class's precision and recall."""
    truth, winners = np.divmod(np.repeat(np.arange(9), np.ravel(e.rows)), 3)
    verdicts = measures.Verdicts(winners, truth[:0], truth[:0])  # with no ties
    precision, recall, _f1 = measures.precision_recall(truth, verdicts, 3)
    return float(verdicts.credit(truth).mean()), precision, recall


def added(counts: Sequence[int]) -> str:
    """Such as `3 + 4 = 7`, without zeros."""
    terms = [str(count) for count in counts if count]
    return f"{' + '.join(terms)} = {sum(counts)}" if terms[1:] else terms[0]


class Accuracy(Kind):
    """Read off a confusion table, whose rows are true classes and whose columns are predicted."""

    traps, has_focus = 1, False
    asks = (LAYOUT, Term("What is the accuracy?"))
    method = Term("Accuracy is the share of all test rows that were given their true class.")
    counted = Term("There are {among} test rows. Of these, {right} were given their true class.")

    def draw(self, random: Random) -> Exercise | None:
        def count(true: str, predicted: str) -> int:
            return random.randint(4, 15) if true == predicted else random.randint(0, 5)

        rows = tuple(tuple(count(true, predicted) for predicted in CLASSES) for true in CLASSES)
        focus = random.choice(CLASSES) if self.has_focus else ""
        e = Exercise(features=CLASSES, names=CLASSES, rows=rows, focus=focus)
        right, among = self.parts(e)
        return e if sum(right) < sum(among) else None

    def given(self, e: Exercise) -> Table:
        headers = [Term("predicted {name}", name=name) for name in e.features]
        rows = [[Term("true {name}", name=e.names[n]), *row] for n, row in enumerate(e.rows)]
        return table(["", *headers], rows)

    def parts(self, e: Exercise) -> tuple[Sequence[int], Sequence[int]]:
        """The counts above and below the line of the fraction."""
        return [row[n] for n, row in enumerate(e.rows)], list(map(sum, e.rows))

    def solve(self, e: Exercise) -> Answer:
        accuracy = scores_in(e)[0]
        return Percentage(accuracy, slips=[Slip(1 - accuracy, ERROR_RATE)])

    def working(self, e: Exercise) -> Working:
        right, among = self.parts(e)
        yield Note(str(self.counted).format(right=added(right), among=added(among), name=e.focus))
        working = f"{sum(right)} / {sum(among)} = {self.solve(e).typed}"
        yield Note(_("The share is {working}.").format(working=working))


class Precision(Accuracy):
    """One class's share of its column."""

    traps, has_focus = 3, True
    asks = (LAYOUT, Term("What is the precision of {name}?"))
    method = Term("Precision: of the rows predicted as this class, which share truly has it?")
    counted = Term(
        "{among} rows were predicted as {name}. Of these, {right} truly have that class."
    )

    def parts(self, e: Exercise) -> tuple[Sequence[int], Sequence[int]]:
        n = e.names.index(e.focus)
        return [e.rows[n][n]], [row[n] for row in e.rows]

    def pick(self, precision: float, recall: float) -> tuple[float, Slip]:
        """The score that is asked for, and the other one as a slip."""
        return precision, Slip(recall, Term("That is the recall, which divides by a row."))

    def solve(self, e: Exercise) -> Answer:
        n, (accuracy, precisions, recalls) = e.names.index(e.focus), scores_in(e)
        right, mixed_up = self.pick(float(precisions[n]), float(recalls[n]))
        slips = [
            mixed_up,
            Slip(accuracy, Term("That is the accuracy, over all the classes.")),
            Slip(e.rows[n][n] / sum(map(sum, e.rows)), Term("That divides by all the test rows.")),
        ]
        return Percentage(right, slips=slips)


class Recall(Precision):
    """One class's share of its row."""

    asks = (LAYOUT, Term("What is the recall of {name}?"))
    method = Term(
        "Recall: of the rows that truly have this class, which share was predicted as it?"
    )
    counted = Term(
        "{among} rows truly have the class {name}. Of these, {right} were predicted as it."
    )

    def parts(self, e: Exercise) -> tuple[Sequence[int], Sequence[int]]:
        n = e.names.index(e.focus)
        return [e.rows[n][n]], e.rows[n]

    def pick(self, precision: float, recall: float) -> tuple[float, Slip]:
        return recall, Slip(precision, Term("That is the precision, which divides by a column."))


class ChooseK(Kind):
    """The best k, from percentages on the training rows and on validation rows."""

    traps = 1
    method = Term(
        "A score on the training rows is too good, because each row finds itself. "
        "Judge k on the validation rows, which kNN has not seen."
    )

    def __init__(self, errors: bool) -> None:
        self.errors = errors  # whether the table holds error rates in place of accuracies

    def draw(self, random: Random) -> Exercise | None:
        ks = [1, *sorted(random.sample(range(3, 27, 2), 5))]
        best, peak = random.randint(1, 4), random.randint(78, 90)
        falls = sorted(random.sample(range(1, 14), 5))
        by_nearness = sorted(range(6), key=lambda n: abs(n - best) + random.random() / 2)
        validation = [peak - [0, *falls][by_nearness.index(n)] for n in range(6)]
        training = [100, *sorted(random.sample(range(peak + 1, 99), 5), reverse=True)]
        scores = zip(training, validation, strict=True)
        rows = tuple((100 - a, 100 - b) if self.errors else (a, b) for a, b in scores)
        return Exercise(features=(TRAINING, VALIDATION), names=tuple(map(str, ks)), rows=rows)

    def question(self, e: Exercise) -> str:
        if self.errors:
            return _(
                "The table gives the error rate for each k: the percentage of WRONG answers. "
                "Which k is best for new rows?"
            )
        return _("The table gives the accuracy for each k. Which k is best for new rows?")

    def given(self, e: Exercise) -> Table:
        rows = [[k, *(f"{n}%" for n in row)] for k, row in zip(e.names, e.rows, strict=True)]
        return table(["k", *e.features], rows)

    def ranked(self, e: Exercise, column: int) -> list[int]:
        """The values of k, best first by one of the columns."""
        scores = {int(k): row[column] for k, row in zip(e.names, e.rows, strict=True)}
        return sorted(scores, key=scores.__getitem__, reverse=not self.errors)

    def solve(self, e: Exercise) -> Answer:
        training = Term("That k is best on the training rows, where each row finds itself.")
        largest = Term("That is only the largest k. Larger is not always better.")
        most_errors = Term("That k makes the most errors. For an error rate, lower is better.")
        worst = most_errors if self.errors else Term("That k is the worst on the validation rows.")
        slips = [
            Slip(self.ranked(e, 0)[0], training),
            Slip(self.ranked(e, 1)[-1], worst),
            Slip(int(e.names[-1]), largest),
        ]
        return Number(self.ranked(e, 1)[0], slips=slips)

    def working(self, e: Exercise) -> Working:
        yield Note(_("Only the validation rows are new to kNN, so use that column."))
        message = _("From best to worst, it puts k in this order: {ks}.")
        yield Note(message.format(ks=listing(self.ranked(e, 1))))
