"""What must hold for each exercise of each lab."""

from functools import partial
from importlib import import_module

import pytest

from labkit.course.copies import STUB
from labkit.exercises.attempt import solved_cases
from labkit.exercises.catalogue import find_exercise, lab_of
from labkit.exercises.checker import judge
from labkit.exercises.exercise import Exercise
from labkit.worked import SOLUTION, labs
from tests.exercises.learner import run_cell, solved_up_to
from tests.notebook_tools import skip_without_tensorflow

EXERCISES = [
    pytest.param(name, id=f"lab{lab.number}-{name}", marks=skip_without_tensorflow(lab))
    for lab in labs()
    for name in lab.solutions
    if name not in lab.assignment
]
PARTS_WITH_ONE_ANSWER = [
    name for lab in labs() for name in lab.assignment if isinstance(find_exercise(name), Exercise)
]


@pytest.mark.parametrize("name", EXERCISES)
class TestExercise:
    def test_the_notebooks_solution_passes(self, name):
        namespace = run_cell(lab_of(name).solutions[name], solved_up_to(name))
        result = judge(name, namespace, marking=True)
        assert result.status == "passed", result
        cases = solved_cases(find_exercise(name))
        assert sum(not case.edge and not case.expected.error for case in cases) >= 3

    def test_a_differently_written_solution_passes(self, name):
        others = import_module(f"tests.exercises.right.lab{lab_of(name).number}")
        result = judge(name, vars(others), marking=True)
        assert result.status == "passed", result

    def test_the_stub_is_not_attempted(self, name):
        namespace = run_cell(SOLUTION.sub(STUB, lab_of(name).solutions[name]))
        assert namespace[name].__doc__
        assert judge(name, namespace).status == "not attempted"


@pytest.mark.parametrize("name", [*EXERCISES, *PARTS_WITH_ONE_ANSWER])
def test_each_known_mistake_gets_its_own_diagnosis(name):
    for sentence, wrong_version in find_exercise(name).mistakes.items():
        result = judge(name, {name: partial(wrong_version)})
        assert (result.status, result.mistake) == ("wrong", sentence)


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=skip_without_tensorflow(lab)) for lab in labs() for n in lab.solutions],
)
def test_there_are_hints(name):
    assert len(find_exercise(name).hints) >= 3
