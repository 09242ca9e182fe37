"""Build the core's model for a dataset."""

from collections.abc import Mapping

from knn_repl.core import Classifier, Rules
from knn_repl.datasets.dataset import Dataset

Model = Classifier


def train(
    dataset: Dataset, rules: Rules | None = None, weights: Mapping[str, float] | None = None
) -> Model:
    """A model of the dataset's rows. Rules and weights that are not given are its card's."""
    return Classifier(
        dataset.rows,
        dataset.labels,
        rules or Rules(scale=dataset.origin.card.scale, missing=dataset.missing),
        weights=[(weights or {}).get(f.name, f.card.weight) for f in dataset.features],
        text=[feature.words is not None for feature in dataset.features],
        classes=dataset.classes,
    )
