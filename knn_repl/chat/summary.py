"""Now in chat/loading.py."""

from knn_repl.chat.loading import summary

__all__ = ["summary"]
