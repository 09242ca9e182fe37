"""The tables for the benchmark: Fashion-MNIST, and generated ones."""

import gzip

import numpy as np

from tests.benchmarks.reading import FASHION

CLASSES = np.array(["alpha", "beta", "gamma"])


def table(shape, rows, features, seed=0):
    """Generated rows, and a target that depends noisily on the first feature."""
    dice, size, fixed = np.random.default_rng(seed), (rows, features), np.random.default_rng(99)
    centres = fixed.normal(size=(100, features))

    def correlated():
        """The n-th hidden factor has 1/n of the first one's deviation, in every feature."""
        mixing = fixed.normal(size=(features, features)) / np.arange(1, features + 1)[:, None]
        return dice.normal(size=size) @ mixing

    values = {
        "independent": lambda: dice.normal(size=size),
        "correlated": correlated,
        "clustered": lambda: 10 * centres[dice.integers(20, size=rows)] + dice.normal(size=size),
        "skewed": lambda: np.exp(correlated() / 1.3),
        "lognormal": lambda: dice.lognormal(size=size),
        "integer": lambda: dice.integers(17, size=size).astype(float),
        "duplicates": lambda: centres[dice.integers(100, size=rows)],
        "text": lambda: np.c_[
            dice.normal(size=(rows, features - 2)), dice.integers(4, size=(rows, 2))
        ],
    }[shape]()
    return values, values[:, 0] + dice.normal(size=rows) * values[:, 0].std() / 2


def classes_of(targets):
    return np.digitize(targets, np.quantile(targets, [1 / 3, 2 / 3]))


def search_data(shape, queries, rows, features, regression=False):
    """Training rows, their classes or targets, and queries."""
    if shape == "fashion":
        pixels = [
            _fashion(f"{part}-images-idx3", 16).reshape(-1, 784) for part in ("train", "t10k")
        ]
        labels = _fashion("train-labels-idx1", 8).astype(int)
        return pixels[0].astype(float), labels, pixels[1][:queries].astype(float)
    values, targets = table(shape, rows, features)
    truth = targets if regression else classes_of(targets)
    return values, truth, table(shape, queries, features, seed=1)[0]


def _fashion(name, header):
    content = gzip.decompress((FASHION / f"{name}-ubyte.gz").read_bytes())
    return np.frombuffer(content, np.uint8, offset=header)


def write_csv(path, rows, form, features=3):
    """Features and a label. `untidy` has quotes and missing values; `queries` no label."""
    import pandas as pd

    values, targets = table("independent", rows, features, seed=int(form == "queries"))
    frame = pd.DataFrame((10 * values).round(4), columns=[f"x{n}" for n in range(features)])
    if form == "untidy":
        frame = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.005)
    if form != "queries":
        frame["label"] = CLASSES[classes_of(targets)]
    frame.to_csv(path, index=False)
    if form == "untidy":
        text = path.read_text()
        for name in CLASSES:
            text = text.replace(name, f'"{name}"')
        path.write_text(text)
