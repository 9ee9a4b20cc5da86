"""Judging a learner's function."""

import os

from labkit.exercises.attempt import attempt
from labkit.exercises.diagnosis import diagnose
from labkit.exercises.exercise import Function, find_exercise, lab_of
from labkit.exercises.feedback import COLOURS, Note, Result
from labkit.exercises.inspecting import globals_read, is_blank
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
    from IPython.display import display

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
    if is_blank(function) and failures[0].got.value is None:
        result = Result(name, "not attempted")
        earlier = _unfinished_earlier(name, function, globals_read(getattr(right, name)))
        if earlier is not None:
            result.sentences.append(f"It can build on `{earlier.name}`, so finish that one first.")
        return result
    earlier = _unfinished_earlier(name, function, globals_read(function))
    if earlier is not None:
        mistake = f"It uses `{earlier.name}`, which is {earlier.status}. Fix that one first."
        result = Result(name, "wrong", mistake, failures[0])
        result.footer = earlier.footer
        return result
    return Result(name, "wrong", diagnose(function, trials), failures[0])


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


def _unfinished_earlier(name: str, function: Function, used: set[str]) -> Result | None:
    """The first earlier exercise among these names whose learner's version does not pass."""
    order = list(lab_of(name).solutions)
    namespace = getattr(function, "__globals__", {})
    for earlier in order[: order.index(name)]:
        is_called = earlier in used and callable(namespace.get(earlier))
        if is_called and not (result := judge(namespace[earlier], earlier)):
            return result
    return None
