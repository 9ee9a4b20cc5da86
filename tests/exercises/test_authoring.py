"""What an author of a new lab may write, and is told on a slip."""

from pathlib import Path

import pytest

from labkit import check
from labkit.exercises.attempt import attempt
from labkit.exercises.exercise import Exercise
from labkit.worked import Cell, Lab, checksum, labs


@pytest.fixture
def add_lab():
    def add(number, name, body, *sources, stamped=None):
        solution = f"def {name}(v):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
        metadata = {"labkit": {"checksum": checksum(stamped or solution)}}
        cells = [Cell("", "code", source, metadata) for source in [*sources, solution]]
        labs().append(Lab(Path(f"{number}_new.ipynb"), cells))
        return Exercise(name, lambda _: [([1, 2, 2],)], [])

    yield add
    labs.cache_clear()


def test_dotted_imports_and_magics_work(add_lab):
    exercise = add_lab(91, "top", "return scipy.stats.mode(v).mode", "%time 1\nimport scipy.stats")
    assert attempt(exercise, lambda v: 2)[0].passed


def test_a_solution_that_needs_a_variable_is_not_taken_for_right(add_lab):
    with pytest.raises(RuntimeError, match="worked solution of second fails"):
        attempt(add_lab(92, "second", "return v[PLACE]", "PLACE = 1"), max)


def test_a_name_in_two_labs_is_refused(add_lab):
    add_lab(93, "spread", "return 0")
    assert "labs 00 and 93" in repr(check("spread"))


def test_an_exercise_without_cases_says_where_they_belong(add_lab):
    def zero(v): ...

    add_lab(94, "zero", "return 0")
    assert "lab94.py has no Exercise or Task called `zero`" in repr(check(zero))


def test_an_edited_solution_gives_no_tick(add_lab):
    def one(v):
        return 0

    add_lab(95, "one", "return 0", stamped="what the author wrote")
    result = check(one)
    assert not result
    assert "git restore notebooks/95_new.ipynb" in repr(result)
