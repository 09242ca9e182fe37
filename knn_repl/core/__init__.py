"""k nearest neighbours as a small library: numpy arrays in and out, and no I/O.

>>> classifier = Classifier([[1.0], [2.0], [9.0]], ["low", "low", "high"])
>>> classifier.classify([3.0], k=3).votes
{'low': 2, 'high': 1}

To learn the algorithm, read knn.py. Then read scaling.py and metrics.py, and see how model.py,
classifier.py and regressor.py put them together. ranking.py, close_votes.py, paper.py and exact.py
keep rounding error from deciding anything. You never need to read fast/.
"""

from knn_repl.core.classifier import Classifier, Tally, Vote, Votes
from knn_repl.core.fast.tally import TIE
from knn_repl.core.model import Model
from knn_repl.core.regressor import Average, Regressor
from knn_repl.core.rules import Rules

__all__ = [
    "TIE",
    "Average",
    "Classifier",
    "Model",
    "Regressor",
    "Rules",
    "Tally",
    "Vote",
    "Votes",
]
