"""The learner's earlier exercises, where a later one calls them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from labkit.exercises.attempt import Trial, passes
from labkit.exercises.catalogue import lab_of
from labkit.exercises.exercise import Function, Namespace
from labkit.exercises.inspecting import globals_read


def functions_before(name: str) -> list[str]:
    solutions = lab_of(name).solutions
    before = list(solutions)[: list(solutions).index(name)]
    return [each for each in before if f"def {each}(" in solutions[each]]


def earlier_exercises(name: str, caller: Function) -> list[str]:
    """Those functions that the lab asks for before `name`, and that `caller` uses."""
    used = globals_read(caller)
    return [each for each in functions_before(name) if each in used]


@contextmanager
def replaced(namespace: Namespace, values: Namespace) -> Iterator[None]:
    """For a while, so that the learner's helper functions see the replacements too."""
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
            namespace.pop(name, None)
        namespace.update(before)


def list_taken_for_array(failure: Trial, namespace: Namespace, used: list[str]) -> str | None:
    """A list passes its own check, but may break a later function that is otherwise right."""
    for name in [] if failure.got.stopped else used:
        with replaced(namespace, {name: partial(_with_array_result, namespace.get(name))}):
            if passes(failure.exercise, namespace[failure.exercise.name]):
                return (
                    f"Your `{name}` returns a list, which this code treats as an array. "
                    "Put `np.array(...)` round that list, and this will pass."
                )
    return None


def _with_array_result(function: Any, *arguments: Any, **named: Any) -> Any:
    result = function(*arguments, **named)
    return np.array(result) if isinstance(result, list) else result
