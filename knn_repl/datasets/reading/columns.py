"""A column of a file."""

from knn_repl.datasets.columns import Column

__all__ = ["Column"]
