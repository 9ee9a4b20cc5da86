"""TensorFlow is quiet where it is installed, and only labs 09 and 10 miss it where it is not."""

import ast
import os
import subprocess
import sys
from importlib.util import find_spec

import nbformat
import pytest
from nbclient import NotebookClient

from labkit.worked import labs
from tests.notebook_tools import needs_tensorflow

BLOCK = "import sys; sys.modules.update(tensorflow=None, keras=None)"


def run(*lines, **settings):
    command = [sys.executable, "-c", "\n".join(lines)]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    return subprocess.run(command, capture_output=True, text=True, env=plain | settings)


@pytest.mark.skipif(not find_spec("tensorflow"), reason="TensorFlow is not installed")
def test_training_prints_nothing_whichever_backend_keras_was_set_to():
    done = run(
        "import numpy as np, labkit",
        "labkit.Autoencoder(max_iter=1, n_iter_no_change=None).fit(np.eye(400))",
        KERAS_BACKEND="jax",
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_without_it_the_other_labs_import_and_the_networks_say_what_to_do():
    others = [lab for lab in labs() if not needs_tensorflow(lab)]
    imports = [
        ast.unparse(node)
        for lab in others
        for source in lab.code
        for node in ast.parse(source).body
        if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    checks = ["from labkit.exercises.catalogue import find_exercise"]
    checks += [f"find_exercise({name!r})" for lab in others for name in lab.solutions]
    done = run(BLOCK, *imports, *checks, "print('imported')", "from labkit import MLPClassifier")
    assert done.stdout == "imported\n", done.stderr
    assert "This needs TensorFlow" in done.stderr


def test_without_it_labs_09_and_10_show_advice_and_no_traceback():
    needy = [lab for lab in labs() if needs_tensorflow(lab)]
    assert [lab.number for lab in needy] == ["09", "10"]
    cells = [nbformat.v4.new_code_cell(code) for code in [BLOCK, *(lab.code[0] for lab in needy)]]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True).execute()
    for cell in cells[1:]:
        (error,) = cell.outputs
        assert error.traceback == error.evalue.splitlines()
        assert "This needs TensorFlow" in error.evalue
        assert "other labs run without it" in error.evalue
