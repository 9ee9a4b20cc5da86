"""What must hold for each exercise of each lab."""

from importlib import import_module

import pytest

from labkit import check
from labkit.course.copies import STUB
from labkit.exercises.attempt import attempt
from labkit.exercises.exercise import find_exercise, lab_of
from labkit.exercises.reference import right
from labkit.worked import SOLUTION, labs
from tests.notebook_tools import skip_without_tensorflow

EVERY = [
    pytest.param(name, id=f"lab{lab.number}-{name}", marks=skip_without_tensorflow(lab))
    for lab in labs()
    for name in lab.solutions
]


def named(name, function):
    def attempt(*arguments):
        return function(*arguments)

    attempt.__name__ = name
    return attempt


@pytest.mark.parametrize("name", EVERY)
class TestExercise:
    def test_the_notebooks_solution_passes(self, name):
        assert check(getattr(right, name)).status == "passed"
        trials = attempt(find_exercise(name), getattr(right, name))
        assert sum(not trial.edge and not trial.expected.error for trial in trials) >= 3

    def test_a_differently_written_solution_passes(self, name):
        others = import_module(f"tests.exercises.right.lab{lab_of(name).number}")
        result = check(getattr(others, name))
        assert result.status == "passed", result

    def test_the_stub_is_not_attempted(self, name):
        namespace = {}
        exec(SOLUTION.sub(STUB, lab_of(name).solutions[name]), namespace)
        assert namespace[name].__doc__
        assert check(namespace[name]).status == "not attempted"

    def test_each_known_mistake_gets_its_own_diagnosis(self, name):
        mistakes = find_exercise(name).mistakes
        assert len(mistakes) >= 3
        for sentence, wrong_version in mistakes.items():
            result = check(named(name, wrong_version))
            assert (result.status, result.mistake) == ("wrong", sentence)

    def test_there_are_hints(self, name):
        assert len(find_exercise(name).hints) >= 3
