"""Generated tables for the benchmark."""

import numpy as np

CLASSES = np.array(["alpha", "beta", "gamma"])


def table(shape, rows, features, seed=0):
    """Rows of the given shape, with three classes that depend noisily on the first feature."""
    dice, size = np.random.default_rng(seed), (rows, features)
    centres = np.random.default_rng(99).normal(size=(100, features))
    values = {
        "gaussian": lambda: dice.normal(size=size),
        "clustered": lambda: 10 * centres[dice.integers(20, size=rows)] + dice.normal(size=size),
        "skewed": lambda: dice.lognormal(size=size),
        "integer": lambda: dice.integers(17, size=size).astype(float),
        "duplicates": lambda: centres[dice.integers(100, size=rows)],
        "text": lambda: np.c_[
            dice.normal(size=(rows, features - 2)), dice.integers(4, size=(rows, 2))
        ],
    }[shape]()
    noisy = values[:, 0] + dice.normal(size=rows) * values[:, 0].std() / 2
    return values, np.digitize(noisy, np.quantile(noisy, [1 / 3, 2 / 3]))


def write_csv(path, rows, form="clean", shape="gaussian", seed=0):
    """Three features and a label. `untidy` has quotes and gaps; `long` has 17 digits."""
    import pandas as pd

    values, labels = table(shape, rows, 3, seed)
    frame = pd.DataFrame(
        10 * values if form == "long" else (10 * values).round(4), columns=list("abc")
    )
    if form == "untidy":
        frame = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.005)
    if form != "queries":
        frame["label"] = CLASSES[labels]
    frame.to_csv(path, index=False)
    if form == "untidy":
        text = path.read_text()
        for name in CLASSES:
            text = text.replace(name, f'"{name}"')
        path.write_text(text)
