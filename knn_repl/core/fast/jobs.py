"""Ask a model about many queries: in batches, on every core, and with progress reports."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from knn_repl.core import checks
from knn_repl.core.arrays import Floats, Ints, Progress
from knn_repl.core.fast import threads
from knn_repl.core.fast.search import Batch, Search
from knn_repl.core.missing import fill
from knn_repl.core.model import Model
from knn_repl.core.space import Space

NEIGHBOUR_COST = 6000  # ranking one neighbour takes as long as so many feature differences

Kind = TypeVar("Kind", bound=Model)
Result = TypeVar("Result")
Work = Callable[[Kind, Batch], Result]
Job = Iterator[tuple[Ints, Result]]  # a lazy search: the positions of some queries, and a result
Part = tuple[Search, Floats | None, Ints]  # a search, some queries for it, and their positions


def answers(
    model: Kind,
    queries: Floats,
    k: int,
    work: Work[Kind, Result],
    progress: Progress,
    measure: bool = False,
) -> Job[Result]:
    """Search for the queries, and do some work with each batch of them."""
    everything = jobs(model, queries, np.arange(len(queries)), range(k, k + 1), work, measure)
    return run(everything, model, len(queries), k, progress)


def jobs(
    model: Kind,
    queries: Floats | None,
    positions: Ints,
    ks: range,
    work: Work[Kind, Result],
    measure: bool,
) -> Iterator[Job[Result]]:
    """Lazy searches that can run side by side. Results and batches carry the given positions.

    With no queries, every training row is asked about while it is left out. Uniform votes need
    only the order of the rows, so then the work gets true distances only with `measure`.
    """
    checks.ks(ks, len(model.rows) - (queries is None))
    measure = measure or model.rules.voting != "uniform"
    parts = _rounds(model) if queries is None else _by_unknowns(model, queries)
    for search, values, which in parts:
        for batches in search.jobs(values, positions[which], ks[-1], measure):
            yield ((batch.which, work(model, batch)) for batch in batches)


def run(
    jobs: Iterator[Job[Result]],
    model: Model,
    queries: int,
    k: int,
    progress: Progress,
    rounds: int = 1,
) -> Job[Result]:
    """Carry out the jobs for so many queries, on every core if each round is large."""
    # Freeing one large block teaches Linux's allocator to keep memory between batches. Fresh pages
    # for each batch can double the time.
    np.empty(30 << 20, np.uint8)
    done, work = 0, queries / rounds * (model.rows.size + NEIGHBOUR_COST * k)
    ahead = 16 if model.rows.size < 1e7 else 2  # a waiting job keeps its model in memory
    with threads.plain_blas():  # its own threads would fight ours, and crawl on a busy machine
        for which, result in threads.run(jobs, work > threads.LARGE_JOB, ahead):
            yield which, result
            done += len(which)
            progress(done / queries)


def _rounds(model: Model) -> Iterator[Part]:
    """The rows to leave out, each with the search that is quickest for it."""
    which = None
    for table, which in model.space.leaving_out.rounds():
        yield Search(Space(table, model.rules, model.weights, model.text)), None, which
    if which is None:
        yield model.search, None, np.arange(len(model.rows))


def _by_unknowns(model: Model, queries: Floats) -> Iterator[Part]:
    """The queries that leave the same features unknown, with a search that ignores those."""
    if not checks.has_unknowns(queries, model.rows.shape[1]):
        yield model.search, queries, np.arange(len(queries))
        return
    patterns, pattern_of = np.unique(np.isnan(queries), axis=0, return_inverse=True)
    for number, unknown in enumerate(patterns):
        which = np.flatnonzero(pattern_of.ravel() == number)
        yield Search(model.space.without(unknown)), fill(queries[which], model.rows[0]), which
