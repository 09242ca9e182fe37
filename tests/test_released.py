"""What the first release stored and documented. The files in released/ are never edited."""

import doctest
import json
import shutil
from pathlib import Path

import pytest

from tests.helpers import flat, launch, say, tables, verdict

RELEASED = Path(__file__).parent / "released"


def checked(*names):
    """The exit status of --check, and the rows of its table of scores."""
    status, output = launch("--json", "--check", *(str(RELEASED / name) for name in names))
    replies = [json.loads(line) for line in output.splitlines()]
    found = [reply for reply in replies if reply.get("name") == "scores"]
    return status, [dict(zip(t["headers"], row, strict=True)) for t in found for row in t["rows"]]


@pytest.fixture
def with_progress(chat):
    shutil.copytree(RELEASED / "progress", "user/knn_repl/progress")
    chat.chat.keeps_progress = True
    return chat


def test_the_conversations_in_the_docs_still_come_true():
    assert checked("docs") == (0, [])


@pytest.mark.parametrize("page", ["library.md", "scripting.md"])
def test_the_python_examples_in_the_docs_still_run(page):
    result = doctest.testfile(str(RELEASED / "docs" / page), False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_a_saved_conversation_replays():
    assert checked("conversation.txt") == (0, [])


def test_a_transcript_of_a_built_in_lesson_keeps_its_score():
    status, (row,) = checked("lesson-transcript.txt")
    assert (status, row["lesson"], row["score"], row["finished"]) == (0, "nearest", "3/4", "yes")


def test_a_teachers_lesson_plays_and_only_the_score_of_ties_has_changed():
    folder = Path(shutil.copytree(RELEASED / "teacher", "teacher")).absolute()
    _, (row,) = checked(folder)
    assert (row["score"], row["replay"]) == ("1/2", "earlier version")
    launch("--check", str(folder), "--update")
    status, (row,) = checked(folder)
    assert (status, row["score"], row["replay"]) == (0, "1/2", "ok")
    before, after = (
        (place / "transcript.txt").read_text("utf-8").splitlines()
        for place in (RELEASED / "teacher", folder)
    )
    changed = [line.split() for line in before if line not in after]
    assert [(cells[0], cells[-1]) for cells in changed] == [  # k, and its tied rows in /tune
        ("2", "11"),
        ("4", "2"),
        ("6", "3"),
        ("8", "3"),
    ]


def test_a_half_done_built_in_lesson_begins_again_with_a_note(with_progress):
    assert "so it begins again" in flat(say(with_progress, "/lesson voting"))


def test_a_card_applies_whole(chat):
    summary = say(chat, str(RELEASED / "docs/examples/exam.csv")).data["dataset"]
    assert (summary["k"], summary["scale"], summary["weights"]) == (3, "zscore", {"study": 2})
    assert verdict(chat, "9 7", "")["wording"] == "this student would pass"


def test_a_finished_lesson_keeps_its_score(with_progress):
    rows = tables(say(with_progress, "/lesson"))["lessons"]
    assert next(row for row in rows if row["name"] == "nearest")["progress"] == "done 3/4"


def test_a_half_done_lesson_of_a_teacher_resumes(with_progress):
    response = say(with_progress, f"/lesson {RELEASED / 'teacher/penguins-lesson.toml'}")
    assert "Step 2 of 3" in flat(response)
