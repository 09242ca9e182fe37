"""How large a file may be. Past these, it is refused before any real work."""

from knn_repl.refusal import Refusal

MOST_BYTES = 600_000_000  # also for a workbook once unpacked
MOST_LINES = 6_000_000
MOST_COLUMNS = 6_000
MOST_CLASSES = 5_000
LONGEST_LINE = 2_000_000  # characters
MOST_SHEET_CELLS = 30_000_000  # from A1 to the furthest cell, empty ones included


def check_limit(name: str, amount: int, limit: int, unit: str) -> None:
    """Refuse an amount that is past its limit."""
    if amount > limit:
        raise Refusal(f"{name} is over the limit of {limit:,} {unit}. Load a smaller part of it.")
