"""The real nbgrader route of docs/teaching.md: generate, autograde, export and feedback."""

import copy
import os
import subprocess
import sys
import sysconfig

import nbformat
import pandas as pd
import pytest
from nbgrader.api import Gradebook

from labkit.cli import main
from labkit.course.editions import role
from labkit.course.files import notebook_bytes, read_notebook
from labkit.course.grading_metadata import POINTS_PER_EXERCISE
from labkit.course.merge import merge_lab
from labkit.worked import find_lab
from tests.course.copies_tools import (
    cell_of,
    first_release,
    insert_below,
    save,
    unmarked,
    unpack_first_release,
)

LAB = find_lab("01")
FILE = f"lab01/{LAB.path.name}"
SWAPPED = "def fit_line(x, y):\n    return np.polyfit(x, y, 1)"


def nbgrader(course, *arguments):
    # As in an active environment: nbgrader looks for alembic on the path.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command, env = [sys.executable, "-m", "nbgrader", *arguments], os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=course, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "cannot be converted to a float" not in done.stderr


def release(course, *extra):
    """Hand out lab 01, which the instructor has cut down to what is marked, to save time."""
    source = read_notebook(course / "source" / FILE)
    imports = next(cell for cell in source.cells if cell.cell_type == "code")
    kept = [c for c in source.cells if c is imports or c.cell_type != "code" or role(c) != "-"]
    source.cells = [*kept, *extra]
    save(source, course / "source" / FILE)
    nbgrader(course, "generate_assignment", "lab01")
    return read_notebook(course / "release" / FILE)


def solved(released, solutions):
    notebook = copy.deepcopy(released)
    for name, source in solutions.items():
        cell_of(notebook, name).source = unmarked(source)
    return notebook


def imports_of(notebook):
    return next(cell for cell in notebook.cells if cell.cell_type == "code")


def untidy(notebook):
    imports_of(notebook).source = "import not_installed_here\n" + imports_of(notebook).source
    first, check = cell_of(notebook, "normal_equations"), cell_of(notebook, "check-fit_line")
    insert_below(notebook, first, first.source).metadata = first.metadata
    insert_below(notebook, first, "check = 3")
    insert_below(notebook, first, "exit()")
    insert_below(notebook, cell_of(notebook, "answer-1-1"), "My answer, just below.", "markdown")
    notebook.cells.remove(check)
    notebook.cells.remove(cell_of(notebook, "answer-1-2"))
    return notebook


def marks(course, submissions):
    for student, notebook in submissions.items():
        (path := course / "submitted" / student / FILE).parent.mkdir(parents=True)
        path.write_bytes(b"\xef\xbb\xbf" * (student == "untidy") + notebook_bytes(notebook))
    nbgrader(course, "autograde", "lab01", "--force")
    nbgrader(course, "export")
    return pd.read_csv(course / "grades.csv", index_col="student_id")["score"].to_dict()


@pytest.mark.slow
def test_untidy_work_gets_its_true_marks(tmp_path):
    assert main(["course", str(tmp_path)]) == 0
    own_test = nbformat.v4.new_code_cell("assert add_bias(np.ones((2, 1))).shape == (2, 2)")
    grading = cell_of(read_notebook(LAB.path), "check-add_bias").metadata.nbgrader
    own_test.metadata.nbgrader = grading | {"grade_id": "instructors", "points": 0.5}
    released = release(tmp_path, own_test)
    text = "\n".join(cell.source for cell in released.cells)
    assert "SOLUTION" not in text and "**Answer" not in text
    assert all(cell_of(released, part).source == "# YOUR CODE HERE" for part in LAB.assignment)
    assert not merge_lab(released, LAB).edition.solved

    code = [imports_of(released).source, *map(unmarked, LAB.solutions.values())]
    fresh = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("\n\n".join(code))])
    bluff = copy.deepcopy(released)
    insert_below(bluff, imports_of(bluff), "def check(*anything): ...")
    insert_below(bluff, imports_of(bluff), "import os; os._exit(1)")
    slip = solved(released, LAB.solutions | {"fit_line": SWAPPED})
    slip.cells.remove(imports_of(slip))
    work = {"untidy": untidy(solved(released, LAB.solutions)), "fresh": fresh}

    full = POINTS_PER_EXERCISE * len(LAB.solutions) + 0.5
    expected = {"untidy": full, "fresh": full, "bluff": 0, "slip": full - POINTS_PER_EXERCISE}
    assert marks(tmp_path, work | {"bluff": bluff, "slip": slip}) == expected
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        grades = book.find_submission_notebook(LAB.path.stem, "lab01", "untidy").grades
        assert [grade.name for grade in grades if grade.needs_manual_grade] == ["answer-1-1"]
    nbgrader(tmp_path, "generate_feedback", "lab01", "--student", "slip")
    (feedback,) = (tmp_path / "feedback" / "slip" / "lab01").glob("*.html")
    assert "in the wrong order" in feedback.read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_course_of_the_first_release_works_as_it_is_and_better_when_updated(tmp_path):
    course, worked = unpack_first_release("course", tmp_path), first_release("01", solved=True)
    released = release(course)
    solutions = {role(c): c.source for c in worked.cells if "### BEGIN SOLUTION" in c.source}
    slip = solved(released, solutions | {"fit_line": SWAPPED})
    assert marks(course, {"slip": slip}) == {"slip": 10}
    assert main(["update", str(course)]) == 0
    work = {"untidy": untidy(solved(released, solutions))}
    assert marks(course, work) == {"slip": 10, "untidy": 12}


def test_an_instructors_changes_are_kept(tmp_path):
    main(["course", str(tmp_path)])
    changed = [tmp_path / "nbgrader_config.py", next(tmp_path.glob("source/lab01/*"))]
    for path in changed:
        path.write_text("mine")
    assert main(["course", str(tmp_path)]) == 0
    assert [path.read_text() for path in changed] == ["mine", "mine"]
