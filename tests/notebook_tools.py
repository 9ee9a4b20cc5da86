"""Running the course's notebooks in tests."""

from importlib.util import find_spec

import nbformat
import pytest

import labkit.backend  # noqa: F401 (its settings must come before any import of TensorFlow)
from labkit.course.refresh import execute
from labkit.worked import find_lab, labs


def worked_notebook(lab):
    return nbformat.read(find_lab(lab).path, as_version=4)


def printed(notebook):
    """All the text that the notebook's cells put out."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def replace_once(notebook, old, new):
    (cell,) = [cell for cell in notebook.cells if cell.cell_type == "code" and old in cell.source]
    cell.source = cell.source.replace(old, new)


def set_exercise(notebook, name, source):
    (cell,) = [c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == name]
    cell.source = source


def run_with_changes(lab, changes):
    """What a worked notebook prints after these replacements in its code."""
    notebook = worked_notebook(lab)
    for old, new in changes.items():
        replace_once(notebook, old, new)
    execute(notebook)
    return printed(notebook)


def needs_tensorflow(lab):
    return any("labkit.backend" in source for source in lab.code)


def skip_without_tensorflow(lab):
    missing = needs_tensorflow(lab) and not find_spec("tensorflow")
    return pytest.mark.skipif(missing, reason="TensorFlow is not installed")


EVERY_LAB = [
    pytest.param(lab, id=f"lab{lab.number}", marks=skip_without_tensorflow(lab)) for lab in labs()
]
