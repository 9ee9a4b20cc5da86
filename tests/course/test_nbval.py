import subprocess
import sys

import nbformat

from labkit.paths import NOTEBOOKS
from tests.notebook_tools import worked_notebook


def test_a_changed_number_fails_nbval(tmp_path):
    notebook = worked_notebook("01")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    (slope,) = [output for output in outputs if "0.494682" in output.get("text", "")]
    slope.text = slope.text.replace("0.494682", "0.494683")
    nbformat.write(notebook, path := tmp_path / "changed.ipynb")
    command = [sys.executable, "-m", "pytest", "-x", "-c", "pyproject.toml", str(path)]
    done = subprocess.run(command, cwd=NOTEBOOKS.parent, capture_output=True, text=True)
    assert done.returncode == 1
    assert "0.494683" in done.stdout and "1 failed" in done.stdout
