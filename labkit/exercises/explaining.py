"""Why a function is wrong: the mistake in the idea, the faulty line, or else the evidence."""

import builtins

from labkit.exercises.attempt import Trial, attempt
from labkit.exercises.diagnosis import diagnose
from labkit.exercises.earlier import list_taken_for_array
from labkit.exercises.exercise import Namespace
from labkit.exercises.feedback import Result
from labkit.exercises.inspecting import globals_read, source_of
from labkit.exercises.patterns import describe_pattern
from labkit.exercises.repair.locating import find_leads
from labkit.exercises.stepping import steps

SEARCH_SECONDS = 3.5
MARKING_SECONDS = 1.2  # a whole class is waiting


def explained(trials: list[Trial], namespace: Namespace, used: list[str], marking: bool) -> Result:
    exercise = trials[0].exercise
    function = namespace[exercise.name]
    if not marking and not trials[-1].got.stopped:  # what is said must hold on fresh inputs too
        trials = attempt(exercise, function, fresh=True)
    trials = sorted(trials, key=lambda trial: bool(trial.edge))
    failure = next((trial for trial in trials if not trial.passed), None)
    if failure is None:
        varies = "Its result changes from one call to the next. Does it draw random numbers, or "
        return Result(exercise.name, "wrong", varies + "keep something outside the function?")
    if cause := _hidden_builtin(failure, namespace) or list_taken_for_array(
        failure, namespace, used
    ):
        return Result(exercise.name, "wrong", cause, trials)
    result = Result(exercise.name, "wrong", diagnose(function, trials), trials)
    leads = find_leads(namespace, trials, MARKING_SECONDS if marking else SEARCH_SECONDS)
    source = source_of(function)
    if source and leads:
        result.point_at(leads, source.lines, named=result.mistake in exercise.mistakes)
        return result
    if not result.mistake and (pattern := describe_pattern(trials)):
        result.sentences = [pattern, "Work this example by hand, and compare."]
    if source and (rows := steps(function, failure, source.def_line)):
        result.folded = {"Your variables on this example, line by line": rows}
        result.code = source.lines
    return result


def _hidden_builtin(failure: Trial, namespace: Namespace) -> str | None:
    """After `max = X.max()` anywhere in the notebook, a right function that calls `max` fails."""
    if "not callable" in str(failure.got.error):
        for name in sorted(globals_read(namespace[failure.exercise.name]) & vars(builtins).keys()):
            if not callable(namespace.get(name, len)):
                return (
                    f"Your notebook has a variable called `{name}`, which hides Python's function "
                    f"of that name. Rename the variable, and run `del {name}` once."
                )
    return None
