"""The one verdict on a learner's work, for `check`, `progress`, `report` and `grade`."""

import warnings

import numpy as np

from labkit.exercises.attempt import FRESH_SEEDS, attempt
from labkit.exercises.catalogue import CannotCheck, find_exercise, lab_of
from labkit.exercises.delegation import delegation, handed_to
from labkit.exercises.earlier import earlier_exercises, replaced
from labkit.exercises.exercise import Exercise, Namespace
from labkit.exercises.explaining import explained
from labkit.exercises.feedback import Result
from labkit.exercises.inspecting import has_loop, is_blank
from labkit.exercises.reference import refuse_if_edited, right
from labkit.exercises.task import Mistake, Task, Work

LOOP_IN_AN_EXERCISE = (
    "Its results are right, but it has a loop, and the exercise asks for none. "
    "Whole-array operations are far quicker: try again without it."
)
LOOP_IN_A_PART = (
    "Its results are right, which is a good start. But this part asks for no loop, and a "
    "comprehension, `map`, `np.vectorize` or `np.apply_along_axis` is a loop too. Replace one "
    "at a time with a whole-array operation, and check as you go."
)


def judge(
    name: str, namespace: Namespace, *, marking: bool = False, explain: bool = True
) -> Result:
    """The verdict on what `namespace` holds under this name.

    Marking adds fresh cases, and follows through: a slip in an earlier exercise costs only that
    exercise. Without `explain` there is just the status, which is quicker.
    """
    refuse_if_edited(lab_of(name))
    if name not in namespace:
        result = Result(name, "not attempted")
        result.sentences = [f"Nothing is called `{name}` yet. Write its cell, and run it."]
        return result
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        earlier = earlier_exercises(name, namespace[name]) if marking else []
        if not earlier:
            return _verdict(name, namespace, marking, explain)
        if result := _verdict(name, namespace, marking, explain=False):
            return result
        with replaced(namespace, {each: getattr(right, each) for each in earlier}):
            return _verdict(name, namespace, marking, explain, trusting_earlier=True)


def _verdict(
    name: str, namespace: Namespace, fresh: bool, explain: bool, trusting_earlier: bool = False
) -> Result:
    exercise = find_exercise(name)
    if isinstance(exercise, Task):
        result = _judge_task(exercise, namespace, fresh)
    else:
        result = _judge_function(exercise, namespace, fresh)
    if result or not explain:
        return result
    if result.status == "not attempted":
        usable = earlier_exercises(name, getattr(right, name))
        if (
            earlier := _first_unfinished([e for e in usable if e in namespace], namespace)
        ) is not None:
            result.sentences.append(f"It can build on `{earlier.name}`, so finish that one first.")
        return result
    used = [] if trusting_earlier else earlier_exercises(name, namespace[name])
    if (earlier := _first_unfinished(used, namespace)) is not None:
        mistake = f"It uses `{earlier.name}`, which is {earlier.status}. Fix that one first."
        result = Result(name, "wrong", mistake, result.trials)
        result.footer = earlier.footer
    elif result.trials:
        result = explained(result.trials, namespace, used, fresh)
    return result


def _judge_function(exercise: Exercise, namespace: Namespace, fresh: bool) -> Result:
    name, function = exercise.name, namespace[exercise.name]
    if not callable(function):
        return Result(
            name,
            "wrong",
            f"`{name}` is no longer a function: a variable has taken "
            "its name. Rename the variable, and run the function's cell again.",
        )
    trials = attempt(exercise, function, fresh=fresh)
    failures = [trial.got for trial in trials if not trial.passed]
    if failures:
        blank = is_blank(function) and failures[0].value is None and not failures[0].stopped
        return Result(name, "not attempted") if blank else Result(name, "wrong", None, trials)
    if borrowed := delegation(function, trials):
        return Result(name, "wrong", borrowed)
    result = Result(name, "passed")
    if exercise.loop_free and has_loop(function):
        if name in lab_of(name).assignment:
            return Result(name, "wrong", LOOP_IN_A_PART)
        result.sentences = [LOOP_IN_AN_EXERCISE]
    return result


def _judge_task(task: Task, namespace: Namespace, fresh: bool) -> Result:
    for seed in (0, FRESH_SEEDS[0]) if fresh else (0,):
        work = Work(task.name, namespace, np.random.default_rng(seed))
        try:
            task.inspect(work)
        except Mistake as mistake:
            return Result(task.name, "wrong", str(mistake))
        except CannotCheck:
            raise
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            problem = f"It does not have the form that the task asks for. The check met: {error!r}"
            return Result(task.name, "wrong", problem)
        if borrowed := handed_to(c for c in work.calls if c.rpartition(".")[2] in task.forbids):
            return Result(task.name, "wrong", borrowed)
    return Result(task.name, "passed")


def _first_unfinished(names: list[str], namespace: Namespace) -> Result | None:
    results = (judge(name, namespace, explain=False) for name in names)
    return next((result for result in results if not result), None)
