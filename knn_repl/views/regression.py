"""The report of a regressor's test."""

from knn_repl.analysis.cautions import method_sentence
from knn_repl.analysis.evaluate import RegressionReport
from knn_repl.language import _
from knn_repl.replies import Record
from knn_repl.views.evaluation import chosen, settings_lines
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import format_value


def show(test: RegressionReport, width: int) -> Lines:
    """The errors, each with its meaning, and those of always guessing the mean."""
    own, usual = figures(test._asdict()), figures(test.baseline)
    mae = _("MAE {mae}: on average, an estimate is this far from the true value.")
    rmse = _("RMSE {rmse}: like MAE, but large errors count more.")
    r2 = (
        _("R² has no value here, because the true values are all the same.")
        if test.r2 is None
        else _("R² {r2}: 1 is perfect, and 0 is no better than the true values' mean.")
    )
    baseline = _("Baseline, always guessing the training mean: MAE {mae}, RMSE {rmse}.")
    parts = {
        "method": prose(str(method_sentence(test.split)), width),
        "settings": settings_lines(test.settings, width, test.k),
        "mae": prose(mae.format(**own), width, "verdict"),
        "rmse": prose(rmse.format(**own), width),
        "r2": prose(r2.format(**own), width),
        "baseline": prose(baseline.format(**usual), width),
    }
    return chosen(parts, test.parts)


def figures(errors: Record) -> dict[str, str]:
    """MAE, RMSE and R² as they are shown."""
    r2 = errors["r2"] and round(errors["r2"], 5)  # a share, so tiny values are just 0
    values = {"mae": errors["mae"], "rmse": errors["rmse"], "r2": r2}
    return {name: format_value(value, 5) for name, value in values.items()}
