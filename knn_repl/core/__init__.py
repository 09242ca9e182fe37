"""The classifier as a small library: numpy arrays in and out, and no I/O.

>>> classifier = Classifier([[1.0], [2.0], [9.0]], ["low", "low", "high"])
>>> classifier.classify([3.0], k=3).votes
{'low': 2, 'high': 1}

To read the algorithm, start with classifier.py and vote.py.
"""

from knn_repl.core.classifier import Classifier, Vote, Votes
from knn_repl.core.rules import Rules
from knn_repl.core.vote import TIE

__all__ = ["TIE", "Classifier", "Rules", "Vote", "Votes"]
