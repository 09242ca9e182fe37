"""The end of a lesson."""

from knn_repl.replies import Score
from knn_repl.views.lines import Lines, prose


def show(score: Score, width: int) -> Lines:
    """The recap, then the score."""
    if score.recap:
        yield []
        yield [("heading", "Recap")]
    for point in score.recap:
        yield from prose(f"- {point}", width, indent="  ")
    ending = "Lesson finished" if score.finished else "Lesson stopped"
    yield from prose(
        f"{ending}. Score: {score.right} of {score.total} right at the first try.", width, "verdict"
    )
