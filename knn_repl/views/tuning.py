"""The score of every k."""

from knn_repl.replies import Tuning
from knn_repl.views.evaluation import settings_text
from knn_repl.views.lines import Lines, prose
from knn_repl.views.table import grid

MOST_ROWS = 50


def show(tuning: Tuning, width: int) -> Lines:
    """Training and validation side by side, and the winner."""
    yield from prose(f"Validated on {tuning.method}.", width)
    yield from prose(f"Settings: {settings_text(tuning.settings)}.", width, indent="  ")
    every = -(-len(tuning.scores) // MOST_ROWS)
    rows = [
        [
            str(score["k"]),
            f"{score['training_accuracy']:.1%}",
            f"{score['accuracy']:.1%}",
            *(f"{score[key]:,}" for key in ("right", "wrong", "tied")),
            "best" if score["k"] == tuning.best_k else "",
        ]
        for place, score in enumerate(tuning.scores)
        if place % every == 0 or score["k"] == tuning.best_k
    ]
    yield from grid(["k", "training", "validation", "right", "wrong", "tied", ""], rows, width)
    if every > 1:
        yield from prose(
            f"One k in {every} is shown; a range of up to {MOST_ROWS} shows each.", width, "quiet"
        )
    yield from prose(
        f"Best k: {tuning.best_k}, now the default. Among equal scores the smallest k wins.",
        width,
        "verdict",
    )
