"""Questions that are read off a scatter plot."""

from functools import cache
from itertools import combinations
from math import dist
from random import Random

from knn_repl.language import Term
from knn_repl.teaching.questions.exercise import CLASSES, Exercise, Point, shuffled
from knn_repl.teaching.questions.votes import WHICH_CLASS, WHICH_VOTES, Count, Predict

WIDTH, HEIGHT = 16, 8  # the largest x and y


@cache
def distances_from(query: Point) -> dict[Point, float]:
    """How far every place on the plot is."""
    return {(x, y): dist((x, y), query) for x in range(WIDTH + 1) for y in range(HEIGHT + 1)}


class Picture(Count):
    """The votes on a scatter plot, where the eye can tell the neighbours from the other rows."""

    is_picture = True
    asks = (Term("The star is the query."), WHICH_VOTES)
    method = Term(
        "Imagine a circle around the star. Let it grow until it holds k points. "
        "Each of them gives one vote to its own class."
    )

    def __init__(self, k: int) -> None:
        self.k = k

    def draw(self, random: Random) -> Exercise | None:
        query = (random.randint(5, 11), random.randint(3, 5))
        places = distances_from(query)
        near = random.sample([p for p, distance in places.items() if 0 < distance < 3], self.k)
        near.sort(key=places.__getitem__)
        far = random.sample([p for p, distance in places.items() if distance > 4.4], 9 - self.k)
        crowded = any(dist(*pair) <= 1 for pair in combinations(near + far, 2))
        if crowded or places[near[0]] == places[near[1]]:
            return None
        e = Exercise(features=("x", "y"), rows=(*near, *far), query=query, k=self.k)
        return shuffled(random, e, self.labels(random))._replace(names=())

    def can_show(self, e: Exercise) -> bool:
        return all(x in range(WIDTH + 1) and y in range(HEIGHT + 1) for x, y in (*e.rows, e.query))

    def labels(self, random: Random) -> list[Term]:
        """Three points of each class, from the nearest outwards."""
        return random.sample(CLASSES * 3, 9)


class PictureClass(Picture, Predict):
    """The winning class on a scatter plot."""

    asks = (Picture.asks[0], WHICH_CLASS)

    def labels(self, random: Random) -> list[Term]:
        winner, nearest, other = random.sample(CLASSES, 3)
        return [nearest, winner, winner, winner, nearest, nearest, other, other, other]
