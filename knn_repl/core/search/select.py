"""Pick the smallest scores of each query, in the way that is fastest for their number."""

import numpy as np

from knn_repl.core.arrays import Floats, Ints, along

FEW = 12
MOST_TAGGED = 1 << 12  # more positions would take too many bits from the scores


def smallest(scores: Floats, count: int) -> tuple[Ints, Floats]:
    """The positions of each row's smallest scores, and a score that no other is under."""
    if count <= FEW:
        return _one_by_one(np.ascontiguousarray(scores), count)
    if scores.dtype == np.float32 and scores.shape[1] <= MOST_TAGGED:
        return _by_tags(scores, count)
    places = scores.argpartition(count - 1, axis=1)[:, :count]
    return places, along(scores, places[:, -1:])[:, 0]


def _one_by_one(scores: Floats, count: int) -> tuple[Ints, Floats]:
    cells, starts = scores.reshape(-1), np.arange(0, scores.size, scores.shape[1])
    places = np.empty((len(scores), count), int)
    for place in range(count):
        places[:, place] = best = scores.argmin(axis=1)
        largest = cells[starts + best]
        cells[starts + best] = np.inf
    return places, largest


def _by_tags(scores: Floats, count: int) -> tuple[Ints, Floats]:
    """Write each score's position into its last bits: sorting is much faster than argsorting."""
    lowest = scores.min(axis=1, keepdims=True)
    scores -= lowest
    keys, tag = scores.view(np.int32), (1 << (scores.shape[1] - 1).bit_length()) - 1
    keys &= ~tag  # floats from 0 up are in the same order as their bits
    keys |= np.arange(scores.shape[1], dtype=np.int32)
    keys.partition(count - 1, axis=1)
    best = np.sort(keys[:, :count], axis=1)
    above_lowest = (best[:, -1] & ~tag).view(np.float32).astype(float) * (1 - 1e-6)
    return (best & tag).astype(int), lowest[:, 0] + above_lowest
