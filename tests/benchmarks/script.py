"""What a user would write instead: script.py DATA.csv (VALUE... | QUERIES.csv OUT.csv)."""

import sys

import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

data, rest = pd.read_csv(sys.argv[1]).dropna(), sys.argv[2:]
scaler = MinMaxScaler()
model = KNeighborsClassifier(5, n_jobs=-1 if rest[0].endswith(".csv") else None)
model.fit(scaler.fit_transform(data.iloc[:, :-1].to_numpy()), data.iloc[:, -1])
if rest[0].endswith(".csv"):
    queries = pd.read_csv(rest[0])
    queries["prediction"] = model.predict(scaler.transform(queries.to_numpy()))
    queries.to_csv(rest[1], index=False)
else:
    print("Verdict: likely", model.predict(scaler.transform([list(map(float, rest))]))[0])
