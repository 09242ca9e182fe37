"""Tables fit the window in any script."""

import random

from knn_repl.views.lines import plain
from knn_repl.views.table import grid
from knn_repl.wording import width_of


def test_long_text_wraps_in_its_column_and_nothing_is_lost():
    text = "가장 가까운 이웃 " * 8
    rows = [["1", text.strip(), "done"], ["22", "short", "new"]]
    lines = list(map(plain, grid(["#", "lesson", "progress"], rows, 60)))
    assert "".join(lines).count("이웃") == 8
    assert lines[2].startswith("    ")
    assert width_of(lines[1].removesuffix("done")) == lines[0].index("progress")


def test_no_line_is_wider_than_the_window():
    draw = random.Random(0)
    words = ["", "3.5", "-12", "word", "two words", "x" * 70, "많은 낱말 " * 9, "中文没有空格" * 8]
    for _ in range(200):
        count, width = draw.randint(1, 7), draw.randint(30, 80)
        headers, *rows = (draw.choices(words, k=count) for _ in range(draw.randint(1, 4)))
        assert all(width_of(plain(line)) <= width for line in grid(headers, rows, width))
