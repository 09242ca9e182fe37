"""A card says what a table means."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT, loaded, refusal, say, table, verdict, write


def test_a_card_beside_its_file(chat):
    table([[1, 10, "y"], [2, 0, "n"], [9, 9, "n"]], "hours,sleep,passed", "exam.csv")
    write(
        'label = "passed"\nk = 1\nscale = "none"\n[features]\n'
        'hours = { prompt = "Study", unit = "h", weight = 2 }\n[classes]\ny = "a pass"',
        "exam.toml",
    )
    for name in ("exam.csv", "exam.toml"):
        assert say(chat, f"/load {name}").data["dataset"]["weights"] == {"hours": 2}
        assert chat.chat.question.hint == ("Study (h): 1 to 9 in the data",)
        assert verdict(chat, "1", "")["wording"] == "a pass"


@pytest.mark.parametrize(
    ("card", "key"),
    [
        ("lable = 'y'", "no key 'lable'. Did you mean label?"),
        ("k = '3'", "k must be a whole number"),
        ("k = 0", "k must be 1 or more"),
        ("scale = 'big'", "scale must be"),
        ("label = 'z'", "label names 'z'"),
        ("features.z = {}", "features names 'z'"),
        ("features.x.weight = -1", "features.x.weight"),
        ("features.x = 3", "features.x must be a table"),
        ("read.header = 'maybe'", "header="),
        ("k = ", "TOML"),
    ],
)
def test_card_errors_name_the_key(chat, card, key):
    write(card, "data.toml")
    message = refusal(chat, write("x,y\n1,A\n"))
    assert "data.toml" in message
    assert key in message


def test_like_matches_by_name_or_position():
    assert loaded("fuel,City MPG,HP\nx,20,100\ny,30,90\n", "like=cars").loading.data["dataset"][
        "weights"
    ] == {"City MPG": 10}
    chat = loaded("100,20,x\n90,30,y\n", "like=cars")
    assert chat.loading.data["dataset"]["features"] == ["hp", "city_mpg"]
    assert not chat.loading.data["dataset"]["generated"]
    first = loaded("x,100,20\ny,90,30\nx,95,25\n", "like=cars").loading.data["dataset"]
    assert first["classes"] == {"x": 2, "y": 1}
    assert "the card has 3" in refusal(chat, "/load data.csv like=dating")


def test_the_generated_files_are_what_the_script_writes():
    subprocess.run([sys.executable, ROOT / "data/generate.py", "."], check=True)
    for name in ("cars.csv", "dating.csv", "lessons/iris_noisy.csv"):
        assert Path(name).read_bytes() == (ROOT / "data" / name).read_bytes()
