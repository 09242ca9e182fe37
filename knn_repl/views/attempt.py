"""Whether a practice answer was right."""

from knn_repl.language import _
from knn_repl.teaching.mastery import IN_A_ROW, Attempt
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import sentences


def show(attempt: Attempt, width: int) -> Lines:
    """A wrong answer is told its own mistake. A skipped one needs no comment."""
    if attempt.right is False:
        yield from prose(sentences(_("Not quite."), attempt.slip), width, "tie")
    elif attempt.right:
        if not attempt.streak:
            streak = _("Now try one without a hint.")
        elif attempt.streak <= IN_A_ROW:
            streak = _("That is {n} of {goal} in a row.").format(n=attempt.streak, goal=IN_A_ROW)
        else:
            streak = _("That is {n} in a row.").format(n=attempt.streak)
        yield from prose(sentences(_("Right."), streak), width, "verdict")
