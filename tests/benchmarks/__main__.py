"""Run knn_repl beside its peers: python -m tests.benchmarks [GROUP ...]."""

import compileall
import csv
import json
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import reading
from tests.benchmarks.measure import (
    PRODUCT,
    ROOT,
    apart,
    call,
    report,
    report_alone,
    time_launch,
    timed,
)

SCRIPT = [sys.executable, str(ROOT / "tests/benchmarks/script.py")]
PEERS = {"scikit_learn": "scikit-learn", "faiss": "faiss"}
COMMANDS = [
    "/why",
    "/flip",
    "/describe",
    "/code",
    "/plot",
    "/plot regions",
    "/evaluate",
    "/evaluate loo",
    "/tune",
]
notes = []  # where answers could not be compared


def sample(folder, rows, form="clean", features=3):
    path = folder / f"{form}-{rows}-{features}.csv"
    if not path.exists():
        apart(call, "samples", "write_csv", path, rows, form, features)
    return path


def json_reply(output, kind):
    return next(reply for reply in map(json.loads, output.splitlines()) if reply["type"] == kind)


def race(title, data, peers=("scikit_learn",), **rules):
    """Predict beside the fastest of the peers. Every row must agree, unless a tie explains it."""
    ours = timed("knn_repl", data, rules)
    timings = {peer: timed(peer, data, rules) for peer in peers}
    for peer, timing in timings.items():
        tied = apart(call, "contenders", "disputes", data, rules, ours.answer, timing.answer, peer)
        if tied:
            notes.append(f"{title}: {tied:,} of {data[1]:,} rows, against {PEERS[peer]}.")
    fastest = min(peers, key=lambda peer: timings[peer].seconds)
    report(title, ours, PEERS[fastest], timings[fastest])


def launch(folder):
    jobs = [("cars", ROOT / "data/cars.csv", "cars", "400 15")]
    for rows, form in [(1000, "clean"), (10**6, "clean"), (10**6, "untidy")]:
        path = sample(folder, rows, form)
        jobs.append((f"a file of {rows:,} x 3, {form}", path, f"{path} label=label", "25 1 1"))
    for name, path, load, query in jobs:
        ours = time_launch(PRODUCT, f"{load}\n{query}\n5\n")
        peer = time_launch([*SCRIPT, "query", path, *query.split()])
        assert peer.answer.strip() + " (" in ours.answer
        report(f"Launch to verdict, {name}", ours, "script", peer)

    data, queries = sample(folder, 100_000), sample(folder, 100_000, "queries")
    outputs = folder / "ours.csv", folder / "theirs.csv"
    typed = f"{data} label=label\n/set ties name\n/predict {queries} to={outputs[0]} force=yes\n"
    ours, peer = (
        time_launch(PRODUCT, typed),
        time_launch([*SCRIPT, "predict", data, queries, outputs[1]]),
    )
    title = "Launch to `/predict`, 100,000 against 100,000 x 3"
    tables = (csv.DictReader(path.read_text("utf-8-sig").splitlines()) for path in outputs)
    assert all(a["prediction"] == b["prediction"] for a, b in zip(*tables, strict=True))
    report(title, ours, "script", peer)


def fashion(folder):
    if not reading.FASHION.is_dir():
        print("| Fashion-MNIST: install Debian's dataset-fashion-mnist | | | | |")
        return
    train, test = folder / "fashion-train.csv", folder / "fashion-test.csv"
    apart(reading.write_fashion, train)
    apart(reading.write_fashion, test, "t10k")
    ours = time_launch([*PRODUCT, "--json"], f"{train} label=label\n/evaluate file {test} k=5\n")
    peer, score = (
        time_launch([*SCRIPT, "score", train, test]),
        json_reply(ours.answer, "evaluation"),
    )
    assert score["right"] <= int(peer.answer) <= score["right"] + score["tied"]
    notes.append("Fashion-MNIST, launch to score: only the scores are compared.")
    report("Fashion-MNIST, launch to score", ours, "script", peer)
    reading.run(folder)

    data = ("fashion", 10_000, 60_000, 784)
    race("Fashion-MNIST search, unscaled", data, PEERS)
    race("Fashion-MNIST search, minmax", data, PEERS, scale="minmax")
    race("Fashion-MNIST search, cosine", data, metric="cosine")
    race(
        "Fashion-MNIST search, manhattan, 2,000 queries",
        ("fashion", 2000, *data[2:]),
        metric="manhattan",
    )


def tables(folder):
    for name, title in [("digits", "1,797 x 64"), ("diabetes", "442 x 10, regression")]:
        ours, peer = (timed("cross_validation", name, side) for side in (True, False))
        pairs = [(a, b) for a, b in zip(ours.answer, peer.answer, strict=True) if a is not None]
        assert all(abs(a - b) < 1e-9 for a, b in pairs)
        title = f"10 folds of scikit-learn's {name}, {title}"
        if tied := len(peer.answer) - len(pairs):
            notes.append(f"{title}: {tied} rows.")
        report(title, ours, "scikit-learn", peer)
    ours, peer = (timed("one_more_query", side) for side in (True, False))
    assert all(a in (b, None) for a, b in zip(ours.answer, peer.answer, strict=True))
    ours, peer = (timing._replace(seconds=timing.seconds / 200) for timing in (ours, peer))
    report("One more query, 1,000 x 3", ours, "scikit-learn", peer)


def tune(folder):
    for rows in (1000, 20_000):
        ours, peer = (timed("tune", sample(folder, rows), side) for side in (True, False))
        assert abs(ours.answer - peer.answer) < 1e-9
        report(f"`/tune 1-50`, {rows:,} x 3", ours, "GridSearchCV", peer)
    path = sample(folder, 20_000)
    ours = time_launch([*PRODUCT, "--json"], f"{path} label=label\n/tune 1-50\n")
    peer = time_launch([*SCRIPT, "tune", path])
    best = max(score["accuracy"] for score in json_reply(ours.answer, "tuning")["scores"])
    assert abs(best - float(peer.answer)) < 0.01
    notes.append("`/tune`: the scores for k=1 are compared; with the script, the best scores.")
    report("Launch to `/tune 1-50`, 20,000 x 3", ours, "script", peer)


def generated(shape, queries, rows, features, peers=("scikit_learn",), **rules):
    words = [shape, *("regression" if value is True else value for value in rules.values())]
    title = f"{queries:,} against {rows:,} x {features}, {', '.join(words)}"
    race(title, (shape, queries, rows, features), peers, **rules)


def search(folder):
    generated("correlated", 10_000, 100_000, 30, PEERS)
    generated("correlated", 10_000, 100_000, 300, PEERS)
    generated("clustered", 10_000, 100_000, 100, PEERS)
    generated("skewed", 10_000, 100_000, 100, PEERS)
    generated("lognormal", 5000, 50_000, 64, PEERS)
    generated("independent", 5000, 50_000, 64, PEERS)
    generated("independent", 100_000, 1_000_000, 3)
    generated("independent", 10_000, 100_000, 3, regression=True)
    generated("independent", 5000, 50_000, 16, metric="cosine")
    generated("independent", 5000, 50_000, 16, metric="manhattan")


def homework(folder):
    apart(call, "homework", "run", folder)


def shapes(folder):
    for shape in ("independent", "clustered", "skewed", "integer", "duplicates", "text"):
        for size in [(7000, 130_000, 4), (3000, 37_000, 11), (1500, 27_000, 100)]:
            generated(shape, *size)
    generated("independent", 2000, 20_000, 784, PEERS)
    generated("independent", 4000, 20_000, 16, PEERS)
    generated("independent", 4000, 20_000, 16, metric="chebyshev")


def cliffs(folder):
    for name in apart(call, "contenders", "hard_tables"):
        report(
            name, timed("hard_job", name, True), "plain `/evaluate`", timed("hard_job", name, False)
        )
    path = sample(folder, 500, features=3000)
    flip, plain = (timed("command", path, line) for line in ("/flip", "/evaluate"))
    report("`/flip`, 500 x 3,000", flip, "plain `/evaluate`", plain)


def commands(folder):
    report_alone(
        "Launch to the first prompt", timed("first_prompt")._replace(megabytes=float("nan"))
    )
    report_alone("One key of the live view", timed("live_frame"))
    for rows in (1000, 10**6):
        for line in COMMANDS:
            report_alone(f"`{line}`, {rows:,} x 3", timed("command", sample(folder, rows), line))


USUAL = [launch, fashion, tables, tune, search, homework]
GROUPS = {group.__name__: group for group in [*USUAL, shapes, cliffs, commands]}


def main(names):
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"No group {', '.join(unknown)}. Choose from {', '.join(GROUPS)}.")
    compileall.compile_dir(ROOT / "knn_repl", quiet=1)  # as pip did for the peers
    print("| Job | knn_repl | Peer | Ratio | Peak MB, ours / peer |")
    print("| --- " * 5 + "|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for group in [GROUPS[name] for name in names] or USUAL:
            group(Path(folder))
    if notes:
        print("\nThe answers agree on every row, apart from these, where there is a tie:\n")
        print(*(f"- {note}" for note in notes), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
