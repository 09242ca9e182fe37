"""The architecture, the generated reference page and the packaging."""

import ast
import configparser
import doctest
import graphlib
from pathlib import Path

import pytest

from tests.helpers import ROOT
from tests.reference_page import PAGE, reference_page

LAYERS = [
    "__init__",
    "__main__",
    "consoles",
    "views",
    "chat",
    "teaching",
    "plots",
    "analysis",
    "datasets",
    "core",
    "replies",
    "files",
    "refusal",
    "wording",
    "language",
    "version",
]
SOURCES = sorted((ROOT / "knn_repl").rglob("*.py"))


def layer_of(path):
    return path.relative_to(ROOT / "knn_repl").parts[0].removesuffix(".py")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_only_run_down_the_architecture():
    for path in SOURCES:
        layers = {name.split(".")[1] for name in imports(path) if name.startswith("knn_repl.")}
        own = layer_of(path)
        assert all(LAYERS.index(layer) >= LAYERS.index(own) for layer in layers), path
        assert own != "core" or layers <= {"core"}, path


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions and those only for types count too."""
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCES
    }
    needs = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(path)}
        for module, path in modules.items()
    }
    # These two load the modules of their folder by name, so they need every one.
    for loader, folder in [("chat.commands", "chat.commands"), ("views.text", "views")]:
        inside = {module for module in modules if module.startswith(f"knn_repl.{folder}.")}
        needs[f"knn_repl.{loader}"] |= {
            m for m in inside if "def show(" in modules[m].read_text("utf-8") or "commands" in m
        }
    assert set(graphlib.TopologicalSorter(needs).static_order()) >= set(modules)


def test_only_consoles_print_and_nothing_evaluates():
    for path in SOURCES:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        called = {
            node.func.id
            for node in nodes
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        }
        assert not called & (
            {"eval", "exec"} if layer_of(path) == "consoles" else {"eval", "exec", "print", "input"}
        ), path


def test_every_package_is_listed_for_the_wheel():
    config = configparser.ConfigParser()
    config.read(ROOT / "setup.cfg")
    packages = {".".join(path.parent.relative_to(ROOT).parts) for path in SOURCES}
    assert packages <= set(config["options"]["packages"].split())


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference_page(), (
        "run: python -m tests.reference_page"
    )


@pytest.mark.parametrize("page", ["library.md", "analysis.md", "scripting.md"])
def test_the_python_examples_in_the_docs(page):
    result = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        links = [
            part.partition(")")[0] for part in page.read_text(encoding="utf-8").split("](")[1:]
        ]
        assert all(
            (page.parent / Path(link.partition("#")[0])).exists()
            for link in links
            if "://" not in link
        ), page
