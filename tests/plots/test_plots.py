"""Pictures in characters, as images and as a page."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import font_manager, ft2font

from knn_repl.core import TIE
from knn_repl.plots import characters, image
from knn_repl.plots.cells import FILLS, TIE_FILL, Cells, Look
from knn_repl.plots.scene import grid_scene
from knn_repl.replies import as_record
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


def scene(chat, line="/plot"):
    return say(chat, line).replies[-1].scene


def where(grid, marker):
    return [
        (row, column)
        for row, text in enumerate(grid)
        for column, char in enumerate(text)
        if char == marker
    ]


def test_markers_land_in_the_right_cells():
    chat = loaded("x,y,label\n0.5,0.5,a\n100.5,0.5,b\n" + "100.5,100.5,c\n" * 14)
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


def test_classes_named_after_colours_get_those_colours():
    assert scene(loaded("x,label\n1,Red\n2,Green\n")).colours == ["#009E73", "#D55E00"]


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
    panel = scene(chat, f"/plot regions {last + 1} 1").panels[0]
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
    say(cars, f"/set {setting}", "250 24.5", "9")
    near, outline = cars.chat.state.last, np.column_stack(scene(cars).panels[0].outline)
    distances = near.model.distances(near.query.values, outline)
    assert distances == pytest.approx(near.distances[-1], rel=1e-4)


@pytest.mark.parametrize("scale", ["none", "minmax"])
@pytest.mark.parametrize("line", ["/plot", "/plot y x"])
def test_a_small_plot_names_its_points_and_shows_the_whole_circle(scale, line):
    chat = loaded("name,x,y,label\nAnn,1,1,p\n민수,2,6,q\nCy,7,2,p\nDi,8,8,q\n", "name=name")
    text = say(chat, f"/set scale {scale}", "1 2", "3", line).text
    assert all(f"({name})" in text for name in ("Ann", "민수", "Cy", "Di"))
    assert max(map(width_of, text.split("\n"))) <= 80
    panel = scene(chat, line).panels[0]
    for axis, edge, centre in zip((panel.x, panel.y), panel.outline, panel.star, strict=True):
        assert axis.low < edge.min() < edge.max() < axis.high
        assert [edge.min(), edge.max()] == pytest.approx([centre - 6, centre + 6], abs=0.01)


def numbers(features):
    rows = "".join(f"{n},{n * 7 % 11},{n * n + 0.5}\n" for n in range(20))
    return loaded("x,y,cost\n" + rows, f"target=cost features={features}")


def test_one_feature_draws_the_fitted_curve():
    chat = numbers("x")
    estimate = say(chat, "10.2", "3").data["estimate"]["value"]
    panel = scene(chat).panels[0]
    assert panel.curve(np.array([0.1, 10.2])) == pytest.approx([5 / 3 + 0.5, estimate])
    assert panel.star == (10.2, estimate)
    assert "---" in "".join(cells(chat))


def test_two_features_draw_a_map_whose_shades_are_the_estimates():
    chat = numbers("x,y")
    drawn, model = scene(chat), chat.chat.state.model
    panel = drawn.panels[0]
    for (row, column), band in np.ndenumerate(panel.regions(8, 6)):
        low, high = map(float, drawn.legend[band].split(" to "))
        point = [panel.x.centres(8)[column], panel.y.centres(6)[row]]
        assert low <= model.estimate(point, chat.chat.state.k).value <= high


@pytest.mark.parametrize("features", ["x", "x,y"])
def test_regression_plots_are_live_and_can_be_written(features):
    chat = numbers(features)
    view = say(chat, "/plot").replies[-1].live
    view.move(3, 1)
    view.change_k(1)
    shown = view.frame(80, 20)[1]
    assert say(chat, *view.typed_lines()).data["estimate"] == as_record(shown)
    say(chat, "/plot to=a.svg", "/plot to=a.html", "/plot tune", "/plot pairs")
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    assert "/mistakes" in refusal(chat, "/plot confusion")


@pytest.mark.parametrize("label", ["label=label", "target=label"])
@pytest.mark.parametrize(("low", "high"), [("-1e150", "1e150"), ("0", "5e-324")])
def test_extreme_values_can_be_drawn(low, high, label):
    rows = f"{low},{high},{low}\n{high},{low},{high}\n0,0,0\n{high},{high},0\n"
    chat = loaded("x,y,label\n" + rows, f"{label} features=x,y")
    for setting in ("scale minmax", "scale none", "metric cosine", "metric hamming"):
        say(chat, f"/set {setting}", "/new", "row 2", "1")
        for kind in ("pairs", "regions", "regions x", "tune"):
            assert "*" in say(chat, f"/plot {kind}").text


def test_an_svg_is_valid_whatever_the_labels():
    chat = loaded("x\ufffe,y,label\n1,2,a\uffff--\n3,5,<b>&\x01\n".encode(), "label=3")
    for kind in ("", "confusion"):
        say(chat, f"/plot {kind} to=a.svg force=yes")
        assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")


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
    assert verdict(chat, *view.typed_lines()) == as_record(shown)
    assert (shown.k, chat.chat.state.model.rules.metric) == (5, "manhattan")


def test_the_legend_explains_only_what_is_drawn():
    chat = loaded("x,y,label\n1,1,a\n5,5,b\n9,9,b\n")
    text = say(chat, "2 3", "1", "/plot").text
    assert "capitals: neighbours" in text
    assert not set("%@") & set(text)
    assert "% several classes" in say(loaded("x,y,label\n1,1,a\n1,1,b\n9,9,b\n"), "/plot").text


def test_the_title_of_regions_names_what_shapes_them(cars):
    say(cars, "/set voting distance", "/weight hp 3")
    assert "voting distance, hp x3" in scene(cars, "/plot regions").title


def test_a_circle_of_characters_is_the_same_above_and_below_its_centre():
    chat = loaded("x,y,label\n1,1,a\n5,5,b\n3,1,b\n")
    say(chat, "/set scale none", "3 3", "1")
    small = scene(chat)
    grid = ["".join(text for _, text in line) for line in characters.draw(small, 80, 19)][2:12]
    [(centre, _)], rows = where(grid, "*"), [row for row, _ in where(grid, ".")]
    assert centre - min(rows) == max(rows) - centre
    assert rows.count(min(rows)) > 3


@pytest.mark.parametrize("line", ["/plot", "/plot regions"])
def test_a_query_whose_row_is_the_only_one_left_is_not_drawn(line):
    chat = loaded("x,y,label\n2,5,a\n,6,b\n,7,b\n", "features=x,y")
    say(chat, "row 2", "1", "/set missing skip")
    assert scene(chat, line).panels[0].star is None


def test_a_page_names_every_band_and_tells_each_point_s_line():
    chat = loaded("x,y,price\n1,2,0\n5,3,80\n", "target=price features=x,y")
    say(chat, "/plot to=map.html")
    traces = Path("map.html").read_text(encoding="utf-8").rpartition("Plotly.newPlot(")[2]
    traces = json.JSONDecoder().raw_decode(traces, traces.index("["))[0]
    bands = {trace.get("name"): trace for trace in traces}
    assert bands["30 to 40"]["x"] == [None]
    assert bands["70 to 80"]["hovertext"] == ["70 to 80<br>line 3<br>x: 5<br>y: 3"]


def test_a_class_that_begins_with_an_underscore_is_in_the_legend():
    say(loaded("x,y,label\n1,1,_a\n2,1,_a\n8,8,b\n9,8,b\n", "label=label"), "/plot to=x.svg")
    assert "<!-- _a -->" in Path("x.svg").read_text(encoding="utf-8")
