"""Run knn_repl beside its peers: python -m tests.benchmarks [launch core tune search ...]."""

import compileall
import csv
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import PRODUCT, ROOT, apart, call, report, shown, time_launch, timed

SCRIPT = [sys.executable, str(ROOT / "tests/benchmarks/script.py")]
SEARCHES = [(4000, 20_000, 16), (5000, 50_000, 64), (2000, 20_000, 784)]
TREE_SEARCHES = [(10_000, 100_000, 3), (100_000, 1_000_000, 3), (5000, 50_000, 8)]
COMMANDS = [
    *("/why", "/flip", "/describe", "/rows", "/code", "/plot", "/plot pairs", "/plot regions"),
    *("/evaluate", "/tune"),
]


def sample(folder, rows, form="clean", shape="gaussian"):
    path = folder / f"{form}-{shape}-{rows}.csv"
    if not path.exists():
        apart(call, "samples", "write_csv", path, rows, form, shape, int(form == "queries"))
    return path


def agree(ours, theirs, share=0.999):
    """Wherever we name a winner. Peers differ only on equal distances or by 32-bit rounding."""
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a not in (-1, "")]
    assert len(pairs) > len(ours) / 2, "mostly ties"
    assert sum(a == b for a, b in pairs) >= share * len(pairs), "the answers differ"


def launch(folder):
    jobs = [("cars", ROOT / "data/cars.csv", "cars", "400 15", 6)]
    for rows, form, goal in [
        (1000, "clean", 7),
        (10**6, "clean", 4),
        (10**6, "untidy", 4),
        (10**6, "long", 4),
    ]:
        path = sample(folder, rows, form)
        jobs.append((f"{rows:,} x 3, {form}", path, f"{path} label=label", "25 1 1", goal))
    for name, path, load, query, goal in jobs:
        ours, peer = (
            time_launch(PRODUCT, f"{load}\n{query}\n5\n"),
            time_launch([*SCRIPT, path, *query.split()]),
        )
        assert peer.answer.strip() + " (" in ours.answer
        report(f"Launch to verdict, {name}", ours, "script", peer)
        if goal == 7:
            report(
                "The same with --json",
                time_launch([*PRODUCT, "--json"], f"{load}\n{query}\n5\n"),
                "script",
                peer,
            )
            prompt = timed("first_prompt")._replace(megabytes=float("nan"))
            report("Launch to first prompt, terminal", prompt, "script", peer)


def predict(folder):
    queries, outputs = (
        sample(folder, 100_000, "queries"),
        [folder / "ours.csv", folder / "theirs.csv"],
    )
    for rows in (1000, 100_000):
        data = sample(folder, rows)
        ours = time_launch(
            PRODUCT, f"{data} label=label\n/predict {queries} to={outputs[0]} force=yes\n"
        )
        peer = time_launch([*SCRIPT, data, queries, outputs[1]])
        agree(
            *(
                [row["prediction"] for row in csv.DictReader(path.read_text().splitlines())]
                for path in outputs
            )
        )
        report(f"/predict 100,000 rows from {rows:,}, launch to exit", ours, "script", peer)


def core(folder):
    ours, peer = (timed("one_more_query", side) for side in (True, False))
    agree(ours.answer, peer.answer)
    ours, peer = (timing._replace(seconds=timing.seconds / 200) for timing in (ours, peer))
    report("One more query on 1,000 rows", ours, "scikit-learn", peer)


def tune(folder):
    for rows in (1000, 20_000):
        ours, peer = (timed("tune", sample(folder, rows), side) for side in (True, False))
        assert abs(ours.answer - peer.answer) < 1e-9
        report(f"/tune 1-50, {rows:,} rows", ours, "GridSearchCV", peer)


def _race(size, goals, metric="euclidean", voting="uniform"):
    ours = timed("knn_repl", size, metric, voting)
    extras = [
        word
        for word in (size[0], metric, voting)
        if word not in ("gaussian", "euclidean", "uniform")
    ]
    job = ", ".join(["{1:,} against {2:,} x {3}".format(*size), *extras])
    for name in goals:
        peer = timed(name, size, metric, voting)
        # The bare product gives no answers; among duplicates, peers pick rows at will.
        if name != "bare_product" and size[0] != "duplicates":
            agree(ours.answer, peer.answer, 0.9 if size[0] == "integer" else 0.998)
        report(job, ours, name.replace("_", "-"), peer)


def search(folder):
    for size in SEARCHES:
        _race(("gaussian", *size), {"scikit_learn": 2, "faiss": 2, "bare_product": None})
    for size in TREE_SEARCHES:
        _race(("gaussian", *size), {"scikit_learn": 2, "scipy": None, "pykdtree": None})


def metrics(folder):
    for size in TREE_SEARCHES + SEARCHES:
        _race(("gaussian", *size), {"scikit_learn": 1}, "manhattan")
        _race(("gaussian", *size), {"scikit_learn": 1}, "chebyshev")
        _race(("gaussian", *size), {"scikit_learn": 1}, voting="distance")
        _race(("text", *size), {"scikit_learn": 1})


def shapes(folder):
    for shape in ("clustered", "skewed", "integer", "duplicates"):
        for size in [(7000, 130_000, 4), (3000, 37_000, 11), (1500, 27_000, 100)]:
            _race((shape, *size), {"scikit_learn": 2})


def repeats(folder):
    ours, peer = (
        timed("command", sample(folder, 10**6, shape=shape), [], "/evaluate cv 10")
        for shape in ("duplicates", "gaussian")
    )
    report("/evaluate cv 10, 1,000,000 rows on 100 points", ours, "distinct rows", peer)


def commands(folder):
    print(f"\nLive frame at 100x30 on dating: {shown(timed('live_frame').seconds)} (goal: 30 ms)")
    print("\n| Command | 1,000 rows | 10,000 | 1,000,000 |\n| --- | --- | --- | --- |")
    jobs = [(line, ["0 1 1", "5", "/new"], line) for line in COMMANDS]
    jobs += [
        (f"/evaluate loo, {scale}", [f"/set scale {scale}"], "/evaluate loo")
        for scale in ("minmax", "zscore", "sigmoid", "none")
    ]
    for name, setup, line in [*jobs, ("A tie and its suggestion", None, "2")]:
        paths = [sample(folder, rows) for rows in (1000, 10_000, 10**6)]
        times = [timed("command", path, setup, line).seconds for path in paths]
        print(f"| {name} |", " | ".join(map(shown, times)), "|", flush=True)


def main(names):
    groups = {
        job.__name__: job
        for job in (launch, core, tune, search, metrics, shapes, predict, repeats, commands)
    }
    if unknown := set(names) - set(groups):
        sys.exit(f"No group {', '.join(unknown)}. Choose from {', '.join(groups)}.")
    compileall.compile_dir(ROOT / "knn_repl", quiet=1)  # as pip did for the peers
    print("| Job | knn_repl | Peer | Ratio | Peak MB, ours / peer |")
    print("| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in names or groups:
            groups[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
