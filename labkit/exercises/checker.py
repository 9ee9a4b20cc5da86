"""Judging a learner's function."""

import os

from IPython.display import display

from labkit.exercises.attempt import attempt
from labkit.exercises.calling import NeverEnds
from labkit.exercises.diagnosis import diagnose
from labkit.exercises.earlier import earlier_exercises, list_taken_for_array
from labkit.exercises.exercise import Function, find_exercise
from labkit.exercises.feedback import COLOURS, Note, Result
from labkit.exercises.inspecting import is_blank
from labkit.exercises.reference import right


def check(function: Function) -> Result:
    """Try the function on its exercise's cases, and say which mistake it makes, if any."""
    result = judge(function)
    # nbgrader gives full marks to any test cell that does not raise.
    if not result and os.environ.get("NBGRADER_EXECUTION"):
        raise AssertionError(repr(result))
    return result


def ready(*functions: Function) -> bool:
    """Whether all these exercises pass. If not, say which of them the cell is waiting for."""
    waiting = [
        f"`{result.name}` ({result.status})" for result in map(judge, functions) if not result
    ]
    if waiting:
        heading = f"This cell waits on {' and '.join(waiting)}."
        display(
            Note(heading, ["Run it again once the check passes."], colour=COLOURS["not attempted"])
        )
    return not waiting


def judge(function: Function, name: str | None = None) -> Result:
    """The verdict on `function`, as the exercise of this name or else of its own."""
    name = name or name_of(function)
    trials = attempt(find_exercise(name), function)
    failures = [trial for trial in trials if not trial.passed]
    if not failures:
        return Result(name, "passed")
    namespace, first = getattr(function, "__globals__", {}), failures[0].got
    if is_blank(function) and first.value is None and not isinstance(first.error, NeverEnds):
        result = Result(name, "not attempted")
        earlier = _first_unfinished(earlier_exercises(name, getattr(right, name), namespace))
        if earlier is not None:
            result.sentences.append(f"It can build on `{earlier.name}`, so finish that one first.")
        return result
    used = earlier_exercises(name, function, namespace)
    if (earlier := _first_unfinished(used)) is not None:
        mistake = f"It uses `{earlier.name}`, which is {earlier.status}. Fix that one first."
        result = Result(name, "wrong", mistake, failures[0])
        result.footer = earlier.footer
        return result
    cause = list_taken_for_array(function, failures[0], used) or diagnose(function, trials)
    return Result(name, "wrong", cause, failures[0])


def name_of(function: Function) -> str:
    if not callable(function):
        raise TypeError(
            "Give the function itself, with no quotes and no brackets after its name, "
            f"as in check(as_column). This has type {type(function).__name__}."
        )
    name = getattr(function, "__name__", repr(function))
    if name == "<lambda>":
        return next((key for key, value in function.__globals__.items() if value is function), name)
    return name


def _first_unfinished(exercises: dict[str, Function]) -> Result | None:
    results = (judge(function, name) for name, function in exercises.items())
    return next((result for result in results if not result), None)
