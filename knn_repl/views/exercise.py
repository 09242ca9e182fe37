"""A question of practice or homework."""

from knn_repl.plots import characters
from knn_repl.plots.scene import grid_scene
from knn_repl.teaching.questions import kind_of
from knn_repl.teaching.questions.choice import lettered
from knn_repl.teaching.questions.exercise import Exercise
from knn_repl.views import table
from knn_repl.views.lines import Lines, prose

PLOT_LINES = 15


def show(e: Exercise, width: int) -> Lines:
    """What is asked, and its table, plot or options."""
    if e.options:
        for line in e.text.splitlines():
            yield from prose(line, width)
        for letter, option in lettered(e).items():
            yield from prose(f"  {letter}  {option}", width, indent="     ")
        return
    kind = kind_of(e)
    yield from prose(kind.question(e), width)
    if kind.is_picture:
        scene = grid_scene("", ("x", "y"), list(e.rows), list(e.labels), query=e.query)
        yield from characters.draw(scene, width, PLOT_LINES)
    else:
        yield []
        yield from table.show(kind.given(e), width)
