"""/tune: score every k, and with `all` every scale, metric and voting."""

from itertools import product
from typing import Any

from knn_repl.chat.arguments import Arguments, span, whole_number
from knn_repl.chat.command import LABEL, READING, Option, command
from knn_repl.chat.context import Context
from knn_repl.chat.methods import Method, part_size, read_method
from knn_repl.core import Classifier, evaluation, splits
from knn_repl.core.arrays import Ints, Progress, part_of
from knn_repl.core.rules import CHOICES
from knn_repl.language import Term
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies, Table, Tuning

USUAL_LAST_K = 30
VARIED = ("scale", "metric", "voting")
VARIANTS = list(product(*(CHOICES[name] for name in VARIED)))
OPTIMISM = (
    "The winner's score is optimistic, because the same rows chose it. For a fair one, add "
    "test=20%, which keeps rows out of the tuning and tests on them once."
)


@command(
    "tune",
    "[A-B] [all] [METHOD]",
    Term("score every k"),
    Term(
        "Tries k from A to B (1 to 30 by default), with a METHOD as for /evaluate. The best k"
        " has the most right answers; among equals, the smallest wins. With all, every scale,"
        " metric and voting is ranked too."
    ),
    options={
        "test": Option(Term("rows to keep out of the tuning for one final test: 20% or a count"))
    }
    | LABEL
    | READING,
    completes=("cv", "holdout", "first", "last", "loo", "train", "file", "<path>", "all"),
)
def tune(chat: Context, arguments: Arguments) -> Replies:
    """Find the best k and make it the default."""
    state, everything = chat.state, "all" in map(str.lower, arguments.words)
    model, lines, reserved = state.model, state.dataset.lines, None
    if "test" in arguments.options:
        size = part_size(arguments.options["test"], len(lines))
        reserved = splits.holdout(model.labels, size, state.seed)
        rest = splits.others(reserved, len(lines))
        model, lines = model.changed(keep=rest), lines[rest]
    ranges = [word for word in arguments.words if span(word)]
    method = read_method(chat, arguments.without("all", *ranges[:1]), model, lines)
    ks = k_range(ranges[0] if ranges else None, method.trial.training_rows(len(lines)))
    share = 1 + len(VARIANTS) // 2 if everything else 1  # score_ks does the work of two variants
    tuning = score_ks(chat, model, method, ks, part_of(chat.report, 0, share))
    chat.state = state._replace(k=tuning.best_k, offered_k=None, tuning=tuning)
    yield tuning
    yield from map(Note, method.warnings)
    if everything:
        yield from _rank_settings(chat, model, method, ks)
    if reserved is not None:
        yield _final_test(state.model, reserved, tuning.best_k)
    elif not chat.backstage:  # a lesson lets the student think of this first
        yield Note(OPTIMISM)


def k_range(typed: str | None, most: int) -> range:
    """The values of k that `A-B` stands for, or the usual ones."""
    first, last = span(typed or "") or ("1", str(min(USUAL_LAST_K, most)))
    start, end = (
        whole_number(k, "k", 1, most, " (the training rows of this test)") for k in (first, last)
    )
    if start > end:
        raise Refusal(f"Write the smaller k first: {end}-{start}.")
    return range(start, end + 1)


def score_ks(
    chat: Context, model: Classifier, method: Method, ks: range, progress: Progress
) -> Tuning:
    """Each k's score on the tested rows, beside its score on the training rows."""
    tested = evaluation.scores(model, method.trial, ks, part_of(progress, 0, 2))
    if len(method.trial.splits) == 1:
        model = model.changed(keep=splits.others(method.trial.tested, len(model.rows)))
    own_rows = evaluation.on_training_rows(model.labels)
    trained = evaluation.scores(model, own_rows, ks, part_of(progress, 1, 2))[:, 0].tolist()
    total = len(method.lines)
    scores = [
        {"k": k, "right": right, "wrong": wrong, "tied": tied, "accuracy": right / total,
         "training_accuracy": own / len(model.rows)}
        for k, (right, wrong, tied), own in zip(ks, tested.tolist(), trained, strict=True)
    ]  # fmt: skip
    settings = {**model.rules._asdict(), "weights": chat.state.weights()}
    return Tuning(method.description, settings, ks[int(tested[:, 0].argmax())], total, scores)


def _rank_settings(chat: Context, model: Classifier, method: Method, ks: range) -> Replies:
    rows: list[list[Any]] = []
    for number, values in enumerate(VARIANTS):
        variant = model.with_rules(**dict(zip(VARIED, values, strict=True)))
        progress = part_of(chat.report, number + 2, len(VARIANTS) + 2)
        right = evaluation.scores(variant, method.trial, ks, progress)[:, 0]
        best = int(right.max())
        rows.append([*values, ks[int(right.argmax())], best, f"{best / len(method.lines):.1%}"])
    rows.sort(key=lambda row: -row[-2])
    headers = [*VARIED, "k", "right", "accuracy"]
    yield Table("ranking", "Every setting with its best k:", headers, rows)
    winner, now = dict(zip(headers, rows[0], strict=True)), model.rules._asdict()
    if changes := [f"/set {name} {winner[name]}" for name in VARIED if winner[name] != now[name]]:
        yield Note(f"To use the winner: {', '.join(changes)}, /k {winner['k']}")


def _final_test(model: Classifier, reserved: Ints, k: int) -> Note:
    trial = evaluation.on_splits(model.labels, [reserved])
    right, total = int(evaluation.scores(model, trial, range(k, k + 1))[0, 0]), len(reserved)
    low, high = evaluation.wilson_interval(right, total)
    return Note(
        f"Final test of k={k} on {total:,} rows that had no part in choosing it: {right:,} right, "
        f"{right / total:.1%} (95% interval {low:.1%} to {high:.1%}). This is the score to report."
    )
