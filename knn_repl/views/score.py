"""The end of a lesson."""

from knn_repl.language import _
from knn_repl.teaching.lessons.player import Score
from knn_repl.views.lines import Lines, prose


def show(score: Score, width: int) -> Lines:
    """The recap, then the score."""
    if score.recap:
        yield []
        yield [("heading", _("Recap"))]
    for point in score.recap:
        yield from prose(f"- {point}", width, indent="  ")
    if score.finished:
        message = _("Lesson finished. Score: {right} of {total} right at the first try.")
    else:
        message = _("Lesson stopped. Score: {right} of {total} right at the first try.")
    yield from prose(message.format(right=score.right, total=score.total), width, "verdict")
