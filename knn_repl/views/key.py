"""A student's right answers."""

from knn_repl.teaching.homework.papers import Key
from knn_repl.views.lines import Lines


def show(key: Key, width: int) -> Lines:
    """Nothing, since the teacher's screen may be on a projector. They are for --json."""
    return iter(())
