"""The learner's earlier exercises, where a later one calls them."""

from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from labkit.exercises.attempt import Trial, attempt
from labkit.exercises.calling import NeverEnds
from labkit.exercises.exercise import Function, lab_of
from labkit.exercises.inspecting import globals_read


def earlier_exercises(
    name: str, caller: Function, namespace: dict[str, Any]
) -> dict[str, Function]:
    """The learner's versions of those exercises before `name` that `caller` uses."""
    order, used = list(lab_of(name).solutions), globals_read(caller)
    return {
        earlier: namespace[earlier]
        for earlier in order[: order.index(name)]
        if earlier in used and callable(namespace.get(earlier))
    }


def list_taken_for_array(
    function: Function, failure: Trial, used: dict[str, Function]
) -> str | None:
    """A list passes its own check, but may break a later function that is otherwise right."""
    if isinstance(failure.got.error, NeverEnds):
        return None
    for name, earlier in used.items():
        namespace = {**function.__globals__, name: partial(_with_array_result, earlier)}
        mended = FunctionType(
            function.__code__, namespace, None, function.__defaults__, function.__closure__
        )
        if all(trial.passed for trial in attempt(failure.exercise, mended)):
            return (
                f"Your `{name}` returns a list, which this code treats as an array. "
                "Put `np.array(...)` round that list, and this will pass."
            )
    return None


def _with_array_result(function: Function, *arguments: Any, **named: Any) -> Any:
    result = function(*arguments, **named)
    return np.array(result) if isinstance(result, list) else result
