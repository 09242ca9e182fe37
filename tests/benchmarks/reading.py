"""From a file to a ready Dataset, beside pandas.read_csv, which only parses it."""

import gzip
from pathlib import Path

from tests.benchmarks.measure import apart, report, time_call

FASHION = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist


def write_fashion(path, part="train"):
    """Fashion-MNIST as a CSV file with a header and the label first. The other part is t10k."""
    labels = gzip.decompress((FASHION / f"{part}-labels-idx1-ubyte.gz").read_bytes())[8:]
    pixels = gzip.decompress((FASHION / f"{part}-images-idx3-ubyte.gz").read_bytes())[16:]
    digits = [str(value) for value in range(256)]
    with path.open("w") as file:
        print("label", *(f"pixel{n}" for n in range(1, 785)), sep=",", file=file)
        for row, label in enumerate(labels):
            cells = ",".join([digits[value] for value in pixels[784 * row : 784 * (row + 1)]])
            print(label, cells, sep=",", file=file)


def ours(path):
    from knn_repl.datasets.dataset import load

    return lambda: float(load(path, label="label").rows[:, -1].sum())


def pandas(path):
    import pandas as pd

    return lambda: float(pd.read_csv(path).iloc[:, -1].sum())


def run(folder):
    if not FASHION.is_dir():
        print("| Load Fashion-MNIST: install Debian's dataset-fashion-mnist | | | | |")
        return
    path = folder / "fashion-train.csv"
    if not path.exists():
        apart(write_fashion, path)
    own, peer = (apart(time_call, contender, path) for contender in (ours, pandas))
    assert own.answer == peer.answer
    report("Load Fashion-MNIST, 60,000 x 785", own, "pandas", peer)
