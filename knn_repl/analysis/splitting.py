"""Choose the rows that a test asks about, and the rows that it may learn from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knn_repl.analysis import cautions
from knn_repl.analysis.cautions import SEEN_BEFORE, Method
from knn_repl.analysis.model import AnyModel
from knn_repl.core import evaluation, splits
from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.dataset import Dataset
from knn_repl.datasets.new_rows import NewRows, true_classes, true_values
from knn_repl.datasets.spelling import position
from knn_repl.language import Term, _, ngettext
from knn_repl.refusal import Refusal

METHODS = tuple(cautions.TESTED_ON)
NO_ROWS = np.empty(0, int)


class Split(NamedTuple):
    """The rows to test, with what a report needs to know about them."""

    dataset: Dataset
    plan: evaluation.Plan
    method: Method
    lines: Ints  # of the tested rows, in their file
    classes: list[str]  # the dataset's, then any that only the tested rows have
    warnings: list[str]
    reserved: Ints = NO_ROWS  # rows kept for a final test; the plan counts only the others
    names: Sequence[str] = ()  # of tested rows from another file

    @property
    def description(self) -> str:
        """The method as JSON names it, in every language: `leave-one-out`."""
        return cautions.method_sentence(self.method).removeprefix("Tested on ").removesuffix(".")

    def without_reserved(self, model: AnyModel) -> AnyModel:
        """The model that the plan is about."""
        if not len(self.reserved):
            return model
        return model.changed(keep=splits.others(self.reserved, len(model.rows)))

    def values(self, place: int) -> Floats:
        """The features of a tested row."""
        rows, row = self.plan.queries, place
        if rows is None:
            rows, row = self.dataset.rows, int(self.dataset.lines.searchsorted(self.lines[place]))
        values: Floats = rows[row]
        return values

    @property
    def row_headers(self) -> list[str]:
        """The headers of the columns that say which row is meant."""
        named = self.plan.queries is None or self.names
        return self.dataset.row_headers[: None if named else 1]

    def row_cells(self, place: int) -> list[object]:
        """A tested row's line, and its name if it has one."""
        line = int(self.lines[place])
        if self.plan.queries is None:
            return list(self.dataset.row_cells(line))
        return [line, *self.names[place : place + 1]]


def split_rows(
    dataset: Dataset,
    method: str = "cv",
    size: float | None = None,
    *,
    seed: int = 0,
    reserve: float = 0,
) -> Split:
    """Test a dataset on its own rows.

    size: the folds of `cv`, or the part that `holdout`, `shuffle`, `first` or `last` tests.
    reserve: a part to keep out altogether, for a final test.
    A part is a count of rows, or a share below 1.
    """
    kept, reserved = _reserve(dataset, reserve, seed)
    strata, rows = _strata(dataset)[kept], len(kept)
    truth = (dataset.targets if dataset.is_regression else dataset.labels)[kept]
    if method != "train":
        require_two_rows(rows)
    if method in ("loo", "train"):
        plan = (evaluation.leave_one_out if method == "loo" else evaluation.on_training_rows)(truth)
    else:
        plan = evaluation.on_splits(truth, _tested_parts(method, size, strata, seed))
    facts = Method(name=method, tested=len(plan.tested), trained=plan.training_rows(rows))
    if method == "cv":
        facts["folds"] = len(plan.splits)
    if method in ("cv", "holdout", "shuffle"):
        facts["seed"] = seed
    warnings: list[str] = [SEEN_BEFORE] if method == "train" else []
    if method != "train" and not dataset.is_regression:
        warnings += cautions.lacking_classes(method, strata, plan.tested, dataset.classes)
    lines = dataset.lines[kept][plan.tested]
    return Split(dataset, plan, facts, lines, dataset.classes, warnings, reserved)


def split_file(dataset: Dataset, new: NewRows, *, seed: int = 0, reserve: float = 0) -> Split:
    """Test a dataset on the rows of another file."""
    kept, reserved = _reserve(dataset, reserve, seed)
    if dataset.is_regression:
        truth, strangers, remarks = true_values(new, dataset), list[str](), list[str]()
    else:
        truth, strangers, remarks = true_classes(new, dataset)
    usable, warnings = _testable_rows(new, truth)
    filled = cautions.count_filled(new.queries[usable])
    warnings += [*new.remarks, *remarks, *cautions.filled_rows(filled)]
    warnings += cautions.never_seen(strangers)
    warnings += [SEEN_BEFORE] if new.file.source.data == dataset.file.source.data else []
    known = truth[usable] if dataset.is_regression else truth[usable].astype(int)
    plan = evaluation.on_new_rows(new.queries[usable], known)
    facts = Method(name="file", tested=len(usable), trained=len(kept))
    facts |= {"file": new.file.name, "left_out": len(truth) - len(usable), "filled": filled}
    column = position(dataset.name_header, new.file.names) if dataset.name_header else None
    cells = [] if column is None else new.file.verbatim([column])[0]
    names = [cells[row] for row in usable.tolist()] if cells else []
    lines, classes = new.file.lines[usable], dataset.classes + strangers
    return Split(dataset, plan, facts, lines, classes, warnings, reserved, names)


def require_two_rows(rows: int) -> None:
    """Refuse to split fewer."""
    if rows < 2:
        raise Refusal(
            _("A test needs at least two rows: one to train on and one to test. Add rows.")
        )


def part_size(part: float, rows: int, method: str = "holdout") -> int:
    """How many rows a count or a share stands for. At least one row stays on each side."""
    require_two_rows(rows)
    if not 0 < part < rows:
        raise ValueError(f"a part must be a share below 1, or a count below {rows}, not {part}")
    if part >= 1:
        return int(part)
    rounded = math.ceil if method == "shuffle" else round  # scikit-learn rounds up
    return min(rows - 1, max(1, int(rounded(part * rows))))


def _strata(dataset: Dataset) -> Ints:
    """The groups that each get their share of a random split."""
    return np.zeros(len(dataset.lines), int) if dataset.is_regression else dataset.labels


def _reserve(dataset: Dataset, part: float, seed: int) -> tuple[Ints, Ints]:
    """The rows that stay, and those that are kept for a final test."""
    rows = len(dataset.lines)
    reserved = splits.holdout(_strata(dataset), part_size(part, rows), seed) if part else NO_ROWS
    return splits.others(reserved, rows), reserved


def _tested_parts(method: str, size: float | None, strata: Ints, seed: int) -> list[Ints]:
    rows = len(strata)
    if method == "cv":
        if size is not None and not 2 <= size <= rows:
            raise ValueError(f"cv needs from 2 to {rows} folds, not {size}")
        return splits.folds(strata, int(size or min(10, rows)), seed)
    count = part_size(size or (0.25 if method == "shuffle" else 0.1), rows, method)
    match method:
        case "holdout":
            return [splits.holdout(strata, count, seed)]
        case "shuffle":
            return [splits.shuffle(rows, count, seed)]
        case "first":
            return [np.arange(count)]
        case "last":
            return [np.arange(rows - count, rows)]
    raise ValueError(f"method must be one of {METHODS[:-1]}, not {method!r}")


def _testable_rows(new: NewRows, truth: Floats) -> tuple[Ints, list[str]]:
    """The rows that have both an answer and a truth, and a note about any others."""
    unlabelled = np.flatnonzero(np.isnan(truth)).tolist()
    problems = dict.fromkeys(unlabelled, Term("no label")) | new.problems
    usable = splits.others(np.array(list(problems), int), len(truth))
    count, reasons = len(problems), cautions.first_reasons(new, problems)
    if not len(usable):
        message = _("No row of {name} can be tested ({reasons}). Fix the file.")
        raise Refusal(message.format(name=new.file.name, reasons=reasons))
    message = ngettext(
        "Left out {n:,} test row ({reasons}).", "Left out {n:,} test rows ({reasons}).", count
    )
    return usable, [message.format(n=count, reasons=reasons)] if count else []
