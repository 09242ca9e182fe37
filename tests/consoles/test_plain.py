"""The program in a pipe."""

import json
import subprocess

import pytest

from tests.helpers import PROGRAM, environment, launch, write

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize(
    "typed",
    ["cars\n150\n27\n5\n", "\ufeffcars\r\n150\r\n27\r\n5", "1\n150\t27\n\nquit\nnot read\n"],
)
def test_prompts_and_answers_are_echoed(typed):
    status, output = launch(typed=typed)
    assert status == 0
    assert "\nhp> 150" in output
    assert "\n{'gasoline': 3, 'diesel': 2}\nVerdict: likely gasoline" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["cars", "-c", "150 27", "-c", "4"], 0),
        (["cars", "-c", "fast", "-c", "150 27"], 1),
        (["nothing"], 1),
        (["--colour"], 2),
        (["--update"], 2),
        (["--version"], 0),
        (["--lesson", "1"], 0),
    ],
)
def test_exit_status(arguments, status):
    assert launch(*arguments)[0] == status


def test_with_c_standard_input_is_not_read():
    assert launch("-c", "cars", typed="oops\n")[0] == 0


def test_json_is_one_object_a_line():
    lines = [
        "cars",
        "x",
        "150 27",
        "4",
        "5",
        "/why",
        "/flip",
        "/evaluate",
        "/mistakes",
        "/tune 1-2",
        "/plot regions",
        "/code",
        "/help",
        "/lesson 1",
    ]
    status, output = launch("--json", typed="\n".join(lines))
    records = [json.loads(line, parse_constant=pytest.fail) for line in output.splitlines()]
    first = {record["type"]: record for record in reversed(records)}
    assert status == 1
    assert (
        first["dataset"].items()
        >= {"rows": 300, "skipped": 0, "label": "fuel", "ignored": {}}.items()
    )
    assert (
        first["verdict"].items()
        >= {"k": 4, "winner": None, "tied": ["diesel", "gasoline"], "try_k": [1, 5]}.items()
    )
    test = first["evaluation"]
    assert (
        sum(n for row in test["confusion"].values() for n in row.values())
        == test["total"] - test["tied"]
    )
    assert set(first["tuning"]["scores"][0]) >= {"k", "right", "wrong", "tied"}
    assert (
        len(next(r for r in records if r.get("name") == "mistakes")["rows"])
        == test["wrong"] + test["tied"]
    )


def test_korean_in_an_ascii_locale():
    write("마력,연료\n100,가솔린\n200,디젤\n", "자동차.csv")
    assert "{'디젤': 1}" in launch(typed="자동차.csv\n연료\n마력=190\n1\n", **ASCII)[1]
    assert "{'디젤': 1}" in launch("자동차.csv", "-c", "연료", "-c", "190", "-c", "1", **ASCII)[1]


def test_bytes_that_are_not_text_are_refused():
    assert launch(typed=b"cars\n\xff\xfe\x00\x1b[2J\n")[0] == 1


def test_a_closed_output_pipe_ends_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(PROGRAM, env=environment(), **pipes) as child:
        child.stdout.close()
        child.stdin.write(b"dating\n/rows 1000\n")
        child.stdin.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def test_a_piped_query_imports_only_what_it_needs():
    command = [PROGRAM[0], "-X", "importtime", *PROGRAM[1:], "cars", "-c", "150 27", "-c", "5"]
    report = subprocess.run(command, env=environment(), capture_output=True, text=True).stderr
    imported = {line.split("|")[-1].strip() for line in report.splitlines()}
    assert "numpy" in imported
    assert not imported & {
        "prompt_toolkit",
        "tabulate",
        "pykdtree",
        "matplotlib",
        "numpy.ma",
        "numpy.random",
    }


def test_decoding_a_file_does_not_wait_for_the_css_library():
    write("x,label\n1,a\n2,b\n")
    command = [PROGRAM[0], "-X", "importtime", *PROGRAM[1:], "data.csv label=2", "-c", "1"]
    report = subprocess.run(command, env=environment(), capture_output=True, text=True).stderr
    assert "bs4.dammit" in report
    assert "soupsieve." not in report
    assert all(line.startswith("import time") for line in report.splitlines())
