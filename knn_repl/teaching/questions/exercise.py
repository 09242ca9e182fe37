"""A question as data, and the pieces that every kind of question is built from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from knn_repl.core import Classifier, Rules, Vote
from knn_repl.language import Term
from knn_repl.replies import Note, Table
from knn_repl.teaching.answers import Answer, Slip
from knn_repl.wording import format_number, sentences

NAMES = tuple("ABCDEFGHI")
# Translators: the classes and features of practice questions. Students type the classes.
CLASSES = (Term("cat"), Term("dog"), Term("fox"))
AGE, INCOME, SIZE, PRICE = Term("age"), Term("income"), Term("size"), Term("price")
TRAINING, VALIDATION = Term("training"), Term("validation")
WORDS = {word: word for word in (*CLASSES, AGE, INCOME, SIZE, PRICE, TRAINING, VALIDATION)}
ROW, QUERY, CLASS, VOTE = Term("row"), Term("query"), Term("class"), Term("vote")
WORKING, DISTANCE, WEIGHT = Term("working"), Term("distance"), Term("weight")
UNSCALED = Term("Use the Euclidean distance, with no scaling.")
Point = tuple[int, ...]
Working = Iterator[Note | Table]


class Exercise(NamedTuple):
    """One question. It holds no answer and none of our sentences, so it suits every language."""

    skill: str = ""
    ask: str = ""  # which kind of question, within the skill
    features: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of the rows
    rows: tuple[Point, ...] = ()
    labels: tuple[Any, ...] = ()  # each row's class, or its target
    query: Point = ()
    k: int = 1
    metric: str = "euclidean"
    scale: str = "none"
    voting: str = "uniform"
    ties: str = "ask"
    focus: str = ""  # the class that is asked about
    text: str = ""  # a teacher's own question
    options: tuple[str, ...] = ()

    @property
    def rules(self) -> Rules:
        """The settings under which it is solved."""
        return Rules(scale=self.scale, metric=self.metric, voting=self.voting, ties=self.ties)


class Kind(ABC):
    """One kind of question: how to draw it, ask it, answer it and explain it."""

    asks: tuple[Term, ...]  # the sentences of the question, which may hold {k} and {name}
    method: Term  # how to solve any question of this kind: the first hint
    traps = 0  # how many of its first slips must each lead to an answer of their own
    is_picture = False

    @abstractmethod
    def draw(self, random: Random) -> Exercise | None:
        """New numbers, or None if they turned out unsuitable."""

    @abstractmethod
    def solve(self, e: Exercise) -> Answer:
        """The right answer, and what each usual slip would give."""

    @abstractmethod
    def working(self, e: Exercise) -> Working:
        """The worked solution. Its first part is also the second hint."""

    def question(self, e: Exercise) -> str:
        """What is asked."""
        return sentences(*(str(text).format(k=e.k, name=e.focus) for text in self.asks))

    def given(self, e: Exercise) -> Table:
        """The table that goes with the question."""
        label = [CLASS if e.labels[0] in CLASSES else PRICE] if e.labels else []
        rows = [[e.names[n], *row, *e.labels[n : n + 1]] for n, row in enumerate(e.rows)]
        query = [[QUERY, *e.query, *"?" * len(label)]] if e.query else []
        return table([ROW, *e.features, *label], rows + query)

    def can_show(self, e: Exercise) -> bool:
        """Whether data from a file has every part that the question needs."""
        given = self.given(e)
        named = all(isinstance(name, str) for name in (self.question(e), *e.names))
        return named and {len(row) for row in given.rows} == {len(given.headers)}

    def answer(self, e: Exercise) -> Answer:
        """The solution, without slips that happen to give the right answer or another slip's."""
        return _with_distinct_slips(self.solve(e))

    def fresh(self, random: Random) -> tuple[Exercise, Answer]:
        """Draw until a question comes up in which none of the main slips can hide."""
        while True:
            if e := self.draw(random):
                solved = self.solve(e)
                answer, traps = _with_distinct_slips(solved), solved.slips[: self.traps]
                if len(traps) == self.traps and answer.slips[: self.traps] == traps:
                    return e, answer


def _with_distinct_slips(answer: Answer) -> Answer:
    kept = [Slip(answer.right, "")]
    for slip in answer.slips:
        if not any(answer.confusable(other.answer, slip.answer) for other in kept):
            kept.append(slip)
    return replace(answer, slips=kept[1:])


@lru_cache(maxsize=4)
def model_of(e: Exercise) -> Classifier:
    """The product's own classifier, trained on the question's table."""
    labels = e.labels or e.names
    classes = sorted(set(labels))  # given by number, so that Terms stay Terms
    return Classifier(e.rows, list(map(classes.index, labels)), e.rules, classes=classes)


@lru_cache(maxsize=4)
def vote_on(e: Exercise, k: int | None = None) -> Vote:
    """The vote on the question's query, with its own k or another."""
    return model_of(e).classify(e.query, k or e.k)


def scattered(random: Random, count: int, features: int) -> Exercise:
    """Rows at different distances from a query, nearest first. Gaps are small whole numbers."""
    reach = 6 if features > 1 else 10
    by_distance: dict[int, list[int]] = {}
    while len(by_distance) < count:
        gaps = [random.randint(-reach, reach) for _feature in range(features)]
        if any(gaps):
            by_distance[sum(gap * gap for gap in gaps)] = gaps
    return around(random, [by_distance[squared] for squared in sorted(by_distance)])


def around(random: Random, gaps: Sequence[Sequence[int]]) -> Exercise:
    """Rows that lie at these gaps from some query. Every value is positive."""
    query = tuple(max(0, -min(column)) + random.randint(1, 9) for column in zip(*gaps, strict=True))
    rows = tuple(tuple(map(sum, zip(query, gap, strict=True))) for gap in gaps)
    return Exercise(
        features=tuple("uvwxyz" if len(query) > 3 else "xyz"[: len(query)]), rows=rows, query=query
    )


def shuffled(random: Random, e: Exercise, labels: Sequence[Any] = ()) -> Exercise:
    """Give the rows their labels, then mix them and name them."""
    order = random.sample(range(len(e.rows)), len(e.rows))
    mixed = tuple(labels[n] for n in order) if labels else ()
    return e._replace(names=NAMES[: len(order)], rows=tuple(e.rows[n] for n in order), labels=mixed)


def neighbour_table(e: Exercise, votes: Sequence[float] = (), most: int = 9) -> Table:
    """The rows from nearest to farthest, each with its distance, its class and any vote."""
    model, rows = model_of(e), []
    ranking, gaps = model.ranking(e.query), model.gaps(e.query, model.rows).tolist()
    for place, (n, distance) in enumerate(zip(ranking.rows, ranking.distances, strict=False)):
        ends = (e.query[0], e.rows[n][0])
        working = squares(gaps[n]) if len(e.query) > 1 else f"{max(ends)} - {min(ends)}"
        vote = [votes[place] if place < len(votes) else ""] if votes else []
        name = e.names[n] if e.names else point(e.rows[n])
        rows.append([name, working, float(distance), *e.labels[n : n + 1], *vote])
    headers = [CLASS, VOTE] if set(e.labels) <= set(CLASSES) else [PRICE, WEIGHT]
    return table([ROW, WORKING, DISTANCE, *headers][: len(rows[0])], rows[:most])


def table(headers: Sequence[str], rows: list[list[Any]]) -> Table:
    """A small table with no caption."""
    return Table("working", "", list(headers), rows, digits=4)


def squares(gaps: Sequence[float]) -> str:
    """Such as `√(3² + 4²) = √25`."""
    terms = " + ".join(f"{short(gap)}²" for gap in gaps)
    return f"√({terms}) = √{short(sum(gap * gap for gap in gaps))}"


def point(values: Sequence[float]) -> str:
    """Such as `(3, 4)`."""
    return f"({', '.join(map(short, values))})"


def short(value: float) -> str:
    """A number with as many digits as one would write on paper."""
    return format_number(round(value, 10), 4)
