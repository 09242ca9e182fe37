"""The usual slips that both lessons and practice recognise."""

import math
from collections.abc import Iterator, Sequence

from knn_repl.language import Term
from knn_repl.teaching.answers.answer import Slip

ONLY_NEAREST = Term("That is the answer for k=1, where only the nearest row votes.")
WHOLE_VOTES = Term("That gives every equally far row a whole vote. Here they share.")


def distance_slips(gaps: Sequence[float], metric: str | float = "euclidean") -> Iterator[Slip]:
    """The usual wrong distances, given each feature's gap as the metric sees it."""
    gaps = [abs(float(gap)) for gap in gaps]
    if metric != "euclidean":
        message = Term("That is the Euclidean distance, but another metric is set.")
        yield Slip(math.hypot(*gaps), message)
        return
    squared = sum(gap * gap for gap in gaps)
    yield Slip(squared, Term("That is the squared distance. Take its square root."))
    yield Slip(sum(gaps), Term("That sums the gaps: the Manhattan distance. Square them first."))


def unscaled_slips(raw_gaps: Sequence[float], scaled: bool = True) -> Iterator[Slip]:
    """The Euclidean distance of a student who forgets the scaling, or else the weights."""
    distance = math.hypot(*raw_gaps)
    if scaled:
        yield Slip(distance, Term("That is the distance before scaling."))
        yield Slip(distance**2, Term("That is the squared distance before scaling."))
    else:
        yield Slip(distance, Term("That is the distance before weighting."))
        yield Slip(distance**2, Term("That is the squared distance before weighting."))
