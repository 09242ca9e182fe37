"""Nothing ends the conversation by accident."""

import json
import os
import sys
from pathlib import Path

import pytest

from knn_repl.__main__ import parse_arguments, run
from knn_repl.chat.command import REGISTERED
from knn_repl.consoles.interrupts import whole_imports
from knn_repl.replies import Note, Table
from knn_repl.views.jsonl import json_lines
from tests.helpers import launch, refusal, say, write

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows does this")


def raises(chat, arguments):
    chat.loaded = None
    yield Note(str(1 / 0))


def cannot_be_shown(chat, arguments):
    chat.loaded = None
    yield Table("broken", "", ["a", "b"], [[object()]])


def break_new(monkeypatch, handler):
    monkeypatch.setitem(REGISTERED, "new", REGISTERED["new"]._replace(handler=handler))


@pytest.mark.parametrize("handler", [raises, cannot_be_shown])
@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_fault_costs_one_line_and_sets_the_status(monkeypatch, capsys, handler, form):
    break_new(monkeypatch, handler)
    lines = ["150", "/new", "27", "5", "/save t.txt"]
    assert run(parse_arguments(["cars", *form, *(f"-c{line}" for line in lines)])) == 1
    output = capsys.readouterr().out
    assert output.count("a fault in knn_repl") == 1
    assert "diesel" in output.partition("a fault in knn_repl")[2]
    assert "{'gasoline': 3, 'diesel': 2}" in Path("t.txt").read_text(encoding="utf-8")


def test_send_lets_the_real_exception_through(monkeypatch, cars):
    break_new(monkeypatch, raises)
    with pytest.raises(ZeroDivisionError):
        cars.send("/new")
    assert cars.prompt == "hp> "


def test_ctrl_c_waits_for_the_outermost_import(monkeypatch, tmp_path):
    write("import signal\nsignal.raise_signal(signal.SIGINT)\nwhole = True\n", "inner.py")
    write("import inner\nwhole = inner.whole\n", "outer.py")
    monkeypatch.syspath_prepend(tmp_path)
    with whole_imports(), pytest.raises(KeyboardInterrupt):
        import outer  # noqa: F401
    assert sys.modules.pop("outer").whole
    assert sys.modules.pop("inner").whole


def test_json_is_always_valid():
    import numpy as np

    rows = [[float("nan"), -np.inf, np.int64(3), np.float32(0.5), "NaN \ud800\x1b"]]
    (line,) = json_lines([Table("t", "", list("abcde"), rows)])
    parsed = json.loads(line.encode(), parse_constant=pytest.fail)
    assert parsed["rows"] == [[None, None, 3, 0.5, "NaN \ud800\x1b"]]


@pytest.mark.parametrize("name", ["x.pdf", "X.DOCX", "x.html"])
def test_save_does_not_claim_another_format(cars, name):
    assert "plain text" in refusal(cars, f"/save {name}")
    assert not Path(name).exists()


@pytest.mark.parametrize("name", ["x" * 300 + ".txt", "no/folder.txt", "."])
def test_a_name_that_cannot_be_written_is_refused(cars, name):
    assert refusal(cars, f"/save {name}")
    assert os.listdir() == []


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_script_with_a_byte_order_mark_is_read_rightly(encoding):
    write("마력,연료\n100,가솔린\n200,디젤\n")
    script = "data.csv\r\n연료\r\n190\r\n1\r\n".encode(encoding)
    assert "{'디젤': 1}" in launch(typed=script)[1]


@pytest.mark.parametrize("encoding", ["cp949", "utf-16-le"])
def test_a_script_in_another_encoding_stops_at_once(encoding):
    status, output = launch("--json", typed="cars\n가솔린\n150\n27\n5\n".encode(encoding))
    (reply,) = map(json.loads, output.splitlines())
    assert status == 1
    assert "not UTF-8" in reply["message"]


@pytest.mark.parametrize("start", ["%KNN_HOME%", "$env:KNN_HOME"])
def test_a_path_may_start_with_a_variable(chat, monkeypatch, tmp_path, start):
    Path("home").mkdir()
    monkeypatch.setenv("KNN_HOME", str(tmp_path / "home"))
    write("x,label\n1,A\n2,B\n", "home/x.csv")
    say(chat, f"/load {start}{os.sep}x.csv label=label", f"/save {start}{os.sep}t.txt")
    assert Path("home/t.txt").exists()


def test_paths_as_windows_users_type_them(chat):
    Path("My Files").mkdir()
    write("x,label\n1,A\n2,B\n", "it's.csv")
    say(chat, "& 'it''s.csv'", "label", f"/predict it's.csv to=My Files{os.sep}out.csv k=1")
    assert Path("My Files/out.csv").exists()


@on_windows
@pytest.mark.parametrize("name", ["con.txt", "NUL", "aux.a.txt", "what?.txt"])
def test_a_device_name_is_refused(cars, name):
    assert name in refusal(cars, f"/save {name} force=yes")


@on_windows
def test_a_file_that_is_open_says_to_close_it(cars):
    write("hp,city_mpg\n150,27\n", "new.csv")
    with open(write("old", "out.csv")):
        assert "close it" in refusal(cars, "/predict new.csv to=out.csv force=yes")
    assert (sorted(os.listdir()), Path("out.csv").read_text()) == (["new.csv", "out.csv"], "old")
