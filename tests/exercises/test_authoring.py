"""What an author of a new lab may write, and is told on a slip."""

from pathlib import Path

import pytest

from labkit import check
from labkit.exercises import lab00, reference
from labkit.exercises.attempt import attempt
from labkit.exercises.exercise import Exercise
from labkit.worked import Lab, labs


@pytest.fixture
def add_lab():
    def add(name, body, *cells):
        solution = f"def {name}(v):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
        labs().append(Lab(Path("99_new.ipynb"), [*cells, solution], []))
        return Exercise(name, lambda _: [([1, 2, 2],)], [], {})

    yield add
    labs.cache_clear()
    reference._namespace.cache_clear()


def test_dotted_imports_and_magics_work(add_lab):
    exercise = add_lab("top", "return scipy.stats.mode(v).mode", "%time 1\nimport scipy.stats")
    assert attempt(exercise, lambda v: 2)[0].passed


def test_a_solution_that_needs_a_variable_is_not_taken_for_right(add_lab):
    with pytest.raises(RuntimeError, match="worked solution of top fails"):
        attempt(add_lab("top", "return v[PLACE]", "PLACE = 1"), max)


def test_a_name_in_two_labs_is_refused(add_lab):
    def spread(v): ...

    add_lab("spread", "return 0")
    with pytest.raises(ValueError, match="labs 00 and 99"):
        check(spread)


def test_an_exercise_without_cases_says_where_they_belong(monkeypatch):
    monkeypatch.delattr(lab00, "SPREAD")
    with pytest.raises(ValueError, match="lab00 has no Exercise called 'spread'"):
        check(reference.right.spread)
