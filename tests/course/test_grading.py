"""The real nbgrader round trip: generate, autograde, export and feedback."""

import os
import subprocess
import sys
import sysconfig
from importlib.util import find_spec

import nbformat
import pandas as pd
import pytest

from labkit.cli import main
from labkit.course.grading_metadata import POINTS_PER_ANSWER, POINTS_PER_EXERCISE
from labkit.worked import find_lab
from tests.notebook_tools import set_exercise

# Mistakes in two exercises that no other exercise calls, and words from their diagnoses.
PLANTED = {
    "01": {
        "add_bias": ("def add_bias(X):\n    return np.c_[X, np.ones(len(X))]", "the last column"),
        "fit_line": ("def fit_line(x, y):\n    return np.polyfit(x, y, 1)", "are swapped"),
    },
    "09": {
        "count_weights": (
            "def count_weights(sizes):\n    return np.dot(sizes[1:], sizes[:-1])",
            "bias",
        ),
        "build_regressor": (
            "def build_regressor(n_inputs, hidden):\n"
            "    layers = [keras.layers.Dense(units) for units in [*hidden, 1]]\n"
            "    return keras.Sequential([keras.Input((n_inputs,)), *layers])",
            "activation",
        ),
    },
}


def nbgrader(course, *arguments):
    # As in an active environment: nbgrader looks for alembic on the path.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command, env = [sys.executable, "-m", "nbgrader", *arguments], os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=course, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "cannot be converted to a float" not in done.stderr


def submit(course, student, lab, exercises):
    assignment = f"lab{lab.number}/{lab.path.name}"
    notebook = nbformat.read(course / "release" / assignment, as_version=4)
    for name, source in exercises.items():
        set_exercise(notebook, name, source)
    if lab.number == "09":  # its experiments earn no marks, and nbval runs them already
        imports = next(cell for cell in notebook.cells if cell.cell_type == "code")
        notebook.cells = [imports, *(c for c in notebook.cells if "nbgrader" in c.metadata)]
    (path := course / "submitted" / student / assignment).parent.mkdir(parents=True)
    nbformat.write(notebook, path)


@pytest.mark.parametrize("number", PLANTED)
def test_round_trip(tmp_path, number):
    if number == "09" and not find_spec("tensorflow"):
        pytest.skip("TensorFlow is not installed")
    lab, assignment = find_lab(number), f"lab{number}"
    assert main(["course", str(tmp_path)]) == 0
    nbgrader(tmp_path, "generate_assignment", assignment)
    released = (tmp_path / "release" / assignment / lab.path.name).read_text(encoding="utf-8")
    assert "SOLUTION" not in released and "**Answer" not in released

    slips = {name: source for name, (source, _) in PLANTED[number].items()}
    submit(tmp_path, "right", lab, lab.solutions)
    submit(tmp_path, "untouched", lab, {})
    submit(tmp_path, "slips", lab, lab.solutions | slips)
    nbgrader(tmp_path, "autograde", assignment)
    nbgrader(tmp_path, "export")
    nbgrader(tmp_path, "generate_feedback", assignment, "--student", "slips")

    grades = pd.read_csv(tmp_path / "grades.csv", index_col="student_id")
    full = POINTS_PER_EXERCISE * len(lab.solutions)
    expected = {"right": full, "untouched": 0, "slips": full - 2 * POINTS_PER_EXERCISE}
    assert grades["score"].to_dict() == expected
    assert set(grades["max_score"]) == {full + POINTS_PER_ANSWER * len(lab.answers)}
    (feedback,) = (tmp_path / "feedback" / "slips" / assignment).glob("*.html")
    for _, diagnosis in PLANTED[number].values():
        assert diagnosis in feedback.read_text(encoding="utf-8")


def test_an_instructors_changes_are_kept(tmp_path):
    main(["course", str(tmp_path)])
    changed = [tmp_path / "nbgrader_config.py", next(tmp_path.glob("source/lab01/*"))]
    for path in changed:
        path.write_text("mine")
    assert main(["course", str(tmp_path)]) == 0
    assert [path.read_text() for path in changed] == ["mine", "mine"]
