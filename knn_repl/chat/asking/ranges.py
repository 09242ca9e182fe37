"""Remark on values far outside the data, and on a swap that would explain them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from knn_repl.datasets.dataset import Feature
from knn_repl.wording import listing

MOST_SWAPPED = 100  # features that are tried in pairs


def range_notes(features: list[Feature], values: Sequence[float]) -> Iterator[str]:
    """One note, if any value is far out."""
    far = [
        n for n, feature in enumerate(features) if not feature.words and feature.is_far(values[n])
    ]
    if not far:
        return
    feature, rest = features[far[0]], [features[n].name for n in far[1:]]
    note = f"{feature.name} {feature.text(values[far[0]])} is far outside the data ({feature.span})"
    if rest:
        note += f", and so {'is' if len(rest) == 1 else 'are'} {listing(rest, 3, 'and')}"
    yield f"{note}.{_swap_question(features, values, set(far))}"


def _swap_question(features: list[Feature], values: Sequence[float], far: set[int]) -> str:
    def fits(value: int, feature: int) -> bool:
        return features[feature].low <= values[value] <= features[feature].high

    numeric = [n for n, feature in enumerate(features[:MOST_SWAPPED]) if not feature.words]
    for a, b in combinations(numeric, 2):
        if {a, b} >= far and fits(a, b) and fits(b, a):
            return f" Did you swap {features[a].name} and {features[b].name}?"
    return ""
