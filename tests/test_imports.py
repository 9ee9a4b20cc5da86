"""Imports point one way, and cost nothing until they are needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import labkit

PACKAGE = Path(labkit.__file__).parent
# A part may import itself and the parts of earlier layers.
LAYERS = [
    {"arrays", "wording", "paths", "backend"},
    {"models", "tables", "worked", "plots"},
    {"datasets"},
    {"experiments"},
    {"evaluation", "exercises"},
    {"explorers"},
    {"course"},
    {"cli"},
    {"__main__"},
]
LAYER_OF = {part: number for number, layer in enumerate(LAYERS) for part in layer}
SOURCES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    backwards = []
    for path in SOURCES:
        part = Path(path.relative_to(PACKAGE).parts[0]).stem
        used = {name.split(".")[1] for name in imports(path) if name.startswith("labkit.")}
        backwards += [(path.name, u) for u in used - {part} if LAYER_OF[u] >= LAYER_OF[part]]
    assert not backwards


def test_models_know_nothing_of_plots_widgets_or_files():
    paths = PACKAGE.glob("models/**/*.py")
    used = {name.split(".")[0] for path in paths for name in imports(path)}
    assert not used & {"matplotlib", "ipywidgets", "anywidget", "IPython", "pathlib", "nbformat"}


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import labkit, labkit.cli", "numpy"),
        ("from labkit import check, read_table, KMeans, SpemannClassifier", "tensorflow"),
    ],
)
def test_heavy_libraries_wait_until_needed(code, unwanted):
    subprocess.run(
        [sys.executable, "-c", f"import sys; {code}; assert {unwanted!r} not in sys.modules"],
        check=True,
    )
