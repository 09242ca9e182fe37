"""The settings that decide a vote or an estimate."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

CHOICES = {
    "scale": ("minmax", "zscore", "sigmoid", "none"),
    "metric": ("euclidean", "manhattan", "chebyshev", "cosine", "hamming"),
    "voting": ("uniform", "distance", "squared"),
    "equidistant": ("share", "first", "all"),
    "ties": ("ask", "nearest", "name"),
    "missing": ("skip", "fill"),
}


class Rules(NamedTuple):
    """One value from CHOICES for each setting; the metric may also be a Minkowski p."""

    scale: str = "minmax"
    metric: str | float = "euclidean"
    voting: str = "uniform"
    equidistant: str = "share"
    ties: str = "ask"
    missing: str = "skip"

    def changed(self, **settings: Any) -> "Rules":
        """These rules with other values for some settings."""
        return self._replace(**settings)

    def check(self) -> None:
        """Raise ValueError for a value that its setting does not take."""
        for name, value in self._asdict().items():
            is_power = name == "metric" and not isinstance(value, str) and value >= 1
            if value not in CHOICES[name] and not is_power:
                raise ValueError(f"{name} must be one of {CHOICES[name]}, not {value!r}")


DEFAULT_RULES = Rules()


def by_name(names: Iterable[Any]) -> list[Any]:
    """Class names in scikit-learn's order: as numbers if all are numbers, and else as text."""
    ordered = sorted(names)
    try:
        numbers = all(math.isfinite(float(name)) for name in ordered)
    except (TypeError, ValueError):
        numbers = False
    return sorted(ordered, key=float) if numbers else ordered
