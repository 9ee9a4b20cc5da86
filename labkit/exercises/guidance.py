"""Hints and solutions, on request."""

from collections import Counter

from IPython.display import Markdown

from labkit.exercises.checker import name_of
from labkit.exercises.exercise import Function, find_exercise, lab_of
from labkit.exercises.feedback import Note
from labkit.worked import SOLUTION, labs

_hints_asked: Counter[str] = Counter()


def hint(exercise: str | Function) -> Note:
    """One more hint at each call, from a nudge to nearly the answer."""
    name = _name(exercise)
    if name[:1].isdigit():
        raise ValueError(f'Questions have no hints, but solution("{name}") shows a model answer.')
    hints = find_exercise(name).hints
    _hints_asked[name] += 1
    count = min(_hints_asked[name], len(hints))
    return Note(
        f"Hint {count} of {len(hints)} for `{name}`",
        [f"{number}. {text}" for number, text in enumerate(hints[:count], start=1)],
        footer="Run this again for the next hint."
        if count < len(hints)
        else f'That was the last hint. `solution("{name}")` shows the answer.',
    )


def solution(exercise: str | Function) -> Note | Markdown:
    """The worked solution of an exercise, or the model answer to a question such as "1.2"."""
    name = _name(exercise)
    for lab in labs():
        if name in lab.answers:
            return Markdown(lab.answers[name])
    if name[:1].isdigit():
        raise ValueError(f"There is no question {name}.")
    code = SOLUTION.sub(r"\2", lab_of(name).solutions[name]).rstrip()
    return Note(f"One solution for `{name}`", values={"": code})


def _name(exercise: str | Function) -> str:
    return name_of(exercise) if callable(exercise) else str(exercise)
