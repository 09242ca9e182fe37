"""How large a file may be."""

MOST_CLASSES = 5_000
