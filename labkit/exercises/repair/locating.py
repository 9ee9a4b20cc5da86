"""The lines at which a learner's function can be made right."""

import gc
import time
from dataclasses import dataclass
from functools import partial

import numpy as np

from labkit.exercises.attempt import Trial, solved_cases
from labkit.exercises.catalogue import find_exercise
from labkit.exercises.exercise import Exercise, Function, Namespace
from labkit.exercises.inspecting import Source, globals_read, source_of, undecorated
from labkit.exercises.repair.isolation import isolated
from labkit.exercises.repair.search import Search, tools_for

DRAWING = ("matplotlib", "IPython", "labkit.plots", "keras")  # too slow to run thousands of times
GRACE = 1.0  # seconds for the process to start, and for its last try to end


@dataclass(frozen=True, order=True)
class Lead:
    line: int
    """With the `def` line as 1."""
    question: str
    advice: str


def find_leads(namespace: Namespace, trials: list[Trial], seconds: float) -> list[Lead]:
    """A lead for each edit of a repair that passes every case and fresh ones; or none."""
    exercise = trials[0].exercise
    function = undecorated(namespace[exercise.name])
    draws = any(name.startswith(DRAWING) for trial in trials for name in trial.got.watch.calls)
    if draws or not (source := source_of(function)):
        return []
    solved_cases(exercise, fresh=True)  # here, where the result is kept for the next search
    tools = tools_for(exercise.name, namespace)
    job = partial(_search, exercise.name, source, _globals(function), tools, seconds)
    return isolated(job, seconds + GRACE) or []


def _globals(function: Function) -> Namespace:
    return {
        n: function.__globals__[n] for n in globals_read(function) & function.__globals__.keys()
    }


def _search(
    name: str, source: Source, used: Namespace, tools: Namespace, seconds: float
) -> list[Lead]:
    gc.set_threshold(200_000)  # the process is short-lived; collecting took a tenth of its time
    exercise = find_exercise(name)
    assert isinstance(exercise, Exercise)
    search = Search(exercise, source, {"np": np, **tools, **used})
    edits = search.run(max(seconds - time.process_time(), seconds / 2))  # starting up counts too
    return sorted(Lead(edit.line, edit.question, edit.advice()) for edit in edits)
