"""Pictures in characters, as images and as a page."""

import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib import font_manager, ft2font

from knn_repl.chat.live import subject_of
from knn_repl.chat.state import Query
from knn_repl.core import TIE
from knn_repl.plots import build, characters, image
from knn_repl.plots.cells import FILLS, TIE_FILL, Cells, Look
from knn_repl.plots.scene import grid_scene
from knn_repl.wording import width_of
from tests.helpers import flat, loaded, on_a_line, refusal, say, verdict

KINDS = ["", "pairs", "regions", "tune", "confusion"]
ODD = "x$,<i>y</i>,label\n" + "".join(
    f"{n}.5,{n * 7 % 11},{['<b>가솔린', '</script>柴油', '_$a^$'][n % 3]}\n" for n in range(30)
)


def cells(chat, line="/plot"):
    """The characters inside the axes, top row first."""
    lines = say(chat, line).data["drawing"]["lines"]
    rule = next(n for n, text in enumerate(lines) if text.strip().startswith("+-"))
    return [text[lines[rule].index("+") + 1 :] for text in lines[2:rule]]


def where(grid, marker):
    return [
        (row, column)
        for row, text in enumerate(grid)
        for column, char in enumerate(text)
        if char == marker
    ]


def test_markers_land_in_the_right_cells():
    chat = loaded("x,y,label\n0.5,0.5,a\n100.5,0.5,b\n100.5,100.5,c\n")
    say(chat, "25.5 80.5", "1")
    grid = cells(chat)
    rows, columns = len(grid), len(grid[0])

    def cell(x, y):  # the axes reach 4% beyond the data
        return [(rows - 1 - int((y + 4) / 108 * rows), int((x + 4) / 108 * columns))]

    assert [where(grid, marker) for marker in "abC*"] == [
        cell(0, 0),
        cell(100, 0),
        cell(100, 100),
        cell(25, 80),
    ]


def test_squared_paper_has_one_unit_on_both_axes():
    scene = grid_scene("t", "xy", [(0, 0), (9, 0), (0, 9)], ["red", "blue", "red"], "ABC", (3, 4))
    grid = ["".join(text for _, text in line) for line in characters.draw(scene, 80, 20)][2:12]
    (top, left), (bottom, _) = where(grid, "r")
    assert (bottom - top, where(grid, "b")) == (9, [(bottom, left + 18)])
    assert where(grid, "*") == [(bottom - 4, left + 6)]
    assert "b(B)" in grid[bottom]


def test_a_cell_shows_its_majority():
    grid = "".join(cells(loaded("x,y,label\n" + "1,1,o\n" * 99 + "1,1,x\n9,9,o\n9,9,x\n")))
    assert sorted(grid.replace(" ", "")) == ["%", "o"]


@pytest.mark.parametrize(
    ("name", "query", "k"),
    [("cars", "150 27", 4), ("dating", "40000 8 1.5", 2), ("iris", "5 ? 4 1", 6)],
)
def test_each_region_cell_is_the_vote_at_that_point(chat, name, query, k):
    say(chat, name, query, str(k))
    state, last = chat.chat.state, len(query.split()) - 1
    panel = build.regions(subject_of(state, state.last.query, k), [last, 0]).panels[0]
    panel = panel._replace(
        xs=panel.xs[:0],
        ys=panel.ys[:0],
        groups=panel.groups[:0],
        neighbours=panel.neighbours[:0],
        star=None,
    )
    text = Cells(panel, [Look("a", "", fill, "") for fill in FILLS[:3]], 30, 12).text
    fills = dict(zip(state.dataset.classes, FILLS, strict=False)) | {None: TIE_FILL}
    for (row, column), fill in np.ndenumerate(text):
        point = state.last.query.values.copy()
        point[[last, 0]] = panel.x.centres(30)[column], panel.y.centres(12)[row]
        assert fill == fills[state.model.classify(point, k).winner]
    assert (panel.regions(30, 12) == TIE).any()


@pytest.mark.parametrize(
    "setting", ["metric euclidean", "metric manhattan", "metric chebyshev", "scale sigmoid"]
)
def test_the_outline_runs_through_the_kth_distance(cars, setting):
    say(cars, f"/set {setting}")
    subject = subject_of(cars.chat.state, Query(np.array([250.0, 24.5])), 9)
    outline = np.column_stack(build.scatter(subject, [0, 1]).panels[0].outline)
    assert subject.model.ruler.distances(outline, subject.query) == pytest.approx(
        subject.vote.distances[-1], rel=1e-4
    )


def test_the_best_pair_is_chosen_and_the_rest_is_named(chat):
    assert "separate the classes best. Not drawn, but counted in distances: ice_cream." in flat(
        say(chat, "dating", "/plot")
    )


@pytest.mark.parametrize("window", [(80, 24), (40, 12), (150, 50)])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_fits_the_window(kind, window):
    words = "w,x,v,label\n" + "".join(
        f"{['서울', 'Paris'][n % 2]},{n * 1e9 / 7},{n % 3},c{n % 15}\n" for n in range(61)
    )
    for chat in (loaded(ODD), on_a_line("1A 2A 3B 7B"), loaded(words, "label=4")):
        chat.chat.window = window
        lines = say(chat, "/k 1", "row 2", "1", f"/plot {kind}").data["drawing"]["lines"]
        assert max(map(width_of, lines)) <= window[0]
        assert len(lines) <= window[1] or kind in ("pairs", "confusion") or window[1] < 20


@pytest.mark.parametrize(
    ("kind", "ending", "start"),
    [*((kind, "png", b"\x89PNG") for kind in KINDS), ("", "svg", b"<?xml"), ("", "pdf", b"%PDF")],
)
def test_images(kind, ending, start):
    say(loaded(ODD), "5 5", "3", f"/plot {kind} to=picture.{ending}")
    assert Path(f"picture.{ending}").read_bytes().startswith(start)


def test_images_have_glyphs_for_korean_and_chinese():
    say(loaded(ODD), "/plot to=picture.svg")
    assert "LastResort" not in Path("picture.svg").read_text(encoding="utf-8")
    font = ft2font.FT2Font(
        font_manager.findfont(font_manager.FontProperties(fname=str(image.FONT_PATH)).get_name())
    )
    assert all(font.get_char_index(ord(char)) for char in "가솔린柴油欢")


@pytest.mark.parametrize("kind", ["regions", "confusion"])
def test_the_page_is_offline_and_shows_markup_as_text(kind):
    say(loaded(ODD), f"/plot {kind} to=page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    figure = page[page.rindex("Plotly.newPlot") :]
    assert "default-src 'none'" in page[:400]
    assert "<script src" not in page
    assert figure.count("</script>") == 1
    assert "&lt;b&gt;" in figure.replace("\\u0026", "&")
    assert '"showSendToCloud": false' in figure


def test_refusals(cars, monkeypatch):
    assert "Did you mean regions?" in refusal(cars, "/plot region")
    assert ".png, .svg, .pdf or .html" in refusal(cars, "/plot to=a.gif")
    assert "twice" in refusal(cars, "/plot hp hp")
    monkeypatch.delitem(sys.modules, "knn_repl.plots.image")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install ".[plot]"' in refusal(cars, "/plot to=a.png")


def test_the_live_view_hands_back_the_vote_that_it_shows(chat):
    view = (
        say(
            chat,
            "penguins",
            "/features island 3 sex",
            "row 2",
            "3",
            "Dream",
            "/plot regions island 2",
        )
        .replies[-1]
        .live
    )
    view.move(-1, 4)
    view.change_k(2)
    view.cycle("metric")
    shown = view.frame(80, 20)[1]
    assert verdict(chat, *view.typed_lines()) == {"type": "verdict", **shown._asdict()}
    assert (shown.k, chat.chat.state.model.rules.metric) == (5, "manhattan")
