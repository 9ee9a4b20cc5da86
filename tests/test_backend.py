"""TensorFlow is quiet where it loads. Where it does not, the advice fits the cause."""

import ast
import os
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from packaging.requirements import Requirement

from labkit.backend import BUILDS, advice_on_installing, advice_on_loading
from labkit.worked import labs
from tests.notebook_tools import needs_tensorflow

BLOCK = "import sys; sys.modules.update(tensorflow=None, keras=None)"
ASK = "from labkit.backend import tensorflow_ready; print(tensorflow_ready())"


def run(*lines, folder=None, **settings):
    command = [sys.executable, "-c", "\n".join(lines)]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    return subprocess.run(command, capture_output=True, text=True, env=plain | settings, cwd=folder)


def broken_tensorflow(folder, failure):
    """A package of that name that loads a part of itself, and then fails."""
    (package := folder / "tensorflow").mkdir()
    (package / "part.py").touch()
    (package / "__init__.py").write_text(f"import tensorflow.part\nraise {failure}")
    return folder


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("tensorflow"), reason="TensorFlow is not installed")
def test_training_prints_nothing_whichever_backend_keras_was_set_to():
    done = run(
        ASK,
        "import numpy as np, labkit",
        "labkit.Autoencoder(max_iter=1, n_iter_no_change=None).fit(np.eye(400))",
        KERAS_BACKEND="jax",
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "True\n", "")


@pytest.mark.slow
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
    done = run(BLOCK, *imports, *checks, "print('imported')", "from labkit import Autoencoder")
    assert done.stdout == "imported\n", done.stderr
    assert "This needs TensorFlow" in done.stderr


@pytest.mark.slow
def test_without_it_a_notebook_shows_advice_and_no_traceback():
    cell = nbformat.v4.new_code_cell(f"{BLOCK}\nfrom labkit.backend import keras")
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), allow_errors=True).execute()
    (error,) = cell.outputs
    assert error.traceback == error.evalue.splitlines()
    assert "This needs TensorFlow" in error.evalue


def test_a_missing_windows_library_is_named_each_time(tmp_path):
    folder = broken_tensorflow(tmp_path, 'ImportError("DLL load failed while importing _pywrap")')
    done = run(ASK, ASK, folder=folder)
    assert done.stdout.count("Visual C++") == done.stdout.count("False") == 2, done.stderr


def test_an_interrupted_import_asks_for_a_restart(tmp_path):
    folder = broken_tensorflow(tmp_path, "KeyboardInterrupt")
    done = run(f"try: {ASK}", "except KeyboardInterrupt: print('stopped')", ASK, folder=folder)
    assert done.stdout.startswith("stopped") and "Restart the kernel" in done.stdout, done.stderr


def test_missing_files_are_put_down_to_long_paths_on_windows_alone():
    error = ModuleNotFoundError("No module named 'tensorflow.python'")
    assert "260" in advice_on_loading(error, "win32")
    assert "260" not in advice_on_loading(error, "linux")


def test_the_advice_installs_just_what_the_project_would():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    needs = [Requirement(n) for n in project["project"]["dependencies"] if n.startswith("tensorf")]
    computers = [*BUILDS, ("darwin", "x86_64"), ("win32", "ARM64")]
    for (system, machine), minor in product(computers, range(11, 17)):
        here = {"sys_platform": system, "platform_machine": machine, "python_version": f"3.{minor}"}
        expected = [
            f'%pip install "{n.name}{n.specifier}"' for n in needs if n.marker.evaluate(here)
        ]
        advice = advice_on_installing(system, machine, (3, minor))
        assert [line.strip() for line in advice.splitlines() if "pip" in line] == expected
