"""The final test after tuning."""

from knn_repl.analysis.tune import FinalTest
from knn_repl.language import _, ngettext
from knn_repl.views.evaluation import settings_lines
from knn_repl.views.lines import Lines, prose
from knn_repl.views.regression import figures
from knn_repl.wording import sentences


def show(test: FinalTest, width: int) -> Lines:
    """The score to report, and the settings that earned it."""
    if test.measure == "rmse":
        fields = figures(test.score)
        message = ngettext(
            "Final test of k={k} on {n:,} row that had no part in choosing it: "
            "MAE {mae}, RMSE {rmse}, R² {r2}.",
            "Final test of k={k} on {n:,} rows that had no part in choosing it: "
            "MAE {mae}, RMSE {rmse}, R² {r2}.",
            test.total,
        )
    else:
        fields = test.score | dict(zip(("low", "high"), test.score["interval"], strict=True))
        message = ngettext(
            "Final test of k={k} on {n:,} row that had no part in choosing it: {right:,} right, "
            "{accuracy:.1%} (95% interval {low:.1%} to {high:.1%}).",
            "Final test of k={k} on {n:,} rows that had no part in choosing it: {right:,} right, "
            "{accuracy:.1%} (95% interval {low:.1%} to {high:.1%}).",
            test.total,
        )
    score = message.format(k=test.k, n=test.total, **fields)
    ties = _("A tie of two counts as half right.") if test.score.get("tied") else ""
    yield from prose(sentences(score, ties, _("This is the score to report.")), width)
    yield from settings_lines(test.settings, width, test.k)
