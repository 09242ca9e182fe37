"""Fixtures. Every test runs in an empty folder, with its own place for saved progress."""

import os
from pathlib import Path

import pytest

from knn_repl.consoles.session import Session
from knn_repl.language import use_language


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    use_language("en")
    monkeypatch.setenv("LANGUAGE", "en")  # which a terminal starts in
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_DATA_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))


@pytest.fixture
def chat():
    return Session()


@pytest.fixture
def cars(chat):
    chat.send("cars")
    return chat


@pytest.fixture
def outside():
    """A folder of public files that may not be redistributed."""
    if not os.environ.get("KNN_REPL_OUTSIDE_DATA"):
        pytest.skip("KNN_REPL_OUTSIDE_DATA is not set")
    return Path(os.environ["KNN_REPL_OUTSIDE_DATA"])
