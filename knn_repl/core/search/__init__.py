"""The fast search. Callers need only Search.nearest."""

from knn_repl.core.search.nearest import Search

__all__ = ["Search"]
