"""The judge of a saved notebook gives the verdicts that `check` gives in a kernel."""

import ast
import re
from dataclasses import replace
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat import v4

from labkit.course.copies import learner_copy
from labkit.course.editions import role
from labkit.course.judge import job_for, judge_notebook, judging
from labkit.course.running.plan import plan
from labkit.exercises.attempt import attempt
from labkit.exercises.catalogue import find_exercise
from labkit.exercises.reference import right
from labkit.worked import find_lab, labs
from tests.course.copies_tools import cell_of, first_release, insert_below
from tests.course.judging_tools import exercises_of, import_cell, not_passed, solved

RIGHT = Path(__file__).parents[1] / "exercises" / "right"
MARKS = {"✓": "passed", "✗": "wrong", "○": "not attempted"}


def by_check(notebook, folder):
    """What the course's check cells show in a real kernel, after Run All without the explorers."""
    cells = [cell for cell in notebook.cells if not cell.source.startswith("explore_")]
    notebook = v4.new_notebook(cells=cells)
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    checks = [cell for cell in notebook.cells if role(cell).startswith("check-")]
    return {role(c)[6:]: MARKS[c.outputs[0].data["text/plain"][0]] for c in checks}


def judged(notebook, number, *, folder=None, marking=False, **limits):
    job = job_for(notebook, find_lab(number), folder=folder, marking=marking)
    with judging([replace(job, **limits)]) as judgements:
        return next(judgements)


@pytest.mark.slow
def test_it_agrees_with_a_kernel_on_a_much_edited_notebook(tmp_path):
    (tmp_path / "mine.py").write_text("ONE = 1")
    (tmp_path / "axis.txt").write_text("1")
    notebook = solved(
        "00",
        spread="%%time\ndef spread(values):\n    print(values)\n    %time top = values.max()\n"
        "    return max(values) - values.min() + 0 * values.var() * values.any()",
        as_column="try:\n    from mine import ONE\nexcept ImportError:\n    ONE = 0\n"
        "shape = {}\nshape['a'] = (-1, ONE)\n"
        "def as_column(v):\n    return v.reshape(shape['a'])",
        rows_where="def rows_where(X, y, label):\n    return written_later(X, y == label)",
        drop_column="!echo hello\nAXIS = int(open('axis.txt').read())\n"
        "def drop_column(X, j):\n    return np.delete(X, j, AXIS)\ndrop_column(None, 'a')",
        smallest="def smallest(values, k):\n    raise NotImplementedError",
    )
    insert_below(notebook, cell_of(notebook, "check-spread"), "spread = 3.5\nmax = np.ones(3)")
    insert_below(notebook, cell_of(notebook, "check-rows_where"), "written_later = np.compress")
    insert_below(notebook, cell_of(notebook, "check-drop_column"), "AXIS = 0")
    insert_below(notebook, cell_of(notebook, "z_score"), "def z_score(a, b):\n    return a, b")

    judgement = judged(notebook, "00", folder=tmp_path)

    assert {name: v.status for name, v in judgement.verdicts.items()} == by_check(
        notebook, tmp_path
    )
    expected = {"rows_where": "wrong", "smallest": "not attempted", "z_score": "wrong"}
    assert not_passed(judgement) == expected
    assert "written_later" in judgement.verdicts["rows_where"].mistake


@pytest.mark.slow
def test_every_differently_written_solution_passes():
    jobs = []
    for lab in labs():
        if not (names := exercises_of(lab.number)):
            continue
        source = (RIGHT / f"lab{lab.number}.py").read_text(encoding="utf-8")
        pieces = {getattr(n, "name", n): ast.unparse(n) for n in ast.parse(source).body}
        notebook = solved(lab.number, **{name: pieces.pop(name) for name in names})
        insert_below(notebook, import_cell(notebook), "\n".join(pieces.values()))
        jobs.append(job_for(notebook, lab))
    with judging(jobs) as judgements:
        verdicts = [pair for judgement in judgements for pair in judgement.verdicts.items()]
    assert len(verdicts) > 60
    failed = {name: v.text for name, v in verdicts if v.status != "passed"}
    assert not {name for name in failed if "TensorFlow" not in dict(verdicts)[name].mistake}, failed


@pytest.mark.slow
def test_untouched_copies_of_any_release_are_not_attempted():
    copies = [(first_release(n), find_lab(n)) for n in ("00", "02", "06")]
    copies += [(learner_copy(lab), lab) for _, lab in copies]
    with judging([job_for(*copy) for copy in copies]) as judgements:
        assert {v.status for j in judgements for v in j.verdicts.values()} == {"not attempted"}


@pytest.mark.slow
def test_cells_that_hang_or_exit_cost_no_other_verdict():
    notebook = solved(
        "00",
        as_column="def as_column(v):\n    import os\n    os._exit(0)",
        rows_where="def rows_where(X, y, label)\n    return X",
        smallest="def smallest(values, k):\n    import time\n    time.sleep(999)",
    )
    cell_of(notebook, "drop_column").source += "\nimport os; os.abort()"
    for source in [
        "while True: pass",
        "exit()",
        "import sys; sys.exit(1)",
        "name = input('Your name?')",
    ]:
        insert_below(notebook, import_cell(notebook), source)

    judgement = judged(notebook, "00", seconds=2)

    assert not_passed(judgement) == dict.fromkeys(["as_column", "rows_where", "smallest"], "wrong")
    reasons = {name: verdict.mistake for name, verdict in judgement.verdicts.items()}
    assert "ended Python" in reasons["as_column"]
    assert "syntax error" in reasons["rows_where"]
    assert re.search("stopped|never", reasons["smallest"])
    notes = "\n".join(judgement.notes)
    assert "while True" in notes and "os.abort" in notes


@pytest.mark.slow
def test_a_cell_that_swells_is_stopped():
    notebook = solved("00")
    insert_below(notebook, import_cell(notebook), "a = []\nwhile True: a.append(b'x' * 2**20)")
    judgement = judged(notebook, "00", megabytes=250)
    assert not not_passed(judgement)
    assert "250 MB" in judgement.notes[0]


@pytest.mark.slow
def test_work_without_a_check_is_judged_where_it_is_written():
    code = "import numpy as np\ndef spread(values):\n    return np.ptp(values)\nspread = 2"
    notebook = v4.new_notebook(cells=[v4.new_code_cell(code)])
    verdicts = judge_notebook(notebook, find_lab("00")).verdicts
    assert (verdicts["spread"].status, verdicts["z_score"].status) == ("passed", "not attempted")


@pytest.mark.slow
def test_pasted_expected_values_pass_the_check_but_earn_no_marks():
    trials = attempt(find_exercise("spread"), right.spread)
    table = {repr(trial.given["values"]): float(trial.expected.value) for trial in trials}
    notebook = solved("00", spread=f"def spread(values):\n    return {table}[repr(values)]")
    assert not not_passed(judged(notebook, "00"))
    assert not_passed(judged(notebook, "00", marking=True)) == {"spread": "wrong"}


@pytest.mark.slow
def test_as_in_a_kernel_a_cell_ends_its_figure_and_given_cells_lend_their_variables():
    notebook = solved("01")
    for source in [
        "def add_bias(X):\n    assert fresh\n    return np.c_[np.ones(len(X)), X]",
        "fresh = not plt.gca().has_data() and len(mpg) == 32",
        "%matplotlib inline\nplt.plot([1, 2])",
    ]:
        insert_below(notebook, cell_of(notebook, "add_bias"), source)
    assert not not_passed(judged(notebook, "01"))


def course_statements(cells):
    """The given statements that run, where a cell that starts with "# ours" is the course's."""
    job = job_for(v4.new_notebook(), find_lab("00"))
    job.names[:] = ["spread"]
    job.cells[:] = [(cell, cell.startswith("# ours")) for cell in [*cells, "check(spread)"]]
    return [ast.unparse(step.node) for step in plan(job) if step.ours]


@pytest.mark.parametrize(
    ("ours", "theirs", "needed"),
    [
        ("import math, os", "math.pi", ["import math"]),
        ("a = 1\nb = a\nc = 2", "print(b)", ["a = 1", "b = a"]),
        ("a = 1\na = 2", "a += 1", ["a = 2"]),
        ("X = 1\nk = 2", "def spread(X):\n    return [k for k in X]", []),
        ("k = 1\nax = 2", "for k in range(3):\n    ax = k\n    print(ax)", []),
        ("a = 1", "if False:\n    a = 2\nprint(a)", ["a = 1"]),
        (
            "t = {}\nt['a'] = 1\nt.update(b=2)\nlen(t)",
            "t",
            ["t = {}", "t['a'] = 1", "t.update(b=2)"],
        ),
        ("f = lambda: a\na = 1\nb = 2", "f()", ["f = lambda: a", "a = 1"]),
        ("t = []\nf = lambda: 0\nf()", "t", ["t = []"]),
        ("t = []\ndef f(): t.append(1)\nf()", "t", ["t = []", "def f():\n    t.append(1)", "f()"]),
        ("if 1: import random\nrandom.seed(0)", "random", ["if 1:\n    import random"]),
        ("a = 1\nb = 2", "%%time\nprint(a)", ["a = 1"]),
        ("a = 1\nb = 2", "globals()['b']", ["b = 2"]),
    ],
)
def test_only_what_the_learners_cells_need_is_run_of_ours(ours, theirs, needed):
    assert course_statements(["# ours\n" + ours, theirs]) == needed
