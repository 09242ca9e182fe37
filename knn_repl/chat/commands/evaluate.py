"""/evaluate and /mistakes."""

from typing import Any, NamedTuple

import numpy as np

from knn_repl.chat.arguments import Arguments, whole_number
from knn_repl.chat.command import LABEL, READING, SHOW, K, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.chat.methods import Method, read_method
from knn_repl.chat.state import State
from knn_repl.core import TIE, Classifier, evaluation
from knn_repl.core.arrays import Ints
from knn_repl.datasets.dataset import Dataset
from knn_repl.language import Term
from knn_repl.refusal import Refusal
from knn_repl.replies import Evaluation, Note, Replies, Table, Tip


class Outcome(NamedTuple):
    """A test that was run."""

    method: Method
    k: int
    predicted: Ints
    model: Classifier
    dataset: Dataset

    def name(self, number: int) -> str | None:
        """A class's name; None for a tie."""
        return None if number == TIE else self.method.classes[number]


@command(
    "evaluate",
    "[METHOD] [k=N] [rows]",
    Term("test the classifier"),
    Term(
        "METHOD is cv N (N folds; the default is cv 10), holdout P (a random part), first P, "
        "last P, loo (leave one out), train (the training rows themselves) or file PATH. P is"
        " 10% or a count of rows. Random splits keep the classes' shares and follow /set "
        "seed. With rows, each prediction is listed beside the truth."
    ),
    options=K | SHOW | LABEL | READING,
    completes=("cv", "holdout", "first", "last", "loo", "train", "file", "<path>", "rows"),
)
def evaluate(chat: Context, arguments: Arguments) -> Replies:
    """Test the classifier and report the result."""
    listed = "rows" in map(str.lower, arguments.words)
    method = read_method(
        chat, arguments.without("rows"), chat.state.model, chat.state.dataset.lines
    )
    outcome = run_test(chat, method, arguments.options.get("k", str(chat.state.k)))
    if listed:
        yield _predictions(outcome, rows_to_show(chat, arguments, len(method.lines), 100))
    yield (result := report(chat.state, outcome))
    yield from map(Note, method.warnings)
    if result.right < result.total and chat.gives_tips:
        yield Tip("/mistakes lists the rows that were wrong or tied.")


def run_test(chat: Context, method: Method, typed_k: str) -> Outcome:
    """Classify the tested rows, and remember how it went."""
    state = chat.state
    most = method.trial.training_rows(len(state.dataset.lines))
    k = whole_number(typed_k, "k=", 1, most, " (the training rows of this test)")
    predicted = evaluation.predictions(state.model, method.trial, k, chat.report)
    outcome = Outcome(method, k, predicted, state.model, state.dataset)
    chat.state = state._replace(outcome=outcome)
    return outcome


def report(state: State, outcome: Outcome) -> Evaluation:
    """Every figure about a test."""
    truth, predicted, names = outcome.method.trial.truth, outcome.predicted, outcome.method.classes
    total, right, tied = len(truth), int((truth == predicted).sum()), int((predicted == TIE).sum())
    counts = np.bincount(truth, minlength=len(names))
    precision, recall, f1 = evaluation.class_scores(truth, predicted, len(names))
    scores = {"precision": precision, "recall": recall, "f1": f1}
    cells = evaluation.confusion(truth, predicted, len(names))
    involved = sorted({number for cell in cells for number in cell} - {TIE})
    commonest = _commonest_in_training(outcome)
    return Evaluation(
        method=outcome.method.description,
        k=outcome.k,
        settings={**outcome.model.rules._asdict(), "weights": state.weights()},
        right=right,
        wrong=total - right - tied,
        tied=tied,
        total=total,
        accuracy=right / total,
        interval=evaluation.wilson_interval(right, total),
        baseline=float(counts[commonest] / total),
        commonest=names[commonest],
        balanced_accuracy=float(np.nanmean(recall)),
        confusion=_named_confusion(cells, {c: names[c] for c in involved}),
        ties={names[true]: count for (true, guess), count in cells.items() if guess == TIE},
        classes={
            names[c]: {"rows": int(counts[c])}
            | {key: None if np.isnan(s[c]) else float(s[c]) for key, s in scores.items()}
            for c in involved
        },
    )


def _named_confusion(
    cells: dict[tuple[int, int], int], names: dict[int, str]
) -> dict[str, dict[str, int]]:
    """Zeros are written out, unless there are very many classes."""
    zeros = dict.fromkeys(names.values(), 0) if len(names) <= 100 else {}
    confusion = {names[true]: dict(zeros) for true in dict.fromkeys(true for true, _ in cells)}
    for (true, guess), count in cells.items():
        if guess != TIE:
            confusion[names[true]][names[guess]] = count
    return confusion


def _commonest_in_training(outcome: Outcome) -> int:
    """The baseline, too, may learn only from the training rows. Among equals it takes the best."""
    trial, size = outcome.method.trial, len(outcome.method.classes)
    tested = np.bincount(trial.truth, minlength=size)
    trained = np.bincount(outcome.model.labels, minlength=size) - tested * (len(trial.splits) == 1)
    return int(np.lexsort((-tested, -trained))[0])


def _predictions(outcome: Outcome, shown: int) -> Table:
    method, rows = outcome.method, []
    for line, guess, true in zip(
        method.lines[:shown].tolist(), outcome.predicted, method.trial.truth, strict=False
    ):
        result = "right" if guess == true else "tied" if guess == TIE else "wrong"
        rows.append([line, outcome.name(guess) or "", outcome.name(true), result])
    return Table(
        "predictions", "", ["line", "predicted", "true", "result"], rows, len(method.lines) - shown
    )


@command(
    "mistakes",
    "",
    Term("list the rows that the last test got wrong"),
    Term("Tied rows are listed too. To look into one, type row N and then /why."),
    most_words=0,
    options=SHOW,
)
def mistakes(chat: Context, arguments: Arguments) -> Replies:
    """The wrong and tied rows of the last test."""
    outcome = chat.state.outcome
    if outcome is None:
        raise Refusal("There is no test to look at yet. Run /evaluate first.")
    method, trial, dataset = outcome.method, outcome.method.trial, outcome.dataset
    failed = np.flatnonzero(outcome.predicted != trial.truth)
    if not len(failed):
        yield Note("The last test had no mistakes.")
        return
    rows: list[list[Any]] = []
    source = dataset.rows if trial.queries is None else trial.queries
    for place in failed[: rows_to_show(chat, arguments, len(failed))]:
        true, guess = outcome.name(trial.truth[place]), outcome.name(outcome.predicted[place])
        values = dataset.shown(source[trial.tested[place]])
        rows.append([int(method.lines[place]), true, guess or "(tie)", *values])
    caption = f"Wrong or tied with k={outcome.k}, tested on {method.description}:"
    headers = ["line", "true", "predicted", *dataset.names]
    yield Table("mistakes", caption, headers, rows, len(failed) - len(rows))
    opener = f"row {rows[0][0]}" if trial.queries is None else "its values"
    if chat.gives_tips:
        yield Tip(f"To look into one, type {opener}, then {outcome.k} for k, then /why.")
