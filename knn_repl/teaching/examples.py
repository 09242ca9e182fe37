"""What the glossary can say from the loaded dataset: examples, and what its names mean."""

from collections.abc import Iterator

import numpy as np

from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.language import Term, _, own_text
from knn_repl.teaching.glossary import mentions
from knn_repl.wording import format_number, listing, sentences

# Each is given for the entries that are listed before it.
EXAMPLES = {
    ("feature", "query"): Term("In {data}, the features are {features}."),
    ("dataset", "row"): Term(
        "In {data}, the rows are on lines {first} to {last}. /rows shows them."
    ),
    ("class", "label"): Term("In {data}, the label is {label}, and its classes are {classes}."),
    ("target", "regression"): Term("In {data}, the target is {target}."),
    ("baseline",): Term("In {data}, the commonest class is {commonest}, with {share} of the rows."),
    ("minmax", "scaling"): Term(
        "In {data}, {feature} runs from {low} to {high}. With min-max scaling, {value} becomes "
        "({value} - {low}) / ({high} - {low}) = {minmax}."
    ),
    ("z-score",): Term(
        "In {data}, the z-score of {value} for {feature} is ({value} - {mean}) / {deviation} = {z}."
    ),
    ("mean", "median", "deviation"): Term(
        "In {data}, {feature} has the mean {mean}, the median {median} and the deviation "
        "{deviation}."
    ),
}


def example(key: str, dataset: Dataset) -> Iterator[str]:
    """An example for a glossary entry, if there is one that suits this dataset."""
    for keys, text in EXAMPLES.items():
        if key in keys:
            try:
                yield str(text).format(**_about_table(dataset), **_about_numbers(dataset))
            except KeyError:  # such as a class, where the dataset has a target
                return


def about_name(text: str, dataset: Dataset) -> str:
    """What the dataset says of a feature or class that the text mentions; or nothing."""
    names = [*dataset.names, *(name for name in dataset.classes if len(name) > 1)]
    found = [n for n in names if mentions(text, str(n)) or mentions(text, str(own_text(n)))]
    if not found:
        return ""
    if (name := max(found, key=len)) in dataset.names:
        return _about_feature(dataset.features[dataset.names.index(name)])
    wording = dataset.origin.card.classes.get(name)
    message = _("{name} is a class. It means: {wording}.") if wording else _("{name} is a class.")
    return message.format(name=name, wording=wording)


def _about_feature(feature: Feature) -> str:
    if feature.words:
        values = _("Its values are {words}.").format(words=listing(feature.words, last="and"))
    else:
        low, high = (format_number(end, 6) for end in (feature.low, feature.high))
        values = _("Its values run from {low} to {high}.").format(low=low, high=high)
    meaning = listing([text for text in (feature.card.prompt, feature.card.unit) if text])
    if meaning:
        start = _("{name} is a feature: {meaning}.").format(name=feature.name, meaning=meaning)
    else:
        start = _("{name} is a feature.").format(name=feature.name)
    return sentences(start, values)


def _about_table(dataset: Dataset) -> dict[str, object]:
    facts: dict[str, object] = {
        "data": dataset.origin.name,
        "features": listing(dataset.names, 5, "and"),
        "first": dataset.lines[0],
        "last": dataset.lines[-1],
    }
    if dataset.is_regression:
        return facts | {"target": dataset.label_name}
    commonest, rows = next(iter(dataset.class_counts().items()))
    facts |= {"label": dataset.label_name, "classes": listing(dataset.classes, 5, "and")}
    return facts | {"commonest": commonest, "share": f"{rows / len(dataset.lines):.0%}"}


def _about_numbers(dataset: Dataset) -> dict[str, object]:
    """Figures of the first numeric feature that varies."""
    for feature, column in zip(dataset.features, dataset.rows.T, strict=True):
        if not feature.words and feature.low < feature.high:
            values = column[~np.isnan(column)]
            figures = {"value": values[0], "low": feature.low, "high": feature.high}
            figures |= {"mean": values.mean(), "median": np.median(values)}
            figures |= {"deviation": values.std(), "z": (values[0] - values.mean()) / values.std()}
            figures |= {"minmax": (values[0] - feature.low) / (feature.high - feature.low)}
            shown = {name: format_number(float(value), 4) for name, value in figures.items()}
            return {"feature": feature.name, **shown}
    return {}
