import nbformat
import pytest
from nbformat.v4 import new_code_cell

from labkit.cli import main
from labkit.course import progress
from labkit.worked import find_lab
from tests.notebook_tools import replace_once, set_exercise, worked_notebook


def save(notebook, folder, lab):
    nbformat.write(notebook, folder / find_lab(lab).path.name)


def lines(folder):
    return {line[:2]: line.split(maxsplit=1)[1] for line in progress.report(folder)}


def test_each_exercise_is_judged_and_no_file_changes(tmp_path):
    notebook = worked_notebook("00")
    set_exercise(notebook, "as_column", "def as_column(v):\n    while True:\n        v = v + 1")
    set_exercise(notebook, "rows_where", "def rows_where(X, y, label)\n    return X")
    set_exercise(notebook, "smallest", "def smallest(values, k):\n    raise NotImplementedError")
    set_exercise(notebook, "drop_column", "def drop_column(X, j):\n    return delete(X, j, AXIS)")
    notebook.cells += map(
        new_code_cell,
        [
            "%matplotlib inline\nfrom numpy import *\nfrom mine import ONE\nAXIS = ONE",
            f"open({str(tmp_path / 'made.txt')!r}, 'w').write('x')\nwhile True: pass",
            f"notes['a'] = open({str(tmp_path / 'also.txt')!r}, 'w')",
        ],
    )
    save(notebook, tmp_path, "00")
    (tmp_path / "mine.py").write_text("ONE = 1")
    (tmp_path / find_lab("01").path.name).write_text('{"cells": [')
    before = {path: path.read_bytes() for path in tmp_path.rglob("*")}

    report = lines(tmp_path)

    assert report["00"] == "3 of 6 passed; wrong: as_column, rows_where; not attempted: smallest"
    assert report["01"].startswith("could not be checked: the file is damaged")
    assert report["02"].startswith("missing")
    assert {path: path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize(
    ("code", "words"),
    [("import time; time.sleep(999)", "still running"), ("import os; os._exit(0)", "stopped")],
)
def test_code_that_escapes_the_checker_costs_only_its_lab(tmp_path, monkeypatch, code, words):
    if words == "still running":
        monkeypatch.setattr(progress, "SECONDS_PER_LAB", 2)
    notebook = worked_notebook("00")
    replace_once(notebook, "return v.reshape(-1, 1)", code)
    save(notebook, tmp_path, "00")
    report = lines(tmp_path)
    assert words in report["00"]
    assert "01" in report


def test_a_folder_without_labs(tmp_path, capsys):
    assert main(["progress", str(tmp_path)]) == 1
    assert "holds none of the labs" in capsys.readouterr().err
