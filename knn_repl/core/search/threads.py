"""Share numpy work among the processor's cores.

BLAS and OpenMP have threads of their own, which would fight ours, so they are held to one each.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

CORES = min(os.cpu_count() or 1, 16)
WORKER = "knn_repl"  # how our threads' names begin

Part = TypeVar("Part")
Result = TypeVar("Result")


def in_threads(work: Callable[[slice], None], parts: list[slice], at_least: int = 4) -> None:
    """Do the work for every part. Starting threads pays only for `at_least` so many parts."""
    list(map(work, parts) if len(parts) < at_least else results(work, parts))


def results(work: Callable[[Part], Result], parts: Sequence[Part]) -> Iterator[Result]:
    """map(work, parts) on every core. Work that is already on one of our threads stays there."""
    if CORES == 1 or threading.current_thread().name.startswith(WORKER):
        yield from map(work, parts)
        return
    from concurrent.futures import ThreadPoolExecutor

    with one_thread("blas"), ThreadPoolExecutor(CORES, WORKER) as pool:
        yield from pool.map(work, parts)


def one_thread(kind: str) -> Any:
    """A context that holds "blas", or this thread's "openmp", to a single thread."""
    return _libraries(kind).limit(limits=1)


@cache
def _libraries(kind: str) -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api=kind)
