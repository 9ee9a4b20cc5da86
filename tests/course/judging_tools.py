"""Notebooks as learners leave them, for the tests of `progress` and `grade`."""

from labkit.course.copies import learner_copy
from labkit.worked import find_lab
from tests.course.copies_tools import cell_of, unmarked


def solved(number, *, assignments=False, **changes):
    """A learner's copy with the worked solutions typed in, but for these."""
    lab = find_lab(number)
    notebook = learner_copy(lab, assignments=assignments)
    for name, source in lab.solutions.items():
        if assignments or name not in lab.assignment:
            cell_of(notebook, name).source = changes.get(name, unmarked(source))
    return notebook


def import_cell(notebook):
    return next(cell for cell in notebook.cells if cell.cell_type == "code")


def exercises_of(number):
    lab = find_lab(number)
    return [name for name in lab.solutions if name not in lab.assignment]


def not_passed(judgement):
    return {name: v.status for name, v in judgement.verdicts.items() if v.status != "passed"}
