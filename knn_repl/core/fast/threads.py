"""Share numpy work among the processor's cores, so that Ctrl-C still stops it at once."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, takewhile
from typing import Any, TypeVar

from knn_repl.core.arrays import slices

CORES = min(os.cpu_count() or 1, 16)
WORKER = "knn_repl"  # how our threads' names begin
LARGE_JOB = 1.5e8  # feature differences; a smaller job gains nothing from threads

Result = TypeVar("Result")


def run(
    jobs: Iterable[Iterator[Result]], in_threads: bool = True, ahead: int = 2
) -> Iterator[Result]:
    """The results of all the jobs, in order. A job is a lazy iterator whose steps are short.

    Up to `ahead` jobs for each core are prepared while earlier ones run.
    """
    if not in_threads or CORES == 1 or threading.current_thread().name.startswith(WORKER):
        yield from chain.from_iterable(jobs)
        return
    from concurrent.futures import Future, ThreadPoolExecutor, wait

    pool, stopped = ThreadPoolExecutor(CORES, WORKER), threading.Event()
    running: deque[Future[list[Result]]] = deque()

    def finish_oldest() -> list[Result]:
        while not wait([running[0]], 0.1).done:  # Windows ignores Ctrl-C during an endless wait
            pass
        return running.popleft().result()

    try:
        for job in jobs:
            running.append(pool.submit(list, takewhile(lambda _: not stopped.is_set(), job)))
            while running and (len(running) > ahead * CORES or running[0].done()):
                yield from finish_oldest()
        while running:
            yield from finish_oldest()
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)


def even_parts(count: int, size: int, large: bool) -> list[slice]:
    """Cut range(count) into parts of at most `size`. The cores share a large job equally."""
    if large:
        even = math.ceil(count / CORES / math.ceil(count / CORES / size))
        size = min(size, even + -even % 128)  # the tiles of a search stay whole
    return slices(count, size)


def for_each(work: Callable[[slice], None], parts: list[slice]) -> None:
    """Do the work for every part, in threads if there are enough parts."""
    shares = (parts[start::CORES] for start in range(CORES))
    deque(run((map(work, share) for share in shares), len(parts) >= 8), maxlen=0)


def plain_blas() -> Any:
    """A context in which numpy's matrix products start no threads of their own."""
    return _blas().limit(limits=1)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
