"""`labkit update`, on folders as 0.1.0 wrote them and as a learner leaves them."""

import shutil

import nbformat
import pytest

from labkit.cli import main
from labkit.course.copies import course_text
from labkit.course.editions import is_solution, role
from labkit.course.files import read_notebook
from labkit.course.merge import merge_lab
from labkit.course.refresh import execute
from labkit.paths import NOTEBOOKS
from labkit.worked import find_lab, labs
from tests.course.copies_tools import (
    cell_of,
    first_release,
    insert_below,
    save,
    unmarked,
    unpack_first_release,
)
from tests.notebook_tools import printed

LAB = find_lab("01")
SOLVED = ["normal_equations", "slope_through_origin", "fit_line"]


def run(capsys, *arguments, status=0):
    assert main([*map(str, arguments), *["--no-launch"] * (arguments[0] == "start")]) == status
    return "".join(capsys.readouterr())


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def sources(notebook):
    return [cell.source for cell in notebook.cells]


def half_solved():
    notebook, worked = first_release("01"), first_release("01", solved=True)
    for name in SOLVED:
        cell_of(notebook, name).source = unmarked(cell_of(worked, name).source)
    cell_of(notebook, "answer-1-1").source = "One crash day does most of it."
    cell_of(notebook, "answer-1-4").source = "I recommend the model with weight alone."
    insert_below(notebook, cell_of(notebook, "check-fit_line"), "print('my own', 6 * 7)")
    notebook.cells[1].source += "\nLUCKY = 7"
    notebook.cells.remove(cell_of(notebook, "check-add_bias"))
    return notebook


@pytest.mark.slow
def test_a_half_solved_copy_of_the_first_release_runs_and_updates(tmp_path, capsys):
    folder, old = unpack_first_release("my-labs", tmp_path), half_solved()
    execute(old)
    save(old, path := folder / LAB.path.name)
    before = path.read_bytes()
    said = run(capsys, "update", folder)
    assert [backup.read_bytes() for backup in folder.glob(f"backups/*/{path.name}")] == [before]
    assert "1 restored" in said

    new = nbformat.read(path, as_version=4)
    nbformat.validate(new)
    assert "my own 42" in printed(new)
    assert any("LUCKY = 7" in source for source in sources(new))
    answers = {answer.text: answer.question for answer in merge_lab(new, LAB).answers}
    assert "Question 1.1" in answers["One crash day does most of it."]
    assert "Which model of mpg" in answers["I recommend the model with weight alone."]
    assert {cell.id for cell in new.cells} >= {cell.id for cell in LAB.cells}
    execute(new)
    for notebook in (old, new):
        assert all(f"`{name}` passed" in printed(notebook) for name in SOLVED)
        assert "`holdout_errors` is not attempted" in printed(notebook)


@pytest.mark.parametrize("name", ["my-labs", "course"])
def test_untouched_copies_of_the_first_release_become_todays(tmp_path, capsys, name):
    folder = unpack_first_release(name, tmp_path)
    run(capsys, "update", folder)
    for lab in labs():
        (path,) = [path for path in folder.rglob(lab.path.name) if "backups" not in path.parts]
        assert sources(read_notebook(path)) == sources(course_text(lab, solved=name == "course"))
    updated = contents(folder)
    assert run(capsys, "update", folder) == f"{folder}: nothing to update.\n"
    assert contents(folder) == updated


@pytest.mark.parametrize(("command", "name"), [("start", "my-labs"), ("course", "course")])
def test_old_copies_are_pointed_out_and_not_touched(tmp_path, capsys, command, name):
    folder = unpack_first_release(name, tmp_path)
    before = contents(folder)
    assert f"`labkit update {folder}`" in run(capsys, command, folder)
    assert before.items() <= contents(folder).items()
    run(capsys, "update", folder)
    assert "out of date" not in run(capsys, command, folder)


def test_work_alone_makes_nothing_out_of_date(tmp_path, capsys):
    run(capsys, "start", tmp_path)
    notebook = read_notebook(path := tmp_path / LAB.path.name)
    notebook.cells[0].source += "\nMy note."
    save(notebook, path)
    assert "out of date" not in run(capsys, "start", tmp_path)
    assert "nothing to update" in run(capsys, "update", tmp_path)


def test_renamed_copies_are_updated_and_other_files_left_alone(tmp_path, capsys):
    save(half_solved(), tmp_path / "week one (1).ipynb")
    scratch = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("def fit_line(): ...")])
    save(scratch, tmp_path / "scratch.ipynb")
    (damaged := tmp_path / find_lab("02").path.name).write_text('{"cells": [')
    said = run(capsys, "update", tmp_path, status=1)
    assert "week one (1).ipynb: cells" in said and "cut short" in said
    assert not (tmp_path / LAB.path.name).exists()
    assert read_notebook(tmp_path / "scratch.ipynb").cells == scratch.cells
    assert damaged.read_text() == '{"cells": ['


def test_a_lab_that_was_handed_out_stays_as_it_is(tmp_path, capsys):
    course = unpack_first_release("course", tmp_path)
    (course / "release" / "lab01").mkdir(parents=True)
    before = contents(course / "source" / "lab01")
    run(capsys, "update", course)
    assert contents(course / "source" / "lab01") == before
    assert "out of date" not in run(capsys, "course", course)


@pytest.mark.parametrize("command", ["start", "course"])
def test_assignments_that_were_left_out_stay_out_until_asked_for(tmp_path, capsys, command):
    def asked_for():
        paths = [path for path in tmp_path.rglob("*.ipynb") if "backups" not in path.parts]
        return {role(c) for path in paths for c in read_notebook(path).cells if is_solution(c)}

    parts = {name for lab in labs() for name in lab.assignment}
    run(capsys, command, tmp_path, "--no-assignments")
    for again in (command, "update"):
        next(tmp_path.rglob(LAB.path.name)).unlink()
        run(capsys, again, tmp_path)
        assert "fit_line" in asked_for() and not parts & asked_for()
    run(capsys, "update", tmp_path, "--assignments")
    assert parts <= asked_for()


def test_a_folder_without_copies_is_refused(tmp_path, capsys):
    assert "does not exist" in run(capsys, "update", tmp_path / "typo", status=1)
    assert "course's own notebooks" in run(capsys, "update", NOTEBOOKS, status=1)
    assert not contents(tmp_path)


def test_nothing_changes_where_no_backup_can_be_made(tmp_path, capsys):
    shutil.copy(unpack_first_release("my-labs", tmp_path) / LAB.path.name, tmp_path)
    (tmp_path / "backups").write_text("a file of this name")
    before = (tmp_path / LAB.path.name).read_bytes()
    assert "left as it is" in run(capsys, "update", tmp_path, status=1)
    assert (tmp_path / LAB.path.name).read_bytes() == before
