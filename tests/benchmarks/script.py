"""What a user would write instead: script.py query|predict|score|tune DATA.csv ARGUMENT..."""

import sys

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler


def read(path):
    data = pd.read_csv(path).dropna()
    labels = data.pop("label" if "label" in data else data.columns[-1])
    return data.to_numpy(float), labels.to_numpy()


def tune(rows, labels):
    """Search once for each fold, and count the votes for every k from that."""
    from sklearn.model_selection import StratifiedKFold

    names, labels = np.unique(labels, return_inverse=True)
    right = np.zeros(50)
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(rows, labels):
        scaler = MinMaxScaler().fit(rows[train])
        model = KNeighborsClassifier(50, n_jobs=-1).fit(
            scaler.transform(rows[train]), labels[train]
        )
        near = model.kneighbors(scaler.transform(rows[test]), return_distance=False)
        votes = np.eye(len(names), dtype=int)[labels[train][near]].cumsum(axis=1)
        right += (votes.argmax(axis=2) == labels[test, None]).sum(axis=0)
    print(right.max() / len(rows))


def main(job, path, *rest):
    rows, labels = read(path)
    if job == "tune":
        return tune(rows, labels)
    scaler = MinMaxScaler(copy=False)
    model = KNeighborsClassifier(5, n_jobs=None if job == "query" else -1)
    model.fit(scaler.fit_transform(np.require(rows, requirements="W")), labels)
    if job == "query":
        print("Verdict: likely", model.predict(scaler.transform([list(map(float, rest))]))[0])
    elif job == "score":
        queries, truth = read(rest[0])
        print((model.predict(scaler.transform(queries)) == truth).sum())
    else:
        queries = pd.read_csv(rest[0])
        queries["prediction"] = model.predict(scaler.transform(queries.to_numpy(copy=True)))
        queries.to_csv(rest[1], index=False)
    return None


main(*sys.argv[1:])
