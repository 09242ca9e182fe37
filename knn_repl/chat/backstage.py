"""A lesson's own conversation, which the student does not see, and how the two compare."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from knn_repl.analysis.model import train
from knn_repl.chat.context import Context
from knn_repl.chat.loading import start_on, summary
from knn_repl.chat.state import State
from knn_repl.datasets.cards import translatable
from knn_repl.datasets.opening import Origin
from knn_repl.files import Files
from knn_repl.replies import Reply
from knn_repl.teaching.lessons.facts import facts_of
from knn_repl.teaching.lessons.script import BUILT_IN
from knn_repl.teaching.lessons.situation import TABLE_COMMAND, Snapshot
from knn_repl.wording import format_changes

PLOT_LINES = 19  # of a plot outside lessons, in a window of 24 lines


class LessonTable(Origin):
    """A built-in lesson's tiny table. Like a built-in dataset, it shows translated."""

    def words(self, column: int, words: list[str] | None) -> list[str]:
        """Some words of a column."""
        return list(map(translatable, words or []))


def type_lines(
    chat: Context, folder: Path, start: Snapshot, lines: Sequence[str], plot_lines: int
) -> tuple[Snapshot, list[Reply]]:
    """Type a lesson's lines in a conversation of their own, which can write no real file."""
    with tempfile.TemporaryDirectory() as sandbox:
        other = chat.another(Files(folder, *chat.files.folders, sandbox=Path(sandbox)))
        other.files.handed_in, other.files.variables = chat.files.handed_in, chat.files.variables
        other.loaded, other.loading, other.backstage = start.state, start.loading, True
        other.refused_load = start.refused
        if plot_lines:
            other.window = (chat.window[0], chat.window[1] - PLOT_LINES + plot_lines)
        replies = [reply for line in lines for reply in other.carry_out(line)]
    if folder == BUILT_IN and other.loaded and lines and lines[0].startswith(TABLE_COMMAND):
        origin = LessonTable(*other.state.dataset.origin)
        replies = list(start_on(other, origin._replace(columns=origin.words(0, origin.columns))))
    return snapshot_of(other, start), replies


def snapshot_of(chat: Context, before: Snapshot | None = None) -> Snapshot:
    """The conversation as a lesson sees it. A summary that is still true is used again."""
    if (state := chat.loaded) is None:
        return Snapshot(loading=chat.loading)
    if before and before.state and before.state.model is state.model:
        facts = {**before.summary, "k": state.k}
    else:
        facts = facts_of([next(summary(state))])
    refused = chat.refused_load if chat.refused_load and chat.refused_load.state is state else None
    return Snapshot(state, chat.loading, facts, state.dataset, state.last, refused)


def settings_of(state: State | None) -> object:
    """All that a student can change."""
    if state is None:
        return None
    data = state.dataset
    return data.origin.name, data.names, data.label_name, state.k, state.weights(), state.settings()


def changes_in(state: State | None) -> list[str]:
    """The settings that differ from the data's own, and new weights other than the plain 1."""
    if state is None:
        return []
    usual = state._replace(model=train(state.dataset))
    weights = [f"weight {change}" for change in format_changes(state.weights(), usual.weights())]
    return sorted(weights + format_changes(state.settings(), usual.settings()))
