"""Build the core's model for a dataset."""

from collections.abc import Mapping

from knn_repl.core import Classifier, Regressor, Rules
from knn_repl.datasets.dataset import Dataset

AnyModel = Classifier | Regressor


def train(
    dataset: Dataset, rules: Rules | None = None, weights: Mapping[str, float] | None = None
) -> AnyModel:
    """A model of the dataset's rows. Rules and weights that are not given are the dataset's own."""
    rules = rules or Rules(scale=dataset.origin.card.scale, missing=dataset.missing)
    factors = [(weights or {}).get(own.name, own.card.weight) for own in dataset.features]
    text = [feature.words is not None for feature in dataset.features]
    if dataset.is_regression:
        return Regressor(dataset.rows, dataset.targets, rules, weights=factors, text=text)
    return Classifier(
        dataset.rows, dataset.labels, rules, weights=factors, text=text, classes=dataset.classes
    )


def unusual_weights(dataset: Dataset, model: AnyModel) -> dict[str, float]:
    """The weights that are not 1, by the features' names."""
    named = zip(dataset.names, model.weights.tolist(), strict=True)
    return {name: weight for name, weight in named if weight != 1}
