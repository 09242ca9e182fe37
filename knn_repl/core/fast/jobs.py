"""Ask a model about many queries: in batches, on every core, and with progress reports."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from knn_repl.core import checks
from knn_repl.core.arrays import Floats, Ints, Progress
from knn_repl.core.fast import threads
from knn_repl.core.fast.search import Batch
from knn_repl.core.missing import fill
from knn_repl.core.model import Model

WORK_FOR_THREADS = 1.5e8  # feature differences; ranking one neighbour costs as much as 6,000

Kind = TypeVar("Kind", bound=Model)
Result = TypeVar("Result")
Work = Callable[[Kind, Batch], Result]
Job = Iterator[tuple[Ints, Result]]  # a lazy search: the positions of some queries, and a result
Part = tuple[Kind, Floats | None, Ints]  # a model, some queries for it, and their positions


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

    def job(asked: Kind, batches: Iterator[Batch]) -> Job[Result]:
        for batch in batches:
            which = positions[batch.which]
            yield which, work(asked, batch._replace(which=which))

    checks.ks(ks, len(model.rows) - (queries is None))
    measure = measure or model.rules.voting != "uniform"
    for asked, values, which in _rounds(model) if queries is None else _by_unknowns(model, queries):
        for batches in asked.search.jobs(values, which, ks[-1], measure):
            yield job(asked, batches)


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
    done, large = 0, queries / rounds * (model.rows.size + 6000 * k) > WORK_FOR_THREADS
    ahead = 16 if model.rows.size < 1e7 else 2  # a waiting job keeps its model in memory
    with threads.plain_blas():  # its own threads would fight ours, and crawl on a busy machine
        for which, result in threads.run(jobs, large, ahead):
            yield which, result
            done += len(which)
            progress(done / queries)


def _rounds(model: Kind) -> Iterator[Part[Kind]]:
    """The rows to leave out, each with the model that is quickest to ask about it."""
    which = None
    for table, which in model.space.leaving_out.rounds():
        yield model.trained_on(table, model.truth, model.rules, model.weights), None, which
    if which is None:
        yield model, None, np.arange(len(model.rows))


def _by_unknowns(model: Kind, queries: Floats) -> Iterator[Part[Kind]]:
    """The queries that leave the same features unknown, with a model that ignores those."""
    if not checks.has_unknowns(queries, model.rows.shape[1]):
        yield model, queries, np.arange(len(queries))
        return
    patterns, pattern_of = np.unique(np.isnan(queries), axis=0, return_inverse=True)
    for number, unknown in enumerate(patterns):
        which = np.flatnonzero(pattern_of.ravel() == number)
        blind = model.changed(weights=model.weights * ~unknown)
        yield blind, fill(queries[which], model.rows[0]), which
