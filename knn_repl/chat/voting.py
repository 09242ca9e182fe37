"""What the live view still calls."""

from knn_repl.analysis import query as queries
from knn_repl.analysis.verdict import conclude as verdict_of
from knn_repl.chat.state import State

__all__ = ["largest_k", "verdict_of"]


def largest_k(state: State, query: queries.Query | None) -> int:
    """How many rows can vote on the query."""
    return queries.largest_k(state.dataset, query)
