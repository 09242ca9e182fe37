"""A lesson's own data, settings and facts, which nothing that the student tries can change."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from knn_repl.analysis.query import Neighbourhood
from knn_repl.datasets.dataset import Dataset
from knn_repl.datasets.reading.numbers import parse_number
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.replies import Record, Reply
from knn_repl.teaching.lessons.facts import facts_of, holds, names_in, render, render_line
from knn_repl.teaching.lessons.script import Step

MOST_ROWS_TRIED = 3000
TABLE_COMMAND = "/table name=1"  # starts a step's tiny table


class Snapshot(NamedTuple):
    """A conversation at one moment."""

    state: Any = None  # the conversation's own, which a lesson only hands back
    loading: Any = None  # the same, for a table that is half loaded
    summary: Mapping[str, Any] = {}  # the JSON fields of the load summary
    dataset: Dataset | None = None
    last: Neighbourhood | None = None
    refused: Any = None  # a file that /load has just refused, and that an option may mend

    @property
    def half_loaded(self) -> bool:
        """Whether the next line may finish loading a table."""
        return bool(self.loading or self.refused)


# Types lines out of the student's sight, from a snapshot on. The number is the height of a plot.
Typist = Callable[[Snapshot, Sequence[str], int], tuple[Snapshot, list[Reply]]]


class Situation(NamedTuple):
    """Where the lesson's own lines have led."""

    typist: Typist
    facts: Record
    snapshot: Snapshot = Snapshot()

    def after(self, lines: Sequence[str], plot_lines: int = 0) -> tuple["Situation", list[Reply]]:
        """Type the lines. Returns the situation afterwards, and the replies."""
        if not lines:
            return self, []
        snapshot, replies = self.typist(self.snapshot, lines, plot_lines)
        return self.at(snapshot), replies

    def at(self, snapshot: Snapshot) -> "Situation":
        """Move to a snapshot, and keep the {data...} facts true of it."""
        if snapshot.dataset is None:
            return self._replace(snapshot=snapshot)
        data, lines = dict(snapshot.summary), snapshot.dataset.lines
        data |= {"first_line": int(lines[0]), "most_rows": len(lines) * 9 // 10}
        data["rows_read"] = len(lines) + data["skipped"]
        return self._replace(snapshot=snapshot).knowing(data=data)

    def knowing(self, **facts: Any) -> "Situation":
        """The same, with more facts."""
        return self._replace(facts=self.facts | facts)

    def texts(self, templates: Sequence[str]) -> list[str]:
        """The texts with their figures in."""
        return [render(template, self.facts) for template in templates]

    def lines(self, templates: Sequence[str]) -> list[str]:
        """The lines with their figures in."""
        return [render_line(template, self.facts) for template in templates]

    def prepare(self, step: Step) -> "Situation":
        """Load the step's table, run its set-up, find its row, and check its claims."""
        situation = self.after(_table_lines(step.table))[0]
        for line in step.setup:
            situation = situation.after(situation.lines([line]))[0]
        if step.find_row:
            return situation._find_row(step)
        situation, false = situation._with_facts(step)
        if false:
            message = _("The claim {claim} is not true of this data: {figures}.")
            raise Refusal(message.format(claim=false, figures=render(false, situation.facts)))
        return situation

    def _with_facts(self, step: Step) -> tuple["Situation", str | None]:
        """Compute the facts, but stop at the first claim that turns out false."""
        situation, to_do = self, dict(step.facts)
        while True:
            ready = (claim for claim in step.claims if names_in(claim).isdisjoint(to_do))
            false = next((claim for claim in ready if not holds(claim, situation.facts)), None)
            if false or not to_do:
                return situation, false
            name = next(iter(to_do))
            replies = situation.after(situation.lines(to_do.pop(name)))[1]
            situation = situation._replace(facts=situation.facts | {name: facts_of(replies)})

    def _find_row(self, step: Step) -> "Situation":
        """The first row of which every claim is true."""
        dataset = self.snapshot.dataset
        for line in dataset.lines[:MOST_ROWS_TRIED].tolist() if dataset else []:
            situation, false = self.knowing(row=line)._with_facts(step)
            if not false:
                return situation
        message = _("No row of this data makes these claims true: {claims}.")
        raise Refusal(message.format(claims="; ".join(step.claims)))


def _table_lines(table: Sequence[Sequence[str]]) -> list[str]:
    """The first column names the rows, and the last holds their classes or their numbers."""
    if not table:
        return []
    numbers = all(parse_number(row[-1]) is not None for row in table[1:] if row)
    command = f"{TABLE_COMMAND} {'target' if numbers else 'label'}={len(table[0])}"
    return [command, *("\t".join(row) for row in table if row), ""]
