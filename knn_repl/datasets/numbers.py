"""Moved to reading.numbers."""

from knn_repl.datasets.reading.numbers import *  # noqa: F403
