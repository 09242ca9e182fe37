"""The notebook console: in a shell of this process, and the example on a real kernel."""

import sys

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient
from traitlets.config import Config

from knn_repl.consoles import notebook
from tests.helpers import ROOT, loaded, say, write


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Run a cell, and get the page that it displays."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "knn_repl")

    def run_cell(cell):
        shown = []
        monkeypatch.setattr(notebook, "display", shown.append)
        result = shell.run_cell(cell)
        result.raise_error()
        parts = [part._repr_html_() for part in [*shown, result.result] if part is not None]
        return BeautifulSoup("\n".join(parts), "html.parser")

    run_cell.variables = shell.user_ns
    return run_cell


def test_the_conversation_lasts_between_cells(run):
    assert run("%%knn\ncars\n150").text.rstrip().endswith("city_mpg>")
    assert "Verdict: likely gasoline" in run("%%knn\n27\n\n").text
    assert "distance" in [cell.text for cell in run("%knn /why").select("table th")]


def test_the_end_of_a_cell_ends_a_typed_table(run):
    assert run("%%knn\n/table label=c\nx,c\n1,A\n2,B").text.rstrip().endswith("x>")


def test_a_line_reaches_the_conversation_as_typed(run):
    run("%knn cars")
    assert "{1+1}" in run("%knn {1+1}").text
    assert "neighbours" in run("%knn what is k?").text


def test_dataframes_go_in_and_come_back_whole(run):
    run.variables["known"] = pd.DataFrame({"x": [1, 2, 8, 9], "kind": list("aabb")})
    run.variables["new"] = pd.DataFrame({"x": [0, 10] * 400})
    run("%knn /load known label=kind")
    page = run("result = %knn /predict new k=1\nresult")
    assert len(page.select("tbody tr")) == 500
    assert "300 more rows" in page.text
    assert run.variables["result"].frame()["prediction"].tolist() == ["a", "b"] * 400


def test_a_cut_table_is_not_passed_off_as_whole(cars):
    with pytest.raises(ValueError, match="left out"):
        cars.send("/rows").frame()


def test_the_input_box_holds_the_conversation_until_quit(run, monkeypatch):
    answers, prompts = iter(["cars", "150 27", "", "/quit"]), []
    monkeypatch.setattr("builtins.input", lambda prompt: prompts.append(prompt) or next(answers))
    assert "Verdict: likely gasoline" in run("%knn").text
    assert prompts == ["dataset> ", "hp> ", "k [5]> ", "hp> "]
    assert run("%knn /why").table


def test_a_fault_in_drawing_costs_one_line(run, monkeypatch):
    run("%%knn\ncars\n150")
    monkeypatch.setattr("knn_repl.plots.image.render", lambda *arguments: 1 / 0)
    page = run("%knn /plot").text
    assert "ZeroDivisionError" in page
    assert page.rstrip().endswith("city_mpg>")


def test_users_text_stays_text():
    evil = "<img src=x>"
    chat = loaded(f"{evil}x,label\n1,{evil}\n2,$a$\n3,{evil}\n")
    page = BeautifulSoup(say(chat, "1", "1", "/why", "/rows")._repr_html_(), "html.parser")
    assert not page.img
    assert evil in [cell.text for cell in page.select("td")]
    assert "mathjax_ignore" in page.div["class"]


def test_a_plot_is_characters_without_the_extra(cars, monkeypatch):
    monkeypatch.setitem(sys.modules, "knn_repl.plots.image", None)
    page = BeautifulSoup(cars.send("/plot")._repr_html_(), "html.parser")
    assert not page.img
    assert "city_mpg" in page.pre.text


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # the kernel's client, on Windows
def test_the_example_runs_on_a_real_kernel(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    example = nbformat.read(ROOT / "docs/examples/tour.ipynb", 4)
    cells = NotebookClient(example, timeout=120).execute().cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    page = BeautifulSoup("".join(data.get("text/html", "") for data in outputs), "html.parser")
    assert "Verdict: likely gasoline" in page.text
    assert page.img["src"].startswith("data:image/png;base64,iVBOR")
    assert "prediction" in page.select("table.dataframe")[-1].text
    assert not page.select('span[style="color:#d9363e"]'), "a line was refused"


def test_predictions_come_back_with_their_numbers_as_numbers(cars):
    write("id,hp,city_mpg\n007,150,27.5\n008,300,\n", "new.csv")
    frame = cars.send("/predict new.csv").frame()
    assert (list(frame["id"]), list(frame["hp"])) == (["007", "008"], [150, 300])
    assert (frame["city_mpg"][0], frame["city_mpg"].isna()[1]) == (27.5, True)
