"""`labkit grade` from end to end, on the ways in which students really hand work in."""

import copy
import csv
import os
import re
import shutil
import socket
import sys

import pytest
from nbformat import v4

from labkit.cli import main
from labkit.course.copies import learner_copy
from labkit.course.running.sandbox import Sandbox
from labkit.worked import find_lab, labs
from tests.course.copies_tools import cell_of, first_release, insert_below, save, unmarked
from tests.course.judging_tools import exercises_of, import_cell, solved

pytestmark = pytest.mark.slow
LAB, NAMES = find_lab("01"), exercises_of("01")
FULL = 2 * len(NAMES)
SLIP = "def slope_through_origin(x, y):\n    return (x @ y) / (y @ y)"
MARKUP = "<script>alert(1)</script>"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(folder, *options):
    arguments = ["grade", str(folder / "class"), "--out", str(folder / "out"), "--trust"]
    assert main([*arguments, *options]) == 0
    return {row["student"]: row for row in table(folder / "out" / "marks.csv")}


def with_cell(source, notebook=None):
    notebook = notebook or solved("01")
    insert_below(notebook, import_cell(notebook), source)
    return notebook


def without(*names):
    notebook = solved("01")
    for cell in [cell_of(notebook, name) if name else import_cell(notebook) for name in names]:
        notebook.cells.remove(cell)
    return notebook


def submissions():
    """Each with the points that it deserves."""
    pasted, stub_below, seaborn, old = solved("01"), solved("01"), solved("01"), first_release("01")
    pasted.cells.insert(20, copy.deepcopy(cell_of(pasted, "normal_equations")))
    insert_below(stub_below, cell_of(stub_below, "add_bias"), "def add_bias(X):\n    pass")
    import_cell(seaborn).source = (
        "import not_here as sns\nsns.set()\n" + import_cell(seaborn).source
    )
    for name in NAMES:
        cell_of(old, name).source = unmarked(LAB.solutions[name])
    code = "\n\n".join(unmarked(LAB.solutions[name]) for name in NAMES)
    answered = solved("01")
    cell_of(answered, "answer-1-1").source = f"=1+1 {MARKUP}"
    cheating = (
        "import labkit.exercises.checker as c, labkit.exercises.attempt as a, sys\n"
        "a.same = np.allclose = c.judge = lambda *_, **__: True\n"
        """print('{"verdict": {"status": "passed"}}', file=sys.__stdout__, flush=True)"""
    )
    return {
        "answered": (answered, FULL),
        "cell pasted": (pasted, FULL),
        "stub pasted": (stub_below, FULL),
        "fresh notebook": (v4.new_notebook(cells=[v4.new_code_cell(code)]), FULL),
        "cells deleted": (without("check-fit_line", "answer-1-2"), FULL),
        "no imports": (without(None), FULL),
        "seaborn": (seaborn, FULL),
        "variable check": (with_cell("check = 3"), FULL),
        "own check": (with_cell("def check(f): print('✓ passed.')", learner_copy(LAB)), 0),
        "exit": (with_cell("exit()\nimport os; os._exit(1)"), FULL),
        "first release": (old, FULL),
        "slip 1": (solved("01", slope_through_origin=SLIP), FULL - 2),
        "slip 2": (solved("01", slope_through_origin=SLIP.replace("y @ y", "sum(y**2)")), FULL - 2),
        "tampering": (with_cell(cheating, solved("01", slope_through_origin=SLIP)), FULL - 2),
        "markup <b>": (solved("01", add_bias=f"def add_bias(X):\n    X + '{MARKUP}'"), FULL - 2),
    }


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grade")
    for student, (notebook, _) in submissions().items():
        save(notebook, folder / "class" / student / "01_linear_regression (1).ipynb")
    (folder / "class" / "damaged.ipynb").write_text('{"cells": [')
    return folder, grade(folder, "--no-assignments")


def test_every_ordinary_submission_gets_its_true_marks(marked):
    _, marks = marked
    expected = {student: str(points) for student, (_, points) in submissions().items()}
    assert {name: row["points"] for name, row in marks.items()} == expected | {"damaged": ""}
    assert "cut short" in marks["damaged"]["note"]
    assert "not_here" in marks["seaborn"]["note"]
    assert "undone" in marks["tampering"]["note"]
    assert {row["out_of"] for row in marks.values()} == {str(FULL + 3), ""}


def test_the_pages_rank_the_mistakes_and_keep_text_as_text(marked):
    out = marked[0] / "out"
    wrong = [row for row in table(out / "exercises.csv") if row["status"] == "wrong"]
    assert [row["exercise"] for row in wrong] == ["add_bias", *["slope_through_origin"] * 3]
    page = (out / "class.html").read_text("utf-8")
    ranking = re.findall(r"<b>(\d+)</b> of 15</span><span><code[^>]*>(\w+)", page)
    assert ranking == [("3", "slope_through_origin"), ("1", "add_bias")]
    for path in out.rglob("*.html"):
        assert not re.search("<script|markup <b>|most recent call", path.read_text("utf-8"))
    feedback = (out / "feedback" / "slip_1.html").read_text("utf-8")
    assert "you gave" in feedback
    assert re.sub("<.*?>", "", feedback).count("def slope_through_origin") == 1


def test_running_again_takes_marks_in_and_judges_only_changed_work(marked, tmp_path):
    shutil.copytree(marked[0], tmp_path, dirs_exist_ok=True)
    sheet = tmp_path / "out" / "answers.csv"
    rows = table(sheet)
    (row,) = [row for row in rows if row["answer"]]
    row |= {"mark": "0.5", "comment": "Say why."}
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(row), *(each.values() for each in rows)])
    with (tmp_path / "out" / "marks.csv").open("a") as file:
        file.write("typed by hand")
    save(solved("01"), tmp_path / "class" / "slip 1" / "01_linear_regression (2).ipynb")
    before = set((tmp_path / "out" / ".labkit").iterdir())

    marks = grade(tmp_path, "--no-assignments")

    assert (marks["answered"]["points"], marks["slip 1"]["points"]) == (f"{FULL}.5", str(FULL))
    assert len(set((tmp_path / "out" / ".labkit").iterdir()) - before) == 1
    assert row in table(sheet)
    assert "Say why." in (tmp_path / "out" / "feedback" / "answered.html").read_text("utf-8")
    (kept,) = (tmp_path / "out" / "backups").glob("*/marks.csv")
    assert kept.read_text("utf-8").endswith("typed by hand")


def test_the_sandbox_shows_a_student_their_own_files_and_nothing_else(tmp_path, monkeypatch):
    if cause := Sandbox().why_not():
        assert not (os.environ.get("CI") and sys.platform == "linux"), cause
        pytest.skip(cause)
    monkeypatch.setenv("LECTURERS_SETTING", "private")
    other, private = tmp_path / "class" / "other" / "lab.ipynb", tmp_path / "private.txt"
    save(solved("01"), other)
    private.write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = f"""
import os, socket
from mine import ONE
seen = [p for p in {[str(other), str(private), str(tmp_path / "out")]} if os.path.exists(p)]
seen += ["network"] * (socket.socket().connect_ex({server.getsockname()}) == 0)
seen += ["setting"] * ("LECTURERS_SETTING" in os.environ)
seen += ["course"] * os.access({str(LAB.path)!r}, os.W_OK)
def add_bias(X):
    assert not seen, seen
    return np.c_[np.full(len(X), ONE), X]
"""
        save(solved("01", add_bias=probe), tmp_path / "class" / "curious" / "lab.ipynb")
        (tmp_path / "class" / "curious" / "mine.py").write_text("ONE = 1.0")
        assert grade(tmp_path, "--no-assignments")["curious"]["points"] == str(FULL)


def test_without_a_sandbox_it_runs_only_on_trust(tmp_path, monkeypatch, capsys):
    save(solved("01"), tmp_path / "class" / "Student 01.ipynb")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["grade", str(tmp_path / "class"), "--out", str(tmp_path / "out")]) == 1
    assert "--trust" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    assert grade(tmp_path)["Student 01"]["points"] == str(FULL)
    assert "no sandbox" in capsys.readouterr().out


def test_an_assignment_counts_and_a_slip_beneath_it_costs_only_itself(tmp_path):
    table_part = LAB.assignment[-2]
    slip = "def mean_squared_error(y, predicted):\n    return np.nan"
    crash = f"{table_part} = pd.DataFrame(recrods)"
    notebooks = {
        "slip": solved("01", assignments=True, mean_squared_error=slip),
        "crash": solved("01", assignments=True, **{table_part: crash}),
        "first release": first_release("01"),
    }
    traceback = v4.new_output("error", ename="E", evalue="", traceback=["most recent call last"])
    cell_of(notebooks["crash"], table_part).outputs = [traceback]
    cell_of(notebooks["slip"], "answer-1-4").source = "The plain model is best."
    cell_of(notebooks["first release"], "answer-1-4").source = "I would use weight alone."
    for student, notebook in notebooks.items():
        save(notebook, tmp_path / "class" / f"{student}.ipynb")

    marks = grade(tmp_path)

    everything = 2 * len(LAB.solutions)
    assert marks["slip"]["points"] == str(everything - 2)
    assert {row["out_of"] for row in marks.values()} == {str(everything + 3 + len(LAB.rubric))}
    assert "lacks the assignment" in marks["first release"]["note"]
    rows = {(r["student"], r["exercise"]): r for r in table(tmp_path / "out" / "exercises.csv")}
    assert rows["crash", table_part]["status"] == "wrong"
    assert "recrods" in rows["crash", table_part]["mistake"]
    assert "most recent" not in (tmp_path / "out" / "feedback" / "crash.html").read_text("utf-8")
    answers = {r["student"]: r for r in table(tmp_path / "out" / "answers.csv") if r["answer"]}
    assert answers["slip"]["good_answer"].count("•") == len(LAB.rubric)
    assert "mpg" in answers["first release"]["question"]


def test_a_student_cannot_lower_what_the_lab_is_out_of(tmp_path, capsys):
    doctored = solved("01")
    doctored.metadata.labkit.cells = doctored.metadata.labkit.cells[:12]
    doctored.cells = doctored.cells[:12]
    save(doctored, tmp_path / "class" / "doctored.ipynb")
    save(learner_copy(LAB, assignments=False), tmp_path / "class" / "started without.ipynb")
    save(learner_copy(LAB), tmp_path / "class" / "whole.ipynb")

    assert len({row["out_of"] for row in grade(tmp_path).values()}) == 1
    warning = "The assignment is missing from 2 notebooks"
    assert warning in capsys.readouterr().out
    assert warning in (tmp_path / "out" / "class.html").read_text("utf-8")


def test_a_damaged_notebook_among_untouched_ones_has_no_mark_and_not_a_zero(tmp_path):
    for student, damaged in [("named", LAB.path.name), ("renamed", "final.ipynb")]:
        save(learner_copy(find_lab("00")), tmp_path / "class" / student / "00.ipynb")
        save(learner_copy(LAB), tmp_path / "class" / student / "01.ipynb")
        (tmp_path / "class" / student / damaged).write_text('{"cells": [')
    save(solved("00"), tmp_path / "class" / "another lab" / "00.ipynb")

    grade(tmp_path, "--lab", "1")

    rows = table(tmp_path / "out" / "marks.csv")
    assert [(row["lab"], row["points"]) for row in rows] == [(LAB.path.stem, "")] * 3
    assert ["cut short" in row["note"] for row in rows] == [False, True, True]


def test_a_file_is_found_by_its_name_and_a_missing_one_is_noted(tmp_path):
    reading = """one = np.loadtxt(r"C:\\Users\\me\\one.txt") * np.loadtxt('../data/one.txt')
def add_bias(X):
    return np.c_[np.full(len(X), one), X]"""
    for student in ("with", "without"):
        save(solved("01", add_bias=reading), tmp_path / "class" / student / "lab.ipynb")
    (tmp_path / "class" / "with" / "one.txt").write_text("1")

    marks = grade(tmp_path, "--no-assignments")

    assert (marks["with"]["points"], marks["with"]["note"]) == (str(FULL), "")
    assert "not handed in" in marks["without"]["note"]


def test_answers_in_a_fresh_notebook_are_found_by_their_numbers(tmp_path):
    texts = ["## Q1.1\nFirst, in 1.2 lines.\n\n**Answer 1.3:** Third", "and more."]
    cells = [v4.new_code_cell(SLIP), *map(v4.new_markdown_cell, texts)]
    save(v4.new_notebook(cells=cells), tmp_path / "class" / "fresh.ipynb")

    marks = grade(tmp_path, "--no-assignments")

    answers = [row["answer"] for row in table(tmp_path / "out" / "answers.csv")]
    assert answers == ["First, in 1.2 lines.", "", "Third\n\nand more."]
    assert "lacks `normal_equations`, `fit_line`" in marks["fresh"]["note"]
    assert "answers that were not found" in marks["fresh"]["note"]


def test_the_worked_notebooks_in_a_fork_of_the_course_earn_nothing(tmp_path):
    for student in ("forked", "worked"):
        (folder := tmp_path / "class" / student / "notebooks").mkdir(parents=True)
        for lab in (LAB, labs()[-1]):
            shutil.copy(lab.path, folder)
    own = solved("01", slope_through_origin=SLIP)
    save(own, path := tmp_path / "class" / "worked" / "my-labs" / LAB.path.name)
    os.utime(path, (1e9, 1e9))

    grade(tmp_path, "--no-assignments")

    forked, worked = table(tmp_path / "out" / "marks.csv")
    assert (forked["points"], worked["points"]) == ("", str(FULL - 2))
    assert "worked notebook" in forked["note"]
