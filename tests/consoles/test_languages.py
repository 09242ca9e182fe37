"""The consoles in another language. A made-up catalogue puts 가 before every translation."""

import gettext
import json
import sys
from pathlib import Path

import pytest

from knn_repl import language
from knn_repl.__main__ import parse_arguments, run
from knn_repl.consoles import command_line, recorded
from knn_repl.consoles.check import check_file
from knn_repl.consoles.session import Session
from knn_repl.consoles.terminal import toolbar
from knn_repl.language import Term
from knn_repl.replies import Table
from knn_repl.wording import width_of
from tests.helpers import say, write


class Marked(gettext.NullTranslations):
    def gettext(self, message):
        return f"가{message}" if message[0].isalpha() else message

    def ngettext(self, singular, plural, count):
        return f"가{plural}"


@pytest.fixture(autouse=True)
def _catalogue(monkeypatch):
    catalogues = {"en": gettext.NullTranslations(), "xx": Marked()}
    monkeypatch.setattr(language, "catalogue", lambda code: catalogues.get(code, catalogues["en"]))
    for module in (command_line, recorded):
        monkeypatch.setattr(module, "languages", lambda: list(catalogues))
    yield
    language.use_language("en")


def test_a_response_keeps_the_language_that_it_was_given_in(cars):
    english = cars.send("/rows")
    cars.chat.language = "xx"
    other = cars.send("/rows")
    assert "가" not in english.text + english._repr_html_()
    Session().send("cars")
    assert other.text.startswith("가line")
    assert other.data["table"]["rows"] == english.data["table"]["rows"]


def test_wide_terms_keep_a_table_aligned():
    rows = [[Term("short"), 1], ["plain words", 22]]
    lines = Session(language="xx").response([Table("t", "", [Term("a"), Term("b")], rows)]).text
    assert lines.splitlines()[1].startswith("가short")
    assert len(set(map(width_of, lines.splitlines()))) == 1


def test_a_transcript_replays_in_its_language_and_is_reported_in_the_users():
    say(Session(language="xx"), "cars", "150 27", "5", "/why", "/save t.txt")
    text = Path("t.txt").read_text(encoding="utf-8")
    assert "가Verdict" in text
    language.use_language("en")
    result = check_file(Path("t.txt"))
    assert (result.problems, result.summary[-13:]) == ([], "lines checked")
    assert "가" not in result.summary
    write(text.replace("# language: xx", "# language: yy"), "t.txt")
    assert "'yy'" in check_file(Path("t.txt")).problems[0]


@pytest.mark.parametrize(
    ("arguments", "on_screen", "system", "expected"),
    [
        ([], True, "xx_YY.UTF-8", "xx"),
        ([], True, "fr:xx:en", "xx"),
        ([], True, "fr_FR.UTF-8", "en"),
        ([], False, "xx", "en"),
        (["-c", "cars"], True, "xx", "en"),
        (["--lang", "en"], True, "xx", "en"),
        (["--lang", "xx"], False, "C", "xx"),
    ],
)
def test_only_a_terminal_follows_the_system(monkeypatch, arguments, on_screen, system, expected):
    monkeypatch.setenv("LANGUAGE", system)
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: on_screen)
    assert parse_arguments(arguments).lang == expected


def test_help_and_toolbar_are_translated_but_json_is_not(capsys):
    with pytest.raises(SystemExit, match="0"):
        parse_arguments(["--help", "--lang", "xx"])
    assert "가usage: knn-repl" in capsys.readouterr().out
    assert "가no dataset yet" in toolbar(Session(language="xx").chat)
    run(parse_arguments(["--lang", "xx", "--json", "cars", "-c", "150 27", "-c", "5"]))
    verdict = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert verdict["votes"] == {"gasoline": 3, "diesel": 2}


def test_an_unknown_language_is_refused_with_the_choices(capsys):
    with pytest.raises(SystemExit, match="2"):
        parse_arguments(["--lang", "yy"])
    assert "en or xx" in capsys.readouterr().err
