"""Share numpy work among the processor's cores."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

CORES = min(os.cpu_count() or 1, 16)


def in_threads(work: Callable[[slice], None], parts: list[slice], at_least: int = 4) -> None:
    """Do the work for every part, each thread with a single BLAS thread.

    Starting threads pays only for `at_least` so many parts.
    """
    if len(parts) < at_least or CORES == 1:
        for part in parts:
            work(part)
        return
    from concurrent.futures import ThreadPoolExecutor

    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(CORES) as pool:
        list(pool.map(work, parts))


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
