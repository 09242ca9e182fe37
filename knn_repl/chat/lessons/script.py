"""Moved."""

from knn_repl.teaching.lessons.script import read_lesson

__all__ = ["read_lesson"]
