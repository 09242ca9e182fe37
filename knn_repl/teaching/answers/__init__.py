"""Read and judge typed answers, for lessons, practice and homework alike."""

from knn_repl.teaching.answers.answer import Answer, Slip
from knn_repl.teaching.answers.names import TIE, Option, Rows, Votes, Word
from knn_repl.teaching.answers.numbers import Number, Percentage

__all__ = ["TIE", "Answer", "Number", "Option", "Percentage", "Rows", "Slip", "Votes", "Word"]
