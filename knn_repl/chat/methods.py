"""Turn a typed test method, such as `cv 10` or `first 10%`, into a trial."""

from typing import NamedTuple

import numpy as np

from knn_repl.chat.arguments import Arguments, whole_number
from knn_repl.chat.context import Context
from knn_repl.core import Classifier, evaluation, splits
from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.dataset import Dataset
from knn_repl.datasets.new_rows import NewRows, read_new_rows, recoded
from knn_repl.datasets.numbers import parse_number
from knn_repl.datasets.options import READ_OPTIONS
from knn_repl.datasets.spelling import word_codes
from knn_repl.refusal import Refusal, unknown
from knn_repl.wording import clipped, counted, listing

NAMES = ("cv", "holdout", "first", "last", "loo", "train", "file")
FLATTERS = (
    "This score flatters: each test row is also a training row, so it is its own nearest "
    "neighbour and votes for itself. /evaluate cv 10 tests on unseen rows."
)


class Method(NamedTuple):
    """A trial, in words and in lines of a file."""

    trial: evaluation.Trial
    description: str
    lines: Ints  # of the tested rows
    classes: list[str]  # the training classes, then any that only the tested rows have
    warnings: list[str]


def read_method(chat: Context, arguments: Arguments, model: Classifier, lines: Ints) -> Method:
    """The method that the words name, for a classifier whose rows are on these lines."""
    name, *rest = arguments.words or ["cv"]
    if (name := name.lower()) not in NAMES:
        raise unknown("test method", name, NAMES)
    if name == "file":
        return _other_file(chat, arguments)
    for option in sorted({"label", *READ_OPTIONS} & set(arguments.options)):
        raise Refusal(
            f"{option}= says how to read a file, so it goes only with the method file PATH."
        )
    if len(rest) > (name not in ("loo", "train")):
        raise Refusal(
            f"'{clipped(rest[-1])}' does not go with {name}. /help evaluate shows the methods."
        )
    if name != "train" and len(lines) < 2:
        raise Refusal("A test needs at least two rows: one to train on and one to test. Add rows.")
    trial, description = _trial(name, "".join(rest), model.labels, chat.state.seed)
    warnings = [FLATTERS] if name == "train" else _lopsided(trial, model, name)
    return Method(trial, description, lines[trial.tested], model.classes, warnings)


def part_size(typed: str, rows: int) -> int:
    """How many rows `10%` or `100` stands for, leaving at least one on each side."""
    if not typed.endswith("%"):
        return whole_number(typed, "The test part", 1, rows - 1, " (or a share such as 10%)")
    share = parse_number(typed)
    if share is None or not 0 < share < 100:
        raise Refusal(f"The test part must be above 0% and below 100%, not '{clipped(typed, 20)}'.")
    return min(rows - 1, max(1, round(rows * share / 100)))


def _trial(name: str, size: str, labels: Ints, seed: int) -> tuple[evaluation.Trial, str]:
    rows = len(labels)
    if name == "loo":
        return evaluation.leave_one_out(labels), "leave-one-out"
    if name == "train":
        return evaluation.on_training_rows(labels), "the training rows themselves"
    if name == "cv":
        count = whole_number(size, "The number of folds", 2, rows) if size else min(10, rows)
        trial = evaluation.on_splits(labels, splits.folds(labels, count, seed))
        return trial, f"{count}-fold cross-validation (seed {seed})"
    count = part_size(size or "10%", rows)
    if name == "holdout":
        tested = splits.holdout(labels, count, seed)
        which = f"a random {counted(count, 'row')} (seed {seed})"
    else:
        tested = np.arange(count) + (0 if name == "first" else rows - count)
        which = f"the {name} {counted(count, 'row')}"
    return evaluation.on_splits(labels, [tested]), f"{which}, trained on the other {rows - count:,}"


def _lopsided(trial: evaluation.Trial, model: Classifier, name: str) -> list[str]:
    """Name the classes that a split never trains on or never tests."""
    names = np.array(model.classes, object)
    counts = np.bincount(model.labels, minlength=len(names))
    if name in ("cv", "loo"):
        single = listing(names[counts == 1].tolist())
        return [f"With only one row, these classes can never be right: {single}."] if single else []
    tested = np.bincount(trial.truth, minlength=len(names))
    warnings = _never_seen(names[(tested == counts) & (counts > 0)].tolist())
    if untested := names[tested == 0].tolist():
        warnings.append(f"Never tested: {listing(untested)}.")
    if warnings and name != "holdout" and np.count_nonzero(np.diff(model.labels)) < 2 * len(names):
        warnings.append("The file is sorted by class. holdout and cv give every class its share.")
    return warnings


def _never_seen(names: list[str]) -> list[str]:
    return [f"Never seen in training, so never predicted: {listing(names)}."] if names else []


def _other_file(chat: Context, arguments: Arguments) -> Method:
    if len(arguments.words) < 2:
        raise Refusal("The method file needs a path, as in: file test.csv")
    dataset, fill = chat.state.dataset, chat.state.model.rules.missing == "fill"
    path = chat.files.source(arguments.path(1))
    new = read_new_rows(path, dataset, arguments.options, fill, chat.report)
    table, (truth, strangers) = new.table, _true_classes(new, dataset)
    problems = dict.fromkeys(np.flatnonzero(np.isnan(truth)).tolist(), "no label") | new.problems
    usable = splits.others(np.array(list(problems), int), len(truth))
    reasons = listing([f"line {table.lines[row]}: {problems[row]}" for row in sorted(problems)], 3)
    if not len(usable):
        raise Refusal(f"No row of {table.name} can be tested ({reasons}). Fix the file.")
    warnings = [f"Left out {counted(len(problems), 'test row')} ({reasons})."] if problems else []
    warnings += new.remarks + _never_seen(strangers)
    warnings += [FLATTERS] if table.source.data == dataset.opened.table.source.data else []
    trial = evaluation.on_new_rows(new.queries[usable], truth[usable].astype(int))
    classes = dataset.classes + strangers
    return Method(trial, f"the rows of {table.name}", table.lines[usable], classes, warnings)


def _true_classes(new: NewRows, dataset: Dataset) -> tuple[Floats, list[str]]:
    """Each row's class number, and the classes that the dataset lacks, which are numbered last."""
    if new.label is None:
        raise Refusal(
            f"{new.table.name} has no column {dataset.label_name}. "
            "Name one with label=, or use /predict."
        )
    column = new.table.as_words(new.label)
    words = column.words or []
    known = word_codes(words, dataset.classes)
    strangers = [word for word, code in zip(words, known, strict=True) if code is None]
    return recoded(column.values, words, dataset.classes + strangers), strangers
