"""Handing the job to a library is not writing it. NumPy and SciPy's arithmetic are free to use."""

from collections.abc import Iterable
from types import ModuleType

from labkit.exercises.attempt import Trial
from labkit.exercises.earlier import earlier_exercises
from labkit.exercises.exercise import Function
from labkit.exercises.inspecting import globals_read, undecorated
from labkit.exercises.reference import right
from labkit.exercises.watching import REFERENCE, is_learners

DO_THE_JOB = ("labkit.models", "labkit.experiments", "sklearn", "scipy.cluster")
SMALL_STEPS = ("sklearn.metrics", "sklearn.utils", "sklearn.model_selection._split")


def delegation(function: Function, trials: list[Trial]) -> str | None:
    """What to say if these right results are not the learner's own work."""
    exercise = trials[0].exercise
    code = getattr(undecorated(function), "__code__", None)
    if not (is_learners(code.co_filename) if code else trials[0].got.watch.lines):
        return _sentence("a ready-made function")
    solution = getattr(right, exercise.name)
    tools = [solution.__globals__.get(name) for name in globals_read(solution)]
    allowed = [
        *exercise.allows,
        *(t.__name__ if isinstance(t, ModuleType) else getattr(t, "__module__", "") for t in tools),
        # Where the job is to put steps together, a step may be borrowed.
        *(SMALL_STEPS if earlier_exercises(exercise.name, solution) else ()),
    ]
    calls = {name for trial in trials for name in trial.got.watch.calls}
    if REFERENCE + exercise.name in calls:
        return _sentence("the worked solution")
    allowed_starts = tuple(filter(None, allowed))
    return handed_to(
        c for c in calls if c.startswith(DO_THE_JOB) and not c.startswith(allowed_starts)
    )


def handed_to(calls: Iterable[str]) -> str | None:
    for full_name in sorted(calls):
        library = full_name.partition(".")[0].replace("sklearn", "scikit-learn")
        return _sentence(f"{library}'s `{full_name.rpartition('.')[2]}`")
    return None


def _sentence(tool: str) -> str:
    return (
        f"The results are right, but they come from {tool}. Calling a library is just what you "
        "would do in real work. Here the aim is to learn what happens inside, so write the steps "
        "yourself."
    )
