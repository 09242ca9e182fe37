"""Remember how far each lesson has come, and how well each skill is known.

Every run of a lesson or of practice writes a small file of its own, so two running copies cannot
overwrite each other and a damaged file is never written over.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from knn_repl.files import Files, user_folder, write_atomically
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.replies import Aside, Record

FORMAT = 1
RUN_FIELDS = {
    "lesson": str, "checksum": str, "answers": list, "step": int, "right": int, "finished": bool,
}  # fmt: skip
# Runs of the lessons' first edition were saved without their number of questions.
FIRST_TOTALS = {
    "nearest": 4, "voting": 5, "ties": 4, "units": 4, "testing": 4, "choosing-k": 5, "rare": 5,
    "columns": 4, "own-file": 4,
}  # fmt: skip


class Learner(Protocol):
    """What progress needs to know of a conversation."""

    files: Files
    keeps_progress: bool


def new_file(learner: Learner, folder: str = "") -> Path | None:
    """A name that no other run has, or None if this conversation keeps no progress."""
    name = f"{os.urandom(8).hex()}.json"
    return user_folder() / "progress" / folder / name if learner.keeps_progress else None


def save(path: Path | None, record: Record) -> list[Aside]:
    """Write a run's file. Trouble is reported, and stops nothing."""
    try:
        if path:
            user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, json.dumps({"format": FORMAT, **record}).encode())
    except (OSError, Refusal):
        message = _("Progress cannot be saved in {folder}. You can still go on.")
        return [Aside(message.format(folder=user_folder() / "progress"))]
    return []


def recall_lessons(learner: Learner, lesson: str | None = None) -> tuple[list[Record], list[Aside]]:
    """Each lesson's best finished run, then its latest run if that is unfinished."""
    runs, trouble = _read(learner, "", _is_run)
    runs = [
        {"total": FIRST_TOTALS.get(run["lesson"], 0)} | run
        for run in runs
        if lesson in (None, run["lesson"])
    ]
    by_score = sorted(runs, key=lambda run: run["right"] / max(1, run["total"]))
    best = {run["lesson"]: run for run in by_score if run["finished"]}
    latest = {run["lesson"]: run for run in runs}
    kept = [*best.values(), *(run for run in latest.values() if not run["finished"])]
    # A transcript needs the answers only of a run that is being resumed.
    kept = [run | {"answers": []} if run["finished"] or lesson is None else run for run in kept]
    _note_for_replay(learner, kept)
    return kept, trouble


def recall_skills(learner: Learner) -> tuple[dict[str, Record], list[Aside]]:
    """What was last saved of each skill."""
    runs, trouble = _read(learner, "skills", _is_practice)
    skills = {skill: counts for run in runs for skill, counts in run["skills"].items()}
    _note_for_replay(learner, [{"format": FORMAT, "skills": skills}] if skills else [])
    return skills, trouble


def _note_for_replay(learner: Learner, records: list[Record]) -> None:
    if records and learner.keeps_progress:
        learner.files.fact("progress", json.dumps(records))


def _read(
    learner: Learner, folder: str, is_whole: Callable[[Record], bool]
) -> tuple[list[Record], list[Aside]]:
    """The saved records, oldest first, and a note on each file that holds none."""

    def usable(record: Any) -> bool:
        return isinstance(record, dict) and record.get("format") == FORMAT and is_whole(record)

    if not learner.keeps_progress:
        with suppress(ValueError, TypeError, RecursionError):
            replayed = json.loads(learner.files.fact("progress", None) or "[]")
            return list(filter(usable, replayed)), []
        return [], []
    found: dict[Path, tuple[int, Any]] = {}
    with suppress(OSError):
        found = {
            path: _dated(path) for path in (user_folder() / "progress" / folder).glob("*.json")
        }
    records = [record for _time, record in sorted(found.values(), key=lambda pair: pair[0])]
    damaged = [path for path, (_time, record) in found.items() if not usable(record)]
    message = _("Left alone {path}, which is damaged or from a later version.")
    return list(filter(usable, records)), [Aside(message.format(path=p)) for p in damaged[:3]]


def _dated(path: Path) -> tuple[int, Any]:
    with suppress(OSError, ValueError, RecursionError):
        return path.stat().st_mtime_ns, json.loads(path.read_bytes())
    return 0, None


def _is_run(run: Record) -> bool:
    whole = all(isinstance(run.get(key), kind) for key, kind in RUN_FIELDS.items())
    whole = whole and isinstance(run.get("total", 0), int)
    return whole and all(isinstance(line, str) for line in run["answers"])


def _is_practice(run: Record) -> bool:
    return isinstance(run.get("skills"), dict) and all(
        isinstance(counts, dict) and all(isinstance(count, int) for count in counts.values())
        for counts in run["skills"].values()
    )
