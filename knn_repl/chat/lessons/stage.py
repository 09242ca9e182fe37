"""Run a lesson's own lines out of the student's sight, where they can write no real file."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.context import Context, Dialogue
from knn_repl.chat.lessons.facts import facts_of, fill, holds, names_in
from knn_repl.chat.lessons.script import Step
from knn_repl.chat.state import State
from knn_repl.chat.summary import summary
from knn_repl.files import Files
from knn_repl.refusal import Refusal
from knn_repl.replies import Record, Reply, SaveRequest

MOST_ROWS_TRIED = 3000


class Stage(NamedTuple):
    """The lesson's own state, which nothing that the student tries can change."""

    folders: tuple[Path, ...]
    facts: Record
    state: State | None = None
    unlabelled: Dialogue | None = None

    def perform(self, lines: Sequence[str], watcher: Context) -> tuple["Stage", list[Reply]]:
        """Type the lines. Returns the stage afterwards, and the replies."""
        with tempfile.TemporaryDirectory() as sandbox:
            chat = watcher.another(Files(*self.folders, sandbox=Path(sandbox)))
            chat.loaded, chat.loading, chat.backstage = self.state, self.unlabelled, True
            replies = [reply for line in lines for reply in chat.carry_out(line)]
        if chat.finished or any(isinstance(reply, SaveRequest) for reply in replies):
            raise Refusal("A lesson cannot use /quit or /save. Remove that line.")
        return self.with_state(chat.loaded)._replace(unlabelled=chat.loading), replies

    def with_state(self, state: State | None) -> "Stage":
        """Move to a state, and keep the {data...} facts true of it."""
        before = (self.state.model, self.state.k) if self.state else None
        if state is None or (state.model, state.k) == before:
            return self._replace(state=state)
        data, lines = facts_of([next(summary(state))]), state.dataset.lines
        data |= {"first_line": int(lines[0]), "most_rows": len(lines) * 9 // 10}
        data |= {"rows_read": len(lines) + data["skipped"]}
        return self._replace(state=state, facts=self.facts | {"data": data})

    def filled(self, templates: Sequence[str]) -> list[str]:
        """The texts with their figures in."""
        return [fill(template, self.facts) for template in templates]

    def result_of(self, lines: Sequence[str], watcher: Context) -> Record:
        """What the lines would give, leaving the stage as it is."""
        return facts_of(self.perform(self.filled(lines), watcher)[1])

    def prepare(self, step: Step, watcher: Context) -> "Stage":
        """Run the step's set-up, find its row, compute its facts and check its claims."""
        stage = self
        for line in step.setup:
            stage = stage.perform(stage.filled([line]), watcher)[0]
        if step.find_row:
            return stage._find_row(step, watcher)
        stage, false = stage._with_facts(step, watcher)
        if false:
            raise Refusal(
                f"The claim {false} is not true of this data: {fill(false, stage.facts)}."
            )
        return stage

    def _with_facts(self, step: Step, watcher: Context) -> tuple["Stage", str | None]:
        """Compute the facts, but stop at the first claim that turns out false."""
        stage, to_do = self, dict(step.facts)
        while True:
            ready = (claim for claim in step.claims if names_in(claim).isdisjoint(to_do))
            false = next((claim for claim in ready if not holds(claim, stage.facts)), None)
            if false or not to_do:
                return stage, false
            name = next(iter(to_do))
            result = stage.result_of(to_do.pop(name), watcher)
            stage = stage._replace(facts=stage.facts | {name: result})

    def _find_row(self, step: Step, watcher: Context) -> "Stage":
        """The first row of which every claim is true."""
        for line in self.state.dataset.lines[:MOST_ROWS_TRIED].tolist() if self.state else []:
            stage, false = self._replace(facts=self.facts | {"row": line})._with_facts(
                step, watcher
            )
            if not false:
                return stage
        raise Refusal(f"No row of this data makes these claims true: {'; '.join(step.claims)}.")
