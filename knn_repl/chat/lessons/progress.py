"""Remember how far each lesson has come.

Every run of a lesson writes a small file of its own, so two running copies cannot overwrite each
other and a damaged file is never written over. It holds the answers, and resuming replays them.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from knn_repl.chat.context import Context
from knn_repl.files import user_folder, write_atomically
from knn_repl.refusal import Refusal
from knn_repl.replies import Aside, Record

FORMAT = 1
FIELDS = {
    "lesson": str,
    "checksum": str,
    "answers": list,
    "step": int,
    "right": int,
    "finished": bool,
}


def new_file() -> Path:
    """A name that no other run has."""
    return user_folder() / "progress" / f"{os.urandom(8).hex()}.json"


def save(path: Path, run: Record) -> Iterator[Aside]:
    """A lesson goes on even if its progress cannot be saved."""
    try:
        user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, json.dumps({"format": FORMAT, **run}).encode())
    except (OSError, Refusal):
        yield Aside(f"Progress cannot be saved in {path.parent}. The lesson goes on.")


def recall(chat: Context, lesson: str | None = None) -> tuple[list[Record], list[Aside]]:
    """Each lesson's best finished run and its latest run, in that order; and any trouble."""
    if not chat.keeps_progress:
        with suppress(ValueError, TypeError, RecursionError):
            return [run for run in json.loads(chat.replayed_progress) if _is_run(run)], []
        return [], []
    runs, damaged = _read_all()
    runs = [run for run in runs if lesson in (None, run["lesson"])]
    best = {
        run["lesson"]: run for run in sorted(runs, key=lambda run: run["right"]) if run["finished"]
    }
    latest = {run["lesson"]: run for run in runs}
    kept = [*best.values(), *(run for run in latest.values() if not run["finished"])]
    # A transcript needs the answers only of a run that is being resumed.
    kept = [run | {"answers": []} if run["finished"] or lesson is None else run for run in kept]
    if kept:
        chat.files.facts.append(("progress", json.dumps(kept)))
    return kept, [
        Aside(f"Left alone {path}, which is damaged or from a later version.")
        for path in damaged[:3]
    ]


def _read_all() -> tuple[list[Record], list[Path]]:
    """The runs, oldest first, and the files that are not runs."""
    dated, damaged, paths = [], [], []
    with suppress(OSError):
        paths = list((user_folder() / "progress").glob("*.json"))
    for path in paths:
        run = None
        with suppress(OSError, ValueError, RecursionError):
            run, saved = json.loads(path.read_bytes()), path.stat().st_mtime_ns
        if _is_run(run) and run is not None:
            dated.append((saved, run))
        else:
            damaged.append(path)
    return [run for _, run in sorted(dated, key=lambda pair: pair[0])], damaged


def _is_run(run: Any) -> bool:
    if not isinstance(run, dict) or run.get("format") != FORMAT:
        return False
    whole = all(isinstance(run.get(key), kind) for key, kind in FIELDS.items())
    return whole and all(isinstance(line, str) for line in run["answers"])
