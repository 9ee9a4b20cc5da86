import os
import subprocess
import sys

import pytest

from labkit.cli import main
from labkit.course import progress
from labkit.course.copies import learner_copy
from labkit.worked import find_lab
from tests.course.copies_tools import cell_of, insert_below, save
from tests.course.judging_tools import exercises_of, import_cell, solved

COUNT = len(exercises_of("00"))


@pytest.mark.slow
def test_each_lab_gets_a_line_and_each_wrong_exercise_a_reason(tmp_path):
    lab = find_lab("00")
    notebook = solved(
        "00",
        as_column="def as_column(v):\n    v.reshape(-1, 1)",
        smallest="def smallest(values, k):\n    raise NotImplementedError",
    )
    save(notebook, tmp_path / "my first lab.ipynb")
    save(learner_copy(lab), tmp_path / lab.path.name)
    (tmp_path / find_lab("01").path.name).write_text('{"cells": [')

    first, reason, *rest = progress.report(tmp_path)

    assert first.split(maxsplit=1)[1] == (
        f"{COUNT - 2} of {COUNT} passed; wrong: as_column; not attempted: smallest "
        "(in my first lab.ipynb)"
    )
    assert reason.startswith("    as_column: ") and "return" in reason
    lines = {line[:2]: line for line in rest}
    assert "could not be checked: it is cut short" in lines["01"]
    assert "missing" in lines["02"]


@pytest.mark.slow
def test_cells_that_write_change_none_of_the_learners_files(tmp_path):
    folder = tmp_path / "my-labs"
    (folder / "figures").mkdir(parents=True)
    (folder / "notes.txt").write_text("mine")
    (tmp_path / "axis.txt").write_text("1")
    notebook = solved("00")
    cell_of(notebook, "drop_column").source = (
        f"open({str(folder / 'notes.txt')!r}, 'w')\n"
        "open('figures/axis.txt', 'w').write(open('../axis.txt').read())\n"
        "AXIS = int(open('figures/axis.txt').read())\n"
        "def drop_column(X, j):\n    return np.delete(X, j, AXIS)"
    )
    for source in [
        "open('notes.txt', 'w').write('lost')",
        "%%writefile notes.txt\nlost",
        "np.savetxt('../axis.txt', [0])",
        "open('00.ipynb', 'w')",
        f"import shutil; shutil.rmtree({str(folder)!r})",
        f"import os; os.rename({str(folder / 'notes.txt')!r}, 'here.txt')",
        f"!rm {folder / 'notes.txt'}",
        f"%%bash\nrm {folder / 'notes.txt'}",
        "!labkit progress",
    ]:
        insert_below(notebook, import_cell(notebook), source)
    save(notebook, folder / "00.ipynb")

    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = files()
    assert f"{COUNT} of {COUNT} passed" in next(progress.report(folder))
    assert files() == before


@pytest.mark.slow
def test_it_runs_from_a_cell_inside_the_folder(tmp_path):
    save(solved("00"), tmp_path / "my-labs" / find_lab("00").path.name)
    cell = f"!{sys.executable} -m labkit progress"
    done = subprocess.run(
        [sys.executable, "-m", "IPython", "-c", cell],
        cwd=tmp_path / "my-labs",
        env=os.environ | {"IPYTHONDIR": str(tmp_path / "ipython")},
        capture_output=True,
        text=True,
    )
    assert f"{COUNT} of {COUNT} passed" in done.stdout


@pytest.mark.slow
def test_a_lab_that_was_handed_out_alone_is_found_where_it_lies(tmp_path, capsys, monkeypatch):
    save(solved("00"), tmp_path / "week 1.ipynb")
    monkeypatch.chdir(tmp_path)
    assert main(["progress"]) == 0
    assert f"{COUNT} of {COUNT} passed (in week 1.ipynb)" in capsys.readouterr().out


@pytest.mark.slow
def test_a_named_notebook_is_judged_though_another_has_more_work(tmp_path):
    save(solved("00"), tmp_path / "first try.ipynb")
    save(learner_copy(find_lab("00")), tmp_path / "afresh.ipynb")
    (line,) = progress.report(tmp_path / "afresh.ipynb")
    assert f"0 of {COUNT} passed" in line


@pytest.mark.parametrize(("name", "cause"), [("", "holds no copy"), ("typo", "does not exist")])
def test_a_folder_without_labs(tmp_path, capsys, name, cause):
    assert main(["progress", str(tmp_path / name)]) == 1
    assert cause in capsys.readouterr().err
