import pytest

from knn_repl.core import leaving_out
from knn_repl.core.fast import gaps, index, products, search, tree

SEARCHES = ["every row", "tree", "scan", "bounds"]


def force(kind, set_value):
    """Make small tables use one kind of search, with small tiles, cells and batches."""
    set_value(search, "SMALL_JOB", 10**9 if kind == "every row" else 0)
    set_value(search, "tree_pays", lambda *_: kind == "tree")
    set_value(search, "few_kinds", lambda *_: kind == "bounds")
    set_value(index, "MOST_PAIRS", 1000)
    set_value(leaving_out, "ROWS_FOR_ROUNDS", 0 if kind == "scan" else 1000)
    set_value(tree, "LEAF", 4)
    for name, value in {"HEIGHT": 8, "TILE": 500, "CELL": 4}.items():
        set_value(products, name, value)
    set_value(products, "group_size", lambda rows, _, k: min(rows // k, 3 if k % 3 else 1))
    set_value(gaps, "RUN", 5)
    for module in (products, gaps):
        set_value(module, "ENOUGH_VARIANCE", -1)
        set_value(
            module, "sketch_may_pay", lambda points, *_: kind == "bounds" and points.plain > 1
        )


@pytest.fixture(params=SEARCHES)
def forced(request, monkeypatch):
    force(request.param, monkeypatch.setattr)
    return request.param_index
