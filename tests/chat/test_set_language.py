"""A query in another language. A made-up catalogue puts 가 before every translation."""

import gettext

import pytest

from knn_repl import language
from tests.helpers import say, verdict


class Marked(gettext.NullTranslations):
    def gettext(self, message):
        return "가" + message


@pytest.fixture(autouse=True)
def _catalogue(monkeypatch):
    catalogues = {"en": gettext.NullTranslations(), "xx": Marked()}
    monkeypatch.setattr(language, "catalogue", lambda code: catalogues.get(code, catalogues["en"]))
    monkeypatch.setattr("knn_repl.chat.commands.settings.languages", lambda: list(catalogues))
    yield
    language.use_language("en")


def test_the_language_needs_no_dataset_and_outlasts_load(chat):
    assert say(chat, "/set language xx").text == "가language is now xx."
    response = say(chat, "/load cars", "150 27", "5")
    assert "{'가gasoline': 3, '가diesel': 2}" in response.text
    assert response.data["verdict"]["votes"] == {"gasoline": 3, "diesel": 2}


@pytest.mark.parametrize(
    "line", ["가hp=150 가city_mpg=27", "hp=150 city_mpg=27", "150 가hp 27", "150,27,가diesel"]
)
def test_names_are_accepted_in_either_language(cars, line):
    assert verdict(cars, "/set language xx", line, "5")["query"] == {"hp": 150, "city_mpg": 27}


def test_words_are_accepted_in_either_language(chat):
    say(chat, "penguins", "/set language xx", "/features 가island 가sex", "/weight 가sex 2")
    assert verdict(chat, "Dream 가female", "5")["query"] == {"island": "Dream", "sex": "female"}
    say(chat, "/why", "/distances", "/flip")
