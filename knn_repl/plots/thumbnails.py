"""Rows whose features are pixels, as small pictures side by side."""

import numpy as np

from knn_repl.core.arrays import Floats
from knn_repl.datasets.dataset import Dataset
from knn_repl.replies import Drawing
from knn_repl.wording import padded

INKS = " .+#@?"  # from no ink to the most; the last is an unknown pixel


def thumbnails(
    dataset: Dataset, pictures: list[tuple[tuple[str, str], Floats]], columns: int
) -> Drawing:
    """Each picture has a two-line caption. A pixel is two characters wide, so it looks square."""
    width, darkest = dataset.picture_width, max(feature.high for feature in dataset.features)
    repeat = 2 if 4 * width + 6 <= columns else 1
    size = min(width * repeat, columns - 2)
    across, lines = max(1, columns // (size + 3)), []
    for start in range(0, len(pictures), across):
        blocks = [
            [padded(" " + text, size + 2) for text in caption]
            + [f"|{row[:size]}|" for row in _rows(values, width, darkest, repeat)]
            for caption, values in pictures[start : start + across]
        ]
        lines += [[("", " ".join(parts))] for parts in zip(*blocks, strict=True)] + [[]]
    return Drawing("pictures", lines)


def _rows(values: Floats, width: int, darkest: float, repeat: int) -> list[str]:
    shades = np.rint((values / (darkest or 1)).clip(0, 1) * (len(INKS) - 2))
    pixels = np.nan_to_num(shades, nan=len(INKS) - 1).astype(int).reshape(-1, width)
    return ["".join(INKS[shade] * repeat for shade in row) for row in pixels]
