"""The score of every k."""

from knn_repl.analysis.cautions import method_sentence
from knn_repl.analysis.tune import Tuning
from knn_repl.language import _
from knn_repl.replies import Record
from knn_repl.views.evaluation import chosen, settings_lines
from knn_repl.views.lines import Lines, prose
from knn_repl.views.regression import figures
from knn_repl.views.table import grid
from knn_repl.wording import format_number

MOST_ROWS = 50


def show(tuning: Tuning, width: int) -> Lines:
    """Training and validation side by side, and the winner."""
    method = prose(str(method_sentence(tuning.split, tuning=True)), width)
    settings = settings_lines(tuning.settings, width)
    yield from chosen({"method": method, "settings": settings}, tuning.parts)
    yield from _table(tuning, width)
    best = _("Best k: {k}, now the default. Among equal scores the smallest k wins.")
    yield from chosen({"best": prose(best.format(k=tuning.best_k), width, "verdict")}, tuning.parts)


def _table(tuning: Tuning, width: int) -> Lines:
    every = -(-len(tuning.scores) // MOST_ROWS)
    cells = _errors if tuning.measure == "rmse" else _accuracies
    wanted = ("", *(tuning.parts or ("training", "counts", "best")))
    rows = [
        [
            ("", "k", str(score["k"])),
            *cells(score),
            ("best", "", _("best") if score["k"] == tuning.best_k else ""),
        ]
        for place, score in enumerate(tuning.scores)
        if place % every == 0 or score["k"] == tuning.best_k
    ]
    headers = [header for part, header, text in rows[0] if part in wanted]
    texts = [[text for part, header, text in row if part in wanted] for row in rows]
    yield from grid(headers, texts, width)
    if every > 1:
        message = _("One k in {every} is shown; a range of up to {most} shows each.")
        yield from prose(message.format(every=every, most=MOST_ROWS), width, "quiet")


def _accuracies(score: Record) -> list[tuple[str, str, str]]:
    """For each cell: its part of the report, its header and its text."""
    return [
        ("training", _("training"), f"{score['training_accuracy']:.1%}"),
        ("", _("validation"), f"{score['accuracy']:.1%}"),
        ("counts", _("right"), f"{score['right']:,}"),
        ("counts", _("wrong"), f"{score['wrong']:,}"),
        ("counts", _("tied"), f"{score['tied']:,}"),
    ]


def _errors(score: Record) -> list[tuple[str, str, str]]:
    shown = figures(score)
    return [
        ("training", _("training RMSE"), format_number(score["training_rmse"], 5)),
        ("", _("validation RMSE"), shown["rmse"]),
        ("counts", "MAE", shown["mae"]),
        ("counts", "R²", shown["r2"]),
    ]
