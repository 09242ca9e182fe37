"""Scenes of a test's results."""

import numpy as np

from knn_repl.analysis.cautions import method_sentence
from knn_repl.analysis.evaluate import Evaluation
from knn_repl.analysis.tune import Tuning
from knn_repl.language import _
from knn_repl.plots.scene import Matrix, Panel, Scene, number_axis
from knn_repl.wording import sentences

MOST_TRUE, MOST_OTHERS = 20, 5  # classes in a confusion table


def error_curves(name: str, tuning: Tuning) -> Scene:
    """Training and validation error against k."""
    ks = np.array([score["k"] for score in tuning.scores], float)
    keys = (f"training_{tuning.measure}", tuning.measure)
    errors = np.array([score[key] for key in keys for score in tuning.scores])
    if tuning.measure == "accuracy":
        errors = 100 - 100 * errors
    panel = Panel(
        number_axis("k", ks[0], ks[-1], whole=True),
        number_axis("RMSE" if tuning.measure == "rmse" else _("error (%)"), 0, errors.max() or 1),
        np.tile(ks, 2),
        errors,
        np.arange(2).repeat(len(ks)),
        star=(tuning.best_k, errors[len(ks) + tuning.best_k - int(ks[0])]),
        joined=True,
    )
    title, best = _("{name}: error against k"), _("best k, {k}").format(k=tuning.best_k)
    legend = [_("training"), _("validation")]
    notes = [str(method_sentence(tuning.split, tuning=True))]
    return Scene(title.format(name=name), legend, [panel], notes, best)


def confusion(name: str, test: Evaluation) -> Matrix:
    """True classes against predicted ones; only the largest if there are many."""
    cells, ties = test.confusion, test.ties
    largest = set(sorted(cells, key=lambda true: -test.classes[true]["rows"])[:MOST_TRUE])
    rows = [true for true in cells if true in largest]
    guessed = {guess for true in rows for guess, count in cells[true].items() if count}
    columns = rows + sorted(guessed - largest)[:MOST_OTHERS]
    counts = [
        [cells[true].get(guess, 0) for guess in columns] + [ties.get(true, 0)] * bool(ties)
        for true in rows
    ]
    title = sentences(
        _("{name}: {share:.1%} right with k={k}.").format(name=name, share=test.accuracy, k=test.k),
        method_sentence(test.split),
        _("The {n} largest classes are drawn.").format(n=MOST_TRUE) * (len(rows) < len(cells)),
    )
    return Matrix(title, rows, columns + [_("(tie)")] * bool(ties), np.array(counts))
