"""The settings that decide a vote."""

import math
from typing import Any, NamedTuple

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": math.inf}
CHOICES = {
    "scale": ("minmax", "zscore", "sigmoid", "none"),
    "metric": tuple(POWERS),
    "voting": ("uniform", "distance"),
    "equidistant": ("share", "first", "all"),
    "ties": ("ask", "nearest"),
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

    @property
    def power(self) -> float:
        """The metric as a Minkowski p."""
        return POWERS[self.metric] if isinstance(self.metric, str) else float(self.metric)

    def changed(self, **settings: Any) -> "Rules":
        """These rules with other values for some settings."""
        return self._replace(**settings)

    def check(self) -> None:
        """Raise ValueError for a value that its setting does not take."""
        for name, value in self._asdict().items():
            is_power = name == "metric" and not isinstance(value, str) and value >= 1
            if value not in CHOICES[name] and not is_power:
                raise ValueError(f"{name} must be one of {CHOICES[name]}, not {value!r}")
