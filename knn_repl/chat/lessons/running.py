"""Moved."""

from knn_repl.chat.lesson import rehearse

__all__ = ["rehearse"]
