"""Round steps, for the ticks of an axis and for moving a query."""

import math


def round_step(span: float, steps: int) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that covers the span in so many steps."""
    exponent = math.floor(math.log10(span / steps))
    sizes = (float(f"{digit}e{exponent}") for digit in (1, 2, 5, 10))
    return next(size for size in sizes if size * steps >= span * (1 - 1e-9))
